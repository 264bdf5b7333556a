#include <cmath>

#include "scene/scenes.hpp"
#include "sinew/math/rotation.hpp"

namespace sinew::test {
namespace {

/// A node at every tick of the first minute.
std::vector<Transform> trace(std::string_view node) {
  World world(load_scene("film").value());
  const Place place = world.scene().find(node).value().at(0);
  std::vector<Transform> path;
  for (; world.time() < 60; world.step()) path.push_back(to_transform(world.matrix(place)));
  return path;
}

TEST(Film, LastsFortyToSixtySeconds) { EXPECT_NEAR(load_scene("film").value().duration(), 50, 10); }

TEST(Film, TheCameraMakesAFullTurnAtOneHeightAsItSpiralsIn) {
  const std::vector<Transform> path = trace("camera");
  const auto radius = [&](size_t tick) {
    return std::hypot(path[tick].translation.x, path[tick].translation.z);
  };
  double turned = 0;
  for (size_t tick = 1; tick < path.size(); ++tick) {
    const Vec3 a = path[tick - 1].translation;
    const Vec3 b = path[tick].translation;
    turned += std::atan2(glm::cross(a, b).y, a.x * b.x + a.z * b.z);
    ASSERT_EQ(b.y, a.y);
    ASSERT_LE(radius(tick), radius(tick - 1));
  }
  EXPECT_NEAR(turned, 2 * pi, 1e-4);
  EXPECT_LT(radius(path.size() - 1), 0.7 * radius(0));
}

TEST(Film, TheHeroBouncesEverHigherEscapesTumblesBackAndStands) {
  const std::vector<Transform> path = trace("hero");
  const auto height = [&](size_t tick) { return path[tick].translation.y; };
  std::vector<float> peaks;
  size_t tick = 1;
  for (; height(tick) < 10; ++tick) {
    if (height(tick) > height(tick - 1) && height(tick) >= height(tick + 1))
      peaks.push_back(height(tick));
  }
  ASSERT_GE(peaks.size(), 4U);
  for (size_t p = 1; p < peaks.size(); ++p) EXPECT_GT(peaks[p], peaks[p - 1] + 0.1F);

  float deepest = 0;
  for (; height(tick) > 1; ++tick) deepest = std::min(deepest, path.at(tick).translation.z);
  EXPECT_LT(deepest, -25);
  float tumbled = 0;
  for (size_t before = tick - 180; before < tick; ++before)
    tumbled += angle_between(path[before].rotation, path[before + 1].rotation);
  EXPECT_GT(tumbled, 2 * pi);

  demand_near(path.back().translation, path.front().translation, 1e-5);
  demand_near(path.back().rotation * y_axis, y_axis, 1e-5);
  for (tick = 1; tick < path.size(); ++tick)
    ASSERT_LT(glm::distance(path[tick].translation, path[tick - 1].translation), 0.5) << tick;
}

}  // namespace
}  // namespace sinew::test
