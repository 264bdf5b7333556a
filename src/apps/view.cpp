#include <algorithm>
#include <cmath>
#include <utility>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include "apps/show.hpp"

namespace sinew::app {
namespace {

/// Empty for a key that has no use.
std::string key_name(int key) {
  if (key >= GLFW_KEY_KP_0 && key <= GLFW_KEY_KP_9) key += GLFW_KEY_0 - GLFW_KEY_KP_0;
  if (key >= GLFW_KEY_0 && key <= GLFW_KEY_9) return {static_cast<char>(key)};
  if (key >= GLFW_KEY_A && key <= GLFW_KEY_Z) return {static_cast<char>(key - GLFW_KEY_A + 'a')};
  switch (key) {
    case GLFW_KEY_UP: return "up";
    case GLFW_KEY_DOWN: return "down";
    case GLFW_KEY_LEFT: return "left";
    case GLFW_KEY_RIGHT: return "right";
    case GLFW_KEY_ENTER: return "enter";
    default: return {};
  }
}

std::string last_glfw_error() {
  const char* description = nullptr;
  glfwGetError(&description);
  return description != nullptr ? description : "no reason given";
}

using Window = std::unique_ptr<GLFWwindow, void (*)(GLFWwindow*)>;

Window open_window(PictureSize size) {
  if (glfwInit() == GLFW_FALSE) {
    throw Error("cannot open a window (" + last_glfw_error() +
                "); with no display, use \"sinew render\"");
  }
  glfwWindowHint(GLFW_CLIENT_API, GLFW_OPENGL_ES_API);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
  for (const int api : {GLFW_NATIVE_CONTEXT_API, GLFW_EGL_CONTEXT_API}) {
    glfwWindowHint(GLFW_CONTEXT_CREATION_API, api);
    if (GLFWwindow* window = glfwCreateWindow(size.width, size.height, "Sinew", nullptr, nullptr)) {
      glfwMakeContextCurrent(window);
      glfwSwapInterval(1);
      return {window, [](GLFWwindow* /*window*/) { glfwTerminate(); }};
    }
  }
  const std::string cause = last_glfw_error();
  glfwTerminate();
  throw Error(
      "no OpenGL ES 3 driver was found (" + cause +
      "): install Mesa's, which needs no GPU (sudo apt install libegl-mesa0 libgl1-mesa-dri)");
}

class Viewer {
 public:
  Viewer(Show& show, PictureSize size) : show_(show), window_(open_window(size)) {
    glfwSetWindowUserPointer(window_.get(), this);
    glfwSetKeyCallback(window_.get(), [](GLFWwindow* window, int key, int /*scancode*/, int action,
                                         int /*modifiers*/) {
      if (action != GLFW_REPEAT) of(window).on_key(key, action == GLFW_PRESS);
    });
    glfwSetCursorPosCallback(window_.get(), [](GLFWwindow* window, double x, double y) {
      of(window).on_move(Vec2(x, y));
    });
    glfwSetScrollCallback(window_.get(), [](GLFWwindow* window, double /*x*/, double y) {
      of(window).show_.orbit(Vec2{0}, static_cast<float>(std::pow(1.12, y)));
    });
  }

  void run() {
    show_.prepare(renderer_);
    double time = 0;
    double clock = glfwGetTime();
    while (glfwWindowShouldClose(window_.get()) == GLFW_FALSE) {
      // After a stall, carry on from where it was.
      const double now = glfwGetTime();
      time += paused_ ? 0 : std::min(now - clock, 0.25);
      clock = now;
      show_.refresh(renderer_);
      show_.advance_to(time);
      PictureSize size;
      glfwGetFramebufferSize(window_.get(), &size.width, &size.height);
      if (size.width > 0 && size.height > 0 &&
          glfwGetWindowAttrib(window_.get(), GLFW_ICONIFIED) == GLFW_FALSE) {
        draw(size);
        glfwPollEvents();
      } else {
        glfwWaitEvents();
      }
    }
  }

 private:
  static Viewer& of(GLFWwindow* window) {
    return *static_cast<Viewer*>(glfwGetWindowUserPointer(window));
  }

  void draw(PictureSize size) {
    show_.fill(frame_, static_cast<float>(size.width) / static_cast<float>(size.height));
    show_.add_hints(frame_);
    renderer_.draw(frame_, size);
    renderer_.present();
    glfwSwapBuffers(window_.get());
    const std::string title = "Sinew: " + show_.caption() + (paused_ ? " (paused)" : "");
    if (std::exchange(title_, title) != title) glfwSetWindowTitle(window_.get(), title.c_str());
  }

  void on_key(int key, bool down) {
    if (down && key == GLFW_KEY_ESCAPE) glfwSetWindowShouldClose(window_.get(), GLFW_TRUE);
    if (down && key == GLFW_KEY_SPACE) paused_ = !paused_;
    if (const std::string name = key_name(key); !name.empty()) show_.key(name, down);
  }

  void on_move(Vec2 cursor) {
    const Vec2 moved = cursor - std::exchange(cursor_, cursor);
    if (glfwGetMouseButton(window_.get(), GLFW_MOUSE_BUTTON_LEFT) == GLFW_PRESS) {
      show_.orbit(Vec2{-moved.x, moved.y} * radians(0.35F), 1);
    }
  }

  Show& show_;
  Window window_;
  Renderer renderer_;
  Frame frame_;
  std::string title_;
  Vec2 cursor_{0};
  bool paused_ = false;
};

}  // namespace

void view(const ShowOptions& options) {
  const PictureSize size = parse_size(options.size, {1280, 720});
  const std::unique_ptr<Show> show = open_show(options, true);
  Viewer(*show, size).run();
}

}  // namespace sinew::app
