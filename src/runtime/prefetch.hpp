#pragma once

#include <cstddef>
#include <span>

namespace sinew::detail {

/// Asks for some objects to be brought into the cache, to be written soon.
template <class T>
void prefetch(const T* first, size_t count = 1) {
  const std::span bytes = std::as_bytes(std::span(first, count));
  for (size_t at = 0; at < bytes.size(); at += 64) __builtin_prefetch(&bytes[at], 1, 2);
  if (!bytes.empty()) __builtin_prefetch(&bytes.back(), 1, 2);
  // GCC drops a call that does nothing but prefetch.
  asm volatile("");
}

}  // namespace sinew::detail
