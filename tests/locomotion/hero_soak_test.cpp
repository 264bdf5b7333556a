// All that a hero does, at random.

#include "locomotion/heroes.hpp"
#include "support/allocations.hpp"

namespace sinew::test {
namespace {

/// A walled yard with fences, ledges, a beam, a lift and a turntable, and two characters in it.
class Yard {
 public:
  explicit Yard(const LocomotionDescription& description) : size_(description.scale()) {
    ColliderList list;
    list.add_plane(WorldPoint{0});
    for (const Vec3 way : {x_axis, -x_axis, z_axis, -z_axis})
      list.add_plane(way * (7 * size_), -way);
    const float beam =
        description.capsule(description.stance_id("crouch").value()).height / size_ + 0.06F;
    for (const auto& [sides, centre] : {std::pair<Vec3, Vec3>{{5, 0.8F, 0.1F}, {-3, 0.4F, 2}},
                                        {{0.35F, 1, 4}, {3, 0.5F, 4}},
                                        {{3, 0.6F, 2}, {-4, 0.3F, 6}},
                                        {{2, 0.8F, 3}, {-6, 0.4F, -2}},
                                        {{3, 3, 1}, {0, beam + 1.5F, -2}}})
      list.add_box(sides * size_, {.origin = centre * size_});
    fixed_ = Colliders(list);
    for (const Vec3 sides : {Vec3{2, 3, 2}, Vec3{3, 0.4F, 3}}) {
      ColliderList own;
      own.add_box(sides * size_, {});
      bodies_.push_back({Colliders(own)});
    }
    for (const double x : {0.0, 1.0}) walkers.emplace_back(description, WorldTransform{{x, 0, 0}});
    for (const LocomotionRole& role : description.roles()) {
      if (role.role == "vault" || role.role == "step_up") moves_.push_back(role.clip);
    }
    for (const char* name : {"Roll_RM", "Slide", "kick", "jab"}) {
      if (const Result<MoveId> found = description.actor().repertoire().move_id(name))
        moves_.push_back(found.value());
    }
  }

  MovingColliders world() const { return {fixed_, bodies_}; }

  /// What happens depends only on the tick and on the walkers' state.
  void step(uint32_t tick) {
    const float time = static_cast<float>(tick % 7200) * walk_tick;
    bodies_[0].placement.translation = Vec3{5, 0.7F * bearing(45 * time).x - 0.75F, -5} * size_;
    bodies_[1].placement = {Vec3{-2, 0, -5} * size_, axis_angle(y_axis, radians(30) * time)};
    std::array<LocomotionInput, 2> inputs;
    for (uint32_t w = 0; w < 2; ++w) inputs[w] = direct(walkers[w], tick + 1'000'003 * w);
    keep_apart(walkers, walk_tick);
    sinew::step(walkers, inputs, world(), walk_tick);
  }

  std::vector<Locomotion> walkers;
  int traversals = 0;

 private:
  static float draw(uint64_t a, uint64_t b) {
    uint64_t bits = (a * 0x9E3779B97F4A7C15U + b) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 31U) * 0x94D049BB133111EBU;
    return static_cast<float>(bits >> 40U) / (1U << 24U);
  }

  LocomotionInput direct(Locomotion& walker, uint32_t tick) {
    const auto slow = [&](uint64_t which) { return draw(tick / 100, which); };
    const Vec3 way = bearing(360 * draw(tick, 1));
    const WorldPoint near =
        walker.capsule().position + WorldPoint{way * (3 * size_ * draw(tick, 2))};
    const MoveId move =
        moves_[static_cast<size_t>(draw(tick, 3) * static_cast<float>(moves_.size()))];
    switch (static_cast<int>(draw(tick, 4) * 3000)) {
      case 0: walker.push((way * 4.0F + y_axis * 3.0F * draw(tick, 5)) * size_); break;
      case 1: walker.stop_time(0.15F); break;
      case 2: walker.correct(way * 0.05F * size_); break;
      case 3: walker.stop_at(StopTarget{near, -way}); break;
      case 4: walker.actor().animator().queue(move); break;
      case 5: walker.queue_to(move, {near}); break;
      case 6: walker.actor().animator().cancel(); break;
      default: break;
    }
    if (tick % 300 == 0) walker.stop_at(std::nullopt);
    walker.set_stance(slow(6) < 0.2F ? 1 : 0);
    const LocomotionInput input{bearing(360 * slow(7)) * (size_ * std::max(6 * slow(8) - 1, 0.0F)),
                                slow(9) < 0.2F ? bearing(360 * slow(10)) : Vec3{0},
                                draw(tick / 10, 11) < 0.03F};
    if (const std::optional<Ledge> ledge =
            slow(12) < 0.7F ? walker.find_ledge(world(), input.velocity) : std::nullopt)
      traversals += walker.traverse(*ledge) == Animator::Queued::started ? 1 : 0;
    return input;
  }

  float size_;
  Colliders fixed_;
  std::vector<MovingBody> bodies_;
  std::vector<MoveId> moves_;
};

TEST_P(Heroes, PlayAnHourAtRandomOutsideTheSolidsAndTheSameAfterRollbacks) {
  Yard yard(playable());
  const size_t hips = joint("hips");
  const size_t toe = joint("leftToes");
  std::array<Snapshot, 2> saved;
  size_t allocations = 0;
  for (uint32_t tick = 0; tick < 60 * 3600; ++tick) {
    const bool rolls_back = tick % 1000 == 999;
    for (size_t w = 0; tick % 1000 == 950 && w < 2; ++w) yard.walkers[w].save(saved[w]);
    const size_t before = allocation_count();
    yard.step(tick);
    allocations += tick > 0 ? allocation_count() - before : 0;
    for (const Locomotion& walker :
         tick % 4 == 0 ? std::span(yard.walkers) : std::span<Locomotion>{}) {
      const WorldPoint point = walker.actor().joint(hips).origin;
      const WorldCapsule capsule =
          shape_of(playable().capsule(walker.stance()), walker.capsule().position);
      ASSERT_TRUE(std::isfinite(glm::length(point + walker.actor().joint(toe).origin))) << tick;
      // A roll takes the hips lower than a step, which the capsule passes over.
      const bool is_low = point.y - walker.capsule().position.y < playable().capsule().step_height;
      ASSERT_FALSE(!is_low && yard.world().contains(point)) << tick;
      ASSERT_FALSE(!walker.leads() &&
                   (yard.world().contains(capsule.a) || yard.world().contains(capsule.b)))
          << tick;
    }
    if (!rolls_back) continue;
    const std::array sums{yard.walkers[0].checksum(), yard.walkers[1].checksum()};
    for (size_t w = 0; w < 2; ++w) yard.walkers[w].restore(saved[w]).value();
    for (uint32_t again = tick - 49; again <= tick; ++again) yard.step(again);
    ASSERT_EQ(sums, (std::array{yard.walkers[0].checksum(), yard.walkers[1].checksum()})) << tick;
  }
  EXPECT_EQ(allocations, 0U);
  EXPECT_GT(yard.traversals, 200);
}

}  // namespace
}  // namespace sinew::test
