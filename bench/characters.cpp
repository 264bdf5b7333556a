#include "characters.hpp"

#include <benchmark/benchmark.h>

#include "sinew/constraints/surface.hpp"
#include "sinew/formats/load.hpp"
#include "sinew/math/random.hpp"
#include "sinew/motion/animator.hpp"
#include "sinew/runtime/hierarchy.hpp"
#include "sinew/runtime/sample.hpp"
#include "sinew/sinew.hpp"
#include "timing.hpp"

namespace sinew::bench {
namespace {

constexpr int ticks = 3600;

/// A minute of a key press every two thirds of a second, on average.
template <class Watch>
void play_minute(Animator& animator, MoveId first_action, Watch watch) {
  Random random;
  for (int t = 0; t < ticks; ++t) {
    if (const auto roll = static_cast<MoveId>(random.next() * 120); roll < 3)
      animator.queue(first_action + roll);
    animator.advance(tick_seconds);
    watch();
  }
}

/// A sheet with four influences and a morph on every vertex.
Character make_sheet(const Skeleton& skeleton, uint32_t side) {
  Model model;
  for (uint32_t j = 0; j < skeleton.size(); ++j) model.skin.push_back({j});
  Mesh& mesh = model.meshes.emplace_back();
  MorphTarget& target = mesh.targets.emplace_back();
  std::vector<Influence> influences;
  for (uint32_t v = 0; v < side * side; ++v) {
    mesh.positions.emplace_back(v % side, v / side, 0);
    mesh.normals.push_back(z_axis);
    for (uint32_t k = 0; k < 4; ++k)
      influences.push_back({v, static_cast<uint16_t>((v + k) % skeleton.size()), 1});
    if (v % side + 1 < side && v / side + 1 < side)
      mesh.indices.insert(mesh.indices.end(), {v, v + 1, v + side});
    target.vertices.push_back(v);
  }
  target.positions = target.normals = mesh.normals;
  set_influences(mesh, influences, 0);
  return {.skeleton = skeleton, .model = std::make_shared<Model>(std::move(model))};
}

}  // namespace

Figures time_animator(int repetitions) {
  const Character hero = load_character("mannequin").value();
  const MoveId jab = hero.clip_id("jab").value();
  const Animator fresh(
      hero,
      {.base = "walk", .moves = {{.name = "walk", .events = {{"step", 0}, {"step", 0.53F}}}}});

  std::vector<std::vector<ClipSample>> script;
  Animator rehearsal = fresh;
  play_minute(rehearsal, jab, [&] {
    const Animator::Status status = rehearsal.status();
    script.push_back({{status.playing.value_or(0), status.time, status.weight}});
    if (status.outgoing && !status.inertial)
      script.back().push_back({*status.outgoing,
                               hero.clips[*status.outgoing].duration() - 0.5F + status.time,
                               1 - status.weight});
  });

  Animator animator = fresh;
  LocalPose pose;
  Figures times = time_jobs({{"animator_ns", [&] { play_minute(animator = fresh, jab, [] {}); }},
                             {"sampling_ns",
                              [&] {
                                for (const std::vector<ClipSample>& layers : script)
                                  sample(hero.skeleton, hero.clips, layers, pose);
                              }}},
                            repetitions);
  for (auto& entry : times) entry.second /= ticks;
  times["overhead"] = times["animator_ns"] / times["sampling_ns"] - 1;
  return times;
}

Figures time_surface(int repetitions) {
  const Skeleton skeleton = load_character("mannequin").value().skeleton;
  ModelPose pose = to_model(skeleton, skeleton.rest_pose());
  pose.morph_weights = {0.5F};
  Jobs jobs;
  for (const auto& [name, side] : {std::pair("thousand_ns", 32U), {"million_ns", 1000U}}) {
    const SurfacePoint point =
        SurfacePoint::in_triangle(make_sheet(skeleton, side), side * side / 2, Vec3{1}).value();
    jobs[name] = [point, &pose] { benchmark::DoNotOptimize(evaluate(point, pose)); };
  }
  Figures times = time_jobs(jobs, repetitions);
  times["ratio"] = times["million_ns"] / times["thousand_ns"];
  return times;
}

Figures time_sampling(int repetitions) {
  const Character hero = load_character("mannequin").value();
  const Clip& clip = hero.clips[hero.clip_id("idle").value()];
  constexpr size_t frames = 18'000;
  const auto job = [&] {
    std::vector<Vec3> positions;
    positions.reserve(frames * hero.skeleton.size());
    LocalPose local;
    ModelPose model;
    for (size_t frame = 0; frame < frames; ++frame) {
      sample(hero.skeleton, clip, std::fmod(static_cast<float>(frame) / 30, clip.duration()),
             local);
      to_model(hero.skeleton, local, model);
      for (const Affine& joint : model.joints) positions.push_back(joint.translation());
    }
    benchmark::DoNotOptimize(positions);
  };
  return {{"ms", time_jobs({{"ns", job}}, repetitions)["ns"] / 1e6}};
}

}  // namespace sinew::bench
