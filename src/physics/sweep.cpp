#include "sinew/physics/sweep.hpp"

#include <algorithm>
#include <stdexcept>

#include "physics/segments.hpp"

namespace sinew {
namespace {

using detail::Segment;
using Point = WorldPoint;

Segment at(const Sweep& sweep, double fraction) {
  return {glm::mix(Point{sweep.from.a}, Point{sweep.to.a}, fraction),
          glm::mix(Point{sweep.from.b}, Point{sweep.to.b}, fraction)};
}

/// The fastest that any point of it goes along `way`, in lengths a step.
double speed_along(const Sweep& sweep, Point way) {
  return std::max(glm::dot(Point{sweep.to.a} - Point{sweep.from.a}, way),
                  glm::dot(Point{sweep.to.b} - Point{sweep.from.b}, way));
}

}  // namespace

Capsule JointVolume::place(std::span<const Affine> joints, const Affine& placement) const {
  if (joint >= joints.size() || to_joint >= joints.size())
    throw std::invalid_argument("the pose has no such joint");
  const auto end = [&](size_t index, Vec3 shift) {
    const Transform frame = to_transform(joints[index]);
    return placement.point(frame.translation + frame.rotation * shift);
  };
  return {end(joint, offset), end(to_joint, to_offset), radius * placement.largest_scale()};
}

// Conservative advancement. The plane between the nearest points keeps the two apart until their
// fastest ends can have crossed the gap, so time can safely jump that far.
std::optional<Contact> first_contact(const Sweep& mover, const Sweep& target) {
  constexpr double touching = 1e-5;
  constexpr int max_jumps = 4096;
  const double growth =
      double{mover.to.radius} - mover.from.radius + target.to.radius - target.from.radius;
  double fraction = 0;
  for (int jump = 0; jump < max_jumps && fraction <= 1; ++jump) {
    const auto [near, far] = bridge(at(mover, fraction), at(target, fraction));
    const double distance = glm::distance(near, far);
    const double reach = mover.from.radius + (mover.to.radius - mover.from.radius) * fraction;
    const double both = double{mover.from.radius} + target.from.radius + growth * fraction;
    if (distance - both <= touching)
      return Contact{static_cast<float>(fraction),
                     glm::mix(near, far, detail::clamped_ratio(reach, both))};
    const Point way = (far - near) / distance;
    const double closing = speed_along(mover, way) + speed_along(target, -way) + growth;
    if (!(closing > 0)) break;
    fraction += (distance - both) / closing;
  }
  return std::nullopt;
}

std::optional<Contact> first_contact(const Sweep& mover, std::span<const Sweep> targets) {
  std::optional<Contact> first;
  for (size_t i = 0; i < targets.size(); ++i) {
    const std::optional<Contact> contact = first_contact(mover, targets[i]);
    if (contact && (!first || contact->fraction < first->fraction))
      first = {contact->fraction, contact->point, i};
  }
  return first;
}

}  // namespace sinew
