#include <cmath>

#include "scene/scenes.hpp"
#include "sinew/math/rotation.hpp"
#include "sinew/runtime/skinning.hpp"
#include "support/allocations.hpp"

namespace sinew::test {
namespace {

class Numbers : public Scenes {
 protected:
  double value_at(double time, const std::string& definition) const {
    World world = start("[values]\nv = " + definition + "\nlater = 'two * 2'\ntwo = 2");
    return run_to(world, time).value(0);
  }
};

TEST_F(Numbers, ExpressionsFollowTheUsualRules) {
  for (const auto& [text, expected] : {std::pair("30*sin(4*t)", 30 * std::sin(2.0)),
                                       {"1 + 2*3 - 4/8", 6.5},
                                       {"8 - 2 - 1", 5},
                                       {"-2^2", -4},
                                       {"2^3^2", 512},
                                       {"2^-1", 0.5},
                                       {"9^.5", 3},
                                       {"-1 % 3", 2},
                                       {"later + two", 6},
                                       {"1 + 1 >= two", 1},
                                       {"if(t < 0.5, 7, 1e1)", 10},
                                       {"degrees(atan2(1, 0)) + cos(pi)", 89},
                                       {"clamp(9, 0, two) * mix(2, 4, t)", 6},
                                       {"smoothstep(0, 2, t)", 0.15625},
                                       {"sqrt(-t)", 0}}) {
    EXPECT_NEAR(value_at(0.5, std::string("'") + text + "'"), expected, 1e-12) << text;
  }
}

TEST_F(Numbers, KeyframesEaseAsTheyAreTold) {
  for (const auto& [ease, expected] :
       {std::pair("step", 10.0), {"linear", 12}, {"smooth", 11.25}, {"in", 10.5}, {"out", 13.5}}) {
    EXPECT_NEAR(value_at(1.5, std::string("{ keys = [[1, 10], [3, 18]], ease = '") + ease + "' }"),
                expected, 1e-12)
        << ease;
  }
  EXPECT_EQ(value_at(0, "{ keys = [[1, 10], [3, 18]] }"), 10);
  EXPECT_EQ(value_at(4, "{ keys = [[1, 10], [3, 18]] }"), 18);
  EXPECT_NEAR(value_at(5.5, "{ keys = [[1, 10], [3, 18]], loop = true }"), 12, 1e-12);
  EXPECT_NEAR(value_at(1, "{ keys = [[0, 0], [2, 'later * t', 'in']] }"), 1, 1e-12);
}

TEST_F(Numbers, ASplineIsCatmullRom) {
  // Half way, it is (-p0 + 9 p1 + 9 p2 - p3) / 16.
  EXPECT_NEAR(value_at(1.5, "{ ease = 'spline', keys = [[0, 3], [1, 1], [2, 8], [3, -2]] }"), 5,
              1e-12);
  EXPECT_NEAR(
      value_at(0.5, "{ ease = 'spline', loop = true, keys = [[0, 3], [1, 1], [2, 8], [3, 3]] }"),
      1.25, 1e-12);
}

TEST_F(Scenes, RotationKeysTurnTheShortWayAsQuaternions) {
  World world = start(
      "[nodes.a]\nrotate = { keys = [[0, [0, 170, 0]], [2, [0, -170, 0]]] }\n"
      "[nodes.b]\nrotate = { keys = [[0, [0, 0, 0]], [3, [90, 0, 90]]] }");
  run_to(world, 1);
  demand_near(matrix(world, "a").vector(z_axis), -z_axis, 1e-5);
  const Quat end = axis_angle(x_axis, pi / 2) * axis_angle(z_axis, pi / 2);
  const Quat third = to_transform(matrix(world, "b")).rotation;
  EXPECT_LT(angle_between(third * third * third, end), 1e-5);
}

TEST_F(Scenes, ChildrenInheritTheNodesScaleButNotItsShapes) {
  const World world = start(R"(
    nodes.child = { parent = "root", translate = [1, 0, 0] }
    nodes.root = { translate = [0, 5, 0], rotate = [0, 0, 90], scale = 2, shape = { type = "box", size = [9, 1, 1] } })");
  demand_near(where(world, "child"), {0, 7, 0}, 1e-6);
  demand_near(show(world).matrices.at(0).point({0.5, 0, 0}), {0, 14, 0}, 1e-5);
}

TEST_F(Scenes, EachUseOfAGroupHasItsOwnNodesValuesAndMaterials) {
  const World world = start(R"(
    materials = { red = { color = "#f00" }, blue = { color = "#0000ff" } }
    groups.bone.values = { length = 1, half = "length / 2" }
    groups.bone.nodes.middle = { translate = [0, "half", 0], shape = { type = "box", material = "red" } }
    groups.arm.values = { length = 4 }
    groups.arm.nodes.upper = { use = "bone", values = { length = "length" } }
    groups.arm.nodes.lower = { use = "bone", parent = "upper/middle" }
    nodes.left = { use = "arm" }
    nodes.row = { use = "arm", repeat = 2, translate = ["i", 0, 0], values = { length = "10 * i" }, materials = { red = "blue" } })");
  EXPECT_EQ(where(world, "left/lower/middle"), Vec3(0, 2.5, 0));
  EXPECT_EQ(where(world, "row/1/lower/middle"), Vec3(1, 5.5, 0));
  EXPECT_EQ(show(world).drawings.front().look.material->color, Vec4(1, 0, 0, 1));
  EXPECT_EQ(frame.drawings.back().look.material->color, Vec4(0, 0, 1, 1));
  EXPECT_EQ(world.scene().find("left/*").value().size(), 4U);
}

TEST_F(Scenes, EveryShapeFillsItsSizeWithNormalsThatFaceOut) {
  for (const std::string type :
       {"box", "sphere", "cylinder", "cone", "capsule", "plane", "torus", "tube", "funnel"}) {
    const Vec3 size{2, type == "torus" ? 0.5 : type == "plane" ? 0 : 5, 3};
    show(start("nodes.a.shape = { type = '" + type + "', size = [2, " + std::to_string(size.y) +
               ", 3] }"));
    const Mesh& mesh = frame.drawings.at(0).model->meshes.at(0);
    SkinnedMesh posed{mesh.positions, mesh.normals};
    skin(mesh, {frame.matrices, frame.morph_weights, posed.positions, posed.normals});
    Bounds bounds;
    for (const Vec3 position : posed.positions) bounds.add(position);
    demand_near(bounds.extent(), size, 0.015, type);
    demand_near(bounds.centre(), Vec3{0}, 1e-5, type);
    EXPECT_EQ(mesh.uvs.size(), mesh.positions.size());
    for (size_t i = 0; i < mesh.indices.size(); i += 3) {
      const auto corner = [&](size_t c) { return posed.positions[mesh.indices[i + c]]; };
      const Vec3 face = glm::cross(corner(1) - corner(0), corner(2) - corner(0));
      ASSERT_GE(glm::dot(face, posed.normals[mesh.indices[i]]), 0.8F * glm::length(face) - 1e-6F)
          << type;
      ASSERT_TRUE(type == "torus" || glm::dot(face, corner(0)) > -1e-6F) << type;
    }
  }
}

TEST_F(Scenes, AFlyAroundSpiralsInAndKeepsLookingAtItsTarget) {
  World world = start(
      "nodes.eye = { camera = {}, orbit = { radius = '9 - t', angle = '90 * t', height = 2 }, "
      "look_at = [0, 1, 0] }");
  for (const float t : {0.0F, 0.5F, 1.0F, 3.25F}) {
    const Camera camera = show(run_to(world, t)).camera;
    demand_near(camera.position,
                {(9 - t) * std::sin(pi / 2 * t), 2, (9 - t) * std::cos(pi / 2 * t)}, 1e-5);
    demand_near(camera.rotation * -z_axis, glm::normalize(y_axis - camera.position), 1e-5);
  }
}

TEST_F(Scenes, LookingStraightUpDownOrAtItselfIsDefined) {
  for (const auto& [target, way] : {std::pair("9", y_axis), {"-9", -y_axis}, {"0", -z_axis}}) {
    demand_near(
        show(start(std::string("nodes.eye = { camera = {}, look_at = [0, ") + target + ", 0] }"))
                .camera.rotation *
            -z_axis,
        way, 1e-6);
  }
}

TEST_F(Scenes, AFollowerClosesHalfTheGapInAHalfLifeAndFacesItsTarget) {
  World world = start(R"(
    nodes.dog = { follow = { node = "ball", offset = [0, 0, 3], half_life = 0.5 }, look_at = "ball" }
    nodes.ball.translate = ['8 * (t > 0)', 0, 0])");
  demand_near(where(run_to(world, 0.5), "dog"), {4, 0, 3}, 1e-4);
  demand_near(matrix(world, "dog").vector(z_axis), {0.8, 0, -0.6}, 1e-5);
}

constexpr std::string_view busy_scene = R"(
  values = { score = 0, held = 0, pull = { keys = [[1, 10], [3, 0]] } }
  world.gravity = "pull"
  nodes.first.camera = {}
  nodes.second = { camera = { fov = 90 }, translate = ['noise(t)', 0, 0] }
  nodes.ball = { translate = [0, 50, 0], body = { start = false } }
  nodes.dot = { parent = "ball", shape.type = "sphere" }
  nodes.walker.model = { file = "mannequin", play = "idle" }
  nodes.sign.text.content = "{{{score}}} at {t:1}"
  timeline = [
    { at = 1, cut = "second", hide = "ball", start = "ball" },
    { at = 1, play = { node = "walker", clip = "walk", fade = 0 } },
    { at = 0, event = "go" },
  ]
  [keys.j]
  set = { score = "score + 1" }
  hold = "held"
  impulse = { node = "ball", spin = [0, 90, 0] })";

TEST_F(Scenes, TheDefaultLightsShadowsStayWithAFollowedCharacter) {
  World world = start(R"([nodes]
    hero = { model.file = "mannequin", translate = ["20 * t", 0, "-30 * t"] }
    camera = { camera.fov = 24, follow = { node = "hero", offset = [-20, 5, 8] }, look_at = "hero" })");
  for (const double time : {0.5, 2.0, 4.0}) {
    show(run_to(world, time));
    EXPECT_LT(glm::distance(frame.shadow_centre, Vec3{where(world, "hero")}),
              frame.shadow_radius - 3)
        << time;
  }
}

TEST_F(Scenes, TheTimelineCutsHidesAndStartsClipsAndBodies) {
  World world = start(std::string(busy_scene));
  world.step();
  EXPECT_EQ(world.events()[0].name, "go");
  EXPECT_EQ(show(run_to(world, 59.0 / 60)).drawings.size(), 2U);
  EXPECT_FLOAT_EQ(frame.camera.field_of_view, radians(40));
  EXPECT_EQ(show(run_to(world, 1)).drawings.size(), 1U);
  EXPECT_FLOAT_EQ(frame.camera.field_of_view, radians(90));
  EXPECT_EQ(where(world, "ball").y, 50);

  // Under a pull of 10 - 5s for two seconds, it falls 40/3 m and then keeps a speed of 10 m/s.
  EXPECT_NEAR(where(run_to(world, 4), "ball").y, 50 - 40.0 / 3 - 10, 0.35);
  EXPECT_NEAR(where(world, "walker").z, 3 * 1.33 * 30 / 32, 0.03) << "its clip carries the node";
  EXPECT_NEAR(where(world, "walker/Hips").z, where(world, "walker").z, 0.02);
}

TEST_F(Scenes, RecordedKeysRunTheirActionsOnTheirTicks) {
  World world = start(std::string(busy_scene));
  const Recording recording =
      Recording::load(folder.write("keys.txt",
                                   "\xEF\xBB\xBF# a comment\r\n0.5 J down \r\n\r\n0\tj "
                                   "press\r\n0.6 j up\r\n1 q press"),
                      world.scene())
          .value();
  EXPECT_CONTAINS(recording.warnings()[0], "keys.txt:6: the scene has no key \"q\"");
  for (int tick = 1; tick <= 48; ++tick) {
    world.step(recording.at(static_cast<uint64_t>(tick)));
    EXPECT_EQ(world.value(0), tick < 30 ? 1 : 2);
    EXPECT_EQ(world.value(1), tick == 1 || (tick >= 30 && tick < 36) ? 1 : 0) << tick;
  }
  EXPECT_EQ(show(world).labels.at(0).text, "{2} at 0.8");
  EXPECT_CONTAINS(
      Recording::load(folder.write("keys.txt", "\n1 j pres"), world.scene()).error().what(),
      "keys.txt:2: no action \"pres\"; did you mean \"press\"?");
}

TEST_F(Scenes, AStepAllocatesNothingAndACopyIsASnapshot) {
  World world = start(std::string(busy_scene));
  World copy = world;
  const size_t before = allocation_count();
  for (int tick = 0; tick < 600; ++tick) world.step(std::array{KeyEvent{0, tick % 50 == 0}});
  EXPECT_EQ(allocation_count(), before);

  // Drawing, at whatever rate, changes nothing.
  for (int tick = 0; tick < 600; ++tick) {
    for (int frames = 0; frames < tick % 3; ++frames) show(copy, 0.4F * static_cast<float>(frames));
    copy.step(std::array{KeyEvent{0, tick % 50 == 0}});
  }
  EXPECT_EQ(copy.checksum(), world.checksum());
  EXPECT_NE(where(World(world.scene(), 1), "second"), where(World(world.scene(), 2), "second"));
}

TEST_F(Scenes, DrawingInterpolatesBetweenTicks) {
  World world =
      start("tick_rate = 2\nnodes.a = { translate = ['t * t', 0, 0], shape.type = 'box' }");
  EXPECT_FLOAT_EQ(show(run_to(world, 1), 0.5F).matrices.at(0).translation().x, 0.625F);
  EXPECT_FLOAT_EQ(frame.time, 0.75F);
}

}  // namespace
}  // namespace sinew::test
