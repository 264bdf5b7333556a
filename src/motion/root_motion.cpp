#include "sinew/motion/root_motion.hpp"

#include <algorithm>
#include <cmath>

#include "motion/clip_keys.hpp"
#include "motion/root_track.hpp"
#include "motion/smooth_path.hpp"
#include "runtime/measure.hpp"
#include "runtime/require.hpp"
#include "sinew/math/rotation.hpp"
#include "sinew/runtime/hierarchy.hpp"

namespace sinew {
namespace {

constexpr float path_rate = 30;
/// At that rate, this averages a path over about a second.
constexpr int smoothing_reach = 8;

Vec3 turned(Vec3 v, float turn) { return turn == 0 ? v : axis_angle(y_axis, turn) * v; }

/// For each joint, the farthest that it gets from where it starts in its parent's space, in metres,
/// and whether it moves or turns at all.
struct Activity {
  std::vector<float> slide;
  std::vector<bool> moves;

  Activity(const Skeleton& skeleton, const std::vector<KeyPose>& keys)
      : slide(skeleton.size()), moves(skeleton.size()) {
    const ModelPose start = to_model(skeleton, keys[0].pose);
    for (size_t j = 0; j < skeleton.size(); ++j) {
      const Transform first = keys[0].pose.joint(j);
      const float unit = detail::parent_matrix(skeleton, start, j).largest_scale();
      for (const KeyPose& key : keys) {
        const Transform now = key.pose.joint(j);
        slide[j] = std::max(slide[j], unit * glm::distance(now.translation, first.translation));
        if (now.translation != first.translation || now.rotation != first.rotation) moves[j] = true;
      }
    }
  }
};

/// Of the joints that carry the body, the one that slides most. A rig with no tree has
/// none, and then it is the bone nearest to the middle.
size_t find_hips(const Character& character, const ModelPose& rest, const Activity& activity) {
  const Skeleton& skeleton = character.skeleton;
  const std::vector<bool> carriers = detail::find_body_carriers(character);
  std::vector<size_t> carried(skeleton.size());
  size_t bones = 0;
  Vec3 sum{0};
  for (size_t j = skeleton.size(); j-- > 0;) {
    const Joint& joint = skeleton.joints()[j];
    if (joint.bone) {
      ++carried[j];
      ++bones;
      sum += rest.joints[j].translation();
    }
    if (joint.parent != no_parent) carried[static_cast<size_t>(joint.parent)] += carried[j];
  }
  const Vec3 middle = sum / static_cast<float>(std::max<size_t>(bones, 1));
  const auto merit = [&](size_t j) {
    if (carriers[j] && activity.moves[j]) return std::pair(2, activity.slide[j]);
    return std::pair(carried[j] > 0 ? 1 : 0, -glm::distance(rest.joints[j].translation(), middle));
  };
  size_t best = 0;
  for (size_t j = 1; j < skeleton.size(); ++j) best = merit(j) > merit(best) ? j : best;
  // A door or an arm that swings on a fixed base goes nowhere.
  const bool flat = !carriers[best] && carried[best] == 1 && activity.slide[best] > 0;
  return merit(best).first == 2 || flat ? best : skeleton.size();
}

/// Where the hips go.
struct Trail {
  /// At even times, with the heading since the start in w.
  std::vector<Vec4> line;
  /// Of the start, from the rest pose's.
  float heading = 0;
  bool ends_upright = true;
};

Trail follow_hips(const Skeleton& skeleton, const Clip& clip, size_t hips, Quat rest, float rate) {
  const size_t steps = detail::step_count(clip, rate);
  Trail trail;
  Quat first = no_rotation;
  float heading = 0;
  for (size_t i = 0; i <= steps; ++i) {
    const float time = clip.duration() * static_cast<float>(i) / static_cast<float>(steps);
    const Transform at =
        to_transform(to_model(skeleton, detail::local_at(skeleton, clip, time)).joints[hips]);
    if (i == 0) first = at.rotation;
    const Quat change = at.rotation * glm::conjugate(first);
    // Upside down, as in a flip, there is no heading to read.
    if ((change * y_axis).y > -0.5F)
      heading += std::remainder(twist_angle(change, y_axis) - heading, 2 * pi);
    trail.line.emplace_back(at.translation, heading);
    trail.ends_upright = (change * y_axis).y > 0.7F;
  }
  trail.heading = twist_angle(first * glm::conjugate(rest), y_axis);
  return trail;
}

/// How far the hips of a humanoid are turned from its `forward` in its rest pose.
float rest_heading(const Character& character) {
  const std::optional<size_t> left = character.humanoid.joint(Role::left_upper_leg);
  const std::optional<size_t> right = character.humanoid.joint(Role::right_upper_leg);
  if (!left || !right) return 0;
  const Vec3 across = character.skeleton.rest_in_model(*left).translation -
                      character.skeleton.rest_in_model(*right).translation;
  return angle_about(y_axis, character.forward, glm::cross(across, y_axis));
}

/// Returns no places if the clip plays on the spot.
std::vector<RootMotion> find_places(Trail trail, Vec3 rest, float size,
                                    const RootMotionOptions& options) {
  std::vector<Vec4>& line = trail.line;
  const Vec3 start{line.front()};
  // Motion capture starts anywhere on its stage, and faces any way. It is brought to the origin.
  const bool astray =
      options.recentre.value_or(glm::length(horizontal(start - rest)) > 0.25F * size);
  // A fall, or a cycle that is cut a little short, is not a turn.
  const bool turns = options.turn.value_or(trail.ends_upright &&
                                           (astray || std::abs(line.back().w) > radians(10)));
  for (Vec4& place : line) {
    place = {options.horizontal ? place.x : start.x, options.vertical ? place.y - start.y : 0,
             options.horizontal ? place.z : start.z,
             (turns ? place.w : 0) + (astray ? trail.heading : 0)};
  }

  const Vec4 first = line.front();
  const Vec4 last = line.back();
  float stray = 0;
  for (size_t i = 0; i < line.size(); ++i) {
    const float fraction = static_cast<float>(i) / static_cast<float>(line.size() - 1);
    stray = std::max(stray, glm::distance(Vec3{line[i]}, Vec3{glm::mix(first, last, fraction)}));
  }
  const bool straight = !turns && stray < (options.smooth ? 0.15F : 1e-5F) * size;
  if (straight && !astray && glm::distance(first, last) < 1e-4F * size) return {};

  if (straight) line = {first, last};
  if (!straight && options.smooth) detail::smooth_path(std::span(line), smoothing_reach);
  std::vector<RootMotion> places;
  places.reserve(line.size());
  for (const Vec4 place : line)
    places.push_back({Vec3{place} - turned(astray ? Vec3{0} : Vec3{first}, place.w), place.w});
  return places;
}

/// Moves joints along a path in model space, or back from it.
Clip carry(const Skeleton& skeleton, const Clip& clip, std::span<const size_t> joints,
           const RootPath& path, bool back) {
  const bool curved = back && path.places().size() > 2;
  std::vector<KeyPose> keys =
      curved ? detail::keys_of(skeleton, clip, 0) : detail::keys_of(skeleton, clip);
  ModelPose model;
  for (KeyPose& key : keys) {
    to_model(skeleton, key.pose, model);
    const Affine place = to_affine(path.at(key.time).move({}));
    for (const size_t j : joints) {
      const Affine local = inverse(detail::parent_matrix(skeleton, model, j)) *
                           (back ? inverse(place) : place) * model.joints[j];
      key.pose.set_joint(j, to_transform(local, key.pose.joint(j).scale));
    }
  }
  return detail::from_keys(skeleton, keys, clip);
}

}  // namespace

RootMotion RootMotion::then(const RootMotion& next) const {
  return {translation + turned(next.translation, turn), turn + next.turn};
}

Transform RootMotion::move(const Transform& placement) const {
  return {placement.translation + placement.rotation * (placement.scale * translation),
          turn == 0 ? placement.rotation
                    : glm::normalize(placement.rotation * axis_angle(y_axis, turn)),
          placement.scale};
}

RootPath::RootPath(std::vector<RootMotion> places, float duration)
    : places_(std::move(places)), duration_(duration) {
  require(places_.size() >= 2 && duration > 0, "a path needs two places, and some time");
  for (const RootMotion& place : places_) turns_ = turns_ || place.turn != 0;
}

RootMotion RootPath::at(float time) const {
  if (places_.empty()) return {};
  const float steps =
      (time > 0 ? std::min(time / duration_, 1.0F) : 0) * static_cast<float>(places_.size() - 1);
  const size_t step = std::min(static_cast<size_t>(steps), places_.size() - 2);
  const float fraction = steps - static_cast<float>(step);
  const RootMotion& a = places_[step];
  const RootMotion& b = places_[step + 1];
  return {a.translation + (b.translation - a.translation) * fraction,
          a.turn + (b.turn - a.turn) * fraction};
}

RootMotion RootPath::within(float from, float to) const {
  const RootMotion a = at(from);
  const RootMotion b = at(to);
  return {turned(b.translation - a.translation, -a.turn), b.turn - a.turn};
}

RootMotion RootPath::between(double from, double to, bool loops) const {
  if (places_.empty()) return {};
  if (!loops) return within(static_cast<float>(from), static_cast<float>(to));
  if (places_.size() == 2 && !turns_) {
    return {(places_[1].translation - places_[0].translation) *
            static_cast<float>((to - from) / duration_)};
  }
  const double lap = std::floor(from / duration_);
  const double last_lap = std::floor(to / duration_);
  const auto start = static_cast<float>(from - lap * duration_);
  const auto end = static_cast<float>(to - last_lap * duration_);
  if (last_lap <= lap) return within(start, end);

  RootMotion sum = within(start, duration_);
  RootMotion laps = within(0, duration_);
  for (auto left = static_cast<uint64_t>(std::min(last_lap - lap - 1, 1e15)); left > 0; left /= 2) {
    if (left % 2 == 1) sum = sum.then(laps);
    laps = laps.then(laps);
    laps.turn = std::remainder(laps.turn, 2 * pi);
  }
  return sum.then(within(0, end));
}

detail::RootTrack detail::find_root_track(const Character& character, const Clip& clip,
                                          const RootMotionOptions& options) {
  const Skeleton& skeleton = character.skeleton;
  const bool is_named = !options.joint.empty();
  const size_t named = is_named ? character.joint_id(options.joint).value() : 0;
  const bool wanted = options.horizontal || options.vertical || options.turn.value_or(true) ||
                      options.recentre.value_or(true);
  if (!wanted || skeleton.size() == 0 || !(clip.duration() > 0)) return {};
  const ModelPose rest = to_model(skeleton, skeleton.rest_pose());
  const Activity activity(skeleton, keys_of(skeleton, clip));
  const size_t hips = is_named ? named : find_hips(character, rest, activity);
  if (hips == skeleton.size()) return {};
  const Transform at_rest = to_transform(rest.joints[hips]);
  Trail trail =
      follow_hips(skeleton, clip, hips, at_rest.rotation, options.smooth ? path_rate : 60);
  trail.heading += rest_heading(character);
  std::vector<RootMotion> places = find_places(std::move(trail), at_rest.translation,
                                               character.size > 0 ? character.size : 2, options);
  if (places.empty()) return {};

  // It comes out of the topmost joints that move.
  std::vector<size_t> tops;
  for (size_t j = 0; j < skeleton.size(); ++j) {
    const auto above = [&](size_t top) { return skeleton.carries(top, j); };
    if (activity.moves[j] && std::none_of(tops.begin(), tops.end(), above)) tops.push_back(j);
  }
  return {{std::move(places), clip.duration()}, tops};
}

Clip detail::remove_root_track(const Skeleton& skeleton, const Clip& clip, const RootTrack& track) {
  if (track.carriers.empty()) return clip;
  return carry(skeleton, clip, track.carriers, track.path, true);
}

SplitClip extract_root_motion(const Character& character, const Clip& clip,
                              const RootMotionOptions& options) {
  const detail::RootTrack track = detail::find_root_track(character, clip, options);
  return {detail::remove_root_track(character.skeleton, clip, track), track.path, track.carriers};
}

SplitClip split_root_motion(const Character& character, const Clip& clip) {
  return extract_root_motion(character, clip, {});
}

Clip join_root_motion(const Skeleton& skeleton, const SplitClip& split) {
  if (split.carriers.empty()) return split.in_place;
  return carry(skeleton, split.in_place, split.carriers, split.path, false);
}

}  // namespace sinew
