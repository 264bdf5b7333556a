// Joins a walking character's measured clips to its actor.

#include "actor/actor_data.hpp"
#include "actor/ragdoll/fit.hpp"
#include "locomotion/data.hpp"
#include "locomotion/warping/action.hpp"
#include "math/float_mode.hpp"
#include "runtime/find_named.hpp"
#include "runtime/inside.hpp"
#include "runtime/text.hpp"

namespace sinew {
namespace detail {
namespace {

/// Unless its blends are stated, an action that travels blends in and out over these seconds. The
/// animator's usual half second would hide most of a roll.
constexpr float brisk_blend_seconds = 0.2F;
/// A longer clip than this is a take or a scene, and is left as it is.
constexpr float max_brisk_seconds = 10;

const LocomotionRole* traversal_role(const LocomotionKit& kit, ClipId clip) {
  const auto found = std::find_if(kit.roles.begin(), kit.roles.end(), [&](const auto& own) {
    return own.clip == clip && (own.role == "vault" || own.role == "step_up");
  });
  return found != kit.roles.end() ? &*found : nullptr;
}

/// Fills in what the moves that travel or cross a ledge leave unstated.
void add_brisk_moves(const Character& character, const LocomotionKit& kit, bool has_ragdoll,
                     AnimatorOptions& animator) {
  const std::vector<GetUpClip> get_ups =
      has_ragdoll ? find_get_up_clips(character) : std::vector<GetUpClip>{};
  const auto travels = [&](ClipId clip) {
    const auto plays_it = [&](const LocomotionRole& own) { return own.clip == clip; };
    return traversal_role(kit, clip) != nullptr ||
           (glm::length(character.clip_info[clip].travel) >
                min_action_travel * kit.stances[0].body.leg &&
            character.clips[clip].duration() < max_brisk_seconds &&
            std::none_of(kit.roles.begin(), kit.roles.end(), plays_it));
  };
  for (ClipId clip = 0; clip < character.clips.size(); ++clip) {
    const std::string& name = character.clip_info[clip].name;
    if (travels(clip) && !find_named(animator.moves, name) && character.clip_id(name) &&
        character.clip_id(name).value() == clip)
      animator.moves.push_back({name});
  }
  for (Move& move : animator.moves) {
    const Result<ClipId> clip =
        character.clip_id(move.clips.empty() ? move.name : move.clips[0].clip);
    if (!clip || !move.layer.empty() || !travels(clip.value())) continue;
    // A get-up's last stance may be far from the idle's, and nothing is in a hurry after it.
    const bool gets_up = std::any_of(get_ups.begin(), get_ups.end(),
                                     [&](GetUpClip own) { return own.clip == clip.value(); });
    const float frames = (gets_up ? 2.0F : 1.0F) * brisk_blend_seconds *
                         character.clip_info[clip.value()].frame_rate;
    for (std::optional<float>* blend : {&move.blend_in, &move.blend_out}) {
      if (!*blend && animator.blend_frames == AnimatorOptions{}.blend_frames) *blend = frames;
    }
    const LocomotionRole* const role = traversal_role(kit, clip.value());
    move.cancels_layers = move.cancels_layers || role != nullptr;
    if (move.root_motion) continue;
    // The capsule stays with the body, and is left with the velocity that the body ends with.
    RootMotionOptions& root = move.root_motion.emplace(
        role != nullptr ? RootMotionOptions{.vertical = role->role == "step_up", .turn = false}
                        : animator.root_motion);
    root.smooth = false;
  }
}

std::vector<Traversal> measure_traversals(const Character& character, const LocomotionKit& kit,
                                          const RepertoireData& repertoire) {
  std::vector<Traversal> all;
  for (MoveId id = 0; id < repertoire.moves.size(); ++id) {
    const MoveData& move = repertoire.moves[id];
    if (move.layer != 0 || move.samples.size() > 1 ||
        traversal_role(kit, move.lead().source) == nullptr)
      continue;
    const Body& body = kit.stances[0].body;
    const ClipStudy study(character, body, move.lead().source, repertoire.clips[move.lead().once],
                          move.lead().path());
    if (std::optional<Traversal> own = measure_traversal(study, body)) {
      own->move = id;
      own->borrowed = is_borrowed(character.clip_info[study.clip]);
      all.push_back(std::move(*own));
    }
  }
  return all;
}

const LocomotionData& stance_of(const WalkerKind& kind, size_t stance = 0) {
  require(stance < kind.kit->stances.size(), "the description has no such stance");
  return kind.kit->stances[stance];
}

LocomotionDescription describe(std::shared_ptr<const Character> character,
                               const std::shared_ptr<const LocomotionKit>& kit,
                               const ActorOptions& options) {
  AnimatorOptions animator = options.animator;
  if (!animator.base.empty() || !animator.direct.empty())
    throw Error("locomotion is the animator's base, so that can have no other");
  animator.direct = kit->direct;
  add_brisk_moves(*character, *kit, options.ragdoll.has_value(), animator);
  const Body& body = kit->stances[0].body;
  const GroundedRig& rig = body.rig;
  GroundedJoints joints{rig.roots, rig.roots};
  for (const auto& [joint, share] : rig.spine) joints.turned.push_back(joint);
  for (const GroundedLeg& leg : rig.legs) {
    joints.turned.insert(joints.turned.end(), leg.joints.begin(), leg.joints.end());
    if (leg.toe) joints.turned.push_back(*leg.toe);
    for (size_t i = 1; i < leg.joints.size(); ++i) {
      if (!character->skeleton.carries(leg.joints[i - 1], leg.joints[i]))
        joints.shifted.push_back(leg.joints[i]);
    }
  }
  Repertoire repertoire = Repertoire::make(*character, animator).value();
  WalkerKind kind{kit, measure_traversals(*character, *kit, data_of(repertoire))};
  if (!kit->hard_landing.empty()) {
    kind.hard_landing = repertoire.move_id(kit->hard_landing).value();
    if (repertoire.layer_of(*kind.hard_landing) != 0)
      throw Error("locomotion: a hard landing must be a move of the whole body");
  }
  return Inside::make<LocomotionDescription>(
      describe_actor(std::move(character), std::move(repertoire), options, std::move(joints))
          .value(),
      std::make_shared<const WalkerKind>(std::move(kind)));
}

}  // namespace
}  // namespace detail

Result<LocomotionDescription> LocomotionDescription::make(const Character& character,
                                                          const LocomotionOptions& options) try {
  const detail::StandardFloats floats;
  const auto own = std::make_shared<Character>(character);
  return detail::describe(own, std::make_shared<detail::LocomotionKit>(*own, options),
                          options.actor);
} catch (const Error& error) {
  return Error(one_line(error.what()));
}

Result<LocomotionDescription> LocomotionDescription::with(const ActorOptions& actor) const try {
  const detail::StandardFloats floats;
  return detail::describe(data_of(actor_).character, data_->kit, actor);
} catch (const Error& error) {
  return Error(one_line(error.what()));
}

std::span<const LocomotionRole> LocomotionDescription::roles() const { return data_->kit->roles; }
float LocomotionDescription::scale() const { return detail::stance_of(*data_).body.scale; }
Vec3 LocomotionDescription::forward() const {
  return detail::stance_of(*data_).body.front * z_axis;
}
size_t LocomotionDescription::leg_count() const {
  return detail::stance_of(*data_).body.leg_count();
}
float LocomotionDescription::walk_speed(size_t stance) const {
  return detail::stance_of(*data_, stance).walk_speed;
}
float LocomotionDescription::run_speed(size_t stance) const {
  return detail::stance_of(*data_, stance).run_speed;
}
const CapsuleSettings& LocomotionDescription::capsule(size_t stance) const {
  return detail::stance_of(*data_, stance).capsule;
}
size_t LocomotionDescription::stance_count() const { return data_->kit->stances.size(); }
const std::string& LocomotionDescription::stance_name(size_t stance) const {
  return detail::stance_of(*data_, stance).name;
}

Result<size_t> LocomotionDescription::stance_id(std::string_view name) const {
  return detail::index_of(data_->kit->stances, name, "stance", actor_.character().name);
}

Result<size_t> LocomotionDescription::tag_id(std::string_view tag) const {
  struct Named {
    std::string name;
  };
  std::vector<Named> tags;
  for (size_t t = 0; matching() != nullptr && t < matching()->tags.size(); ++t)
    tags.push_back({matching()->tags[t]});
  return detail::index_of(tags, tag, "tag", actor_.character().name);
}

const MatchingReport* LocomotionDescription::matching() const {
  const detail::LocomotionData& usual = detail::stance_of(*data_);
  return usual.database ? &usual.database->report : nullptr;
}

}  // namespace sinew
