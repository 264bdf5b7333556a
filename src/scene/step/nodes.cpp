// Places each node: by its own numbers, on a model, or by a rule that works in the world.

#include <algorithm>

#include "scene/stepper.hpp"
#include "sinew/runtime/hierarchy.hpp"

namespace sinew::detail {

Affine Stepper::parent_matrix(const NodeData& node) const {
  return node.parent == no_parent ? Affine{} : state_.nodes[static_cast<size_t>(node.parent)].world;
}

Transform Stepper::mount_frame(const MountData& mount) const {
  const WorldState::Actor& actor = state_.actors[mount.actor];
  const ModelPose& pose =
      mount.animated && scene_.actors[mount.actor].constrained ? actor.animated : actor.pose;
  return mount.point ? evaluate(*mount.point, pose).transform() : joint_frame(pose, mount.joint);
}

Affine Stepper::matrix_of(const Target& target) const {
  Affine matrix = target.node ? state_.nodes[*target.node].world : Affine{};
  if (const std::optional<Index> actor =
          target.node ? scene_.nodes[*target.node].actor : std::nullopt;
      actor && target.joint) {
    matrix = matrix * to_affine(joint_frame(state_.actors[*actor].pose, *target.joint));
  }
  const Vec3 offset = of(target.offset);
  for (int r = 0; r < 3; ++r) matrix.rows[r].w += offset[r];
  return matrix;
}

void Stepper::place(Index node) {
  const NodeData& data = scene_.nodes[node];
  WorldState::Node& own = state_.nodes[node];
  own.jumped = state_.tick == 0 || (data.life && state_.lives[*data.life].fresh) ||
               (data.parent != no_parent && state_.nodes[static_cast<size_t>(data.parent)].jumped);
  Transform local = data.fixed ? *data.fixed : scene_.evaluate(data.placement, now_);
  if (data.orbit) {
    const OrbitRule& orbit = scene_.orbits[*data.orbit];
    const double angle = of(orbit.angle) * (std::numbers::pi / 180);
    const double radius = of(orbit.radius);
    local.translation += of(orbit.centre) + Vec3(radius * repeatable::sin(angle), of(orbit.height),
                                                 radius * repeatable::cos(angle));
  }
  if (data.actor) act(*data.actor, local);
  if (data.mount) {
    const Transform frame = mount_frame(scene_.mounts[*data.mount]);
    local.translation = frame.translation + frame.rotation * local.translation;
    local.rotation = frame.rotation * local.rotation;
  }
  const Affine parent = parent_matrix(data);
  if (data.follow || data.body || data.look_at || data.life || data.rod || data.spring)
    place_in_world(data, parent, local);

  own.previous = own.jumped ? local : own.local;
  own.local = local;
  own.world = parent * to_affine(local);
  show(node);
}

void Stepper::show(Index node) {
  const NodeData& data = scene_.nodes[node];
  WorldState::Node& own = state_.nodes[node];
  const bool absent =
      data.life && (!state_.lives[*data.life].alive || state_.lives[*data.life].fresh);
  own.shown = !absent && (own.forced < 0 ? of(data.visible) > 0 : own.forced > 0) &&
              (data.parent == no_parent || state_.nodes[static_cast<size_t>(data.parent)].shown);
}

/// The rules that work in world space, whatever the node's parent does.
void Stepper::place_in_world(const NodeData& data, const Affine& parent, Transform& local) {
  const Affine to_parent = inverse(parent);
  const Quat parent_rotation = to_transform(parent).rotation;
  const auto turn = [&](Quat in_world) {
    local.rotation = glm::normalize(glm::conjugate(parent_rotation) * in_world * local.rotation);
  };
  if (data.life) {
    if (const std::optional<Vec3> position = live(*data.life, parent.point(local.translation)))
      local.translation = to_parent.point(*position);
  }
  if (data.follow) {
    const FollowRule& follow = scene_.follows[*data.follow];
    Vec3& position = state_.followers[*data.follow];
    position = damp(position, locate(follow.target), state_.tick == 0 ? 0 : real(follow.half_life),
                    seconds_);
    local.translation = to_parent.point(position);
  }
  if (data.rod) {
    const RodData& rod = scene_.rods[*data.rod];
    if (state_.tick == 0) state_.rods[*data.rod] = {};
    const Transform frame = state_.rods[*data.rod].place(
        locate(rod.handle), locate(rod.over), std::max(real(rod.length), 1e-6F), seconds_);
    local.translation = to_parent.point(frame.translation);
    turn(frame.rotation);
  }
  if (data.spring) {
    const Transform frame = hang(*data.spring);
    local.translation = to_parent.point(frame.translation);
    turn(frame.rotation);
  }
  if (data.body && state_.movers[*data.body].active) {
    const Body& body = state_.movers[*data.body].body;
    local.translation = to_parent.point(body.position);
    turn(body.rotation * parent_rotation);
  }
  if (data.look_at) {
    const Vec3 way = locate(scene_.look_ats[*data.look_at]) - parent.point(local.translation);
    // A camera looks along its -Z, and anything else faces +Z.
    turn(look_at(Vec3{0}, data.camera ? way : -way));
  }
}

std::span<const ExpressionWeight> Stepper::expressions_of(const ActorData& data,
                                                          ExpressionWeights& room) const {
  for (size_t e = 0; e < data.expressions.size(); ++e)
    room[e] = {data.expressions[e].first, real(data.expressions[e].second)};
  return std::span(room).first(data.expressions.size());
}

/// Plays a model's clips, and moves its node by as much as they travel.
void Stepper::act(Index actor, Transform& local) {
  const ActorData& data = scene_.actors[actor];
  WorldState::Actor& own = state_.actors[actor];
  for (size_t v = 0; v < data.values.size(); ++v) own.animator.set_value(v, real(data.values[v]));
  own.animator.advance(seconds_ * real(data.speed));
  for (const FiredEvent& event : own.animator.events()) {
    constexpr uint32_t most_repeats = 16;
    for (uint32_t i = 0; i < std::min(event.count, most_repeats); ++i)
      raise({data.events[event.index], data.node});
  }

  const RootMotion stride = own.animator.root_motion();
  const Vec3 forward = data.character->forward;
  own.travelled[0] += glm::dot(stride.translation, glm::cross(y_axis, forward));
  own.travelled[1] += glm::dot(stride.translation, forward);
  if (data.travels) {
    const Vec3 step =
        local.rotation * axis_angle(y_axis, own.heading) * (local.scale * stride.translation);
    for (int c = 0; c < 3; ++c) own.carried[c] += step[c];
    own.heading = std::remainder(own.heading + stride.turn, 2 * pi);
    local.translation += Vec3(own.carried[0], own.carried[1], own.carried[2]);
    local.rotation = local.rotation * axis_angle(y_axis, own.heading);
  }

  std::swap(own.previous, own.local);
  own.local = own.animator.pose();
  ExpressionWeights room;
  add_expressions(data.character->avatar, expressions_of(data, room), own.local.morph_weights());
  to_model(data.character->skeleton, own.local, own.pose);
  if (data.constrained) own.animated = own.pose;
}

/// Where a node that is spawned or flies is. `own` is where its numbers put it.
std::optional<Vec3> Stepper::live(Index life, Vec3 own) {
  const LifeData& data = scene_.lives[life];
  WorldState::Life& state = state_.lives[life];
  if (!data.spawned && state_.tick == 0) state = {.alive = true, .fresh = true, .position = own};
  if (!state.alive) return std::nullopt;
  if (state.fresh && data.goal)
    state.velocity = normalize_or(locate(*data.goal) - state.position, Vec3{0}) * real(data.speed);
  if (!state.fresh) state.position += state.velocity * seconds_;
  state.fresh = false;
  return state.position;
}

Transform Stepper::hang(Index spring) {
  const SpringData& data = scene_.springs[spring];
  WorldState::Weight& weight = state_.weights[spring];
  const Vec3 anchor = locate(data.anchor);
  const Spring line{.length = std::max(real(data.length), 0.0F),
                    .length_before = weight.length,
                    .stiffness = real(data.stiffness),
                    .damping = real(data.damping),
                    .mass = std::max(real(data.mass), 1e-9F),
                    .drag = real(data.drag),
                    .gravity = of(scene_.gravity)};
  if (state_.tick == 0) {
    const Vec3 stretch = line.stiffness > 0 ? line.gravity * (line.mass / line.stiffness) : Vec3{0};
    weight.mass = {anchor + normalize_or(line.gravity, -y_axis) * line.length + stretch};
  }
  sinew::step(weight.mass, line, {weight.anchor, anchor}, seconds_);
  const Vec3 facing = data.facing.node ? matrix_of(data.facing).column(2) : of(data.facing.offset);
  weight.rotation = sinew::hang(weight.rotation,
                                {of(data.axis), of(data.front), anchor - weight.mass.position,
                                 facing, state_.tick == 0 ? 0 : real(data.half_life)},
                                seconds_);
  weight.anchor = anchor;
  weight.length = line.length;
  return {weight.mass.position, weight.rotation};
}

void Stepper::move_ropes() {
  for (const RopeData& data : scene_.ropes) {
    const std::span<Particle> points =
        std::span(state_.rope_points).subspan(data.first, data.count);
    const Rope rope{std::max(real(data.length), 0.0F), real(data.drag), of(scene_.gravity)};
    const Vec3 start = state_.nodes[data.node].world.translation();
    const Vec3 end =
        data.end ? locate(*data.end) : start + normalize_or(rope.gravity, -y_axis) * rope.length;
    for (Index i = 0; i < data.count; ++i) {
      if (state_.nodes[data.node].jumped)
        points[i] = {
            glm::mix(start, end, static_cast<float>(i) / static_cast<float>(data.count - 1))};
      state_.previous_rope_points[data.first + i] = points[i].position;
    }
    const Anchor far{points.back().position, end};
    sinew::step(points, rope, {points.front().position, start}, data.end ? &far : nullptr,
                seconds_);
  }
}

}  // namespace sinew::detail
