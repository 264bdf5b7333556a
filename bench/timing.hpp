#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>

namespace sinew::bench {

inline constexpr float tick_seconds = 1.0F / 60;

using Figures = std::map<std::string, double>;
using Jobs = std::map<std::string, std::function<void()>>;

/// The nanoseconds of one call of each job, in its fastest turn: whatever else the machine does
/// only ever slows one, and not all alike. The turns are short, and in random order.
Figures time_jobs(const Jobs& jobs, int repetitions);

/// How much of the heap is in use.
double heap_bytes();

/// For the files that a case writes. It is removed with all in it.
struct ScratchFolder {
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  std::filesystem::path path;
};

}  // namespace sinew::bench
