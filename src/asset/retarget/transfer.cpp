// Turns each joint of a humanoid so that its frame is where the source's is.

#include <algorithm>

#include "asset/retarget/hands.hpp"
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
/// ground, where the leg's end is at the height `low`, and keeps to the shin in the air.
void flatten_missing_foot(const Figure& figure, Slot ankle, float low, BodyPose& pose) {
  const Vec3 up = pose.turns[ankle] * figure.frames[ankle] * y_axis;
  const float lift = (pose.places[ankle].y - low) / figure.leg_length();
  const float share = smoothstep(0.2F, 0.6F, up.y) * (1 - smoothstep(0.05F, 0.4F, lift));
  pose.turns[ankle] = slerp(no_rotation, rotation_between(up, y_axis), share) * pose.turns[ankle];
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
    // All of a short take is kept, and of a long one only so many frames all through it.
    constexpr size_t max_kept = 8192;
    const size_t spacing = times.size() / max_kept + 1;
    std::vector<BodyPose> kept;
    for (size_t f = 0; f < times.size(); f += spacing) kept.push_back(read(take, times[f]));
    level_feet(source_.figure, kept);
    std::array<float, 2> lows{};
    for (size_t s = 0; s < 2; ++s) {
      std::vector<float> heights(kept.size());
      for (size_t k = 0; k < kept.size(); ++k)
        heights[k] = kept[k].places[from_.body.sides[s].leg[2]].y;
      lows[s] = low_level(heights);
    }

    Frames frames{times.size(), times.size() > 1 ? times[1] : 0};
    frames.source = [&](size_t f) {
      BodyPose source = f % spacing == 0 ? kept[f / spacing] : read(take, times[f]);
      for (size_t s = 0; s < 2; ++s) {
        const Slot ankle = from_.body.sides[s].leg[2];
        if (!from_.is_real(ankle)) flatten_missing_foot(from_, ankle, lows[s], source);
      }
      return source;
    };
    frames.target = [&](size_t f) { return pose(frames.source(f)); };
    const BodyPose last = read(take, take.duration);
    frames.loops = std::all_of(drives_.begin(), drives_.end(), [&](const Drive& drive) {
      return drive.from == absent ||
             angle_between(kept[0].turns[drive.from], last.turns[drive.from]) < 0.05F;
    });

    const BodyWriter writer(to_, target_.followers, extras_);
    TrackBuilder tracks(to_.rig.skeleton(), times);
    const Affine to_target = to_affine({Vec3{0}, facing_, Vec3{ratio_}});
    std::optional<Hands> hands;
    plant(source_, target_, to_target, frames, [&](BodyPose planted, float floor) {
      if (!hands) hands.emplace(source_, target_, drives_, to_target, frames, floor);
      hands->add(std::move(planted), [&](BodyPose whole) {
        tracks.add(writer.write(std::move(whole), to_.rig.local()));
      });
    });
    return std::move(tracks).finish();
  }

 private:
  BodyPose read(const Take& take, float time) const {
    const ModelPose model =
        to_model(from_.rig.skeleton(), evaluate(from_.rig.skeleton(), take, time));
    BodyPose source = from_.read(model);
    for (const Slot joint : source_extras_) source.turns[joint] = from_.turn_in(model, joint);
    return source;
  }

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
    const float share = wristless             ? (own.fingers[1][0] != absent ? 1.0F : 0)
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
