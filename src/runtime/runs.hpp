#pragma once

#include "sinew/runtime/parallel.hpp"

namespace sinew {

/// Calls `work(begin, end)` for runs of `length` that cover `count`. The runs do not depend on the
/// threads.
template <class Work>
void for_each_run(const ParallelFor& parallel_for, size_t count, size_t length, const Work& work) {
  const size_t runs = (count + length - 1) / length;
  const auto run = [&](size_t r) { work(r * length, r + 1 < runs ? (r + 1) * length : count); };
  if (parallel_for && runs > 1) return parallel_for(runs, std::cref(run));
  for (size_t r = 0; r < runs; ++r) run(r);
}

}  // namespace sinew
