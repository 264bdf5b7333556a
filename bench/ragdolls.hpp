#pragma once

#include <memory>

#include "sinew/actor/actor.hpp"
#include "timing.hpp"

namespace sinew::bench {

/// The top of a box of this size is the floor.
inline constexpr Vec3 ragdoll_floor{200, 2, 200};

/// Ragdolls that fall from the poses of some actors, with their velocities and those added.
class FallingRagdolls {
 public:
  virtual ~FallingRagdolls() = default;
  virtual void step() = 0;
  /// Returns the space of one's body.
  virtual WorldTransform space(size_t ragdoll, size_t body) const = 0;
};

/// Returns null in a build without Jolt.
std::unique_ptr<FallingRagdolls> drop_in_jolt(std::span<const Actor> actors,
                                              std::span<const Vec3> added);

Figures time_ragdolls(int repetitions);

}  // namespace sinew::bench
