#include "scenes.hpp"

#include <fstream>

#include <fmt/format.h>

#include "sinew/formats/load.hpp"
#include "sinew/scene/world.hpp"
#include "timing.hpp"

namespace sinew::bench {
namespace {

/// Every node is written out, with a shape, in a tree of four children each. Half of them swing.
void write_scene(const std::filesystem::path& file, int nodes) {
  std::ofstream out(file);
  for (int n = 0; n < nodes; ++n) {
    out << fmt::format("[nodes.n{}]\ntranslate = [{}, 1, 0.5]\n", n, n % 4)
        << "shape = { type = \"box\", size = 0.2 }\n";
    if (n > 0) out << fmt::format("parent = \"n{}\"\n", (n - 1) / 4);
    if (n % 2 == 0) out << fmt::format("rotate = [0, \"30*sin(4*t + {})\", 0]\n", n);
  }
}

}  // namespace

Figures time_scenes(int repetitions) {
  const ScratchFolder folder;
  Jobs jobs;
  for (const int nodes : {10'000, 100'000}) {
    const std::filesystem::path file = folder.path / fmt::format("{}.toml", nodes);
    write_scene(file, nodes);
    jobs[fmt::format("load_{}_ms", nodes)] = [file] { load_scene(file).value(); };
    jobs[fmt::format("step_{}_ms", nodes)] = [world = World(load_scene(file).value())]() mutable {
      world.step();
    };
  }
  Figures times = time_jobs(jobs, repetitions);
  for (auto& entry : times) entry.second /= 1e6;
  for (const std::string job : {"load", "step"})
    times[job + "_ratio"] = times[job + "_100000_ms"] / times[job + "_10000_ms"];
  return times;
}

Figures time_volumes(int repetitions) {
  const ScratchFolder folder;
  Jobs jobs;
  for (const int count : {1'000, 10'000, 40'000}) {
    // They wander on a grid, at the same density whatever their number, and often touch.
    std::ofstream(folder.path / "a.toml") << fmt::format(R"toml([nodes.balls]
      repeat = {0}
      translate = ["i % {1} + 0.4 * sin(3 * t + i)", 0, "floor(i / {1}) + 0.4 * cos(2 * t + 2 * i)"]
      volume = {{ radius = 0.3, tag = "ball", meets.ball = "touch" }})toml",
                                                         count, std::round(std::sqrt(count)));
    jobs[fmt::format("step_{}_ms", count)] =
        [world = World(load_scene(folder.path / "a.toml").value())]() mutable { world.step(); };
  }
  Figures times = time_jobs(jobs, repetitions);
  for (auto& entry : times) entry.second /= 1e6;
  times["ratio"] = times["step_10000_ms"] / times["step_1000_ms"];
  return times;
}

Figures time_shared_clips(const std::filesystem::path& model, int repetitions) {
  const ScratchFolder folder;
  const std::string file =
      std::filesystem::exists(model) ? std::filesystem::absolute(model).string() : "mannequin";
  const size_t clips = load_character(file).value().clips.size();
  Jobs jobs;
  for (const size_t nodes : {1U, 40U}) {
    const std::filesystem::path scene = folder.path / fmt::format("{}.toml", nodes);
    std::ofstream out(scene);
    for (size_t n = 0; n < nodes; ++n)
      out << fmt::format("nodes.n{}.model = {{ file = '{}', play = {} }}\n", n, file, n % clips);
    jobs[fmt::format("load_{}_ms", nodes)] = [scene] { World(load_scene(scene).value()).step(); };
  }
  Figures times = time_jobs(jobs, repetitions);
  for (auto& entry : times) entry.second /= 1e6;
  times["ratio"] = times["load_40_ms"] / times["load_1_ms"];
  times["clips"] = static_cast<double>(clips);
  return times;
}

Figures time_snapshot(int repetitions) {
  World world(load_scene("arena").value());
  // In the thick of a game: the spheres are on, and he jabs and kicks.
  const auto play = [](World& game) {
    const KeyEvent key{game.tick() == 0 ? 3 : game.tick() / 40 % 3};
    game.step({&key, game.tick() % 40 == 0 ? 1U : 0U});
  };
  while (world.tick() < 300) play(world);
  constexpr int steps = 120;
  Snapshot start;
  world.save(start);
  Snapshot snapshot;
  Figures figures = time_jobs({{"save_and_restore_ns",
                                [&] {
                                  world.save(snapshot);
                                  world.restore(snapshot).value();
                                }},
                               {"step_ns",
                                [&] {
                                  world.restore(start).value();
                                  for (int s = 0; s < steps; ++s) play(world);
                                }}},
                              repetitions);
  figures["step_ns"] /= steps;
  figures["ratio"] = figures["save_and_restore_ns"] / figures["step_ns"];
  figures["bytes"] = static_cast<double>(start.size());
  return figures;
}

}  // namespace sinew::bench
