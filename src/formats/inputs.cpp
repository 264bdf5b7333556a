#include "formats/inputs.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "asset/find_body.hpp"
#include "cooked/cooked.hpp"
#include "formats/arrays/arrays.hpp"
#include "formats/course/course.hpp"
#include "formats/files.hpp"
#include "formats/readers.hpp"
#include "runtime/measure.hpp"
#include "runtime/utf8.hpp"
#include "sinew/mannequin/mannequin.hpp"

namespace sinew {
namespace {

namespace fs = std::filesystem;

/// A file that cannot be read is `other`, and is reported when it is read in earnest.
course::Kind text_kind(const fs::path& file) try {
  return extension_of(file) == ".txt" ? course::kind_of(file, opening(read_file(file)))
                                      : course::Kind::other;
} catch (const Error&) {
  return course::Kind::other;
}

/// Tells so from the file's bytes, which is far quicker than baking its takes.
bool is_fbx_with_no_mesh(const fs::path& file) try {
  if (extension_of(file) != ".fbx") return false;
  const std::string bytes = read_file(file);
  return bytes.starts_with("Kaydara") && bytes.find("Vertices") == std::string::npos;
} catch (const Error&) {
  return false;
}

/// What a folder has of models: its own files, and those of each sub-folder that has any.
struct Holdings {
  std::vector<fs::path> files;
  std::vector<std::pair<fs::path, std::vector<fs::path>>> below;

  std::vector<fs::path> all() const {
    std::vector<fs::path> list = files;
    for (const auto& entry : below)
      list.insert(list.end(), entry.second.begin(), entry.second.end());
    return list;
  }
};

/// `seen` keeps links from leading round in circles.
Holdings find_models(const fs::path& folder, int depth, std::set<fs::path>& seen) {
  Holdings found;
  std::error_code fault;
  if (const fs::path real = fs::canonical(folder, fault); !fault && !seen.insert(real).second)
    return found;
  for (const fs::path& entry : list_folder(folder)) {
    if (is_model_file(entry)) {
      if (text_kind(entry) == course::Kind::list) return {{entry}};
      found.files.push_back(entry);
    } else if (depth > 0 && !utf8(entry.filename()).starts_with('.') && is_folder(entry)) {
      std::vector<fs::path> files = find_models(entry, depth - 1, seen).all();
      if (!files.empty()) found.below.emplace_back(entry, std::move(files));
    }
  }
  return found;
}

/// Skins an OBJ, if `files` has what that takes, and takes its weights off the list.
void skin_obj(Asset& character, std::vector<fs::path>& files, const ReadOptions& options) {
  const fs::path obj = to_path(character.name);
  std::optional<fs::path> weights;
  std::optional<fs::path> frames;
  std::erase_if(files, [&](const fs::path& file) {
    const course::Kind kind = text_kind(file);
    if (kind == course::Kind::frames && !frames) frames = file;
    if (kind != course::Kind::weights || weights) return false;
    weights = file;
    return true;
  });
  if (!weights && !frames) return;
  for (const char* suffix : {"_attachment.txt", "_skin.txt"}) {
    if (!weights) weights = find_beside(obj, utf8(obj.stem()) + suffix);
  }
  if (!frames || !weights) {
    throw Error(character.name + (frames ? ": a skeleton cannot move it without a file of weights"
                                         : ": its weights need a skeleton file too"));
  }
  // The frames are read again as a clip, with their warnings.
  Asset skinned = read_asset(*frames, options).value();
  skinned.takes.clear();
  skinned.warnings.clear();
  character = read_named(obj, [&] {
                course::add_skin(skinned, obj, *weights, options);
                return std::move(skinned);
              }).value();
}

}  // namespace

bool is_model_file(const fs::path& file) {
  static const std::set<std::string> extensions{".fbx",  ".gltf", ".glb", ".vrm",
                                                ".vrma", ".bvh",  ".obj", ".sinew"};
  // macOS leaves a hidden "._" twin beside each file on a foreign disk.
  if (utf8(file.filename()).starts_with('.') || is_folder(file)) return false;
  // Frames of angles are a second copy of the frames beside them.
  const std::string stem = utf8(file.stem());
  if (lower_case(stem).ends_with("_skel_local") &&
      find_beside(file, stem.substr(0, stem.size() - 6) + ".txt"))
    return false;
  return extensions.contains(extension_of(file)) || is_motion_array(file) ||
         text_kind(file) != course::Kind::other;
}

std::vector<fs::path> expand(const fs::path& input, bool recursive,
                             std::vector<std::string>& warnings) {
  constexpr int max_depth = 16;
  if (!is_folder(input)) return {input};
  check_folder(input, warnings);
  std::set<fs::path> seen;
  Holdings found = find_models(input, 0, seen);
  const bool deep = recursive || found.files.empty();
  seen.clear();
  // To warn of sub-folders it is enough to look a little way in.
  if (utf8(input) != mannequin_name || !found.files.empty())
    found = find_models(input, deep ? max_depth : 2, seen);
  std::vector<fs::path> files = deep ? found.all() : found.files;
  if (files.empty() && utf8(input) == mannequin_name) return {input};
  if (files.empty())
    throw Error(utf8(input) +
                ": the folder has no model or clip: no FBX, glTF, GLB, VRM, BVH or OBJ file, and "
                "no array of motion");
  std::vector<std::string> passed;
  for (size_t i = 0; !deep && i < found.below.size(); ++i)
    passed.push_back(utf8(found.below[i].first.filename()));
  if (!passed.empty())
    warnings.push_back(one_line(fmt::format("{}: did not read the clips in {}; --recursive does",
                                            utf8(input), fmt::join(passed, ", "))));
  return files;
}

CharacterFile take_character(std::vector<fs::path>& files, const ReadOptions& options) {
  if (const fs::path file = files[0]; cooked::is_cooked(peek_at(file, 8))) {
    files.erase(files.begin());
    Character character =
        read_named(file, [&] { return read_cooked_with_body(read_file(file)); }).value();
    for (ClipInfo& info : character.clip_info) info.file = character.name;
    return {{.name = character.name}, character};
  }
  const auto may_have_mesh = [](const fs::path& file) {
    return text_kind(file) == course::Kind::other && extension_of(file) != ".bvh" &&
           extension_of(file) != ".vrma" && !is_array_extension(extension_of(file));
  };
  const bool any = std::any_of(files.begin(), files.end(), may_have_mesh);
  const auto has_skin = [](const Asset& asset) {
    return detail::skin_shows_body(asset.skeleton, asset.model);
  };
  std::optional<Asset> character;
  std::optional<Error> first_fault;
  auto chosen = files.begin();
  for (auto file = files.begin(); file != files.end(); ++file) {
    if ((any && !may_have_mesh(*file)) || (character && is_fbx_with_no_mesh(*file))) continue;
    Result<Asset> candidate = read_asset(*file, options);
    // It is named with the other bad files, when the clips are read.
    if (!candidate && !first_fault) first_fault = candidate.error();
    if (!candidate || (character && !has_skin(candidate.value()))) continue;
    character = std::move(candidate).value();
    chosen = file;
    if (!any || has_skin(*character)) break;
  }
  if (!character) throw Error(first_fault.value());
  files.erase(chosen);
  return {std::move(character).value()};
}

void take_companions(Asset& character, std::vector<fs::path>& files, const ReadOptions& options) {
  std::erase_if(files,
                [](const fs::path& file) { return text_kind(file) == course::Kind::companion; });
  if (character.format == "OBJ") skin_obj(character, files, options);
}

Asset read_clips(const fs::path& file, ReadOptions options) {
  options.motion_only = true;
  Asset clips = read_asset(file, options).value();
  if (clips.takes.empty() || !clips.model.meshes.empty() || !needs_skin(clips)) return clips;
  options.motion_only = false;
  // What is wrong with its looks is no concern of its clips.
  if (Result<Asset> whole = read_asset(file, options)) {
    clips.model = std::move(whole).value().model;
    clips.model.materials.clear();
  }
  return clips;
}

}  // namespace sinew
