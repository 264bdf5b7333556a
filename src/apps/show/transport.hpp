#pragma once

#include <algorithm>
#include <cmath>

#include "apps/show/show.hpp"

namespace sinew::app {

/// Play, pause, speed and loop, as the window and the web page both have them.
struct Transport {
  bool paused = false;
  bool loops = true;
  float speed = 1;

  /// `seconds` of real time have passed. After a stall it carries on from where it was.
  void run(Show& show, double seconds) {
    if (paused || !(seconds > 0)) return;
    const double step = std::min(seconds, 0.25) * speed;
    const Timeline line = show.timeline();
    // A character's clips go round by themselves.
    if (!line.ends || line.time + step < line.length || (loops && show.history() == nullptr))
      return show.advance_to(show.clock() + step);
    show.seek(loops ? 0 : line.length);
    paused = !loops;
  }

  /// Playing from the end starts over.
  void pause(Show& show, bool pause) {
    const Timeline line = show.timeline();
    if (paused && !pause && line.ends && line.time > line.length - line.step / 2) show.seek(0);
    paused = pause;
  }

  /// Does something that may pick another clip. While paused there is no fade to wait for.
  template <class Act>
  void pick(Show& show, Act act) const {
    const std::optional<size_t> before = show.playing();
    act();
    if (paused && show.playing() != before) show.seek(0);
  }

  /// The moment that is so many ticks or frames on.
  static double stepped(Show& show, int steps) {
    const Timeline line = show.timeline();
    const double time = (std::round(line.time / line.step) + steps) * line.step;
    return std::clamp(time, 0.0, line.ends ? line.length : HUGE_VAL);
  }
};

}  // namespace sinew::app
