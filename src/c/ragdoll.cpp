#include "c/solids.hpp"

using namespace sinew;
using namespace sinew::c;

RagdollOptions c::from_c(const SinewRagdollOptions* theirs_or_null) {
  const SinewRagdollOptions theirs = sized(theirs_or_null);
  RagdollOptions options{.mass = stated(theirs.mass),
                         .get_up = texts(theirs.get_up, theirs.get_up_count)};
  take(options.settings.gravity, theirs.gravity);
  take(options.settings.friction, theirs.friction);
  take(options.settings.fade, theirs.fade);
  take(options.settings.strength, theirs.strength);
  const auto point = [](const SinewVec3* own) {
    return own != nullptr ? std::optional(from_c(*own)) : std::nullopt;
  };
  const auto range = [](const SinewLimit* own) {
    return own != nullptr ? std::optional(Vec2{own->min, own->max}) : std::nullopt;
  };
  for (const SinewBodyOptions& one : sized_items(theirs.bodies, theirs.body_count))
    options.bodies.push_back({given(one.joint), one.leave_out != 0, point(one.from), point(one.to),
                              stated(one.radius), stated(one.mass), range(one.twist),
                              range(one.bend), range(one.side)});
  return options;
}

SinewStatus sinew_actor_collapse(SinewActor* actor, SinewVec3 velocity) {
  return guard([&] { own(actor).collapse(from_c(velocity)); });
}

SinewStatus sinew_actor_hit(SinewActor* actor, const SinewPoint* point, SinewVec3 velocity) {
  return guard([&] { own(actor).hit(from_c(*given(point)), from_c(velocity)); });
}

SinewStatus sinew_actor_get_up(SinewActor* actor) {
  return guard([&] { own(actor).get_up(); });
}

SinewStatus sinew_actor_set_strength(SinewActor* actor, float strength) {
  return guard([&] { own(actor).ragdoll_settings().strength = checked(strength); });
}

SinewStatus sinew_actor_simulate(SinewActor* actor, const SinewSolids* solids) {
  return guard(
      [&] { solids != nullptr ? own(actor).simulate(HostSolids(solids)) : own(actor).simulate(); });
}

SinewStatus sinew_actor_ragdoll(const SinewActor* actor, SinewRagdollStatus* status) {
  return guard([&] {
    const RagdollEvent event = own(actor).ragdoll_event();
    *given(status) = {static_cast<SinewRagdollPhase>(own(actor).ragdoll_phase()),
                      event == RagdollEvent::came_to_rest ? 1 : 0,
                      event == RagdollEvent::stood_up ? 1 : 0};
  });
}

size_t sinew_description_ragdoll_count(const SinewDescription* description) {
  return description != nullptr ? description->actor.ragdoll().size() : 0;
}

SinewStatus sinew_description_ragdoll_body(const SinewDescription* description, size_t index,
                                           SinewRagdollBody* body) {
  return guard([&] {
    require(index < sinew_description_ragdoll_count(given(description)),
            "the ragdoll has no such body");
    const auto& [joint, parent, from, to, radius, mass, inertia, anchor, frame, above, min_angles,
                 max_angles, straight] = description->actor.ragdoll()[index];
    *given(body) = {joint,
                    parent,
                    to_c(from),
                    to_c(to),
                    radius,
                    mass,
                    inertia,
                    to_c(anchor),
                    {frame.x, frame.y, frame.z, frame.w},
                    {above.x, above.y, above.z, above.w},
                    to_c(min_angles),
                    to_c(max_angles),
                    straight};
  });
}
