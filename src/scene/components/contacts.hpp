#pragma once

#include "scene/components/volumes.hpp"

namespace sinew::detail {

/// Raises the volumes' events in the order in which they touch, and lets the rules answer each one
/// before the next. Of contacts at one moment, the order is that of the seekers, then of their
/// meetings, and then of the volumes met. Returns whether any rule acted.
bool raise_contacts(const Volumes& volumes, Tick& tick);

}  // namespace sinew::detail
