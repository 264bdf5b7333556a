#include <array>
#include <cstring>

#include <gtest/gtest.h>

#include "sinew.h"
#include "sinew/scene/world.hpp"
#include "sinew/sinew.hpp"
#include "support/folder.hpp"
#include "support/property.hpp"

namespace sinew::test {
namespace {

void ok(SinewStatus status) { demand(status == SINEW_OK, sinew_last_error()); }

Vec3 to_vec(SinewVec3 v) { return {v.x, v.y, v.z}; }
Vec3 moved(const SinewMatrix& m, Vec3 p) {
  const auto row = [&](int r) {
    return glm::dot(Vec4{m.rows[r][0], m.rows[r][1], m.rows[r][2], m.rows[r][3]}, Vec4{p, 1});
  };
  return {row(0), row(1), row(2)};
}

class CApi : public testing::Test {
 protected:
  CApi() {
    ok(sinew_character_load("mannequin", nullptr, 0, &character));
    ok(sinew_animator_create(character, "walk", &animator));
  }
  ~CApi() override {
    sinew_character_free(character);
    sinew_animator_free(animator);
  }

  SinewCharacter* character = nullptr;
  SinewAnimator* animator = nullptr;
};

TEST_F(CApi, PosesPalettesAndSurfacePointsAreThoseOfTheLibrary) {
  const Character hero = load_character("mannequin").value();
  Animator expected(hero, {.base = "walk"});
  size_t kick = 0;
  SinewQueued queued = SINEW_REFUSED;
  ok(sinew_character_find_clip(character, "kick", &kick));
  ok(sinew_animator_queue(animator, kick, &queued));
  EXPECT_EQ(queued, SINEW_STARTED);
  expected.queue(hero.clip_id("kick").value());
  ok(sinew_animator_advance(animator, 0.4F));
  expected.advance(0.4F);
  const ModelPose model = to_model(hero.skeleton, expected.pose());

  std::array<SinewMatrix, 100> matrices{};
  std::array<SinewTransform, 100> locals{};
  ok(sinew_animator_model_pose(animator, matrices.data(), matrices.size()));
  ok(sinew_animator_local_pose(animator, locals.data(), locals.size()));
  ASSERT_EQ(sinew_character_joint_count(character), model.joints.size());
  for (size_t j = 0; j < model.joints.size(); ++j) {
    demand_near(moved(matrices[j], {1, 2, 3}), model.joints[j].point({1, 2, 3}), 1e-5);
    EXPECT_EQ(locals[j].rotation[3], expected.pose().joint(j).rotation.w);
  }

  constexpr size_t vertex = 500;
  const Vec3 skinned = skin(*hero.model, model).at(0).positions.at(vertex);
  SinewMesh mesh{};
  ok(sinew_character_mesh(character, 0, &mesh));
  ok(sinew_animator_palette(animator, matrices.data(), matrices.size()));
  const SinewInfluences& pull = mesh.influences[mesh.first_influences[vertex]];
  Vec3 by_hand{0};
  for (int i = 0; i < 4; ++i)
    by_hand +=
        pull.weights[i] * moved(matrices.at(pull.entries[i]), to_vec(mesh.positions[vertex]));
  demand_near(by_hand, skinned, 1e-5);

  std::vector<SinewVec3> positions(mesh.vertex_count);
  std::vector<SinewVec3> normals(mesh.vertex_count);
  ok(sinew_animator_skin(animator, 0, positions.data(), normals.data(), positions.size()));
  demand_near(to_vec(positions[vertex]), skinned, 1e-5);

  SinewSurfacePoint* point = nullptr;
  SinewSurfaceFrame frame{};
  ok(sinew_surface_point_at_vertex(character, 0, vertex, &point));
  ok(sinew_surface_point_evaluate(point, animator, &frame));
  sinew_surface_point_free(point);
  demand_near(to_vec(frame.position), skinned, 1e-5);
}

TEST_F(CApi, EachFaultIsAStatusAndAMessage) {
  SinewCharacter* none = nullptr;
  EXPECT_EQ(sinew_character_load("lost.fbx", nullptr, 0, &none), SINEW_BAD_INPUT);
  EXPECT_STREQ(sinew_last_error(), "lost.fbx: no such file");
  EXPECT_EQ(none, nullptr);
  size_t index = 0;
  EXPECT_EQ(sinew_character_find_joint(character, "LeftHnad", &index), SINEW_BAD_INPUT);
  EXPECT_CONTAINS(sinew_last_error(), "did you mean \"LeftHand\"?");
  EXPECT_EQ(sinew_animator_restore(animator, "nonsense", 8), SINEW_BAD_INPUT);

  SinewMatrix one{};
  EXPECT_EQ(sinew_character_load(nullptr, nullptr, 0, &none), SINEW_BAD_ARGUMENT);
  EXPECT_EQ(sinew_animator_advance(nullptr, 1), SINEW_BAD_ARGUMENT);
  EXPECT_EQ(sinew_animator_queue(animator, 999, nullptr), SINEW_BAD_ARGUMENT);
  EXPECT_EQ(sinew_animator_palette(animator, &one, 1), SINEW_BAD_ARGUMENT);
  EXPECT_EQ(sinew_character_joint_name(character, 999), nullptr);
}

TEST_F(CApi, AnAnimatorOutlivesItsCharactersHandle) {
  sinew_character_free(std::exchange(character, nullptr));
  SinewTransform placement{{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
  ok(sinew_animator_advance(animator, 1));
  ok(sinew_animator_move(animator, &placement));
  EXPECT_NEAR(placement.translation.z, 1.25, 0.1);
}

TEST_F(CApi, AWorldStepsAndRollsBackAsTheLibrarysDoes) {
  World expected(load_scene("arena").value(), 3);
  SinewWorld* world = nullptr;
  const void* bytes = nullptr;
  size_t size = 0;
  ok(sinew_world_load("arena", 3, &world));
  ok(sinew_world_save(world, &bytes, &size));
  ok(sinew_world_key(world, "k", 1));
  ok(sinew_world_step(world));
  ok(sinew_world_restore(world, bytes, size));

  ok(sinew_world_key(world, "j", 1));
  ok(sinew_world_step(world));
  expected.step(std::array{KeyEvent{0, true}});
  EXPECT_EQ(sinew_world_checksum(world), expected.checksum());
  SinewEvent event{};
  ok(sinew_world_event(world, 0, &event));
  EXPECT_STREQ(event.name, "jab");

  size_t head = 0;
  SinewMatrix matrix{};
  ok(sinew_world_find_place(world, "player/Head", &head));
  ok(sinew_world_matrix(world, head, &matrix));
  EXPECT_EQ(moved(matrix, Vec3{0}),
            expected.matrix(expected.scene().find("player/Head").value()[0]).translation());
  EXPECT_EQ(sinew_world_key(world, "q", 1), SINEW_BAD_INPUT);
  sinew_world_free(world);
}

TEST_F(CApi, AStructOfAnEarlierOrALaterVersionIsReadAsFarAsItGoes) {
  struct Later {
    SinewActorOptions options;
    int more;
  } later{{.size = sizeof(Later), .base = "walk"}, 0};
  SinewDescription* description = nullptr;
  ok(sinew_description_create(character, &later.options, &description));
  sinew_description_free(description);
  later.more = 1;
  EXPECT_EQ(sinew_description_create(character, &later.options, &description), SINEW_BAD_ARGUMENT);
  // What lies past an earlier version's end is not looked at.
  const SinewActorOptions earlier{.size = offsetof(SinewActorOptions, values), .value_count = 99};
  ok(sinew_description_create(character, &earlier, &description));
  sinew_description_free(description);

  SinewMaterial material{.size = offsetof(SinewMaterial, metallic), .metallic = 7};
  ok(sinew_character_material(character, 0, &material));
  EXPECT_EQ(std::pair(material.color[3], material.metallic), std::pair(1.0F, 7.0F));
}

TEST_F(CApi, ManyActorsOnTheHostsThreadsGetThePalettesOfTheLibrary) {
  const std::array<SinewMove, 1> moves{
      {{.size = sizeof(SinewMove), .name = "fall", .as_authored = 1}}};
  const SinewConstraint feet{.size = sizeof feet, .name = "feet", .kind = SINEW_FEET};
  const SinewActorOptions options{.size = sizeof options,
                                  .base = "fall",
                                  .moves = moves.data(),
                                  .move_count = 1,
                                  .constraints = &feet,
                                  .constraint_count = 1};
  SinewDescription* description = nullptr;
  SinewActors* actors = nullptr;
  ok(sinew_description_create(character, &options, &description));
  ok(sinew_actors_create(description, 3, &actors));
  sinew_description_free(description);
  std::vector<SinewMatrix> palettes(3 * sinew_character_palette_size(character));
  SinewStepOptions stepping{.size = sizeof stepping,
                            .ground =
                                [](void*, const SinewPoint*, double* height, SinewVec3*) {
                                  *height = 0.1;
                                  return 0;
                                },
                            .parallel_for =
                                [](void*, size_t count, SinewWork work, void* job) {
                                  while (count > 0) work(job, --count);
                                },
                            .palettes = palettes.data(),
                            .palette_capacity = palettes.size()};
  Actor expected(ActorDescription::make(load_character("mannequin").value(),
                                        {{.base = "fall", .moves = {Move::as_authored("fall")}},
                                         {{"feet", FeetConstraint{}}}})
                     .value());
  for (int step = 0; step < 30; ++step) {
    ok(sinew_actors_step(actors, 0.1F, &stepping));
    expected.step(0.1F, [](const WorldPoint&) { return WorldGround{0.1}; });
  }
  EXPECT_EQ(sinew_actor_checksum(sinew_actors_at(actors, 2)), expected.checksum());
  std::vector<Affine> palette(palettes.size() / 3);
  expected.write_palette(palette);
  demand_near(moved(palettes.back(), x_axis), palette.back().point(x_axis), 1e-6);

  stepping.ground = [](void*, const SinewPoint*, double*, SinewVec3*) { return -1; };
  EXPECT_EQ(sinew_actors_step(actors, 0.1F, &stepping), SINEW_CALLBACK_FAILED);
  sinew_actors_free(actors);
}

TEST_F(CApi, ARigWithAMeshComesFromArraysAndGoesToTheHostAsBytes) {
  const std::array names{"root", "tip"};
  const std::array parents{-1, 0};
  const std::array<SinewTransform, 2> rest{
      {{{}, {0, 0, 0, 1}, {1, 1, 1}}, {{0, 1, 0}, {0, 0, 0, 1}, {1, 1, 1}}}};
  const std::array<SinewVec3, 3> positions{{{0, 0, 0}, {1, 0, 0}, {0, 2, 0}}};
  const std::array<SinewInfluences, 3> weights{{{{0}, {1}}, {{0}, {1}}, {{1}, {1}}}};
  std::array indices{0U, 1U, 2U};
  const SinewMeshData mesh{sizeof mesh,    "flag", positions.data(), 3, weights.data(),
                           indices.data(), 3};
  const SinewRig rig{.size = sizeof rig,
                     .joint_names = names.data(),
                     .joint_count = 2,
                     .parents = parents.data(),
                     .rest = rest.data(),
                     .meshes = &mesh,
                     .mesh_count = 1};
  SinewLibrary* library = nullptr;
  ok(sinew_library_create(&rig, &library));
  const std::array<SinewVec3, 4> places{{{0, 0, 0}, {0, 1, 0}, {0, 0, 0}, {0, 0, 1}}};
  const SinewFrames frames{
      .size = sizeof frames, .name = "nod", .frame_count = 2, .positions = places.data()};
  ok(sinew_library_add_frames(library, &frames));
  std::string glb;
  const auto keep = [](void* user, const char*, const void* bytes, size_t size) {
    static_cast<std::string*>(user)->assign(static_cast<const char*>(bytes), size);
    return 0;
  };
  ok(sinew_library_export(library, "a.glb", nullptr, keep, &glb));
  sinew_library_free(library);

  const SinewFile file{"a.glb", glb.data(), glb.size()};
  SinewCharacter* loaded = nullptr;
  ok(sinew_character_load_with(&file, 1, nullptr, &loaded));
  std::array<SinewVec3, 3> vertices{};
  const SinewSamples samples{.size = sizeof samples, .vertices = vertices.data()};
  const float end = 1;
  ok(sinew_character_sample(loaded, 0, &end, 1, &samples));
  demand_near(to_vec(vertices[2]), {0, 0, 2}, 2e-3);
  sinew_character_free(loaded);
  indices[2] = 3;
  EXPECT_EQ(sinew_library_create(&rig, &library), SINEW_BAD_INPUT);
}

}  // namespace
}  // namespace sinew::test
