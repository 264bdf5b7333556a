#pragma once

#include <span>
#include <vector>

#include "formats/fbx/objects.hpp"
#include "sinew/asset/take.hpp"

namespace sinew::fbx {

// The bits of KeyAttrFlags.
inline constexpr uint32_t constant_key = 0x2;
inline constexpr uint32_t cubic_key = 0x8;
inline constexpr uint32_t constant_next = 0x100;
inline constexpr uint32_t tangent_auto = 0x100;
inline constexpr uint32_t tangent_spline = 0x200;
inline constexpr uint32_t tangent_user = 0x400;
inline constexpr uint32_t tangent_clamped = 0x1000;
inline constexpr uint32_t tangent_time_independent = 0x2000;
inline constexpr uint32_t tangent_no_overshoot = 0x4000;
inline constexpr uint32_t weighted_out = 0x1000000;
inline constexpr uint32_t weighted_next_in = 0x2000000;

/// One animated number. Times are the file's ticks.
class Curve {
 public:
  Curve(const Object& object, double ticks_per_second);

  /// Never falling.
  std::span<const int64_t> times() const { return times_; }
  bool constant() const;
  /// Whether its value may differ on the two sides of a moment.
  bool can_jump() const;
  bool same_times(const Curve& other) const {
    return times_ == other.times_ && !before_.cycles() && !after_.cycles();
  }

  /// The curve must have a key.
  double at(int64_t time, Side side) const;
  /// Adds the times of its keys between two times, with those of their repeats.
  void add_times(int64_t from, int64_t to, std::vector<int64_t>& times) const;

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

  /// What happens before the first key, or after the last.
  struct Extrapolation {
    enum class Mode : char { hold = 'C', slope = 'K', repeat = 'R', offset = 'A', mirror = 'M' };
    Mode mode = Mode::hold;
    /// Negative for no end.
    int64_t repeats = -1;

    explicit Extrapolation(const Record& record);
    bool cycles() const {
      return mode == Mode::repeat || mode == Mode::offset || mode == Mode::mirror;
    }
  };

  double interpolate(int64_t time, Side side) const;
  double extrapolate(int64_t time, Side side, bool after) const;
  void set_segment(size_t key, uint32_t flags, std::span<const uint32_t> data);
  double seconds(size_t from_key, size_t to_key) const;
  double chord(size_t from_key, size_t to_key) const;
  double automatic_slope(size_t key, uint32_t flags, double bias) const;
  void set_spline_slopes(size_t key, double tension, double continuity, double bias);

  double ticks_per_second_;
  std::vector<int64_t> times_;
  std::vector<double> values_;
  /// The one that starts at each key.
  std::vector<Segment> segments_;
  Extrapolation before_;
  Extrapolation after_;
};

/// Far enough for years of animation, and near enough that differences do not overflow.
inline bool is_usable_time(int64_t ticks) {
  constexpr int64_t limit = int64_t{1} << 60;
  return ticks > -limit && ticks < limit;
}

}  // namespace sinew::fbx
