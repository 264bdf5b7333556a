#pragma once

#include <memory>

#include "sinew/frame/frame.hpp"
#include "sinew/result.hpp"

namespace SINEW_EXPORT sinew {

/// The size of a picture, in pixels.
struct PictureSize {
  int width = 0;
  int height = 0;
};

/// Draws frames with OpenGL ES 3.0 or OpenGL 3.3, the same way in a window and without one. The
/// context that was current when it was made must be current for every call, and when it is
/// destroyed.
///
/// It uploads a model or an image when it first meets one, and frees it once nobody else holds it.
class Renderer {
 public:
  Renderer();
  ~Renderer();
  Renderer(const Renderer&) = delete;
  Renderer& operator=(const Renderer&) = delete;

  /// Draws into a picture of its own. Throws `Error` for a shader that does not compile, with its
  /// file and line, and for a size that the GPU cannot draw.
  void draw(const Frame& frame, PictureSize size);

  /// Compiles a shader now, and throws as `draw` would, so that a fault shows before it is in view.
  void prepare(const std::shared_ptr<const Shader>& shader);

  /// Returns the last picture, copied from the GPU.
  Image read() const;
  /// Copies the last picture to the window, so many pixels up from its bottom left corner.
  void present(int lift = 0) const;

  /// Returns what the renderer has had to draw less well than it was asked, such as a texture over
  /// the GPU's limit. Lines are only ever added.
  std::span<const std::string> warnings() const;

  /// Returns how many draw calls the models of the last picture took, shadows aside.
  size_t draw_calls() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace sinew
