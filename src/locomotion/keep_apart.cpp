// Characters meet as discs that do not bounce. They lose their closing speed by their masses, and
// any overlap that is left is pushed out.

#include "locomotion/keep_apart.hpp"

#include "locomotion/steering/steering.hpp"
#include "locomotion/walker.hpp"
#include "math/float_mode.hpp"

namespace sinew {
namespace detail {
namespace {

/// A push passes through so many characters in a row within one step.
constexpr int contact_passes = 4;
/// A character has room for six round it. In a heap, the rest must wait their turn.
constexpr size_t max_neighbours = 24;
/// An overlap is pushed out at up to this many radii a second.
constexpr float max_parting_speed = 30;

struct Disc {
  /// Its square of a grid, and then its place in the caller's list, give the order.
  std::pair<int64_t, int64_t> cell;
  size_t index;
  LocomotionState* state;
  float radius, height;
  /// One over its mass. It is 0 for one that a warp moves.
  float give;
  Vec3 velocity;
  Vec3 impulse{0};
  Vec3 shove{0};

  /// One that a wall has stopped gives no way toward it.
  float give_along(Vec3 way) const {
    return glm::dot(state->steering.blocked, way) < -0.7F ? give * 1e-3F : give;
  }
};

void resolve(Disc& a, Disc& b, float seconds) {
  const Vec3 apart =
      horizontal(Vec3{b.state->capsule.position - a.state->capsule.position}) + b.shove - a.shove;
  // Those that are at one point part in directions of their own.
  const Vec3 way = normalize_or(apart, direction_of(static_cast<float>(b.index % 64)));
  const float give = a.give_along(-way) + b.give_along(way);
  if (!(give > 0)) return;
  const float share = a.give_along(-way) / give;
  const float gap = glm::length(apart) - a.radius - b.radius;
  const float closing = glm::dot(a.velocity + a.impulse - b.velocity - b.impulse, way);
  const Vec3 impulse = way * std::max(closing - std::max(gap, 0.0F) / seconds, 0.0F);
  const Vec3 shove = way * std::max(-gap, 0.0F);
  a.impulse -= impulse * share;
  b.impulse += impulse * (1 - share);
  a.shove -= shove * share;
  b.shove += shove * (1 - share);
}

bool may_meet(const Disc& a, const Disc& b, float seconds) {
  const Vec3 apart{b.state->capsule.position - a.state->capsule.position};
  return apart.y < a.height && -apart.y < b.height &&
         glm::length(horizontal(apart)) <
             a.radius + b.radius + (glm::length(a.velocity) + glm::length(b.velocity)) * seconds;
}

/// Sorts the discs into a grid, and lists the pairs that may meet.
void find_pairs(std::vector<Disc>& discs, float seconds,
                std::vector<std::pair<Disc*, Disc*>>& pairs) {
  float size = 0;
  for (const Disc& disc : discs)
    size = std::max(size, 2 * (disc.radius + glm::length(disc.velocity) * seconds));
  for (Disc& disc : discs) {
    const WorldPoint at =
        glm::floor(glm::clamp(disc.state->capsule.position / double{size}, -1e15, 1e15));
    disc.cell = {static_cast<int64_t>(at.x), static_cast<int64_t>(at.z)};
  }
  std::sort(discs.begin(), discs.end(), [](const Disc& a, const Disc& b) {
    return std::tie(a.cell, a.index) < std::tie(b.cell, b.index);
  });
  pairs.clear();
  auto next_row = discs.begin();
  for (auto own = discs.begin(); own != discs.end(); ++own) {
    const auto [x, z] = own->cell;
    while (next_row != discs.end() && next_row->cell < std::pair(x + 1, z - 1)) ++next_row;
    for (auto [other, last] :
         {std::pair(own + 1, std::pair(x, z + 1)), {next_row, {x + 1, z + 1}}}) {
      for (size_t seen = 0; other != discs.end() && other->cell <= last && seen < max_neighbours;
           ++other, ++seen) {
        if (may_meet(*own, *other, seconds)) pairs.emplace_back(&*own, &*other);
      }
    }
  }
}

void apply(const Disc& disc, float seconds) {
  LocomotionState& state = *disc.state;
  state.influence.shove = clamp_length(disc.shove, max_parting_speed * disc.radius * seconds);
  if (disc.impulse == Vec3{0}) return;
  if (state.acting.busy) {
    state.influence.shove += disc.impulse * seconds;
    return;
  }
  state.steering.velocity += disc.impulse / state.scale;
  if (glm::dot(state.steering.velocity, state.steering.asked) <= 0) stagger(state.steering);
}

}  // namespace

void keep_apart(size_t count, const std::function<Locomotion&(size_t)>& walker_at, float seconds) {
  const StandardFloats floats;
  thread_local std::vector<Disc> discs;
  thread_local std::vector<std::pair<Disc*, Disc*>> pairs;
  discs.clear();
  discs.reserve(count);
  pairs.reserve(std::min(count, 2 * max_neighbours) * count);
  if (!(seconds > 0)) return;
  seconds = std::min(seconds, 1.0F);
  for (size_t w = 0; w < count; ++w) {
    const Walker walker = parts_of(walker_at(w));
    LocomotionState& state = walker.state;
    const CapsuleSettings capsule = walker.capsule_in_world();
    const float mass = state.steering.settings.mass;
    const bool is_stopped = state.influence.stopped > 0;
    if (mass > 0 && !state.acting.is_down)
      discs.push_back(
          {{},
           w,
           &state,
           capsule.radius,
           capsule.height,
           state.acting.leads || is_stopped ? 0 : 1 / mass,
           is_stopped ? Vec3{0} : state.steering.velocity * state.scale + state.influence.drift});
  }
  find_pairs(discs, seconds, pairs);
  for (int pass = 0; pass < contact_passes; ++pass) {
    for (const auto& [a, b] : pairs) resolve(*a, *b, seconds);
  }
  for (const Disc& disc : discs) apply(disc, seconds);
}

}  // namespace detail

void keep_apart(std::span<Locomotion* const> walkers, float seconds) {
  detail::keep_apart(walkers.size(), [&](size_t w) -> Locomotion& { return *walkers[w]; }, seconds);
}

void keep_apart(std::span<Locomotion> walkers, float seconds) {
  detail::keep_apart(walkers.size(), [&](size_t w) -> Locomotion& { return walkers[w]; }, seconds);
}

}  // namespace sinew
