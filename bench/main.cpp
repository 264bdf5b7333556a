// Runs the benchmarks that are asked for, and prints their figures.

#include <algorithm>

#include <fmt/format.h>
#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

#include "actors.hpp"
#include "characters.hpp"
#include "clips.hpp"
#include "crowds.hpp"
#include "drawing.hpp"
#include "features.hpp"
#include "files.hpp"
#include "locomotion.hpp"
#include "matching.hpp"
#include "posing.hpp"
#include "ragdolls.hpp"
#include "retargeting.hpp"
#include "scenes.hpp"
#include "sinew/runtime/simd.hpp"

namespace sinew::bench {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

void print_table(const Json& report) {
  fmt::print("{}; {}\n", report["workload"].get<std::string>(),
             report["instruction_set"].get<std::string>());
  for (const auto& entry : report["cases"].items()) {
    fmt::print("\n{}\n", entry.key());
    for (const auto& field : entry.value().items()) {
      if (field.value().is_number())
        fmt::print("  {:40}{:12.2f}\n", field.key(), field.value().get<double>());
    }
  }
}

int run(int count, char** arguments) {
  // The corpus lies beside the checkout, and this program in the checkout's build folder.
  fs::path folder = fs::path(arguments[0]).parent_path() / "../../shared/corpus/locomotion";
  int repetitions = 15;
  Workload pair;
  std::optional<Matched> matched;
  const auto posing = [&](size_t characters, bool random) {
    return [&, characters, random] {
      return time_posing(pair, matched ? *matched : matched.emplace(pair), characters, random,
                         repetitions);
    };
  };
  const auto mixed = [&] {
    const Workload many = with_more_clips(pair, folder.parent_path());
    Figures figures = time_posing(many, Matched(many), 1000, false, repetitions);
    figures["clips"] = static_cast<double>(many.asset.takes.size());
    return figures;
  };
  // The slow ones get fewer turns.
  const auto few = [&] { return (repetitions + 2) / 3; };
  const std::vector<std::pair<std::string, std::function<Figures()>>> cases{
      {"actor_1000", [&] { return time_actors(pair, 1000, Extra::none, repetitions); }},
      {"actor_ik_1000", [&] { return time_actors(pair, 1000, Extra::ik, repetitions); }},
      {"actor_layers_1000", [&] { return time_actors(pair, 1000, Extra::layers, repetitions); }},
      {"actor_ik", [&] { return time_actors(pair, 1, Extra::ik, repetitions); }},
      {"actor_features", [&] { return time_features(repetitions); }},
      {"actor_levels", [&] { return time_levels(repetitions); }},
      {"actor_scaling", [&] { return time_actor_scaling(pair, repetitions); }},
      {"locomotion", [&] { return time_locomotion(actor_job(pair), repetitions); }},
      {"matching_search", [&] { return time_matching_search(folder / "..", few()); }},
      {"matching_crowd", [&] { return time_matching_crowd(folder / "..", repetitions); }},
      {"matching_build", [&] { return time_matching_build(folder / ".."); }},
      {"ragdoll_100", [&] { return time_ragdolls(few()); }},
      {"springs", [&] { return time_springs(pair, repetitions); }},
      {"clips", [&] { return time_clips(folder / "..", few()); }},
      {"single", posing(1, false)},
      {"crowd_1000", posing(1000, false)},
      {"crowd_10000", posing(10000, false)},
      {"random_1000", posing(1000, true)},
      {"mixed_1000", mixed},
      {"skinning", [&] { return time_skinning(pair, repetitions); }},
      {"animator", [&] { return time_animator(repetitions); }},
      {"sampling", [&] { return time_sampling(repetitions); }},
      {"surface", [&] { return time_surface(repetitions); }},
      {"scene", [&] { return time_scenes(few()); }},
      {"volumes", [&] { return time_volumes(repetitions); }},
      {"shared_clips", [&] { return time_shared_clips(folder / "../rigs/Knight.glb", few()); }},
      {"threads", [&] { return time_crowds(repetitions); }},
      {"drawing", [&] { return time_drawing(16 * repetitions); }},
      {"snapshot", [&] { return time_snapshot(repetitions); }},
      {"retargeting", [&] { return measure_retargeting(folder / ".."); }},
      {"files",
       [&] { return time_files(folder / "../mixamo/characters/Samba Dancing.fbx", few()); }}};

  bool json = false;
  std::vector<std::string> wanted;
  CLI::App app("Times Sinew, beside ozz-animation and ACL if it was built with them.",
               "sinew-bench");
  app.add_option("CASE", wanted, "Only these")->check(CLI::IsMember(cases));
  app.add_flag("--json", json, "Print JSON");
  app.add_option("--clips", folder,
                 "A folder with walk.fbx and jog.fbx; without one, the mannequin's clips")
      ->check(CLI::ExistingDirectory);
  app.add_option("--repetitions", repetitions,
                 "How many timings each figure is the fastest of (15)")
      ->check(CLI::PositiveNumber);
  CLI11_PARSE(app, count, arguments);

  pair = load_workload(folder);
  Json report{{"workload", pair.description},
              {"instruction_set", instruction_set()},
              {"cases", Json::object()}};
  for (const auto& [name, time] : cases) {
    if (wanted.empty() || std::find(wanted.begin(), wanted.end(), name) != wanted.end())
      report["cases"][name] = time();
  }
  json ? fmt::print("{}\n", report.dump(2)) : print_table(report);
  return 0;
}

}  // namespace
}  // namespace sinew::bench

int main(int count, char** arguments) try {
  return sinew::bench::run(count, arguments);
} catch (const std::exception& error) {
  std::fprintf(stderr, "sinew-bench: %s\n", error.what());
  return 1;
}
