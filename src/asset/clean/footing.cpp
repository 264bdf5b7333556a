// Each point is seen as its true place, plus a drift that all share, plus noise. The true places
// have little jerk, and stand still on the floor while they are planted. The drift is slow. All
// that is one linear least-squares problem, which is solved again as the weights and the contacts
// become known.

#include "asset/clean/footing.hpp"

#include <algorithm>
#include <cmath>

#include "motion/contact_detector.hpp"
#include "runtime/quantile.hpp"
#include "sinew/math/bounds.hpp"
#include "sinew/math/curve.hpp"

namespace sinew::cleaning {
namespace {

/// How fast a drift may be, in m/s, and how fast that may change, in m/s².
struct DriftSlack {
  float speed;
  float acceleration;
};
constexpr DriftSlack floor_slack{0.1F, 0.3F};
constexpr DriftSlack travel_slack{3, 2};
/// Hips that are pinned have all of their own motion for drift.
constexpr DriftSlack pinned_floor_slack{0.3F, 5};
constexpr DriftSlack pinned_travel_slack{10, 8};
/// Hips that stay within this of one place may be pinned.
constexpr float max_pinned_range = 0.35F;

/// How still a planted point is held, in m/s, and how near to its floor, in metres.
constexpr float lock_speed = 0.004F;
constexpr float lock_height = 0.004F;
/// A contact's ends are left out while the point moves this much faster than in its middle: so many
/// m/s, and a share of the body's speed.
constexpr float max_edge_speed = 0.2F;
constexpr float edge_speed_share = 0.1F;
/// Real feet roll at this share of the body's speed.
constexpr float natural_slip_share = 0.04F;
/// A sound clip's planted feet slide by at most this many m/s beyond that, and are at most this
/// many metres off the floor.
constexpr float max_skating = 0.05F;
constexpr float max_floor_error = 0.025F;
/// The feet of a body that sits or lies rest at any height. Its pelvis is at most this far over
/// them.
constexpr float max_lying_height = 0.3F;
/// A foot that comes down this far from the level of the last one is on a step, or off it.
constexpr float min_step_height = 0.1F;
constexpr float max_floor_speed = 0.05F;
constexpr size_t max_passes = 6;

/// The frames in which one point is planted.
struct Stance {
  size_t point = 0;
  size_t from = 0;
  size_t to = 0;
  /// Its median velocity, and the height of the ground that it seems to stand on.
  Vec3 slip{0};
  float ground = 0;
  /// The point's own height over that.
  float height = 0;
  /// The height of the step that it is on.
  float level = 0;
  /// Whether the body is over it, so that its height shows the floor.
  bool bears = false;
};

class FootingSolver {
 public:
  FootingSolver(std::span<const Signal> points, const std::array<float, footing_points>& heights,
                bool loops)
      : seen_(points),
        heights_(heights),
        count_(points[0].samples.size()),
        seconds_(points[0].seconds),
        loops_(loops) {
    Bounds range;
    for (const Vec4 place : points[0].samples) range.add(horizontal(Vec3{place}));
    pinned_ = !loops && glm::length(range.extent()) < max_pinned_range;
    for (size_t p = 0; p < footing_points; ++p) {
      found_.points[p] = free_[p] = smooth(points[p]);
      slides_ = slides_ || points[p].jitter > 0.5F;
      found_.changed = found_.changed || !points[p].is_sound();
    }
    found_.drift.assign(count_, Vec4{0});
  }

  Footing solve() && {
    if (pinned_) guess_travel();
    find_stances();
    diagnose();
    if (!slides_ && !off_floor_) {
      std::fill(found_.drift.begin(), found_.drift.end(), Vec4{0});
      return std::move(found_);
    }
    // Each solution levels more of the floor, on which more contacts then show.
    for (size_t pass = 1, known = 0;; ++pass) {
      solve_with_stances();
      if (pass == max_passes || planted_frames() < known + known / 20 + 1) break;
      known = planted_frames();
      find_stances();
    }
    found_.changed = true;
    return std::move(found_);
  }

 private:
  /// The unknowns of a frame are the drift and then the points.
  static constexpr size_t stride = footing_points + 1;
  static Column column(size_t point) { return {point + 1, stride}; }

  /// Where a point is with no contact held, and with the drift that is known so far taken out.
  Vec3 free_at(size_t point, size_t frame) const {
    return Vec3{free_[point][frame] - found_.drift[frame]};
  }
  Vec3 velocity_of(size_t point, size_t frame) const {
    return (free_at(point, frame + 1) - free_at(point, frame)) / seconds_;
  }

  size_t planted_frames() const {
    size_t sum = 0;
    for (const Stance& stance : stances_) sum += stance.to - stance.from;
    return sum;
  }

  /// A body in place goes as its lowest point would stand still, where that is plausible.
  void guess_travel() {
    constexpr float slack = 0.3F;
    std::vector<Vec4> velocities;
    for (int pass = 0; pass < 4; ++pass) {
      BandedLeastSquares problem(count_ - 1, 1);
      for (size_t f = 0; f + 1 < count_; ++f) {
        const auto height = [&](size_t p) { return free_[p][f].y - heights_[p]; };
        const float low = std::min({height(1), height(2), height(3), height(4)});
        for (size_t p = 1; p < footing_points; ++p) {
          const Vec4 velocity{horizontal(velocity_of(p, f)), 0};
          const float lift = (height(p) - low) / 0.015F;
          const float miss =
              velocities.empty() ? 0 : glm::distance(velocity, velocities[f]) / slack;
          problem.add({{f}}, velocity, slack * (1 + lift * lift) * (1 + miss));
        }
        if (f > 0)
          problem.add({{f - 1, -1}, {f, 1}}, Vec4{0}, travel_slack.acceleration * seconds_ * 2);
      }
      velocities = std::move(problem).solve();
    }
    for (size_t f = 1; f < count_; ++f)
      found_.drift[f] = found_.drift[f - 1] + velocities[f - 1] * seconds_;
  }

  void find_stances() {
    std::array<detail::FootPath, 2> feet;
    std::vector<float> lows(count_, HUGE_VALF);
    for (size_t p = 1; p < footing_points; ++p) {
      for (size_t f = 0; f < count_; ++f) {
        const Vec3 sole = free_at(p, f) - y_axis * heights_[p];
        feet[(p - 1) / 2].points[(p - 1) % 2].push_back(sole);
        lows[f] = std::min(lows[f], sole.y);
      }
    }
    // A clip that is far over the floor throughout is in the air.
    const float floor = std::min(detail::quantile(std::move(lows), 0.3F), 0.15F);
    const detail::DetectedContacts contacts =
        detail::detect_contacts(feet, {seconds_, person_leg, false, floor});
    treadmill_ = loops_ ? contacts.ground_velocity : Vec3{0};
    stances_.clear();
    for (size_t p = 1; p < footing_points; ++p) {
      for (const detail::StepRun run : contacts.feet[(p - 1) / 2].points[(p - 1) % 2])
        add_stance(p, run);
    }
    std::sort(stances_.begin(), stances_.end(), [](const Stance& a, const Stance& b) {
      return std::pair(a.from, a.point) < std::pair(b.from, b.point);
    });
    find_levels();
  }

  /// The detector takes in the roll onto the heel and off the toes, which must stay free.
  void add_stance(size_t point, detail::StepRun run) {
    Stance stance{point, static_cast<size_t>(run.from), static_cast<size_t>(run.to)};
    const auto median = [&](auto value_at) {
      std::vector<float> values;
      for (size_t f = stance.from; f < stance.to; ++f) values.push_back(value_at(f));
      return detail::quantile(std::move(values), 0.5F);
    };
    for (const int c : {0, 2})
      stance.slip[c] = median([&](size_t f) { return velocity_of(point, f)[c]; });
    const auto moves = [&](size_t f) {
      return glm::distance(velocity_of(point, f), stance.slip) >
             max_edge_speed + edge_speed_share * glm::length(velocity_of(0, f) - stance.slip);
    };
    while (stance.from < stance.to && moves(stance.from)) ++stance.from;
    while (stance.from < stance.to && moves(stance.to - 1)) --stance.to;
    if (stance.from == stance.to) return;
    const auto sole = [&](size_t p) {
      return median([&](size_t f) { return free_[p][f].y; }) - heights_[p];
    };
    // Toes are still too while the foot stands on its heel, and the other way round.
    const float raised = sole(point) - sole(point % 2 == 0 ? point - 1 : point + 1);
    stance.height = heights_[point] + (raised > max_floor_error ? raised : 0);
    stance.ground = sole(point) + heights_[point] - stance.height;
    stance.bears =
        median([&](size_t f) { return free_[0][f].y - free_[point][f].y; }) + heights_[point] >
        max_lying_height;
    stances_.push_back(stance);
  }

  /// The floor drifts slowly, so a sudden change of height is a stair or a box, which is kept.
  void find_levels() {
    float lowest = 0;
    const Stance* last = nullptr;
    for (Stance& stance : stances_) {
      if (!stance.bears) continue;
      if (last != nullptr) {
        const float rise = stance.ground - last->ground;
        const float gap =
            seconds_ * static_cast<float>(stance.from - std::min(last->to, stance.from));
        stance.level =
            last->level + (std::abs(rise) > min_step_height + max_floor_speed * gap ? rise : 0);
      }
      if (std::abs(stance.level) < min_step_height) stance.level = 0;
      lowest = std::min(lowest, stance.level);
      last = &stance;
    }
    for (Stance& stance : stances_) stance.level -= lowest;
  }

  /// Measures the sliding and the floor's error, which are corrected only if they are there.
  void diagnose() {
    std::vector<float> slips;
    std::vector<float> excesses;
    std::vector<float> errors;
    for (const Stance& stance : stances_) {
      // A heel may be raised on a planted foot, and rolls.
      if (stance.point % 2 != 0 || !stance.bears) continue;
      const Vec4 drift = found_.drift[stance.to] - found_.drift[stance.from];
      const Vec3 slip = stance.slip - treadmill_ +
                        Vec3{drift} / (seconds_ * static_cast<float>(stance.to - stance.from));
      slips.insert(slips.end(), stance.to - stance.from, glm::length(slip));
      excesses.insert(
          excesses.end(), stance.to - stance.from,
          glm::length(slip) -
              natural_slip_share * glm::distance(velocity_of(0, stance.from), stance.slip));
      errors.insert(errors.end(), stance.to - stance.from, std::abs(stance.ground - stance.level));
    }
    if (slips.empty()) return;
    // A loop is an animator's, whose feet go as they were keyed.
    slides_ = slides_ || (!loops_ && detail::quantile(std::move(excesses), 0.6F) > max_skating);
    off_floor_ = detail::quantile(std::move(errors), 0.8F) > max_floor_error;
    found_.skating = slides_ ? detail::quantile(std::move(slips), 0.6F) : 0;
  }

  /// The horizontal axes share their equations, and are independent of the vertical one.
  void solve_with_stances() {
    const std::vector<Vec4> across = solve_axes(false);
    const std::vector<Vec4> up = solve_axes(true);
    for (size_t u = 0; u < across.size(); ++u)
      (u % stride == 0 ? found_.drift : found_.points[u % stride - 1])[u / stride] = {
          across[u].x, up[u].y, across[u].z, 0};
  }

  std::vector<Vec4> solve_axes(bool vertical) const {
    BandedLeastSquares problem(count_ * stride, 3 * stride);
    for (size_t p = 0; p < footing_points; ++p) {
      for (size_t f = 0; f < count_; ++f)
        problem.add({{f * stride}, {column(p)[f]}}, seen_[p].samples[f], slack_of(seen_[p], f));
      add_smoothness(problem, column(p), seen_[p], found_.points[p]);
    }
    const DriftSlack slack = vertical ? (pinned_ ? pinned_floor_slack : floor_slack)
                                      : (pinned_ ? pinned_travel_slack : travel_slack);
    for (size_t u = stride; u < count_ * stride; u += stride) {
      problem.add({{u - stride, -1}, {u, 1}}, Vec4{0}, slack.speed * seconds_);
      if (u > stride)
        problem.add({{u - 2 * stride, 1}, {u - stride, -2}, {u, 1}}, Vec4{0},
                    slack.acceleration * seconds_ * seconds_);
    }
    // The clip starts where it did, at whatever height the floor is.
    problem.add({{0}}, Vec4{0}, vertical ? 1 : 1e-3);
    for (const Stance& stance : stances_) add_lock(problem, stance, vertical);
    return std::move(problem).solve();
  }

  void add_lock(BandedLeastSquares& problem, const Stance& stance, bool vertical) const {
    const Column own = column(stance.point);
    const std::span free = free_[stance.point];
    for (size_t f = stance.from; f < stance.to; ++f)
      problem.add({{own[f], -1}, {own[f + 1], 1}},
                  slides_ || vertical ? Vec4{treadmill_ * seconds_, 0} : free[f + 1] - free[f],
                  lock_speed * seconds_);
    // An ankle stands at any height over planted toes.
    const float slack = stance.point % 2 == 0 ? lock_height : 10 * lock_height;
    for (size_t f = stance.from; vertical && stance.bears && f <= stance.to; ++f)
      problem.add({{own[f]}}, Vec4{stance.level + stance.height}, slack);
  }

  std::span<const Signal> seen_;
  std::array<float, footing_points> heights_;
  size_t count_;
  float seconds_;
  bool loops_;
  bool pinned_ = false;
  /// The points with their noise taken out, and nothing else.
  std::array<std::vector<Vec4>, footing_points> free_;
  std::vector<Stance> stances_;
  Vec3 treadmill_{0};
  /// The faults that were measured.
  bool slides_ = false;
  bool off_floor_ = false;
  Footing found_;
};

}  // namespace

Footing solve_footing(std::span<const Signal> points,
                      const std::array<float, footing_points>& heights, bool loops) {
  return FootingSolver(points, heights, loops).solve();
}

}  // namespace sinew::cleaning
