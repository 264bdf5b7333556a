#include "scene/formulas.hpp"
#include "scene/scenes.hpp"
#include "scene/state.hpp"
#include "support/allocations.hpp"

namespace sinew::test {
namespace {

TEST_F(Scenes, ARestoredWorldGoesOnAsTheSavedOneDidFromAnyMoment) {
  for (const std::string name : {"arena", "fishing", "film", "crowd"}) {
    const Scene scene = built_in(name);
    World world(scene, 5);
    World other = world;
    Snapshot snapshot;
    std::mt19937 random(2);
    while (world.tick() < 3600) {
      if (world.tick() % 37 == 0) {
        other = World(scene, 6);
        world.save(snapshot);
        other.restore(snapshot).value();
      }
      const std::vector<KeyEvent> keys = random_keys(scene, random);
      world.step(keys);
      other.step(keys);
      ASSERT_EQ(other.checksum(), world.checksum()) << name << ' ' << world.tick();
      ASSERT_EQ(other.events().size(), world.events().size()) << name << ' ' << world.tick();
    }
  }
}

TEST_F(Scenes, SavingAndRestoringAllocateNothing) {
  World world(built_in("arena"));
  Snapshot snapshot;
  world.save(snapshot);
  const size_t before = allocation_count();
  run_to(world, 1).save(snapshot);
  run_to(world, 2).restore(snapshot).value();
  EXPECT_EQ(allocation_count(), before);
  EXPECT_EQ(world.tick(), 60U);
}

TEST_F(Scenes, ASnapshotWithAnImpossibleSeedIsRefused) {
  World world = start("values.luck = 'random(t)'");
  for (const double seed : {-1.0, 1e300, std::nan("")}) {
    World forged = world;
    const_cast<detail::WorldState&>(forged.state()).slots[detail::seed_slot] = seed;
    Snapshot snapshot;
    forged.save(snapshot);
    EXPECT_CONTAINS(world.restore(snapshot).error().what(), "impossible") << seed;
  }
}

TEST_F(Scenes, ASnapshotThatIsDamagedOrOfAnotherSceneOrVersionIsRefusedAndChangesNothing) {
  const std::string text = "nodes.ball = { translate = [0, 2, 0], body = { restitution = 0.5 } }";
  World world = start(text);
  Snapshot whole;
  run_to(world, 1).save(whole);
  const uint64_t checksum = run_to(world, 2).checksum();
  for (size_t at = 0; at < whole.size(); ++at) {
    Snapshot changed = whole;
    changed[at] ^= std::byte{4};
    ASSERT_FALSE(world.restore(changed)) << at;
    ASSERT_FALSE(world.restore(std::span(whole).first(at))) << at;
  }
  EXPECT_EQ(world.checksum(), checksum);

  EXPECT_CONTAINS(start(replaced(text, "0.5", "0.6")).restore(whole).error().what(), "another");
  EXPECT_CONTAINS(start(text, {"nodes.ball.body.restitution=1"}).restore(whole).error().what(),
                  "another");
  EXPECT_TRUE(start(text).restore(whole));
  whole[8] ^= std::byte{1};
  EXPECT_CONTAINS(world.restore(whole).error().what(), "version");
}

}  // namespace
}  // namespace sinew::test
