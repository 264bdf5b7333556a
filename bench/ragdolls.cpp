#include "ragdolls.hpp"

#include <chrono>
#include <numeric>

#include "sinew/math/rotation.hpp"
#include "sinew/sinew.hpp"

namespace sinew::bench {
namespace {

constexpr size_t ragdoll_count = 100;
/// None has come to rest by the end of these.
constexpr int falling_ticks = 80;

class OwnRagdolls final : public FallingRagdolls {
 public:
  OwnRagdolls(std::span<const Actor> standing, std::span<const Vec3> added)
      : actors(standing.begin(), standing.end()) {
    ColliderList list;
    list.add_box(ragdoll_floor, {.origin = {0, -ragdoll_floor.y / 2, 0}});
    floor_ = Colliders(list);
    for (size_t a = 0; a < actors.size(); ++a) actors[a].collapse(added[a]);
  }
  void step() override { sinew::step(actors, tick_seconds, {.world = &floor_}); }
  WorldTransform space(size_t ragdoll, size_t body) const override {
    const WorldMatrix own =
        actors[ragdoll].joint(actors[ragdoll].description().ragdoll()[body].joint);
    return {own.origin, own.rotation()};
  }

  std::vector<Actor> actors;

 private:
  Colliders floor_;
};

/// Keeps the quickest time of each tick over several falls, and the largest errors.
struct FallRecord {
  std::array<double, falling_ticks> ticks{};
  double stretch = 0, depth = 0;

  void add(FallingRagdolls& all, std::span<const RagdollBody> bodies, size_t count) {
    for (int tick = 0; tick < falling_ticks; ++tick) {
      const auto start = std::chrono::steady_clock::now();
      all.step();
      const double took =
          std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start)
              .count() /
          static_cast<double>(count);
      ticks[tick] = ticks[tick] > 0 ? std::min(ticks[tick], took) : took;
      // By then, the joints between the bodies are limp, and the animation's own overlaps are gone.
      for (size_t r = 0; tick >= falling_ticks / 2 && r < count; ++r) measure(all, bodies, r);
    }
  }
  void measure(const FallingRagdolls& all, std::span<const RagdollBody> bodies, size_t ragdoll) {
    for (size_t b = 0; b < bodies.size(); ++b) {
      const RagdollBody& body = bodies[b];
      const WorldMatrix own = to_matrix(all.space(ragdoll, b));
      depth = std::max(depth, body.radius - std::min(own.point(body.from).y, own.point(body.to).y));
      if (b > 0)
        stretch = std::max(
            stretch,
            glm::distance(
                to_matrix(all.space(ragdoll, static_cast<size_t>(body.parent))).point(body.anchor),
                own.origin));
    }
  }
  double mean() const { return std::accumulate(ticks.begin(), ticks.end(), 0.0) / falling_ticks; }
};

}  // namespace

Figures time_ragdolls(int repetitions) {
  const ActorDescription description =
      ActorDescription::make(load_character("mannequin").value(),
                             {.animator = {.base = "run"}, .ragdoll = RagdollOptions{}})
          .value();
  std::vector<Actor> actors;
  std::vector<Vec3> added;
  for (size_t a = 0; a < ragdoll_count; ++a) {
    const auto n = static_cast<float>(a);
    // They are too far apart to meet.
    Actor& actor =
        actors.emplace_back(description, WorldTransform{{15 * static_cast<int>(a % 10) - 70, 0,
                                                         15 * static_cast<int>(a / 10) - 70}});
    actor.step(n / ragdoll_count);
    actor.step(tick_seconds);
    added.push_back(axis_angle(y_axis, 2.4F * n) * Vec3{0, 2, 2});
  }
  FallRecord own;
  FallRecord alone;
  FallRecord peer;
  std::optional<OwnRagdolls> all;
  for (int turn = 0; turn < repetitions; ++turn) {
    own.add(all.emplace(actors, added), description.ragdoll(), ragdoll_count);
    OwnRagdolls one({actors.data(), 1}, added);
    alone.add(one, description.ragdoll(), 1);
    if (const std::unique_ptr<FallingRagdolls> jolt = drop_in_jolt(actors, added))
      peer.add(*jolt, description.ragdoll(), ragdoll_count);
  }
  for (const Actor& actor : all.value().actors) {
    if (actor.ragdoll_phase() != RagdollPhase::falling)
      throw std::runtime_error("a ragdoll fell asleep");
  }
  for (int tick = 0; tick < 300; ++tick) all->step();
  const double resting = time_jobs({{"resting", [&] { all->step(); }}}, repetitions)["resting"];
  Figures figures{{"sinew_ns", own.mean()},
                  {"alone_ns", alone.mean()},
                  {"resting_ns", resting / ragdoll_count},
                  {"sinew_stretch_mm", 1e3 * own.stretch},
                  {"sinew_depth_mm", 1e3 * own.depth}};
  if (peer.mean() > 0)
    figures.merge(Figures{{"peer_ns", peer.mean()},
                          {"peer_stretch_mm", 1e3 * peer.stretch},
                          {"peer_depth_mm", 1e3 * peer.depth},
                          {"times_peer", peer.mean() / own.mean()}});
  return figures;
}

}  // namespace sinew::bench
