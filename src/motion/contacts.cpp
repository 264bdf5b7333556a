// Picks a skeleton's feet, and follows them through a clip for the contact detector.

#include "sinew/motion/contacts.hpp"

#include <algorithm>
#include <cmath>

#include "motion/clip_keys.hpp"
#include "motion/contact_detector.hpp"
#include "runtime/measure.hpp"
#include "runtime/require.hpp"
#include "sinew/runtime/hierarchy.hpp"
#include "sinew/runtime/sample.hpp"

namespace sinew {
namespace {

constexpr float contact_rate = 60;
/// A person's leg, from the hip to the ankle, as a share of the height of the bones.
constexpr float leg_share_of_height = 0.48F;
/// The highest that an ankle is over its toes on a flat foot, in legs.
constexpr float max_ankle_height = 0.25F;

Vec3 rest_place(const Skeleton& skeleton, size_t joint) {
  return skeleton.rest_in_model(joint).translation;
}

/// The lowest bone on one side of the X axis, and the highest above it that is still in the foot.
std::optional<FootJoints> lowest_foot(const Skeleton& skeleton, const Bounds& bones, float side) {
  const auto height = [&](size_t joint) { return rest_place(skeleton, joint).y; };
  const auto on_side = [&](size_t joint) {
    return skeleton.joints()[joint].bone &&
           (rest_place(skeleton, joint).x - bones.centre().x) * side > 0.01F * bones.extent().y;
  };
  std::optional<size_t> toe;
  for (size_t j = 0; j < skeleton.size(); ++j) {
    if (on_side(j) && (!toe || height(j) < height(*toe))) toe = j;
  }
  if (!toe) return std::nullopt;
  FootJoints foot{*toe, *toe};
  const float top = height(*toe) + 0.08F * bones.extent().y;
  for (int j = skeleton.parents()[*toe]; j != no_parent && on_side(j) && height(j) < top;
       j = skeleton.parents()[j])
    foot.heel = j;
  return foot;
}

std::vector<FootContacts> follow_feet(const Skeleton& skeleton, const Clip& clip,
                                      std::span<const FootJoints> feet, float leg, Vec3 forward,
                                      bool loops) {
  const size_t steps = detail::step_count(clip, contact_rate);
  const auto time = [&](size_t i) {
    return clip.duration() * (static_cast<float>(i) / static_cast<float>(steps));
  };
  std::vector<detail::FootPath> paths(feet.size(), {.max_heel_height = max_ankle_height * leg});
  LocalPose local;
  ModelPose model;
  for (size_t i = 0; i <= steps; ++i) {
    sample(skeleton, clip, time(i), local);
    to_model(skeleton, local, model);
    for (size_t f = 0; f < feet.size(); ++f) {
      paths[f].points[0].push_back(model.joints[feet[f].heel].translation());
      paths[f].points[1].push_back(model.joints[feet[f].toe].translation());
    }
  }
  // Some rigs stand on the origin only in their clips, and some only at rest.
  float sole = HUGE_VALF;
  for (const FootJoints& foot : feet) sole = std::min(sole, rest_place(skeleton, foot.toe).y);
  const detail::DetectedContacts found =
      detail::detect_contacts(paths, {time(1), leg, loops, std::max(sole, 0.0F), forward});

  const auto to_windows = [&](std::span<const detail::StepRun> runs) {
    std::vector<Window> windows;
    for (const auto [from, to] : runs) windows.push_back({time(from), time(to)});
    return windows;
  };
  std::vector<FootContacts> contacts;
  for (size_t f = 0; f < feet.size(); ++f) {
    const auto& [points, planted] = found.feet[f];
    contacts.push_back(
        {feet[f].toe, to_windows(planted), to_windows(points[0]), to_windows(points[1])});
  }
  return contacts;
}

}  // namespace

std::vector<FootContacts> find_contacts(const Skeleton& skeleton, const Clip& clip,
                                        std::span<const FootJoints> feet, bool loops) {
  for (const auto [heel, toe] : feet)
    require(std::max(heel, toe) < skeleton.size(), "a foot names a joint that the skeleton lacks");
  return follow_feet(skeleton, clip, feet,
                     leg_share_of_height * detail::bones_at_rest(skeleton).extent().y, Vec3{0},
                     loops);
}

std::array<FootContacts, 2> find_contacts(const Character& character, const Clip& clip,
                                          bool loops) {
  const Skeleton& skeleton = character.skeleton;
  std::array<FootJoints, 2> feet;
  float leg = 0;
  for (size_t s = 0; s < 2; ++s) {
    const auto joint = [&](Role left, Role right) {
      return character.humanoid.joint(s == 0 ? left : right);
    };
    const std::optional<size_t> hip = joint(Role::left_upper_leg, Role::right_upper_leg);
    const std::optional<size_t> ankle = joint(Role::left_foot, Role::right_foot);
    if (!hip || !ankle) return find_contacts(skeleton, clip, loops);
    const Vec3 knee =
        rest_place(skeleton, joint(Role::left_lower_leg, Role::right_lower_leg).value_or(*hip));
    leg += (glm::distance(rest_place(skeleton, *hip), knee) +
            glm::distance(knee, rest_place(skeleton, *ankle))) /
           2;
    feet[s] = {*ankle, joint(Role::left_toes, Role::right_toes).value_or(*ankle)};
  }
  const std::vector<FootContacts> found =
      follow_feet(skeleton, clip, feet, leg, character.forward, loops);
  return {found[0], found[1]};
}

std::array<FootContacts, 2> find_contacts(const Skeleton& skeleton, const Clip& clip, bool loops) {
  const Bounds bones = detail::bones_at_rest(skeleton);
  const std::optional<FootJoints> left = lowest_foot(skeleton, bones, 1);
  const std::optional<FootJoints> right = lowest_foot(skeleton, bones, -1);
  if (!left || !right) return {};
  const std::vector<FootContacts> found =
      find_contacts(skeleton, clip, std::array{*left, *right}, loops);
  return {found[0], found[1]};
}

}  // namespace sinew
