#pragma once

#include <filesystem>

#include "timing.hpp"

namespace sinew::bench {

/// How well every clip of the corpus plays on the mannequin and on each of its characters.
Figures measure_retargeting(const std::filesystem::path& corpus);

}  // namespace sinew::bench
