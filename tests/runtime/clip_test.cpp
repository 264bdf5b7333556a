#include <cmath>

#include <gtest/gtest.h>

#include "runtime/clip_data.hpp"
#include "runtime/inside.hpp"
#include "sinew/math/rotation.hpp"
#include "sinew/runtime/hierarchy.hpp"
#include "sinew/runtime/sample.hpp"
#include "support/property.hpp"
#include "support/rigs.hpp"

namespace sinew::test {
namespace {

const Skeleton one_joint = chain({"a"});

KeyPose key(float time, const Transform& local) {
  KeyPose key{time, one_joint.rest_pose()};
  key.pose.set_joint(0, local);
  return key;
}

Transform at(const Clip& clip, float time) {
  LocalPose pose;
  sample(one_joint, clip, time, pose);
  return pose.joint(0);
}

TEST(Clip, TwoKeysAtOneTimeAreAStep) {
  const Clip clip(one_joint, std::array{key(0, {}), key(0.3F, {}), key(0.3F, {x_axis}),
                                        key(1, {x_axis}), key(1, {z_axis})});
  EXPECT_EQ(at(clip, std::nextafter(0.3F, 0.0F)).translation, Vec3{0});
  EXPECT_EQ(at(clip, 0.3F).translation, x_axis);
  EXPECT_EQ(at(clip, 0.999F).translation, x_axis);
  EXPECT_EQ(at(clip, 1).translation, z_axis);
}

TEST(Clip, TimeIsClampedAndNotANumberIsTheStart) {
  const Clip clip(one_joint, std::array{key(0, {x_axis}), key(2, {z_axis})});
  for (const float time : {-1.0F, -INFINITY, NAN}) EXPECT_EQ(at(clip, time).translation, x_axis);
  for (const float time : {2.0F, 1e30F, INFINITY}) EXPECT_EQ(at(clip, time).translation, z_axis);
}

TEST(Clip, FindsItsPlaceAmongKeysThatAreBunchedTogether) {
  std::vector<KeyPose> keys;
  for (int k = 0; k <= 60; ++k) {
    const float time = std::pow(static_cast<float>(k) / 60, 6.0F);
    keys.push_back(key(time, {{k, 0, 0}}));
  }
  const Clip clip(one_joint, keys);
  for (size_t k = 1; k < keys.size(); ++k) {
    EXPECT_NEAR(at(clip, (keys[k - 1].time + keys[k].time) / 2).translation.x, k - 0.5, 1e-4);
  }
}

TEST(Clip, AJointThatHoldsStillCostsNothingAKey) {
  const Skeleton skeleton = chain(std::vector<std::string>(64, "joint"));
  const auto bytes = [&](int count) {
    std::vector<KeyPose> keys;
    for (int k = 0; k < count; ++k) {
      keys.push_back({static_cast<float>(k), skeleton.rest_pose()});
      keys.back().pose.set_joint(40, {y_axis, axis_angle(x_axis, static_cast<float>(k))});
    }
    return Clip(skeleton, keys).bytes();
  };
  EXPECT_LT((bytes(200) - bytes(100)) / 100, 32U);
}

/// Keys in which one joint tumbles and moves a little along X, more along Y and far along Z.
std::vector<KeyPose> tumbling(Dice& dice, size_t count) {
  std::vector<KeyPose> keys;
  keys.reserve(count);
  for (size_t k = 0; k < count; ++k)
    keys.push_back(
        key(static_cast<float>(k), {dice.vector(1) * Vec3{0.01F, 2, 500}, dice.rotation()}));
  return keys;
}

TEST(Clip, RoundedKeysPlayWithinTheirRoundingOnEveryInstructionSet) {
  for_all(30, [](Dice& dice) {
    const std::vector<KeyPose> keys = tumbling(dice, Dice::count(1, 20));
    const bool narrow = dice.index(2) == 0;
    const Clip clip(one_joint, keys, {.joints = {{0, 1e-4F, 0}}, .narrow = narrow});
    const std::string_view usual = instruction_set();
    for (const std::string_view set : instruction_sets()) {
      use_instruction_set(set);
      std::vector<Transform> played;
      played.reserve(keys.size());
      for (const KeyPose& key : keys) played.push_back(at(clip, key.time));
      use_instruction_set(usual);
      for (size_t k = 0; k < keys.size(); ++k) {
        const Transform expected = keys[k].pose.joint(0);
        demand_near(played[k].translation, expected.translation, 1e-4, "a translation");
        // Each of four components is off by at most half a step, and the angle by twice their sum
        // in quadrature.
        demand(angle_between(played[k].rotation, expected.rotation) < 2.0 / (narrow ? 2047 : 32767),
               "a rotation is within half a step");
      }
    }
  });
}

TEST(Clip, EveryJointOfALargeRigGetsItsOwnRotation) {
  for_all(4, [](Dice& dice) {
    const Skeleton skeleton = chain(std::vector<std::string>(250 + dice.index(20), "joint"));
    std::array keys{KeyPose{0, skeleton.rest_pose()}, KeyPose{1, skeleton.rest_pose()}};
    for (size_t j = 0; j < skeleton.size(); ++j) {
      if (j < 128 || dice.index(3) == 0) keys[1].pose.set_joint(j, {y_axis, dice.rotation()});
    }
    const std::array clips{Clip(skeleton, keys),
                           Clip(skeleton, keys, {.layout = ClipLayout::compact})};
    for (const Flavour flavour : {Flavour::exact, Flavour::fast}) {
      LocalPose pose;
      sample(skeleton, clips, std::array{ClipSample{0, 1, 1}, ClipSample{1, 1, 2}}, pose, flavour);
      LocalPose pair;
      sample(skeleton, clips, std::array{ClipSample{0, 1, 1}, ClipSample{0, 1, 2}}, pair, flavour);
      for (size_t j = 0; j < skeleton.size(); ++j) {
        const Quat expected = keys[1].pose.joint(j).rotation;
        demand(angle_between(pose.joint(j).rotation, expected) < 1e-4F &&
                   angle_between(pair.joint(j).rotation, expected) < 1e-4F,
               "a joint is at its key");
      }
    }
  });
}

TEST(Clip, GivesBackTheVeryPartsThatItWasMadeFrom) {
  for_all(30, [](Dice& dice) {
    const std::vector<KeyPose> keys = tumbling(dice, Dice::count(1, 20));
    const Rounding rounding{.joints = {{dice.number(0, 1e-3F), 1e-4F, 0}},
                            .narrow = dice.index(2) == 0,
                            .layout = static_cast<ClipLayout>(dice.index(2))};
    const Clip clip(one_joint, keys, rounding);
    const Clip again(one_joint, data_of(clip).parts());
    for (int i = 0; i < 20; ++i) {
      const float time = dice.number(0, 1) * clip.duration();
      demand(at(clip, time).translation == at(again, time).translation &&
                 at(clip, time).rotation == at(again, time).rotation,
             "both play the same bits");
    }
  });
}

TEST(Clip, EachValueTakesOnlyTheBytesThatItsRoundingNeeds) {
  for_all(1, [](Dice& dice) {
    const auto bytes_a_key = [&](const Rounding& rounding) {
      return (Clip(one_joint, tumbling(dice, 200), rounding).bytes() -
              Clip(one_joint, tumbling(dice, 100), rounding).bytes()) /
             100;
    };
    constexpr size_t timing = 8;
    demand(bytes_a_key({.joints = {{0, 2e-4F, 0}}, .narrow = true}) == timing + 6 + 1 + 2 + 4,
           "a narrow rotation, and offsets of one, two and four bytes");
    demand(bytes_a_key({.joints = {{0, 2e-4F, 0}}}) == timing + 8 + 1 + 2 + 4, "a wide rotation");
  });
}

TEST(Clip, ACompactOneKeepsToItsRoundingWithOnlyTheBitsThatEachJointNeeds) {
  const Skeleton skeleton = chain(std::vector<std::string>(8, "knee"));
  constexpr float grain = 1.0F / 4096;
  const auto bend = [](size_t k) {
    return axis_angle(x_axis, 0.9F * std::sin(static_cast<float>(k)));
  };
  const auto make = [&](size_t count) {
    std::vector<KeyPose> keys(count, {0, skeleton.rest_pose()});
    for (size_t k = 0; k < count; ++k) {
      keys[k].time = static_cast<float>(k);
      for (size_t j = 0; j < 8; ++j) keys[k].pose.set_joint(j, {y_axis, bend(k + j)});
    }
    return Clip(skeleton, keys,
                {.joints = std::vector(8, Vec3{grain, 0, 0}), .layout = ClipLayout::compact});
  };
  const Clip clip = make(200);
  // A hinge needs one parameter, here within tan(0.9 / 4) either way: 1,876 grains, or 11 bits.
  constexpr size_t timing = 5;
  EXPECT_EQ((clip.bytes() - make(100).bytes()) / 100, timing + 11);
  LocalPose pose;
  for (size_t k = 0; k < 200; ++k) {
    sample(skeleton, clip, static_cast<float>(k), pose);
    for (size_t j = 0; j < 8; ++j)
      ASSERT_LT(angle_between(pose.joint(j).rotation, bend(k + j)), 2 * grain) << k << ' ' << j;
  }
}

TEST(Clip, ACompactOneTurnsRoundAndRoundTheShortWayBetweenKeys) {
  std::vector<KeyPose> keys;
  const Vec3 axis = glm::normalize(Vec3{1, 2, 3});
  for (int k = 0; k <= 20; ++k)
    keys.push_back(
        key(static_cast<float>(k), {.rotation = axis_angle(axis, static_cast<float>(k))}));
  const Clip clip(one_joint, keys, {.layout = ClipLayout::compact});
  for (int half = 0; half <= 40; ++half) {
    const float time = static_cast<float>(half) / 2;
    EXPECT_LT(angle_between(at(clip, time).rotation, axis_angle(axis, time)), 1e-5) << time;
  }
}

TEST(Blend, TakesTheShortWayWhateverTheSigns) {
  const LocalPose a = key(0, {.rotation = axis_angle(y_axis, radians(170))}).pose;
  const LocalPose b = key(0, {.rotation = axis_angle(y_axis, radians(-170))}).pose;
  LocalPose out;
  blend(one_joint, std::array<WeightedPose, 2>{{{a}, {b}}}, out);
  EXPECT_LT(angle_between(out.joint(0).rotation, axis_angle(y_axis, pi)), 1e-6);
}

TEST(Blend, LeavesOutWeightsThatAreNotPositiveAndFinite) {
  const std::array clips{Clip(one_joint, std::array{key(0, {x_axis})}),
                         Clip(one_joint, std::array{key(0, {z_axis})})};
  LocalPose out;
  for (const float weight : {0.0F, -1.0F, NAN, INFINITY}) {
    sample(one_joint, clips, std::array{ClipSample{0, 0, weight}, ClipSample{1, 0, 1e-40F}}, out);
    EXPECT_EQ(out.joint(0).translation, z_axis);
    sample(one_joint, clips, std::array{ClipSample{0, 0, weight}}, out);
    EXPECT_TRUE(out == one_joint.rest_pose());
  }
}

TEST(Runtime, RefusesThingsOfAnotherSkeleton) {
  const Skeleton other = chain({"a", "b"});
  const Clip clip(one_joint, std::array{key(0, {})});
  LocalPose out;
  std::array<Affine, 1> palette;
  EXPECT_THROW(sample(other, clip, 0, out), std::invalid_argument);
  EXPECT_THROW(sample(one_joint, {&clip, 1}, std::array{ClipSample{.clip = 1}}, out),
               std::invalid_argument);
  EXPECT_THROW(to_model(other, one_joint.rest_pose()), std::invalid_argument);
  EXPECT_THROW(to_palette(std::array{SkinEntry{.joint = 1}},
                          to_model(one_joint, one_joint.rest_pose()), palette),
               std::invalid_argument);
  EXPECT_THROW(Skeleton({{"child", 1}, {"parent"}}), std::invalid_argument);
}

}  // namespace
}  // namespace sinew::test
