#include "motion/clip_keys.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/clip_data.hpp"
#include "runtime/inside.hpp"
#include "sinew/runtime/sample.hpp"

namespace sinew::detail {

std::vector<KeyPose> keys_of(const Skeleton& skeleton, const Clip& clip, float dense_from) {
  const float spacing = clip.duration() / static_cast<float>(step_count(clip, 60));
  std::vector<KeyPose> keys;
  for (size_t k = 0; k < clip.key_count(); ++k) {
    const float time = clip.key_time(k);
    const float gap_start = k == 0 ? time : std::max(clip.key_time(k - 1), dense_from - spacing);
    const int parts =
        time > gap_start ? static_cast<int>(std::lround((time - gap_start) / spacing)) : 0;
    for (int part = 1; part < parts; ++part) {
      const float between =
          gap_start + (time - gap_start) * static_cast<float>(part) / static_cast<float>(parts);
      keys.push_back({between, local_at(skeleton, clip, between)});
    }
    const bool before_step = k + 1 < clip.key_count() && clip.key_time(k + 1) == time;
    keys.push_back(
        {time, local_at(skeleton, clip, before_step ? std::nextafter(time, 0.0F) : time)});
  }
  return keys;
}

Clip from_keys(const Skeleton& skeleton, const std::vector<KeyPose>& keys, const Clip& source) {
  Rounding rounding{.still = 1e-6F, .layout = source.layout()};
  if (source.layout() == ClipLayout::fast) return {skeleton, keys, rounding};
  // Rounding a middle again may move it by half a unit.
  rounding.still = 0.6F * BitFields::middle_unit;
  // Each joint is rounded twice as finely as it was. One that was still may move now, and takes the
  // finest step of any.
  const ClipParts parts = data_of(source).parts();
  float finest = HUGE_VALF;
  for (const float step : parts.step) finest = step > 0 ? std::min(finest, step) : finest;
  for (size_t j = 0; j < skeleton.size(); ++j) {
    const Vec4 steps = skeleton.size() == data_of(source).joint_count
                           ? ClipParts::of_joint(parts.step, j)
                           : Vec4{0};
    const float step = std::max({steps.x, steps.y, steps.z, finest < 1 ? finest : 0});
    rounding.joints.emplace_back(step / 2, 0, 0);
  }
  return {skeleton, keys, rounding};
}

size_t step_count(const Clip& clip, float rate) {
  return static_cast<size_t>(std::clamp(std::round(clip.duration() * rate), 1.0F, 100'000.0F));
}

LocalPose local_at(const Skeleton& skeleton, const Clip& clip, float time) {
  LocalPose pose;
  sample(skeleton, clip, time, pose);
  return pose;
}

Affine parent_matrix(const Skeleton& skeleton, const ModelPose& pose, size_t joint) {
  const int parent = skeleton.parents()[joint];
  return parent == no_parent ? Affine{} : pose.joints[static_cast<size_t>(parent)];
}

}  // namespace sinew::detail
