#pragma once

#include <deque>
#include <future>

#include "apps/viewer/clip_editor.hpp"
#include "apps/viewer/desk.hpp"
#include "apps/viewer/watcher.hpp"

namespace sinew::app {

/// What the window has open, which changes when files are dropped or saved and when a clip is
/// edited. Each change loads on another thread while the old show plays on, and takes effect only
/// if it loads.
class Document {
 public:
  struct Listeners {
    /// Called before other files take the place of those that are open.
    std::function<void()> closing;
    /// Called after the desk's show has been replaced or reloaded.
    std::function<void()> changed;
    std::function<void(const Recipe&)> save;
  };

  /// The desk's show must be that of `options`.
  Document(ShowOptions options, Desk& desk, Renderer& renderer, Listeners listeners);

  void drop(std::vector<std::string> files) { drops_.push_back(std::move(files)); }
  /// Starts or finishes a change. Call it once a frame. Throws `Error` for a change that failed.
  void update();
  bool loading() const { return job_.valid() || clip_to_edit_; }

  /// Draws the controls that edit the clip that plays.
  void draw_editor();

 private:
  /// The part of a change that is done on the window's thread, once the rest has loaded.
  using Finish = std::function<void()>;

  void start_next();
  void open(const std::vector<std::string>& dropped);
  void reload();
  void edit(bool undoes);
  void choose(size_t clip);
  void changed();

  ShowOptions options_;
  Desk& desk_;
  Renderer& renderer_;
  Listeners listeners_;
  Watcher watcher_;
  std::deque<std::vector<std::string>> drops_;
  ClipEditor editor_;
  ClipEditor::Request request_ = ClipEditor::Request::none;
  std::optional<size_t> clip_to_edit_;
  /// The clip that the editor last tried to read, so that it tries a faulty one only once.
  std::optional<size_t> clip_tried_;
  /// What each undo goes back to.
  std::vector<std::optional<Recipe>> earlier_;
  /// It reads the other members, so it is last, and is waited for before they go.
  std::future<Finish> job_;
};

}  // namespace sinew::app
