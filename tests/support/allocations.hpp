#pragma once

#include <cstddef>

#include "sinew/runtime/memory.hpp"

namespace sinew::test {

/// How many times `new` has been called so far.
size_t allocation_count();

/// Returns an allocator that keeps in `held` the bytes that it has given out and not taken back.
Allocator counting_allocator(size_t& held);

}  // namespace sinew::test
