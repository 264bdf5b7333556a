#include "crowds.hpp"

#include <numeric>

#include <fmt/format.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include "sinew/sinew.hpp"

namespace sinew::bench {
namespace {

/// Each member is somewhere between a walk and a run.
struct Throng {
  Throng(const Repertoire& moves, const CrowdRig& rig, size_t count)
      : crowd(moves, count), all(count), palettes(count * rig.model.skin.size()) {
    std::iota(all.begin(), all.end(), 0);
    for (size_t m = 0; m < count; ++m) {
      crowd.set_value(m, 0, static_cast<float>(1 + m % 9) / 10);
      crowd.start(m, static_cast<float>(m % 97) / 50);
    }
  }

  Crowd crowd;
  std::vector<uint32_t> all;
  std::vector<Affine> palettes;
};

}  // namespace

Figures time_crowds(int repetitions) {
  const Character hero = load_character("mannequin").value();
  const Move go{.name = "go", .clips = {{"walk", {0, 0}}, {"run", {1, 0}}}, .by = {"pace", ""}};
  const Repertoire moves =
      Repertoire::make(hero, {.base = "go", .values = {{"pace"}}, .moves = {go}}).value();
  const CrowdRig rig(moves, *hero.model);
  tbb::task_arena arena(2);
  const ParallelFor two = [&](size_t count, const std::function<void(size_t)>& work) {
    arena.execute([&] { tbb::parallel_for(size_t{0}, count, work); });
  };

  Figures figures;
  for (const size_t count : {1000, 10'000, 100'000}) {
    const double before = heap_bytes();
    Throng throng(moves, rig, count);
    const auto members = static_cast<double>(count);
    figures[fmt::format("{}_bytes_each", count)] = (heap_bytes() - before) / members;
    const auto frame = [&](const ParallelFor& threads) {
      throng.crowd.advance(1.0F / 60, {}, threads);
      throng.crowd.pose(rig, throng.all, throng.palettes, threads);
    };
    Figures times =
        time_jobs({{"one", [&] { frame({}); }}, {"two", [&] { frame(two); }}}, repetitions);
    figures[fmt::format("{}_ns_each", count)] = times["one"] / members;
    figures[fmt::format("{}_two_threads", count)] = times["one"] / times["two"];
  }
  return figures;
}

}  // namespace sinew::bench
