#include "locomotion.hpp"

#include "ramblers.hpp"

namespace sinew::bench {

Figures time_locomotion(const std::function<void()>& actor_tick, int repetitions) {
  const LocomotionDescription description =
      make_playable(load_character("mannequin").value()).value();
  Ramblers small(description, {});
  Ramblers large(description, {.triangles = 1e6});
  Figures figures = time_jobs({{"actor_ns", actor_tick},
                               {"thousand_triangles_ns", [&] { small.tick(); }},
                               {"million_triangles_ns", [&] { large.tick(); }}},
                              repetitions);
  for (auto& entry : figures) entry.second /= Ramblers::count;
  figures["over_actor"] = figures["thousand_triangles_ns"] / figures["actor_ns"];
  figures["million_over_thousand"] =
      figures["million_triangles_ns"] / figures["thousand_triangles_ns"];
  return figures;
}

}  // namespace sinew::bench
