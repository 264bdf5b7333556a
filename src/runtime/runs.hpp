#pragma once

#include <algorithm>

#include "math/float_mode.hpp"
#include "sinew/runtime/parallel.hpp"

namespace sinew {

/// Returns a length of run for characters that are posed in groups. Long runs have fuller groups,
/// and short ones are easier to share among threads.
inline size_t run_length_for(const ParallelFor& parallel_for, size_t count) {
  return parallel_for ? std::clamp<size_t>(count / 512 * 16, 64, 512) : count + 1;
}

/// Calls `work(begin, end)` for runs of `length` that cover `count`.
template <class Work>
void for_each_run(const ParallelFor& parallel_for, size_t count, size_t length, const Work& work) {
  const size_t runs = (count + length - 1) / length;
  const auto run = [&](size_t r) {
    const detail::StandardFloats floats;
    work(r * length, r + 1 < runs ? (r + 1) * length : count);
  };
  if (parallel_for && runs > 1) return parallel_for(runs, std::cref(run));
  for (size_t r = 0; r < runs; ++r) run(r);
}

}  // namespace sinew
