#include "locomotion/matching/coverage.hpp"

#include "runtime/quantile.hpp"

namespace sinew::detail {
namespace {

// Speeds are in legs a second.
/// The steps of speed start at the first of these, and each is so many times the last.
constexpr float first_speed = 0.25F, speed_step = 1.15F;
/// A velocity is kept up if it changes by less than this share over a second.
constexpr float max_steady_change = 0.22F;
/// Takes have a velocity if they keep it up for this long in all, and a change if they are in the
/// middle of one for this long.
constexpr int min_steady_frames = frames_in(2.5F), min_change_frames = frames_in(0.5F);
/// It is under way over the first of these, and runs over the second.
constexpr float moving_speed = 0.6F, min_run_speed = 2.1F;
/// Over a second, a corner is wider than the first of these, and a reversal than the second.
constexpr float corner_angle = radians(55), reversal_angle = radians(135);
/// Steering is fitted to changes of velocity and of facing that are larger than these.
constexpr float min_change = 0.7F, min_turn_change = radians(50);
/// It is as brisk as this share of them is at most.
constexpr float brisk_share = 0.85F;
/// A change that would take a second at its top acceleration is best met by this half-life.
constexpr float half_life_share = 0.55F;

/// A performer sees a change coming, and a character cannot. To arrive as soon, its steering may be
/// this many times as hard.
constexpr float steering_lead = 1.3F;

constexpr int half_second = frames_in(0.5F);

/// Returns the mean velocity over a fifth of a second, as `TakeTrack::velocity` has it.
Vec3 mean_velocity(const TakeTrack& track, int frame) {
  constexpr int reach = frames_in(0.1F);
  return (track.velocity(frame - reach) + track.velocity(frame) + track.velocity(frame + reach)) /
         3.0F;
}

}  // namespace

int Coverage::step_of(float speed) const {
  int step = -1;
  for (speed /= first_speed * leg_; speed >= 1 && step < 2 * speed_steps; ++step)
    speed /= speed_step;
  return step;
}

void Coverage::add(const TakeTrack& track, StepRun frames, bool mirrored) {
  for (int i = frames.from + half_second; i + half_second < frames.to; ++i) {
    const Vec3 before = horizontal(mean_velocity(track, i - half_second));
    const Vec3 after = horizontal(mean_velocity(track, i + half_second));
    const auto [slow, fast] = std::minmax({glm::length(before), glm::length(after)});
    const RootMotion& first = track.at(i - half_second).root;
    const RootMotion& last = track.at(i + half_second).root;
    const int count = mirrored ? 2 : 1;
    if (fast < moving_speed * leg_) {
      turning_ += std::abs(last.turn - first.turn) > corner_angle ? count : 0;
      continue;
    }
    std::array<int, change_count>& changes = changes_[fast > min_run_speed * leg_ ? 1 : 0];
    const float bend = std::abs(wrapped(yaw_of(after) - yaw_of(before)));
    if (slow < fast / 4) {
      changes[glm::length(before) == slow ? start : stop] += count;
    } else if (bend > corner_angle) {
      changes[bend > reversal_angle ? reversal : corner] += count;
    }
    const Vec3 way = last.translation - first.translation;
    const int step = step_of(glm::length(way));
    if (fast - slow > max_steady_change * fast || bend > corner_angle || step < 0 ||
        step >= speed_steps)
      continue;
    const float direction = wrapped(yaw_of(way) - (first.turn + last.turn) / 2);
    const int sector = static_cast<int>(std::lround(direction / (2 * pi) * sectors)) + sectors;
    ++steady_[sector % sectors][step];
    if (mirrored) ++steady_[(2 * sectors - sector) % sectors][step];
  }
}

bool Coverage::has(float speed, float direction, int slack) const {
  const auto sector = std::lround(wrapped(direction) / (2 * pi) * sectors) + sectors;
  const int step = step_of(speed);
  int frames = 0;
  for (int s = std::max(step - slack, 0); s <= std::min(step + slack, speed_steps - 1); ++s)
    frames = std::max(frames, steady_[sector % sectors][s]);
  return frames >= min_steady_frames;
}

bool Coverage::turns_on_the_spot() const { return turning_ >= 2 * min_change_frames; }

void Coverage::report(MatchingReport& report) const {
  std::array<std::array<bool, 2>, 3> has_pace{};
  for (int sector = 0; sector < sectors; sector += 2) {
    float speed = first_speed * leg_;
    for (int step = 0; step < speed_steps; ++step) {
      const float from = std::exchange(speed, speed * speed_step);
      if (steady_[sector][step] < min_steady_frames) continue;
      if (step == 0 || steady_[sector][step - 1] < min_steady_frames)
        report.speeds.push_back({wrapped(2 * pi * static_cast<float>(sector) / sectors), from});
      report.speeds.back().max = speed;
      if (sector % 4 == 0)
        has_pace[std::min(sector, sectors - sector) / 4][from > min_run_speed * leg_ ? 1 : 0] =
            true;
    }
  }
  for (const size_t pace : {0U, 1U}) {
    const std::string name = pace == 0 ? "walk" : "run";
    const std::array ways{" forward", " sideways", " backward"};
    for (size_t way = 0; way < ways.size(); ++way) {
      if (!has_pace[way][pace]) report.missing.push_back("a steady " + name + ways[way]);
    }
    const std::array changes{"starts into a ", "stops from a ", "corners in a ", "reversals in a "};
    for (size_t change = 0; has_pace[0][pace] && change < changes.size(); ++change) {
      if (changes_[pace][change] < min_change_frames)
        report.missing.push_back(changes[change] + name);
    }
  }
  if (!turns_on_the_spot()) report.missing.emplace_back("turns on the spot");
}

void fit_steering(std::span<const SortedTake> takes, float leg, const LocomotionSettings& usual,
                  MatchingReport& report) {
  std::vector<float> accelerations;
  std::vector<float> agilities;
  std::vector<float> briskness;
  std::vector<float> turn_rates;
  for_each_plain_part(takes, [&](const SortedTake& take, StepRun frames) {
    const TakeTrack& track = *take.track;
    constexpr int reach = frames_in(0.1F);
    // Each window of a second counts with its peak.
    for (int from = frames.from + 2 * reach; from + 2 * (half_second + reach) < frames.to;
         from += half_second / 2) {
      const int to = from + 2 * half_second;
      float acceleration = 0;
      float turn_rate = 0;
      for (int i = from; i <= to; i += 2) {
        const Vec3 change = track.velocity(i + reach) - track.velocity(i - reach);
        acceleration =
            std::max(acceleration, glm::length(horizontal(change)) / seconds_of(2 * reach));
        turn_rate = std::max(turn_rate, std::abs(track.velocity(i).y));
      }
      if (const float change =
              glm::length(horizontal(mean_velocity(track, to) - mean_velocity(track, from)));
          change > min_change * leg) {
        accelerations.push_back(acceleration);
        agilities.push_back(acceleration / std::max({track.speed(from), track.speed(to), leg}));
        briskness.push_back(acceleration / change);
      }
      if (std::abs(track.at(to).root.turn - track.at(from).root.turn) > min_turn_change)
        turn_rates.push_back(turn_rate);
    }
  });
  const bool changes = !accelerations.empty();
  report.half_life = changes ? half_life_share / quantile(briskness, brisk_share) : usual.half_life;
  // The hardest changes are those of the fastest gait, of which there may be few.
  report.max_acceleration = changes ? steering_lead * quantile(accelerations, (4 + brisk_share) / 5)
                                    : usual.max_acceleration;
  report.agility =
      changes ? steering_lead * quantile(agilities, brisk_share) : usual.max_acceleration / leg;
  report.turn_speed =
      turn_rates.empty() ? usual.turn_speed : steering_lead * quantile(turn_rates, brisk_share);
}

}  // namespace sinew::detail
