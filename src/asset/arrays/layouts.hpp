#pragma once

#include "sinew/asset/arrays.hpp"

/// The standard body, and which of its points each layout has.
namespace sinew::arrays {

/// A joint or a landmark of a person who stands on the floor in a T pose, and faces +Z. The joints
/// are placed as SMPL's convention has them, so that its rotations mean the same here.
struct Point {
  std::string name;
  /// An earlier point, or `no_parent`.
  int parent = no_parent;
  Vec3 place{0};
  std::optional<Role> role;
};

std::span<const Point> standard_body();
/// Returns the index of the point of that name, which must be there.
size_t point_named(std::string_view name);
/// The first points are SMPL's joints without its hands, in its order.
inline constexpr size_t body_points = 22;
/// SMPL's `trans` moves its model's origin, which is this far from the pelvis and does not turn.
inline constexpr Vec3 pelvis_from_origin{0, -0.22F, 0.03F};

/// Returns the standard body's point for each of a layout's joints.
std::vector<size_t> points_of(ArrayLayout layout);
inline bool has_rotations(ArrayLayout layout) { return layout >= ArrayLayout::smpl; }
/// The frames a second of the datasets that use a layout, for files that do not say.
float usual_frame_rate(ArrayLayout layout);

/// Returns those points as a rig with its roles, and with no take. A point whose parent is not
/// among them hangs on the nearest that is.
Asset standard_rig(std::span<const size_t> points, float scale = 1);

}  // namespace sinew::arrays
