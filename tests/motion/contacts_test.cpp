// Feet that follow closed forms, so that when each is down is known exactly.

#include <cmath>

#include <gtest/gtest.h>

#include "sinew/math/curve.hpp"
#include "sinew/math/rotation.hpp"
#include "sinew/motion/contacts.hpp"
#include "support/property.hpp"

namespace sinew::test {
namespace {

/// A walk of any number of feet. Lengths are in legs.
struct Stepper {
  size_t feet = 2;
  float leg = 1;
  float cycle = 1;
  /// The share of a cycle for which each foot is down.
  float duty = 0.6F;
  Vec3 stride{0, 0, 1.2F};
  float seconds = 1;
  bool in_place = false;
  /// The height of the ground under each foothold, by the time at which a foot lands there.
  std::function<float(float)> ground = [](float) { return 0.0F; };

  float phase(size_t foot, float time) const {
    return time / cycle + static_cast<float>(foot) / static_cast<float>(feet);
  }

  Vec3 toe(size_t foot, float time) const {
    const float whole = std::floor(phase(foot, time));
    const float swing = std::max((phase(foot, time) - whole - duty) / (1 - duty), 0.0F);
    const float landed = (whole - phase(foot, 0)) * cycle;
    const float along = smoothstep(0, 1, swing);
    const float height =
        glm::mix(ground(landed), ground(landed + cycle), along) + 0.2F * std::sin(pi * swing);
    return leg * (stride * (landed / cycle + along - (in_place ? time / cycle : 0)) +
                  Vec3{0.2F * static_cast<float>(foot), height, 0});
  }

  /// Each foot is an ankle and a toe, and a head gives the rig its height.
  std::vector<FootContacts> find() const {
    const Vec3 ankle = leg * Vec3{0, 0.1F, -0.15F};
    std::vector<Joint> joints{{"head", no_parent, {2.08F * leg * y_axis}}};
    std::vector<FootJoints> wanted;
    for (size_t f = 0; f < feet; ++f) {
      wanted.push_back({joints.size() + 1, joints.size()});
      joints.push_back({"toe", no_parent});
      joints.push_back({"ankle", static_cast<int>(wanted[f].toe), {ankle}});
    }
    const Skeleton skeleton(joints);
    std::vector<KeyPose> keys;
    const int frames = static_cast<int>(std::lround(60 * seconds));
    for (int frame = 0; frame <= frames; ++frame) {
      KeyPose& key = keys.emplace_back(KeyPose{
          seconds * static_cast<float>(frame) / static_cast<float>(frames), skeleton.rest_pose()});
      for (size_t f = 0; f < feet; ++f) key.pose.set_joint(wanted[f].toe, {toe(f, key.time)});
    }
    return find_contacts(skeleton, Clip(skeleton, keys), wanted, seconds == cycle);
  }

  void demand_found() const {
    const std::vector<FootContacts> found = find();
    demand(found.size() == feet, "each foot has its contacts");
    for (size_t f = 0; f < feet; ++f) {
      for (int frame = 0; static_cast<float>(frame) < 30 * seconds; ++frame) {
        const float time = static_cast<float>(frame) / 30;
        const float at = glm::fract(phase(f, time));
        // A landing may be found a little early or late, and a take may start or end in one.
        const float margin = 0.06F;
        if (std::min({at, std::abs(at - duty), 1 - at}) < margin ||
            std::min(time, seconds - time) < 0.2F)
          continue;
        const auto holds = [&](Window w) {
          return (w.from <= time && time <= w.to) || time + seconds <= w.to;
        };
        for (const auto* windows : {&found[f].planted, &found[f].heel, &found[f].toe})
          demand(std::any_of(windows->begin(), windows->end(), holds) == (at < duty),
                 "foot " + std::to_string(f) + " at " + std::to_string(time));
      }
    }
  }
};

TEST(ContactDetector, FindsAnyNumberOfFeetAtAnySizeAndSpeedTravellingOrInPlace) {
  for_all(60, [](Dice& dice) {
    Stepper walk{.feet = 2 + dice.index(7),
                 .leg = std::pow(10.0F, dice.number(-2, 2)),
                 .cycle = dice.number(0.6F, 1.4F),
                 .duty = dice.number(0.3F, 0.7F),
                 .stride = axis_angle(y_axis, dice.number(-pi, pi)) * z_axis * dice.number(0.7F, 3),
                 .in_place = dice.index(2) == 0};
    walk.seconds = walk.cycle * static_cast<float>(1 + dice.index(3));
    walk.demand_found();
  });
}

TEST(ContactDetector, FollowsAFloorThatDriftsOrDropsInALongTake) {
  for (const float sign : {-1.0F, 1.0F}) {
    Stepper{.seconds = 120, .ground = [=](float time) { return sign * time / 300; }}.demand_found();
    Stepper{.seconds = 60, .ground = [=](float time) { return time > 40 ? sign * 0.6F : 0; }}
        .demand_found();
  }
}

TEST(ContactDetector, FindsEachTreadOfStairsUpAndDown) {
  for (const float rise : {0.4F, -0.4F})
    Stepper{.stride = {0, 0, 0.7F}, .seconds = 8, .ground = [=](float time) { return rise * time; }}
        .demand_found();
}

TEST(ContactDetector, TellsHeelFromToeAndDoesNotLandAtTheTopOfAJump) {
  // It stands, rises on its toes at 1 s, and is in the air from 1.5 s to 2.1 s.
  const Skeleton skeleton({{"toe", no_parent},
                           {"ankle", 0, {{0, 0.1F, -0.15F}}},
                           {"head", no_parent, {2.0F * y_axis}}});
  std::vector<KeyPose> keys;
  for (int frame = 0; frame <= 180; ++frame) {
    const float time = static_cast<float>(frame) / 60;
    const float flight = std::clamp(time - 1.5F, 0.0F, 0.6F);
    keys.push_back({time, skeleton.rest_pose()});
    keys.back().pose.set_joint(0,
                               {y_axis * 4.9F * flight * (0.6F - flight),
                                axis_angle(x_axis, time < 2.1F ? smoothstep(1, 1.1F, time) : 0)});
  }
  const FootContacts foot =
      find_contacts(skeleton, Clip(skeleton, keys), std::array{FootJoints{1, 0}}, false).at(0);
  for (const auto& [windows, lifts] :
       {std::pair(foot.planted, 1.5), {foot.toe, 1.5}, {foot.heel, 1.0}}) {
    ASSERT_EQ(windows.size(), 2U);
    EXPECT_NEAR(windows[0].to, lifts, 0.04);
    EXPECT_NEAR(windows[1].from, 2.1, 0.04);
  }
}

}  // namespace
}  // namespace sinew::test
