// Locomotion on Jolt Physics. Jolt answers the rays and sweeps for two characters: one that Sinew's
// capsule moves, and one that follows Jolt's own character controller. Jolt then drops a ragdoll.

// clang-format off
#include "jolt_ragdoll.hpp"
// clang-format on

#include <cstdio>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Character/CharacterVirtual.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/RegisterTypes.h>

namespace {

/// A floor, ten stairs and a wall.
void build_level(JPH::BodyInterface& bodies) {
  const auto add_box = [&](JPH::Vec3 half_size, JPH::RVec3 centre) {
    bodies.CreateAndAddBody({new JPH::BoxShape(half_size, 0), centre, JPH::Quat::sIdentity(),
                             JPH::EMotionType::Static, 0},
                            JPH::EActivation::DontActivate);
  };
  add_box({20, 1, 20}, {0, -1, 0});
  for (int stair = 0; stair < 10; ++stair) {
    const auto n = static_cast<float>(stair);
    add_box({4, 0.17F * (n + 1), 5}, {0, 0, 7 + 0.3F * n});
  }
  add_box({4, 5, 0.5F}, {0, 0, 8.5F});
}

}  // namespace

int main() {  // NOLINT(bugprone-exception-escape): an error ends it, with its message
  JPH::RegisterDefaultAllocator();
  JPH::Factory factory;
  JPH::Factory::sInstance = &factory;
  JPH::RegisterTypes();
  const JPH::BroadPhaseLayerInterfaceTable layers(1, 1);
  const JPH::ObjectVsBroadPhaseLayerFilter broad_filter;
  const JPH::ObjectLayerPairFilter pair_filter;
  JPH::PhysicsSystem physics;
  physics.Init(64, 0, 256, 256, layers, broad_filter, pair_filter);
  build_level(physics.GetBodyInterface());
  const JoltWorld world(physics);

  const sinew::LocomotionDescription playable =
      sinew::make_playable(sinew::load_character("mannequin").value(),
                           {.actor = {.ragdoll = sinew::RagdollOptions{}}})
          .value();
  sinew::Locomotion driven(playable, {{1, 0, 0}});
  sinew::Locomotion following(playable);

  JPH::CharacterVirtualSettings settings;
  settings.mShape = new JPH::CapsuleShape(0.63F, 0.27F);
  settings.mShapeOffset = {0, 0.9F, 0};
  JPH::CharacterVirtual controller(&settings, JPH::RVec3::sZero(), JPH::Quat::sIdentity(),
                                   &physics);
  JPH::TempAllocatorMalloc scratch;

  constexpr float seconds = 1.0F / 60;
  const sinew::LocomotionInput input{.velocity = {0, 0, 1.3F}};
  for (int tick = 0; tick < 540; ++tick) {
    driven.step(input, world, seconds);

    const JPH::RVec3 before = controller.GetPosition();
    controller.SetLinearVelocity(to_jolt(input.velocity) + physics.GetGravity() * seconds);
    controller.ExtendedUpdate(seconds, physics.GetGravity(), {}, {}, {}, {}, {}, scratch);
    const JPH::RVec3 after = controller.GetPosition();
    following.follow(
        {from_jolt(after), from_jolt((after - before) / seconds), controller.IsSupported()}, input,
        world, seconds);
  }
  for (const sinew::Locomotion* walker : {&driven, &following}) {
    const sinew::WorldPoint at = walker->actor().placement().origin;
    std::printf("It stands %.1f m up, and %.1f m from the wall.\n", at.y, 8 - at.z);
  }

  const JPH::Ref<JPH::Ragdoll> ragdoll = add_ragdoll(driven.actor(), physics);
  JPH::JobSystemSingleThreaded jobs(JPH::cMaxPhysicsJobs);
  for (int tick = 0; tick < 300; ++tick) physics.Update(seconds, 1, &scratch, &jobs);
  std::printf("The ragdoll lies %.1f m high.\n", ragdoll->GetWorldSpaceBounds().GetSize().GetY());
  ragdoll->RemoveFromPhysicsSystem();
}
