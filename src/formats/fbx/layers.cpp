#include "formats/fbx/layers.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "sinew/math/repeatable.hpp"

namespace sinew::fbx {
namespace {

using Mode = Animated::Layer::Mode;

/// The inverse of `from_degrees`.
Vec3 to_degrees(Quat rotation, EulerOrder order) {
  static constexpr std::array<std::array<int, 3>, 6> sequences{
      {{0, 1, 2}, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}}};
  const auto [first, second, third] = sequences[static_cast<size_t>(order)];
  const std::array axes{x_axis, y_axis, z_axis};
  // The first turn leaves its own axis alone, so where that ends up tells the other two.
  const Vec3 moved = rotation * axes[first];
  Vec3 angles{0};
  angles[third] = angle_about(axes[third], axes[first], moved);
  angles[second] =
      angle_about(axes[second], axes[first], axis_angle(axes[third], -angles[third]) * moved);
  angles[first] = twist_angle(glm::conjugate(from_euler(angles, order)) * rotation, axes[first]);
  return angles / radians(1);
}

/// Keeps the sign.
Vec3 power(Vec3 scale, float exponent) {
  for (int c = 0; c < 3 && exponent != 1; ++c) {
    const double size =
        scale[c] == 0 ? 0 : repeatable::exp(exponent * repeatable::log(std::abs(scale[c])));
    scale[c] = exponent == 0 ? 1 : std::copysign(static_cast<float>(size), scale[c]);
  }
  return scale;
}

Vec3 combine(const Animated::Layer& layer, float weight, Vec3 under, Vec3 own, Animated::Kind kind,
             EulerOrder order) {
  if (layer.mode == Mode::replace) return own;
  const bool adds = layer.mode == Mode::add;
  if (kind == Animated::Kind::scale && layer.composes_scale)
    return (adds ? under : power(under, 1 - weight)) * power(own, weight);
  if (kind != Animated::Kind::rotation || !layer.composes_rotation)
    return adds ? under + own * weight : glm::mix(under, own, weight);
  const Quat a = from_degrees(under, order);
  const Quat b = from_degrees(own, order);
  return to_degrees(adds ? a * slerp(no_rotation, b, weight) : slerp(a, b, weight), order);
}

}  // namespace

Vec3 Animated::at(int64_t time, Side side, Vec3 rest, Kind kind, EulerOrder order) const {
  Vec3 value = rest;
  for (const auto& [layer, drivers] : parts_) {
    Vec3 own = layer.mode != Mode::add
                   ? value
                   : Vec3{kind == Kind::scale && layer.composes_scale ? 1.0F : 0.0F};
    for (int c = 0; c < 3; ++c) {
      const auto& [curve, fixed] = drivers[c];
      own[c] = static_cast<float>(
          std::clamp(curve ? curve->at(time, side) : fixed.value_or(own[c]), -1e18, 1e18));
    }
    const double percent =
        layer.weight_curve != nullptr ? layer.weight_curve->at(time, side) : layer.weight;
    value = combine(layer, static_cast<float>(std::clamp(percent / 100, 0.0, 1.0)), value, own,
                    kind, order);
  }
  return value;
}

void Animated::find_curves(std::vector<const Curve*>& curves) const {
  for (const auto& [layer, drivers] : parts_) {
    if (layer.weight_curve != nullptr) curves.push_back(layer.weight_curve);
    for (const Driver& driver : drivers) {
      if (driver.curve && !driver.curve->constant()) curves.push_back(&*driver.curve);
    }
  }
}

Stack::Stack(const Object& stack, double ticks_per_second) : ticks_per_second_(ticks_per_second) {
  const std::vector<const Object*> layers = stack.all("AnimationLayer");
  for (const Object* object : layers) {
    const bool first = object == layers[0];
    if (!first && object->properties.integer("Mute") != 0) continue;
    // The first layer is the ground that the others lie on, whatever it says of itself.
    const Animated::Layer layer = first ? Animated::Layer{} : read_layer(*object);
    for (const Object* curve_node : object->all("AnimationCurveNode")) {
      for (const auto& [target, property] : curve_node->owners) {
        if (!property.empty())
          properties_[{target, property}].add(layer, read_drivers(*curve_node, property));
      }
    }
  }
}

Animated::Layer Stack::read_layer(const Object& layer) {
  const Properties& properties = layer.properties;
  const int64_t mode = properties.integer("BlendMode");
  Animated::Layer read{mode == 0   ? Mode::add
                       : mode == 2 ? Mode::blend
                                   : Mode::replace,
                       properties.integer("RotationAccumulationMode") == 0,
                       properties.integer("ScaleAccumulationMode") == 0,
                       properties.number("Weight", 100)};
  const Object* const weight = layer.first("AnimationCurveNode", "Weight");
  if (const Object* const object = weight != nullptr ? weight->first("AnimationCurve") : nullptr) {
    const Curve& curve =
        weight_curves_.try_emplace(object, *object, ticks_per_second_).first->second;
    if (!curve.times().empty()) read.weight_curve = &curve;
  }
  return read;
}

std::array<Animated::Driver, 3> Stack::read_drivers(const Object& curve_node,
                                                    std::string_view property) {
  std::array<Animated::Driver, 3> drivers;
  const std::string own = fmt::format("d|{}", property);
  const bool single = curve_node.properties.find(own) != nullptr ||
                      curve_node.first("AnimationCurve", own) != nullptr;
  const std::array<std::string_view, 3> names{single ? std::string_view(own) : "d|X", "d|Y", "d|Z"};
  for (size_t c = 0; c < 3; ++c) {
    if (curve_node.properties.find(names[c]) != nullptr)
      drivers[c].fixed = curve_node.properties.number(names[c]);
    const Object* const object = curve_node.first("AnimationCurve", names[c]);
    if (object == nullptr) continue;
    Curve curve(*object, ticks_per_second_);
    if (curve.times().empty()) continue;
    first_key = std::min(first_key, curve.times().front());
    last_key = std::max(last_key, curve.times().back());
    if (curve.times().size() > 1) spans.emplace_back(curve.times().front(), curve.times().back());
    drivers[c].curve = std::move(curve);
  }
  return drivers;
}

const Animated* Stack::find(const Object* target, std::string_view property) const {
  const auto found = properties_.find({target, property});
  return found == properties_.end() ? nullptr : &found->second;
}

}  // namespace sinew::fbx
