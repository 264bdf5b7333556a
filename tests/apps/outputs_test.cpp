// What a command may replace, and what it must leave.

#include "apps/program.hpp"

namespace sinew::test {
namespace {

using Outputs = Program;

TEST_F(Outputs, ABufferTakesAnotherNameThanTheUsersFile) {
  folder.write("hero.bin", "precious");
  for (const std::string clip : {"walk", "run"}) {
    output("sinew convert mannequin -o hero.gltf --clip " + clip);
    EXPECT_EQ(folder.names(), (std::vector<std::string>{"hero.2.bin", "hero.bin", "hero.gltf"}));
    EXPECT_EQ(json("sinew info hero.gltf --json")["clips"][0]["take"], clip);
  }
  EXPECT_EQ(folder.read("hero.bin"), "precious");
}

TEST_F(Outputs, SplitReplacesOnlyItsOwnFiles) {
  folder.write("mocap/run.bvh", "precious");
  EXPECT_CONTAINS(complaint(1, "sinew convert mannequin --split --no-mesh -o mocap.bvh"),
                  "mocap/run.bvh: is already there");
  EXPECT_EQ(output("ls -A mocap; cat mocap/run.bvh"), "run.bvh\nprecious");

  output("rm mocap/run.bvh; sinew convert mannequin --split -o mocap.bvh");
  const std::string first = folder.read("mocap/run.bvh");
  output("sinew convert mannequin --split --clip walk --in-place -o mocap.bvh");
  output("sinew convert mannequin --split --in-place -o mocap.bvh");
  EXPECT_NE(folder.read("mocap/run.bvh"), first);
  // What the user has edited is the user's.
  output("echo >>mocap/run.bvh");
  EXPECT_CONTAINS(complaint(1, "sinew convert mannequin --split --no-mesh -o mocap.bvh"),
                  "run.bvh");
}

TEST_F(Outputs, AMapReplacesNeitherCorrectionsNorAClip) {
  output("sinew convert mannequin --clip walk -o stroll.glb; cp stroll.glb kick.glb");
  EXPECT_CONTAINS(complaint(1, "sinew info mannequin stroll.glb --write-map kick.glb"), "kick.glb");
  EXPECT_EQ(folder.read("kick.glb"), folder.read("stroll.glb"));

  output("sinew convert mannequin --clip walk -o stroll.bvh");
  output("sinew info mannequin stroll.bvh --write-map map.txt");
  output("sinew info mannequin stroll.glb --write-map map.txt");
  const std::string corrected = replaced(folder.read("map.txt"), "Head = Head", "Head =");
  folder.write("map.txt", corrected);
  EXPECT_CONTAINS(complaint(1, "sinew info mannequin stroll.glb --write-map map.txt"), "map.txt");
  EXPECT_EQ(folder.read("map.txt"), corrected);
}

TEST_F(Outputs, AReplacedFileKeepsItsModeAndItsLinks) {
  folder.write("assets/hero.glb", "old");
  output("chmod 600 assets/hero.glb; ln -s assets/hero.glb link.glb; ln -s assets/new.glb far.glb");
  output("sinew convert mannequin -o link.glb; sinew convert mannequin -o far.glb");
  EXPECT_EQ(output("readlink link.glb far.glb; stat -c %a assets/hero.glb"),
            "assets/hero.glb\nassets/new.glb\n600\n");
  EXPECT_TRUE(folder.read("assets/hero.glb").starts_with("glTF"));
  EXPECT_TRUE(folder.read("assets/new.glb").starts_with("glTF"));
  EXPECT_CONTAINS(complaint(1, "ln -s loop.glb loop.glb; sinew convert mannequin -o loop.glb"),
                  "loop.glb: cannot be written");
}

TEST_F(Outputs, FinishedFramesOutliveAnInterrupt) {
  EXPECT_EQ(shell("sinew render mannequin --size 64x48 --seconds 9000 -o f%04d.png & for i in "
                  "$(seq 300); do test -e f0002.png && break; sleep 0.1; done; kill $!; wait $!")
                .status,
            143);
  ASSERT_GE(folder.names().size(), 3U);
  EXPECT_EQ(folder.names()[0], "f0000.png");
}

}  // namespace
}  // namespace sinew::test
