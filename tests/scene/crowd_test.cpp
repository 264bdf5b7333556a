#include <set>

#include "scene/scenes.hpp"
#include "support/allocations.hpp"
#include "support/threads.hpp"

namespace sinew::test {
namespace {

class CrowdScenes : public Scenes {
 protected:
  /// A row that goes away from the camera, ten metres apart.
  const std::string row = R"(
    nodes.camera = { camera = { far = 2000 }, translate = [1, 1, 3] }
    nodes.people.model = { file = "mannequin", play = "walk", travel = false }
    nodes.people.crowd = { count = 30, place = [0, 0, "-10 * i"] })";

  static size_t triangles(const Frame::Drawing& drawing) {
    size_t count = 0;
    for (const MeshPart& part : drawing.model->meshes.at(0).parts) count += part.index_count / 3;
    return count;
  }
};

TEST_F(CrowdScenes, ThreadsChangeNeitherTheWorldNorTheFrame) {
  World alone(load_scene("crowd", {{"count=400"}}).value());
  World shared = alone;
  while (alone.tick() < 60) {
    alone.step();
    shared.step({}, on_threads(3));
  }
  EXPECT_EQ(shared.checksum(), alone.checksum());
  WorldView threaded;
  threaded.parallel_for = on_threads(3);
  Frame other;
  threaded.show(shared, 0.5F, 1, other);
  EXPECT_GT(other.drawings.size(), 100U);
  EXPECT_TRUE(other.matrices == show(alone, 0.5F).matrices);
}

TEST_F(CrowdScenes, FarMembersHaveFewerTrianglesAndJointsAndShareAModel) {
  const std::vector<Frame::Drawing> drawings = show(start(row)).drawings;
  ASSERT_EQ(drawings.size(), 30U);
  EXPECT_LT(20 * triangles(drawings.back()), triangles(drawings.front()));
  EXPECT_LT(3 * drawings.back().model->skin.size(), drawings.front().model->skin.size());
  EXPECT_EQ(drawings[28].model, drawings[29].model);
}

TEST_F(CrowdScenes, MembersOutOfViewAreNotDrawn) {
  EXPECT_EQ(show(start(row, {"nodes.camera.translate=[1, 1, -145]"})).drawings.size(), 15U);
}

TEST_F(CrowdScenes, TheBuiltInCrowdIdlesWalksAndRunsAndAllocatesNothing) {
  World world(load_scene("crowd").value());
  const std::vector<Place> people = world.scene().find("people/*").value();
  ASSERT_EQ(people.size(), 2000U);
  const size_t before = allocation_count();
  run_to(world, 1);
  EXPECT_EQ(allocation_count(), before);
  World later = world;
  run_to(later, 2);
  std::set<long> speeds;
  for (const Place& one : people)
    speeds.insert(std::lround(
        glm::distance(world.matrix(one).translation(), later.matrix(one).translation())));
  for (const long speed : {0, 1, 3}) EXPECT_TRUE(speeds.contains(speed)) << speed;
}

TEST_F(CrowdScenes, FaultsAreNamed) {
  EXPECT_CONTAINS(refuse(row, {"nodes.people.crowd.count=1e7"}), "limit of 1000000");
  EXPECT_CONTAINS(refuse(row, {"nodes.people.crowd.colors.shel=1"}), "did you mean \"shell\"?");
}

}  // namespace
}  // namespace sinew::test
