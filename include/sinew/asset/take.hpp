#pragma once

#include <string>
#include <vector>

#include "sinew/runtime/skeleton.hpp"

namespace sinew {

enum class Interpolation { step, linear, cubic };

/// Which value is meant at the very moment of a jump.
enum class Side { before, after };

/// Keys of a `float`, a `Vec3` or a `Quat`, as a file has them. Before the first and after the last
/// the value holds. Linear rotations turn at a steady speed, the short way.
template <class T>
struct Track {
  Interpolation interpolation = Interpolation::linear;
  /// Seconds, never falling. Two keys at one time make a jump.
  std::vector<float> times;
  std::vector<T> values;
  /// Only for cubic keys: the change per second on arriving at each key, and on leaving it.
  std::vector<T> slopes_in;
  std::vector<T> slopes_out;

  bool empty() const { return times.empty(); }
  void add(float time, T value) {
    times.push_back(time);
    values.push_back(value);
  }
  /// The track must not be empty.
  T at(float time, Side side = Side::after) const;
};

/// An empty track leaves its part of the joint at rest.
struct JointTracks {
  size_t joint = 0;
  Track<Vec3> translation;
  Track<Quat> rotation;
  Track<Vec3> scale;
};

struct MorphTrack {
  size_t morph = 0;
  Track<float> weight;
};

/// One animation of a file, at full precision: what a `Clip` is compiled from and measured against.
struct Take {
  std::string name;
  float duration = 0;
  /// Frames a second; 0 if the file does not say.
  float frame_rate = 0;
  std::vector<JointTracks> joints;
  std::vector<MorphTrack> morphs;
};

/// Returns the take's stated frame rate, or else that of its closest keys if it was sampled frame
/// by frame, or else 30.
float frame_rate_of(const Take& take);

/// The take's pose at `time`. It searches every track: this is for tools, not for playback.
LocalPose evaluate(const Skeleton& skeleton, const Take& take, float time, Side side = Side::after);

}  // namespace sinew
