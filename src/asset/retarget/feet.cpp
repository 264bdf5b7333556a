// Legs of other proportions, turned to the same angles, put the feet a little elsewhere at each
// frame. That shows as sliding, so the difference is taken out while a foot is down.

#include <algorithm>
#include <cmath>

#include "asset/least_squares.hpp"
#include "asset/retarget/leg.hpp"
#include "asset/retarget/retarget.hpp"
#include "asset/retarget/sole.hpp"
#include "motion/contact_detector.hpp"
#include "sinew/math/curve.hpp"
#include "sinew/math/rotation.hpp"

namespace sinew::retarget {
namespace {

/// In legs: how far a sole's skin may press into the floor, and how far it may reach under the
/// foot's two points before the foot is tilted less.
constexpr float sole_give = 0.02F;
constexpr float max_overhang = 0.05F;
/// An elbow or a wrist that rests on the floor is this high, in legs.
constexpr float wrist_height = 0.05F;

/// Returns offsets that are small and smooth, and yet cancel the slip of each step that is `held`.
/// There is one more than there are slips.
std::vector<Vec4> cancel(std::span<const Vec3> slips, const std::vector<bool>& held,
                         float seconds) {
  // The seconds in which an offset fades where nothing holds it, and where all does.
  constexpr double free_fade = 0.1;
  constexpr double held_fade = 10.5;
  BandedLeastSquares problem(slips.size() + 1, 1);
  problem.add({{0}}, Vec4{0}, 1);
  for (size_t i = 0; i < slips.size(); ++i) {
    problem.add({{i + 1}}, Vec4{0}, 1);
    problem.add({{i, -1}, {i + 1, 1}}, Vec4{0}, seconds / free_fade);
    if (held[i]) problem.add({{i, -1}, {i + 1, 1}}, Vec4{-slips[i], 0}, seconds / held_fade);
  }
  return std::move(problem).solve();
}

/// Returns about the least share, from 0 to 1, that is `enough`.
template <class Enough>
float min_share(Enough enough) {
  float low = 0;
  for (float high = 1; high - low > 4e-3F;) {
    const float middle = (low + high) / 2;
    (enough(middle) ? high : low) = middle;
  }
  return low;
}

class Planter {
 public:
  Planter(const Performer& source, const Performer& target, const Affine& to_target,
          const Frames& frames)
      : source_(source),
        target_(target),
        to_(target.figure),
        to_target_(to_target),
        frames_(frames),
        leg_(to_.leg_length()) {
    const Figure& from = source.figure;
    for (size_t s = 0; s < 2; ++s) {
      const float length = sources_.emplace_back(from, s, false).length();
      // A long foot that turns on its tip swings its heel far, so it may turn on its ball instead.
      const Sole ball(to_, s, false);
      const Sole tip(to_, s, from.body.sides[s].toe == absent);
      targets_.push_back(std::abs(tip.length() - length) < std::abs(ball.length() - length) ? tip
                                                                                            : ball);
    }
    std::array<detail::FootPath, 2> paths;
    for (size_t f = 0; f < frames.count; ++f) {
      const BodyPose pose = frames.source(f);
      source_points_.push_back(sole_points(sources_, pose, to_target));
      source_bodies_.push_back(source.hull.measure(pose));
      for (size_t i = 0; i < 4; ++i)
        paths[i / 2].points[i % 2].push_back(source_points_[f][i / 2][i % 2]);
    }
    const detail::DetectedContacts contacts =
        detail::detect_contacts(paths, {frames.seconds, leg_, frames.loops});
    for (size_t s = 0; s < 2; ++s)
      planted_[s] = detail::to_flags(contacts.feet[s].planted, frames.count - 1);
    find_floors();
  }

  void run(const std::function<void(BodyPose, float)>& take) {
    for (size_t f = 0; f < frames_.count; ++f)
      target_points_.push_back(sole_points(targets_, steadied(f), {}));
    const std::array offsets{find_offsets(0), find_offsets(1)};
    for (size_t f = 0; f < frames_.count; ++f) {
      BodyPose pose = steadied(f);
      plant_frame(f, {offsets[0][f], offsets[1][f]}, pose);
      take(std::move(pose), floor_);
    }
  }

 private:
  void find_floors() {
    // Only the frames in which it is on its feet show where the floor is.
    std::vector<float> feet;
    float body_low = HUGE_VALF;
    for (size_t f = 0; f < frames_.count; ++f) {
      const float foot = std::min(source_height(f, 0), source_height(f, 1));
      const Clearance body = source_clearance(f);
      const bool planted =
          frames_.count == 1 || (f > 0 && (planted_[0][f - 1] || planted_[1][f - 1]));
      if (body.upper < 0.3F * leg_) body_low = std::min({body_low, body.lower, body.upper});
      if (planted && foot + 0.1F * leg_ < std::min(body.lower, body.upper)) feet.push_back(foot);
    }
    floor_ = find_floor_level(feet, leg_);
    // A body that lies all but on the floor is taken to be on it.
    const float gap = std::clamp(body_low - floor_, 0.0F, leg_);
    body_floor_ = floor_ + gap * (1 - smoothstep(0.12F * leg_, 0.18F * leg_, gap));
  }

  /// For each side, under the heel and under the toes.
  using SolePoints = std::array<std::array<Vec3, 2>, 2>;

  static SolePoints sole_points(const std::vector<Sole>& soles, const BodyPose& pose,
                                const Affine& space) {
    SolePoints points;
    for (size_t i = 0; i < 4; ++i) points[i / 2][i % 2] = space.point(soles[i / 2].at(pose, i % 2));
    return points;
  }

  /// The height of the character's foot: of its two points, or of skin that reaches well under
  /// them.
  float lowest(const BodyPose& pose, size_t side) const {
    return std::min(targets_[side].lowest(pose), target_.hull.sole(pose, side) + sole_give * leg_);
  }

  /// The least height for the skin of a foot that is lifted so high. It may hang under the foot's
  /// points, but must not drag.
  float skin_height(float lift) const {
    return std::min({lift, std::max(lift, 0.0F) / 2, max_overhang * leg_});
  }

  void plant_frame(size_t frame, std::array<Vec3, 2> offsets, BodyPose& pose) const {
    std::array<float, 2> rises{};
    std::array<float, 2> weights{};
    std::array<float, 2> near{};
    for (size_t s = 0; s < 2; ++s) {
      const float up = lift(frame, s);
      rises[s] = std::max(up - targets_[s].lowest(pose), skin_height(up) - lowest(pose, s));
      weights[s] = 1 / (1e-4F + std::max(up / leg_, 0.0F) * (up / leg_));
      near[s] = 1 - smoothstep(0.05F * leg_, 0.3F * leg_, up);
    }
    const float rise = (rises[0] * weights[0] + rises[1] * weights[1]) / (weights[0] + weights[1]);
    // What the whole body can do by moving, the legs need not do by turning.
    const Vec3 shift = (offsets[0] + offsets[1]) / 2.0F + y_axis * rise;
    shift_body(pose, shift);
    Goals goals;
    for (size_t s = 0; s < 2; ++s) {
      goals[s] = {pose.places[to_.body.sides[s].leg[2]] + offsets[s] - horizontal(shift) +
                      y_axis * ((rises[s] - rise) * near[s]),
                  near[s], 1 - near[s], std::min(lift(frame, s), 0.0F)};
    }
    swing_pelvis(pose, offsets[0] - offsets[1]);
    const float wanted = settle(to_, target_.hull, source_.hull, source_clearance(frame),
                                std::max(near[0], near[1]), pose);
    if (wanted < -1e-3F * leg_) {
      sink(pose, goals, -wanted);
    } else {
      reach(pose, goals, wanted);
    }
    // Longer arms than the source's would reach into the floor.
    const float ground = std::min({goals[0].ground, goals[1].ground});
    for (const Anatomy::Side& side : to_.body.sides) {
      for (const size_t joint : {1U, 2U})
        lift_limb(to_, side.arm, joint,
                  ground + wrist_height * leg_ - pose.places[side.arm[joint]].y, pose);
    }
    // A short shin does not lift a long foot clear in its swing.
    for (size_t s = 0; s < 2; ++s) {
      flatten_until(pose, frame, s, [&](const BodyPose& posed) {
        return target_.hull.sole(posed, s) >= goals[s].ground - 1.5F * sole_give * leg_;
      });
    }
  }

  /// Where an ankle is to be.
  struct Goal {
    Vec3 place{0};
    /// From 0 to 1, as the foot nears the ground.
    float planted = 0;
    /// The share of the body's rise or fall that it goes along with.
    float carried = 0;
    /// The height that its sole may not go under.
    float ground = 0;
  };
  using Goals = std::array<Goal, 2>;

  /// Raises the body, and has the legs reach for the goals. Returns how far they fall short.
  float reach(BodyPose& pose, const Goals& goals, float rise) const {
    shift_body(pose, y_axis * rise);
    float miss = 0;
    for (size_t s = 0; s < 2; ++s) {
      const Limb& leg = to_.body.sides[s].leg;
      Vec3 offset = goals[s].place + y_axis * (rise * goals[s].carried) - pose.places[leg[2]];
      offset.y = std::max(offset.y, goals[s].ground - lowest(pose, s));
      if (to_.is_real(leg[1])) move_foot(pose, leg, offset);
      to_.place_joints(pose);
      miss += goals[s].planted * glm::length(horizontal(goals[s].place - pose.places[leg[2]])) +
              0.2F * std::max(goals[s].ground - lowest(pose, s), 0.0F);
    }
    return miss;
  }

  /// Brings the body down to the floor. While it kneels, that is only as far as the legs can keep
  /// the feet in place. When it sits or lies, they give way.
  void sink(BodyPose& pose, Goals goals, float depth) const {
    const float seated =
        1 - smoothstep(0.2F * leg_, 0.35F * leg_, to_.pelvis(pose.places).y - depth);
    for (Goal& goal : goals) goal.carried = glm::mix(goal.carried, 1.0F, seated);
    const auto miss_at = [&](float down) {
      BodyPose trial = pose;
      return reach(trial, goals, -down);
    };
    const float allowed = miss_at(0) + 1e-3F * leg_;
    float easy = miss_at(depth) <= allowed ? depth : 0;
    for (float high = depth; high - easy > 2e-4F * leg_;) {
      const float middle = (easy + high) / 2;
      (miss_at(middle) <= allowed ? easy : high) = middle;
    }
    const float forced = seated * smoothstep(0.05F * leg_, 0.13F * leg_, depth) * (depth - easy);
    reach(pose, goals, -easy - forced);
    for (size_t s = 0; s < 2; ++s)
      lift_limb(to_, to_.body.sides[s].leg, 2, std::min(forced, -lowest(pose, s)), pose);
    shift_body(pose,
               y_axis * std::clamp(-std::min(lowest(pose, 0), lowest(pose, 1)), 0.0F, forced));
  }

  /// The character's pose, with feet of unusual shapes tilted less than the source's are.
  BodyPose steadied(size_t frame) const {
    BodyPose pose = frames_.target(frame);
    for (size_t side = 0; side < 2; ++side) {
      flatten(pose, side, platform_share(pose, frame, side));
      bend_toes(pose, side,
                lift(frame, side) - skin_height(lift(frame, side)) + sole_give * leg_ / 2);
      // A long foot would dig its toes or its heel in, or else stand the body on them.
      const float room = std::max(lift(frame, side), 0.0F) + max_overhang * leg_;
      flatten_until(pose, frame, side, [&](const BodyPose& posed) {
        return targets_[side].lowest(posed) - target_.hull.sole(posed, side) <= room;
      });
    }
    return pose;
  }

  /// Toes give way to the floor, whether or not the source's do. Turns them toward level until
  /// their skin is no more than `room` under the foot's two points.
  void bend_toes(BodyPose& pose, size_t side, float room) const {
    const Slot toe = to_.body.sides[side].toe;
    const float lowest_allowed = targets_[side].lowest(pose) - room;
    if (toe == absent || target_.hull.sole(pose, side) >= lowest_allowed) return;
    const Quat posed = pose.turns[toe];
    const Vec3 up = posed * to_.frames[to_.body.sides[side].leg[2]] * y_axis;
    // The toes of a foot that is on its side or its back stay as they are.
    const Quat level =
        slerp(no_rotation, rotation_between(up, y_axis), smoothstep(-0.2F, 0.2F, up.y));
    const auto sole_at = [&](float share) {
      pose.turns[toe] = slerp(no_rotation, level, share) * posed;
      return target_.hull.sole(pose, side);
    };
    // What is too low may be the heel, which bending does not help.
    const float goal = std::min(lowest_allowed, sole_at(1) - 1e-3F * leg_);
    sole_at(min_share([&](float share) { return sole_at(share) >= goal; }));
  }

  /// Takes as much of the tilt out of a foot as it needs to be `clear`.
  template <class Clear>
  void flatten_until(BodyPose& pose, size_t frame, size_t side, Clear clear) const {
    if (clear(pose)) return;
    const float low = min_share([&](float share) {
      BodyPose trial = pose;
      flatten(trial, side, share);
      return clear(trial);
    });
    // The foot of a body that kneels or lies keeps to its leg.
    flatten(pose, side, low * smoothstep(0.1F * leg_, 0.25F * leg_, source_clearance(frame).lower));
  }

  /// An ankle that is high over its sole, as on a platform shoe, swings far for a little tilt.
  /// Returns the share of the tilt to take out, so that it goes about as far as an ordinary one.
  float platform_share(const BodyPose& pose, size_t frame, size_t side) const {
    constexpr float ordinary = 0.16F;
    const float height =
        (glm::dot(to_.at(to_.body.sides[side].leg[2]), to_.up()) - to_.floor) / leg_;
    if (height <= ordinary) return 0;
    const float squared = tilt(pose, side) * tilt(pose, side);
    // A foot that is lifted, or on its side, keeps to its leg.
    return (1 - ordinary * ordinary / (height * height)) *
           (1 - smoothstep(0.1F * leg_, 0.4F * leg_, lift(frame, side))) /
           (1 + squared * squared * squared);
  }

  Vec3 foot_up(const BodyPose& pose, size_t side) const {
    const Slot ankle = to_.body.sides[side].leg[2];
    return pose.turns[ankle] * to_.frames[ankle] * y_axis;
  }
  float tilt(const BodyPose& pose, size_t side) const {
    return angle_of(foot_up(pose, side), y_axis);
  }

  /// Takes a share of the tilt out of a foot, and as much of the bend out of its toes.
  void flatten(BodyPose& pose, size_t side, float share) const {
    if (share == 0) return;
    const Slot ankle = to_.body.sides[side].leg[2];
    const Slot toe = to_.body.sides[side].toe;
    const Quat turn = slerp(no_rotation, rotation_between(foot_up(pose, side), y_axis), share);
    pose.turns[ankle] = turn * pose.turns[ankle];
    if (toe == absent) return;
    pose.turns[toe] = slerp(turn * pose.turns[toe], pose.turns[ankle], share);
    pose.places[toe] = pose.places[ankle] + pose.turns[ankle] * (to_.at(toe) - to_.at(ankle));
  }

  /// Wide hips on short legs throw the feet about when they turn. Where the feet must part by more
  /// than the legs can easily give, the pelvis turns less.
  void swing_pelvis(BodyPose& pose, Vec3 parting) const {
    constexpr float max_swing = radians(12);
    const Anatomy& body = to_.body;
    const Vec3 across =
        horizontal(pose.places[body.sides[0].leg[0]] - pose.places[body.sides[1].leg[0]]);
    const float sideways = glm::dot(parting, glm::cross(y_axis, normalize_or(across, Vec3{0})));
    const float excess = sideways * smoothstep(0.02F * leg_, 0.2F * leg_, std::abs(sideways));
    if (excess == 0 || body.spine.empty()) return;
    pose.turns[body.hips] =
        axis_angle(y_axis, std::clamp(excess / glm::length(across), -max_swing, max_swing)) *
        pose.turns[body.hips];
    to_.place_joints(pose);
  }

  static void shift_body(BodyPose& pose, Vec3 shift) {
    for (Vec3& place : pose.places) place += shift;
  }

  Clearance source_clearance(size_t frame) const {
    const auto [lower, upper, hands] = source_bodies_[frame];
    const float scale = to_target_.largest_scale();
    return {lower * scale - body_floor_, upper * scale - body_floor_, hands * scale - floor_};
  }
  float source_height(size_t frame, size_t side) const {
    return std::min(source_points_[frame][side][0].y, source_points_[frame][side][1].y);
  }
  float lift(size_t frame, size_t side) const { return source_height(frame, side) - floor_; }

  std::vector<Vec3> find_offsets(size_t side) const {
    std::vector<Vec3> slips;
    std::vector<bool> holds = planted_[side];
    for (size_t f = 0; f + 1 < frames_.count; ++f) {
      Vec3 slip{0};
      float total = 0;
      // The foot turns on whichever of the heel and the toes is lower, and stiller.
      for (size_t point = 0; point < 2; ++point) {
        const Vec3 from = source_points_[f][side][point];
        const Vec3 to = source_points_[f + 1][side][point];
        const float above = (std::min(from.y, to.y) -
                             std::min(source_height(f, side), source_height(f + 1, side))) /
                            leg_;
        const float pace = glm::length(to - from) / (frames_.seconds * leg_);
        const float weight = 1 / ((6e-3F + above * above) * (8e-3F + pace * pace));
        slip += horizontal(target_points_[f + 1][side][point] - target_points_[f][side][point] -
                           (to - from)) *
                weight;
        total += weight;
      }
      slips.push_back(slip / total);
    }
    const size_t count = slips.size();
    // A loop is solved among copies of itself, so that its ends still meet.
    const size_t before =
        frames_.loops && count > 0 && count < 100'000 ? std::min<size_t>(2 + 2000 / count, 40) : 0;
    for (size_t i = 0; i < 2 * before * count; ++i) {
      slips.push_back(slips[i]);
      holds.push_back(holds[i]);
    }
    const std::vector<Vec4> offsets = cancel(slips, holds, std::max(frames_.seconds, 1e-6F));
    const auto first = offsets.begin() + static_cast<ptrdiff_t>(before * count);
    return {first, first + static_cast<ptrdiff_t>(count + 1)};
  }

  const Performer& source_;
  const Performer& target_;
  const Figure& to_;
  const Affine& to_target_;
  const Frames& frames_;
  float leg_;
  std::vector<Sole> sources_;
  std::vector<Sole> targets_;
  /// For each frame. The source's points are in the character's space.
  std::vector<SolePoints> source_points_;
  std::vector<SolePoints> target_points_;
  std::vector<Clearance> source_bodies_;
  /// For each side, whether the source has that foot planted in each step between two frames.
  std::array<std::vector<bool>, 2> planted_;
  /// The heights of the ground under the source's feet and under its body, at the character's
  /// scale.
  float floor_ = 0;
  float body_floor_ = 0;
};

}  // namespace

void plant(const Performer& from, const Performer& to, const Affine& to_target,
           const Frames& frames, const std::function<void(BodyPose, float)>& take) {
  Planter(from, to, to_target, frames).run(take);
}

}  // namespace sinew::retarget
