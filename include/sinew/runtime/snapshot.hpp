#pragma once

#include <cstddef>
#include <vector>

namespace sinew {

/// All the changing state of an animator, a crowd or a world, as plain bytes with a checksum. It is
/// for the same version of Sinew on the same kind of machine, and not a format to store. Saving
/// into one that is kept allocates nothing.
using Snapshot = std::vector<std::byte>;

namespace detail {
class Archive;
}

}  // namespace sinew
