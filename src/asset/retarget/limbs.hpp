#pragma once

#include "asset/retarget/anatomy.hpp"
#include "runtime/sort.hpp"

/// The first step in finding a body: chains of joints that could be an arm or a leg.
///
/// A *score* adds up evidence for and against a proposal. One point is about what it takes to
/// decide between two that are otherwise alike, and a name that fits exactly is worth three.
namespace sinew::retarget {

enum class LimbKind { arm, leg };

struct LimbProposal {
  Limb joints = no_limb;
  /// In the reference pose: the three joints, estimated where one is absent, and then a point that
  /// the hand or the foot points at.
  std::array<Vec3, 4> places{};
  float score = 0;
  /// Whether a joint's name says that it is such a limb.
  bool named = false;

  float upper() const { return glm::distance(places[0], places[1]); }
  float lower() const { return glm::distance(places[1], places[2]); }
  float length() const { return upper() + lower(); }
  /// Returns the `places` in another pose of the rig.
  std::array<Vec3, 4> places_in(const Rig& rig, const ModelPose& pose) const;
};

class LimbProposer {
 public:
  explicit LimbProposer(const Rig& rig);

  /// Returns the likely limbs of a kind, best first.
  std::vector<LimbProposal> propose(LimbKind kind) const;
  /// Scores the limb that these joints would be.
  LimbProposal judge(LimbKind kind, const Limb& joints) const;

  /// The length of the longest way down from a joint, to the end of its skin.
  float reach(Slot joint) const { return reaches_[joint]; }

 private:
  float score_bone(Slot start, Slot end) const;
  float score_tree(LimbKind kind, const LimbProposal& limb) const;
  float score_skin(const Limb& joints) const;
  Vec3 estimate_end(Slot joint, Slot before) const;
  std::vector<Slot> joints_under(LimbKind kind, Slot start, size_t place) const;
  std::vector<Slot> loose_ends(LimbKind kind, Slot top, Slot middle) const;

  const Rig& rig_;
  std::vector<float> reaches_;
  /// For each joint: where that longest way ends, how many branches of any length it has, and how
  /// far the bone that ends at it ever bends from the one before, from 0 to 1.
  std::vector<Vec3> tips_;
  std::vector<int> branches_;
  std::vector<float> bends_;
};

/// Keeps the `count` best of some proposals, and of those that are `alike` only the `max_alike`
/// best, so that the variants of a wrong one do not crowd out the right one.
template <class Proposal, class Alike>
std::vector<Proposal> shortlist(std::vector<Proposal> all, size_t count, ptrdiff_t max_alike,
                                Alike alike) {
  detail::stable_sort(all, [](const Proposal& a, const Proposal& b) { return a.score > b.score; });
  std::vector<Proposal> kept;
  for (size_t i = 0; i < all.size() && kept.size() < count; ++i) {
    const auto is_alike = [&](const Proposal& other) { return alike(all[i], other); };
    if (std::count_if(kept.begin(), kept.end(), is_alike) < max_alike) kept.push_back(all[i]);
  }
  return kept;
}

/// The natural logarithm of the ratio of two lengths, either of which may be 0.
float log_ratio(float a, float b);

}  // namespace sinew::retarget
