#pragma once

#include "motion/channel.hpp"

/// What is marked on clips: curves and windows, and the events of a direct blend.
namespace sinew::detail {

float read_curve(const RepertoireData& repertoire, const AnimatorState& state, size_t curve);

/// Fires the events that the direct clip with most weight is about to pass, in either direction.
void fire_direct_events(const RepertoireData& repertoire, std::span<const DirectPlay> direct,
                        float seconds, const EventLog& events);

}  // namespace sinew::detail
