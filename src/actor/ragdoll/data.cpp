#include "actor/ragdoll/data.hpp"

#include "motion/clip_keys.hpp"
#include "motion/repertoire_data.hpp"
#include "runtime/inside.hpp"
#include "sinew/constraints/surface.hpp"
#include "sinew/runtime/hierarchy.hpp"

namespace sinew::detail {
namespace {

/// A joint slumps to these shares of the way from its min angles to its max. So the knees buckle,
/// and the body goes down to one side, as a person's does.
constexpr Vec3 slump_shares{0.4F, 0.55F, 0.3F};

std::vector<MoveId> get_up_moves(const Character& character, const Repertoire& repertoire,
                                 std::span<const std::string> names) {
  std::vector<MoveId> moves;
  for (const std::string& name : names) {
    if (repertoire.layer_of(moves.emplace_back(repertoire.move_id(name).value())) != 0)
      throw Error("a ragdoll must get up with a move of the whole body, and not \"" + name + '"');
  }
  // Each clip is also the move of its index.
  for (const GetUpClip& own :
       names.empty() ? find_get_up_clips(character) : std::vector<GetUpClip>{}) {
    if (repertoire.layer_of(own.clip) == 0) moves.push_back(own.clip);
  }
  return moves;
}

}  // namespace

RagdollData::RagdollData(const Character& character, const Repertoire& repertoire,
                         const RagdollOptions& options)
    : fit(fit_bodies(character, options)),
      rig(fit.bodies),
      settings(options.settings),
      all_joints(character.skeleton, 1) {
  const Skeleton& skeleton = character.skeleton;
  all_joints.set_morphs(0);
  for (const RagdollBody& body : fit.bodies) {
    holders.push_back(body_of_joint(skeleton, fit.bodies, skeleton.parents()[body.joint]));
    has_loose_limbs = has_loose_limbs || holders.back() != body.parent;
    const Vec3 angles = glm::mix(body.min_angles, body.max_angles, slump_shares);
    slump.push_back(glm::conjugate(body.parent_frame) * ragdoll_rotation(body, angles) *
                    body.frame);
  }
  limp_base = read(skeleton, to_model(skeleton, fit.limp));
  const RepertoireData& moves = data_of(repertoire);
  for (const MoveId move : get_up_moves(character, repertoire, options.get_up)) {
    const LocalPose first = local_at(skeleton, moves.clips[moves.moves[move].lead().once], 0);
    get_ups.push_back({move, read(skeleton, to_model(skeleton, first)).spaces});
  }
}

BasePose RagdollData::read(const Skeleton& skeleton, const ModelPose& pose) const {
  BasePose base;
  for (size_t b = 0; b < fit.bodies.size(); ++b) {
    base.spaces[b] = joint_frame(pose, fit.bodies[b].joint);
    if (is_loose(b)) base.parents[b] = parent_matrix(skeleton, pose, fit.bodies[b].joint);
  }
  return base;
}

}  // namespace sinew::detail
