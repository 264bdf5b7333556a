// Makes a rig and its take of an array in a known layout.

#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/format.h>

#include "asset/arrays/identify.hpp"
#include "asset/clean/signal.hpp"
#include "asset/retarget/rig.hpp"
#include "runtime/quantile.hpp"
#include "runtime/require.hpp"
#include "runtime/text.hpp"
#include "sinew/math/rotation.hpp"
#include "sinew/runtime/hierarchy.hpp"

namespace sinew {
namespace arrays {
namespace {

/// A body's size is found from its height over the floor, if that makes it within so much of the
/// standard's.
constexpr float max_size_change = 0.2F;
/// The standard body's lowest joint is this far over its soles.
constexpr float sole_depth = 0.02F;

/// Positions for all of the standard body's joints, and for the layout's other points.
class WholeBody {
 public:
  explicit WholeBody(const Identified& given) : sources_(standard_body().size()) {
    const std::vector<size_t> own = points_of(given.layout);
    for (size_t j = 0; j < own.size(); ++j) sources_[own[j]] = j;
    // With only a few of the trunk's joints, its shape comes from the hips and the shoulders.
    if (given.layout == ArrayLayout::h36m)
      for (const char* name : {"spine2", "neck", "hip_centre"}) sources_[point_named(name)].reset();
    for (size_t p = 0; p < sources_.size(); ++p) {
      if (sources_[p] || (p < body_points && !standard_body()[p].name.ends_with("foot")))
        points.push_back(p);
    }
    positions.joints = points.size();
    for (size_t f = 0; f < given.values.frames(); ++f) add_frame(given, f);
  }

  bool has(std::string_view name) const { return sources_[point_named(name)].has_value(); }
  size_t joint(std::string_view name) const {
    return std::find(points.begin(), points.end(), point_named(name)) - points.begin();
  }

  std::vector<size_t> points;
  Positions positions;
  std::vector<float> confidences;

 private:
  /// The indices of SMPL's joints.
  static constexpr size_t hip = 1;
  static constexpr size_t head = 15;
  static constexpr size_t shoulder = 16;

  void add_frame(const Identified& given, size_t frame) {
    for (const size_t p : points) {
      const std::optional<size_t> source = sources_[p];
      positions.places.push_back(source ? seen(given, frame, p) : make_up(given, frame, p));
      if (!given.confidences.empty())
        confidences.push_back(source ? given.confidences[frame * given.values.joints + *source]
                                     : 1);
    }
  }

  Vec3 seen(const Identified& given, size_t frame, size_t point) const {
    return given.values.at(frame, sources_[point].value());
  }

  /// Places a joint of the trunk between the hips and the shoulders as the standard body has it.
  Vec3 make_up(const Identified& given, size_t frame, size_t point) const {
    const std::span body = standard_body();
    const auto pair = [&](size_t left) {
      const Vec3 a = seen(given, frame, left);
      const Vec3 b = seen(given, frame, left + 1);
      return std::pair((a + b) / 2.0F, a - b);
    };
    const auto [pelvis, hips] = pair(hip);
    const auto [chest, shoulders] = pair(shoulder);
    const Vec3 low = body[hip].place * Vec3{0, 1, 1};
    const Vec3 high = body[shoulder].place * Vec3{0, 1, 1};
    const float share = (body[point].place.y - low.y) / (high.y - low.y);
    const Vec3 aside = body[point].place - glm::mix(low, high, share);
    const Vec3 left = glm::mix(hips / body[hip].place.x / 2.0F,
                               shoulders / body[shoulder].place.x / 2.0F, std::min(share, 1.0F));
    const float scale = glm::distance(pelvis, chest) / glm::distance(low, high);
    const Vec3 ahead = normalize_or(glm::cross(left, chest - pelvis), Vec3{0}) * scale;
    const Vec3 place = glm::mix(pelvis, chest, share) + left * aside.x + ahead * aside.z;
    if (point != head) return place;
    // The head's joint is a little under the ears, or about halfway to the crown.
    return sources_[crown_] ? glm::mix(chest, seen(given, frame, crown_), 0.5F)
                            : glm::mix(chest, pair(ear_).first, 0.68F);
  }

  /// For each point of the standard body, the layout's joint.
  std::vector<std::optional<size_t>> sources_;
  size_t crown_ = point_named("head_top");
  size_t ear_ = point_named("left_ear");
};

/// Whether the axes are left-handed, so that the knees bend backward and the toes point there.
bool is_mirrored(const Identified& given) {
  const std::vector<size_t> points = points_of(given.layout);
  const auto joint = [&](std::string_view name) {
    return static_cast<size_t>(std::find(points.begin(), points.end(), point_named(name)) -
                               points.begin());
  };
  const std::array<std::array<size_t, 4>, 2> legs{
      {{joint("left_hip"), joint("left_knee"), joint("left_ankle"), joint("left_foot")},
       {joint("right_hip"), joint("right_knee"), joint("right_ankle"), joint("right_foot")}}};
  Vec2 votes{0};
  for (size_t f = 0; f < given.values.frames(); ++f) {
    const auto way = [&](size_t from, size_t to) {
      return normalize_or(given.values.at(f, to) - given.values.at(f, from), Vec3{0});
    };
    const Vec3 left = way(legs[1][0], legs[0][0]);
    for (const auto& [hip, knee, ankle, toes] : legs) {
      Vec3 hinge = glm::cross(way(hip, knee), way(knee, ankle));
      if (toes < points.size()) hinge -= glm::cross(way(knee, ankle), way(ankle, toes));
      votes += Vec2{glm::dot(hinge, left), 1};
    }
  }
  return votes.x < -0.15F * votes.y;
}

/// Returns the power of ten that gives the legs about a person's length.
float guess_unit(const WholeBody& body, std::vector<std::string>& warnings) {
  const float leg =
      body.positions.usual_distance(body.joint("left_hip"), body.joint("left_knee")) +
      body.positions.usual_distance(body.joint("left_knee"), body.joint("left_ankle"));
  float unit = 1;
  while (leg * unit > 3 * cleaning::person_leg && unit > 1e-6F) unit /= 10;
  if (unit != 1)
    warnings.push_back(fmt::format("took its unit for {:g} m, from the length of the legs", unit));
  return unit;
}

Asset from_positions(const MotionArray& array, Identified given, float frame_rate) {
  std::vector<std::string> warnings;
  if (!given.confidences.empty() && given.confidences.size() != given.values.places.size())
    throw Error(fmt::format("there are {} confidences for {} positions", given.confidences.size(),
                            given.values.places.size()));
  if (is_mirrored(given)) {
    warnings.emplace_back("took its axes for left-handed, since its knees would bend backward");
    for (Vec3& place : given.values.places) place.x = -place.x;
  }
  WholeBody body(given);
  const float unit = array.unit ? *array.unit : guess_unit(body, warnings);
  for (Vec3& place : body.positions.places) place *= unit;

  Asset rig = standard_rig(body.points);
  rig.file_unit = unit;
  rig.warnings = std::move(warnings);
  if (!body.has("left_foot")) {
    // An ankle with nothing beyond it is only the end of the shin, so retargeting lays the foot
    // flat.
    std::vector<Joint> joints(rig.skeleton.joints().begin(), rig.skeleton.joints().end());
    for (const Role foot : {Role::left_foot, Role::right_foot}) {
      Joint& end = joints[rig.humanoid.joint(foot).value()];
      end.name = joints[end.parent].name + "_end";
      rig.humanoid.set(foot, std::nullopt);
    }
    rig.skeleton = Skeleton(std::move(joints));
  }
  return make_rig(std::move(rig),
                  {array.name, frame_rate, body.positions.places, body.confidences, array.up});
}

/// Returns the positions of a take's joints, in at most a few hundred of its frames.
Positions sample_positions(const Asset& rig, size_t frames) {
  Positions positions{rig.skeleton.size()};
  for (size_t f = 0; f < frames; f += frames / 512 + 1) {
    const Take& take = rig.takes[0];
    for (const Affine& joint :
         to_model(rig.skeleton,
                  evaluate(rig.skeleton, take, static_cast<float>(f) / take.frame_rate))
             .joints)
      positions.places.push_back(joint.translation());
  }
  return positions;
}

/// The file has no body. The standard one is given the size at which it stands on the floor, since
/// its strides then match its travel. If no size does, it is moved there.
void fit_to_floor(Asset& rig, std::span<const size_t> points, const Positions& positions,
                  Track<Vec3>& path) {
  const std::vector<float> lows = lowest_heights(positions, rig.skeleton, rig.humanoid);
  std::vector<float> sizes;
  for (size_t f = 0; f < lows.size(); ++f) {
    const float reach = positions.at(f, 0).y - lows[f] + sole_depth;
    if (reach > 0.7F * cleaning::person_leg) sizes.push_back(positions.at(f, 0).y / reach);
  }
  const float size = sizes.empty() ? 0 : detail::quantile(std::move(sizes), 0.1F);
  if (std::abs(size - 1) < max_size_change) {
    rig.skeleton = standard_rig(points, size).skeleton;
    return;
  }
  const float gap = detail::quantile(lows, 0.1F) - sole_depth;
  for (Vec3& place : path.values) place.y -= gap;
  if (std::abs(gap) > max_size_change)
    rig.warnings.push_back(
        fmt::format("it is at a height of {:.2f} m, so it was moved to the floor", gap));
}

Asset from_axis_angles(const MotionArray& array, const Identified& given, float frame_rate) {
  const size_t count = given.values.frames();
  if (!array.translations.empty() && array.translations.size() != count)
    throw Error(
        fmt::format("it has {} translations for {} frames", array.translations.size(), count));
  std::vector<size_t> points = points_of(given.layout);
  points.resize(given.values.joints);
  Asset rig = standard_rig(points);
  rig.name = array.name;
  rig.format = "SMPL parameters";
  std::vector<Vec3> translations;
  for (size_t f = 0; f < count; ++f) {
    translations.push_back(array.translations.empty()
                               ? Vec3{0}
                               : array.translations[f] * array.unit.value_or(1) +
                                     pelvis_from_origin);
    for (const Joint& joint : rig.skeleton.joints().subspan(1))
      translations.push_back(joint.rest.translation);
  }
  rig.takes = {make_take(rig.skeleton, {.name = array.name,
                                        .frame_rate = frame_rate,
                                        .count = count,
                                        .translations = translations,
                                        .axis_angles = given.values.places,
                                        .warnings = &rig.warnings})
                   .value()};
  Take& take = rig.takes[0];
  // Only the pelvis moves, and it always has both its tracks.
  std::erase_if(take.joints,
                [](const JointTracks& t) { return t.joint != 0 && t.rotation.empty(); });
  if (take.joints.empty() || take.joints[0].joint != 0)
    take.joints.insert(take.joints.begin(), {0});
  JointTracks& pelvis = take.joints[0];
  if (pelvis.rotation.empty()) pelvis.rotation.add(0, no_rotation);
  if (pelvis.translation.empty()) pelvis.translation.add(0, translations[0]);

  const Quat upright =
      find_upright(sample_positions(rig, count), rig.humanoid, array.up, true, rig.warnings);
  for (Quat& rotation : pelvis.rotation.values) rotation = upright * rotation;
  for (Vec3& place : pelvis.translation.values) place = upright * place;
  if (!array.translations.empty()) {
    fit_to_floor(rig, points, sample_positions(rig, count), pelvis.translation);
    return rig;
  }
  rig.warnings.emplace_back(
      "it has no translations, so it stands in place; cleaning recovers its travel");
  for (size_t f = 0; f < pelvis.translation.values.size(); ++f) {
    float low = 0;
    for (const Affine& joint :
         to_model(rig.skeleton, evaluate(rig.skeleton, take, pelvis.translation.times[f])).joints)
      low = std::min(low, joint.translation().y);
    pelvis.translation.values[f].y = sole_depth - low;
  }
  return rig;
}

}  // namespace
}  // namespace arrays

Result<Asset> make_asset(const MotionArray& array) try {
  require(std::accumulate(array.shape.begin(), array.shape.end(), size_t{1}, std::multiplies()) ==
              array.values.size(),
          "an array's values must fill its shape");
  arrays::Identified given = arrays::identify(array);
  const ArrayLayout layout = given.layout;
  const float frame_rate = array.frame_rate.value_or(arrays::usual_frame_rate(layout));
  Asset asset = arrays::has_rotations(layout)
                    ? arrays::from_axis_angles(array, given, frame_rate)
                    : arrays::from_positions(array, std::move(given), frame_rate);
  asset.format += fmt::format(", {}", layout_names()[static_cast<size_t>(layout)]);
  if (!array.frame_rate && layout != ArrayLayout::humanml3d)
    asset.warnings.push_back(
        fmt::format("took it for {} at {:g} frames a second; --fps gives another rate",
                    layout_names()[static_cast<size_t>(layout)], frame_rate));
  return asset;
} catch (const Error& error) {
  return Error(one_line(error.what()));
}

}  // namespace sinew
