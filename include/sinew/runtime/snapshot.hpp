#pragma once

#include <cstddef>
#include <vector>

#include "sinew/export.hpp"

namespace sinew::detail {
class Archive;
}

namespace SINEW_EXPORT sinew {

/// All the changing state of an animator, an actor, a crowd or a world, as plain bytes with a
/// checksum. It is for the same version of Sinew on the same kind of machine, and is not a format
/// to store. Saving into one that is kept allocates nothing.
using Snapshot = std::vector<std::byte>;

}  // namespace sinew
