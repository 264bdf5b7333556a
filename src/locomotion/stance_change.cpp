#include "locomotion/stance_change.hpp"

#include "locomotion/playback.hpp"

namespace sinew::detail {
namespace {

/// The body takes these seconds to sink into a stance, or to rise from one.
constexpr float stance_seconds = 0.4F;

bool plays_alike(const LocomotionData& a, const LocomotionData& b) {
  return a.idle_slot == b.idle_slot && a.database == b.database &&
         a.families[0].gaits[0].slot == b.families[0].gaits[0].slot &&
         a.transitions.size() == b.transitions.size() &&
         (a.transitions.empty() || a.transitions.back().slot == b.transitions.back().slot);
}

}  // namespace

bool has_room_for(const Walker& walker, const CapsuleSettings& capsule,
                  const CollisionWorld& world) {
  const float growth = (capsule.height - walker.data.capsule.height) * walker.state.scale;
  return !(growth > 0) ||
         !world.sweep(shape_of(walker.capsule_in_world(), walker.state.capsule.position),
                      y_axis * growth);
}

Walker take_stance(const Walker& walker, const CollisionWorld& world) {
  const auto& [data, state, actor, kind] = walker;
  StanceState& stance = state.stance;
  if (stance.present == 0 && stance.wanted == 0) return walker;
  const std::vector<LocomotionData>& all = kind.kit->stances;
  // The clips of a jump are upright.
  const bool unfolds =
      is_flying(state.jump) && all[stance.wanted].capsule.height < all[0].capsule.height;
  const uint32_t wanted = unfolds ? 0 : stance.wanted;
  const LocomotionData& next = all[wanted];
  if (wanted == stance.present || !has_room_for(walker, next.capsule, world)) return walker;
  stance.present = wanted;
  state.steering.settings = next.in_play(stance.settings[wanted]);
  if (!plays_alike(data, next)) {
    using enum Playback::Mode;
    Playback& playback = state.playback;
    if (playback.mode == matching || playback.mode == transition) playback.mode = gaits;
    playback.family = 0;
    playback.resumes = true;
    if (playback.mode == gaits && !state.acting.busy) actor.animator().inertialize(stance_seconds);
  }
  return {next, state, actor, kind};
}

}  // namespace sinew::detail
