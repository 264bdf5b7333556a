#pragma once

#include <map>
#include <string>

namespace sinew::bench {

/// Nanoseconds a tick for an animator that is kept busy, and for only sampling and blending the
/// same clips at the same times and weights.
std::map<std::string, double> time_animator(int repetitions);

/// Nanoseconds for one surface query on meshes of a thousand and of a million vertices.
std::map<std::string, double> time_surface(int repetitions);

}  // namespace sinew::bench
