#include "workload.hpp"

namespace sinew::bench {

std::unique_ptr<Contender> make_ozz(const Workload& /*workload*/, size_t /*characters*/,
                                    const OzzOptions& /*options*/) {
  return nullptr;
}

std::function<void()> make_ozz_skinning(const Mesh& /*mesh*/, std::span<const Affine> /*palette*/,
                                        std::span<Vec3> /*positions*/) {
  return {};
}

}  // namespace sinew::bench
