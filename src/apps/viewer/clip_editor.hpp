#pragma once

#include <array>

#include "apps/commands.hpp"
#include "apps/show/show.hpp"

namespace sinew::app {

/// The window's controls for the clip that plays: its name, trim, mirror and loop.
class ClipEditor {
 public:
  enum class Request { none, load, undo, save };

  /// Reads what the controls show of a clip, which can take long. Throws `Error`.
  void choose(const Inputs& inputs, size_t clip);
  bool holds(size_t clip) const { return draft_ && clip == clip_; }
  /// Fills the Dear ImGui window that is open. For `load`, the recipe to load is `draft()`.
  Request draw(bool can_undo);

  const Recipe& draft() const { return draft_.value(); }
  /// Makes it start again from the inputs, which have changed or have refused the draft.
  void forget() { draft_.reset(); }

 private:
  bool draw_clip(ClipRecipe& clip);

  std::optional<Recipe> draft_;
  size_t clip_ = 0;
  std::array<char, 256> name_{};
  std::array<float, 2> trim_{};
  float length_ = 0;
};

}  // namespace sinew::app
