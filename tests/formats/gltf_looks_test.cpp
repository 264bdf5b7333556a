#include <gtest/gtest.h>

#include "formats/samples.hpp"
#include "sinew/formats/save.hpp"
#include "sinew/runtime/skinning.hpp"
#include "support/property.hpp"

namespace sinew::test {
namespace {

class GltfLooks : public testing::Test {
 protected:
  Character load(const std::string& bytes) const {
    return load_character(folder.write("model", bytes)).value();
  }

  Character with_material(const std::string& members) const {
    const std::string textures =
        R"("textures": [{"source": 0, "sampler": 0}], "samplers": [{"minFilter": 9728}],
        "images": [{"uri": "data:image/png;base64,)" +
        to_base64(sample_png()) + R"("}], "skins")";
    std::string gltf =
        replaced(sample_gltf(), R"("POSITION": 0,)", R"("POSITION": 0, "TEXCOORD_0": 8,)");
    gltf = replaced(
        gltf, R"("SCALAR"}],)",
        R"("SCALAR"}, {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC2"}],)");
    return load(to_glb(
        replaced(replaced(gltf, R"("pbrMetallicRoughness": {"baseColorFactor": [1, 0.5, 0.25, 1]})",
                          members),
                 R"("skins")", textures),
        sample_gltf_buffer()));
  }

  Folder folder;
};

TEST_F(GltfLooks, AMaterialKeepsItsMapsThroughCookingAndExport) {
  const Character first = with_material(R"("normalTexture": {"index": 0, "scale": 0.5},
      "pbrMetallicRoughness": {"metallicFactor": 0.25, "metallicRoughnessTexture": {"index": 0,
        "extensions": {"KHR_texture_transform": {"offset": [0.5, 0], "rotation": 1}}}})");
  for (const Character& character : {first, load(to_cooked(first)), load(sinew::to_glb(first))}) {
    const Material& material = character.model->materials.at(0);
    EXPECT_EQ(material.shading, Shading::metallic_roughness);
    EXPECT_FALSE(material.double_sided);
    EXPECT_EQ(Vec2(material.metallic, material.normal_scale), Vec2(0.25, 0.5));
    const Texture& metal = material.map(MapKind::metallic);
    EXPECT_EQ(metal.image, material.map(MapKind::normal).image);
    EXPECT_EQ(metal.image->width, 2);
    EXPECT_EQ(metal.channel, 2U);
    EXPECT_EQ(metal.mipmaps, Mipmaps::none);
    EXPECT_EQ(metal.transform, (UvTransform{Vec2{1}, 1, {0.5, 0}}));
  }
}

TEST_F(GltfLooks, SpecularGlossinessIsConverted) {
  const Material material = with_material(R"("extensions": {"KHR_materials_pbrSpecularGlossiness":
      {"diffuseFactor": [0.5, 0, 0, 1], "specularFactor": [0.25, 0.25, 0.25], "glossinessFactor": 0.75}})")
                                .model->materials[0];
  EXPECT_EQ(material.color, Vec4(0.5, 0, 0, 1));
  EXPECT_EQ(material.reflectance, Vec3{0.25});
  EXPECT_EQ(Vec2(material.metallic, material.roughness), Vec2(0, 0.25));
}

TEST_F(GltfLooks, WhatIsNotShownIsNamed) {
  EXPECT_CONTAINS(
      with_material(R"("extensions": {"KHR_materials_clearcoat": {"clearcoatFactor": 1}})")
          .warnings.at(0),
      "clearcoat");
}

TEST_F(GltfLooks, BoundsLeaveOutVerticesThatNoFaceUses) {
  const Character character = load("v 0 0 0\nv 1 0 0\nv 0 1 0\nv 9 9 9\nf 1 2 3\n");
  const Bounds bounds = skinned_bounds(*character.model, pose_of(character, -1));
  EXPECT_EQ(bounds.max / character.file_unit, Vec3(1, 1, 0));
}

}  // namespace
}  // namespace sinew::test
