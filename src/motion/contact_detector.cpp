// A foot is planted while its heel or its toe is low and keeps pace with the ground. Neither the
// ground's height nor its velocity is given, so both are found from the feet first.

#include "motion/contact_detector.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "runtime/contact_evidence-inl.hpp"
#include "runtime/quantile.hpp"

namespace sinew::detail {
namespace {

using lanes::one::contact_evidence;
using lanes::one::max_standing_slip;

// Lengths are in legs, and speeds in legs a second.

/// Velocities are taken over this long, which evens out the noise of fast capture.
constexpr float velocity_seconds = 1.0F / 30;
/// The body's speed is taken over about one step of a walk.
constexpr float body_speed_seconds = 0.5F;
/// The ground is where the lowest foot is for this share of the time, within so many seconds either
/// way. No jump stays in the air for all the rest.
constexpr float ground_share = 0.1F;
constexpr float ground_reach_seconds = 1;
/// How far from that height a planted foot may be, since soles are only roughly known.
constexpr float ground_doubt = 0.035F;
/// Feet that stay this far over the expected floor are swimming, hanging or on a platform.
constexpr float max_ground_height = 0.3F;
/// The lowest foot stands on something if it is this slow for this long. At the top of a jump it is
/// for a fifth of the time.
constexpr float max_firm_speed = 0.12F;
constexpr float min_firm_seconds = 0.15F;
/// A contact with less evidence than a still foot gives in this long is a flicker.
constexpr float min_contact_seconds = 0.02F;
/// A foot has landed when it is down to this share of the top speed that it had within a swing's
/// time. One that skids on has landed anyway after a moment.
constexpr float landed_speed_share = 0.15F;
constexpr float max_landed_speed = 1.4F;
constexpr float swing_seconds = 0.5F;
constexpr float max_landing_seconds = 0.04F;
/// No foot lifts and lands again in this time, or in this share of a quick cycle.
constexpr float min_swing_seconds = 0.1F;
constexpr float min_swing_share = 0.15F;
/// A hand-keyed stance may go back faster than the ground, by up to so many times the body's speed.
/// No swing ever does that.
constexpr float max_push = 1.5F;
/// A treadmill must explain this many times as much as still ground does.
constexpr float treadmill_handicap = 1.15F;
/// Legs that swing like pendulums fit either way, so a treadmill that goes backward counts this
/// much more.
constexpr float forward_bonus = 1.1F;
/// The ends of a stance are no higher than its middle by more than this.
constexpr float max_eased_lift = 0.01F;

class ContactDetector {
 public:
  ContactDetector(std::span<const FootPath> feet, const ContactSettings& settings)
      : settings_(settings),
        steps_(static_cast<int>(feet[0].points[0].size()) - 1),
        lowest_(steps_, HUGE_VALF),
        middles_(steps_ + 1, Vec3{0}) {
    for (const FootPath& foot : feet) {
      add_point(foot.points[0], heel_height(foot));
      add_point(foot.points[1], 0);
      for (int i = 0; i <= steps_; ++i)
        middles_[i] +=
            horizontal(foot.points[1][i]) / (settings.leg * static_cast<float>(feet.size()));
    }
    find_ground_heights();
    find_ground_velocity();
  }

  DetectedContacts detect() const {
    DetectedContacts found{.ground_velocity = ground_velocity_ * settings_.leg};
    for (size_t heel = 0; heel < points_.size(); heel += 2) {
      std::array<std::vector<float>, 2> evidence;
      for (size_t k = 0; k < 2; ++k) {
        for (int i = 0; i < steps_; ++i)
          evidence[k].push_back(evidence_on(points_[heel + k], i, ground_[i]));
      }
      for (const StepRun run : find_firm_runs(heel)) add_platform(heel, run, evidence);
      for (size_t k = 0; k < 2; ++k) {
        delay_landings(heel, points_[heel + k], evidence[k]);
        add_eased_ends(points_[heel + k], evidence[k]);
      }
      std::vector<float> either(steps_);
      for (int i = 0; i < steps_; ++i) either[i] = std::max(evidence[0][i], evidence[1][i]);
      found.feet.push_back({{to_runs(evidence[0]), to_runs(evidence[1])}, to_runs(either)});
    }
    return found;
  }

 private:
  /// A heel or a toe in the middle of each step.
  struct Point {
    std::vector<float> heights;
    std::vector<Vec3> velocities;
  };

  int steps_in(float seconds) const {
    return static_cast<int>(std::min(seconds / settings_.step_seconds, 1e9F));
  }

  /// The velocity in step i, over so many more steps either way.
  Vec3 velocity_at(std::span<const Vec3> path, int i, int reach) const {
    const int from = std::max(i - reach, 0);
    const int to = std::min(i + 1 + reach, steps_);
    return (path[to] - path[from]) / (settings_.step_seconds * static_cast<float>(to - from));
  }

  static float heel_height(const FootPath& foot) {
    const auto low = [](std::span<const Vec3> path) {
      std::vector<float> heights;
      for (const Vec3 place : path) heights.push_back(place.y);
      return quantile(std::move(heights), ground_share);
    };
    return std::min(std::max(low(foot.points[0]) - low(foot.points[1]), 0.0F),
                    foot.max_heel_height);
  }

  void add_point(std::span<const Vec3> path, float over_sole) {
    Point& point = points_.emplace_back();
    const int reach = std::max(steps_in(velocity_seconds) - 1, 0) / 2;
    for (int i = 0; i < steps_; ++i) {
      point.heights.push_back(((path[i].y + path[i + 1].y) / 2 - over_sole) / settings_.leg);
      point.velocities.push_back(velocity_at(path, i, reach) / settings_.leg);
      lowest_[i] = std::min(lowest_[i], point.heights[i]);
    }
  }

  void find_ground_heights() {
    const int reach = std::max(steps_in(ground_reach_seconds), 1);
    const int block = reach / 4 + 1;
    const float expected = settings_.floor / settings_.leg;
    for (int first = 0; first < steps_; first += block) {
      // At an end of the clip the window moves in, and keeps its length.
      const int from = std::max(std::min(first + block / 2 - reach, steps_ - 2 * reach), 0);
      const float low =
          quantile({lowest_.begin() + from, lowest_.begin() + std::min(from + 2 * reach, steps_)},
                   ground_share);
      ground_.resize(std::min(first + block, steps_),
                     low < expected + max_ground_height ? low : expected);
    }
  }

  static float lift_over(const Point& point, int i, float ground) {
    return point.heights[i] - ground - ground_doubt;
  }

  /// Proposes still ground, and each velocity that a low foot has. The best is the one that a foot
  /// keeps pace with for longest.
  void find_ground_velocity() {
    constexpr int max_samples = 256;
    constexpr size_t max_proposals = 32;
    // For some steps, the velocities of the points that are on the ground's level.
    std::vector<std::vector<Vec3>> samples;
    std::vector<Vec3> proposals;
    for (int i = 0; i < steps_; i += steps_ / max_samples + 1) {
      std::vector<Vec3>& low = samples.emplace_back();
      for (const Point& point : points_) {
        if (lift_over(point, i, ground_[i]) > 0) continue;
        low.push_back(point.velocities[i]);
        if (point.heights[i] == lowest_[i]) proposals.push_back(horizontal(low.back()));
      }
    }
    // Returns the mean of the velocities that agree with a proposal, and in w how well they do.
    const auto support = [&](Vec3 ground) {
      Vec4 sum{0};
      for (const std::vector<Vec3>& low : samples) {
        Vec4 best{0};
        for (const Vec3 velocity : low) {
          const float fit =
              contact_evidence(0, glm::distance(velocity, ground), glm::length(ground));
          if (fit > best.w) best = Vec4{horizontal(velocity), 1} * fit;
        }
        sum += best;
      }
      return sum.w > 0 ? Vec4{Vec3{sum} / sum.w, sum.w} : sum;
    };
    const Vec3 travel = velocity_at(middles_, 0, steps_);
    float highest = treadmill_handicap * support(Vec3{0}).w;
    for (size_t p = 0; p < proposals.size(); p += proposals.size() / max_proposals + 1) {
      Vec4 found = support(Vec3{support(proposals[p])});
      if (glm::dot(Vec3{found}, settings_.forward) < 0) found.w *= forward_bonus;
      // Ground that goes along with the body is a slide, and no treadmill.
      if (found.w <= highest || glm::distance(travel, Vec3{found}) < glm::length(travel)) continue;
      highest = found.w;
      ground_velocity_ = Vec3{found};
    }
  }

  float speed_of(const Point& point, int i) const {
    return glm::distance(point.velocities[i], ground_velocity_);
  }

  float evidence_on(const Point& point, int i, float ground) const {
    const Vec3 body = velocity_at(middles_, i, steps_in(body_speed_seconds / 2)) - ground_velocity_;
    const Vec3 slip = point.velocities[i] - ground_velocity_;
    const Vec3 ahead = normalize_or(body, Vec3{0});
    const float push = std::clamp(-glm::dot(slip, ahead), 0.0F, max_push * glm::length(body));
    return contact_evidence(lift_over(point, i, ground), glm::length(slip + ahead * push),
                            glm::length(body));
  }

  /// When a foot bears the body, however high it is. A foot that never moves shows nothing.
  std::vector<StepRun> find_firm_runs(size_t heel) const {
    std::vector<StepRun> runs = runs_where(steps_, [&](int i) {
      const auto is_firm = [&](const Point& point) {
        return point.heights[i] < lowest_[i] + ground_doubt && speed_of(point, i) < max_firm_speed;
      };
      return is_firm(points_[heel]) || is_firm(points_[heel + 1]);
    });
    std::erase_if(runs, [&](StepRun run) {
      return run.to - run.from < steps_in(min_firm_seconds) || run.to - run.from == steps_;
    });
    return runs;
  }

  /// Takes the height of a firm foot for its ground, from when it arrives there until it leaves.
  void add_platform(size_t heel, StepRun run, std::array<std::vector<float>, 2>& evidence) const {
    const float ground = lowest_[(run.from + run.to) / 2];
    const auto planted = [&](int i) { return std::max(evidence[0][i], evidence[1][i]) > 0; };
    const auto add = [&](int i) {
      for (size_t k = 0; k < 2; ++k)
        evidence[k][i] = std::max(evidence[k][i], evidence_on(points_[heel + k], i, ground));
      return planted(i);
    };
    for (int i = run.from; i < run.to; ++i) add(i);
    for (int i = run.to; i < steps_ && !planted(i) && add(i);) ++i;
    for (int i = run.from - 1; i >= 0 && !planted(i) && add(i);) --i;
  }

  /// A foot that is about to land is already low, and slow enough to stay planted if it were. It
  /// has landed once it has lost most of its swing's speed.
  void delay_landings(size_t heel, const Point& point, std::vector<float>& evidence) const {
    for (const auto [from, to] : runs_where(steps_, [&](int i) { return evidence[i] > 0; })) {
      float swing = 0;
      for (int i = std::max(from - steps_in(swing_seconds), 0); i < from; ++i)
        swing = std::max({swing, speed_of(points_[heel], i), speed_of(points_[heel + 1], i)});
      const float landed =
          std::clamp(landed_speed_share * swing, max_standing_slip, max_landed_speed);
      const int latest =
          std::min(from + steps_in(max_landing_seconds), to == steps_ ? to : (from + to) / 2);
      for (int i = from; i > 0 && i < latest && speed_of(point, i) > landed; ++i) evidence[i] = 0;
    }
  }

  /// A cycle that is keyed in place eases in and out of each stance. The foot then lags behind the
  /// treadmill, but it has neither left the ground nor begun to swing.
  void add_eased_ends(const Point& point, std::vector<float>& evidence) const {
    if (ground_velocity_ == Vec3{0}) return;
    const auto extend = [&](int edge, int way) {
      for (int n = 1; n < steps_; ++n) {
        const int i = (edge + n * way + steps_) % steps_;
        const bool wraps = i != edge + n * way;
        if ((wraps && !settings_.loops) || evidence[i] > 0 ||
            point.heights[i] > point.heights[edge] + max_eased_lift ||
            speed_of(point, i) > glm::length(ground_velocity_))
          return;
        evidence[i] = std::numeric_limits<float>::min();
      }
    };
    for (const StepRun run : runs_where(steps_, [&](int i) { return evidence[i] > 0; })) {
      extend(run.from, -1);
      extend(run.to - 1, 1);
    }
  }

  std::vector<StepRun> to_runs(std::span<const float> evidence) const {
    const auto gap = static_cast<int>(std::min(min_swing_seconds / settings_.step_seconds,
                                               min_swing_share * static_cast<float>(steps_)));
    std::vector<StepRun> runs;
    for (const StepRun run : runs_where(steps_, [&](int i) { return evidence[i] > 0; })) {
      if (runs.empty() || run.from - runs.back().to > gap) runs.push_back(run);
      runs.back().to = run.to;
    }
    if (settings_.loops && runs.size() > 1 && runs[0].from + steps_ - runs.back().to <= gap) {
      runs.back().to = runs[0].to + steps_;
      runs.erase(runs.begin());
    }
    std::erase_if(runs, [&](StepRun run) {
      float sum = 0;
      for (int i = run.from; i < run.to; ++i) sum += std::max(evidence[i % steps_], 0.0F);
      return sum * settings_.step_seconds < min_contact_seconds;
    });
    return runs;
  }

  ContactSettings settings_;
  int steps_;
  /// The heel and the toe of each foot in turn.
  std::vector<Point> points_;
  /// For each step, the heights of the lowest point and of the ground.
  std::vector<float> lowest_;
  std::vector<float> ground_;
  /// For each sample, the point on the ground that is between the feet.
  std::vector<Vec3> middles_;
  Vec3 ground_velocity_{0};
};

}  // namespace

DetectedContacts detect_contacts(std::span<const FootPath> feet, const ContactSettings& settings) {
  if (feet.empty() || feet[0].points[0].size() < 2 || !(settings.step_seconds > 0) ||
      !(settings.leg > 0))
    return {std::vector<DetectedContacts::Foot>(feet.size())};
  return ContactDetector(feet, settings).detect();
}

std::vector<bool> to_flags(std::span<const StepRun> runs, size_t steps) {
  std::vector<bool> flags(steps);
  for (const auto [from, to] : runs) {
    for (int i = from; i < to; ++i) flags[static_cast<size_t>(i) % steps] = true;
  }
  return flags;
}

}  // namespace sinew::detail
