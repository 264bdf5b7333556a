#pragma once

#include "sinew/math/vector.hpp"

/// Functions that make and measure rotations. All give the same bits on every platform.
namespace SINEW_EXPORT sinew {

/// Returns a rotation about the unit vector `axis`, counter-clockwise when seen from its tip.
Quat axis_angle(Vec3 axis, float radians);

/// The order of Euler angles. The letters are the fixed axes in the order in which they are turned
/// about: `xyz` is Rz * Ry * Rx.
enum class EulerOrder { xyz, xzy, yzx, yxz, zxy, zyx };

/// Returns the rotation of three Euler angles. `radians` holds those about X, Y and Z, whatever the
/// order.
Quat from_euler(Vec3 radians, EulerOrder order = EulerOrder::xyz);

/// Returns the rotation that takes X, Y and Z to these orthonormal, right-handed axes.
Quat from_axes(Vec3 x, Vec3 y, Vec3 z);

/// Returns the smallest rotation that takes one unit vector to another.
Quat rotation_between(Vec3 from, Vec3 to);

/// Interpolates between two rotations at a steady speed, the short way.
Quat slerp(Quat from, Quat to, float fraction);

/// Returns the angle of the short way from one rotation to the other, from 0 to pi.
float angle_between(Quat a, Quat b);

/// Returns the axis of a rotation times its angle in radians, the short way.
Vec3 rotation_vector(Quat rotation);

/// Returns how far a rotation turns about the unit vector `axis`, whatever else it does, from -pi
/// to pi.
float twist_angle(Quat rotation, Vec3 axis);

/// Returns the angle about the unit vector `axis` that takes one vector to the side of another,
/// from -pi to pi.
float angle_about(Vec3 axis, Vec3 from, Vec3 to);

}  // namespace sinew
