#pragma once

#include "constraints/group_solvers.hpp"
#include "math/yaw.hpp"
#include "sinew/math/bounds.hpp"
#include "sinew/runtime/character.hpp"

/// A character's legs and feet, measured. *Body space* is model space, turned so that the character
/// faces +Z and has its left at +X.
namespace sinew::detail {

inline float saturate(float x) { return std::clamp(x, 0.0F, 1.0F); }

/// Where a pose has one leg.
struct LegPose {
  Vec3 hip, knee, ankle;
  /// The heel, the ball and the tip of the sole.
  std::array<Vec3, 3> sole;
  /// The horizontal way that the foot points, even while its toes point straight down.
  Vec3 ahead;
  /// Where the middle of the sole would be if the foot rolled flat, at its lowest point's height.
  Vec3 middle;
};

/// The shape of a foot. All three points are one on a leg that ends in a tip.
struct Sole {
  /// The heel in the foot joint's space, and the ball and the tip in the toe's.
  std::array<Vec3, 3> points{};
  /// The foot's left, in its joint's space.
  Vec3 side = x_axis;
  float half_length = 0;
  float half_width = 0;
  /// How far the ball is ahead of the middle.
  float ball = 0;
};

/// A character as it stands, with the points of its skin by the joint that moves each most.
class RestSkin {
 public:
  /// Some files are saved in the middle of a stride. For a biped, the first pose of a clip then
  /// serves in place of the rest pose.
  explicit RestSkin(const Character& character);
  Vec3 at(size_t joint) const { return pose.joints[joint].translation(); }
  /// Returns the box of a joint's skin and of that under it, along the axes of `frame`.
  Bounds under(size_t top, Quat frame = no_rotation) const;

  ModelPose pose;

 private:
  const Skeleton& skeleton_;
  std::vector<std::vector<Vec3>> points_;
};

struct Body {
  /// Throws `Error` if the character has no legs to walk on.
  explicit Body(const Character& character);

  size_t leg_count() const { return soles.size(); }
  /// Reads a leg from the matrices in model space of the joints that `matrix_of` is given.
  template <class MatrixOf>
  LegPose read(size_t index, const Affine& from_model, MatrixOf matrix_of) const;

  GroundedRig rig;
  size_t joint_count = 0;
  /// One for each leg. A biped's left comes first.
  std::vector<Sole> soles;
  /// Where a creature has each foot at rest, in body space. A biped does not pitch, and has none.
  std::vector<Vec3> supports;
  /// The head, and a humanoid's hands.
  std::vector<size_t> extremities;
  /// The shoulder, the elbow and the wrist of a humanoid's left arm, and of its right.
  std::array<std::optional<std::array<size_t, 3>>, 2> arms;
  /// From body space to model space.
  Quat front = no_rotation;
  /// In metres at rest: a leg's length, and the heights of the hip joints, the whole body and the
  /// head.
  float leg = 0;
  float hip_height = 0;
  float height = 0;
  float head_height = 0;
  /// How far a creature reaches behind its origin and ahead of it, and to either side.
  std::array<float, 2> ends{};
  float half_width = 0;
  /// Its size as a multiple of a human's.
  float scale = 1;
  /// How many times longer a human of that size has its legs, and at least 1.
  float shortness = 1;

  bool is_creature() const { return !supports.empty(); }
};

/// The two ways of finding the legs, which call `add_leg` for each and then `measure_size`.
void find_biped(const Character& character, const RestSkin& skin, Body& body);
void find_creature(const Character& character, const RestSkin& skin, Body& body);
/// `chain` leads from the hip to the last joint above the foot, if there is a foot.
void add_leg(const Character& character, const RestSkin& skin, std::span<const size_t> chain,
             std::optional<size_t> foot, std::optional<size_t> toe, Body& body);
void measure_size(const Character& character, const RestSkin& skin, float top, Body& body);

template <class MatrixOf>
LegPose Body::read(size_t index, const Affine& from_model, MatrixOf matrix_of) const {
  const auto& [joints, toe, ankle, hinge, one_way] = rig.legs[index];
  const Sole& sole = soles[index];
  const Affine foot = matrix_of(joints[2]);
  const Affine toes = toe ? matrix_of(*toe) : foot;
  LegPose pose{
      from_model.point(matrix_of(joints[0]).translation()),
      from_model.point(matrix_of(joints[1]).translation()),
      from_model.point(foot.point(ankle)),
      {from_model.point(foot.point(sole.points[0])), from_model.point(toes.point(sole.points[1])),
       from_model.point(toes.point(sole.points[2]))},
      normalize_or(glm::cross(from_model.vector(foot.vector(sole.side)), y_axis), z_axis)};
  pose.middle = pose.sole[1] - pose.ahead * sole.ball;
  pose.middle.y = std::min({pose.sole[0].y, pose.sole[1].y, pose.sole[2].y});
  return pose;
}

}  // namespace sinew::detail
