#include "asset/arrays/positions.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "asset/check_frames.hpp"
#include "asset/clean/signal.hpp"
#include "runtime/quantile.hpp"
#include "sinew/math/bounds.hpp"
#include "sinew/math/curve.hpp"
#include "sinew/math/rotation.hpp"

namespace sinew::arrays {
namespace {

/// The error of a position with a confidence of 0.5, in metres. It grows with the odds against it.
constexpr float even_doubt = 0.02F;
constexpr float min_confidence = 0.5F;

/// What speaks for an axis being up, beside the cosine of the body's posture along it.
namespace up_weight {
constexpr float floor = 1, y = 0.25F, z = 0.1F;
}

/// Returns the factor that gives the body about a person's size.
float scale_to_person(const Positions& positions) {
  constexpr float diagonal = 1.8F;
  std::vector<float> sizes;
  for (size_t f = 0; f < positions.frames(); f += positions.frames() / 64 + 1) {
    Bounds bounds;
    for (size_t j = 0; j < positions.joints; ++j) {
      if (!std::isnan(glm::length(positions.at(f, j)))) bounds.add(positions.at(f, j));
    }
    if (const float size = glm::length(bounds.extent()); size > 1e-9F && size < 1e9F)
      sizes.push_back(size);
  }
  return sizes.empty() ? 1 : diagonal / detail::quantile(std::move(sizes), 0.5F);
}

Vec3 middle_of(const Positions& positions, size_t frame, const Humanoid& roles, Role left,
               Role right) {
  return (positions.at(frame, roles.joint(left).value()) +
          positions.at(frame, roles.joint(right).value())) /
         2.0F;
}

Vec3 pelvis_in(const Positions& positions, size_t frame, const Humanoid& roles) {
  return middle_of(positions, frame, roles, Role::left_upper_leg, Role::right_upper_leg);
}

float thigh_length(const Positions& positions, const Humanoid& roles) {
  return positions.usual_distance(roles.joint(Role::left_upper_leg).value(),
                                  roles.joint(Role::left_lower_leg).value());
}

/// How well a body stands along an axis, from -1 to 1, and how well it keeps to a floor at 0.
struct UpEvidence {
  float posture = 0;
  float floor = 0;
};

UpEvidence weigh_up(const Positions& positions, const Humanoid& roles, Vec3 up, float thigh) {
  UpEvidence sum;
  float count = 0;
  for (size_t f = 0; f < positions.frames(); f += positions.frames() / 256 + 1) {
    ++count;
    const Vec3 trunk = middle_of(positions, f, roles, Role::left_upper_arm, Role::right_upper_arm) -
                       pelvis_in(positions, f, roles);
    sum.posture += glm::dot(normalize_or(trunk, Vec3{0}), up);
    float low = HUGE_VALF;
    for (size_t r = 0; r < role_count; ++r) {
      if (const std::optional<size_t> joint = roles.joint(static_cast<Role>(r)))
        low = std::min(low, glm::dot(positions.at(f, *joint), up));
    }
    sum.floor += 1 - smoothstep(0.25F * thigh, 0.6F * thigh, std::abs(low));
  }
  return {sum.posture / count, sum.floor / count};
}

}  // namespace

float Positions::usual_distance(size_t a, size_t b) const {
  std::vector<float> lengths;
  for (size_t f = 0; f < frames(); ++f) {
    if (const float length = glm::distance(at(f, a), at(f, b)); std::isfinite(length))
      lengths.push_back(length);
  }
  return lengths.empty() ? 0 : detail::quantile(std::move(lengths), 0.5F);
}

Positions read_positions(std::span<const Joint> joints, const PositionFrames& frames,
                         std::vector<std::string>& warnings) {
  Positions positions{std::max<size_t>(joints.size(), 1),
                      {frames.positions.begin(), frames.positions.end()},
                      1 / frames.frame_rate};
  const FrameCheck check(frames.name, frames.frame_rate, positions.frames());
  const size_t gaps = check.count_gaps(frames.positions, joints, "position");
  if (!frames.confidences.empty()) check.count_gaps(frames.confidences, joints, "confidence");
  const auto doubtful = std::count_if(frames.confidences.begin(), frames.confidences.end(),
                                      [](float score) { return score < min_confidence; });
  if (gaps == 0 && frames.confidences.empty()) return positions;

  // A joint is filled in as its parent sees it, so that it keeps to the body in a long gap.
  const float scale = scale_to_person(positions);
  for (size_t j = 0; j < joints.size(); ++j) {
    const auto base = [&](size_t f) {
      return joints[j].parent == no_parent ? Vec3{0} : positions.at(f, joints[j].parent);
    };
    std::vector<Vec4> offsets(positions.frames());
    for (size_t f = 0; f < offsets.size(); ++f)
      offsets[f] = Vec4{(positions.at(f, j) - base(f)) * scale, 0};
    cleaning::Signal signal(std::move(offsets), positions.seconds);
    for (size_t f = 0; f < positions.frames() && !frames.confidences.empty(); ++f) {
      const float score = frames.confidences[f * joints.size() + j];
      signal.doubts[f] +=
          score > 1e-3F ? even_doubt * std::max(1 - score, 0.0F) / score : cleaning::unknown;
    }
    if (signal.is_sound()) continue;
    offsets = cleaning::fill_gaps(std::move(signal));
    for (size_t f = 0; f < offsets.size(); ++f)
      positions.places[f * joints.size() + j] = base(f) + Vec3{offsets[f]} / scale;
  }
  if (const size_t filled = std::max<size_t>(gaps, doubtful); filled > 0)
    warnings.push_back(
        fmt::format("filled in {} of its {} positions, which are missing or doubtful", filled,
                    positions.places.size()));
  return positions;
}

bool has_limbs(const Humanoid& roles) {
  constexpr std::array needed{Role::hips,           Role::left_upper_arm,  Role::right_upper_arm,
                              Role::left_upper_leg, Role::right_upper_leg, Role::left_lower_leg,
                              Role::right_lower_leg};
  return std::all_of(needed.begin(), needed.end(),
                     [&](Role role) { return roles.joint(role).has_value(); });
}

Quat find_upright(const Positions& positions, const Humanoid& roles, std::optional<UpAxis> stated,
                  bool in_any_space, std::vector<std::string>& warnings) {
  const Quat quarter = axis_angle(x_axis, -pi / 2);
  if (!has_limbs(roles) || (stated && !in_any_space))
    return stated == UpAxis::z ? quarter : no_rotation;
  struct Axis {
    std::string_view name;
    Quat turn;
    float prior = 0;
    std::optional<UpAxis> along;
  };
  const std::array<Axis, 6> axes{{{"Y", no_rotation, up_weight::y, UpAxis::y},
                                  {"Z", quarter, up_weight::z, UpAxis::z},
                                  {"-Y", quarter * quarter, 0, UpAxis::y},
                                  {"-Z", glm::conjugate(quarter), 0, UpAxis::z},
                                  {"X", axis_angle(z_axis, pi / 2)},
                                  {"-X", axis_angle(z_axis, -pi / 2)}}};
  const bool pinned = is_pinned(positions, roles);
  const float thigh = thigh_length(positions, roles);
  const Axis* best = axes.data();
  UpEvidence shown;
  float highest = -HUGE_VALF;
  for (const Axis& axis : axes) {
    const UpEvidence evidence =
        weigh_up(positions, roles, glm::conjugate(axis.turn) * y_axis, thigh);
    const float score =
        evidence.posture + (pinned ? 0 : up_weight::floor * evidence.floor) + axis.prior;
    if ((stated && axis.along != stated) || !(score > highest)) continue;
    std::tie(best, shown, highest) = std::tuple(&axis, evidence, score);
  }
  if (best == axes.data() || (stated && best->prior > 0)) return best->turn;
  if (!in_any_space && !pinned && shown.floor < 0.5F) {
    warnings.push_back(fmt::format(
        "the body lies along {} and is off the floor; if Y is not up, say which axis is",
        best->name));
    return no_rotation;
  }
  warnings.push_back(fmt::format("took {} for up, from how the body stands", best->name));
  return best->turn;
}

bool is_pinned(const Positions& positions, const Humanoid& roles) {
  if (!has_limbs(roles)) return false;
  const float thigh = thigh_length(positions, roles);
  // Either the pelvis joint or the point between the hips is at the origin.
  std::vector<float> distances(positions.frames());
  for (size_t f = 0; f < distances.size(); ++f)
    distances[f] = std::min(glm::length(pelvis_in(positions, f, roles)),
                            glm::length(positions.at(f, roles.joint(Role::hips).value())));
  return detail::quantile(std::move(distances), 0.9F) < 0.1F * thigh;
}

std::vector<float> lowest_heights(const Positions& positions, const Skeleton& skeleton,
                                  const Humanoid& roles) {
  const std::optional<size_t> hips = roles.joint(Role::hips);
  std::vector<float> lows(positions.frames(), HUGE_VALF);
  for (size_t j = 0; j < positions.joints; ++j) {
    if (hips && !skeleton.carries(*hips, j)) continue;
    for (size_t f = 0; f < lows.size(); ++f) lows[f] = std::min(lows[f], positions.at(f, j).y);
  }
  return lows;
}

}  // namespace sinew::arrays
