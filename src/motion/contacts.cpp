#include "sinew/motion/contacts.hpp"

#include <algorithm>
#include <cmath>

#include "motion/clip_keys.hpp"
#include "sinew/math/bounds.hpp"
#include "sinew/runtime/hierarchy.hpp"

namespace sinew {
namespace {

/// One joint of a foot, step by step through a clip.
struct FootTrail {
  size_t joint = 0;
  /// Over the sole, at rest.
  float lift = 0;
  /// Of the sole under it, in the middle of each step.
  std::vector<float> heights;
  std::vector<Vec3> velocities;
};
using Foot = std::vector<FootTrail>;

/// The bones of one side that are about as low as its lowest, which comes first.
Foot find_foot(const Skeleton& skeleton, const ModelPose& rest, const Bounds& bones, float side) {
  Foot foot;
  for (size_t j = 0; j < skeleton.size(); ++j) {
    const Vec3 at = rest.joints[j].translation();
    if (skeleton.joints()[j].bone && (at.x - bones.centre().x) * side > 0.01F * bones.extent().y)
      foot.push_back({j, at.y});
  }
  std::stable_sort(foot.begin(), foot.end(),
                   [](const FootTrail& a, const FootTrail& b) { return a.lift < b.lift; });
  const float sole = foot.empty() ? 0 : foot[0].lift;
  for (FootTrail& trail : foot) trail.lift -= sole;
  std::erase_if(foot,
                [&](const FootTrail& trail) { return trail.lift > 0.08F * bones.extent().y; });
  return foot;
}

/// The one that has a quarter of the others closest around it.
Vec3 commonest(const std::vector<Vec3>& values) {
  Vec3 best{0};
  float tightest = 1e30F;
  std::vector<float> distances(values.size());
  const auto quartile = distances.begin() + std::ssize(values) / 4;
  for (size_t c = 0; c < values.size(); c += values.size() / 64 + 1) {
    for (size_t v = 0; v < values.size(); ++v) distances[v] = glm::distance(values[v], values[c]);
    std::nth_element(distances.begin(), quartile, distances.end());
    if (*quartile >= tightest) continue;
    tightest = *quartile;
    best = values[c];
  }
  return best;
}

/// Nothing when the clip travels, and the speed of the treadmill when it plays in place.
Vec3 ground_velocity(const std::array<Foot, 2>& feet, size_t steps) {
  std::vector<std::pair<float, Vec3>> lowest(steps, {1e30F, Vec3{0}});
  for (const Foot& foot : feet) {
    for (const FootTrail& trail : foot) {
      for (size_t i = 0; i < steps; ++i) {
        if (trail.heights[i] < lowest[i].first) lowest[i] = {trail.heights[i], trail.velocities[i]};
      }
    }
  }
  // In a run, both feet are off the ground for up to half of the time.
  std::stable_sort(lowest.begin(), lowest.end(),
                   [](const auto& a, const auto& b) { return a.first < b.first; });
  // A toe that skims the ground can be the lowest too, but it keeps no steady pace.
  std::vector<Vec3> velocities;
  for (size_t i = 0; i <= steps / 2 && i < steps; ++i)
    velocities.push_back(lowest[i].second * Vec3{1, 0, 1});
  return commonest(velocities);
}

std::vector<bool> find_planted(const Foot& foot, Vec3 ground, float height, size_t steps) {
  float floor = 1e30F;
  float fastest = 0;
  for (const FootTrail& trail : foot) {
    floor = std::min(floor, *std::min_element(trail.heights.begin(), trail.heights.end()));
    for (const Vec3 velocity : trail.velocities)
      fastest = std::max(fastest, glm::distance(velocity, ground));
  }
  const float slow = std::clamp(0.15F * fastest, 0.15F * height, 0.7F * height);
  std::vector<bool> planted(steps);
  for (const FootTrail& trail : foot) {
    for (size_t i = 0; i < steps; ++i) {
      if (trail.heights[i] < floor + 0.035F * height &&
          glm::distance(trail.velocities[i], ground) < slow)
        planted[i] = true;
    }
  }
  return planted;
}

/// Runs of planted steps, with flickers left out.
std::vector<Window> to_windows(const std::vector<bool>& planted, float duration, bool loops) {
  constexpr float briefest_lift = 0.1F;
  constexpr float briefest_contact = 0.04F;
  const auto time = [&](size_t i) {
    return duration * (static_cast<float>(i) / static_cast<float>(planted.size()));
  };
  std::vector<Window> windows;
  for (size_t i = 0; i < planted.size(); ++i) {
    if (!planted[i]) continue;
    if (windows.empty() || time(i) - windows.back().to > briefest_lift)
      windows.push_back({time(i)});
    windows.back().to = time(i + 1);
  }
  if (loops && windows.size() > 1 &&
      windows.front().from + duration - windows.back().to <= briefest_lift) {
    windows.back().to = windows.front().to + duration;
    windows.erase(windows.begin());
  }
  std::erase_if(windows, [](Window w) { return w.to - w.from < briefest_contact; });
  return windows;
}

}  // namespace

std::array<FootContacts, 2> find_contacts(const Skeleton& skeleton, const Clip& clip, bool loops) {
  const ModelPose rest = to_model(skeleton, skeleton.rest_pose());
  Bounds bones;
  for (size_t j = 0; j < skeleton.size(); ++j) {
    if (skeleton.joints()[j].bone) bones.add(rest.joints[j].translation());
  }
  std::array feet{find_foot(skeleton, rest, bones, 1), find_foot(skeleton, rest, bones, -1)};
  if (feet[0].empty() || feet[1].empty() || !(clip.duration() > 1e-3F)) return {};

  const size_t steps = detail::step_count(clip, 60);
  const float seconds = clip.duration() / static_cast<float>(steps);
  ModelPose before = to_model(skeleton, detail::local_at(skeleton, clip, 0));
  for (size_t i = 1; i <= steps; ++i) {
    ModelPose now =
        to_model(skeleton, detail::local_at(skeleton, clip, seconds * static_cast<float>(i)));
    for (Foot& foot : feet) {
      for (FootTrail& trail : foot) {
        const Vec3 from = before.joints[trail.joint].translation();
        const Vec3 to = now.joints[trail.joint].translation();
        trail.heights.push_back((from.y + to.y) / 2 - trail.lift);
        trail.velocities.push_back((to - from) / seconds);
      }
    }
    before = std::move(now);
  }
  const Vec3 ground = ground_velocity(feet, steps);
  const auto contacts = [&](const Foot& foot) {
    return FootContacts{
        foot[0].joint,
        to_windows(find_planted(foot, ground, bones.extent().y, steps), clip.duration(), loops)};
  };
  return {contacts(feet[0]), contacts(feet[1])};
}

}  // namespace sinew
