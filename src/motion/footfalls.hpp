#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "sinew/math/vector.hpp"

namespace sinew::detail {

/// `std::floor` of a number within 1e18, in a few instructions on any CPU.
inline int64_t whole_part(double number) {
  const auto whole = static_cast<int64_t>(number);
  return whole - (static_cast<double>(whole) > number ? 1 : 0);
}

/// When the feet land in one lap of a clip.
struct Footfalls {
  /// Rising, from a landing of the left foot, with the feet in turn; the last is the first again, a
  /// loop later. Empty unless the clip walks.
  std::vector<double> times;
  /// From the right foot to the left, at each.
  std::vector<Vec3> stances;

  /// A *phase* counts footfalls, and is even when the left foot lands. Times count on over loops.
  double phase_at(double time) const {
    const auto lap =
        static_cast<double>(whole_part(within_range((time - times.front()) / duration())));
    const double within = time - lap * duration();
    size_t step = 0;
    if (times.size() == 3) {
      step = within >= times[1] ? 1 : 0;
    } else {
      step = static_cast<size_t>(std::upper_bound(times.begin() + 1, times.end() - 1, within) -
                                 times.begin() - 1);
    }
    return lap * static_cast<double>(times.size() - 1) + static_cast<double>(step) +
           (within - times[step]) / (times[step + 1] - times[step]);
  }

  double time_at(double phase) const {
    const auto [lap, step, fraction] = locate(phase);
    return lap * duration() + times[step] + (times[step + 1] - times[step]) * fraction;
  }

  /// The seconds from the footfall before that phase to the next.
  double step_at(double phase) const {
    const size_t step = locate(phase).step;
    return times[step + 1] - times[step];
  }

 private:
  struct Place {
    double lap;
    size_t step;
    double fraction;
  };

  static double within_range(double number) {
    return number > -1e18 ? std::min(number, 1e18) : -1e18;
  }
  double duration() const { return times.back() - times.front(); }

  Place locate(double phase) const {
    const int64_t whole = whole_part(within_range(phase));
    const auto steps = static_cast<int64_t>(times.size() - 1);
    // Most cycles are two steps long.
    const int64_t lap = steps == 2 ? whole >> 1 : whole / steps - (whole % steps < 0 ? 1 : 0);
    return {static_cast<double>(lap), static_cast<size_t>(whole - lap * steps),
            phase - static_cast<double>(whole)};
  }
};

}  // namespace sinew::detail
