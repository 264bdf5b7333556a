#pragma once

#include <filesystem>

#include "timing.hpp"

namespace sinew::bench {

/// Milliseconds to read `fbx`, if it is there: in Sinew, in assimp if that was found, and cooked.
/// Then the time and memory that files of ten times the frames or the vertices take, as ratios.
Figures time_files(const std::filesystem::path& fbx, int repetitions);

}  // namespace sinew::bench
