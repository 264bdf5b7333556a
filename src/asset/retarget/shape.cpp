// Finds the limbs of a humanoid with no help from names: two forks, each into a pair of long
// branches that mirror each other, on a figure that stands upright.

#include <algorithm>

#include "asset/retarget/humanoid.hpp"
#include "sinew/runtime/hierarchy.hpp"

namespace sinew::retarget {
namespace {

class Tree {
 public:
  explicit Tree(const Skeleton& skeleton)
      : skeleton_(skeleton),
        rest_(to_model(skeleton, skeleton.rest_pose())),
        reach_(skeleton.size()),
        children_(skeleton.size()) {
    for (auto j = static_cast<Slot>(skeleton.size()); j-- > 0;) {
      const Slot parent = skeleton.parents()[j];
      if (parent == absent || !skeleton.joints()[j].bone) continue;
      reach_[parent] = std::max(reach_[parent], branch(j));
      children_[parent].push_back(j);
    }
    for (std::vector<Slot>& children : children_)
      std::stable_sort(children.begin(), children.end(),
                       [&](Slot a, Slot b) { return branch(a) > branch(b); });
  }

  Humanoid find() const {
    std::vector<std::array<Slot, 2>> pairs;
    for (const std::vector<Slot>& children : children_) {
      for (size_t i = 1; i < children.size(); ++i) {
        if (twins(children[i - 1], children[i])) pairs.push_back({children[i - 1], children[i]});
      }
    }
    std::stable_sort(pairs.begin(), pairs.end(),
                     [&](const auto& a, const auto& b) { return branch(a[0]) > branch(b[0]); });
    if (pairs.size() < 2 || branch(pairs[1][0]) < 0.4F * branch(pairs[0][0])) return {};
    if (at(pairs[0][0]).y > at(pairs[1][0]).y) std::swap(pairs[0], pairs[1]);
    std::array legs{limb(pairs[0][0]), limb(pairs[0][1])};
    std::array arms{limb(pairs[1][0]), limb(pairs[1][1])};
    const Vec3 trunk = at(arms[0][0]) + at(arms[1][0]) - at(legs[0][0]) - at(legs[1][0]);
    if (!(trunk.y > 0.7F * glm::length(trunk))) return {};

    const Vec3 toes = at(longest_way(legs[0][2]).back()) - at(legs[0][2]) +
                      at(longest_way(legs[1][2]).back()) - at(legs[1][2]);
    const Vec3 left = glm::cross(y_axis, normalize_or({toes.x, 0, toes.z}, z_axis));
    for (auto* limbs : {&legs, &arms}) {
      if (glm::dot(at((*limbs)[0][0]) - at((*limbs)[1][0]), left) < 0)
        std::swap((*limbs)[0], (*limbs)[1]);
    }
    Humanoid body{.head = find_head(pairs[1])};
    for (size_t s = 0; s < 2; ++s) {
      body.sides[s].arm = arms[s];
      body.sides[s].leg = legs[s];
    }
    return body;
  }

 private:
  Vec3 at(Slot joint) const { return rest_.joints[joint].translation(); }
  /// From its parent to its farthest tip.
  float branch(Slot joint) const {
    return glm::distance(at(joint), at(skeleton_.parents()[joint])) + reach_[joint];
  }

  std::vector<Slot> longest_way(Slot joint) const {
    std::vector<Slot> way{joint};
    while (!children_[way.back()].empty()) way.push_back(children_[way.back()][0]);
    return way;
  }

  /// Whether two branches are alike in length, and in their second bone.
  bool twins(Slot a, Slot b) const {
    const auto alike = [](float x, float y) { return std::abs(x - y) <= 0.07F * std::max(x, y); };
    const std::array ways{longest_way(a), longest_way(b)};
    const auto bone = [&](size_t side, size_t i) {
      return glm::distance(at(ways[side][i]), at(ways[side][i + 1]));
    };
    return std::min(ways[0].size(), ways[1].size()) >= 3 && alike(branch(a), branch(b)) &&
           alike(bone(0, 1), bone(1, 1));
  }

  /// The two longest bones in a row.
  std::array<Slot, 3> limb(Slot first) const {
    const std::vector<Slot> way = longest_way(first);
    if (way.size() < 3) return {first, first, first};
    const auto merit = [&](size_t i) {
      return glm::distance(at(way[i]), at(way[i + 1])) *
             glm::distance(at(way[i + 1]), at(way[i + 2]));
    };
    size_t best = 0;
    for (size_t i = 1; i + 2 < way.size(); ++i) best = merit(i) > merit(best) ? i : best;
    return {way[best], way[best + 1], way[best + 2]};
  }

  /// Up the third branch between the arms, it is the joint that starts the longest bone.
  Slot find_head(const std::array<Slot, 2>& arms) const {
    const Slot chest = skeleton_.parents()[arms[0]];
    for (const Slot child : children_[chest]) {
      const std::vector<Slot> way = longest_way(child);
      if (child == arms[0] || child == arms[1] || at(way.back()).y <= at(chest).y) continue;
      const auto bone = [&](size_t i) { return glm::distance(at(way[i]), at(way[i + 1])); };
      size_t best = std::min<size_t>(1, way.size() - 1);
      for (size_t i = 2; i + 1 < way.size(); ++i) best = bone(i) > bone(best) ? i : best;
      return way[best];
    }
    return absent;
  }

  const Skeleton& skeleton_;
  ModelPose rest_;
  std::vector<float> reach_;
  std::vector<std::vector<Slot>> children_;
};

}  // namespace

Humanoid find_limbs_by_shape(const Skeleton& skeleton) { return Tree(skeleton).find(); }

}  // namespace sinew::retarget
