#include <gtest/gtest.h>

#include "formats/samples.hpp"
#include "sinew/runtime/hierarchy.hpp"
#include "sinew/runtime/sample.hpp"
#include "sinew/runtime/skinning.hpp"
#include "support/folder.hpp"
#include "support/property.hpp"

namespace sinew::test {
namespace {

/// With a byte order mark, CRLF, trailing blanks and empty lines.
std::string as_saved(const std::string& text) {
  std::string saved = "\xEF\xBB\xBF\r\n";
  for (const char c : text) saved += c == '\n' ? std::string(" \t\r\n\r\n") : std::string(1, c);
  return saved;
}

ModelPose at_end(const Character& character) {
  LocalPose local;
  sample(character.skeleton, character.clips.back(), 1e9F, local);
  return to_model(character.skeleton, local);
}

class Course : public testing::Test {
 protected:
  SampleFiles files = sample_course();

  Result<Character> load(const std::vector<std::string>& names) const {
    for (const auto& [name, text] : files) folder.write(name, text);
    std::vector<std::filesystem::path> paths;
    paths.reserve(names.size());
    for (const std::string& name : names) paths.push_back(folder.path() / name);
    return load_character(paths[0], {paths.begin() + 1, paths.end()}, {.unit = 2, .fps = 10});
  }
  void expect_bow(const std::vector<std::string>& names) const {
    const Character character = load(names).value();
    EXPECT_EQ(character.warnings, std::vector<std::string>{});
    EXPECT_FLOAT_EQ(character.clips.at(0).duration(), 0.1F);
    const std::vector<Vec3> positions = skin(*character.model, at_end(character))[0].positions;
    demand_near(positions[1], {-2, 2, 0}, 1e-3);
    demand_near(positions[2], {1, 3, 0}, 1e-3);
    demand_near(positions.back(), positions[2], 0, "a copy at a seam");
  }
  std::string refuse(const std::string& name, std::string_view from, std::string_view to) {
    const std::string kept = std::exchange(files[name], replaced(files[name], from, to));
    std::string message =
        load({"m.obj", name == "sparse.txt" ? name : "m_attachment.txt", "m_skel_bow.txt"})
            .error()
            .what();
    files[name] = kept;
    return message;
  }

  Folder folder;
};

TEST_F(Course, AnObjIsSkinnedByDenseOrSparseWeightsHoweverItWasSaved) {
  for (int pass = 0; pass < 2; ++pass) {
    expect_bow({"m.obj", "m_attachment.txt", "m_skel_bow.txt"});
    expect_bow({"m.obj", "m_skel_bow.txt", "sparse.txt"});
    expect_bow({"m.obj", "m_skel_bow.txt"});
    expect_bow({"input.txt"});
    expect_bow({""});
    for (auto& entry : files) entry.second = pass == 0 ? as_saved(entry.second) : entry.second;
  }
}

TEST_F(Course, AHierarchyBesideTheFramesGivesATreeAndAllowsAngles) {
  files.merge(sample_course_tree());
  expect_bow({"m.obj", "m_skel_local.txt"});
  const Character character = load({"input.txt"}).value();
  EXPECT_EQ(character.skeleton.joints()[1].name, "High bone");
  EXPECT_EQ(character.skeleton.parents()[1], 0);
  EXPECT_TRUE(character.clip_id("bow"));
}

TEST_F(Course, FaultsNameTheFileTheLineAndTheCause) {
  EXPECT_CONTAINS(refuse("m.obj", "3/1", "4/1"),
                  "m.obj:7: the face names vertex 4, but there are 3");
  EXPECT_CONTAINS(refuse("m_attachment.txt", "3 2", "4 2"),
                  "m_attachment.txt:2: it has weights for 4 vertices, but m.obj has 3");
  EXPECT_CONTAINS(refuse("m_attachment.txt", "0.5 0.5\n", ""),
                  "m_attachment.txt:4: the weights end after 2 of 3");
  EXPECT_CONTAINS(refuse("m_attachment.txt", "0 1\n", "0 1 0\n"),
                  "m_attachment.txt:4: expected 2 values");
  EXPECT_CONTAINS(refuse("sparse.txt", "1 1 1", "1 2 1"),
                  "sparse.txt:3: a bone must be a whole number from 0 to 1");
  EXPECT_CONTAINS(refuse("m_skel_bow.txt", "0.7071068", "nan"),
                  "m_skel_bow.txt:4: expected a number");
}

TEST(Obj, APropHasItsMaterialsAndKeepsItsEdges) {
  const Folder folder;
  folder.write("My Lib.MTL", "newmtl red paint\r\nKd 1 0 0\r\nd 0.5\r\n");
  const Asset prop =
      read_asset(folder.write("my lib.OBJ",
                              "mtllib my lib.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 0 1\n"
                              "f 1 4 5\nusemtl red paint\nf 1 2 3 4\n"))
          .value();
  const Mesh& mesh = prop.model.meshes.at(0);
  ASSERT_EQ(mesh.parts.size(), 2U);
  EXPECT_EQ(prop.model.materials[mesh.parts[1].material].color, Vec4(1, 0, 0, 0.5F));
  EXPECT_EQ(mesh.parts[1].index_count, 6U);
  EXPECT_EQ(mesh.normals[mesh.indices[0]], x_axis);
}

const std::string bvh = sample_bvh();

TEST(Bvh, EveryDialectGivesTheSamePose) {
  const Folder folder;
  std::string lower = bvh;
  for (char& c : lower) c = static_cast<char>(std::tolower(c));
  const std::string whole =
      replaced(replaced(bvh, "0 0 0 0 0 0 0 0 0 0", "0 0 0 0 0 0 -100 0 0 0"), "-50", "-150");
  for (const std::string& text :
       {bvh, as_saved(bvh), lower, whole, replaced(bvh, "Frames: 2", "Frames:7"), bvh + "1 2 3"}) {
    const Character character = load_character(folder.write("a.BVH", text)).value();
    EXPECT_CONTAINS(character.warnings.back(), "states no unit; assumed centimetres");
    EXPECT_FLOAT_EQ(character.clip_info.at(0).frame_rate, 20);
    // The hip turns the leg onto +X; the knee's Z turn then acts first, and its X turn does nothing
    // more.
    demand_near(at_end(character).joints.at(2).translation(), {1.6F, 1.2F, 0.3F}, 1e-3);
  }
  EXPECT_EQ(read_asset(folder.write("a.bvh", bvh)).value().skeleton.joints()[0].name, "Hip Bone");
  EXPECT_CONTAINS(
      read_asset(folder.write("a.bvh", replaced(bvh, "4 Ypos", "4 Wpos"))).error().what(),
      "a.bvh:8: expected a channel");
  EXPECT_CONTAINS(read_asset(folder.write("a.bvh", replaced(bvh, "-50", "1,5"))).error().what(),
                  "a.bvh:19: expected a number");
}

}  // namespace
}  // namespace sinew::test
