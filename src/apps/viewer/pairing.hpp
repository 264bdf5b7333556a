#pragma once

#include "apps/show/comparison.hpp"

namespace sinew::app {

/// A clip's own skeleton beside the character's, for seeing and correcting which joint drives
/// which.
class Pairing {
 public:
  /// Fills the Dear ImGui window that is open, with the figures at a share of their clip. Returns
  /// whether it changed the clip's joint map.
  bool draw(const Comparison::Rigs& rigs, float share, ClipRecipe& clip);

 private:
  /// The joint of the clip that was picked.
  std::string chosen_;
};

}  // namespace sinew::app
