// The bar under the picture: the transport's buttons, and the ruler with events and foot contacts.

#include <fmt/format.h>
#include <imgui.h>

#include "apps/viewer/desk.hpp"
#include "runtime/text.hpp"

namespace sinew::app {
namespace {

void draw_buttons(Desk& desk, const Timeline& line) {
  const float em = ImGui::GetFontSize();
  Transport& transport = desk.transport;
  if (ImGui::Button(transport.paused ? "Play###play" : "Pause###play", {3.6F * em, 0}))
    transport.pause(*desk.show, !transport.paused);
  ImGui::SameLine();
  if (ImGui::Button("Start")) desk.seek = 0;
  ImGui::PushButtonRepeat(true);
  for (const auto& [label, steps] : {std::pair("-1", -1), {"+1", 1}}) {
    ImGui::SameLine();
    if (ImGui::Button(label)) desk.step(steps);
  }
  ImGui::PopButtonRepeat();
  ImGui::SameLine();
  ImGui::SetNextItemWidth(8 * em);
  ImGui::SliderFloat("##speed", &transport.speed, 0.0625F, 4, "speed %.2f",
                     ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp);
  ImGui::SameLine();
  ImGui::Checkbox("loop", &transport.loops);
  ImGui::SameLine(0, em);
  ImGui::Text("%.2f s of %.2f    %s %.0f", line.time, line.length,
              desk.show->history() != nullptr ? "tick" : "frame", line.time / line.step);
}

/// Three rows: seconds, events, and the two feet.
class Ruler {
 public:
  explicit Ruler(const Timeline& line)
      : line_(line),
        // One that has no end grows in jumps, so that its marks hold still.
        length_(line.ends ? std::max(line.length, 1e-3)
                          : 10 * std::exp2(std::ceil(std::log2(std::max(line.length / 10, 1.0))))) {
  }

  void draw() const {
    pen_.AddRectFilled(corner_, {corner_.x + width_, row(2.7F)},
                       ImGui::GetColorU32(ImGuiCol_FrameBg, 0.5F), em_ / 6);
    pen_.AddRectFilled(corner_, {x_of(line_.length), row(2.7F)},
                       ImGui::GetColorU32(ImGuiCol_FrameBg), em_ / 6);
    draw_seconds();
    draw_events();
    for (size_t foot = 0; foot < 2; ++foot) {
      const float top = row(1.95F + 0.36F * static_cast<float>(foot));
      for (const auto [from, to] : line_.contacts[foot]) {
        if (x_of(to) - x_of(from) > 0.5F)
          pen_.AddRectFilled(
              {x_of(from), top}, {x_of(to), top + 0.28F * em_},
              foot == 0 ? IM_COL32(84, 190, 200, 255) : IM_COL32(150, 205, 100, 255));
      }
    }
    pen_.AddLine({x_of(line_.time), corner_.y}, {x_of(line_.time), row(2.7F)},
                 IM_COL32(255, 130, 60, 255), em_ / 8);
  }

  /// The moment that it is dragged to, if it is.
  std::optional<double> scrub() const {
    ImGui::InvisibleButton("ruler", {width_, 2.7F * em_});
    const ImVec2 mouse = ImGui::GetMousePos();
    if (ImGui::IsItemHovered() && mouse.y > row(1.9F))
      ImGui::SetTooltip("Planted feet: the left above, the right below");
    if (!ImGui::IsItemActive()) return std::nullopt;
    return std::clamp(
        std::round((mouse.x - corner_.x) / width_ * length_ / line_.step) * line_.step, 0.0,
        line_.length);
  }

 private:
  float x_of(double time) const {
    return corner_.x + width_ * static_cast<float>(std::min(time / length_, 1.0));
  }
  float row(float number) const { return corner_.y + number * em_; }

  void draw_seconds() const {
    const double min_gap = length_ * 4 * em_ / width_;
    const double decade = std::pow(10, std::floor(std::log10(min_gap)));
    const double gap = decade * (min_gap <= 2 * decade ? 2 : min_gap <= 5 * decade ? 5 : 10);
    for (int n = 0; x_of(n * gap) < corner_.x + width_ - 2 * em_; ++n) {
      const float x = std::round(x_of(n * gap));
      pen_.AddLine({x, corner_.y}, {x, row(0.8F)}, ImGui::GetColorU32(ImGuiCol_TextDisabled, 0.6F));
      pen_.AddText({x + em_ / 5, corner_.y}, ImGui::GetColorU32(ImGuiCol_TextDisabled),
                   fmt::format("{:g}", n * gap).c_str());
    }
  }

  /// A name is left out where the next event would run into it.
  void draw_events() const {
    float next = corner_.x + width_;
    for (auto mark = line_.events.rbegin(); mark != line_.events.rend(); ++mark) {
      const float x = x_of(mark->time);
      if (next - x < 1) continue;
      constexpr ImU32 gold = IM_COL32(245, 205, 90, 255);
      pen_.AddCircleFilled({x, row(1.4F)}, em_ / 6, gold, 4);
      const std::string name = one_line(std::string(mark->name));
      if (x + ImGui::CalcTextSize(name.c_str()).x + em_ / 2 < next)
        pen_.AddText({x + em_ / 4, row(0.85F)}, gold, name.c_str());
      next = x;
    }
  }

  const Timeline& line_;
  double length_;
  ImDrawList& pen_ = *ImGui::GetWindowDrawList();
  ImVec2 corner_ = ImGui::GetCursorScreenPos();
  float width_ = std::max(ImGui::GetContentRegionAvail().x, 1.0F);
  float em_ = ImGui::GetFontSize();
};

}  // namespace

void draw_timeline(Desk& desk) {
  draw_buttons(desk, desk.show->timeline());
  const Timeline line = desk.show->timeline();
  const Ruler ruler(line);
  ruler.draw();
  if (const std::optional<double> time = ruler.scrub()) {
    desk.transport.paused = true;
    if (*time != line.time) desk.seek = time;
  }
}

}  // namespace sinew::app
