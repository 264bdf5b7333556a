#include "sinew/runtime/cached.hpp"

#include <array>
#include <cstdint>

namespace sinew::detail {

std::mutex& mutex_for(const void* object) {
  struct alignas(64) Line {
    std::mutex mutex;
  };
  static std::array<Line, 61> lines;
  return lines[reinterpret_cast<uintptr_t>(object) / alignof(void*) % lines.size()].mutex;
}

}  // namespace sinew::detail
