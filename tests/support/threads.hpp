#pragma once

#include <atomic>
#include <thread>
#include <vector>

#include "sinew/runtime/parallel.hpp"

namespace sinew::test {

/// Plain threads, which a thread sanitizer can follow. They take the work from the last to the
/// first.
inline ParallelFor on_threads(size_t threads) {
  return [threads](size_t count, const std::function<void(size_t)>& work) {
    std::atomic<size_t> taken = 0;
    std::vector<std::thread> all(threads);
    for (std::thread& thread : all) {
      thread = std::thread([&] {
        for (size_t i = taken++; i < count; i = taken++) work(count - 1 - i);
      });
    }
    for (std::thread& thread : all) thread.join();
  };
}

}  // namespace sinew::test
