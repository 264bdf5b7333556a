#pragma once

#include <functional>
#include <string>
#include <vector>

#include "sinew/math/vector.hpp"

/// Paints the pictures that hang in the film.
namespace sinew::painter {

inline constexpr int width = 640;
inline constexpr int height = 480;

/// What the painter looks at. Points go from (0, 0) at the top left to (4/3, 1); colours are sRGB.
struct Subject {
  std::string name;
  std::function<Vec3(Vec2)> color;
  /// The way that strokes run where no edge leads them.
  std::function<Vec2(Vec2)> flow;
};

std::vector<Subject> subjects();

/// From 0 to 1, the same for the same point.
float scatter(Vec2 cell);
/// Smooth, from 0 to 1, with bumps about a unit apart.
float noise(Vec2 point);

/// In oils, from broad strokes to fine ones. Three bytes a pixel.
std::vector<uint8_t> paint(const Subject& subject);

}  // namespace sinew::painter
