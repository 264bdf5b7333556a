#include "apps/viewer/clip_editor.hpp"

#include <algorithm>

#include <imgui.h>

#include "apps/inputs.hpp"
#include "apps/show/clip_list.hpp"

namespace sinew::app {

void ClipEditor::choose(const Inputs& inputs, size_t clip) {
  const LoadOptions options = load_options(inputs, nullptr);
  if (!draft_) draft_ = inputs.edited ? *inputs.edited : list_clips(inputs.files, options);
  clip_ = clip;
  const ClipRecipe& chosen = draft_->clips.at(clip);
  comparison_ = compare_rigs(*draft_, clip, options);
  const Window trim = chosen.edit.trim.value_or(Window{0, comparison_.length});
  trim_ = {trim.from, trim.to};
  name_ = {};
  chosen.name.copy(name_.data(), name_.size() - 1);
}

bool ClipEditor::draw_clip(ClipRecipe& clip) {
  bool changed = false;
  ImGui::InputText("name", name_.data(), name_.size());
  if (ImGui::IsItemDeactivatedAfterEdit() && name_[0] != 0) {
    clip.name = name_.data();
    changed = true;
  }
  ImGui::SameLine();
  changed = ImGui::Checkbox("clean", &clip.edit.clean) || changed;
  ImGui::SliderFloat2("trim", trim_.data(), 0, comparison_.length, "%.2f s",
                      ImGuiSliderFlags_AlwaysClamp);
  if (ImGui::IsItemDeactivatedAfterEdit() && trim_[0] < trim_[1]) {
    clip.edit.trim = Window{trim_[0], trim_[1]};
    changed = true;
  }
  changed = ImGui::Checkbox("mirror", &clip.edit.mirror) || changed;
  ImGui::SameLine();
  if (bool loops = clip.edit.loop != Looping::none; ImGui::Checkbox("loop", &loops)) {
    clip.edit.loop = loops ? Looping::automatic : Looping::none;
    changed = true;
  }
  return changed;
}

ClipEditor::Request ClipEditor::draw(bool can_undo, float share) {
  Recipe& recipe = draft_.value();
  ImGui::PushItemWidth(9 * ImGui::GetFontSize());
  Request request = draw_clip(recipe.clips[clip_]) ? Request::load : Request::none;
  ImGui::SameLine();
  ImGui::BeginDisabled(recipe.clips.size() == 1);
  if (ImGui::Button("Remove")) {
    recipe.clips.erase(recipe.clips.begin() + static_cast<ptrdiff_t>(clip_));
    request = Request::load;
  }
  ImGui::EndDisabled();
  if (int mode = recipe.root_motion ? 1 + static_cast<int>(*recipe.root_motion) : 0;
      ImGui::Combo("root motion", &mode, "as it is\0in the hips\0on a root\0removed\0")) {
    recipe.root_motion =
        mode == 0 ? std::nullopt : std::optional(static_cast<RootMotionMode>(mode - 1));
    request = Request::load;
  }
  ImGui::PopItemWidth();
  if (ImGui::Button("Save the recipe")) request = Request::save;
  ImGui::SameLine();
  ImGui::BeginDisabled(!can_undo);
  if (ImGui::Button("Undo")) request = Request::undo;
  ImGui::EndDisabled();
  if (request == Request::none && comparison_.rigs &&
      ImGui::TreeNodeEx("Joints", ImGuiTreeNodeFlags_NoTreePushOnOpen) &&
      pairing_.draw(*comparison_.rigs, share, recipe.clips[clip_]))
    request = Request::load;
  return request;
}

}  // namespace sinew::app
