#include <fstream>

#include "scene/built_in.hpp"
#include "scene/scenes.hpp"

namespace sinew::test {
namespace {

constexpr std::string_view ball = R"([values]
speed = 2
[materials.rubber]
color = "#ff8000"
[nodes.ball]
translate = [1, "speed * t", 3]
shape = { type = "sphere", material = "rubber" }
[[timeline]]
at = 1
hide = "ball"
)";

TEST_F(Scenes, AFaultNamesTheFileTheLineTheCauseAndTheNearestName) {
  const std::vector<std::array<std::string_view, 3>> cases{
      {"translate", "trnaslate",
       R"(a.toml:6: unknown key "trnaslate" in ball; did you mean "translate"?)"},
      {"[values]", "[valeus]",
       R"(a.toml:1: unknown key "valeus" in the file; did you mean "values"?)"},
      {"color", "colour", R"(a.toml:4: unknown key "colour" in rubber; did you mean "color"?)"},
      {"= \"ball\"", "= \"Bal\"", R"(a.toml:10: no node "Bal"; did you mean "ball"?)"},
      {"= \"rubber\"", "= \"ruber\"", R"(a.toml:7: no material "ruber"; did you mean "rubber"?)"},
      {"sphere", "spere", R"(a.toml:7: unknown type "spere"; did you mean "sphere"?)"},
      {"hide", "cut", R"(a.toml:10: node "ball" has no camera; there are none)"},
      {"speed * t", "sped * t",
       R"(a.toml:6: in "sped * t": no value "sped"; did you mean "speed"?)"},
      {"speed * t", "sine(t)",
       R"-(a.toml:6: in "sine(t)": no function "sine"; did you mean "sin"?)-"},
      {"speed * t", "2 * (t", R"-(a.toml:6: in "2 * (t": expected ")" at the end)-"},
      {"speed * t", "2 t", R"(a.toml:6: in "2 t": expected an operator before "t")"},
      {"speed * t", "min(t)", R"-(a.toml:6: in "min(t)": min takes 2 arguments, not 1)-"},
      {"speed * t", "1/0", R"(a.toml:6: in "1/0": it has no finite value)"},
      {"speed * t", "ball.vy", R"(a.toml:6: in "ball.vy": "ball" has no body, and so no "vy")"},
      {", 3]", "]", "a.toml:6: translate must be a list of 3 numbers, not a list of 2"},
      {"at = 1", "at = \"soon\"", R"(a.toml:9: at must be a plain number, not the text "soon")"},
      {"speed = 2", "speed = nan", "a.toml:2: speed must be from -1e+15 to 1e+15, not nan"},
      {"#ff8000", "#ff80",
       R"(a.toml:4: color must be a colour such as "#ff8000", not the text "#ff80")"},
      {"speed = 2", "speed = { keys = [[2, 0], [1, 0]] }",
       "a.toml:2: keys must be in order of time, but 1 comes after 2"},
      {"speed = 2", "speed = 'pace'\npace = 'speed'",
       "a.toml:2: a cycle of values: speed -> pace -> speed"},
      {"[[timeline]]", "parent = 'b'\n[nodes.b]\nlook_at = 'ball'\n[[timeline]]",
       "a.toml:8: a cycle, in which each needs the next: ball -> b -> ball"},
      {"[[timeline]]", "[groups.g.nodes.n]\nuse = 'g'\n[[timeline]]",
       R"(a.toml:9: a cycle: group "g" is used inside itself)"},
      {"[[timeline]]", "[groups.unused.nodes.n]\nshape.tipe = 1\n[[timeline]]",
       R"(a.toml:9: unknown key "tipe" in shape; did you mean "type"?)"},
      {"color =", "texture = 'lost.png'\ncolor =", "a.toml:4: lost.png: no such file"},
      {"[values]", "version = 2\n[values]",
       "a.toml:1: the file is of a later version than 1: it needs a newer Sinew"},
  };
  for (const auto& [from, to, message] : cases)
    EXPECT_EQ(refuse(replaced(std::string(ball), from, to)), message);
  EXPECT_TRUE(refuse(replaced(std::string(ball), "at = 1", "at == 1")).starts_with("a.toml:9: "));
}

TEST_F(Scenes, AFileAsAnyEditorSavesItGivesTheSameWorld) {
  World clean = start(std::string(ball));
  std::string windows = "\xEF\xBB\xBF";
  std::string wide = "\xFF\xFE";
  std::string old_mac = "# A comment must not swallow the rest.\r";
  for (const char c : ball) {
    old_mac += c == '\n' ? '\r' : c;
    windows += c == '\n' ? " \r\n" : std::string(1, c);
    wide += {c, '\0'};
  }
  for (const std::string& text :
       {windows, wide, old_mac, replaced(std::string(ball), "[1,", "[1.0,")}) {
    World world = start(text);
    EXPECT_EQ(run_to(world, 2).checksum(), run_to(clean, 2).checksum());
  }
}

TEST_F(Scenes, PathsAreRelativeToTheFileAndMayHaveSpacesAccentsAndBackslashes) {
  folder.write("mes décors/ciel bleu.glsl", "\xEF\xBB\xBF// surface");
  const World world = start(R"(materials.sky.shader = 'mes décors\ciel bleu.glsl')");
  EXPECT_EQ(world.scene().shaders()[0]->source, "// surface");
}

TEST_F(Scenes, AnyValueCanBeOverridden) {
  const auto ball_after = [&](const std::string& change) {
    World world = start(std::string(ball), {change});
    return where(run_to(world, 1), "ball");
  };
  EXPECT_EQ(ball_after("values.speed=5"), Vec3(1, 5, 3));
  EXPECT_EQ(ball_after("speed=7*t"), Vec3(1, 7, 3));
  EXPECT_EQ(ball_after("nodes.ball.translate=[4, 5, 6]"), Vec3(4, 5, 6));
  EXPECT_EQ(ball_after("nodes.ball.translate[2]=9"), Vec3(1, 2, 9));
  EXPECT_EQ(ball_after("nodes.ball.translate.x=-t"), Vec3(-1, 2, 3));
  EXPECT_EQ(ball_after("nodes.ball.orbit.radius=1"), Vec3(1, 2, 4));
  EXPECT_EQ(show(start(std::string(ball), {"materials.rubber.color=#00f"}))
                .drawings.at(0)
                .look.material->color,
            Vec4(0, 0, 1, 1));
  EXPECT_TRUE(show(start(std::string(ball), {"timeline.0.at=0"})).drawings.empty());
}

TEST_F(Scenes, AFaultyOverrideIsNamed) {
  for (const auto& [change, cause] :
       {std::pair<std::string, std::string>("nodes.bal.scale=2",
                                            R"(no "bal" in nodes; did you mean "ball"?)"),
        {"nodes.ball.scal=2", R"(unknown key "scal" in ball; did you mean "scale"?)"},
        {"nodes.ball.translate.0=true",
         "translate must be a number, an expression in quotes or { keys = … }, not true"},
        {"timeline.3.at=2", R"(no item "3" in a list of 1, which count from 0)"},
        {"speed", "expected PATH=VALUE"}}) {
    EXPECT_EQ(refuse(std::string(ball), {change}),
              std::string("--set ").append(change).append(": ").append(cause));
  }
}

TEST_F(Scenes, AChangedByteGivesAnErrorOrAWorldThatRuns) {
  const auto starter =
      std::find_if(built_in_files().begin(), built_in_files().end(),
                   [](const BuiltInFile& file) { return file.scene == "starter"; });
  // The mannequin would take most of the time.
  std::string whole = replaced(std::string(starter->bytes), "model = {", "# {");
  whole = replaced(replaced(whole, "play = { node", "# {"), "play = { node", "# {");
  start(whole);
  for_all(1500, [&](Dice& dice) {
    constexpr std::string_view marks = "0123456789.-=\"[]{},(*/#\n tix";
    std::string text = whole;
    for (size_t left = Dice::count(1, 2); left > 0; --left)
      text[dice.index(text.size())] = marks[dice.index(marks.size())];
    const std::string file = folder.write("a.toml", text);
    const Result<Scene> scene = load_scene(file);
    if (!scene)
      return demand(std::string(scene.error().what()).starts_with(file + ':'),
                    "the error names the file");
    World world(scene.value());
    for (const Affine& matrix : show(run_to(world, 0.1)).matrices)
      demand(!glm::any(glm::isnan(matrix.translation())), "places are numbers");
  });
}

/// The fenced blocks of one language in one page of docs/.
std::vector<std::string> examples(const std::string& name, const std::string& language) {
  std::ifstream page(SINEW_SOURCE "/docs/" + name);
  std::vector<std::string> blocks;
  bool inside = false;
  for (std::string line; std::getline(page, line);) {
    if (inside && line != "```") blocks.back() += line + '\n';
    if (line.starts_with("```")) inside = line == "```" + language;
    if (line == "```" + language) blocks.emplace_back();
  }
  return blocks;
}

TEST_F(Scenes, EveryExampleOfTheManualLoadsAndRuns) {
  folder.write("stripes.glsl", examples("scenes.md", "glsl").at(0));
  for (const BuiltInFile& file : built_in_files()) {
    if (file.path.ends_with(".jpg")) folder.write(std::string(file.path), file.bytes);
  }
  std::vector<std::string> scenes;
  for (const auto& page : std::filesystem::directory_iterator(SINEW_SOURCE "/docs")) {
    for (const std::string& text : examples(page.path().filename(), "toml")) scenes.push_back(text);
  }
  EXPECT_GE(scenes.size(), 12U);
  for (const std::string& text : scenes) {
    ASSERT_EQ(refuse(text), "(it loaded)") << text;
    World world = start(text);
    EXPECT_FALSE(show(run_to(world, 5)).drawings.empty()) << text;
  }
}

TEST_F(Scenes, FogThatEndsBeforeItStartsAndAWindowsPathAreExplained) {
  EXPECT_CONTAINS(refuse("world = { fog = [9, 3] }"), "a.toml:1: ");
  EXPECT_CONTAINS(refuse("world = { fog = [3, 3] }"), "it must start before 3");
  EXPECT_CONTAINS(refuse(R"(nodes.a.model.file = "C:\models\hero.fbx")"), "single quotes");
}

TEST_F(Scenes, AMaterialIsBlinnPhongUnlessItHasThePhysicalKeys) {
  const World world = start(R"(materials = { old = { shininess = 9 }, new = { metallic = 0.5 } }
      nodes.a.shape = [{ type = "box", material = "old" }, { type = "sphere", material = "new" }])");
  show(world);
  EXPECT_EQ(frame.drawings.at(0).look.material->shading, Shading::blinn_phong);
  EXPECT_EQ(frame.drawings.at(1).look.material->shading, Shading::metallic_roughness);
  EXPECT_EQ(frame.drawings.at(1).look.material->metallic, 0.5F);
  EXPECT_CONTAINS(refuse("materials.a = { shininess = 9, roughness = 1 }"),
                  "either specular and shininess");
}

TEST_F(Scenes, ACapsuleKeepsSpringBonesOut) {
  const std::string scene = R"([nodes.a]
      model.file = "mannequin"
      model.speed = 0
      [nodes.a.constraints.arm]
      type = "spring_bones"
      joints = ["leftUpperArm", "leftLowerArm"]
      frequency = 0.2
      gravity = 1
      damping = 3
      colliders = [{ joint = "hips", to = "chest", radius = 0.3 }])";
  const auto gap = [](World world) {
    const Vec3 apart = where(run_to(world, 4), "a/leftLowerArm") - where(world, "a/hips");
    return glm::length(Vec2(apart.x, apart.z));
  };
  EXPECT_GT(gap(start(scene)), gap(start(replaced(scene, "0.3 }", "0 }"))) + 0.03F);
  EXPECT_CONTAINS(refuse("nodes.a.model = { file = 'mannequin', expressions = { happy = 1 } }"),
                  "which has none");
}

}  // namespace
}  // namespace sinew::test
