#include "clips.hpp"

namespace sinew::bench {

std::unique_ptr<AclClip> make_acl(const Skeleton& /*skeleton*/,
                                  std::span<const LocalPose> /*frames*/, float /*frame_rate*/) {
  return nullptr;
}

}  // namespace sinew::bench
