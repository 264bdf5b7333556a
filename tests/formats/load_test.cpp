#include <gtest/gtest.h>

#include "formats/samples.hpp"
#include "support/property.hpp"

namespace sinew::test {
namespace {

std::vector<std::string> whole_files() {
  return {sample_fbx(), to_binary_fbx(sample_fbx(), 7400),
          to_glb(sample_gltf(), sample_gltf_buffer()),
          replaced(sample_gltf(), "data.bin",
                   "data:application/octet-stream;base64," + to_base64(sample_gltf_buffer()))};
}

TEST(Load, SaysWhatAFileIsWhenItIsNoModel) {
  const Folder folder;
  EXPECT_EQ(refusal((folder.path() / "lost.fbx").string()), "no such file");
  EXPECT_EQ(refusal(folder.write("a.fbx", "")), "is empty");
  EXPECT_CONTAINS(refusal(folder.write("a.fbx", "hello")), "is not in a known format");
  EXPECT_CONTAINS(refusal(folder.write("a.fbx", "version https://git-lfs.github.com/spec/v1\n")),
                  "Git LFS pointer");
  EXPECT_CONTAINS(refusal(folder.write("a.fbx", "PK\x03\x04....")), "zip");
  EXPECT_CONTAINS(refusal(folder.write("a.fbx", "\n<!DOCTYPE html>")), "web page");
}

TEST(Load, RefusesAFileThatIsCutShortAnywhere) {
  const Folder folder;
  for (const std::string& whole : whole_files()) {
    for (size_t size = 0; size < whole.size(); size += 7) {
      const std::string message = refusal(folder.write("cut", whole.substr(0, size)));
      ASSERT_FALSE(message.starts_with('('))
          << size << " of " << whole.substr(0, 20) << ": " << message;
      ASSERT_EQ(message.find('\n'), std::string::npos) << message;
    }
  }
}

TEST(Load, AChangedByteGivesAnErrorOrAUsablePose) {
  const Folder folder;
  const std::vector<std::string> files = whole_files();
  for_all(1500, [&](Dice& dice) {
    std::string bytes = files[dice.index(files.size())];
    for (size_t left = Dice::count(1, 3); left > 0; --left) {
      bytes[dice.index(bytes.size())] =
          static_cast<char>(dice.index(2) == 0 ? dice.index(256) : '0' + dice.index(10));
    }
    const std::string file = folder.write("changed", bytes);
    const Result<Character> character = load_character(file);
    if (!character)
      return demand(std::string(character.error().what()).starts_with(file),
                    "the error names the file");
    for (const Affine& joint :
         pose_of(character.value(), character.value().clips.empty() ? -1 : 0, 1).joints) {
      demand(!glm::any(glm::isnan(joint.translation())), "the pose is a number");
    }
  });
}

TEST(Load, AFolderStandsForItsModelsInOrderWithTheMeshAsTheCharacter) {
  const Folder folder;
  const std::string clip = replaced(sample_fbx(), R"(C: "OO",10,3)", "");
  folder.write("b jump.FBX", clip);
  folder.write("a walk.fbx", clip);
  folder.write("._a walk.fbx", "junk");
  folder.write("notes.txt", "junk");
  const std::string hero = folder.write("hero.fbx", sample_fbx());
  for (const Character& character :
       {load_character(folder.path()).value(), load_character(hero, {folder.path()}).value()}) {
    EXPECT_EQ(character.name, hero);
    ASSERT_EQ(character.clips.size(), 3U);
    EXPECT_EQ(character.clip_id("a walk").value(), 1U);
    EXPECT_EQ(character.clip_id("b jump").value(), 2U);
  }
}

}  // namespace
}  // namespace sinew::test
