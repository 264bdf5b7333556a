// Compiles the ragdoll's solver once for each instruction set: Highway includes this file again for
// each.

#include "actor/ragdoll/stage.hpp"
#include "runtime/kernels/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "actor/ragdoll/vector_solver.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// Plain C++ has only groups of one.
#if HWY_TARGET != HWY_EMU128
#include "physics/ragdoll/solver-inl.hpp"
#ifdef SINEW_LANES_TOGGLE
#undef SINEW_LANES_TOGGLE
#else
#define SINEW_LANES_TOGGLE
#endif
#else
namespace sinew::lanes::HWY_NAMESPACE {
inline constexpr detail::RagdollSolver solve_ragdolls = detail::solve_one_ragdoll;
}
#endif

#if HWY_ONCE
namespace sinew::detail {

RagdollSolver vector_ragdoll_solver([[maybe_unused]] size_t width) {
  using namespace lanes;
#ifdef HWY_COMPILE_ONLY_STATIC
  return HWY_NAMESPACE::solve_ragdolls;
#else
  return width == 16  ? RagdollSolver{HWY_CHOOSE_AVX3(solve_ragdolls)}
         : width == 8 ? RagdollSolver{HWY_CHOOSE_AVX2(solve_ragdolls)}
                      : RagdollSolver{HWY_CHOOSE_SSE4(solve_ragdolls)};
#endif
}

}  // namespace sinew::detail
#endif
