#include "sinew/locomotion/locomotion.hpp"

#include "c/solids.hpp"
#include "locomotion/settings.hpp"
#include "locomotion/step.hpp"
#include "sinew/locomotion/grounding.hpp"
#include "sinew/mannequin/playable.hpp"

using namespace sinew;
using namespace sinew::c;

struct SinewGrounding {
  Grounding grounding;
};

namespace {

LocomotionDescription describe_walking(const Character& character,
                                       const SinewLocomotionOptions& theirs) {
  LocomotionOptions options{
      .clips = {text(theirs.idle), texts(theirs.gaits, theirs.gait_count), text(theirs.turn_left),
                text(theirs.turn_right), text(theirs.take_off), text(theirs.fall),
                text(theirs.land), texts(theirs.transitions, theirs.transition_count),
                texts(theirs.takes, theirs.take_count), detail::method_named(text(theirs.method)),
                texts(theirs.crouch, theirs.crouch_count),
                texts(theirs.traversals, theirs.traversal_count)},
      .actor = from_c(theirs.actor, character),
      .hard_landing = text(theirs.hard_landing)};
  options.settings =
      with_handling({}, {0, theirs.half_life, theirs.max_acceleration, theirs.turn_speed,
                         theirs.jump_height, theirs.air_control, theirs.lean, theirs.max_climb,
                         theirs.snap, theirs.max_speed, theirs.hard_landing_speed, theirs.mass});
  for (const SinewStance& one : sized_items(theirs.stances, theirs.stance_count))
    options.stances.push_back({given(one.name), texts(one.clips, one.clip_count),
                               stated(one.height), stated(one.radius),
                               with_handling(options.settings, sized(one.handling))});
  CapsuleSettings& capsule = options.capsule.emplace(detail::fit_capsule(detail::Body(character)));
  take(capsule.radius, theirs.radius);
  take(capsule.height, theirs.height);
  take(capsule.step_height, theirs.step_height);
  take(capsule.max_slope, theirs.max_slope);
  take(capsule.gravity, theirs.gravity);
  return make_playable(character, options).value();
}

LocomotionInput read_input(const SinewWalkerInput& input) {
  require(std::isfinite(glm::length(from_c(input.velocity)) + glm::length(from_c(input.facing))),
          "a walker's input is not finite");
  return {from_c(input.velocity), from_c(input.facing), input.jump != 0};
}

}  // namespace

SinewStatus sinew_description_create_walking(const SinewCharacter* character,
                                             const SinewLocomotionOptions* options,
                                             SinewDescription** description) {
  return guard([&] {
    SinewDescription*& result = *given(description);
    const LocomotionDescription walking =
        describe_walking(*given(character)->character, sized(options));
    result = new SinewDescription{walking.actor(), walking};
  });
}

size_t sinew_description_role_count(const SinewDescription* description) {
  return description != nullptr && description->walking ? description->walking->roles().size() : 0;
}

SinewStatus sinew_description_role(const SinewDescription* description, size_t index,
                                   SinewRole* role) {
  return guard([&] {
    require(index < walking_of(description).roles().size(), "the description has no such role");
    const LocomotionRole& one = description->walking->roles()[index];
    // The names of roles are whole literals.
    *given(role) = {one.role.data(),
                    description->actor.character().clip_info[one.clip].name.c_str(), one.speed,
                    one.direction};
  });
}

float sinew_description_scale(const SinewDescription* description) {
  return description != nullptr && description->walking ? description->walking->scale() : 0;
}

float sinew_description_walk_speed(const SinewDescription* description) {
  return description != nullptr && description->walking ? description->walking->walk_speed() : 0;
}

float sinew_description_run_speed(const SinewDescription* description) {
  return description != nullptr && description->walking ? description->walking->run_speed() : 0;
}

size_t sinew_description_leg_count(const SinewDescription* description) {
  return description != nullptr && description->walking ? description->walking->leg_count() : 0;
}

SinewStatus sinew_walker_create(const SinewDescription* description,
                                const SinewPlacement* placement, SinewWalker** walker) {
  return guard([&] {
    SinewWalker*& result = *given(walker);
    result = new SinewWalker{Locomotion(
        walking_of(description), placement != nullptr ? from_c(*placement) : WorldTransform{})};
  });
}

void sinew_walker_free(SinewWalker* walker) { delete walker; }

SinewActor* sinew_walker_actor(SinewWalker* walker) {
  return walker != nullptr ? reinterpret_cast<SinewActor*>(&walker->locomotion.actor()) : nullptr;
}

SinewStatus sinew_walkers_step(SinewWalker* const* walkers, const SinewWalkerInput* inputs,
                               size_t count, const SinewSolids* solids, float seconds) {
  return guard([&] {
    checked(seconds);
    const HostSolids world(solids);
    // Nothing is stepped unless all can be.
    for (size_t w = 0; w < count; ++w) {
      given(given(walkers)[w]);
      read_input(given(inputs)[w]);
    }
    detail::step_walkers(
        count, [&](size_t w) -> Locomotion& { return walkers[w]->locomotion; },
        [&](size_t w) { return read_input(inputs[w]); }, world, seconds, {world.threads()});
  });
}

SinewStatus sinew_walker_follow(SinewWalker* walker, const SinewCapsuleState* capsule,
                                const SinewWalkerInput* input, const SinewSolids* solids,
                                float seconds) {
  return guard([&] {
    const auto& [position, velocity, grounded] = *given(capsule);
    given(walker)->locomotion.follow(
        {from_c(SinewPlacement{position}).translation, from_c(velocity), grounded != 0},
        read_input(*given(input)), HostSolids(solids), checked(seconds));
  });
}

SinewStatus sinew_walker_teleport(SinewWalker* walker, const SinewPlacement* placement) {
  return guard([&] { given(walker)->locomotion.teleport(from_c(*given(placement))); });
}

SinewStatus sinew_walker_queue_to(SinewWalker* walker, size_t move, const SinewPoint* target,
                                  SinewVec3 facing, float time, SinewQueued* queued) {
  return guard([&] {
    Locomotion& locomotion = given(walker)->locomotion;
    give_queued(locomotion.queue_to(move_of(locomotion.actor(), move),
                                    {from_c(*given(target)), from_c(facing), stated(time)}),
                queued);
  });
}

SinewStatus sinew_walker_state(const SinewWalker* walker, SinewCapsuleState* capsule,
                               int* planted) {
  return guard([&] {
    const auto& [position, velocity, grounded] = given(walker)->locomotion.capsule();
    if (capsule != nullptr) *capsule = {to_c(position), to_c(velocity), grounded ? 1 : 0};
    if (planted != nullptr) std::copy_n(walker->locomotion.planted().begin(), 2, planted);
  });
}

SinewStatus sinew_walker_foot(const SinewWalker* walker, size_t leg, SinewFoot* foot) {
  return guard([&] {
    const auto [planted, foothold] = given(walker)->locomotion.foot(leg);
    *given(foot) = {planted ? 1 : 0, to_c(foothold)};
  });
}

SinewStatus sinew_walker_save(const SinewWalker* walker, const void** bytes, size_t* size) {
  return guard([&] { give_snapshot(given(walker)->locomotion, bytes, size); });
}

SinewStatus sinew_walker_restore(SinewWalker* walker, const void* bytes, size_t size) {
  return guard([&] { given(walker)->locomotion.restore(bytes_of(bytes, size)).value(); });
}

SinewStatus sinew_grounding_create(const SinewCharacter* character, SinewGrounding** grounding) {
  return guard([&] {
    SinewGrounding*& result = *given(grounding);
    result = new SinewGrounding{Grounding::make(*given(character)->character).value()};
  });
}

void sinew_grounding_free(SinewGrounding* grounding) { delete grounding; }

SinewStatus sinew_grounding_solve(SinewGrounding* grounding, SinewActor* actor,
                                  const SinewSolids* solids, float seconds) {
  return guard(
      [&] { given(grounding)->grounding.solve(own(actor), HostSolids(solids), checked(seconds)); });
}

SinewStatus sinew_grounding_save(const SinewGrounding* grounding, const void** bytes,
                                 size_t* size) {
  return guard([&] { give_snapshot(given(grounding)->grounding, bytes, size); });
}

SinewStatus sinew_grounding_restore(SinewGrounding* grounding, const void* bytes, size_t size) {
  return guard([&] { given(grounding)->grounding.restore(bytes_of(bytes, size)).value(); });
}
