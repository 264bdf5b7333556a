#pragma once

#include "apps/show/show.hpp"

namespace sinew::app {

/// A character on a stage, going through its clips until a number key picks one.
std::unique_ptr<Show> open_clip_show(const ShowOptions& options, bool repeat_cycles);

}  // namespace sinew::app
