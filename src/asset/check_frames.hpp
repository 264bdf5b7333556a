#pragma once

#include <cmath>
#include <span>

#include <fmt/format.h>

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
  }

  /// `items` are the joints or the morphs. `values` may be empty.
  template <class T, class Item>
  void finite(std::span<const T> values, std::span<const Item> items, std::string_view what) const {
    if (!values.empty() && values.size() != count_ * items.size())
      throw Error(fmt::format("clip \"{}\": there are {} {}s, and not {} for each of {} frames",
                              clip_, values.size(), what, items.size(), count_));
    for (size_t v = 0; v < values.size(); ++v) {
      if (!std::isfinite(glm::length(values[v]))) fail(v, items, what, "is not finite");
    }
  }

  template <class Item>
  [[noreturn]] void fail(size_t at, std::span<const Item> items, std::string_view what,
                         std::string_view fault) const {
    throw Error(fmt::format(R"(clip "{}": frame {}: the {} of "{}" {})", clip_, at / items.size(),
                            what, items[at % items.size()].name, fault));
  }

 private:
  const std::string& clip_;
  size_t count_;
};

}  // namespace sinew
