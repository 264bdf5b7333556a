// Other people's rigs, on the command line.

#include <fmt/format.h>

#include "apps/program.hpp"
#include "formats/images.hpp"
#include "sinew/asset/compile.hpp"
#include "sinew/formats/save.hpp"
#include "sinew/math/rotation.hpp"
#include "support/remodel.hpp"

namespace sinew::test {
namespace {

/// The number of bytes in which two pictures plainly differ.
size_t count_unlike(const std::string& a, const std::string& b) {
  const std::vector<uint8_t> first = decode_image(a).pixels;
  const std::vector<uint8_t> second = decode_image(b).pixels;
  size_t unlike = 0;
  for (size_t i = 0; i < first.size(); ++i) unlike += std::abs(first[i] - second[i]) > 40 ? 1 : 0;
  return unlike;
}

class OwnRig : public Program {
 protected:
  void save(const std::string& name, const Remodel& rig,
            const std::vector<std::string>& takes = {}) const {
    folder.write(name, to_glb(compile(rig.build(takes)).value()));
  }
  static Remodel game_rig() {
    Remodel rig;
    rig.prune("%Hand");
    rig.remove("Spine1");
    rig.rename("%Arm", "upper arm.%");
    return rig;
  }
};

TEST_F(OwnRig, InfoPrintsRolesAndHowWellAClipFits) {
  save("hero.glb", game_rig());
  const auto info = json("sinew info hero.glb mannequin --json");
  EXPECT_EQ(info["humanoid"]["leftUpperArm"], "upper arm.L");
  EXPECT_FALSE(info["humanoid"].contains("leftHand"));
  EXPECT_EQ(info["bindings"][0]["skin_driven"], 1);
  EXPECT_LT(info["bindings"][0]["stretch"], 1e-3);
  EXPECT_LT(info["bindings"][0]["stray_degrees"], 15);
  const std::string text = output("sinew info hero.glb mannequin");
  EXPECT_CONTAINS(text, "humanoid, facing +Z\n  hips: Hips\n");
  EXPECT_CONTAINS(text, "# drives 100% of the skin; bones keep their lengths to 0.0%");
}

TEST_F(OwnRig, AWrittenMapChangesNothingUntilItIsCorrected) {
  save("hero.glb", game_rig());
  save("a #1.glb", Remodel(), {"kick"});
  Remodel other;
  other.rename("%UpLeg", "thigh_%");
  save("b.glb", other, {"kick"});
  const std::string files = " hero.glb 'a #1.glb' b.glb ";
  output("sinew info" + files + "--write-map map.txt");
  const auto pose = [&](const std::string& flags) {
    return output("sinew pose" + files + "--time 0.4 " + flags);
  };
  EXPECT_EQ(pose("--clip 0 --map map.txt"), pose("--clip 0"));

  const std::string map = folder.read("map.txt");
  EXPECT_CONTAINS(map, "[a #1.glb]\n");
  folder.write("map.txt", replaced(map, "LeftForeArm = LeftForeArm", "LeftForeArm ="));
  EXPECT_NE(pose("--clip 0 --map map.txt"), pose("--clip 0"));
  EXPECT_EQ(pose("--clip 1 --map map.txt"), pose("--clip 1"));

  EXPECT_CONTAINS(complaint(1, "sinew info" + files + "--write-map b.glb"), "b.glb");
  complaint(2, "sinew info hero.glb --write-map alone.txt");
}

TEST_F(OwnRig, OneThatFacesBackwardIsSeenFromItsFrontAndTravelsForward) {
  Remodel rig;
  save("plain.glb", rig);
  rig.reshape([](Vec3 p) { return Vec3{-p.x, p.y, -p.z}; });
  Asset turned = rig.build();
  for (Vec3& normal : turned.model.meshes.at(0).normals) normal *= Vec3{-1, 1, -1};
  folder.write("turned.glb", to_glb(compile(turned).value()));
  for (const std::string name : {"plain", "turned"}) {
    folder.write(name + ".toml", "values.gone = 'hero.travel_z'\nnodes.hero.model = { file = '" +
                                     name + ".glb', clips = 'mannequin', play = 'walk' }");
  }
  EXPECT_LT(json("sinew pose turned.glb mannequin --clip walk --time 1 --json")["bounds"]["max"][2],
            0);
  EXPECT_GT(json("sinew simulate turned.toml --seconds 2 --json | tail -1")["values"]["gone"], 2);
  for (const std::string kind : {".glb", ".toml"}) {
    const auto draw = [&](const std::string& name) {
      output(fmt::format("sinew render {}{} --size 200x200 -o a.png", name, kind));
      return folder.read("a.png");
    };
    const std::string plain = draw("plain");
    EXPECT_LT(count_unlike(plain, draw("turned")), 300U) << kind;
  }
}

/// The mannequin with one take, whose hips are turned and moved so throughout.
Asset with_moved_take(const std::string& name, const Transform& by) {
  Asset asset = Remodel().build({name});
  JointTracks& hips = asset.takes[0].joints[0];
  for (Vec3& place : hips.translation.values) place = to_affine(by).point(place);
  for (Quat& rotation : hips.rotation.values) rotation = by.rotation * rotation;
  return asset;
}

TEST_F(OwnRig, ATakeThatStartsAwayAndTurnedFacesOneWayInPoseRenderAndConvert) {
  folder.write(
      "turned.glb",
      to_glb(compile(with_moved_take("idle", {{3, 0, 2}, axis_angle(y_axis, pi / 2)})).value()));
  save("plain.glb", Remodel(), {"idle"});
  output("sinew convert turned.glb -o converted.fbx");
  for (const std::string file : {"turned.glb", "converted.fbx"}) {
    const auto box = json("sinew pose " + file + " --clip 0 --json")["bounds"];
    EXPECT_LT(box["max"][0].get<float>() - box["min"][0].get<float>(),
              box["max"][2].get<float>() - box["min"][2].get<float>())
        << file;
  }
  const auto draw = [&](const std::string& file, const std::string& camera) {
    output("sinew render " + file + " --clip 0 --size 200x200 -o a.png --camera " + camera);
    return folder.read("a.png");
  };
  // It faces +X, so a camera there sees its front.
  const std::string seen = draw("turned.glb", "90,5");
  const size_t from_front = count_unlike(seen, draw("plain.glb", "0,5"));
  for (const char* camera : {"90,5", "180,5", "270,5"})
    EXPECT_LT(from_front, count_unlike(seen, draw("plain.glb", camera))) << camera;
}

TEST_F(OwnRig, OneWithZUpIsStoodUpAsACharacterAsAClipAndInWhatIsWritten) {
  const Quat z_up = axis_angle(x_axis, pi / 2);
  Remodel rig;
  rig.reshape([&](Vec3 place) { return z_up * place; });
  Asset asset = rig.build();
  asset.takes = Remodel().build({"walk"}).takes;
  for (JointTracks& tracks : asset.takes[0].joints) {
    for (Vec3& place : tracks.translation.values) place = z_up * place;
    for (Quat& rotation : tracks.rotation.values) rotation = z_up * rotation * glm::conjugate(z_up);
  }
  folder.write("z.glb", to_glb(compile(asset).value()));
  save("plain.glb", Remodel(), {"walk"});
  save("other.glb", game_rig());
  EXPECT_CONTAINS(shell("sinew convert z.glb -o out.glb").err, "stands along Z");
  EXPECT_EQ(shell("sinew info out.glb").err, "");
  const auto truth = json("sinew pose plain.glb --clip 0 --time 0.5 --json")["bounds"];
  for (const std::string files : {"z.glb", "out.glb", "other.glb z.glb"}) {
    const auto box = json("sinew pose " + files + " --clip 0 --time 0.5 --json")["bounds"];
    for (const auto& [end, axis] : {std::pair("min", 1), {"max", 1}, {"max", 2}})
      EXPECT_NEAR(box[end][axis].get<float>(), truth[end][axis].get<float>(), 0.03) << files;
  }
  EXPECT_GT(json("sinew pose z.glb --up y --json")["bounds"]["max"][2], 1.7);
}

TEST_F(OwnRig, AFileWhoseMeshesAreStrayHelpersShowsItsBonesAndKeepsThem) {
  Remodel rig;
  rig.add_node("Helper", Vec3{0});
  Asset asset = rig.build({"walk"});
  asset.model = {};
  Mesh& speck =
      asset.model.meshes.emplace_back(Mesh{.positions = {Vec3{0}, x_axis / 1e3F, z_axis / 1e3F},
                                           .normals = {y_axis, y_axis, y_axis},
                                           .file_vertex_count = 3,
                                           .indices = {0, 2, 1},
                                           .parts = {{0, 3, 0}}});
  set_influences(speck, {}, 0);
  asset.model.skin = {{static_cast<uint32_t>(rig.index("node Helper"))}};
  asset.model.materials.resize(1);
  folder.write("helper.sinew", to_cooked(compile(asset).value()));
  output("sinew render helper.sinew --size 200x200 -o helper.png");
  output("sinew convert helper.sinew -o out.glb");
  size_t bone_pixels = 0;
  const std::vector<uint8_t> pixels = decode_image(folder.read("helper.png")).pixels;
  for (size_t i = 0; i < pixels.size(); i += 4)
    bone_pixels += pixels[i] > pixels[i + 2] + 60 ? 1 : 0;
  EXPECT_GT(bone_pixels, 50U);
  for (const auto& joint :
       json("sinew info out.glb --json").at("joints").get<std::vector<nlohmann::json>>()) {
    if (rig.has(joint["name"])) {
      EXPECT_TRUE(joint["bone"]) << joint["name"];
    }
  }
  EXPECT_CONTAINS(shell("sinew info out.glb mannequin").err, "no mesh follows its body's bones");
}

TEST_F(OwnRig, WhatManyFilesHaveInCommonIsSaidOnceAndJsonKeepsEach) {
  save("hero.glb", Remodel(), {"walk"});
  output(
      "sinew convert hero.glb -o walk.bvh && mkdir takes && for i in 1 2 3 4 5 6 7 8 9; do cp "
      "walk.bvh takes/$i.bvh; done");
  const Outcome outcome = shell("sinew info hero.glb takes --json");
  EXPECT_EQ(outcome.err,
            "sinew: warning: 9 files, such as takes/1.bvh: states no unit; assumed centimetres\n");
  EXPECT_EQ(nlohmann::json::parse(outcome.out)["warnings"].size(), 9U);
}

}  // namespace
}  // namespace sinew::test
