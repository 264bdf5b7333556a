#include <gtest/gtest.h>

#include "formats/files.hpp"
#include "sinew/formats/load.hpp"
#include "sinew/formats/save.hpp"
#include "support/folder.hpp"
#include "support/threads.hpp"

namespace sinew::test {
namespace {

class FromMemory : public testing::Test {
 protected:
  /// Returns the files of the mannequin with one clip, by their names.
  static std::map<std::string, std::string> exported(const std::string& file,
                                                     const std::string& clip) {
    std::map<std::string, std::string> files;
    for (auto& [path, bytes] :
         export_library(load_library("mannequin", {}, {.only = {clip}}).value(), file)
             .value()
             .files)
      files[path.generic_string()] = std::move(bytes);
    return files;
  }
};

TEST_F(FromMemory, ACharacterAndItsClipsAreWhatTheSameFilesOnTheDiskGive) {
  std::map<std::string, std::string> files = exported("heroes/hero.gltf", "walk");
  files.merge(exported("kick.bvh", "kick"));
  files.merge(exported("jab.fbx", "jab"));
  ASSERT_TRUE(files.contains("heroes/hero.bin"));
  std::vector<std::string> asked;
  const FileReader others = [&](const std::string& path) {
    asked.push_back(path);
    return files.contains(path) ? std::optional(files[path]) : std::nullopt;
  };
  Character hero =
      load_character_from_memory({"heroes/hero.gltf", files["heroes/hero.gltf"]},
                                 {{"kick.bvh", files["kick.bvh"]}, {"jab.fbx", files["jab.fbx"]}},
                                 others, {.compile = {.parallel_for = on_threads(2)}})
          .value();
  EXPECT_EQ(asked, std::vector<std::string>{"heroes/hero.bin"});

  const Folder folder;
  for (const auto& [name, bytes] : files) folder.write(name, bytes);
  const Character from_disk =
      load_character(folder.path() / "heroes/hero.gltf",
                     {folder.path() / "kick.bvh", folder.path() / "jab.fbx"})
          .value();
  ASSERT_EQ(hero.clips.size(), 3U);
  hero.name = from_disk.name;
  hero.clip_info = from_disk.clip_info;
  EXPECT_TRUE(to_cooked(hero) == to_cooked(from_disk));
  EXPECT_EQ(load_character_from_memory({"cooked", to_cooked(hero)}).value().clips.size(), 3U);
}

TEST_F(FromMemory, TheDiskIsNeverRead) {
  const Folder folder;
  for (const auto& [name, bytes] : exported("hero.gltf", "walk")) folder.write(name, bytes);
  const std::string name = (folder.path() / "hero.gltf").string();
  EXPECT_CONTAINS(read_asset_from_memory({name, read_file(name)}).error().what(), "hero.bin");
  EXPECT_TRUE(read_asset(name));
}

TEST_F(FromMemory, FaultsNameTheFile) {
  EXPECT_CONTAINS(load_character_from_memory({"a.glb", ""}).error().what(), "a.glb: is empty");
  EXPECT_CONTAINS(load_character_from_memory({"", "x"}).error().what(), "needs a name");
  EXPECT_CONTAINS(load_character_from_memory({"a.fbx", "x"}, {{"./a.fbx", "y"}}).error().what(),
                  "two different files");
}

}  // namespace
}  // namespace sinew::test
