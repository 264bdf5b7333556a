#pragma once

// clang-format off
#include "jolt_world.hpp"
// clang-format on

#include <Jolt/Physics/Collision/Shape/RotatedTranslatedShape.h>
#include <Jolt/Physics/Constraints/SixDOFConstraint.h>
#include <Jolt/Physics/Ragdoll/Ragdoll.h>

#include "sinew/sinew.hpp"

inline JPH::Quat to_jolt(sinew::Quat q) { return JPH::Quat(q.x, q.y, q.z, q.w).Normalized(); }

inline JPH::Ref<JPH::SixDOFConstraintSettings> joint_of(const sinew::RagdollBody& parent,
                                                        const sinew::RagdollBody& body) {
  using Joint = JPH::SixDOFConstraintSettings;
  JPH::Ref<Joint> joint = new Joint;
  joint->mSpace = JPH::EConstraintSpace::LocalToBodyCOM;
  joint->mPosition1 = to_jolt(body.anchor - (parent.from + parent.to) / 2.0F);
  joint->mPosition2 = to_jolt(-(body.from + body.to) / 2.0F);
  joint->mAxisX1 = to_jolt(body.parent_frame * sinew::x_axis);
  joint->mAxisY1 = to_jolt(body.parent_frame * sinew::y_axis);
  joint->mAxisX2 = to_jolt(body.frame * sinew::x_axis);
  joint->mAxisY2 = to_jolt(body.frame * sinew::y_axis);
  joint->mSwingType = JPH::ESwingType::Pyramid;
  for (int axis = 0; axis < 3; ++axis) {
    joint->MakeFixedAxis(static_cast<Joint::EAxis>(Joint::TranslationX + axis));
    joint->SetLimitedAxis(static_cast<Joint::EAxis>(Joint::RotationX + axis), body.min_angles[axis],
                          body.max_angles[axis]);
  }
  return joint;
}

/// Gives Jolt the bodies that Sinew has fitted, where an actor has them and as they move.
inline JPH::Ref<JPH::Ragdoll> add_ragdoll(const sinew::Actor& actor, JPH::PhysicsSystem& physics,
                                          JPH::ObjectLayer layer = 0) {
  const std::span<const sinew::RagdollBody> bodies = actor.description().ragdoll();
  const JPH::Ref<JPH::RagdollSettings> settings = new JPH::RagdollSettings;
  settings->mSkeleton = new JPH::Skeleton;
  for (const sinew::RagdollBody& body : bodies) {
    settings->mSkeleton->AddJoint(std::to_string(body.joint), body.parent);
    JPH::RagdollSettings::Part& part = settings->mParts.emplace_back();
    const sinew::Vec3 axis = body.to - body.from;
    const sinew::Vec3 centre = body.from + axis / 2.0F;
    part.SetShape(new JPH::RotatedTranslatedShape(
        to_jolt(centre),
        to_jolt(sinew::rotation_between(sinew::y_axis, sinew::normalize_or(axis, sinew::y_axis))),
        new JPH::CapsuleShape(std::max(glm::length(axis) / 2, 1e-4F), body.radius)));
    const sinew::WorldMatrix space = actor.joint(body.joint);
    const auto [linear, angular] = actor.velocity(body.joint);
    part.mPosition = to_jolt(sinew::Vec3{space.origin});
    part.mRotation = to_jolt(space.rotation());
    part.mLinearVelocity = to_jolt(linear + glm::cross(angular, space.rotation() * centre));
    part.mAngularVelocity = to_jolt(angular);
    part.mObjectLayer = layer;
    part.mFriction = sinew::RagdollSettings{}.friction;
    part.mOverrideMassProperties = JPH::EOverrideMassProperties::MassAndInertiaProvided;
    part.mMassPropertiesOverride = {body.mass, JPH::Mat44::sScale(body.inertia)};
    if (body.parent >= 0) part.mToParent = joint_of(bodies[static_cast<size_t>(body.parent)], body);
  }
  settings->DisableParentChildCollisions();
  static JPH::CollisionGroup::GroupID group = 0;
  JPH::Ref<JPH::Ragdoll> ragdoll = settings->CreateRagdoll(group++, 0, &physics);
  ragdoll->AddToPhysicsSystem(JPH::EActivation::Activate);
  return ragdoll;
}
