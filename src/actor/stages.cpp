#include "actor/stages.hpp"

#include "actor/actor_group.hpp"
#include "actor/ragdoll/stage.hpp"
#include "motion/channel.hpp"
#include "motion/travel.hpp"
#include "sinew/math/rotation.hpp"

namespace sinew::detail {
namespace {

/// An actor takes this many seconds to fade from one level of detail to the next.
constexpr float level_fade_seconds = 0.25F;

uint32_t period_of(const ActorState& actor) {
  return actor.data().levels[static_cast<size_t>(actor.detail.shown)].period;
}

void fade_level(ActorState& actor) {
  ActorDetail& detail = actor.detail;
  const auto goal = static_cast<float>(detail.level);
  if (detail.shown == goal) return;
  const float max_change =
      actor.placement.jumped ? every_level : actor.seconds / level_fade_seconds;
  detail.shown = std::clamp(goal, detail.shown - max_change, detail.shown + max_change);
  set_control(actor, actor.ragdoll_status.control);
  restart_left_out(actor);
}

void update_expressions(const Avatar& avatar, ActorExpressions& expressions) {
  expressions.changed = false;
  std::fill(expressions.morphs.begin(), expressions.morphs.end(), 0);
  add_expressions(avatar, expressions.weights, expressions.morphs);
  expressions.any = std::any_of(expressions.morphs.begin(), expressions.morphs.end(),
                                [](float weight) { return weight != 0; });
  expressions.gaze = look_allowed(avatar, expressions.weights);
}

}  // namespace

void animate(ActorState& actor, float seconds) {
  actor.seconds = sane_step(seconds);
  fade_level(actor);
  actor.pose.advance(actor.animator, actor.seconds * actor.speed, actor.seconds);
  actor.ragdoll_status.event = RagdollEvent::none;
  if (actor.ragdoll_status.phase == RagdollPhase::resting && !actor.expressions.changed) return;
  const uint32_t period = period_of(actor);
  if (period == 1 || actor.ragdoll_status.phase != RagdollPhase::off ||
      ++actor.detail.beat % period == 0 || actor.placement.jumped || actor.seconds == 0)
    take_pose(actor);
}

void hold_pose(ActorState& actor) {
  actor.seconds = 0;
  actor.ragdoll_status.event = RagdollEvent::none;
  actor.pose.advance(actor.animator, 0, 0);
}

void take_pose(ActorState& actor) {
  if (!actor.pose.is_held()) return;
  ActorExpressions& expressions = actor.expressions;
  const bool shows = actor.data().expression_morphs > 0 &&
                     share_at(actor.detail.shown, actor.data().expressions_until) > 0;
  if (shows && expressions.changed) update_expressions(actor.data().character->avatar, expressions);
  actor.pose.take(actor.animator, actor.detail.shown,
                  shows && expressions.any ? std::span(expressions.morphs) : std::span<float>{});
}

void place_at(ActorState& actor, const WorldMatrix& placement) {
  ActorPlacement& where = actor.placement;
  where.now = placement;
  where.placed_axes = placement.axes;
  where.heading = 0;
  follow_with_origin(actor);
}

void apply_root_motion(ActorState& actor) {
  if (actor.ragdoll_status.is_down()) return;
  const RootMotion motion = actor.animator.root_motion();
  ActorPlacement& where = actor.placement;
  const WorldMatrix placed{where.placed_axes};
  where.now.origin += WorldPoint{placed.vector(travel(where.heading, motion))};
  if (motion.turn != 0) {
    const auto [sine, cosine] = lanes::one::sin_cos(where.heading);
    where.now.axes = {placed.vector({cosine, 0, -sine}), placed.axes[1],
                      placed.vector({sine, 0, cosine})};
  }
  follow_with_origin(actor);
}

void shift(Sweep& sweep, Vec3 by) {
  for (Vec3* end : {&sweep.from.a, &sweep.from.b, &sweep.to.a, &sweep.to.b}) *end += by;
}

void follow_with_origin(ActorState& actor) {
  if (actor.placement.origin.is_near(actor.placement.now.origin)) return;
  const Vec3 by = actor.placement.origin.follow(actor.placement.now.origin);
  for (FootState& foot : actor.feet) {
    if (foot.started) foot.shift(by);
  }
  for (size_t t = 0; t < actor.tips.size(); ++t) {
    if (!actor.data().tips_in_world[t] || !actor.tips[t].started) continue;
    actor.tips[t].position += by;
    actor.tips[t].goal += by;
  }
  for (Sweep& sweep : actor.sweeps) shift(sweep, by);
}

void keep_animated_frames(ActorState& actor, const ModelPose& pose) {
  const ActorData& data = actor.data();
  for (const AttachmentData& attachment : data.attachments) {
    if (attachment.animated_frame)
      actor.animated_frames[*attachment.animated_frame] = attachment.frame(pose);
  }
  for (size_t c = 0; c < data.constraints.size(); ++c) {
    const auto* const hold = std::get_if<HoldSolver>(&data.constraints[c].solver);
    if (hold == nullptr || !hold->with) continue;
    std::get<HoldConstraint::Settings>(actor.constraints[c].settings).in_hand =
        to_transform(inverse(to_affine(joint_frame(pose, hold->joints[2]))) *
                     to_affine(data.attachments[*hold->with].frame(pose)));
  }
}

void keep_attachments(ActorState& actor, const ModelPose& pose) {
  const std::span<Transform> frames = actor.pose.overwrite_attachments();
  for (size_t a = 0; a < frames.size(); ++a) {
    const AttachmentData& attachment = actor.data().attachments[a];
    if (!attachment.animated_frame) frames[a] = attachment.frame(pose);
  }
}

void sweep_volumes(ActorState& actor, const ModelPose& pose) {
  const ActorPlacement& where = actor.placement;
  for (size_t v = 0; v < actor.sweeps.size(); ++v) {
    const Capsule capsule =
        actor.data().volumes[v].shape.place(pose.joints, where.now.relative_to(where.origin.at));
    actor.sweeps[v] = {where.jumped ? capsule : actor.sweeps[v].to, capsule};
  }
}

void finish_placement(ActorState& actor) {
  ActorPlacement& where = actor.placement;
  where.previous = std::exchange(where.jumped, false) ? where.now : where.finished;
  where.finished = where.now;
}

void prefetch_state(const ActorState& actor) {
  prefetch_between(&actor, actor.pose.first_rarely_used());
}

void prefetch_lists(const ActorState& actor) {
  ActorPose::prefetch_animator(actor.animator);
  const uint32_t period = period_of(actor);
  if (period > 1 && (actor.detail.beat + 1) % period != 0) return;
  actor.pose.prefetch_frame();
  if (actor.detail.shown > actor.data().constraints_until) return;
  prefetch_constraints(actor);
}

void prefetch_constraints(const ActorState& actor) {
  prefetch(actor.constraints.data(), actor.constraints.size());
  prefetch(actor.feet.data(), actor.feet.size());
  actor.pose.prefetch_corrections();
}

}  // namespace sinew::detail
