// A gait model. The feet are placed first, rolling from heel to toe without sliding; the pelvis
// rides over them, and the chest and arms swing against the legs.

#include "mannequin/gait.hpp"

#include <cmath>

#include "mannequin/posture.hpp"
#include "sinew/math/curve.hpp"
#include "sinew/math/rotation.hpp"

namespace sinew::mannequin {
namespace {

/// mean + amplitude * cos, at its highest at the phase `peak`.
struct Wave {
  float mean = 0;
  float amplitude = 0;
  float peak = 0;

  float at(float phase, int beats = 1) const {
    return mean +
           amplitude * static_cast<float>(repeatable::cos(2.0 * pi * beats * (phase - peak)));
  }
};

/// Lengths are metres, angles degrees, and times fractions of the cycle. It describes the left.
struct Gait {
  float seconds;
  float stride;
  /// From the centre line to the ankle.
  float track;
  float turn_out;
  /// How far ahead of the hips the ankle lands.
  float landing;
  /// When the sole comes flat, the heel starts to rise, and the toes leave.
  float flat_at;
  float heel_off_at;
  float toe_off_at;
  float landing_pitch;
  float leaving_pitch;
  struct Waypoint {
    float phase;
    /// The ankle's height and its lead on the hips, and the foot's pitch.
    Vec3 foot;
  };
  std::array<Waypoint, 3> swing;

  /// These go twice a cycle.
  Wave height, surge, lean, nod;
  /// And these once.
  Wave sway, pelvis_turn, pelvis_tip, chest_turn, chest_tip;
  Wave arm_swing, elbow, wrist, turn_in;
  float spread;
  float grip;
};

constexpr Gait walk{
    .seconds = 32.0F / 30,
    .stride = 1.33F,
    .track = 0.066F,
    .turn_out = 7,
    .landing = 0.29F,
    .flat_at = 0.10F,
    .heel_off_at = 0.31F,
    .toe_off_at = 0.60F,
    .landing_pitch = -20,
    .leaving_pitch = 58,
    .swing = {{{0.69F, {0.225F, -0.275F, 56}},
               {0.80F, {0.140F, 0.0F, 9}},
               {0.92F, {0.112F, 0.275F, -16}}}},
    .height = {0.955F, 0.016F, 0.28F},
    .surge = {0, 0.008F, 0.14F},
    .lean = {3, 0.7F, 0.12F},
    .nod = {1, 0.9F, 0.18F},
    .sway = {0, 0.021F, 0.29F},
    .pelvis_turn = {0, -6, 0},
    .pelvis_tip = {0, 3.5F, 0.15F},
    .chest_turn = {0, 5.5F, 0.01F},
    .chest_tip = {0, -1.3F, 0.2F},
    .arm_swing = {-5, 17, 0.51F},
    .elbow = {23, 12, 0.57F},
    .wrist = {0, 6, 0.66F},
    .turn_in = {10, 4, 0.55F},
    .spread = 9,
    .grip = 0.27F,
};

constexpr Gait run{
    .seconds = 21.0F / 30,
    .stride = 2.45F,
    .track = 0.05F,
    .turn_out = 5,
    .landing = 0.235F,
    .flat_at = 0.05F,
    .heel_off_at = 0.12F,
    .toe_off_at = 0.31F,
    .landing_pitch = -9,
    .leaving_pitch = 58,
    .swing = {{{0.48F, {0.46F, -0.52F, 108}},
               {0.68F, {0.43F, -0.10F, 66}},
               {0.88F, {0.19F, 0.33F, -4}}}},
    .height = {0.932F, 0.036F, 0.40F},
    .surge = {0, 0.008F, 0.04F},
    .lean = {11, 1.6F, 0.17F},
    .nod = {3, 1.5F, 0.24F},
    .sway = {0, 0.011F, 0.17F},
    .pelvis_turn = {0, -7, 0.88F},
    .pelvis_tip = {0, 4, 0.12F},
    .chest_turn = {0, 13, 0.88F},
    .chest_tip = {0, -1.8F, 0.18F},
    .arm_swing = {-11, 35, 0.38F},
    .elbow = {97, 12, 0.42F},
    .wrist = {-4, 7, 0.5F},
    .turn_in = {11, 7, 0.38F},
    .spread = 13,
    .grip = 0.88F,
};

/// One foot through a cycle, as height, distance along the way and pitch.
class Footpath {
 public:
  Footpath(const Rig& rig, const Gait& gait)
      : gait_(gait), ankle_(rig.position("Foot")), ball_(rig.position("ToeBase") - ankle_) {
    // The swing leaves and lands with the speed of the planted foot, so that nothing jerks.
    constexpr float moment = 1e-3F;
    swing_.interpolation = Interpolation::cubic;
    swing_.add(gait.toe_off_at, planted(gait.toe_off_at));
    for (const auto& [phase, foot] : gait.swing)
      swing_.add(phase, foot + Vec3{0, gait.stride * phase, 0});
    swing_.add(1, planted(0) + Vec3{0, gait.stride, 0});
    swing_.slopes_in.push_back((planted(gait.toe_off_at) - planted(gait.toe_off_at - moment)) /
                               moment);
    for (size_t k = 1; k <= gait.swing.size(); ++k) {
      swing_.slopes_in.push_back((swing_.values[k + 1] - swing_.values[k - 1]) /
                                 (swing_.times[k + 1] - swing_.times[k - 1]));
    }
    swing_.slopes_in.push_back((planted(moment) - planted(0)) / moment);
    swing_.slopes_out = swing_.slopes_in;
  }

  /// `cycles` counts from a landing at the start of the way.
  Posture::Leg at(float cycles) const {
    const float whole = std::floor(cycles);
    const float phase = cycles - whole;
    const bool down = phase <= gait_.toe_off_at;
    const Vec3 foot = down ? planted(phase) : swing_.at(phase);
    const float airborne = down ? 0 : (phase - gait_.toe_off_at) / (1 - gait_.toe_off_at);
    // A foot that is turned out swings its heel sideways as it rolls, and arcs round the other leg.
    const float roll =
        down ? foot.y
             : glm::mix(planted(gait_.toe_off_at).y, planted(0).y, smoothstep(0, 1, airborne));
    const float sideways =
        (roll - gait_.landing) * radians(gait_.turn_out) + Wave{0.008F, -0.008F}.at(airborne);
    return {.ankle = {gait_.track + sideways, foot.x, foot.y + whole * gait_.stride},
            .pitch = foot.z,
            .turn_out = gait_.turn_out,
            .toes = std::clamp(foot.z, 0.0F, gait_.leaving_pitch) *
                    (1 - smoothstep(0, 0.45F * gait_.toe_off_at, airborne))};
  }

 private:
  Vec3 planted(float phase) const {
    constexpr Vec3 heel{0, -0.057F, -0.017F};
    constexpr float heel_radius = 0.028F;
    const float rising =
        std::max(phase - gait_.heel_off_at, 0.0F) / (gait_.toe_off_at - gait_.heel_off_at);
    const float falling =
        smoothstep(gait_.flat_at, -0.3F * gait_.flat_at, phase) / smoothstep(1, -0.3F, 0);
    const float pitch = gait_.landing_pitch * falling +
                        gait_.leaving_pitch * rising * rising * (0.55F + 0.45F * rising);
    const Vec3 pivot = pitch < 0 ? heel : ball_;
    const Vec3 shift = pivot - axis_angle(x_axis, radians(pitch)) * pivot;
    return {ankle_.y + shift.y,
            gait_.landing + shift.z + heel_radius * radians(std::min(pitch, 0.0F)), pitch};
  }

  const Gait& gait_;
  Vec3 ankle_;
  Vec3 ball_;
  Track<Vec3> swing_;
};

/// People go backward much as a film of their going forward would, played in reverse.
Take perform_gait(const Rig& rig, std::string name, const Gait& gait, bool backward = false) {
  const Footpath footpath(rig, gait);
  return perform(rig, std::move(name), gait.seconds, [&](float time) {
    const float phase = backward ? -time : time;
    const float lean = gait.lean.at(phase, 2);
    Posture posture{.hips = {gait.sway.at(phase), gait.height.at(phase, 2),
                             gait.stride * phase + gait.surge.at(phase, 2)},
                    .pelvis = {0.8F * lean, gait.pelvis_turn.at(phase), gait.pelvis_tip.at(phase)},
                    .chest = {lean, gait.chest_turn.at(phase), gait.chest_tip.at(phase)},
                    // The eyes stay on the way ahead.
                    .head = {gait.nod.at(phase, 2), 0.15F * gait.chest_turn.at(phase), 0}};
    for (size_t side = 0; side < 2; ++side) {
      const float lag = 0.5F * static_cast<float>(side);
      const float own = phase - lag;
      posture.legs[side] = footpath.at(own);
      posture.legs[side].ankle.z += lag * gait.stride;
      posture.arms[side] = {
          .swing = gait.arm_swing.at(own),
          .spread = gait.spread,
          .turn_in = gait.turn_in.at(own),
          .elbow = gait.elbow.at(own),
          .wrist = gait.wrist.at(own),
          .grip = gait.grip,
          .shrug = Wave{0, 30 * gait.height.amplitude, gait.height.peak + 0.06F}.at(phase, 2)};
    }
    return posture;
  });
}

}  // namespace

Take make_walk(const Rig& rig) { return perform_gait(rig, "walk", walk); }

Take make_run(const Rig& rig) { return perform_gait(rig, "run", run); }

Take make_back_pedal(const Rig& rig) {
  Gait gait = walk;
  gait.seconds = 28.0F / 30;
  gait.stride = 1.02F;
  gait.track = 0.085F;
  gait.landing = 0.19F;
  gait.landing_pitch = -10;
  gait.leaving_pitch = 40;
  gait.swing = {
      {{0.69F, {0.19F, -0.27F, 42}}, {0.80F, {0.145F, -0.05F, 12}}, {0.92F, {0.11F, 0.17F, -8}}}};
  gait.height = {0.95F, 0.011F, 0.28F};
  gait.lean.mean = 5;
  gait.arm_swing = {2, 11, 0.51F};
  gait.elbow = {36, 8, 0.57F};
  return perform_gait(rig, "back_pedal", gait, true);
}

Take make_back_run(const Rig& rig) {
  Gait gait = run;
  gait.seconds = 18.0F / 30;
  gait.stride = 1.56F;
  gait.track = 0.075F;
  gait.landing = 0.14F;
  gait.heel_off_at = 0.1F;
  gait.toe_off_at = 0.36F;
  gait.landing_pitch = -3;
  gait.leaving_pitch = 42;
  gait.swing = {
      {{0.5F, {0.27F, -0.41F, 66}}, {0.68F, {0.27F, -0.16F, 46}}, {0.88F, {0.15F, 0.17F, 6}}}};
  gait.height = {0.94F, 0.022F, 0.43F};
  gait.lean.mean = 8;
  gait.chest_turn.amplitude = 8;
  gait.arm_swing = {-6, 22, 0.38F};
  return perform_gait(rig, "back_run", gait, true);
}

Take make_crouch_walk(const Rig& rig) {
  Gait gait = walk;
  gait.seconds = 32.0F / 30;
  gait.stride = 1.0F;
  gait.track = 0.115F;
  gait.turn_out = 12;
  gait.landing = 0.36F;
  gait.landing_pitch = -12;
  gait.heel_off_at = 0.2F;
  gait.toe_off_at = 0.62F;
  gait.leaving_pitch = 62;
  gait.swing = {
      {{0.71F, {0.21F, -0.1F, 56}}, {0.82F, {0.16F, 0.13F, 18}}, {0.93F, {0.115F, 0.35F, -8}}}};
  gait.height = {0.625F, 0.012F, 0.3F};
  gait.lean = {46, 1.2F, 0.12F};
  gait.nod.mean = 10;
  gait.sway.amplitude = 0.025F;
  gait.arm_swing = {34, 11, 0.51F};
  gait.elbow = {68, 8, 0.57F};
  gait.spread = 17;
  gait.grip = 0.45F;
  return perform_gait(rig, "crouch_walk", gait);
}

Take make_crouch_idle(const Rig& rig) {
  return perform(rig, "crouch_idle", 3, [&](float phase) {
    const float breath = Wave{0, 1, 0.4F}.at(phase);
    const float shift = Wave{0, 1, 0.15F}.at(phase);
    Posture posture{
        .hips = {0.01F * shift, 0.585F + 0.005F * breath, -0.1F},
        .pelvis = {34, -6 + shift, 0},
        .chest = {44 - 1.2F * breath, -3, 0},
        .head = {9 - breath, 7 * Wave{0, 1, 0.3F}.at(phase), 0},
        .legs = {on_ball(rig, {0.17F, 0.25F}, 0, 0, 12), on_ball(rig, {0.18F, -0.04F}, 0, 30, 20)}};
    for (size_t side = 0; side < 2; ++side) {
      posture.arms[side] = {.swing = (side == 0 ? 36.0F : 26.0F) - breath,
                            .spread = 17,
                            .turn_in = 16,
                            .elbow = 62 + 2 * breath,
                            .grip = 0.45F,
                            .shrug = 1.2F * breath};
    }
    return posture;
  });
}

Take make_cross_walk(const Rig& rig) {
  constexpr float stride = 0.64F;
  constexpr float stance = 0.6F;
  const Vec3 to_ball = rig.position("ToeBase") - rig.position("Foot");
  // `strides` counts from one of the foot's landings, when its ball is `landing` to the hips' left.
  const auto leg = [&](float strides, float landing, float side, float cross) {
    const float whole = std::floor(strides);
    const float swing = std::max(strides - whole - stance, 0.0F) / (1 - stance);
    const float ahead = std::fmod(whole + 2, 2.0F) == 0 ? cross : -cross;
    const float arc = Wave{0.5F, -0.5F}.at(swing);
    // It changes from in front to behind early, while the other leg is still far off.
    const float z = glm::mix(ahead, -ahead, smoothstep(0, 0.65F, swing));
    const float x = landing + stride * (whole + smoothstep(0, 1, swing));
    const float pitch =
        26 * (smoothstep(0.36F, 0.72F, strides - whole) - smoothstep(0.3F, 1, swing));
    const float turn_out = 6 - 70 * z;
    const Vec3 ball{side * x, rig.position("ToeBase").y + 0.05F * arc, 0.11F + z};
    return Posture::Leg{.ankle = ball - axis_angle(y_axis, radians(turn_out)) *
                                            axis_angle(x_axis, radians(pitch)) * to_ball,
                        .pitch = pitch,
                        .turn_out = turn_out,
                        .toes = pitch * (1 - arc)};
  };
  return perform(rig, "cross_walk", 2, [&](float phase) {
    const float turn = Wave{0, 1, 0.27F}.at(phase);
    const float trailing = Wave{0, 1, 0.33F}.at(phase);
    Posture posture{.hips = {2 * stride * phase + Wave{0, 0.012F, 0.17F}.at(phase, 2),
                             Wave{0.935F, 0.014F, 0.18F}.at(phase, 2), 0.035F * turn},
                    .pelvis = {3, 21 * turn, Wave{0, 2.5F, 0.1F}.at(phase, 2)},
                    .chest = {3, 5 * trailing, Wave{0, -1.5F, 0.14F}.at(phase, 2)},
                    .head = {1, 10 + 3 * trailing, 0}};
    posture.legs = {leg(2 * phase, 0.28F, 1, 0),
                    leg(2 * phase - 0.5F, 0.15F + stride / 2, -1, 0.19F)};
    for (size_t side = 0; side < 2; ++side) {
      const float forward = side == 0 ? trailing : -trailing;
      posture.arms[side] = {.swing = 3 + 13 * forward,
                            .spread = Wave{19, 4, 0.05F}.at(phase, 2),
                            .turn_in = 8,
                            .elbow = 34 + 9 * forward,
                            .grip = 0.27F};
    }
    return posture;
  });
}

Take make_idle(const Rig& rig) {
  const float ankle = rig.position("Foot").y;
  return perform(rig, "idle", 4, [&](float phase) {
    // One breath, and one shift of the weight from foot to foot that the upper body trails.
    const float breath = Wave{0, 1, 0.4F}.at(phase);
    const auto shift = [&](float delay) {
      const float swing = Wave{0, 1, 0.25F + delay}.at(phase);
      return swing * (1.25F - 0.25F * swing * swing);
    };
    const float glance = smoothstep(0.14F, 0.30F, phase) - 1.5F * smoothstep(0.48F, 0.66F, phase) +
                         0.5F * smoothstep(0.80F, 0.97F, phase);
    Posture posture{.hips = {0.026F * shift(0), 0.9725F - 0.002F * shift(0) * shift(0), 0.012F},
                    .pelvis = {1, 2 * shift(0.02F), 2.8F * shift(0)},
                    .chest = {0.5F - 1.2F * breath, 3 * glance, -1.6F * shift(0.04F)},
                    .head = {1 - 0.8F * breath, 17 * glance, -0.8F * shift(0.1F)}};
    posture.legs = {{{.ankle = {0.115F, ankle, 0.005F}, .turn_out = 11},
                     {.ankle = {0.115F, ankle, -0.035F}, .turn_out = 14}}};
    for (size_t side = 0; side < 2; ++side) {
      const float toward = side == 0 ? shift(0.08F) : -shift(0.08F);
      posture.arms[side] = {.swing = -3 - 1.2F * breath - toward,
                            .spread = 9.5F + 0.5F * toward,
                            .turn_in = 14,
                            .elbow = 16 + 1.5F * breath,
                            .grip = 0.27F + 0.02F * toward,
                            .shrug = 1.2F * breath};
    }
    return posture;
  });
}

}  // namespace sinew::mannequin
