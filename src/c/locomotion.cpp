#include "sinew/locomotion/locomotion.hpp"

#include "c/boundary.hpp"
#include "locomotion/settings.hpp"
#include "locomotion/step.hpp"
#include "sinew/locomotion/grounding.hpp"
#include "sinew/mannequin/playable.hpp"
#include "sinew/physics/colliders.hpp"

using namespace sinew;
using namespace sinew::c;

struct SinewColliders {
  Colliders colliders;
};

struct SinewGrounding {
  Grounding grounding;
};

namespace {

/// Sinew's colliders, or the host's answers.
class HostSolids final : public CollisionWorld {
 public:
  explicit HostSolids(const SinewSolids* solids) : solids_(sized(given(solids))) {
    require(solids_.colliders != nullptr || solids_.ray != nullptr,
            "solids need colliders or a ray");
  }

  std::optional<WorldHit> ray(const WorldPoint& from, Vec3 offset) const override {
    return solids_.colliders != nullptr ? solids_.colliders->colliders.ray(from, offset)
                                        : ask(solids_.ray, to_c(from), offset);
  }

  std::optional<WorldHit> sweep(const WorldCapsule& capsule, Vec3 offset) const override {
    if (solids_.colliders != nullptr) return solids_.colliders->colliders.sweep(capsule, offset);
    if (solids_.sweep == nullptr) return sweep_with_rays(*this, capsule, offset);
    return ask(solids_.sweep, SinewCapsule{to_c(capsule.a), to_c(capsule.b), capsule.radius},
               offset);
  }

  bool contains(const WorldPoint& point) const override {
    return solids_.colliders != nullptr ? solids_.colliders->colliders.contains(point)
                                        : CollisionWorld::contains(point);
  }

  ParallelFor threads() const { return from_c(solids_.parallel_for, solids_.user); }

 private:
  template <class Query, class Shape>
  std::optional<WorldHit> ask(Query query, const Shape& shape, Vec3 offset) const {
    const SinewVec3 way = to_c(offset);
    SinewHit hit{};
    if (!answer(query(solids_.user, &shape, &way, &hit))) return std::nullopt;
    require(std::isfinite(hit.fraction + glm::length(from_c(hit.point)) +
                          glm::length(from_c(hit.normal))),
            "a hit is not finite");
    return WorldHit{std::clamp(hit.fraction, 0.0F, 1.0F), from_c(hit.point),
                    normalize_or(from_c(hit.normal), y_axis)};
  }

  SinewSolids solids_;
};

void add_shape(const SinewShape& shape, ColliderList& list) {
  const WorldTransform placement = from_c(shape.placement);
  const Vec3 up = placement.rotation * y_axis;
  const WorldPoint half{shape.kind == SINEW_CAPSULE ? up * (shape.length / 2) : Vec3{0}};
  switch (choice<SinewShapeKind>(shape.kind, SINEW_TRIANGLES)) {
    case SINEW_PLANE: return list.add_plane(placement.translation, up);
    case SINEW_BOX: return list.add_box(from_c(shape.sides), to_matrix(placement));
    case SINEW_SPHERE:
    case SINEW_CAPSULE:
      return list.add_capsule(
          {placement.translation - half, placement.translation + half, shape.radius});
    case SINEW_TRIANGLES: break;
  }
  list.add_mesh(items(reinterpret_cast<const Vec3*>(shape.positions), shape.vertex_count),
                items(shape.indices, shape.index_count), to_matrix(placement));
}

LocomotionDescription describe_walking(const Character& character,
                                       const SinewLocomotionOptions& theirs) {
  LocomotionOptions options{
      .clips = {text(theirs.idle), texts(theirs.gaits, theirs.gait_count), text(theirs.turn_left),
                text(theirs.turn_right), text(theirs.take_off), text(theirs.fall),
                text(theirs.land), texts(theirs.transitions, theirs.transition_count),
                texts(theirs.takes, theirs.take_count), detail::method_named(text(theirs.method))},
      .actor = from_c(theirs.actor, character)};
  // The C struct has the settings in a row, in the table's order, but for the last.
  std::array<float, detail::locomotion_settings.size() - 1> numbers{};
  std::memcpy(
      numbers.data(),
      reinterpret_cast<const std::byte*>(&theirs) + offsetof(SinewLocomotionOptions, half_life),
      sizeof numbers);
  for (size_t s = 0; s < numbers.size(); ++s)
    take(options.settings.*detail::locomotion_settings[s].member, numbers[s]);
  take(options.settings.snap, theirs.snap);
  CapsuleSettings& capsule = options.capsule.emplace(detail::fit_capsule(detail::Body(character)));
  take(capsule.radius, theirs.radius);
  take(capsule.height, theirs.height);
  take(capsule.step_height, theirs.step_height);
  take(capsule.max_slope, theirs.max_slope);
  take(capsule.gravity, theirs.gravity);
  return make_playable(character, options).value();
}

const LocomotionDescription& walking_of(const SinewDescription* description) {
  require(given(description)->walking.has_value(), "the description is not of a walking character");
  return *description->walking;
}

LocomotionInput read_input(const SinewWalkerInput& input) {
  require(std::isfinite(glm::length(from_c(input.velocity)) + glm::length(from_c(input.facing))),
          "a walker's input is not finite");
  return {from_c(input.velocity), from_c(input.facing), input.jump != 0};
}

}  // namespace

SinewStatus sinew_colliders_create(const SinewShape* shapes, size_t shape_count,
                                   SinewColliders** colliders) {
  return guard([&] {
    SinewColliders*& result = *given(colliders);
    ColliderList list;
    for (const SinewShape& shape : sized_items(shapes, shape_count)) add_shape(shape, list);
    result = new SinewColliders{Colliders(std::move(list))};
  });
}

void sinew_colliders_free(SinewColliders* colliders) { delete colliders; }

SinewStatus sinew_description_create_walking(const SinewCharacter* character,
                                             const SinewLocomotionOptions* options,
                                             SinewDescription** description) {
  return guard([&] {
    SinewDescription*& result = *given(description);
    const LocomotionDescription walking =
        describe_walking(*given(character)->character, sized(options));
    result = new SinewDescription{walking.actor(), walking};
  });
}

size_t sinew_description_role_count(const SinewDescription* description) {
  return description != nullptr && description->walking ? description->walking->roles().size() : 0;
}

SinewStatus sinew_description_role(const SinewDescription* description, size_t index,
                                   SinewRole* role) {
  return guard([&] {
    require(index < walking_of(description).roles().size(), "the description has no such role");
    const LocomotionRole& one = description->walking->roles()[index];
    // The names of roles are whole literals.
    *given(role) = {one.role.data(),
                    description->actor.character().clip_info[one.clip].name.c_str(), one.speed,
                    one.direction};
  });
}

float sinew_description_scale(const SinewDescription* description) {
  return description != nullptr && description->walking ? description->walking->scale() : 0;
}

float sinew_description_walk_speed(const SinewDescription* description) {
  return description != nullptr && description->walking ? description->walking->walk_speed() : 0;
}

float sinew_description_run_speed(const SinewDescription* description) {
  return description != nullptr && description->walking ? description->walking->run_speed() : 0;
}

size_t sinew_description_leg_count(const SinewDescription* description) {
  return description != nullptr && description->walking ? description->walking->leg_count() : 0;
}

SinewStatus sinew_walker_create(const SinewDescription* description,
                                const SinewPlacement* placement, SinewWalker** walker) {
  return guard([&] {
    SinewWalker*& result = *given(walker);
    result = new SinewWalker{Locomotion(
        walking_of(description), placement != nullptr ? from_c(*placement) : WorldTransform{})};
  });
}

void sinew_walker_free(SinewWalker* walker) { delete walker; }

SinewActor* sinew_walker_actor(SinewWalker* walker) {
  return walker != nullptr ? reinterpret_cast<SinewActor*>(&walker->locomotion.actor()) : nullptr;
}

SinewStatus sinew_walkers_step(SinewWalker* const* walkers, const SinewWalkerInput* inputs,
                               size_t count, const SinewSolids* solids, float seconds) {
  return guard([&] {
    checked(seconds);
    const HostSolids world(solids);
    // Nothing is stepped unless all can be.
    for (size_t w = 0; w < count; ++w) {
      given(given(walkers)[w]);
      read_input(given(inputs)[w]);
    }
    detail::step_walkers(
        count, [&](size_t w) -> Locomotion& { return walkers[w]->locomotion; },
        [&](size_t w) { return read_input(inputs[w]); }, world, seconds, {world.threads()});
  });
}

SinewStatus sinew_walker_follow(SinewWalker* walker, const SinewCapsuleState* capsule,
                                const SinewWalkerInput* input, const SinewSolids* solids,
                                float seconds) {
  return guard([&] {
    const auto& [position, velocity, grounded] = *given(capsule);
    given(walker)->locomotion.follow(
        {from_c(SinewPlacement{position}).translation, from_c(velocity), grounded != 0},
        read_input(*given(input)), HostSolids(solids), checked(seconds));
  });
}

SinewStatus sinew_walker_teleport(SinewWalker* walker, const SinewPlacement* placement) {
  return guard([&] { given(walker)->locomotion.teleport(from_c(*given(placement))); });
}

SinewStatus sinew_walker_queue_to(SinewWalker* walker, size_t move, const SinewPoint* target,
                                  SinewVec3 facing, float time, SinewQueued* queued) {
  return guard([&] {
    Locomotion& locomotion = given(walker)->locomotion;
    const Animator::Queued result = locomotion.queue_to(
        move_of(locomotion.actor(), move), {from_c(*given(target)), from_c(facing), stated(time)});
    if (queued != nullptr) *queued = static_cast<SinewQueued>(result);
  });
}

SinewStatus sinew_walker_state(const SinewWalker* walker, SinewCapsuleState* capsule,
                               int* planted) {
  return guard([&] {
    const auto& [position, velocity, grounded] = given(walker)->locomotion.capsule();
    if (capsule != nullptr) *capsule = {to_c(position), to_c(velocity), grounded ? 1 : 0};
    if (planted != nullptr) std::copy_n(walker->locomotion.planted().begin(), 2, planted);
  });
}

SinewStatus sinew_walker_foot(const SinewWalker* walker, size_t leg, SinewFoot* foot) {
  return guard([&] {
    const auto [planted, foothold] = given(walker)->locomotion.foot(leg);
    *given(foot) = {planted ? 1 : 0, to_c(foothold)};
  });
}

SinewStatus sinew_walker_save(const SinewWalker* walker, const void** bytes, size_t* size) {
  return guard([&] { give_snapshot(given(walker)->locomotion, bytes, size); });
}

SinewStatus sinew_walker_restore(SinewWalker* walker, const void* bytes, size_t size) {
  return guard([&] { given(walker)->locomotion.restore(bytes_of(bytes, size)).value(); });
}

SinewStatus sinew_grounding_create(const SinewCharacter* character, SinewGrounding** grounding) {
  return guard([&] {
    SinewGrounding*& result = *given(grounding);
    result = new SinewGrounding{Grounding::make(*given(character)->character).value()};
  });
}

void sinew_grounding_free(SinewGrounding* grounding) { delete grounding; }

SinewStatus sinew_grounding_solve(SinewGrounding* grounding, SinewActor* actor,
                                  const SinewSolids* solids, float seconds) {
  return guard(
      [&] { given(grounding)->grounding.solve(own(actor), HostSolids(solids), checked(seconds)); });
}

SinewStatus sinew_grounding_save(const SinewGrounding* grounding, const void** bytes,
                                 size_t* size) {
  return guard([&] { give_snapshot(given(grounding)->grounding, bytes, size); });
}

SinewStatus sinew_grounding_restore(SinewGrounding* grounding, const void* bytes, size_t size) {
  return guard([&] { given(grounding)->grounding.restore(bytes_of(bytes, size)).value(); });
}
