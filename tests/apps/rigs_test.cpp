// Other people's rigs, on the command line.

#include <fmt/format.h>

#include "apps/program.hpp"
#include "formats/images.hpp"
#include "sinew/asset/compile.hpp"
#include "sinew/formats/save.hpp"
#include "support/remodel.hpp"

namespace sinew::test {
namespace {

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
      return decode_image(folder.read("a.png")).pixels;
    };
    const std::vector<uint8_t> plain = draw("plain");
    const std::vector<uint8_t> seen = draw("turned");
    size_t unlike = 0;
    for (size_t i = 0; i < plain.size(); ++i) unlike += std::abs(plain[i] - seen[i]) > 40 ? 1 : 0;
    EXPECT_LT(unlike, 300U) << kind;
  }
}

}  // namespace
}  // namespace sinew::test
