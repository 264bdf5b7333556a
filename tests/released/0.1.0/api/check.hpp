#pragma once

#include <cmath>
#include <stdexcept>
#include <string>

#include "sinew/sinew.hpp"

/// Calls to every public header. Structs are filled by position where a user could, so that the
/// order of their fields is pinned too.
namespace released {

inline void check_that(bool holds, const char* what, const char* file, int line) {
  if (!holds) throw std::logic_error(std::string(file) + ":" + std::to_string(line) + ": " + what);
}

inline bool near(double a, double b, double tolerance = 1e-4) {
  return std::abs(a - b) <= tolerance;
}
inline bool near(sinew::Vec3 a, sinew::Vec3 b, float tolerance = 1e-4F) {
  return glm::distance(a, b) <= tolerance;
}

/// Two bones of a metre up the Y axis, and one morph.
inline sinew::Skeleton make_pole() {
  return sinew::Skeleton(
      {{"base", sinew::no_parent, {}, true}, {"middle", 0, {{0, 1, 0}}}, {"tip", 1, {{0, 1, 0}}}},
      {{"swell", 0.25F}});
}

void check_math();
void check_runtime();
void check_assets();
void check_motion(const sinew::Character& hero);
void check_constraints(const sinew::Character& hero);
void check_physics();
void check_scene();
void check_drawing(const sinew::Character& hero);

}  // namespace released

#define CHECK(...) \
  released::check_that(static_cast<bool>(__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
