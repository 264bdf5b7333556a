#include "locomotion/grounding/foot.hpp"

#include "locomotion/roles/clip_study.hpp"

namespace sinew::detail {
namespace {

using lanes::one::approach;
using lanes::one::splat;
using Cue = FootCue::Kind;

// Lengths are in legs.
/// A foot that stands this far or this far round from its place takes a step of its own.
constexpr float max_standing_offset = 0.08F, max_standing_yaw = radians(22);
/// Beyond these it does so even in a gait, and is dragged round.
constexpr float max_locked_offset = 0.5F, max_locked_yaw = radians(50);
/// Such a step is as quick and as low as a person's shuffle.
constexpr float own_step_seconds = 0.3F, own_step_lift = 0.06F;
/// Under a body that goes at less than the first of these legs a second, a foot gets out of a stair
/// at the second, and does not jump out.
constexpr float max_spot_speed = 0.3F, max_unforeseen_rise = 1.5F;
/// A foothold is found again when its aim has moved this far, but not this soon before the landing.
constexpr float max_aim_drift = 0.07F, min_replan_seconds = 0.1F;
/// A foot that lands this far from its foothold takes the ground where it is.
constexpr float max_landing_miss = 0.1F;
/// No offset is hurried to its goal in less than these seconds, or at over so many legs a second
/// squared.
constexpr float min_horizon = 0.06F, max_acceleration = 110;
/// It looks so many seconds ahead for edges, and clears them by this much.
constexpr float look_seconds = 0.12F, edge_clearance = 0.025F;
/// It counts on at most this share of the lift that the animation now gives it, which may soon be
/// less.
constexpr float max_trusted_lift = 0.6F;
/// Ground is rough if a new plane is further than this from the foot.
constexpr float max_gentle_change = 0.06F;
/// A foothold is at least this far from an edge.
constexpr float last_edge = 0.07F;
/// It slows so as to stay these seconds away from a riser that it is not yet above.
constexpr float riser_seconds = 0.09F;
/// A face is a riser if its normal has less Y than this.
constexpr float max_riser_normal = 0.5F;
/// In the middle of a swing a foot is at least this high, and does not scuff.
constexpr float min_swing_height = 0.022F;
/// A sole may be this far in the ground, since its shape is only roughly known.
constexpr float max_sink = 0.004F;
/// A heel or a ball that is this much higher than the other is off the ground.
constexpr float max_flat_lift = 0.02F;

Vec3 offset_of(const Footing& foot) { return {foot.lock.x.value, 0, foot.lock.z.value}; }
/// Is within a thousandth of `yaw_by` up to the max yaw of a lock.
Quat small_yaw(float radians) {
  const float sine = radians / 2 * (1 - radians * radians / 24);
  return {std::sqrt(std::max(1 - sine * sine, 0.0F)), 0, sine, 0};
}
Vec3 rate_of(const Footing& foot) { return {foot.lock.x.rate, 0, foot.lock.z.rate}; }
void set_offset(Vec3 offset, Vec3 rate, Footing& foot) {
  foot.lock = {{offset.x, rate.x}, {offset.z, rate.z}};
}

/// One step of one foot.
class FootMover {
 public:
  FootMover(const FootStep& step, const Sole& sole, const LegPose& pose, Vec3 pivot, Footing& foot)
      : terrain_(step.terrain),
        step_(step),
        sole_(sole),
        pose_(pose),
        foot_(foot),
        swing_(foot.swing),
        pivot_(pivot),
        leg_(terrain_.leg),
        seconds_(step.seconds) {
    foot.hold.at -= step.moved;
    for (Vec3& point : foot.last) point -= horizontal(step.moved);
    velocity_ = horizontal(pose.middle + step.moved - foot.last_middle) / seconds_ + rate_of(foot);
  }

  PlacedFoot run(const FootCue& given, bool may_step) {
    const bool guessed = given.kind == Cue::unknown;
    const std::optional<FootCue> own = guessed ? guess_cue() : own_step(given, may_step);
    const FootCue& cue = own ? *own : given;
    float lift = 0;
    if (cue.kind == Cue::swinging || cue.kind == Cue::airborne) {
      cue.kind == Cue::airborne ? fly() : plan(cue, guessed);
      swing(cue, guessed);
      const float arc = 4 * swing_.progress * (1 - swing_.progress);
      lift = cue.lift * arc * std::sqrt(arc * (2 - arc));
      if (!guessed && cue.kind == Cue::swinging)
        lift += std::max(min_swing_height * leg_ * arc * (2 - arc) - std::max(pose_.middle.y, 0.0F),
                         0.0F);
    } else {
      stand(cue.seconds < 0 && !foot_.planted &&
                    std::min({foot_.last[0].y, foot_.last[1].y, foot_.last[2].y}) >
                        max_flat_lift * leg_ / 2
                ? std::min(-cue.seconds / seconds_, 1.0F)
                : 1,
            cue.added_turn);
    }
    swing_.flies = cue.kind == Cue::airborne;
    foot_.last = points_;
    foot_.last_middle = pose_.middle;
    foot_.last_ahead = pose_.ahead;
    const Vec3 offset = offset_of(foot_) + y_axis * (foot_.hold.height_at(middle()) +
                                                     foot_.above.value + sunk() + lift);
    const auto place = [&](size_t p) {
      return Vec3{points_[p].x, pose_.middle.y + tilted_[p], points_[p].z} + offset;
    };
    return {pose_.middle + turn_ * (pose_.ankle - pose_.middle) + offset,
            {place(0), place(1), place(2)},
            turn_,
            foot_.planted ? 0
                          : std::max(lift + (floor_ ? foot_.above.value - *floor_ - max_sink * leg_
                                                    : pose_.middle.y),
                                     0.0F)};
  }

 private:
  Vec3 middle() const { return horizontal(pose_.middle) + offset_of(foot_); }
  /// Returns how far it is raised for the animation's own sinking into the floor.
  float sunk() const { return std::max(-pose_.middle.y - max_sink * leg_, 0.0F); }
  /// Returns the height of a point of the sole.
  float height_of(size_t point) const {
    return foot_.hold.height_at(middle()) + foot_.above.value + sunk() + pose_.middle.y +
           tilted_[point];
  }

  /// The points keep the animation's heights, which are over the tilted plane.
  void turn_sole() {
    turn_ = tilt_of(foot_.normal) * small_yaw(foot_.yaw.value);
    for (size_t p = 0; p < points_.size(); ++p) {
      const Vec3 arm = turn_ * (pose_.sole[p] - pose_.middle);
      points_[p] = {pose_.middle.x + arm.x, pose_.sole[p].y, pose_.middle.z + arm.z};
      tilted_[p] = arm.y;
    }
  }

  FootCue guess_cue() {
    turn_sole();
    swing_.own = false;
    const float speed = glm::length(contact_motion(foot_.last, points_, leg_)) / (seconds_ * leg_);
    if (speed < lanes::one::lock_body_speed &&
        lanes::one::seems_planted(foot_.planted, std::min(pose_.sole[0].y, pose_.sole[1].y) / leg_,
                                  speed, glm::length(offset_of(foot_)) / leg_))
      return {Cue::planted};
    return {Cue::swinging, lanes::one::free_foot_horizon,
            middle() + clamp_length(velocity_ * look_seconds, leg_ / 2), pose_.ahead};
  }

  /// Returns a cue for a step that the animation lacks, if it needs one.
  std::optional<FootCue> own_step(const FootCue& cue, bool may_step) {
    if (cue.kind == Cue::swinging || cue.kind == Cue::airborne) {
      swing_.own = false;
      return std::nullopt;
    }
    const bool stands = cue.kind == Cue::standing;
    const float astray = glm::distance(offset_of(foot_), foot_.shift) / leg_;
    if (foot_.planted && may_step &&
        (astray > (stands ? max_standing_offset : max_locked_offset) ||
         (stands && std::abs(foot_.yaw.value) > max_standing_yaw))) {
      swing_.own = true;
      swing_.seconds = own_step_seconds;
    }
    // A swing that a stop has cut short is finished.
    swing_.own = (swing_.own || (stands && !foot_.planted)) && swing_.seconds > seconds_;
    if (!swing_.own) return std::nullopt;
    return FootCue{
        Cue::swinging, swing_.seconds - seconds_, horizontal(pose_.middle), pose_.ahead, Vec3{0},
        Vec3{0},       own_step_lift * leg_};
  }

  /// Changes its plane, and keeps the foot and the body as they are and as they move.
  void rebase(const Foothold& hold) {
    foot_.above.value += foot_.hold.height_at(middle()) - hold.height_at(middle());
    foot_.above.rate += foot_.hold.rise_over(velocity_) - hold.rise_over(velocity_);
    foot_.support += foot_.hold.height_at(pivot_) - hold.height_at(pivot_);
    swing_.rough = swing_.rough || !terrain_.continues(foot_.hold, hold) ||
                   std::abs(foot_.above.value) > max_gentle_change * leg_;
    foot_.hold = hold;
  }

  void fly() {
    // It goes with the body.
    if (!swing_.flies) {
      rebase({y_axis * (step_.body_height - step_.moved.y)});
      foot_.above.rate = 0;
    }
    foot_.hold = {y_axis * step_.body_height};
    foot_.shift = Vec3{0};
    foot_.support = 0;
    foot_.planted = false;
    swing_.rough = true;
  }

  void plan(const FootCue& cue, bool guessed) {
    const bool lifts = std::exchange(foot_.planted, false) || swing_.flies;
    if (lifts) swing_ = {.own = swing_.own, .rough = swing_.flies};
    const float drift = glm::distance(horizontal(foot_.hold.at) - foot_.shift, cue.aim);
    if (!lifts && (drift < max_aim_drift * leg_ * std::max(1.0F, cue.seconds / look_seconds) ||
                   cue.seconds < min_replan_seconds)) {
      // Among edges the foothold stays, though its aim drifts.
      if (swing_.rough && !guessed)
        settled_ = clamp_length(horizontal(foot_.hold.at) - cue.aim - foot_.shift,
                                max_locked_offset * leg_ / 2);
      return;
    }
    const Vec3 aim = cue.aim + y_axis * (foot_.hold.height_at(middle()) + foot_.above.value);
    rebase(guessed ? terrain_.under(aim, cue.ahead, sole_)
                   : terrain_.find_foothold(cue.aim, cue.ahead, sole_, foot_.hold));
    const bool was_shifted = foot_.shift != Vec3{0};
    swing_.span = glm::distance(horizontal(foot_.hold.at), middle());
    swing_.fall = foot_.above.value;
    foot_.shift = horizontal(foot_.hold.at) - cue.aim;
    swing_.rough = swing_.rough || was_shifted || foot_.shift != Vec3{0};
    if (swing_.rough && !guessed)
      swing_.profile = terrain_.survey(
          middle() + y_axis * (foot_.hold.height_at(middle()) + swing_.fall), foot_.hold, sole_);
  }

  void swing(const FootCue& cue, bool guessed) {
    const bool timed = cue.kind == Cue::swinging && !guessed;
    swing_.seconds = timed ? cue.seconds : lanes::one::free_foot_horizon;
    const float horizon = std::max(swing_.seconds + seconds_, min_horizon);
    const float share = std::min(seconds_ / (swing_.seconds + seconds_), 1.0F);
    swing_.progress += (1 - swing_.progress) * share;
    foot_.support -= foot_.support * share;
    foot_.normal = glm::normalize(
        glm::mix(foot_.normal, foot_.hold.normal, std::min(seconds_ / (horizon / 2), 1.0F)));
    foot_.yaw = approach(foot_.yaw, {0, 0}, horizon, seconds_);
    const Vec3 before = offset_of(foot_);
    const Vec3 rate_before = rate_of(foot_);
    const Vec3 goal = clamp_length(cue.lead + foot_.shift + settled_, max_locked_offset * leg_);
    if (const float first_half = horizon * (0.5F - swing_.progress) / (1 - swing_.progress);
        timed && !swing_.rough && !swing_.own && first_half > 0 && horizon > 2 * min_horizon) {
      // Half way, it passes the body just as the animation's foot does.
      foot_.lock.release(splat(Vec3{0}), splat((goal - before) / horizon),
                         std::max(first_half, min_horizon), seconds_);
    } else {
      foot_.lock.release(splat(goal), splat(cue.drift), horizon, seconds_);
    }
    // When the steering changes its mind, a foot lands short rather than whip across.
    if (const Vec3 change = rate_of(foot_) - rate_before;
        glm::length(change) > max_acceleration * leg_ * seconds_) {
      const Vec3 rate = rate_before + clamp_length(change, max_acceleration * leg_ * seconds_);
      set_offset(before + (rate_before + rate) * (seconds_ / 2), rate, foot_);
    }
    turn_sole();
    if (!swing_.rough) {
      foot_.above = approach(foot_.above, {0, 0}, horizon, seconds_);
      return;
    }
    if (timed) {
      follow_profile();
    } else if (!look_ahead()) {
      return;
    }
    keep_off_risers(before, timed ? glm::distance(horizontal(foot_.hold.at), middle()) : HUGE_VALF);
    floor_ = std::max({needed_height(0, Vec3{0}), needed_height(1, Vec3{0}),
                       needed_height(2, Vec3{0})}) -
             max_sink * leg_;
    // An action on the spot can sweep a foot into a stair from the side, with no warning.
    if (guessed && glm::length(step_.moved) < max_spot_speed * leg_ * seconds_)
      floor_ = std::min(*floor_, foot_.above.value + max_unforeseen_rise * leg_ * seconds_);
    if (foot_.above.value < *floor_) foot_.above = {*floor_, std::max(foot_.above.rate, 0.0F)};
  }

  /// Takes it along a ramp to its foothold, and over whatever the animation's own lift does not
  /// clear.
  void follow_profile() {
    const Vec3 way = horizontal(foot_.hold.at) - middle();
    const float left = glm::length(way);
    // It covers the rest of the way in the time that is left, and slows as it arrives.
    const auto left_after = [&](float seconds) {
      const float u = saturate(seconds / std::max(swing_.seconds, seconds_));
      return std::max(
          hermite(left, -glm::dot(velocity_, normalize_or(way, Vec3{0})) * swing_.seconds, 0.0F,
                  0.0F, u),
          0.0F);
    };
    const float lift = std::max(pose_.middle.y, 0.0F) *
                       std::min(swing_.seconds / (4 * look_seconds), max_trusted_lift);
    const auto height_with = [&](float distance) {
      const float share = saturate(distance / std::max(swing_.span, leg_ / 100));
      const float place = (1 - share) * static_cast<float>(swing_.profile.size() - 1);
      const size_t knot = std::min(static_cast<size_t>(place), swing_.profile.size() - 2);
      const float ground = glm::mix(swing_.profile[knot], swing_.profile[knot + 1],
                                    place - static_cast<float>(knot));
      return std::max(
          swing_.fall * share,
          ground + edge_clearance * leg_ * saturate(distance / (last_edge * leg_)) - lift);
    };
    const float soon = left_after(look_seconds);
    // It comes down only once it is past the last edge, and slows in time to stay over that.
    const bool before_edge =
        left > last_edge * leg_ && swing_.profile.back() > edge_clearance * leg_;
    const float over_edge = before_edge ? swing_.profile.back() + edge_clearance * leg_ - lift : 0;
    const float was = foot_.above.value;
    foot_.above = approach(
        foot_.above,
        soon < last_edge * leg_
            ? lanes::one::Spring{over_edge, 0}
            : lanes::one::Spring{height_with(soon), (height_with(left_after(1.5F * look_seconds)) -
                                                     height_with(left_after(look_seconds / 2))) /
                                                        look_seconds},
        look_seconds, seconds_);
    if (const float max_rate = std::max(was - over_edge, 0.0F) / (min_horizon / 2 + seconds_);
        before_edge && foot_.above.rate < -max_rate)
      foot_.above = {was - max_rate * seconds_, -max_rate};
  }

  /// Takes it over the ground just ahead, where nothing says how it will go on. Returns whether
  /// that is near.
  bool look_ahead() {
    const Vec3 ahead = velocity_ * look_seconds;
    const float needed = std::max(needed_height(0, Vec3{0}), needed_height(2, ahead));
    foot_.above = approach(foot_.above, {std::max(needed, 0.0F), 0}, look_seconds, seconds_);
    return needed > foot_.above.value - terrain_.step_height;
  }

  /// Returns how high over the plane of its foothold the foot must be for a point to be out of the
  /// ground, once it has gone on by `ahead`.
  float needed_height(size_t point, Vec3 ahead) const {
    const Vec3 place = horizontal(points_[point]) + offset_of(foot_) + ahead +
                       y_axis * (height_of(point) + foot_.hold.rise_over(ahead));
    const std::optional<Foothold> ground = terrain_.near(place, 2 * terrain_.step_height);
    return foot_.above.value + (ground ? ground->at.y - place.y : -2 * terrain_.step_height);
  }

  /// Holds the foot back while a riser is in the way of its heel or its tip, within the distance
  /// that it has left to go.
  void keep_off_risers(Vec3 offset_before, float left) {
    for (const size_t point : {0U, 2U}) {
      const Vec3 was = horizontal(foot_.last[point]) + offset_before;
      const Vec3 gone = horizontal(points_[point]) + offset_of(foot_) - was;
      if (gone == Vec3{0}) continue;
      const float steps =
          1 + std::min(riser_seconds * (1 - swing_.progress) / seconds_, left / glm::length(gone));
      const Vec3 way =
          gone * steps + y_axis * (foot_.hold.rise_over(gone) * steps +
                                   std::max(foot_.above.rate, 0.0F) * seconds_ * (steps - 1));
      const float height = height_of(point) - foot_.hold.rise_over(gone) + 2 * max_sink * leg_;
      const std::optional<WorldHit> hit = terrain_.ray(was + y_axis * height, way);
      // From just inside a tread, the ray meets faces that are no risers.
      if (!hit || std::abs(hit->normal.y) > max_riser_normal ||
          needed_height(point, horizontal(way) * hit->fraction - gone -
                                   hit->normal * (edge_clearance * leg_)) <
              needed_height(point, -gone) + edge_clearance * leg_)
        continue;
      const Vec3 outward = normalize_or(horizontal(hit->normal), Vec3{0});
      const Vec3 back = outward * (std::max(-glm::dot(gone, outward), 0.0F) * (1 - hit->fraction));
      set_offset(offset_of(foot_) + back, rate_of(foot_) + back / seconds_, foot_);
    }
  }

  /// `down` is the share of the step for which it has been on the ground.
  void stand(float down, std::optional<float> added_turn) {
    if (!std::exchange(foot_.planted, true) &&
        glm::distance(middle(), horizontal(foot_.hold.at)) > max_landing_miss * leg_)
      rebase(
          terrain_.under(middle() + y_axis * (foot_.hold.height_at(middle()) + foot_.above.value),
                         pose_.ahead, sole_));
    // A flat foot is kept from turning at all. One on its heel or its toes pivots as the clip has
    // it.
    const float flat =
        saturate(2 - std::abs(pose_.sole[0].y - pose_.sole[1].y) * 2 / (max_flat_lift * leg_));
    const float own_turn = glm::cross(foot_.last_ahead, pose_.ahead).y;
    const float yaw =
        std::clamp(foot_.yaw.value -
                       glm::mix(added_turn ? *added_turn * seconds_ : step_.turned, own_turn, flat),
                   -max_locked_yaw, max_locked_yaw);
    foot_.yaw = {sole_.half_length > 0 ? yaw : 0, 0};
    const float share = std::min(seconds_ / min_horizon, 1.0F);
    foot_.normal = glm::normalize(glm::mix(foot_.normal, foot_.hold.normal, share));
    foot_.support -= foot_.support * share;
    foot_.above =
        approach(foot_.above, {0, 0},
                 foot_.above.value > edge_clearance * leg_ ? look_seconds : min_horizon, seconds_);
    if (foot_.above.value < 0) foot_.above = {0, 0};
    turn_sole();
    foot_.lock.hold(splat(contact_motion(foot_.last, points_, leg_) * down -
                          rate_of(foot_) * ((1 - down) * seconds_)),
                    seconds_);
    if (!swing_.rough) return;
    back_out_of_risers();
    // Across a crease, or until its sole has taken the slope, an end would be in the ground.
    const float floor =
        std::max(needed_height(0, Vec3{0}), needed_height(2, Vec3{0})) - 2 * max_sink * leg_;
    if (floor > foot_.above.value && floor < foot_.above.value + max_landing_miss * leg_)
      foot_.above = {floor, 0};
  }

  /// A foot that turns where it stands, or has landed amiss, may have an end in a riser.
  void back_out_of_risers() {
    for (const size_t point : {0U, 2U}) {
      const Vec3 from = middle() + y_axis * (foot_.hold.height_at(middle()) + foot_.above.value +
                                             edge_clearance * leg_);
      const Vec3 reach = horizontal(points_[point] - pose_.middle);
      const Vec3 way =
          reach + y_axis * (foot_.hold.rise_over(reach) + std::max(points_[point].y, 0.0F));
      const std::optional<WorldHit> hit = reach != Vec3{0} ? terrain_.ray(from, way) : std::nullopt;
      if (hit && std::abs(hit->normal.y) < max_riser_normal)
        set_offset(offset_of(foot_) -
                       horizontal(hit->normal) * (glm::dot(way, hit->normal) * (1 - hit->fraction)),
                   rate_of(foot_), foot_);
    }
  }

  const Terrain& terrain_;
  const FootStep& step_;
  const Sole& sole_;
  const LegPose& pose_;
  Footing& foot_;
  Footing::Swing& swing_;
  Vec3 pivot_;
  float leg_;
  float seconds_;
  /// The foot's turn from the animation's, and its sole with that.
  Quat turn_;
  std::array<Vec3, 3> points_;
  /// The heights of those points over its lowest.
  std::array<float, 3> tilted_;
  Vec3 velocity_;
  /// What keeps it on its foothold, beyond `Footing::shift`.
  Vec3 settled_{0};
  /// Among edges, the lowest that `Footing::above` may be.
  std::optional<float> floor_;
};

}  // namespace

Footing start_foot(const Terrain& terrain, const Sole& sole, const LegPose& pose,
                   const FootCue& cue) {
  const Vec3 middle = horizontal(pose.middle);
  Footing foot{.hold = cue.kind == Cue::airborne ? Foothold{middle}
                       : cue.kind == Cue::standing
                           ? terrain.find_foothold(middle, pose.ahead, sole, {})
                           : terrain.under(middle, pose.ahead, sole),
               .last = pose.sole,
               .last_middle = pose.middle,
               .last_ahead = pose.ahead};
  foot.shift = horizontal(foot.hold.at) - middle;
  foot.swing.rough = foot.shift != Vec3{0};
  set_offset(foot.shift, Vec3{0}, foot);
  foot.normal = foot.hold.normal;
  return foot;
}

PlacedFoot step_foot(const FootStep& step, const Sole& sole, const LegPose& pose,
                     const FootCue& cue, bool may_step, Vec3 pivot, Footing& foot) {
  return FootMover(step, sole, pose, pivot, foot).run(cue, may_step);
}

}  // namespace sinew::detail
