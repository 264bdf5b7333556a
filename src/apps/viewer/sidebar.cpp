// The panel beside the picture. Names from files are only ever drawn as text, never as labels or
// formats, in which Dear ImGui gives "##" and "%" a meaning.

#include <numeric>

#include <fmt/format.h>
#include <imgui.h>

#include "apps/show/history.hpp"
#include "apps/viewer/desk.hpp"
#include "runtime/text.hpp"

namespace sinew::app {
namespace {

bool section(const char* title, bool open = true) {
  return ImGui::CollapsingHeader(title, open ? ImGuiTreeNodeFlags_DefaultOpen : 0);
}

void draw_clips(Show& show, Transport& transport) {
  const Character& character = *show.subjects()[0].character;
  const size_t count = show.clips().size();
  ImGui::BeginChild("clips", {0, ImGui::GetTextLineHeightWithSpacing() *
                                     static_cast<float>(std::min<size_t>(count, 10))});
  for (size_t i = 0; i < count; ++i) {
    const ClipId clip = show.clips()[i];
    if (ImGui::Selectable(
            fmt::format("{}##{}", i < 10 ? std::to_string((i + 1) % 10) : "", i).c_str(),
            show.playing() == i))
      transport.pick(show, [&] { show.play(i); });
    ImGui::SameLine(1.3F * ImGui::GetFontSize());
    ImGui::TextUnformatted(one_line(character.clip_info[clip].name).c_str());
    ImGui::SameLine();
    ImGui::TextDisabled("%.2f s", character.clips[clip].duration());
  }
  ImGui::EndChild();
}

void draw_blends(const std::vector<Blend>& blends, bool queues) {
  for (const auto& [layer, parts, waiting] : blends) {
    if (!layer.empty()) ImGui::TextDisabled("layer %s", layer.c_str());
    for (const auto& [name, weight] : parts) {
      const ImVec2 corner = ImGui::GetCursorScreenPos();
      ImGui::ProgressBar(weight, {-1, ImGui::GetTextLineHeight()}, "");
      ImGui::GetWindowDrawList()->AddText(
          corner, IM_COL32_WHITE, fmt::format("  {}   {:.0f}%", name, 100 * weight).c_str());
    }
    // Room for a fade, so that what is below does not jump.
    if (parts.size() < 2) ImGui::NewLine();
    std::string queue;
    for (const std::string& name : waiting) queue += (queue.empty() ? "" : ", ") + name;
    if (queues) ImGui::TextDisabled("queue: %s", queue.empty() ? "empty" : queue.c_str());
  }
}

void draw_values(History& history) {
  const Scene scene = history.world().scene();
  ImGui::TextDisabled("Ctrl and a click types a number.");
  ImGuiListClipper rows;
  for (rows.Begin(static_cast<int>(scene.value_names().size())); rows.Step();) {
    for (int v = rows.DisplayStart; v < rows.DisplayEnd; ++v) {
      const std::optional<double> start = scene.value_start(v);
      double value = history.world().value(v);
      const double reach = std::max(2 * std::abs(start.value_or(value)), 1.0);
      const double low = start.value_or(value) < 0 ? -reach : 0;
      ImGui::BeginDisabled(!start);
      ImGui::SetNextItemWidth(8 * ImGui::GetFontSize());
      if (ImGui::SliderScalar(fmt::format("##value{}", v).c_str(), ImGuiDataType_Double, &value,
                              &low, &reach, "%.3f") &&
          std::isfinite(value))
        history.set_value(v, value);
      ImGui::SameLine();
      ImGui::TextUnformatted(one_line(scene.value_names()[v]).c_str());
      ImGui::EndDisabled();
    }
  }
}

void draw_overlays(Desk& desk) {
  for (size_t kind = 0; kind < Overlays::names.size(); ++kind) {
    if (kind % 2 == 1) ImGui::SameLine(8.2F * ImGui::GetFontSize());
    ImGui::Checkbox(fmt::format("F{} {}", kind + 1, Overlays::names[kind]).c_str(),
                    &desk.overlays.on[kind]);
  }
  if (desk.overlays.on[Overlays::weights] && !desk.selection.joint)
    ImGui::TextDisabled("Click the skin or a joint for its weights.");
  if (desk.picked.empty()) return;
  ImGui::TextWrapped("%s", desk.picked.c_str());
  if (ImGui::SmallButton("Copy")) ImGui::SetClipboardText(desk.picked.c_str());
}

void draw_keys(const Show& show) {
  std::vector<KeyBinding> keys = show.keys();
  // A scene with labels leaves them off the keys that only repeat another.
  if (std::any_of(keys.begin(), keys.end(),
                  [](const KeyBinding& key) { return !key.label.empty(); }))
    std::erase_if(keys, [](const KeyBinding& key) { return key.label.empty(); });
  keys.insert(keys.end(), {{pause_key(show), "pause"},
                           {",  .  home", "a step back, on; the start"},
                           {"[  ]", "slower, faster"},
                           {"drag, wheel", "orbit, zoom"},
                           {"click", "copy a surface point"},
                           {"drop files", "open them"},
                           {"F12", "screenshot"},
                           {"tab, esc", "hide the panels, quit"}});
  for (const auto& [key, label] : keys) {
    ImGui::TextUnformatted(key.c_str() + (key.starts_with("key_") ? 4 : 0));
    ImGui::SameLine(5.8F * ImGui::GetFontSize());
    ImGui::TextDisabled("%s", one_line(label).c_str());
  }
}

void draw_frame_times(Desk& desk) {
  const std::vector<float>& times = desk.frame_times;
  const float mean =
      std::accumulate(times.begin(), times.end(), 0.0F) / static_cast<float>(times.size());
  ImGui::PlotLines("##times", times.data(), static_cast<int>(times.size()), 0, nullptr, 0, 3 * mean,
                   {ImGui::GetContentRegionAvail().x, 2.5F * ImGui::GetFontSize()});
  ImGui::Text("%.1f ms a frame, %.2f animating", mean, desk.step_time);
  ImGui::TextDisabled("%zu draw calls", desk.draw_calls);
  ImGui::SameLine();
  if (ImGui::SmallButton("Screenshot")) desk.screenshot = true;
}

}  // namespace

void draw_sidebar(Desk& desk) {
  Show& show = *desk.show;
  History* const history = show.history();
  if (!show.clips().empty() && section("Clips")) draw_clips(show, desk.transport);
  if (!show.clips().empty() && section("Edit this clip", false)) desk.draw_editor();
  if (desk.selection.subject < show.subjects().size() && section("Blend"))
    draw_blends(show.blends(desk.selection.subject), history != nullptr);
  if (section("Overlays")) draw_overlays(desk);
  if (section("Nodes and joints", false)) draw_tree(desk);
  if (history != nullptr && !history->world().scene().value_names().empty() &&
      section("Values", false))
    draw_values(*history);
  if (section("Frame times", false)) draw_frame_times(desk);
  if (section("Keys")) draw_keys(show);
}

}  // namespace sinew::app
