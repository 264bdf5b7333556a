#pragma once

#include <map>

#include "locomotion/walking.hpp"
#include "sinew/formats/load.hpp"

namespace sinew::test {

/// A character with clips for all that a hero does. All but the mannequin are in the corpus.
struct HeroFiles {
  const char* name;
  const char* file;
  std::vector<const char*> clips;
};

inline std::vector<HeroFiles> hero_files() {
  return {{"mannequin", "mannequin", {}},
          {"ybot", "mixamo/characters/ybot.glb", {"actions"}},
          {"unreal", "rigs/SK_Mannequin.FBX", {"rigs/unreal_clips", "actions"}},
          {"vroid", "rigs/vroid.glb", {"actions"}},
          {"matching", "mixamo/characters/ybot.glb", {"motion/takes", "actions"}}};
}
inline std::string name_of_hero(const testing::TestParamInfo<HeroFiles>& each) {
  return each.param.name;
}

/// Runs a test on four rigs with gaits, and on one with motion matching.
class Heroes : public testing::TestWithParam<HeroFiles> {
 protected:
  static std::filesystem::path corpus() { return SINEW_SOURCE "/../shared/corpus"; }
  static bool is_mannequin() { return GetParam().clips.empty(); }

  void SetUp() override {
    if (!is_mannequin() && !std::filesystem::exists(corpus())) GTEST_SKIP() << "there is no corpus";
    hero.emplace(playable());
    size = playable().scale();
  }

  static const LocomotionDescription& playable() {
    static std::map<std::string, LocomotionDescription> made;
    const auto& [name, file, folders] = GetParam();
    if (!made.contains(name)) {
      std::vector<std::filesystem::path> clips;
      clips.reserve(folders.size());
      for (const char* folder : folders) clips.push_back(corpus() / folder);
      made.emplace(name, make_playable(
                             load_character(is_mannequin() ? file : corpus() / file, clips).value())
                             .value());
    }
    return made.at(name);
  }
  static const Character& character() { return playable().actor().character(); }

  MoveId move(std::string_view name) const {
    return hero->description().actor().repertoire().move_id(name).value();
  }
  static size_t joint(std::string_view name) { return character().joint_id(name).value(); }
  WorldPoint at(std::string_view name) const { return hero->actor().joint(joint(name)).origin; }
  WorldPoint place() const { return hero->capsule().position; }
  static Vec3 walking() { return z_axis * playable().walk_speed(); }
  /// Returns the metres of the world for so many of a human.
  double human(double metres) const { return metres * size; }

  /// Puts it at a point, facing +Z, and lets it settle there.
  void start_at(const WorldPoint& point, const CollisionWorld& world) {
    hero->teleport({point, rotation_between(playable().forward(), z_axis)});
    run(world, {}, 0.5F);
  }
  /// Steps for so many seconds, and calls `after` each time.
  void run(const CollisionWorld& world, const LocomotionInput& input, float seconds,
           const std::function<void()>& after = {}) {
    for (long tick = std::lround(seconds / walk_tick); tick > 0; --tick) {
      hero->step(input, world, walk_tick);
      if (after) after();
    }
  }
  bool raised(LocomotionEvent::Kind kind) const {
    return std::any_of(hero->events().begin(), hero->events().end(),
                       [&](const LocomotionEvent& event) { return event.kind == kind; });
  }

  /// Follows a joint, and keeps the largest change between two of its steps, in metres.
  struct Jerk {
    void add(const WorldPoint& point) {
      if (seen++ > 1) max = std::max(max, glm::length(point - 2.0 * last[0] + last[1]));
      last = {point, last[0]};
    }
    std::array<WorldPoint, 2> last{};
    int seen = 0;
    double max = 0;
  };

  /// Returns a floor with boxes on it, each given by its size and its centre for a human.
  Colliders level_with(std::initializer_list<std::pair<Vec3, WorldPoint>> boxes) const {
    ColliderList list;
    list.add_plane(WorldPoint{0});
    for (const auto& [sides, centre] : boxes) {
      ++list.surface;
      list.add_box(sides * size, {.origin = centre * double{size}});
    }
    return Colliders(list);
  }

  std::optional<Locomotion> hero;
  float size = 1;
  Colliders floor = level_course().solids;
};

}  // namespace sinew::test
