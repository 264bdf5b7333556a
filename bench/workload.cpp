#include "workload.hpp"

#include <random>

#include <fmt/core.h>

#include "sinew/asset/bind.hpp"
#include "sinew/formats/load.hpp"
#include "sinew/mannequin/mannequin.hpp"
#include "sinew/runtime/hierarchy.hpp"

namespace sinew::bench {
namespace {

Skeleton from_hips_down(const Asset& asset) {
  const std::optional<size_t> hips = asset.skeleton.find("Hips");
  if (!hips) throw Error(asset.name + ": has no joint \"Hips\"");
  // The joints are in depth-first order, so those under the hips follow them.
  const int first = static_cast<int>(*hips);
  std::vector<Joint> joints;
  for (Joint joint : asset.skeleton.joints().subspan(*hips)) {
    if (!joints.empty() && joint.parent < first) break;
    joint.parent = joints.empty() ? no_parent : joint.parent - first;
    joint.bone = true;
    joints.push_back(joint);
  }
  return Skeleton(joints);
}

}  // namespace

Workload load_workload(const std::filesystem::path& folder) {
  Workload workload;
  Asset& asset = workload.asset;
  if (std::filesystem::exists(folder / "walk.fbx")) {
    for (const char* name : {"walk.fbx", "jog.fbx"}) {
      const Asset file = read_asset(folder / name).value();
      if (asset.takes.empty()) asset.skeleton = from_hips_down(file);
      asset.takes.push_back(bind_takes(file, {.skeleton = asset.skeleton}).value().takes.at(0));
    }
    workload.description = "walk.fbx and jog.fbx";
  } else {
    const Asset mannequin = make_mannequin();
    asset.skeleton = mannequin.skeleton;
    asset.takes = {mannequin.takes[1], mannequin.takes[2]};
    workload.description = "the mannequin's walk and run";
  }
  workload.description += fmt::format(", {} joints", asset.skeleton.size());
  const ModelPose rest = to_model(asset.skeleton, asset.skeleton.rest_pose());
  for (uint32_t j = 0; j < rest.joints.size(); ++j)
    workload.skin.push_back({j, inverse(rest.joints[j])});
  return workload;
}

std::vector<Layer> deal_layers(const Workload& workload, size_t characters) {
  std::mt19937 random(1);
  std::uniform_real_distribution<float> fraction(0.01F, 0.99F);
  std::vector<Layer> layers;
  for (size_t c = 0; c < characters; ++c) {
    const float weight = fraction(random);
    for (const ClipId clip : {0, 1}) {
      layers.push_back({clip, fraction(random) * workload.asset.takes[clip].duration,
                        clip == 0 ? weight : 1 - weight});
    }
  }
  return layers;
}

void tick(const Workload& workload, std::span<Layer> layers) {
  for (Layer& layer : layers) {
    const float duration = workload.asset.takes[layer.clip].duration;
    layer.time += 1.0F / 60;
    if (layer.time > duration) layer.time -= duration;
  }
}

}  // namespace sinew::bench
