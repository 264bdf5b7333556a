#include "sinew/actor/actor.hpp"

#include "actor/actor_data.hpp"
#include "motion/channel.hpp"
#include "runtime/archive.hpp"
#include "runtime/inside.hpp"
#include "runtime/require.hpp"
#include "runtime/scratch.hpp"
#include "sinew/math/rotation.hpp"
#include "sinew/runtime/hierarchy.hpp"

namespace sinew {
namespace {

void shift(Sweep& sweep, Vec3 by) {
  for (Vec3* end : {&sweep.from.a, &sweep.from.b, &sweep.to.a, &sweep.to.b}) *end += by;
}

}  // namespace

Actor::Actor(ActorDescription description, const WorldTransform& placement)
    : description_(std::move(description)), state_{Animator(description_.repertoire())} {
  const detail::ActorData& data = data_of(description_);
  detail::Scratch::of_this_thread().reserve_batch(data.character->skeleton,
                                                  data.character->model->skin.size());
  for (size_t e = 0; e < data.character->avatar.expressions.size(); ++e)
    state_.expressions.push_back({e, 0});
  for (const detail::ConstraintData& constraint : data.constraints)
    state_.constraints.push_back(constraint.start);
  state_.animated_frames.resize(data.animated_frames);
  state_.feet.resize(data.feet);
  state_.tips.resize(data.tips_in_world.size());
  state_.sweeps.resize(data.volumes.size());
  place(placement);
  animate(0);
  finish();
  // The host may yet put it elsewhere before its first step.
  state_.placement.jumped = true;
}

void Actor::set_expression(size_t expression, float weight) {
  require(expression < state_.expressions.size(), "the character has no such expression");
  state_.expressions[expression].weight = std::isfinite(weight) ? weight : 0;
}

void Actor::place_matrix(const WorldMatrix& placement) {
  state_.placement.now = placement;
  state_.placement.placed_axes = placement.axes;
  state_.placement.heading = 0;
  follow_with_origin();
}

void Actor::set_position(const WorldPoint& position) {
  state_.placement.now.origin = position;
  follow_with_origin();
}

void Actor::teleport(const WorldTransform& placement) {
  place(placement);
  state_.placement.jumped = true;
  std::fill(state_.feet.begin(), state_.feet.end(), FootState{});
  std::fill(state_.tips.begin(), state_.tips.end(), BoneTip{});
}

void Actor::follow_with_origin() {
  const Vec3 by = state_.origin.follow(state_.placement.now.origin);
  if (by == Vec3{0}) return;
  for (FootState& foot : state_.feet) foot.shift(by);
  for (size_t t = 0; t < state_.tips.size(); ++t) {
    if (!data_of(description_).tips_in_world[t]) continue;
    state_.tips[t].position += by;
    state_.tips[t].goal += by;
  }
  for (Sweep& sweep : state_.sweeps) shift(sweep, by);
}

detail::ConstraintState& Actor::constraint_state(size_t constraint) {
  require(constraint < state_.constraints.size(), "the actor has no such constraint");
  return state_.constraints[constraint];
}

void Actor::set_target(size_t constraint, const WorldPoint& target) {
  constraint_state(constraint).target.emplace().origin = target;
}

void Actor::set_target_frame(size_t constraint, const std::optional<WorldMatrix>& target) {
  constraint_state(constraint).target = target;
}

void Actor::set_pole(size_t constraint, const std::optional<WorldPoint>& pole) {
  constraint_state(constraint).pole = pole;
}

void Actor::set_weight(size_t constraint, float weight) {
  constraint_state(constraint).weight = weight;
}

const LocalPose& Actor::local_pose() const { return state_.pose.local(); }
const ModelPose& Actor::pose() const { return state_.pose.model(); }
const LocalPose& Actor::previous_pose() const { return state_.pose.previous(); }

void Actor::step(float seconds, const GroundQuery& ground) {
  animate(seconds);
  if (data_of(description_).apply_root_motion) move();
  constrain(ground);
  finish();
}

void Actor::animate(float seconds) {
  const detail::ActorData& data = data_of(description_);
  state_.seconds = detail::sane_step(seconds);
  state_.pose.advance(state_.animator, state_.seconds * state_.speed);
  if (!state_.expressions.empty())
    add_expressions(data.character->avatar, state_.expressions,
                    state_.pose.edit_local().morph_weights());

  for (const detail::AttachmentData& attachment : data.attachments) {
    if (attachment.animated_frame)
      state_.animated_frames[*attachment.animated_frame] = attachment.frame(pose());
  }
  for (size_t c = 0; c < data.constraints.size(); ++c) {
    const auto* const hold = std::get_if<detail::HoldSolver>(&data.constraints[c].solver);
    if (hold == nullptr || !hold->with) continue;
    settings<HoldConstraint>(c).in_hand =
        to_transform(inverse(to_affine(joint_frame(pose(), hold->joints[2]))) *
                     to_affine(attachment_in_model(*hold->with)));
  }
}

void Actor::move() {
  const RootMotion motion = state_.animator.root_motion();
  detail::ActorPlacement& where = state_.placement;
  const WorldPoint position = where.now.origin + WorldPoint{where.now.vector(motion.translation)};
  if (motion.turn != 0) {
    where.heading = std::remainder(where.heading + motion.turn, 2 * pi);
    where.now =
        WorldMatrix{where.placed_axes} * to_affine({.rotation = axis_angle(y_axis, where.heading)});
  }
  set_position(position);
}

void Actor::constrain(const GroundQuery& ground) { solve_all(data_of(description_).order, ground); }

void Actor::solve(size_t constraint, const GroundQuery& ground) {
  require(constraint < state_.constraints.size(), "the actor has no such constraint");
  solve_all(std::array{static_cast<uint32_t>(constraint)}, ground);
}

void Actor::solve_all(std::span<const uint32_t> constraints, const GroundQuery& ground) {
  if (constraints.empty()) return;
  const WorldPoint& origin = state_.origin.at;
  const Affine to_world = placement().relative_to(origin);
  const Affine to_model = inverse(to_world);
  Poser own_poser = poser();
  for (const uint32_t constraint : constraints) {
    const detail::ConstraintState& own = state_.constraints[constraint];
    const detail::ConstraintData& data = data_of(description_).constraints[constraint];
    detail::Solving solving{own_poser, description_.character(), state_, own, to_world, {}, {},
                            ground};
    if (data.target) {
      solving.target = attachment_in_model(*data.target);
    } else if (own.target && detail::uses_target_rotation(data.solver)) {
      solving.target = to_transform(to_model * own.target->relative_to(origin));
    } else if (own.target) {
      solving.target = {to_model.point(state_.origin.to_local(own.target->origin))};
    }
    if (own.pole) solving.pole = to_model.point(state_.origin.to_local(*own.pole));
    std::visit([&](const auto& solver) { solver.solve(solving); }, data.solver);
  }
}

void Actor::finish() {
  detail::ActorPlacement& where = state_.placement;
  const bool jumped = std::exchange(where.jumped, false);
  const WorldMatrix& now = placement();
  where.previous = jumped ? now : where.finished;
  where.finished = now;
  for (size_t v = 0; v < state_.sweeps.size(); ++v) {
    const Capsule capsule = data_of(description_)
                                .volumes[v]
                                .shape.place(pose().joints, now.relative_to(state_.origin.at));
    state_.sweeps[v] = {jumped ? capsule : state_.sweeps[v].to, capsule};
  }
}

void Actor::set_pose(const LocalPose& pose) {
  require(detail::PoseLayout::alike(pose, description_.character().skeleton.rest_pose()),
          "the pose is of another skeleton");
  state_.pose.edit_local() = pose;
}

Poser Actor::poser() { return state_.pose.poser(); }

void Actor::take_over(float seconds) {
  state_.animator.take_over(local_pose(), previous_pose(), state_.seconds * state_.speed,
                            seconds * state_.speed);
}

void Actor::write_palette(std::span<Affine> palette) const {
  to_palette(description_.character().model->skin, pose(), palette);
}

WorldMatrix Actor::joint(size_t joint) const {
  require(joint < pose().joints.size(), "the skeleton has no such joint");
  return placement() * pose().joints[joint];
}

JointVelocity Actor::velocity(size_t joint) const {
  require(joint < description_.character().skeleton.size(), "the skeleton has no such joint");
  if (!(state_.seconds > 1e-6F)) return {};
  const auto in_model = [&](const LocalPose& pose) {
    const std::span<const int> parents = description_.character().skeleton.parents();
    Affine matrix;
    for (auto j = static_cast<int>(joint); j != no_parent; j = parents[j])
      matrix = to_affine(pose.joint(static_cast<size_t>(j))) * matrix;
    return matrix;
  };
  const WorldMatrix before = state_.placement.previous * in_model(previous_pose());
  const WorldMatrix now = state_.placement.finished * in_model(local_pose());
  return {Vec3{now.origin - before.origin} / state_.seconds,
          rotation_vector(now.rotation() * glm::conjugate(before.rotation())) / state_.seconds};
}

WorldMatrix Actor::attachment(size_t attachment) const {
  return placement() * to_affine(attachment_in_model(attachment));
}

Transform Actor::attachment_in_model(size_t attachment) const {
  require(attachment < description_.attachment_count(), "the actor has no such attachment");
  const detail::AttachmentData& data = data_of(description_).attachments[attachment];
  return data.animated_frame ? state_.animated_frames[*data.animated_frame] : data.frame(pose());
}

std::optional<Sweep> Actor::volume(size_t volume, const WorldPoint& centre) const {
  require(volume < state_.sweeps.size(), "the actor has no such hit volume");
  const detail::HitVolumeData& data = data_of(description_).volumes[volume];
  if (data.during && !state_.animator.within(*data.during, data.window)) return std::nullopt;
  Sweep sweep = state_.sweeps[volume];
  shift(sweep, Vec3{state_.origin.at - centre});
  return sweep;
}

void Actor::transfer(detail::Archive& archive) {
  archive(state_);
  if (!archive.restoring()) return;
  for (size_t e = 0; e < state_.expressions.size(); ++e)
    archive.demand(state_.expressions[e].expression == e);
}

void Actor::save(Snapshot& snapshot) const {
  detail::Archive::save(data_of(description_).identity, *this, snapshot);
}

Result<void> Actor::restore(std::span<const std::byte> snapshot) {
  return detail::Archive::restore(data_of(description_).identity, *this, snapshot,
                                  [&] { *this = Actor(description_); });
}

uint64_t Actor::checksum() const { return detail::Archive::checksum(*this); }

}  // namespace sinew
