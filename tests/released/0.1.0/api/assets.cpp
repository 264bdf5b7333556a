#include <fstream>

#include "check.hpp"
#include "sinew/asset/asset.hpp"
#include "sinew/asset/bind.hpp"
#include "sinew/asset/compile.hpp"
#include "sinew/asset/take.hpp"
#include "sinew/formats/load.hpp"
#include "sinew/formats/save.hpp"
#include "sinew/mannequin/mannequin.hpp"

namespace released {
using namespace sinew;

void check_assets() {
  Track<Vec3> slide{Interpolation::linear, {0}, {Vec3{0}}, {}, {}};
  slide.add(1, x_axis);
  CHECK(!slide.empty() && near(slide.at(0.5F, Side::before), {0.5F, 0, 0}));
  const Take take{"slide",
                  1,
                  30,
                  {JointTracks{0, slide, {}, {}}},
                  {MorphTrack{0, {Interpolation::step, {0}, {1}}}}};
  const Asset asset{"pole", "made", 1, make_pole(), Model{}, {take}, {}};
  CHECK(evaluate(asset.skeleton, take, 1, Side::after).morph_weights()[0] == 1);

  std::ofstream("map.txt") << "base = base\ntip =  # left out\n";
  const std::vector<JointPair> map = read_joint_map("map.txt").value();
  CHECK(map.size() == 2 && map[1].from == "tip" && map[1].to.empty());
  CHECK(map[1].place == "map.txt:2");
  const CompileOptions options{1e-4F, Skinning::linear, {JointPair{"base", "base", "here"}}};
  const Character twice = compile(asset, std::span(&asset, 1), options).value();
  const Character thrice = add_clips(twice, std::span(&asset, 1)).value();
  CHECK(thrice.clips.size() == 3 && near(thrice.clip_info[2].travel, x_axis, 1e-3F));
  const BoundTakes bound = bind_takes(asset, twice, map).value();
  CHECK(bound.takes.size() == 1 && bound.warnings.empty() && bound.binding.method == "copied");
  CHECK(bound.binding.left_out == std::vector<std::string>{"tip"});
  CHECK(near(to_take(twice, 0).joints[0].translation.at(1), x_axis, 1e-3F));

  std::ofstream("pole.glb", std::ios::binary) << to_glb(twice);
  std::ofstream("pole.sinew", std::ios::binary) << to_cooked(twice, true);
  CHECK(cooked_size(twice, 0) < to_cooked(twice).size());
  CHECK(is_model_file("pole.glb") && !is_model_file("map.txt"));
  CHECK(read_asset("pole.glb", ReadOptions{true, 1, 30}).value().takes.size() == 2);
  std::vector<std::filesystem::path> read;
  const LoadOptions loading{options, 1, 30, &read};
  CHECK(load_character("pole.sinew", {"pole.glb"}, loading).value().clips.size() == 4);
  CHECK(read.size() == 2 && !load_character("absent.fbx"));
  CHECK(make_mannequin().skeleton.size() == 65 && read_asset(mannequin_name));
}

}  // namespace released
