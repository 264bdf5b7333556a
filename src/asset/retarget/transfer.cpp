// Turns each joint of a humanoid so that its frame is where the source's is.

#include <algorithm>

#include "asset/retarget/retarget.hpp"
#include "asset/retarget/tracks.hpp"
#include "sinew/math/curve.hpp"
#include "sinew/math/rotation.hpp"
#include "sinew/runtime/hierarchy.hpp"

namespace sinew::retarget {
namespace {

bool has_twist_joint(const Performer& performer, Slot bone) {
  return std::any_of(
      performer.followers.begin(), performer.followers.end(),
      [&](const Follower& f) { return f.holder == bone && f.kind == Follower::Kind::twist; });
}

/// A leg with no foot says nothing of how the character's should lie. So that one is flat on the
/// ground, and keeps to the shin in the air.
void flatten_missing_feet(const Figure& figure, std::vector<BodyPose>& poses) {
  for (const Anatomy::Side& side : figure.body.sides) {
    const Slot ankle = side.leg[2];
    if (figure.is_real(ankle)) continue;
    std::vector<float> heights;
    heights.reserve(poses.size());
    for (const BodyPose& pose : poses) heights.push_back(pose.places[ankle].y);
    const float low = low_level(heights);
    for (BodyPose& pose : poses) {
      const Vec3 up = pose.turns[ankle] * figure.frames[ankle] * y_axis;
      const float share =
          smoothstep(0.2F, 0.6F, up.y) *
          (1 - smoothstep(0.05F, 0.4F, (pose.places[ankle].y - low) / figure.leg_length()));
      pose.turns[ankle] =
          slerp(no_rotation, rotation_between(up, y_axis), share) * pose.turns[ankle];
    }
  }
}

class Transfer {
 public:
  Transfer(const Performer& from, const Performer& to, const Drives& drives)
      : source_(from),
        target_(to),
        from_(source_.figure),
        to_(to.figure),
        drives_(drives),
        facing_(facing_between(from_, to_)),
        ratio_(to_.leg_length() / from_.leg_length()) {
    for (Slot j = 0; j < to_.rig.size(); ++j) {
      if (!to_.in_body(j) && drives[j].from != absent) extras_.push_back(j);
    }
    for (const Drive& drive : drives) {
      if (drive.from != absent && !from_.in_body(drive.from)) source_extras_.push_back(drive.from);
    }
    for (size_t s = 0; s < 2; ++s)
      shares_twist_[s] = has_twist_joint(from, from_.body.sides[s].arm[1]) &&
                         !has_twist_joint(to, to_.body.sides[s].arm[1]);
  }

  std::vector<JointTracks> run(const Take& take) && {
    const std::vector<float> times = frame_times(take);
    Frames frames{.seconds = times.size() > 1 ? times[1] : 0};
    for (const float time : times) {
      const ModelPose model =
          to_model(from_.rig.skeleton(), evaluate(from_.rig.skeleton(), take, time));
      BodyPose& pose = frames.source.emplace_back(from_.read(model));
      for (const Slot joint : source_extras_) pose.turns[joint] = from_.turn_in(model, joint);
    }
    level_feet(source_.figure, frames.source);
    flatten_missing_feet(from_, frames.source);
    frames.loops = std::all_of(drives_.begin(), drives_.end(), [&](const Drive& drive) {
      return drive.from == absent || angle_between(frames.source.front().turns[drive.from],
                                                   frames.source.back().turns[drive.from]) < 0.05F;
    });
    for (const BodyPose& source : frames.source) frames.target.push_back(pose(source));
    plant(source_, target_, to_affine({Vec3{0}, facing_, Vec3{ratio_}}), frames);
    frames.source = {};

    const BodyWriter writer(to_, target_.followers, extras_);
    TrackBuilder tracks(to_.rig.skeleton());
    for (size_t f = 0; f < times.size(); ++f)
      tracks.add(times[f], writer.write(std::move(frames.target[f])));
    return std::move(tracks).finish();
  }

 private:
  Quat driven_turn(const BodyPose& source, Slot joint) const {
    const auto& [from, next, share, curl] = drives_[joint];
    Quat frame = source.turns[from] * from_.frames[from];
    if (share > 0) frame = slerp(frame, source.turns[next] * from_.frames[next], share);
    if (curl != 0) frame *= axis_angle(z_axis, curl);
    return glm::normalize(facing_ * frame * glm::conjugate(to_.frames[joint]));
  }

  BodyPose pose(const BodyPose& source) const {
    BodyPose pose{std::vector(to_.places.size(), no_rotation), to_.places};
    for (const Slot j : to_.order) {
      pose.turns[j] = drives_[j].from != absent ? driven_turn(source, j)
                      : j != to_.body.hips      ? pose.turns[to_.holders[j]]
                                                : no_rotation;
    }
    for (const Slot j : extras_) pose.turns[j] = driven_turn(source, j);
    for (size_t l = 0; l < 4; ++l) {
      if (!to_.is_real(to_.body.limb(l)[1])) straighten(source, l, pose);
    }
    for (size_t s = 0; s < 2; ++s) turn_forearm(s, pose);
    const Slot hips = to_.body.hips;
    pose.places[hips] = facing_ * from_.pelvis(source.places) * ratio_ +
                        pose.turns[hips] * (to_.at(hips) - to_.pelvis(to_.places));
    to_.place_joints(pose);
    return pose;
  }

  /// A limb of one bone points from the top of the source's limb to its end.
  void straighten(const BodyPose& source, size_t limb, BodyPose& pose) const {
    const auto& [top, middle, end] = to_.body.limb(limb);
    const Limb& theirs = from_.body.limb(limb);
    if (drives_[top].from == theirs[0])
      pose.turns[top] = aim(pose.turns[top], normalize_or(to_.at(end) - to_.at(top), y_axis),
                            facing_ * (source.places[theirs[2]] - source.places[theirs[0]]));
    pose.turns[middle] = pose.turns[top];
  }

  /// The forearm takes half of the wrist's twist if only the source has a twist joint for that, and
  /// all of it if the fingers hang on the forearm.
  void turn_forearm(size_t side, BodyPose& pose) const {
    const Anatomy::Side& own = to_.body.sides[side];
    const auto& [shoulder, elbow, wrist] = own.arm;
    const bool wristless = !to_.is_real(wrist);
    const float share = wristless             ? (own.fingers[1][0] != absent ? 1 : 0)
                        : shares_twist_[side] ? 0.5F
                                              : 0;
    if (share == 0 || !to_.is_real(elbow)) return;
    const Vec3 axis = normalize_or(to_.at(wrist) - to_.at(elbow), x_axis);
    pose.turns[elbow] *=
        axis_angle(axis, share * twist_between(pose.turns[elbow], pose.turns[wrist], axis));
    if (!wristless) return;
    const Quat back = pose.turns[elbow] * glm::conjugate(pose.turns[wrist]);
    pose.turns[wrist] = pose.turns[elbow];
    for (const Finger& finger : own.fingers) {
      for (size_t i = 0; i < 3 && finger[i] != absent; ++i)
        pose.turns[finger[i]] = back * pose.turns[finger[i]];
    }
  }

  /// A copy, because each take shows for itself how the feet lie when they are flat.
  Performer source_;
  const Performer& target_;
  const Figure& from_;
  const Figure& to_;
  const Drives& drives_;
  Quat facing_;
  float ratio_;
  /// Joints outside the body that are driven, and that drive.
  std::vector<Slot> extras_;
  std::vector<Slot> source_extras_;
  std::array<bool, 2> shares_twist_{};
};

}  // namespace

std::vector<JointTracks> transfer_humanoid(const Take& take, const Performer& from,
                                           const Performer& to, const Drives& drives) {
  return Transfer(from, to, drives).run(take);
}

}  // namespace sinew::retarget
