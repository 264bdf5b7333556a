#include "render/drawing.hpp"
#include "support/folder.hpp"

namespace sinew::test {
namespace {

Texture plain_texture(std::array<uint8_t, 4> rgba, uint32_t channel = 0) {
  return {.image = std::make_shared<Image>(Image{1, 1, {rgba.begin(), rgba.end()}}),
          .channel = channel};
}

/// Appendix B of the glTF specification, times the cosine, for a light of π.
Vec3 reflected(Vec3 color, float metallic, float roughness, Vec3 n, Vec3 l, Vec3 v) {
  const Vec3 h = glm::normalize(l + v);
  const float a2 = std::pow(roughness, 4.0F);
  const auto masking = [&](float cosine) {
    return cosine + std::sqrt(a2 + (1 - a2) * cosine * cosine);
  };
  const float distribution =
      a2 / (pi * std::pow(glm::dot(n, h) * glm::dot(n, h) * (a2 - 1) + 1, 2.0F));
  const float specular = distribution / (masking(glm::dot(n, l)) * masking(glm::dot(n, v)));
  const float schlick = std::pow(1 - glm::dot(v, h), 5.0F);
  const Vec3 dielectric = glm::mix(color / pi, Vec3{specular}, 0.04F + 0.96F * schlick);
  const Vec3 metal = specular * (color + (1.0F - color) * schlick);
  return pi * glm::dot(n, l) * glm::mix(dielectric, metal, metallic);
}

class Materials : public Drawing {
 protected:
  void expect_physical(const Material& material, float metallic, float roughness, Vec3 normal,
                       Vec3 glow = Vec3{0}) {
    frame.clear();
    add_square(Vec3{0}, 10, material);
    const Light light{.vector = {1, 2, -0.5}, .color = {0.5, 0.4, 0.3}};
    frame.lights = {light};
    draw();
    for (int i = 0; i < side; i += 7) {
      const Vec3 point{-4.95F + 0.1F * static_cast<float>(i), 0, 0.75F};
      const Vec3 expected =
          glow + light.color * reflected(material.color, metallic, roughness, normal,
                                         glm::normalize(light.vector),
                                         glm::normalize(frame.camera.position - point));
      demand_near(pixel(point.x, point.z), to_bytes(expected), 2, "a pixel");
    }
  }
};

TEST_F(Materials, PixelsFollowTheFormulasOfGltf) {
  for_all(10, [&](Dice& dice) {
    const Material material{.color = {0.5F + dice.vector(0.45F), 1},
                            .shading = Shading::metallic_roughness,
                            .metallic = dice.number(0, 1),
                            .roughness = dice.number(0.3F, 1)};
    expect_physical(material, material.metallic, material.roughness, y_axis);
  });
}

TEST_F(Materials, MapsMultiplyTheirFactorsAndANormalMapNeedsNoTangents) {
  Material material{.color = {0.8, 0.5, 0.2, 1},
                    .emissive = {0.1, 0.1, 0.1},
                    .shading = Shading::metallic_roughness,
                    .metallic = 0.5F};
  material.map(MapKind::roughness) = plain_texture({0, 153, 204, 255}, 1);
  material.map(MapKind::metallic) = plain_texture({0, 153, 204, 255}, 2);
  material.map(MapKind::emissive) = plain_texture({0, 255, 0, 255});
  // U runs along X, and the top of the picture is toward -Z.
  material.map(MapKind::normal) = plain_texture({153, 166, 245, 255});
  expect_physical(material, 0.4F, 0.6F, glm::normalize(Vec3{51, 235, -77}), {0, 0.1F, 0});
}

TEST_F(Materials, MetalShowsTheSkyWithNoLight) {
  const Material mirror{
      .color = Vec4{1}, .shading = Shading::metallic_roughness, .metallic = 1, .roughness = 0};
  frame.atmosphere.horizon = frame.atmosphere.zenith = {0.1F, 0.3F, 0.8F};
  add_square(Vec3{0}, 10, mirror);
  draw();
  demand_near(pixel(0, 0), to_bytes(frame.atmosphere.zenith), 3, "the reflection");
}

TEST_F(Materials, OneSidedFacesShowOnlyFromOutsideEvenInAMirror) {
  const Material one_sided{.color = Vec4{1}, .unlit = true, .double_sided = false};
  for (const auto& [scale, seen] :
       {std::pair(Vec3{1}, true), {{-1, 1, 1}, true}, {{1, -1, 1}, false}, {{1, -1, -1}, false}}) {
    frame.clear();
    primitives.add(frame, Shape::plane, Vec3{4}, to_affine({.scale = scale}),
                   {.material = &one_sided});
    draw();
    EXPECT_EQ(pixel(0, 0).r > 0, seen);
  }
}

TEST_F(Materials, ATextureOverTheGpusLimitIsHalvedWithAWarning) {
  Material material = white;
  constexpr int wide = 1 << 17;
  std::vector<uint8_t> pixels(size_t{4} * wide, 255);
  std::fill_n(pixels.begin(), pixels.size() / 2, 0);
  material.texture.image = std::make_shared<Image>(Image{wide, 1, pixels});
  add_square(Vec3{0}, 10, material);
  draw();
  EXPECT_EQ(pixel(-2, 0), Vec3{0});
  EXPECT_EQ(pixel(2, 0), Vec3{255});
  EXPECT_CONTAINS(renderer().warnings().back(), "a texture of 131072x1 pixels is drawn at");
}

TEST_F(Materials, PalettesPastOneSmallestTextureAreDrawn) {
  add_square(Vec3{0}, 1, white);
  auto model = std::make_shared<Model>(*frame.drawings.back().model);
  model->skin.resize(30'000);
  frame.clear();
  // OpenGL ES 3.0 promises 2048 by 2048 texels, and an entry takes three.
  for (int i = 0; i < 50; ++i)
    frame.add(model, {{to_affine({{i == 49 ? 3 : -3, 0, 0}})}}, {}, {.material = &white});
  draw();
  EXPECT_EQ(pixel(3, 0), Vec3{255});
  EXPECT_EQ(pixel(0, 0), Vec3{0});
}

TEST_F(Materials, AToonHasTwoColoursAndAnOutlineOfItsWidth) {
  const Material toon{
      .color = {1, 0, 0, 1},
      .shading = Shading::toon,
      .toon = {
          .shade = {0, 0, 1}, .outline_width = 0.5F, .outline_color = {0, 1, 0}, .outline_lit = 0}};
  frame.lights = {{.vector = x_axis, .color = Vec3{1}}};
  primitives.add(frame, Shape::sphere, Vec3{4}, {}, {.material = &toon});
  draw();
  EXPECT_EQ(pixel(1, 0), Vec3(255, 0, 0));
  EXPECT_EQ(pixel(-1, 0), Vec3(0, 0, 255));
  // From 5 m, spheres of radius 2 and 2.5 cover the ground out to 2.18 and 2.89.
  EXPECT_EQ(pixel(2.35F, 0), Vec3(0, 255, 0));
  EXPECT_EQ(pixel(2.75F, 0), Vec3(0, 255, 0));
  EXPECT_EQ(pixel(3.05F, 0), Vec3{0});
}

}  // namespace
}  // namespace sinew::test
