#pragma once

#include "sinew/math/transform.hpp"

namespace sinew {

/// A perspective camera. It looks along its own -Z, with +Y up.
struct Camera {
  Vec3 position{0, 1, 5};
  Quat rotation = no_rotation;
  /// From the bottom of the picture to the top, in radians.
  float field_of_view = radians(35);
  /// The nearest and farthest that it sees, in metres.
  float near_plane = 0.1F;
  float far_plane = 1000;
};

/// The rotation of a camera at `eye` that looks at `target` and stays level. Looking straight down,
/// the top of the picture is toward -Z; straight up, toward +Z.
Quat look_at(Vec3 eye, Vec3 target);

/// A camera that circles a subject.
struct Orbit {
  /// Radians from the subject's front toward its left.
  float azimuth = radians(35);
  /// Radians above the level.
  float elevation = radians(10);
  /// At 1 the subject just fills the picture; at 2 it is twice as close.
  float zoom = 1;

  /// Looks at a subject that is within `radius` of the vertical through `centre`, and reaches
  /// `half_height` above and below it, for a picture `aspect` times as wide as high.
  Camera frame(Vec3 centre, float radius, float half_height, float aspect) const;
};

}  // namespace sinew
