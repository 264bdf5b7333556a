// Which joints get bodies, and a person's limits.

#include <numeric>

#include "actor/ragdoll/fit.hpp"
#include "sinew/math/rotation.hpp"

namespace sinew::detail {
namespace {

/// A creature has at most so many bodies, each with at least this share of its skin.
constexpr size_t max_creature_bodies = 20;
constexpr float min_skin_share = 0.008F;
/// A limb that is bent by over this sine in the rest pose shows the axis of its hinge.
constexpr float min_telling_bend = 0.3F;

/// In degrees, for the left side: twist, bend and side swing.
struct Range {
  Vec3 min, max;
};
constexpr Range waist_range{{-20, -15, -18}, {20, 35, 18}};
constexpr Range chest_range{{-20, -12, -15}, {20, 30, 15}};
constexpr Range neck_range{{-55, -35, -28}, {55, 45, 28}};
/// The upper limb, the lower limb and its end.
constexpr std::array<Range, 3> arm_ranges{{{{-70, -75, -85}, {70, 70, 65}},
                                           {{-45, 0, -4}, {45, 135, 4}},
                                           {{-30, -25, -55}, {30, 25, 55}}}};
constexpr std::array<Range, 3> leg_ranges{{{{-35, -20, -40}, {35, 105, 20}},
                                           {{-6, 0, -3}, {6, 135, 3}},
                                           {{-20, -45, -15}, {20, 25, 15}}}};
/// Where a left arm points when its angles are 0: out, down and forward.
constexpr Vec3 neutral_arm{0.8F, -0.45F, 0.4F};

Quat frame_along(Vec3 bone, Vec3 hinge) {
  const Vec3 across =
      normalize_or(hinge - bone * glm::dot(hinge, bone), rotation_between(x_axis, bone) * y_axis);
  return from_axes(bone, across, glm::cross(bone, across));
}

class HumanoidBodies {
 public:
  explicit HumanoidBodies(const Character& character)
      : character_(character), front_(character.forward), left_(glm::cross(y_axis, front_)) {}

  std::vector<RagdollBody> make() && {
    const Quat upright = frame_along(y_axis, left_);
    add(joint(Role::hips), -1, upright, upright, {});
    const std::optional<size_t> chest = either(Role::upper_chest, Role::chest);
    int top =
        add(joint(Role::spine), 0, upright, upright,
            chest ? waist_range
                  : Range{waist_range.min + chest_range.min, waist_range.max + chest_range.max});
    top = add(chest, top, upright, upright, chest_range);
    add(either(Role::neck, Role::head), top, upright, upright, neck_range);
    add_limb({Role::left_upper_arm, Role::left_lower_arm, Role::left_hand}, top, 1, true);
    add_limb({Role::right_upper_arm, Role::right_lower_arm, Role::right_hand}, top, -1, true);
    add_limb({Role::left_upper_leg, Role::left_lower_leg, Role::left_foot}, 0, 1, false);
    add_limb({Role::right_upper_leg, Role::right_lower_leg, Role::right_foot}, 0, -1, false);
    return std::move(bodies_);
  }

 private:
  std::optional<size_t> joint(Role role) const { return character_.humanoid.joint(role); }
  std::optional<size_t> either(Role role, Role other) const {
    return joint(role) ? joint(role) : joint(other);
  }
  const Transform& rest(size_t index) const { return character_.skeleton.rest_in_model(index); }

  Vec3 way(std::optional<size_t> from, std::optional<size_t> to, Vec3 otherwise) const {
    return from && to ? normalize_or(rest(*to).translation - rest(*from).translation, otherwise)
                      : otherwise;
  }

  /// The frames are in model space at rest. Returns the body, or with no such joint its parent.
  int add(std::optional<size_t> own, int parent, Quat frame, Quat neutral, Range range,
          float side = 1) {
    if (!own || std::any_of(bodies_.begin(), bodies_.end(),
                            [&](const RagdollBody& body) { return body.joint == *own; }))
      return parent;
    for (const int axis : {0, 2}) {
      if (side < 0) range.min[axis] = -std::exchange(range.max[axis], -range.min[axis]);
    }
    const size_t above = parent < 0 ? *own : bodies_[static_cast<size_t>(parent)].joint;
    const float middle = radians(range.min.y + range.max.y) / 2;
    bodies_.push_back({.joint = *own,
                       .parent = parent,
                       .frame = glm::conjugate(rest(*own).rotation) * frame,
                       .parent_frame = glm::conjugate(rest(above).rotation) * neutral *
                                       axis_angle(y_axis, middle),
                       .min_angles = range.min * radians(1) - y_axis * middle,
                       .max_angles = range.max * radians(1) - y_axis * middle,
                       .straight = -middle});
    return static_cast<int>(bodies_.size()) - 1;
  }

  void add_limb(std::array<Role, 3> roles, int parent, float side, bool is_arm) {
    const auto [top, middle, end] = std::array{joint(roles[0]), joint(roles[1]), joint(roles[2])};
    const Vec3 upper = way(top, middle ? middle : end, is_arm ? left_ * side : -y_axis);
    const Vec3 lower = way(middle, end, upper);
    const Vec3 bent = glm::cross(upper, lower);
    // An elbow bends the hand forward, and a knee bends the foot back.
    const Vec3 usual = glm::cross(upper, is_arm ? front_ : -front_);
    const Vec3 hinge =
        glm::length(bent) > min_telling_bend && glm::dot(bent, usual) > 0 ? bent : usual;
    const std::array<Range, 3>& ranges = is_arm ? arm_ranges : leg_ranges;
    const Quat first = frame_along(upper, is_arm ? hinge : -hinge);
    const Vec3 out = glm::normalize(left_ * (side * neutral_arm.x) + y_axis * neutral_arm.y +
                                    front_ * neutral_arm.z);
    parent = add(top, parent, first,
                 is_arm ? rotation_between(upper, out) * first : frame_along(-y_axis, -left_),
                 ranges[0], side);
    parent =
        add(middle, parent, frame_along(lower, hinge), frame_along(upper, hinge), ranges[1], side);
    const Quat last = is_arm ? frame_along(lower, hinge) : frame_along(front_, -left_);
    add(end, parent, last, last, ranges[2], side);
  }

  const Character& character_;
  Vec3 front_, left_;
  std::vector<RagdollBody> bodies_;
};

}  // namespace

std::vector<RagdollBody> humanoid_bodies(const Character& character) {
  return character.humanoid.joint(Role::hips) ? HumanoidBodies(character).make()
                                              : std::vector<RagdollBody>{};
}

std::vector<size_t> creature_joints(const Character& character,
                                    std::span<const SkinPatch> patches) {
  const Skeleton& skeleton = character.skeleton;
  std::vector<float> areas(skeleton.size());
  for (const SkinPatch& patch : patches) areas[patch.joint] += patch.area;
  const float min_area = min_skin_share * std::accumulate(areas.begin(), areas.end(), 0.0F);
  std::vector<size_t> joints;
  for (size_t j = 0; j < areas.size(); ++j) {
    if (areas[j] > 0) joints.push_back(j);
  }
  // The smallest gives its skin to the nearest one above it.
  while (joints.size() > 1) {
    const auto smallest = std::min_element(joints.begin(), joints.end(),
                                           [&](size_t a, size_t b) { return areas[a] < areas[b]; });
    if (joints.size() <= max_creature_bodies && areas[*smallest] >= min_area) break;
    int above = skeleton.parents()[*smallest];
    while (above != no_parent && areas[above] == 0) above = skeleton.parents()[above];
    if (above != no_parent) areas[above] += areas[*smallest];
    areas[*smallest] = 0;
    joints.erase(smallest);
  }
  return joints;
}

}  // namespace sinew::detail
