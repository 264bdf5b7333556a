#include "apps/viewer/document.hpp"

#include <fmt/format.h>
#include <imgui.h>

#include "apps/inputs.hpp"
#include "apps/show/clip_list.hpp"
#include "runtime/utf8.hpp"

namespace sinew::app {
namespace {

ShowOptions options_after_drop(const ShowOptions& open, const std::vector<std::string>& dropped) {
  ShowOptions options{open.inputs};
  Inputs& inputs = options.inputs;
  inputs.files = after_drop(open.inputs.files, dropped);
  if (inputs.files[0] != open.inputs.files[0]) inputs = {inputs.files};
  if (inputs.edited) {
    for (const std::string& file : std::span(inputs.files).subspan(open.inputs.files.size()))
      inputs.edited->add.push_back(to_path(file));
    inputs.edited = list_clips(*inputs.edited, load_options(inputs, nullptr));
  }
  if (!is_scene(inputs.files[0])) options.level = level_of(open);
  return options;
}

}  // namespace

Document::Document(ShowOptions options, Desk& desk, Renderer& renderer, Listeners listeners)
    : options_(std::move(options)),
      desk_(desk),
      renderer_(renderer),
      listeners_(std::move(listeners)) {
  desk_.show->prepare(renderer_);
}

void Document::update() {
  const bool idle = !job_.valid();
  if (idle) start_next();
  // A quick change shows in the frame that asked for it.
  const std::chrono::milliseconds wait(idle ? 30 : 0);
  if (job_.valid() && job_.wait_for(wait) == std::future_status::ready) job_.get()();
}

void Document::start_next() {
  using Request = ClipEditor::Request;
  watcher_.watch(desk_.show->files());
  const Request request = std::exchange(request_, Request::none);
  if (request == Request::save) return listeners_.save(editor_.draft());
  if (request != Request::none) return edit(request == Request::undo);
  if (clip_to_edit_) return choose(*std::exchange(clip_to_edit_, std::nullopt));
  if (drops_.empty()) return watcher_.saved() ? reload() : void();
  open(drops_.front());
  drops_.pop_front();
}

void Document::open(const std::vector<std::string>& dropped) {
  job_ = std::async(std::launch::async, [this, dropped]() -> Finish {
    const ShowOptions options = options_after_drop(options_, dropped);
    return [this, options, show = std::shared_ptr(open_show(options, Purpose::window))] {
      show->prepare(renderer_);
      if (options.inputs.files[0] == options_.inputs.files[0])
        show->play(desk_.show->clips().size());
      listeners_.closing();
      options_ = options;
      desk_.show = show;
      desk_.transport.paused = false;
      watcher_ = {};
      earlier_.clear();
      changed();
    };
  });
}

void Document::reload() {
  job_ = std::async(std::launch::async, [this]() -> Finish {
    return [this, take_over = desk_.show->read_again()] {
      take_over(&renderer_);
      changed();
      fmt::print(stderr, "sinew: reloaded {}\n", desk_.show->caption());
    };
  });
}

void Document::edit(bool undoes) {
  ShowOptions options = options_;
  options.inputs.edited = undoes ? earlier_.back() : editor_.draft();
  editor_.forget();
  clip_tried_.reset();
  job_ = std::async(std::launch::async, [this, options, undoes]() -> Finish {
    return [this, options, undoes, show = std::shared_ptr(open_show(options, Purpose::window))] {
      show->play(std::min(desk_.show->playing().value_or(0), show->clips().size() - 1));
      show->seek(0);
      if (undoes) earlier_.pop_back();
      if (!undoes) earlier_.push_back(options_.inputs.edited);
      options_ = options;
      desk_.show = show;
      changed();
    };
  });
}

void Document::choose(size_t clip) {
  clip_tried_ = clip;
  job_ = std::async(std::launch::async, [this, clip, editor = editor_]() mutable -> Finish {
    editor.choose(options_.inputs, clip);
    return [this, editor] { editor_ = editor; };
  });
}

void Document::changed() {
  editor_.forget();
  clip_tried_.reset();
  listeners_.changed();
}

void Document::draw_editor() {
  // The list of --clip is not the library's.
  if (!options_.clips.empty()) return ImGui::TextDisabled("To edit clips, leave out --clip.");
  const size_t clip = desk_.show->playing().value_or(0);
  if (!loading() && clip != clip_tried_) {
    // The clip must not change under the controls.
    if (!clip_tried_) desk_.show->play(clip);
    clip_to_edit_ = clip;
  }
  if (loading()) return ImGui::TextDisabled("Loading...");
  if (!editor_.holds(clip)) return ImGui::TextDisabled("The clip's file cannot be read.");
  const Timeline line = desk_.show->timeline();
  const double share = line.length > 0 ? std::clamp(line.time / line.length, 0.0, 1.0) : 0;
  request_ = editor_.draw(!earlier_.empty(), static_cast<float>(share));
}

}  // namespace sinew::app
