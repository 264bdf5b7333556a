#include "posing.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <random>

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include "sinew/asset/compile.hpp"
#include "sinew/runtime/batch.hpp"
#include "sinew/runtime/hierarchy.hpp"
#include "sinew/runtime/sample.hpp"
#include "sinew/runtime/skinning.hpp"

namespace sinew::bench {
namespace {

class Sinew final : public Contender {
 public:
  Sinew(const Workload& workload, Character character, size_t characters, Flavour flavour)
      : character_(std::move(character)),
        skin_(workload.skin),
        flavour_(flavour),
        palettes_(characters * skin_.size()) {}

  void animate(std::span<const ClipSample> layers) override {
    if (palettes_.size() > skin_.size()) {
      return batch_.run({character_.skeleton, character_.clips, skin_, layers, palettes_},
                        flavour_);
    }
    sample(character_.skeleton, character_.clips, layers, local_, flavour_);
    to_model(character_.skeleton, local_, model_, flavour_);
    to_palette(skin_, model_, palettes_, flavour_);
  }

  Affine palette(size_t character, size_t joint) const override {
    return palettes_[character * skin_.size() + joint];
  }

  size_t clip_bytes() const override {
    size_t bytes = 0;
    for (const Clip& clip : character_.clips) bytes += clip.bytes();
    return bytes;
  }

 private:
  Character character_;
  std::vector<SkinEntry> skin_;
  Flavour flavour_;
  Batch batch_;
  LocalPose local_;
  ModelPose model_;
  std::vector<Affine> palettes_;
};

/// The palettes that the takes give before either library has compressed them.
std::vector<Affine> true_palettes(const Workload& workload, std::span<const ClipSample> layers) {
  const Skeleton& skeleton = workload.asset.skeleton;
  std::vector<ModelPose> poses;
  for (size_t i = 0; i < layers.size(); i += 2) {
    LocalPose a = evaluate(skeleton, workload.asset.takes[layers[i].clip], layers[i].time);
    const LocalPose b =
        evaluate(skeleton, workload.asset.takes[layers[i + 1].clip], layers[i + 1].time);
    blend(skeleton, std::array<WeightedPose, 2>{{{a, layers[i].weight}, {b, layers[i + 1].weight}}},
          a);
    poses.push_back(to_model(skeleton, a));
  }
  std::vector<Affine> palettes(poses.size() * workload.skin.size());
  to_palette(workload.skin, poses, palettes);
  return palettes;
}

auto palettes_of(const Contender& contender) {
  return
      [&contender](size_t character, size_t joint) { return contender.palette(character, joint); };
}

/// Adds `job` as "sinew", with the instruction set in use, and once more for each of the others.
void add_for_each_set(Jobs& jobs, const std::function<void(Flavour)>& job) {
  const std::string_view usual = instruction_set();
  for (const std::string_view set : instruction_sets()) {
    for (const Flavour flavour : {Flavour::fast, Flavour::exact}) {
      if (set != usual && flavour == Flavour::exact) continue;
      jobs[flavour == Flavour::exact ? "sinew_exact"
           : set == usual            ? "sinew"
                                     : fmt::format("sinew_{}", set)] = [=] {
        use_instruction_set(set);
        job(flavour);
        use_instruction_set(usual);
      };
    }
  }
}

/// Adds the cost of only writing so many bytes, and times all for each of `count` things.
Figures time_with_writing(Jobs jobs, size_t bytes, size_t count, int repetitions) {
  jobs["write"] = [out = std::vector<char>(bytes)]() mutable {
    std::memset(out.data(), 1, out.size());
    benchmark::DoNotOptimize(out.data());
  };
  const Figures times = time_jobs(jobs, repetitions);
  // Sinew is compared with the best that ozz did.
  double best_ozz = HUGE_VAL;
  for (const auto& [name, time] : times)
    best_ozz = name.starts_with("ozz") ? std::min(best_ozz, time) : best_ozz;
  Figures figures;
  for (const auto& [name, time] : times) {
    figures[name + "_ns"] = time / static_cast<double>(count);
    if (times.contains("ozz") && name.starts_with("sinew"))
      figures["ratio" + name.substr(5)] = best_ozz / time;
  }
  figures.try_emplace("ozz_ns", NAN);
  return figures;
}

}  // namespace

Matched::Matched(const Workload& workload) : character(compile(workload.asset).value()) {
  // Each clip by itself: a blend would average its error away.
  constexpr size_t moments = 4000;
  std::vector<ClipSample> layers = deal_layers(workload, moments);
  for (size_t i = 0; i < layers.size(); ++i) layers[i].weight = i % 4 == 0 || i % 4 == 3 ? 1 : 0;
  const std::vector<Affine> truth = true_palettes(workload, layers);
  const auto measure = [&](const std::string& name, Contender&& contender) {
    contender.animate(layers);
    figures[name + "_clip_bytes"] = static_cast<double>(contender.clip_bytes());
    return figures[name + "_error_mm"] = farthest_apart(
               workload.skin, moments, palettes_of(contender),
               [&](size_t c, size_t j) { return truth[c * workload.skin.size() + j]; });
  };
  const std::unique_ptr<Contender> ozz = make_ozz(workload, moments);
  const double allowed = ozz ? measure("ozz", std::move(*ozz)) : 0;
  for (int step = 0; ozz && step < 40; ++step) {
    const float tolerance =
        static_cast<float>(1.5e-3 * allowed * std::pow(0.92, step)) / character.size;
    character = compile(workload.asset, {}, {.tolerance = tolerance}).value();
    if (measure("sinew", Sinew(workload, character, moments, Flavour::fast)) <= allowed) return;
  }
  measure("sinew", Sinew(workload, character, moments, Flavour::fast));
}

Figures time_posing(const Workload& workload, const Matched& matched, size_t characters,
                    bool random, int repetitions) {
  Sinew fast(workload, matched.character, characters, Flavour::fast);
  Sinew exact(workload, matched.character, characters, Flavour::exact);
  const std::unique_ptr<Contender> ozz = make_ozz(workload, characters);
  const std::vector<ClipSample> start = deal_layers(workload, characters);
  const auto player = [&](Contender& contender) {
    return [&, layers = start, state = uint32_t{1}]() mutable {
      random ? scatter(workload, layers, state) : tick(workload, layers);
      contender.animate(layers);
    };
  };
  Jobs jobs;
  std::array<std::function<void()>, 2> flavours{player(exact), player(fast)};
  add_for_each_set(jobs, [&](Flavour flavour) { flavours[static_cast<size_t>(flavour)](); });
  Figures figures = matched.figures;
  if (ozz) {
    jobs["ozz"] = player(*ozz);
    // Two rotations half a turn apart may be blended either way round, so only the first clips
    // count.
    std::vector<ClipSample> checked = start;
    for (size_t i = 0; workload.asset.takes.size() > 2 && i < checked.size(); ++i)
      checked[i].weight = i % 2 == 0 ? 1 : 0;
    ozz->animate(checked);
    fast.animate(checked);
    // ozz's optimizer allows a millimetre at each joint of a chain.
    const double apart = figures["apart_mm"] =
        farthest_apart(workload.skin, characters, palettes_of(fast), palettes_of(*ozz));
    if (!(apart <= 10))
      throw Error(fmt::format("Sinew's and ozz's poses are {:.1f} mm apart", apart));
  }
  std::vector<std::unique_ptr<Contender>> seekers;
  for (const int milliseconds : {33, 100, 300}) {
    if (!ozz || !random) break;
    seekers.push_back(make_ozz(workload, characters,
                               {.iframe_interval = static_cast<float>(milliseconds) / 1000}));
    jobs[fmt::format("ozz_iframes_{}ms", milliseconds)] = player(*seekers.back());
  }
  figures.merge(time_with_writing(jobs, characters * workload.skin.size() * sizeof(Affine),
                                  characters, repetitions));
  return figures;
}

Figures time_skinning(const Workload& workload, int repetitions) {
  constexpr uint32_t vertices = 20'000;
  std::mt19937 random(1);
  std::uniform_real_distribution<float> share(0.1F, 1);
  Mesh mesh;
  std::vector<Influence> influences;
  const size_t joints = workload.skin.size();
  for (uint32_t v = 0; v < vertices; ++v) {
    const Vec3 position{share(random), share(random), share(random)};
    mesh.positions.push_back(position);
    mesh.normals.push_back(glm::normalize(mesh.positions.back()));
    // As in a real mesh, neighbours have neighbouring joints.
    for (size_t i = 0; i < 4; ++i)
      influences.push_back(
          {v, static_cast<uint16_t>((v * joints / vertices + 2 * i + random() % 2) % joints),
           share(random)});
  }
  set_influences(mesh, influences, 0);
  const std::vector<Affine> palette = true_palettes(workload, deal_layers(workload, 1));
  SkinnedMesh ours{mesh.positions, mesh.normals};
  std::vector<Vec3> theirs = mesh.positions;
  Jobs jobs;
  add_for_each_set(jobs, [&](Flavour flavour) {
    skin(mesh, {palette, {}, ours.positions, ours.normals}, flavour);
  });
  if (const std::function<void()> ozz = make_ozz_skinning(mesh, palette, theirs)) {
    (jobs["ozz"] = ozz)();
    jobs["sinew"]();
    if (!std::equal(theirs.begin(), theirs.end(), ours.positions.begin(),
                    [](Vec3 a, Vec3 b) { return glm::distance(a, b) < 1e-4F; }))
      throw Error("Sinew's and ozz's vertices differ");
  }
  return time_with_writing(jobs, size_t{2} * vertices * sizeof(Vec3), vertices, repetitions);
}

}  // namespace sinew::bench
