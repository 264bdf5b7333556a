#include "sinew/runtime/simd.hpp"

#include <atomic>
#include <cstdlib>

#include "runtime/kernels/kernels.hpp"

namespace sinew {
namespace {

struct Dispatch {
  std::vector<detail::InstructionSet> sets = detail::runnable_instruction_sets();
  std::atomic<const detail::InstructionSet*> chosen = &sets.front();

  Dispatch() {
    const char* const cap = std::getenv("SINEW_SIMD");
    bool allowed = false;
    for (const std::string_view name : {"avx512", "avx2", "sse4", "neon", "wasm", "scalar"}) {
      allowed = allowed || (cap != nullptr && name == cap);
      if (allowed && choose(name)) break;
    }
  }

  bool choose(std::string_view name) {
    for (const detail::InstructionSet& set : sets) {
      if (set.name != name) continue;
      chosen = &set;
      return true;
    }
    return false;
  }
};

Dispatch& dispatch() {
  static Dispatch instance;
  return instance;
}

}  // namespace

const detail::Kernels& detail::kernels(Flavour flavour) {
  return dispatch().chosen.load()->flavours[static_cast<size_t>(flavour)];
}

size_t detail::widest_group() { return dispatch().chosen.load()->group.width; }

const detail::GroupKernels* detail::group_kernels(size_t width) {
  for (const InstructionSet& set : dispatch().sets) {
    if (set.group.width == width && width > 1) return &set.group;
  }
  return nullptr;
}

std::vector<std::string_view> instruction_sets() {
  std::vector<std::string_view> names;
  for (const detail::InstructionSet& set : dispatch().sets) names.push_back(set.name);
  return names;
}

std::string_view instruction_set() { return dispatch().chosen.load()->name; }

bool use_instruction_set(std::string_view name) { return dispatch().choose(name); }

}  // namespace sinew
