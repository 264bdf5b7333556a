#include "clips.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "sinew/asset/compile.hpp"
#include "sinew/formats/load.hpp"
#include "sinew/mannequin/mannequin.hpp"
#include "sinew/runtime/hierarchy.hpp"
#include "sinew/runtime/sample.hpp"
#include "workload.hpp"

namespace sinew::bench {
namespace {

/// A take with its skeleton, and its true pose at each frame.
struct Source {
  Asset asset;
  float frame_rate;
  std::vector<LocalPose> frames;

  Source(const std::string& name, const Skeleton& skeleton, const Take& take)
      : asset{.name = name, .skeleton = skeleton, .takes = {take}},
        frame_rate(frame_rate_of(take)) {
    for (size_t f = 0; time_of(f) <= take.duration + 1e-4F; ++f)
      frames.push_back(evaluate(skeleton, take, time_of(f)));
  }

  float time_of(size_t frame) const { return static_cast<float>(frame) / frame_rate; }

  /// The farthest, in metres, that `play` puts a point 3 cm from a joint from its place at a frame.
  template <class Play>
  float error_of(Play play) const {
    float worst = 0;
    LocalPose local = asset.skeleton.rest_pose();
    for (size_t f = 0; f < frames.size(); ++f) {
      play(time_of(f), local);
      const ModelPose played = to_model(asset.skeleton, local);
      const ModelPose truth = to_model(asset.skeleton, frames[f]);
      for (size_t j = 0; j < asset.skeleton.size(); ++j) {
        for (const Vec3 axis : {x_axis, y_axis, z_axis}) {
          const Vec3 point = 0.03F * axis / glm::length(truth.joints[j].vector(axis));
          worst = worse(worst,
                        glm::distance(played.joints[j].point(point), truth.joints[j].point(point)));
        }
      }
    }
    return worst;
  }

  float error_of_clip(const Clip& clip) const {
    return error_of([&](float time, LocalPose& pose) { sample(asset.skeleton, clip, time, pose); });
  }

  /// Compiles it with the loosest tolerance that has no more than this error.
  Clip compile_within(float allowed, ClipLayout layout) const {
    const float size = compile({.skeleton = asset.skeleton}).value().size;
    for (int step = 0; step < 60; ++step) {
      const float tolerance = 3 * allowed * std::pow(0.93F, static_cast<float>(step)) / size;
      Clip clip = compile(asset, {}, {.tolerance = tolerance, .layout = layout}).value().clips[0];
      if (error_of_clip(clip) <= allowed) return clip;
    }
    throw Error(
        fmt::format("{} cannot be compiled to within {:.3f} mm", asset.name, allowed * 1000));
  }
};

std::vector<Source> load_sources(const std::filesystem::path& corpus) {
  std::vector<Source> sources;
  if (!std::filesystem::exists(corpus / "mixamo")) {
    const Asset mannequin = make_mannequin();
    for (const Take& take : mannequin.takes)
      sources.emplace_back(take.name, mannequin.skeleton, take);
    return sources;
  }
  for (const char* file :
       {"mixamo/clips/Dying.fbx", "mixamo/clips/Idle.fbx", "mixamo/clips/Jab Cross.fbx",
        "mixamo/clips/Kick.fbx", "mixamo/clips/Walking.fbx", "mixamo/characters/Samba Dancing.fbx",
        "locomotion/jog.fbx", "locomotion/walk.fbx", "bvh/pirouette.bvh", "bvh/walk_01.bvh"}) {
    const Asset asset = read_asset(corpus / file).value();
    const auto longest =
        std::max_element(asset.takes.begin(), asset.takes.end(),
                         [](const Take& a, const Take& b) { return a.duration < b.duration; });
    sources.emplace_back(std::filesystem::path(file).stem().string(), asset.skeleton, *longest);
  }
  return sources;
}

/// Returns a job that plays a clip on by a tick, round and round.
template <class Play>
std::function<void()> player(float duration, const Play& play) {
  return [duration, play, time = 0.0F]() mutable {
    time += 1.0F / 60;
    if (time > duration) time -= duration;
    play(time);
  };
}

Figures measure(const Source& source, int repetitions) {
  const Skeleton& skeleton = source.asset.skeleton;
  const float duration = source.asset.takes[0].duration;
  Figures figures;
  Jobs jobs;
  float allowed = 1e-4F;
  const std::unique_ptr<AclClip> acl = make_acl(skeleton, source.frames, source.frame_rate);
  if (acl) {
    allowed = source.error_of([&](float time, LocalPose& pose) {
      acl->sample(time);
      for (size_t j = 0; j < skeleton.size(); ++j) pose.set_joint(j, acl->joint(j));
    });
    if (!(allowed < 0.01F)) throw Error(source.asset.name + ": ACL's poses are wrong");
    figures = {{"acl_bytes", acl->bytes()}, {"acl_error_um", allowed * 1e6}};
    jobs["acl_ns"] = player(duration, [&](float time) { acl->sample(time); });
  }
  LocalPose pose;
  for (const ClipLayout layout : {ClipLayout::fast, ClipLayout::compact}) {
    const std::string name = layout == ClipLayout::fast ? "fast" : "compact";
    const Clip clip = source.compile_within(allowed, layout);
    figures[name + "_bytes"] = static_cast<double>(clip.bytes());
    figures[name + "_error_um"] = source.error_of_clip(clip) * 1e6;
    jobs[name + "_ns"] =
        player(duration, [&, clip](float time) { sample(skeleton, clip, time, pose); });
  }
  figures.merge(time_jobs(jobs, repetitions));
  for (const std::string name : {"fast", "compact"}) {
    if (!acl) break;
    figures[name + "_size_ratio"] = figures[name + "_bytes"] / figures["acl_bytes"];
    figures[name + "_speed_ratio"] = figures["acl_ns"] / figures[name + "_ns"];
  }
  return figures;
}

}  // namespace

Figures time_clips(const std::filesystem::path& corpus, int repetitions) {
  const std::vector<Source> sources = load_sources(corpus);
  // Each figure is a geometric mean, and the compact layout's ratios are given for each clip too.
  Figures figures;
  for (const Source& source : sources) {
    for (const auto& [name, value] : measure(source, repetitions)) {
      figures.try_emplace(name, 1).first->second *=
          std::pow(value, 1.0 / static_cast<double>(sources.size()));
      if (name.starts_with("compact") && name.ends_with("ratio"))
        figures[fmt::format("{}: {}", name, source.asset.name)] = value;
    }
  }
  return figures;
}

}  // namespace sinew::bench
