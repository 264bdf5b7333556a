#include "actor/locomotion/gait.hpp"

#include <algorithm>

namespace sinew::detail {
namespace {

/// The frames at which a foot lands and leaves. They count on over loops.
struct Stance {
  int from = 0;
  int to = 0;
};

float quantile(std::vector<float> values, float share) {
  std::sort(values.begin(), values.end());
  return values[static_cast<size_t>(share * static_cast<float>(values.size()))];
}

/// One foot through a looping clip.
class Trail {
 public:
  Trail(const ClipStudy& study, const Biped& biped, size_t side)
      : study_(study), side_(side), leg_(biped.leg) {
    for (int i = 0; i < study.steps(); ++i) {
      floor_ = std::min(floor_, at(i).y);
      mean_ += at(i) / static_cast<float>(study.steps());
    }
  }

  const FootPose& pose(int frame) const { return study_.looped(frame).feet[side_]; }
  Vec3 at(int frame) const { return pose(frame).base; }
  Vec3 mean() const { return mean_; }
  float floor() const { return floor_; }

  /// Returns the way that the ground goes under the foot. The foot is lower than usual while it
  /// goes with the ground, and higher while it swings back, so its path encloses an area.
  Vec3 push() const {
    Vec3 area{0};
    for (int i = 0; i < study_.steps(); ++i)
      area += horizontal(at(i + 1) - at(i)) * (mean_.y - (at(i).y + at(i + 1).y) / 2);
    return area;
  }

  /// Finds each time that the foot passes back under the body, which travels along `way`.
  std::vector<Stance> stances(Vec3 way) const {
    const auto lead = [&](int frame) { return glm::dot(at(frame) - mean_, way); };
    int start = 0;
    for (int i = 0; i < study_.steps(); ++i) start = lead(i) > lead(start) ? i : start;
    const float margin = std::max(0.4F * lead(start), 0.04F * leg_);
    std::vector<Stance> found;
    const int end = start + study_.steps();
    for (int front = start; front < end && lead(front) > margin;) {
      int back = front;
      int i = front;
      for (; i < end && (lead(back) > -margin || lead(i) < margin); ++i)
        back = lead(i) < lead(back) ? i : back;
      if (lead(back) > -margin) break;
      found.push_back(low_part(front, back));
      for (front = i; i < end && lead(i) > -margin; ++i) front = lead(i) > lead(front) ? i : front;
      if (i == end) break;
    }
    return found;
  }

  /// Returns the velocity at which the body passes over the planted foot. It is the median, since
  /// the ends of a stance are quicker or slower.
  Vec3 ground_velocity(std::span<const Stance> stances) const {
    Vec3 sum{0};
    std::vector<float> speeds;
    for (const auto [from, to] : stances) {
      sum += horizontal(at(from) - at(to));
      for (int i = from; i < to; ++i) speeds.push_back(glm::length(horizontal(at(i + 1) - at(i))));
    }
    return normalize_or(sum, Vec3{0}) * (quantile(speeds, 0.5F) / study_.time_of(1));
  }

  /// Returns the frame at which the foot's highest step ends, if it takes any.
  std::optional<int> landing() const {
    int frame = 0;
    for (int i = 0; i < study_.steps(); ++i) frame = at(i).y > at(frame).y ? i : frame;
    const float height = at(frame).y - floor_;
    if (height < 0.01F * leg_) return std::nullopt;
    while (at(frame).y - floor_ > 0.15F * height) ++frame;
    return frame;
  }

 private:
  Stance low_part(int front, int back) const {
    // Cartoon feet dip through the floor as they roll, so the lowest point is not the ground.
    std::vector<float> heights;
    for (int i = front; i <= back; ++i) heights.push_back(at(i).y);
    const float ceiling = quantile(heights, 0.25F) + 0.035F * leg_;
    while (at(front).y > ceiling) ++front;
    while (at(back).y > ceiling) --back;
    return {front, std::max(back, front + 1)};
  }

  const ClipStudy& study_;
  size_t side_;
  float leg_;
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
    const Trail trail(study, biped, side);
    FootCycle& cycle = gait.feet[side] = {horizontal(trail.mean()), trail.pose(0).yaw};
    for (size_t k = 0; k < cycle.lift.size(); ++k) {
      const float u = static_cast<float>(k) / static_cast<float>(cycle.lift.size() - 1);
      cycle.lift[k] = 0.25F * biped.leg * u * (1 - u);
    }
  }
  return gait;
}

std::optional<Gait> measure_turn(const ClipStudy& study, const Biped& biped) {
  const std::optional<int> left = Trail(study, biped, 0).landing();
  const std::optional<int> right = Trail(study, biped, 1).landing();
  Gait gait = measure_standing(study, biped);
  if (!left || !right ||
      !set_footfalls(gait, study, std::array{Stance{*left}}, std::array{Stance{*right}}))
    return std::nullopt;
  return gait;
}

std::optional<Gait> measure_gait(const ClipStudy& study, const Biped& biped) {
  if (study.steps() < 8) return std::nullopt;
  const std::array trails{Trail(study, biped, 0), Trail(study, biped, 1)};
  const Vec3 travel = horizontal(study.travel.translation);
  const bool travels = glm::length(travel) > 0.25F * biped.leg * study.duration;
  const Vec3 way = normalize_or(travels ? travel : -trails[0].push() - trails[1].push(), z_axis);
  const std::array stances{trails[0].stances(way), trails[1].stances(way)};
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
