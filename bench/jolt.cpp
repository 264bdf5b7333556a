// Jolt's ragdolls, with its default settings but for sleep, on one thread.

// clang-format off
#include "../examples/jolt_ragdoll.hpp"
// clang-format on

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/BroadPhase/ObjectVsBroadPhaseLayerFilterTable.h>
#include <Jolt/Physics/Collision/ObjectLayerPairFilterTable.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/RegisterTypes.h>

#include "ragdolls.hpp"

namespace sinew::bench {
namespace {

struct JoltLibrary {
  JoltLibrary() {
    JPH::RegisterDefaultAllocator();
    JPH::Factory::sInstance = new JPH::Factory;
    JPH::RegisterTypes();
  }
};

class JoltRagdolls final : public FallingRagdolls {
 public:
  JoltRagdolls(std::span<const Actor> actors, std::span<const Vec3> added) {
    for (const uint8_t layer : {still, moving}) {
      layers_.MapObjectToBroadPhaseLayer(layer, JPH::BroadPhaseLayer(layer));
      pairs_.EnableCollision(layer, moving);
    }
    physics_.Init(4096, 0, 16384, 16384, layers_, filter_.emplace(layers_, 2, pairs_, 2), pairs_);
    JPH::PhysicsSettings settings;
    settings.mAllowSleeping = false;
    physics_.SetPhysicsSettings(settings);
    JPH::BodyCreationSettings floor(new JPH::BoxShape(to_jolt(ragdoll_floor / 2.0F)),
                                    {0, -ragdoll_floor.y / 2, 0}, JPH::Quat::sIdentity(),
                                    JPH::EMotionType::Static, still);
    floor.mFriction = RagdollSettings{}.friction;
    physics_.GetBodyInterface().CreateAndAddBody(floor, JPH::EActivation::DontActivate);
    for (size_t a = 0; a < actors.size(); ++a)
      ragdolls_.emplace_back(add_ragdoll(actors[a], physics_, moving))
          ->AddLinearVelocity(to_jolt(added[a]));
    physics_.OptimizeBroadPhase();
  }
  ~JoltRagdolls() override {
    for (const JPH::Ref<JPH::Ragdoll>& ragdoll : ragdolls_) ragdoll->RemoveFromPhysicsSystem();
  }

  void step() override { physics_.Update(tick_seconds, 1, &scratch_, &jobs_); }

  WorldTransform space(size_t ragdoll, size_t body) const override {
    const JPH::BodyID id = ragdolls_[ragdoll]->GetBodyID(static_cast<int>(body));
    const JPH::Quat turn = physics_.GetBodyInterface().GetRotation(id);
    return {from_jolt(physics_.GetBodyInterface().GetPosition(id)),
            {turn.GetW(), turn.GetX(), turn.GetY(), turn.GetZ()}};
  }

 private:
  static constexpr uint8_t still = 0, moving = 1;
  JPH::BroadPhaseLayerInterfaceTable layers_{2, 2};
  JPH::ObjectLayerPairFilterTable pairs_{2};
  std::optional<JPH::ObjectVsBroadPhaseLayerFilterTable> filter_;
  JPH::TempAllocatorImpl scratch_{64 << 20};
  JPH::JobSystemSingleThreaded jobs_{JPH::cMaxPhysicsJobs};
  JPH::PhysicsSystem physics_;
  std::vector<JPH::Ref<JPH::Ragdoll>> ragdolls_;
};

}  // namespace

std::unique_ptr<FallingRagdolls> drop_in_jolt(std::span<const Actor> actors,
                                              std::span<const Vec3> added) {
  static const JoltLibrary library;
  return std::make_unique<JoltRagdolls>(actors, added);
}

}  // namespace sinew::bench
