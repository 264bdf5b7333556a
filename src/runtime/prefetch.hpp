#pragma once

#include <atomic>
#include <cstddef>
#include <span>

#include "sinew/export.hpp"

#ifdef _M_X64
#include <xmmintrin.h>
#endif

namespace sinew::detail {

/// Asks for one cache line, to be written soon.
#if defined(__GNUC__)
[[gnu::always_inline]] inline void prefetch_line(const std::byte* address) {
  __builtin_prefetch(address, 1, 2);
}
#elif defined(_M_X64)
inline void prefetch_line(const std::byte* address) {
  _mm_prefetch(reinterpret_cast<const char*>(address), _MM_HINT_T1);
}
#else
inline void prefetch_line(const std::byte* /*address*/) {}
#endif

/// Fetches a stretch of memory a few lines at a time. Fetched all together, they would wait for
/// memory.
class Lookahead {
 public:
  Lookahead() = default;
  template <class T>
  explicit Lookahead(std::span<T> objects)
      : at_(std::as_bytes(objects).data()), end_(at_ + objects.size_bytes()) {}

  template <ptrdiff_t Lines>
  SINEW_INLINE void fetch() {
    if (end_ - at_ < Lines * 64) return;
    for (ptrdiff_t line = 0; line < Lines; ++line) prefetch_line(at_ + line * 64);
    at_ += Lines * 64;
  }

 private:
  const std::byte* at_ = nullptr;
  const std::byte* end_ = nullptr;
};

/// Asks for some objects to be brought into the cache, to be written soon.
template <class T>
void prefetch(const T* first, size_t count = 1) {
  const std::span bytes = std::as_bytes(std::span(first, count));
  for (size_t at = 0; at < bytes.size(); at += 64) prefetch_line(&bytes[at]);
  if (!bytes.empty()) prefetch_line(&bytes.back());
  // GCC drops a call that does nothing but prefetch.
  std::atomic_signal_fence(std::memory_order_acquire);
}

/// Asks likewise for the fields of one object from one up to another.
inline void prefetch_between(const void* begin, const void* end) {
  const auto* const first = static_cast<const std::byte*>(begin);
  prefetch(first, static_cast<size_t>(static_cast<const std::byte*>(end) - first));
}

}  // namespace sinew::detail
