#pragma once

#include "sinew/math/transform.hpp"

namespace SINEW_EXPORT sinew {

/// A perspective camera. It looks along its own -Z, with +Y up.
struct Camera {
  Vec3 position{0, 1, 5};
  Quat rotation = no_rotation;
  /// The vertical field of view, in radians.
  float field_of_view = radians(35);
  /// The distances of the near and far clipping planes, in metres.
  float near_plane = 0.1F;
  float far_plane = 1000;
};

/// Returns the rotation of a camera at `eye` that looks at `target` with no roll. Looking straight
/// down, the top of the picture is toward -Z; straight up, it is toward +Z.
Quat look_at(Vec3 eye, Vec3 target);

/// A camera that circles a subject.
struct Orbit {
  /// The angle round the subject, in radians from its front toward its left.
  float azimuth = radians(35);
  /// The angle above the horizontal, in radians.
  float elevation = radians(10);
  /// The magnification. At 1 the subject just fills the picture, and at 2 the camera is twice as
  /// close.
  float zoom = 1;

  /// Returns a camera that frames a subject in a picture `aspect` times as wide as high. The
  /// subject is within `radius` of the vertical through `centre`, and reaches `half_height` above
  /// and below it.
  Camera frame(Vec3 centre, float radius, float half_height, float aspect) const;
};

}  // namespace sinew
