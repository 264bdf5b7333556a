#include "sinew/constraints/spring_bones.hpp"

#include <algorithm>

#include "constraints/local_turn.hpp"
#include "runtime/require.hpp"
#include "sinew/math/rotation.hpp"

namespace sinew {
namespace {

/// Farther than this in one step is a jump, in metres.
constexpr float teleport = 1;

/// What moves a tip.
struct Forces {
  /// Of its spring, in radians a second.
  float omega = 0;
  /// Shares of a velocity that are lost each second: that relative to the pose, and that through
  /// the air.
  float damping = 0;
  float drag = 0;
  Vec3 gravity{0};
};

/// Implicit Euler, relative to the goal, in short steps so that it takes little of the swing.
/// Returns the goal's velocity.
Vec3 swing(BoneTip& tip, Vec3 goal, const Forces& forces, float seconds) {
  if (!tip.started || !(glm::distance(goal, tip.goal) < teleport))
    tip = {true, goal, Vec3{0}, goal};
  if (!(seconds > 1e-6F)) return Vec3{0};
  seconds = std::min(seconds, 1.0F);
  constexpr int steps = 8;
  const float h = seconds / steps;
  const float omega = forces.omega;
  const Vec3 carried = (goal - tip.goal) / seconds;
  const Vec3 pull = forces.gravity - carried * forces.drag;
  Vec3 offset = tip.position - tip.goal;
  Vec3 velocity = tip.velocity - carried;
  for (int step = 0; step < steps; ++step) {
    velocity = (velocity + (pull - offset * (omega * omega)) * h) /
               (1 + h * (forces.damping + forces.drag) + h * h * omega * omega);
    offset += velocity * h;
  }
  tip = {true, goal + offset, velocity + carried, goal};
  return carried;
}

/// A bone as it swings, in model space.
struct Swung {
  Vec3 root;
  /// Of unit length.
  Vec3 way;
  float length;
  float radius;
  /// Away from the last collider that it touched, or zero.
  Vec3 contact{0};

  /// Turns it by the least that takes its tip out of a collider. Returns whether it was inside.
  bool avoid(const BoneCollider& collider, const Affine& matrix) {
    const Vec3 from = matrix.point(collider.from);
    const Vec3 axis = matrix.vector(collider.to - collider.from);
    const auto nearest = [&](Vec3 point) {
      return from + axis * std::clamp(glm::dot(point - from, axis) /
                                          std::max(glm::dot(axis, axis), 1e-20F),
                                      0.0F, 1.0F);
    };
    const Vec3 centre = nearest(root + way * length);
    const float reach = std::min(collider.radius * matrix.largest_scale() + radius,
                                 glm::distance(root, nearest(root)));
    // A sphere of a kilometre stands in for a plane, so the slack goes by the bone.
    const float slack = std::max(1e-4F * std::min(reach, length), 2e-7F * reach);
    if (!(glm::distance(root + way * length, centre) < reach - slack)) return false;
    // The tip goes to the circle where its own sphere meets the collider's.
    const float apart = glm::distance(root, centre);
    const Vec3 toward = (centre - root) / apart;
    const float cosine = std::clamp(
        (length * length + (apart - reach) * (apart + reach)) / (2 * length * apart), -1.0F, 1.0F);
    const Vec3 any =
        glm::normalize(glm::cross(toward, std::abs(toward.x) < 0.9F ? x_axis : y_axis));
    way = toward * cosine +
          normalize_or(way - toward * glm::dot(way, toward), any) * std::sqrt(1 - cosine * cosine);
    contact = normalize_or(root + way * length - centre, Vec3{0});
    return true;
  }
};

/// Puts a tip that has swung back at its bone's length and outside the colliders, and returns the
/// turn that takes the bone there, in model space. `avoid_all` calls `Swung::avoid` for each
/// collider, and returns whether any did. `space` goes from model space to the tip's.
template <class AvoidAll>
Quat settle(BoneTip& tip, Vec3 carried, Vec3 root, Vec3 goal, float radius, const Affine& space,
            const Affine& to_model, AvoidAll avoid_all) {
  const Vec3 placed_root = space.point(root);
  const Vec3 placed_goal = space.point(goal);
  const Vec3 posed = normalize_or(placed_goal - placed_root, y_axis);
  const Vec3 way = normalize_or(tip.position - placed_root, posed);
  tip.position = placed_root + way * glm::distance(placed_goal, placed_root);

  Swung bone{root, normalize_or(to_model.vector(way), y_axis), glm::distance(root, goal), radius};
  // Leaving one collider can enter another.
  constexpr int max_rounds = 4;
  for (int round = 0; round < max_rounds && bone.length > 1e-6F && avoid_all(bone); ++round) {
  }
  if (bone.contact != Vec3{0}) {
    tip.position = space.point(root + bone.way * bone.length);
    const Vec3 normal = normalize_or(space.vector(bone.contact), Vec3{0});
    tip.velocity -= normal * std::min(glm::dot(tip.velocity - carried, normal), 0.0F);
  }
  return rotation_between(normalize_or(to_model.vector(posed), y_axis), bone.way);
}

/// VRM adds to a tip's speed and takes a share of it at each step. These are the same rates.
Forces forces_of(const SpringJoint& spring, float length, Vec3 gravity) {
  constexpr float steps_a_second = 60;
  const float drag = std::clamp(spring.drag, 0.0F, 1.0F);
  // The implicit steps of `swing` lose a little themselves, and VRM's have no inertia at a drag
  // of 1.
  const float rate = steps_a_second / (1 - drag / 2);
  return {.omega = std::sqrt(rate * std::max(spring.stiffness, 0.0F) / std::max(length, 1e-4F)),
          .drag = rate * drag,
          .gravity = rate * gravity};
}

Quat swing_spring(const AvatarSprings& springs, const SpringJoint& spring, const ModelPose& model,
                  BoneTip& tip, float seconds) {
  Affine space = springs.placement;
  Vec3 gravity = spring.gravity;
  if (spring.centre) {
    const Transform centre = to_transform(model.joints.at(*spring.centre));
    space = inverse(to_affine({centre.translation, centre.rotation}));
    gravity = space.vector(glm::conjugate(to_transform(springs.placement).rotation) * gravity);
  }
  const Affine& matrix = model.joints[spring.joint];
  const Vec3 goal = matrix.point(spring.tip);
  const Forces forces =
      forces_of(spring, glm::distance(goal, matrix.translation()), gravity * space.largest_scale());
  const Vec3 carried = swing(tip, space.point(goal), forces, seconds);
  return settle(tip, carried, matrix.translation(), goal, spring.radius * matrix.largest_scale(),
                space, inverse(space), [&](Swung& bone) {
                  bool touched = false;
                  for (const uint32_t index : spring.colliders) {
                    const BoneCollider& collider = springs.avatar.colliders.at(index);
                    touched = bone.avoid(collider, model.joints.at(collider.joint)) || touched;
                  }
                  return touched;
                });
}

}  // namespace

[[gnu::flatten]] void solve(Poser& poser, const SpringBones& bones, std::span<BoneTip> tips,
                            float seconds) {
  require(tips.size() + 1 == bones.joints.size(), "each bone needs a tip");
  const Affine to_model = inverse(bones.placement);
  const float omega = 2 * pi * (bones.frequency > 0 ? std::min(bones.frequency, 1e6F) : 0);
  const Forces forces{
      .omega = omega,
      .damping = 2 * omega * (bones.damping > 0 ? std::min(bones.damping, 1e6F) : 0),
      .gravity = bones.gravity};
  for (size_t i = 0; i < tips.size(); ++i) {
    const Vec3 goal = poser.position(bones.joints[i + 1]);
    const Vec3 carried = swing(tips[i], bones.placement.point(goal), forces, seconds);
    const Quat turn = settle(tips[i], carried, poser.position(bones.joints[i]), goal, bones.radius,
                             bones.placement, to_model, [&](Swung& bone) {
                               bool touched = false;
                               for (const BoneCollider& collider : bones.colliders)
                                 touched =
                                     bone.avoid(collider, poser.matrix(collider.joint)) || touched;
                               return touched;
                             });
    if (bones.weight > 0)
      poser.turn(bones.joints.subspan(i),
                 bones.weight < 1 ? slerp(no_rotation, turn, bones.weight) : turn);
  }
}

void solve(Poser& poser, const AvatarSprings& springs, std::span<BoneTip> tips, float seconds) {
  const std::vector<SpringJoint>& joints = springs.avatar.springs;
  require(tips.size() == joints.size(), "each spring needs a tip");
  if (joints.empty()) return;
  require(joints.back().joint < poser.skeleton().size(), "the avatar is of another skeleton");
  // One walk down the tree serves all the chains.
  poser.edit([&](LocalPose& local, ModelPose& model) {
    for (size_t j = joints[0].joint, s = 0; s < joints.size(); ++j) {
      require(j <= joints[s].joint, "an avatar's springs must be in the order of their joints");
      const int above = poser.skeleton().parents()[j];
      const Affine parent =
          above == no_parent ? Affine{} : model.joints[static_cast<size_t>(above)];
      Transform own = local.joint(j);
      model.joints.at(j) = parent * to_affine(own);
      if (joints[s].joint != j) continue;
      own.rotation = turn_locally(parent, swing_spring(springs, joints[s], model, tips[s], seconds),
                                  own.rotation);
      local.set_joint(j, own);
      model.joints[j] = parent * to_affine(own);
      ++s;
    }
  });
}

}  // namespace sinew
