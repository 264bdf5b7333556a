#include <algorithm>
#include <bit>

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <glm/gtc/matrix_transform.hpp>

#include "formats/samples.hpp"
#include "formats/triangulate.hpp"
#include "support/property.hpp"
#include "support/scalar.hpp"

namespace sinew::test {
namespace {

class Fbx : public testing::Test {
 protected:
  Character load(const std::string& text, const CompileOptions& options = {}) const {
    return load_character(folder.write("model.fbx", text), {}, {options}).value();
  }
  std::string refuse(const std::string& text) const {
    return refusal(folder.write("model.fbx", text));
  }

  /// How far `Root` has slid, in metres, with these key flags and data.
  float slide_at(float time, int flags, const std::string& data = "0,0,0,0") const {
    const std::string text =
        replaced(sample_fbx(), "*1 { a: 4 }", fmt::format("*1 {{ a: {} }}", flags));
    return pose_of(load(replaced(text, "*4 { a: 0,0,0,0 }", "*4 { a: " + data + " }")), 0, time)
        .joints[0]
        .translation()
        .x;
  }

  static std::string with_texture(const std::string& path, const std::string& content = "") {
    const std::string objects = fmt::format(
        "Texture: 40, \"Texture::\", \"\" {{ RelativeFilename: \"{0}\" }}\n"
        "Video: 41, \"Video::\", \"Clip\" {{ RelativeFilename: \"{0}\"\n Content: , \"{1}\"\n}}",
        path, content);
    return replaced(replaced(sample_fbx(), "; more objects", objects), "; more connections",
                    "C: \"OP\",40,11, \"DiffuseColor\"\nC: \"OP\",40,11, \"TransparentColor\"\nC: "
                    "\"OO\",41,40");
  }

  Folder folder;
};

std::string property(std::string_view name, Vec3 v) {
  return fmt::format("P: \"{}\", \"\", \"\", \"\",{},{},{}\n", name, v.x, v.y, v.z);
}

TEST_F(Fbx, ReadsTheTreeTheSkinAndTheTakeInMetresInEverySyntax) {
  std::string windows = "\xEF\xBB\xBF";
  for (const char c : sample_fbx()) windows += c == '\n' ? " \r\n\r\n" : std::string(1, c);
  for (const std::string& file : {sample_fbx(), windows, to_binary_fbx(sample_fbx(), 7400),
                                  to_binary_fbx(sample_fbx(), 7700)}) {
    const Character character = load(file);
    EXPECT_TRUE(character.warnings.empty());
    EXPECT_EQ(character.skeleton.joints()[1].name, "Tip");
    ASSERT_EQ(character.clips.size(), 1U) << "the take that animates nothing is no clip";
    EXPECT_EQ(character.clips[0].duration(), 2);
    const ModelPose pose = pose_of(character, 0, 0.5F);
    demand_near(pose.joints[1].translation(), {0.5, 2, 0}, 1e-6);
    const SkinnedMesh flag = skin(*character.model, pose).at(0);
    demand_near(flag.positions.at(2), {1.5, 2, 0}, 1e-6);
    demand_near(flag.normals.at(2), z_axis, 1e-6);
    EXPECT_EQ(character.model->meshes[0].uvs.at(3), Vec2(0, 0)) << "the top left";
    EXPECT_EQ(character.model->materials.at(0).color, Vec4(0.5, 0.25, 1, 1));
  }
}

TEST_F(Fbx, ASpanThatMissesTheKeysGivesWayAndOneWithinThemIsKept) {
  const std::string start = R"("Time", "",46186158000)";
  const std::string stop = R"("Time", "",138558474000)";
  const Character stale = load(replaced(replaced(sample_fbx(), start, R"("Time", "",0)"), stop,
                                        R"("Time", "",23093079000)"));
  EXPECT_EQ(stale.clips.at(0).duration(), 2);
  EXPECT_CONTAINS(stale.warnings.at(0), "states a span that misses its keys");
  const Character part = load(replaced(sample_fbx(), stop, R"("Time", "",92372316000)"));
  EXPECT_EQ(part.clips.at(0).duration(), 1);
  EXPECT_CONTAINS(part.warnings.at(0), "has keys far outside the span that it states");
}

TEST_F(Fbx, WeightsAreNormalized) {
  const Character character = load(replaced(sample_fbx(), R"(C: "OP",32,1,)", R"(C: "OP",32,2,)"));
  demand_near(skin(*character.model, pose_of(character, 0, 2))[0].positions[3], {1.5, 2, 0}, 1e-6);
}

TEST_F(Fbx, TheWholeTransformChainMatchesTheProductOfItsMatrices) {
  for_all(30, [&](Dice& dice) {
    std::string lines;
    const auto draw = [&](std::string_view name, Vec3 value) {
      lines += property(name, value);
      return glm::dvec3(value);
    };
    const auto move = [&](std::string_view name) {
      return glm::translate(glm::dmat4{1}, draw(name, dice.vector(50)) / 100.0);
    };
    const auto turn = [&](std::string_view name, std::string_view axes) {
      const glm::dvec3 angles = glm::radians(draw(name, dice.vector(400)));
      glm::dmat4 matrix{1};
      for (const char axis : axes)
        matrix = glm::rotate(glm::dmat4{1}, angles[axis - 'x'], glm::dmat3{1}[axis - 'x']) * matrix;
      return matrix;
    };
    const size_t order = Dice::count(0, 5);
    lines += fmt::format("P: \"RotationOrder\", \"\", \"\", \"\",{}\n", order);
    const glm::dmat4 rotation_pivot = move("RotationPivot");
    const glm::dmat4 scaling_pivot = move("ScalingPivot");
    const glm::dmat4 expected =
        move("Lcl Translation") * move("RotationOffset") * rotation_pivot *
        turn("PreRotation", "xyz") *
        turn("Lcl Rotation", std::array{"xyz", "xzy", "yzx", "yxz", "zxy", "zyx"}[order]) *
        glm::inverse(turn("PostRotation", "xyz")) * glm::inverse(rotation_pivot) *
        move("ScalingOffset") * scaling_pivot *
        glm::scale(glm::dmat4{1}, draw("Lcl Scaling", 1.0F + dice.vector(0.5F))) *
        glm::inverse(scaling_pivot);
    const Character character = load(replaced(sample_fbx(), "; more of Root", lines));
    demand_near(pose_of(character, -1).joints[0], scalar::to_affine(expected), 1e-5);
  });
}

TEST_F(Fbx, AGeometricTransformMovesTheMeshAndNotItsNode) {
  const std::string rigid = replaced(sample_fbx(), R"(C: "OO",20,10)", "");
  const Character character =
      load(replaced(rigid, "; more of Flag", property("GeometricTranslation", {0, 0, 50})));
  const ModelPose pose = pose_of(character, -1);
  EXPECT_EQ(pose.joints[2].translation(), Vec3{0});
  demand_near(skin(*character.model, pose)[0].positions[0], {0, 1, 0.5}, 1e-6);
}

TEST_F(Fbx, OtherUnitsAndAxesAreConverted) {
  const Character character = load(replaced(sample_fbx(), R"("Number", "",1)", R"("Number", "",2.54
    P: "UpAxis", "int", "", "",2
    P: "FrontAxis", "int", "", "",1
    P: "FrontAxisSign", "int", "", "",-1)"),
                                   {.tolerance = 1e-6F});
  demand_near(pose_of(character, 0, 2).joints[1].translation(), {5.08, 0, -5.08}, 1e-5);
}

TEST_F(Fbx, CurvesFollowTheirClosedForms) {
  constexpr double bound = 2e-4 * 1.42;
  EXPECT_NEAR(slide_at(0.5F, 0x4), 0.5, bound);
  EXPECT_EQ(slide_at(1.99F, 0x2), 0) << "a step";
  EXPECT_EQ(slide_at(2, 0x2), 2);
  // Arriving at 200 cm/s from a standstill is the parabola t^2 / 2.
  const std::string slopes = fmt::format("0,{},0,0", std::bit_cast<int32_t>(200.0F));
  for (const float time : {0.31F, 1.0F, 1.77F})
    EXPECT_NEAR(slide_at(time, 0x408, slopes), time * time / 2, bound);
  EXPECT_NEAR(slide_at(0.5F, 0x6108), 2 * (3.0 / 16 - 2.0 / 64), bound)
      << "automatic, level at the ends";
}

TEST_F(Fbx, AWeightedKeyIsABezierCurveInTimeToo) {
  // Level tangents, with weights of 0.6 out and 0.1 in.
  const std::string data = fmt::format("0,0,{},0", 6000 | 1000 << 16);
  for (const float u : {0.2F, 0.5F, 0.9F}) {
    const float v = 1 - u;
    const float time = 2 * (3 * v * v * u * 0.6F + 3 * v * u * u * 0.9F + u * u * u);
    EXPECT_NEAR(slide_at(time, 0x3000408, data), 2 * (3 * v * u * u + u * u * u), 1e-3);
  }
}

TEST_F(Fbx, ACurveGoesOnPastItsKeysAsItsExtrapolationSays) {
  for (const auto& [type, expected] :
       {std::pair('C', 2.0), {'R', 0.5}, {'M', 1.5}, {'A', 2.5}, {'K', 2.5}}) {
    const std::string longer = replaced(sample_fbx(), R"("",138558474000)", R"("",230930790000)");
    const Character character = load(replaced(
        longer, "KeyAttrRefCount:",
        fmt::format("Post-Extrapolation: {{\nType: {}\nRepetition: -1\n}}\nKeyAttrRefCount:",
                    type)));
    EXPECT_NEAR(pose_of(character, 0, 2.5F).joints[0].translation().x, expected, 1e-3) << type;
  }
}

TEST_F(Fbx, LayersAddReplaceAndBlend) {
  for (const auto& [mode, expected] : {std::pair(0, 1.75), {1, 3.0}, {2, 1.5}}) {
    const std::string objects = fmt::format(R"(
      AnimationLayer: 50, "AnimLayer::Over", "" {{ Properties70: {{
        P: "Weight", "Number", "", "A",25
        P: "BlendMode", "enum", "", "",{}
      }} }}
      AnimationCurveNode: 51, "AnimCurveNode::T", "" {{ Properties70: {{
        P: "d|X", "Number", "", "A",300
      }} }})",
                                            mode);
    const std::string text = replaced(replaced(sample_fbx(), "; more objects", objects),
                                      R"(C: "OO",32,31)", R"(C: "OO",32,31
      C: "OO",50,30
      C: "OO",51,50
      C: "OP",51,1, "Lcl Translation")");
    EXPECT_NEAR(pose_of(load(text), 0, 1).joints[0].translation().x, expected, 1e-3) << mode;
  }
}

TEST_F(Fbx, AChildTakesItsParentsUnevenScaleInEachWay) {
  // `Tip` is turned so that its X lies along its parent's Y.
  for (const auto& [type, length] : {std::pair(0, 2), {1, 3}, {2, 1}}) {
    const std::string tip = fmt::format("{}P: \"InheritType\", \"\", \"\", \"\",{}\nP: \"Lcl T",
                                        property("Lcl Rotation", {0, 0, 90}), type);
    const Character character =
        load(replaced(replaced(sample_fbx(), "P: \"Lcl T", tip), "; more of Root",
                      property("Lcl Scaling", {2, 3, 1})));
    const Affine joint = pose_of(character, 0, 0).joints[character.joint_id("Tip").value()];
    demand_near(joint.translation(), {0, 4, 0}, 1e-5);
    demand_near(joint.vector(x_axis), {0, length, 0}, 1e-5);
  }
}

TEST_F(Fbx, VersionSixIsRead) {
  const Character character = load(sample_fbx_6());
  EXPECT_EQ(character.format, "FBX 6.1, ASCII");
  demand_near(skin(*character.model, pose_of(character, 0, 0.25F)).at(0).positions.at(2),
              {0.5, 2, 0}, 1e-5);
}

TEST_F(Fbx, AnEmbeddedTextureKeepsItsAlpha) {
  const Material material =
      load(with_texture("gone.png", to_base64(sample_png()))).model->materials[0];
  ASSERT_TRUE(material.texture.image);
  EXPECT_EQ(material.texture.image->pixels, (std::vector<uint8_t>{255, 0, 0, 255, 0, 0, 255, 128}));
  EXPECT_EQ(material.alpha, AlphaMode::blend);
}

TEST_F(Fbx, ATextureIsFoundThroughAWindowsPathInAnotherLetterCase) {
  folder.write("Textures/cloth.PNG", sample_png());
  EXPECT_TRUE(load(with_texture(R"(C:\Users\art\Cloth.png)")).model->materials[0].texture.image);
}

TEST_F(Fbx, AMissingOrDamagedTextureIsAWarning) {
  EXPECT_CONTAINS(load(with_texture("cloth.png")).warnings.at(0),
                  "model.fbx: texture \"cloth.png\" is missing");
  folder.write("cloth.png", sample_png().substr(0, 45));
  EXPECT_CONTAINS(load(with_texture("cloth.png")).warnings.at(0), "is a damaged image");
}

TEST_F(Fbx, FaultsAreNamedWithTheirPlace) {
  EXPECT_EQ(refuse(replaced(sample_fbx(), "0,1,2,-4", "0,1,7,-4")),
            "line 23: PolygonVertexIndex: names vertex 7, but there are only 4");
  EXPECT_EQ(refuse(replaced(sample_fbx(), "100,200,0,", "100,2oo,0,")),
            "line 19: Vertices: \"2oo\" is not a number");
  EXPECT_CONTAINS(refuse(replaced(sample_fbx(), R"(C: "OO",1,0)", R"(C: "OO",1,2)")), "cycle");
  EXPECT_CONTAINS(refuse(replaced(sample_fbx(), "7400", "5800")), "is FBX 5.8, which is too old");
  EXPECT_CONTAINS(refuse(to_binary_fbx(sample_fbx(), 7400).substr(0, 900)), "cut short");
}

TEST(Triangulate, CoversAConcavePolygonExactlyFromAnyCorner) {
  const std::vector<Vec3> ell{{0, 0, 0}, {2, 0, 0}, {2, 1, 0}, {1, 1, 0}, {1, 2, 0}, {0, 2, 0}};
  std::vector<uint32_t> polygon{0, 1, 2, 3, 4, 5};
  for (int start = 0; start < 6; ++start) {
    std::rotate(polygon.begin(), polygon.begin() + 1, polygon.end());
    std::vector<uint32_t> indices;
    triangulate(ell, polygon, indices);
    float area = 0;
    for (size_t i = 0; i < indices.size(); i += 3) {
      area += glm::length(glm::cross(ell[indices[i + 1]] - ell[indices[i]],
                                     ell[indices[i + 2]] - ell[indices[i]])) /
              2;
    }
    EXPECT_EQ(area, 3);
  }
}

}  // namespace
}  // namespace sinew::test
