#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "apps/commands.hpp"
#include "sinew/render/renderer.hpp"

namespace sinew::app {

/// What `view` and `render` put on the screen.
class Show {
 public:
  virtual ~Show() = default;

  /// Of one time through, in seconds.
  virtual double duration() const = 0;
  /// Called before the first drawing. Throws `Error` for a shader that does not compile.
  virtual void prepare(Renderer& /*renderer*/) {}
  /// Called by the window before each drawing, to take up files that were saved and to start over.
  virtual void refresh(Renderer& /*renderer*/) {}
  /// Moves on to a moment that is no earlier than the last.
  virtual void advance_to(double time) = 0;
  virtual void fill(Frame& frame, float aspect) = 0;
  /// A few words on what is happening.
  virtual std::string caption() const = 0;
  /// The width over the height of a picture that suits it, for a contact sheet's tiles.
  virtual float natural_aspect() const = 0;

  /// A key by its name: a small letter, a digit, "up" and so on.
  virtual void key(std::string_view name, bool down) = 0;
  /// Radians around the subject and above it, and a factor of zoom.
  virtual void orbit(Vec2 turn, float zoom) = 0;
  /// Adds what a person at the window needs to know, such as the keys.
  virtual void add_hints(Frame& frame) const = 0;
};

/// With `repeat_cycles`, a short clip that loops is played for long enough to be watched.
std::unique_ptr<Show> open_show(const ShowOptions& options, bool repeat_cycles);

/// From "WxH"; `fallback` for an empty text.
PictureSize parse_size(const std::string& text, PictureSize fallback);

}  // namespace sinew::app
