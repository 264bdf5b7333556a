#pragma once

#include <algorithm>
#include <cstddef>

#include <fmt/core.h>

#include "sinew/result.hpp"

namespace sinew {

/// Of one clip. Each takes a whole pose while it is compiled.
inline size_t most_keys(size_t joints) { return 100'000'000 / std::max<size_t>(joints, 100); }

/// Far past where a float can tell frames apart.
inline void check_length_limit(float seconds) {
  constexpr int longest = 1'000'000;
  if (seconds > longest)
    throw Error(fmt::format("is over the limit of {} seconds for a clip", longest));
}

/// Check it before the keys are made.
inline void check_key_limit(size_t keys, size_t joints) {
  if (keys > most_keys(joints)) {
    throw Error(fmt::format("is over the limit of {} keys for a clip of {} joints",
                            most_keys(joints), joints));
  }
}

}  // namespace sinew
