#pragma once

#include <exception>
#include <new>
#include <string>
#include <vector>

#include "math/float_mode.hpp"
#include "sinew/result.hpp"
#include "sinew/runtime/parallel.hpp"

namespace sinew {

/// Calls `work` for each number below `count`, on the caller's threads, and returns what each
/// failed with, or an empty text. `name` says what a job is about, for one that runs out of memory.
template <class Name, class Work>
std::vector<std::string> run_jobs(const ParallelFor& parallel_for, size_t count, Name name,
                                  Work work) {
  std::vector<std::string> faults(count);
  std::vector<std::exception_ptr> bugs(count);
  const auto job = [&](size_t i) {
    const detail::StandardFloats floats;
    try {
      work(i);
    } catch (const Error& error) {
      faults[i] = error.what();
    } catch (const std::bad_alloc&) {
      faults[i] = name(i) + ": needs more memory than there is";
    } catch (...) {
      bugs[i] = std::current_exception();
    }
  };
  if (parallel_for) {
    parallel_for(count, job);
  } else {
    for (size_t i = 0; i < count; ++i) job(i);
  }
  for (const std::exception_ptr& bug : bugs) {
    if (bug) std::rethrow_exception(bug);
  }
  return faults;
}

}  // namespace sinew
