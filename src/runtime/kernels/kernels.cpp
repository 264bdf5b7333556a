// Compiles the kernels once for each instruction set: Highway includes this file again for each.

// The kernels need vectors of a known size, at least four floats wide. So the plain C++ target is
// the one that emulates 128 bits, which Highway avoids on GCC 12 for a fault in integer operations
// that are not used here; the tests compare it with the others bit for bit.
#define HWY_BROKEN_EMU128 0
// Only on x86 is there a choice to make as it runs, and that takes Highway's compiled library.
#if !(defined(__x86_64__) || defined(__i386__) || defined(_M_X64) || defined(_M_IX86)) || \
    defined(SINEW_HEADERS_ONLY)
#define HWY_COMPILE_ONLY_STATIC
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#else
#define HWY_COMPILE_ALL_ATTAINABLE
#define HWY_DISABLED_TARGETS (~(HWY_AVX3 | HWY_AVX2 | HWY_SSE4 | HWY_EMU128 | HWY_SCALAR))
#endif

#include "runtime/kernels/kernels.hpp"

#include <hwy/base.h>

#include "runtime/prefetch.hpp"

// With a sanitizer's checks, a kernel that is inlined whole takes many minutes to compile.
#if HWY_IS_ASAN
#undef HWY_INLINE
#define HWY_INLINE inline
#endif

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/kernels/kernels.cpp"
#include <hwy/foreach_target.h>

#include "runtime/kernels/batch-inl.hpp"
#include "runtime/kernels/mix-inl.hpp"
#include "runtime/kernels/skinning-inl.hpp"

namespace sinew::detail::HWY_NAMESPACE {

template <Flavour F>
constexpr Kernels table{sample<F>, blend<F>,   to_model<F>,    to_palette<F>,
                        skin<F>,   batch<F>,   update_model,   overlay,
                        add,       cross_fade, measure_switch, add_difference};

std::array<Kernels, 2> flavours() { return {table<Flavour::exact>, table<Flavour::fast>}; }

}  // namespace sinew::detail::HWY_NAMESPACE

#if HWY_ONCE
namespace sinew::detail {

size_t batch_scratch_size(const Skeleton& skeleton) {
  const size_t local = PoseLayout::channels(skeleton.rest_pose()).size();
  const size_t model = skeleton.size() * sizeof(Affine) / sizeof(float);
  return (local + model) * max_batch_lanes;
}

std::vector<InstructionSet> runnable_instruction_sets() {
#ifdef HWY_COMPILE_ONLY_STATIC
  // Whatever Highway compiled: the name of its baseline for a CPU differs between its versions.
  constexpr bool plain = HWY_STATIC_TARGET == HWY_EMU128;
  return {{plain           ? "scalar"
           : HWY_ARCH_ARM  ? "neon"
           : HWY_ARCH_WASM ? "wasm"
                           : "simd",
           HWY_STATIC_DISPATCH(flavours)()}};
#else
  struct Target {
    std::string_view name;
    int64_t bit;
    std::array<Kernels, 2> (*flavours)();  // null if it is not for this kind of CPU
  };
  const std::array targets{Target{"avx512", HWY_AVX3, HWY_CHOOSE_AVX3(flavours)},
                           Target{"avx2", HWY_AVX2, HWY_CHOOSE_AVX2(flavours)},
                           Target{"sse4", HWY_SSE4, HWY_CHOOSE_SSE4(flavours)},
                           Target{"scalar", HWY_EMU128, HWY_CHOOSE_FALLBACK(flavours)}};
  const int64_t supported = hwy::SupportedTargets() | HWY_EMU128;
  std::vector<InstructionSet> sets;
  for (const Target& target : targets) {
    if (target.flavours != nullptr && (supported & target.bit) != 0) {
      sets.push_back({target.name, target.flavours()});
    }
  }
  return sets;
#endif
}

}  // namespace sinew::detail
#endif
