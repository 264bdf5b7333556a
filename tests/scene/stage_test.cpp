#include <cmath>

#include <gtest/gtest.h>

#include "scene/stage.hpp"
#include "sinew/formats/load.hpp"
#include "sinew/runtime/skinning.hpp"
#include "support/allocations.hpp"
#include "support/rigs.hpp"

namespace sinew::test {
namespace {

const Character& mannequin() {
  static const Character character = load_character("mannequin").value();
  return character;
}

constexpr std::array<ClipId, 1> running{2};

TEST(Camera, LooksAtItsTargetAndStaysLevelEvenStraightUpOrDown) {
  for_all(100, [](Dice& dice) {
    const Vec3 eye = dice.vector(10);
    for (const Vec3 way : {glm::normalize(dice.vector(1)), y_axis, -y_axis}) {
      const Quat rotation = look_at(eye, eye + 3.0F * way);
      demand_near(rotation * -z_axis, way, 1e-5);
      demand_near((rotation * x_axis).y, 0, 1e-5, "the tilt");
    }
  });
}

TEST(Stage, KeepsARunnerInThePictureAndLargeInIt) {
  for (const float aspect : {0.5F, 16.0F / 9}) {
    Stage stage(mannequin(), running);
    Actor actor(ActorDescription::make(mannequin()).value());
    actor.animator().play(running[0], 0, Transition::cut);
    Frame frame;
    const Mesh& mesh = mannequin().model->meshes[0];
    SkinnedMesh body{mesh.positions, mesh.normals};
    Bounds seen;
    for (int step = 0; step < 100; ++step) {
      actor.step(0.1F);
      stage.update(actor, 0.1F);
      stage.show({.aspect = aspect}, frame);
      skin(mesh, {frame.matrices, {}, body.positions, body.normals});
      for (const Vec3 position : body.positions) {
        const Vec3 ahead =
            glm::conjugate(frame.camera.rotation) * (position - frame.camera.position);
        seen.add(ahead / (-ahead.z * std::tan(frame.camera.field_of_view / 2)) /
                 Vec3{aspect, 1, 1});
      }
    }
    EXPECT_GT(body.positions[0].z, 30) << "it has run on";
    const Vec3 reach = glm::max(seen.max, -seen.min);
    EXPECT_LT(std::max(reach.x, reach.y), 1);
    EXPECT_GT(std::max(reach.x, reach.y), 0.7);
  }
}

TEST(Stage, PlayingAllocatesNothing) {
  Stage stage(mannequin(), running);
  Actor actor(ActorDescription::make(mannequin()).value());
  actor.animator().play(1);
  Frame frame;
  stage.show({.skeleton = true}, frame);
  const size_t before = allocation_count();
  actor.animator().play(2);
  for (int step = 0; step < 100; ++step) {
    actor.step(0.02F);
    stage.update(actor, 0.02F);
    stage.show({.skeleton = true}, frame);
  }
  EXPECT_EQ(allocation_count(), before);
}

TEST(Stage, ShowsBonesWhenThereIsNoMesh) {
  const Character bare = compile({.skeleton = chain({"a", "b", "c"})}).value();
  Frame frame;
  Stage(bare, {}).show({}, frame);
  EXPECT_EQ(frame.drawings.size(), 4U) << "the empty model, two bones and the floor";
}

}  // namespace
}  // namespace sinew::test
