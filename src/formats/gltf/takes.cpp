#include <algorithm>
#include <map>

#include "asset/key_limit.hpp"
#include "formats/gltf/read.hpp"

namespace sinew::gltf {
namespace {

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
               std::span<const NodePlace> nodes) {
  Take take{.name = animation.name};
  std::map<size_t, JointTracks> joints;
  for (const tinygltf::AnimationChannel& channel : animation.channels) {
    if (channel.target_node < 0) continue;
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
    } else if (path == "rotation") {
      joints[place.joint].rotation =
          make_track(sampler, times, read_values<Quat>(file, sampler.output));
    } else if (path == "translation" || path == "scale") {
      JointTracks& tracks = joints[place.joint];
      (path == "scale" ? tracks.scale : tracks.translation) =
          make_track(sampler, times, read_values<Vec3>(file, sampler.output));
    }
  }
  for (auto& [joint, tracks] : joints) {
    tracks.joint = joint;
    take.joints.push_back(std::move(tracks));
  }
  return take;
}

}  // namespace

std::vector<Take> read_takes(const tinygltf::Model& file, std::span<const NodePlace> nodes,
                             std::vector<size_t>& animations) {
  std::vector<Take> takes;
  for (size_t a = 0; a < file.animations.size(); ++a) {
    try {
      Take take = read_take(file, file.animations[a], nodes);
      if (take.name.empty()) take.name = fmt::format("animation {}", a);
      if (take.joints.empty() && take.morphs.empty()) continue;
      takes.push_back(std::move(take));
      animations.push_back(a);
    } catch (const Error& error) {
      throw Error(fmt::format("animation {}: {}", a, error.what()));
    }
  }
  return takes;
}

}  // namespace sinew::gltf
