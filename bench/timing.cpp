#include "timing.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include <benchmark/benchmark.h>
#include <malloc.h>
#include <unistd.h>

namespace sinew::bench {
namespace {

class Collector final : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.run_type == Run::RT_Iteration)
        times[run.run_name.function_name].push_back(run.GetAdjustedRealTime());
    }
  }
  std::map<std::string, std::vector<double>> times;
};

}  // namespace

Figures time_jobs(const Jobs& jobs, int repetitions) {
  std::array<std::string, 2> flags{"sinew-bench", "--benchmark_enable_random_interleaving=true"};
  std::array<char*, 2> arguments{flags[0].data(), flags[1].data()};
  int count = 2;
  benchmark::Initialize(&count, arguments.data());
  for (const auto& job : jobs) {
    const auto loop = [&job](benchmark::State& state) {
      // One call first, to bring its data back into the caches.
      job.second();
      while (state.KeepRunning()) job.second();
    };
    // Before version 1.8, Google Benchmark takes no std::string.
    // NOLINTNEXTLINE(readability-redundant-string-cstr)
    benchmark::RegisterBenchmark(job.first.c_str(), loop)->MinTime(0.04)->Repetitions(repetitions);
  }
  Collector collector;
  benchmark::RunSpecifiedBenchmarks(&collector);
  benchmark::ClearRegisteredBenchmarks();

  Figures fastest;
  for (const auto& [name, times] : collector.times)
    fastest[name] = *std::min_element(times.begin(), times.end());
  return fastest;
}

double heap_bytes() {
  const struct mallinfo2 heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd);
}

ScratchFolder::ScratchFolder()
    : path(std::filesystem::temp_directory_path() / ("sinew-bench-" + std::to_string(getpid()))) {
  std::filesystem::create_directory(path);
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path, ignored);
}

}  // namespace sinew::bench
