#include "asset/arrays/identify.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "asset/arrays/humanml3d.hpp"
#include "runtime/quantile.hpp"

namespace sinew::arrays {
namespace {

/// Positions whose `misfit` is under this make a body. It is so many times better than the next
/// layout's, if there is no doubt.
constexpr float max_misfit = 0.3F;
constexpr float min_lead = 1.5F;
/// No joint of a body but the root turns by more than this many radians on average.
constexpr float max_mean_angle = 1.2F;

/// One way to read an array.
struct Reading {
  ArrayLayout layout;
  size_t frames = 0;
  size_t joints = 0;
  /// The numbers of each joint: 3, or 4 with a confidence.
  size_t width = 3;
  /// Whether the frames are the last dimension, as motion diffusion models leave them.
  bool transposed = false;
};

std::vector<Reading> list_readings(std::span<const size_t> shape) {
  // A batch of one, and the 1 that stands for the coordinates of a feature.
  std::vector<size_t> sizes(shape.begin(), shape.end());
  if (sizes.size() == 4 && sizes[0] == 1) sizes.erase(sizes.begin());
  if (sizes.size() == 3 && sizes[0] == 1 && sizes[2] > 4) sizes.erase(sizes.begin());
  if (sizes.size() == 3 && sizes[1] == 1) sizes.erase(sizes.begin() + 1);
  std::vector<Reading> readings;
  for (const bool transposed : {false, true}) {
    if (!readings.empty() || sizes.size() < 2 || sizes.size() > 3) break;
    if (transposed) std::rotate(sizes.begin(), sizes.end() - 1, sizes.end());
    const size_t width = sizes.size() == 3 ? sizes[2] : 3;
    const size_t numbers = sizes.size() == 3 ? sizes[1] * width : sizes[1];
    for (size_t l = 0; l < layout_names().size(); ++l) {
      const auto layout = static_cast<ArrayLayout>(l);
      const size_t joints = layout == ArrayLayout::smpl && numbers == 3 * body_points
                                ? body_points
                                : points_of(layout).size();
      const bool fits =
          layout == ArrayLayout::humanml3d
              ? sizes.size() == 2 && numbers == feature_count
              : numbers == joints * width && (width == 3 || (width == 4 && !has_rotations(layout)));
      if (fits) readings.push_back({layout, sizes[0], joints, width, transposed});
    }
  }
  return readings;
}

Identified read_as(const MotionArray& array, const Reading& reading) {
  std::vector<float> values = array.values;
  const size_t numbers = values.size() / reading.frames;
  for (size_t v = 0; reading.transposed && v < values.size(); ++v)
    values[v] = array.values[v % numbers * reading.frames + v / numbers];
  Identified found{reading.layout, {reading.joints}, array.confidences};
  if (reading.layout == ArrayLayout::humanml3d) {
    found.values.places = from_features(values);
    return found;
  }
  if (reading.width == 4) found.confidences.clear();
  for (size_t v = 0; v < values.size(); v += reading.width) {
    found.values.places.emplace_back(values[v], values[v + 1], values[v + 2]);
    if (reading.width == 4) found.confidences.push_back(values[v + 3]);
  }
  return found;
}

/// How unlike a person's the limbs are, in their lengths and in how steady those are: 0 for the
/// standard body.
float misfit(const Identified& found) {
  const std::vector<size_t> points = points_of(found.layout);
  const std::span body = standard_body();
  const auto joint = [&](size_t point) {
    return std::find(points.begin(), points.end(), point) - points.begin();
  };
  std::vector<float> ratios;
  float unsteadiness = 0;
  for (const std::string_view end : {"knee", "ankle", "elbow", "wrist"}) {
    for (size_t side = 0; side < 2; ++side) {
      const size_t point = point_named(fmt::format("left_{}", end)) + side;
      const size_t a = joint(point);
      const size_t b = joint(body[point].parent);
      const float length = found.values.usual_distance(a, b);
      if (!(length > 0)) return HUGE_VALF;
      std::vector<float> strays;
      for (size_t f = 0; f < found.values.frames(); ++f) {
        const float stray =
            glm::distance(found.values.at(f, a), found.values.at(f, b)) / length - 1;
        if (std::isfinite(stray)) strays.push_back(std::abs(stray));
      }
      unsteadiness += detail::quantile(std::move(strays), 0.5F);
      ratios.push_back(length / glm::distance(body[point].place, body[body[point].parent].place));
    }
  }
  // Stylised bodies have other proportions, but their two sides are still alike.
  const float scale = detail::quantile(ratios, 0.5F);
  float unlikeness = 0;
  for (size_t i = 0; i < ratios.size(); ++i)
    unlikeness +=
        (std::abs(ratios[i] / scale - 1) / 2 + std::abs(ratios[i] - ratios[i ^ 1]) / scale);
  return (unsteadiness + unlikeness) / static_cast<float>(ratios.size());
}

bool may_be_angles(const Positions& values) {
  Vec2 sum{0};
  for (size_t v = 0; v < values.places.size(); ++v) {
    const float angle = glm::length(values.places[v]);
    if (v % values.joints != 0 && !std::isnan(angle)) sum += Vec2{angle, 1};
  }
  return sum.x < max_mean_angle * sum.y;
}

std::string names_of(std::span<const Reading> readings) {
  std::vector<std::string_view> names;
  for (const Reading& reading : readings)
    names.push_back(layout_names()[static_cast<size_t>(reading.layout)]);
  return fmt::format("{}", fmt::join(names, " or "));
}

}  // namespace

bool may_be_motion(std::span<const size_t> shape) { return !list_readings(shape).empty(); }

Identified identify(const MotionArray& array) {
  const std::string shape = fmt::format("its shape is ({})", fmt::join(array.shape, ", "));
  std::vector<Reading> readings = list_readings(array.shape);
  if (readings.empty())
    throw Error(
        shape +
        ", which is no known layout: expected one clip as (frames, joints, 3) with 17, 22, 24 "
        "or 33 joints, as (frames, 263), or as SMPL's (frames, 66, 72, 156 or 165)");
  const std::string choices = names_of(readings);
  std::erase_if(readings,
                [&](const Reading& r) { return array.layout && r.layout != array.layout; });
  if (readings.empty())
    throw Error(fmt::format("{}, which fits {} and not {}", shape, choices,
                            layout_names()[static_cast<size_t>(array.layout.value())]));
  if (readings[0].frames == 0) throw Error("has no frames");
  if (array.layout || has_rotations(readings[0].layout)) return read_as(array, readings[0]);

  Identified first = read_as(array, readings[0]);
  const float first_misfit = misfit(first);
  if (readings.size() == 1 && first_misfit < 2 * max_misfit) return first;
  if (readings.size() == 1)
    throw Error(fmt::format(
        "{}, but as {} its limbs do not keep a body's lengths{}; --layout {} reads it anyway",
        shape, choices,
        first.layout == ArrayLayout::humanml3d
            ? " (multiply normalized features by Std and add Mean)"
            : "",
        choices));
  Identified second = read_as(array, readings[1]);
  const bool turns = has_rotations(second.layout);
  const float second_misfit = turns ? HUGE_VALF : misfit(second);
  if (first_misfit < max_misfit && first_misfit * min_lead < second_misfit) return first;
  if (turns ? may_be_angles(second.values)
            : second_misfit < max_misfit && second_misfit * min_lead < first_misfit)
    return second;
  throw Error(fmt::format(
      "{}, and its numbers do not show whether it is {}: say which with --layout", shape, choices));
}

}  // namespace sinew::arrays
