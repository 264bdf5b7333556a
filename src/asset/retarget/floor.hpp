#pragma once

#include "asset/retarget/followers.hpp"

namespace sinew::retarget {

/// The heights of the lowest points of a body's parts, other than its feet.
struct Clearance {
  /// The pelvis, the thighs and the knees.
  float lower = 0;
  /// The spine, the neck and the head.
  float upper = 0;
  float hands = 0;
};

/// The outline of a humanoid, as far as a floor can tell: the outermost points of its skin or, with
/// no skin, spheres of a person's proportions.
class Hull {
 public:
  Hull(const Figure& figure, std::span<const Follower> followers);

  Clearance measure(const BodyPose& pose) const;
  /// The height of the lowest skin of a foot, or infinity if it has none.
  float sole(const BodyPose& pose, size_t side) const;
  /// The height of its lowest point. A foot with no skin counts by its joints.
  float lowest(const Figure& figure, const BodyPose& pose) const;
  /// How high its lower part is when it stands, in legs.
  float standing() const { return standing_; }

 private:
  struct Piece {
    Slot joint = absent;
    float Clearance::* part = nullptr;
    /// From the joint, in the reference pose.
    std::vector<Vec3> points;
    float radius = 0;
  };
  void add_skin(const Figure& figure, std::span<const Follower> followers);

  static float lowest_of(const Piece& piece, const BodyPose& pose);

  std::vector<Piece> pieces_;
  std::array<std::vector<Piece>, 2> feet_;
  float standing_ = 0;
};

/// Returns the height of the floor, from those of the planted feet. A take may also stand on a box
/// or drift, so each level is scored by the time spent there, and by how near it is to the file's
/// own floor at 0.
float find_floor_level(const std::vector<float>& heights, float leg);

/// Where the source's body touches the floor, brings the character's down or up to touch it too,
/// and keeps it out of the floor in any case. A body that lies is also tilted, so that both its
/// pelvis and its back or head rest there.
///
/// `source` is over the floor, at the character's scale, and `on_feet` goes from 0 to 1 as the
/// source has a foot down. It tilts the pose, and returns how far that has still to rise.
float settle(const Figure& figure, const Hull& hull, const Hull& source_hull, Clearance source,
             float on_feet, BodyPose& pose);

/// Swings a limb up so that one of its joints rises by about `height`. A stout source's limbs slope
/// down to the floor when it lies, and a slim character's would go through it.
void lift_limb(const Figure& figure, const Limb& limb, size_t joint, float height, BodyPose& pose);

}  // namespace sinew::retarget
