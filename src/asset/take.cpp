#include "sinew/asset/take.hpp"

#include <algorithm>
#include <cmath>
#include <type_traits>

#include "sinew/math/curve.hpp"
#include "sinew/math/rotation.hpp"

namespace sinew {

template <class T>
T Track<T>::at(float time, Side side) const {
  const auto after = side == Side::after ? std::upper_bound(times.begin(), times.end(), time)
                                         : std::lower_bound(times.begin(), times.end(), time);
  if (after == times.begin()) return values.front();
  if (after == times.end()) return values.back();
  const auto next = static_cast<size_t>(after - times.begin());
  const size_t key = next - 1;
  if (interpolation == Interpolation::step || time == times[key]) return values[key];
  if (time == times[next]) return values[next];

  constexpr bool turns = std::is_same_v<T, Quat>;
  const float length = times[next] - times[key];
  const float u = (time - times[key]) / length;
  if (interpolation == Interpolation::cubic) {
    const T value =
        hermite(values[key], slopes_out[key] * length, values[next], slopes_in[next] * length, u);
    if constexpr (turns) return glm::normalize(value);
    return value;
  }
  if constexpr (turns) return slerp(values[key], values[next], u);
  return values[key] + (values[next] - values[key]) * u;
}

template struct Track<float>;
template struct Track<Vec3>;
template struct Track<Quat>;

float frame_rate_of(const Take& take) {
  if (take.frame_rate > 0) return take.frame_rate;
  size_t keys = 0;
  for (const JointTracks& tracks : take.joints)
    keys = std::max({keys, tracks.rotation.times.size(), tracks.translation.times.size()});
  const float rate = std::round((static_cast<float>(keys) - 1) / take.duration);
  return rate >= 20 && rate <= 1000 ? rate : 30;
}

LocalPose evaluate(const Skeleton& skeleton, const Take& take, float time, Side side) {
  LocalPose pose = skeleton.rest_pose();
  for (const JointTracks& tracks : take.joints) {
    Transform local = pose.joint(tracks.joint);
    if (!tracks.translation.empty()) local.translation = tracks.translation.at(time, side);
    if (!tracks.rotation.empty()) local.rotation = tracks.rotation.at(time, side);
    if (!tracks.scale.empty()) local.scale = tracks.scale.at(time, side);
    pose.set_joint(tracks.joint, local);
  }
  for (const MorphTrack& track : take.morphs) {
    if (!track.weight.empty()) pose.morph_weights()[track.morph] = track.weight.at(time, side);
  }
  return pose;
}

}  // namespace sinew
