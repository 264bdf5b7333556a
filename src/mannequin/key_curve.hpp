#pragma once

#include <vector>

#include "sinew/math/curve.hpp"
#include "sinew/math/vector.hpp"

namespace sinew::mannequin {

/// Smooth, and never beyond its keys, so two equal keys hold still. It starts from 0, unless it has
/// a key by then.
class Curve {
 public:
  struct Key {
    float time;
    Vec3 value;
  };
  Curve() = default;
  Curve(std::initializer_list<Key> keys) {
    if (keys.begin()->time <= 0) keys_.clear();
    keys_.insert(keys_.end(), keys);
  }

  Vec3 at(float time) const {
    size_t k = 0;
    while (k + 1 < keys_.size() && time >= keys_[k + 1].time) ++k;
    if (k + 1 == keys_.size()) return keys_[k].value;
    const float length = keys_[k + 1].time - keys_[k].time;
    return hermite(keys_[k].value, slope(k) * length, keys_[k + 1].value, slope(k + 1) * length,
                   (time - keys_[k].time) / length);
  }

 private:
  /// The harmonic mean of the lines on either side, or level at a peak.
  Vec3 slope(size_t k) const {
    Vec3 mean{0};
    if (k == 0 || k + 1 == keys_.size()) return mean;
    const Vec3 a = (keys_[k].value - keys_[k - 1].value) / (keys_[k].time - keys_[k - 1].time);
    const Vec3 b = (keys_[k + 1].value - keys_[k].value) / (keys_[k + 1].time - keys_[k].time);
    for (int c = 0; c < 3; ++c) mean[c] = a[c] * b[c] > 0 ? 2 * a[c] * b[c] / (a[c] + b[c]) : 0;
    return mean;
  }

  std::vector<Key> keys_{{0, Vec3{0}}};
};

}  // namespace sinew::mannequin
