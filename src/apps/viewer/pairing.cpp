#include "apps/viewer/pairing.hpp"

#include <algorithm>
#include <set>

#include <imgui.h>

#include "sinew/math/bounds.hpp"

namespace sinew::app {
namespace {

/// One of the two skeletons. Each function returns the joint that was picked, if one was.
struct Side {
  const Figure& figure;
  std::set<std::string> paired;
  std::string marked;

  /// Returns where the joints are in a square of side 1, seen from the front.
  std::vector<Vec2> project(float share) const {
    const auto bounds_of = [](std::span<const Vec3> frame) {
      Bounds bounds;
      for (const Vec3 place : frame) bounds.add(place);
      return bounds;
    };
    Vec2 heights{forever, -forever};
    float size = 1e-9F;
    for (const std::vector<Vec3>& frame : figure.frames) {
      const Bounds bounds = bounds_of(frame);
      heights = {std::min(heights.x, bounds.min.y), std::max(heights.y, bounds.max.y)};
      size = std::max({size, bounds.extent().x, heights.y - heights.x});
    }
    const auto last = static_cast<float>(figure.frames.size() - 1);
    const std::vector<Vec3>& frame = figure.frames[static_cast<size_t>(std::lround(share * last))];
    const float middle = bounds_of(frame).centre().x;
    std::vector<Vec2> points;
    points.reserve(frame.size());
    for (const Vec3 place : frame)
      points.push_back(Vec2{0.5F, 0.96F} +
                       Vec2{place.x - middle, heights.x - place.y} * (0.92F / size));
    return points;
  }

  std::optional<std::string> draw_figure(const char* id, float share, float side) const {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const bool clicked = ImGui::InvisibleButton(id, {side, side});
    const std::vector<Vec2> points = project(share);
    const auto on_screen = [&](size_t j) {
      return ImVec2{corner.x + side * points[j].x, corner.y + side * points[j].y};
    };
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(corner, {corner.x + side, corner.y + side}, IM_COL32(0, 0, 0, 90));
    const ImU32 plain = ImGui::GetColorU32(ImGuiCol_TextDisabled);
    for (size_t j = 0; j < points.size(); ++j) {
      if (figure.parents[j] >= 0)
        list.AddLine(on_screen(static_cast<size_t>(figure.parents[j])), on_screen(j), plain);
    }
    const Vec2 mouse =
        Vec2{ImGui::GetMousePos().x - corner.x, ImGui::GetMousePos().y - corner.y} / side;
    float nearest = 0.12F;
    std::optional<std::string> under;
    for (size_t j = 0; j < points.size(); ++j) {
      const std::string& name = figure.names[j];
      list.AddCircleFilled(on_screen(j), 0.014F * side,
                           paired.contains(name) ? IM_COL32(110, 190, 255, 255) : plain);
      if (name == marked)
        list.AddCircle(on_screen(j), 0.04F * side, IM_COL32(255, 170, 60, 255), 0, 2);
      if (const float distance = glm::distance(points[j], mouse); distance < nearest) {
        nearest = distance;
        under = name;
      }
    }
    if (under && ImGui::IsItemHovered()) ImGui::SetTooltip("%s", under->c_str());
    return clicked ? under : std::nullopt;
  }

  /// The list is for joints that are too small to click. Its first row picks the empty name.
  std::optional<std::string> draw_list(const char* label, const char* none) const {
    if (!ImGui::BeginCombo(label, marked.empty() ? none : marked.c_str())) return std::nullopt;
    std::optional<std::string> picked;
    if (ImGui::Selectable(none, marked.empty())) picked = "";
    for (const std::string& name : figure.names) {
      ImGui::PushID(&name);
      if (ImGui::Selectable("", name == marked)) picked = name;
      if (name == marked) ImGui::SetItemDefaultFocus();
      // As a label, a name with "##" in it would be cut short.
      ImGui::SameLine();
      ImGui::TextUnformatted(name.c_str());
      ImGui::PopID();
    }
    ImGui::EndCombo();
    return picked;
  }
};

}  // namespace

bool Pairing::draw(const Comparison::Rigs& rigs, float share, ClipRecipe& clip) {
  if (std::count(rigs.source.names.begin(), rigs.source.names.end(), chosen_) == 0) chosen_.clear();
  Side source{rigs.source, {}, chosen_};
  Side target{rigs.target};
  for (const auto& [from, to] : rigs.pairs) {
    source.paired.insert(from);
    target.paired.insert(to);
    if (from == chosen_) target.marked = to;
  }
  ImGui::TextWrapped("Pick a joint of the clip, and then the one that it should drive.");
  const float side =
      std::max((ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ItemSpacing.x) / 2, 1.0F);
  chosen_ = source.draw_figure("source", share, side).value_or(chosen_);
  ImGui::SameLine();
  std::optional<std::string> driven = target.draw_figure("target", share, side);
  chosen_ = source.draw_list("joint", "pick one").value_or(chosen_);
  if (std::optional<std::string> listed = target.draw_list("drives", "nothing"))
    driven = std::move(listed);
  if (!driven || chosen_.empty()) return false;
  std::erase_if(clip.map, [&](const JointPair& pair) {
    return pair.from == chosen_ || (!driven->empty() && pair.to == *driven);
  });
  clip.map.push_back({chosen_, *driven, clip.name});
  return true;
}

}  // namespace sinew::app
