#include "motion/prepared_clip.hpp"

#include <algorithm>
#include <cmath>

#include "motion/clip_keys.hpp"
#include "runtime/archive.hpp"
#include "runtime/clip_data.hpp"
#include "runtime/derived.hpp"
#include "runtime/inside.hpp"
#include "sinew/motion/edit.hpp"
#include "sinew/runtime/hierarchy.hpp"

namespace sinew::detail {
namespace {

uint64_t analysis_key(uint64_t key) { return ~key; }

uint64_t identity_of_keys(const Clip& clip, uint64_t seed) {
  const ClipData& data = data_of(clip);
  seed = digest_of(data.held, digest_of(data.times, digest_of(data.steps, seed)));
  std::apply([&](const auto&... tables) { ((seed = digest_of(tables.numbers, seed)), ...); },
             data.offsets);
  seed = digest_of(data.fields.middles, seed);
  seed = digest_of(data.fields.rows, digest_of(data.fields.columns, seed));
  return digest_of(data.rotations, digest_of(data.middle, seed));
}

/// Returns nothing unless the feet land in turn.
std::vector<double> footfall_times(const std::array<FootContacts, 2>& feet, float duration) {
  const std::vector<Window>& left = feet[0].planted;
  const std::vector<Window>& right = feet[1].planted;
  const auto lifts = [&](const std::vector<Window>& planted) {
    return !planted.empty() && planted[0].to - planted[0].from < 0.9F * duration;
  };
  if (left.size() != right.size() || !lifts(left) || !lifts(right)) return {};
  const size_t skipped = right[0].from < left[0].from ? 1 : 0;
  std::vector<double> times;
  for (size_t i = 0; i < left.size(); ++i) {
    times.push_back(left[i].from);
    times.push_back(i + skipped < right.size() ? double{right[i + skipped].from}
                                               : double{right[0].from} + duration);
  }
  times.push_back(times[0] + duration);
  const auto too_close = [](double a, double b) { return b - a < 0.05; };
  if (std::adjacent_find(times.begin(), times.end(), too_close) != times.end()) times.clear();
  return times;
}

void find_footfalls(const Skeleton& skeleton, const Clip& in_place, PreparedClip& prepared) {
  if (skeleton.size() == 0) return;
  const std::array<FootContacts, 2>& feet = prepared.analysis.contacts;
  const auto stance = [&](double time) {
    const ModelPose pose =
        to_model(skeleton, local_at(skeleton, in_place, static_cast<float>(time)));
    return pose.joints[feet[0].joint].translation() - pose.joints[feet[1].joint].translation();
  };
  prepared.footfalls.times = footfall_times(feet, in_place.duration());
  for (const double time : prepared.footfalls.times)
    prepared.footfalls.stances.push_back(stance(std::fmod(time, in_place.duration())));
  prepared.last_stance = stance(in_place.duration());
}

/// Widens each joint's cone to hold its keys. With no cones yet, it makes them.
void widen(std::vector<RotationCone>& cones, const Clip& clip) {
  const ClipParts parts = data_of(clip).parts();
  const auto to_quat = [](Vec4 v) { return glm::normalize(Quat{v.w, v.x, v.y, v.z}); };
  for (size_t j = 0; j < data_of(clip).joint_count; ++j) {
    if (cones.size() == j) cones.push_back({to_quat(ClipParts::of_joint(parts.middle, j))});
    RotationCone& cone = cones[j];
    // The keys are followed the short way, from the one of the first's two signs that is nearer.
    Quat last = cone.axis;
    for (size_t key = 0; key < (parts.turns(j) ? parts.times.size() : 1); ++key) {
      const Quat rotation = to_quat(parts.rotation(j, key));
      last = glm::dot(rotation, last) < 0 ? -rotation : rotation;
      cone.cosine = std::min(cone.cosine, glm::dot(cone.axis, last));
    }
    cone.sine = std::sqrt(std::max(1 - cone.cosine * cone.cosine, 0.0F));
  }
}

std::optional<Clip> unless_same(const Clip& clip, const Clip& other) {
  return &data_of(clip) == &data_of(other) ? std::nullopt : std::optional(clip);
}

}  // namespace

uint64_t identity_of(const Skeleton& skeleton) {
  return digest_of(PoseLayout::channels(skeleton.rest_pose()), digest_of(skeleton.parents(), 0));
}

ClipPreparer::ClipPreparer(const Character& character)
    : character_(character),
      identity_(digest_of(std::array{character.size}, identity_of(character.skeleton))) {
  // Mirroring pairs morphs by their names, and bones and roles say which are feet or hips.
  for (const Morph& morph : character.skeleton.morphs())
    identity_ = digest_of(morph.name, identity_);
  for (const Joint& joint : character.skeleton.joints())
    identity_ = digest_of(std::array{joint.bone}, identity_);
  for (size_t r = 0; r < role_count; ++r)
    identity_ = Archive::checksum(identity_, character.humanoid.joint(static_cast<Role>(r)));
}

uint64_t ClipPreparer::key_of(const Preparation& how) const {
  const RootMotionOptions& root = how.root_motion;
  const std::array flags{root.horizontal,
                         root.vertical,
                         root.turn.has_value(),
                         root.turn.value_or(false),
                         root.recentre.has_value(),
                         root.recentre.value_or(false),
                         root.smooth,
                         how.close_loop,
                         how.mirror,
                         how.additive};
  const uint64_t joint = root.joint.empty() ? 0 : 1 + character_.joint_id(root.joint).value();
  const uint64_t key = digest_of(flags, identity_ + joint);
  return how.reference ? identity_of_keys(character_.clips[*how.reference], key) : key;
}

ClipAnalysis ClipPreparer::analyse(ClipId id) const {
  const Clip& clip = character_.clips[id];
  if (const auto known = derived<ClipAnalysis>(clip, analysis_key(key_of({})))) return *known;
  return {find_root_track(character_, clip, {}), find_contacts(character_, clip, true)};
}

void ClipPreparer::adopt(ClipId id, ClipAnalysis analysis) const {
  derived<ClipAnalysis>(character_.clips[id], analysis_key(key_of({})),
                        std::make_shared<ClipAnalysis>(std::move(analysis)));
}

PreparedClip ClipPreparer::make(ClipId id, const Preparation& how) const {
  const Skeleton& skeleton = character_.skeleton;
  const auto own = [&](ClipId clip) {
    return how.mirror ? mirror(skeleton, character_.clips[clip]) : character_.clips[clip];
  };
  const Clip clip = own(id);
  const uint64_t key = key_of(how);
  PreparedClip prepared{.identity = identity_of_keys(character_.clips[id], key)};
  if (key == key_of({})) {
    prepared.analysis = analyse(id);
  } else {
    prepared.analysis.root = find_root_track(character_, clip, how.root_motion);
    if (!how.additive) prepared.analysis.contacts = find_contacts(character_, clip, true);
  }

  Clip in_place = remove_root_track(skeleton, clip, prepared.analysis.root);
  if (how.additive) {
    const Clip reference =
        how.reference
            ? extract_root_motion(character_, own(*how.reference), how.root_motion).in_place
            : in_place;
    in_place = make_additive(skeleton, in_place, local_at(skeleton, reference, 0));
  } else {
    find_footfalls(skeleton, in_place, prepared);
  }
  prepared.in_place = unless_same(in_place, character_.clips[id]);
  if (how.close_loop) prepared.looped = unless_same(close_loop(skeleton, in_place), in_place);
  widen(prepared.cones, in_place);
  if (prepared.looped) widen(prepared.cones, *prepared.looped);
  return prepared;
}

std::shared_ptr<const PreparedClip> ClipPreparer::prepare(ClipId id, const Preparation& how) const {
  const Clip& clip = character_.clips[id];
  const uint64_t key = key_of(how);
  if (auto known = derived<PreparedClip>(clip, key)) return known;
  return derived<PreparedClip>(clip, key, std::make_shared<PreparedClip>(make(id, how)));
}

bool stay_within_half_turn(std::span<const RotationCone> a, std::span<const RotationCone> b) {
  // Rotations that are half a turn apart are perpendicular as quaternions. Two cones have no such
  // pair if their half-angles and the angle between their axes add up to less than a right angle.
  return std::equal(
      a.begin(), a.end(), b.begin(), [](const RotationCone& p, const RotationCone& q) {
        constexpr float margin = 0.01F;
        return p.cosine * q.cosine > p.sine * q.sine && std::min(p.cosine, q.cosine) > 0 &&
               std::abs(glm::dot(p.axis, q.axis)) > p.sine * q.cosine + p.cosine * q.sine + margin;
      });
}

}  // namespace sinew::detail
