// The tree of a scene's nodes and its models' joints.

#include <imgui.h>

#include "apps/show/history.hpp"
#include "apps/viewer/desk.hpp"
#include "runtime/text.hpp"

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
constexpr int max_depth = 100;

void draw_joints(Desk& desk, size_t subject, const Children& children, size_t under, int depth) {
  const std::span<const Joint> joints = desk.show->subjects()[subject].character->skeleton.joints();
  for (const size_t j : children[under]) {
    const bool selected = desk.selection.subject == subject && desk.selection.joint == j;
    // Fingers start closed.
    if (!row(&joints[j], joints[j].name, children[j + 1].empty(), selected,
             children[j + 1].size() < 5,
             [&] { desk.selection = {subject, selected ? std::nullopt : std::optional(j)}; }))
      continue;
    if (depth < max_depth) draw_joints(desk, subject, children, j + 1, depth + 1);
    ImGui::TreePop();
  }
}

void draw_skeleton(Desk& desk, size_t subject) {
  draw_joints(desk, subject,
              children_of(desk.show->subjects()[subject].character->skeleton.joints()), 0, 0);
}

std::optional<size_t> subject_of(const Desk& desk, const NodeInfo& node) {
  const std::span<const Subject> subjects = desk.show->subjects();
  for (size_t s = 0; s < subjects.size() && node.actor != nullptr; ++s) {
    if (subjects[s].name == node.name) return s;
  }
  return std::nullopt;
}

void draw_nodes(Desk& desk, std::span<const NodeInfo> nodes, const Children& children, size_t under,
                int depth) {
  constexpr size_t max_rows = 500;
  for (const size_t n :
       std::span(children[under]).first(std::min(children[under].size(), max_rows))) {
    const NodeInfo& node = nodes[n];
    const std::optional<size_t> subject = subject_of(desk, node);
    const bool selected = desk.selection.node == n;
    if (!row(node.name.data(), node.name, children[n + 1].empty() && !subject, selected, false,
             [&] {
               desk.selection = {subject.value_or(desk.selection.subject), std::nullopt,
                                 selected ? std::nullopt : std::optional(n)};
             }))
      continue;
    if (depth < max_depth) draw_nodes(desk, nodes, children, n + 1, depth + 1);
    if (subject) draw_skeleton(desk, *subject);
    ImGui::TreePop();
  }
  if (children[under].size() > max_rows)
    ImGui::TextDisabled("and %zu more", children[under].size() - max_rows);
}

}  // namespace

void draw_tree(Desk& desk) {
  const History* const history = desk.show->history();
  ImGui::BeginChild("tree", {0, 14 * ImGui::GetFontSize()}, {},
                    ImGuiWindowFlags_HorizontalScrollbar);
  if (history == nullptr) {
    draw_skeleton(desk, 0);
  } else {
    const Scene& scene = history->world().scene();
    std::vector<NodeInfo> nodes(scene.node_count());
    for (size_t n = 0; n < nodes.size(); ++n) nodes[n] = scene.node(n);
    draw_nodes(desk, nodes, children_of(nodes), 0, 0);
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
