#include <algorithm>
#include <cmath>

#include "sinew/asset/compile.hpp"
#include "sinew/math/rotation.hpp"
#include "sinew/runtime/sample.hpp"

namespace sinew {
namespace {

/// Playback goes in a straight line, which strays from an arc by its cube over 250: for this one, a
/// hundredth of a millimetre at a metre. Within one frame the arc is what the file meant.
constexpr float widest_turn = radians(8);

std::vector<KeyPose> dense_keys(const Skeleton& skeleton, const Clip& clip, float frame_rate) {
  const auto key_at = [&](float time, bool before) {
    KeyPose key{time};
    sample(skeleton, clip, before ? std::nextafter(time, 0.0F) : time, key.pose);
    return key;
  };
  std::vector<KeyPose> keys;
  for (size_t k = 0; k < clip.key_count(); ++k) {
    KeyPose key = key_at(clip.key_time(k),
                         k + 1 < clip.key_count() && clip.key_time(k + 1) == clip.key_time(k));
    const float from = k == 0 ? 0 : keys.back().time;
    float widest = 0;
    for (size_t j = 0; j < skeleton.size() && (key.time - from) * frame_rate > 1.01F; ++j)
      widest = std::max(
          widest, angle_between(keys.back().pose.joint(j).rotation, key.pose.joint(j).rotation));
    const int parts = static_cast<int>(std::ceil(widest / widest_turn));
    for (int part = 1; part < parts; ++part)
      keys.push_back(key_at(
          from + (key.time - from) * static_cast<float>(part) / static_cast<float>(parts), false));
    keys.push_back(std::move(key));
  }
  return keys;
}

template <class T, class Get>
Track<T> make_track(const std::vector<KeyPose>& keys, T rest, Get get) {
  Track<T> track;
  for (const KeyPose& key : keys) track.add(key.time, get(key.pose));
  const T first = track.values[0];
  if (std::any_of(track.values.begin(), track.values.end(), [&](T v) { return v != first; }))
    return track;
  // A rotation has been normalized on the way.
  return glm::length(first - rest) <= 2e-7F * glm::length(rest)
             ? Track<T>{}
             : Track<T>{.times = {0}, .values = {first}};
}

}  // namespace

Take to_take(const Character& character, ClipId clip) {
  const Skeleton& skeleton = character.skeleton;
  const ClipInfo& info = character.clip_info.at(clip);
  const std::vector<KeyPose> keys = dense_keys(skeleton, character.clips.at(clip), info.frame_rate);
  Take take{info.name, keys.back().time, info.frame_rate};
  for (size_t j = 0; j < skeleton.size(); ++j) {
    const Transform& rest = skeleton.joints()[j].rest;
    JointTracks tracks{
        j,
        make_track(keys, rest.translation,
                   [&](const LocalPose& p) { return p.joint(j).translation; }),
        make_track(keys, rest.rotation, [&](const LocalPose& p) { return p.joint(j).rotation; }),
        make_track(keys, rest.scale, [&](const LocalPose& p) { return p.joint(j).scale; })};
    if (!tracks.translation.empty() || !tracks.rotation.empty() || !tracks.scale.empty())
      take.joints.push_back(std::move(tracks));
  }
  for (size_t m = 0; m < skeleton.morphs().size(); ++m) {
    Track<float> track = make_track(keys, skeleton.morphs()[m].rest_weight,
                                    [&](const LocalPose& p) { return p.morph_weights()[m]; });
    if (!track.empty()) take.morphs.push_back({m, std::move(track)});
  }
  return take;
}

}  // namespace sinew
