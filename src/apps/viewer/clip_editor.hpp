#pragma once

#include <array>

#include "apps/commands.hpp"
#include "apps/show/show.hpp"
#include "apps/viewer/pairing.hpp"

namespace sinew::app {

/// The window's controls for the clip that plays: its name, trim, mirror, loop, clean-up and joint
/// map.
class ClipEditor {
 public:
  enum class Request { none, load, undo, save };

  /// Reads what the controls show of a clip, which can take long. Throws `Error`.
  void choose(const Inputs& inputs, size_t clip);
  bool holds(size_t clip) const { return draft_ && clip == clip_; }
  /// Fills the Dear ImGui window that is open. `share` is how far the clip has played, from 0 to 1.
  /// For `load`, the recipe to load is `draft()`.
  Request draw(bool can_undo, float share);

  const Recipe& draft() const { return draft_.value(); }
  /// Makes it start again from the inputs, which have changed or have refused the draft.
  void forget() { draft_.reset(); }

 private:
  bool draw_clip(ClipRecipe& clip);

  std::optional<Recipe> draft_;
  size_t clip_ = 0;
  std::array<char, 256> name_{};
  std::array<float, 2> trim_{};
  Comparison comparison_;
  Pairing pairing_;
};

}  // namespace sinew::app
