#include "sinew/render/headless.hpp"

#include <array>
#include <cstdlib>
#include <cstring>
#include <vector>

#define EGL_NO_X11
#include <epoxy/egl.h>

#include "render/gl.hpp"

namespace sinew {
namespace {

/// Null if the display cannot give one.
std::shared_ptr<void> make_current(EGLDisplay display, bool desktop) {
  if (display == EGL_NO_DISPLAY || eglInitialize(display, nullptr, nullptr) == EGL_FALSE) return {};
  eglBindAPI(desktop ? EGL_OPENGL_API : EGL_OPENGL_ES_API);
  const std::array<EGLint, 5> wanted{EGL_RENDERABLE_TYPE,
                                     desktop ? EGL_OPENGL_BIT : EGL_OPENGL_ES3_BIT,
                                     EGL_SURFACE_TYPE, 0, EGL_NONE};
  EGLConfig config = nullptr;
  EGLint found = 0;
  eglChooseConfig(display, wanted.data(), &config, 1, &found);
  const std::array<EGLint, 5> version{EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION,
                                      desktop ? 3 : 0, EGL_NONE};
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

/// The devices that EGL lists, without those that draw on the CPU.
std::vector<EGLDeviceEXT> list_gpus() {
  const auto list =
      reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
  const auto describe = reinterpret_cast<PFNEGLQUERYDEVICESTRINGEXTPROC>(
      eglGetProcAddress("eglQueryDeviceStringEXT"));
  std::vector<EGLDeviceEXT> devices(16);
  EGLint count = 0;
  if (list != nullptr && describe != nullptr)
    list(static_cast<EGLint>(devices.size()), devices.data(), &count);
  devices.resize(static_cast<size_t>(count));
  std::erase_if(devices, [&](EGLDeviceEXT device) {
    const char* const extensions = describe(device, EGL_EXTENSIONS);
    return extensions != nullptr && std::strstr(extensions, "EGL_MESA_device_software") != nullptr;
  });
  return devices;
}

}  // namespace

Result<HeadlessContext> HeadlessContext::create() {
  static const Error missing(
      "no OpenGL ES 3 driver was found: install Mesa's, which needs no GPU "
      "(sudo apt install libegl-mesa0 libgl1-mesa-dri)");
  if (!epoxy_has_egl()) return missing;
  // Epoxy's own would abort where there is no driver.
  const auto get_display = reinterpret_cast<PFNEGLGETPLATFORMDISPLAYEXTPROC>(
      eglGetProcAddress("eglGetPlatformDisplayEXT"));
  // Devices go first, since Mesa's surfaceless platform draws on the CPU beside another maker's
  // GPU.
  std::vector<std::pair<EGLenum, void*>> platforms;
  if (std::getenv("LIBGL_ALWAYS_SOFTWARE") == nullptr) {
    for (EGLDeviceEXT device : list_gpus()) platforms.emplace_back(EGL_PLATFORM_DEVICE_EXT, device);
  }
  platforms.emplace_back(EGL_PLATFORM_SURFACELESS_MESA, nullptr);
  HeadlessContext headless;
  for (const bool desktop : {gl::prefers_desktop(), !gl::prefers_desktop()}) {
    for (const auto& [platform, device] : platforms) {
      if (!headless.context_ && get_display != nullptr)
        headless.context_ = make_current(get_display(platform, device, nullptr), desktop);
    }
    if (!headless.context_)
      headless.context_ = make_current(eglGetDisplay(EGL_DEFAULT_DISPLAY), desktop);
  }
  if (headless.context_) {
    const auto text = [](GLenum name) { return reinterpret_cast<const char*>(glGetString(name)); };
    headless.driver_ = std::string(text(GL_RENDERER)) + ", " + text(GL_VERSION);
    return headless;
  }
  return missing;
}

}  // namespace sinew
