#pragma once

#include <cmath>
#include <span>
#include <vector>

#include <fmt/format.h>

#include "runtime/limits.hpp"
#include "sinew/math/vector.hpp"
#include "sinew/result.hpp"

namespace sinew {

/// Checks a user's arrays of frames, and throws an `Error` that says where they are wrong.
class FrameCheck {
 public:
  FrameCheck(const std::string& clip, float frame_rate, size_t count) : clip_(clip), count_(count) {
    if (count == 0 || count > 1'000'000 || !(frame_rate >= 1e-3F && frame_rate <= 1e5F))
      throw Error(fmt::format(
          "clip \"{}\": it needs from 1 to 1,000,000 frames, and a positive frame rate", clip));
    check_length_limit(static_cast<float>(count) / frame_rate);
  }

  /// `items` are the joints or the morphs. `values` may be empty.
  template <class T, class Item>
  void finite(std::span<const T> values, std::span<const Item> items, std::string_view what) const {
    check_size(values.size(), items.size(), what);
    for (size_t v = 0; v < values.size(); ++v) {
      if (!std::isfinite(glm::length(values[v]))) fail(v, items, what, "is not finite");
    }
  }

  /// Works as `finite` does, but a NaN is a gap. Returns how many there are.
  template <class T, class Item>
  size_t count_gaps(std::span<const T> values, std::span<const Item> items,
                    std::string_view what) const {
    check_size(values.size(), items.size(), what);
    size_t gaps = 0;
    std::vector<bool> seen(items.size(), values.empty());
    for (size_t v = 0; v < values.size(); ++v) {
      const float size = glm::length(values[v]);
      if (size > max_value) fail(v, items, what, "is not finite, or is over 1e9");
      gaps += std::isnan(size) ? 1 : 0;
      if (!std::isnan(size)) seen[v % items.size()] = true;
    }
    for (size_t i = 0; i < items.size(); ++i) {
      if (!seen[i]) fail(i, items, what, "is not a number, nor is it in any other frame");
    }
    return gaps;
  }

  template <class Item>
  [[noreturn]] void fail(size_t at, std::span<const Item> items, std::string_view what,
                         std::string_view fault) const {
    throw Error(fmt::format(R"(clip "{}": frame {}: the {} of "{}" {})", clip_, at / items.size(),
                            what, items[at % items.size()].name, fault));
  }

 private:
  static constexpr float max_value = 1e9F;

  void check_size(size_t values, size_t items, std::string_view what) const {
    if (values != 0 && values != count_ * items)
      throw Error(fmt::format("clip \"{}\": there are {} {}s, and not {} for each of {} frames",
                              clip_, values, what, items, count_));
  }

  const std::string& clip_;
  size_t count_;
};

}  // namespace sinew
