#include "c/solids.hpp"
#include "runtime/kernels/kernels.hpp"
#include "sinew/runtime/skinning.hpp"

using namespace sinew;
using namespace sinew::c;

struct SinewActors {
  std::vector<Actor> actors;
};

namespace {

GroundQuery ground_of(const SinewStepOptions& options) {
  if (options.ground == nullptr) return {};
  return [ground = options.ground, user = options.user](const WorldPoint& point) {
    const SinewPoint theirs = to_c(point);
    double height = 0;
    SinewVec3 normal{0, 1, 0};
    answer(ground(user, &theirs, &height, &normal));
    require(std::isfinite(height + glm::length(from_c(normal))), "the ground is not finite");
    return WorldGround{height, from_c(normal)};
  };
}

GroundBatchQuery grounds_of(const SinewStepOptions& options) {
  if (options.grounds == nullptr) return {};
  return [grounds = options.grounds, user = options.user](std::span<GroundProbe> probes) {
    static_assert(sizeof(GroundProbe) == sizeof(SinewGroundProbe) &&
                  offsetof(GroundProbe, ground) == offsetof(SinewGroundProbe, height));
    answer(grounds(user, reinterpret_cast<SinewGroundProbe*>(probes.data()), probes.size()));
    for (const GroundProbe& probe : probes)
      require(
          std::isfinite(probe.ground.height + glm::dot(probe.ground.normal, probe.ground.normal)),
          "the ground is not finite");
  };
}

std::span<Affine> palettes_of(const ActorDescription& description, size_t count, SinewMatrix* array,
                              size_t capacity) {
  return room(reinterpret_cast<Affine*>(array), capacity,
              count * description.character().model->skin.size());
}

void step_all(std::span<Actor> actors, float seconds, const SinewStepOptions& options,
              const CollisionWorld* world = nullptr) {
  ActorBatch batch{ground_of(options),
                   from_c(options.parallel_for, options.user),
                   {},
                   grounds_of(options),
                   world};
  if (options.palettes != nullptr && !actors.empty())
    batch.palettes = palettes_of(actors[0].description(), actors.size(), options.palettes,
                                 options.palette_capacity);
  step(actors, seconds, batch);
}

SinewPlacement placement_to_c(const WorldMatrix& matrix) {
  const auto [offset, rotation, scale] = to_transform(matrix.relative_to(matrix.origin));
  return {to_c(matrix.origin), {rotation.x, rotation.y, rotation.z, rotation.w}, to_c(scale)};
}

void write_joints(std::span<const Actor> actors, SinewMatrix* array, size_t capacity) {
  if (actors.empty()) return;
  const size_t count = actors[0].description().character().skeleton.size();
  auto* out = reinterpret_cast<Affine*>(room(array, capacity, actors.size() * count).data());
  for (const Actor& actor : actors) {
    detail::kernels(Flavour::exact)
        .to_world(actor.placement().relative_to(), actor.pose().joints, out);
    out += count;
  }
}

}  // namespace

SinewStatus sinew_actors_create(const SinewDescription* description, size_t count,
                                SinewActors** actors) {
  return guard([&] {
    SinewActors*& result = *given(actors);
    const ActorDescription& kind = given(description)->actor;
    result = new SinewActors{std::vector(count, Actor(kind))};
  });
}

void sinew_actors_free(SinewActors* actors) { delete actors; }

SinewActor* sinew_actors_at(SinewActors* actors, size_t index) {
  return actors != nullptr && index < actors->actors.size()
             ? reinterpret_cast<SinewActor*>(&actors->actors[index])
             : nullptr;
}

SinewStatus sinew_actors_step(SinewActors* actors, float seconds, const SinewStepOptions* options) {
  return guard([&] { step_all(given(actors)->actors, checked(seconds), sized(options)); });
}

SinewStatus sinew_actors_step_among(SinewActors* actors, float seconds, const SinewSolids* solids,
                                    const SinewStepOptions* options) {
  return guard([&] {
    const HostSolids world(solids);
    step_all(given(actors)->actors, checked(seconds), sized(options), &world);
  });
}

SinewStatus sinew_actor_step_among(SinewActor* actor, float seconds, const SinewSolids* solids,
                                   const SinewStepOptions* options) {
  return guard([&] {
    const HostSolids world(solids);
    step_all({&own(actor), 1}, checked(seconds), sized(options), &world);
  });
}

SinewStatus sinew_actors_placements(const SinewActors* actors, SinewPlacement* placements,
                                    size_t capacity) {
  return guard([&] {
    const std::span out = room(placements, capacity, given(actors)->actors.size());
    for (size_t a = 0; a < out.size(); ++a) out[a] = placement_to_c(actors->actors[a].placement());
  });
}

SinewStatus sinew_actors_joints(const SinewActors* actors, SinewMatrix* joints, size_t capacity) {
  return guard([&] { write_joints(given(actors)->actors, joints, capacity); });
}

SinewStatus sinew_actors_choose_levels(SinewActors* actors, const SinewLevelChoice* choice) {
  return guard([&] {
    const SinewLevelChoice theirs = sized(given(choice));
    choose_levels(given(actors)->actors,
                  {from_c(SinewPlacement{theirs.viewer}).translation, stated(theirs.budget),
                   items(theirs.importance, theirs.importance_count)});
  });
}

SinewStatus sinew_actor_set_level(SinewActor* actor, size_t level) {
  return guard([&] { own(actor).set_level(level); });
}

size_t sinew_actor_level(const SinewActor* actor) {
  return actor != nullptr ? own(actor).level() : 0;
}

int sinew_actor_posed(const SinewActor* actor) {
  return actor != nullptr && own(actor).posed() ? 1 : 0;
}

SinewStatus sinew_actor_step(SinewActor* actor, float seconds, const SinewStepOptions* options) {
  return guard([&] { step_all({&own(actor), 1}, checked(seconds), sized(options)); });
}

SinewStatus sinew_actor_animate(SinewActor* actor, float seconds) {
  return guard([&] { own(actor).animate(checked(seconds)); });
}

SinewStatus sinew_actor_move(SinewActor* actor) {
  return guard([&] { own(actor).move(); });
}

SinewStatus sinew_actor_constrain(SinewActor* actor, const SinewStepOptions* options) {
  return guard([&] { own(actor).constrain(ground_of(sized(options))); });
}

SinewStatus sinew_actor_finish(SinewActor* actor) {
  return guard([&] { own(actor).finish(); });
}

SinewStatus sinew_actor_play(SinewActor* actor, size_t move, float time, float seconds,
                             SinewTransition transition) {
  return guard([&] {
    Animator& animator = own(actor).animator();
    const MoveId base = move_of(own(actor), move);
    const auto how = choice<Transition>(transition, SINEW_CUT);
    checked(time) < 0 ? animator.play(base, checked(seconds), how)
                      : animator.play_at(base, time, checked(seconds), how);
  });
}

SinewStatus sinew_actor_queue(SinewActor* actor, size_t move, float time, SinewQueued* queued) {
  return guard([&] {
    give_queued(own(actor).animator().queue_at(move_of(own(actor), move), checked(time)), queued);
  });
}

SinewStatus sinew_actor_cancel(SinewActor* actor, size_t layer, float seconds) {
  return guard([&] { own(actor).animator().cancel(layer, checked(seconds)); });
}

SinewStatus sinew_actor_set_value(SinewActor* actor, size_t value, float number) {
  return guard([&] { own(actor).animator().set_value(value, checked(number)); });
}

SinewStatus sinew_actor_set_direct(SinewActor* actor, size_t clip, float time, float rate,
                                   float weight) {
  return guard([&] {
    Animator& animator = own(actor).animator();
    require(clip < animator.direct().size(), "the direct blend has no such clip");
    animator.set_direct(clip, {checked(time), checked(rate), checked(weight)});
  });
}

SinewStatus sinew_actor_inertialize(SinewActor* actor, float seconds) {
  return guard([&] { own(actor).animator().inertialize(checked(seconds)); });
}

SinewStatus sinew_actor_curve(const SinewActor* actor, size_t curve, float* value) {
  return guard([&] { *given(value) = own(actor).animator().curve(curve); });
}

SinewStatus sinew_actor_set_speed(SinewActor* actor, float speed) {
  return guard([&] { own(actor).set_speed(checked(speed)); });
}

SinewStatus sinew_actor_set_expression(SinewActor* actor, size_t expression, float weight) {
  return guard([&] { own(actor).set_expression(expression, checked(weight)); });
}

SinewStatus sinew_actor_place(SinewActor* actor, const SinewPlacement* placement, int teleport) {
  return guard([&] {
    const WorldTransform there = from_c(*given(placement));
    teleport != 0 ? own(actor).teleport(there) : own(actor).place(there);
  });
}

SinewStatus sinew_actor_set_target(SinewActor* actor, size_t constraint,
                                   const SinewPlacement* target) {
  return guard([&] {
    own(actor).set_target_frame(
        constraint, target != nullptr ? std::optional(to_matrix(from_c(*target))) : std::nullopt);
  });
}

SinewStatus sinew_actor_set_pole(SinewActor* actor, size_t constraint, const SinewPoint* pole) {
  return guard([&] {
    own(actor).set_pole(constraint, pole != nullptr
                                        ? std::optional(from_c(SinewPlacement{*pole}).translation)
                                        : std::nullopt);
  });
}

SinewStatus sinew_actor_set_weight(SinewActor* actor, size_t constraint, float weight) {
  return guard([&] { own(actor).set_weight(constraint, checked(weight)); });
}

SinewStatus sinew_actor_tune(SinewActor* actor, size_t constraint,
                             const SinewConstraint* settings) {
  return guard([&] {
    const auto tune = [&]<class Kind>(const Kind& kind) {
      if constexpr (requires { kind.settings; })
        own(actor).settings<Kind>(constraint) = kind.settings;
    };
    std::visit(tune, from_c(sized(given(settings)), own(actor).description().character()));
  });
}

SinewStatus sinew_actor_set_pose(SinewActor* actor, const SinewTransform* joints,
                                 size_t joint_count) {
  return guard([&] {
    LocalPose pose = own(actor).local_pose();
    require(joint_count == pose.joint_count(), "the pose needs a transform for each joint");
    for (size_t j = 0; j < joint_count; ++j) {
      const Transform joint = from_c(given(joints)[j]);
      checked(glm::length(joint.translation) + glm::length(joint.scale));
      pose.set_joint(j, {joint.translation, rotation_from_c(joints[j].rotation), joint.scale});
    }
    own(actor).set_pose(pose);
  });
}

SinewStatus sinew_actor_take_over(SinewActor* actor, float seconds) {
  return guard([&] { own(actor).take_over(checked(seconds)); });
}

SinewStatus sinew_actor_placement(const SinewActor* actor, SinewPlacement* placement) {
  return guard([&] { *given(placement) = placement_to_c(own(actor).placement()); });
}

SinewStatus sinew_actor_root_motion(const SinewActor* actor, SinewVec3* translation, float* turn) {
  return guard([&] {
    const RootMotion motion = own(actor).animator().root_motion();
    std::tie(*given(translation), *given(turn)) = std::pair(to_c(motion.translation), motion.turn);
  });
}

SinewStatus sinew_actor_local_pose(const SinewActor* actor, SinewTransform* joints,
                                   size_t capacity) {
  return guard([&] { copy_out(own(actor).local_pose(), joints, capacity); });
}

SinewStatus sinew_actor_model_pose(const SinewActor* actor, SinewMatrix* joints, size_t capacity) {
  return guard([&] { copy_out(own(actor).pose().joints, joints, capacity); });
}

SinewStatus sinew_actor_joints(const SinewActor* actor, SinewMatrix* joints, size_t capacity) {
  return guard([&] { write_joints({&own(actor), 1}, joints, capacity); });
}

SinewStatus sinew_actor_palette(const SinewActor* actor, SinewMatrix* palette, size_t capacity) {
  return guard([&] {
    own(actor).write_palette(palettes_of(own(actor).description(), 1, palette, capacity));
  });
}

SinewStatus sinew_actor_morph_weights(const SinewActor* actor, float* weights, size_t capacity) {
  return guard([&] {
    const auto& all = own(actor).pose().morph_weights;
    std::copy(all.begin(), all.end(), room(weights, capacity, all.size()).begin());
  });
}

SinewStatus sinew_actor_skin(const SinewActor* actor, size_t mesh, SinewVec3* positions,
                             SinewVec3* normals, size_t capacity) {
  return guard([&] {
    const Character& character = own(actor).description().character();
    const size_t count = mesh_of(character, mesh).positions.size();
    std::vector<Affine> palette(character.model->skin.size());
    own(actor).write_palette(palette);
    skin(mesh_of(character, mesh), {palette, own(actor).pose().morph_weights,
                                    room(reinterpret_cast<Vec3*>(positions), capacity, count),
                                    room(reinterpret_cast<Vec3*>(normals), capacity, count)});
  });
}

SinewStatus sinew_actor_velocity(const SinewActor* actor, size_t joint, SinewVec3* linear,
                                 SinewVec3* angular) {
  return guard([&] {
    require(joint < own(actor).description().character().skeleton.size(),
            "the character has no such joint");
    const JointVelocity velocity = own(actor).velocity(joint);
    std::tie(*given(linear), *given(angular)) =
        std::pair(to_c(velocity.linear), to_c(velocity.angular));
  });
}

SinewStatus sinew_actor_attachment(const SinewActor* actor, size_t attachment,
                                   SinewMatrix* matrix) {
  return guard([&] { *given(matrix) = to_c(own(actor).attachment(attachment).relative_to()); });
}

SinewStatus sinew_actor_contact(const SinewActor* actor, size_t volume, const SinewActor* other,
                                size_t other_volume, SinewContact* contact) {
  return guard([&] {
    const WorldPoint centre = own(actor).placement().origin;
    const std::optional<Sweep> first = own(actor).volume(volume, centre);
    const std::optional<Sweep> second = own(other).volume(other_volume, centre);
    const std::optional<Contact> found =
        first && second ? first_contact(*first, *second) : std::nullopt;
    *given(contact) =
        found ? SinewContact{1, found->fraction, to_c(centre + WorldPoint{found->point})}
              : SinewContact{};
  });
}

const char* sinew_actor_event(const SinewActor* actor, size_t index) {
  if (actor == nullptr || index >= own(actor).animator().events().size()) return nullptr;
  const Animator& animator = own(actor).animator();
  return animator.repertoire().event_names()[animator.events()[index].index].c_str();
}

SinewStatus sinew_actor_status(const SinewActor* actor, size_t layer, SinewLayerStatus* status) {
  return guard([&] {
    const Animator::Status now = own(actor).animator().status(layer);
    const auto number = [](std::optional<MoveId> move) {
      return move ? static_cast<int>(*move) : -1;
    };
    give({0,
          number(now.playing),
          now.action ? 1 : 0,
          now.time,
          now.duration,
          number(now.outgoing),
          now.weight,
          now.waiting.size(),
          {now.planted[0] ? 1 : 0, now.planted[1] ? 1 : 0}},
         status);
  });
}

SinewStatus sinew_actor_save(const SinewActor* actor, const void** bytes, size_t* size) {
  return guard([&] { give_snapshot(own(actor), bytes, size); });
}

SinewStatus sinew_actor_restore(SinewActor* actor, const void* bytes, size_t size) {
  return guard([&] { own(actor).restore(bytes_of(bytes, size)).value(); });
}

uint64_t sinew_actor_checksum(const SinewActor* actor) {
  return actor != nullptr ? own(actor).checksum() : 0;
}
