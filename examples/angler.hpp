#pragma once

#include "sinew/constraints/rod.hpp"
#include "sinew/math/rotation.hpp"
#include "sinew/sinew.hpp"

/// The character of the fishing scene, with no scene. It runs an actor's phases apart, because the
/// hand's target is on a pole that follows this step's pose.
class Angler {
 public:
  explicit Angler(const sinew::Character& character) : actor(describe(character)) { step(0); }

  void step(float seconds) {
    binding_.follow(bound ? 1 : 0, 0.14F, seconds);
    actor.animate(seconds);

    const sinew::Vec3 grip{actor.attachment(handle).origin};
    const sinew::Vec3 guide{actor.attachment(belly).point({0, 0, 1.2})};
    pole = rod_.place(grip, guide, 2, seconds);
    const sinew::Quat palm =
        sinew::from_euler(sinew::Vec3{0, -90, -10} * sinew::radians(1), sinew::EulerOrder::zxy);
    actor.set_target_frame(0, to_matrix(sinew::WorldTransform{grip, pole.rotation * palm}));
    actor.set_weight(0, binding_.value);

    actor.constrain();
    actor.finish();
  }

  sinew::Actor actor;
  /// Whether the left hand is to hold the pole.
  bool bound = false;
  /// Its Y is along it, from the handle.
  sinew::Transform pole;

 private:
  enum : size_t { belly, handle };

  static sinew::ActorDescription describe(const sinew::Character& character) {
    const auto skin = [&](sinew::Vec3 near) {
      return sinew::SurfacePoint::nearest(character, near).value();
    };
    sinew::SurfacePoint palm = skin({0.785F, 1.38F, -0.02F});
    palm.set_up(character.skeleton, sinew::z_axis);

    // The fingers of one clip close the left hand, whatever the rest of him does.
    const sinew::AnimatorLayer fingers{.name = "fingers",
                                       .mask = {{"leftThumbMetacarpal"},
                                                {"leftIndexProximal"},
                                                {"leftMiddleProximal"},
                                                {"leftRingProximal"},
                                                {"leftLittleProximal"}},
                                       .base = "fist"};
    const sinew::HoldConstraint hold{
        .joints = {"leftUpperArm", "leftLowerArm", "leftHand"},
        .with = "handle",
        .settings = {
            .softness = 0.02F, .max_bend = sinew::radians(45), .max_twist = sinew::radians(80)}};
    const sinew::ActorOptions options{
        .animator = {.base = "walk",
                     .moves = {{.name = "fist", .clips = {{"jab"}}, .layer = "fingers"}},
                     .layers = {fingers}},
        .constraints = {{"bind", hold}},
        .attachments = {
            {.name = "belly", .surface = skin({0, 1.12F, 0.3F}), .before_constraints = true},
            {.name = "handle", .surface = palm, .before_constraints = true}}};
    return sinew::ActorDescription::make(character, options).value();
  }

  sinew::Damped binding_;
  sinew::Rod rod_;
};
