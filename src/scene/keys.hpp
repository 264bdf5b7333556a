#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "sinew/math/curve.hpp"
#include "sinew/math/rotation.hpp"

namespace sinew::detail {

/// How a value gets from the key before to this one.
enum class Ease { step, linear, smooth, in, out, spline };

/// Keyframes whose values are worked out when they are needed, since they may be expressions.
template <class Value>
struct Keys {
  struct Key {
    double time;
    Value value;
    Ease ease;
  };
  /// Never empty, and in rising time.
  std::vector<Key> keys;
  /// Repeats from the first key to the last, before and after them too.
  bool loop = false;

  /// `evaluate` makes a `double` or a `Quat` of a key's value.
  template <class Evaluate>
  auto at(double time, Evaluate evaluate) const {
    const double period = keys.back().time - keys.front().time;
    if (loop && period > 0) time -= period * std::floor((time - keys.front().time) / period);
    const auto after = std::upper_bound(keys.begin(), keys.end(), time,
                                        [](double t, const Key& key) { return t < key.time; });
    if (after == keys.begin()) return evaluate(keys.front().value);
    const auto from = evaluate((after - 1)->value);
    if (after == keys.end() || after->ease == Ease::step) return from;

    const auto to = near(evaluate(after->value), from);
    const double length = after->time - (after - 1)->time;
    const double u = (time - (after - 1)->time) / length;
    if (after->ease != Ease::spline) return mix(from, to, eased(after->ease, u));

    // Catmull-Rom: the slope at a key is that of the chord between its neighbours.
    const auto next = static_cast<size_t>(after - keys.begin());
    const Neighbour before = neighbour(next - 1, -1);
    const Neighbour beyond = neighbour(next, 1);
    const auto leaving =
        times(to - near(evaluate(keys[before.key].value), from), length / (length + before.gap));
    const auto arriving =
        times(near(evaluate(keys[beyond.key].value), to) - from, length / (length + beyond.gap));
    return cubic(from, leaving, to, arriving, u);
  }

 private:
  struct Neighbour {
    size_t key;
    double gap;
  };

  /// An end is its own neighbour, unless the keys loop: then the last stands for the first.
  Neighbour neighbour(size_t key, int direction) const {
    const size_t last = keys.size() - 1;
    if (key == (direction < 0 ? 0 : last)) {
      if (!loop) return {key, 0};
      key = last - key;
    }
    const size_t other = direction < 0 ? key - 1 : key + 1;
    return {other, std::abs(keys[other].time - keys[key].time)};
  }

  static double eased(Ease ease, double u) {
    if (ease == Ease::smooth) return u * u * (3 - 2 * u);
    if (ease == Ease::in) return u * u;
    return ease == Ease::out ? u * (2 - u) : u;
  }

  static double near(double value, double /*other*/) { return value; }
  static double times(double value, double factor) { return value * factor; }
  static double mix(double a, double b, double u) { return a + (b - a) * u; }
  static double cubic(double p0, double m0, double p1, double m1, double u) {
    return hermite(p0, m0, p1, m1, u);
  }

  static Quat near(Quat value, Quat other) { return glm::dot(value, other) < 0 ? -value : value; }
  static Quat times(Quat value, double factor) { return value * static_cast<float>(factor); }
  static Quat mix(Quat a, Quat b, double u) { return slerp(a, b, static_cast<float>(u)); }
  static Quat cubic(Quat p0, Quat m0, Quat p1, Quat m1, double u) {
    return glm::normalize(hermite(p0, m0, p1, m1, static_cast<float>(u)));
  }
};

}  // namespace sinew::detail
