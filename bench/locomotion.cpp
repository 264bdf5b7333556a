#include "locomotion.hpp"

#include "sinew/math/random.hpp"
#include "sinew/math/rotation.hpp"
#include "sinew/sinew.hpp"

namespace sinew::bench {
namespace {

constexpr size_t walker_count = 1000;

/// Hills on a square of 200 m, with about that many triangles.
Colliders make_hills(double triangles) {
  const auto cells = static_cast<uint32_t>(std::ceil(std::sqrt(triangles / 2)));
  std::vector<Vec3> corners;
  std::vector<uint32_t> indices;
  for (uint32_t row = 0; row <= cells; ++row) {
    for (uint32_t column = 0; column <= cells; ++column) {
      const Vec2 at = Vec2{column, row} * (200.0F / static_cast<float>(cells)) - 100.0F;
      const auto own = static_cast<uint32_t>(corners.size());
      corners.emplace_back(at.x, 2 * std::sin(at.x / 11) * std::cos(at.y / 13), at.y);
      if (row > 0 && column > 0)
        indices.insert(indices.end(),
                       {own, own - cells - 1, own - cells - 2, own, own - cells - 2, own - 1});
    }
  }
  ColliderList list;
  list.add_mesh(corners, indices);
  return Colliders(std::move(list));
}

/// Each walker changes its velocity about once a second, and one change in ten is with a jump.
class Ramblers {
 public:
  Ramblers(const LocomotionDescription& description, double triangles)
      : hills_(make_hills(triangles)),
        inputs_(walker_count),
        palettes_(walker_count * description.actor().character().model->skin.size()) {
    walkers_.reserve(walker_count);
    for (size_t w = 0; w < walker_count; ++w) {
      const WorldPoint above{number(160) - 80, 9, number(160) - 80};
      walkers_.emplace_back(description,
                            WorldTransform{hills_.ray(above, -20.0F * y_axis).value().point});
    }
    for (int t = 0; t < 120; ++t) tick();
  }

  void tick() {
    for (size_t w = 0; w < walker_count; ++w) {
      const Locomotion& walker = walkers_[w];
      if (number(60) < 1) {
        const Vec3 way =
            axis_angle(y_axis, number(2 * pi)) * z_axis - Vec3{walker.capsule().position} / 90.0F;
        inputs_[w] = {normalize_or(way, z_axis) * number(5), {}, number(10) < 1};
      }
    }
    step(walkers_, inputs_, hills_, tick_seconds, {.palettes = palettes_});
  }

 private:
  float number(float max) { return static_cast<float>(random_.next()) * max; }

  Colliders hills_;
  Random random_;
  std::vector<Locomotion> walkers_;
  std::vector<LocomotionInput> inputs_;
  std::vector<Affine> palettes_;
};

}  // namespace

Figures time_locomotion(const std::function<void()>& actor_tick, int repetitions) {
  const LocomotionDescription description =
      make_playable(load_character("mannequin").value()).value();
  Ramblers small(description, 1e3);
  Ramblers large(description, 1e6);
  Figures figures = time_jobs({{"actor_ns", actor_tick},
                               {"thousand_triangles_ns", [&] { small.tick(); }},
                               {"million_triangles_ns", [&] { large.tick(); }}},
                              repetitions);
  for (auto& entry : figures) entry.second /= walker_count;
  figures["over_actor"] = figures["thousand_triangles_ns"] / figures["actor_ns"];
  figures["million_over_thousand"] =
      figures["million_triangles_ns"] / figures["thousand_triangles_ns"];
  return figures;
}

}  // namespace sinew::bench
