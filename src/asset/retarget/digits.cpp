// Finds fingers and toes.

#include <algorithm>
#include <cmath>

#include "asset/retarget/anatomy.hpp"
#include "runtime/sort.hpp"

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

/// What each piece of evidence adds to the score of a joint as the first of a finger's three.
namespace finger_weight {
/// For each of the three that has skin or a length, and so is no mere tip.
constexpr float real_bone = 1;
/// For each whose name has its number, from 1 at the knuckle. Thumbs often start from 0.
constexpr float numbered = 0.5F, thumb_numbered = 0.15F, named_metacarpal = -3;
/// Times the square of how far it is from its usual share of the way from the wrist to the tip.
constexpr float misplaced = -20, usual_knuckle = 0.45F, usual_thumb = 0.2F;
}  // namespace finger_weight

/// The chains on a hand that its names do not say are any one finger.
std::vector<Chain> find_unnamed_chains(const Rig& rig, Slot hand, const std::vector<Chain>& named) {
  std::vector<Chain> chains;
  for (const Slot first : rig.children(hand)) {
    const Label& label = rig.label(first);
    const auto starts = [&](const Chain& chain) {
      return !chain.empty() && rig.carries(first, chain[0]);
    };
    if (!rig.is_bone(first) || !label.plain() || label.part != Part::none ||
        std::any_of(named.begin(), named.end(), starts))
      continue;
    Chain chain = chain_under(rig, first, [&](Slot j) { return rig.is_bone(j); });
    chain.insert(chain.begin(), first);
    if (chain.size() > 1) chains.push_back(chain);
  }
  return chains;
}

/// Gives unnamed chains the places of the fingers that are missing, outward from the thumb. So a
/// mitten's one chain beside an index finger is the middle finger.
void add_unnamed_fingers(const Rig& rig, Slot hand, std::vector<Chain>& fingers) {
  std::vector<Chain> chains = find_unnamed_chains(rig, hand, fingers);
  const auto missing =
      std::count_if(fingers.begin(), fingers.end(), [](const Chain& c) { return c.empty(); });
  // One or two chains on a hand are props, unless they are called fingers.
  if (std::ssize(chains) + 5 - missing < 3)
    std::erase_if(chains, [&](const Chain& c) { return !rig.label(c[0]).has({"finger"}); });
  if (chains.empty() || std::ssize(chains) > missing) return;
  const auto way = [&](const Chain& c) {
    return normalize_or(rig.at(c.back()) - rig.at(hand), x_axis);
  };
  if (fingers[0].empty() && chains.size() > 1) {
    Vec3 along = normalize_or(rig.at(hand) - rig.at(std::max(rig.parent(hand), 0)), Vec3{0});
    for (const Chain& chain : chains) along += way(chain);
    const auto oddness = [&](const Chain& c) { return angle_of(way(c), along - way(c)); };
    const auto thumb =
        std::max_element(chains.begin(), chains.end(),
                         [&](const Chain& a, const Chain& b) { return oddness(a) < oddness(b); });
    if (oddness(*thumb) < radians(20)) return;
    fingers[0] = *thumb;
    chains.erase(thumb);
  }
  detail::stable_sort(chains, [&](const Chain& a, const Chain& b) {
    return !fingers[0].empty() &&
           angle_of(way(a), way(fingers[0])) < angle_of(way(b), way(fingers[0]));
  });
  auto chain = chains.begin();
  for (size_t f = 1; f < fingers.size() && chain != chains.end(); ++f) {
    if (fingers[f].empty()) fingers[f] = *chain++;
  }
}

/// Returns which joint of a chain is its finger's first. It may start with a metacarpal or a
/// helper, and end with one tip or several.
size_t find_knuckle(const Rig& rig, Slot wrist, const Chain& chain, bool thumb) {
  // The length of the finger from each joint on.
  std::vector<float> beyond(chain.size());
  for (size_t i = chain.size() - 1; i-- > 0;)
    beyond[i] = beyond[i + 1] + rig.distance(chain[i], chain[i + 1]);
  size_t best = 0;
  float highest = -HUGE_VALF;
  for (size_t first = 0; first == 0 || first + 3 <= chain.size(); ++first) {
    const Label& label = rig.label(chain[first]);
    const float palm = rig.distance(wrist, chain[first]);
    const float off = palm / std::max(palm + beyond[first], 1e-9F) -
                      (thumb ? finger_weight::usual_thumb : finger_weight::usual_knuckle);
    float score = finger_weight::misplaced * off * off;
    if (!thumb && label.has({"carpal", "palm", "inhand"})) score += finger_weight::named_metacarpal;
    for (size_t i = first; i < std::min(first + 3, chain.size()); ++i) {
      const bool real = rig.has_skin() ? rig.moves_skin(chain[i])
                                       : i + 1 < chain.size() && beyond[i] > beyond[i + 1];
      if (real && !rig.label(chain[i]).tip) score += finger_weight::real_bone;
      if (rig.label(chain[i]).number == i - first + 1)
        score += thumb ? finger_weight::thumb_numbered : finger_weight::numbered;
    }
    if (score > highest) best = first;
    highest = std::max(highest, score);
  }
  return best;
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
  chains.reserve(5);
  for (size_t f = 0; f < 5; ++f)
    chains.push_back(chain_under(rig, wrist, [&](Slot j) { return rig.label(j).finger == f; }));
  const auto stated = [](const Finger& finger) { return finger[0] != absent; };
  if (std::none_of(side.fingers.begin(), side.fingers.end(), stated))
    add_unnamed_fingers(rig, side.palm != absent ? side.palm : wrist, chains);
  for (size_t f = 0; f < chains.size(); ++f) {
    const Chain& chain = chains[f];
    const auto shares_joint = [&](const Finger& finger) {
      return std::find(chain.begin(), chain.end(), finger[0]) != chain.end();
    };
    if (chain.empty() || side.fingers[f][0] != absent ||
        std::any_of(side.fingers.begin(), side.fingers.end(), shares_joint))
      continue;
    const size_t first = find_knuckle(rig, wrist, chain, f == 0);
    std::copy_n(&chain[first], std::min(chain.size() - first, no_finger.size()),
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
