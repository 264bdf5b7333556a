#pragma once

#include "asset/retarget/followers.hpp"

namespace sinew::retarget {

/// A place on or near a part of the body, in terms that hold for any build.
struct Spot {
  /// Along the part's core, from -1 to 1.
  float along = 0;
  /// The way out from there, as if the part were as wide as it is deep.
  Vec3 way = z_axis;
  /// The distance from the skin. It is negative inside.
  float gap = 0;
};

/// The parts of a humanoid that a hand may touch or pass through, each as a convex shape: that of
/// its skin or, with no skin, that of an ordinary person.
class Surface {
 public:
  enum Part : size_t { pelvis, belly, chest, head, left_thigh, right_thigh, part_count };
  using Spots = std::array<Spot, part_count>;

  Surface(const Figure& figure, std::span<const Follower> followers);

  Spot locate(const BodyPose& pose, size_t part, Vec3 point) const;
  /// Locates a point from every part, and multiplies the gaps by `scale`.
  Spots locate_all(const BodyPose& pose, Vec3 point, float scale = 1) const;
  Vec3 place(const BodyPose& pose, size_t part, const Spot& spot) const;
  /// Returns a point as a part sees it.
  Vec3 to_part(const BodyPose& pose, size_t part, Vec3 point) const;

  /// The middle of a palm, and half of its thickness.
  Vec3 palm(const BodyPose& pose, size_t side) const;
  float palm_depth(size_t side) const { return hands_[side].depth; }

 private:
  /// Sixteen round the core, and as many again at 45° toward each end, and the two ends.
  static constexpr size_t side_count = 50;
  static const std::array<Vec3, side_count>& side_normals();

  struct Shape {
    Slot joint = absent;
    Quat frame = no_rotation;
    /// From the joint, in its frame. The core goes through there along Y.
    Vec3 centre{0};
    float core = 0;
    Vec3 radii{1};
    /// How far each side is from the centre.
    std::array<float, side_count> sides{};

    /// `points` are from the joint, in its frame. With too few, the shape is a rounded cylinder of
    /// the radii that it has.
    void fit(std::span<const Vec3> points);
    /// The distance to the skin from a point of the core, along a unit vector.
    float reach(float along, Vec3 way) const;
  };
  struct Hand {
    Slot wrist = absent;
    Vec3 palm{0};
    float depth = 0;
  };
  void fit_hand(const Figure& figure, size_t side, std::span<const Vec3> skin,
                std::span<const Vec3> finger);

  std::array<Shape, part_count> shapes_;
  std::array<Hand, 2> hands_;
};

}  // namespace sinew::retarget
