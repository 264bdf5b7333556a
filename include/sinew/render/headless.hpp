#pragma once

#include <memory>

#include "sinew/result.hpp"

namespace sinew {

/// An OpenGL ES 3 context with no window and no display, through EGL. It is current on the thread
/// that made it until it is destroyed.
class HeadlessContext {
 public:
  /// The error says what to install.
  static Result<HeadlessContext> create();

 private:
  HeadlessContext() = default;
  std::shared_ptr<void> context_;
};

}  // namespace sinew
