// Proposes arms and legs, and scores each alone: by its names, its proportions, the tree, the skin
// that it moves, and where the file's own clips bend it.

#include "asset/retarget/limbs.hpp"

#include <cmath>

#include "sinew/math/curve.hpp"

namespace sinew::retarget {
namespace {

/// What each piece of evidence adds to a limb's score.
namespace limb_weight {
/// For each joint: a name for just its place ("forearm"), for either bone ("arm"), or for the place
/// above, which some rigs mean by it ("shoulder", "hip").
constexpr float exact_name = 3, loose_name = 2.5F, girdle_name = 1.5F;
/// A name for another place in the limb, and one for the trunk, which extruded bones inherit.
constexpr float misplaced_name = -4, trunk_name = -1.5F;
/// Fingers, hair, twist joints, tips and the other kind of limb are not even proposed.
constexpr float ruled_out = -8;
/// An IK target may be the joint that the skin follows. Otherwise it is only a copy.
constexpr float skinned_control = -1, bare_control = -4, not_a_bone = -2;
/// With no name to say so, a chain is more likely hair, a wing or a skirt.
constexpr float unnamed = -3;
/// For each doubling of its length. Of two ways to read one chain, the longer explains more.
constexpr float length = 2.5F;
/// Times the square of the log of the ratio of its two bones, down to a limit for cartoon legs.
constexpr float unequal_bones = -2.5F, max_unequal_bones = -6;
constexpr float has_end = 2, has_fingers = 1, loose_end = -1.5F, one_bone = -1;
/// A joint inside a bone, and more if it bends or branches as only an elbow or a wrist would.
constexpr float inner_joint = -0.7F, inner_bend = -1.5F, inner_branches = -1.5F;
/// Of a wrist and a hand under it, the first is where the bone ends.
constexpr float inner_namesake = -1;
/// For each limb's length: of the same limb's name above its top, and of a hand that is too long.
constexpr float starts_late = -10, ends_early = -8;
/// A bone that moves no skin, and a limb that moves its fair share.
constexpr float bare_bone = -4, skinned = 2;
}  // namespace limb_weight

/// In the rig's extent: joints nearer than this are in one place, and no limb has a shorter bone.
constexpr float same_place = 0.005F;
constexpr float min_bone = 0.015F;
/// A bone may be in segments, with so many joints inside it.
constexpr int max_inner_joints = 4;
/// A hand and a foot are at most these shares of their limbs. Without one, the last bone includes
/// it.
constexpr std::array max_end_shares{0.6F, 0.3F};
constexpr float endless_bone_ratio = 1.3F;
/// A thin arm has about this share of the skin.
constexpr float fair_skin_share = 0.04F;

struct LimbParts {
  Part either, girdle;
  std::array<Part, 3> joints;

  bool has(Part part) const {
    return part == either || std::find(joints.begin(), joints.end(), part) != joints.end();
  }
};

LimbParts parts_of(LimbKind kind) {
  return kind == LimbKind::arm
             ? LimbParts{Part::arm, Part::shoulder, {Part::upper_arm, Part::lower_arm, Part::hand}}
             : LimbParts{Part::leg, Part::hips, {Part::upper_leg, Part::lower_leg, Part::foot}};
}

/// What a joint's name says of its being the limb's joint `place`, from 0 at the top.
float score_name(const Label& label, LimbKind kind, size_t place) {
  const LimbParts parts = parts_of(kind);
  const LimbParts others = parts_of(kind == LimbKind::arm ? LimbKind::leg : LimbKind::arm);
  const Part part = label.part;
  if (label.twist || label.halfway || label.tip || others.has(part) || part == Part::accessory ||
      part == Part::tail || (label.finger && part == Part::none))
    return limb_weight::ruled_out;
  if (part == parts.joints[place]) return limb_weight::exact_name;
  if (part == parts.either) return place < 2 ? limb_weight::loose_name : 0;
  if (part == parts.girdle && label.side && place == 0) return limb_weight::girdle_name;
  if (parts.has(part) || part == Part::collar || part == Part::shoulder || part == Part::toe)
    return limb_weight::misplaced_name;
  return part == Part::none ? 0 : limb_weight::trunk_name;
}

/// Whether a joint could be a real one, whatever its place.
float score_joint(const Rig& rig, Slot joint) {
  const float control = rig.has_skin() && rig.moves_skin(joint) ? limb_weight::skinned_control
                                                                : limb_weight::bare_control;
  return (rig.label(joint).control ? control : 0) +
         (rig.is_bone(joint) ? 0 : limb_weight::not_a_bone);
}

float score_proportions(const LimbProposal& limb, float extent) {
  // The unit is about a finger, so that even the shortest limb scores something.
  const float size = limb_weight::length *
                     log_ratio(limb.length() + 0.05F * extent, 0.05F * extent) /
                     std::numbers::ln2_v<float>;
  if (limb.joints[1] == absent) return size + limb_weight::one_bone;
  const float unequal =
      log_ratio(limb.lower(), limb.upper() * (limb.joints[2] == absent ? endless_bone_ratio : 1));
  return size +
         std::max(limb_weight::unequal_bones * unequal * unequal, limb_weight::max_unequal_bones);
}

/// How far the bone that ends at a joint ever bends from the one before, as 1 less the cosine.
float max_bend(const Rig& rig, Slot joint) {
  const Slot middle = rig.parent(joint);
  const Slot start = rig.parent(middle);
  if (start == absent) return 0;
  const auto bend_in = [&](const ModelPose& pose) {
    const auto at = [&](Slot j) { return pose.joints[j].translation(); };
    const Vec3 before = normalize_or(at(middle) - at(start), y_axis);
    return 1 - glm::dot(before, normalize_or(at(joint) - at(middle), before));
  };
  float bend = bend_in(rig.reference());
  for (const ModelPose& pose : rig.motion()) bend = std::max(bend, bend_in(pose));
  return bend;
}

}  // namespace

float log_ratio(float a, float b) {
  constexpr double tiny = 1e-12;
  return static_cast<float>(repeatable::log((a + tiny) / (b + tiny)));
}

std::array<Vec3, 4> LimbProposal::places_in(const Rig& rig, const ModelPose& pose) const {
  std::array<Vec3, 4> moved{};
  // A place with no joint of its own goes with the last one before it.
  size_t last = 0;
  for (size_t i = 0; i < places.size(); ++i) {
    last = i < joints.size() && joints[i] != absent ? i : last;
    const Affine& matrix = pose.joints[joints[last]];
    moved[i] =
        last == i
            ? matrix.translation()
            : matrix.point(
                  inverse(rig.reference().joints[joints[last]]).vector(places[i] - places[last]));
  }
  return moved;
}

LimbProposer::LimbProposer(const Rig& rig)
    : rig_(rig),
      reaches_(rig.size()),
      tips_(rig.size()),
      branches_(rig.size()),
      bends_(rig.size()) {
  for (Slot j = rig.size(); j-- > 0;) {
    if (branches_[j] == 0) {
      tips_[j] = 2.0F * rig.skin_centre(j).value_or(rig.at(j)) - rig.at(j);
      reaches_[j] = glm::distance(tips_[j], rig.at(j));
    }
    const Slot parent = rig.parent(j);
    const bool counts = rig.is_bone(j) || branches_[j] > 0 || rig.label(j).tip;
    if (parent == absent || rig.label(j).part == Part::accessory || !counts || !rig.moves_skin(j))
      continue;
    // A bend of 45 degrees is a whole one.
    if (rig.distance(j, parent) > same_place * rig.extent())
      bends_[j] = std::min(max_bend(rig, j) / 0.3F, 1.0F);
    const float reach = reaches_[j] + rig.distance(j, parent);
    if (reach <= same_place * rig.extent()) continue;
    if (branches_[parent]++ > 0 && reach <= reaches_[parent]) continue;
    reaches_[parent] = reach;
    tips_[parent] = tips_[j];
  }
}

Vec3 LimbProposer::estimate_end(Slot joint, Slot before) const {
  if (const std::optional<Vec3> centre = rig_.skin_centre(joint))
    return 2.0F * *centre - rig_.at(joint);
  if (reaches_[joint] > 0 || before == absent) return tips_[joint];
  return 2.0F * rig_.at(joint) - rig_.at(before);
}

float LimbProposer::score_bone(Slot start, Slot end) const {
  if (!rig_.carries(start, end)) return limb_weight::loose_end;
  float score = 0;
  for (Slot below = end, j = rig_.parent(end); j != start; below = j, j = rig_.parent(j)) {
    const Label& label = rig_.label(j);
    if (label.twist ||
        (label.part == Part::none && rig_.distance(j, end) < same_place * rig_.extent()))
      continue;
    score += limb_weight::inner_joint + limb_weight::inner_bend * bends_[below] +
             (branches_[j] > 2 ? limb_weight::inner_branches : 0) +
             (label.part != Part::none && label.part == rig_.label(end).part &&
                      label.part != rig_.label(start).part
                  ? limb_weight::inner_namesake
                  : 0);
  }
  return score;
}

float LimbProposer::score_tree(LimbKind kind, const LimbProposal& limb) const {
  const Slot top = limb.joints[0];
  const Slot middle = limb.joints[1];
  const Slot end = limb.joints[2];
  const Slot above = rig_.parent(top);
  float score = middle == absent ? 0 : score_bone(top, middle);
  if (above != absent && rig_.label(above).side &&
      score_name(rig_.label(above), kind, 0) >= limb_weight::loose_name)
    score += limb_weight::starts_late * std::min(rig_.distance(above, top) / limb.length(), 0.4F);
  if (end == absent) return score;
  // A nameless joint with nothing on it only marks where the last bone ends. Where several start
  // in one place, they are fingers on a forearm.
  const std::vector<Slot>& siblings =
      rig_.children(rig_.parent(end) == absent ? end : rig_.parent(end));
  const bool is_finger = std::any_of(siblings.begin(), siblings.end(), [&](Slot j) {
    return j != end && branches_[j] > 0 && rig_.distance(j, end) < same_place * rig_.extent();
  });
  const bool real = rig_.label(end).part != Part::none || (rig_.moves_skin(end) && !is_finger);
  return score + score_bone(middle != absent ? middle : top, end) +
         (real ? limb_weight::has_end : -limb_weight::has_end) +
         (kind == LimbKind::arm && branches_[end] > 2 ? limb_weight::has_fingers : 0) +
         limb_weight::ends_early *
             std::clamp(reaches_[end] / limb.length() - max_end_shares[static_cast<size_t>(kind)],
                        0.0F, 0.5F);
}

float LimbProposer::score_skin(const Limb& joints) const {
  if (!rig_.has_skin()) return limb_weight::skinned;
  const auto [top, middle, end] = joints;
  const auto score_bare = [&](Slot start, Slot next) {
    const float beyond = rig_.carries(start, next) ? rig_.branch_share(next) : 0;
    return start == absent || rig_.branch_share(start) - beyond > 1e-5F ? 0
                                                                        : limb_weight::bare_bone;
  };
  return score_bare(top, middle != absent ? middle : end) + score_bare(middle, end) +
         limb_weight::skinned * std::min(rig_.branch_share(top) / fair_skin_share, 1.0F);
}

LimbProposal LimbProposer::judge(LimbKind kind, const Limb& joints) const {
  const auto [top, middle, end] = joints;
  const Slot last_bone = middle != absent ? middle : top;
  LimbProposal limb{joints};
  std::array<Vec3, 4>& places = limb.places;
  places[0] = rig_.at(top);
  places[2] = end != absent ? rig_.place_on(end, last_bone)
                            : estimate_end(last_bone, middle != absent ? top : absent);
  places[1] = middle != absent ? rig_.at(middle) : (places[0] + places[2]) / 2.0F;
  places[3] = places[2] + (end != absent ? estimate_end(end, absent) - rig_.at(end) : Vec3{0});
  if (!(limb.length() > 0)) return {joints, places, limb_weight::ruled_out};

  for (size_t i = 0; i < joints.size(); ++i) {
    if (joints[i] == absent) continue;
    const float name = score_name(rig_.label(joints[i]), kind, i);
    limb.named = limb.named || name >= limb_weight::loose_name;
    limb.score += name + score_joint(rig_, joints[i]);
  }
  limb.score += (limb.named ? 0 : limb_weight::unnamed) + score_proportions(limb, rig_.extent()) +
                score_tree(kind, limb) + score_skin(joints);
  return limb;
}

/// The joints that a bone from `start` could end at, to be the limb's joint `place`.
std::vector<Slot> LimbProposer::joints_under(LimbKind kind, Slot start, size_t place) const {
  constexpr size_t max_found = 24;
  std::vector<Slot> found;
  std::vector<Slot> level{start};
  for (int depth = 0; depth <= max_inner_joints; ++depth) {
    std::vector<Slot> next;
    for (const Slot parent : level) {
      for (const Slot j : rig_.children(parent)) {
        if (next.size() < 4 * max_found) next.push_back(j);
        if (found.size() < max_found && !rig_.is_mesh_node(j) &&
            rig_.distance(start, j) > min_bone * rig_.extent() &&
            score_name(rig_.label(j), kind, place) > limb_weight::misplaced_name)
          found.push_back(j);
      }
    }
    level = std::move(next);
  }
  return found;
}

/// A hand or a foot may hang elsewhere in the tree. It is then named as one, or is a joint with
/// skin that stands where the limb ends.
std::vector<Slot> LimbProposer::loose_ends(LimbKind kind, Slot top, Slot middle) const {
  const Slot last_bone = middle != absent ? middle : top;
  const Vec3 end = estimate_end(last_bone, middle != absent ? top : absent);
  const float near = 0.5F * glm::distance(end, rig_.at(last_bone));
  std::vector<Slot> found;
  for (Slot j = 0; j < rig_.size(); ++j) {
    if (!rig_.moves_skin(j) || rig_.is_mesh_node(j) || rig_.carries(last_bone, j) ||
        rig_.carries(j, top))
      continue;
    const Label& label = rig_.label(j);
    const bool named = score_name(label, kind, 2) == limb_weight::exact_name && label.side &&
                       label.side == rig_.label(top).side;
    if (named || (middle != absent && rig_.has_skin() && score_name(label, kind, 2) == 0 &&
                  !rig_.carries(top, j) && rig_.carries(rig_.parent(j), top) &&
                  glm::distance(rig_.place_on(j, last_bone), end) < near))
      found.push_back(j);
  }
  return found;
}

int count_named_joints(const Rig& rig, const Anatomy& body) {
  int count = 0;
  for (size_t l = 0; l < 4; ++l) {
    for (size_t i = 0; i < 3; ++i) {
      const Slot joint = body.limb(l)[i];
      if (joint != absent && score_name(rig.label(joint), l < 2 ? LimbKind::arm : LimbKind::leg,
                                        i) >= limb_weight::loose_name)
        ++count;
    }
  }
  return count;
}

std::vector<LimbProposal> LimbProposer::propose(LimbKind kind) const {
  constexpr size_t max_limbs = 96;
  constexpr size_t max_for_one_top = 4;
  std::vector<LimbProposal> all;
  for (Slot top = 0; top < rig_.size(); ++top) {
    const float name = score_name(rig_.label(top), kind, 0);
    const bool named = name >= limb_weight::loose_name;
    if (rig_.is_mesh_node(top)) continue;
    // With no name, it must be long enough for a limb and short of being the whole body.
    if (!named && (name <= limb_weight::misplaced_name || reaches_[top] < 0.1F * rig_.extent() ||
                   rig_.branch_share(top) > 0.5F))
      continue;
    std::vector<Slot> middles = joints_under(kind, top, 1);
    const auto is_named_middle = [&](Slot j) {
      return rig_.label(j).part == parts_of(kind).joints[1];
    };
    if (named && std::none_of(middles.begin(), middles.end(), is_named_middle))
      middles.push_back(absent);
    std::vector<LimbProposal> own;
    for (const Slot middle : middles) {
      std::vector<Slot> ends = joints_under(kind, middle != absent ? middle : top, 2);
      for (const Slot end : loose_ends(kind, top, middle)) ends.push_back(end);
      ends.push_back(absent);
      for (const Slot end : ends) own.push_back(judge(kind, {top, middle, end}));
    }
    const auto same_middle = [](const LimbProposal& a, const LimbProposal& b) {
      return a.joints[1] == b.joints[1];
    };
    for (const LimbProposal& limb : shortlist(std::move(own), max_for_one_top, 2, same_middle))
      all.push_back(limb);
  }
  return shortlist(std::move(all), max_limbs, 1,
                   [](const LimbProposal&, const LimbProposal&) { return false; });
}

}  // namespace sinew::retarget
