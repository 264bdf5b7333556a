#include "locomotion/heroes.hpp"

namespace sinew::test {
namespace {

/// A deck of 30 m a side, whose top is at its origin, far over a floor.
class Deck {
 public:
  Deck(Vec3 velocity, float spin) : velocity_(velocity), spin_(spin) {
    ColliderList list;
    list.surface = 7;
    list.add_box({30, 1, 30}, {.origin = {0, -0.5, 0}});
    bodies_[0] = {Colliders(list), {{0, 50, 0}}};
  }
  void advance() {
    WorldTransform& own = bodies_[0].placement;
    own.translation += WorldPoint{velocity_ * walk_tick};
    own.rotation = axis_angle(y_axis, turned += spin_ * walk_tick);
  }
  WorldPoint local(const WorldPoint& point) const {
    return to_matrix(bodies_[0].placement).to_local(point);
  }
  Vec3 in_world(Vec3 way) const { return bodies_[0].placement.rotation * way; }
  MovingColliders world() const { return {floor_, bodies_}; }

  float turned = 0;

 private:
  Vec3 velocity_;
  float spin_;
  Colliders floor_ = level_course().solids;
  std::array<MovingBody, 1> bodies_;
};

/// A host's world that has only rays and sweeps, and so names no bodies.
class Anonymous final : public CollisionWorld {
 public:
  explicit Anonymous(const CollisionWorld& world) : world_(world) {}
  std::optional<WorldHit> ray(const WorldPoint& from, Vec3 offset) const override {
    return sweep({from, from}, offset);
  }
  std::optional<WorldHit> sweep(const WorldCapsule& capsule, Vec3 offset) const override {
    const std::optional<WorldHit> hit = world_.sweep(capsule, offset);
    return hit ? std::optional(WorldHit{hit->fraction, hit->point, hit->normal}) : std::nullopt;
  }

 private:
  const CollisionWorld& world_;
};

struct Ride {
  Vec3 velocity;
  float spin;
  bool is_anonymous;
  bool follows;
};

TEST_P(Heroes, StandAndWalkOnAMovingDeckAsOnStillGround) {
  for (const Ride ride : {Ride{y_axis, 0, false, false},
                          {-y_axis, 0, false, false},
                          {{2, 0.5F, -1}, 0.6F, false, false},
                          {y_axis, 0, true, false},
                          {-y_axis, 0, true, false},
                          {{2, 0.5F, -1}, 0.6F, false, true},
                          {-y_axis, 0, true, true}}) {
    SCOPED_TRACE(testing::Message() << ride.velocity.y << " " << ride.spin << " "
                                    << ride.is_anonymous << ride.follows);
    Deck deck(ride.velocity, ride.spin);
    const MovingColliders named = deck.world();
    const Anonymous anonymous(named);
    const CollisionWorld& world =
        ride.is_anonymous ? static_cast<const CollisionWorld&>(anonymous) : named;
    hero.emplace(playable());
    start_at({3, 50, 0}, world);
    WorldPoint on_deck{3, 0, 0};
    const auto step = [&](Vec3 velocity) {
      deck.advance();
      if (!ride.follows) return hero->step({deck.in_world(velocity)}, world, walk_tick);
      on_deck += WorldPoint{velocity * walk_tick};
      const WorldPoint there = to_matrix(named.placement(1).value()).point(on_deck);
      hero->follow({there, deck.in_world(velocity), true}, {deck.in_world(velocity)}, world,
                   walk_tick);
    };
    const WorldPoint toe = deck.local(at("leftToes"));
    const double hips = deck.local(at("hips")).y;
    for (int tick = 0; tick < 180; ++tick) {
      step(Vec3{0});
      ASSERT_LT(glm::distance(deck.local(at("leftToes")), toe), human(0.02));
      ASSERT_NEAR(deck.local(at("hips")).y, hips, human(0.03));
    }
    EXPECT_NEAR(std::remainder(hero->heading() - deck.turned, 2 * pi), 0, 0.01);

    for (int tick = 0; tick < 90; ++tick) step(walking());
    const WorldPoint start = deck.local(place());
    std::optional<WorldPoint> planted;
    for (int tick = 0; tick < 180; ++tick) {
      step(walking());
      const WorldPoint now = deck.local(at("leftToes"));
      ASSERT_GT(now.y, toe.y - human(0.025));
      if (!hero->foot(0).planted || now.y > toe.y + human(0.005)) planted.reset();
      if (hero->foot(0).planted && now.y <= toe.y + human(0.005)) {
        ASSERT_LT(glm::distance(now, *(planted = planted.value_or(now))), human(0.02));
      }
    }
    EXPECT_NEAR(glm::distance(deck.local(place()), start), 3 * walking().z, 0.03 * 3 * walking().z);
  }
}

TEST_P(Heroes, KeepTheDecksVelocityInAJumpAndLandWhereTheyLeftIt) {
  Deck deck({3, 1, 0}, 0);
  const MovingColliders world = deck.world();
  start_at({0, 50, 0}, world);
  int landings = 0;
  double top = 0;
  for (int tick = 0; tick < 150; ++tick) {
    deck.advance();
    hero->step({.jump = tick == 20}, world, walk_tick);
    top = std::max(top, deck.local(place()).y);
    if (!hero->capsule().grounded && tick > 21) {
      ASSERT_NEAR(hero->capsule().velocity.x, 3, 0.01);
    }
    for (const LocomotionEvent& event : hero->events()) {
      EXPECT_EQ(event.body, 1U);
      EXPECT_EQ(event.surface, 7U);
      landings += event.kind == LocomotionEvent::Kind::landing ? 1 : 0;
    }
  }
  EXPECT_EQ(landings, 1);
  EXPECT_NEAR(top, human(0.75), 0.03);
  EXPECT_LT(glm::length(deck.local(place())), 0.02);
}

TEST_P(Heroes, StepOntoAndVaultOverBodiesThatRiseOrSinkWithTheirFeetOnTheFloorTillThen) {
  for (const auto& [depth, height, speed] :
       {std::tuple(4.0F, 0.7, -0.2), {4.0F, 0.5, 0.2}, {0.1F, 0.9, -0.2}, {0.1F, 0.7, 0.2}}) {
    SCOPED_TRACE(testing::Message() << depth << " deep, at " << speed << " m/s");
    ColliderList list;
    list.add_box(Vec3{6, 4, depth} * size,
                 {.origin = {0, human(-2), human((depth > 1 ? 0.6 : 1) + depth / 2)}});
    std::array bodies{MovingBody{Colliders(list), {{0, human(height), 0}}}};
    const MovingColliders world(floor, bodies);
    start_at(WorldPoint{0}, world);
    const double toe = at("leftToes").y;
    hero->traverse(hero->find_ledge(world).value());
    double lowest = HUGE_VAL;
    double& top = bodies[0].placement.translation.y;
    for (int tick = 0; tick < 170; ++tick) {
      top += human(speed) * walk_tick;
      hero->step({}, world, walk_tick);
      const double lower = std::min(at("leftToes").y, at("rightToes").y);
      lowest = std::min(lowest, lower);
      ASSERT_TRUE(hero->capsule().grounded && !raised(LocomotionEvent::Kind::warp_failure));
    }
    EXPECT_GT(lowest, toe - human(0.035));
    EXPECT_NEAR(at("leftToes").y, toe + (depth > 1 ? top : 0), human(0.02));
    EXPECT_GT(place().z, human(depth > 1 ? 0.6 : 1.1));
  }
}

TEST_F(Walking, AMovingWallPushesItAsideAndADeckDoesNotCarryItThroughAStillOne) {
  ColliderList slab;
  slab.add_box({4, 2, 0.5F}, {});
  std::array bodies{MovingBody{Colliders(slab), {{0, 1, -1}}}};
  const MovingColliders swept(level.solids, bodies);
  for (int tick = 0; tick < 180; ++tick) {
    bodies[0].placement.translation.z += walk_tick;
    walker.step({}, swept, walk_tick);
  }
  EXPECT_NEAR(walker.capsule().position.z, 2.25 + playable().capsule().radius, 0.02);

  ColliderList deck;
  deck.add_box({4, 0.2F, 20}, {});
  bodies[0] = {Colliders(deck), {{0, 0.1, 0}}};
  const Course walled = with_box({10, 2, 1}, {0, 1.5, 2.5});
  const MovingColliders carried(walled.solids, bodies);
  walker.teleport({{0, 0.2, 0}});
  for (int tick = 0; tick < 240; ++tick) {
    bodies[0].placement.translation.z += walk_tick;
    walker.step({}, carried, walk_tick);
  }
  EXPECT_NEAR(walker.capsule().position.z, 2 - playable().capsule().radius, 0.02);
}

}  // namespace
}  // namespace sinew::test
