#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "apps/inputs.hpp"
#include "apps/json.hpp"
#include "apps/locomotion_roles.hpp"
#include "formats/outputs.hpp"
#include "runtime/influences.hpp"
#include "runtime/text.hpp"
#include "runtime/utf8.hpp"
#include "sinew/asset/clean.hpp"
#include "sinew/formats/save.hpp"
#include "sinew/runtime/hierarchy.hpp"
#include "sinew/runtime/sample.hpp"

namespace sinew::app {
namespace {

/// Returns how far the middle of the bones goes over the ground, in steps too long for sway to
/// count.
float path_length(const Skeleton& skeleton, const Clip& clip) {
  const int steps = std::clamp(static_cast<int>(2 * clip.duration()), 1, 10000);
  LocalPose local;
  Vec3 before{0};
  float length = 0;
  for (int step = 0; step <= steps; ++step) {
    sample(skeleton, clip, clip.duration() * static_cast<float>(step) / static_cast<float>(steps),
           local);
    const ModelPose pose = to_model(skeleton, local);
    Vec3 sum{0};
    float bones = 0;
    for (size_t j = 0; j < skeleton.size(); ++j) {
      if (!skeleton.joints()[j].bone) continue;
      sum += horizontal(pose.joints[j].translation());
      ++bones;
    }
    const Vec3 middle = sum / std::max(bones, 1.0F);
    if (step > 0) length += glm::distance(before, middle);
    before = middle;
  }
  return length;
}

std::string describe_travel(const Character& character, size_t clip) {
  const float straight = glm::length(character.clip_info[clip].travel);
  const float path = path_length(character.skeleton, character.clips[clip]);
  if (path < 1.2F * straight + character.size / 2) return fmt::format("travels {:.2f} m", straight);
  return fmt::format("travels {:.1f} m to end {:.2f} m from its start", path, straight);
}

size_t max_influences(const Mesh& mesh) {
  size_t max = 0;
  for (size_t v = 0; v < mesh.positions.size(); ++v) {
    size_t count = 0;
    detail::for_each_influence(mesh, v, [&](uint16_t /*entry*/, float /*weight*/) { ++count; });
    max = std::max(max, count);
  }
  return max;
}

/// Each role that a joint has, with that joint's name.
std::vector<std::pair<std::string, std::string>> list_roles(const Character& character) {
  std::vector<std::pair<std::string, std::string>> roles;
  for (size_t r = 0; r < role_count; ++r) {
    if (const std::optional<size_t> joint = character.humanoid.joint(static_cast<Role>(r)))
      roles.emplace_back(role_name(static_cast<Role>(r)), character.skeleton.joints()[*joint].name);
  }
  return roles;
}

std::string_view shading_name(const Material& material) {
  constexpr std::array<std::string_view, 3> names{"blinn_phong", "metallic_roughness", "toon"};
  return material.unlit ? "unlit" : names.at(static_cast<size_t>(material.shading));
}

/// What each of its textures is for.
std::vector<std::string_view> list_maps(const Material& material) {
  std::vector<std::string_view> names;
  if (material.texture.image) names.emplace_back("color");
  for (size_t kind = 0; kind < map_kind_count; ++kind) {
    if (material.maps[kind].image) names.push_back(map_name(static_cast<MapKind>(kind)));
  }
  return names;
}

std::vector<std::string> list_expressions(const Avatar& avatar) {
  std::vector<std::string> names;
  names.reserve(avatar.expressions.size());
  for (const Expression& expression : avatar.expressions) names.push_back(expression.name);
  return names;
}

Json describe_quality(const Character& character, size_t clip) {
  const std::optional<Quality> quality = measure_quality(character, static_cast<ClipId>(clip));
  if (!quality) return {};
  return {{"skating", to_json(quality->skating)},
          {"floating", to_json(quality->floating)},
          {"penetration", to_json(quality->penetration)},
          {"jitter", to_json(quality->jitter)}};
}

Json describe(const Character& character) {
  Json json{{"file", character.name},
            {"format", character.format},
            {"unit", to_json(character.file_unit)},
            {"size", to_json(character.size)},
            {"forward", to_json(character.forward)},
            {"humanoid", Json::object()}};
  for (const auto& [role, joint] : list_roles(character)) json["humanoid"][role] = joint;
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
                              {"influences", max_influences(mesh)},
                              {"morphs", mesh.targets.size()},
                              {"uv_sets", mesh.uvs.empty() ? 0 : 1 + mesh.more_uvs.size()},
                              {"uv_names", mesh.uv_names},
                              {"colors", !mesh.colors.empty()},
                              {"hidden", mesh.hidden}});
  }
  for (const Material& material : character.model->materials) {
    const auto& image = material.texture.image;
    json["materials"].push_back({{"name", material.name},
                                 {"texture", image ? Json{image->width, image->height} : Json{}},
                                 {"uv_set", material.texture.uv_set},
                                 {"shading", shading_name(material)},
                                 {"color", to_json(Vec3{material.color})},
                                 {"opacity", to_json(material.color.a)},
                                 {"metallic", to_json(material.metallic)},
                                 {"roughness", to_json(material.roughness)},
                                 {"double_sided", material.double_sided},
                                 {"maps", list_maps(material)}});
  }
  json["expressions"] = list_expressions(character.avatar);
  json["spring_joints"] = character.avatar.springs.size();
  json["colliders"] = character.avatar.colliders.size();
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
                             {"path_length", to_json(path_length(character.skeleton, clip))},
                             {"loops", info.loops},
                             {"quality", describe_quality(character, c)}});
  }
  for (const Binding& binding : character.bindings) {
    Json joints = Json::array();
    for (const auto& [from, to] : binding.pairs) joints.push_back({{"from", from}, {"to", to}});
    json["bindings"].push_back({{"file", binding.file},
                                {"method", binding.method},
                                {"joints", joints},
                                {"left_out", binding.left_out},
                                {"at_rest", binding.at_rest},
                                {"skin_driven", to_json(binding.skin_driven)},
                                {"stretch", to_json(binding.stretch)},
                                {"stray_degrees", to_json(binding.stray / radians(1))},
                                {"roll_degrees", to_json(binding.roll / radians(1))},
                                {"veer_degrees", to_json(binding.veer / radians(1))},
                                {"lean_degrees", to_json(binding.lean / radians(1))},
                                {"floor_gap", to_json(binding.floor_gap)},
                                {"undriven", binding.undriven}});
  }
  json["locomotion"] = describe_locomotion(character);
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
    fmt::print(
        "  # drives {:.0f}% of the skin; bones keep their lengths to {:.1f}%; limbs stray up to "
        "{:.1f} degrees\n",
        100 * binding.skin_driven, 100 * binding.stretch, binding.stray / radians(1));
    if (binding.roll > 0)
      fmt::print(
          "  # bones roll up to {:.0f} degrees, travel veers {:.0f}, and the trunk leans {:.0f}; "
          "the skin is up to {:.3f} m {} the floor\n",
          binding.roll / radians(1), binding.veer / radians(1), binding.lean / radians(1),
          std::abs(binding.floor_gap), binding.floor_gap < 0 ? "in" : "over");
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

  if (!character.humanoid.empty()) {
    const Vec3 forward = character.forward;
    fmt::print("\nhumanoid, facing {}{}\n", forward.x + forward.z > 0 ? '+' : '-',
               forward.x != 0 ? 'X' : 'Z');
  }
  for (const auto& [role, joint] : list_roles(character))
    fmt::print("  {}: {}\n", role, shown(joint));

  fmt::print("\nmeshes: {}\n", character.model->meshes.size());
  for (const Mesh& mesh : character.model->meshes) {
    fmt::print("  {}: {} vertices, {} triangles, up to {} influences, {} morphs{}\n",
               shown(mesh.name), mesh.file_vertex_count, mesh.indices.size() / 3,
               max_influences(mesh), mesh.targets.size(), mesh.hidden ? ", hidden" : "");
  }
  for (const Material& material : character.model->materials) {
    const std::vector<std::string_view> maps = list_maps(material);
    if (!material.name.empty() || !maps.empty())
      fmt::print("  material {}: {}{}{}\n", shown(material.name), shading_name(material),
                 maps.empty() ? "" : ", with maps of ", fmt::join(maps, ", "));
  }

  const Avatar& avatar = character.avatar;
  if (!avatar.springs.empty())
    fmt::print("\nspring bones: {} joints, {} colliders\n", avatar.springs.size(),
               avatar.colliders.size());
  if (!avatar.expressions.empty())
    fmt::print("\nexpressions: {}\n",
               one_line(fmt::format("{}", fmt::join(list_expressions(avatar), ", "))));

  fmt::print("\nclips: {}\n", character.clips.size());
  for (size_t c = 0; c < character.clips.size(); ++c) {
    const Clip& clip = character.clips[c];
    const ClipInfo& info = character.clip_info[c];
    fmt::print(
        "  {} {}: {:.3f} s{}, {}; {} keys in {:.1f} kB, {:.1f} cooked, off by at "
        "most {:.2g} mm\n",
        c, shown(info.name), clip.duration(), info.loops ? ", loops" : "",
        describe_travel(character, c), clip.key_count(), static_cast<double>(clip.bytes()) / 1000,
        static_cast<double>(cooked_size(character, static_cast<ClipId>(c))) / 1000,
        info.error * 1000);
    if (const std::optional<Quality> quality = measure_quality(character, static_cast<ClipId>(c)))
      fmt::print(
          "    skating {:.1f} cm/s, floating {:.1f} cm, penetration {:.1f} cm, jitter {:.0f} "
          "m/s^3\n",
          100 * quality->skating, 100 * quality->floating, 100 * quality->penetration,
          quality->jitter);
  }
  print_locomotion(character);
  print_bindings(character.bindings);
}

}  // namespace

void info(const Inputs& inputs, bool json, const std::string& map) {
  std::vector<std::filesystem::path> read;
  const Character character = load(inputs, &read);
  if (!map.empty()) {
    if (character.bindings.empty())
      throw UsageError("--write-map needs a file of clips after the character");
    // A map that is there may hold the user's corrections.
    Outputs outputs(read);
    outputs.add(to_path(map), sealed(to_joint_map(character.bindings)));
    outputs.commit();
  }
  json ? print(describe(character)) : print_text(character);
}

}  // namespace sinew::app
