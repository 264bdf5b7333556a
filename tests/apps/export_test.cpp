#include "apps/program.hpp"

namespace sinew::test {
namespace {

using Export = Program;

TEST_F(Export, ConvertNamesClipsAfterTheirFiles) {
  output("mkdir clips && sinew convert mannequin --clip walk -o clips/Stroll.glb");
  output("sinew convert mannequin --clip run -o 'clips/Dash off.sinew'");
  output("sinew convert clips/Stroll.glb clips/ -o hero.GLB");
  const auto clips = json("sinew info hero.GLB --json")["clips"];
  ASSERT_EQ(clips.size(), 2U);
  // The character's own animation stays as its document has it.
  EXPECT_EQ(clips[0]["name"], "walk");
  EXPECT_EQ(clips[1]["name"], "Dash off");
}

TEST_F(Export, ClipsCanBeTrimmedLoopedResampledAndKeptInPlace) {
  const auto converted = [&](const std::string& flags) {
    output("sinew convert mannequin --clip walk -o out.sinew " + flags);
    return json("sinew info out.sinew --json")["clips"][0];
  };
  const auto joint_at = [&](int time, const std::string& name) {
    const auto pose = json("sinew pose out.sinew --json --clip 0 --time " + std::to_string(time));
    const auto& nodes = pose["nodes"];
    return (*std::find_if(nodes.begin(), nodes.end(),
                          [&](const auto& n) { return n["name"] == name; }))["position"][2]
        .get<double>();
  };
  EXPECT_NEAR(converted("--trim 0.2:0.7")["duration"], 0.5, 1e-6);
  EXPECT_GT(joint_at(9, "Hips") - joint_at(0, "Hips"), 0.5);
  EXPECT_EQ(converted("--trim :1 --fps 10")["keys"], 11);
  converted("--in-place");
  EXPECT_NEAR(joint_at(9, "Hips"), joint_at(0, "Hips"), 1e-3);
  converted("--trim :0.9 --in-place --loop");
  EXPECT_NEAR(joint_at(9, "LeftFoot"), joint_at(0, "LeftFoot"), 1e-3);
  EXPECT_CONTAINS(complaint(1, "sinew convert mannequin --trim 5: -o out.glb"), "leaves nothing");
  EXPECT_CONTAINS(complaint(2, "sinew convert mannequin --trim 2:1 -o out.glb"), "FROM:TO");
}

TEST_F(Export, AnInputIsNeverReplaced) {
  output("sinew convert mannequin --clip walk -o hero.glb && ln -s hero.glb link.glb");
  const std::string before = folder.read("hero.glb");
  for (const char* line :
       {"sinew convert hero.glb -o hero.glb", "sinew convert mannequin . -o link.glb"})
    EXPECT_CONTAINS(complaint(1, line), "is one of the inputs");
  folder.write("scene.toml", "[nodes.hero]\nmodel = { file = \"hero.glb\" }\n");
  EXPECT_CONTAINS(complaint(1, "sinew bake scene.toml -o hero.glb"), "is one of the inputs");
  EXPECT_EQ(folder.read("hero.glb"), before);
}

TEST_F(Export, InfoPrintsTheMappingAndAMapFileChangesIt) {
  output("sinew convert mannequin --clip walk -o walk.glb");
  EXPECT_CONTAINS(output("sinew info mannequin walk.glb"), "  Head = Head\n");
  folder.write("map.txt", "\xEF\xBB\xBF# Keep the head still\r\n\r\nHead =  # no joint \r\n");
  EXPECT_EQ(
      json("sinew info mannequin walk.glb --map map.txt --json")["bindings"][0]["left_out"][0],
      "Head");
  folder.write("map.txt", "Head = Head\nNeck\n");
  EXPECT_CONTAINS(complaint(1, "sinew info mannequin walk.glb --map map.txt"),
                  "map.txt:2: expected");
  folder.write("map.txt", "Haed = Head\n");
  EXPECT_CONTAINS(complaint(1, "sinew info mannequin walk.glb --map map.txt"), "map.txt:1:");
}

}  // namespace
}  // namespace sinew::test
