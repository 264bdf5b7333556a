#include "sinew/locomotion/locomotion.hpp"

#include "actor/choose_levels.hpp"
#include "actor/stages.hpp"
#include "actor/world_ground.hpp"
#include "locomotion/playback.hpp"
#include "locomotion/step.hpp"
#include "locomotion/warping/motion_warp.hpp"
#include "runtime/inside.hpp"
#include "runtime/runs.hpp"
#include "sinew/math/rotation.hpp"

namespace sinew {
namespace {

detail::Walker parts_of(Locomotion& walker) {
  return {data_of(walker.description()), state_of(walker), walker.actor()};
}

/// A lone walker is a group of one, and is posed in its own memory.
void animate_alone(Locomotion& walker, const LocomotionInput& input, const CollisionWorld& world,
                   float seconds, const CapsuleState* hosts) {
  const detail::StandardFloats floats;
  move_walker(parts_of(walker), input, world, seconds, hosts);
  detail::ActorState& actor = state_of(walker.actor());
  if (actor.pose.is_held()) return;
  detail::PoseGroup poses = actor.pose.alone();
  const detail::GroupMember member{&actor};
  detail::ground_walkers(
      {actor.data(), poses, {&member, 1}}, [&](size_t) { return parts_of(walker); }, world);
  poses.finish();
  if (!actor.data().early_joints.empty()) keep_animated_frames(actor, actor.pose.model());
}

/// Foot IK among the actor's own constraints stands on the same world.
void finish_step(Actor& actor, const CollisionWorld& world) {
  const detail::GroundOf ground(world, actor);
  actor.constrain(std::cref(ground));
  actor.finish();
}

}  // namespace

Locomotion::Locomotion(LocomotionDescription description, const WorldTransform& placement)
    : description_(std::move(description)),
      actor_(description_.actor(), placement),
      state_(detail::LocomotionState{}) {
  state_->grounding.feet.resize(description_.leg_count());
  teleport(placement);
  actor_.animator().set_direct(0, {.weight = 1});
  actor_.animate(0);
}

Locomotion::Locomotion(const Locomotion& other) = default;
Locomotion::Locomotion(Locomotion&& other) noexcept = default;
Locomotion& Locomotion::operator=(const Locomotion& other) = default;
Locomotion& Locomotion::operator=(Locomotion&& other) noexcept = default;
Locomotion::~Locomotion() = default;

void Locomotion::step(const LocomotionInput& input, const CollisionWorld& world, float seconds) {
  animate(input, world, seconds);
  finish_step(actor_, world);
}

void Locomotion::animate(const LocomotionInput& input, const CollisionWorld& world, float seconds) {
  animate_alone(*this, input, world, seconds, nullptr);
}

void Locomotion::follow(const CapsuleState& capsule, const LocomotionInput& input,
                        const CollisionWorld& world, float seconds) {
  require(std::isfinite(glm::length(capsule.position)), "the capsule's position is not finite");
  animate_alone(*this, input, world, seconds, &capsule);
  finish_step(actor_, world);
}

void Locomotion::teleport(const WorldTransform& placement) {
  detail::check_placement(placement);
  const detail::LocomotionData& data = data_of(description_);
  detail::Match match = detail::first_match(placement.translation);
  match.index = state_->match.index;
  *state_ = {
      .capsule = {placement.translation},
      .scale = placement.scale.y,
      .steering = {.heading = {twist_angle(placement.rotation * data.body.front, y_axis)}},
      .playback = {.floor = {data.idle_floor}, .stances = std::move(state_->playback.stances)},
      .grounding = {.feet = std::move(state_->grounding.feet)},
      .match = match};
  state_->playback.stances.assign(data.idle_stances.begin(), data.idle_stances.end());
  actor_.teleport(placement_of(data, *state_));
}

Animator::Queued Locomotion::queue_to(MoveId action, const WarpTarget& target) {
  return detail::queue_warped(actor_.animator(), action, target, *state_);
}

void Locomotion::prefer(std::optional<size_t> tag) {
  const MatchingReport* const report = description_.matching();
  require(!tag || (report != nullptr && *tag < report->tags.size()), "the takes have no such tag");
  state_->match.index = tag ? static_cast<uint32_t>(*tag + 1) : 0;
}

std::optional<MatchedFrame> Locomotion::matched() const {
  const detail::StandardFloats floats;
  if (state_->playback.mode != detail::Playback::Mode::matching) return std::nullopt;
  return matched_frame(data_of(description_), *state_);
}

const CapsuleState& Locomotion::capsule() const { return state_->capsule; }
Vec3 Locomotion::velocity() const { return state_->steering.velocity * state_->scale; }
float Locomotion::heading() const { return state_->steering.heading.value; }
bool Locomotion::landed() const { return state_->jump.landed; }

LocomotionFoot Locomotion::foot(size_t leg) const {
  require(leg < description_.leg_count(), "the character has no such leg");
  const detail::LocomotionState& state = *state_;
  const detail::Stance& stance = state.playback.stances[leg];
  const Vec3 place = state.grounding.started
                         ? state.grounding.feet[leg].hold.at
                         : offset_of(state.match) + detail::yaw_by(heading()) * stance.home;
  return {state.capsule.grounded && !state.busy && stance.from <= 0,
          state.capsule.position + WorldPoint{place * state.scale}};
}

std::array<bool, 2> Locomotion::planted() const { return {foot(0).planted, foot(1).planted}; }

void Locomotion::transfer(detail::Archive& archive) {
  archive(actor_, *state_);
  if (!archive.restoring()) return;
  using Mode = detail::Playback::Mode;
  const detail::LocomotionData& data = data_of(description_);
  const detail::Playback& playback = state_->playback;
  archive.demand(
      playback.family < data.families.size() && std::abs(playback.phase) < 1e6 &&
      state_->scale > 0 && playback.mode <= Mode::land &&
      (playback.mode != Mode::transition || playback.transition < data.transitions.size()) &&
      (!state_->warp || state_->warp->move < description_.actor().repertoire().move_count()));
  const detail::Match& match = state_->match;
  archive.demand(data.database
                     ? match.passage < data.database->passages.size() &&
                           match.index < data.database->listed.size() &&
                           match.time > (playback.mode == Mode::matching ? -1e-6F : -1e6F) &&
                           match.time < 1e6F && match.rate > 0 && match.rate < 10
                     : playback.mode != Mode::matching);
}

uint64_t Locomotion::identity() const {
  return data_of(description_.actor()).identity + data_of(description_).identity;
}

void Locomotion::save(Snapshot& snapshot) const {
  detail::Archive::save(identity(), *this, snapshot);
}

Result<void> Locomotion::restore(std::span<const std::byte> snapshot) {
  return detail::Archive::restore(identity(), *this, snapshot,
                                  [&] { *this = Locomotion(description_); });
}

uint64_t Locomotion::checksum() const { return detail::Archive::checksum(*this); }

void detail::step_walkers(size_t count, const std::function<Locomotion&(size_t)>& walker_at,
                          const std::function<LocomotionInput(size_t)>& input_at,
                          const CollisionWorld& world, float seconds,
                          const LocomotionBatch& batch) {
  if (count == 1 && batch.palettes.empty()) return walker_at(0).step(input_at(0), world, seconds);
  const size_t entries = count > 0 ? batch.palettes.size() / count : 0;
  for (size_t w = 0; !batch.palettes.empty() && w < count; ++w)
    require(walker_at(w).description().actor().character().model->skin.size() * count ==
                batch.palettes.size(),
            "each walker needs a palette of its skin's length");
  const std::function<Walker(size_t)> parts_at = [&](size_t w) { return parts_of(walker_at(w)); };
  const std::function<void(const ActorGroup&)> grounding = [&](const ActorGroup& group) {
    ground_walkers(group, parts_at, world);
  };
  const GroundBatchQuery ground = [&](std::span<GroundProbe> probes) {
    for (GroundProbe& probe : probes)
      probe.ground = GroundOf(world, walker_at(probe.actor).actor())(probe.point);
  };
  for_each_run(
      batch.parallel_for, count, run_length_for(batch.parallel_for, count),
      [&](size_t begin, size_t end) {
        Grouper grouper({&grounding, true, true, entries > 0, {.many = &ground}});
        grouper.palettes_end = batch.palettes.data() + end * entries;
        std::array<Locomotion*, 3> coming{nullptr, &walker_at(begin),
                                          &walker_at(std::min(begin + 1, end - 1))};
        for (size_t w = begin; w < end; ++w) {
          coming = {coming[1], coming[2], &walker_at(std::min(w + 2, end - 1))};
          prefetch_state(state_of(coming[2]->actor()));
          prefetch_between(&state_of(*coming[2]), &state_of(*coming[2]).match);
          prefetch_lists(state_of(coming[1]->actor()));
          const Walker walker = parts_of(*coming[0]);
          prefetch(walker.state.playback.stances.data(), walker.state.playback.stances.size());
          prefetch(walker.state.grounding.feet.data(), walker.state.grounding.feet.size());
          move_walker(walker, input_at(w), world, seconds);
          ActorState& actor = state_of(walker.actor);
          if (actor.pose.is_held()) {
            finish_placement(actor);
            continue;
          }
          const std::span<const uint32_t> order = actor.data().order;
          grouper.add({&actor, w, batch.palettes.data() + w * entries},
                      prepare_constraints(actor, order) ? order : std::span<const uint32_t>{});
        }
        grouper.flush();
      });
}

void step(std::span<Locomotion> walkers, std::span<const LocomotionInput> inputs,
          const CollisionWorld& world, float seconds, const LocomotionBatch& batch) {
  require(walkers.size() == inputs.size(), "each walker needs an input");
  detail::step_walkers(
      walkers.size(), [&](size_t w) -> Locomotion& { return walkers[w]; },
      [&](size_t w) { return inputs[w]; }, world, seconds, batch);
}

void choose_levels(std::span<Locomotion> walkers, const LevelChoice& choice) {
  detail::choose_levels(
      walkers.size(), [&](size_t w) -> Actor& { return walkers[w].actor(); }, choice);
}

}  // namespace sinew
