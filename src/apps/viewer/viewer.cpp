// The window's loop: input, the show, the picture and the panels.

#include <fmt/format.h>
#include <imgui.h>

#include "apps/inputs.hpp"
#include "apps/interrupt.hpp"
#include "apps/show/history.hpp"
#include "apps/viewer/desk.hpp"
#include "apps/viewer/devices.hpp"
#include "apps/viewer/document.hpp"
#include "apps/viewer/pick.hpp"
#include "apps/viewer/window.hpp"
#include "formats/images.hpp"
#include "formats/output_file.hpp"
#include "runtime/text.hpp"
#include "runtime/utf8.hpp"

namespace sinew::app {
namespace {

constexpr ImGuiWindowFlags fixed =
    ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove;

class Viewer {
 public:
  Viewer(const ShowOptions& options, const std::string& record)
      : desk_{open_show(options, Purpose::window)},
        recording_(open_recording(record)),
        window_(parse_size(options.size, {1280, 800})),
        document_(options, desk_, renderer_,
                  {.closing = [this] { save_recording(); },
                   .changed = [this] { start_afresh(); },
                   .save = [this](const Recipe& recipe) { save_recipe(recipe); }}) {
    // Starting over would forget the keys.
    desk_.transport.loops = !recording_;
    desk_.draw_editor = [this] { document_.draw_editor(); };
  }

  void run() {
    if (recording_) defer_interrupts();
    try {
      while (const std::optional<DesktopWindow::Input> input = window_.begin()) {
        update(*input);
        draw();
        check_interrupt();
      }
    } catch (const Interrupted&) {
      save_recording();
      throw;
    }
    save_recording();
  }

 private:
  std::unique_ptr<OutputFile> open_recording(const std::string& file) const {
    if (file.empty()) return nullptr;
    if (desk_.show->history() == nullptr) throw UsageError("--record is for a scene");
    protect(desk_.show->files(), file);
    return std::make_unique<OutputFile>(file);
  }

  void save_recording() {
    if (!recording_ || desk_.show->history() == nullptr) return;
    recording_->write(desk_.show->history()->recording());
    recording_->commit();
    fmt::print("{}\n", utf8(recording_->path()));
    recording_.reset();
  }

  /// Whatever fails, the window stays, and says why.
  template <class Act>
  void attempt(Act act) try {
    act();
  } catch (const Error& error) {
    error_ = error.what();
    fmt::print(stderr, "sinew: {}\n", error_);
  }

  void update(const DesktopWindow::Input& input) {
    if (!input.dropped.empty()) document_.drop(input.dropped);
    attempt([&] { document_.update(); });
    for (const auto& key : input.keys) {
      const auto& [name, down, repeat] = key;
      if (down && (!repeat || name == "comma" || name == "period") && !desk_.show->takes(name))
        on_key(name);
      if (!repeat) desk_.transport.pick(*desk_.show, [&] { desk_.show->key(key.name, key.down); });
    }
    if (!desk_.transport.paused) gamepad_.feed(*desk_.show);
    const bool remembered = std::exchange(remembers_, desk_.overlays.remembers());
    if (remembers_ && !remembered && desk_.transport.paused && !desk_.seek)
      desk_.seek = desk_.show->timeline().time;
    const auto start = std::chrono::steady_clock::now();
    if (desk_.seek) seek(*std::exchange(desk_.seek, std::nullopt));
    desk_.transport.run(*desk_.show, input.seconds);
    desk_.step_time = glm::mix(
        desk_.step_time,
        std::chrono::duration<float, std::milli>(std::chrono::steady_clock::now() - start).count(),
        0.1F);
    desk_.frame_times.push_back(static_cast<float>(1000 * input.seconds));
    if (desk_.frame_times.size() > 120) desk_.frame_times.erase(desk_.frame_times.begin());
  }

  void save_recipe(const Recipe& recipe) {
    OutputFile file(unused_name("toml"));
    file.write(to_recipe(recipe, file.path()));
    file.commit();
    report("Saved ", utf8(file.path()));
  }

  static std::string unused_name(std::string_view extension) {
    std::string name;
    for (int number = 1; name.empty() || std::filesystem::exists(name); ++number)
      name = fmt::format("sinew-{:03}.{}", number, extension);
    return name;
  }

  void start_afresh() {
    desk_.selection = {};
    desk_.overlays.forget();
    error_.clear();
  }

  void on_key(const std::string& name) {
    Transport& transport = desk_.transport;
    if (name == "esc") window_.close();
    if (name == "tab") panels_ = !panels_;
    if (name == pause_key(*desk_.show)) transport.pause(*desk_.show, !transport.paused);
    if (name == "home") desk_.seek = 0;
    if (name == "comma" || name == "period") desk_.step(name == "comma" ? -1 : 1);
    if (name == "bracket_left" || name == "bracket_right")
      transport.speed =
          std::clamp(transport.speed * (name == "bracket_left" ? 0.5F : 2), 0.0625F, 4.0F);
    if (name == "f12") desk_.screenshot = true;
    for (size_t kind = 0; kind < Overlays::names.size(); ++kind) {
      if (name == fmt::format("f{}", kind + 1)) desk_.overlays.on[kind] = !desk_.overlays.on[kind];
    }
    // Several may come between two pictures.
    if (desk_.seek) seek(*std::exchange(desk_.seek, std::nullopt));
  }

  /// By way of the moments before it, if the overlays show those.
  void seek(double time) {
    // Keys that were pressed while paused count for a step on, and not for a scrub.
    const Timeline line = desk_.show->timeline();
    if (time > line.time + 1.5 * line.step) desk_.show->seek(line.time);
    desk_.overlays.forget();
    const auto last = static_cast<int64_t>(time * Overlays::rate);
    for (int64_t n = std::max<int64_t>(last - std::lround(Overlays::memory * Overlays::rate), 0);
         desk_.overlays.remembers() && n <= last; ++n) {
      desk_.show->seek(static_cast<double>(n) / Overlays::rate);
      desk_.show->fill(frame_, 1);
      desk_.overlays.remember(*desk_.show, desk_.selection);
    }
    desk_.show->seek(time);
  }

  void draw() {
    const ImVec2 whole = ImGui::GetIO().DisplaySize;
    const float em = ImGui::GetFontSize();
    const float side = panels_ && whole.x > 36 * em ? std::round(17 * em) : 0;
    const float foot = panels_ && whole.y > 12 * em ? std::round(5.3F * em) : 0;
    const ImVec2 picture{whole.x - side, whole.y - foot};
    const bool was_behind = desk_.show->catching_up();
    desk_.show->fill(frame_, picture.x / picture.y);
    if (was_behind && !desk_.show->catching_up()) start_afresh();
    const size_t subject = desk_.selection.subject;

    panel("picture", {0, 0}, picture, ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoScrollbar,
          [&] { handle_picture(picture); });
    if (side > 0) panel("side", {picture.x, 0}, {side, whole.y}, 0, [&] { draw_sidebar(desk_); });
    if (foot > 0)
      panel("foot", {0, picture.y}, {picture.x, foot}, ImGuiWindowFlags_NoScrollbar,
            [&] { draw_timeline(desk_); });

    if (desk_.selection.subject != subject) desk_.overlays.forget();
    desk_.overlays.remember(*desk_.show, desk_.selection);
    desk_.overlays.draw(*desk_.show, desk_.selection, frame_);
    draw_frame(renderer_, frame_, {static_cast<int>(picture.x), static_cast<int>(picture.y)});
    desk_.draw_calls = renderer_.draw_calls();
    if (std::exchange(desk_.screenshot, false)) attempt([&] { save_screenshot(); });
    renderer_.present(static_cast<int>(foot));
    window_.end();
    window_.set_title(fmt::format("Sinew: {}{}{}{}", desk_.show->caption(),
                                  was_behind || document_.loading() ? " (loading)" : "",
                                  error_.empty() ? "" : " (error)",
                                  desk_.transport.paused ? " (paused)" : ""));
  }

  template <class Fill>
  static void panel(const char* name, ImVec2 corner, ImVec2 size, ImGuiWindowFlags flags,
                    Fill fill) {
    ImGui::SetNextWindowPos(corner);
    ImGui::SetNextWindowSize(size);
    if (ImGui::Begin(name, nullptr, fixed | flags)) fill();
    ImGui::End();
  }

  void handle_picture(ImVec2 size) {
    const ImGuiIO& io = ImGui::GetIO();
    const float em = ImGui::GetFontSize();
    ImGui::InvisibleButton("picture", size);
    Show& show = *desk_.show;
    if (!desk_.transport.paused) mouse_.feed(show);
    if (ImGui::IsItemHovered() && !show.takes("mouse_wheel"))
      show.orbit(Vec2{0}, std::pow(1.12F, io.MouseWheel));
    const bool dragged = io.MouseDragMaxDistanceSqr[0] > em;
    if ((ImGui::IsItemActive() || ImGui::IsItemDeactivated()) && dragged && !show.takes("mouse_x"))
      show.orbit(Vec2{-io.MouseDelta.x, io.MouseDelta.y} * radians(6) / em, 1);
    if (ImGui::IsItemDeactivated() && !dragged &&
        (desk_.transport.paused || !show.takes("mouse_left")))
      click({io.MousePos.x / size.x, io.MousePos.y / size.y}, size.x / size.y);

    const std::string& message =
        !error_.empty() || ImGui::GetTime() > notice_until_ ? error_ : notice_;
    if (message.empty()) return;
    const ImVec2 text = ImGui::CalcTextSize(message.c_str(), nullptr, false, size.x - 2 * em);
    ImDrawList& pen = *ImGui::GetWindowDrawList();
    pen.AddRectFilled({em / 2, em / 2}, {text.x + 1.5F * em, text.y + 1.5F * em},
                      error_.empty() ? IM_COL32(29, 33, 42, 230) : IM_COL32(160, 24, 24, 240),
                      em / 4);
    pen.AddText(nullptr, 0, {em, em}, IM_COL32_WHITE, message.c_str(), nullptr, size.x - 2 * em);
  }

  void click(Vec2 place, float aspect) {
    const Pick found =
        pick(desk_.show->subjects(), frame_.camera, aspect, place, desk_.show->history() != nullptr)
            .value_or(Pick{{desk_.selection.subject}});
    desk_.selection = found.selection;
    desk_.picked = found.text;
    if (found.text.empty()) return;
    ImGui::SetClipboardText(found.text.c_str());
    report("Copied: ", found.text);
  }

  void save_screenshot() {
    const std::string name = unused_name("png");
    OutputFile file(name);
    file.write(encode_png(renderer_.read()));
    file.commit();
    report("Saved ", name);
  }

  /// For a while on the screen, and on standard output.
  void report(const std::string& what, const std::string& result) {
    notice_ = what + result;
    notice_until_ = ImGui::GetTime() + 4;
    fmt::print("{}\n", result);
    std::fflush(stdout);
  }

  Desk desk_;
  std::unique_ptr<OutputFile> recording_;
  DesktopWindow window_;
  Renderer renderer_;
  Frame frame_;
  Document document_;
  Mouse mouse_;
  Gamepad gamepad_;
  bool panels_ = true;
  bool remembers_ = false;
  std::string error_;
  std::string notice_;
  double notice_until_ = 0;
};

}  // namespace

void view(const ShowOptions& options, const std::string& record) {
  parse_size(options.size, {});
  Viewer(options, record).run();
}

}  // namespace sinew::app
