#pragma once

#include "actor/locomotion/data.hpp"
#include "actor/locomotion/state.hpp"

namespace sinew::detail {

/// Asks the world about the ground near a character. All places are in ground space.
class Terrain {
 public:
  Terrain(const CollisionWorld& world, const LocomotionData& data, const LocomotionState& state)
      : world_(world),
        origin_(state.capsule.position),
        scale_(state.scale),
        leg_(data.biped.leg),
        step_(data.capsule.step_height) {}

  /// Returns the ground that is within `range` above or below a point, unless a wall stands there.
  std::optional<Ground> near(Vec3 point, float range) const;
  /// Returns the ground within a step or so of a point, or else a plane through the point.
  Ground around(Vec3 point) const { return near(point, 1.5F * step_).value_or(Ground{point.y}); }

  /// Returns the place nearest to `aim` that the character can walk to, and that has room for the
  /// whole sole on one tread.
  Foothold find_foothold(const Foothold& aim, const Sole& sole) const;

  /// Fills in the heights that a foot needs on the rest of its way to `landing`. `elapsed` is the
  /// share of its time of travel that has passed.
  void survey(Swing& swing, const Foothold& now, float elapsed, const Foothold& landing,
              const Sole& sole) const;

 private:
  struct Spot {
    Vec3 at;
    Vec3 normal;
  };
  std::optional<WorldHit> ray(Vec3 from, Vec3 offset) const;
  Spot walk_toward(Vec3 aim) const;
  Vec3 stop_at_wall(const Spot& spot, Vec3 forward, const Sole& sole) const;
  /// Returns the ground at an offset from a spot, unless an edge lies between them.
  std::optional<float> on_same_tread(const Spot& spot, Vec3 offset, bool& rises) const;
  float distance_to_edge(const Spot& spot, Vec3 offset) const;
  /// Moves a spot along `extent` until both ends are on its tread, and returns how much higher the
  /// ground is at each end than its plane.
  std::array<float, 2> fit_along(Spot& spot, Vec3 extent) const;

  const CollisionWorld& world_;
  WorldPoint origin_;
  float scale_;
  float leg_;
  float step_;
};

/// Returns the share of its way that a swinging foot has gone, by a share of its time of travel.
inline float swing_progress(float time) { return smoothstep(0, 1, time); }

/// Returns the shortest rotation from +Y to a unit vector that does not point down.
inline Quat tilt_of(Vec3 normal) {
  return glm::normalize(Quat{1 + normal.y, normal.z, 0, -normal.x});
}

}  // namespace sinew::detail
