#include <algorithm>
#include <charconv>
#include <map>

#include <nlohmann/json.hpp>

#include "formats/gltf/document.hpp"
#include "formats/gltf/read.hpp"
#include "runtime/limits.hpp"

namespace sinew::gltf {
namespace {

/// Returns the whole number that follows `start` in a path, up to the path's end or a slash.
std::optional<int> number_after(std::string_view start, std::string_view path) {
  if (!path.starts_with(start)) return std::nullopt;
  path = path.substr(start.size(), path.find('/', start.size()) - start.size());
  int number = -1;
  const char* const end = path.data() + path.size();
  return std::from_chars(path.data(), end, number).ptr == end && number >= 0 ? std::optional(number)
                                                                             : std::nullopt;
}

/// Track number `lane` of the `lanes` that a sampler's `output` interleaves.
template <class T>
Track<T> make_track(const tinygltf::AnimationSampler& sampler, const std::vector<float>& times,
                    const std::vector<T>& output, size_t lane = 0, size_t lanes = 1) {
  Track<T> track{.times = times};
  if (sampler.interpolation == "STEP") track.interpolation = Interpolation::step;
  if (sampler.interpolation == "CUBICSPLINE") track.interpolation = Interpolation::cubic;
  // A cubic key is three values: the slope in, the value and the slope out.
  const bool cubic = track.interpolation == Interpolation::cubic;
  const size_t per_key = lanes * (cubic ? 3 : 1);
  if (output.size() != times.size() * per_key) {
    throw Error(fmt::format("has {} values for {} keys", output.size(), times.size()));
  }
  for (size_t at = lane; at < output.size(); at += per_key) {
    T value = output[cubic ? at + lanes : at];
    if constexpr (std::is_same_v<T, Quat>) value = glm::normalize(value);
    track.values.push_back(value);
    if (!cubic) continue;
    track.slopes_in.push_back(output[at]);
    track.slopes_out.push_back(output[at + 2 * lanes]);
  }
  return track;
}

Take read_take(const tinygltf::Model& file, const tinygltf::Animation& animation,
               std::span<const NodePlace> nodes, std::vector<std::string>& unplayed) {
  Take take{.name = animation.name};
  std::map<size_t, JointTracks> joints;
  for (const tinygltf::AnimationChannel& channel : animation.channels) {
    if (channel.target_node < 0) {
      unplayed.push_back(channel.target_path);
      continue;
    }
    element(file.nodes, channel.target_node, "node");
    const NodePlace& place = nodes[static_cast<size_t>(channel.target_node)];
    const tinygltf::AnimationSampler& sampler =
        element(animation.samplers, channel.sampler, "sampler");
    const std::vector<float> times = read_floats(file, sampler.input, 1);
    if (times.empty()) continue;
    check_key_limit(times.size(), nodes.size());
    if (!std::is_sorted(times.begin(), times.end())) throw Error("has keys out of order");
    take.duration = std::max(take.duration, times.back());

    const std::string& path = channel.target_path;
    if (path == "weights") {
      const std::vector<float> weights = read_floats(file, sampler.output, 1);
      for (size_t m = 0; m < place.morph_count; ++m) {
        take.morphs.push_back(
            {place.first_morph + m, make_track(sampler, times, weights, m, place.morph_count)});
      }
    } else if (const std::optional<int> morph = number_after("weights/", path);
               morph && static_cast<size_t>(*morph) < place.morph_count) {
      take.morphs.push_back({place.first_morph + *morph,
                             make_track(sampler, times, read_floats(file, sampler.output, 1))});
    } else if (path == "rotation") {
      joints[place.joint].rotation =
          make_track(sampler, times, read_values<Quat>(file, sampler.output));
    } else if (path == "translation" || path == "scale") {
      JointTracks& tracks = joints[place.joint];
      (path == "scale" ? tracks.scale : tracks.translation) =
          make_track(sampler, times, read_values<Vec3>(file, sampler.output));
    } else {
      unplayed.push_back(fmt::format("/nodes/{}/{}", channel.target_node, path));
    }
  }
  for (auto& [joint, tracks] : joints) {
    tracks.joint = joint;
    take.joints.push_back(std::move(tracks));
  }
  return take;
}

}  // namespace

std::string resolve_pointers(std::string_view json) {
  nlohmann::json root = nlohmann::json::parse(json);
  if (!root.contains("animations")) return std::string(json);
  for (nlohmann::json& animation : root["animations"]) {
    for (nlohmann::json& channel : animation["channels"]) {
      nlohmann::json& target = channel["target"];
      if (target.contains("node")) continue;
      const std::string pointer = target.value(
          nlohmann::json::json_pointer("/extensions/KHR_animation_pointer/pointer"), "");
      constexpr std::string_view nodes = "/nodes/";
      const std::optional<int> node = number_after(nodes, pointer);
      target["node"] = node.value_or(-1);
      target["path"] = node ? pointer.substr(pointer.find('/', nodes.size()) + 1) : pointer;
    }
  }
  return root.dump();
}

std::vector<Take> read_takes(const tinygltf::Model& file, std::span<const NodePlace> nodes,
                             std::vector<size_t>& animations, std::vector<std::string>& warnings) {
  std::vector<Take> takes;
  for (size_t a = 0; a < file.animations.size(); ++a) {
    try {
      std::vector<std::string> unplayed;
      Take take = read_take(file, file.animations[a], nodes, unplayed);
      take.name = take_name(take.name, a);
      const bool empty = take.joints.empty() && take.morphs.empty();
      if (empty || !unplayed.empty())
        warnings.push_back(
            fmt::format("clip \"{}\" {} what Sinew cannot play{}{}", take.name,
                        empty ? "is left out, since it animates only" : "also animates",
                        unplayed.empty() ? "" : ", such as ", unplayed.empty() ? "" : unplayed[0]));
      if (empty) continue;
      takes.push_back(std::move(take));
      animations.push_back(a);
    } catch (const Error& error) {
      throw Error(fmt::format("animation {}: {}", a, error.what()));
    }
  }
  return takes;
}

}  // namespace sinew::gltf
