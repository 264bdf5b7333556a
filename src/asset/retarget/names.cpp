// Finds a humanoid in a skeleton. Names are trusted only for the joints that everyone calls alike:
// the elbow, the wrist, the knee, the ankle and the head. The tree tells the rest, since one rig's
// "shoulder" is the collarbone and another's the upper arm.

#include <algorithm>
#include <string>

#include "asset/retarget/humanoid.hpp"
#include "runtime/text.hpp"
#include "sinew/runtime/hierarchy.hpp"

namespace sinew::retarget {
namespace {

using Words = std::initializer_list<std::string_view>;

bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// "LHipJoint_01" is "l", "hip", "joint" and "01".
std::vector<std::string> split(std::string_view name) {
  name.remove_prefix(name.find_last_of(":|") + 1);
  std::vector<std::string> words;
  for (size_t i = 0; i < name.size(); ++i) {
    const char c = name[i];
    const char before = i > 0 ? name[i - 1] : ' ';
    if (!is_upper(c) && !is_lower(c) && !is_digit(c)) continue;
    const bool goes_on = is_digit(c) ? is_digit(before)
                         : is_lower(c)
                             ? is_lower(before) || is_upper(before)
                             : is_upper(before) && !(i + 1 < name.size() && is_lower(name[i + 1]));
    if (!goes_on) words.emplace_back();
    words.back() += c;
  }
  for (std::string& word : words) word = lower_case(word);
  return words;
}

/// What a joint's name says.
struct Label {
  /// 0 for the left, 1 for the right.
  std::optional<size_t> side;
  /// Its letters, without the side.
  std::string letters;
  /// A twist bone, a control or the like.
  bool helper = false;
  bool tip = false;

  explicit Label(std::string_view name) {
    for (std::string word : split(name)) {
      const auto among = [&](Words list) {
        return std::find(list.begin(), list.end(), word) != list.end();
      };
      for (const auto& [index, full] : {std::pair(0U, std::string_view("left")), {1U, "right"}}) {
        const size_t at = word.find(full);
        if (at == std::string::npos && word != full.substr(0, 1)) continue;
        side = index;
        word.erase(at == std::string::npos ? 0 : at, full.size());
      }
      helper =
          helper || among({"twist", "roll", "ik", "fk", "pole", "target", "mch", "tweak", "ctrl",
                           "scale", "bck", "fwd", "corrective", "helper", "dummy", "socket"});
      tip = tip || among({"end", "nub", "tip", "top", "site"});
      if (!word.empty() && !is_digit(word[0])) letters += word;
    }
  }

  bool ends(Words list) const {
    return std::any_of(list.begin(), list.end(),
                       [&](std::string_view w) { return letters.ends_with(w); });
  }
  bool has(Words list) const {
    return std::any_of(list.begin(), list.end(),
                       [&](std::string_view w) { return letters.find(w) != std::string::npos; });
  }
};

class Finder {
 public:
  Finder(const Skeleton& skeleton, const Model& model)
      : skeleton_(skeleton),
        rest_(to_model(skeleton, skeleton.rest_pose())),
        skinned_(skeleton.size()) {
    for (const Joint& joint : skeleton.joints()) labels_.emplace_back(joint.name);
    for (const SkinEntry& entry : model.skin)
      skinned_[entry.joint] = skeleton.joints()[entry.joint].bone;
  }

  Humanoid find_limbs() const {
    Humanoid body;
    body.head = find(std::nullopt, [](const Label& l) { return l.ends({"head"}); });
    for (size_t s = 0; s < 2; ++s) {
      auto& [shoulder, elbow, wrist] = body.sides[s].arm;
      auto& [hip, knee, ankle] = body.sides[s].leg;
      wrist = find(s, [](const Label& l) { return l.ends({"hand", "wrist"}); });
      elbow = limb_above(wrist, [](const Label& l) {
        return l.has({"forearm", "lowerarm", "lowarm", "elbow"});
      });
      shoulder = limb_above(elbow, [](const Label&) { return false; });
      ankle = find(s, [](const Label& l) { return l.ends({"foot", "ankle"}); });
      knee = limb_above(ankle, [](const Label& l) {
        return l.has({"shin", "calf", "knee", "lowerleg", "lowleg"});
      });
      hip = limb_above(knee, [](const Label&) { return false; });
    }
    return body;
  }

  void find_trunk(Humanoid& body) const {
    auto& [left, right] = body.sides;
    if (std::min({left.arm[0], right.arm[0], left.leg[0], right.leg[0]}) == absent) return;
    const Slot top = body.head != absent ? body.head : last_of_column();
    const Slot arms = fork(left.arm[0], right.arm[0]);
    const Slot legs = fork(left.leg[0], right.leg[0]);
    // Control rigs hang the limbs that deform the mesh on other bones than its spine.
    const bool apart = top != absent && !(carries(arms, top) && carries(legs, top));
    const std::vector<Slot> column = path_to(top != absent ? top : arms, apart);
    if (column.empty() || (!apart && !carries(fork(legs, arms), column.back()))) return;

    auto hips = apart ? column.begin() : std::find(column.begin(), column.end(), fork(legs, arms));
    if (hips == column.end()) hips = column.begin();
    // Biped hangs its thighs on the spine, and its collarbones on the neck.
    while (hips != column.begin() && labels_[*hips].has({"spine"}) && !apart) --hips;
    auto chest = apart ? nearest_below(column, (at(left.arm[0]) + at(right.arm[0])) / 2.0F)
                       : std::find(hips, column.end(), arms);
    if (chest == column.end()) return;
    while (chest > hips && labels_[*chest].has({"neck"})) --chest;
    if (body.hips == absent) body.hips = *hips;
    body.spine.assign(std::min(hips, chest) + 1, chest + 1);
    if (top != absent && chest + 1 != column.end()) {
      body.head = top;
      body.neck.assign(chest + 1, column.end() - 1);
    }
    for (size_t s = 0; s < 2; ++s) find_ends(body.sides[s], s, column);
  }

 private:
  Vec3 at(Slot joint) const { return rest_.joints[joint].translation(); }
  Slot parent(Slot joint) const { return joint == absent ? absent : skeleton_.parents()[joint]; }
  bool carries(Slot top, Slot joint) const {
    return top != absent && skeleton_.carries(top, joint);
  }

  Slot fork(Slot a, Slot b) const {
    while (a != absent && b != absent && !carries(a, b)) a = parent(a);
    return b == absent ? absent : a;
  }

  /// The first that fits, with those that move the mesh ahead of all others.
  template <class Fits>
  Slot find(std::optional<size_t> side, Fits fits) const {
    Slot best = absent;
    const auto merit = [&](Slot j) {
      return std::pair<bool, bool>(skinned_[j], skeleton_.joints()[j].bone);
    };
    for (Slot j = 0; j < static_cast<Slot>(labels_.size()); ++j) {
      const Label& label = labels_[j];
      if (label.side != side || label.helper || label.tip || parent(j) == absent || !fits(label))
        continue;
      if (best == absent || merit(j) > merit(best)) best = j;
    }
    return best;
  }

  /// The bone that ends at a joint: the one that is named so, or else the next one up that is no
  /// helper. Of a bone in several segments, it is the first.
  template <class Named>
  Slot limb_above(Slot joint, Named named) const {
    Slot above = parent(joint);
    while (above != absent && (labels_[above].helper || at(above) == at(joint)))
      above = parent(above);
    for (Slot j = above; j != absent && labels_[j].side == labels_[joint].side && labels_[j].side;
         j = parent(j)) {
      if (!labels_[j].helper && named(labels_[j])) above = j;
    }
    while (parent(above) != absent && labels_[above].side &&
           labels_[above].has({"arm", "leg", "thigh", "shin"}) &&
           labels_[parent(above)].letters == labels_[above].letters)
      above = parent(above);
    return above;
  }

  /// Rigify's head is only the last bone of its spine.
  Slot last_of_column() const {
    Slot last = absent;
    size_t count = 0;
    for (Slot j = 0; j < static_cast<Slot>(labels_.size()); ++j) {
      if (labels_[j].side || labels_[j].helper || !labels_[j].ends({"spine"})) continue;
      if (last != absent && skinned_[last] && !skinned_[j]) continue;
      count = last != absent && labels_[last].letters == labels_[j].letters ? count + 1 : 1;
      last = j;
    }
    return count >= 6 ? last : absent;
  }

  /// From the top of the tree down to a joint, without helpers. With `alike`, only as far up as the
  /// bones move the mesh or share its name.
  std::vector<Slot> path_to(Slot joint, bool alike) const {
    std::vector<Slot> path;
    for (Slot j = joint; j != absent; j = parent(j)) {
      if (alike && !skinned_[j] &&
          !labels_[j].has({"spine", "neck", "head", "hip", "pelvis", "chest"}))
        break;
      if (!labels_[j].helper || j == joint) path.insert(path.begin(), j);
    }
    return path;
  }

  /// The last joint of the column that is no farther along it than a point.
  std::vector<Slot>::const_iterator nearest_below(const std::vector<Slot>& column,
                                                  Vec3 point) const {
    const Vec3 up = at(column.back()) - at(column.front());
    auto joint = column.begin();
    while (joint + 2 < column.end() && glm::dot(at(joint[1]) - point, up) < 0) ++joint;
    return joint;
  }

  /// A joint's descendants that fit, each under the one before.
  template <class Fits>
  std::vector<Slot> chain_under(Slot top, Fits fits) const {
    std::vector<Slot> chain;
    for (Slot j = top + 1; top != absent && j < static_cast<Slot>(labels_.size()); ++j) {
      const bool leaf_of_chain = !chain.empty() && parent(j) == chain.back() && labels_[j].tip;
      if (!labels_[j].helper && (leaf_of_chain || fits(j)) &&
          carries(chain.empty() ? top : chain.back(), j))
        chain.push_back(j);
    }
    return chain;
  }

  void find_fingers(Humanoid::Side& side) const {
    const Slot wrist = side.arm[2];
    const auto finger_of = [&](Slot j) -> size_t {
      const Label& label = labels_[j];
      if (label.has({"pinky", "little", "small"})) return 4;
      const std::array named{label.has({"thumb"}), label.has({"index"}), label.has({"mid"}),
                             label.has({"ring"})};
      const auto found =
          static_cast<size_t>(std::find(named.begin(), named.end(), true) - named.begin());
      if (found < named.size()) return found;
      // Biped numbers them from the thumb: Finger0, Finger01, Finger1.
      const std::string name = lower_case(skeleton_.joints()[j].name);
      const size_t digit = name.rfind("finger");
      return digit == std::string::npos ? 5 : static_cast<size_t>(name[digit + 6] - '0');
    };
    for (size_t f = 0; f < 5; ++f) {
      std::vector<Slot> chain = chain_under(wrist, [&](Slot j) { return finger_of(j) == f; });
      // A metacarpal starts nearer to the wrist than to the knuckle.
      if (f > 0 && chain.size() > 3 &&
          glm::distance(at(wrist), at(chain[0])) < glm::distance(at(chain[0]), at(chain[1])))
        chain.erase(chain.begin());
      for (size_t i = 0; i < std::min<size_t>(chain.size(), 4); ++i) {
        if (side.fingers[f][i] == absent) side.fingers[f][i] = chain[i];
      }
    }
  }

  void find_ends(Humanoid::Side& side, size_t index, const std::vector<Slot>& column) const {
    Slot collar = find(index, [](const Label& l) {
      return l.ends({"clavicle", "collar", "shoulder"});
    });
    if (collar == absent || collar == side.arm[0])
      collar = limb_above(side.arm[0], [](const Label&) { return false; });
    if (side.collar == absent && std::find(column.begin(), column.end(), collar) == column.end())
      side.collar = collar;
    find_fingers(side);

    const Slot ankle = side.leg[2];
    const auto away = [&](Slot j) {
      return glm::distance(at(j), at(ankle)) > 0.15F * glm::distance(at(side.leg[1]), at(ankle));
    };
    std::vector<Slot> toes = chain_under(ankle, [&](Slot j) {
      return away(j) && labels_[j].has({"toe", "ball"});
    });
    if (toes.empty())
      toes = chain_under(ankle, [&](Slot j) { return away(j) && !labels_[j].has({"heel"}); });
    if (toes.empty() || side.toe != absent) return;
    if (labels_[toes[0]].tip && away(parent(toes[0]))) toes.insert(toes.begin(), parent(toes[0]));
    (labels_[toes[0]].tip ? side.toe_tip : side.toe) = toes[0];
    if (side.toe != absent && toes.size() > 1) side.toe_tip = toes[1];
  }

  const Skeleton& skeleton_;
  ModelPose rest_;
  std::vector<bool> skinned_;
  std::vector<Label> labels_;
};

}  // namespace

bool Humanoid::whole() const {
  return hips != absent && std::all_of(sides.begin(), sides.end(), [](const Side& side) {
           return std::min({side.arm[0], side.arm[1], side.arm[2], side.leg[0], side.leg[1],
                            side.leg[2]}) != absent;
         });
}

std::vector<Slot*> Humanoid::slots() {
  std::vector<Slot*> all{&hips, &head};
  for (Side& side : sides) {
    all.insert(all.end(), {&side.collar, &side.toe, &side.toe_tip});
    for (Slot& slot : side.arm) all.push_back(&slot);
    for (Slot& slot : side.leg) all.push_back(&slot);
    for (auto& finger : side.fingers) {
      for (Slot& slot : finger) all.push_back(&slot);
    }
  }
  return all;
}

void find_trunk(const Skeleton& skeleton, const Model& model, Humanoid& body) {
  Finder(skeleton, model).find_trunk(body);
}

Humanoid find_humanoid(const Skeleton& skeleton, const Model& model) {
  const Finder finder(skeleton, model);
  Humanoid named = finder.find_limbs();
  finder.find_trunk(named);
  if (named.whole()) return named;
  Humanoid shaped = find_limbs_by_shape(skeleton);
  finder.find_trunk(shaped);
  return shaped.whole() ? shaped : named;
}

}  // namespace sinew::retarget
