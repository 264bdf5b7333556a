#include "ramblers.hpp"

#include "sinew/math/rotation.hpp"
#include "timing.hpp"

namespace sinew::bench {
namespace {

/// Hills on a square of 200 m, with about that many triangles.
Colliders make_hills(double triangles, float relief) {
  const auto cells = static_cast<uint32_t>(std::ceil(std::sqrt(triangles / 2)));
  std::vector<Vec3> corners;
  std::vector<uint32_t> indices;
  for (uint32_t row = 0; row <= cells; ++row) {
    for (uint32_t column = 0; column <= cells; ++column) {
      const Vec2 at = Vec2{column, row} * (200.0F / static_cast<float>(cells)) - 100.0F;
      const auto own = static_cast<uint32_t>(corners.size());
      corners.emplace_back(at.x, relief * std::sin(at.x / 11) * std::cos(at.y / 13), at.y);
      if (row > 0 && column > 0)
        indices.insert(indices.end(),
                       {own, own - cells - 1, own - cells - 2, own, own - cells - 2, own - 1});
    }
  }
  ColliderList list;
  list.add_mesh(corners, indices);
  return Colliders(std::move(list));
}

}  // namespace

Ramblers::Ramblers(const LocomotionDescription& description, const Ramble& ramble)
    : ramble_(ramble),
      hills_(make_hills(ramble.triangles, ramble.relief)),
      inputs_(count),
      palettes_(count * description.actor().character().model->skin.size()) {
  walkers_.reserve(count);
  for (size_t w = 0; w < count; ++w) {
    const WorldPoint above{number(160) - 80, 9, number(160) - 80};
    walkers_.emplace_back(description,
                          WorldTransform{hills_.ray(above, -20.0F * y_axis).value().point});
  }
  for (int t = 0; t < 120; ++t) tick();
}

void Ramblers::tick() {
  for (size_t w = 0; w < count; ++w) {
    if (!(number(60) < 1)) continue;
    const Vec3 way =
        axis_angle(y_axis, number(2 * pi)) * z_axis - Vec3{walkers_[w].capsule().position} / 90.0F;
    const float speed = ramble_.min_speed + number(ramble_.max_speed - ramble_.min_speed);
    inputs_[w] = {normalize_or(way, z_axis) * speed, {}, number(1) < ramble_.jumps};
  }
  step(walkers_, inputs_, hills_, tick_seconds, {.palettes = palettes_});
}

}  // namespace sinew::bench
