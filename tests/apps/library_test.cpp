// Making a library of clips on the command line: recipes, folders and archives, and safe outputs.

#include <fmt/format.h>

#include "apps/program.hpp"
#include "formats/images.hpp"

namespace sinew::test {
namespace {

class ClipLibrary : public Program {
 protected:
  void SetUp() override {
    output("sinew convert mannequin --clip idle -o hero.fbx");
    output("sinew convert mannequin --clip walk --clip kick --no-mesh --split -o clips.glb");
  }
  std::string names(const std::string& inputs) const {
    std::string all;
    const auto info = json("sinew info --json " + inputs);
    for (const auto& clip : info["clips"]) all += clip["name"].get<std::string>() + ';';
    return all;
  }
  double x_of(const std::string& joint, const std::string& moment) const {
    const auto pose = json("sinew pose --json " + moment);
    for (const auto& node : pose["nodes"]) {
      if (node["name"] == joint) return node["position"][0];
    }
    return NAN;
  }
};

TEST_F(ClipLibrary, ARecipeGoesWhereverAModelDoes) {
  folder.write("in/hero.toml", R"(character = "../hero.fbx"
add = ['..\clips']
[clips.other]
file = "../clips/kick.glb"
trim = [0.2, 0.8]
mirror = true
speed = 2
)");
  EXPECT_EQ(names("in/hero.toml"), "hero;kick;walk;other;");
  output("sinew convert in/hero.toml -o hero.glb");
  EXPECT_NEAR(json("sinew info hero.glb --json")["clips"][3]["duration"], 0.3, 1e-5);
  EXPECT_NEAR(x_of("LeftFoot", "hero.glb --clip other --time 0.15"),
              -x_of("RightFoot", "in/hero.toml --clip kick --time 0.5"), 2e-3);
  folder.write("scene.toml", "[nodes.hero]\nmodel = { file = 'in/hero.toml', play = 'other' }");
  output("sinew simulate scene.toml --seconds 1");
  output("sinew new start.toml hero.fbx clips");
  EXPECT_EQ(names("start.toml"), "hero;kick;walk;");
  EXPECT_CONTAINS(complaint(1, "sinew new start.toml hero.fbx"), "is already there");
}

TEST_F(ClipLibrary, ARecipeCanLeaveOutOwnClipsAndHoldItsMap) {
  const std::string recipe = R"(character = "hero.fbx"
own_clips = false
[clips.kick]
file = "clips/kick.glb"
[clips.still]
file = "clips/kick.glb"
map = { RightUpLeg = "", RightLeg = "" }
)";
  folder.write("r.toml", recipe);
  EXPECT_EQ(names("r.toml"), "kick;still;");
  const auto bindings = json("sinew info --json r.toml")["bindings"];
  EXPECT_NE(bindings[0]["joints"].dump().find("RightUpLeg"), std::string::npos);
  EXPECT_EQ(bindings[1]["joints"].dump().find("RightUpLeg"), std::string::npos);
  folder.write("r.toml", recipe + "[clips.stand]\ntake = 0\n");
  EXPECT_EQ(names("r.toml"), "kick;still;stand;");
  folder.write("r.toml", replaced(recipe, "RightLeg", "RihgtLeg"));
  EXPECT_CONTAINS(complaint(1, "sinew info r.toml"), "r.toml:7");
}

TEST_F(ClipLibrary, LooseBonesTravelAndARoundTripHasItsLength) {
  std::string frames = "4 2\n";
  for (const int x : {0, 0, 2, 4, 1}) frames += fmt::format("0 0 0 1 {0} 0 0 0 0 0 1 {0} 1 0\n", x);
  folder.write("a_skel.txt", frames);
  const auto clip = json("sinew info --json a_skel.txt --unit 1 --fps 1")["clips"][0];
  EXPECT_NEAR(clip["travel"][0], 1, 1e-3);
  EXPECT_NEAR(clip["path_length"], 7, 1e-2);
}

TEST_F(ClipLibrary, ASlipInARecipeHasItsLineAndLeavesTheOldOutput) {
  folder.write("out.glb", "old");
  for (const auto& [line, cause] : {std::pair("miror = true", "mirror"),
                                    {"trim = [5, 6]", "is outside take"},
                                    {"take = 'kcik'", "kcik"}}) {
    folder.write(
        "r.toml",
        fmt::format("character = 'hero.fbx'\n[clips.a]\nfile = 'clips/kick.glb'\n{}\n", line));
    const std::string said = complaint(1, "sinew convert r.toml -o out.glb");
    EXPECT_CONTAINS(said, "r.toml:4");
    EXPECT_CONTAINS(said, cause);
  }
  EXPECT_EQ(folder.read("out.glb"), "old");
}

TEST_F(ClipLibrary, ArchivesAndSubFoldersAreRead) {
  output("mkdir -p clips/more nest && cp clips/walk.glb clips/more && cp -r clips nest");
  output("python3 -m zipfile -c pack.zip hero.fbx clips/kick.glb");
  EXPECT_EQ(names("pack.zip"), "hero;kick;");
  EXPECT_EQ(names("hero.fbx clips"), "hero;kick;walk;");
  EXPECT_CONTAINS(shell("sinew info hero.fbx clips").err, "--recursive");
  EXPECT_EQ(names("hero.fbx clips --recursive"), "hero;kick;walk;walk 2;");
  EXPECT_CONTAINS(shell("sinew info hero.fbx clips --recursive").err, "walk 2");
  EXPECT_CONTAINS(names("hero.fbx nest"), "hero;kick;walk;");
  output("head -c 2000 pack.zip > cut.zip");
  EXPECT_CONTAINS(complaint(1, "sinew info cut.zip"), "cut.zip");
}

TEST_F(ClipLibrary, EveryBadFileIsNamedOrSkipped) {
  folder.write("clips/a.fbx", "nonsense");
  folder.write("clips/z.bvh", "HIERARCHY\nROOT");
  const std::string said = complaint(1, "sinew convert hero.fbx clips --split -o deep/er/out.glb");
  const Outcome skipped = shell("sinew convert hero.fbx clips --skip-bad -o out.glb");
  for (const char* name : {"a.fbx", "z.bvh"}) {
    EXPECT_CONTAINS(said, name);
    EXPECT_CONTAINS(skipped.err, name);
  }
  EXPECT_EQ(names("out.glb"), "hero;kick;walk;");
  EXPECT_FALSE(std::filesystem::exists(folder.path() / "deep"));
  EXPECT_CONTAINS(complaint(1, "sinew convert hero.fbx clips -o nowhere/out.glb"),
                  "cannot be written");
}

TEST_F(ClipLibrary, TheBytesAreTheSameOnAnyNumberOfThreads) {
  for (const char* threads : {"1", "4"})
    output(fmt::format("sinew convert hero.fbx clips mannequin --threads {0} -o {0}.glb", threads));
  EXPECT_TRUE(folder.read("1.glb") == folder.read("4.glb"));
}

TEST_F(ClipLibrary, BvhHoldsOneClip) {
  EXPECT_CONTAINS(complaint(1, "sinew convert hero.fbx clips -o out.bvh"), "--split");
  output("sinew convert hero.fbx clips/kick.glb -o kick.bvh");
  EXPECT_NEAR(x_of("RightFoot", "kick.bvh --clip 0 --time 0.5"),
              x_of("RightFoot", "hero.fbx clips --clip kick --time 0.5"), 1e-3);
}

TEST_F(ClipLibrary, NoFileThatWasReadIsReplaced) {
  const std::string picture = encode_png({1, 1, {9, 8, 7, 255}});
  folder.write("skin0.png", picture);
  folder.write("a.mtl", "newmtl m\nmap_Kd skin0.png\n");
  folder.write("a.obj",
               "mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
  folder.write("scene.toml", "[nodes.a]\nmodel = { file = 'a.obj' }");
  output("sinew convert a.obj -o a.gltf && mv a.gltf b.gltf");
  for (const char* line : {"render a.obj -o skin0.png", "render scene.toml -o skin0.png",
                           "render scene.toml --frames 0:0 -o skin%d.png"})
    EXPECT_CONTAINS(complaint(1, std::string("sinew ") + line), "is one of the inputs");
  EXPECT_EQ(folder.read("skin0.png"), picture);
  EXPECT_EQ(output("sinew convert b.gltf -o a.gltf"), "a.gltf\na.2.bin\n");
}

TEST_F(ClipLibrary, CookingKeepsAnImageCompressed) {
  folder.write("big.png", encode_png({1024, 1024, std::vector<uint8_t>(size_t{4} << 20, 255)}));
  folder.write("a.mtl", "newmtl m\nmap_Kd big.png\n");
  folder.write("a.obj",
               "mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
  output("sinew convert a.obj -o a.sinew");
  EXPECT_LT(folder.read("a.sinew").size(), folder.read("big.png").size() + 2000);
  EXPECT_EQ(json("sinew info a.sinew --json")["materials"][0]["texture"][0], 1024);
}

TEST_F(ClipLibrary, MapsAndColoursOfAnObjSurviveFbxAndCookingAndReachGltf) {
  for (const auto& [name, shade] : {std::pair("c.png", uint8_t{10}), {"d.png", 30}})
    folder.write(name, encode_png({1, 1, {shade, shade, shade, 255}}));
  folder.write("n.png", encode_png({1, 1, {128, 128, 255, 255}}));
  folder.write("a.mtl", "newmtl skin\nmap_Kd c.png\nnorm n.png\nmap_d d.png\n");
  folder.write("a.obj",
               "mtllib a.mtl\nusemtl skin\nv 0 0 0 1 0 0\nv 1 0 0 0 1 0\nv 0 1 0 0 0 1\nvt 0 0\nf "
               "1/1 2/1 3/1\n");
  output("sinew convert a.obj -o a.fbx");
  output("sinew convert a.fbx -o a.sinew");
  for (const char* input : {"a.obj", "a.fbx", "a.sinew"}) {
    output(fmt::format("sinew convert {} -o a.gltf", input));
    const auto root = nlohmann::json::parse(folder.read("a.gltf"));
    const auto image = [&](const nlohmann::json& use) {
      const auto& view =
          root["bufferViews"]
              [root["images"][root["textures"][use.at("index").get<size_t>()]["source"]
                                  .get<size_t>()]["bufferView"]
                   .get<size_t>()];
      return folder.read("a.bin").substr(view["byteOffset"], view["byteLength"]);
    };
    const auto& material = root["materials"][0];
    EXPECT_EQ(material["name"], "skin");
    EXPECT_EQ(image(material.at("normalTexture")), folder.read("n.png"));
    EXPECT_EQ(decode_image(image(material["pbrMetallicRoughness"].at("baseColorTexture"))).pixels,
              (std::vector<uint8_t>{10, 10, 10, 30}));
    EXPECT_TRUE(root["meshes"][0]["primitives"][0]["attributes"].contains("COLOR_0"));
  }
}

}  // namespace
}  // namespace sinew::test
