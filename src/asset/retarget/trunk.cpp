// Finds the trunk between a humanoid's limbs. It is the way up the tree to the head, which on many
// rigs carries the limbs only in part.

#include <algorithm>

#include "asset/retarget/anatomy.hpp"
#include "runtime/sort.hpp"

namespace sinew::retarget {
namespace {

/// What each piece of evidence adds to a joint's score as the head. A mesh called "Head" that
/// stands at the origin is low, is not on the chest, and is no bone.
namespace head_weight {
constexpr float any = 1, named = 5, ends_spine = 3, largest = 2, on_chest = 1;
constexpr float like_neck = -1.5F, low = -6;
/// For each point of its `credit`.
constexpr float credit = 0.4F;
}  // namespace head_weight

class TrunkFinder {
 public:
  TrunkFinder(const Rig& rig, Anatomy& body) : rig_(rig), body_(body) {
    const auto pair = [&](size_t first) {
      const Slot left = body.limb(first)[0];
      const Slot right = body.limb(first + 1)[0];
      if (left != absent && right != absent)
        return Girdle{rig.fork(left, right), (rig.at(left) + rig.at(right)) / 2.0F};
      const Slot only = std::max(left, right);
      return only == absent ? Girdle{} : Girdle{rig.centre_above(only), rig.at(only)};
    };
    arms_ = pair(0);
    legs_ = pair(2);
  }

  void run(const Humanoid& stated) {
    if (!arms_.middle) return;
    if (body_.head == absent) body_.head = find_head();
    std::vector<Slot> column = find_column();
    if (column.empty()) return;
    body_.hips = take_hips(column);
    if (const auto hips = static_cast<Slot>(stated.joint(Role::hips).value_or(body_.hips));
        !rig_.carries(hips, body_.hips)) {
      body_.hips = hips;
      std::erase(column, hips);
    }

    auto above_chest = column.begin() + count_spine(column);
    for (const Role role : {Role::spine, Role::chest, Role::upper_chest}) {
      const auto found = std::find(column.begin(), column.end(), stated.joint(role));
      if (found != column.end()) above_chest = std::max(above_chest, found + 1);
    }
    body_.spine.assign(column.begin(), above_chest);
    body_.neck.assign(above_chest, column.end());
    // A joint in the very place of the head only aims it.
    std::erase_if(body_.neck, [&](Slot j) {
      return body_.head != absent && part(j) != Part::neck &&
             rig_.distance(j, body_.head) < 0.005F * rig_.extent();
    });
    for (size_t s = 0; s < 2; ++s) {
      if (body_.sides[s].collar == absent) body_.sides[s].collar = find_collar(s);
    }
  }

 private:
  /// Of a pair of limbs: the joint that carries both, and the point between their tops.
  struct Girdle {
    Slot fork = absent;
    std::optional<Vec3> middle;
  };

  Part part(Slot joint) const { return rig_.label(joint).part; }
  Vec3 shoulders() const { return arms_.middle.value_or(Vec3{0}); }
  Vec3 pelvis() const {
    return legs_.middle.value_or(shoulders() - y_axis * (0.4F * rig_.extent()));
  }
  Vec3 up() const { return normalize_or(shoulders() - pelvis(), y_axis); }

  bool in_limb(Slot joint) const {
    for (size_t l = 0; l < 4; ++l) {
      if (rig_.carries(body_.limb(l)[0], joint)) return true;
    }
    return false;
  }

  /// Whether a joint is well under the pelvis, as a root on the ground is.
  bool is_ground(Slot joint) const {
    const Limb& leg = body_.limb(body_.limb(2)[0] != absent ? 2 : 3);
    if (leg[0] == absent)
      return part(joint) != Part::hips && part(joint) != Part::spine && joint != arms_.fork;
    const Vec3 end = leg[2] != absent   ? rig_.at(leg[2])
                     : leg[1] != absent ? 2.0F * rig_.at(leg[1]) - rig_.at(leg[0])
                                        : rig_.far_end(leg[0], absent);
    const Vec3 away = rig_.at(joint) - pelvis();
    return part(joint) != Part::hips && glm::dot(away, up()) < 0 &&
           glm::length(away) > 0.6F * glm::distance(rig_.at(leg[0]), end);
  }

  /// The proposals are the joints that are named so, and those on the way up from the shoulders.
  Slot find_head() const {
    std::vector<Slot> way;
    for (Slot j = next_up(arms_.fork); j != absent; j = next_up(j)) way.push_back(j);
    // Of those, a head has the most skin or, with none, the longest bone.
    const auto size = [&](Slot j) {
      const Slot next = next_up(j);
      return rig_.has_skin() ? rig_.own_share(j) : next == absent ? 0 : rig_.distance(j, next);
    };
    float largest = 1e-9F;
    for (const Slot j : way) largest = std::max(largest, size(j));
    return best_joint(rig_, [&](Slot j) {
      const Label& label = rig_.label(j);
      const bool on_way = std::find(way.begin(), way.end(), j) != way.end();
      const bool named = part(j) == Part::head && !label.side && !label.tip && !label.twist;
      if (!(on_way || named) || in_limb(j)) return 0.0F;
      // Rigify's head is the last joint that it calls a spine.
      const bool ends_spine =
          part(j) == Part::spine && (next_up(j) == absent || part(next_up(j)) != Part::spine);
      const bool low = glm::dot(rig_.at(j) - shoulders(), up()) < -0.05F * rig_.extent();
      return head_weight::any + (named ? head_weight::named : 0) +
             (ends_spine ? head_weight::ends_spine : 0) +
             (part(j) == Part::neck || (on_way && j == way[0] && !named) ? head_weight::like_neck
                                                                         : 0) +
             (low ? head_weight::low : 0) +
             (rig_.carries(arms_.fork, j) ? head_weight::on_chest : 0) +
             (on_way ? head_weight::largest * size(j) / largest : 0) +
             head_weight::credit * static_cast<float>(credit(rig_, j));
    });
  }

  /// The largest branch of a joint that is no limb and goes upward.
  Slot next_up(Slot joint) const {
    Slot best = absent;
    if (joint == absent) return best;
    for (const Slot child : rig_.children(joint)) {
      const Label& label = rig_.label(child);
      const auto carries = [&](size_t l) { return rig_.carries(child, body_.limb(l)[0]); };
      if (!rig_.is_bone(child) || !rig_.moves_skin(child) || label.side || label.tip ||
          label.control || carries(0) || carries(1) || carries(2) || carries(3) ||
          glm::dot(rig_.at(child) - rig_.at(joint), up()) < -0.01F * rig_.extent())
        continue;
      if (best == absent || rig_.branch_share(child) > rig_.branch_share(best)) best = child;
    }
    return best;
  }

  /// From the bottom of the trunk up to the head, without that.
  std::vector<Slot> find_column() const {
    const Slot top = body_.head != absent ? rig_.parent(body_.head) : arms_.fork;
    Slot bottom = rig_.fork(top, legs_.fork);
    // Biped hangs its thighs on the spine.
    for (Slot j = bottom; j != absent && part(j) == Part::spine; j = rig_.parent(j)) {
      if (rig_.parent(j) != absent && part(rig_.parent(j)) == Part::hips) bottom = rig_.parent(j);
    }
    std::vector<Slot> column;
    for (Slot j = top; j != rig_.parent(bottom); j = rig_.parent(j)) column.push_back(j);
    std::reverse(column.begin(), column.end());
    column.erase(column.begin(),
                 std::find_if(column.begin(), column.end(), [&](Slot j) { return !is_ground(j); }));

    const auto helps = [&](Slot j) {
      return !rig_.is_bone(j) || rig_.label(j).control ||
             (rig_.label(j).twist && part(j) != Part::neck);
    };
    if (!std::all_of(column.begin(), column.end(), helps)) std::erase_if(column, helps);
    const auto of_spine = [&](Slot j) { return part(j) == Part::spine; };
    if (column.size() < 2 && std::none_of(column.begin(), column.end(), of_spine)) {
      if (std::vector<Slot> named = find_named_column(); named.size() > column.size()) return named;
    }
    return column;
  }

  /// For a rig whose head does not hang on its spine.
  std::vector<Slot> find_named_column() const {
    std::vector<Slot> column;
    for (Slot j = 0; j < rig_.size(); ++j) {
      const bool named = part(j) == Part::hips || part(j) == Part::spine || part(j) == Part::neck;
      if (named && !rig_.label(j).side && rig_.label(j).plain() && rig_.is_bone(j) &&
          rig_.moves_skin(j) && j != body_.head)
        column.push_back(j);
    }
    const auto rank = [&](Slot j) { return std::pair(part(j), glm::dot(rig_.at(j), up())); };
    detail::stable_sort(column, [&](Slot a, Slot b) { return rank(a) < rank(b); });
    return column;
  }

  /// Leaves the spine and the neck in the column.
  Slot take_hips(std::vector<Slot>& column) const {
    const Slot fork = legs_.fork;
    // Character Creator and Daz have the pelvis beside the spine.
    if (fork != absent && rig_.is_bone(fork) && !rig_.carries(fork, column.back()) &&
        !rig_.label(fork).control && !is_ground(fork)) {
      const bool only_carrier =
          rig_.carries(column[0], fork) && column.size() > 1 && part(column[1]) != Part::neck;
      if (only_carrier) column.erase(column.begin());
      return fork;
    }
    if (column.size() > 1 && part(column[0]) != Part::hips && part(column[1]) == Part::hips)
      column.erase(column.begin());
    const Slot hips = column[0];
    column.erase(column.begin());
    return hips;
  }

  /// The spine goes up to the joint that carries the arms or, if they hang lower, to their height.
  ptrdiff_t count_spine(const std::vector<Slot>& column) const {
    const auto in_spine = [&](Slot j) {
      if (part(j) == Part::neck) return false;
      return (arms_.fork != absent && rig_.carries(j, arms_.fork)) ||
             glm::dot(rig_.at(j) - shoulders(), up()) < -0.03F * rig_.extent();
    };
    return std::find_if_not(column.begin(), column.end(), in_spine) - column.begin();
  }

  Slot find_collar(size_t side) const {
    const Slot arm = body_.sides[side].arm[0];
    if (arm == absent) return absent;
    return best_joint(rig_, [&](Slot j) {
      const Label& label = rig_.label(j);
      const bool holds = rig_.carries(j, arm);
      const bool named = (part(j) == Part::collar || part(j) == Part::shoulder) &&
                         label.side == rig_.label(arm).side;
      const bool of_trunk = rig_.carries(j, body_.sides[1 - side].arm[0]) ||
                            rig_.carries(j, body_.chest()) || rig_.carries(j, body_.head) ||
                            j == body_.hips;
      if (rig_.carries(arm, j) || of_trunk || !label.plain() || !rig_.is_bone(j) ||
          !(named ? holds || rig_.distance(j, arm) > 0.02F * rig_.extent() : j == rig_.parent(arm)))
        return 0.0F;
      // A helper beside the collarbone does not carry the arm. Of namesakes that do, it is the one
      // nearest to the arm, unless that is in the arm's very place.
      const float distance = rig_.distance(j, arm) / rig_.extent();
      const int name = part(j) == Part::collar ? 2 : named ? 1 : 0;
      return static_cast<float>(4 * credit(rig_, j) + name + (holds && named ? 3 : 0)) +
             (distance > 0.005F ? 1 / (2 + distance) : 0);
    });
  }

  const Rig& rig_;
  Anatomy& body_;
  Girdle arms_;
  Girdle legs_;
};

}  // namespace

void find_trunk(const Rig& rig, const Humanoid& stated, Anatomy& body) {
  TrunkFinder(rig, body).run(stated);
}

}  // namespace sinew::retarget
