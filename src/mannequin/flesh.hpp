#pragma once

#include <vector>

#include "mannequin/rig.hpp"

namespace sinew::mannequin {

/// The mannequin's form: tapered capsules on its bones, melted together. It stands in the bind
/// pose, with the arms half lowered and the feet apart, because that is the middle of their range.
class Flesh {
 public:
  explicit Flesh(const Rig& rig);

  const ModelPose& bind_pose() const { return bind_; }

  /// Roughly the distance to the skin; negative inside.
  float distance(Vec3 point) const;

  /// How strongly each joint holds a point of the skin. They add up to 1.
  std::vector<float> weights(Vec3 point) const;

  /// Described at rest, on the left or on the centre line.
  struct Lump {
    std::string joint;
    Vec3 from;
    float from_radius;
    Vec3 to;
    float to_radius;
    /// How wide a fillet joins it to the lumps before it.
    float melt;
    /// Narrows it along the model's axes.
    Vec3 squash{1};
  };

 private:
  /// A lump in the bind pose.
  struct Placed {
    std::array<size_t, 2> joints;  // left, right
    /// To a space where the capsule is round, and runs from the origin along `axis`.
    Affine to_round;
    Vec3 axis;
    float length;
    float radius;
    /// The change of radius per metre.
    float taper;
    float min_squash;
    float melt;
    Vec3 centre;
    float reach;

    float distance(Vec3 point) const;
  };

  ModelPose bind_;
  float sole_height_;
  std::vector<Placed> lumps_;
};

}  // namespace sinew::mannequin
