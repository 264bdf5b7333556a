#include "sinew/render/headless.hpp"

#include <array>

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

namespace sinew {
namespace {

/// Null if the display cannot give one.
std::shared_ptr<void> make_current(EGLDisplay display) {
  if (display == EGL_NO_DISPLAY || eglInitialize(display, nullptr, nullptr) == EGL_FALSE) return {};
  const std::array<EGLint, 5> wanted{EGL_RENDERABLE_TYPE, EGL_OPENGL_ES3_BIT, EGL_SURFACE_TYPE, 0,
                                     EGL_NONE};
  EGLConfig config = nullptr;
  EGLint found = 0;
  eglChooseConfig(display, wanted.data(), &config, 1, &found);
  const std::array<EGLint, 3> version{EGL_CONTEXT_CLIENT_VERSION, 3, EGL_NONE};
  EGLContext context = found > 0 ? eglCreateContext(display, config, EGL_NO_CONTEXT, version.data())
                                 : EGL_NO_CONTEXT;
  if (context == EGL_NO_CONTEXT) return {};
  std::shared_ptr<void> owner(context, [display](EGLContext spent) {
    if (eglGetCurrentContext() == spent)
      eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(display, spent);
  });
  return eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) == EGL_TRUE ? owner
                                                                                      : nullptr;
}

}  // namespace

Result<HeadlessContext> HeadlessContext::create() {
  HeadlessContext headless;
  headless.context_ =
      make_current(eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr));
  if (!headless.context_) headless.context_ = make_current(eglGetDisplay(EGL_DEFAULT_DISPLAY));
  if (headless.context_) return headless;
  return Error(
      "no OpenGL ES 3 driver was found: install Mesa's, which needs no GPU "
      "(sudo apt install libegl-mesa0 libgl1-mesa-dri)");
}

}  // namespace sinew
