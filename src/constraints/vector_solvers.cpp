// Compiles the solvers once for each instruction set: Highway includes this file again for each.

#include "constraints/group_solvers.hpp"
#include "runtime/kernels/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "constraints/vector_solvers.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// Plain C++ has only groups of one.
#if HWY_TARGET != HWY_EMU128
#include "constraints/lanes/all-inl.hpp"
#ifdef SINEW_LANES_TOGGLE
#undef SINEW_LANES_TOGGLE
#else
#define SINEW_LANES_TOGGLE
#endif
#else
namespace sinew::lanes::HWY_NAMESPACE {
inline constexpr detail::GroupSolvers solvers{};
}
#endif

#if HWY_ONCE
namespace sinew::detail {

const GroupSolvers& vector_solvers([[maybe_unused]] size_t width) {
#ifdef HWY_COMPILE_ONLY_STATIC
  return lanes::HWY_NAMESPACE::solvers;
#else
  using namespace lanes;
  using Set = const GroupSolvers*;
  return *(width == 16  ? Set{HWY_CHOOSE_AVX3(solvers)}
           : width == 8 ? Set{HWY_CHOOSE_AVX2(solvers)}
                        : Set{HWY_CHOOSE_SSE4(solvers)});
#endif
}

}  // namespace sinew::detail
#endif
