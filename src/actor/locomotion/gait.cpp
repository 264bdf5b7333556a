#include "actor/locomotion/gait.hpp"

#include <algorithm>

namespace sinew::detail {
namespace {

using Stance = StepRun;

/// One foot through a looping clip.
class Trail {
 public:
  Trail(const ClipStudy& study, size_t side) : study_(study), side_(side) {
    for (int i = 0; i < study.steps(); ++i) {
      floor_ = std::min(floor_, at(i).y);
      mean_ += at(i) / static_cast<float>(study.steps());
    }
  }

  const FootPose& pose(int frame) const { return study_.looped(frame).feet[side_]; }
  Vec3 at(int frame) const { return pose(frame).base; }
  Vec3 mean() const { return mean_; }
  float floor() const { return floor_; }

  /// Returns the velocity at which the body passes over the planted foot, so that in all it does
  /// not slide. The very ends of a stance are left out, since the foot is still turning round
  /// there.
  Vec3 ground_velocity(std::span<const Stance> stances) const {
    Vec3 sum{0};
    int frames = 0;
    for (const auto [from, to] : stances) {
      const int end = (to - from) / 12;
      sum += horizontal(at(from + end) - at(to - end));
      frames += to - from - 2 * end;
    }
    return sum / study_.time_of(frames);
  }

 private:
  const ClipStudy& study_;
  size_t side_;
  float floor_ = 1e30F;
  Vec3 mean_{0};
};

/// Returns whether the feet land in turn, and then gives their times.
bool set_footfalls(Gait& gait, const ClipStudy& study, std::span<const Stance> left,
                   std::span<const Stance> right) {
  std::vector<int> frames;
  for (size_t i = 0; i < left.size(); ++i) {
    const int from = left[i].from;
    const int next = i + 1 < left.size() ? left[i + 1].from : left[0].from + study.steps();
    int wait = study.steps();
    for (const Stance& other : right)
      wait = std::min(wait, (other.from - from + 4 * study.steps()) % study.steps());
    if (5 * wait < next - from || 5 * wait > 4 * (next - from)) return false;
    frames.insert(frames.end(), {from, from + wait});
  }
  frames.push_back(frames[0] + study.steps());
  for (const int frame : frames) gait.footfalls.times.push_back(study.time_of(frame));
  gait.cadence = static_cast<float>(left.size()) / study.duration;
  return true;
}

/// Returns the stance that ends a foot's longest step, if it takes any.
std::optional<Stance> after_longest_step(std::span<const Stance> stances, int steps) {
  std::optional<Stance> found;
  int longest = 0;
  for (size_t i = 0; i < stances.size(); ++i) {
    const int swing = stances[i].from - (i > 0 ? stances[i - 1].to : stances.back().to - steps);
    if (swing > longest) found = stances[i];
    longest = std::max(longest, swing);
  }
  return found;
}

/// `next` is the frame at which the foot lands again.
FootCycle measure_cycle(const Trail& trail, Stance stance, int next) {
  const int middle = (stance.from + stance.to) / 2;
  FootCycle cycle{horizontal(trail.at(stance.from) + trail.at(stance.to)) / 2.0F,
                  trail.pose(middle).yaw,
                  std::clamp(static_cast<float>(stance.to - stance.from) /
                                 static_cast<float>(next - stance.from),
                             0.15F, 0.68F)};
  const auto last = static_cast<float>(cycle.lift.size() - 1);
  for (size_t k = 1; k + 1 < cycle.lift.size(); ++k) {
    const float frame = static_cast<float>(next - stance.to) * static_cast<float>(k) / last;
    const int whole = stance.to + static_cast<int>(frame);
    cycle.lift[k] = std::max(
        glm::mix(trail.at(whole).y, trail.at(whole + 1).y, glm::fract(frame)) - trail.at(middle).y,
        0.0F);
  }
  return cycle;
}

}  // namespace

Gait measure_standing(const ClipStudy& study, const Biped& biped) {
  Gait gait{.clip = study.clip};
  for (const BodyFrame& frame : study.frames)
    gait.hips += frame.hips.y / static_cast<float>(study.frames.size());
  for (const size_t side : both_sides) {
    const Trail trail(study, side);
    FootCycle& cycle = gait.feet[side] = {horizontal(trail.mean()), trail.pose(0).yaw};
    for (size_t k = 0; k < cycle.lift.size(); ++k) {
      const float u = static_cast<float>(k) / static_cast<float>(cycle.lift.size() - 1);
      cycle.lift[k] = 0.25F * biped.leg * u * (1 - u);
    }
  }
  return gait;
}

std::optional<Gait> measure_turn(const ClipStudy& study, const Biped& biped) {
  const std::optional<Stance> left = after_longest_step(study.stances[0], study.steps());
  const std::optional<Stance> right = after_longest_step(study.stances[1], study.steps());
  Gait gait = measure_standing(study, biped);
  if (!left || !right || !set_footfalls(gait, study, std::array{*left}, std::array{*right}))
    return std::nullopt;
  return gait;
}

std::optional<Gait> measure_gait(const ClipStudy& study, const Biped& biped) {
  if (study.steps() < 8) return std::nullopt;
  const std::array trails{Trail(study, 0), Trail(study, 1)};
  const Vec3 travel = horizontal(study.travel.translation);
  const bool travels = glm::length(travel) > 0.25F * biped.leg * study.duration;
  const auto& stances = study.stances;
  Gait gait = measure_standing(study, biped);
  if (stances[0].empty() || stances[0].size() != stances[1].size() ||
      !set_footfalls(gait, study, stances[0], stances[1]))
    return std::nullopt;

  std::array<Vec3, 2> velocities{};
  for (const size_t side : both_sides) {
    const std::vector<Stance>& own = stances[side];
    gait.feet[side] = measure_cycle(trails[side], own[0],
                                    own.size() > 1 ? own[1].from : own[0].from + study.steps());
    velocities[side] = trails[side].ground_velocity(own);
  }
  const Vec3 velocity = travels ? travel / study.duration : (velocities[0] + velocities[1]) / 2.0F;
  gait.speed = glm::length(velocity);
  gait.direction = yaw_of(velocity);
  if (!(gait.speed > 0.15F * biped.leg)) return std::nullopt;
  const float unlike = glm::distance(velocities[0], velocities[1]) / gait.speed +
                       2 * std::abs(gait.feet[0].stance - gait.feet[1].stance) +
                       2 * std::abs(trails[0].floor() - trails[1].floor()) / biped.leg;
  gait.regularity = std::max(1 - unlike, 0.0F);
  return gait;
}

}  // namespace sinew::detail
