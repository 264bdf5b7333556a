#include "ragdolls.hpp"

namespace sinew::bench {

std::unique_ptr<FallingRagdolls> drop_in_jolt(std::span<const Actor> /*actors*/,
                                              std::span<const Vec3> /*added*/) {
  return nullptr;
}

}  // namespace sinew::bench
