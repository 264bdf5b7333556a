// Motion matching on the command line: what `info` says, recipes, scenes and cooked files.

#include "apps/program.hpp"
#include "sinew/formats/recipe.hpp"

namespace sinew::test {
namespace {

class Capture : public Program {
 protected:
  void SetUp() override {
    output("cp " SINEW_SOURCE "/tests/support/capture/* . && sinew bake stage.toml -o take.glb");
    folder.write("hero.toml", R"(character = "take.glb"
[clips.take]
ranges = [{ seconds = [5, 9], leave_out = true }, { seconds = [30, 50], tag = "tired", favour = 2 }]
)");
  }
  std::string checksum(const std::string& flags) const {
    return json("sinew simulate play.toml --seconds 6 --json " + flags + " | tail -1")["checksum"];
  }
};

TEST_F(Capture, InfoSaysWhatIsUsedAndACookedFileKeepsThat) {
  output("sinew convert hero.toml -o hero.sinew");
  folder.write("saved.toml", to_recipe(read_recipe(folder.path() / "hero.toml").value(),
                                       folder.path() / "saved.toml"));
  for (const std::string file : {"hero.toml", "saved.toml", "hero.sinew"}) {
    const auto locomotion = json("sinew info --json " + file)["locomotion"];
    EXPECT_EQ(locomotion["method"], "matching");
    const auto& ranges = locomotion["matching"]["ranges"];
    ASSERT_EQ(ranges.size(), 4U) << file;
    EXPECT_EQ(ranges[1]["left_out"], "the recipe says so");
    EXPECT_EQ(ranges[1]["to"], 9);
    EXPECT_EQ(ranges[3]["tag"], "tired");
    EXPECT_EQ(ranges[3]["favour"], 2);
  }
  const std::string text = output("sinew info hero.sinew");
  EXPECT_CONTAINS(text, "take: 0.0 to 5.0 s used; 5.0 to 9.0 s left out (the recipe says so)");
  EXPECT_CONTAINS(text, "to record next: a steady run forward");
  output("sed -i 's/.5, 9./[60, 70]/' hero.toml");
  EXPECT_CONTAINS(complaint(1, "sinew info hero.toml"), "the range from 60 s is outside clip");
}

TEST_F(Capture, ATakeKeepsTheTravelOfANodeThatTheCharacterLacks) {
  const auto travel = [&](const std::string& inputs) {
    const auto own = json("sinew info --json " + inputs)["clips"].back()["travel"];
    return std::hypot(own[0].get<double>(), own[2].get<double>());
  };
  EXPECT_GT(travel("take.glb"), 10);
  EXPECT_NEAR(travel("mannequin take.glb"), travel("take.glb"), 0.3);
}

TEST_F(Capture, ASceneStatesTheMethodTheSnapAndTheTags) {
  const std::string hero = "--set nodes.hero.model.file=hero.toml --set nodes.hero.locomotion.";
  const std::string usual = checksum(hero + "tags.tired=0");
  for (const char* change : {"tags.tired=1", "snap=1", "method=gaits"})
    EXPECT_NE(checksum(hero + change), usual) << change;
  EXPECT_CONTAINS(shell("sinew simulate play.toml --seconds 1").err, "plays by motion matching");
  EXPECT_CONTAINS(complaint(1, "sinew simulate play.toml " + hero + "tags.tierd=1"),
                  "did you mean \"tired\"");
}

}  // namespace
}  // namespace sinew::test
