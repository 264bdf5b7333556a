#include "actors.hpp"

#include <fstream>

#include <fmt/format.h>

#include "sinew/actor/actor.hpp"
#include "sinew/asset/compile.hpp"
#include "sinew/math/random.hpp"
#include "sinew/math/rotation.hpp"
#include "sinew/motion/edit.hpp"
#include "sinew/runtime/hierarchy.hpp"
#include "sinew/runtime/sample.hpp"
#include "sinew/scene/world.hpp"

namespace sinew::bench {
namespace {

constexpr int fade_ticks = 15;
constexpr float additive_share = 0.5F;
constexpr const char* masked_joint = "chest";

float next_fraction(Random& random) { return static_cast<float>(random.next()); }

Character make_hero(const Workload& workload) {
  Asset asset = workload.asset;
  asset.model.skin = workload.skin;
  asset.takes[0].name = "walk";
  asset.takes[1].name = "jog";
  return compile(std::move(asset)).value();
}

/// ozz's clips are the ones that an animator plays: without their root motion, and closed into
/// loops.
Workload in_place(Workload workload) {
  const Character hero = make_hero(workload);
  LocalPose pose;
  for (ClipId id = 0; id < 2; ++id) {
    const Clip clip = close_loop(hero.skeleton, split_root_motion(hero, hero.clips[id]).in_place);
    const auto joint_at = [&](size_t joint, float time) {
      sample(hero.skeleton, clip, time, pose);
      return pose.joint(joint);
    };
    for (auto& [joint, translation, rotation, scale] : workload.asset.takes[id].joints) {
      for (size_t k = 0; k < translation.times.size(); ++k)
        translation.values[k] = joint_at(joint, translation.times[k]).translation;
      for (size_t k = 0; k < rotation.times.size(); ++k)
        rotation.values[k] = joint_at(joint, rotation.times[k]).rotation;
    }
  }
  return workload;
}

IkRig make_ik_rig(const Character& hero, size_t count) {
  const auto joint = [&](std::string_view role) { return hero.joint_id(role).value(); };
  IkRig rig{.legs = {{{joint("leftUpperLeg"), joint("leftLowerLeg"), joint("leftFoot")},
                      {joint("rightUpperLeg"), joint("rightLowerLeg"), joint("rightFoot")}}},
            .neck = joint("neck"),
            .head = joint("head")};
  rig.forward = glm::conjugate(hero.skeleton.rest_in_model(rig.head).rotation) * hero.forward;
  LocalPose local;
  sample(hero.skeleton, split_root_motion(hero, hero.clips[1]).in_place, 0, local);
  const ModelPose jogging = to_model(hero.skeleton, local);
  const auto at = [&](size_t j) { return jogging.joints[j].translation(); };
  Random random;
  rig.targets.resize(count);
  for (size_t side = 0; side < 2; ++side) {
    const auto [hip, knee, ankle] = rig.legs[side];
    rig.hinges[side] = glm::normalize(
        inverse(jogging.joints[knee]).vector(glm::cross(at(ankle) - at(knee), at(knee) - at(hip))));
    const float leg = glm::distance(at(hip), at(knee)) + glm::distance(at(knee), at(ankle));
    for (std::array<Vec3, 3>& targets : rig.targets)
      targets[side] = at(hip) + leg * Vec3{0, -0.75F, 0.5F * next_fraction(random) - 0.25F};
  }
  for (std::array<Vec3, 3>& targets : rig.targets)
    targets[2] = at(rig.head) + Vec3{2 * next_fraction(random) - 1, 0.3F, 2};
  return rig;
}

/// Its first two moves are blend spaces, each with a value of its own.
ActorOptions actor_options(const Character& hero, const IkRig* ik, bool layered) {
  ActorOptions options{{.base = "first", .values = {{"first"}, {"second"}}}};
  for (const char* name : {"first", "second"}) {
    options.animator.moves.push_back({.name = name,
                                      .clips = {{"walk", {0, 0}}, {"jog", {1, 0}}},
                                      .by = {name},
                                      .events = {{"left", 0.1F}, {"right", 0.45F}}});
  }
  if (layered) {
    options.animator.values.push_back({"added", additive_share});
    options.animator.moves.push_back({.name = "upper", .clips = {{"jog"}}, .layer = "upper"});
    options.animator.moves.push_back({.name = "added", .clips = {{"walk"}}, .layer = "added"});
    options.animator.layers = {
        {.name = "upper", .mask = {{masked_joint}}, .base = "upper"},
        {.name = "added", .additive = true, .base = "added", .weight = "added"}};
  }
  if (ik == nullptr) return options;
  const auto name = [&](size_t joint) { return hero.skeleton.joints()[joint].name; };
  for (const auto& [hip, knee, ankle] : ik->legs)
    options.constraints.push_back(
        {name(ankle), TwoBoneConstraint{{name(hip), name(knee), name(ankle)}}});
  options.constraints.push_back({"look", LookAtConstraint{{name(ik->neck), name(ik->head)}}});
  return options;
}

/// When one character switches, and to what. Both libraries' characters follow the same plans.
struct Plan {
  int ticks_left = 0;
  int ticks_since = fade_ticks;
  uint32_t space = 0;
  /// How much of each blend space is the jog.
  std::array<float, 2> jog{0.5F, 0.5F};

  /// Returns whether it switches now.
  bool tick(Random& random) {
    ++ticks_since;
    if (ticks_left-- > 0) return false;
    ticks_left = 30 + static_cast<int>(random.next() * 60);
    ticks_since = 0;
    space = 1 - space;
    jog[space] = 0.05F + 0.9F * next_fraction(random);
    return true;
  }
};

std::vector<Plan> make_plans(size_t count) {
  std::vector<Plan> plans(count);
  for (size_t c = 0; c < count; ++c) plans[c].ticks_left = static_cast<int>(c * 37 % 60);
  return plans;
}

/// Sinew's actors, as a game would use them.
class Cast {
 public:
  Cast(const Character& hero, size_t count, const IkRig* ik, bool layered = false)
      : description_(ActorDescription::make(hero, actor_options(hero, ik, layered)).value()),
        moves_{description_.repertoire().move_id("first").value(),
               description_.repertoire().move_id("second").value()},
        ik_(ik),
        plans_(make_plans(count)),
        palettes_(count * hero.model->skin.size()) {
    const Actor first(description_);
    const double before = heap_bytes();
    actors_.assign(count, first);
    bytes_ = (heap_bytes() - before) / static_cast<double>(count);
    for (size_t c = 0; c < count; ++c)
      actors_[c].animator().play_at(moves_[0], 0.013F * static_cast<float>(c % 97), 0,
                                    Transition::cut);
    for (size_t c = 0; layered && c < count; ++c)
      play_layers(c, 0.007F * static_cast<float>(c % 89));
  }

  void tick() {
    for (size_t c = 0; c < actors_.size(); ++c) {
      if (Plan& plan = plans_[c]; plan.tick(random_)) {
        actors_[c].animator().set_value(plan.space, plan.jog[plan.space]);
        actors_[c].animator().play(moves_[plan.space], fade_ticks * tick_seconds);
      }
    }
    step_all(tick_seconds);
  }

  /// Holds each actor at its first layer, which must be all of the weight.
  void show(std::span<const ClipSample> layers) {
    for (size_t c = 0; c < actors_.size(); ++c) {
      const ClipSample& layer = layers[c * layers.size() / actors_.size()];
      const MoveId move =
          description_.repertoire().move_id(layer.clip == 0 ? "walk" : "jog").value();
      actors_[c].animator().play_at(move, layer.time, 0, Transition::cut);
      if (description_.repertoire().layer_count() > 1) play_layers(c, (&layer)[4].time);
    }
    step_all(0);
  }

  Affine palette(size_t character, size_t joint) const {
    return palettes_[character * palettes_.size() / actors_.size() + joint];
  }

  /// The heap that one actor takes, less its two local poses and its model pose.
  double bytes_beside_output() const {
    const double before = heap_bytes();
    const std::tuple output{actors_[0].local_pose(), actors_[0].previous_pose(), actors_[0].pose()};
    return bytes_ - (heap_bytes() - before);
  }

 private:
  void play_layers(size_t character, float time) {
    for (const char* name : {"upper", "added"})
      actors_[character].animator().play_at(description_.repertoire().move_id(name).value(), time,
                                            0, Transition::cut);
  }

  void step_all(float seconds) {
    for (size_t c = 0; ik_ != nullptr && c < actors_.size(); ++c) {
      for (size_t t = 0; t < 3; ++t)
        actors_[c].set_target(t, actors_[c].placement().point(ik_->targets[c][t]));
    }
    step(actors_, seconds, {.palettes = palettes_});
  }

  ActorDescription description_;
  std::array<MoveId, 2> moves_;
  const IkRig* ik_;
  std::vector<Plan> plans_;
  Random random_;
  std::vector<Actor> actors_;
  std::vector<Affine> palettes_;
  double bytes_ = 0;
};

/// The least that a user of ozz must do to play the same plans: one phase for each character. It
/// has no root motion and no events.
class Director {
 public:
  static constexpr size_t base_layers = 4;

  /// Returns each character's layers. Those of the base have no weight yet.
  static std::vector<ClipSample> first_layers(size_t count, bool layered) {
    std::vector<ClipSample> layers;
    for (size_t c = 0; c < count; ++c) {
      layers.insert(layers.end(), base_layers, {.weight = 0});
      const float time = 0.007F * static_cast<float>(c % 89);
      if (layered) layers.insert(layers.end(), {{1, time, 1}, {0, time, additive_share}});
    }
    return layers;
  }

  Director(const Workload& workload, size_t count, bool layered)
      : durations_{workload.asset.takes[0].duration, workload.asset.takes[1].duration},
        plans_(make_plans(count)),
        layers_(first_layers(count, layered)) {
    for (size_t c = 0; c < count; ++c) phases_.push_back(static_cast<float>(c % 97) / 97);
  }

  std::span<const ClipSample> tick() {
    const size_t layers_each = layers_.size() / plans_.size();
    for (size_t c = 0; c < plans_.size(); ++c) {
      for (size_t l = base_layers; l < layers_each; ++l) {
        ClipSample& layer = layers_[layers_each * c + l];
        layer.time +=
            tick_seconds -
            (layer.time + tick_seconds < durations_[layer.clip] ? 0 : durations_[layer.clip]);
      }
      Plan& plan = plans_[c];
      plan.tick(random_);
      phases_[c] += tick_seconds / glm::mix(durations_[0], durations_[1], plan.jog[plan.space]);
      phases_[c] -= phases_[c] >= 1 ? 1.0F : 0.0F;
      const float incoming = smoothstep(0, fade_ticks, static_cast<float>(plan.ticks_since + 1));
      for (uint32_t l = 0; l < base_layers; ++l) {
        const float jog = plan.jog[l / 2];
        layers_[layers_each * c + l] = {
            l % 2, phases_[c] * durations_[l % 2],
            (l / 2 == plan.space ? incoming : 1 - incoming) * (l % 2 == 1 ? jog : 1 - jog)};
      }
    }
    return layers_;
  }

 private:
  std::array<float, 2> durations_;
  std::vector<Plan> plans_;
  std::vector<float> phases_;
  std::vector<ClipSample> layers_;
  Random random_;
};

/// The farthest, in millimetres, that an ankle is from its target or a line of sight passes its
/// own.
template <class Palette>
double worst_miss(const Workload& workload, const IkRig& rig, Palette palette) {
  float worst = 0;
  for (size_t c = 0; c < rig.targets.size(); ++c) {
    const auto model = [&](size_t j) {
      return palette(c, j) * inverse(workload.skin[j].inverse_bind);
    };
    for (size_t leg = 0; leg < 2; ++leg)
      worst =
          worse(worst, glm::distance(model(rig.legs[leg][2]).translation(), rig.targets[c][leg]));
    const Affine head = model(rig.head);
    const float far = glm::distance(head.translation(), rig.targets[c][2]);
    worst = worse(worst,
                  glm::distance(head.translation() + far * glm::normalize(head.vector(rig.forward)),
                                rig.targets[c][2]));
  }
  return worst * 1000;
}

/// Throws unless both libraries do the work: the same poses or, with IK, poses that meet the
/// targets.
Figures check_work(const Workload& workload, Cast cast, Contender* ozz, size_t count,
                   const IkRig* ik, bool layered) {
  std::vector<ClipSample> layers = Director::first_layers(count, layered);
  for (size_t c = 0; c < count; ++c) {
    const auto clip = static_cast<ClipId>(c % 2);
    layers[layers.size() / count * c] = {
        clip, workload.asset.takes[clip].duration * static_cast<float>(c % 97) / 97};
  }
  cast.show(layers);
  if (ozz != nullptr) ozz->animate(layers);
  const auto ours = [&](size_t c, size_t j) { return cast.palette(c, j); };
  const auto theirs = [&](size_t c, size_t j) { return ozz->palette(c, j); };
  Figures figures;
  if (ik != nullptr) figures["sinew_miss_mm"] = worst_miss(workload, *ik, ours);
  if (ik != nullptr && ozz != nullptr) figures["ozz_miss_mm"] = worst_miss(workload, *ik, theirs);
  if (ik == nullptr && ozz != nullptr)
    figures["apart_mm"] = farthest_apart(workload.skin, count, ours, theirs);
  for (const auto& [name, millimetres] : figures) {
    // A line of sight is 2 m long.
    if (!(millimetres <= (ik != nullptr ? 30 : 10)))
      throw Error(fmt::format("the poses are wrong: {} is {:.1f}", name, millimetres));
  }
  return figures;
}

/// Runs a job for two seconds of play, after which its characters switch at a steady rate.
std::function<void()> warmed_up(std::function<void()> job) {
  for (int tick = 0; tick < 120; ++tick) job();
  return job;
}

}  // namespace

Figures time_actors(const Workload& workload, size_t count, Extra extra, int repetitions) {
  const Character hero = make_hero(workload);
  const IkRig rig = make_ik_rig(hero, count);
  const IkRig* const used = extra == Extra::ik ? &rig : nullptr;
  const bool layered = extra == Extra::layers;
  const Workload theirs = in_place(workload);
  const auto ozz = make_ozz(
      theirs, count,
      {.layers = Director::base_layers,
       .ik = used,
       .masked = layered ? std::optional(hero.joint_id(masked_joint).value()) : std::nullopt});
  Cast cast(hero, count, used, layered);
  Figures figures = check_work(theirs, cast, ozz.get(), count, used, layered);
  if (count > 1) figures["bytes_beside_output"] = cast.bytes_beside_output();

  Director director(theirs, count, layered);
  Jobs jobs{{"sinew_ns", warmed_up([&] { cast.tick(); })}};
  if (ozz) jobs["ozz_ns"] = warmed_up([&] { ozz->animate(director.tick()); });
  for (const auto& [name, time] : time_jobs(jobs, repetitions))
    figures[name] = time / static_cast<double>(count);
  if (ozz) figures["ratio"] = figures["ozz_ns"] / figures["sinew_ns"];
  figures.try_emplace("ozz_ns", NAN);
  return figures;
}

std::function<void()> actor_job(const Workload& workload) {
  return warmed_up([cast = Cast(make_hero(workload), 1000, nullptr)]() mutable { cast.tick(); });
}

Figures time_actor_scaling(const Workload& workload, int repetitions) {
  const Character hero = make_hero(workload);
  const ScratchFolder folder;
  Jobs jobs;
  for (const size_t count : {1'000U, 10'000U}) {
    jobs[fmt::format("batch_{}", count)] =
        warmed_up([cast = Cast(hero, count, nullptr)]() mutable { cast.tick(); });
    std::ofstream(folder.path / "a.toml") << fmt::format(R"toml([nodes.walkers]
      repeat = {}
      translate = ["i % 100", 0, "floor(i / 100)"]
      model = {{ file = "mannequin", play = "walk", speed = "1 + 0.2 * sin(i)" }})toml",
                                                         count);
    jobs[fmt::format("scene_{}", count)] =
        [world = World(load_scene(folder.path / "a.toml").value())]() mutable { world.step(); };
  }
  const Figures times = time_jobs(jobs, repetitions);
  Figures figures;
  for (const std::string way : {"batch", "scene"}) {
    figures[way + "_1000_ns"] = times.at(way + "_1000") / 1'000;
    figures[way + "_10000_ns"] = times.at(way + "_10000") / 10'000;
    figures[way + "_ratio"] = times.at(way + "_10000") / times.at(way + "_1000");
  }
  return figures;
}

Figures time_springs(const Workload& workload, int repetitions) {
  Jobs jobs;
  for (const int chains : {10, 20, 40}) {
    const std::span<const Joint> body = workload.asset.skeleton.joints();
    std::vector<Joint> joints(body.begin(), body.end());
    ActorOptions options{{.base = "jog"}};
    for (int chain = 0; chain < chains; ++chain) {
      SpringBonesConstraint springs{.settings = {.gravity = {0, -9.8F, 0}}};
      // A skirt, which hangs from the hips.
      const Vec3 outward = axis_angle(y_axis, 2 * pi * static_cast<float>(chain) / 40) * z_axis;
      for (int bone = 0; bone <= 6; ++bone) {
        springs.joints.push_back(fmt::format("skirt {} {}", chain, bone));
        joints.push_back({springs.joints.back(),
                          bone == 0 ? 0 : static_cast<int>(joints.size()) - 1,
                          {0.03F * outward - 0.07F * y_axis}});
      }
      options.constraints.push_back({springs.joints[0], springs});
    }
    Workload skirted = workload;
    skirted.asset.skeleton = Skeleton(joints);
    jobs[fmt::format("chains_{}_us", chains)] =
        [actor = Actor(ActorDescription::make(make_hero(skirted), options).value())]() mutable {
          actor.step(tick_seconds);
        };
  }
  Figures times = time_jobs(jobs, repetitions);
  for (auto& entry : times) entry.second /= 1e3;
  times["ratio"] = times["chains_40_us"] / times["chains_10_us"];
  return times;
}

}  // namespace sinew::bench
