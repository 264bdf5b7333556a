#include "actor/locomotion/terrain.hpp"

#include "constraints/lanes/legs-inl.hpp"

namespace sinew::detail {
namespace {

float rise_over(Vec3 normal, Vec3 offset) {
  return lanes::one::rise_over(lanes::one::splat(normal), lanes::one::splat(offset));
}

}  // namespace

std::optional<WorldHit> Terrain::ray(Vec3 from, Vec3 offset) const {
  const std::optional<WorldHit> hit =
      world_.ray(origin_ + WorldPoint{from * scale_}, offset * scale_);
  // A host's answer is not trusted to be a number.
  return hit && std::isfinite(hit->fraction + glm::length(hit->normal)) ? hit : std::nullopt;
}

std::optional<Ground> Terrain::near(Vec3 point, float range) const {
  // From higher up, so that a low wall is met on its top and is not taken for the floor under it.
  const float above = std::max(range, step_ + 0.7F * leg_);
  const std::optional<WorldHit> hit = ray(point + y_axis * above, -y_axis * (above + range));
  if (!hit) return std::nullopt;
  const float rise = above - hit->fraction * (above + range);
  if (rise > range) return std::nullopt;
  // A foot does not tilt to a bevel.
  return Ground{point.y + rise, hit->normal.y > 0.6F ? glm::normalize(hit->normal) : y_axis};
}

/// Follows the ground from under the capsule, and stops where that ends.
Terrain::Spot Terrain::walk_toward(Vec3 aim) const {
  const Vec3 way = horizontal(aim);
  const int steps = 1 + static_cast<int>(std::min(glm::length(way) / step_, 11.0F));
  Vec3 stride = way / static_cast<float>(steps);
  Spot spot{Vec3{0}, y_axis};
  const auto advance = [&] {
    const std::optional<Ground> ground = near(spot.at + stride, step_ + 0.5F * glm::length(stride));
    if (ground) spot = {horizontal(spot.at + stride) + y_axis * ground->height, ground->normal};
    return ground.has_value();
  };
  int done = 0;
  while (done < steps && advance()) ++done;
  for (int halving = 0; done < steps && halving < 3; ++halving) {
    stride /= 2;
    advance();
  }
  return spot;
}

/// Returns how far a spot must move for the sole to stay out of a wall.
Vec3 Terrain::stop_at_wall(const Spot& spot, Vec3 forward, const Sole& sole) const {
  const Vec3 up = y_axis * (step_ + 0.7F * leg_);
  const Vec3 way = spot.at + normalize_or(horizontal(spot.at), forward) * (1.2F * sole.half_length);
  const std::optional<WorldHit> hit = ray(up, way);
  if (!hit || hit->normal.y > 0.6F) return Vec3{0};
  const Vec3 outward = normalize_or(horizontal(hit->normal), Vec3{0});
  return outward *
         std::max(glm::dot(way * hit->fraction - spot.at, outward) + 1.2F * sole.half_length, 0.0F);
}

std::optional<float> Terrain::on_same_tread(const Spot& spot, Vec3 offset, bool& rises) const {
  const std::optional<WorldHit> hit =
      ray(spot.at + offset + y_axis * (step_ + 0.7F * leg_), -y_axis * (2 * step_ + 0.7F * leg_));
  rises = false;
  if (!hit) return std::nullopt;
  const float rise = step_ + 0.7F * leg_ - hit->fraction * (2 * step_ + 0.7F * leg_);
  // Over a crease, the rise is between those of the two planes.
  const float own = rise_over(spot.normal, offset);
  const float other = hit->normal.y > 0.6F ? rise_over(hit->normal, offset) : own;
  const float tolerance = 0.04F * leg_;
  rises = rise > std::max(own, other) + tolerance;
  if (rises || rise < std::min(own, other) - tolerance) return std::nullopt;
  return rise - own;
}

/// Returns the share of an offset that is surely on the spot's tread.
float Terrain::distance_to_edge(const Spot& spot, Vec3 offset) const {
  float share = 0;
  bool rises = false;
  for (const float more : {0.5F, 0.25F, 0.125F, 0.0625F})
    share += on_same_tread(spot, offset * (share + more), rises) ? more : 0;
  return share;
}

std::array<float, 2> Terrain::fit_along(Spot& spot, Vec3 extent) const {
  std::array<float, 2> bumps{};
  // On a tread that is too short for the sole, the second pass trades a riser for an overhang.
  for (const bool risers_only : {false, true}) {
    bool moved = false;
    for (const size_t end : {0U, 1U}) {
      const Vec3 way = end == 0 ? extent : -extent;
      bool rises = false;
      const std::optional<float> bump = on_same_tread(spot, way, rises);
      bumps[end] = bump.value_or(0);
      if (bump || (risers_only && !rises)) continue;
      const Vec3 shift = way * (distance_to_edge(spot, way) - 1);
      spot.at += shift + y_axis * rise_over(spot.normal, shift);
      moved = true;
    }
    if (!moved) break;
  }
  return bumps;
}

Foothold Terrain::find_foothold(const Foothold& aim, const Sole& sole) const {
  const Vec3 forward = yaw_by(aim.yaw) * z_axis;
  Spot spot = walk_toward(aim.at);
  if (const Vec3 back = stop_at_wall(spot, forward, sole); back != Vec3{0})
    spot = walk_toward(spot.at + back);

  const float margin = 0.015F * leg_;
  const Vec3 along = forward * (sole.half_length + margin);
  const auto [toe, heel] = fit_along(spot, along);
  fit_along(spot, glm::cross(y_axis, forward) * sole.half_width);
  // On rough ground, the sole lies along the line from the heel to the toe, or rocks on a crest.
  spot.at.y += std::max((toe + heel) / 2, 0.0F);
  const Vec3 normal =
      spot.normal / spot.normal.y - along * ((toe - heel) / (2 * glm::dot(along, along)));
  return {spot.at, aim.yaw, glm::normalize(normal)};
}

void Terrain::survey(Swing& swing, const Foothold& now, float elapsed, const Foothold& landing,
                     const Sole& sole) const {
  constexpr size_t last = Swing::segments;
  const size_t first = std::min(static_cast<size_t>(elapsed * last), last - 1);
  const float gone = swing_progress(elapsed);
  const auto length_of = [&](const Foothold& hold) {
    return tilt_of(hold.normal) * yaw_by(hold.yaw) * z_axis * sole.half_length;
  };
  const std::array lengths{length_of(now), length_of(landing)};
  swing.floors.fill(-1e3F * leg_);
  for (const float end : {-1.0F, 1.0F}) {
    Spot before{};
    float offset_before = 0;
    for (size_t k = first; k <= last; ++k) {
      const float share = std::max(swing_progress(static_cast<float>(k) / last) - gone, 0.0F) /
                          std::max(1 - gone, 1e-4F);
      const Vec3 offset =
          end * sole.half_length * normalize_or(glm::mix(lengths[0], lengths[1], share), Vec3{0});
      const Vec3 point = glm::mix(now.at, landing.at, share) + offset;
      const Ground ground = near(point, 1.5F * step_).value_or(Ground{point.y - leg_});
      const Spot here{{point.x, ground.height, point.z}, ground.normal};
      // An edge may be anywhere between two samples, so each counts for the other's place too.
      const auto cover = [&](size_t knot, float above_sole, const Spot& own, const Spot& other) {
        const float carried = other.at.y + rise_over(other.normal, own.at - other.at);
        swing.floors[knot] = std::max(
            swing.floors[knot], std::max(own.at.y, std::min(carried, other.at.y)) - above_sole);
      };
      if (k > first) {
        cover(k, offset.y, here, before);
        cover(k - 1, offset_before, before, here);
      }
      before = here;
      offset_before = offset.y;
    }
  }
}

}  // namespace sinew::detail
