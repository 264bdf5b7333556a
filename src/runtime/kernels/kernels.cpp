// Compiles the kernels once for each instruction set: Highway includes this file again for each.

#include "runtime/kernels/kernels.hpp"

#include "runtime/kernels/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/kernels/kernels.cpp"
#include <hwy/foreach_target.h>

#include "runtime/kernels/group-inl.hpp"
#include "runtime/kernels/mix-inl.hpp"
#include "runtime/kernels/sample-inl.hpp"
#include "runtime/kernels/search-inl.hpp"
#include "runtime/kernels/skinning-inl.hpp"

namespace sinew::detail::HWY_NAMESPACE {

template <Flavour F>
constexpr Kernels table{sample<F>,          blend<F>,         to_model<F>,       to_palette<F>,
                        to_world<F>,        skin<F>,          overlay_rotations, add_rotation_layer,
                        add_linear,         cross_fade,       measure_switch,    add_difference,
                        bound_costs<false>, bound_costs<true>};

InstructionSet instruction_set(std::string_view name) {
  InstructionSet set{name, {table<Flavour::exact>, table<Flavour::fast>}, {1}};
#if HWY_TARGET != HWY_EMU128
  set.group = {
      group_size,     splat_channels,
      take_pose,      gather_rotations,
      group_to_model, {group_to_palettes<Flavour::exact>, group_to_palettes<Flavour::fast>}};
#endif
  return set;
}

}  // namespace sinew::detail::HWY_NAMESPACE

#if HWY_ONCE
namespace sinew::detail {

std::vector<InstructionSet> runnable_instruction_sets() {
#ifdef HWY_COMPILE_ONLY_STATIC
  // Whatever Highway compiled: the name of its baseline for a CPU differs between its versions.
  constexpr bool plain = HWY_STATIC_TARGET == HWY_EMU128;
  return {HWY_STATIC_DISPATCH(instruction_set)(plain           ? "scalar"
                                               : HWY_ARCH_ARM  ? "neon"
                                               : HWY_ARCH_WASM ? "wasm"
                                                               : "simd")};
#else
  struct Target {
    std::string_view name;
    int64_t bit;
    InstructionSet (*make)(std::string_view);  // null if it is not for this kind of CPU
  };
  const std::array targets{Target{"avx512", HWY_AVX3, HWY_CHOOSE_AVX3(instruction_set)},
                           Target{"avx2", HWY_AVX2, HWY_CHOOSE_AVX2(instruction_set)},
                           Target{"sse4", HWY_SSE4, HWY_CHOOSE_SSE4(instruction_set)},
                           Target{"scalar", HWY_EMU128, HWY_CHOOSE_FALLBACK(instruction_set)}};
  const int64_t supported = hwy::SupportedTargets() | HWY_EMU128;
  std::vector<InstructionSet> sets;
  for (const Target& target : targets) {
    if (target.make != nullptr && (supported & target.bit) != 0) {
      sets.push_back(target.make(target.name));
    }
  }
  return sets;
#endif
}

}  // namespace sinew::detail
#endif
