#include <algorithm>
#include <cmath>

#include "formats/gltf/output.hpp"

namespace sinew::gltf {
namespace {

/// Keys as a sampler has them. A cubic key is three values: the slope in, the value and the slope
/// out.
struct Keys {
  Interpolation interpolation = Interpolation::linear;
  std::vector<float> times;
  std::vector<float> values;
};

template <class T>
Keys to_keys(const Track<T>& track) {
  if (track.interpolation != Interpolation::cubic) {
    const bool constant = std::adjacent_find(track.values.begin(), track.values.end(),
                                             std::not_equal_to<>()) == track.values.end();
    if (constant && !track.empty())
      return {Interpolation::linear, {0}, flatten<T>({track.values[0]})};
    return {track.interpolation, track.times, flatten(track.values)};
  }
  std::vector<T> values;
  for (size_t k = 0; k < track.times.size(); ++k)
    values.insert(values.end(), {track.slopes_in[k], track.values[k], track.slopes_out[k]});
  return {Interpolation::cubic, track.times, flatten(values)};
}

void hold_until(Keys& keys, float time) {
  const size_t width = keys.values.size() / keys.times.size();
  if (keys.interpolation == Interpolation::cubic)
    std::fill(keys.values.end() - static_cast<ptrdiff_t>(width / 3), keys.values.end(), 0);
  for (size_t c = 0; c < width; ++c)
    keys.values.push_back(keys.interpolation == Interpolation::cubic && c < width / 3
                              ? 0
                              : keys.values[keys.values.size() - width]);
  keys.times.push_back(time);
}

class AnimationWriter {
 public:
  AnimationWriter(Output& out, const Take& take, const Targets& targets)
      : out_(out), take_(take), targets_(targets) {}

  Json write() && {
    for (const JointTracks& tracks : take_.joints) {
      add(tracks.joint, "translation", to_keys(tracks.translation));
      add(tracks.joint, "rotation", to_keys(tracks.rotation));
      add(tracks.joint, "scale", to_keys(tracks.scale));
    }
    std::map<size_t, const Track<float>*> tracks;
    for (const MorphTrack& track : take_.morphs) {
      if (!track.weight.empty()) tracks[track.morph] = &track.weight;
    }
    for (const auto& [node, morphs] : targets_.morphed)
      add_channel(node, "weights", merge_weights(morphs, tracks));
    // An animation needs a channel.
    if (!json_.contains("channels"))
      add(0, "translation",
          {Interpolation::linear,
           {0},
           flatten<Vec3>({targets_.skeleton.joints()[0].rest.translation})});
    return std::move(json_);
  }

 private:
  /// One sampler has the weights of all of a node's morphs.
  Keys merge_weights(const std::vector<size_t>& morphs,
                     const std::map<size_t, const Track<float>*>& tracks) const {
    Keys keys;
    for (const size_t morph : morphs) {
      if (!tracks.contains(morph)) continue;
      const std::vector<float> own = corners_of(*tracks.at(morph));
      std::vector<float> merged;
      std::set_union(keys.times.begin(), keys.times.end(), own.begin(), own.end(),
                     std::back_inserter(merged));
      keys.times = std::move(merged);
    }
    const std::vector<float>& times = keys.times;
    for (size_t k = 0; k < times.size(); ++k) {
      const Side side =
          k + 1 < times.size() && times[k + 1] == times[k] ? Side::before : Side::after;
      for (const size_t morph : morphs)
        keys.values.push_back(tracks.contains(morph)
                                  ? tracks.at(morph)->at(times[k], side)
                                  : targets_.skeleton.morphs()[morph].rest_weight);
    }
    return keys;
  }

  /// Returns times between which a track is straight, or nearly so.
  static std::vector<float> corners_of(const Track<float>& track) {
    constexpr int pieces = 16;
    std::vector<float> times{track.times[0]};
    for (size_t k = 1; k < track.times.size(); ++k) {
      if (track.interpolation == Interpolation::step) times.push_back(track.times[k]);
      for (int p = 1; track.interpolation == Interpolation::cubic && p < pieces; ++p)
        times.push_back(
            std::lerp(track.times[k - 1], track.times[k], static_cast<float>(p) / pieces));
      times.push_back(track.times[k]);
    }
    return times;
  }

  void add(size_t joint, const std::string& path, Keys keys) {
    if (keys.times.empty()) return;
    const size_t index = targets_.nodes[joint];
    // The format forbids a matrix on a node that is animated.
    if (Json& node = out_.root["nodes"][index]; node.erase("matrix") > 0)
      write_transform(targets_.skeleton.joints()[joint].rest, node);
    add_channel(index, path, std::move(keys));
  }

  void add_channel(size_t node, const std::string& path, Keys keys) {
    std::vector<float>& times = keys.times;
    if (times.empty()) return;
    // Only its keys say how long an animation is.
    if (!json_.contains("channels") && times.back() < take_.duration)
      hold_until(keys, take_.duration);
    if (keys.interpolation == Interpolation::cubic && times.size() == 1) hold_until(keys, times[0]);
    // Times must rise, so a jump becomes a very short slope.
    for (size_t k = times.size() - 1; k-- > 0;)
      times[k] = std::max(std::min(times[k], times[k + 1] * (1 - 1e-6F) - 1e-6F), 0.0F);
    for (size_t k = 1; k < times.size(); ++k)
      times[k] = std::max(times[k], times[k - 1] * (1 + 1e-6F) + 1e-9F);

    if (!inputs_.contains(times))
      inputs_[times] = out_.add_floats(times, 1, Output::Target::none, true);
    Json sampler{{"input", inputs_[times]},
                 {"output", out_.add_floats(keys.values, path == "weights"    ? 1
                                                         : path == "rotation" ? 4
                                                                              : 3)}};
    if (keys.interpolation != Interpolation::linear)
      sampler["interpolation"] = keys.interpolation == Interpolation::step ? "STEP" : "CUBICSPLINE";
    json_["channels"].push_back(
        {{"sampler", json_["samplers"].size()}, {"target", {{"node", node}, {"path", path}}}});
    json_["samplers"].push_back(std::move(sampler));
  }

  Output& out_;
  const Take& take_;
  const Targets& targets_;
  Json json_;
  std::map<std::vector<float>, size_t> inputs_;
};

}  // namespace

void write_take(const Take& take, const std::string& name, const Targets& targets, Output& out) {
  if (targets.nodes.empty()) return;
  Json animation = AnimationWriter(out, take, targets).write();
  animation["name"] = name;
  out.add("animations", std::move(animation));
}

}  // namespace sinew::gltf
