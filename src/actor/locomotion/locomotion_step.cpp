#include "actor/locomotion/locomotion_step.hpp"

#include "actor/locomotion/body_posing.hpp"
#include "actor/locomotion/jump.hpp"
#include "actor/locomotion/motion_warp.hpp"
#include "actor/stages.hpp"
#include "runtime/inside.hpp"
#include "runtime/prefetch.hpp"
#include "runtime/require.hpp"

namespace sinew::detail {
namespace {

Vec3 finite_or_zero(Vec3 v) { return std::isfinite(glm::length(v)) ? v : Vec3{0}; }

/// One step of one character.
class LocomotionStep {
 public:
  LocomotionStep(const LocomotionData& data, LocomotionState& state, Actor& actor,
                 const CollisionWorld& world, float seconds)
      : data_(data),
        state_(state),
        steering_(state.steering),
        capsule_(state.capsule),
        actor_(actor),
        world_(world),
        seconds_(seconds > 0 ? std::min(seconds, 0.25F) : 0),
        leg_(data.biped.leg) {}

  void run(const LocomotionInput& input, const CapsuleState* hosts) {
    // Many characters do not fit in the cache, so each stage asks for what a later one needs.
    prefetch(&state_);
    prefetch(state_.gait.weights.data(), state_.gait.weights.size());
    prefetch_state(state_of(actor_));
    const bool fresh = !std::exchange(state_.settled, true);
    if (fresh) settle(hosts);
    const Vec3 velocity_before = steering_.velocity;
    const bool faces_ahead = steer(input, hosts);
    if (!state_.feet_stale && !fresh && seconds_ > 0 && state_.gait.moving.value <= 1e-3F)
      Footsteps(data_, blend_gaits(data_, steering_, state_.gait), terrain(), state_)
          .skip_to_first_step();
    prefetch_lists(state_of(actor_));
    state_of(actor_).pose.prefetch_poses();
    choose_gaits(data_, steering_, faces_ahead, seconds_, state_.gait);
    const Stride stride = blend_gaits(data_, steering_, state_.gait);
    const double cycles = double{stride.cadence} * seconds_;
    animate(cycles);

    const WorldPoint before = capsule_.position;
    const float rise = capsule_.velocity.y / state_.scale;
    hosts != nullptr ? follow(*hosts) : drive(input.jump);
    follow_flight(data_, capsule_.grounded,
                  capsule_.grounded ? rise : capsule_.velocity.y / state_.scale, seconds_,
                  state_.jump);
    move_origin(Vec3{capsule_.position - before} / state_.scale);
    if (seconds_ > 0)
      lean_into(steering_, data_, (steering_.velocity - velocity_before) / seconds_, seconds_);
    pose(stride, cycles, fresh);
  }

 private:
  Terrain terrain() const { return {world_, data_, state_}; }

  CapsuleSettings capsule_in_world() const {
    const CapsuleSettings& own = data_.capsule;
    const float scale = state_.scale;
    return {own.radius * scale, own.height * scale, own.step_height * scale, own.max_slope,
            own.gravity * scale};
  }

  void settle(const CapsuleState* hosts) {
    if (hosts != nullptr) {
      capsule_ = *hosts;
      return;
    }
    const CapsuleSettings shape = capsule_in_world();
    const std::optional<WorldHit> ground =
        world_.ray(capsule_.position + WorldPoint{0, shape.height / 2, 0},
                   -y_axis * (shape.height / 2 + shape.step_height));
    if (ground) capsule_.position.y = ground->point.y;
    capsule_.grounded = ground.has_value();
  }

  /// Returns whether it turns to face the way that it goes.
  bool steer(const LocomotionInput& input, const CapsuleState* hosts) {
    constexpr float max_speed = 100;
    const LocomotionSettings& settings = data_.settings;
    const Vec3 facing = horizontal(finite_or_zero(input.facing.value_or(Vec3{0})));
    const Vec3 asked = clamp_length(horizontal(finite_or_zero(input.velocity)) / state_.scale,
                                    max_speed * data_.scale);
    const Animator::Status status = actor_.animator().status();
    busy_ = status.playing.has_value() || (state_.warp && state_.warp->started);
    Vec3 wanted = busy_ ? Vec3{0} : allowed_velocity(data_, state_, asked, world_);
    if (facing == Vec3{0} && wanted != Vec3{0}) {
      // It does not run off at full speed before it has turned round.
      const float aligned =
          glm::dot(normalize_or(asked, z_axis), yaw_by(steering_.heading.value) * z_axis);
      wanted *= std::clamp(0.7F + 0.5F * aligned, 0.3F, 1.0F);
    }
    // What stopped it at the last step, such as a wall or a steep slope, would stop it again.
    if (steering_.blocked != Vec3{0} && glm::dot(wanted, steering_.blocked) < 0) {
      pushing_ = steering_.blocked * glm::dot(wanted, steering_.blocked);
      wanted -= pushing_;
    }
    if (glm::length(wanted) < 0.12F * glm::length(asked)) wanted = Vec3{0};
    if (steering_.cornered) pushing_ += std::exchange(wanted, Vec3{0});
    accelerate(steering_, settings, wanted, capsule_.grounded ? 1 : settings.air_control, seconds_);
    if (hosts != nullptr)
      steering_.velocity = horizontal(finite_or_zero(hosts->velocity)) / state_.scale;

    std::optional<Vec3> direction;
    if (facing != Vec3{0}) {
      direction = facing;
    } else if (asked != Vec3{0}) {
      const Vec3 soon = forecast(steering_, settings, 0.2F).velocity;
      direction =
          wanted != Vec3{0} && glm::length(soon) > 0.2F * glm::length(wanted) ? soon : asked;
    }
    if (busy_) steering_.to_turn = 0;
    turn_toward(steering_, settings, busy_ ? std::nullopt : direction, seconds_);
    return facing == Vec3{0};
  }

  void animate(double cycles) {
    Animator& animator = actor_.animator();
    GaitState& gait = state_.gait;
    const float left = play_jump(data_, state_.jump, saturate(gait.moving.value), animator);
    play_gaits(data_, gait, cycles, seconds_, std::max(left, 0.0F), animator);
    gait.phase += cycles;
    actor_.animate(seconds_);

    const Animator::Status status = animator.status();
    float& action = state_.carriage.action;
    const float shown =
        status.playing ? std::max(action, status.weight) : std::min(action, 1 - status.weight);
    action += std::clamp(shown - action, -seconds_ / 0.15F, seconds_ / 0.15F);
  }

  void follow(const CapsuleState& hosts) {
    require(std::isfinite(glm::length(hosts.position)), "the capsule's position is not finite");
    capsule_ = {hosts.position, finite_or_zero(hosts.velocity), hosts.grounded};
    steering_.heading.value =
        wrapped(steering_.heading.value + actor_.animator().root_motion().turn);
  }

  void drive(bool jump) {
    if (!(seconds_ > 0)) return;
    const CapsuleSettings shape = capsule_in_world();
    const RootMotion motion = actor_.animator().root_motion();
    Vec3 carried = model_to_ground(data_, state_).rotation * motion.translation * state_.scale;
    steering_.heading.value = wrapped(steering_.heading.value + motion.turn);
    const Vec3 own = steering_.velocity * state_.scale;
    if (const auto warp = advance_warp(data_, actor_.animator(),
                                       capsule_.position + WorldPoint{carried + own * seconds_},
                                       seconds_, state_)) {
      carried += warp->offset;
      steering_.heading.value = wrapped(steering_.heading.value + warp->turn);
      if (warp->climbs) {
        capsule_ = {capsule_.position + WorldPoint{carried + own * seconds_}, own, true};
        return;
      }
    }
    if (takes_jump(state_.jump, jump, !busy_, seconds_))
      capsule_.velocity.y =
          std::sqrt(2 * shape.gravity * data_.settings.jump_height * state_.scale);

    // It leans on what blocks it, a little, to find out when that ends.
    const Vec3 extra =
        horizontal(carried) / seconds_ + clamp_length(pushing_, 0.3F * leg_) * state_.scale;
    const Vec3 tried = own + extra;
    capsule_.velocity = tried + y_axis * capsule_.velocity.y;
    move(capsule_, shape, world_, seconds_);
    const Vec3 got = horizontal(capsule_.velocity);
    const Vec3 refused = got - tried;
    const bool blocked = glm::length(refused) > 1e-4F * leg_;
    steering_.cornered = blocked && glm::length(got) < 0.1F * glm::length(tried);
    steering_.blocked = blocked ? glm::normalize(refused) : Vec3{0};
    if (blocked) {
      const float into = std::min(glm::dot(steering_.velocity, steering_.blocked), 0.0F);
      steering_.velocity -= steering_.blocked * into;
    }
  }

  void move_origin(Vec3 offset) {
    for (Footstep& foot : state_.feet) detail::move_origin(foot, offset);
    for (FootState& foot : state_.carriage.action_feet) foot.shift(-offset);
    state_.carriage.rise.value -= offset.y;
  }

  /// Glides over the footholds on the ground. In the air it catches up with the capsule, which
  /// stretches a take-off and squashes a landing.
  void carry_body(const Stride& stride, const Footsteps& footsteps, float free) {
    Carriage& carriage = state_.carriage;
    Damped& rise = carriage.rise;
    const float speed = glm::length(steering_.velocity);
    // Short legs have less room to give in.
    const float legginess = std::min(leg_ / (0.8F * data_.scale), 1.0F);
    const bool flies = !capsule_.grounded;
    const float urgent =
        flies ? 1 : std::max(state_.jump.air, smoothstep(0.4F, 0.1F, state_.jump.land));
    const float ahead =
        glm::mix(0.16F + 0.015F * std::min(speed / leg_, 6.0F), 0.13F * legginess, urgent);
    const float goal = flies      ? capsule_.velocity.y / state_.scale * ahead
                       : free < 1 ? (1 - free) * footsteps.support(ahead)
                                  : 0;
    const float haste = (80 * urgent + 20 * state_.gait.hurry.value) / legginess;
    const float limit =
        data_.scale * (7.5F + 0.6F * std::min(speed / leg_, 6.0F) + haste) * seconds_;
    const float wanted = (goal - rise.value) / ahead;
    rise.rate +=
        std::clamp((wanted - rise.rate) * std::min(3.5F * seconds_ / ahead, 1.0F), -limit, limit);
    rise.value += rise.rate * seconds_;
    if (const float max_gap = 0.7F * leg_ + data_.capsule.step_height;
        std::abs(rise.value) > max_gap)
      rise.value = std::copysign(max_gap, rise.value);

    // The hips sink for a stance that is longer than the clips', or that goes downhill.
    // Uphill they rise, to leave the knees room.
    const auto sag = [&](float length) {
      const float half = std::min(0.4F * length, 0.7F * leg_);
      return leg_ - std::sqrt(leg_ * leg_ - half * half);
    };
    carriage.crouch.follow(
        std::max(sag(stride.stance_length) - sag(stride.own_stance_length), 0.0F) +
            0.12F * std::max(-state_.gait.grade.value, 0.0F) * stride.stance_length -
            (0.04F + 0.4F * (1 - legginess)) * leg_ * std::max(state_.gait.grade.value, 0.0F),
        0.25F, seconds_);
  }

  void pose(const Stride& stride, double cycles, bool fresh) {
    const Terrain ground = terrain();
    Footsteps footsteps(data_, stride, ground, state_);
    const float free =
        1 - (1 - air_weight(state_.jump)) * (1 - smoothstep(0, 1, state_.carriage.action));
    if (fresh) {
      footsteps.stand();
      state_.carriage.rise = {footsteps.support(0)};
    }
    const bool takes_over = std::exchange(state_.feet_stale, free == 1) && free < 1;
    if (free < 1 && !takes_over && seconds_ > 0) footsteps.advance(cycles, seconds_);
    carry_body(stride, footsteps, takes_over ? 1 : free);
    fresh ? actor_.teleport(placement_of(data_, state_))
          : actor_.place(placement_of(data_, state_));

    BodyPosing body(data_, ground, state_, actor_.poser());
    body.pose_trunk(stride);
    body.ground_action(seconds_);
    if (takes_over) footsteps.take_over(body.posed_feet());
    for (const size_t side : both_sides) body.pose_leg(side, free, seconds_);
  }

  const LocomotionData& data_;
  LocomotionState& state_;
  Steering& steering_;
  CapsuleState& capsule_;
  Actor& actor_;
  const CollisionWorld& world_;
  float seconds_;
  float leg_;
  /// Whether an action has the body.
  bool busy_ = false;
  /// The part of the wanted velocity that is blocked.
  Vec3 pushing_{0};
};

}  // namespace

LocomotionState start_locomotion(const LocomotionData& data) {
  LocomotionState state;
  state.gait.weights.resize(data.gaits.size() - data.first_travelling);
  state.gait.weights[0] = {1};
  return state;
}

void teleport(const LocomotionData& data, LocomotionState& state, const WorldTransform& placement) {
  const auto& [position, rotation, scale] = placement;
  require(std::isfinite(glm::length(position) + glm::length(rotation) + scale.y) && scale.y > 0,
          "a placement needs finite numbers and a positive scale");
  state = {
      .capsule = {position}, .scale = scale.y, .gait = {.weights = std::move(state.gait.weights)}};
  state.steering.heading = {twist_angle(rotation * data.biped.front, y_axis)};
}

void step_locomotion(const LocomotionData& data, LocomotionState& state, Actor& actor,
                     const LocomotionInput& input, const CollisionWorld& world, float seconds,
                     const CapsuleState* hosts) {
  LocomotionStep(data, state, actor, world, seconds).run(input, hosts);
}

WorldTransform placement_of(const LocomotionData& data, const LocomotionState& state) {
  const Transform own = model_to_ground(data, state);
  return {state.capsule.position + WorldPoint{own.translation * state.scale}, own.rotation,
          Vec3{state.scale}};
}

std::array<bool, 2> planted_feet(const LocomotionState& state) {
  const bool planned = state.capsule.grounded && !state.feet_stale;
  return {planned && state.feet[0].planted, planned && state.feet[1].planted};
}

bool is_possible(const LocomotionData& data, const Repertoire& repertoire,
                 const LocomotionState& state) {
  return state.gait.family < data.families.size() && state.gait.phase >= 0 &&
         state.gait.phase < 1e13 && state.scale > 0 &&
         (!state.warp || state.warp->move < repertoire.move_count()) &&
         std::all_of(state.feet.begin(), state.feet.end(), [](const Footstep& foot) {
           return foot.swing.elapsed >= 0 && foot.swing.elapsed <= 1;
         });
}

}  // namespace sinew::detail
