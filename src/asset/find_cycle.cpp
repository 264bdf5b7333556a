// Finds the stretch of a take that loops best.

#include <algorithm>
#include <cmath>

#include "runtime/sort.hpp"
#include "sinew/asset/edit.hpp"
#include "sinew/math/rotation.hpp"
#include "sinew/runtime/hierarchy.hpp"

namespace sinew {
namespace {

/// For each frame, where the bones are from the one that carries most of them, with its heading
/// taken out.
std::vector<std::vector<Vec3>> local_shapes(const Skeleton& skeleton, const Take& take,
                                            size_t count, float rate) {
  std::vector<size_t> carried(skeleton.size(), 1);
  for (size_t j = skeleton.size(); j-- > 0;) {
    if (skeleton.parents()[j] != no_parent) carried[skeleton.parents()[j]] += carried[j];
  }
  size_t centre = 0;
  for (size_t j = 0; j < skeleton.size(); ++j)
    centre = 4 * carried[j] > 3 * skeleton.size() ? j : centre;
  const Quat first =
      to_transform(to_model(skeleton, evaluate(skeleton, take, 0)).joints[centre]).rotation;
  // Fingers would outvote the legs.
  const ModelPose rest = to_model(skeleton, skeleton.rest_pose());
  const auto length = [&](size_t j) {
    return skeleton.parents()[j] == no_parent || !skeleton.carries(centre, j) || j == centre
               ? 0
               : glm::distance(rest.joints[j].translation(),
                               rest.joints[skeleton.parents()[j]].translation());
  };
  std::vector<size_t> marks(skeleton.size());
  for (size_t j = 0; j < marks.size(); ++j) marks[j] = j;
  detail::stable_sort(marks, [&](size_t a, size_t b) { return length(a) > length(b); });
  marks.resize(std::min<size_t>(marks.size(), 16));

  std::vector<std::vector<Vec3>> shapes(count);
  for (size_t f = 0; f < count; ++f) {
    const ModelPose pose =
        to_model(skeleton, evaluate(skeleton, take, static_cast<float>(f) / rate));
    const Transform at = to_transform(pose.joints[centre]);
    const Quat back = axis_angle(y_axis, -twist_angle(at.rotation * glm::conjugate(first), y_axis));
    for (const size_t j : marks)
      shapes[f].push_back(
          back * (pose.joints[j].translation() - Vec3{at.translation.x, 0, at.translation.z}));
  }
  return shapes;
}

}  // namespace

std::optional<Cycle> find_cycle(const Skeleton& skeleton, const Take& take) {
  constexpr size_t max_frames = 20'000;
  // On the take's own frames, so that the cut needs no keys between them.
  const float rate = frame_rate_of(take) / std::ceil(frame_rate_of(take) / 60);
  const size_t count =
      std::min(static_cast<size_t>(std::min(take.duration * rate + 1.01F, 1e9F)), max_frames);
  if (skeleton.size() == 0 || rate < 5) return std::nullopt;
  const std::vector<std::vector<Vec3>> shapes = local_shapes(skeleton, take, count, rate);
  const auto gap = [&](size_t a, size_t b) {
    float sum = 0;
    for (size_t m = 0; m < shapes[a].size(); ++m) sum += glm::distance(shapes[a][m], shapes[b][m]);
    return sum;
  };
  // The ends must still be alike a moment later, which is to say in velocity.
  const auto ahead = static_cast<size_t>(std::ceil(rate / 15));
  const auto frames = [&](float seconds) { return static_cast<size_t>(seconds * rate); };
  float liveliest = 0;
  for (size_t a = 0; a + frames(0.3F) < count; ++a)
    liveliest = std::max(liveliest, gap(a, a + frames(0.3F)));
  std::optional<Cycle> best;
  float best_cost = HUGE_VALF;
  for (size_t a = 0; a < count; ++a) {
    float farthest = 0;
    for (size_t b = a + 1; b + ahead < count && b - a <= frames(4); ++b) {
      const float own = gap(a, b);
      farthest = std::max(farthest, own);
      // A pause has like ends too, and is no cycle.
      if (b - a < frames(0.3F) || !(farthest > 0.3F * liveliest) || own >= best_cost * farthest)
        continue;
      const float mismatch = (own + gap(a + ahead, b + ahead)) / (2 * farthest);
      // Two strides meet as well as one does.
      const float cost = (mismatch + 0.03F) * (1 + static_cast<float>(b - a) / rate);
      if (cost >= best_cost) continue;
      best_cost = cost;
      best = Cycle{{static_cast<float>(a) / rate, static_cast<float>(b) / rate}, mismatch};
    }
  }
  return best;
}

}  // namespace sinew
