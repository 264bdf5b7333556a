#include "apps/viewer/window.hpp"

#include <algorithm>
#include <cmath>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <imgui.h>

#include "apps/viewer/devices.hpp"
#include "render/font.hpp"

namespace sinew::app {
namespace {

constexpr std::string_view panel_vertex =
#include "viewer/panel.vert.inc"
    ;
constexpr std::string_view panel_fragment =
#include "viewer/panel.frag.inc"
    ;

std::string last_glfw_error() {
  const char* description = nullptr;
  glfwGetError(&description);
  return description != nullptr ? description : "no reason given";
}

GLFWwindow* open_window(PictureSize size) {
#ifdef GLFW_PLATFORM_X11
  // Looking for a Wayland session where there is none prints errors.
  if (std::getenv("WAYLAND_DISPLAY") == nullptr && glfwPlatformSupported(GLFW_PLATFORM_X11) != 0)
    glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
#endif
  if (glfwInit() == GLFW_FALSE)
    throw Error("cannot open a window (" + last_glfw_error() +
                "); with no display, use \"sinew render\"");
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
  for (const bool desktop : {gl::prefers_desktop(), !gl::prefers_desktop()}) {
    glfwWindowHint(GLFW_CLIENT_API, desktop ? GLFW_OPENGL_API : GLFW_OPENGL_ES_API);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, desktop ? 3 : 0);
    glfwWindowHint(GLFW_OPENGL_PROFILE,
                   desktop ? GLFW_OPENGL_CORE_PROFILE : GLFW_OPENGL_ANY_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, desktop ? GLFW_TRUE : GLFW_FALSE);
    for (const int api : {GLFW_NATIVE_CONTEXT_API, GLFW_EGL_CONTEXT_API}) {
      glfwWindowHint(GLFW_CONTEXT_CREATION_API, api);
      if (GLFWwindow* window =
              glfwCreateWindow(size.width, size.height, "Sinew", nullptr, nullptr)) {
        glfwMakeContextCurrent(window);
        glfwSwapInterval(1);
        return window;
      }
    }
  }
  const std::string cause = last_glfw_error();
  glfwTerminate();
  throw Error(
      "no OpenGL ES 3 driver was found (" + cause +
      "): install Mesa's, which needs no GPU (sudo apt install libegl-mesa0 libgl1-mesa-dri)");
}

ImGuiStyle make_style(float scale) {
  ImGuiStyle style;
  style.WindowBorderSize = 0;
  style.WindowPadding = {10, 8};
  style.FramePadding = {7, 3};
  style.FrameRounding = style.GrabRounding = 3;
  style.IndentSpacing = 9;
  style.ScaleAllSizes(scale);
  const auto paint = [&](ImU32 color, std::initializer_list<ImGuiCol> parts) {
    for (const ImGuiCol part : parts) style.Colors[part] = ImColor(color);
  };
  paint(IM_COL32(29, 33, 42, 255), {ImGuiCol_WindowBg, ImGuiCol_ScrollbarBg});
  paint(IM_COL32(48, 55, 70, 255), {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Header});
  paint(IM_COL32(68, 78, 99, 255),
        {ImGuiCol_FrameBgHovered, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered,
         ImGuiCol_FrameBgActive, ImGuiCol_ButtonActive, ImGuiCol_HeaderActive});
  paint(IM_COL32(214, 104, 44, 255),
        {ImGuiCol_CheckMark, ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive, ImGuiCol_PlotHistogram,
         ImGuiCol_PlotLines});
  paint(IM_COL32(150, 158, 175, 255), {ImGuiCol_TextDisabled});
  return style;
}

/// The keys that text fields use.
constexpr std::array<std::pair<decltype(ImGuiKey_A), int>, 11> editing_keys{
    {{ImGuiKey_LeftArrow, GLFW_KEY_LEFT},
     {ImGuiKey_RightArrow, GLFW_KEY_RIGHT},
     {ImGuiKey_Home, GLFW_KEY_HOME},
     {ImGuiKey_End, GLFW_KEY_END},
     {ImGuiKey_Delete, GLFW_KEY_DELETE},
     {ImGuiKey_Backspace, GLFW_KEY_BACKSPACE},
     {ImGuiKey_Enter, GLFW_KEY_ENTER},
     {ImGuiKey_Escape, GLFW_KEY_ESCAPE},
     {ImGuiKey_A, GLFW_KEY_A},
     {ImGuiKey_C, GLFW_KEY_C},
     {ImGuiKey_V, GLFW_KEY_V}}};

/// Tells Dear ImGui of a key. Debian 12 has its 1.86, from before its queue of events.
void pass_key(int key, bool down) {
  ImGuiIO& io = ImGui::GetIO();
  const bool is_control = key == GLFW_KEY_LEFT_CONTROL || key == GLFW_KEY_RIGHT_CONTROL;
#if IMGUI_VERSION_NUM < 18700
  io.KeysDown[key] = down;
  if (is_control) io.KeyCtrl = down;
#else
  for (const auto& [theirs, ours] : editing_keys) {
    if (ours == key) io.AddKeyEvent(theirs, down);
  }
  if (is_control) io.AddKeyEvent(ImGuiMod_Ctrl, down);
#endif
}

Vec2 cursor_of(GLFWwindow* window) {
  glm::dvec2 cursor;
  glfwGetCursorPos(window, &cursor.x, &cursor.y);
  return cursor;
}

}  // namespace

DesktopWindow::DesktopWindow(PictureSize size)
    : window_(open_window(size), [](GLFWwindow* /*window*/) { glfwTerminate(); }),
      program_(panel_vertex, panel_fragment) {
  ImGui::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  const auto copy = [](auto* /*user*/, const char* text) { glfwSetClipboardString(nullptr, text); };
  const auto paste = [](auto* /*user*/) { return glfwGetClipboardString(nullptr); };
#if IMGUI_VERSION_NUM < 19110
  io.SetClipboardTextFn = copy;
  io.GetClipboardTextFn = paste;
#else
  ImGui::GetPlatformIO().Platform_SetClipboardTextFn = copy;
  ImGui::GetPlatformIO().Platform_GetClipboardTextFn = paste;
#endif
#if IMGUI_VERSION_NUM < 18700
  for (const auto& [theirs, ours] : editing_keys) io.KeyMap[theirs] = ours;
#endif
  listen();

  glBindVertexArray(array_);
  glBindBuffer(GL_ARRAY_BUFFER, vertices_);
  glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, sizeof(ImDrawVert), nullptr);
  glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof(ImDrawVert),
                        gl::offset(offsetof(ImDrawVert, col)));
  for (const GLuint location : {0, 1}) glEnableVertexAttribArray(location);
}

DesktopWindow::~DesktopWindow() { ImGui::DestroyContext(); }

DesktopWindow& DesktopWindow::of(GLFWwindow* window) {
  return *static_cast<DesktopWindow*>(glfwGetWindowUserPointer(window));
}

void DesktopWindow::listen() {
  GLFWwindow* const own = window_.get();
  glfwSetWindowUserPointer(own, this);
  glfwSetKeyCallback(own, [](GLFWwindow* window, int key, int scancode, int action,
                             int /*modifiers*/) { of(window).on_key(key, scancode, action); });
  glfwSetCharCallback(
      own, [](GLFWwindow* /*window*/, unsigned point) { ImGui::GetIO().AddInputCharacter(point); });
  glfwSetMouseButtonCallback(
      own, [](GLFWwindow* window, int button, int action, int /*modifiers*/) {
        if (button < ImGuiMouseButton_COUNT)
          of(window).clicks_.push_back({button, action == GLFW_PRESS, cursor_of(window)});
      });
  glfwSetScrollCallback(own, [](GLFWwindow* /*window*/, double /*x*/, double y) {
    ImGui::GetIO().MouseWheel += static_cast<float>(y);
  });
  glfwSetDropCallback(own, [](GLFWwindow* window, int count, const char** paths) {
    of(window).input_.dropped.assign(paths, paths + count);
  });
}

void DesktopWindow::on_key(int key, int scancode, int action) {
  const ImGuiIO& io = ImGui::GetIO();
  const bool down = action != GLFW_RELEASE;
  if (key < 0) return;
  if (down) pass_key(key, true);
  if (!down) released_.push_back(key);
  if (down && io.WantTextInput) return;
  for (std::string& name : names_of_key(key, scancode))
    input_.keys.push_back({std::move(name), down, action == GLFW_REPEAT});
}

void DesktopWindow::set_scale(float scale) {
  if (std::exchange(scale_, scale) == scale) return;
  ImGui::GetStyle() = make_style(scale);
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  atlas.Clear();
  ImFontConfig config;
  config.FontDataOwnedByAtlas = false;
  // Latin, Greek and Cyrillic.
  static constexpr std::array<ImWchar, 5> letters{0x20, 0x17f, 0x370, 0x4ff, 0};
  atlas.AddFontFromMemoryTTF(const_cast<unsigned char*>(font_file().data()),
                             static_cast<int>(font_file().size()), std::round(18 * scale), &config,
                             letters.data());
  unsigned char* pixels = nullptr;
  PictureSize size;
  atlas.GetTexDataAsRGBA32(&pixels, &size.width, &size.height);
  gl::bind(gl::color_unit, font_);
  gl::set_sampling(GL_LINEAR, GL_LINEAR);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, size.width, size.height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
               pixels);
}

void DesktopWindow::feed_mouse(PictureSize pixels) {
  ImGuiIO& io = ImGui::GetIO();
  Vec2 place = cursor_of(window_.get());
  if (!clicks_.empty()) {
    place = clicks_.front().place;
    io.MouseDown[clicks_.front().button] = clicks_.front().down;
    clicks_.erase(clicks_.begin());
  }
  int width = 0;
  glfwGetWindowSize(window_.get(), &width, nullptr);
  place *= static_cast<float>(pixels.width) / static_cast<float>(std::max(width, 1));
  io.MousePos = {place.x, place.y};
}

std::optional<DesktopWindow::Input> DesktopWindow::begin() {
  ImGuiIO& io = ImGui::GetIO();
  for (const int key : std::exchange(released_, {})) pass_key(key, false);
  PictureSize size;
  for (glfwPollEvents();; glfwWaitEvents()) {
    if (glfwWindowShouldClose(window_.get()) == GLFW_TRUE) return std::nullopt;
    glfwGetFramebufferSize(window_.get(), &size.width, &size.height);
    if (size.width > 0 && size.height > 0 &&
        glfwGetWindowAttrib(window_.get(), GLFW_ICONIFIED) == GLFW_FALSE)
      break;
  }
  float scale = 1;
  glfwGetWindowContentScale(window_.get(), &scale, nullptr);
  set_scale(std::clamp(scale, 0.5F, 6.0F));
  feed_mouse(size);
  const double now = glfwGetTime();
  input_.seconds = now - std::exchange(clock_, now);
  io.DeltaTime = std::max(static_cast<float>(input_.seconds), 1e-5F);
  io.DisplaySize = {static_cast<float>(size.width), static_cast<float>(size.height)};
  ImGui::NewFrame();
  return std::exchange(input_, {});
}

void DesktopWindow::end() {
  ImGui::Render();
  const ImDrawData& data = *ImGui::GetDrawData();
  const auto whole = [](float pixels) { return static_cast<GLint>(std::max(pixels, 0.0F)); };
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  glViewport(0, 0, whole(data.DisplaySize.x), whole(data.DisplaySize.y));
  glEnable(GL_BLEND);
  glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
  glEnable(GL_SCISSOR_TEST);
  program_.use();
  program_.set("u_size", Vec2{data.DisplaySize.x, data.DisplaySize.y});
  gl::bind(gl::color_unit, font_);
  glBindVertexArray(array_);
  for (int index = 0; index < data.CmdListsCount; ++index) {
    const ImDrawList* const list = data.CmdLists[index];
    gl::upload<ImDrawVert>(GL_ARRAY_BUFFER, vertices_, list->VtxBuffer, GL_STREAM_DRAW);
    gl::upload<ImDrawIdx>(GL_ELEMENT_ARRAY_BUFFER, indices_, list->IdxBuffer, GL_STREAM_DRAW);
    for (const ImDrawCmd& command : list->CmdBuffer) {
      const auto [left, top, right, bottom] = command.ClipRect;
      glScissor(whole(left), whole(data.DisplaySize.y - bottom), whole(right - left),
                whole(bottom - top));
      glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(command.ElemCount),
                     sizeof(ImDrawIdx) == 2 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT,
                     gl::offset(command.IdxOffset * sizeof(ImDrawIdx)));
    }
  }
  glDisable(GL_SCISSOR_TEST);
  glfwSwapBuffers(window_.get());
}

void DesktopWindow::close() { glfwSetWindowShouldClose(window_.get(), GLFW_TRUE); }

void DesktopWindow::set_title(const std::string& title) {
  if (std::exchange(title_, title) != title) glfwSetWindowTitle(window_.get(), title.c_str());
}

}  // namespace sinew::app
