#include <cstring>

#include "runtime/archive.hpp"
#include "runtime/inside.hpp"
#include "scene/formulas.hpp"
#include "scene/scenes.hpp"
#include "scene/state.hpp"
#include "support/allocations.hpp"

namespace sinew::test {
namespace {

TEST_F(Scenes, ARestoredWorldGoesOnAsTheSavedOneDidFromAnyMoment) {
  for (const std::string name : {"arena", "fishing", "film", "crowd"}) {
    const Scene scene = built_in(name);
    const std::vector<Place> places = scene.find("*").value();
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
      // What can be seen, in case the checksum should miss what the snapshot does.
      for (const Place& place : places)
        ASSERT_EQ(other.matrix(place).rows, world.matrix(place).rows)
            << place.name << ' ' << world.tick();
      for (size_t v = 0; v < scene.value_names().size(); ++v)
        ASSERT_EQ(other.value(v), world.value(v));
    }
  }
}

/// It has every component that keeps state.
const std::string stateful = R"toml(
values = { trail = { follow = "t", half_life = 0.2 } }
timeline = [{ at = 0.4, queue = [{ node = "hero", clip = "kick" }, { node = "hero", clip = "wave" }, { node = "hero", clip = "wave" }] }]
[nodes.hero]
model = { file = "mannequin", play = "walk", layers.arms.mask = "chest", moves.wave = { clip = "jab", layer = "arms" }, moves.kick.transition = "inertial" }
constraints.feet.type = "feet"
constraints.limp = { type = "spring_bones", joints = ["leftUpperArm", "leftLowerArm", "leftHand"] }
constraints.look = { type = "look_at", target = "ball" }
volume = { radius = 1, meets.ball = "touch" }
[nodes]
ball = { translate = [0, 1, 1], body.velocity = [0, -2, 0], volume = { radius = 0.5, tag = "ball" } }
eye = { camera = {}, follow = { node = "hero", offset = [0, 1, 4], half_life = 0.3 } }
pole.rod = { handle = "hero/rightHand", over = "ball", length = 3 }
bait = { spring = { from = "pole", length = 1 }, rope = { to = "pole", length = 1, segments = 2 } }
darts = { repeat = 2, spawn = { every = 0.3, region = 1 }, fly.to = "hero" }
people = { crowd = { count = 2, values.own = "random(i)" }, model = { file = "mannequin", play = "run", moves.run.events.step = 0.5 } }
)toml";

/// A snapshot is walked from the declarations of the state, so it has a place for every field.
TEST_F(Scenes, ChangingAnyFieldOfTheStateChangesTheChecksum) {
  constexpr size_t header_size = 32;
  World world = start(stateful);
  Snapshot whole;
  run_to(world, 0.5).save(whole);
  World other = world;
  Snapshot again;
  size_t accepted = 0;
  for (size_t at = header_size; at < whole.size(); ++at) {
    Snapshot changed = whole;
    changed[at] ^= std::byte{1};
    const uint64_t seal = detail::digest(std::span(changed).subspan(header_size));
    std::memcpy(&changed[header_size - sizeof seal], &seal, sizeof seal);
    if (!other.restore(changed)) continue;
    ++accepted;
    ASSERT_NE(other.checksum(), world.checksum()) << "byte " << at;
    other.save(again);
    ASSERT_EQ(again, changed) << "byte " << at << " did not reach the state";
  }
  EXPECT_GT(accepted, whole.size() * 9 / 10);
}

TEST_F(Scenes, TheChecksumSeesAnUpperLayersQueueAtOnce) {
  World world = start(stateful);
  World other = run_to(world, 0.5);
  const Place hero = world.scene().find("hero").value()[0];
  const MoveId wave = world.animator(hero)->repertoire().move_id("wave").value();
  ASSERT_EQ(other.queue(hero, wave), Animator::Queued::waiting);
  EXPECT_NE(other.checksum(), world.checksum());
  EXPECT_NE(run_to(other, 0.52).checksum(), run_to(world, 0.52).checksum());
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
    state_of(forged).slots[detail::seed_slot] = seed;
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
