#include <algorithm>

#include <fmt/format.h>

#include "apps/inputs.hpp"
#include "apps/json.hpp"
#include "runtime/text.hpp"
#include "sinew/formats/save.hpp"

namespace sinew::app {
namespace {

size_t most_influences(const Mesh& mesh) {
  size_t most = 0;
  for (size_t v = 0; v < mesh.positions.size(); ++v) {
    size_t count = 0;
    for (uint32_t g = mesh.first_group[v]; g < mesh.first_group[v + 1]; ++g) {
      for (const float weight : mesh.groups[g].weights) count += weight > 0 ? 1 : 0;
    }
    most = std::max(most, count);
  }
  return most;
}

Json describe(const Character& character) {
  Json json{{"file", character.name},
            {"format", character.format},
            {"unit", to_json(character.file_unit)},
            {"size", to_json(character.size)}};
  for (const char* list : {"joints", "morphs", "meshes", "materials", "clips", "bindings"})
    json[list] = Json::array();
  for (const Joint& joint : character.skeleton.joints()) {
    json["joints"].push_back(
        {{"name", joint.name}, {"parent", joint.parent}, {"bone", joint.bone}});
  }
  for (const Morph& morph : character.skeleton.morphs())
    json["morphs"].push_back({{"name", morph.name}});
  for (const Mesh& mesh : character.model->meshes) {
    json["meshes"].push_back({{"name", mesh.name},
                              {"vertices", mesh.file_vertex_count},
                              {"triangles", mesh.indices.size() / 3},
                              {"influences", most_influences(mesh)},
                              {"morphs", mesh.targets.size()}});
  }
  for (const Material& material : character.model->materials) {
    const auto& image = material.texture.image;
    json["materials"].push_back(
        {{"name", material.name}, {"texture", image ? Json{image->width, image->height} : Json{}}});
  }
  for (size_t c = 0; c < character.clips.size(); ++c) {
    const Clip& clip = character.clips[c];
    const ClipInfo& info = character.clip_info[c];
    json["clips"].push_back({{"index", c},
                             {"name", info.name},
                             {"take", info.take},
                             {"file", info.file},
                             {"duration", to_json(clip.duration())},
                             {"keys", clip.key_count()},
                             {"bytes", clip.bytes()},
                             {"cooked_bytes", cooked_size(character, static_cast<ClipId>(c))},
                             {"error", to_json(info.error)},
                             {"travel", to_json(info.travel)},
                             {"loops", info.loops}});
  }
  for (const Binding& binding : character.bindings) {
    Json joints = Json::array();
    for (const auto& [from, to] : binding.pairs) joints.push_back({{"from", from}, {"to", to}});
    json["bindings"].push_back({{"file", binding.file},
                                {"method", binding.method},
                                {"joints", joints},
                                {"left_out", binding.left_out},
                                {"at_rest", binding.at_rest}});
  }
  json["warnings"] = character.warnings;
  return json;
}

std::string shown(const std::string& name) { return name.empty() ? "(no name)" : one_line(name); }

/// The pairs are written as a map file takes them.
void print_bindings(const std::vector<Binding>& bindings) {
  const Binding* last = nullptr;
  for (const Binding& binding : bindings) {
    const bool again =
        last != nullptr && binding.pairs == last->pairs && binding.left_out == last->left_out;
    fmt::print("\n{}: {}{}\n", one_line(binding.file), binding.method,
               again ? ", with the same joints" : "");
    last = &binding;
    if (again) continue;
    for (const auto& [from, to] : binding.pairs) fmt::print("  {} = {}\n", shown(from), shown(to));
    for (const auto& [title, names] :
         {std::pair("left out", &binding.left_out), {"not driven", &binding.at_rest}}) {
      if (!names->empty())
        fmt::print("  # {}: {}\n", title, one_line(fmt::format("{}", fmt::join(*names, ", "))));
    }
  }
}

void print_text(const Character& character) {
  fmt::print("{}\n  {}; one unit is {:g} m; {:.3g} m from corner to corner\n",
             one_line(character.name), character.format, character.file_unit, character.size);

  fmt::print("\njoints: {}\n", character.skeleton.size());
  std::vector<size_t> depths;
  for (const Joint& joint : character.skeleton.joints()) {
    depths.push_back(joint.parent == no_parent ? 1 : depths[static_cast<size_t>(joint.parent)] + 1);
    fmt::print("{:{}}{}\n", "", 2 * std::min<size_t>(depths.back(), 30), shown(joint.name));
  }

  fmt::print("\nmeshes: {}\n", character.model->meshes.size());
  for (const Mesh& mesh : character.model->meshes) {
    fmt::print("  {}: {} vertices, {} triangles, up to {} influences, {} morphs\n",
               shown(mesh.name), mesh.file_vertex_count, mesh.indices.size() / 3,
               most_influences(mesh), mesh.targets.size());
  }

  fmt::print("\nclips: {}\n", character.clips.size());
  for (size_t c = 0; c < character.clips.size(); ++c) {
    const Clip& clip = character.clips[c];
    const ClipInfo& info = character.clip_info[c];
    fmt::print(
        "  {} {}: {:.3f} s{}, travels {:.2f} m; {} keys in {:.1f} kB, {:.1f} cooked, off by at "
        "most {:.2g} mm\n",
        c, shown(info.name), clip.duration(), info.loops ? ", loops" : "", glm::length(info.travel),
        clip.key_count(), static_cast<double>(clip.bytes()) / 1000,
        static_cast<double>(cooked_size(character, static_cast<ClipId>(c))) / 1000,
        info.error * 1000);
  }
  print_bindings(character.bindings);
}

}  // namespace

void info(const Inputs& inputs, bool json) {
  const Character character = load(inputs);
  json ? print(describe(character)) : print_text(character);
}

}  // namespace sinew::app
