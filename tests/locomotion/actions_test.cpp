// Root motion, warps and the events of steps.

#include "locomotion/heroes.hpp"
#include "sinew/runtime/hierarchy.hpp"
#include "sinew/runtime/sample.hpp"

namespace sinew::test {
namespace {

using Kind = LocomotionEvent::Kind;

class Acting : public Heroes {
 protected:
  static WorldPoint in_clip(const char* clip, const char* name, float time) {
    LocalPose pose;
    sample(character().skeleton, character().clips[character().clip_id(clip).value()], time, pose);
    return to_model(character().skeleton, pose).joints[joint(name)].translation();
  }
  static float duration_of(const char* clip) {
    return character().clips[character().clip_id(clip).value()].duration();
  }

  /// What was seen of a crossing of a box, whose front is at `front`.
  struct Crossing {
    double hand_gap = HUGE_VAL;
    double depth = 0;
    Jerk hips, toe;
    bool failed = false;
  };
  void watch_crossing(double front, double back, double top, Crossing& seen) const {
    for (const char* name : {"leftFoot", "rightFoot", "leftToes", "rightToes", "hips"}) {
      const WorldPoint point = at(name);
      seen.depth = std::max(seen.depth, std::min({point.z - front, back - point.z, top - point.y}));
    }
    if (const WorldPoint hand = at("leftHand"); hand.z > front - 0.01 && hand.z < back + 0.01)
      seen.hand_gap = std::min(seen.hand_gap, std::abs(hand.y - top));
    seen.hips.add(at("hips"));
    seen.toe.add(at("rightToes"));
    seen.failed = seen.failed || raised(Kind::warp_failure);
  }
  /// Goes on until it is over a fence. With a move, it runs there, and must pick that one.
  Crossing vault(const Colliders& level, std::optional<MoveId> picked, double front, double back,
                 double top) {
    Crossing seen;
    for (int tick = 0; tick < 400 && (place().z < back || hero->leads()); ++tick) {
      if (const std::optional<Ledge> ledge =
              picked && !hero->leads() ? hero->find_ledge(level) : std::nullopt;
          ledge && ledge->move) {
        EXPECT_EQ(ledge->move, picked);
        hero->traverse(*ledge);
      }
      hero->step({picked ? z_axis * 3.5F * size : Vec3{0}}, level, walk_tick);
      if (hero->leads()) watch_crossing(front, back, top, seen);
    }
    return seen;
  }
};

INSTANTIATE_TEST_SUITE_P(Each, Acting, testing::ValuesIn(hero_files()), name_of_hero);

TEST_P(Acting, RootMotionKeepsItsDistanceWhateverTheBlends) {
  if (is_mannequin()) return;
  for (const char* clip : {"Roll_RM", "Sword_Attack_RM"}) {
    const float seconds = duration_of(clip);
    const double own =
        glm::length(horizontal(Vec3{in_clip(clip, "hips", seconds) - in_clip(clip, "hips", 0)}));
    for (const std::optional<float> frames : {std::optional<float>{}, {0}, {15}}) {
      hero.emplace(playable()
                       .with({{.moves = {{.name = clip, .blend_in = frames, .blend_out = frames}}}})
                       .value());
      for (const auto& [speed, times] :
           {std::pair(0.0F, 1), {playable().run_speed(), 1}, {0.0F, 2}}) {
        start_at(WorldPoint{0}, floor);
        run(floor, {z_axis * speed}, 1.5F);
        const WorldPoint start = place();
        for (int time = 0; time < times; ++time) hero->actor().animator().queue(move(clip));
        run(floor, {z_axis * speed}, times == 1 ? seconds : 2 * seconds + 0.1F);
        EXPECT_NEAR(glm::distance(place(), start), own * times, 0.03 * own * times)
            << clip << " from " << speed << ", " << times << " times, with " << frames.value_or(-1);
      }
    }
  }
}

TEST_F(Walking, AMoveCanKeepItsVelocityBeSteeredAndCancelTheLayers) {
  const auto kick = [&](const Move& own, const LocomotionInput& input) {
    const ActorOptions options{
        {.moves = {own,
                   {.name = "guard",
                    .clips = {{"jab"}},
                    .layer = "arms",
                    .curves = {{"armed", {{0, 1}}}}}},
         .layers = {{.name = "arms", .mask = {{"leftShoulder"}}, .base = "guard"}}}};
    walker = Locomotion(playable().with(options).value());
    walk(walker, level, {z_axis * 3.0F}, 2);
    walker.actor().animator().queue(hero().clip_id("kick").value());
    walk(walker, level, input, 0.6F);
  };
  kick({.name = "kick"}, {x_axis});
  EXPECT_LT(glm::length(walker.velocity()), 0.2);
  EXPECT_EQ(walker.heading(), 0);
  EXPECT_EQ(walker.actor().animator().curve(0), 1);

  kick({.name = "kick", .cancels_layers = true, .keep_velocity = true, .steer = radians(90)},
       {x_axis});
  EXPECT_NEAR(glm::length(walker.velocity()), 3, 0.1);
  EXPECT_NEAR(walker.heading(), radians(90 * 0.5F), radians(6));
  EXPECT_GT(walker.velocity().x, 1.4);
  EXPECT_EQ(walker.actor().animator().curve(0), 0);
}

TEST_P(Acting, VaultsFencesOfOtherHeightsWithTheHandOnTop) {
  const char* const clip = is_mannequin() ? "mannequin vault" : "VaultFence";
  const WorldPoint hand = in_clip(clip, "leftHand", 0.55F);
  for (const double stretch : {0.7, 1.0, 1.4}) {
    for (const int way : {0, 1, 2}) {
      SCOPED_TRACE(testing::Message() << stretch << " times as high, way " << way);
      const double top = stretch * (hand.y - human(0.025));
      const double front = human(7);
      const double back = front + human(way == 0 ? 0.4 : 0.1);
      const Colliders level = level_with({{Vec3{6, top / size, (back - front) / size},
                                           WorldPoint{0, top, front + back} / (2.0 * size)}});
      const WorldPoint beyond{human(0.3), 0, front + human(2.2)};
      start_at({0, 0, way == 0 ? 0 : front - hand.z}, level);
      if (way == 1) hero->queue_to(move(clip), {beyond});
      if (way == 2)
        hero->queue_through(
            move(clip),
            std::array{WarpTarget{.position = {human(0.2), top + 0.02, front + human(0.05)},
                                  .joint = joint("leftHand")},
                       WarpTarget{beyond}});
      const Crossing seen =
          vault(level, way == 0 ? std::optional(move(clip)) : std::nullopt, front, back, top);
      EXPECT_FALSE(seen.failed);
      EXPECT_GT(place().z, back + human(1));
      EXPECT_NEAR(place().y, 0, 1e-3);
      EXPECT_LT(seen.hand_gap, 0.03);
      EXPECT_LE(seen.depth, 0);
      EXPECT_LT(seen.hips.max, human(0.03));
      EXPECT_LT(seen.toe.max, human(0.12));
      if (way > 0) {
        EXPECT_LT(glm::distance(place(), beyond), human(0.15));
      }
    }
  }
}

TEST_P(Acting, StepsOntoLedgesOfOtherHeightsFromAWalkOrFromAgainstThem) {
  const char* const clip = is_mannequin() ? "mannequin step_up" : "Step Up";
  const double own =
      in_clip(clip, "rightToes", duration_of(clip)).y - in_clip(clip, "rightToes", 0).y;
  for (const double stretch : {0.7, 1.0, 1.4}) {
    for (const int way : {0, 1, 2}) {
      SCOPED_TRACE(testing::Message() << stretch << " times as high, way " << way);
      const double top = stretch * own;
      const double front = human(3);
      const Colliders level = level_with({{Vec3{6, top / size, 6}, {0, top / size / 2, 6}}});
      start_at(
          {0, 0,
           way == 0 ? 0 : front - (way == 1 ? human(0.8) : playable().capsule().radius + 0.01)},
          level);
      const double toe = at("leftToes").y;
      if (way == 1) hero->queue_to(move(clip), {{0, top, front + human(0.35)}});
      Crossing seen;
      for (int tick = 0; tick < 300; ++tick) {
        const bool is_up = place().y > top - 1e-3;
        if (const std::optional<Ledge> ledge = way != 1 ? hero->find_ledge(level) : std::nullopt)
          hero->traverse(*ledge);
        hero->step({way == 0 && !is_up ? walking() : Vec3{0}}, level, walk_tick);
        watch_crossing(front, HUGE_VAL, top, seen);
      }
      EXPECT_FALSE(seen.failed);
      EXPECT_NEAR(place().y, top, 1e-3);
      EXPECT_NEAR(at("leftToes").y, top + toe, human(0.02));
      EXPECT_LT(seen.depth, human(0.01));
      EXPECT_LT(seen.hips.max, human(0.015));
      EXPECT_LT(seen.toe.max, human(0.1));
    }
  }
}

TEST_F(Walking, AQueryMeasuresALedgeAndTakesNoStairOrWallForOne) {
  const Course course = with_box({4, 0.9F, 0.3F}, {0, 0.45, 1.35});
  walk(walker, course, {}, 0.1F);
  const Ledge ledge = walker.find_ledge(course.solids, bearing(20)).value();
  EXPECT_NEAR(ledge.height, 0.9, 1e-3);
  EXPECT_NEAR(ledge.depth, 0.3, 0.01);
  EXPECT_NEAR(ledge.drop.value(), 0.9, 1e-3);
  EXPECT_GT(ledge.room_beyond, 3);
  EXPECT_LT(glm::distance(ledge.edge, {1.2 * std::tan(radians(20)), 0.9, 1.2}), 0.01);
  EXPECT_EQ(walker.actor().animator().repertoire().move_name(ledge.move.value()),
            "mannequin vault");
  EXPECT_FALSE(walker.find_ledge(course.solids, -z_axis));
  EXPECT_FALSE(walker.find_ledge(stairs_course(0.6F, 0.2F, 0.3F, 10).solids));
  EXPECT_FALSE(walker.find_ledge(slope_course(0.6F, 5, 35).solids));
  EXPECT_FALSE(walker.find_ledge(with_box({4, 3, 1}, {0, 1.5, 1.5}).solids));

  ColliderList list;
  list.add_plane(WorldPoint{0});
  list.add_box({4, 0.9F, 0.3F}, {.origin = {0, 0.45, 1.35}});
  list.add_box({4, 3, 1}, {.origin = {0, 1.5, 2.5}});
  const Ledge cramped = walker.find_ledge(Colliders(list)).value();
  EXPECT_LT(cramped.room_beyond, 0.5);
  EXPECT_EQ(walker.traverse(cramped), Animator::Queued::refused);
}

TEST_P(Acting, AWarpThatCannotBeMadeSaysSoAndGoesThroughNothing) {
  for (const auto& [clip, height] :
       {std::pair("mannequin vault", 1.9F), {"mannequin vault", 5.0F}, {"mannequin land", 0.75F}}) {
    if (!character().clip_id(clip)) continue;
    const Colliders level = level_with({{{6, height, 0.1F}, {0, height / 2, 1.3}}});
    start_at(WorldPoint{0}, level);
    hero->queue_to(move(clip), {{0, 0, human(3)}});
    int failures = 0;
    run(level, {}, 2, [&] { failures += raised(Kind::warp_failure) ? 1 : 0; });
    EXPECT_EQ(failures, 1) << clip << " " << height;
    EXPECT_LT(place().z, human(1.3));
  }
}

TEST_P(Acting, FollowLeadsTheHostsCapsuleThroughAWarp) {
  const Colliders level = level_with({{{6, 0.8F, 0.1F}, {0, 0.4, 1.4}}});
  CapsuleState capsule{.grounded = true};
  const WorldPoint beyond{0, 0, human(3)};
  start_at(WorldPoint{0}, level);
  hero->queue_to(move("mannequin vault"), {beyond});
  for (int tick = 0; tick < 120; ++tick) {
    hero->follow(capsule, {}, level, walk_tick);
    if (hero->leads()) capsule.position = place();
  }
  EXPECT_LT(glm::distance(capsule.position, beyond), human(0.06));
}

TEST_P(Acting, FootstepsSayWhichFootAndWhereAndNoneIsInTheAir) {
  const Colliders level = level_with({{{6, 0.1F, 40}, {0, 0.05, 24}}});
  start_at(WorldPoint{0}, level);
  const double standing = std::max(at("leftFoot").y, at("rightFoot").y);
  std::array<int, 2> steps{};
  const auto check = [&] {
    for (const LocomotionEvent& event : hero->events()) {
      if (event.kind != Kind::footstep) continue;
      ++steps.at(event.foot);
      const WorldPoint ankle = at(event.foot == 0 ? "leftFoot" : "rightFoot");
      const WorldPoint toe = at(event.foot == 0 ? "leftToes" : "rightToes");
      EXPECT_LT(std::min(ankle.y - standing, toe.y) - event.point.y, human(0.08));
      EXPECT_LT(glm::length(horizontal(Vec3{(ankle + toe) / 2.0 - event.point})), human(0.2));
      EXPECT_EQ(event.surface, event.point.z > human(4) ? 1U : 0U);
      EXPECT_GT(event.normal.y, 0.99);
      EXPECT_NEAR(event.speed, glm::length(hero->velocity()), 1e-3);
    }
  };
  run(level, {walking()}, 6, check);
  EXPECT_GE(std::min(steps[0], steps[1]), 4);
  EXPECT_LE(std::abs(steps[0] - steps[1]), 1);
  if (is_mannequin()) return;
  for (const char* clip : {"Roll_RM", "Roll", "Slide"}) {
    SCOPED_TRACE(clip);
    hero->actor().animator().queue(move(clip));
    run(level, {walking()}, 2.5F, check);
  }
}

TEST_P(Acting, EventsAndCurvesOnAGaitFollowItsClip) {
  const auto gait =
      std::find_if(playable().roles().begin(), playable().roles().end(),
                   [](const LocomotionRole& role) { return role.role == "crouch_gait"; });
  const float seconds = character().clips[gait->clip].duration();
  hero.emplace(playable()
                   .with({{.moves = {{.name = character().clip_info[gait->clip].name,
                                      .events = {{"rustle", 0.2F * seconds, 0.25F * seconds}}}}}})
                   .value());
  hero->set_stance(playable().stance_id("crouch").value());
  start_at(WorldPoint{0}, floor);
  run(floor, {z_axis * gait->speed}, 1);
  size_t fired = 0;
  float open = 0;
  run(floor, {z_axis * gait->speed}, 5 * seconds, [&] {
    fired += hero->actor().animator().events().size();
    open += hero->actor().animator().curve(0) * walk_tick;
  });
  EXPECT_EQ(fired, 5U);
  EXPECT_NEAR(open, 5 * 0.25 * seconds, 0.1);
}

TEST_F(Walking, OnlyAHardLandingHasItsOwnMove) {
  for (const double height : {1.0, 4.0}) {
    walker = Locomotion(make_playable(hero(), {.hard_landing = "kick"}).value(), {{0, height, 0}});
    while (!walker.landed()) walker.step({}, level.solids, walk_tick);
    EXPECT_EQ(walker.events()[0].kind, Kind::landing);
    EXPECT_NEAR(walker.events()[0].speed, std::sqrt(2 * playable().capsule().gravity * height),
                0.3);
    EXPECT_EQ(walker.actor().animator().status().action, height > 2);
  }
}

}  // namespace
}  // namespace sinew::test
