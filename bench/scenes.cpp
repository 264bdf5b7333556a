#include "scenes.hpp"

#include <fstream>

#include <fmt/core.h>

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
