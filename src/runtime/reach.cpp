#include "runtime/reach.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/clip_data.hpp"
#include "runtime/inside.hpp"
#include "runtime/pose_layout.hpp"

namespace sinew {
namespace {

using detail::PoseLayout;

std::vector<float> rest_sizes(const Skeleton& skeleton) {
  std::vector<float> sizes;
  for (const float value : PoseLayout::channels(skeleton.rest_pose()))
    sizes.push_back(std::abs(value));
  return sizes;
}

/// `sizes` has, for each channel, the most that it can be.
bool sizes_stay_in_range(const Skeleton& skeleton, std::span<const float> sizes) {
  constexpr float vast = 1e30F;
  if (std::any_of(sizes.begin(), sizes.end(), [](float size) { return size >= vast; }))
    return false;
  const size_t stride = PoseLayout::padded(skeleton.size());
  const auto largest = [&](size_t plane, size_t joint) {
    const size_t x = plane * stride + joint;
    return std::max({sizes[x], sizes[x + stride], sizes[x + 2 * stride]});
  };
  std::vector<float> scales(skeleton.size());
  for (size_t j = 0; j < scales.size(); ++j) {
    const float above = skeleton.parents()[j] == no_parent ? 1 : scales[skeleton.parents()[j]];
    scales[j] = above * largest(PoseLayout::scale, j);
    if (!(scales[j] < vast && above * largest(PoseLayout::translation, j) < vast)) return false;
  }
  return true;
}

}  // namespace

bool stays_in_range(const Skeleton& skeleton) {
  return sizes_stay_in_range(skeleton, rest_sizes(skeleton));
}

bool stays_in_range(const Skeleton& skeleton, const Clip& clip) {
  std::vector<float> sizes = rest_sizes(skeleton);
  for (const auto [channel, offset] : data_of(clip).held) sizes[channel] += std::abs(offset);
  const auto add = [&](const auto& table) {
    const size_t width = table.columns.size();
    for (size_t c = 0; c < width; ++c) {
      float max = 0;
      for (size_t key = 0; key < clip.key_count(); ++key)
        max = std::max(max, std::abs(static_cast<float>(table.numbers[key * width + c])));
      sizes[table.columns[c].channel] += max * table.columns[c].unit;
    }
  };
  std::apply([&](const auto&... tables) { (add(tables), ...); }, data_of(clip).offsets);
  return sizes_stay_in_range(skeleton, sizes);
}

}  // namespace sinew
