#include "features.hpp"

#include "sinew/actor/actor.hpp"
#include "sinew/asset/compile.hpp"
#include "sinew/mannequin/mannequin.hpp"
#include "sinew/math/random.hpp"
#include "workload.hpp"

namespace sinew::bench {
namespace {

struct Features {
  std::optional<float> look_weight;
  bool layer = false;
  bool feet = false;
  std::optional<LevelChoice> levels;
};

/// Returns a job that steps mannequins who walk, each at a pace and a place of its own.
std::function<void()> walkers(const Character& hero, size_t count, const Features& features) {
  ActorOptions options{.animator = {.base = "walk"}};
  if (features.look_weight)
    options.constraints.push_back({"look", LookAtConstraint{}, *features.look_weight});
  if (features.feet) options.constraints.push_back({"feet", FeetConstraint{}});
  if (features.layer) {
    options.animator.moves = {{.name = "guard", .clips = {{"jab"}}, .layer = "arms"}};
    options.animator.layers = {{.name = "arms", .mask = {{"chest"}}, .base = "guard"}};
  }
  std::vector<Actor> actors(count, Actor(ActorDescription::make(hero, options).value()));
  Random random;
  for (Actor& actor : actors) {
    actor.teleport({{200 * random.next() - 100, 0, 200 * random.next() - 100}});
    actor.set_speed(static_cast<float>(0.8 + 0.4 * random.next()));
    if (features.look_weight) actor.set_target(0, {1e6 * (random.next() - 0.5), 2, 1e6});
  }
  actors[0].teleport({});
  actors[0].set_speed(1);
  const auto ripples = [](const WorldPoint& at) {
    return WorldGround{0.1 * std::abs(at.x - std::floor(at.x) - 0.5)};
  };
  std::function<void()> job = [=, actors = std::move(actors),
                               palettes =
                                   std::vector<Affine>(count * hero.model->skin.size())]() mutable {
    // The viewer walks with them.
    if (features.levels)
      choose_levels(actors, {actors[0].placement().origin, features.levels->budget});
    step(actors, tick_seconds, {.ground = ripples, .palettes = palettes});
  };
  for (int tick = 0; tick < 60; ++tick) job();
  return job;
}

/// Gives each job's time for one actor, and that over the time of the one called `base`.
Figures compare(const Jobs& jobs, size_t count, const std::string& base, int repetitions) {
  const Figures times = time_jobs(jobs, repetitions);
  Figures figures;
  for (const auto& [name, time] : times) {
    figures[name + "_ns"] = time / static_cast<double>(count);
    if (name != base) figures[name + "_ratio"] = time / times.at(base);
  }
  return figures;
}

}  // namespace

Figures time_features(int repetitions) {
  constexpr size_t count = 1000;
  const Character hero = compile(make_mannequin()).value();
  Jobs jobs;
  jobs["plain"] = walkers(hero, count, {});
  jobs["idle_look"] = walkers(hero, count, {.look_weight = 0});
  jobs["look"] = walkers(hero, count, {.look_weight = 1});
  jobs["layer"] = walkers(hero, count, {.layer = true});
  jobs["feet_look"] = walkers(hero, count, {.look_weight = 1, .feet = true});
  return compare(jobs, count, "plain", repetitions);
}

Figures time_levels(int repetitions) {
  constexpr size_t count = 10'000;
  const Character hero = compile(make_mannequin()).value();
  Jobs jobs;
  jobs["whole"] = walkers(hero, count, {.look_weight = 1, .feet = true});
  jobs["by_distance"] =
      walkers(hero, count, {.look_weight = 1, .feet = true, .levels = LevelChoice{}});
  jobs["budget_2500"] =
      walkers(hero, count, {.look_weight = 1, .feet = true, .levels = LevelChoice{.budget = 2500}});
  return compare(jobs, count, "whole", repetitions);
}

}  // namespace sinew::bench
