#include "mannequin/flesh.hpp"

#include <algorithm>
#include <cmath>

#include "sinew/math/repeatable.hpp"
#include "sinew/math/rotation.hpp"
#include "sinew/runtime/hierarchy.hpp"

namespace sinew::mannequin {
namespace {

std::vector<Flesh::Lump> sculpt(const Rig& rig) {
  const Vec3 shoulder = rig.position("Arm");
  const Vec3 elbow = rig.position("ForeArm");
  const Vec3 wrist = rig.position("Hand");
  const float leg = rig.position("Leg").x;
  // clang-format off
  std::vector<Flesh::Lump> lumps{
    // joint      from                             radius  to                               radius  melt    squash
    {"Hips",     {0.035, 0.940, -0.005},           0.102, {0.032, 1.000, 0.000},            0.099,  0.010, {1, 1, 0.94}},
    {"Spine",    {0.028, 1.075, 0.004},            0.096, {0.029, 1.120, 0.005},            0.097,  0.030, {1, 1, 0.92}},
    {"Spine1",   {0.031, 1.190, 0.004},            0.101, {0.036, 1.245, 0.002},            0.108,  0.030, {1, 1, 0.92}},
    {"Spine2",   {0.042, 1.315, -0.002},           0.116, {0.056, 1.370, -0.014},           0.097,  0.030, {1, 1, 0.95}},
    {"Shoulder", {0.025, 1.455, -0.032},           0.046, {0.150, 1.422, -0.020},           0.046,  0.040},
    {"Neck",     {0, 1.470, -0.022},               0.052, {0, 1.580, -0.012},               0.050,  0.025},
    {"Head",     {0, 1.672, -0.006},               0.100, {0, 1.672, 0.012},                0.099,  0.015, {0.95, 1, 1}},
    {"Head",     {0, 1.635, 0.018},                0.088, {0, 1.592, 0.042},                0.060,  0.020, {0.97, 1, 1}},
    {"Head",     {0, 1.652, 0.104},                0.007, {0, 1.630, 0.114},                0.012,  0.012},
    {"Head",     {0.093, 1.650, -0.002},           0.022, {0.091, 1.638, 0.000},            0.018,  0.006, {0.55, 1, 0.85}},
    {"Head",     {0, 1.690, -0.016},               0.101, {0, 1.704, 0.024},                0.092,  0.008, {1, 0.92, 1}},
    {"Arm",      shoulder + Vec3{0.012, 0, 0},     0.052, shoulder + Vec3{0.09, 0, 0},      0.049,  0.030},
    {"Arm",      shoulder + Vec3{0.13, 0, 0.001},  0.047, elbow,                            0.037,  0.004},
    {"ForeArm",  elbow,                            0.037, elbow + Vec3{0.07, 0, 0},         0.040,  0.002},
    {"ForeArm",  elbow + Vec3{0.08, 0, 0},         0.040, wrist,                            0.027,  0.002, {1, 0.92, 1}},
    {"Hand",     wrist + Vec3{0.02, 0, 0.004},     0.026, wrist + Vec3{0.078, 0, 0.020},    0.027,  0.010, {1, 0.62, 1}},
    {"Hand",     wrist + Vec3{0.02, 0, -0.005},    0.025, wrist + Vec3{0.072, 0, -0.019},   0.027,  0.008, {1, 0.60, 1}},
    {"Hips",     {0.062, 0.925, -0.038},           0.076, {0.064, 0.920, -0.038},           0.076,  0.025},
    {"UpLeg",    {leg, 0.890, 0.002},              0.080, {leg, 0.760, 0.010},              0.078,  0.025},
    {"UpLeg",    {leg, 0.750, 0.010},              0.078, {leg, 0.515, 0.006},              0.054,  0.002},
    {"Leg",      {leg, 0.505, 0.006},              0.053, {leg, 0.385, -0.010},             0.057,  0.002},
    {"Leg",      {leg, 0.375, -0.010},             0.057, {leg, 0.120, -0.015},             0.036,  0.002},
    {"Foot",     {leg, 0.034, -0.030},             0.040, {leg, 0.020, 0.105},              0.049,  0.015, {1, 0.72, 1}},
    {"Foot",     {leg, 0.085, -0.014},             0.039, {leg, 0.034, 0.080},              0.032,  0.020},
    {"ToeBase",  {leg, 0.020, 0.125},              0.048, {leg - 0.004F, 0.019, 0.160},     0.039,  0.006, {1, 0.64, 1}},
  };
  // clang-format on
  for (size_t finger = 0; finger < finger_names.size(); ++finger) {
    const std::array<float, 4> radii = finger == 0 ? std::array{0.018F, 0.0125F, 0.011F, 0.010F}
                                                   : std::array{0.0102F, 0.0096F, 0.009F, 0.0084F};
    for (int bone = 1; bone < 4; ++bone) {
      const std::string joint = finger_joint(finger, bone);
      lumps.push_back({joint, rig.position(joint), radii[bone - 1],
                       rig.position(finger_joint(finger, bone + 1)), radii[bone],
                       bone == 1 ? 0.004F : 0.001F});
    }
  }
  return lumps;
}

LocalPose make_bind_pose(const Rig& rig) {
  LocalPose pose = rig.skeleton().rest_pose();
  for (const Hand hand : both_hands) {
    for (const auto& [name, degrees] :
         {std::pair("Arm", -45.0F), {"UpLeg", 5.0F}, {"Foot", -5.0F}}) {
      Transform local = pose.joint(rig.joint(name, hand));
      local.rotation = mirrored(hand, axis_angle(z_axis, radians(degrees)));
      pose.set_joint(rig.joint(name, hand), local);
    }
  }
  return pose;
}

/// The smaller of two distances, with the crease between them rounded over `width`.
float melt(float a, float b, float width) {
  const float overlap = std::max(width - std::abs(a - b), 0.0F);
  return std::min(a, b) - overlap * overlap / (4 * width);
}

}  // namespace

float Flesh::Placed::distance(Vec3 point) const {
  const Vec3 p = to_round.point(point);
  const float along = glm::dot(p, axis);
  const float across = glm::length(p - axis * along);
  // The nearest of the spheres that sweep the capsule lies toward its thick end.
  const float at = std::clamp(along + across * taper / std::sqrt(1 - taper * taper), 0.0F, length);
  return (glm::length(p - axis * at) - (radius + taper * at)) * min_squash;
}

Flesh::Flesh(const Rig& rig)
    : bind_(to_model(rig.skeleton(), make_bind_pose(rig))),
      sole_height_(bind_.joints[rig.joint("Foot")].translation().y - rig.position("Foot").y) {
  for (const Lump& lump : sculpt(rig)) {
    const size_t joint = rig.joint(lump.joint);
    const Affine to_bind = bind_.joints[joint] * to_affine({lump.from - rig.position(lump.joint),
                                                            no_rotation, lump.squash});
    const Vec3 span = (lump.to - lump.from) / lump.squash;
    const float length = glm::length(span);
    lumps_.push_back({.joints = {joint, rig.joint(lump.joint, Hand::right)},
                      .to_round = inverse(to_bind),
                      .axis = span / length,
                      .length = length,
                      .radius = lump.from_radius,
                      .taper = (lump.to_radius - lump.from_radius) / length,
                      .min_squash = std::min({lump.squash.x, lump.squash.y, lump.squash.z}),
                      .melt = lump.melt,
                      .centre = to_bind.point(span / 2.0F),
                      .reach = length / 2 + std::max(lump.from_radius, lump.to_radius)});
  }
}

float Flesh::distance(Vec3 point) const {
  // Folding the right onto the left through a rounded |x| leaves no crease down the middle.
  constexpr float rounding = 0.04F;
  const float side = std::abs(point.x);
  const float folded = side < rounding ? (side * side / rounding + rounding) / 2 : side;
  float nearest = 1;
  for (const Placed& lump : lumps_) {
    point.x = lump.centre.x == 0 ? side : folded;
    const float within = lump.reach + (nearest + lump.melt) / lump.min_squash;
    const Vec3 offset = point - lump.centre;
    if (within > 0 && glm::dot(offset, offset) < within * within) {
      nearest = melt(nearest, lump.distance(point), lump.melt);
    }
  }
  // The soles are cut flat.
  return -melt(-nearest, point.y - sole_height_, 0.008F);
}

std::vector<float> Flesh::weights(Vec3 point) const {
  std::vector<float> gaps(bind_.joints.size(), 1);
  float nearest = 1;
  float thickness = 0;
  for (const Placed& lump : lumps_) {
    for (const Hand hand : both_hands) {
      float& gap = gaps[lump.joints[static_cast<size_t>(hand)]];
      gap = std::min(gap, lump.distance(mirrored(hand, point)));
      if (gap >= nearest) continue;
      nearest = gap;
      thickness = lump.radius * lump.min_squash;
    }
  }
  // A thick limb bends over a longer stretch than a finger.
  float total = 0;
  for (float& gap : gaps) {
    const float falloff = (gap - nearest) / (0.16F * thickness);
    total += gap = falloff < 6 ? repeatable::exp(-falloff) : 0;
  }
  for (float& gap : gaps) gap /= total;
  return gaps;
}

}  // namespace sinew::mannequin
