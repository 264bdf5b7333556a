#pragma once

#include <cstddef>

namespace sinew::test {

/// How many times `new` has been called so far.
size_t allocation_count();

}  // namespace sinew::test
