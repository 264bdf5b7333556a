#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "apps/commands.hpp"
#include "sinew/motion/animator.hpp"
#include "sinew/render/renderer.hpp"

namespace sinew::app {

class History;

/// A scene's run so far, or the clip that is playing. All is in seconds.
struct Timeline {
  double time = 0;
  double length = 0;
  /// False if `length` is only how far it has got.
  bool ends = true;
  /// A tick, or a frame.
  double step = 1.0 / 30;
  struct Mark {
    double time;
    std::string_view name;
  };
  std::span<const Mark> events;
  /// When the first character's left foot is planted, and its right.
  std::array<std::span<const Window>, 2> contacts;
};

/// What one layer of a character is playing, and what waits.
struct Blend {
  /// Empty for the whole body.
  std::string layer;
  struct Part {
    std::string name;
    float weight;
  };
  std::vector<Part> parts;
  std::vector<std::string> waiting;
};

/// Describes each layer of an animator.
std::vector<Blend> blends_of(const Animator& animator);

/// What `render`, the window and the web page put on the screen: a scene, or a character's clips.
class Show {
 public:
  virtual ~Show() = default;

  /// Of one time through, in seconds.
  virtual double duration() const = 0;
  /// Called before the first drawing. Throws `Error` for a shader that does not compile.
  virtual void prepare(Renderer& /*renderer*/) {}
  /// The moment that it is at.
  virtual double clock() const = 0;
  /// Plays on to a moment that is no earlier. After a rewind, what had come next is forgotten.
  virtual void advance_to(double time) = 0;
  virtual void fill(Frame& frame, float aspect) = 0;
  /// A few words on what is happening.
  virtual std::string caption() const = 0;
  /// The width over the height of a picture that suits it, for a contact sheet's tiles.
  virtual float natural_aspect() const = 0;

  /// A key or a button, by its name in scene files.
  virtual void key(std::string_view name, bool down) = 0;
  virtual std::vector<KeyBinding> keys() const = 0;
  /// A stick, a trigger or a movement of the mouse likewise. Only scenes have any.
  virtual void axis(std::string_view /*name*/, float /*value*/) {}
  virtual std::span<const std::string> axes() const { return {}; }
  /// Returns whether it has a use for that key or axis.
  bool takes(std::string_view name) const;
  /// Radians around the subject and above it, and a factor of zoom.
  virtual void orbit(Vec2 turn, float zoom) = 0;

  virtual Timeline timeline() = 0;
  /// Goes to a moment of the timeline, as it was. That sets the clock.
  virtual void seek(double time) = 0;
  /// As `fill` last showed them.
  virtual std::span<const Subject> subjects() const = 0;
  virtual std::vector<Blend> blends(size_t subject) const = 0;

  /// Only of a character: the clips to choose from, and which of that list plays.
  virtual std::span<const ClipId> clips() const { return {}; }
  virtual std::optional<size_t> playing() const { return std::nullopt; }
  virtual void play(size_t /*index*/) {}

  /// Only of a scene.
  virtual History* history() { return nullptr; }
  /// Those that it last tried to read.
  virtual std::span<const std::filesystem::path> files() const { return {}; }
  /// Reads them again, and returns the step that changes to the new scene. If either throws, the
  /// old scene plays on. The reading may be on another thread, as long as `files` is not called.
  virtual std::function<void(Renderer*)> read_again() {
    return [](Renderer* /*renderer*/) {};
  }
  void reload(Renderer* renderer) { read_again()(renderer); }
  /// Whether the old scene still plays while a new one runs up to the present, a part in each
  /// `fill`.
  virtual bool catching_up() const { return false; }
};

/// Draws a frame, and prints what the renderer has to warn of that is new.
void draw_frame(Renderer& renderer, const Frame& frame, PictureSize size);

enum class Purpose {
  stills,
  /// A short clip that loops is played for long enough to be watched.
  video,
  /// That too, and it can be rewound.
  window,
};

std::unique_ptr<Show> open_show(const ShowOptions& options, Purpose purpose);

/// The inputs to show when files are dropped on those that are open. A scene or a character takes
/// their place, and clips are added to the character, or to the mannequin.
std::vector<std::string> after_drop(std::vector<std::string> open,
                                    std::vector<std::string> dropped);

/// Returns the scene that a character is to play in if it is dropped on what is open, or nothing.
std::string level_of(const ShowOptions& open);

/// From "WxH"; `fallback` for an empty text.
PictureSize parse_size(const std::string& text, PictureSize fallback);

}  // namespace sinew::app
