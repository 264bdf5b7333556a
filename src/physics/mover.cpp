#include "sinew/physics/mover.hpp"

#include <algorithm>
#include <cmath>

#include "math/yaw.hpp"
#include "sinew/math/rotation.hpp"

namespace sinew {
namespace {

/// Takes away the part of `v` that goes into a surface.
Vec3 clipped(Vec3 v, Vec3 normal) { return v - normal * std::min(glm::dot(v, normal), 0.0F); }

/// One move, which is short enough to pass over nothing that matters.
class Mover {
 public:
  Mover(CapsuleState& capsule, const CapsuleSettings& settings, const CollisionWorld& world)
      : capsule_(capsule),
        settings_(settings),
        world_(world),
        min_normal_y_(detail::direction_of(settings.max_slope).z) {}

  void run(float seconds) {
    capsule_.grounded = capsule_.grounded && capsule_.velocity.y <= 0;
    if (capsule_.grounded && follow_open_ground(horizontal(capsule_.velocity) * seconds)) return;
    const WorldPoint start = capsule_.position;
    const std::optional<WorldHit> ground = walk(seconds);
    if (!capsule_.grounded || !ground || !bears(*ground)) return fall(seconds);
    capsule_.velocity.y = 0;
    stands_on = ground;
    // There may be no room for it on the step.
    if (!go_to_height(ground->point.y) && ground->point.y > start.y) {
      capsule_.position = start;
      capsule_.velocity = Vec3{0};
    }
  }

  std::optional<WorldHit> stands_on;

 private:
  bool is_walkable(const WorldHit& hit) const { return hit.normal.y >= min_normal_y_; }

  /// Looks from the height of a step down to `depth` under the feet.
  std::optional<WorldHit> ground_at(Vec3 offset, float depth) const {
    return world_.ray(capsule_.position + WorldPoint{offset + y_axis * settings_.step_height},
                      -y_axis * (settings_.step_height + depth));
  }

  /// Makes the usual move, along a slope with nothing in the way, with one ray and one sweep.
  /// Returns whether it could.
  bool follow_open_ground(Vec3 travel) {
    const std::optional<WorldHit> ground = ground_at(travel, settings_.step_height);
    if (!ground || !is_walkable(*ground)) return false;
    const Vec3 way = travel + y_axis * static_cast<float>(ground->point.y - capsule_.position.y);
    if (std::abs(glm::dot(way, ground->normal)) > 0.01F * settings_.step_height ||
        (way != Vec3{0} && world_.sweep(shape_of(settings_, capsule_.position), way)))
      return false;
    capsule_.position = {capsule_.position.x + travel.x, ground->point.y,
                         capsule_.position.z + travel.z};
    capsule_.velocity.y = 0;
    stands_on = ground;
    return true;
  }

  /// A steep face that is only a bevel or a stone has walkable ground close by on both sides.
  bool bears(const WorldHit& ground) const {
    if (is_walkable(ground)) return true;
    const Vec3 downhill = normalize_or(horizontal(ground.normal), x_axis) * (settings_.radius / 2);
    const auto walkable_at = [&](Vec3 offset) {
      const std::optional<WorldHit> hit = ground_at(offset, settings_.step_height);
      return hit && is_walkable(*hit);
    };
    return walkable_at(-downhill) && walkable_at(downhill);
  }

  /// Returns the lower side of a gap under it, such as that between the treads of open stairs.
  std::optional<WorldHit> bridge_gap(double over) const {
    for (const Vec3 axis : {x_axis, z_axis}) {
      const Vec3 reach = axis * (0.7F * settings_.radius);
      const std::optional<WorldHit> one = ground_at(reach, settings_.step_height);
      if (!one || one->point.y <= over || !is_walkable(*one)) continue;
      const std::optional<WorldHit> other = ground_at(-reach, settings_.step_height);
      if (other && other->point.y > over && is_walkable(*other))
        return one->point.y < other->point.y ? one : other;
    }
    return std::nullopt;
  }

  /// `travel` is how far it has just moved. Where its middle is just past an edge, it stands on the
  /// rim.
  std::optional<WorldHit> find_ground(float travel) const {
    if (!capsule_.grounded) return ground_at(Vec3{0}, 0);
    const std::optional<WorldHit> under = ground_at(Vec3{0}, settings_.step_height);
    const float slack = 0.1F * settings_.step_height;
    if (under && capsule_.position.y - under->point.y <
                     slack + travel * glm::length(horizontal(under->normal)) /
                                 std::max(under->normal.y, min_normal_y_))
      return under;
    if (const auto side = bridge_gap(under ? under->point.y + slack : -HUGE_VAL)) return side;
    if (under) return under;
    const float radius = settings_.radius / 2;
    const WorldPoint centre = capsule_.position + WorldPoint{0, 1.5F * radius, 0};
    const auto rim = world_.sweep({centre, centre, radius}, -y_axis * radius);
    return rim && is_walkable(*rim) ? rim : std::nullopt;
  }

  /// Moves horizontally, and returns the ground there. Steep ground that rises acts as a wall.
  std::optional<WorldHit> walk(float seconds) {
    const WorldPoint start = capsule_.position;
    const float travel = glm::length(horizontal(capsule_.velocity)) * seconds;
    for (int attempt = 0; attempt < 2; ++attempt) {
      slide(horizontal(capsule_.velocity) * seconds, true);
      const std::optional<WorldHit> ground = find_ground(travel);
      if (!ground || ground->point.y <= start.y || bears(*ground)) return ground;
      const Vec3 outward = normalize_or(horizontal(ground->normal), x_axis);
      if (glm::dot(capsule_.velocity, outward) >= 0) return ground;
      capsule_.position = start;
      capsule_.velocity = clipped(capsule_.velocity, outward);
    }
    capsule_.velocity *= y_axis;
    return find_ground(0);
  }

  /// With `upright`, each surface acts as a vertical wall would.
  void slide(Vec3 offset, bool upright) {
    const float skin = 0.004F * settings_.radius;
    const Vec3 wanted = offset;
    std::optional<Vec3> last;
    for (int bump = 0; bump < 4 && glm::dot(offset, wanted) > 0; ++bump) {
      const auto hit = world_.sweep(shape_of(settings_, capsule_.position), offset);
      capsule_.position += WorldPoint{offset * (hit ? hit->fraction : 1)};
      if (!hit) return;
      const Vec3 normal =
          upright ? normalize_or(horizontal(hit->normal), -glm::normalize(offset)) : hit->normal;
      capsule_.position += WorldPoint{normal * skin};
      offset = clipped(offset * (1 - hit->fraction), normal);
      capsule_.velocity = clipped(capsule_.velocity, normal);
      // Between two surfaces, it can only follow their crease.
      if (last && glm::dot(offset, *last) < 0) {
        const Vec3 crease = normalize_or(glm::cross(normal, *last), Vec3{0});
        offset = crease * glm::dot(offset, crease);
        capsule_.velocity = crease * glm::dot(capsule_.velocity, crease);
      }
      last = normal;
    }
  }

  /// Returns whether it got there.
  bool go_to_height(double height) {
    const auto rise = static_cast<float>(height - capsule_.position.y);
    const auto hit = std::abs(rise) > 1e-4F * settings_.radius
                         ? world_.sweep(shape_of(settings_, capsule_.position), y_axis * rise)
                         : std::nullopt;
    capsule_.position.y = hit ? capsule_.position.y + 0.99 * hit->fraction * rise : height;
    return !hit;
  }

  void fall(float seconds) {
    const double start = capsule_.position.y;
    const float rise = (capsule_.velocity.y - settings_.gravity * seconds / 2) * seconds;
    capsule_.velocity.y -= settings_.gravity * seconds;
    const bool falling = capsule_.velocity.y <= 0;
    slide(y_axis * rise, false);
    const std::optional<WorldHit> ground = ground_at(Vec3{0}, 0);
    const bool borne = ground && bears(*ground);
    if (borne) {
      go_to_height(ground->point.y);
    } else if (ground) {
      const auto depth = static_cast<float>(ground->point.y - capsule_.position.y);
      slide(ground->normal * (depth * ground->normal.y), false);
      capsule_.velocity = clipped(capsule_.velocity, ground->normal);
    }
    // One that is wedged between steep faces stands too, or it could never jump out.
    const bool wedged = rise < 0 && std::abs(capsule_.position.y - start) < -0.02F * rise;
    capsule_.grounded = falling && (borne || wedged);
    if (capsule_.grounded) capsule_.velocity.y = 0;
    stands_on = capsule_.grounded ? ground : std::nullopt;
  }

  CapsuleState& capsule_;
  const CapsuleSettings& settings_;
  const CollisionWorld& world_;
  float min_normal_y_;
};

/// Returns the shortest way, sideways or up, that takes a point out of the solid that it is in.
Vec3 way_out(const CollisionWorld& world, const WorldPoint& point, float radius) {
  // The search ends about 500 radii away.
  constexpr int rings = 28;
  float reach = radius;
  for (int ring = 0; ring < rings; ++ring) {
    for (int turn = 0; turn < 9; ++turn) {
      // The axes come before the diagonals.
      const Vec3 way =
          turn == 0
              ? y_axis
              : axis_angle(y_axis, static_cast<float>(turn) * (pi / 2) + (turn > 4 ? pi / 4 : 0)) *
                    z_axis;
      const WorldPoint outside = point + WorldPoint{way * (reach + radius)};
      if (world.contains(point + WorldPoint{way * reach}) || world.contains(outside)) continue;
      const std::optional<WorldHit> face = world.ray(outside, -way * (reach + radius));
      return way * ((reach + radius) * (face ? 1 - face->fraction : 1) + radius);
    }
    reach *= 1.25F;
  }
  return Vec3{0};
}

}  // namespace

void settle(CapsuleState& capsule, const CapsuleSettings& settings, const CollisionWorld& world) {
  const WorldPoint half{0, settings.height / 2, 0};
  if (world.contains(capsule.position + half))
    capsule.position += WorldPoint{way_out(world, capsule.position + half, settings.radius)};
  const std::optional<WorldHit> ground =
      world.ray(capsule.position + half, -y_axis * (settings.height / 2 + settings.step_height));
  if (ground) capsule.position.y = ground->point.y;
  capsule.grounded = ground.has_value();
  // A capsule of half the width finds the walls that this one overlaps.
  for (const Vec3 way : {x_axis, -x_axis, z_axis, -z_axis}) {
    WorldCapsule thin = shape_of(settings, capsule.position);
    thin.radius /= 2;
    if (const std::optional<WorldHit> wall = world.sweep(thin, way * thin.radius))
      capsule.position -= WorldPoint{way * (thin.radius * (1 - wall->fraction))};
  }
}

WorldCapsule shape_of(const CapsuleSettings& settings, const WorldPoint& position) {
  const float low = settings.step_height + settings.radius;
  return {position + WorldPoint{0, low, 0},
          position + WorldPoint{0, std::max(low, settings.height - settings.radius), 0},
          settings.radius};
}

std::optional<WorldHit> move(CapsuleState& capsule, const CapsuleSettings& settings,
                             const CollisionWorld& world, float seconds) {
  if (!std::isfinite(glm::length(capsule.velocity))) capsule.velocity = Vec3{0};
  if (!(seconds > 0)) return std::nullopt;
  const float reach = (glm::length(capsule.velocity) + settings.gravity * seconds) * seconds;
  const float max_reach = 0.9F * std::min(settings.radius, settings.step_height);
  const int parts = reach < 63 * max_reach ? 1 + static_cast<int>(reach / max_reach) : 64;
  Mover mover(capsule, settings, world);
  for (int part = 0; part < parts; ++part) mover.run(seconds / static_cast<float>(parts));
  return mover.stands_on;
}

}  // namespace sinew
