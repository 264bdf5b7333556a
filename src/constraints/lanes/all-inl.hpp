// Included once for each width of lanes.
#if defined(SINEW_CONSTRAINTS_ALL_INL) == defined(SINEW_LANES_TOGGLE)
#ifdef SINEW_CONSTRAINTS_ALL_INL
#undef SINEW_CONSTRAINTS_ALL_INL
#else
#define SINEW_CONSTRAINTS_ALL_INL
#endif

#include "constraints/lanes/chain-inl.hpp"
#include "constraints/lanes/feet-inl.hpp"
#include "constraints/lanes/grounded-inl.hpp"
#include "constraints/lanes/look-inl.hpp"
#include "constraints/lanes/springs-inl.hpp"

/// The solvers of one width.
namespace sinew::lanes::SINEW_LANES {

inline constexpr detail::GroupSolvers solvers{
    width,      solve_two_bone,     solve_hold,           solve_look_at,
    solve_aim,  solve_chain,        solve_copy,           solve_gaze,
    solve_feet, solve_spring_bones, solve_avatar_springs, solve_grounded_pose};

}  // namespace sinew::lanes::SINEW_LANES

#endif
