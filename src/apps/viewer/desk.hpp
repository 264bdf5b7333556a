#pragma once

#include "apps/show/transport.hpp"
#include "apps/viewer/overlays.hpp"

namespace sinew::app {

/// All that the viewer's panels show and change.
struct Desk {
  std::shared_ptr<Show> show;
  Transport transport;
  Overlays overlays;
  Selection selection;
  /// The text of the last surface point that was clicked.
  std::string picked;
  /// The latest, in milliseconds.
  std::vector<float> frame_times;
  float step_time = 0;
  size_t draw_calls = 0;

  /// What the panels ask the viewer for.
  std::optional<double> seek;
  bool screenshot = false;
  /// Draws the controls that edit the clip that plays.
  std::function<void()> draw_editor;

  void step(int steps) {
    transport.paused = true;
    seek = Transport::stepped(*show, steps);
  }
};

/// The viewer's own keys give way to those that a scene takes.
inline std::string pause_key(const Show& show) { return show.takes("space") ? "p" : "space"; }

/// These fill the Dear ImGui window that is open.
void draw_timeline(Desk& desk);
void draw_sidebar(Desk& desk);
void draw_tree(Desk& desk);

}  // namespace sinew::app
