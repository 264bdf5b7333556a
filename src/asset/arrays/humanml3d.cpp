#include "asset/arrays/humanml3d.hpp"

#include <algorithm>
#include <cmath>

#include "asset/arrays/layouts.hpp"
#include "sinew/math/repeatable.hpp"
#include "sinew/math/rotation.hpp"

namespace sinew::arrays {
namespace {

// A frame has: half of the change of the turn that takes the body to face +Z; the root's step in X
// and Z; its height; the other joints' positions; their rotations, as two columns each; all joints'
// steps; and four contacts. Positions and steps are seen from the root, with that turn.
constexpr size_t first_position = 4;
/// A heel or a toe is down if the square of its step is under this, in square metres.
constexpr float max_contact_step = 0.002F;
/// The facing is smoothed with a Gaussian of this many frames.
constexpr int facing_frames = 20;

/// The way that each bone points for a rotation of zero: X, Y or Z, negative in small letters.
constexpr std::string_view bone_axes = " XxYyyYyyYZZYXxZyyyyyy";

/// The horizontal way that the hips and the shoulders face. The features' own definition takes the
/// line of the hips the wrong way round, and only the start of a clip has it right.
Vec3 facing_at(const Positions& positions, size_t frame, float hips_sign) {
  const Vec3 across = (positions.at(frame, 2) - positions.at(frame, 1)) * hips_sign +
                      positions.at(frame, 17) - positions.at(frame, 16);
  return glm::cross(y_axis, normalize_or(across, -x_axis));
}

/// For each frame, the angle of the turn that takes the body to face +Z.
std::vector<float> find_turns(const Positions& positions) {
  const auto last = static_cast<int>(positions.frames()) - 1;
  std::vector<Vec3> facings(positions.frames());
  for (size_t f = 0; f < facings.size(); ++f) facings[f] = facing_at(positions, f, -1);
  std::vector<Vec3> sums(facings.size(), Vec3{0});
  for (int k = -4 * facing_frames; k <= 4 * facing_frames; ++k) {
    const float weight =
        repeatable::exp(static_cast<float>(-k * k) / (2 * facing_frames * facing_frames));
    for (int f = 0; f <= last; ++f) sums[f] += facings[std::clamp(f + k, 0, last)] * weight;
  }
  std::vector<float> turns(facings.size());
  for (size_t f = 1; f < turns.size(); ++f) turns[f] = angle_about(y_axis, sums[f], z_axis);
  return turns;
}

void append(std::vector<float>& features, Vec3 v) {
  features.insert(features.end(), {v.x, v.y, v.z});
}

/// Each is the swing of the bone that ends at the joint, against that of the bone before. The
/// chains of the arms start from the root's turn, as those of the legs and the spine do.
void append_rotations(std::vector<float>& features, const Positions& positions, size_t frame,
                      Quat root) {
  std::array<Quat, body_points> swings{root};
  for (size_t j = 1; j < body_points; ++j) {
    const Point& point = standard_body()[j];
    const char letter = bone_axes[j];
    Vec3 axis{0};
    axis[letter < 'a' ? letter - 'X' : letter - 'x'] = letter < 'a' ? 1 : -1;
    swings[j] = rotation_between(
        axis, normalize_or(positions.at(frame, j) - positions.at(frame, point.parent), axis));
    const Quat local =
        glm::conjugate(point.name.ends_with("collar") ? root : swings[point.parent]) * swings[j];
    append(features, local * x_axis);
    append(features, local * y_axis);
  }
}

}  // namespace

std::vector<Vec3> from_features(std::span<const float> features) {
  std::vector<Vec3> places;
  double turn = 0;
  Vec3 root{0};
  Quat heading = no_rotation;
  for (; features.size() >= feature_count; features = features.subspan(feature_count)) {
    places.emplace_back(root.x, features[3], root.z);
    for (size_t at = first_position; at < first_position + 3 * (body_points - 1); at += 3)
      places.push_back(root + heading * Vec3{features[at], features[at + 1], features[at + 2]});
    if (!std::isfinite(features[0] + features[1] + features[2])) continue;
    turn = std::remainder(turn + 2.0 * features[0], 2 * std::numbers::pi);
    heading = axis_angle(y_axis, static_cast<float>(-turn));
    root += heading * Vec3{features[1], 0, features[2]};
  }
  return places;
}

std::vector<float> to_features(Positions positions) {
  const Quat start = axis_angle(y_axis, angle_about(y_axis, facing_at(positions, 0, 1), z_axis));
  const Vec3 origin = horizontal(positions.at(0, 0));
  for (Vec3& place : positions.places) place = start * (place - origin);
  const std::vector<float> turns = find_turns(positions);

  std::vector<float> features;
  features.reserve(positions.frames() * feature_count);
  for (size_t f = 0; f < positions.frames(); ++f) {
    const size_t next = std::min(f + 1, positions.frames() - 1);
    const size_t before = next - std::min<size_t>(next, 1);
    const auto step = [&](size_t j) { return positions.at(next, j) - positions.at(before, j); };
    const Quat turn = axis_angle(y_axis, turns[f]);
    const Vec3 travel = axis_angle(y_axis, turns[next]) * step(0);
    features.insert(features.end(), {std::remainder(turns[next] - turns[before], 2 * pi) / 2,
                                     travel.x, travel.z, positions.at(f, 0).y});
    for (size_t j = 1; j < body_points; ++j)
      append(features, turn * (positions.at(f, j) - horizontal(positions.at(f, 0))));
    append_rotations(features, positions, f, turn);
    for (size_t j = 0; j < body_points; ++j) append(features, turn * step(j));
    for (const size_t j : {7U, 10U, 8U, 11U})
      features.push_back(glm::dot(step(j), step(j)) < max_contact_step ? 1 : 0);
  }
  return features;
}

}  // namespace sinew::arrays
