// Joins proposed limbs into pairs and the pairs into bodies, scores each body as a whole, and takes
// the best.

#include <cmath>

#include "asset/retarget/limbs.hpp"
#include "runtime/quantile.hpp"

namespace sinew::retarget {
namespace {

/// What each piece of evidence adds to the score of a pair of limbs.
namespace pair_weight {
/// Times the log of the ratio of two bones that should be twins. The limit lets names outweigh it.
constexpr float unlike_bones = -20, max_unlike_bones = -12;
constexpr float mirrored_names = 1, unlike_joints = -2, unlike_depths = -1.5F;
/// A body may lack a limb, and then a nameless chain should not stand in for it.
constexpr float one_limb = -2, one_named = -6;
/// For each limb's length: of bones between the fork and the top beyond a collarbone's, and by
/// which the tops are too close together, as collarbones are.
constexpr float long_stem = -6, close_tops = -20;
}  // namespace pair_weight

/// Likewise for a body.
namespace body_weight {
/// For each unit by which a cosine falls short: of legs that should go away from the trunk, and of
/// shoulders that should be parallel to the hips.
constexpr float legs_astray = -50, girdles_askew = -12;
/// Names outweigh any pose, since a file may well rest in a crouch.
constexpr float max_named_astray = -6;
/// Times the log of how far the trunk is too short or too long. Of two pairs that could be arms,
/// the farther is hair.
constexpr float odd_trunk = -10, far_arms = -2;
constexpr float has_neck = 3, upright = 2;
/// For which side is the left. Some rigs name their sides as the artist saw them from the front,
/// and some knees bend backward, so only the toes can outweigh the names.
constexpr float named_sides = 2, toes_forward = 2.6F, knees_forward = 2.4F, faces_z = 0.5F;
/// A body scores more than the first, and is doubtful under the second. A plain rig scores 90.
constexpr float no_body = 12, sure_body = 30;
}  // namespace body_weight

/// In a limb's length, for arms and for legs.
constexpr std::array max_stem{0.35F, 0.2F};
constexpr std::array min_top_gap{0.3F, 0.1F};
/// From the hips to the shoulders, in legs.
constexpr float min_trunk = 0.3F, max_trunk = 2.5F;

/// A pair of limbs in one pose.
struct Girdle {
  Vec3 middle{0};
  /// The unit vector from the second limb's top to the first's, and the mean of those along them.
  Vec3 across{0};
  Vec3 along{0};
  /// From -1 to 1, as its middle joints and its ends bend like the knees and the feet of a body
  /// whose left is the first limb.
  float knees = 0;
  float toes = 0;
};

Girdle measure_girdle(const std::array<std::array<Vec3, 4>, 2>& limbs) {
  Girdle girdle{(limbs[0][0] + limbs[1][0]) / 2.0F,
                normalize_or(limbs[0][0] - limbs[1][0], Vec3{0})};
  for (const auto& [hip, knee, ankle, toes] : limbs) {
    const Vec3 shin = normalize_or(ankle - knee, Vec3{0});
    const float length = std::max(glm::distance(hip, knee) + glm::distance(knee, ankle), 1e-9F);
    const float bend = glm::dot(glm::cross(normalize_or(knee - hip, Vec3{0}), shin), girdle.across);
    const float ahead = glm::dot(glm::cross(toes - ankle, shin), girdle.across) / length;
    girdle.along += normalize_or(ankle - hip, Vec3{0}) / 2.0F;
    // A bend of 20 degrees is plain to see, and so are toes a tenth of a leg long.
    girdle.knees += std::clamp(3 * bend, -1.0F, 1.0F) / 2;
    girdle.toes += std::clamp(10 * ahead, -1.0F, 1.0F) / 2;
  }
  return girdle;
}

struct PairProposal {
  /// The second may be missing, and then the first is named.
  std::array<LimbProposal, 2> limbs;
  float score = 0;
  /// The lowest joint that carries both.
  Slot fork = absent;
  /// In the reference pose, and then in each pose of the rig's motion.
  std::vector<Girdle> poses;

  Slot top(size_t limb) const { return limbs[limb].joints[0]; }
  bool whole() const { return top(1) != absent; }
};

struct BodyProposal {
  const PairProposal* arms = nullptr;
  const PairProposal* legs = nullptr;
  /// Which limb of each is the left one.
  std::array<size_t, 2> lefts{};
  float score = 0;
};

class BodyFinder {
 public:
  explicit BodyFinder(const Rig& rig) : rig_(rig), limbs_(rig) {}

  void run(Anatomy& body) const {
    const std::vector<PairProposal> arms = propose_pairs(LimbKind::arm, body.limb(0), body.limb(1));
    const std::vector<PairProposal> legs = propose_pairs(LimbKind::leg, body.limb(2), body.limb(3));
    const bool stated = body.limb_count() > 0;
    BodyProposal best{.score = stated ? -HUGE_VALF : body_weight::no_body};
    const auto consider = [&](const BodyProposal& proposal) {
      if (proposal.score > best.score) best = proposal;
    };
    for (const PairProposal& upper : arms) {
      if (upper.limbs[0].named || stated)
        consider({&upper, nullptr, {named_left(upper).value_or(0)}, upper.score});
      for (const PairProposal& lower : legs) consider(judge_body(upper, lower));
    }
    body.doubtful = !stated && best.score < body_weight::sure_body;
    for (size_t first = 0; first < 4; first += 2) {
      const PairProposal* const pair = first == 0 ? best.arms : best.legs;
      // A stated limb is the first of its pair, and keeps its side.
      const size_t left = body.limb(first)[0] != absent       ? 0
                          : body.limb(first + 1)[0] != absent ? 1
                                                              : best.lefts[first / 2];
      for (size_t s = 0; s < 2 && pair != nullptr; ++s)
        body.limb(first + s) = pair->limbs[s ^ left].joints;
    }
  }

 private:
  std::optional<size_t> side_of(const LimbProposal& limb) const {
    for (const Slot joint : limb.joints) {
      if (joint != absent && rig_.label(joint).side) return rig_.label(joint).side;
    }
    return std::nullopt;
  }
  /// Which limb of a pair is the left one, if names say.
  std::optional<size_t> named_left(const PairProposal& pair) const {
    return side_of(pair.limbs[0]);
  }

  bool overlap(const LimbProposal& a, const LimbProposal& b) const {
    return rig_.carries(a.joints[0], b.joints[0]) || rig_.carries(b.joints[0], a.joints[0]) ||
           (a.joints[2] != absent && a.joints[2] == b.joints[2]);
  }

  /// The length and the number of the bones that lead from a fork's child to a limb's top.
  std::pair<float, int> stem(Slot fork, Slot top) const {
    std::pair<float, int> stem{0, 0};
    for (Slot j = top; rig_.parent(j) != fork; j = rig_.parent(j))
      stem = {stem.first + rig_.distance(j, rig_.parent(j)), stem.second + 1};
    return stem;
  }

  PairProposal judge_pair(LimbKind kind, const LimbProposal& a, const LimbProposal& b) const {
    PairProposal pair{{a, b}, a.score + b.score, rig_.fork(a.joints[0], b.joints[0])};
    const float length = (a.length() + b.length()) / 2;
    const float unlike =
        std::abs(log_ratio(a.upper(), b.upper())) + std::abs(log_ratio(a.lower(), b.lower()));
    pair.score += std::max(pair_weight::unlike_bones * unlike,
                           pair_weight::max_unlike_bones * (a.named && b.named ? 0.5F : 2));
    if (a.named != b.named) pair.score += pair_weight::one_named;
    for (size_t i = 0; i < 3; ++i) {
      if ((a.joints[i] == absent) != (b.joints[i] == absent))
        pair.score += pair_weight::unlike_joints;
      if (a.joints[i] != absent && b.joints[i] != absent &&
          rig_.label(a.joints[i]).words == rig_.label(b.joints[i]).words &&
          rig_.label(a.joints[i]).side != rig_.label(b.joints[i]).side)
        pair.score += pair_weight::mirrored_names / 3;
    }
    const auto [stem_a, depth_a] = stem(pair.fork, a.joints[0]);
    const auto [stem_b, depth_b] = stem(pair.fork, b.joints[0]);
    const auto index = static_cast<size_t>(kind);
    pair.score +=
        (depth_a != depth_b ? pair_weight::unlike_depths : 0) +
        pair_weight::long_stem *
            std::clamp(std::max(stem_a, stem_b) / length - max_stem[index], 0.0F, 1.0F) +
        pair_weight::close_tops *
            std::max(min_top_gap[index] - glm::distance(a.places[0], b.places[0]) / length, 0.0F);
    return pair;
  }

  /// Each limb that is stated is in every pair, and first.
  std::vector<PairProposal> propose_pairs(LimbKind kind, const Limb& left,
                                          const Limb& right) const {
    constexpr size_t max_pairs = 24;
    constexpr ptrdiff_t max_alike = 6;
    const bool both_stated = left[0] != absent && right[0] != absent;
    const std::vector<LimbProposal> seconds =
        both_stated ? std::vector{limbs_.judge(kind, right)} : limbs_.propose(kind);
    const Limb& stated = left[0] != absent ? left : right;
    const std::vector<LimbProposal> firsts =
        stated[0] != absent ? std::vector{limbs_.judge(kind, stated)} : seconds;
    std::vector<PairProposal> pairs;
    for (size_t i = 0; i < firsts.size(); ++i) {
      const LimbProposal& a = firsts[i];
      if (!both_stated && (stated[0] != absent || (a.named && side_of(a))))
        pairs.push_back(
            {{a}, a.score + pair_weight::one_limb, rig_.centre_above(rig_.parent(a.joints[0]))});
      for (size_t k = stated[0] != absent ? 0 : i + 1; k < seconds.size(); ++k) {
        const LimbProposal& b = seconds[k];
        if (!overlap(a, b) && (both_stated || !side_of(a) || side_of(a) != side_of(b)))
          pairs.push_back(judge_pair(kind, a, b));
      }
    }
    pairs = shortlist(std::move(pairs), max_pairs, max_alike,
                      [&](const PairProposal& a, const PairProposal& b) {
                        return overlap(a.limbs[0], b.limbs[0]) || overlap(a.limbs[0], b.limbs[1]);
                      });
    for (PairProposal& pair : pairs) follow(pair);
    return pairs;
  }

  /// Fills in a pair's `poses`.
  void follow(PairProposal& pair) const {
    const size_t count = pair.whole() ? 2 : 1;
    std::array places{pair.limbs[0].places, pair.limbs[count - 1].places};
    pair.poses.push_back(measure_girdle(places));
    for (const ModelPose& pose : rig_.motion()) {
      for (size_t l = 0; l < 2; ++l) places[l] = pair.limbs[l % count].places_in(rig_, pose);
      pair.poses.push_back(measure_girdle(places));
    }
  }

  /// The usual value of something that is measured in each pose. A skin is bound in a pose of the
  /// body. With no skin the rest pose may be anything, and the clips are a better guide.
  template <class Measure>
  float usual(Measure measure) const {
    if (rig_.has_skin() || rig_.motion().empty()) return measure(0);
    std::vector<float> values;
    values.reserve(rig_.motion().size());
    for (size_t p = 0; p < rig_.motion().size(); ++p) values.push_back(measure(p + 1));
    return detail::quantile(std::move(values), 0.5F);
  }

  float score_posture(const PairProposal& arms, const PairProposal& legs) const {
    const auto up = [&](size_t p) {
      return normalize_or(arms.poses[p].middle - legs.poses[p].middle, y_axis);
    };
    const auto astray = [&](size_t p) {
      const Girdle& upper = arms.poses[p];
      const Girdle& lower = legs.poses[p];
      const float parallel =
          arms.whole() && legs.whole() ? std::abs(glm::dot(upper.across, lower.across)) : 1;
      return body_weight::legs_astray * std::max(0.85F + glm::dot(lower.along, up(p)), 0.0F) +
             body_weight::girdles_askew * std::max(0.85F - parallel, 0.0F) +
             body_weight::upright * up(p).y;
    };
    const float leg = legs.limbs[0].length();
    const float trunk =
        usual([&](size_t p) { return glm::distance(arms.poses[p].middle, legs.poses[p].middle); }) /
        leg;
    const float odd = std::abs(log_ratio(trunk, std::clamp(trunk, min_trunk, max_trunk)));
    const float score = std::max(astray(0), usual(astray)) + body_weight::odd_trunk * odd;
    const bool named = arms.limbs[0].named && legs.limbs[0].named;
    return (named ? std::max(score, body_weight::max_named_astray) : score) +
           body_weight::far_arms * std::min(trunk, max_trunk);
  }

  bool has_neck(const PairProposal& arms, const PairProposal& legs) const {
    if (arms.fork == absent) return false;
    const std::vector<Slot>& children = rig_.children(arms.fork);
    return std::any_of(children.begin(), children.end(), [&](Slot j) {
      return !rig_.carries(j, arms.top(0)) && !rig_.carries(j, arms.top(1)) &&
             !rig_.carries(j, legs.top(0)) && !rig_.carries(j, legs.top(1)) &&
             limbs_.reach(j) > 0.1F * arms.limbs[0].length();
    });
  }

  /// Positive if the first of the legs is the left one.
  float score_sides(const PairProposal& arms, const PairProposal& legs) const {
    const auto forward = [&](size_t p) {
      const Girdle& girdle = legs.poses[p];
      const Vec3 facing =
          glm::cross(girdle.across, normalize_or(arms.poses[p].middle - girdle.middle, y_axis));
      // With Z up, it is -Y that most characters face.
      return body_weight::toes_forward * girdle.toes +
             body_weight::faces_z * (facing.z - facing.y + facing.x / 2);
    };
    // Clips show which way a knee bends. At rest its slight bend may be a misplaced joint.
    float knees = rig_.motion().empty() ? legs.poses[0].knees / 2 : 0;
    for (const Girdle& girdle : std::span(legs.poses).subspan(1))
      knees += girdle.knees / static_cast<float>(rig_.motion().size());
    const std::optional<size_t> named = named_left(legs);
    return usual(forward) + body_weight::knees_forward * knees +
           (!named        ? 0
            : *named == 0 ? body_weight::named_sides
                          : -body_weight::named_sides);
  }

  BodyProposal judge_body(const PairProposal& arms, const PairProposal& legs) const {
    for (size_t l = 0; l < 4; ++l) {
      if (overlap(arms.limbs[l / 2], legs.limbs[l % 2])) return {.score = -HUGE_VALF};
    }
    const float sides = score_sides(arms, legs);
    const size_t left_leg = sides < 0 ? 1 : 0;
    // The arms go with the legs: by their names or, if either has none, by where they are.
    const float parallel =
        usual([&](size_t p) { return glm::dot(arms.poses[p].across, legs.poses[p].across); });
    const bool crossed =
        named_left(arms) && named_left(legs) ? named_left(arms) != named_left(legs) : parallel < 0;
    return {&arms,
            &legs,
            {left_leg ^ (crossed ? 1U : 0U), left_leg},
            arms.score + legs.score + score_posture(arms, legs) + std::abs(sides) +
                (has_neck(arms, legs) ? body_weight::has_neck : 0)};
  }

  const Rig& rig_;
  LimbProposer limbs_;
};

}  // namespace

void find_limbs(const Rig& rig, Anatomy& body) {
  if (body.limb_count() < 4) BodyFinder(rig).run(body);
}

}  // namespace sinew::retarget
