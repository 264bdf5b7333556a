#pragma once

#include "locomotion/walker.hpp"

namespace sinew::detail {

/// Returns whether there is room over a character for a capsule of another size.
bool has_room_for(const Walker& walker, const CapsuleSettings& capsule,
                  const CollisionWorld& world);

/// Goes over to the stance that is wanted, if there is room. Returns the walker in its stance.
Walker take_stance(const Walker& walker, const CollisionWorld& world);

}  // namespace sinew::detail
