// Moves a take between rigs that have like trees but no anatomy that Sinew knows.

#include <algorithm>
#include <cmath>

#include "asset/retarget/retarget.hpp"
#include "asset/retarget/tracks.hpp"
#include "sinew/math/bounds.hpp"
#include "sinew/math/curve.hpp"
#include "sinew/math/rotation.hpp"
#include "sinew/runtime/hierarchy.hpp"

namespace sinew::retarget {
namespace {

using Joints = std::vector<Slot>;

/// The bones that are under `top` and above `joint`, from the top down.
Joints bones_between(const Rig& rig, Slot top, Slot joint) {
  Joints path;
  for (Slot j = rig.parent(joint); j != top && j != absent; j = rig.parent(j)) {
    if (rig.is_bone(j)) path.insert(path.begin(), j);
  }
  return path;
}

/// From a joint down its largest branch.
Joints main_chain(const Rig& rig, Slot joint) {
  Joints chain;
  while (joint != absent) {
    chain.push_back(joint);
    joint = absent;
    for (const Slot child : rig.children(chain.back())) {
      if (rig.is_bone(child) &&
          (joint == absent || rig.branch_share(child) > rig.branch_share(joint)))
        joint = child;
    }
  }
  return chain;
}

/// Pairs the chains whose names differ, such as `tail_1…4` and `Tail_Base…Tip`.
class ChainMatcher {
 public:
  ChainMatcher(const Figure& from, const Figure& to, Drives& drives)
      : from_(from.rig),
        to_(to.rig),
        facing_(facing_between(from, to)),
        drives_(drives),
        paired_(drives),
        busy_from_(from_.size()),
        busy_to_(to_.size()) {
    for (Slot j = 0; j < to_.size(); ++j) {
      if (paired_[j].from == absent) continue;
      for (Slot k = j; k != absent && !busy_to_[k]; k = to_.parent(k)) busy_to_[k] = true;
      for (Slot k = paired_[j].from; k != absent && !busy_from_[k]; k = from_.parent(k))
        busy_from_[k] = true;
    }
  }

  void run() {
    for (Slot j = 0; j < to_.size(); ++j) {
      if (paired_[j].from != absent) fill_gap(j);
    }
    for (Slot j = 0; j < to_.size(); ++j) {
      const Slot parent = to_.parent(j);
      if (!busy_to_[j] && to_.is_bone(j) && parent != absent && busy_to_[parent] &&
          drives_[parent].from != absent)
        pair_branch(j);
    }
  }

 private:
  /// The joints between a paired one and the next above it, on the trunk and on a limb apart.
  void fill_gap(Slot joint) {
    Slot top = to_.parent(joint);
    while (top != absent && paired_[top].from == absent) top = to_.parent(top);
    if (top == absent || !from_.carries(paired_[top].from, paired_[joint].from)) return;
    Slot base = paired_[top].from;
    for (const bool sided : {false, true}) {
      Joints gap = bones_between(to_, top, joint);
      Joints theirs = bones_between(from_, paired_[top].from, paired_[joint].from);
      std::erase_if(gap, [&](Slot j) {
        return to_.label(j).side.has_value() != sided || drives_[j].from != absent;
      });
      std::erase_if(theirs, [&](Slot j) { return from_.label(j).side.has_value() != sided; });
      drive_chain(theirs, base, gap, drives_);
      if (!theirs.empty()) base = theirs.back();
    }
  }

  void pair_branch(Slot joint) {
    const Joints chain = main_chain(to_, joint);
    const Label& label = to_.label(joint);
    const Vec3 way = (to_.at(chain.back()) - to_.at(to_.parent(joint))) / to_.extent();
    const Slot twin = best_joint(from_, [&](Slot j) {
      const Slot parent = from_.parent(j);
      if (busy_from_[j] || parent == absent || !busy_from_[parent] || !from_.is_bone(j) ||
          from_.label(j).side != label.side)
        return 0.0F;
      const Vec3 theirs =
          facing_ * (from_.at(main_chain(from_, j).back()) - from_.at(parent)) / from_.extent();
      const float likeness =
          1 - glm::distance(way, theirs) / std::max({glm::length(way), glm::length(theirs), 1e-9F});
      const std::vector<std::string>& words = from_.label(j).words;
      const bool named = !words.empty() && !label.words.empty() && words[0] == label.words[0];
      const bool same_place = parent == drives_[to_.parent(joint)].from;
      return (named ? 1 + likeness : 0) + (same_place ? likeness - 0.3F : 0);
    });
    if (twin == absent) return;
    const Joints theirs = main_chain(from_, twin);
    // The first joints go together, as the last do.
    drives_[joint] = {twin};
    drive_chain({theirs.begin() + 1, theirs.end()}, twin, {chain.begin() + 1, chain.end()},
                drives_);
    for (const Slot j : chain) busy_to_[j] = true;
    for (const Slot j : theirs) busy_from_[j] = true;
  }

  const Rig& from_;
  const Rig& to_;
  Quat facing_;
  Drives& drives_;
  Drives paired_;
  /// Whether each joint is paired, or carries one that is.
  std::vector<bool> busy_from_;
  std::vector<bool> busy_to_;
};

class CreatureTransfer {
 public:
  CreatureTransfer(const Figure& from, const Figure& to, const Drives& drives)
      : from_(from),
        to_(to),
        drives_(drives),
        facing_(facing_between(from, to)),
        leads_(to.rig.size()),
        under_driven_(to.rig.size()) {
    Bounds source;
    Bounds target;
    std::vector<bool> used(from.rig.size());
    for (Slot j = 0; j < to.rig.size(); ++j) {
      const Slot parent = to.rig.parent(j);
      under_driven_[j] =
          parent != absent && (under_driven_[parent] || drives[parent].from != absent);
      const Slot pair = drives[j].from;
      if (pair == absent || drives[j].share > 0 || used[pair]) continue;
      leads_[j] = used[pair] = true;
      source.add(from.at(pair));
      target.add(to.at(j));
    }
    if (source.diagonal() > 0 && target.diagonal() > 0)
      ratio_ = target.diagonal() / source.diagonal();
    find_feet(source, target);
  }

  LocalPose pose(const LocalPose& source_local) const {
    const Rig& rig = to_.rig;
    const ModelPose source = to_model(from_.rig.skeleton(), source_local);
    LocalPose local = rig.local();
    std::vector<Affine> model(rig.size());
    for (Slot j = 0; j < rig.size(); ++j) {
      const Affine above = rig.parent(j) == absent ? Affine{} : model[rig.parent(j)];
      Transform own = local.joint(j);
      if (const auto& [from, next, share, curl] = drives_[j]; from != absent) {
        const Quat turn = slerp(from_.turn_in(source, from), from_.turn_in(source, next), share);
        own.rotation =
            local_rotation(rig, j, above, facing_ * turn * glm::conjugate(facing_), own.scale);
        if (leads_[j]) {
          own.translation +=
              inverse(above).vector(facing_ * slide(j, source_local, source) * ratio_);
          own.scale *= swell(j, source_local);
        }
        local.set_joint(j, own);
      }
      model[j] = above * to_affine(own);
    }
    ground(source, model, local);
    return local;
  }

 private:
  /// The feet are the paired joints that both rigs stand on. Travel scales with the legs above
  /// them.
  void find_feet(const Bounds& source, const Bounds& target) {
    const auto on_ground = [](Vec3 place, const Bounds& bones) {
      return std::abs(place.y) < 0.08F * bones.max.y;
    };
    Slot hips = absent;
    for (Slot j = 0; j < to_.rig.size(); ++j) {
      if (!leads_[j] || !to_.rig.label(j).side || !on_ground(to_.at(j), target) ||
          !on_ground(from_.at(drives_[j].from), source))
        continue;
      hips = feet_.empty() ? j : to_.rig.fork(hips, j);
      feet_.push_back(j);
    }
    if (hips == absent || !leads_[hips] || on_ground(to_.at(hips), target) ||
        on_ground(from_.at(drives_[hips].from), source))
      return;
    ratio_ = std::abs(to_.at(hips).y / from_.at(drives_[hips].from).y);
  }

  /// How far a joint's pair has left its place: on its parent or, at the top, in model space.
  Vec3 slide(Slot joint, const LocalPose& local, const ModelPose& model) const {
    const Slot pair = drives_[joint].from;
    const Slot parent = from_.rig.parent(pair);
    if (!under_driven_[joint] || parent == absent)
      return model.joints[pair].translation() - from_.at(pair);
    return model.joints[parent].vector(local.joint(pair).translation -
                                       from_.rig.local().joint(pair).translation);
  }

  /// How much a joint's pair has been scaled. Unless their axes agree, only the mean carries over.
  Vec3 swell(Slot joint, const LocalPose& local) const {
    const Slot pair = drives_[joint].from;
    const Vec3 rest = from_.rig.local().joint(pair).scale;
    if (rest.x * rest.y * rest.z == 0) return Vec3{1};
    const Vec3 factors = local.joint(pair).scale / rest;
    const bool alike =
        angle_between(facing_ * from_.rotations[pair], to_.rotations[joint]) < radians(30);
    return alike ? factors : Vec3{(factors.x + factors.y + factors.z) / 3};
  }

  /// Keeps the lowest foot as far over the ground as the source's is.
  void ground(const ModelPose& source, std::span<const Affine> model, LocalPose& local) const {
    if (feet_.empty()) return;
    float theirs = HUGE_VALF;
    float ours = HUGE_VALF;
    for (const Slot foot : feet_) {
      const Slot pair = drives_[foot].from;
      theirs = std::min(theirs, (source.joints[pair].translation().y - from_.at(pair).y) * ratio_);
      ours = std::min(ours, model[foot].translation().y - to_.at(foot).y);
    }
    const float rise = (theirs - ours) * (1 - smoothstep(0.02F, 0.1F, theirs / to_.rig.extent()));
    for (Slot j = 0; j < to_.rig.size(); ++j) {
      if (drives_[j].from == absent || under_driven_[j]) continue;
      Transform own = local.joint(j);
      own.translation += inverse(to_.rig.parent(j) == absent ? Affine{} : model[to_.rig.parent(j)])
                             .vector(y_axis * rise);
      local.set_joint(j, own);
    }
  }

  const Figure& from_;
  const Figure& to_;
  const Drives& drives_;
  Quat facing_;
  float ratio_ = 1;
  /// Whether each joint is the first that its pair drives, and so takes its slides and scales.
  std::vector<bool> leads_;
  std::vector<bool> under_driven_;
  Joints feet_;
};

}  // namespace

Drives plan_creature(const Figure& from, const Figure& to, const Matches& pairs) {
  constexpr Slot max_matched_joints = 2048;
  Drives drives = plain_drives(pairs, to);
  // With only a few pairs, nothing says that the trees are alike.
  if (paired_share(pairs, from.rig.skeleton(), to.rig.skeleton()) >= 0.3F &&
      std::max(from.rig.size(), to.rig.size()) <= max_matched_joints)
    ChainMatcher(from, to, drives).run();
  return drives;
}

std::vector<JointTracks> transfer_creature(const Take& take, const Figure& from, const Figure& to,
                                           const Drives& drives) {
  const CreatureTransfer transfer(from, to, drives);
  const std::vector<float> times = frame_times(take);
  TrackBuilder tracks(to.rig.skeleton(), times);
  for (const float time : times)
    tracks.add(transfer.pose(evaluate(from.rig.skeleton(), take, time)));
  return std::move(tracks).finish();
}

}  // namespace sinew::retarget
