#include "sinew/asset/bind.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/core.h>

#include "runtime/text.hpp"
#include "sinew/runtime/hierarchy.hpp"

namespace sinew {
namespace {

/// A skeleton with its rest pose in model space.
struct Rig {
  std::span<const Joint> joints;
  ModelPose rest;

  explicit Rig(const Skeleton& skeleton)
      : joints(skeleton.joints()), rest(to_model(skeleton, skeleton.rest_pose())) {}

  Affine parent_matrix(size_t joint) const {
    const int parent = joints[joint].parent;
    return parent == no_parent ? Affine{} : rest.joints[static_cast<size_t>(parent)];
  }
  /// Metres for one unit of the joint's translation.
  float unit(size_t joint) const { return std::max(parent_matrix(joint).largest_scale(), 1e-12F); }
  /// From the parent to the joint, along the parent's axes, in metres.
  Vec3 bone(size_t joint) const { return joints[joint].rest.translation * unit(joint); }
};

struct Pair {
  size_t from;
  size_t to;
  /// No joint above it is paired: the hips, as a rule.
  bool top;
};

/// How the two rigs compare.
struct Build {
  /// The bones agree so well that translations can be copied.
  bool same = true;
  /// The character's leg over the clip's.
  float ratio = 1;
  bool other_axes = false;
};

template <class T>
bool varies(const Track<T>& track) {
  return std::any_of(track.values.begin(), track.values.end(),
                     [&](const T& value) { return value != track.values.front(); });
}

/// Bones, and other nodes that the clips move. A node that only carries the rig, often with a
/// scale of 100 in one file and not in the other, is left as the character has it.
std::vector<Pair> pair_joints(const Asset& clips, const Skeleton& character) {
  std::vector<bool> moves(clips.skeleton.size());
  for (const Take& take : clips.takes) {
    for (const JointTracks& t : take.joints) {
      if (varies(t.translation) || varies(t.rotation) || varies(t.scale)) moves[t.joint] = true;
    }
  }
  const auto matches = match_joints(clips.skeleton, character);
  std::vector<bool> paired(character.size());
  std::vector<Pair> pairs;
  for (size_t from = 0; from < matches.size(); ++from) {
    const std::optional<size_t> to = matches[from];
    if (!to || !(moves[from] || character.joints()[*to].bone)) continue;
    paired[*to] = true;
    pairs.push_back({from, *to, true});
  }
  std::vector<bool> under_paired(character.size());
  for (size_t j = 0; j < character.size(); ++j) {
    const int parent = character.parents()[j];
    under_paired[j] = parent != no_parent && (paired[parent] || under_paired[parent]);
  }
  for (Pair& pair : pairs) pair.top = !under_paired[pair.to];
  return pairs;
}

Build compare(const Rig& from, const Rig& to, std::span<const Pair> pairs) {
  float length = 0;
  float difference = 0;
  float agreement = 0;
  std::map<int, Pair> by_joint;
  const Pair* lowest = nullptr;
  for (const Pair& pair : pairs) {
    if (pair.top) continue;
    const Vec3 bone = to.bone(pair.to);
    length += glm::length(bone);
    difference += glm::distance(bone, from.bone(pair.from));
    agreement += glm::dot(bone, normalize_or(from.bone(pair.from), normalize_or(bone, y_axis)));
    by_joint.emplace(static_cast<int>(pair.to), pair);
    const auto height = [&](const Pair& p) { return to.rest.joints[p.to].translation().y; };
    if (lowest == nullptr || height(pair) < height(*lowest)) lowest = &pair;
  }
  if (lowest == nullptr || difference <= 0.03F * length) return {};

  float to_leg = 0;
  float from_leg = 0;
  for (int j = static_cast<int>(lowest->to); by_joint.contains(j); j = to.joints[j].parent) {
    to_leg += glm::length(to.bone(by_joint.at(j).to));
    from_leg += glm::length(from.bone(by_joint.at(j).from));
  }
  return {.same = false,
          .ratio = from_leg > 0 && to_leg > 0 ? to_leg / from_leg : 1,
          .other_axes = agreement < 0.8F * length};
}

/// Puts every key through `offset + linear(key)`. An empty track gets one key, from `rest`.
template <class T, class Linear>
void remap(Track<T>& track, T rest, T offset, Linear linear) {
  if (track.empty()) track.add(0, rest);
  for (T& value : track.values) value = offset + linear(value);
  for (T& slope : track.slopes_in) slope = linear(slope);
  for (T& slope : track.slopes_out) slope = linear(slope);
}

JointTracks move_tracks(JointTracks tracks, const Pair& pair, const Rig& from, const Rig& to,
                        const Build& build) {
  const Transform& source = from.joints[pair.from].rest;
  const Transform& target = to.joints[pair.to].rest;
  tracks.joint = pair.to;
  Quat turn = no_rotation;
  if (pair.top) {
    const Affine enlarge = to_affine({.scale = Vec3{build.ratio}});
    const Affine change =
        inverse(to.parent_matrix(pair.to)) * enlarge * from.parent_matrix(pair.from);
    turn = to_transform(change).rotation;
    remap(tracks.translation, source.translation, change.translation(),
          [&](Vec3 v) { return change.vector(v); });
  } else {
    const float factor = build.ratio * from.unit(pair.from) / to.unit(pair.to);
    const Vec3 offset = build.same ? Vec3{0} : target.translation - source.translation * factor;
    remap(tracks.translation, source.translation, offset, [&](Vec3 v) { return v * factor; });
  }
  remap(tracks.rotation, source.rotation, Quat{0, 0, 0, 0}, [&](Quat q) { return turn * q; });

  Vec3 stretch{1};
  for (int c = 0; c < 3 && (pair.top || !build.same); ++c) {
    if (std::abs(source.scale[c]) > 1e-9F) stretch[c] = target.scale[c] / source.scale[c];
  }
  remap(tracks.scale, source.scale, Vec3{0}, [&](Vec3 v) { return v * stretch; });
  return tracks;
}

/// Several meshes may each have a morph of one name, and they all follow the first track for it.
std::vector<MorphTrack> move_morphs(const Take& take, const Skeleton& from, const Skeleton& to) {
  std::map<std::string, const MorphTrack*> by_name;
  for (const MorphTrack& track : take.morphs) {
    by_name.emplace(lower_case(from.morphs()[track.morph].name), &track);
  }
  std::vector<MorphTrack> tracks;
  for (size_t m = 0; m < to.morphs().size(); ++m) {
    const auto found = by_name.find(lower_case(to.morphs()[m].name));
    if (found != by_name.end()) tracks.push_back({m, found->second->weight});
  }
  return tracks;
}

/// A joint's name, to show in a message how the rig names them.
std::string example_name(const Skeleton& skeleton) {
  const auto joints = skeleton.joints();
  const auto named = std::find_if(joints.begin(), joints.end(),
                                  [](const Joint& j) { return j.bone && !j.name.empty(); });
  return named == joints.end() ? "no named bone" : fmt::format("\"{}\"", named->name);
}

}  // namespace

Result<BoundTakes> bind_takes(const Asset& clips, const Asset& character) {
  const Rig from(clips.skeleton);
  const Rig to(character.skeleton);
  const std::vector<Pair> pairs = pair_joints(clips, character.skeleton);
  const Build build = compare(from, to, pairs);

  BoundTakes bound;
  for (const Take& take : clips.takes) {
    std::map<size_t, const JointTracks*> by_joint;
    for (const JointTracks& tracks : take.joints) by_joint.emplace(tracks.joint, &tracks);
    Take moved{.name = take.name,
               .duration = take.duration,
               .frame_rate = take.frame_rate,
               .morphs = move_morphs(take, clips.skeleton, character.skeleton)};
    bool shares = !moved.morphs.empty();
    // A joint without keys still stands as the clip's file has it, which may not be at rest.
    for (const Pair& pair : pairs) {
      const auto found = by_joint.find(pair.from);
      const bool keyed = found != by_joint.end();
      shares = shares || keyed;
      moved.joints.push_back(
          move_tracks(keyed ? *found->second : JointTracks{}, pair, from, to, build));
    }
    if (shares) {
      bound.takes.push_back(std::move(moved));
    } else {
      bound.warnings.push_back(
          one_line(fmt::format("{}: left out \"{}\", which moves no joint of {}", clips.name,
                               take.name, character.name)));
    }
  }

  if (clips.takes.empty()) {
    bound.warnings.push_back(clips.name + ": has no clip");
  } else if (bound.takes.empty()) {
    return Error(one_line(fmt::format(
        "{}: shares no animated joint with {} (it has {}, the character {})", clips.name,
        character.name, example_name(clips.skeleton), example_name(character.skeleton))));
  } else if (build.other_axes) {
    bound.warnings.push_back(fmt::format(
        "{}: its joints have the names but not the axes of {}, so the motion will look twisted",
        clips.name, character.name));
  }
  return bound;
}

}  // namespace sinew
