#include <fmt/format.h>
#include <gtest/gtest.h>

#include "formats/samples.hpp"
#include "sinew/runtime/skinning.hpp"
#include "support/property.hpp"

namespace sinew::test {
namespace {

class Gltf : public testing::Test {
 protected:
  Gltf() { folder.write("data.bin", sample_gltf_buffer()); }

  Character load(const std::string& text) const {
    return load_character(folder.write("model.gltf", text)).value();
  }
  std::string refuse(std::string_view from, std::string_view to) const {
    return refusal(folder.write("model.gltf", replaced(sample_gltf(), from, to)));
  }
  static std::string with_image(const std::string& uri) {
    return replaced(sample_gltf(), "0.25, 1]}}],",
                    R"(0.25, 1], "baseColorTexture": {"index": 0}}, "alphaMode": "MASK"}],
                       "textures": [{"source": 0}], "images": [{"uri": ")" +
                        uri + "\"}],");
  }

  Folder folder;
};

/// The sample's second vertex: 4/5 on `root` and 1/5 on `tip`, and moved 4 along Z by the morph.
Vec3 vertex(const Character& character, int clip, float time) {
  return skin(*character.model, pose_of(character, clip, time)).at(0).positions.at(1);
}

TEST_F(Gltf, SkinsMorphsAndEveryKindOfKeyFollowTheFormatsEquations) {
  const std::string inline_buffer =
      "data:application/octet-stream;base64," + to_base64(sample_gltf_buffer());
  for (const std::string& file :
       {sample_gltf(), "\xEF\xBB\xBF" + sample_gltf(), to_glb(sample_gltf(), sample_gltf_buffer()),
        replaced(sample_gltf(), "data.bin", inline_buffer)}) {
    const Character character = load(file);
    const double bound = 2e-4 * character.size;
    EXPECT_EQ(character.clips.at(0).duration(), 3) << "time counts from 0";
    demand_near(vertex(character, -1, 0), {1, 0, 2}, 1e-6, "at rest, unmoved by its node");
    demand_near(vertex(character, 0, 2.99F), {1, 0, 2}, 1e-6, "before the step");
    demand_near(vertex(character, 0, 3), {2.2, 0, 2}, 1e-6, "after the step");
    demand_near(vertex(character, 1, 1.5F), {std::cos(pi / 8), std::sin(pi / 8), 2}, bound,
                "turning");
    // From 0 to 2 in two seconds, with a slope of 3 at both ends.
    demand_near(vertex(character, 2, 1.5F), {1, 0, 4 * 0.875}, bound, "on the cubic");
  }
}

TEST_F(Gltf, TexturesLoadFromFilesAndFromDataUris) {
  folder.write("my cloth.png", sample_png());
  for (const std::string& uri :
       {std::string("my%20cloth.png"), std::string("elsewhere/My Cloth.png"),
        "data:image/png;base64," + to_base64(sample_png())}) {
    const Material material = load(with_image(uri)).model->materials.at(0);
    ASSERT_TRUE(material.texture.image) << uri;
    EXPECT_EQ(material.texture.image->width, 2);
    EXPECT_EQ(material.alpha, AlphaMode::mask);
  }
}

TEST_F(Gltf, WebpIsReadAndKtxIsAWarningEvenWhenTheyAreRequired) {
  const auto through = [&](const std::string& extension, const std::string& uri) {
    return load(replaced(with_image(uri), R"([{"source": 0}])",
                         R"([{"extensions": {")" + extension +
                             R"(": {"source": 0}}}], "extensionsRequired": [")" + extension +
                             "\"]"));
  };
  // The two pixels of the sample PNG, losslessly.
  const std::string webp =
      "data:application/octet-stream;base64,UklGRiAAAABXRUJQVlA4TBMAAAAvAQAAEA8Q+z//D/"
      "yPChWI6H8AAA==";
  const Character read = through("EXT_texture_webp", webp);
  ASSERT_TRUE(read.model->materials.at(0).texture.image);
  EXPECT_EQ(read.model->materials[0].texture.image->pixels,
            (std::vector<uint8_t>{255, 0, 0, 255, 0, 0, 255, 128}));
  EXPECT_CONTAINS(
      through("EXT_texture_webp", replaced(webp, "yPChWI6H8AAA==", "") + "AA").warnings.at(0),
      "is a damaged image");
  folder.write("cloth.ktx2", "\xABKTX 20\xBB\r\n\x1A\n");
  EXPECT_CONTAINS(through("KHR_texture_basisu", "cloth.ktx2").warnings.at(0),
                  "texture \"cloth.ktx2\" is a KTX image");
}

TEST_F(Gltf, EachVersionOfVrmStatesRolesAndIsFoundInAFolder) {
  const std::string table =
      R"({"hips": {"node": 1}, "leftThumbMetacarpal": {"node": 0}, "head": {"node": 9}})";
  const std::string list =
      R"([{"bone": "hips", "node": 1}, {"bone": "leftThumbProximal", "node": 0},
                               {"bone": "neck", "node": -1}, {"bone": "head", "node": 9}])";
  for (const auto& [file, extension, bones] : {std::array<std::string, 3>{"old/a.vrm", "VRM", list},
                                               {"new/a.VRM", "VRMC_vrm", table},
                                               {"motion/a.vrma", "VRMC_vrm_animation", table}}) {
    const std::string json = replaced(
        sample_gltf(), R"("scenes")",
        fmt::format(R"("extensions": {{"{}": {{"humanoid": {{"humanBones": {}}}}}}}, "scenes")",
                    extension, bones));
    const std::filesystem::path path = folder.write(file, to_glb(json, sample_gltf_buffer()));
    const Character character = load_character(path.parent_path()).value();
    EXPECT_EQ(character.joint_id("hips").value(), character.joint_id("root").value()) << file;
    EXPECT_EQ(character.humanoid.joint(Role::left_thumb_metacarpal),
              character.joint_id("tip").value())
        << file;
    EXPECT_CONTAINS(character.warnings.at(0), "gives head to node 9, which it lacks");
  }
}

TEST_F(Gltf, AMissingTextureIsAWarningAndItsNameIsNotRun) {
  const Character character = load(with_image("$(touch ran).png"));
  EXPECT_CONTAINS(character.warnings.at(0), "texture \"$(touch ran).png\" is missing");
  EXPECT_FALSE(std::filesystem::exists("ran"));
}

TEST_F(Gltf, IndicesAndRangesAreChecked) {
  EXPECT_EQ(refuse(R"("count": 3)", R"("count": 300)"),
            "mesh 0: accessor 0: reaches past the end of buffer view 0");
  EXPECT_EQ(refuse(R"("joints": [1, 0])", R"("joints": [1])"),
            "mesh 0: refers to skin joint 1, but has only 1");
  EXPECT_EQ(refuse(R"("children": [0])", R"("children": [7])"), "refers to node 7, but has only 3");
  EXPECT_EQ(refuse(R"("output": 6)", R"("output": 1)"), "animation 1: has 3 values for 2 keys");
  EXPECT_CONTAINS(refuse(R"({"name": "tip"})", R"({"children": [1]})"), "cycle");
  EXPECT_CONTAINS(refuse("data.bin", "lost.bin"), "lost.bin");
}

TEST_F(Gltf, ARequiredExtensionThatIsNotReadIsNamed) {
  EXPECT_CONTAINS(refuse(R"("scenes")", R"("extensionsRequired": ["EXT_magic"], "scenes")"),
                  "needs the extension EXT_magic");
}

}  // namespace
}  // namespace sinew::test
