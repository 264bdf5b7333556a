#include "actor/actor_data.hpp"
#include "math/float_mode.hpp"
#include "motion/repertoire_data.hpp"
#include "runtime/archive.hpp"
#include "runtime/find_named.hpp"
#include "runtime/inside.hpp"

namespace sinew {
namespace detail {
namespace {

/// Calls `add` for each item, and says in any error which item it was.
template <class Item, class Add>
void add_each(ActorData& actor, const std::vector<Item>& items, const std::string& what, Add add) {
  for (size_t i = 0; i < items.size(); ++i) {
    try {
      add(actor, items[i]);
    } catch (const Error& error) {
      const std::string& name = items[i].name;
      throw Error(what + ' ' + (name.empty() ? std::to_string(i) : '"' + name + '"') + ": " +
                  error.what());
    }
  }
}

void add_attachment(ActorData& actor, const Attachment& attachment) {
  if (attachment.joint.empty() != attachment.surface.has_value())
    throw Error("it needs either a joint or a surface point");
  for (const size_t joint :
       attachment.surface ? attachment.surface->joints() : std::vector<size_t>{}) {
    if (joint >= actor.character->skeleton.size())
      throw Error("its surface point is of another character");
  }
  const size_t joint = attachment.surface ? 0 : actor.character->joint_id(attachment.joint).value();
  const AttachmentData& data = actor.attachments.emplace_back(AttachmentData{
      attachment.name, joint, attachment.surface, attachment.offset,
      attachment.before_constraints ? std::optional(actor.animated_frames++) : std::nullopt,
      attachment.exact, attachment.surface ? attachment.surface->joints() : std::vector{joint}});
  std::vector<size_t>& read =
      attachment.before_constraints ? actor.early_joints : actor.late_joints;
  read.insert(read.end(), data.joints.begin(), data.joints.end());
}

void add_volume(ActorData& actor, const HitVolume& volume) {
  if (!(volume.radius >= 0 && std::isfinite(volume.radius)))
    throw Error("its radius must not be negative");
  const bool sphere = volume.to_joint.empty();
  actor.volumes.push_back(
      {volume.name,
       {actor.character->joint_id(volume.joint).value(),
        actor.character->joint_id(sphere ? volume.joint : volume.to_joint).value(), volume.radius,
        volume.offset, sphere ? volume.offset : volume.to_offset},
       volume.during.empty() ? std::nullopt
                             : std::optional(actor.repertoire.move_id(volume.during).value()),
       volume.window});
  actor.late_joints.insert(actor.late_joints.end(),
                           {actor.volumes.back().shape.joint, actor.volumes.back().shape.to_joint});
}

std::vector<Constraint> with_avatar_springs(const Character& character,
                                            const ActorOptions& options) {
  std::vector<Constraint> constraints = options.constraints;
  const auto has = [&]<class Kind>(const Kind& /*kind*/) {
    return std::any_of(constraints.begin(), constraints.end(), [](const Constraint& constraint) {
      return std::holds_alternative<Kind>(constraint.kind);
    });
  };
  if (!character.avatar.springs.empty() && !has(AvatarSpringsConstraint{}) &&
      options.avatar_springs.value_or(!has(SpringBonesConstraint{})))
    constraints.push_back({"avatar springs", AvatarSpringsConstraint{}});
  return constraints;
}

uint64_t actor_identity(const ActorData& actor) {
  uint64_t sum = data_of(actor.repertoire).identity;
  const auto add = [&](const auto&... parts) { sum = Archive::checksum(sum, parts...); };
  add(actor.apply_root_motion, actor.character->avatar.expressions.size(), actor.feet);
  for (size_t c = 0; c < actor.constraints.size(); ++c)
    add(actor.constraints[c].solver.index(), actor.constraints[c].target,
        actor.constraints[c].curve, actor.footprints[c].moves);
  for (const AttachmentData& attachment : actor.attachments)
    add(attachment.joint, attachment.offset, attachment.animated_frame);
  for (const HitVolumeData& volume : actor.volumes) add(volume.shape, volume.during, volume.window);
  sum = digest_of(actor.layers_until, digest_of(actor.corrected, sum));
  for (const LevelData& level : actor.levels) add(level);
  if (!actor.ragdoll) return sum;
  for (const RagdollBody& body : actor.ragdoll->fit.bodies) add(body);
  for (const GetUp& get_up : actor.ragdoll->get_ups) add(get_up.move);
  return sum;
}

}  // namespace

Result<ActorDescription> describe_actor(std::shared_ptr<const Character> character,
                                        Repertoire repertoire, const ActorOptions& options,
                                        GroundedJoints grounded) try {
  if (!character || !character->model) throw Error("an actor needs a character with a model");
  if (identity_of(character->skeleton) != identity_of(data_of(repertoire).skeleton))
    throw Error(character->name + ": the repertoire is of another skeleton");
  ActorData actor{std::move(character), std::move(repertoire), options.apply_root_motion};
  add_each(actor, options.attachments, "attachment", add_attachment);
  add_each(actor, options.volumes, "hit volume", add_volume);
  add_each(actor, with_avatar_springs(*actor.character, options), "constraint", add_constraint);
  actor.grounded = std::move(grounded);
  add_corrections(actor, actor.grounded.turned, actor.grounded.shifted);
  actor.order = order_constraints(actor.character->skeleton, actor.footprints).value();
  for (std::vector<size_t>* joints : {&actor.early_joints, &actor.late_joints}) {
    std::sort(joints->begin(), joints->end());
    joints->erase(std::unique(joints->begin(), joints->end()), joints->end());
  }
  if (!actor.character->avatar.expressions.empty())
    actor.expression_morphs = actor.skeleton().morphs().size();
  add_levels(actor, options.levels ? *options.levels : default_levels(*actor.character));
  for (ConstraintData& constraint : actor.constraints)
    constraint.is_passive = std::holds_alternative<SpringBonesSolver>(constraint.solver) ||
                            std::holds_alternative<AvatarSpringsSolver>(constraint.solver);
  if (options.ragdoll) {
    const StandardFloats floats;
    actor.ragdoll =
        std::make_shared<RagdollData>(*actor.character, actor.repertoire, *options.ragdoll);
  }
  actor.identity = actor_identity(actor);
  return Inside::make<ActorDescription>(std::make_shared<ActorData>(std::move(actor)));
} catch (const Error& error) {
  return Error(one_line(error.what()));
}

}  // namespace detail

Result<ActorDescription> ActorDescription::make(const Character& character,
                                                const ActorOptions& options) {
  Result<Repertoire> repertoire = Repertoire::make(character, options.animator);
  if (!repertoire) return repertoire.error();
  return make(std::make_shared<Character>(character), std::move(repertoire).value(), options);
}

Result<ActorDescription> ActorDescription::make(std::shared_ptr<const Character> character,
                                                Repertoire repertoire,
                                                const ActorOptions& options) {
  return detail::describe_actor(std::move(character), std::move(repertoire), options, {});
}

const Character& ActorDescription::character() const { return *data_->character; }
const Repertoire& ActorDescription::repertoire() const { return data_->repertoire; }

Result<size_t> ActorDescription::constraint_id(std::string_view name) const {
  return detail::index_of(data_->footprints, name, "constraint", "the actor");
}
Result<size_t> ActorDescription::attachment_id(std::string_view name) const {
  return detail::index_of(data_->attachments, name, "attachment", "the actor");
}
Result<size_t> ActorDescription::volume_id(std::string_view name) const {
  return detail::index_of(data_->volumes, name, "hit volume", "the actor");
}

std::span<const Footprint> ActorDescription::constraints() const { return data_->footprints; }
std::span<const uint32_t> ActorDescription::constraint_order() const { return data_->order; }
size_t ActorDescription::attachment_count() const { return data_->attachments.size(); }
size_t ActorDescription::volume_count() const { return data_->volumes.size(); }
size_t ActorDescription::level_count() const { return data_->levels.size(); }

std::span<const RagdollBody> ActorDescription::ragdoll() const {
  return data_->ragdoll ? data_->ragdoll->fit.bodies : std::span<const RagdollBody>{};
}

}  // namespace sinew
