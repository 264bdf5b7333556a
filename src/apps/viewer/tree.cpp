// The tree of a scene's nodes and its models' joints.

#include <imgui.h>

#include "apps/show/history.hpp"
#include "apps/viewer/desk.hpp"
#include "runtime/text.hpp"
#include "scene/data.hpp"

namespace sinew::app {
namespace {

/// Each item's children, after those of no parent.
using Children = std::vector<std::vector<size_t>>;

template <class Items>
Children children_of(const Items& items) {
  Children children(items.size() + 1);
  for (size_t i = 0; i < items.size(); ++i) children[items[i].parent + 1].push_back(i);
  return children;
}

/// A row. If it is open, `ImGui::TreePop` must follow. `clicked` is called for a click on its name.
template <class Clicked>
bool row(const void* identity, std::string_view name, bool leaf, bool selected, bool open,
         Clicked clicked) {
  const ImGuiTreeNodeFlags flags =
      ImGuiTreeNodeFlags_OpenOnArrow | ImGuiTreeNodeFlags_OpenOnDoubleClick |
      ImGuiTreeNodeFlags_SpanFullWidth | (leaf ? ImGuiTreeNodeFlags_Leaf : 0) |
      (selected ? ImGuiTreeNodeFlags_Selected : 0) | (open ? ImGuiTreeNodeFlags_DefaultOpen : 0);
  const bool opened = ImGui::TreeNodeEx(
      identity, flags, "%s", name.empty() ? "(no name)" : one_line(std::string(name)).c_str());
  if (ImGui::IsItemClicked() && !ImGui::IsItemToggledOpen()) clicked();
  return opened;
}

/// Deeper than this, a tree is no use on the screen, and would strain the stack.
constexpr int deepest = 100;

void draw_joints(Desk& desk, size_t subject, const Children& children, size_t under, int depth) {
  const std::span<const Joint> joints = desk.show->subjects()[subject].character->skeleton.joints();
  for (const size_t j : children[under]) {
    const bool selected = desk.selection.subject == subject && desk.selection.joint == j;
    // Fingers start closed.
    if (!row(&joints[j], joints[j].name, children[j + 1].empty(), selected,
             children[j + 1].size() < 5, [&] {
               desk.selection = {subject, selected ? std::nullopt : std::optional(j)};
             }))
      continue;
    if (depth < deepest) draw_joints(desk, subject, children, j + 1, depth + 1);
    ImGui::TreePop();
  }
}

void draw_skeleton(Desk& desk, size_t subject) {
  draw_joints(desk, subject,
              children_of(desk.show->subjects()[subject].character->skeleton.joints()), 0, 0);
}

void draw_nodes(Desk& desk, const detail::SceneData& scene, const Children& children, size_t under,
                int depth) {
  constexpr size_t most_rows = 500;
  for (const size_t n :
       std::span(children[under]).first(std::min(children[under].size(), most_rows))) {
    const detail::NodeData& node = scene.nodes[n];
    const bool selected = desk.selection.node == n;
    if (!row(&node, node.name, children[n + 1].empty() && !node.actor, selected, false, [&] {
          desk.selection = {node.actor.value_or(desk.selection.subject), std::nullopt,
                            selected ? std::nullopt : std::optional(n)};
        }))
      continue;
    if (depth < deepest) draw_nodes(desk, scene, children, n + 1, depth + 1);
    if (node.actor) draw_skeleton(desk, *node.actor);
    ImGui::TreePop();
  }
  if (children[under].size() > most_rows)
    ImGui::TextDisabled("and %zu more", children[under].size() - most_rows);
}

}  // namespace

void draw_tree(Desk& desk) {
  const History* const history = desk.show->history();
  ImGui::BeginChild("tree", {0, 14 * ImGui::GetFontSize()}, false,
                    ImGuiWindowFlags_HorizontalScrollbar);
  if (history == nullptr) {
    draw_skeleton(desk, 0);
  } else {
    const detail::SceneData& scene = history->world().scene().data();
    draw_nodes(desk, scene, children_of(scene.nodes), 0, 0);
  }
  ImGui::EndChild();

  const auto& [subject, joint, node, point] = desk.selection;
  std::optional<Vec3> place;
  if (node && history != nullptr) place = history->world().matrix({.node = *node}).translation();
  if (joint && desk.show->subjects()[subject].drawing) {
    const Subject& own = desk.show->subjects()[subject];
    ImGui::TextUnformatted(one_line(own.character->skeleton.joints()[*joint].name).c_str());
    place = own.placement.point(own.pose.joints[*joint].translation());
  }
  if (place) ImGui::TextDisabled("at %.3f, %.3f, %.3f", place->x, place->y, place->z);
}

}  // namespace sinew::app
