#pragma once

#include <functional>

#include "sinew/motion/animator.hpp"
#include "support/rigs.hpp"

namespace sinew::test {

inline constexpr float tick = 1.0F / 60;

/// Adds a clip with 120 keys a second. `pose_at` gets the time and the rest pose.
inline void add_clip(Character& character, const std::string& name, float duration,
                     const std::function<void(float, LocalPose&)>& pose_at) {
  const int steps = static_cast<int>(std::ceil(duration * 120));
  std::vector<KeyPose> keys;
  for (int k = 0; k <= steps; ++k) {
    const float time = k == 0 ? 0 : duration * static_cast<float>(k) / static_cast<float>(steps);
    pose_at(time, keys.emplace_back(KeyPose{time, character.skeleton.rest_pose()}).pose);
  }
  character.clips.emplace_back(character.skeleton, keys);
  character.clip_info.push_back({.name = name});
}

inline void run(Animator& animator, float seconds) {
  for (auto left = std::lround(seconds * 60); left > 0; --left) animator.advance(tick);
}

inline MoveId id(const Animator& animator, std::string_view name) {
  return animator.repertoire().move_id(name).value();
}

}  // namespace sinew::test
