#include "asset/retarget/tracks.hpp"

#include <algorithm>
#include <cmath>

namespace sinew::retarget {
namespace {

/// Adds a value, but keeps only the first while all are alike, to within rounding.
template <class T>
void add_value(std::vector<T>& values, size_t count_before, size_t total, T value) {
  if (values.size() == 1 && glm::length(value - values[0]) <= 2e-5F * glm::length(values[0]))
    return;
  if (values.size() == 1) values.reserve(total);
  if (count_before > 0) values.resize(count_before, values[0]);
  values.push_back(value);
}

template <class T>
void finish_track(Track<T>& track, const std::vector<float>& times, T rest) {
  if (track.values.size() > 1) {
    track.times = times;
  } else if (glm::length(track.values[0] - rest) > 2e-5F * glm::length(rest)) {
    track.times = {0};
  } else {
    track = {};
  }
}

}  // namespace

size_t keys_per_frame(const Take& take) {
  // Film's rate is that of hand-keyed curves, which have detail between their frames.
  const bool sampled =
      take.frame_rate >= 5 && take.frame_rate < 29 && std::abs(take.frame_rate - 24) > 0.1F;
  return sampled ? static_cast<size_t>(std::ceil(29 / take.frame_rate)) : 1;
}

std::vector<float> frame_times(const Take& take) {
  const size_t spacing = keys_per_frame(take);
  const float frames = std::min(take.duration, 1e5F) * (spacing > 1 ? take.frame_rate : 30);
  size_t steps = std::min(static_cast<size_t>(std::lround(frames)) * spacing, size_t{100'000});
  for (const JointTracks& tracks : take.joints)
    steps =
        std::max({steps + 1, tracks.rotation.times.size(), tracks.translation.times.size()}) - 1;
  steps = take.duration > 0 ? std::max<size_t>(steps, 1) : 0;
  std::vector<float> times(steps + 1, take.duration);
  for (size_t f = 0; f < steps; ++f)
    times[f] = take.duration / static_cast<float>(steps) * static_cast<float>(f);
  return times;
}

Quat local_rotation(const Rig& rig, Slot joint, const Affine& above, Quat turn, Vec3 scale) {
  return to_transform(
             inverse(above) * to_affine({.rotation = turn}) * rig.reference().joints[joint], scale)
      .rotation;
}

TrackBuilder::TrackBuilder(const Skeleton& skeleton, std::vector<float> times)
    : skeleton_(skeleton), times_(std::move(times)) {
  for (size_t j = 0; j < skeleton.size(); ++j) tracks_.push_back({j});
}

void TrackBuilder::add(const LocalPose& pose) {
  for (JointTracks& tracks : tracks_) {
    const Transform local = pose.joint(tracks.joint);
    add_value(tracks.translation.values, added_, times_.size(), local.translation);
    add_value(tracks.rotation.values, added_, times_.size(), local.rotation);
    add_value(tracks.scale.values, added_, times_.size(), local.scale);
  }
  ++added_;
}

std::vector<JointTracks> TrackBuilder::finish() && {
  for (JointTracks& tracks : tracks_) {
    const Transform& rest = skeleton_.joints()[tracks.joint].rest;
    finish_track(tracks.translation, times_, rest.translation);
    finish_track(tracks.rotation, times_, rest.rotation);
    finish_track(tracks.scale, times_, rest.scale);
  }
  std::erase_if(tracks_, [](const JointTracks& t) {
    return t.translation.empty() && t.rotation.empty() && t.scale.empty();
  });
  return std::move(tracks_);
}

BodyWriter::BodyWriter(const Figure& figure, std::span<const Follower> followers,
                       std::span<const Slot> extras)
    : figure_(figure),
      followers_(followers),
      extras_(extras),
      controls_(figure.rig.size(), Control::none) {
  const Rig& rig = figure.rig;
  std::vector<Slot> holders = figure.holders;
  for (const Slot joint : figure.order) {
    if (figure.is_real(joint)) controls_[joint] = Control::placed;
  }
  for (const Follower& follower : followers) {
    controls_[follower.joint] = Control::placed;
    holders[follower.joint] = absent;
  }
  // A joint that the tree hangs on its holder is in its place already.
  for (Slot j = 0; j < rig.size(); ++j) {
    if (holders[j] == absent) continue;
    Slot above = rig.parent(j);
    while (above != absent && controls_[above] == Control::none) above = rig.parent(above);
    if (above == figure.carriers[holders[j]]) controls_[j] = Control::turned;
  }
  for (const Slot joint : extras) controls_[joint] = std::max(controls_[joint], Control::turned);
}

LocalPose BodyWriter::write(BodyPose pose, LocalPose local) const {
  const Rig& rig = figure_.rig;
  std::vector<Quat> own_turns;
  for (const Slot joint : extras_) own_turns.push_back(pose.turns[joint]);
  move_followers(figure_, followers_, pose);
  for (size_t i = 0; i < extras_.size(); ++i) pose.turns[extras_[i]] = own_turns[i];
  std::vector<Affine> model(rig.size());
  for (Slot j = 0; j < rig.size(); ++j) {
    const Affine above = rig.parent(j) == absent ? Affine{} : model[rig.parent(j)];
    Transform own = local.joint(j);
    if (controls_[j] != Control::none) {
      own.rotation = local_rotation(rig, j, above, pose.turns[j], own.scale);
      if (controls_[j] == Control::placed) own.translation = inverse(above).point(pose.places[j]);
      local.set_joint(j, own);
    }
    if (!rig.children(j).empty()) model[j] = above * to_affine(own);
  }
  return local;
}

}  // namespace sinew::retarget
