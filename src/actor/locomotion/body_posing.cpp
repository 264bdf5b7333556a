#include "actor/locomotion/body_posing.hpp"

#include "actor/locomotion/jump.hpp"
#include "actor/locomotion/leg_limiter.hpp"
#include "constraints/lanes/legs-inl.hpp"
#include "math/lanes/matrix-inl.hpp"
#include "sinew/constraints/ik.hpp"

namespace sinew::detail {
namespace {

/// A foot that an action wants elsewhere steps there, and does not slide.
Transform stepped(const Transform& from, const Transform& to, float share, float max_stride) {
  const float stride =
      std::min(glm::length(horizontal(to.translation - from.translation)), max_stride);
  return {
      glm::mix(from.translation, to.translation, share) + y_axis * (stride * share * (1 - share)),
      slerp(from.rotation, to.rotation, share)};
}

/// A foot that passes under its hip is carried lower than the gait would lift it, to leave the knee
/// room. `ankle` is the way from the hip, and all lengths are shares of the leg's.
float lift_to_give_up(Vec3 ankle, float lift) {
  const float excess = ankle.y + 0.45F - 0.6F * (ankle.x * ankle.x + ankle.z * ankle.z);
  const float spare = 0.7F * lift;
  return excess > 0 && spare > 0 ? excess * spare / std::sqrt(excess * excess + spare * spare) : 0;
}

}  // namespace

Transform model_to_ground(const LocomotionData& data, const LocomotionState& state) {
  return {y_axis * (state.carriage.rise.value - data.floor),
          yaw_by(state.steering.heading.value) * glm::conjugate(data.biped.front)};
}

BodyPosing::BodyPosing(const LocomotionData& data, const Terrain& terrain, LocomotionState& state,
                       Poser poser)
    : data_(data), biped_(data.biped), terrain_(terrain), state_(state), poser_(poser) {
  const Transform placement = model_to_ground(data, state);
  turn_ = placement.rotation;
  origin_ = placement.translation;
}

[[gnu::flatten]] void BodyPosing::pose_trunk(const Stride& stride) {
  const float own = 1 - state_.carriage.action;
  const float air = air_weight(state_.jump);
  const float moving = saturate(state_.gait.moving.value);
  const float hips = (poser_.position(biped_.legs[0].leg.joints[0]).y +
                      poser_.position(biped_.legs[1].leg.joints[0]).y) /
                     2;
  const float standing = data_.gaits[0].hips;
  const float bounce = hips - glm::mix(standing, stride.hips, moving);
  // The capsule does the rising of a jump, so the clip's own is taken out.
  const float sink =
      own * ((1 - air) * (state_.carriage.crouch.value + (1 - stride.bounce) * moving * bounce) +
             smoothstep(0, 0.5F, air) * std::max(hips - standing, 0.0F));
  const float yaw = own * (1 - air) * pelvis_yaw(state_.gait);
  const Vec3 climbing = normalize_or(state_.steering.velocity, Vec3{0}) *
                        (0.2F * moving * moving * std::max(state_.gait.grade.value, 0.0F));
  const Vec3 lean = glm::conjugate(turn_) * (lean_of(state_.steering) + climbing) * own;
  const Quat tilt = tilt_of(glm::normalize(y_axis + lean));
  const Quat turn = tilt * yaw_by(yaw);
  const Vec3 pivot = poser_.position(biped_.hips);

  const Skeleton& skeleton = poser_.skeleton();
  poser_.edit([&](LocalPose& local, const ModelPose& model) {
    const auto change = [&](size_t joint, Quat by, Vec3 shift) {
      const int parent = skeleton.parents()[joint];
      const Affine above =
          parent == no_parent ? Affine{} : model.joints[static_cast<size_t>(parent)];
      Transform own_place = local.joint(joint);
      own_place.rotation = to_quat(turn_locally(lanes::one::splat(above), lanes::one::splat(by),
                                                lanes::one::splat(own_place.rotation)));
      if (shift != Vec3{0}) own_place.translation += inverse(above).vector(shift);
      local.set_joint(joint, own_place);
    };
    for (const size_t top : biped_.tops) {
      const Vec3 arm = model.joints[top].translation() - pivot;
      change(top, turn, turn * arm - arm - y_axis * sink);
    }
    // The spine gives the pelvis's turn back, so that the head still faces ahead.
    if (yaw == 0 || biped_.spine.empty()) return;
    const Quat back = yaw_by(-0.9F * yaw / static_cast<float>(biped_.spine.size()));
    for (const size_t joint : biped_.spine) change(joint, back, Vec3{0});
  });
}

void BodyPosing::ground_action(float seconds) {
  Carriage& carriage = state_.carriage;
  const float weight = carriage.action * (1 - air_weight(state_.jump));
  if (!(weight > 0)) {
    carriage.action_feet = {};
    return;
  }
  const std::array legs{biped_.legs[0].leg, biped_.legs[1].leg};
  const auto ground = [this](Vec3 point) {
    Ground found = terrain_.around(horizontal(point));
    found.height -= data_.floor;
    return found;
  };
  solve(poser_, FootPlacement{legs, biped_.hips, to_affine({origin_, turn_}), ground, true, weight},
        carriage.action_feet, seconds);
}

/// Returns the ankle's position and the foot's rotation, in ground space.
Transform BodyPosing::posed_foot(size_t side) const {
  const BipedLeg& leg = biped_.legs[side];
  const size_t ankle = leg.leg.joints[2];
  return {origin_ + turn_ * poser_.position(ankle),
          turn_ * poser_.rotation(ankle) * glm::conjugate(leg.ankle_in_foot)};
}

std::array<FootPose, 2> BodyPosing::posed_feet() const {
  std::array<FootPose, 2> feet;
  for (const size_t side : both_sides) {
    const Transform foot = posed_foot(side);
    feet[side] = biped_.legs[side].sole.read(foot.translation, foot.rotation);
  }
  return feet;
}

/// A leg that is too short for its foothold goes up on its toes.
Transform BodyPosing::planned_foot(size_t side, float pitch, Vec3 hip, float reach) {
  const Sole& sole = biped_.legs[side].sole;
  Footstep& step = state_.feet[side];
  const Quat tilt = tilt_of(step.now.normal);
  const float lever = sole.ball.z - sole.ankle.z;
  if (const float steepness = saturate(state_.gait.steepness.value); pitch > 0 && steepness > 0) {
    // On stairs the heel is not kicked up, or on a short leg it would come to the hip.
    const float headroom = hip.y - 0.35F * reach - (step.now.at.y + step.lift + sole.ankle.y);
    const float max_pitch = radians(15) + 1.3F * std::max(headroom, 0.0F) / lever;
    pitch = glm::mix(
        pitch, 0.7F * pitch * max_pitch / std::sqrt(max_pitch * max_pitch + 0.5F * pitch * pitch),
        steepness);
  }
  FootPose pose{step.now.at + y_axis * step.lift, step.now.yaw, pitch};
  Transform foot = sole.place(pose, tilt);
  if (const float drop = lift_to_give_up((foot.translation - hip) / reach, step.lift / reach);
      drop > 0) {
    for (float* height : {&step.lift, &pose.base.y, &foot.translation.y}) *height -= drop * reach;
  }
  const float short_by = glm::distance(foot.translation, hip) - 0.985F * reach;
  const float room = radians(55) - pitch;
  if (short_by <= 0 || room <= 0) return foot;
  // On level ground, a foot that is ahead lands on its heel.
  const Vec3 ahead = foot.translation - hip;
  const float behind =
      smoothstep(0.15F * reach, -0.1F * reach, glm::dot(ahead, yaw_by(pose.yaw) * z_axis));
  const float more = short_by / lever * std::max(behind, saturate(-2 * state_.gait.grade.value));
  pose.pitch += more * room / std::sqrt(more * more + room * room);
  return sole.place(pose, tilt);
}

void BodyPosing::keep_out_of_ground(size_t side, Transform& foot, float seconds) {
  Damped& raise = state_.carriage.legs[side].raise;
  float depth = 0;
  if (state_.jump.air > 0) {
    const Sole& sole = biped_.legs[side].sole;
    const Vec3 ahead = state_.steering.velocity * (0.04F * air_weight(state_.jump));
    const float air = air_weight(state_.jump);
    // The foot slows over the last of its fall.
    const float cushion = 0.1F * biped_.leg * air + 1e-6F;
    for (const float end :
         {-sole.half_length, glm::mix(sole.ball.z, sole.half_length, std::min(3 * air, 1.0F))}) {
      const Vec3 point = foot.translation + foot.rotation * (z_axis * end - sole.ankle);
      const std::optional<Ground> ground = terrain_.near(point + ahead, data_.capsule.step_height);
      if (!ground) continue;
      const float under = ground->height - point.y;
      const float near = std::max(under + cushion, 0.0F);
      depth = std::max(depth, under > cushion ? under : near * near / (4 * cushion));
    }
  }
  // It keeps up with a landing, but does not jump onto a step.
  const float at_once = std::min(
      depth,
      raise.value + std::max(3.5F * data_.scale, -1.3F * state_.carriage.rise.rate) * seconds);
  raise.follow(depth, 0.025F, seconds);
  raise.value = std::max(raise.value, at_once);
  foot.translation.y += raise.value;
}

Vec3 BodyPosing::fit_to_leg(size_t side, Vec3 way, float length, float reach, float seconds) {
  // The heel stays away from the hip, where the knee would swing about wildly.
  const float across = glm::length(horizontal(way)) / length;
  way.y = std::min(way.y,
                   (1.2F * across * across - 0.33F + 0.08F * state_.gait.steepness.value) * length);
  // A knee slows as it straightens, and does not snap.
  const auto bend_at = [&](float distance) {
    return std::sqrt(std::max(1 - distance * distance / (length * length), 0.0F));
  };
  float& bend = state_.carriage.legs[side].bend;
  const float min_bend = damp(std::min(bend, 0.6F), bend_at(reach), 0.022F, seconds);
  way = to_vec3(within_reach(lanes::one::splat(way),
                             std::min(reach, length * std::sqrt(1 - min_bend * min_bend))));
  bend = bend_at(glm::length(way));
  return way;
}

/// Toes that would go into the ground lie flat on it.
void BodyPosing::bend_toes(size_t side, const Transform& foot, float weight) {
  const BipedLeg& leg = biped_.legs[side];
  if (!leg.leg.toe || !(weight > 0)) return;
  // A clip made on another skeleton may have the toe joint lower than this sole does.
  const Vec3 ball = poser_.position(leg.leg.joints[2]) +
                    glm::conjugate(turn_) * foot.rotation * (leg.sole.ball - leg.sole.ankle);
  if (glm::distance(ball, poser_.position(*leg.leg.toe)) > 1e-3F * biped_.leg)
    solve(poser_, CopyTransform{.joint = *leg.leg.toe, .position = ball, .weight = weight});
  const Footstep& step = state_.feet[side];
  const Vec3 axis = foot.rotation * x_axis;
  const Vec3 flat = glm::cross(axis, step.now.normal);
  const Vec3 ahead =
      turn_ * (poser_.rotation(*leg.leg.toe) * (glm::conjugate(leg.toe_in_foot) * z_axis));
  const float pitch = angle_of(glm::dot(glm::cross(flat, ahead), axis), glm::dot(flat, ahead));
  const float allowed =
      std::max(step.lift - 0.06F * biped_.leg, 0.0F) / (leg.sole.half_length - leg.sole.ball.z);
  if (pitch > allowed)
    poser_.turn(
        std::array{*leg.leg.toe},
        turn_by(glm::conjugate(turn_) * axis, weight * std::max(allowed - pitch, -radians(95))));
}

[[gnu::flatten]] void BodyPosing::pose_leg(size_t side, float free, float seconds) {
  const BipedLeg& leg = biped_.legs[side];
  const auto [thigh, knee, ankle] = leg.leg.joints;
  const Transform posed = posed_foot(side);
  const Vec3 hip = origin_ + turn_ * poser_.position(thigh);
  const float upper = glm::distance(poser_.position(thigh), poser_.position(knee));
  const float lower = glm::distance(poser_.position(knee), poser_.position(ankle));
  const float length = upper + lower;
  // A knee snaps as it comes quite straight, unless the clip has it so.
  const float reach = std::max(0.99F * length, glm::distance(hip, posed.translation));

  Transform foot = posed;
  float twist = 0;
  if (free < 1) {
    // The foot keeps its pitch against the ground, however the body leans.
    const Quat upright = glm::conjugate(tilt_of(glm::normalize(y_axis + lean_of(state_.steering))));
    const FootPose own = leg.sole.read(posed.translation, upright * posed.rotation);
    const Transform planned = planned_foot(side, own.pitch, hip, reach);
    foot = free > 0 ? stepped(planned, posed, free, 0.35F * length) : planned;
    // The knee goes half of the way round with the foot.
    twist = (1 - free) * 0.6F * (yaw_by(state_.feet[side].now.yaw - own.yaw) * z_axis).x;
  }
  keep_out_of_ground(side, foot, seconds);

  const Vec3 from = poser_.position(thigh);
  LegLimiter limiter(data_, state_, side, upper, lower, seconds);
  const Vec3 fitted = fit_to_leg(side, foot.translation - hip, length, reach, seconds);
  foot.rotation = limiter.limit_foot(foot.rotation);
  const Vec3 way =
      glm::conjugate(turn_) * glm::mix(fitted, foot.translation - hip, state_.carriage.action);
  // The knee's axis goes round with the leg. On some rigs it is a little off the rest pose's.
  const Vec3 own_way = normalize_or(poser_.position(ankle) - from, -y_axis);
  const Vec3 own_hinge = normalize_or(glm::cross(poser_.position(knee) - from, own_way) +
                                          poser_.rotation(thigh) * leg.hinge * (0.05F * length),
                                      x_axis);
  const Vec3 hinge =
      rotation_between(own_way, normalize_or(way, own_way)) * turn_by(own_way, -twist) * own_hinge;
  const LegLimiter::Goal goal = limiter.limit_leg({turn_ * way, turn_ * glm::cross(way, hinge)});
  solve(poser_, TwoBoneIk{leg.leg.joints, from + glm::conjugate(turn_) * goal.ankle,
                          from + glm::conjugate(turn_) * goal.pole});
  solve(poser_,
        CopyTransform{.joint = ankle,
                      .rotation = glm::conjugate(turn_) * foot.rotation * leg.ankle_in_foot});
  bend_toes(side, foot, 1 - free);
}

}  // namespace sinew::detail
