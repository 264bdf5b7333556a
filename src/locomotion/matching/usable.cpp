// Finds what is not locomotion, by its motion.

#include "locomotion/matching/usable.hpp"

#include <mutex>

#include "runtime/jobs.hpp"
#include "runtime/quantile.hpp"

namespace sinew::detail {
namespace {

// Lengths are in legs, and the height of the head is a share of its usual one.
/// A root is still under this speed and this rate of turning.
constexpr float max_still_speed = 0.15F, max_still_turn = radians(20);
/// The usual pose is taken from the frames that are faster than this.
constexpr float travelling_speed = 0.6F;
/// The head is at its usual height or lower in this share of those.
constexpr float upright_share = 0.75F;
/// Under the first it lies or crawls. It crouches or bends under the second, or under the third for
/// a second: a runner's head dips in a pivot, but not for long.
constexpr float lying_head = 0.5F, bent_head = 0.78F, crouched_head = 0.885F;
/// A runner leans by so much more for each leg a second over the second of these.
constexpr float head_by_speed = 0.04F, max_walking_speed = 1.6F;
/// A sprint has both feet in the air for less than this long, with both ankles this much higher
/// than the lower one usually is.
constexpr int max_flight = frames_in(0.25F);
constexpr float min_flight_rise = 0.04F;
/// In a T-pose, both hands are this far out to the side and this much higher than usual.
constexpr float t_pose_reach = 0.55F, t_pose_rise = 0.25F;
/// On average over a stride, neither hand is this much higher than usual or further ahead.
constexpr float max_hand_rise = 0.45F, max_hand_reach = 0.33F;
/// Hands that are this far ahead of usual and move as one, for a second, carry something.
constexpr float carrying_reach = 0.07F, max_carrying_swing = 0.4F;
/// The hands' speed about the body is at most the first of these, plus so many times the body's
/// own, plus so much for each radian a second of turning.
constexpr float calm_hands = 0.4F, hands_by_speed = 1.8F, hands_by_turn = 0.45F;
/// An ankle that is higher than this kicks, unless it is running.
constexpr float max_ankle_height = 0.45F, running_speed = 1.3F;
/// Less than this is too little to play. Between two faults, less than the second is only the way
/// from one to the other.
constexpr int min_used_frames = frames_in(0.8F), min_between_frames = frames_in(2.5F);

/// The faults, of which an earlier one is the better reason. Each takes so many seconds either way
/// with it, since a body prepares for a move and recovers from it.
enum Fault : uint8_t { lying, jump, t_pose, glitch, crouch, arms, kick, gesture, none };
constexpr std::array<std::pair<std::string_view, float>, none> faults{
    {{"lying or crawling", 1},
     {"a jump or a skip", 0.6F},
     {"a T-pose", 0.4F},
     {"a glitch", 0.2F},
     {crouching, 0.5F},
     {"lifting or carrying", 0.4F},
     {"a kick", 0.5F},
     {"a gesture", 0.3F}}};

/// Returns the mean of a measure over so many seconds either way from each frame.
template <class Measure>
std::vector<float> running_mean(const TakeTrack& track, float seconds, Measure measure) {
  std::vector<double> sums{0};
  for (int i = 0; i < track.size(); ++i) sums.push_back(sums.back() + measure(i));
  std::vector<float> means;
  for (int i = 0; i < track.size(); ++i) {
    const int from = std::max(i - frames_in(seconds), 0);
    const int to = std::min(i + frames_in(seconds) + 1, track.size());
    means.push_back(static_cast<float>((sums[to] - sums[from]) / (to - from)));
  }
  return means;
}

/// How the performer usually goes about. The hands are from the hips, in the root's space.
struct Usual {
  float head = 0;
  float hand_height = 0;
  float hand_reach = 0;
  /// The height of the lower ankle.
  float ankle = 0;
};

std::array<Vec3, 2> hands_of(const TakeFrame& frame) {
  const Quat back = yaw_by(-frame.root.turn);
  return {turned_about_y(back, frame.hands[0] - frame.hips),
          turned_about_y(back, frame.hands[1] - frame.hips)};
}

Usual find_usual(std::span<const SortedTake> takes, const Body& body) {
  std::array<std::vector<float>, 4> measures;
  for (const SortedTake& take : takes) {
    for (int i = 0; i < take.track->size(); i += 4) {
      if (take.track->speed(i) < travelling_speed * body.leg) continue;
      const auto [left, right] = hands_of(take.track->frames[i]);
      measures[0].push_back(take.track->frames[i].head - take.track->floor);
      measures[1].push_back((left.y + right.y) / 2);
      measures[2].push_back((left.z + right.z) / 2);
      const auto [left_ankle, right_ankle] = take.track->frames[i].ankles;
      measures[3].push_back(std::min(left_ankle.y, right_ankle.y) - take.track->floor);
    }
  }
  if (measures[0].empty()) return {body.head_height};
  return {quantile(measures[0], upright_share), quantile(measures[1], 0.5F),
          quantile(measures[2], 0.5F), quantile(measures[3], 0.25F)};
}

class FaultFinder {
 public:
  FaultFinder(const TakeTrack& track, const Usual& usual, float leg)
      : track_(track), usual_(usual), leg_(leg), found_(track.frames.size(), none) {
    for (const TakeFrame& frame : track.frames) hands_.push_back(hands_of(frame));
    for (const StepRun run : track.glitches) mark(glitch, run);
    // The hands' speed means nothing across a glitch.
    broken_ = to_flags(track.glitches, track.frames.size());
    check_trunk();
    check_feet();
    check_arms();
  }

  const std::vector<Fault>& found() const { return found_; }

 private:
  void mark(Fault fault, StepRun run) {
    const int margin = frames_in(faults[fault].second);
    for (int i = std::max(run.from - margin, 0); i < std::min(run.to + margin, track_.size()); ++i)
      found_[i] = std::min(found_[i], fault);
  }
  /// Marks each run of frames for which a test holds, if it lasts so long.
  template <class Holds>
  void mark_where(Fault fault, int min_frames, Holds holds) {
    for (const StepRun run : runs_where(track_.size(), holds)) {
      if (run.to - run.from >= min_frames) mark(fault, run);
    }
  }

  void check_trunk() {
    const auto head = [&](int i) { return (track_.frames[i].head - track_.floor) / usual_.head; };
    const std::vector<float> mean = running_mean(track_, 0.6F, [&](int i) {
      return head(i) + head_by_speed * std::max(track_.speed(i) / leg_ - max_walking_speed, 0.0F);
    });
    mark_where(lying, 1, [&](int i) { return head(i) < lying_head; });
    mark_where(crouch, 1, [&](int i) { return head(i) < bent_head || mean[i] < crouched_head; });
  }

  void check_feet() {
    std::vector<bool> down(track_.frames.size());
    for (const std::vector<Stance>& contacts : track_.contacts) {
      for (const Stance& stance : contacts)
        std::fill(down.begin() + frames_in(stance.from),
                  down.begin() + std::min(frames_in(stance.to) + 1, track_.size()), true);
    }
    // A foot that swivels in a pivot is not planted, but nor is it in the air.
    const auto lowest = [&](int i) {
      return std::min(track_.at(i).ankles[0].y, track_.at(i).ankles[1].y) - track_.floor;
    };
    mark_where(jump, max_flight, [&](int i) {
      return !down[i] && lowest(i) > usual_.ankle + min_flight_rise * leg_;
    });
    mark_where(kick, 1, [&](int i) {
      const auto [left, right] = track_.frames[i].ankles;
      return std::abs(left.y - right.y) > max_ankle_height * leg_ &&
             std::max(track_.speed(i - frames_in(0.4F)), track_.speed(i + frames_in(0.4F))) <
                 running_speed * leg_;
    });
  }

  void check_arms() {
    mark_where(t_pose, 1, [&](int i) {
      const auto [left, right] = hands_[i];
      return std::min(left.x, -right.x) > t_pose_reach * leg_ &&
             std::min(left.y, right.y) > usual_.hand_height + t_pose_rise * leg_;
    });
    // Returns legs a second.
    const auto rate_of = [&](int i, auto part) {
      return i == 0 || broken_[i]
                 ? 0
                 : glm::distance(part(hands_[i]), part(hands_[i - 1])) * track_rate / leg_;
    };
    const auto rise = running_mean(track_, 0.35F, [&](int i) {
      return (std::max(hands_[i][0].y, hands_[i][1].y) - usual_.hand_height) / leg_;
    });
    const auto reach = running_mean(track_, 0.35F, [&](int i) {
      return ((hands_[i][0].z + hands_[i][1].z) / 2 - usual_.hand_reach) / leg_;
    });
    const auto swing = running_mean(track_, 0.35F, [&](int i) {
      return rate_of(i, [](const auto& hands) { return hands[0] - hands[1]; });
    });
    mark_where(arms, 1, [&](int i) { return reach[i] > max_hand_reach; });
    mark_where(arms, frames_in(1),
               [&](int i) { return reach[i] > carrying_reach && swing[i] < max_carrying_swing; });
    const auto agitation = running_mean(track_, 0.35F, [&](int i) {
      return std::max(rate_of(i, [](const auto& hands) { return hands[0]; }),
                      rate_of(i, [](const auto& hands) { return hands[1]; }));
    });
    const auto allowed = running_mean(track_, 0.7F, [&](int i) {
      return broken_[i] ? 0
                        : hands_by_speed * track_.speed(i) / leg_ +
                              hands_by_turn * std::abs(track_.velocity(i).y);
    });
    mark_where(gesture, 1, [&](int i) {
      return agitation[i] > calm_hands + allowed[i] || rise[i] > max_hand_rise;
    });
  }

  const TakeTrack& track_;
  const Usual& usual_;
  float leg_;
  std::vector<std::array<Vec3, 2>> hands_;
  std::vector<bool> broken_;
  std::vector<Fault> found_;
};

/// A range that the user has marked is used whatever is done in it, but for a glitch.
std::vector<TakePart> split(const TakeTrack& track, std::span<const Fault> found,
                            std::span<const ClipRange> marks, float leg) {
  std::vector<const ClipRange*> marked(found.size());
  for (const ClipRange& range : marks) {
    const auto frame_at = [&](float time) {
      return time < seconds_of(track.size() - 1) ? marked.begin() + frames_in(time) : marked.end();
    };
    std::fill(frame_at(range.from), frame_at(range.to), &range);
  }
  const std::vector<bool> broken = to_flags(track.glitches, found.size());
  std::vector<TakePart> parts;
  for (int i = 0; i < track.size(); ++i) {
    std::string_view why = found[i] == none ? "" : faults[found[i]].first;
    if (marked[i] != nullptr && !broken[i]) why = marked[i]->leave_out ? "the recipe says so" : "";
    if (parts.empty() || parts.back().why != why || parts.back().marked != marked[i])
      parts.push_back({{i}, why, marked[i]});
    parts.back().frames.to = i + 1;
  }
  for (TakePart& part : parts) {
    if (!part.is_used()) continue;
    int moving = part.frames.from;
    while (moving < part.frames.to && is_still(track, moving, leg)) ++moving;
    if (moving == part.frames.to) part.why = only_standing;
    const bool is_between = part.marked == nullptr && part.frames.from > min_used_frames &&
                            part.frames.to < track.size();
    if (part.frames.to - part.frames.from < (is_between ? min_between_frames : min_used_frames))
      part.why = "too short";
  }
  return parts;
}

}  // namespace

bool is_still(const TakeTrack& track, int frame, float leg) {
  return track.speed(frame) < max_still_speed * leg &&
         std::abs(track.velocity(frame).y) < max_still_turn;
}

bool is_standing(const TakeTrack& track, int frame, float leg) {
  const auto is_down = [time = seconds_of(frame)](const std::vector<Stance>& contacts) {
    const auto next = std::partition_point(contacts.begin(), contacts.end(),
                                           [&](const Stance& stance) { return stance.to < time; });
    return next != contacts.end() && next->from <= time;
  };
  return is_still(track, frame, leg) && is_down(track.contacts[0]) && is_down(track.contacts[1]);
}

void for_each_take(const Character& character, const LocomotionWork& work, size_t stage,
                   size_t count, const std::function<void(size_t)>& job) {
  std::mutex reporting;
  size_t done = stage * count;
  const auto name = [&](size_t /*take*/) { return character.name; };
  for (const std::string& fault : run_jobs(work.parallel_for, count, name, [&](size_t take) {
         job(take);
         const std::lock_guard lock(reporting);
         if (work.progress) work.progress(++done, 2 * count);
       })) {
    if (!fault.empty()) throw Error(fault);
  }
}

std::vector<SortedTake> sort_takes(const Character& character, const Body& body,
                                   std::span<const ClipId> clips, const LocomotionWork& work) {
  std::vector<SortedTake> takes(clips.size());
  for_each_take(character, work, 0, clips.size(),
                [&](size_t t) { takes[t] = {clips[t], track_of(character, body, clips[t])}; });
  const Usual usual = find_usual(takes, body);
  for (SortedTake& take : takes)
    take.parts = split(*take.track, FaultFinder(*take.track, usual, body.leg).found(),
                       character.clip_info[take.clip].ranges, body.leg);
  return takes;
}

}  // namespace sinew::detail
