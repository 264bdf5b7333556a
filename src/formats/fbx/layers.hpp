#pragma once

#include <map>
#include <optional>

#include "formats/fbx/curve.hpp"
#include "formats/fbx/scene.hpp"

namespace sinew::fbx {

/// A property of an object, with what each layer of a take does to it.
class Animated {
 public:
  /// One component on one layer.
  struct Driver {
    std::optional<Curve> curve;
    /// What the layer says that it is when it has no curve.
    std::optional<double> fixed;
  };
  struct Layer {
    enum class Mode { add, replace, blend };
    Mode mode = Mode::replace;
    /// Rotations and scales can compose, or combine number by number as all else does.
    bool composes_rotation = false;
    bool composes_scale = false;
    /// In percent.
    double weight = 100;
    const Curve* weight_curve = nullptr;
  };
  enum class Kind { plain, rotation, scale };

  void add(const Layer& layer, std::array<Driver, 3> drivers) {
    parts_.emplace_back(layer, std::move(drivers));
  }

  Vec3 at(int64_t time, Side side, Vec3 rest, Kind kind = Kind::plain,
          EulerOrder order = EulerOrder::xyz) const;
  /// Those that change over time.
  void find_curves(std::vector<const Curve*>& curves) const;

 private:
  std::vector<std::pair<Layer, std::array<Driver, 3>>> parts_;
};

/// All that one take animates.
class Stack {
 public:
  Stack(const Object& stack, double ticks_per_second);
  Stack(const Stack&) = delete;
  Stack& operator=(const Stack&) = delete;

  /// Null if no layer has it.
  const Animated* find(const Object* target, std::string_view property) const;

  bool has_keys() const { return first_key <= last_key; }
  int64_t first_key = INT64_MAX;
  int64_t last_key = INT64_MIN;
  /// The times of the first key and the last, of each curve that has more than one.
  std::vector<std::pair<int64_t, int64_t>> spans;

 private:
  std::array<Animated::Driver, 3> read_drivers(const Object& curve_node, std::string_view property);
  Animated::Layer read_layer(const Object& layer);

  double ticks_per_second_;
  std::map<std::pair<const Object*, std::string_view>, Animated> properties_;
  std::map<const Object*, Curve> weight_curves_;
};

}  // namespace sinew::fbx
