#include <fmt/format.h>
#include <gtest/gtest.h>

#include "formats/samples.hpp"
#include "sinew/formats/save.hpp"
#include "support/property.hpp"

namespace sinew::test {
namespace {

class FbxLooks : public testing::Test {
 protected:
  Character load(const std::string& text) const {
    return load_character(folder.write("model.fbx", text)).value();
  }

  /// The sample, with more properties on its material, and a texture in each of those slots.
  static std::string with_material(const std::string& properties,
                                   const std::vector<std::string>& slots = {},
                                   const std::string& texture_properties = "") {
    std::string connections = "C: \"OO\",41,40\n";
    for (const std::string& slot : slots)
      connections += fmt::format("C: \"OP\",40,11, \"{}\"\n", slot);
    const std::string objects = fmt::format(
        "Texture: 40, \"Texture::\", \"\" {{ Properties70: {{ {} }} }}\n"
        "Video: 41, \"Video::\", \"Clip\" {{ RelativeFilename: \"a.png\"\n Content: , \"{}\"\n}}",
        texture_properties, to_base64(sample_png()));
    return replaced(replaced(replaced(sample_fbx(), "; more objects", objects),
                             "; more connections", connections),
                    "0.5,0.25,1\n",
                    "0.5,0.25,1\n" + properties + "}\nShadingModel: \"phong\"\nMore: {");
  }

  static std::string stated(const std::string& group,
                            const std::map<std::string, std::string>& values) {
    std::string text;
    for (const auto& [name, value] : values)
      text += fmt::format("P: \"{}{}\", \"\", \"\", \"\",{}\n", group, name, value);
    return text;
  }

  Folder folder;
};

TEST_F(FbxLooks, EachPhysicalMaterialGivesTheSameSurface) {
  const std::string red = "0.5,0,0";
  const std::vector<std::pair<std::string, std::string>> dialects{
      {stated("Maya|", {{"base", "0.5"},
                        {"baseColor", "1,0,0"},
                        {"metalness", "0.75"},
                        {"specularRoughness", "0.25"}}),
       "Maya|normalCamera"},
      {stated("Maya|", {{"base_color", red},
                        {"metallic", "0.75"},
                        {"roughness", "0.25"},
                        {"use_normal_map", "1"}}),
       "Maya|TEX_normal_map"},
      {stated("3dsMax|Parameters|", {{"base_color", red},
                                     {"metalness", "0.75"},
                                     {"roughness", "0.75"},
                                     {"roughness_inv", "1"}}),
       "3dsMax|Parameters|bump_map"},
      {stated("3dsMax|main|", {{"baseColor", red},
                               {"metalness", "0.75"},
                               {"roughness", "0.25"},
                               {"useGlossiness", "2"}}),
       "3dsMax|main|norm_map"},
      {stated("3dsMax|Parameters|",
              {{"base_color", red}, {"base_metalness", "0.75"}, {"specular_roughness", "0.25"}}),
       "3dsMax|Parameters|geometry_normal_map"}};
  for (const auto& [properties, normal] : dialects) {
    const Character character = load(with_material(properties, {normal}));
    const Material& material = character.model->materials[0];
    EXPECT_EQ(material.shading, Shading::metallic_roughness) << normal;
    EXPECT_EQ(material.color, Vec4(0.5, 0, 0, 1)) << normal;
    EXPECT_EQ(Vec2(material.metallic, material.roughness), Vec2(0.75, 0.25)) << normal;
    EXPECT_TRUE(material.map(MapKind::normal).image && character.warnings.empty()) << normal;
  }
}

TEST_F(FbxLooks, MixamosMapsAreReadAndAnUnknownSlotIsNamed) {
  const Character character =
      load(with_material("", {"NormalMap", "SpecularColor", "ShininessExponent", "TransparentColor",
                              "DisplacementColor"}));
  const Material& material = character.model->materials[0];
  for (const MapKind kind : {MapKind::normal, MapKind::specular, MapKind::gloss, MapKind::opacity})
    EXPECT_TRUE(material.map(kind).image) << map_name(kind);
  EXPECT_EQ(material.alpha, AlphaMode::blend);
  EXPECT_CONTAINS(character.warnings.at(0),
                  "model.fbx: its materials are read without the texture displacementcolor");
}

TEST_F(FbxLooks, ATextureHasItsUvSetAndItsTransform) {
  const std::string text = replaced(
      with_material("", {"DiffuseColor"},
                    stated("", {{"UVSet", "\"late\""},
                                {"Translation", "0.5,0.25,0"},
                                {"Rotation", "0,0,90"},
                                {"Scaling", "2,3,1"}})),
      "LayerElementUV: 0 {",
      "LayerElementUV: 1 { Name: \"late\"\n UV: *2 { a: 0.5,0.25 } }\nLayerElementUV: 0 {");
  const Character character = load(text);
  const Texture& texture = character.model->materials[0].texture;
  ASSERT_EQ(texture.uv_set, 1U);
  // In FBX's terms (0.5, 0.25) scales to (1, 0.75), turns to (-0.75, 1) and moves to (-0.25, 1.25).
  const Vec3 uv{character.model->meshes[0].more_uvs.at(0)[0], 1};
  const auto [u, v] = texture.transform.rows();
  demand_near(Vec3{glm::dot(u, uv), 1 - glm::dot(v, uv), 0}, Vec3{-0.25, 1.25, 0}, 1e-5, "the UV");
}

TEST_F(FbxLooks, VertexColoursAreInLinearLight) {
  const Character character =
      load(replaced(sample_fbx(), "LayerElementUV: 0 {",
                    "LayerElementColor: 0 { Colors: *4 { a: 1,0.5,0,1 } }\nLayerElementUV: 0 {"));
  demand_near(Vec3{character.model->meshes[0].colors.at(2)}, Vec3{1, 0.214, 0}, 1e-3, "the colour");
}

TEST_F(FbxLooks, AMeshUnderAHiddenNodeIsHidden) {
  const std::string hidden =
      replaced(sample_fbx(), "; more of Root", stated("", {{"Visibility", "0"}}));
  EXPECT_FALSE(load(hidden).model->meshes[0].hidden);
  const Character character = load(replaced(hidden, "C: \"OO\",3,0", "C: \"OO\",3,1"));
  EXPECT_TRUE(character.model->meshes[0].hidden);
  EXPECT_CONTAINS(character.warnings.at(0), "hides all its meshes");
}

TEST_F(FbxLooks, ATakeThatPlaysNothingIsAWarning) {
  EXPECT_CONTAINS(
      load(replaced(sample_fbx(), "32,1, \"Lcl Translation\"", "32,11, \"DiffuseColor\""))
          .warnings.at(0),
      "take \"slide\" animates only what Sinew cannot play");
}

TEST_F(FbxLooks, NumbersAreReadWholeOrRefusedWithTheirLine) {
  EXPECT_CONTAINS(refusal(folder.write("a.fbx", replaced(sample_fbx(), "\"\",1\n", "\"\",2,54\n"))),
                  "line 4: P: \"UnitScaleFactor\" has 2 numbers in place of 1");
  EXPECT_CONTAINS(
      refusal(folder.write("a.fbx", replaced(sample_fbx(), "0.5,0.25,1", "0.5x,0.25,1"))),
      "\"0.5x\" is not a number");
}

TEST_F(FbxLooks, Utf16IsReadLikeOtherText) {
  std::string wide = "\xFF\xFE";
  for (const char c : sample_fbx()) wide += {c, '\0'};
  EXPECT_EQ(to_cooked(load(wide)), to_cooked(load(sample_fbx())));
}

}  // namespace
}  // namespace sinew::test
