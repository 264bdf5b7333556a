#pragma once

// Jolt's other headers need this one first.
// clang-format off
#include <Jolt/Jolt.h>
// clang-format on

#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/ShapeCast.h>
#include <Jolt/Physics/PhysicsSystem.h>

#include "sinew/math/rotation.hpp"
#include "sinew/physics/collision.hpp"

inline JPH::Vec3 to_jolt(sinew::Vec3 v) { return {v.x, v.y, v.z}; }
inline sinew::Vec3 from_jolt(JPH::Vec3 v) { return {v.GetX(), v.GetY(), v.GetZ()}; }

/// This class is all that Sinew needs of a physics engine.
class JoltWorld final : public sinew::CollisionWorld {
 public:
  explicit JoltWorld(const JPH::PhysicsSystem& physics) : physics_(physics) {}

  std::optional<sinew::WorldHit> ray(const sinew::WorldPoint& from,
                                     sinew::Vec3 offset) const override {
    const JPH::RRayCast ray{to_jolt(from), to_jolt(offset)};
    JPH::RayCastResult hit;
    if (!physics_.GetNarrowPhaseQuery().CastRay(ray, hit)) return std::nullopt;
    const JPH::RVec3 point = ray.GetPointOnRay(hit.mFraction);
    const JPH::Vec3 normal = physics_.GetBodyInterface()
                                 .GetTransformedShape(hit.mBodyID)
                                 .GetWorldSpaceSurfaceNormal(hit.mSubShapeID2, point);
    return sinew::WorldHit{hit.mFraction, from_jolt(point), from_jolt(normal),
                           hit.mBodyID.GetIndexAndSequenceNumber()};
  }

  std::optional<sinew::WorldHit> sweep(const sinew::WorldCapsule& capsule,
                                       sinew::Vec3 offset) const override {
    const sinew::Vec3 axis = capsule.b - capsule.a;
    const JPH::CapsuleShape shape(std::max(glm::length(axis) / 2, 1e-4F), capsule.radius);
    shape.SetEmbedded();
    const JPH::RMat44 start = JPH::RMat44::sRotationTranslation(
        JPH::Quat::sFromTo(JPH::Vec3::sAxisY(), to_jolt(sinew::normalize_or(axis, sinew::y_axis))),
        to_jolt((capsule.a + capsule.b) / 2.0));
    // By default, Jolt too ignores what a shape touches at the start and moves away from.
    JPH::ClosestHitCollisionCollector<JPH::CastShapeCollector> first;
    physics_.GetNarrowPhaseQuery().CastShape(
        {&shape, JPH::Vec3::sReplicate(1), start, to_jolt(offset)}, {}, JPH::RVec3::sZero(), first);
    if (!first.HadHit()) return std::nullopt;
    return sinew::WorldHit{first.mHit.mFraction, from_jolt(first.mHit.mContactPointOn2),
                           from_jolt(-first.mHit.mPenetrationAxis.Normalized()),
                           first.mHit.mBodyID2.GetIndexAndSequenceNumber()};
  }

  /// With this, a body that moves carries the characters on it.
  std::optional<sinew::WorldTransform> placement(uint32_t body) const override {
    const JPH::BodyInterface& bodies = physics_.GetBodyInterface();
    const JPH::BodyID id(body);
    if (!bodies.IsAdded(id)) return std::nullopt;
    const JPH::Quat turn = bodies.GetRotation(id);
    return sinew::WorldTransform{from_jolt(bodies.GetPosition(id)),
                                 {turn.GetW(), turn.GetX(), turn.GetY(), turn.GetZ()}};
  }

 private:
  const JPH::PhysicsSystem& physics_;
};
