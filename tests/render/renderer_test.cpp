#include "render/drawing.hpp"
#include "sinew/runtime/skinning.hpp"
#include "support/folder.hpp"

namespace sinew::test {
namespace {

TEST_F(Drawing, PixelsFollowBlinnPhongInLinearLight) {
  const Material material{.color = {0.5, 0.25, 0.1, 1}, .specular = {0.3, 0.3, 0.6}};
  const Vec3 ambient{0.1F, 0.2F, 0.05F};
  frame.atmosphere.ambient_above = ambient;
  add_square(Vec3{0}, 10, material);
  for (const Light::Kind kind : {Light::Kind::directional, Light::Kind::point}) {
    const Light light{kind, {1, 2, -0.5}, {0.9, 0.8, 0.7}};
    frame.lights = {light};
    draw();
    for (int i = 0; i < side; i += 3) {
      const Vec3 point{-4.95F + 0.1F * static_cast<float>(i), 0, -0.75F};
      const Vec3 l =
          glm::normalize(kind == Light::Kind::point ? light.vector - point : light.vector);
      const Vec3 h = glm::normalize(l + glm::normalize(frame.camera.position - point));
      const Vec3 diffuse = material.color;
      const Vec3 expected =
          ambient * diffuse +
          light.color * (diffuse * l.y + material.specular * std::pow(h.y, 30.0F));
      demand_near(pixel(point.x, point.z), to_bytes(expected), 1.5, "a pixel");
    }
  }
}

TEST_F(Drawing, TheGpuSkinsAndMorphsAsTheCpuDoes) {
  for_all(12, [&](Dice& dice) {
    add_square(Vec3{0}, 1, white);
    auto model = std::make_shared<Model>(*frame.drawings.back().model);
    Mesh& mesh = model->meshes[0];
    ModelPose pose{.morph_weights = {dice.number(0, 1), dice.number(0, 1)}};
    const auto level = [&](float reach) { return dice.vector(reach) * Vec3{1, 0, 1}; };
    std::vector<Influence> influences;
    model->skin.clear();
    for (uint16_t j = 0; j < 10; ++j) {
      model->skin.push_back({j});
      pose.joints.push_back(to_affine({level(2), axis_angle(y_axis, dice.number(0, 2)), Vec3{4}}));
      for (uint32_t v = 0; v < 4; ++v) influences.push_back({v, j, dice.number(0, 1)});
    }
    set_influences(mesh, influences, 0);
    mesh.skinning = static_cast<Skinning>(dice.index(2));
    mesh.targets = {{0, {0, 2}, {level(0.2F), level(0.2F)}, {Vec3{0}, Vec3{0}}},
                    {1, {2}, {level(0.2F)}, {Vec3{0}}}};
    frame.clear();
    frame.add(model, pose, {}, {.material = &white});
    draw();

    const std::vector<Vec3> corners = skin(*model, pose)[0].positions;
    for (size_t c = 0; c < 4; ++c) {
      const Vec3 edge = corners[(c + 1) % 4] - corners[c];
      const Vec3 outward = 0.15F * glm::normalize(glm::cross(edge, y_axis));
      for (const float along : {0.2F, 0.8F}) {
        const Vec3 on = corners[c] + along * edge;
        demand_near(pixel(on.x - outward.x, on.z - outward.z), Vec3{255}, 0, "inside an edge");
        demand_near(pixel(on.x + outward.x, on.z + outward.z), Vec3{0}, 0, "outside an edge");
      }
    }
  });
}

TEST_F(Drawing, AShadowFallsAlongTheLight) {
  const Material matt{.color = Vec4{1}, .specular = Vec3{0}};
  frame.lights = {{.vector = {1, 1, 0}, .shadows = true}};
  add_square(Vec3{0}, 10, matt);
  add_square({0, 2, 0}, 1, matt);
  draw();
  EXPECT_EQ(pixel(-2, 0), Vec3{0});
  for (const float x : {-3.0F, -1.2F, 0.0F, 2.0F})
    demand_near(pixel(x, 0), to_bytes(Vec3{std::sqrt(0.5F)}), 1);
}

TEST_F(Drawing, TexturesAreUprightAndTheirAlphaIsIgnoredMaskedOrBlended) {
  const auto image = std::make_shared<Image>(Image{1, 2, {200, 0, 0, 255, 0, 0, 0, 102}});
  for (const auto& [mode, lower] : {std::pair(AlphaMode::opaque, 0.0F),
                                    {AlphaMode::mask, 255.0F},
                                    {AlphaMode::blend, 153.0F}}) {
    const Material decal{.color = Vec4{1},
                         .texture = {.image = image, .smooth = false},
                         .alpha = mode,
                         .unlit = true};
    frame.clear();
    add_square({0, 0.1F, 0}, 8, decal);
    add_square(Vec3{0}, 10, white);
    draw();
    demand_near(pixel(0, -2), {200, 0, 0}, 1);
    demand_near(pixel(0, 2), Vec3{lower}, 2);
  }
}

TEST_F(Drawing, EdgesAreAntialiased) {
  add_square(Vec3{0}, 4.1F, white);
  draw();
  demand_near(pixel(2.05F, 0), Vec3{128}, 3);
}

TEST_F(Drawing, WhatIsOnTopShowsThroughAndRepeatsShareACall) {
  const Material black{.color = {0, 0, 0, 1}, .unlit = true};
  for (int i = 0; i < 50; ++i) add_square({0, 0.01F * static_cast<float>(i), 0}, 6, black);
  primitives.add(frame, Shape::plane, Vec3{1}, to_affine({-y_axis}),
                 {.material = &white, .on_top = true});
  draw();
  EXPECT_EQ(pixel(0, 0), Vec3{255});
  EXPECT_EQ(renderer().draw_calls(), 2U);
}

TEST_F(Drawing, AScenesRepeatedShapesShareACallWhateverTheirSizesAndColours) {
  const Folder folder;
  const World world(load_scene(folder.write("a.toml", R"-(
    nodes.many = { repeat = 300, translate = ["i", 0, 0], shape = [
      { type = "capsule", size = [1, "2 + i", 1], color = "random(i)" }, { type = "torus", size = [1, "0.1 + i / 999", 1] }] })-"))
                        .value());
  WorldView view;
  view.show(world, 1, 1, frame);
  draw();
  EXPECT_EQ(frame.drawings.size(), 600U);
  EXPECT_EQ(renderer().draw_calls(), 2U);
}

TEST_F(Drawing, AClosedShapeShowsFromOutsideFromInsideAndInAMirror) {
  const Folder folder;
  const std::string file = folder.write("a.toml", R"(
    world = { horizon = 0, ambient = 0 }
    nodes.eye = { camera = {}, translate = [0, 0, 3], light.type = "point" }
    nodes.box.shape.type = "box")");
  for (const char* change :
       {"nodes.box.scale=1", "nodes.box.scale=20", "nodes.box.scale=[-1, 1, 1]"}) {
    WorldView view;
    view.show(World(load_scene(file, {{change}}).value()), 1, 1, frame);
    draw();
    EXPECT_EQ(pixel(0, 0), Vec3{255}) << change;
  }
}

TEST_F(Drawing, AShaderGetsTheTimeTheUvAndThePosition) {
  Material material = white;
  material.shader =
      std::make_shared<Shader>(Shader{"a.glsl",
                                      "vec4 surface(vec4 color, vec2 uv, vec3 position) { return "
                                      "vec4(iTime, uv.x, position.z / 4.0, 1.0); }"});
  frame.time = 0.3F;
  add_square(Vec3{0}, 10, material);
  draw();
  demand_near(pixel(-2.45F, 2.05F), to_bytes({0.3F, 0.255F, 0.5125F}), 1);
}

TEST_F(Drawing, AShadersFaultIsReportedAtItsOwnLine) {
  Material material = white;
  material.shader = std::make_shared<Shader>(
      Shader{"sky.glsl", "\nvec4 surface(vec4 c, vec2 uv, vec3 p) {\n  return colour;\n}"});
  add_square(Vec3{0}, 10, material);
  try {
    draw();
    FAIL() << "it compiled";
  } catch (const Error& error) {
    EXPECT_CONTAINS(error.what(), "sky.glsl:3: ");
    EXPECT_CONTAINS(error.what(), "colour");
  }
}

TEST_F(Drawing, ALabelIsDrawnAroundItsAnchor) {
  frame.labels = {{.text = "HÉH", .position = {0.7F, 0.3F}, .anchor = {0.5F, 0.5F}, .size = 0.25F}};
  draw();
  Bounds inked;
  for (int i = 0; i < side * side; ++i) {
    if (picture.pixels[4 * static_cast<size_t>(i)] > 128) inked.add({i % side, i / side, 0});
  }
  demand_near(inked.centre(), {70, 29, 0}, 3);
  EXPECT_NEAR(inked.extent().x, 34, 6) << "three letters, not four bytes";
}

}  // namespace
}  // namespace sinew::test
