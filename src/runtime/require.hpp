#pragma once

#include <stdexcept>

namespace sinew {

/// Checks a precondition of the public API.
inline void require(bool condition, const char* complaint) {
  if (!condition) [[unlikely]] {
    throw std::invalid_argument(complaint);
  }
}

}  // namespace sinew
