#include <algorithm>
#include <numeric>

#include "scene/scenes.hpp"
#include "support/allocations.hpp"

namespace sinew::test {
namespace {

constexpr uint64_t hour = uint64_t{60} * 3600;

class Soak : public Scenes,
             public testing::WithParamInterface<std::pair<const char*, const char*>> {};

// Rounding noise shows in a path's fourth difference long before it shows in the path.
TEST_P(Soak, AnHourOfRandomKeysStaysFiniteAndSmoothAndAllocatesNothing) {
  const Scene scene = built_in(GetParam().first);
  const std::vector<Place> places = scene.find(GetParam().second).value();
  World world(scene, 1);
  std::mt19937 random(4);
  std::vector<std::array<Vec3, 5>> differences(places.size());
  std::vector<float> roughness;
  size_t allocations = 0;
  while (world.tick() < hour) {
    const std::vector<KeyEvent> keys = random_keys(scene, random);
    allocations -= allocation_count();
    world.step(keys);
    allocations += allocation_count();
    float sum = 0;
    for (size_t p = 0; p < places.size(); ++p) {
      Vec3 next = world.matrix(places[p]).translation();
      for (Vec3& last : differences[p]) next -= std::exchange(last, next);
      sum += glm::length(differences[p].back());
    }
    ASSERT_TRUE(std::isfinite(sum)) << world.tick();
    roughness.push_back(sum);
    if (world.tick() % 3600 != 0) continue;
    for (const Affine& matrix : show(world, 0.5F).matrices)
      ASSERT_TRUE(std::isfinite(glm::length(matrix.point(Vec3{1})))) << world.tick();
  }
  EXPECT_EQ(allocations, 0U);
  const auto median = [](const auto& first) {
    std::nth_element(first, first + hour / 12, first + hour / 6);
    return first[hour / 12];
  };
  EXPECT_LE(median(roughness.rbegin()), 1.5F * median(roughness.begin()));
}

INSTANTIATE_TEST_SUITE_P(Each, Soak,
                         testing::Values(std::pair{"film", "hero/*"},
                                         std::pair{"fishing", "angler/*"},
                                         std::pair{"arena", "player/*"},
                                         std::pair{"crowd", "people/*"}),
                         [](const auto& each) { return each.param.first; });

TEST_F(Scenes, AfterAnHourAnExpressionIsStillExact) {
  World world = start("nodes.a.translate = ['sin(9 * t)', 0, 0]");
  run_to(world, 3599);
  while (world.tick() < hour) {
    world.step();
    ASSERT_NEAR(where(world, "a").x, std::sin(9 * world.time()), 1e-6);
  }
}

}  // namespace
}  // namespace sinew::test
