#pragma once

#include "locomotion/walker.hpp"

/// A copy of a character on another machine runs the same steering, and is corrected by each state
/// that arrives.
namespace sinew::detail {

RemoteState remote_state_of(const Walker& walker);
Result<LocomotionInput> receive_state(const Walker& walker, const RemoteState& sent);

}  // namespace sinew::detail
