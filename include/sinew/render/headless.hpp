#pragma once

#include <memory>
#include <string>

#include "sinew/result.hpp"

namespace SINEW_EXPORT sinew {

/// An OpenGL ES 3 context, or else an OpenGL 3.3 one, with no window and no display, through EGL on
/// Linux. It is current on the thread that made it until it is destroyed.
class HeadlessContext {
 public:
  /// Makes a context, on a GPU if there is one and else in software. The error says what to
  /// install.
  static Result<HeadlessContext> create();

  /// The name and the version of the driver that draws.
  const std::string& driver() const { return driver_; }

 private:
  HeadlessContext() = default;
  std::shared_ptr<void> context_;
  std::string driver_;
};

}  // namespace sinew
