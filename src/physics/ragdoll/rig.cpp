#include "physics/ragdoll/rig.hpp"

#include <utility>

#include "physics/ragdoll/solver-inl.hpp"
#include "physics/segments.hpp"
#include "sinew/math/transform.hpp"

namespace sinew {
namespace detail {
namespace {

/// Flesh gives, so two limbs come within this share of their radii. Those that overlap at rest
/// come within the second share of their distance there.
constexpr float limb_firmness = 0.85F, resting_firmness = 0.7F;
/// The root mean square of the distances of a human's bodies from its first, in metres.
constexpr float human_spread = 0.59F;

Vec3 half_tangents(Vec3 angles) {
  for (int axis = 0; axis < 3; ++axis) {
    const auto [sine, cosine] = lanes::one::sin_cos(angles[axis] / 2);
    angles[axis] = sine / cosine;
  }
  return angles;
}

Link link_of(std::span<const RagdollBody> bodies, const RagdollBody& body) {
  const Quat to_own = glm::conjugate(body.frame);
  const auto parent = static_cast<size_t>(std::max(body.parent, 0));
  return {.parent = parent,
          .frame = glm::conjugate(bodies[parent].frame) * body.parent_frame,
          .pivot = to_own * (-0.5F * (body.from + body.to)),
          .axis = to_own * normalize_or(body.to - body.from, x_axis),
          .half_length = glm::distance(body.from, body.to) / 2,
          .radius = body.radius,
          .mass = body.mass,
          .inertia = body.inertia,
          .low = half_tangents(body.min_angles),
          .high = half_tangents(body.max_angles)};
}

}  // namespace

RagdollRig::RagdollRig(std::span<const RagdollBody> bodies) {
  // The bodies are laid out as straight as they may be.
  std::vector<Transform> spaces(bodies.size());
  std::vector<Segment> axes;
  float spread = 0;
  for (size_t b = 0; b < bodies.size(); ++b) {
    const RagdollBody& body = bodies[b];
    const Link& link = links.emplace_back(link_of(bodies, body));
    const Transform& above = spaces[link.parent];
    if (b > 0)
      spaces[b] = {
          above.translation + above.rotation * body.anchor,
          above.rotation * ragdoll_rotation(body, glm::clamp(y_axis * body.straight,
                                                             body.min_angles, body.max_angles))};
    const Affine space = to_affine(spaces[b]);
    axes.push_back({space.point(body.from), space.point(body.to)});
    const Vec3 centre = space.point((body.from + body.to) / 2.0F);
    spread += glm::dot(centre, centre) + body.radius * body.radius;
    for (size_t top = b;; top = links[top].parent) {
      const Vec3 arm = centre - spaces[top].translation;
      links[top].carried_mass += body.mass;
      links[top].carried_inertia += body.inertia + body.mass * glm::dot(arm, arm);
      if (top == 0) break;
    }
    for (size_t other = 0; other < b; ++other) {
      const auto apart =
          static_cast<float>(std::sqrt(bridge(axes[other], axes[b]).squared_length()));
      if (other != link.parent)
        pairs.push_back({other, b,
                         std::min(limb_firmness * (body.radius + bodies[other].radius),
                                  resting_firmness * apart)});
    }
  }
  std::vector<size_t> level{0};
  while (!level.empty()) {
    const std::vector<size_t> above = std::exchange(level, {});
    for (size_t b = 1; b < links.size(); ++b) {
      if (std::find(above.begin(), above.end(), links[b].parent) != above.end()) level.push_back(b);
    }
    order.insert(order.end(), level.begin(), level.end());
  }
  size = std::sqrt(spread / static_cast<float>(bodies.size())) / human_spread;
}

void solve_one_ragdoll(const RagdollRig& rig, std::span<const RagdollJob> jobs, int substeps) {
  lanes::one::solve_ragdolls(rig, jobs, substeps);
}

Vec3 tangents_of(Quat relative) {
  return to_vec3(lanes::one::tangents_of(short_way(lanes::one::splat(relative))));
}

Quat from_tangents(Vec3 tangents) {
  return to_quat(normalize(lanes::one::from_tangents(lanes::one::splat(tangents))));
}

}  // namespace detail

Vec3 ragdoll_angles(const RagdollBody& body, Quat parent_rotation, Quat rotation) {
  Vec3 angles = detail::tangents_of(glm::conjugate(parent_rotation * body.parent_frame) * rotation *
                                    body.frame);
  for (int axis = 0; axis < 3; ++axis) angles[axis] = 2 * lanes::one::atan2(angles[axis], 1);
  return angles;
}

Quat ragdoll_rotation(const RagdollBody& body, Vec3 angles) {
  return body.parent_frame * detail::from_tangents(detail::half_tangents(angles)) *
         glm::conjugate(body.frame);
}

}  // namespace sinew
