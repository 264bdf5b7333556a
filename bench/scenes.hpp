#pragma once

#include "timing.hpp"

namespace sinew::bench {

/// Milliseconds to load and to step scene files of 10,000 and 100,000 nodes, and their ratios.
Figures time_scenes(int repetitions);

/// Saving and restoring the arena, beside one step of it.
Figures time_snapshot(int repetitions);

/// Steps volumes that meet their own tag.
Figures time_volumes(int repetitions);

/// Loads one node of a model, and 40 that each play another clip. With no such file it is the
/// mannequin.
Figures time_shared_clips(const std::filesystem::path& model, int repetitions);

}  // namespace sinew::bench
