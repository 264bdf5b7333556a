#pragma once

#include "sinew/math/vector.hpp"

/// Ways to make a rotation. All give the same bits on every platform.
namespace sinew {

/// Counter-clockwise, seen from the tip of the unit vector `axis`.
Quat axis_angle(Vec3 axis, float radians);

/// The fixed axes, in the order in which they are turned about: `xyz` is Rz * Ry * Rx.
enum class EulerOrder { xyz, xzy, yzx, yxz, zxy, zyx };

/// `radians` holds the angles about X, Y and Z, whatever the order.
Quat from_euler(Vec3 radians, EulerOrder order = EulerOrder::xyz);

/// The rotation that takes X, Y and Z to these orthonormal, right-handed axes.
Quat from_axes(Vec3 x, Vec3 y, Vec3 z);

/// The smallest rotation that takes one unit vector to another.
Quat rotation_between(Vec3 from, Vec3 to);

/// Turns at a steady speed, the short way.
Quat slerp(Quat from, Quat to, float fraction);

/// The angle of the short way from one rotation to the other, 0 to pi.
float angle_between(Quat a, Quat b);

/// How far a rotation turns about the unit vector `axis`, whatever else it does: -pi to pi.
float twist_angle(Quat rotation, Vec3 axis);

/// The turn about the unit vector `axis` that takes one vector to the side of another: -pi to pi.
float angle_about(Vec3 axis, Vec3 from, Vec3 to);

}  // namespace sinew
