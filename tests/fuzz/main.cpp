// For libFuzzer. The variable SINEW_FUZZ names the target; with none, each target's seeds are
// written into a folder of its name.

#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "fuzz/targets.hpp"

namespace {

const sinew::test::FuzzTarget* chosen = nullptr;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names
extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {
  const char* const name = std::getenv("SINEW_FUZZ");
  for (const sinew::test::FuzzTarget& target : sinew::test::fuzz_targets()) {
    if (name != nullptr) {
      if (target.name == name) chosen = &target;
      continue;
    }
    std::filesystem::create_directory(target.name);
    int count = 0;
    for (const std::string& seed : target.seeds())
      std::ofstream(target.name + "/seed-" + std::to_string(++count), std::ios::binary) << seed;
  }
  if (chosen == nullptr) std::exit(name == nullptr ? 0 : 2);
  // So that what is made only once does not count as a slow input.
  chosen->run(chosen->seeds().back());
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  chosen->run({data, size});
  return 0;
}
// NOLINTEND(readability-identifier-naming)
