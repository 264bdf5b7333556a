// Finds the legs of a character that is no humanoid: the chains that end near the floor, and that
// its clips step with.

#include <map>

#include "locomotion/gaits/gait.hpp"
#include "runtime/measure.hpp"

namespace sinew::detail {
namespace {

// These are shares of the creature's height.
/// A leg ends within this of the floor at rest.
constexpr float max_tip_height = 0.1F;
/// A branch no larger than this is a foot with its toes. Alone, it is the target of a rig's IK.
constexpr float max_foot_size = 0.2F;
/// A foot's joint is under this share of its hip's height.
constexpr float max_ankle_share = 0.25F;
/// A first bone that is less than this share of a leg is a shoulder, and is left alone.
constexpr float max_shoulder_share = 0.15F;
/// The share of a bend that the tail takes, the other way.
constexpr float tail_share = 0.6F;

class LegFinder {
 public:
  LegFinder(const Character& character, const RestSkin& skin)
      : character_(character),
        skeleton_(character.skeleton),
        skin_(skin),
        children_(skeleton_.size()) {
    for (size_t j = 0; j < skeleton_.size(); ++j) {
      if (parent(j)) ++children_[*parent(j)];
      if (!parent(j)) box_.add(skin.under(j));
    }
    if (box_.empty()) box_ = bones_at_rest(skeleton_);
    if (!(box_.extent().y > 0)) refuse("it has no height");
    for (size_t j = 0; j < skeleton_.size(); ++j) {
      if (children_[j] == 0 && parent(j)) add_chain(j);
    }
    attach_loose_feet();
  }

  /// Gives a body the chains that end near the floor and that `keeps` does not rule out.
  void add_legs(const std::vector<bool>& keeps, Body& body) const {
    body.rig.legs.clear();
    body.soles.clear();
    body.supports.clear();
    size_t index = 0;
    for (const auto& [top, chain] : chains_) {
      if (!chain.is_low || chain.is_small || body.leg_count() == max_legs) continue;
      const size_t leg = index++;
      if (leg < keeps.size() && !keeps[leg]) continue;
      std::span<const size_t> joints = chain.joints;
      body.supports.push_back(horizontal(glm::conjugate(body.front) * at(joints.back())));
      std::optional<size_t> foot = chain.loose_foot;
      const float max_ankle = max_ankle_share * height_of(at(top).y);
      const auto ankle = std::find_if(joints.begin() + 1, joints.end(), [&](size_t joint) {
        return height_of(at(joint).y) < max_ankle && !skin_.under(joint).empty();
      });
      if (!foot && ankle != joints.end() && ankle - joints.begin() > 1) {
        foot = *ankle;
        joints = {joints.begin(), ankle};
      }
      if (joints.size() > 2 &&
          glm::distance(at(top), at(joints[1])) <
              max_shoulder_share * glm::distance(at(top), at(chain.joints.back())))
        joints = joints.subspan(1);
      // An exporter's end marker is no knee.
      while (joints.size() > 2 && skin_.under(joints.back()).empty() &&
             children_[joints.back()] == 0)
        joints = joints.first(joints.size() - 1);
      add_leg(character_, skin_, joints, foot, std::nullopt, body);
    }
    if (body.leg_count() < 2)
      refuse("fewer than two of its chains of joints end at the floor and step");
    measure_size(character_, skin_, box_.max.y, body);
  }

  /// Finds the head, and the joints that bend: from the rearmost hips to the head, and the tail.
  void add_trunk(Body& body) const {
    const auto along = [&](size_t joint) { return (glm::conjugate(body.front) * at(joint)).z; };
    size_t trunk = body.rig.legs[0].joints[0];
    for (const GroundedLeg& leg : body.rig.legs) {
      while (!skeleton_.carries(trunk, leg.joints[0]) && parent(trunk)) trunk = *parent(trunk);
    }
    std::array<size_t, 2> tips{trunk, trunk};
    for (size_t j = trunk; j < skeleton_.branch_end(trunk); ++j) {
      const auto is_under = [&](const GroundedLeg& leg) {
        return skeleton_.carries(leg.joints[0], j);
      };
      if (!skeleton_.carries(trunk, j) || (skin_.under(j).empty() && !skin_.under(trunk).empty()) ||
          std::any_of(body.rig.legs.begin(), body.rig.legs.end(), is_under))
        continue;
      if (along(j) < along(tips[0])) tips[0] = j;
      if (along(j) > along(tips[1])) tips[1] = j;
    }
    for (const size_t end : {0U, 1U}) {
      std::vector<size_t> joints;
      for (size_t j = tips[end]; !skeleton_.carries(j, tips[1 - end]) && j != trunk; j = *parent(j))
        joints.push_back(j);
      for (const size_t joint : joints)
        body.rig.spine.emplace_back(
            joint, (end == 0 ? -tail_share : 1) / static_cast<float>(joints.size()));
    }
    body.extremities = {tips[1]};
    const Vec3 a = glm::conjugate(body.front) * box_.min;
    const Vec3 b = glm::conjugate(body.front) * box_.max;
    body.ends = {-std::min(a.z, b.z), std::max(a.z, b.z)};
    body.half_width = std::abs(a.x - b.x) / 2;
  }

  [[noreturn]] void refuse(const char* why) const {
    throw Error(character_.name + ": locomotion needs legs, but it is no humanoid, and " + why);
  }

 private:
  /// The joints from a fork of the skeleton down to the lowest end that is under it.
  struct Chain {
    std::vector<size_t> joints;
    bool is_low = false;
    bool is_small = false;
    std::optional<size_t> loose_foot;
  };

  Vec3 at(size_t joint) const { return skin_.at(joint); }
  float height_of(float y) const { return (y - box_.min.y) / box_.extent().y; }
  std::optional<size_t> parent(size_t joint) const {
    const int index = skeleton_.parents()[joint];
    return index == no_parent ? std::nullopt : std::optional<size_t>(index);
  }
  bool is_small(size_t top) const {
    for (size_t j = top; j < skeleton_.branch_end(top); ++j) {
      if (skeleton_.carries(top, j) &&
          glm::distance(at(top), at(j)) > max_foot_size * box_.extent().y)
        return false;
    }
    return true;
  }

  void add_chain(size_t end) {
    std::vector<size_t> joints{end};
    for (auto up = parent(end); up && (children_[*up] == 1 || is_small(*up)); up = parent(*up))
      joints.insert(joints.begin(), *up);
    const size_t top = joints[0];
    Chain& chain = chains_[top];
    if (!skeleton_.joints()[top].bone ||
        (!chain.joints.empty() && at(chain.joints.back()).y <= at(end).y))
      return;
    const float lowest = height_of(std::min(at(end).y, skin_.under(top).min.y));
    chain = {std::move(joints), lowest < max_tip_height,
             is_small(top) && height_of(at(top).y) - lowest < max_foot_size};
  }

  /// A rig that was posed by IK may keep its feet apart from its legs, which end where they start.
  void attach_loose_feet() {
    for (const auto& [foot, loose] : chains_) {
      if (!loose.is_low || !loose.is_small || skin_.under(foot).empty()) continue;
      Chain* nearest = nullptr;
      float gap = max_ankle_share * 2 * box_.extent().y;
      for (auto& [top, chain] : chains_) {
        if (chain.is_small || chain.joints.empty() || chain.loose_foot || skin_.under(top).empty())
          continue;
        const float own = glm::distance(at(chain.joints.back()), at(foot));
        if (own < std::exchange(gap, std::min(gap, own))) nearest = &chain;
      }
      if (nearest == nullptr) continue;
      nearest->loose_foot = foot;
      nearest->is_low = true;
    }
  }

  const Character& character_;
  const Skeleton& skeleton_;
  const RestSkin& skin_;
  std::vector<size_t> children_;
  Bounds box_;
  /// By their first joints.
  std::map<size_t, Chain> chains_;
};

}  // namespace

void find_creature(const Character& character, const RestSkin& skin, Body& body) {
  const LegFinder finder(character, skin);
  finder.add_legs({}, body);
  body.extremities = {body.rig.legs[0].joints[0]};

  // The cycle in which most feet step says which chains are legs, and which way is forward.
  std::vector<bool> stepping;
  float best = 0;
  Vec3 forward{0};
  for (ClipId clip = 0; clip < character.clips.size(); ++clip) {
    const ClipStudy study(character, body, clip);
    std::vector<bool> steps;
    steps.reserve(body.leg_count());
    for (size_t l = 0; l < body.leg_count(); ++l) steps.push_back(strides(study, body, l));
    const auto count = static_cast<float>(std::count(steps.begin(), steps.end(), true));
    const bool named =
        study.says({"walk", " run", "trot", "gallop"}) && !study.says({"back", "left", "right"});
    const float merit =
        count < 2 || study.seam > max_gait_seam ? 0 : count + (named ? float{max_legs} : 0);
    if (merit <= best) continue;
    best = merit;
    stepping = std::move(steps);
    forward = body.front * stepping_direction(study);
  }
  if (stepping.empty()) finder.refuse("in none of its clips do two feet step in a cycle");
  body.front = yaw_by(std::round(yaw_of(forward) / (pi / 2)) * (pi / 2));
  finder.add_legs(stepping, body);
  finder.add_trunk(body);
}

}  // namespace sinew::detail
