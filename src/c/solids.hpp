#pragma once

#include "c/boundary.hpp"
#include "sinew/physics/colliders.hpp"

namespace sinew::c {

/// Sinew's colliders, or the host's answers.
class HostSolids final : public CollisionWorld {
 public:
  explicit HostSolids(const SinewSolids* solids);
  HostSolids(const HostSolids&) = delete;
  HostSolids& operator=(const HostSolids&) = delete;

  std::optional<WorldHit> ray(const WorldPoint& from, Vec3 offset) const override;
  std::optional<WorldHit> sweep(const WorldCapsule& capsule, Vec3 offset) const override;
  bool contains(const WorldPoint& point) const override;
  std::optional<WorldTransform> placement(uint32_t body) const override;
  Vec3 push_out(const WorldCapsule& capsule) const override;
  double top_within(const WorldPoint& min, const WorldPoint& max) const override {
    return own_ ? own_->top_within(min, max) : HUGE_VAL;
  }

  ParallelFor threads() const { return from_c(solids_.parallel_for, solids_.user); }

 private:
  template <class Query, class Shape>
  std::optional<WorldHit> ask(Query query, const Shape& shape, Vec3 offset) const;

  SinewSolids solids_;
  std::vector<MovingBody> bodies_;
  /// It is there unless the host answers.
  std::optional<MovingColliders> own_;
};

}  // namespace sinew::c
