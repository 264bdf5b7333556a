// Measures a retargeted take from its tracks alone, with no trust in how they were made.

#include <algorithm>
#include <cmath>

#include "asset/retarget/body_gauge.hpp"
#include "sinew/runtime/hierarchy.hpp"

namespace sinew::retarget {
namespace {

/// A bone of the source and the bone of the character that should go as it does.
struct BonePair {
  std::array<Slot, 2> from;
  std::array<Slot, 2> to;
};

std::vector<BonePair> pair_limbs(const Figure& from, const Figure& to, const Drives& drives) {
  std::vector<BonePair> bones;
  for (size_t l = 0; l < 4; ++l) {
    const Limb& theirs = from.body.limb(l);
    const Limb& ours = to.body.limb(l);
    if (!from.is_real(theirs[0]) || !to.is_real(ours[0]) || drives[ours[0]].from != theirs[0])
      continue;
    if (!to.is_real(ours[1])) bones.push_back({{theirs[0], theirs[2]}, {ours[0], ours[2]}});
    for (size_t i = 0; i < 2 && to.is_real(ours[1]); ++i) {
      if (drives[ours[i]].from == theirs[i])
        bones.push_back({{theirs[i], theirs[i + 1]}, {ours[i], ours[i + 1]}});
    }
  }
  return bones;
}

/// Those that are long enough to see, and whose ends are paired with the ends of one bone.
std::vector<BonePair> pair_bones(const Figure& from, const Figure& to, const Drives& drives) {
  std::vector<BonePair> bones;
  for (Slot j = 0; j < to.rig.size(); ++j) {
    const Slot parent = to.rig.parent(j);
    const Slot pair = drives[j].from;
    if (parent == absent || pair == absent || drives[j].share > 0 || drives[parent].share > 0)
      continue;
    const Slot above = drives[parent].from;
    // What carries the whole body travels, and its bone is no limb.
    if (above != absent && above == from.rig.parent(pair) && to.rig.branch_share(j) < 0.5F &&
        to.rig.branch_share(j) > 0 && to.rig.branch_share(parent) < 0.99F &&
        to.rig.distance(j, parent) > 0.04F * to.rig.extent() &&
        from.rig.distance(pair, above) > 0.04F * from.rig.extent())
      bones.push_back({{above, pair}, {parent, j}});
  }
  return bones;
}

/// Marks the joints of a humanoid's limbs that nothing drives, and adds those limbs' names.
std::vector<bool> find_idle_limbs(const Anatomy& body, const std::vector<bool>& driven,
                                  std::vector<std::string>& names) {
  std::vector<bool> idle(driven.size());
  constexpr std::array limb_names{"left arm", "right arm", "left leg", "right leg"};
  for (size_t l = 0; l < 4; ++l) {
    const Limb& limb = body.limb(l);
    if (limb[0] == absent || driven[limb[0]]) continue;
    names.emplace_back(limb_names[l]);
    for (const Slot joint : limb) {
      if (joint != absent) idle[joint] = true;
    }
  }
  return idle;
}

}  // namespace

void measure_coverage(const Performer& from, const Performer& to, const Drives& drives,
                      bool by_anatomy, Binding& binding) {
  const Rig& rig = to.figure.rig;
  const Anatomy& body = to.figure.found;
  std::vector<bool> driven(rig.size());
  for (Slot j = 0; j < rig.size(); ++j) driven[j] = from.figure.is_real(drives[j].from);
  for (const Follower& follower : to.followers) {
    const Slot holder = to.figure.carriers[follower.holder];
    if (by_anatomy && driven[holder]) driven[follower.joint] = true;
  }
  std::vector<bool> leads_to_driven = driven;
  for (Slot j = rig.size(); j-- > 0;) {
    if (rig.parent(j) != absent && leads_to_driven[j]) leads_to_driven[rig.parent(j)] = true;
  }

  // Hair and ears need only come along. A limb that does no more than that is undriven.
  std::vector<bool> idle = find_idle_limbs(body, driven, binding.undriven);
  float share = 0;
  float total = 0;
  std::vector<bool> carried(rig.size());
  for (Slot j = 0; j < rig.size(); ++j) {
    const Slot parent = rig.parent(j);
    const bool starts_idle = !leads_to_driven[j] && (parent == absent || leads_to_driven[parent]);
    const bool hangs = parent != absent && carried[parent];
    if (starts_idle && !idle[j] && rig.is_bone(j) && rig.branch_share(j) >= 0.04F &&
        !(hangs && body.found()) && (rig.has_skin() || !body.found())) {
      idle[j] = true;
      binding.undriven.push_back(rig.name(j));
    }
    carried[j] = driven[j] || (hangs && !idle[j]);
    // A prop or a floor beside the rig is no part of the character's skin, nor is a bare root.
    const bool counts = carried[j] || (rig.is_bone(j) && rig.has_skin()) || idle[j] ||
                        (parent != absent && idle[parent]);
    idle[j] = !carried[j] && (idle[j] || (parent != absent && idle[parent]));
    total += counts ? rig.own_share(j) : 0;
    share += carried[j] ? rig.own_share(j) : 0;
  }
  binding.skin_driven = total > 0 ? share / total : 0;
}

void measure_take(const Figure& from, const Figure& to, const Drives& drives, bool by_anatomy,
                  const Take& take, const Take& moved, BodyGauge* gauge, Binding& binding) {
  const std::vector<BonePair> bones =
      by_anatomy ? pair_limbs(from, to, drives) : pair_bones(from, to, drives);
  const Quat facing = facing_between(from, to);
  const int moments = static_cast<int>(std::clamp(take.duration * 8, 4.0F, 32.0F));
  for (int m = 0; m <= moments && !bones.empty(); ++m) {
    const float time = take.duration * static_cast<float>(m) / static_cast<float>(moments);
    const ModelPose source =
        to_model(from.rig.skeleton(), evaluate(from.rig.skeleton(), take, time));
    const ModelPose target = to_model(to.rig.skeleton(), evaluate(to.rig.skeleton(), moved, time));
    // On the floor, limbs give way to it by design.
    const bool seated =
        by_anatomy && to.place_in(target, to.body.sides[0].leg[0]).y < 0.4F * to.leg_length();
    if (gauge != nullptr) gauge->add(source, target, seated);
    for (const BonePair& bone : bones) {
      const Vec3 theirs = from.place_in(source, bone.from[1]) - from.place_in(source, bone.from[0]);
      const Vec3 ours = to.place_in(target, bone.to[1]) - to.place_in(target, bone.to[0]);
      const Vec3 theirs_at_rest = from.at(bone.from[1]) - from.at(bone.from[0]);
      const Vec3 ours_at_rest = to.at(bone.to[1]) - to.at(bone.to[0]);
      const float asked = glm::length(theirs) / glm::length(theirs_at_rest);
      const float got = glm::length(ours) / glm::length(ours_at_rest);
      if (!(asked > 0.2F) || !std::isfinite(asked + got)) continue;
      binding.stretch =
          std::max(binding.stretch, std::min(std::abs(got - 1), std::abs(got - asked)));
      // Creatures keep the differences of their rest poses.
      const float allowed = by_anatomy ? 0 : angle_of(facing * theirs_at_rest, ours_at_rest);
      if (seated) continue;
      binding.stray = std::max(binding.stray, angle_of(facing * theirs, ours) - allowed);
    }
  }
  if (gauge != nullptr && !bones.empty()) gauge->finish_take(binding);
}

}  // namespace sinew::retarget
