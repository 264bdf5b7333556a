// What the window and the page share: rewinding, reloading, and the camera.

#include <gtest/gtest.h>

#include "apps/show/clip_list.hpp"
#include "apps/show/history.hpp"
#include "apps/show/transport.hpp"
#include "sinew/formats/save.hpp"
#include "support/folder.hpp"
#include "support/property.hpp"

namespace sinew::test {
namespace {

class Shown : public testing::Test {
 protected:
  static std::unique_ptr<app::Show> open(const std::string& input) {
    return app::open_show({.inputs = {{input}}}, app::Purpose::window);
  }
  static uint64_t checksum(app::Show& show) { return show.history()->world().checksum(); }

  const std::string text = R"(world.horizon = "#102030"
values.pushes = 0
keys.j.hold = "pushes"
nodes.hero.model = { file = "hero.sinew", play = "walk" }
nodes.box = { shape = { type = "box", color = "#ff0000" }, translate = ["pushes", 0, 0] }
)";
  Folder folder;
  const std::string model =
      folder.write("hero.sinew", to_cooked(load_character("mannequin").value()));
  const std::string file = folder.write("a.toml", text);
  Frame frame;
};

TEST_F(Shown, AKeyAfterARewindErasesNothingUntilItPlaysOn) {
  const auto show = open(file);
  show->advance_to(3);
  const uint64_t end = checksum(*show);
  show->seek(1);
  show->key("j", true);
  EXPECT_EQ(show->timeline().length, 3);
  show->seek(1);
  show->seek(3);
  EXPECT_EQ(checksum(*show), end);
  show->seek(1);
  show->key("j", true);
  show->advance_to(1.5);
  EXPECT_EQ(show->timeline().length, 1.5);
  EXPECT_EQ(show->history()->world().value(0), 1);
}

TEST_F(Shown, ARecordingReplaysTheSlidersAndSoDoesAReload) {
  const auto show = open(file);
  for (const double time : {0.5, 1.0}) {
    show->advance_to(time);
    show->history()->set_value(0, time / 3);
  }
  show->advance_to(2);
  World replayed(show->history()->world().scene());
  const Recording recording =
      Recording::load(folder.write("run.txt", show->history()->recording()), replayed.scene())
          .value();
  while (replayed.tick() < show->history()->world().tick()) replayed.replay(recording);
  EXPECT_EQ(replayed.value(0), 1.0 / 3);
  EXPECT_EQ(replayed.checksum(), checksum(*show));

  folder.write("a.toml", text + "nodes.other = {}");
  show->reload(nullptr);
  while (show->catching_up()) show->fill(frame, 1);
  EXPECT_EQ(show->history()->world().value(0), 1.0 / 3);
}

TEST_F(Shown, NewLooksKeepTheModelsAndTheWholePast) {
  const auto show = open(file);
  show->advance_to(3);
  const uint64_t end = checksum(*show);
  show->seek(1);
  show->fill(frame, 1);
  const std::shared_ptr<const Model> before = show->subjects()[0].character->model;
  folder.write("a.toml", "# Red.\n" + replaced(replaced(text, "#102030", "#ff0000"),
                                               "\"#ff0000\" }", "\"#00ff00\" }"));
  show->reload(nullptr);
  show->fill(frame, 1);
  EXPECT_EQ(frame.atmosphere.horizon, Vec3(1, 0, 0));
  EXPECT_EQ(show->subjects()[0].character->model, before);
  EXPECT_EQ(show->timeline().length, 3);
  show->seek(3);
  EXPECT_EQ(checksum(*show), end);

  folder.write("hero.sinew",
               to_cooked(load_character("mannequin", {}, {.only = {"walk"}}).value()));
  show->reload(nullptr);
  while (show->catching_up()) show->fill(frame, 1);
  show->fill(frame, 1);
  EXPECT_EQ(show->subjects()[0].character->clips.size(), 1U);
}

TEST_F(Shown, ASavedFileIsTheOnlyOneThatIsReadAgain) {
  const auto cooked = [](const char* clip) {
    return to_cooked(load_character("mannequin", {}, {.only = {clip}}).value());
  };
  const auto picture = [](char width) { return std::string("P6 ") + width + " 1 255 abcdef"; };
  folder.write("friend.sinew", cooked("run"));
  folder.write("one.ppm", picture('1'));
  folder.write("two.ppm", picture('1'));
  folder.write("a.toml", text + R"(nodes.friend.model.file = "friend.sinew"
nodes.walker = { model.file = "hero.sinew", locomotion = {} }
materials = { one.texture = "one.ppm", two.texture = "two.ppm" }
nodes.cards.shape = [{ type = "box", material = "one" }, { type = "box", material = "two" }]
)");
  const auto show = open(file);
  const auto reload = [&] {
    show->reload(nullptr);
    do show->fill(frame, 1);
    while (show->catching_up());
  };
  const auto character = [&](size_t subject) { return show->subjects()[subject].character; };
  const auto texture = [&](size_t card) {
    std::vector<std::shared_ptr<const Image>> images;
    for (const Frame::Drawing& drawing : frame.drawings) {
      if (drawing.look.material != nullptr) images.push_back(drawing.look.material->texture.image);
    }
    return images.at(card);
  };
  show->advance_to(2);
  reload();
  const std::array characters{character(0), character(2)};
  const auto images = std::array{texture(0), texture(1)};

  folder.write("friend.sinew", cooked("jab"));
  reload();
  EXPECT_EQ(character(1)->clip_info[0].name, "jab");
  EXPECT_EQ((std::array{character(0), character(2)}), characters);
  EXPECT_EQ((std::array{texture(0), texture(1)}), images);

  // A new picture is a change of looks, which keeps what lies ahead on the timeline.
  show->seek(1);
  folder.write("two.ppm", picture('2') + "g");
  reload();
  EXPECT_EQ(texture(0), images[0]);
  EXPECT_EQ(texture(1)->width, 2);
  EXPECT_EQ(show->timeline().length, 2);
}

TEST_F(Shown, ACrowdInNewLooksIsDrawnAsIfItHadAlwaysHadThem) {
  const std::string crowd =
      R"(nodes.people.model = { file = "hero.sinew", play = "walk", color = "#ff0000" }
nodes.people.crowd = { count = 5, place = ["i", 0, 0], phase = "i / 7" }
)";
  const auto show = open(folder.write("a.toml", crowd));
  show->advance_to(1);
  show->fill(frame, 1);
  folder.write("a.toml", replaced(crowd, "#ff0000", "#0000ff"));
  show->reload(nullptr);
  EXPECT_FALSE(show->catching_up());
  const auto straight = open(file);
  Frame expected;
  for (const auto& [one, picture] : {std::pair(show.get(), &frame), {straight.get(), &expected}}) {
    one->advance_to(2);
    one->fill(*picture, 1);
  }
  EXPECT_EQ(checksum(*show), checksum(*straight));
  ASSERT_EQ(frame.drawings.size(), 5U);
  EXPECT_EQ(frame.drawings[4].look.tint, Vec4(0, 0, 1, 1));
  EXPECT_EQ(frame.matrices.back().translation(), expected.matrices.back().translation());
}

TEST_F(Shown, OnlyAChangeToTheSimulationIsPlayedAgain) {
  const std::string scene = R"(materials = { a.color = "#ff0000", b.color = "#00ff00" }
groups.lamp.nodes.bulb.light = { type = "point", intensity = 2 }
nodes.lamp.use = "lamp"
nodes.sign.text = { content = "Hello", size = 0.25 }
nodes.ball.shape = { type = "sphere", material = "a", size = 3 }
nodes.wall = { solid = true, shape = { type = "box", opacity = 0.75, size = 4 } }
nodes.light = { translate = [5, 0, 0] }
)";
  const auto simulation = [&](const std::string& toml) {
    return app::simulation_of(app::open_scene(folder.write("a.toml", toml), {}));
  };
  const auto restyles = [&](const std::string& from, const std::string& to) {
    return simulation(replaced(scene, from, to)) == simulation(scene);
  };
  EXPECT_TRUE(restyles("intensity = 2", "intensity = 9, range = 3"));
  EXPECT_TRUE(restyles(R"("Hello", size = 0.25)", R"("Goodbye")"));
  EXPECT_TRUE(restyles(R"("sphere", material = "a", size = 3)", R"("cone", material = "b")"));
  EXPECT_TRUE(restyles("0.75", "0.5"));
  EXPECT_FALSE(restyles("size = 4", "size = 6"));
  EXPECT_FALSE(restyles("[5, 0, 0]", "[6, 0, 0]"));
  EXPECT_FALSE(restyles("Hello", "{ball.y}"));
}

TEST_F(Shown, ANewSimulationCatchesUpWithAllTheKeysMeanwhile) {
  const std::string trailing =
      replaced(text, "keys.j", "values.slow = { follow = 'pushes', half_life = 900 }\nkeys.j");
  const auto show = open(file);
  show->advance_to(4000);
  folder.write("a.toml", trailing);
  show->reload(nullptr);
  show->key("j", true);
  show->advance_to(4001);
  while (show->catching_up()) show->fill(frame, 1);
  const auto straight = open(file);
  straight->advance_to(4000);
  straight->key("j", true);
  straight->advance_to(4001);
  EXPECT_EQ(checksum(*show), checksum(*straight));
}

TEST_F(Shown, AStrikesReachHasEveryTickOfItsWindowAtAnyFrameRate) {
  const auto kick = [](double frame_seconds) {
    const auto show = open("arena");
    show->history()->reach() = app::StrikeReach{};
    show->key("k", true);
    for (int n = 1; n * frame_seconds <= 4; ++n) show->advance_to(n * frame_seconds);
    std::vector<float> heights;
    for (const auto& strike : show->history()->reach().value().strikes()) {
      for (const Capsule& place : strike.places) heights.push_back(place.a.y);
    }
    show->seek(0);
    EXPECT_TRUE(show->history()->reach().value().strikes().empty());
    return heights;
  };
  const std::vector<float> heights = kick(1.0 / 64);
  ASSERT_GT(heights.size(), 5U);
  EXPECT_GT(*std::max_element(heights.begin(), heights.end()), 1.2);
  EXPECT_EQ(kick(2), heights);
}

TEST_F(Shown, TheMouseCannotTakeTheCameraUnderTheFloor) {
  for (const char* input : {"mannequin", "fishing"}) {
    const auto show = open(input);
    show->orbit({0.3F, -3}, 0.5F);
    show->fill(frame, 1);
    EXPECT_GT(frame.camera.position.y, 0) << input;
  }
}

TEST_F(Shown, AClipThatIsPickedWhilePausedShowsItsOwnPose) {
  const auto show = open("mannequin");
  show->advance_to(0.5);
  app::Transport{.paused = true}.pick(*show, [&] { show->play(2); });
  const auto alone =
      app::open_show({.inputs = {{"mannequin"}}, .clips = {"2"}}, app::Purpose::window);
  EXPECT_EQ(show->subjects()[0].pose.joints, alone->subjects()[0].pose.joints);
}

TEST_F(Shown, AListOfClipsIsARecipeForTheSameLibrary) {
  const std::string given =
      folder.write("given.toml",
                   "character = 'hero.sinew'\nadd = ['mannequin']\n[clips.run]\nmirror = "
                   "true\ntrim = [0.1, 0.4]");
  const Recipe list = app::list_clips({&given, 1}, {});
  const std::string saved =
      folder.write("in/saved.toml", to_recipe(list, folder.path() / "in/saved.toml"));
  const Character before = load_character(given).value();
  const Character after = load_character(saved).value();
  ASSERT_EQ(list.clips.size(), before.clips.size());
  ASSERT_EQ(after.clips.size(), before.clips.size());
  for (size_t c = 0; c < before.clips.size(); ++c) {
    EXPECT_EQ(after.clip_info[c].name, before.clip_info[c].name);
    EXPECT_EQ(after.clips[c].duration(), before.clips[c].duration());
    EXPECT_LT(glm::distance(after.clip_info[c].travel, before.clip_info[c].travel), 1e-3F);
  }
}

TEST_F(Shown, AListOfClipsKeepsTheOptionsThatItsFilesWereLoadedWith) {
  const std::filesystem::path array = folder.path() / "joints.npy";
  save_library(load_library("mannequin").value(), array, {.clip = 1, .layout = ArrayLayout::h36m})
      .value();
  const std::vector<std::string> inputs{model, array.string()};
  LoadOptions options{.fps = 30, .layout = ArrayLayout::h36m};
  options.edit.clean = true;
  const Recipe saved =
      read_recipe(folder.write("saved.toml", to_recipe(app::list_clips(inputs, options),
                                                       folder.path() / "saved.toml")))
          .value();
  ASSERT_EQ(saved.clips.back().name, "joints");
  EXPECT_EQ(saved.clips.back().layout, ArrayLayout::h36m);
  EXPECT_EQ(saved.clips.back().fps, 30);
  for (const ClipRecipe& clip : saved.clips) EXPECT_TRUE(clip.edit.clean) << clip.name;
}

}  // namespace
}  // namespace sinew::test
