// Measures a clip's quality from the places of its joints.

#include <algorithm>
#include <cmath>

#include "motion/contact_detector.hpp"
#include "sinew/asset/clean.hpp"
#include "sinew/runtime/hierarchy.hpp"
#include "sinew/runtime/sample.hpp"

namespace sinew {
namespace {

constexpr float quality_rate = 30;
/// The ankle and the toes of each foot come first.
constexpr std::array measured_roles{Role::left_foot,      Role::left_toes,
                                    Role::right_foot,     Role::right_toes,
                                    Role::hips,           Role::head,
                                    Role::left_lower_leg, Role::right_lower_leg,
                                    Role::left_lower_arm, Role::right_lower_arm,
                                    Role::left_hand,      Role::right_hand};
/// A joint that is not of a foot touches the floor when it is this high, in legs.
constexpr float limb_radius = 0.06F;

float mean_jerk(std::span<const Vec3> path) {
  double sum = 0;
  for (size_t f = 0; f + 3 < path.size(); ++f)
    sum += glm::length(path[f + 3] - path[f] - (path[f + 2] - path[f + 1]) * 3.0F);
  return path.size() > 3 ? static_cast<float>(sum / static_cast<double>(path.size() - 3)) *
                               quality_rate * quality_rate * quality_rate
                         : 0;
}

float mean_skating(std::span<const std::vector<Vec3>> soles, float leg) {
  const std::array<detail::FootPath, 2> feet{{{{soles[0], soles[1]}}, {{soles[2], soles[3]}}}};
  const detail::DetectedContacts contacts = detail::detect_contacts(feet, {1 / quality_rate, leg});
  glm::dvec2 sum{0};
  for (size_t s = 0; s < 2; ++s) {
    for (const auto [from, to] : contacts.feet[s].planted) {
      for (int f = from; f < to; ++f) {
        const auto step = [&](size_t p) {
          return glm::length(horizontal(soles[p][f + 1] - soles[p][f]));
        };
        sum += glm::dvec2{std::min(step(2 * s), step(2 * s + 1)) * quality_rate, 1};
      }
    }
  }
  return sum.y > 0 ? static_cast<float>(sum.x / sum.y) : 0;
}

}  // namespace

std::optional<Quality> measure_quality(const Character& character, ClipId clip) {
  const Skeleton& skeleton = character.skeleton;
  const Humanoid& roles = character.humanoid;
  const std::optional<size_t> hip = roles.joint(Role::left_upper_leg);
  if (!hip || !roles.joint(Role::left_foot) || !roles.joint(Role::right_foot)) return std::nullopt;
  std::vector<size_t> joints;
  for (size_t r = 0; r < measured_roles.size(); ++r) {
    if (const std::optional<size_t> joint = roles.joint(measured_roles[r]))
      joints.push_back(*joint);
    // A foot with no toes ends at its ankle.
    if (r < 4 && joints.size() == r) joints.push_back(joints.back());
  }
  const auto rest = [&](size_t joint) { return skeleton.rest_in_model(joint).translation; };
  const float leg = std::max(glm::distance(rest(*hip), rest(joints[0])), 1e-9F);
  // At rest the soles are on the floor, unless the rig is not built on it.
  const float lowest = std::min(rest(joints[0]).y, rest(joints[1]).y);
  const float floor = lowest > -0.02F * leg && lowest < 0.25F * leg ? 0 : lowest;

  const Clip& played = character.clips.at(clip);
  const auto count = static_cast<size_t>(std::min(played.duration() * quality_rate, 1e6F) + 1.01F);
  std::vector<std::vector<Vec3>> paths(joints.size());
  glm::dvec2 gaps{0};
  LocalPose local;
  for (size_t f = 0; f < count; ++f) {
    sample(skeleton, played, static_cast<float>(f) / quality_rate, local);
    const ModelPose pose = to_model(skeleton, local);
    float low = HUGE_VALF;
    for (size_t j = 0; j < joints.size(); ++j) {
      paths[j].push_back(pose.joints[joints[j]].translation() -
                         y_axis * (j < 4 ? rest(joints[j]).y - floor : limb_radius * leg));
      low = std::min(low, paths[j].back().y);
    }
    gaps += glm::dvec2{std::max(low, 0.0F), std::max(-low, 0.0F)} / static_cast<double>(count);
  }
  Quality quality{mean_skating(paths, leg), static_cast<float>(gaps.x), static_cast<float>(gaps.y)};
  for (const std::vector<Vec3>& path : paths)
    quality.jitter += mean_jerk(path) / static_cast<float>(paths.size());
  return quality;
}

}  // namespace sinew
