#include <cmath>

#include <gtest/gtest.h>

#include "scene/outermost.hpp"
#include "scene/stage.hpp"
#include "sinew/formats/load.hpp"
#include "sinew/runtime/hierarchy.hpp"
#include "sinew/runtime/sample.hpp"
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

TEST(OutermostVertices, AreFewAndHaveNearlyTheWholeBoundsInEachPose) {
  const Character& character = mannequin();
  const Model outermost = detail::outermost_vertices(*character.model);
  EXPECT_LT(5 * outermost.meshes[0].positions.size(), character.model->meshes[0].positions.size());
  LocalPose local;
  for (const Clip& clip : character.clips) {
    for (const float share : {0.2F, 0.4F, 0.6F, 0.8F}) {
      sample(character.skeleton, clip, share * clip.duration(), local);
      const ModelPose pose = to_model(character.skeleton, local);
      const Bounds whole = skinned_bounds(*character.model, pose);
      const Bounds few = skinned_bounds(outermost, pose);
      demand_near(few.min, whole.min, 0.01 * character.size);
      demand_near(few.max, whole.max, 0.01 * character.size);
    }
  }
}

TEST(OutermostVertices, HaveWhatAMorphPushesOutButNothingHiddenOrInNoFace) {
  // A triangle with a vertex inside it and a stray one far off. The first morph lifts the inner
  // vertex, and the second, which stays off, would lift the corners higher.
  Mesh mesh{.positions = {{0, 0, 0}, {4, 0, 0}, {0, 4, 0}, {1, 1, 0}, {-9, 0, 0}},
            .normals = std::vector(5, z_axis),
            .indices = {0, 1, 3, 1, 2, 3, 2, 0, 3},
            .targets = {{0, {3}, {{0, 0, 2}}, {Vec3{0}}},
                        {1, {0, 1, 2}, std::vector(3, 9.0F * z_axis), std::vector(3, Vec3{0})}}};
  set_influences(mesh, {}, 0);
  Model model{.skin = {{}}, .meshes = {mesh, mesh}};
  model.meshes[1].positions[0].y = -9;
  model.meshes[1].hidden = true;
  const Bounds bounds = skinned_bounds(detail::outermost_vertices(model),
                                       {.joints = {Affine{}}, .morph_weights = {0.5F, 0}});
  demand_near(bounds.min, Vec3{0}, 1e-6);
  demand_near(bounds.max, {4, 4, 1}, 1e-6);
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
