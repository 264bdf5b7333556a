#include "c/solids.hpp"
#include "locomotion/keep_apart.hpp"
#include "locomotion/settings.hpp"
#include "sinew/actor/prop.hpp"

using namespace sinew;
using namespace sinew::c;

LocomotionSettings c::with_handling(LocomotionSettings settings, const SinewHandling& handling) {
  // The C struct has the settings in a row, in the table's order.
  std::array<float, detail::locomotion_settings.size()> numbers{};
  std::memcpy(numbers.data(),
              reinterpret_cast<const std::byte*>(&handling) + offsetof(SinewHandling, half_life),
              sizeof numbers);
  for (size_t s = 0; s < numbers.size(); ++s)
    take(settings.*detail::locomotion_settings[s].member, numbers[s]);
  return settings;
}

namespace {

/// Calls `change` with the prop that a C struct holds. One that is all zeros is yet to be placed.
template <class Change>
void change_prop(SinewProp* theirs, Change change) {
  static_assert(sizeof(Prop) <= sizeof(SinewProp) && std::is_trivially_copyable_v<Prop>);
  Prop prop;
  std::memcpy(static_cast<void*>(&prop), given(theirs), sizeof prop);
  change(prop);
  std::memcpy(theirs, &prop, sizeof prop);
}

template <class Parent>
void follow_parent(SinewProp* theirs, const Parent& parent, float seconds,
                   SinewPlacement* placement) {
  SinewPlacement& result = *given(placement);
  change_prop(theirs, [&](Prop& prop) {
    prop.follow(parent, checked(seconds));
    const auto& [position, turn, scale] = prop.placement;
    result = {to_c(position), {turn.x, turn.y, turn.z, turn.w}, to_c(scale)};
  });
}

}  // namespace

SinewStatus sinew_walker_set_stance(SinewWalker* walker, size_t stance) {
  return guard([&] { given(walker)->locomotion.set_stance(stance); });
}

const char* sinew_walker_stance(const SinewWalker* walker) {
  if (walker == nullptr) return nullptr;
  return walker->locomotion.description().stance_name(walker->locomotion.stance()).c_str();
}

SinewStatus sinew_walker_set_handling(SinewWalker* walker, size_t stance,
                                      const SinewHandling* handling) {
  return guard([&] {
    Locomotion& locomotion = given(walker)->locomotion;
    locomotion.set_settings(with_handling(locomotion.settings(stance), sized(handling)), stance);
  });
}

SinewStatus sinew_walker_push(SinewWalker* walker, SinewVec3 velocity) {
  return guard([&] { given(walker)->locomotion.push(from_c(velocity)); });
}

SinewStatus sinew_walker_correct(SinewWalker* walker, SinewVec3 offset) {
  return guard([&] { given(walker)->locomotion.correct(from_c(offset)); });
}

SinewStatus sinew_walker_stop_time(SinewWalker* walker, float seconds) {
  return guard([&] { given(walker)->locomotion.stop_time(checked(seconds)); });
}

SinewStatus sinew_walker_stop_at(SinewWalker* walker, const SinewPoint* point, SinewVec3 facing,
                                 float speed) {
  return guard([&] {
    given(walker)->locomotion.stop_at(
        point != nullptr ? std::optional(StopTarget{from_c(*point), from_c(facing), stated(speed)})
                         : std::nullopt);
  });
}

SinewStatus sinew_walkers_keep_apart(SinewWalker* const* walkers, size_t count, float seconds) {
  return guard([&] {
    detail::keep_apart(
        count, [&](size_t w) -> Locomotion& { return given(given(walkers)[w])->locomotion; },
        checked(seconds));
  });
}

SinewStatus sinew_walker_queue_through(SinewWalker* walker, size_t move,
                                       const SinewWarpTarget* targets, size_t target_count,
                                       SinewQueued* queued) {
  return guard([&] {
    Locomotion& locomotion = given(walker)->locomotion;
    const Character& character = locomotion.actor().description().character();
    std::vector<WarpTarget> own;
    for (const SinewWarpTarget& one : sized_items(targets, target_count))
      own.push_back({from_c(one.position), from_c(one.facing), stated(one.time),
                     one.joint != nullptr ? std::optional(character.joint_id(one.joint).value())
                                          : std::nullopt,
                     stated(one.window)});
    give_queued(locomotion.queue_through(move_of(locomotion.actor(), move), own), queued);
  });
}

SinewStatus sinew_walker_find_ledge(const SinewWalker* walker, const SinewSolids* solids,
                                    SinewVec3 direction, SinewLedge* ledge) {
  return guard([&] {
    const std::optional<Ledge> found =
        given(walker)->locomotion.find_ledge(HostSolids(solids), from_c(direction));
    const Ledge own = found.value_or(Ledge{});
    *given(ledge) = {found ? 1 : 0,
                     to_c(own.edge),
                     to_c(own.normal),
                     own.height,
                     own.depth,
                     own.room_on_top,
                     own.drop.value_or(0),
                     own.room_beyond,
                     own.body,
                     own.move ? int64_t{*own.move} : -1};
  });
}

SinewStatus sinew_walker_traverse(SinewWalker* walker, const SinewLedge* ledge,
                                  SinewQueued* queued) {
  return guard([&] {
    Locomotion& locomotion = given(walker)->locomotion;
    Ledge own{from_c(given(ledge)->edge)};
    if (ledge->found != 0 && ledge->move >= 0)
      own.move = move_of(locomotion.actor(), static_cast<size_t>(ledge->move));
    give_queued(locomotion.traverse(own), queued);
  });
}

SinewStatus sinew_walker_motion(const SinewWalker* walker, SinewWalkerMotion* motion) {
  return guard([&] {
    const Locomotion& locomotion = given(walker)->locomotion;
    *given(motion) = {to_c(locomotion.root_motion()), locomotion.leads() ? 1 : 0};
  });
}

size_t sinew_walker_event_count(const SinewWalker* walker) {
  return walker != nullptr ? walker->locomotion.events().size() : 0;
}

SinewStatus sinew_walker_event(const SinewWalker* walker, size_t index, SinewWalkerEvent* event) {
  return guard([&] {
    require(index < sinew_walker_event_count(walker), "the last step had no such event");
    const auto& [kind, foot, point, normal, body, surface, speed] =
        walker->locomotion.events()[index];
    *given(event) = {static_cast<SinewWalkerEventKind>(kind),
                     foot,
                     to_c(point),
                     to_c(normal),
                     body,
                     surface,
                     speed};
  });
}

SinewStatus sinew_walker_remote_state(const SinewWalker* walker, SinewRemoteState* state) {
  return guard([&] {
    *given(state) = bit_cast<SinewRemoteState>(given(walker)->locomotion.remote_state());
  });
}

SinewStatus sinew_walker_receive(SinewWalker* walker, const SinewRemoteState* state,
                                 SinewWalkerInput* input) {
  return guard([&] {
    SinewWalkerInput& result = *given(input);
    const LocomotionInput own =
        given(walker)->locomotion.receive(bit_cast<RemoteState>(*given(state))).value();
    result = {to_c(own.velocity), to_c(own.facing.value_or(Vec3{0})), 0};
  });
}

SinewStatus sinew_prop_reparent(SinewProp* prop, float fade_seconds) {
  return guard([&] { change_prop(prop, [&](Prop& own) { own.reparent(checked(fade_seconds)); }); });
}

SinewStatus sinew_prop_follow(SinewProp* prop, const SinewPlacement* parent, float seconds,
                              SinewPlacement* placement) {
  return guard([&] { follow_parent(prop, from_c(*given(parent)), seconds, placement); });
}

SinewStatus sinew_prop_follow_attachment(SinewProp* prop, const SinewActor* actor,
                                         size_t attachment, float seconds,
                                         SinewPlacement* placement) {
  return guard([&] { follow_parent(prop, own(actor).attachment(attachment), seconds, placement); });
}
