// Real characters are thrown down in many ways, and get up again.

#include <random>

#include "actor/actor_data.hpp"
#include "actor/actor_state.hpp"
#include "locomotion/heroes.hpp"
#include "runtime/inside.hpp"
#include "sinew/constraints/surface.hpp"

namespace sinew::test {
namespace {

enum class Throw { in_a_run, down_stairs, from_a_height };

/// The worst that was seen. Lengths are metres for a human.
struct Worst {
  double stretch = 0, depth = 0, past_limit = 0, energy_gain = 0;
  double rest_seconds = 0, creep = 0, rising_step = 0;
  int never_stood = 0;
};

/// Follows one walker through its fall.
class Witness {
 public:
  Witness(const Locomotion& walker, const Course& course, std::span<const size_t> joints)
      : actor_(walker.actor()),
        course_(course),
        joints_(joints),
        size_(walker.description().scale()) {}

  void watch(double time, Worst& worst) {
    const RagdollPhase phase = actor_.ragdoll_phase();
    std::vector<WorldPoint> now;
    now.reserve(joints_.size());
    for (const size_t joint : joints_) now.push_back(actor_.joint(joint).origin);
    double moved = 0;
    double depth = 0;
    for (size_t j = 0; j < now.size(); ++j) {
      if (!last_.empty()) moved = std::max(moved, glm::distance(now[j], last_[j]));
      depth = std::max(depth, course_.depth(now[j]));
    }
    if (phase == RagdollPhase::falling) {
      // The animation may have had a toe in the ground.
      if (time > 0.15) worst.depth = std::max(worst.depth, depth / size_);
      watch_bodies(time, worst);
    } else if (phase == RagdollPhase::resting) {
      worst.creep = std::max(worst.creep, crept_ += rested ? moved : 0);
    } else {
      worst.rising_step = std::max(worst.rising_step, moved / size_);
    }
    if (actor_.ragdoll_event() == RagdollEvent::came_to_rest && !rested) rested = time;
    stood = stood || actor_.ragdoll_event() == RagdollEvent::stood_up;
    last_ = std::move(now);
  }

  std::optional<double> rested;
  bool stood = false;

 private:
  /// Returns its energy as the height that all of it would have to be lifted by.
  double energy() const {
    const detail::RagdollState& own = state_of(actor_).ragdoll();
    double sum = 0;
    double mass = 0;
    for (size_t b = 0; b < own.limbs.size(); ++b) {
      const RagdollBody& body = actor_.description().ragdoll()[b];
      const auto& [position, rotation, velocity, spin] = own.limbs[b].motion;
      sum += (body.mass * glm::dot(velocity, velocity) + body.inertia * glm::dot(spin, spin)) /
                 (2 * 9.81) +
             body.mass * own.physics.in_world(position).y;
      mass += body.mass;
    }
    return sum / mass / size_;
  }

  void watch_bodies(double time, Worst& worst) {
    const std::span<const RagdollBody> bodies = actor_.description().ragdoll();
    const Skeleton& skeleton = actor_.description().character().skeleton;
    for (const RagdollBody& body : bodies.subspan(1)) {
      const size_t above = bodies[static_cast<size_t>(body.parent)].joint;
      const Vec3 angles = ragdoll_angles(body, joint_frame(actor_.pose(), above).rotation,
                                         joint_frame(actor_.pose(), body.joint).rotation);
      const Vec3 past = glm::max(body.min_angles - angles, angles - body.max_angles) / radians(1);
      // An animation may have a joint past its limit, or a bone stretched, and that takes a moment
      // to undo.
      if (time > 0.35)
        worst.past_limit = std::max<double>({worst.past_limit, past.x, past.y, past.z});
      const float length = glm::length(actor_.local_pose().joint(body.joint).translation);
      const float rest = glm::length(skeleton.joints()[body.joint].rest.translation);
      if (lengths_.size() + 1 < bodies.size()) lengths_.push_back(length);
      const auto [least, most] =
          std::minmax({rest, lengths_[static_cast<size_t>(&body - &bodies[1])]});
      worst.stretch = std::max<double>({worst.stretch, length / most - 1, 1 - length / least});
    }
    const double now = energy();
    worst.energy_gain = std::max(worst.energy_gain, now - first_energy_.value_or(now));
    first_energy_ = first_energy_.value_or(now);
  }

  const Actor& actor_;
  const Course& course_;
  std::span<const size_t> joints_;
  float size_;
  std::vector<WorldPoint> last_;
  std::optional<double> first_energy_;
  /// The lengths of its bones as it fell, and how far it has moved while it rests.
  std::vector<float> lengths_;
  double crept_ = 0;
};

class Falls : public Heroes {
 protected:
  void SetUp() override {
    if (!is_mannequin() && !std::filesystem::exists(corpus())) GTEST_SKIP() << "there is no corpus";
  }

  /// Returns the joints that have roles.
  static std::vector<size_t> joints_of(const Character& own) {
    std::vector<size_t> joints;
    for (size_t role = 0; role < role_count; ++role) {
      if (const std::optional<size_t> joint = own.humanoid.joint(static_cast<Role>(role)))
        joints.push_back(*joint);
    }
    return joints;
  }

  static Worst throw_down(const LocomotionDescription& description, Throw how) {
    constexpr size_t seeds = 200;
    const float size = description.scale();
    const Course course = how == Throw::down_stairs
                              ? stairs_course(1.5F * size, 0.18F * size, 0.28F * size, 14)
                              : level_course();
    std::mt19937 random(static_cast<unsigned>(how));
    const auto draw = [&](float from, float to) {
      return glm::mix(from, to, static_cast<float>(random() % 10000) / 1e4F);
    };
    std::vector<Locomotion> walkers;
    walkers.reserve(seeds);
    for (size_t seed = 0; seed < seeds; ++seed) {
      const bool on_stairs = how == Throw::down_stairs;
      const Vec3 way = on_stairs ? -z_axis : bearing(draw(0, 360));
      Locomotion& walker = walkers.emplace_back(
          description,
          WorldTransform{WorldPoint{0, on_stairs ? 2.52 : 0, on_stairs ? 6.2 : 0} * double{size},
                         rotation_between(description.forward(), way)});
      const Vec3 velocity = way * (size * (on_stairs ? draw(0.8F, 1.5F) : draw(2, 5)));
      for (auto tick = static_cast<int>(draw(40, 80)); tick > 0; --tick)
        walker.step({velocity}, course.solids, walk_tick);
      walker.actor().collapse((bearing(draw(0, 360)) * draw(0, 2) + y_axis * draw(0, 1) +
                               (on_stairs ? way * 2.0F : Vec3{0})) *
                              size);
      if (how == Throw::from_a_height) state_of(walker.actor()).ragdoll().physics.origin.y += 10;
    }
    const std::vector<size_t> joints = joints_of(description.actor().character());
    std::vector<Witness> witnesses;
    witnesses.reserve(seeds);
    for (const Locomotion& walker : walkers) witnesses.emplace_back(walker, course, joints);
    const std::vector<LocomotionInput> inputs(seeds);
    Worst worst;
    for (int tick = 1; tick < 900 && !std::all_of(
                                         witnesses.begin(), witnesses.end(),
                                         [](const Witness& own) { return own.stood; });
         ++tick) {
      const double time = tick * double{walk_tick};
      step(walkers, inputs, course.solids, walk_tick);
      for (size_t w = 0; w < seeds; ++w) {
        if (!witnesses[w].stood) witnesses[w].watch(time, worst);
        if (time > witnesses[w].rested.value_or(8) + 0.5) walkers[w].actor().get_up();
      }
    }
    for (const Witness& witness : witnesses) {
      worst.rest_seconds = std::max(worst.rest_seconds, witness.rested.value_or(99));
      worst.never_stood += witness.stood ? 0 : 1;
    }
    return worst;
  }
};

INSTANTIATE_TEST_SUITE_P(
    Each, Falls,
    testing::Values(HeroFiles{"mannequin", "mannequin", {}},
                    HeroFiles{"ybot", "mixamo/characters/ybot.glb", {"actions/Getting Up.fbx"}},
                    HeroFiles{"unreal", "rigs/SK_Mannequin.FBX", {"rigs/unreal_clips"}},
                    HeroFiles{"knight", "rigs/Knight.glb", {"actions/Getting Up.fbx"}},
                    HeroFiles{"vroid", "rigs/vroid.glb", {"actions/Getting Up.fbx"}}),
    name_of_hero);

TEST_P(Falls, KeepTheirBonesLimitsAndEnergyLieStillAndGetUpSmoothly) {
  std::vector<std::filesystem::path> clips;
  for (const char* file : GetParam().clips) clips.push_back(corpus() / file);
  const LocomotionDescription description =
      make_playable(
          load_character(is_mannequin() ? GetParam().file : corpus() / GetParam().file, clips)
              .value(),
          {.actor = {.ragdoll = RagdollOptions{}}})
          .value();
  for (const Throw how : {Throw::in_a_run, Throw::down_stairs, Throw::from_a_height}) {
    SCOPED_TRACE(static_cast<int>(how));
    const Worst worst = throw_down(description, how);
    EXPECT_LT(worst.stretch, 0.01);
    EXPECT_LT(worst.depth, 0.01);
    EXPECT_LT(worst.past_limit, 5);
    EXPECT_LT(worst.energy_gain, 0.01);
    // A fall of 10 m takes 1.43 s.
    EXPECT_LT(worst.rest_seconds, how == Throw::in_a_run        ? 4
                                  : how == Throw::from_a_height ? 5.43
                                                                : 8);
    EXPECT_LT(worst.creep, 0.003);
    EXPECT_LT(worst.rising_step, 0.08);
    EXPECT_EQ(worst.never_stood, 0);
  }
}

}  // namespace
}  // namespace sinew::test
