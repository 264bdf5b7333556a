#include "asset/copy_takes.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "sinew/math/rotation.hpp"
#include "sinew/runtime/hierarchy.hpp"

namespace sinew {
namespace {

template <class T>
bool varies(const Track<T>& track) {
  return std::any_of(track.values.begin(), track.values.end(),
                     [&](const T& value) { return value != track.values.front(); });
}

/// Puts every key through `offset + linear(key)`. An empty track gets one key, from `rest`.
template <class T, class Linear>
void remap(Track<T>& track, T rest, T offset, Linear linear) {
  if (track.empty()) track.add(0, rest);
  for (T& value : track.values) value = offset + linear(value);
  for (T& slope : track.slopes_in) slope = linear(slope);
  for (T& slope : track.slopes_out) slope = linear(slope);
}

}  // namespace

TakeCopier::Rig::Rig(const Skeleton& skeleton)
    : joints(skeleton.joints()), rest(to_model(skeleton, skeleton.rest_pose())) {}

Affine TakeCopier::Rig::parent_matrix(size_t joint) const {
  const int parent = joints[joint].parent;
  return parent == no_parent ? Affine{} : rest.joints[static_cast<size_t>(parent)];
}

TakeCopier::TakeCopier(const Asset& clips, const Skeleton& character, const Matches& matches)
    : from_(clips.skeleton), to_(character) {
  // Without bones, the tracks are all that says which nodes matter, even those that hold still.
  const bool boneless = std::none_of(character.joints().begin(), character.joints().end(),
                                     [](const Joint& joint) { return joint.bone; });
  std::vector<bool> moves(clips.skeleton.size());
  for (const Take& take : clips.takes) {
    for (const JointTracks& t : take.joints) {
      if (boneless || varies(t.translation) || varies(t.rotation) || varies(t.scale))
        moves[t.joint] = true;
    }
  }
  std::vector<bool> paired(character.size());
  for (size_t from = 0; from < matches.size(); ++from) {
    const std::optional<size_t> to = matches[from];
    if (!to || !(moves[from] || character.joints()[*to].bone)) continue;
    paired[*to] = true;
    pairs_.push_back({from, *to, true});
  }
  std::vector<bool> under_paired(character.size());
  for (size_t j = 0; j < character.size(); ++j) {
    const int parent = character.parents()[j];
    under_paired[j] = parent != no_parent && (paired[parent] || under_paired[parent]);
  }
  for (Pair& pair : pairs_) pair.top = !under_paired[pair.to];
  for (const Pair& pair : pairs_) {
    for (int j = from_.joints[pair.from].parent; pair.top && j != no_parent;
         j = from_.joints[j].parent)
      loses_travel_ = loses_travel_ || (moves[j] && !matches[j] && !boneless);
  }
  compare();
}

Matches TakeCopier::pairs() const {
  Matches matches(from_.joints.size());
  for (const Pair& pair : pairs_) matches[pair.from] = pair.to;
  return matches;
}

void TakeCopier::compare() {
  float length = 0;
  float difference = 0;
  float agreement = 0;
  std::map<int, Pair> by_joint;
  const Pair* lowest = nullptr;
  for (const Pair& pair : pairs_) {
    if (pair.top) continue;
    const Vec3 bone = to_.bone(pair.to);
    length += glm::length(bone);
    difference += glm::distance(bone, from_.bone(pair.from));
    agreement += glm::dot(bone, normalize_or(from_.bone(pair.from), normalize_or(bone, y_axis)));
    by_joint.emplace(static_cast<int>(pair.to), pair);
    const auto height = [&](const Pair& p) { return to_.rest.joints[p.to].translation().y; };
    if (lowest == nullptr || height(pair) < height(*lowest)) lowest = &pair;
  }
  if (lowest == nullptr || difference <= 0.03F * length) return;

  float to_leg = 0;
  float from_leg = 0;
  for (int j = static_cast<int>(lowest->to); by_joint.contains(j); j = to_.joints[j].parent) {
    to_leg += glm::length(to_.bone(by_joint.at(j).to));
    from_leg += glm::length(from_.bone(by_joint.at(j).from));
  }
  same_ = false;
  const auto rests_alike = [&](const Pair& pair) {
    return angle_between(to_transform(from_.rest.joints[pair.from]).rotation,
                         to_transform(to_.rest.joints[pair.to]).rotation) < radians(1);
  };
  same_rest_ =
      agreement >= 0.99F * length && std::all_of(pairs_.begin(), pairs_.end(), rests_alike);
  if (from_leg > 0 && to_leg > 0) ratio_ = to_leg / from_leg;
}

JointTracks TakeCopier::move_tracks(JointTracks tracks, const Pair& pair) const {
  const Transform& source = from_.joints[pair.from].rest;
  const Transform& target = to_.joints[pair.to].rest;
  tracks.joint = pair.to;
  Quat turn = no_rotation;
  if (pair.top) {
    const Affine enlarge = to_affine({.scale = Vec3{ratio_}});
    const Affine change =
        inverse(to_.parent_matrix(pair.to)) * enlarge * from_.parent_matrix(pair.from);
    turn = to_transform(change).rotation;
    remap(tracks.translation, source.translation, change.translation(),
          [&](Vec3 v) { return change.vector(v); });
  } else {
    const float factor = ratio_ * from_.unit(pair.from) / to_.unit(pair.to);
    const Vec3 offset = same_ ? Vec3{0} : target.translation - source.translation * factor;
    remap(tracks.translation, source.translation, offset, [&](Vec3 v) { return v * factor; });
  }
  remap(tracks.rotation, source.rotation, Quat{0, 0, 0, 0}, [&](Quat q) { return turn * q; });

  Vec3 stretch{1};
  for (int c = 0; c < 3 && (pair.top || !same_); ++c) {
    if (std::abs(source.scale[c]) > 1e-9F) stretch[c] = target.scale[c] / source.scale[c];
  }
  remap(tracks.scale, source.scale, Vec3{0}, [&](Vec3 v) { return v * stretch; });
  return tracks;
}

std::vector<JointTracks> TakeCopier::copy(const Take& take) const {
  std::map<size_t, const JointTracks*> by_joint;
  for (const JointTracks& tracks : take.joints) by_joint.emplace(tracks.joint, &tracks);
  std::vector<JointTracks> joints;
  // A joint without keys still stands as the clip's file has it, which may not be at rest.
  for (const Pair& pair : pairs_) {
    const auto found = by_joint.find(pair.from);
    joints.push_back(move_tracks(found != by_joint.end() ? *found->second : JointTracks{}, pair));
  }
  return joints;
}

}  // namespace sinew
