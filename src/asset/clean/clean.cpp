// Reads a take as signals, has them solved, and poses the body to the result.

#include "sinew/asset/clean.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "asset/clean/footing.hpp"
#include "asset/retarget/leg.hpp"
#include "asset/retarget/tracks.hpp"
#include "runtime/quantile.hpp"
#include "sinew/math/rotation.hpp"
#include "sinew/runtime/hierarchy.hpp"

namespace sinew {
namespace cleaning {
namespace {

using retarget::absent;
using retarget::BodyPose;
using retarget::Limb;
using retarget::Slot;

/// A shorter take shows no noise.
constexpr size_t min_frames = 8;
/// One joint alone is taken to jitter if it is this many times as noisy as a whole body would be.
constexpr float lone_jitter_factor = 4;
/// A knee that is this far from the line of its leg takes half of a noisy correction, in metres.
constexpr float calm_knee_lever = 0.1F;
/// A take is an exact loop if no joint ends further than this from how it began.
constexpr float max_loop_gap = radians(1);

/// Noise is in a take's own frames, and not in those that retargeting put between them.
std::vector<float> own_frame_times(const Take& take) {
  const std::vector<float> times = retarget::frame_times(take);
  const size_t spacing = retarget::keys_per_frame(take);
  std::vector<float> own;
  for (size_t f = 0; f < times.size(); f += (times.size() - 1) % spacing == 0 ? spacing : 1)
    own.push_back(times[f]);
  return own;
}

class Cleaner {
 public:
  Cleaner(const retarget::Figure& figure, const Take& take)
      : figure_(figure),
        body_(figure.body),
        take_(take),
        times_(own_frame_times(take)),
        scale_(person_leg / figure.leg_length()) {}

  CleanedTake run() && {
    if (times_.size() < min_frames) return {take_};
    read_signals();
    weigh_signals();
    std::array<float, footing_points> heights{};
    for (size_t p = 1; p < footing_points; ++p) {
      const Slot ankle = body_.sides[(p - 1) / 2].leg[2];
      const Vec3 place = figure_.at(ankle) + (p % 2 == 0 ? toes_from_ankle((p - 1) / 2) : Vec3{0});
      heights[p] = (glm::dot(place, figure_.up()) - figure_.floor) * scale_;
    }
    const Footing footing =
        solve_footing(std::span(places_).first(footing_points), heights, loops_);
    const auto is_sound = [](const Signal& signal) { return signal.is_sound(); };
    if (!footing.changed && std::all_of(places_.begin(), places_.end(), is_sound) &&
        std::all_of(turns_.begin(), turns_.end(), is_sound))
      return {take_};

    report_.skating = footing.skating / scale_;
    for (const Vec4 drift : footing.drift) {
      report_.floor_shift = std::max(report_.floor_shift, std::abs(drift.y) / scale_);
      report_.travel_shift =
          std::max(report_.travel_shift, glm::length(horizontal(Vec3{drift})) / scale_);
    }
    for (size_t p = 0; p < places_.size(); ++p) {
      for (size_t f = 0; f < times_.size(); ++f) places_[p].samples[f] -= footing.drift[f];
      places_[p].samples = p < footing_points ? footing.points[p] : smooth(places_[p]);
    }
    for (Signal& turn : turns_) turn.samples = smooth(turn);
    return {write_take(), report_};
  }

 private:
  /// After the footing's points come the knee, the elbow and the wrist of each side.
  static constexpr size_t place_count = footing_points + 6;

  /// In the reference pose.
  Vec3 toes_from_ankle(size_t side) const {
    const retarget::Anatomy::Side& own = body_.sides[side];
    const Slot toe = own.toe != absent ? own.toe : own.toe_tip;
    return toe != absent ? figure_.at(toe) - figure_.at(own.leg[2])
                         : figure_.frames[own.leg[2]] * z_axis * (0.15F * figure_.leg_length());
  }

  /// Fingers and toes turn with what holds them, and are taken apart from that.
  bool is_digit(Slot joint) const {
    for (Slot above = figure_.holders[joint]; above != absent; above = figure_.holders[above]) {
      for (size_t l = 0; l < 4; ++l) {
        if (above == body_.limb(l)[2]) return true;
      }
    }
    return false;
  }

  void read_signals() {
    const Skeleton& skeleton = figure_.rig.skeleton();
    std::vector<std::vector<Vec4>> places(place_count);
    std::vector<std::vector<Quat>> turns(figure_.order.size());
    for (const Slot joint : figure_.order) digits_.push_back(is_digit(joint));
    for (const float time : times_) {
      const BodyPose pose = figure_.read(to_model(skeleton, evaluate(skeleton, take_, time)));
      const auto add = [&](size_t p, Vec3 place) { places[p].emplace_back(place * scale_, 0); };
      add(0, figure_.pelvis(pose.places));
      for (size_t s = 0; s < 2; ++s) {
        const auto& [hip, knee, ankle] = body_.sides[s].leg;
        add(1 + 2 * s, pose.places[ankle]);
        add(2 + 2 * s, pose.places[ankle] + pose.turns[ankle] * toes_from_ankle(s));
        add(footing_points + 3 * s, pose.places[knee]);
        for (const size_t i : {1U, 2U})
          add(footing_points + 3 * s + i, pose.places[body_.sides[s].arm[i]]);
      }
      for (size_t i = 0; i < turns.size(); ++i) {
        const Slot joint = figure_.order[i];
        turns[i].push_back(digits_[i] ? glm::conjugate(pose.turns[figure_.holders[joint]]) *
                                            pose.turns[joint]
                                      : pose.turns[joint]);
      }
    }
    loops_ = std::all_of(turns.begin(), turns.end(), [](const std::vector<Quat>& turn) {
      return angle_between(turn.front(), turn.back()) < max_loop_gap;
    });
    for (std::vector<Vec4>& path : places) places_.emplace_back(std::move(path), times_[1]);
    for (std::vector<Quat>& turn : turns)
      turns_.emplace_back(to_samples(std::exchange(turn, {})), times_[1]);
  }

  /// Fast motion may look like noise in a hand or a foot, but real noise is in all of the body.
  void weigh_signals() {
    std::vector<float> noises(places_.size());
    for (size_t p = 0; p < noises.size(); ++p) noises[p] = places_[p].noise;
    const float common = jitter_share(detail::quantile(noises, 0.3F));
    if (common > 0) report_.jitter = detail::quantile(noises, 0.5F) / scale_;
    std::vector<bool> glitched(times_.size());
    for (std::vector<Signal>* signals : {&places_, &turns_}) {
      for (size_t i = 0; i < signals->size(); ++i) {
        Signal& signal = (*signals)[i];
        signal.jitter =
            std::max(common, loops_ ? 0 : jitter_share(signal.noise / lone_jitter_factor));
        if (common == 0)
          report_.jitter = std::max(report_.jitter, signal.jitter * signal.noise / scale_);
        // Toes do flick within a frame or two as they leave the floor, and fingers snap.
        if (signal.jitter == 0 && signals == &turns_ && digits_[i]) continue;
        distrust_glitches(signal);
        for (size_t f = 0; f < times_.size(); ++f)
          glitched[f] = glitched[f] || signal.doubts[f] > 0;
      }
    }
    report_.glitches = std::count(glitched.begin(), glitched.end(), true);
  }

  BodyPose pose_at(size_t frame) const {
    const auto place = [&](size_t p) { return Vec3{places_[p].samples[frame]} / scale_; };
    BodyPose pose{std::vector(figure_.places.size(), no_rotation), figure_.places};
    for (size_t i = 0; i < turns_.size(); ++i) {
      const Slot joint = figure_.order[i];
      if (!digits_[i]) pose.turns[joint] = to_rotation(turns_[i].samples[frame]);
    }
    pose.places[body_.hips] = place(0) + pose.turns[body_.hips] * (figure_.at(body_.hips) -
                                                                   figure_.pelvis(figure_.places));
    figure_.place_joints(pose);
    for (size_t s = 0; s < 2; ++s) {
      const Limb& leg = body_.sides[s].leg;
      const size_t knee = footing_points + 3 * s;
      point_limb(body_.sides[s].arm, {place(knee + 1), place(knee + 2)}, pose);
      Quat& foot = pose.turns[leg[2]];
      const Vec3 toes = place(2 + 2 * s);
      const Vec3 sole = normalize_or(toes_from_ankle(s), z_axis);
      foot = retarget::aim(foot, sole, toes - place(1 + 2 * s));
      const Vec3 ankle = toes - foot * toes_from_ankle(s);
      point_limb(leg, {place(knee), ankle}, pose);
      if (!figure_.is_real(leg[1])) continue;
      const Vec3 reached = calm_reach(leg, ankle, pose);
      retarget::move_foot(pose, leg, reached - pose.places[leg[2]]);
      foot = retarget::aim(foot, sole, toes - reached);
    }
    for (size_t i = 0; i < turns_.size(); ++i) {
      const Slot joint = figure_.order[i];
      if (digits_[i])
        pose.turns[joint] =
            pose.turns[figure_.holders[joint]] * to_rotation(turns_[i].samples[frame]);
    }
    figure_.place_joints(pose);
    return pose;
  }

  /// A knee that is nearly straight would turn what is left of the noise in its leg's length into a
  /// tremble. Returns a place for the ankle that leaves that to the foot's pitch.
  Vec3 calm_reach(const Limb& leg, Vec3 ankle, const BodyPose& pose) const {
    const Vec3 hip = pose.places[leg[0]];
    const Vec3 span = pose.places[leg[2]] - hip;
    // How much shorter the leg gets for each radian of its knee.
    const float lever =
        glm::length(glm::cross(pose.places[leg[1]] - hip, normalize_or(span, y_axis))) * scale_;
    const float stiff = calm_knee_lever * places_[0].jitter;
    const float share = stiff > 0 ? lever * lever / (lever * lever + stiff * stiff) : 1;
    return hip + normalize_or(ankle - hip, -y_axis) *
                     glm::mix(glm::length(span), glm::distance(ankle, hip), share);
  }

  /// Each bone points at where its end should be. Unlike IK, that is calm on a straight limb.
  void point_limb(const Limb& limb, const std::array<Vec3, 2>& ends, BodyPose& pose) const {
    for (size_t i = 0; i < 2; ++i) {
      const Vec3 bone = figure_.at(limb[i + 1]) - figure_.at(limb[i]);
      Quat& turn = pose.turns[limb[i]];
      turn = retarget::aim(turn, normalize_or(bone, y_axis), ends[i] - pose.places[limb[i]]);
      pose.places[limb[i + 1]] = pose.places[limb[i]] + turn * bone;
    }
  }

  Take write_take() const {
    const Skeleton& skeleton = figure_.rig.skeleton();
    const std::vector<retarget::Follower> followers = retarget::find_followers(figure_);
    const retarget::BodyWriter writer(figure_, followers, {});
    retarget::TrackBuilder tracks(skeleton, times_);
    for (size_t f = 0; f < times_.size(); ++f) {
      LocalPose local = evaluate(skeleton, take_, times_[f]);
      // Bones that noise has stretched get their lengths back.
      for (const Slot joint : figure_.order) {
        if (figure_.is_real(joint)) local.set_joint(joint, figure_.rig.local().joint(joint));
      }
      tracks.add(writer.write(pose_at(f), std::move(local)));
    }
    return {take_.name, take_.duration, take_.frame_rate, std::move(tracks).finish(), take_.morphs};
  }

  const retarget::Figure& figure_;
  const retarget::Anatomy& body_;
  const Take& take_;
  std::vector<float> times_;
  /// From the character's size to a person's.
  float scale_;
  bool loops_ = false;
  std::vector<Signal> places_;
  /// Both have an item for each joint of the figure's `order`.
  std::vector<Signal> turns_;
  std::vector<bool> digits_;
  CleanReport report_;
};

}  // namespace
}  // namespace cleaning

std::string CleanReport::describe() const {
  std::vector<std::string> changes;
  if (jitter > 0) changes.push_back(fmt::format("removed {:.0f} mm of jitter", 1000 * jitter));
  if (glitches > 0)
    changes.push_back(
        fmt::format("mended glitches in {} frame{}", glitches, glitches == 1 ? "" : "s"));
  if (floor_shift > 0.005F)
    changes.push_back(fmt::format("levelled the floor by {:.0f} cm", 100 * floor_shift));
  if (skating > 0)
    changes.push_back(fmt::format("locked feet that slid at {:.0f} cm/s", 100 * skating));
  if (travel_shift > 0.02F)
    changes.push_back(fmt::format("corrected the travel by {:.2f} m", travel_shift));
  return changes.empty() ? "found nothing to correct" : fmt::format("{}", fmt::join(changes, ", "));
}

std::optional<CleanedTake> clean_take(const Character& character, const Take& take) {
  const retarget::Figure figure(character);
  if (!figure.body.found()) return std::nullopt;
  return cleaning::Cleaner(figure, take).run();
}

}  // namespace sinew
