#include "sinew/actor/actor.hpp"

#include "actor/actor_group.hpp"
#include "actor/ragdoll/posing.hpp"
#include "actor/ragdoll/stage.hpp"
#include "actor/stages.hpp"
#include "actor/world_ground.hpp"
#include "math/float_mode.hpp"
#include "runtime/inside.hpp"
#include "runtime/kernels/kernels.hpp"
#include "runtime/require.hpp"
#include "sinew/math/rotation.hpp"
#include "sinew/runtime/hierarchy.hpp"

namespace sinew {
namespace {

detail::ActorState first_state(const detail::ActorData& data) {
  detail::Scratch::of_this_thread().reserve_group(data.skeleton(),
                                                  data.character->model->skin.size());
  Animator animator(data.repertoire);
  detail::ActorPose pose(data, animator);
  detail::ActorState state{
      .described_by = {&data}, .animator = std::move(animator), .pose = std::move(pose)};
  for (const detail::ConstraintData& constraint : data.constraints)
    state.constraints.push_back(constraint.start);
  state.feet.resize(data.feet);
  for (size_t e = 0; e < data.character->avatar.expressions.size(); ++e)
    state.expressions.weights.push_back({e, 0});
  state.expressions.morphs.resize(data.expression_morphs);
  state.animated_frames.resize(data.animated_frames);
  state.tips.resize(data.tips_in_world.size());
  state.sweeps.resize(data.volumes.size());
  if (data.ragdoll) {
    state.ragdolls.emplace_back().settings = data.ragdoll->settings;
    state.ragdoll().limbs.resize(data.ragdoll->fit.bodies.size());
    state.ragdoll().held = data.skeleton().rest_pose();
  }
  return state;
}

/// A ragdoll is given no more metres a second than this.
constexpr float max_ragdoll_speed = 1e4F;

detail::RagdollState& ragdoll_of(detail::ActorState& actor) {
  require(actor.data().ragdoll != nullptr, "the actor has no ragdoll");
  return actor.ragdoll();
}

void simulate_alone(detail::ActorState& actor, const CollisionWorld* world,
                    const GroundQuery* ground) {
  if (actor.ragdoll_status.phase == RagdollPhase::off) return;
  const detail::StandardFloats floats;
  detail::RagdollGrouper grouper(world, {ground});
  grouper.add(actor);
  grouper.flush();
}

detail::ConstraintState& constraint_of(detail::ActorState& actor, size_t constraint) {
  require(constraint < actor.constraints.size(), "the actor has no such constraint");
  return actor.constraints[constraint];
}

/// A lone actor is a group of one.
void constrain_alone(detail::ActorState& actor, std::span<const uint32_t> constraints,
                     const GroundQuery& ground) {
  const detail::StandardFloats floats;
  if (actor.pose.is_held() || !prepare_constraints(actor, constraints)) return;
  detail::PoseGroup poses = actor.pose.alone();
  // One walk of the whole tree is quicker than several parts, unless the hips are about to move.
  if (!actor.data().last_shifted) poses.finish();
  const detail::GroupMember member{&actor};
  detail::constrain({actor.data(), poses, {&member, 1}}, constraints, {ground ? &ground : nullptr});
  poses.finish();
}

/// The host's edits are made to a pose of this very step.
void pose_now(detail::ActorState& actor) {
  if (!actor.pose.is_held()) return;
  take_pose(actor);
  if (actor.ragdoll_status.is_down()) show_fallen(actor, lay_limp_pose(actor));
  if (!actor.data().early_joints.empty()) keep_animated_frames(actor, actor.pose.model());
}

}  // namespace

Actor::Actor(ActorDescription description, const WorldTransform& placement)
    : description_(std::move(description)), state_(first_state(data_of(description_))) {
  place(placement);
  animate(0);
  finish();
  // The host may yet put it elsewhere before its first step.
  state_->placement.jumped = true;
}

Actor::Actor(const Actor& other) = default;
Actor::Actor(Actor&& other) noexcept = default;
Actor& Actor::operator=(const Actor& other) = default;
Actor& Actor::operator=(Actor&& other) noexcept = default;
Actor::~Actor() = default;

Animator& Actor::animator() { return state_->animator; }
const Animator& Actor::animator() const { return state_->animator; }
void Actor::set_speed(float speed) { state_->speed = speed; }

void Actor::set_expression(size_t expression, float weight) {
  detail::ActorExpressions& expressions = state_->expressions;
  require(expression < expressions.weights.size(), "the character has no such expression");
  if (!std::isfinite(weight)) weight = 0;
  if (std::exchange(expressions.weights[expression].weight, weight) != weight)
    expressions.changed = true;
}

void Actor::place_matrix(const WorldMatrix& placement) { place_at(*state_, placement); }

void Actor::set_position(const WorldPoint& position) {
  state_->placement.now.origin = position;
  follow_with_origin(*state_);
}

void Actor::teleport(const WorldTransform& placement) {
  place(placement);
  state_->placement.jumped = true;
  stop_ragdoll(*state_);
  std::fill(state_->feet.begin(), state_->feet.end(), FootState{});
  std::fill(state_->tips.begin(), state_->tips.end(), BoneTip{});
}

detail::ConstraintSettings& Actor::any_settings(size_t constraint) {
  return constraint_of(*state_, constraint).settings;
}

void Actor::set_target(size_t constraint, const WorldPoint& target) {
  constraint_of(*state_, constraint).target.emplace().origin = target;
}

void Actor::set_target_frame(size_t constraint, const std::optional<WorldMatrix>& target) {
  constraint_of(*state_, constraint).target = target;
}

void Actor::set_pole(size_t constraint, const std::optional<WorldPoint>& pole) {
  constraint_of(*state_, constraint).pole = pole;
}

void Actor::set_weight(size_t constraint, float weight) {
  constraint_of(*state_, constraint).weight = weight;
}

void Actor::set_level(size_t level) {
  detail::ActorDetail& own = state_->detail;
  if (level == own.level) return;
  require(level < description_.level_count(), "the actor has no such level of detail");
  // Where it stands tells it from the others.
  if (own.beat == 0)
    own.beat = static_cast<uint32_t>(detail::Archive::checksum(placement().origin));
  own.level = static_cast<uint32_t>(level);
}

size_t Actor::level() const { return state_->detail.level; }

void Actor::collapse(Vec3 velocity) {
  const detail::StandardFloats floats;
  ragdoll_of(*state_);
  require(glm::length(velocity) < max_ragdoll_speed, "the velocity is not finite, or vast");
  detail::collapse(*this, velocity);
}

void Actor::hit(const WorldPoint& point, Vec3 velocity) {
  const detail::StandardFloats floats;
  ragdoll_of(*state_);
  require(glm::length(velocity) < max_ragdoll_speed &&
              std::isfinite(glm::length(Vec3{point - placement().origin})),
          "the hit is not finite, or vast");
  detail::hit_ragdoll(*this, point, velocity);
}

void Actor::get_up() {
  const RagdollPhase phase = ragdoll_phase();
  ragdoll_of(*state_).wants_up = phase == RagdollPhase::falling || phase == RagdollPhase::resting;
}

RagdollSettings& Actor::ragdoll_settings() { return ragdoll_of(*state_).settings; }
RagdollPhase Actor::ragdoll_phase() const { return state_->ragdoll_status.phase; }
RagdollEvent Actor::ragdoll_event() const { return state_->ragdoll_status.event; }

void Actor::step(float seconds, const GroundQuery& ground) {
  animate(seconds);
  if (state_->data().apply_root_motion) move();
  simulate(ground);
  constrain(ground);
  finish();
}

void Actor::step(float seconds, const CollisionWorld& world) {
  animate(seconds);
  if (state_->data().apply_root_motion) move();
  simulate(world);
  const detail::GroundOf ground(world, *this);
  constrain(std::cref(ground));
  finish();
}

void Actor::simulate(const GroundQuery& ground) {
  simulate_alone(*state_, nullptr, ground ? &ground : nullptr);
}
void Actor::simulate(const CollisionWorld& world) { simulate_alone(*state_, &world, nullptr); }

void Actor::animate(float seconds) {
  const detail::StandardFloats floats;
  detail::animate(*state_, seconds);
  if (posed() && !state_->data().early_joints.empty()) keep_animated_frames(*state_, pose());
}

void Actor::move() {
  const detail::StandardFloats floats;
  apply_root_motion(*state_);
}

void Actor::constrain(const GroundQuery& ground) {
  constrain_alone(*state_, state_->data().order, ground);
}

void Actor::solve(size_t constraint, const GroundQuery& ground) {
  constraint_of(*state_, constraint);
  constrain_alone(*state_, std::array{static_cast<uint32_t>(constraint)}, ground);
}

void Actor::finish() {
  if (!state_->data().volumes.empty()) {
    const detail::StandardFloats floats;
    sweep_volumes(*state_, pose());
  }
  finish_placement(*state_);
}

void Actor::set_pose(const LocalPose& pose) {
  require(detail::PoseLayout::alike(pose, description_.character().skeleton.rest_pose()),
          "the pose is of another skeleton");
  pose_now(*state_);
  state_->pose.edit_local() = pose;
}

Poser Actor::poser() {
  pose_now(*state_);
  return state_->pose.poser();
}

void Actor::take_over(float seconds) {
  const detail::StandardFloats floats;
  const detail::ActorPose& poses = state_->pose;
  state_->animator.take_over(poses.local(), poses.before(), poses.interval() * state_->speed,
                             seconds * state_->speed);
}

const WorldMatrix& Actor::placement() const { return state_->placement.now; }
bool Actor::posed() const { return !state_->pose.is_held(); }
const LocalPose& Actor::local_pose() const { return state_->pose.local(); }
const ModelPose& Actor::pose() const { return state_->pose.model(); }
const LocalPose& Actor::previous_pose() const {
  return posed() ? state_->pose.before() : local_pose();
}

void Actor::write_palette(std::span<Affine> palette) const {
  const std::span<const SkinEntry> skin = state_->pose.plan().skin();
  require(palette.size() == skin.size(), "a palette needs one matrix for each entry");
  detail::kernels(Flavour::exact).to_palette(skin, pose().joints.data(), palette.data());
}

WorldMatrix Actor::joint(size_t joint) const {
  require(joint < pose().joints.size(), "the skeleton has no such joint");
  return placement() * pose().joints[joint];
}

JointVelocity Actor::velocity(size_t joint) const {
  const Skeleton& skeleton = description_.character().skeleton;
  require(joint < skeleton.size(), "the skeleton has no such joint");
  const float seconds = state_->seconds;
  if (!(seconds > 1e-6F)) return {};
  const Affine& in_model = pose().joints[joint];
  const float* const earlier_local = detail::PoseLayout::channels(state_->pose.before()).data();
  detail::Scratch& scratch = detail::Scratch::of_this_thread();
  scratch.reserve_group(skeleton, 0);
  detail::kernels(Flavour::exact)
      .to_model(skeleton, earlier_local, 0, joint + 1, scratch.model().joints.data());
  // At a lower rate, only a part of the way between the two poses belongs to this step.
  const float share = seconds / std::max(state_->pose.interval(), seconds);
  Affine earlier = scratch.model().joints[joint];
  for (size_t r = 0; r < 3; ++r)
    earlier.rows[r] = glm::mix(in_model.rows[r], earlier.rows[r], share);
  const WorldMatrix before = state_->placement.previous * earlier;
  const WorldMatrix now = state_->placement.finished * in_model;
  return {Vec3{now.origin - before.origin} / seconds,
          rotation_vector(now.rotation() * glm::conjugate(before.rotation())) / seconds};
}

WorldMatrix Actor::attachment(size_t attachment) const {
  return placement() * to_affine(attachment_in_model(attachment));
}

Transform Actor::attachment_in_model(size_t attachment) const {
  require(attachment < description_.attachment_count(), "the actor has no such attachment");
  const detail::AttachmentData& data = state_->data().attachments[attachment];
  if (data.animated_frame) return state_->animated_frames[*data.animated_frame];
  const std::span<const Transform> known = state_->pose.attachments();
  return known.empty() ? data.frame(pose()) : known[attachment];
}

std::optional<Sweep> Actor::volume(size_t volume, const WorldPoint& centre) const {
  require(volume < state_->sweeps.size(), "the actor has no such hit volume");
  const detail::HitVolumeData& data = state_->data().volumes[volume];
  if (data.during && !state_->animator.within(*data.during, data.window)) return std::nullopt;
  Sweep sweep = state_->sweeps[volume];
  detail::shift(sweep, Vec3{state_->placement.origin.at - centre});
  return sweep;
}

void Actor::transfer(detail::Archive& archive) {
  detail::ActorState& state = *state_;
  archive(state);
  if (!archive.restoring()) return;
  for (size_t e = 0; e < state.expressions.weights.size(); ++e)
    archive.demand(state.expressions.weights[e].expression == e);
  const detail::RagdollData* const ragdoll = state.data().ragdoll.get();
  archive.demand(ragdoll != nullptr
                     ? state.ragdoll_status.phase <= RagdollPhase::rising &&
                           state.ragdoll().get_up < std::max<size_t>(ragdoll->get_ups.size(), 1)
                     : state.ragdoll_status.phase == RagdollPhase::off);
  const size_t last = description_.level_count() - 1;
  archive.demand(state.detail.level <= last && state.detail.shown >= 0 &&
                 state.detail.shown <= static_cast<float>(last));
}

void Actor::save(Snapshot& snapshot) const {
  detail::Archive::save(state_->data().identity, *this, snapshot);
}

Result<void> Actor::restore(std::span<const std::byte> snapshot) {
  return detail::Archive::restore(state_->data().identity, *this, snapshot,
                                  [&] { *this = Actor(description_); });
}

uint64_t Actor::checksum() const { return detail::Archive::checksum(*this); }

}  // namespace sinew
