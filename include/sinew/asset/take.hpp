#pragma once

#include <string>
#include <vector>

#include "sinew/runtime/skeleton.hpp"

namespace SINEW_EXPORT sinew {

/// Says how a track gets from one key to the next.
enum class Interpolation { step, linear, cubic };

/// Chooses between the two values that a track has at the very moment of a jump.
enum class Side { before, after };

/// The keys of one animated `float`, `Vec3` or `Quat`, as a file has them. The value holds before
/// the first key and after the last. Linear rotations turn at a steady speed, the short way.
template <class T>
struct Track {
  Interpolation interpolation = Interpolation::linear;
  /// The keys' times in seconds, never decreasing. Two keys at one time make a jump.
  std::vector<float> times;
  std::vector<T> values;
  /// The tangents of cubic keys: the change per second on arriving at each key, and on leaving it.
  /// Other tracks leave them empty.
  std::vector<T> slopes_in;
  std::vector<T> slopes_out;

  bool empty() const { return times.empty(); }
  void add(float time, T value) {
    times.push_back(time);
    values.push_back(value);
  }
  /// Returns the value at a time in seconds. The track must not be empty.
  T at(float time, Side side = Side::after) const;
};

/// The animation of one joint, in its parent's space. An empty track leaves that part of the
/// joint's transform at rest.
struct JointTracks {
  size_t joint = 0;
  Track<Vec3> translation;
  Track<Quat> rotation;
  Track<Vec3> scale;
};

/// The animation of one morph's weight.
struct MorphTrack {
  size_t morph = 0;
  Track<float> weight;
};

/// One animation of a file, at full precision: what a `Clip` is compiled from and measured against.
struct Take {
  std::string name;
  float duration = 0;
  /// The frames a second that the file states, or 0 if it does not say.
  float frame_rate = 0;
  std::vector<JointTracks> joints;
  std::vector<MorphTrack> morphs;
};

/// Returns the take's stated frame rate, or else that of its closest keys if it was sampled frame
/// by frame, or else 30.
float frame_rate_of(const Take& take);

/// Returns the take's pose at `time`. It searches every track, so use it in tools and not for
/// playback.
LocalPose evaluate(const Skeleton& skeleton, const Take& take, float time, Side side = Side::after);

}  // namespace sinew
