#include <algorithm>
#include <array>
#include <map>

#include "motion/clip_keys.hpp"
#include "sinew/motion/edit.hpp"
#include "sinew/runtime/hierarchy.hpp"

namespace sinew {
namespace {

constexpr Vec3 flip{-1, 1, 1};

/// For each joint, the child of its parent's partner that is most like its mirror image. Whole
/// branches are compared, since joints such as the two hip bones often start at one point.
std::vector<size_t> pair_joints(const Skeleton& skeleton, const ModelPose& rest) {
  std::vector<Vec4> branches(skeleton.size(), Vec4{0});
  std::map<int, std::vector<size_t>> children;
  for (size_t j = skeleton.size(); j-- > 0;) {
    const int parent = skeleton.parents()[j];
    branches[j] += Vec4{rest.joints[j].translation(), 1};
    if (parent != no_parent) branches[static_cast<size_t>(parent)] += branches[j];
    children[parent].push_back(j);
  }
  const auto unlikeness = [&](size_t a, size_t b) {
    return glm::distance(rest.joints[a].translation() * flip, rest.joints[b].translation()) +
           glm::distance(Vec3{branches[a]} / branches[a].w * flip,
                         Vec3{branches[b]} / branches[b].w);
  };
  const auto best_among = [&](const std::vector<size_t>& candidates, size_t j) {
    const auto rank = [&](size_t c) {
      return std::tuple(skeleton.joints()[c].bone != skeleton.joints()[j].bone, unlikeness(j, c),
                        c != j);
    };
    return *std::min_element(candidates.begin(), candidates.end(),
                             [&](size_t a, size_t b) { return rank(a) < rank(b); });
  };
  std::vector<size_t> partners(skeleton.size());
  for (size_t j = 0; j < skeleton.size(); ++j) {
    const int parent = skeleton.parents()[j];
    const auto& across =
        children[parent == no_parent ? parent : static_cast<int>(partners[parent])];
    const size_t best = across.empty() ? j : best_among(across, j);
    // A joint that only one side has, such as a weapon's, keeps its own motion.
    partners[j] = best_among(children[parent], best) == j ? best : j;
  }
  return partners;
}

size_t partner_morph(std::span<const Morph> morphs, size_t index) {
  static constexpr std::array<std::string_view, 8> sides{"Left", "Right", "left", "right",
                                                         "_L",   "_R",    ".L",   ".R"};
  for (size_t s = 0; s < sides.size(); ++s) {
    std::string name = morphs[index].name;
    const size_t at = name.rfind(sides[s]);
    if (at == std::string::npos) continue;
    name.replace(at, sides[s].size(), sides[s ^ 1U]);
    for (size_t m = 0; m < morphs.size(); ++m) {
      if (morphs[m].name == name) return m;
    }
  }
  return index;
}

}  // namespace

Clip mirror(const Skeleton& skeleton, const Clip& clip) {
  const ModelPose rest = to_model(skeleton, skeleton.rest_pose());
  const std::vector<size_t> partners = pair_joints(skeleton, rest);
  const Affine glass = to_affine({.scale = flip});
  // From a joint's own axes to its partner's, as they are in the mirror.
  std::vector<Affine> to_partner;
  for (size_t j = 0; j < skeleton.size(); ++j) {
    Affine change = inverse(rest.joints[partners[j]]) * glass * rest.joints[j];
    for (Vec4& row : change.rows) row.w = 0;
    to_partner.push_back(change);
  }
  std::vector<size_t> morph_partners;
  for (size_t m = 0; m < skeleton.morphs().size(); ++m)
    morph_partners.push_back(partner_morph(skeleton.morphs(), m));

  std::vector<KeyPose> keys = detail::keys_of(skeleton, clip);
  for (KeyPose& key : keys) {
    const LocalPose source = key.pose;
    for (size_t j = 0; j < skeleton.size(); ++j) {
      const int parent = skeleton.parents()[j];
      const int its_parent = skeleton.parents()[partners[j]];
      if (parent != no_parent && static_cast<int>(partners[parent]) != its_parent) continue;
      const Affine from_partner = parent == no_parent ? glass : inverse(to_partner[parent]);
      const Transform other = source.joint(partners[j]);
      const Transform& own_rest = skeleton.joints()[j].rest;
      Transform local =
          to_transform(from_partner * to_affine(other) * to_partner[j], own_rest.scale);
      // Bones keep their own lengths on a rig that is not quite even.
      const Vec3 moved = other.translation - skeleton.joints()[partners[j]].rest.translation;
      local.translation = own_rest.translation + from_partner.vector(moved);
      key.pose.set_joint(j, local);
    }
    for (size_t m = 0; m < morph_partners.size(); ++m)
      key.pose.morph_weights()[m] = source.morph_weights()[morph_partners[m]];
  }
  return detail::from_keys(skeleton, keys, clip);
}

}  // namespace sinew
