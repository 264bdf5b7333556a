// Random mixes of every feature give the same bits, however the actors are grouped.

#include <gtest/gtest.h>

#include "motion/performers.hpp"
#include "sinew/actor/actor.hpp"
#include "sinew/math/rotation.hpp"
#include "sinew/runtime/simd.hpp"
#include "support/allocations.hpp"
#include "support/threads.hpp"

namespace sinew::test {
namespace {

constexpr size_t trunk = 6;
constexpr size_t limbs = 7;
constexpr size_t limb_length = 4;

/// Returns the name of a joint of a limb.
std::string limb(size_t index, size_t joint) {
  return std::to_string(index) + '.' + std::to_string(joint);
}
std::vector<std::string> whole_limb(size_t index) {
  return {limb(index, 0), limb(index, 1), limb(index, 2), limb(index, 3)};
}
size_t joint_of(size_t index, size_t joint) { return trunk + index * limb_length + joint; }

/// A trunk with limbs, whose joints may be scaled or mirrored, or hang from nothing.
Skeleton make_skeleton(Dice& dice) {
  std::vector<Joint> joints;
  const auto add = [&](std::string name, int parent) {
    Transform rest{dice.vector(0.3F), dice.rotation()};
    if (dice.index(8) == 0) rest.scale += dice.vector(0.3F);
    if (dice.index(16) == 0) rest.scale.y *= -1;
    joints.push_back({std::move(name), parent, rest});
  };
  for (size_t j = 0; j < trunk; ++j) add("trunk" + std::to_string(j), static_cast<int>(j) - 1);
  for (size_t l = 0; l < limbs; ++l) {
    const bool loose = l == 2 && dice.index(3) == 0;
    for (size_t j = 0; j < limb_length; ++j)
      add(limb(l, j), loose ? no_parent
                            : static_cast<int>(j > 0   ? joints.size() - 1
                                               : l < 2 ? 0
                                                       : dice.index(3)));
  }
  return Skeleton(joints, std::vector<Morph>(3, {"morph", 0.25F}));
}

Character make_creature(Dice& dice) {
  Character creature{.skeleton = make_skeleton(dice), .size = 2};
  // Layers take a quicker way over joints that only turn, as those of most rigs do.
  const bool rigid = dice.index(2) == 0;
  for (const char* name : {"a", "b", "c", "d"}) {
    std::vector<KeyPose> keys = random_keys(dice, creature.skeleton, 6);
    for (KeyPose& key : keys) {
      for (size_t j = trunk; rigid && j < creature.skeleton.size(); ++j) {
        const Transform& rest = creature.skeleton.joints()[j].rest;
        key.pose.set_joint(j, {rest.translation, key.pose.joint(j).rotation, rest.scale});
      }
    }
    creature.clips.emplace_back(creature.skeleton, keys);
    creature.clip_info.push_back({.name = name});
  }
  Model model{random_skin(dice, creature.skeleton, 20)};
  std::vector<Influence> influences;
  model.meshes.push_back(random_mesh(dice, 12, model.skin.size(), 3, influences));
  creature.model = std::make_shared<Model>(std::move(model));
  creature.humanoid.set(Role::head, trunk - 2);
  creature.humanoid.set(Role::left_eye, trunk - 1);
  Avatar& avatar = creature.avatar;
  avatar.expressions = {{"happy", {{0, 0.5F}}}, {"lookLeft", {{1}}}, {"lookUp", {{2}}, true}};
  avatar.eyes.by_expressions = dice.index(2) == 0;
  avatar.colliders = {{1, Vec3{0}, dice.vector(0.2F), 0.4F}};
  for (size_t j = 0; j < 3; ++j)
    avatar.springs.push_back({.joint = joint_of(6, j),
                              .tip = dice.vector(0.3F),
                              .gravity = -y_axis,
                              .colliders = {0},
                              .centre = j == 1 ? std::optional<size_t>(0) : std::nullopt});
  return creature;
}

ActorOptions choose_features(Dice& dice, const Character& creature) {
  const auto maybe = [&] { return dice.index(3) != 0; };
  ActorOptions options{
      {.base = "go",
       .values = {{"x"}},
       .moves = {{.name = "go", .clips = {{"a", {0, 0}}, {"b", {1, 0}}}, .by = {"x"}},
                 {.name = "wave", .clips = {{"c"}}, .layer = "arm"},
                 {.name = "shake", .clips = {{"d"}}, .layer = "added"},
                 {.name = "d", .transition = Transition::inertial}},
       .layers = {{.name = "arm", .mask = {{limb(3, 0), 0.7F}}, .base = maybe() ? "" : "wave"},
                  {.name = "added", .additive = true}}}};
  options.attachments = {{.name = "prop", .joint = limb(4, 3), .before_constraints = !maybe()},
                         {.name = "grip", .joint = limb(3, 3)}};
  if (maybe())
    options.attachments.push_back(
        {.name = "badge", .surface = SurfacePoint::at_vertex(creature, 0).value()});
  if (!maybe()) options.volumes = {{.name = "fist", .joint = limb(2, 2), .radius = 0.1F}};
  for (Constraint constraint : std::vector<Constraint>{
           {"feet", FeetConstraint{"trunk0", {whole_limb(0), whole_limb(1)}}},
           {"look", LookAtConstraint{{"trunk2", "trunk3", "trunk4"}}},
           {"gaze", GazeConstraint{}},
           {"reach", TwoBoneConstraint{{limb(2, 0), limb(2, 1), limb(2, 3)}, {0.1F}}},
           {"hold", HoldConstraint{{limb(3, 0), limb(3, 1), limb(3, 3)}, "grip", {limb(3, 2)}}, 1,
            maybe() ? "prop" : ""},
           {"copy", CopyConstraint{limb(4, 3)}},
           {"tentacle",
            ChainConstraint{
                {limb(4, 0), limb(4, 1), limb(4, 2)}, {{.max_angle = 1}, {x_axis, -1, 2}}, 4}},
           {"tail", SpringBonesConstraint{whole_limb(5), creature.avatar.colliders}}}) {
    if (maybe()) options.constraints.push_back(std::move(constraint));
  }
  options.avatar_springs = maybe();
  options.levels = {{5, 1, 3, {.expressions = true}},
                    {10, 2, 0, {.layers = true, .look = true}},
                    {20, 3, 100, {.feet = true, .ik = true, .springs = true}}};
  return options;
}

/// Gives an actor orders, which depend only on the seed.
void direct(Actor& actor, uint32_t seed) {
  Dice dice(seed);
  constexpr std::array actions{"wave", "shake", "c", "d"};
  Animator& animator = actor.animator();
  if (dice.index(4) == 0) animator.set_value(0, dice.number(0, 1));
  if (dice.index(12) == 0) animator.queue(id(animator, actions[dice.index(actions.size())]));
  if (dice.index(12) == 0) animator.play(id(animator, dice.index(2) == 0 ? "a" : "go"));
  if (dice.index(6) == 0) actor.set_expression(0, dice.number(-1, 1));
  if (dice.index(5) == 0) actor.set_level(dice.index(4));
  if (dice.index(8) == 0)
    actor.teleport({WorldPoint{dice.vector(30)}, axis_angle(y_axis, dice.number(-3, 3))});
  for (size_t c = 0; c < actor.description().constraints().size(); ++c) {
    const WorldPoint near = actor.placement().origin + WorldPoint{dice.vector(1)};
    if (dice.index(3) == 0) actor.set_target_frame(c, to_matrix({near, dice.rotation()}));
    if (dice.index(8) == 0) actor.set_pole(c, near + WorldPoint{dice.vector(1)});
    if (dice.index(4) == 0)
      actor.set_weight(c, std::array{0.0F, 0.5F, 1.0F, dice.number(0, 1)}[dice.index(4)]);
  }
}

WorldGround stairs(const WorldPoint& at) {
  return {0.1 * std::floor(3 * at.z) + 0.1 * at.x, {-0.1F, 1, 0}};
}

void ask_stairs(std::span<GroundProbe> probes) {
  for (GroundProbe& probe : probes) probe.ground = stairs(probe.point);
}

template <class T>
bool same_bits(std::span<const T> a, std::span<const T> b) {
  return std::ranges::equal(std::as_bytes(a), std::as_bytes(b));
}

void demand_same(const Actor& actor, const Actor& alone, bool read_poses) {
  demand(actor.checksum() == alone.checksum(), "the states are the same");
  for (size_t a = 0; a < actor.description().attachment_count(); ++a)
    demand(actor.attachment(a).relative_to() == alone.attachment(a).relative_to(),
           "the attachments are the same");
  if (!read_poses) return;
  demand(actor.previous_pose() == alone.previous_pose(), "the poses before are the same");
  demand(actor.local_pose() == alone.local_pose(), "the local poses are the same");
  demand(same_bits<Affine>(actor.pose().joints, alone.pose().joints),
         "the model poses are the same");
  demand(actor.pose().morph_weights == alone.pose().morph_weights, "the morphs are the same");
}

/// Gives the same orders to each actor and its twin, and steps the twin alone.
void direct_twins(Dice& dice, std::span<Actor> actors, std::span<Actor> twins, float seconds,
                  const GroundQuery& ground, std::span<Affine> palettes) {
  const size_t entries = palettes.size() / twins.size();
  for (size_t a = 0; a < twins.size(); ++a) {
    const auto orders = static_cast<uint32_t>(dice.index(1U << 30U));
    direct(actors[a], orders);
    direct(twins[a], orders);
    twins[a].step(seconds, ground);
    if (twins[a].posed()) twins[a].write_palette(palettes.subspan(a * entries, entries));
  }
}

TEST(Pipeline, AnyMixOfFeaturesHasTheSameBitsAloneInAnyGroupOnEachInstructionSetAndOnThreads) {
  const std::vector<std::string_view> sets = instruction_sets();
  for_all(24, [&](Dice& dice) {
    const Character creature = make_creature(dice);
    const std::array kinds{
        ActorDescription::make(creature, choose_features(dice, creature)).value(),
        ActorDescription::make(creature, choose_features(dice, creature)).value()};
    std::vector<Actor> alone;
    for (size_t left = std::array<size_t, 6>{2, 3, 7, 17, 40, 135}[dice.index(6)]; left > 0; --left)
      alone.emplace_back(kinds[dice.index(5) / 4]);
    std::vector<Actor> grouped = alone;
    const size_t entries = creature.model->skin.size();
    std::vector<Affine> palettes(alone.size() * entries);
    std::vector<Affine> expected = palettes;
    for (size_t s = 0; s < 24; ++s) {
      const float seconds = dice.index(10) == 0 ? 0 : dice.number(0.01F, 0.08F);
      const GroundQuery ground = dice.index(4) != 0 ? GroundQuery(stairs) : nullptr;
      use_instruction_set(sets[dice.index(sets.size())]);
      direct_twins(dice, grouped, alone, seconds, ground, expected);
      use_instruction_set(sets[s % sets.size()]);
      step(grouped, seconds,
           {ground, dice.index(2) == 0 ? on_threads(2) : nullptr, palettes,
            ground && dice.index(2) == 0 ? GroundBatchQuery(ask_stairs) : nullptr});
      demand(same_bits<Affine>(palettes, expected), "the palettes are the same");
      for (const Affine& matrix : palettes)
        demand(std::isfinite(matrix.largest_scale() + matrix.translation().x),
               "a palette is finite");
      for (size_t a = 0; a < alone.size(); ++a)
        demand_same(grouped[a], alone[a], dice.index(4) == 0);
    }
  });
  use_instruction_set(sets.front());
}

TEST(Pipeline, AnyMixOfFeaturesIsRestoredExactlyAndAllocatesNothing) {
  for_all(10, [](Dice& dice) {
    const Character creature = make_creature(dice);
    std::vector<Actor> actors(
        9, Actor(ActorDescription::make(creature, choose_features(dice, creature)).value()));
    std::vector<Affine> palettes(actors.size() * creature.model->skin.size());
    const ActorBatch batch{.palettes = palettes, .grounds = ask_stairs};
    Actor restored = actors[0];
    Snapshot snapshot;
    restored.save(snapshot);
    for (size_t s = 0; s < 40; ++s) {
      for (Actor& actor : actors) direct(actor, static_cast<uint32_t>(dice.index(1U << 30U)));
      const size_t before = allocation_count();
      actors[s % 9].save(snapshot);
      restored.restore(snapshot).value();
      choose_levels(actors, {.budget = 4});
      restored.set_level(actors[s % 9].level());
      step(actors, 0.03F, batch);
      restored.step(0.03F, stairs);
      const bool allocated = allocation_count() != before;
      demand(!allocated, "nothing is allocated");
      demand_same(restored, actors[s % 9], true);
    }
  });
}

}  // namespace
}  // namespace sinew::test
