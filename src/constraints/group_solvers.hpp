#pragma once

#include "runtime/pose_group.hpp"
#include "sinew/constraints/feet.hpp"
#include "sinew/constraints/gaze.hpp"
#include "sinew/constraints/ik.hpp"
#include "sinew/constraints/spring_bones.hpp"

/// Constraints on a `PoseGroup`. A solver takes a job for each lane in use, and all the jobs of one
/// call have the same joints. Solvers trust their arguments: the public functions and an actor's
/// description check them.
namespace sinew::detail {

inline constexpr size_t max_legs = 16;
inline constexpr size_t probes_per_foot = 6;
/// The ground is asked for so many of each character's feet at once.
inline constexpr size_t feet_per_query = 4;

/// A `FootPlacement` with its state. In a lane whose weight is 0, the state is left with no
/// meaning, for the caller to reset.
struct FeetJob {
  std::span<const Leg> legs;
  size_t hips;
  Affine placement;
  bool has_ground;
  bool lock;
  float weight;
  FootState* states;
  float seconds;
};

/// `SpringBones` or `AvatarSprings`, with its state. A weight of 0 is as in a `FeetJob`.
template <class Springs>
struct SpringsJob : Springs {
  BoneTip* tips;
  float seconds;
};

/// The points at which the feet of a group need the ground, in the space of their placements.
class FootProbes {
 public:
  FootProbes(size_t width, std::span<const float> asks, size_t count, const float* points,
             float* heights, float* normals)
      : width_(width),
        asks_(asks),
        count_(count),
        points_(points),
        heights_(heights),
        normals_(normals) {}

  /// Calls `visit` with each lane that asks.
  template <class Visit>
  void for_each_lane(Visit visit) const {
    for (size_t lane = 0; lane < asks_.size(); ++lane) {
      if (asks_[lane] > 0) visit(lane);
    }
  }
  /// Returns how many probes such a lane has.
  size_t size() const { return count_; }

  Vec3 point(size_t lane, size_t probe) const {
    const float* const x = points_ + 3 * probe * width_ + lane;
    return {x[0], x[width_], x[2 * width_]};
  }

  void answer(size_t lane, size_t probe, const Ground& ground) const {
    heights_[probe * width_ + lane] = ground.height;
    if (probe % probes_per_foot != 0) return;
    float* const x = normals_ + 3 * (probe / probes_per_foot) * width_ + lane;
    x[0] = ground.normal.x;
    x[width_] = ground.normal.y;
    x[2 * width_] = ground.normal.z;
  }

 private:
  size_t width_;
  std::span<const float> asks_;
  size_t count_;
  const float* points_;
  float* heights_;
  float* normals_;
};

/// Answers all the probes.
using GroupGround = std::function<void(const FootProbes& probes)>;

/// What a gaze moves in a character.
struct GazeRig {
  explicit GazeRig(const Character& character);

  std::optional<size_t> head;
  /// The joints of the left eye and the right.
  std::array<std::optional<size_t>, 2> eyes;
  /// The expressions for looking left, right, up and down, if it uses those in place of joints.
  std::array<std::optional<size_t>, 4> expressions;
};

/// A leg that grounding moves.
struct GroundedLeg {
  /// The hip, the knee and the foot. On a leg with no foot the last is the knee again, and on one
  /// of a single bone all are the hip.
  std::array<size_t, 3> joints{};
  std::optional<size_t> toe;
  /// The point that is put in place, in the last joint's space. On a leg with a foot it is zero.
  Vec3 ankle{0};
  /// The axis of the knee, in the hip's space, and whether it never bends the other way.
  Vec3 hinge = x_axis;
  bool one_way = false;

  bool has_foot() const { return joints[2] != joints[1]; }
};

/// The joints that grounding moves.
struct GroundedRig {
  /// The roots of the skeleton that carry bones.
  std::vector<size_t> roots;
  /// The joints that twist or bend about Y, each with its share.
  std::vector<std::pair<size_t, float>> spine;
  std::vector<GroundedLeg> legs;
};

/// How grounding changes one pose. All is in model space.
struct GroundedPose {
  /// The whole body is turned about the origin, and then shifted.
  Quat turn;
  Vec3 shift;
  /// The radians that the spine turns about Y.
  float twist;
  /// If not, the legs go along with the body.
  bool places_feet;
  struct Foot {
    Vec3 ankle;
    /// From how the pose had the foot before the body was turned.
    Quat turn;
    /// Of the toes, after that.
    Quat toe_turn;
  };
  std::array<Foot, max_legs> feet;
};

/// The solvers for groups of one width.
struct GroupSolvers {
  size_t width;
  void (*two_bone)(PoseGroup&, std::span<const TwoBoneIk>);
  void (*hold)(PoseGroup&, std::span<const Hold>);
  void (*look_at)(PoseGroup&, std::span<const LookAt>);
  void (*aim)(PoseGroup&, std::span<const Aim>);
  void (*chain)(PoseGroup&, std::span<const ChainIk>);
  void (*copy)(PoseGroup&, std::span<const CopyTransform>);
  void (*gaze)(PoseGroup&, const GazeRig&, std::span<const Gaze>);
  void (*feet)(PoseGroup&, std::span<const FeetJob>, const GroupGround&);
  void (*spring_bones)(PoseGroup&, std::span<const SpringsJob<SpringBones>>);
  void (*avatar_springs)(PoseGroup&, std::span<const SpringsJob<AvatarSprings>>);
  void (*grounded_pose)(PoseGroup&, const GroundedRig&, std::span<const GroundedPose>);
};

const GroupSolvers& solvers_for(const PoseGroup& group);
/// Returns the solvers that were compiled for vectors of that width.
const GroupSolvers& vector_solvers(size_t width);

/// Whether joint `index` of a chain is under none of those before it, as on a rig with no
/// hierarchy. When they turn, it has to be moved with them.
inline bool is_loose(const Skeleton& skeleton, std::span<const size_t> joints, size_t index) {
  // The joint just before it is nearly always its parent.
  for (size_t i = index; i-- > 0;) {
    if (skeleton.carries(joints[i], joints[index])) return false;
  }
  return true;
}

/// Throws `std::invalid_argument` unless all are joints of the skeleton.
void check_joints(const Skeleton& skeleton, std::span<const size_t> joints);
/// Throws likewise unless an avatar's springs and colliders fit the skeleton.
void check_springs(const Skeleton& skeleton, const Avatar& avatar);

}  // namespace sinew::detail
