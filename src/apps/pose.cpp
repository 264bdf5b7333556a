#include <algorithm>

#include "apps/inputs.hpp"
#include "apps/json.hpp"
#include "runtime/text.hpp"
#include "sinew/runtime/hierarchy.hpp"
#include "sinew/runtime/sample.hpp"
#include "sinew/runtime/skinning.hpp"

namespace sinew::app {
namespace {

Json describe_vertices(const Character& character, const ModelPose& pose,
                       std::span<const size_t> wanted) {
  Json vertices = Json::array();
  if (wanted.empty()) return vertices;
  if (character.model->meshes.empty())
    throw Error(character.name + ": has no mesh, and so no vertices");
  const size_t count = character.model->meshes[0].file_vertex_count;
  const SkinnedMesh mesh = skin(*character.model, pose)[0];
  for (const size_t index : wanted) {
    if (index >= count) {
      throw Error(
          fmt::format("{}: no vertex {}; the first mesh has {}", character.name, index, count));
    }
    vertices.push_back({{"index", index},
                        {"position", to_json(mesh.positions[index])},
                        {"normal", to_json(mesh.normals[index])}});
  }
  return vertices;
}

Json describe(const Character& character, const ModelPose& pose, std::span<const size_t> vertices) {
  Json json{{"nodes", Json::array()}};
  Bounds joints;
  for (size_t j = 0; j < pose.joints.size(); ++j) {
    const Transform world = to_transform(pose.joints[j]);
    joints.add(world.translation);
    json["nodes"].push_back({{"name", character.skeleton.joints()[j].name},
                             {"position", to_json(world.translation)},
                             {"rotation", to_json(world.rotation)}});
  }
  const Bounds bounds =
      character.model->meshes.empty() ? joints : skinned_bounds(*character.model, pose);
  json["bounds"] = {{"min", to_json(bounds.min)}, {"max", to_json(bounds.max)}};
  json["vertices"] = describe_vertices(character, pose, vertices);
  return json;
}

void print_text(const Json& json) {
  const auto numbers = [](const Json& list) {
    std::string text;
    for (const Json& number : list)
      text += fmt::format("{:9.4f}", number.is_number() ? number.get<double>() : NAN);
    return text;
  };
  fmt::print("{:^27}  {:^36}  node\n", "position", "rotation (x y z w)");
  for (const Json& node : json["nodes"]) {
    fmt::print("{}  {}  {}\n", numbers(node["position"]), numbers(node["rotation"]),
               one_line(node["name"]));
  }
  fmt::print("\nbounds {} to {}\n", numbers(json["bounds"]["min"]), numbers(json["bounds"]["max"]));
  for (const Json& vertex : json["vertices"]) {
    fmt::print("vertex {} at {}, normal {}\n", vertex["index"].get<size_t>(),
               numbers(vertex["position"]), numbers(vertex["normal"]));
  }
}

}  // namespace

void pose(const PoseOptions& options) {
  const Character character =
      load(options.inputs, nullptr,
           options.clip ? std::vector{*options.clip} : std::vector<std::string>{});
  LocalPose local = character.skeleton.rest_pose();
  if (options.clip) {
    const Clip& clip = character.clips[0];
    sample(character.skeleton, clip, static_cast<float>(std::clamp(options.time, 0.0, 1e30)),
           local);
  }
  const Json json = describe(character, to_model(character.skeleton, local), options.vertices);
  options.json ? print(json) : print_text(json);
}

}  // namespace sinew::app
