#pragma once

#include "asset/retarget/retarget.hpp"

namespace sinew::retarget {

/// Compares what a person would see of two whole humanoids, through all the takes of one file. It
/// reads the source only by the places of its joints, so a rest pose that was misread shows here.
class BodyGauge {
 public:
  BodyGauge(const Performer& from, const Performer& to);

  /// Takes the next moment of a take. A body that is `seated` tilts to the floor by design.
  void add(const ModelPose& source, const ModelPose& target, bool seated);
  /// Updates a binding's `roll`, `veer`, `lean` and `floor_gap` with the moments since the last
  /// call.
  void finish_take(Binding& binding);

 private:
  /// The path of a pelvis, as seen from the line of its hips.
  struct Travel {
    Vec3 last{0};
    Vec3 sum{0};
  };

  void add_roll(const BodyPose& ours, Slot joint, Vec3 left);
  void add_rolls(const BodyPose& theirs, const BodyPose& ours);
  void add_step(const Figure& figure, const BodyPose& pose, Travel& travel) const;

  const Performer& source_;
  const Performer& target_;
  const Figure& from_;
  const Figure& to_;
  Quat facing_;
  /// For each joint of the character, the sums of the cosines and the sines of its roll in so many
  /// moments.
  std::vector<Vec2> rolls_;
  size_t moments_ = 0;
  /// Of the source, and then of the character.
  std::array<Travel, 2> travels_;
  /// The heights of their lowest points at each moment of the take, at the character's scale.
  std::array<std::vector<float>, 2> lows_;
  float lean_ = 0;
};

}  // namespace sinew::retarget
