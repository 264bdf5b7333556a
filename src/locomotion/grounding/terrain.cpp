#include "locomotion/grounding/terrain.hpp"

namespace sinew::detail {
namespace {

/// A face whose normal has less Y than this is a bevel, to which a foot does not tilt. With less
/// than the second it is a wall.
constexpr float min_tread_normal = 0.6F, max_wall_normal = 0.3F;
// These are in legs.
/// Rays start this far over the highest step, so that a low wall is met on its top.
constexpr float headroom = 0.7F;
/// Ground that leaves a plane by less than this has no edge.
constexpr float max_bump = 0.04F;
/// A foothold leaves this much room to a riser, so that the foot can lift past it.
constexpr float riser_gap = 0.08F;
/// This share of a sole's half length must be on its tread. The rest may hang over.
constexpr float min_overlap = 0.4F;
/// A foothold is at most this many steps' heights away.
constexpr float max_march = 11;

/// Follows the ground from the origin, over gaps such as those of open stairs, to where it ends.
Foothold walk_toward(const Terrain& terrain, Vec3 aim) {
  const int steps =
      1 + static_cast<int>(std::min(glm::length(aim) / terrain.step_height, max_march));
  Vec3 stride = aim / static_cast<float>(steps);
  Foothold spot;
  const auto advance = [&](Vec3 by) {
    const std::optional<Foothold> ground =
        terrain.near(spot.at + by, terrain.step_height + glm::length(by) / 2);
    spot = ground.value_or(spot);
    return ground.has_value();
  };
  int done = 0;
  while (done < steps && (advance(stride) || advance(stride * 1.25F))) ++done;
  for (int halving = 0; done < steps && halving < 3; ++halving) advance(stride /= 2);
  return spot;
}

/// Moves a spot along a unit vector, so that no riser is within `clear` of it and no drop within
/// `firm`. Where the tread is too short for both, the risers win. Returns how much higher than the
/// spot's plane the ground is ahead and behind.
Vec2 fit_along(const Terrain& terrain, Foothold& spot, Vec3 way, float clear, float firm) {
  const auto probe = [&](Vec3 offset) {
    return terrain.near(spot.at + offset, terrain.step_height + headroom * terrain.leg)
        .value_or(Foothold{spot.at + offset - y_axis * terrain.leg});
  };
  Vec2 bumps{0};
  std::array<float, 2> room{HUGE_VALF, HUGE_VALF};
  bool riser_ahead = false;
  for (const int end : {0, 1}) {
    // It looks further than it needs room for, since it may be pushed this way.
    const Vec3 reach = way * (end == 0 ? clear : -clear);
    const Foothold ground = probe(reach);
    if (terrain.continues(spot, ground)) {
      bumps[end] = ground.at.y - spot.height_at(ground.at);
      continue;
    }
    float share = 0;
    for (const float more : {0.5F, 0.25F, 0.125F, 0.0625F})
      share += terrain.continues(spot, probe(reach * (share + more))) ? more : 0;
    const bool rises = ground.at.y > spot.height_at(ground.at);
    room[end] = share * clear - (rises ? clear : firm);
    riser_ahead = riser_ahead || (rises && end == 0);
  }
  const float shift = riser_ahead ? std::min(std::max(-room[1], 0.0F), room[0])
                                  : std::max(std::min(room[0], 0.0F), -room[1]);
  spot.at += way * shift + y_axis * spot.rise_over(way * shift);
  return bumps;
}

}  // namespace

std::optional<WorldHit> Terrain::ray(Vec3 from, Vec3 offset) const {
  const std::optional<WorldHit> hit = world.ray(origin + WorldPoint{from * scale}, offset * scale);
  // A host's answer is not trusted to be a number.
  return hit && std::isfinite(hit->fraction + glm::dot(hit->normal, hit->normal)) ? hit
                                                                                  : std::nullopt;
}

std::optional<Foothold> Terrain::near(Vec3 point, float range) const {
  const float above = std::min(std::max(range, std::min(step_height + headroom * leg, height)),
                               max_start - point.y);
  if (above <= -range) return std::nullopt;
  const std::optional<WorldHit> hit = ray(point + y_axis * above, -y_axis * (above + range));
  const float rise = hit ? above - hit->fraction * (above + range) : HUGE_VALF;
  if (!hit || rise > range) return std::nullopt;
  return Foothold{point + y_axis * rise,
                  hit->normal.y > min_tread_normal ? glm::normalize(hit->normal) : y_axis};
}

bool Terrain::continues(const Foothold& a, const Foothold& b) const {
  const Vec3 way = b.at - a.at;
  const auto [low, high] = std::minmax({a.rise_over(way), b.rise_over(way)});
  return way.y > low - max_bump * leg && way.y < high + max_bump * leg;
}

Foothold Terrain::under(Vec3 middle, Vec3 ahead, const Sole& sole) const {
  std::optional<Foothold> highest;
  for (const float end : {-sole.half_length, sole.half_length}) {
    const std::optional<Foothold> ground = near(middle + ahead * end, 1.5F * step_height);
    if (ground && (!highest || ground->height_at(middle) > highest->height_at(middle)))
      highest = ground;
  }
  return highest ? Foothold{{middle.x, highest->height_at(middle), middle.z}, highest->normal}
                 : Foothold{middle};
}

Profile Terrain::survey(Vec3 from, const Foothold& to, const Sole& sole) const {
  Profile profile;
  constexpr auto last = static_cast<float>(profile.size() - 1);
  const Vec3 way = to.at - from;
  const float length = glm::length(horizontal(way));
  const Vec3 ahead = normalize_or(horizontal(way), z_axis);
  const float spacing = (length + 2 * sole.half_length) / last;
  for (size_t k = 0; k < profile.size(); ++k)
    profile[k] = (from.y - to.height_at(from)) * (1 - static_cast<float>(k) / last);
  for (size_t s = 0; s < profile.size(); ++s) {
    const float along = spacing * static_cast<float>(s) - sole.half_length;
    const Vec3 point =
        from + ahead * along + y_axis * (way.y * saturate(along / std::max(length, spacing)));
    const std::optional<Foothold> ground = near(point, 2 * step_height);
    // An edge may be anywhere between two samples, and under any part of the sole.
    for (size_t k = 0; ground && k < profile.size(); ++k) {
      if (std::abs(length * static_cast<float>(k) / last - along) < sole.half_length + spacing)
        profile[k] = std::max(profile[k], ground->at.y - to.height_at(point));
    }
  }
  return profile;
}

std::optional<Terrain::Wall> Terrain::wall_ahead(Vec3 way, float height,
                                                 float second_height) const {
  const std::optional<WorldHit> hit = ray(y_axis * height, way);
  if (!hit || !(std::abs(hit->normal.y) < max_wall_normal)) return std::nullopt;
  const std::optional<WorldHit> second = ray(y_axis * second_height, way);
  if (!second || !(std::abs(second->fraction - hit->fraction) * glm::length(way) < max_bump * leg))
    return std::nullopt;
  const Vec3 outward = normalize_or(horizontal(hit->normal), Vec3{0});
  return Wall{outward, -glm::dot(way, outward) * hit->fraction};
}

Foothold Terrain::find_foothold(Vec3 aim, Vec3 ahead, const Sole& sole,
                                const Foothold& known) const {
  const float clear = sole.half_length + riser_gap * leg;
  const float over_steps = step_height + headroom * leg;
  if (const auto wall =
          wall_ahead(aim + normalize_or(aim, ahead) * clear, over_steps, over_steps + step_height))
    aim += wall->outward * std::max(clear - wall->gap - glm::dot(aim, wall->outward), 0.0F);
  const std::optional<Foothold> direct = near({aim.x, known.height_at(aim), aim.z}, step_height);
  const bool is_even = direct && continues(known, *direct);
  Foothold spot = is_even ? *direct : walk_toward(*this, aim);
  Vec2 bumps = fit_along(*this, spot, ahead, clear, min_overlap * sole.half_length);
  // If that has moved it far, the next tread may be nearer.
  if (const Vec3 shift = horizontal(spot.at) - aim;
      glm::length(shift) > riser_gap * leg && glm::length(shift) < 2 * clear) {
    Foothold other = walk_toward(*this, aim - glm::normalize(shift) * clear);
    const Vec2 other_bumps = fit_along(*this, other, ahead, clear, min_overlap * sole.half_length);
    if (glm::distance(horizontal(other.at), aim) < glm::length(shift))
      std::tie(spot, bumps) = std::pair(other, other_bumps);
  }
  if (!is_even)
    fit_along(*this, spot, glm::cross(y_axis, ahead), sole.half_width + riser_gap * leg / 2,
              sole.half_width / 2);
  // In a hollow, the sole lies along the line from its heel to its toe.
  const float within = sole.half_length / clear;
  spot.at.y += std::max(within * (bumps[0] + bumps[1]) / 2, 0.0F);
  spot.normal =
      glm::normalize(spot.normal / spot.normal.y - ahead * ((bumps[0] - bumps[1]) / (2 * clear)));
  return spot;
}

}  // namespace sinew::detail
