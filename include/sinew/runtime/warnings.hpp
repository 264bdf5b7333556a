#pragma once

#include <span>
#include <string>
#include <vector>

#include "sinew/export.hpp"

namespace SINEW_EXPORT sinew {

/// Returns warnings as a person would want to read them, in at most eight lines. What several files
/// have in common is said once, with their number. If that leaves too many, warnings that differ
/// only in numbers and quoted names share a line, and then the last line counts the rest.
std::vector<std::string> summarize_warnings(std::span<const std::string> warnings);

}  // namespace sinew
