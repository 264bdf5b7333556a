// Weights for an OBJ, and the list that ties meshes, weights and frames together.

#include <algorithm>
#include <sstream>

#include <fmt/format.h>

#include "formats/course/course.hpp"
#include "formats/files.hpp"
#include "formats/images.hpp"
#include "formats/obj/read.hpp"
#include "formats/readers.hpp"
#include "formats/text_lines.hpp"
#include "runtime/text.hpp"
#include "runtime/utf8.hpp"
#include "sinew/runtime/hierarchy.hpp"

namespace sinew::course {
namespace {

namespace fs = std::filesystem;

void add_weight(const TextLines& lines, size_t word, int64_t bone, std::vector<Influence>& vertex) {
  const double weight = lines.number(word);
  if (weight < -1e-3) lines.fail(fmt::format("a weight must not be negative, as {} is", weight));
  if (weight > 0) vertex.push_back({0, static_cast<uint16_t>(bone), static_cast<float>(weight)});
}

/// For each `v` of the OBJ.
std::vector<std::vector<Influence>> read_weights(const fs::path& file, const fs::path& obj,
                                                 size_t vertices, int64_t bones) {
  TextLines lines(file);
  lines.expect("the numbers of vertices and bones");
  const bool sparse = lines.words().size() > 2;
  const auto stated =
      static_cast<size_t>(lines.integer(0, 0, UINT32_MAX, "the number of vertices"));
  if (stated != vertices) {
    lines.fail(fmt::format("it has weights for {} vertices, but {} has {}", stated,
                           utf8(obj.filename()), vertices));
  }
  if (const int64_t own = lines.integer(1, 1, UINT32_MAX, "the number of bones"); own != bones)
    lines.fail(fmt::format("it has weights for {} bones, but the skeleton has {}", own, bones));

  std::vector<std::vector<Influence>> weights(vertices);
  for (size_t v = 0; v < vertices; ++v) {
    if (!lines.next())
      lines.fail(fmt::format("the weights end after {} of {} vertices", v, vertices));
    if (!sparse) {
      lines.expect_words(static_cast<size_t>(bones), "a weight for each bone");
      for (int64_t bone = 0; bone < bones; ++bone)
        add_weight(lines, static_cast<size_t>(bone), bone, weights[v]);
      continue;
    }
    const auto count = static_cast<size_t>(lines.integer(0, 0, 65535, "the number of influences"));
    lines.expect_words(1 + 2 * count, "a count, and so many bones with weights");
    for (size_t word = 1; word < 2 * count; word += 2)
      add_weight(lines, word + 1, lines.integer(word, 0, bones - 1, "a bone"), weights[v]);
  }
  if (lines.next())
    lines.fail(fmt::format("there are more weights than the {} vertices", vertices));
  return weights;
}

/// The number of words on each of the first two lines that count.
std::array<size_t, 2> opening_counts(std::string_view text, size_t& bones) {
  std::istringstream lines{std::string(text)};
  std::array<size_t, 2> counts{};
  std::string line;
  for (size_t found = 0; found < 2 && std::getline(lines, line);) {
    if (first_word(line).empty()) continue;
    std::istringstream numbers(line);
    numbers.imbue(std::locale::classic());
    for (double value = 0; numbers >> value; ++counts[found]) {
      if (found == 0 && counts[0] == 1) bones = static_cast<size_t>(std::clamp(value, 0.0, 1e6));
    }
    ++found;
  }
  return counts;
}

}  // namespace

Kind kind_of(const fs::path& file, std::string_view text) {
  const std::string word = lower_case(std::string(first_word(text)));
  if (word == "texture" || word == "skeleton" || word == "mesh") return Kind::list;
  if (word.empty() || word.find_first_not_of("0123456789") != std::string::npos) return Kind::other;
  const std::string name = lower_case(utf8(file.stem()));
  for (const char* suffix : {"_hierarchy", "_static_transforms", "_binding_pose_local"}) {
    if (name.ends_with(suffix)) return Kind::companion;
  }
  if (name.ends_with("_attachment") || name.ends_with("_skin")) return Kind::weights;
  size_t bones = 0;
  const auto [header, first] = opening_counts(text.substr(0, 1 << 20), bones);
  if (header == 3 || (header == 2 && first == bones)) return Kind::weights;
  const bool framed = header == 2 && (first == 7 * bones || first == 3 + 3 * bones);
  return framed || name.find("_skel") != std::string::npos ? Kind::frames : Kind::other;
}

void add_skin(Asset& asset, const fs::path& obj, const fs::path& weights,
              const ReadOptions& options) {
  if (asset.model.skin.empty()) {
    const ModelPose bind = to_model(asset.skeleton, asset.skeleton.rest_pose());
    for (uint32_t j = 0; j < bind.joints.size(); ++j)
      asset.model.skin.push_back({j, inverse(bind.joints[j])});
  }
  auto [mesh, origins] = obj::read_surface({obj, {}, {.texture_folders = options.texture_folders}},
                                           asset.file_unit, false, asset);
  const auto by_vertex = read_weights(weights, obj, mesh.file_vertex_count,
                                      static_cast<int64_t>(asset.skeleton.size()));
  std::vector<Influence> influences;
  for (uint32_t v = 0; v < origins.size(); ++v) {
    for (const Influence& influence : by_vertex[origins[v]])
      influences.push_back({v, influence.entry, influence.weight});
  }
  set_influences(mesh, influences, 0);
  asset.model.meshes.push_back(std::move(mesh));
  asset.format = "OBJ with text weights";
}

Asset read_list(const fs::path& file, const ReadOptions& options) {
  TextLines lines(file);
  const auto named = [&](size_t word) {
    const std::string name(lines.words()[word]);
    if (const std::optional<fs::path> found = find_beside(file, name)) return *found;
    lines.fail(fmt::format("no file \"{}\"", name));
  };
  std::vector<Asset> skeletons;
  std::vector<std::tuple<fs::path, fs::path, std::string>> meshes;
  while (lines.next()) {
    const std::string keyword = lower_case(std::string(lines.words()[0]));
    if (keyword == "skeleton" && lines.words().size() == 2) {
      skeletons.push_back(read_frames(named(1), options));
      if (skeletons.back().skeleton.size() != skeletons[0].skeleton.size())
        lines.fail("this skeleton has another number of bones than the first");
    } else if (keyword == "mesh" && (lines.words().size() == 3 || lines.words().size() == 4)) {
      meshes.emplace_back(named(1), named(2), lines.rest(3));
    } else if (keyword != "texture") {
      lines.fail("expected TEXTURE file, SKELETON file, or MESH obj skin texture");
    }
  }
  if (skeletons.empty()) lines.fail("the file has no SKELETON line");

  Asset asset = std::move(skeletons[0]);
  for (size_t s = 1; s < skeletons.size(); ++s)
    asset.takes.insert(asset.takes.end(), skeletons[s].takes.begin(), skeletons[s].takes.end());
  if (options.motion_only) return asset;
  ImageCache images({file, {}, options}, asset.warnings);
  for (const auto& [obj, weights, texture] : meshes) {
    add_skin(asset, obj, weights, options);
    const std::shared_ptr<const Image> image = texture.empty() ? nullptr : images.get(texture);
    for (const MeshPart& part : image ? asset.model.meshes.back().parts : std::vector<MeshPart>{})
      asset.model.materials[part.material] = {
          .color = Vec4{1}, .texture = {image}, .alpha = AlphaMode::blend};
  }
  return asset;
}

}  // namespace sinew::course
