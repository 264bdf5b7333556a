#include "sinew/motion/crowd.hpp"

#include <numeric>

#include <gtest/gtest.h>

#include "motion/performers.hpp"
#include "sinew/asset/compile.hpp"
#include "sinew/mannequin/mannequin.hpp"
#include "sinew/runtime/hierarchy.hpp"
#include "sinew/runtime/skinning.hpp"
#include "support/allocations.hpp"
#include "support/folder.hpp"
#include "support/property.hpp"
#include "support/threads.hpp"

namespace sinew::test {
namespace {

class Crowds : public testing::Test {
 protected:
  static const Character& hero() {
    static const Character character = compile(make_mannequin()).value();
    return character;
  }

  static std::vector<Affine> palettes(const Crowd& crowd, const CrowdRig& with,
                                      const ParallelFor& threads = {}) {
    std::vector<uint32_t> all(crowd.size());
    std::iota(all.begin(), all.end(), 0);
    std::vector<Affine> out(all.size() * with.model.skin.size());
    crowd.pose(with, all, out, threads);
    return out;
  }

  /// Each member has its own gait, actions and rate of updates.
  void mill(Crowd& crowd, size_t from, size_t to, const ParallelFor& threads = {}) const {
    for (size_t step = from; step < to; ++step) {
      const auto direct = [&](size_t m, float seconds) {
        if ((step + m) % 41 == 0) crowd.play(m, (step + m) % 2 == 0 ? run : walk);
        if ((step + 3 * m) % 67 == 0) crowd.queue(m, jab);
        return Crowd::Order{.turn = seconds, .period = static_cast<uint32_t>(1 + m % 3)};
      };
      crowd.advance(tick, std::cref(direct), threads);
    }
  }

  Repertoire moves = Repertoire::make(hero(), {.base = "walk"}).value();
  CrowdRig rig{moves, *hero().model};
  MoveId walk = moves.move_id("walk").value();
  MoveId run = moves.move_id("run").value();
  MoveId jab = moves.move_id("jab").value();
};

TEST_F(Crowds, AMemberMovesAsAnAnimatorDoes) {
  Crowd crowd(moves, 1);
  Animator animator(moves);
  Transform placement;
  std::vector<Affine> expected(hero().model->skin.size());
  for (int step = 0; step < 240; ++step) {
    if (step == 10) {
      animator.queue(jab);
      crowd.queue(0, jab);
    }
    animator.advance(tick);
    crowd.advance(tick);
    placement = animator.root_motion().move(placement);
    to_palette(hero().model->skin, to_model(hero().skeleton, animator.pose()), expected);
    const std::vector<Affine> actual = palettes(crowd, rig);
    for (size_t e = 0; e < expected.size(); ++e) demand_near(actual.at(e), expected[e], 2e-3);
    demand_near(crowd.stand(0).position, placement.translation, 2e-3);
  }
  EXPECT_GT(placement.translation.z, 3);
}

TEST_F(Crowds, AnyNumberOfThreadsGivesTheSameBits) {
  Crowd alone(moves, 300);
  mill(alone, 0, 100);
  for (const size_t count : {2, 5}) {
    Crowd shared(moves, 300);
    mill(shared, 0, 100, on_threads(count));
    EXPECT_TRUE(palettes(shared, rig, on_threads(count)) == palettes(alone, rig));
    for (size_t m = 0; m < 300; ++m) ASSERT_EQ(shared.stand(m).position, alone.stand(m).position);
  }
}

TEST_F(Crowds, AdvancingAllocatesNothing) {
  Crowd crowd(moves, 100);
  const size_t before = allocation_count();
  mill(crowd, 0, 100);
  EXPECT_EQ(allocation_count(), before);
}

TEST_F(Crowds, OneThatIsUpdatedSeldomGlidesAlongWithTheRest) {
  Crowd crowd(moves, 2);
  for (int step = 0; step < 300; ++step) {
    crowd.advance(tick, [](size_t m, float) { return Crowd::Order{.period = m == 0 ? 1U : 6U}; });
    demand_near(crowd.stand(1).position, crowd.stand(0).position, 0.01);
  }
}

TEST_F(Crowds, ChangingItsMindAtEveryStepDoesNotPop) {
  // The largest second difference of any vertex, which a jump in position or in velocity raises.
  const auto max_acceleration = [&](const std::function<MoveId(int)>& base_at) {
    Crowd crowd(moves, 1);
    std::vector<Vec3> last;
    std::vector<Vec3> before;
    float max = 0;
    for (int step = 0; step < 600; ++step) {
      crowd.play(0, base_at(step));
      crowd.advance(tick / 2);
      const Mesh& mesh = rig.model.meshes.at(0);
      SkinnedMesh now{mesh.positions, mesh.normals};
      skin(mesh, SkinningJob{palettes(crowd, rig), {}, now.positions, now.normals});
      for (size_t v = 0; v < before.size(); ++v)
        max = std::max(max, glm::length(now.positions[v] - 2.0F * last[v] + before[v]));
      before = std::exchange(last, now.positions);
    }
    return max;
  };
  EXPECT_LT(max_acceleration([&](int step) { return step % 7 < 3 ? walk : run; }),
            1.5F * max_acceleration([&](int) { return run; }));
}

TEST_F(Crowds, ARigWithoutFingersKeepsTheSkinInPlace) {
  const CrowdRig coarse(moves, *hero().model, 0.055F * hero().size);
  EXPECT_LT(coarse.skeleton.size(), rig.skeleton.size() / 2);
  Crowd crowd(moves, 1);
  crowd.start(0, 0.4F);
  const Mesh& mesh = rig.model.meshes.at(0);
  SkinnedMesh fine{mesh.positions, mesh.normals};
  SkinnedMesh rough = fine;
  skin(mesh, SkinningJob{palettes(crowd, rig), {}, fine.positions, fine.normals});
  skin(coarse.model.meshes.at(0),
       SkinningJob{palettes(crowd, coarse), {}, rough.positions, rough.normals});
  for (size_t v = 0; v < mesh.positions.size(); ++v)
    demand_near(rough.positions[v], fine.positions[v], 0.05);
}

TEST_F(Crowds, ARestoredCrowdGoesOnAsTheSavedOneDid) {
  Crowd crowd(moves, 70);
  Crowd other = crowd;
  Snapshot snapshot;
  mill(crowd, 0, 50);
  crowd.save(snapshot);
  mill(crowd, 50, 120);
  other.restore(snapshot).value();
  mill(other, 50, 120);
  EXPECT_TRUE(palettes(other, rig) == palettes(crowd, rig));
  EXPECT_EQ(other.stand(69).position, crowd.stand(69).position);
  EXPECT_FALSE(Crowd(moves, 71).restore(snapshot));
}

TEST_F(Crowds, ARestoredAnimatorGoesOnAsTheSavedOneDidFromAnyMoment) {
  Animator animator(moves);
  Animator other(moves);
  Snapshot snapshot;
  std::mt19937 random(3);
  for (int step = 0; step < 1200; ++step) {
    if (step % 7 == 0) {
      other = Animator(moves);
      animator.save(snapshot);
      other.restore(snapshot).value();
    }
    const auto roll = random() % 40;
    for (Animator* each : {&animator, &other}) {
      if (roll < 2) each->queue(jab);
      if (roll == 2) each->cancel(0, 0.05F);
      if (roll == 3 || roll == 4) each->play(roll == 3 ? run : walk);
      each->advance(tick);
    }
    ASSERT_TRUE(other.pose() == animator.pose()) << step;
    ASSERT_EQ(other.root_motion().translation, animator.root_motion().translation) << step;
  }
  EXPECT_FALSE(Animator(hero(), {.base = "run"}).restore(snapshot));
}

}  // namespace
}  // namespace sinew::test
