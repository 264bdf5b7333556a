#pragma once

#include <deque>

#include "c/boundary.hpp"
#include "sinew/scene/world.hpp"

struct SinewWorld {
  sinew::World world;
  /// For the next step.
  std::vector<sinew::KeyEvent> keys;
  std::vector<sinew::Place> places;
  sinew::Snapshot snapshot;
  /// Those of its steps. Their texts stay where they are.
  std::deque<std::string> warnings;
};
