#include "workload.hpp"

#include <random>

#include <fmt/format.h>

#include "formats/files.hpp"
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

Workload with_more_clips(Workload workload, const std::filesystem::path& corpus) {
  std::vector<Take>& takes = workload.asset.takes;
  const Character rig{.skeleton = workload.asset.skeleton};
  for (const char* folder : {"locomotion", "mixamo/clips", "bvh"}) {
    for (const std::filesystem::path& file : list_folder(corpus / folder)) {
      if (file.stem() == "walk" || file.stem() == "jog" || !is_model_file(file)) continue;
      const Result<BoundTakes> bound = bind_takes(read_asset(file).value(), rig);
      if (bound) takes.insert(takes.end(), bound.value().takes.begin(), bound.value().takes.end());
    }
  }
  std::erase_if(takes, [](const Take& take) { return take.duration < 0.5F; });
  for (size_t original = 0; takes.size() < 20; ++original) {
    Take slower = takes[original];
    slower.duration *= 1.25F;
    for (JointTracks& joint : slower.joints) {
      for (auto* times : {&joint.translation.times, &joint.rotation.times, &joint.scale.times}) {
        for (float& time : *times) time *= 1.25F;
      }
    }
    takes.push_back(std::move(slower));
  }
  return workload;
}

std::vector<ClipSample> deal_layers(const Workload& workload, size_t characters) {
  std::mt19937 random(1);
  std::uniform_real_distribution<float> fraction(0.01F, 0.99F);
  std::vector<ClipSample> layers;
  for (size_t c = 0; c < characters; ++c) {
    const float weight = fraction(random);
    const auto clips = static_cast<ClipId>(workload.asset.takes.size());
    const ClipId first = clips > 2 ? random() % clips : 0;
    for (const ClipId clip :
         {first, static_cast<ClipId>((first + 1 + random() % (clips - 1)) % clips)}) {
      layers.push_back({clip, fraction(random) * workload.asset.takes[clip].duration,
                        clip == first ? weight : 1 - weight});
    }
  }
  return layers;
}

void scatter(const Workload& workload, std::span<ClipSample> layers, uint32_t& state) {
  for (ClipSample& layer : layers) {
    state = state * 1664525 + 1013904223;
    layer.time =
        static_cast<float>(state >> 8) * 0x1p-24F * workload.asset.takes[layer.clip].duration;
  }
}

void tick(const Workload& workload, std::span<ClipSample> layers) {
  for (ClipSample& layer : layers) {
    const float duration = workload.asset.takes[layer.clip].duration;
    layer.time += 1.0F / 60;
    if (layer.time > duration) layer.time -= duration;
  }
}

}  // namespace sinew::bench
