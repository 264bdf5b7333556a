#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "render/gl.hpp"
#include "render/program.hpp"
#include "sinew/render/renderer.hpp"

struct GLFWwindow;

namespace sinew::app {

/// A window with OpenGL ES 3 and Dear ImGui in it. It feeds and draws Dear ImGui itself, since
/// Debian has the stock backends only as documentation, which slim systems leave out.
class DesktopWindow {
 public:
  /// Throws `Error` if there is no display or no driver.
  explicit DesktopWindow(PictureSize size);
  ~DesktopWindow();
  DesktopWindow(const DesktopWindow&) = delete;
  DesktopWindow& operator=(const DesktopWindow&) = delete;

  struct Input {
    struct Key {
      /// Its name in scene files, or "esc".
      std::string name;
      bool down;
      bool repeat;
    };
    /// Those that no text field took.
    std::vector<Key> keys;
    std::vector<std::string> dropped;
    /// Since the last picture.
    double seconds = 0;
  };

  /// Starts a picture and Dear ImGui's frame, whose units are pixels. It waits while the window is
  /// minimized, and gives nothing once it is closed.
  std::optional<Input> begin();
  /// Draws the panels over what is there, and shows it.
  void end();
  void close();
  void set_title(const std::string& title);

 private:
  static DesktopWindow& of(GLFWwindow* window);
  void listen();
  void on_key(int key, int scancode, int action);
  void set_scale(float scale);
  void feed_mouse(PictureSize pixels);

  std::unique_ptr<GLFWwindow, void (*)(GLFWwindow*)> window_;
  gl::Program program_;
  gl::Texture font_;
  gl::VertexArray array_;
  gl::Buffer vertices_;
  gl::Buffer indices_;
  Input input_;
  /// Dear ImGui looks once a frame, so each change of a button waits for a frame of its own.
  struct Click {
    int button;
    bool down;
    Vec2 place;
  };
  std::vector<Click> clicks_;
  std::vector<int> released_;
  std::string title_;
  float scale_ = 0;
  double clock_ = 0;
};

}  // namespace sinew::app
