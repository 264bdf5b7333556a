// From the C structs that describe an actor to the C++ ones.

#include "c/boundary.hpp"
#include "runtime/suggest.hpp"
#include "sinew/mannequin/playable.hpp"

namespace sinew::c {
namespace {

RootMotionOptions read_root_motion(const SinewRootMotion* pointer) {
  const SinewRootMotion theirs = sized(pointer);
  return {theirs.horizontal != SINEW_OFF, theirs.vertical == SINEW_ON, stated(theirs.turn),
          stated(theirs.recentre),        theirs.smooth != SINEW_OFF,  text(theirs.joint)};
}

Move read_move(const SinewMove& theirs) {
  Move move =
      theirs.as_authored != 0 ? Move::as_authored(given(theirs.name)) : Move{given(theirs.name)};
  for (const auto& [clip, x, y, mirror] : items(theirs.clips, theirs.clip_count))
    move.clips.push_back({given(clip), {x, y}, mirror != 0});
  for (const auto& [name, time] : items(theirs.events, theirs.event_count))
    move.events.push_back({given(name), time});
  for (const auto& [name, seconds] : items(theirs.windows, theirs.window_count))
    move.events.push_back({given(name), seconds.from, seconds.to - seconds.from});
  for (const auto& [name, keys, key_count] : items(theirs.curves, theirs.curve_count)) {
    ClipCurve& curve = move.curves.emplace_back(ClipCurve{given(name)});
    for (const auto [time, value] : items(keys, key_count)) curve.keys.emplace_back(time, value);
  }
  move.cancels_layers = theirs.cancels_layers != 0;
  move.keep_velocity = theirs.keep_velocity != 0;
  take(move.steer, theirs.steer);
  move.by = {text(theirs.by_x), text(theirs.by_y)};
  move.layer = text(theirs.layer);
  move.transition = choice<Transition>(theirs.transition, SINEW_CUT);
  move.priority = theirs.priority;
  move.hold = theirs.hold != 0;
  take(move.half_life, theirs.half_life);
  take(move.speed, theirs.speed);
  take(move.loop, theirs.loop);
  take(move.close_loop, theirs.close_loop);
  take(move.blend_in, theirs.blend_in);
  take(move.blend_out, theirs.blend_out);
  take(move.cancel, theirs.cancel);
  take(move.expires, theirs.expires);
  if (theirs.root_motion != nullptr) move.root_motion = read_root_motion(theirs.root_motion);
  return move;
}

AnimatorLayer read_layer(const SinewLayer& theirs) {
  AnimatorLayer layer{given(theirs.name),     {},
                      theirs.morphs != 0,     theirs.additive != 0,
                      text(theirs.reference), text(theirs.base),
                      text(theirs.weight)};
  for (const auto& [joint, share] : items(theirs.mask, theirs.mask_count))
    layer.mask.push_back({given(joint), share});
  take(layer.half_life, theirs.half_life);
  layer.model_space = theirs.model_space != 0;
  return layer;
}

StateChange read_change(const SinewStateChange& theirs) {
  StateChange change{.from = text(theirs.from),
                     .to = given(theirs.to),
                     .at_end = theirs.at_end != 0,
                     .transition = choice<Transition>(theirs.transition, SINEW_CUT)};
  for (const auto& [value, test, threshold] : items(theirs.when, theirs.when_count))
    change.when.push_back({given(value), choice<Condition::Test>(test, SINEW_UNEQUAL), threshold});
  take(change.seconds, theirs.seconds);
  return change;
}

AnimatorOptions read_animator(const SinewActorOptions& theirs) {
  AnimatorOptions options{.base = text(theirs.base),
                          .root_motion = read_root_motion(theirs.root_motion)};
  take(options.blend_frames, theirs.blend_frames);
  take(options.settle_seconds, theirs.settle_seconds);
  take(options.close_loops, theirs.close_loops);
  if (theirs.queue_length != 0)
    options.queue_length = static_cast<size_t>(std::max(theirs.queue_length, 0));
  for (const auto& [name, start] : items(theirs.values, theirs.value_count))
    options.values.push_back({given(name), start});
  for (const SinewMove& move : sized_items(theirs.moves, theirs.move_count))
    options.moves.push_back(read_move(move));
  for (const SinewLayer& layer : sized_items(theirs.layers, theirs.layer_count))
    options.layers.push_back(read_layer(layer));
  for (const SinewStateChange& change : sized_items(theirs.changes, theirs.change_count))
    options.changes.push_back(read_change(change));
  for (const SinewDirectClip& one : sized_items(theirs.direct, theirs.direct_count))
    options.direct.push_back({given(one.clip), one.loop != SINEW_OFF, one.cross_fade != 0,
                              read_root_motion(one.root_motion)});
  return options;
}

std::optional<Vec3> unless_zero(SinewVec3 v) {
  return from_c(v) != Vec3{0} ? std::optional(from_c(v)) : std::nullopt;
}

std::array<std::string, 3> read_limb(const std::vector<std::string>& joints) {
  require(joints.size() == 3, "a limb needs three joints");
  return {joints[0], joints[1], joints[2]};
}

HoldConstraint read_hold(const SinewConstraint& theirs, const std::vector<std::string>& joints) {
  HoldConstraint hold{read_limb(joints), text(theirs.with),
                      texts(theirs.twist_joints, theirs.twist_joint_count)};
  take(hold.settings.softness, theirs.softness);
  take(hold.settings.max_bend, theirs.max_bend);
  take(hold.settings.max_twist, theirs.max_twist);
  take(hold.settings.forearm_share, theirs.forearm_share);
  return hold;
}

ChainConstraint read_chain(const SinewConstraint& theirs, const std::vector<std::string>& joints) {
  ChainConstraint chain{joints};
  for (const auto& [hinge, min, max] : items(theirs.limits, theirs.limit_count))
    chain.limits.push_back({unless_zero(hinge), min, max});
  if (theirs.iterations != 0) chain.iterations = theirs.iterations;
  return chain;
}

FeetConstraint read_feet(const SinewConstraint& theirs, const std::vector<std::string>& joints) {
  FeetConstraint feet{.hips = joints.empty() ? "" : joints[0],
                      .settings = {theirs.lock != SINEW_OFF}};
  const size_t length = theirs.leg_length != 0 ? theirs.leg_length : 3;
  require(joints.empty() || (joints.size() - 1) % length == 0,
          "feet need the hips, and then whole legs");
  for (size_t j = 1; j < joints.size(); ++j)
    ((j - 1) % length == 0 ? feet.legs.emplace_back() : feet.legs.back()).push_back(joints[j]);
  return feet;
}

SpringBonesConstraint read_springs(const SinewConstraint& theirs,
                                   const std::vector<std::string>& joints,
                                   const Character& character) {
  SpringBonesConstraint springs{.joints = joints, .settings = {.gravity = from_c(theirs.gravity)}};
  for (const auto& [joint, from, to, radius] : items(theirs.colliders, theirs.collider_count))
    springs.colliders.push_back(
        {character.joint_id(given(joint)).value(), from_c(from), from_c(to), radius});
  take(springs.settings.frequency, theirs.frequency);
  take(springs.settings.damping, theirs.damping);
  take(springs.settings.radius, theirs.radius);
  return springs;
}

size_t find_layer(const Repertoire& repertoire, std::string_view name) {
  std::vector<std::string_view> names(repertoire.layer_count());
  for (size_t layer = 0; layer < names.size(); ++layer) {
    names[layer] = repertoire.layer_name(layer);
    if (names[layer] == name) return layer;
  }
  throw Error("no layer \"" + std::string(name) + '"' + detail::suggest(name, names));
}

size_t find_item(const SinewDescription& whole, SinewList list, std::string_view name) {
  const ActorDescription& description = whole.actor;
  switch (choice<SinewList>(list, SINEW_STANCES)) {
    case SINEW_CURVES: return description.repertoire().curve_id(name).value();
    case SINEW_STANCES: return walking_of(&whole).stance_id(name).value();
    case SINEW_MOVES: return description.repertoire().move_id(name).value();
    case SINEW_VALUES: return description.repertoire().value_id(name).value();
    case SINEW_LAYERS: return find_layer(description.repertoire(), name);
    case SINEW_CONSTRAINTS: return description.constraint_id(name).value();
    case SINEW_ATTACHMENTS: return description.attachment_id(name).value();
    case SINEW_VOLUMES: return description.volume_id(name).value();
    case SINEW_EXPRESSIONS: break;
  }
  return description.character().expression_id(name).value();
}

}  // namespace

ConstraintKind from_c(const SinewConstraint& theirs, const Character& character) {
  const std::vector<std::string> joints = texts(theirs.joints, theirs.joint_count);
  switch (choice<SinewConstraintKind>(theirs.kind, SINEW_AIM)) {
    case SINEW_AIM:
      return AimConstraint{text(theirs.with),
                           joints,
                           {from_c(theirs.muzzle), unless_zero(theirs.forward).value_or(z_axis),
                            stated(theirs.max_turn).value_or(AimConstraint::Settings{}.max_turn)}};
    case SINEW_TWO_BONE:
      return TwoBoneConstraint{read_limb(joints), {stated(theirs.softness).value_or(0)}};
    case SINEW_HOLD: return read_hold(theirs, joints);
    case SINEW_LOOK_AT:
      return LookAtConstraint{
          joints,
          {unless_zero(theirs.forward),
           stated(theirs.max_turn).value_or(LookAtConstraint::Settings{}.max_turn)}};
    case SINEW_CHAIN: return read_chain(theirs, joints);
    case SINEW_COPY:
      require(joints.size() == 1, "a copy constraint needs one joint");
      return CopyConstraint{joints[0],
                            {theirs.position != SINEW_OFF, theirs.rotation != SINEW_OFF}};
    case SINEW_FEET: return read_feet(theirs, joints);
    case SINEW_SPRING_BONES: return read_springs(theirs, joints, character);
    case SINEW_GAZE: break;
  }
  return GazeConstraint{};
}

ActorOptions from_c(const SinewActorOptions* theirs_or_null, const Character& character) {
  const SinewActorOptions theirs = sized(theirs_or_null);
  ActorOptions options{.animator = read_animator(theirs),
                       .apply_root_motion = theirs.apply_root_motion != SINEW_OFF,
                       .avatar_springs = stated(theirs.avatar_springs)};
  for (const SinewConstraint& one : sized_items(theirs.constraints, theirs.constraint_count))
    options.constraints.push_back({given(one.name), from_c(one, character),
                                   stated(one.weight).value_or(1), text(one.target),
                                   text(one.curve)});
  for (const SinewAttachment& one : sized_items(theirs.attachments, theirs.attachment_count)) {
    require(one.surface == nullptr || one.surface->character->model == character.model,
            "a surface point is of another character");
    options.attachments.push_back(
        {given(one.name),
         text(one.joint),
         one.surface != nullptr ? std::optional(one.surface->point) : std::nullopt,
         {from_c(one.translation), rotation_from_c(one.rotation)},
         one.before_constraints != 0,
         one.exact != 0});
  }
  for (const SinewVolume& one : sized_items(theirs.volumes, theirs.volume_count))
    options.volumes.push_back({given(one.name), text(one.joint), stated(one.radius).value_or(0),
                               from_c(one.offset), text(one.to_joint), from_c(one.to_offset),
                               text(one.during), stated(one.window).value_or(Window{0, forever})});
  if (theirs.ragdoll != nullptr) options.ragdoll = from_c(theirs.ragdoll);
  if (theirs.level_count > 0) options.levels.emplace();
  for (const SinewDetailLevel& one : sized_items(theirs.levels, theirs.level_count))
    options.levels->push_back(
        {one.distance,
         std::max(one.period, 1U),
         stated(one.min_reach).value_or(0),
         {one.without_layers != 0, one.without_feet != 0, one.without_look != 0,
          one.without_ik != 0, one.without_springs != 0, one.without_expressions != 0}});
  return options;
}

}  // namespace sinew::c

using namespace sinew;
using namespace sinew::c;

SinewStatus sinew_description_create(const SinewCharacter* character,
                                     const SinewActorOptions* options,
                                     SinewDescription** description) {
  return guard([&] {
    SinewDescription*& result = *given(description);
    const Character& hero = *given(character)->character;
    const ActorOptions own = from_c(options, hero);
    const bool borrows = own.ragdoll && own.ragdoll->get_up.empty();
    result = new SinewDescription{
        ActorDescription::make(borrows ? add_get_up_clips(hero).value() : hero, own).value()};
  });
}

void sinew_description_free(SinewDescription* description) { delete description; }

SinewStatus sinew_description_find(const SinewDescription* description, SinewList list,
                                   const char* name, size_t* index) {
  return guard([&] { *given(index) = find_item(*given(description), list, given(name)); });
}

const char* sinew_description_move_name(const SinewDescription* description, size_t move) {
  if (description == nullptr || move >= description->actor.repertoire().move_count())
    return nullptr;
  return description->actor.repertoire().move_name(static_cast<MoveId>(move)).c_str();
}
