#pragma once

#include <span>
#include <vector>

#include "formats/fbx/objects.hpp"
#include "sinew/asset/take.hpp"

namespace sinew::fbx {

/// One animated number. Times are the file's ticks.
class Curve {
 public:
  Curve(const Object& object, double ticks_per_second);

  /// Never falling.
  std::span<const int64_t> times() const { return times_; }
  bool constant() const;

  /// The curve must have a key. Before the first and after the last, the value holds.
  double at(int64_t time, Side side) const;

 private:
  enum class Shape { hold, hold_next, linear, cubic };

  /// From one key to the next. Slopes are per second; weights are fractions of its length.
  struct Segment {
    Shape shape = Shape::linear;
    double slope_out = 0;
    double slope_in = 0;
    double weight_out = 1.0 / 3;
    double weight_in = 1.0 / 3;
  };

  void set_segment(size_t key, uint32_t flags, std::span<const uint32_t> data);
  double seconds(size_t from_key, size_t to_key) const;
  double chord(size_t from_key, size_t to_key) const;
  double automatic_slope(size_t key, uint32_t flags) const;
  void set_spline_slopes(size_t key, double tension, double continuity, double bias);

  double ticks_per_second_;
  std::vector<int64_t> times_;
  std::vector<double> values_;
  /// The one that starts at each key.
  std::vector<Segment> segments_;
};

/// Far enough for years of animation, and near enough that differences do not overflow.
inline bool is_usable_time(int64_t ticks) {
  constexpr int64_t limit = int64_t{1} << 61;
  return ticks > -limit && ticks < limit;
}

}  // namespace sinew::fbx
