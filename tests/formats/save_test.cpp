#include <gtest/gtest.h>

#include "cooked/cooked.hpp"
#include "formats/samples.hpp"
#include "sinew/formats/save.hpp"
#include "sinew/runtime/skinning.hpp"
#include "support/property.hpp"

namespace sinew::test {
namespace {

class Save : public testing::Test {
 protected:
  Character reread(const std::string& bytes) const {
    return load_character(folder.write("saved", bytes)).value();
  }

  void expect_plays_alike(const Character& saved, double tolerance) const {
    ASSERT_EQ(saved.clips.size(), sail.clips.size());
    for (int clip = -1; clip < static_cast<int>(sail.clips.size()); ++clip) {
      for (const float time : {0.0F, 1.3F, 2.99F, 3.0F}) {
        const SkinnedMesh expected = skin(*sail.model, pose_of(sail, clip, time)).at(0);
        const SkinnedMesh actual = skin(*saved.model, pose_of(saved, clip, time)).at(0);
        for (size_t v = 0; v < 3; ++v)
          demand_near(actual.positions.at(v), expected.positions[v], tolerance);
      }
    }
    EXPECT_EQ(saved.clip_id("swell").value(), 2U);
    EXPECT_EQ(saved.model->materials.at(0).color, sail.model->materials[0].color);
  }

  Folder folder;
  Character sail = reread(to_glb(sample_gltf(), sample_gltf_buffer()));
};

TEST_F(Save, AGlbKeepsStepsMorphsAndTheSkin) {
  expect_plays_alike(reread(sinew::to_glb(sail)), 1e-3);
}

TEST_F(Save, ACookedFileIsTheVeryCharacter) {
  const std::string bytes = to_cooked(sail);
  expect_plays_alike(reread(bytes), 0);
  EXPECT_EQ(to_cooked(reread(bytes)), bytes);
}

TEST_F(Save, CookedClipsOfEitherLayoutPlayTheSameBitsWithKeysOnFramesAndBetweenThem) {
  for (const ClipLayout layout : {ClipLayout::fast, ClipLayout::compact}) {
    const Character hero =
        load_character("mannequin", {}, {{.tolerance = 3e-5F, .layout = layout}}).value();
    const Character cooked = reread(to_cooked(hero));
    for (ClipId c = 0; c < hero.clips.size(); ++c) {
      const Clip& clip = hero.clips[c];
      ASSERT_EQ(cooked.clips.at(c).layout(), layout);
      ASSERT_EQ(cooked.clips.at(c).key_count(), clip.key_count());
      for (size_t k = 0; k < clip.key_count(); ++k) {
        ASSERT_TRUE(pose_of(cooked, static_cast<int>(c), clip.key_time(k)).joints ==
                    pose_of(hero, static_cast<int>(c), clip.key_time(k)).joints);
      }
    }
  }
}

TEST_F(Save, ACookedFileOfEachVersionStillOpens) {
  for (const std::string version : {"1", "2"})
    expect_plays_alike(
        load_character(SINEW_SOURCE "/tests/formats/sail-" + version + ".sinew").value(), 1e-3);
}

/// A cooked file with another version and body, and a header to match.
std::string with_body(std::string file, uint32_t version, const std::string& body) {
  const std::array<uint64_t, 3> header{version, body.size(), cooked::checksum(body)};
  return file.replace(8, std::string::npos, reinterpret_cast<const char*>(header.data()),
                      sizeof header) +
         body;
}

TEST_F(Save, ACookedFileKeepsRolesAndFacingAndVersion1FindsThem) {
  Character hero = load_character("mannequin").value();
  const Humanoid found = hero.humanoid;
  hero.humanoid.set(Role::jaw, 3);
  hero.forward = -x_axis;
  const std::string file = to_cooked(hero);
  EXPECT_EQ(reread(file).humanoid, hero.humanoid);
  EXPECT_EQ(reread(file).forward, -x_axis);

  const std::string body = file.substr(32);
  const size_t sections = body.rfind(std::string("\4\0\0\0\4\0\0\0body", 12));
  EXPECT_EQ(reread(with_body(file, 1, body.substr(0, sections))).humanoid, found);
  const std::string unknown("\5\0\0\0\3\0\0\0new\1\0\0\0?", 16);
  EXPECT_EQ(
      reread(with_body(file, 2, body.substr(0, sections) + unknown + body.substr(sections + 4)))
          .humanoid,
      hero.humanoid);
}

TEST_F(Save, ACookedCharacterTakesMoreClipsAndLendsItsOwn) {
  const std::string file = folder.write("sail.sinew", to_cooked(sail));
  const Character twice = load_character(file, {file}).value();
  ASSERT_EQ(twice.clips.size(), 6U);
  demand_near(pose_of(twice, 4, 2).joints[1], pose_of(sail, 1, 2).joints[1], 1e-3);
}

TEST_F(Save, ACookedFileWithAnyByteChangedOrMissingIsRefused) {
  const std::string whole = to_cooked(sail);
  for (size_t at = 0; at < whole.size(); ++at) {
    std::string changed = whole;
    changed[at] ^= 0x10;
    ASSERT_NE(refusal(folder.write("bad.sinew", changed))[0], '(') << at;
    ASSERT_NE(refusal(folder.write("bad.sinew", whole.substr(0, at)))[0], '(') << at;
  }
  std::string later = whole;
  later[8] = 99;
  EXPECT_CONTAINS(refusal(folder.write("bad.sinew", later)), "needs a newer Sinew");
}

}  // namespace
}  // namespace sinew::test
