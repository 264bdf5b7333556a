// Finds the limbs of a humanoid with no help from names: two pairs of long branches that mirror
// each other, on a figure that stands upright. Branches that move no skin do not count.

#include <algorithm>

#include "asset/retarget/anatomy.hpp"

namespace sinew::retarget {
namespace {

/// The longest way down the tree from a joint.
struct Way {
  std::vector<Slot> joints;
  /// Those of the joints and, if the last has skin, one more where that ends.
  std::vector<Vec3> points;

  float bone(size_t i) const { return glm::distance(points[i], points[i + 1]); }
  float length() const {
    float sum = 0;
    for (size_t i = 0; i + 1 < points.size(); ++i) sum += bone(i);
    return sum;
  }
  /// Where its two longest bones in a row start.
  size_t limb_start() const {
    size_t best = 0;
    for (size_t i = 1; i + 2 < points.size(); ++i)
      best = bone(i) * bone(i + 1) > bone(best) * bone(best + 1) ? i : best;
    return best;
  }
  Limb limb() const {
    const size_t i = limb_start();
    return {joints[i], joints[i + 1], i + 2 < joints.size() ? joints[i + 2] : absent};
  }
  Vec3 top() const { return points[limb_start()]; }
};
using Twins = std::array<Way, 2>;

class Tree {
 public:
  explicit Tree(const Rig& rig) : rig_(rig), reach_(rig.size()), children_(rig.size() + 1) {
    for (Slot j = rig.size(); j-- > 0;) {
      if ((!rig.is_bone(j) && children_[j + 1].empty()) || !rig.moves_skin(j)) continue;
      if (const std::optional<Vec3> centre = rig.skin_centre(j); centre && reach_[j] == 0)
        reach_[j] = 2 * glm::distance(*centre, rig.at(j));
      children_[rig.parent(j) + 1].push_back(j);
      if (rig.parent(j) != absent)
        reach_[rig.parent(j)] =
            std::max(reach_[rig.parent(j)], reach_[j] + rig.distance(j, rig.parent(j)));
    }
  }

  /// The longest first.
  std::vector<Twins> find_twins() const {
    constexpr size_t max_siblings = 12;
    constexpr size_t max_ways = 256;
    std::vector<Twins> pairs;
    size_t tried = 0;
    for (std::vector<Slot> siblings : children_) {
      std::erase_if(siblings, [&](Slot j) { return reach_[j] < 0.1F * rig_.extent(); });
      if (siblings.size() < 2 || tried > max_ways) continue;
      std::stable_sort(siblings.begin(), siblings.end(),
                       [&](Slot a, Slot b) { return reach_[a] > reach_[b]; });
      siblings.resize(std::min(siblings.size(), max_siblings));
      std::vector<Way> ways;
      for (const Slot sibling : siblings) {
        const Way way = longest_way(sibling);
        ++tried;
        for (const Way& other : ways) {
          if (mirror(other, way)) pairs.push_back({other, way});
        }
        ways.push_back(way);
      }
    }
    std::stable_sort(pairs.begin(), pairs.end(),
                     [](const Twins& a, const Twins& b) { return a[0].length() > b[0].length(); });
    return pairs;
  }

 private:
  Way longest_way(Slot joint) const {
    Way way;
    for (Slot j = joint; j != absent;) {
      way.joints.push_back(j);
      way.points.push_back(rig_.at(j));
      const std::vector<Slot>& below = children_[j + 1];
      const auto next = std::max_element(below.begin(), below.end(), [&](Slot a, Slot b) {
        return reach_[a] + rig_.distance(a, j) < reach_[b] + rig_.distance(b, j);
      });
      j = next == below.end() ? absent : *next;
    }
    const Slot last = way.joints.back();
    if (rig_.skin_centre(last)) way.points.push_back(rig_.far_end(last, rig_.parent(last)));
    return way;
  }

  /// Whether two ways are alike in their bones, and side by side.
  static bool mirror(const Way& a, const Way& b) {
    if (std::min(a.points.size(), b.points.size()) < 3) return false;
    const auto alike = [](float x, float y) { return std::abs(x - y) <= 0.07F * std::max(x, y); };
    const Vec3 across = a.top() - b.top();
    return alike(a.length(), b.length()) && alike(a.bone(a.limb_start()), b.bone(b.limb_start())) &&
           glm::length(horizontal(across)) > std::max(0.02F * a.length(), std::abs(across.y));
  }

  const Rig& rig_;
  /// From each joint to its farthest tip.
  std::vector<float> reach_;
  /// Of joint j at j + 1, after the roots.
  std::vector<std::vector<Slot>> children_;
};

}  // namespace

void find_limbs_by_shape(const Rig& rig, Anatomy& body) {
  std::vector<Twins> pairs = Tree(rig).find_twins();
  const float longest = pairs.empty() ? 0 : pairs[0][0].length();
  std::erase_if(pairs, [&](const Twins& pair) { return pair[0].length() < 0.4F * longest; });
  const auto low = [](const Twins& pair) { return pair[0].points.back().y; };
  const Twins* legs = nullptr;
  for (const Twins& pair : pairs) {
    const bool hangs = pair[0].top().y - low(pair) > 0.4F * pair[0].length();
    if (hangs && (legs == nullptr || low(pair) < low(*legs) - 0.05F * longest)) legs = &pair;
  }
  if (legs == nullptr) return;
  const Twins* arms = nullptr;
  const auto fork = [&](const Twins& pair) { return rig.parent(pair[0].joints[0]); };
  for (const Twins& pair : pairs) {
    const Vec3 trunk = pair[0].top() + pair[1].top() - (*legs)[0].top() - (*legs)[1].top();
    if (!(trunk.y > 0.7F * glm::length(trunk)) || trunk.y < 0.4F * (*legs)[0].length()) continue;
    // Long hair forks from the head, which is farther up the tree than the arms.
    if (arms == nullptr || (fork(pair) != fork(*arms) && rig.carries(fork(pair), fork(*arms))))
      arms = &pair;
  }
  if (arms == nullptr) return;

  // It faces +Z or +X until its feet say otherwise.
  const Vec3 across = (*legs)[0].top() - (*legs)[1].top();
  const Vec3 left = std::abs(across.x) >= std::abs(across.z) ? x_axis : -z_axis;
  for (const size_t first : {0U, 2U}) {
    const Twins& pair = first == 0 ? *arms : *legs;
    if (body.limb(first)[0] != absent && body.limb(first + 1)[0] != absent) continue;
    const Limb& known = body.limb(2 - first);
    const Limb& other = body.limb(3 - first);
    const Vec3 way =
        known[0] != absent && other[0] != absent ? rig.at(known[0]) - rig.at(other[0]) : left;
    const size_t swapped = glm::dot(pair[0].top() - pair[1].top(), way) < 0 ? 1 : 0;
    for (size_t s = 0; s < 2; ++s) body.limb(first + s) = pair[s ^ swapped].limb();
  }
}

}  // namespace sinew::retarget
