#include "locomotion/events.hpp"

#include "locomotion/warping/warp.hpp"
#include "runtime/inside.hpp"

namespace sinew::detail {
namespace {

/// Between these weights in the pose, a foot is planted only if an action and the gaits agree.
constexpr float min_action_share = 0.03F, max_action_share = 0.8F;

/// A foot that is this many legs from its foothold is not about to be there.
constexpr float max_foothold_miss = 0.15F;

const MoveData& move_of(const Walker& walker, MoveId move) {
  return data_of(walker.actor.animator().repertoire()).moves[move];
}

bool action_plants(const Walker& walker, size_t leg) {
  const std::optional<Action>& action = walker.state.action.present;
  if (!action || walker.data.body.is_creature()) return false;
  const BlendSample& clip = move_of(walker, action->move).lead();
  const float time = std::min(action->time, clip.duration);
  const auto holds = [&](Window own) {
    return (time >= own.from && time <= own.to) || time + clip.duration <= own.to;
  };
  if (const Traversal* const traversal = walker.kind.traversal(action->move))
    return std::any_of(traversal->feet[leg].begin(), traversal->feet[leg].end(),
                       [&](const Traversal::Contact& own) { return holds(own.seconds); });
  const std::vector<Window>& planted = clip.prepared->analysis.contacts[leg].planted;
  return std::any_of(planted.begin(), planted.end(), holds);
}

bool is_planted(const Walker& walker, size_t leg) {
  const LocomotionState& state = walker.state;
  const bool by_gaits = state.playback.stances[leg].from <= 0;
  if (state.acting.weight < min_action_share) return by_gaits;
  return (by_gaits || state.acting.weight > max_action_share) && action_plants(walker, leg);
}

LocomotionEvent on_ground(const Walker& walker, const CollisionWorld& world,
                          LocomotionEvent event) {
  const float range = walker.data.capsule.step_height * walker.state.scale;
  if (const auto hit = world.ray(event.point + WorldPoint{0, range, 0}, -y_axis * (2 * range)))
    return {event.kind, event.foot, hit->point, hit->normal, hit->body, hit->surface, event.speed};
  return event;
}

/// A clip that starts in the air is entered as its feet come down.
void queue_hard_landing(const Walker& walker, MoveId move) {
  const BlendSample& clip = move_of(walker, move).lead();
  float down = HUGE_VALF;
  for (const FootContacts& foot : clip.prepared->analysis.contacts) {
    for (const Window own : foot.planted)
      down = std::min(down, own.to > clip.duration ? 0 : own.from);
  }
  walker.actor.animator().queue_at(move, down < clip.duration / 2 ? down : 0);
}

}  // namespace

WorldPoint foothold_of(const Walker& walker, size_t leg) {
  const auto& [data, state, actor, kind] = walker;
  const std::optional<Action>& action = state.action.present;
  const bool acts = state.acting.weight >= min_action_share && action;
  if (state.grounding.started) {
    const Footing& foot = state.grounding.feet[leg];
    // In an action, and just after one, the foot has had no plan to go by.
    const Vec3 shown{foot.last_middle.x + foot.lock.x.value, foot.hold.at.y,
                     foot.last_middle.z + foot.lock.z.value};
    const bool is_astray = (state.events.planted >> leg & 1U) != 0 &&
                           glm::distance(shown, foot.hold.at) > max_foothold_miss * data.body.leg;
    return state.grounding.origin +
           WorldPoint{(acts || is_astray ? shown : foot.hold.at) * state.scale};
  }
  const Vec3 own = acts ? joint_in_place(walker, move_of(walker, action->move),
                                         data.body.rig.legs[leg].joints[2], action->time)
                        : state.playback.stances[leg].home;
  return state.capsule.position +
         WorldPoint{(offset_of(state.playback) + yaw_by(state.steering.heading.value) * own) *
                    state.scale};
}

void raise_contacts(const Walker& walker, const CollisionWorld& world, float fall_speed,
                    bool quiet) {
  using enum LocomotionEvent::Kind;
  const auto& [data, state, actor, kind] = walker;
  const uint32_t before = std::exchange(state.events.planted, 0);
  if (state.jump.landed && !quiet) {
    raise(state,
          on_ground(walker, world,
                    {.kind = landing, .point = state.capsule.position, .speed = fall_speed}));
    if (kind.hard_landing && !state.acting.busy &&
        fall_speed > state.steering.settings.hard_landing_speed * state.scale)
      queue_hard_landing(walker, *kind.hard_landing);
  }
  for (uint32_t leg = 0; state.capsule.grounded && leg < state.playback.stances.size(); ++leg) {
    if (!is_planted(walker, leg)) continue;
    state.events.planted |= 1U << leg;
    if ((before >> leg & 1U) == 0 && !quiet)
      raise(state, on_ground(walker, world,
                             {.kind = footstep,
                              .foot = leg,
                              .point = foothold_of(walker, leg),
                              .speed = glm::length(state.steering.velocity) * state.scale}));
  }
}

}  // namespace sinew::detail
