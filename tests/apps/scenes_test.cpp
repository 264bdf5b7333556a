#include <sstream>

#include "apps/program.hpp"

namespace sinew::test {
namespace {

TEST_F(Program, SimulatePrintsALineATick) {
  folder.write("keys.txt", "0.05 k press\n");
  std::istringstream lines(
      output("sinew simulate starter --seconds 1 --input keys.txt --set swing=3 --trace "
             "'ball,walker/*' --json"));
  std::vector<nlohmann::json> ticks;
  for (std::string line; std::getline(lines, line);) ticks.push_back(nlohmann::json::parse(line));
  ASSERT_EQ(ticks.size(), 60U);
  EXPECT_EQ(ticks[0]["tick"], 1);
  EXPECT_EQ(ticks[29]["time"], 0.5);
  EXPECT_EQ(ticks[0]["values"]["swing"], 3);
  EXPECT_EQ(ticks[0]["nodes"].size(), 66U);
  EXPECT_NEAR(ticks[0]["nodes"]["walker/Head"]["position"][1], 1.56, 0.02);
  EXPECT_GT(ticks[29]["nodes"]["ball"]["position"][1], 3) << "it was kicked";
  EXPECT_NE(ticks[0]["checksum"], ticks[1]["checksum"]);
}

TEST_F(Program, InfoSaysWhichClipsLocomotionWouldUseAndAThingWithNoLegsCannotPlay) {
  output("sinew convert mannequin --clip walk -o stroll.glb");
  const nlohmann::json roles = json("sinew info stroll.glb --json")["locomotion"]["roles"];
  const auto own = std::find_if(roles.begin(), roles.end(), [](const auto& role) {
    return !role["borrowed"].template get<bool>();
  });
  ASSERT_NE(own, roles.end());
  EXPECT_EQ((*own)["role"], "gait");
  EXPECT_NEAR((*own)["speed"], 1.25, 0.02);
  EXPECT_CONTAINS(output("sinew info stroll.glb"), "idle: mannequin idle");
  EXPECT_CONTAINS(output("sinew info mannequin"),
                  "left out: kick, as its name says that it is an action");
  folder.write("flag.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  EXPECT_CONTAINS(complaint(1, "sinew render flag.obj --play -o a.png"),
                  "flag.obj: locomotion needs legs");
}

TEST_F(Program, DesktopOpenGlDrawsWhatOpenGlEsDoes) {
  const std::string desktop =
      "SINEW_GL=desktop MESA_GL_VERSION_OVERRIDE=3.3 MESA_GLSL_VERSION_OVERRIDE=330 ";
  EXPECT_CONTAINS(output(desktop + "sinew --version"), "3.3 (Core Profile)");
  for (const std::string scene : {"film", "fishing", "playground"}) {
    const std::string line = "sinew render " + scene + " --time 9 --size 160x90 -o ";
    output(line + "es.png");
    output(desktop + line + "desktop.png");
    EXPECT_TRUE(folder.read("es.png") == folder.read("desktop.png")) << scene;
  }
}

TEST_F(Program, TwoRunsOfTheFilmPrintTheSame) {
  const std::string first = output("sinew simulate film --seconds 60 --trace camera,hero --json");
  EXPECT_CONTAINS(first, R"({"name":"bounce","node":"hero"})");
  EXPECT_TRUE(
      first ==
      output("SINEW_SIMD=scalar sinew simulate film --seconds 60 --trace camera,hero --json"));
}

TEST_F(Program, ACopyOfTheFilmRendersTheSameAtAnyFrameRate) {
  EXPECT_EQ(output("sinew new 'my film' --from film"), "my film/scene.toml\n");
  output("sinew render film --size 160x90 --time 18 -o built-in.png");
  output(
      "sinew render 'my film' --size 160x90 --time 16 --seconds 2.1 --frame-rate 7 -o copy%d.png");
  EXPECT_TRUE(folder.read("built-in.png") == folder.read("copy14.png"));
  EXPECT_FALSE(folder.read("built-in.png") == folder.read("copy13.png"));
}

TEST_F(Program, ARangeOfFramesIsThoseOfAWholeRun) {
  folder.write("keys.txt", "0.1 2 press\n");
  for (const std::string input :
       {"fishing --input keys.txt", "crowd --set count=150", "mannequin --clip run"}) {
    const std::string line = "sinew render " + input + " --size 96x54 --seconds 1 --frame-rate 7";
    output(line + " -o whole%d.png");
    output(line + " --frames 4:5 -o part%d.png");
    for (const std::string frame : {"4.png", "5.png"})
      EXPECT_TRUE(folder.read("part" + frame) == folder.read("whole" + frame)) << input;
    EXPECT_FALSE(folder.read("part4.png") == folder.read("part5.png")) << input;
  }
  EXPECT_EQ(folder.names().size(), 1U + 7 + 2);
  EXPECT_CONTAINS(complaint(2, "sinew render starter --seconds 1 --frames 40:50 -o a%d.png"),
                  "0 to 29");
}

TEST_F(Program, TheCrowdIsTheSameOnOneThreadAsOnAll) {
  const std::string line = "sinew simulate crowd --seconds 1 --trace people/7 --json";
  EXPECT_TRUE(output(line) == output(line + " --threads 1"));
}

TEST_F(Program, NewNeverReplacesAFile) {
  folder.write("my/scene.toml", "precious");
  EXPECT_CONTAINS(complaint(1, "sinew new my"), "my/scene.toml: is already there");
  EXPECT_EQ(folder.read("my/scene.toml"), "precious");
  EXPECT_CONTAINS(complaint(1, "sinew new other --from flim"), "did you mean \"film\"?");
}

TEST_F(Program, AFaultySceneIsOneLineAndNoOutput) {
  folder.write("a.toml", "[nodes.a]\nparent = 'b'");
  folder.write("b.toml", "materials.unseen.shader = 'b.glsl'");
  folder.write("b.glsl", "vec4 surface(vec4 color, vec2 uv, vec3 position) {\n  return tint;\n}");
  EXPECT_EQ(complaint(1, "sinew simulate a.toml"),
            "sinew: a.toml:2: no node \"b\"; did you mean \"a\"?\n");
  EXPECT_CONTAINS(complaint(1, "sinew render b.toml -o b.mp4"), "sinew: b.glsl:2: ");
  EXPECT_CONTAINS(complaint(1, "sinew simulate film --trace heor"), "did you mean \"hero\"?");
  complaint(2, "sinew render film --clip walk -o a.png");
  EXPECT_EQ(folder.names().size(), 3U);
}

}  // namespace
}  // namespace sinew::test
