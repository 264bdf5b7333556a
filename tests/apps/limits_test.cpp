#include <fmt/format.h>

#include "apps/program.hpp"
#include "formats/samples.hpp"

namespace sinew::test {
namespace {

std::string repeated(std::string_view text, int count) {
  std::string all;
  for (int i = 0; i < count; ++i) all += fmt::format(fmt::runtime(text), i, i + 1);
  return all;
}

class Limits : public Program {
 protected:
  Limits() { folder.write("data.bin", sample_gltf_buffer()); }

  /// With 1 GB of memory, which is too little for a sanitizer's shadow.
  std::string refusal(const std::string& name, const std::string& bytes) const {
#ifdef __SANITIZE_ADDRESS__
    const std::string cap;
#else
    const std::string cap = "ulimit -d 1000000; ";
#endif
    if (!bytes.empty()) folder.write(name, bytes);
    return complaint(1, cap + (name.ends_with(".toml") ? "sinew simulate " : "sinew info ") + name);
  }
};

TEST_F(Limits, AHugeFileIsNotRead) {
  output("truncate -s 3G huge.fbx");
  EXPECT_CONTAINS(refusal("huge.fbx", ""), "limit of 2000 MB");
}

TEST_F(Limits, AnArrayCannotInflateWithoutBound) {
  std::string fbx = to_binary_fbx(sample_fbx(), 7400);
  fbx.replace(fbx.find("KeyTimel") + 8, 4, "\xFF\xFF\xFF\x7F");
  EXPECT_CONTAINS(refusal("a.fbx", fbx), "inflates past the limit of 2000 MB");
}

TEST_F(Limits, Nesting) {
  EXPECT_CONTAINS(refusal("a.fbx", sample_fbx() + repeated("A: {{\n", 100'000)),
                  "limit of 64 levels");
  EXPECT_CONTAINS(refusal("a.gltf", R"({"asset": )" + std::string(100'000, '[')),
                  "limit of 64 levels");
  EXPECT_CONTAINS(refusal("a.toml", "nodes.a.use = 'g0'\n" +
                                        repeated("groups.g{}.nodes.a.use = 'g{}'\n", 5000)),
                  "limit of 64");
  EXPECT_CONTAINS(refusal("a.toml", "values.a = '" + std::string(100'000, '(') + "'"),
                  "limit of 2000 characters");
}

TEST_F(Limits, Joints) {
  EXPECT_CONTAINS(
      refusal("a.bvh", "HIERARCHY\nROOT a {\n" + repeated("JOINT j{} {{\nOFFSET 0 1 0\n", 100'000)),
      "limit of 65535 joints");
  EXPECT_CONTAINS(refusal("a.gltf", R"({"asset": {"version": "2.0"}, "nodes": [)" +
                                        repeated("{{}},", 70'000) + "{}]}"),
                  "limit of 65535 joints");
}

TEST_F(Limits, VerticesCountForEachInstance) {
  std::string gltf = replaced(sample_gltf(), R"("count": 3)", R"("count": 900000)");
  gltf = replaced(gltf, "[9, 9, 9]}", "[9, 9, 9]}" + repeated(R"(, {{"mesh": 0}})", 100));
  EXPECT_CONTAINS(refusal("a.gltf", replaced(gltf, R"("scenes": [{"nodes": [1, 2]}],)", "")),
                  "limit of 20000000 vertices");
  EXPECT_CONTAINS(refusal("a.fbx", replaced(sample_fbx(), "Vertices: *12", "Vertices: *90000000")),
                  "limit of 20000000 vertices");
}

TEST_F(Limits, Frames) {
  EXPECT_CONTAINS(refusal("a.fbx", replaced(sample_fbx(), "138558474000", "13855847400000000")),
                  "limit of 1000000 frames");
  folder.write("a.bvh", replaced(sample_bvh(), "Frames: 2", "Frames: 4000000000"));
  EXPECT_CONTAINS(shell("sinew info a.bvh").err, "but has 2");
  EXPECT_CONTAINS(refusal("a.fbx", replaced(sample_fbx(), "138558474000", "1385584740000000")),
                  "limit of 1000000 keys");
  EXPECT_CONTAINS(refusal("a.bvh",
                          "HIERARCHY\nROOT a {\nOFFSET 0 1 0\nCHANNELS 1 Xrotation\n}\n"
                          "MOTION\nFrames: 2000\nFrame Time: 1000\n" +
                              repeated("{}\n", 2000)),
                  "limit of 1000000 seconds");
  EXPECT_CONTAINS(refusal("a.bvh", sample_bvh() + repeated("0\n", 1'000'001)),
                  "limit of 1000000 keys");
}

TEST_F(Limits, GroupsAreCountedBeforeTheyAreWrittenOut) {
  const std::string twice = "groups.g{0}.nodes = {{ a.use = 'g{1}', b.use = 'g{1}' }}\n";
  EXPECT_CONTAINS(
      refusal("a.toml", "nodes.a.use = 'g0'\ngroups.g60.nodes.a = {}\n" + repeated(twice, 60)),
      "limit of 2000000 nodes");
  EXPECT_CONTAINS(
      refusal("a.toml", "nodes.a = { use = 'g', repeat = 9999 }\ngroups.g.nodes.a.repeat = 9999"),
      "limit of 2000000 nodes");
}

TEST_F(Limits, Pictures) {
  folder.write("a.png", sample_png().replace(16, 4, std::string("\0\1\0\0", 4)));
  EXPECT_CONTAINS(refusal("a.toml", "materials.a.texture = 'a.png'"), "limit of 16384 pixels");
  EXPECT_CONTAINS(complaint(2, "sinew render mannequin --size 99999x99999 -o b.png"), "to 8192");
}

TEST_F(Limits, AModelCannotCopyAnotherFileIntoAnOutput) {
  folder.write("model/buffer.gltf", replaced(sample_gltf(), "data.bin", "../data.bin"));
  folder.write("model/link.gltf", sample_gltf());
  output("ln -s ../data.bin model/data.bin");
  for (const char* line :
       {"sinew convert model/buffer.gltf -o a.glb", "sinew web model/link.gltf -o site"})
    EXPECT_CONTAINS(complaint(1, line), "outside the model's folder");

  folder.write("secret.png", "top secret");
  folder.write("a.gltf", replaced(sample_gltf(), "0.25, 1]}}],",
                                  R"(0.25, 1], "baseColorTexture": {"index": 0}}}],
    "textures": [{"source": 0}], "images": [{"uri": "secret.png"}],)"));
  EXPECT_CONTAINS(shell("sinew convert a.gltf -o a.glb").err, "is not a PNG");
  EXPECT_EQ(folder.read("a.glb").find("top secret"), std::string::npos);
}

TEST_F(Limits, AWriteThatFailsLeavesTheOldFileAndNoOther) {
  for (const std::string line :
       {"convert mannequin -o old.glb", "convert mannequin -o old.sinew",
        "bake starter --seconds 1 -o old.glb", "render starter -o old.png"}) {
    const std::string name = line.substr(line.rfind(' ') + 1);
    folder.write(name, "precious");
    const std::vector<std::string> before = folder.names();
    EXPECT_CONTAINS(complaint(1, "ulimit -f 8; MESA_SHADER_CACHE_DISABLE=true sinew " + line),
                    name + ": cannot be written");
    EXPECT_EQ(folder.read(name), "precious");
    EXPECT_EQ(folder.names(), before);
  }
}

TEST_F(Limits, AFullOrClosedOutputEndsTheRun) {
  EXPECT_CONTAINS(complaint(1, "sinew info mannequin --json >/dev/full"), "No space left");
  EXPECT_CONTAINS(output("timeout 60 sinew simulate starter --seconds 80000 --json | head -n 1"),
                  "\"tick\":1,");
}

}  // namespace
}  // namespace sinew::test
