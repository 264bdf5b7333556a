#pragma once

#include <cstddef>
#include <functional>

namespace sinew {

/// The caller's threads. It must call `work` once for each number below `count`, in any order and
/// on any threads, and return when all are done. An empty one does them in turn.
using ParallelFor = std::function<void(size_t count, const std::function<void(size_t)>& work)>;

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
