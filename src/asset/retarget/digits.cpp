// Finds fingers and toes.

#include <algorithm>

#include "asset/retarget/anatomy.hpp"

namespace sinew::retarget {
namespace {

using Chain = std::vector<Slot>;

/// A joint's descendants that fit, each under the one before, and then the tip of the last.
template <class Fits>
Chain chain_under(const Rig& rig, Slot top, Fits fits) {
  Chain chain;
  for (Slot j = top + 1; j < rig.size(); ++j) {
    const Label& label = rig.label(j);
    const bool tip = !chain.empty() && rig.parent(j) == chain.back() && label.tip;
    if (!label.twist && !label.halfway && !label.control &&
        rig.carries(chain.empty() ? top : chain.back(), j) && (tip || fits(j)))
      chain.push_back(j);
  }
  return chain;
}

/// The fingers of a hand whose names do not tell them apart, from the thumb on. The thumb's place
/// is empty if there is none.
std::vector<Chain> find_fingers_by_shape(const Rig& rig, Slot hand) {
  std::vector<Chain> chains;
  for (const Slot first : rig.children(hand)) {
    if (!rig.is_bone(first) || !rig.label(first).plain()) continue;
    Chain chain = chain_under(rig, first, [&](Slot j) { return rig.is_bone(j); });
    chain.insert(chain.begin(), first);
    if (chain.size() > 1) chains.push_back(chain);
  }
  if (chains.size() < 3 || chains.size() > 5) return {};
  const auto way = [&](const Chain& c) {
    return normalize_or(rig.at(c.back()) - rig.at(hand), x_axis);
  };
  Vec3 along{0};
  for (const Chain& chain : chains) along += way(chain);
  const auto oddness = [&](const Chain& c) {
    return rig.label(c[0]).finger == 0U ? pi : angle_of(way(c), along - way(c));
  };
  const Chain thumb =
      *std::max_element(chains.begin(), chains.end(),
                        [&](const Chain& a, const Chain& b) { return oddness(a) < oddness(b); });
  if (oddness(thumb) < radians(20)) return {};
  std::stable_sort(chains.begin(), chains.end(), [&](const Chain& a, const Chain& b) {
    return angle_of(way(a), way(thumb)) < angle_of(way(b), way(thumb));
  });
  return chains;
}

void find_fingers(const Rig& rig, Anatomy::Side& side) {
  // On a rig with no wrist, the fingers hang on the forearm.
  const Slot wrist = side.arm[2] != absent ? side.arm[2] : side.arm[1];
  if (wrist == absent) return;
  for (const Slot child : rig.children(wrist)) {
    if (wrist == side.arm[2] && rig.is_bone(child) && rig.label(child).plain() &&
        rig.label(child).part == Part::hand && rig.label(wrist).has({"wrist"}))
      side.palm = child;
  }
  std::vector<Chain> chains;
  for (size_t f = 0; f < 5; ++f)
    chains.push_back(chain_under(rig, wrist, [&](Slot j) { return rig.label(j).finger == f; }));
  const auto stated = [](const Finger& finger) { return finger[0] != absent; };
  if (std::none_of(side.fingers.begin(), side.fingers.end(), stated) &&
      std::all_of(chains.begin() + 1, chains.end(), [](const Chain& c) { return c.empty(); })) {
    std::vector<Chain> shaped = find_fingers_by_shape(rig, side.palm != absent ? side.palm : wrist);
    if (!shaped.empty()) chains = std::move(shaped);
  }
  for (size_t f = 0; f < chains.size(); ++f) {
    Chain& chain = chains[f];
    const auto shares_joint = [&](const Finger& finger) {
      return std::find(chain.begin(), chain.end(), finger[0]) != chain.end();
    };
    if (side.fingers[f][0] != absent ||
        std::any_of(side.fingers.begin(), side.fingers.end(), shares_joint))
      continue;
    if (chain.size() > no_finger.size()) chain.erase(chain.begin(), chain.end() - no_finger.size());
    // A metacarpal starts nearer to the wrist than to the knuckle.
    if (f > 0 && chain.size() > 3 && !rig.label(chain[3]).tip &&
        rig.distance(wrist, chain[0]) < rig.distance(chain[0], chain[1]))
      chain.erase(chain.begin());
    std::copy_n(chain.begin(), std::min(chain.size(), side.fingers[f].size()),
                side.fingers[f].begin());
  }
}

void find_toes(const Rig& rig, Anatomy::Side& side) {
  const Slot ankle = side.leg[2];
  if (ankle == absent) return;
  const float shin = rig.distance(side.leg[side.leg[1] != absent ? 1 : 0], ankle);
  const auto away = [&](Slot j) { return rig.distance(j, ankle) > 0.15F * shin; };
  Chain toes =
      chain_under(rig, ankle, [&](Slot j) { return away(j) && rig.label(j).part == Part::toe; });
  if (toes.empty()) {
    toes = chain_under(rig, ankle, [&](Slot j) {
      return away(j) && (rig.is_bone(j) || rig.label(j).tip) && !rig.label(j).has({"heel"});
    });
  }
  if (side.toe != absent) {
    toes = chain_under(rig, side.toe, away);
    toes.insert(toes.begin(), side.toe);
  }
  if (toes.empty()) return;
  if (rig.label(toes[0]).tip && away(rig.parent(toes[0])))
    toes.insert(toes.begin(), rig.parent(toes[0]));
  (rig.label(toes[0]).tip ? side.toe_tip : side.toe) = toes[0];
  if (side.toe != absent && toes.size() > 1) side.toe_tip = toes[1];
}

}  // namespace

void find_digits(const Rig& rig, Anatomy::Side& side) {
  find_fingers(rig, side);
  find_toes(rig, side);
}

}  // namespace sinew::retarget
