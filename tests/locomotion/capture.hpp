#pragma once

#include "locomotion/walking.hpp"
#include "sinew/math/random.hpp"

namespace sinew::test {

/// Stands in for a capture stage: a performer goes about on gaits, and is recorded.
class Stage {
 public:
  explicit Stage(const Character& character, float half_life = 0.2F)
      : character_(character),
        performer_(make_playable(character, {.settings = {.half_life = half_life,
                                                          .max_acceleration = 6,
                                                          .turn_speed = radians(200)}})
                       .value(),
                   {.translation = {3, 0, -2}}) {}

  /// Records so many seconds. `change` may alter each pose.
  void record(const LocomotionInput& input, float seconds,
              const std::function<void(LocalPose&)>& change = {}) {
    for (int tick = 0; tick < static_cast<int>(seconds * 60); ++tick) {
      performer_.step(input, level_.solids, walk_tick);
      LocalPose pose = performer_.actor().local_pose();
      if (change) change(pose);
      pose.set_joint(0, to_transform(performer_.actor().placement().relative_to(WorldPoint{0}) *
                                     to_affine(pose.joint(0))));
      keys_.push_back({static_cast<float>(keys_.size()) * walk_tick, pose});
    }
  }

  /// Records starts, turns, reversals and stops at one speed.
  void ramble(float speed, int legs) {
    for (int leg = 0; leg < legs; ++leg) {
      yaw_ += static_cast<float>(random_.next()) * 360 - 180;
      record({bearing(yaw_) * speed}, 2.2F + static_cast<float>(random_.next()));
      if (leg % 3 == 2) record({}, 2.5F);
    }
  }

  /// Adds what has been recorded to a character, as takes of at most so many seconds.
  void cut(Character& character, const std::string& name, float max_seconds = 1000) {
    const auto length = static_cast<size_t>(max_seconds * 60);
    for (size_t first = 0; first < keys_.size(); first += length) {
      std::vector<KeyPose> keys;
      for (size_t k = first; k < std::min(first + length, keys_.size()); ++k)
        keys.push_back({static_cast<float>(keys.size()) * walk_tick, keys_[k].pose});
      character.clips.emplace_back(character_.skeleton, keys);
      character.clip_info.push_back(
          {.name = name + (first > 0 ? std::to_string(first) : ""), .frame_rate = 60});
    }
    keys_.clear();
  }

 private:
  const Character& character_;
  Locomotion performer_;
  Course level_ = level_course();
  Random random_{5};
  float yaw_ = 0;
  std::vector<KeyPose> keys_;
};

inline Character without_clips(Character character) {
  character.clips.clear();
  character.clip_info.clear();
  return character;
}

class Matching : public Walking {
 protected:
  /// The mannequin with a take of walking at 1.25 m/s, one of running at 3.3, and no other clip.
  static const Character& captured() {
    static const Character character = [] {
      Character own = without_clips(hero());
      Stage stage(hero());
      stage.record({}, 2);
      stage.ramble(1.25F, 24);
      stage.cut(own, "walking");
      stage.ramble(3.3F, 18);
      stage.cut(own, "running");
      return own;
    }();
    return character;
  }
  static const LocomotionDescription& matching() {
    static const LocomotionDescription description = make_playable(captured()).value();
    return description;
  }
  Matching() { walker = Locomotion(matching()); }

  /// Returns the share of some seconds in which matching chose the frame.
  double share_matched(const LocomotionInput& input, float seconds) {
    const int ticks = static_cast<int>(seconds * 60);
    int matched = 0;
    for (int tick = 0; tick < ticks; ++tick) {
      walker.step(input, level.solids, walk_tick);
      matched += walker.matched() ? 1 : 0;
    }
    return static_cast<double>(matched) / ticks;
  }
};

}  // namespace sinew::test
