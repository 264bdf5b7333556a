#pragma once

#include <cstddef>
#include <functional>

#include "sinew/export.hpp"

namespace SINEW_EXPORT sinew {

/// The caller's threads. It must call `work` once for each number below `count`, in any order and
/// on any threads, and return when all are done. An empty one does them in turn.
using ParallelFor = std::function<void(size_t count, const std::function<void(size_t)>& work)>;

}  // namespace sinew
