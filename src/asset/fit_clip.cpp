#include "asset/fit_clip.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "runtime/limits.hpp"
#include "sinew/runtime/hierarchy.hpp"
#include "sinew/runtime/sample.hpp"

namespace sinew {
namespace {

/// Where an interval is checked. A straight line strays farthest from a parabola in the middle,
/// and from a cubic or an arc at the other two.
constexpr std::array<float, 3> check_points{0.5F, 0.2113F, 0.7887F};

constexpr float shortest_interval = 1e-4F;
constexpr int max_shares = 1 << 24;

/// The times at which a take's tracks have keys, with its start and end.
struct KeyTimes {
  std::vector<float> all;
  /// Those at which a value jumps.
  std::vector<float> jumps;

  explicit KeyTimes(const Take& take) : all{0, take.duration}, duration_(take.duration) {
    for (const JointTracks& tracks : take.joints) {
      add(tracks.translation);
      add(tracks.rotation);
      add(tracks.scale);
    }
    for (const MorphTrack& track : take.morphs) add(track.weight);
    sort_apart(all);
    sort_apart(jumps);
  }

  /// Replaces the keys' times with those of frames, and of the jumps.
  void use_frames(float rate, size_t joints) {
    const double frames = std::ceil(double{duration_} * rate - 0.01);
    check_key_limit(static_cast<size_t>(std::clamp(frames, 0.0, 1e9)), joints);
    all = jumps;
    all.insert(all.end(), {0, duration_});
    for (int frame = 1; frame < frames; ++frame)
      all.push_back(static_cast<float>(frame / double{rate}));
    sort_apart(all);
  }

 private:
  static void sort_apart(std::vector<float>& times) {
    std::sort(times.begin(), times.end());
    times.erase(std::unique(times.begin(), times.end()), times.end());
  }

  template <class T>
  void add(const Track<T>& track) {
    // Tracks mostly share their times, so this saves sorting the same list again and again.
    const bool seen = previous_ != nullptr && *previous_ == track.times;
    for (size_t k = 0; k < track.times.size(); ++k) {
      const float time = track.times[k];
      if (time <= 0 || time > duration_) continue;
      if (!seen) all.push_back(time);
      if (k > 0 && track.values[k] != track.values[k - 1] &&
          (track.interpolation == Interpolation::step || time == track.times[k - 1])) {
        jumps.push_back(time);
      }
    }
    if (track.times.size() > 1) previous_ = &track.times;
  }

  float duration_;
  const std::vector<float>* previous_ = nullptr;
};

class Fitter {
 public:
  Fitter(const Skeleton& skeleton, const Take& take, const SkinGauge& gauge, ClipLayout layout)
      : skeleton_(skeleton),
        take_(take),
        gauge_(gauge),
        times_(take),
        only_frames_(layout == ClipLayout::compact) {
    check_length_limit(take.duration);
    if (only_frames_) times_.use_frames(frame_rate_of(take), skeleton.size());
    check_key_limit(times_.all.size(), skeleton.size());
  }

  /// Keys between which straight lines stay within `budget` metres. Jumps are kept as jumps.
  std::vector<KeyPose> choose_keys(float budget) {
    std::vector<KeyPose> keys{key_at(0, Side::after)};
    for (const float jump : times_.jumps) {
      // Some are only the rounding of a file's curves.
      played_ = key_at(jump, Side::before).pose;
      if (error_at(jump) < budget / 100) continue;
      extend(keys, key_at(jump, Side::before), budget);
      keys.push_back(key_at(jump, Side::after));
    }
    if (keys.back().time < take_.duration)
      extend(keys, key_at(take_.duration, Side::after), budget);
    return keys;
  }

  /// The clip's error, or else some error of it that is over `enough`.
  float measure(const Clip& clip, std::span<const KeyPose> keys, float enough) {
    float worst = 0;
    const auto check = [&](float time) {
      sample(skeleton_, clip, time, played_);
      worst = std::max(worst, error_at(time));
      return true;
    };
    for (size_t k = 0; k < keys.size() && worst <= enough; ++k) {
      check(keys[k].time);
      if (k > 0) every_check_time(keys[k - 1].time, keys[k].time, check);
    }
    return worst;
  }

  /// What moves the skin by at most `budget` metres, joint by joint, in any of these poses.
  Rounding rounding(std::span<const KeyPose> keys, float budget) const {
    Rounding rounding{.joints = std::vector(skeleton_.size(), Vec3{0.01F, HUGE_VALF, 0.01F})};
    for (size_t k = 0; k < keys.size(); k += keys.size() / 16 + 1) {
      const std::vector<Vec3> levers = gauge_.levers(skeleton_, keys[k].pose);
      for (size_t j = 0; j < levers.size(); ++j)
        rounding.joints[j] = glm::min(rounding.joints[j], budget / glm::max(levers[j], 1e-9F));
    }
    return rounding;
  }

 private:
  KeyPose key_at(float time, Side side) const {
    return {time, evaluate(skeleton_, take_, time, side)};
  }

  /// Past so many, no more are put between the take's own, and the clip strays instead. Otherwise a
  /// few wild keys could cost any time and memory.
  size_t enough_keys() const {
    return std::min(16 * times_.all.size() + max_keys(skeleton_.size()) / 50,
                    max_keys(skeleton_.size()));
  }

  /// Of `played_`.
  float error_at(float time) {
    to_model(skeleton_, played_, played_model_);
    to_model(skeleton_, evaluate(skeleton_, take_, time), true_model_);
    return gauge_.distance(played_model_, true_model_);
  }

  std::span<const float> times_between(float start, float end) const {
    const auto first = std::upper_bound(times_.all.begin(), times_.all.end(), start);
    return std::span(times_.all)
        .subspan(first - times_.all.begin(),
                 std::lower_bound(first, times_.all.end(), end) - first);
  }

  /// Whether `check` holds at the take's keys between two times, and between those keys.
  template <class Check>
  bool every_check_time(float start, float end, Check check) const {
    const std::span<const float> inner = times_between(start, end);
    for (size_t i = 0; i <= inner.size(); ++i) {
      const float from = i == 0 ? start : inner[i - 1];
      const float to = i == inner.size() ? end : inner[i];
      if (i < inner.size() && !check(to)) return false;
      if (only_frames_) continue;
      for (const float u : check_points) {
        const float time = from + (to - from) * u;
        if (time > from && time < to && !check(time)) return false;
      }
    }
    return true;
  }

  bool straight(const KeyPose& a, const KeyPose& b, float budget) {
    const auto close_at = [&](float time) {
      const float u = (time - a.time) / (b.time - a.time);
      const std::array<WeightedPose, 2> ends{{{a.pose, 1 - u}, {b.pose, u}}};
      blend(skeleton_, ends, played_);
      return error_at(time) <= budget;
    };
    const float middle = (a.time + b.time) / 2;
    return !(middle > a.time && middle < b.time) ||
           ((only_frames_ || close_at(middle)) && every_check_time(a.time, b.time, close_at));
  }

  /// Appends `goal`, after as many keys as the way there needs. Each is as far on as a straight
  /// line can go: at one of the take's own keys, so that corners are met exactly, or else part way
  /// to one.
  void extend(std::vector<KeyPose>& keys, const KeyPose& goal, float budget) {
    do {
      const std::span<const float> inner = times_between(keys.back().time, goal.time);
      const auto stop = [&](size_t i) {
        return i < inner.size() ? key_at(inner[i], Side::after) : goal;
      };
      // The first `reached` stops can be gone to, and stop number `barred` cannot.
      size_t reached = 0;
      size_t barred = inner.size() + 1;
      while (reached < barred) {
        const size_t tried =
            barred > inner.size() ? std::min(2 * reached, inner.size()) : (reached + barred) / 2;
        straight(keys.back(), stop(tried), budget) ? reached = tried + 1 : barred = tried;
      }
      reached > 0                   ? keys.push_back(stop(reached - 1))
      : keys.size() < enough_keys() ? divide(keys, stop(0), budget)
                                    : keys.push_back(stop(0));
    } while (keys.back().time < goal.time);
  }

  /// Appends a key on the way to one that is too far, at the end of an even share of it.
  void divide(std::vector<KeyPose>& keys, const KeyPose& far, float budget) {
    const float start = keys.back().time;
    KeyPose key = far;
    for (int shares = 2; key.time - start > shortest_interval && shares < max_shares;
         shares += 1 + shares / 4) {
      const float time = start + (far.time - start) / static_cast<float>(shares);
      if (!(time > start)) break;
      key = key_at(time, Side::after);
      if (straight(keys.back(), key, budget)) break;
    }
    keys.push_back(std::move(key));
  }

  const Skeleton& skeleton_;
  const Take& take_;
  const SkinGauge& gauge_;
  KeyTimes times_;
  bool only_frames_;
  LocalPose played_;
  ModelPose played_model_;
  ModelPose true_model_;
};

/// Returns each joint's share of the error that rounding may add up to at the end of a limb. Errors
/// add in quadrature, and a joint's is passed on to all that it carries. The fewest bits are spent
/// when a joint that carries n turning ones, itself included, takes one nth of what its parent
/// leaves.
std::vector<float> error_shares(const Skeleton& skeleton, std::span<const KeyPose> keys) {
  const std::span<const int> parents = skeleton.parents();
  std::vector<bool> turns(skeleton.size());
  std::vector<float> carried(skeleton.size());
  for (size_t j = skeleton.size(); j-- > 0;) {
    const Quat first = keys[0].pose.joint(j).rotation;
    turns[j] = std::any_of(keys.begin(), keys.end(), [&](const KeyPose& key) {
      return std::abs(glm::dot(key.pose.joint(j).rotation, first)) < 1 - 1e-6F;
    });
    carried[j] += turns[j] ? 1 : 0;
    if (parents[j] != no_parent) carried[parents[j]] += carried[j];
  }
  std::vector<float> left;
  std::vector<float> shares;
  for (size_t j = 0; j < skeleton.size(); ++j) {
    const float above = parents[j] == no_parent ? 1 : left[parents[j]];
    // Even the last joint that turns leaves a little for those that hardly do.
    const float own = above / (carried[j] + 0.5F + (turns[j] ? 0.0F : 1.0F));
    shares.push_back(std::sqrt(own));
    left.push_back(turns[j] ? above - own : above);
  }
  return shares;
}

/// Each halving of the rounding costs every number a bit, so this searches for the coarsest that
/// will do. Few frames of real motion can be left out, so the keys get little of the tolerance.
FittedClip fit_compact(const Skeleton& skeleton, Fitter& fitter, float tolerance) {
  const std::vector<KeyPose> keys = fitter.choose_keys(0.25F * tolerance);
  const std::vector<float> shares = error_shares(skeleton, keys);
  const auto attempt = [&](float share, float enough) {
    Rounding rounding = fitter.rounding(keys, share * tolerance);
    rounding.layout = ClipLayout::compact;
    for (size_t j = 0; j < shares.size(); ++j) rounding.joints[j] *= Vec3{shares[j], 0.4F, 0.4F};
    const Clip clip(skeleton, keys, rounding);
    return FittedClip{clip, fitter.measure(clip, keys, enough)};
  };
  float fine = 1.0F / 64;
  float coarse = 4;
  std::optional<FittedClip> best;
  for (int round = 0; round < 7; ++round) {
    const float share = std::sqrt(fine * coarse);
    const FittedClip fitted = attempt(share, tolerance);
    (fitted.error <= tolerance ? fine : coarse) = share;
    if (fitted.error <= tolerance) best = fitted;
  }
  return best ? *best : attempt(0, HUGE_VALF);
}

}  // namespace

FittedClip fit_clip(const Skeleton& skeleton, const Take& take, const SkinGauge& gauge,
                    float tolerance, ClipLayout layout) {
  Fitter fitter(skeleton, take, gauge, layout);
  if (layout == ClipLayout::compact) return fit_compact(skeleton, fitter, tolerance);
  std::vector<KeyPose> keys = fitter.choose_keys(0.75F * tolerance);
  const auto attempt = [&](const Rounding& rounding, float enough) {
    const Clip clip(skeleton, keys, rounding);
    return FittedClip{clip, fitter.measure(clip, keys, enough)};
  };
  // What the keys leave of the tolerance is for rounding, whose errors add up along each limb.
  for (const auto& [share, narrow] :
       {std::pair{0.06F, true}, {0.06F, false}, {0.03F, false}, {0.005F, false}}) {
    Rounding rounding = fitter.rounding(keys, share * tolerance);
    rounding.narrow = narrow;
    FittedClip fitted = attempt(rounding, tolerance);
    if (fitted.error <= tolerance) return fitted;
  }
  keys = fitter.choose_keys(0.4F * tolerance);
  return attempt({}, HUGE_VALF);
}

}  // namespace sinew
