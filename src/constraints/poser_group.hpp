#pragma once

#include "constraints/group_solvers.hpp"

namespace sinew::detail {

/// A poser's pose as a group of one. The model pose is brought up to date when this goes.
class PoserGroup : public PoseGroup {
 public:
  explicit PoserGroup(Poser& poser)
      : PoseGroup(poser.skeleton_, poser.local_, poser.model_, true) {}
  PoserGroup(Poser& poser, std::span<const size_t> joints) : PoserGroup(poser) {
    check_joints(skeleton(), joints);
  }
  PoserGroup(const PoserGroup&) = delete;
  PoserGroup& operator=(const PoserGroup&) = delete;
  ~PoserGroup() { finish(); }
};

}  // namespace sinew::detail
