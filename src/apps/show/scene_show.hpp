#pragma once

#include "apps/show/show.hpp"

namespace sinew::app {

/// A scene, or a character in a level. In a window it starts over at its end, and is loaded again
/// when one of its files is saved.
std::unique_ptr<Show> open_scene_show(const ShowOptions& options, Purpose purpose);

}  // namespace sinew::app
