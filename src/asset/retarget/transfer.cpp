// Turns each joint of the character so that its frame is where the source's is.

#include <algorithm>
#include <cmath>

#include "asset/retarget/retarget.hpp"
#include "runtime/order.hpp"
#include "sinew/math/bounds.hpp"
#include "sinew/math/rotation.hpp"
#include "sinew/result.hpp"
#include "sinew/runtime/hierarchy.hpp"

namespace sinew::retarget {
namespace {

Quat rotation_of(const Affine& matrix) { return to_transform(matrix).rotation; }

/// Spreads one chain over another of any length. Both hang on a joint that is driven already.
void drive_chain(std::vector<Slot> from, Slot from_base, const std::vector<Slot>& to, Slot to_base,
                 std::vector<Drive>& drives) {
  from.insert(from.begin(), from_base);
  for (size_t i = 0; i < to.size(); ++i) {
    const size_t steps = (i + 1) * (from.size() - 1);
    const size_t lower = steps / to.size();
    drives[to[i]] = {from[lower], from[std::min(lower + 1, from.size() - 1)],
                     static_cast<float>(steps % to.size()) / static_cast<float>(to.size()),
                     i == 0 ? to_base : to[i - 1]};
  }
}

void drive_side(const Humanoid::Side& from, const Humanoid::Side& to, const Humanoid& body,
                std::vector<Drive>& drives) {
  const auto drive = [&](Slot source, Slot target, Slot holder) {
    if (target != absent) drives[target] = {.from = source, .holder = holder};
    return target != absent ? target : holder;
  };
  Slot arm = drive(from.collar, to.collar, body.chest());
  Slot leg = body.hips;
  for (size_t i = 0; i < 3; ++i) {
    arm = drive(from.arm[i], to.arm[i], arm);
    leg = drive(from.leg[i], to.leg[i], leg);
  }
  drive(from.toe, to.toe, leg);
  // Motion capture often has one finger and a thumb, which hold nothing but noise.
  const auto has = [](const std::array<Slot, 4>& finger) { return finger[1] != absent; };
  const bool fingered = std::count_if(from.fingers.begin(), from.fingers.end(), has) >= 3;
  const float inward = &to == body.sides.data() ? -1 : 1;
  for (size_t f = fingered ? 0 : 1; f < 5; ++f) {
    for (size_t i = 0; i < 3 && to.fingers[f][i] != absent; ++i) {
      // A relaxed hand looks better than a flat one.
      const float curl = inward * radians(static_cast<float>((i + 1) * (12 + 2 * f)));
      drives[to.fingers[f][i]] =
          fingered ? Drive{from.fingers[f][i]} : Drive{.from = from.arm[2], .curl = curl};
    }
  }
}

class Transfer {
 public:
  Transfer(const Take& take, Figure from, const Figure& to, std::span<const Drive> drives)
      : take_(take),
        from_(std::move(from)),
        to_(to),
        drives_(drives),
        humanoid_(from_.body.whole() && to.body.whole()) {
    size_t steps = std::min(static_cast<size_t>(std::lround(std::min(take.duration, 1e5F) * 30)),
                            size_t{100'000});
    for (const JointTracks& tracks : take.joints)
      steps =
          std::max({steps + 1, tracks.rotation.times.size(), tracks.translation.times.size()}) - 1;
    steps = take.duration > 0 ? std::max<size_t>(steps, 1) : 0;
    frames_.seconds = steps > 0 ? take.duration / static_cast<float>(steps) : 0;
    for (size_t f = 0; f <= steps; ++f)
      frames_.source.push_back(
          to_model(from_.skeleton, evaluate(from_.skeleton, take, time_of(f, steps))));
  }

  std::vector<JointTracks> run() && {
    find_order();
    humanoid_ ? measure_humanoids() : measure_creatures();
    for (const ModelPose& source : frames_.source) frames_.target.push_back(pose(source));
    if (humanoid_) plant_feet(from_, to_, to_affine({Vec3{0}, facing_, Vec3{ratio_}}), frames_);

    std::vector<JointTracks> joints;
    for (size_t j = 0; j < to_.skeleton.size(); ++j) {
      JointTracks tracks{j};
      for (size_t f = 0; f < frames_.target.size(); ++f) {
        const float time = time_of(f, frames_.target.size() - 1);
        tracks.translation.add(time, frames_.target[f].joint(j).translation);
        tracks.rotation.add(time, frames_.target[f].joint(j).rotation);
      }
      drop_if(tracks.translation, to_.skeleton.joints()[j].rest.translation);
      drop_if(tracks.rotation, to_.skeleton.joints()[j].rest.rotation);
      if (!tracks.translation.empty() || !tracks.rotation.empty())
        joints.push_back(std::move(tracks));
    }
    return joints;
  }

 private:
  float time_of(size_t frame, size_t last) const {
    return frame == last ? take_.duration : frames_.seconds * static_cast<float>(frame);
  }

  template <class T>
  static void drop_if(Track<T>& track, T rest) {
    if (std::all_of(track.values.begin(), track.values.end(), [&](T v) { return v == rest; }))
      track = {};
  }

  /// A control rig may list a limb before what holds it.
  void find_order() {
    std::vector<std::vector<detail::Index>> needs(drives_.size());
    for (size_t j = 0; j < needs.size(); ++j) {
      for (const Slot other : {to_.skeleton.parents()[j], drives_[j].holder}) {
        if (other != absent) needs[j].push_back(static_cast<detail::Index>(other));
      }
    }
    const auto on_cycle = [&](const std::vector<detail::Index>& members) {
      throw Error("joint \"" + to_.skeleton.joints()[members[0]].name +
                  "\" would hang on a joint that is under it");
    };
    for (const detail::Index joint : detail::order_by_needs(needs, on_cycle))
      order_.push_back(static_cast<Slot>(joint));
  }

  static Vec3 pelvis(const Figure& figure, const ModelPose& pose) {
    return (pose.joints[figure.body.sides[0].leg[0]].translation() +
            pose.joints[figure.body.sides[1].leg[0]].translation()) /
           2.0F;
  }

  /// Where a joint's frame is, in a pose of the source.
  Quat frame_of(const ModelPose& source, Slot joint) const {
    return rotation_of(source.joints[joint]) * glm::conjugate(from_.rotations[joint]) *
           from_.frames[joint];
  }

  /// A figure that does not stand upright in its reference has no way that it faces, and counts as
  /// facing +Z.
  static float heading(const Figure& figure) {
    const float turn = figure.up().y > 0.7F ? twist_angle(figure.upright, y_axis) : 0;
    return std::round(turn / (pi / 2)) * (pi / 2);
  }

  void measure_humanoids() {
    ratio_ = to_.leg_length() / from_.leg_length();
    facing_ = axis_angle(y_axis, heading(to_) - heading(from_));
    for (size_t side = 0; side < 2 && !from_.flat_footed; ++side) level_foot(side);
    const ModelPose& first = frames_.source.front();
    const ModelPose& last = frames_.source.back();
    const auto meets = [&](const Drive& drive) {
      return drive.from == absent ||
             angle_between(frame_of(first, drive.from), frame_of(last, drive.from)) < 0.05F;
    };
    frames_.loops = std::all_of(drives_.begin(), drives_.end(), meets);
  }

  /// The foot is flat when both the ankle and the toes are at their lowest.
  void level_foot(size_t side) {
    const Humanoid::Side& own = from_.body.sides[side];
    const std::array joints{own.leg[2], own.toe != absent       ? own.toe
                                        : own.toe_tip != absent ? own.toe_tip
                                                                : own.leg[2]};
    std::vector<float> lifts(frames_.source.size());
    for (const Slot joint : joints) {
      std::vector<float> heights;
      for (const ModelPose& source : frames_.source)
        heights.push_back(source.joints[joint].translation().y);
      const float low = low_level(heights);
      for (size_t f = 0; f < lifts.size(); ++f)
        lifts[f] += std::abs(heights[f] - low) / from_.leg_length();
    }
    Vec3 up{0};
    for (size_t f = 0; f < lifts.size(); ++f) {
      const Quat back = from_.rotations[joints[0]] *
                        glm::conjugate(rotation_of(frames_.source[f].joints[joints[0]]));
      up += back * y_axis / (1e-8F + lifts[f] * lifts[f] * lifts[f] * lifts[f]);
    }
    // On tiptoe throughout, or lying down, it never is.
    if (glm::dot(normalize_or(up, y_axis), from_.frames[joints[0]] * y_axis) > 0.7F)
      from_.level_foot(side, up);
  }

  void measure_creatures() {
    Bounds source;
    Bounds target;
    for (size_t j = 0; j < drives_.size(); ++j) {
      if (drives_[j].from == absent) continue;
      source.add(from_.at(drives_[j].from));
      target.add(to_.at(static_cast<Slot>(j)));
    }
    ratio_ =
        source.diagonal() > 0 && target.diagonal() > 0 ? target.diagonal() / source.diagonal() : 1;
  }

  /// Where a joint goes, if not where its parent puts it. `turns` are from the reference.
  std::optional<Vec3> place(Slot joint, const ModelPose& source, const ModelPose& model,
                            std::span<const Quat> turns, bool under_driven) const {
    const Drive& drive = drives_[joint];
    if (humanoid_ && joint == to_.body.hips)
      return facing_ * pelvis(from_, source) * ratio_ +
             turns[joint] * (to_.at(joint) - pelvis(to_, to_.reference));
    if (drive.holder != absent && drive.holder != to_.skeleton.parents()[joint])
      return model.joints[drive.holder].translation() +
             turns[drive.holder] * (to_.at(joint) - to_.at(drive.holder));
    if (humanoid_ || under_driven || drive.from == absent) return std::nullopt;
    return to_.at(joint) +
           (source.joints[drive.from].translation() - from_.at(drive.from)) * ratio_;
  }

  LocalPose pose(const ModelPose& source) const {
    LocalPose local = to_.local;
    ModelPose model = to_.reference;
    std::vector<Quat> turns(drives_.size(), no_rotation);
    std::vector<bool> driven(drives_.size());
    for (const Slot j : order_) {
      const Drive& drive = drives_[j];
      const int parent = to_.skeleton.parents()[j];
      const Affine above = parent == no_parent ? Affine{} : model.joints[parent];
      const Slot follows = drive.holder != absent ? drive.holder : parent;
      Transform own = local.joint(j);
      turns[j] = follows == absent ? no_rotation : turns[follows];
      if (drive.from != absent) {
        const Quat frame =
            slerp(frame_of(source, drive.from), frame_of(source, drive.next), drive.share);
        turns[j] = glm::normalize(facing_ * frame * axis_angle(z_axis, drive.curl) *
                                  glm::conjugate(to_.frames[j]));
      }
      if (drive.from != absent || follows != parent)
        own.rotation = to_transform(inverse(above) * to_affine({.rotation = turns[j]}) *
                                        to_.reference.joints[j],
                                    own.scale)
                           .rotation;
      const bool under_driven = parent != no_parent && driven[parent];
      if (const std::optional<Vec3> at = place(j, source, model, turns, under_driven))
        own.translation = inverse(above).point(*at);
      driven[j] = under_driven || drive.from != absent;
      local.set_joint(j, own);
      model.joints[j] = above * to_affine(own);
    }
    return local;
  }

  const Take& take_;
  Figure from_;
  const Figure& to_;
  std::span<const Drive> drives_;
  bool humanoid_;
  std::vector<Slot> order_;
  Frames frames_;
  float ratio_ = 1;
  Quat facing_ = no_rotation;
};

}  // namespace

std::vector<Drive> plain_drives(std::span<const std::optional<size_t>> pairs, size_t count) {
  std::vector<Drive> drives(count);
  for (size_t j = 0; j < pairs.size(); ++j) {
    if (const std::optional<size_t> target = pairs[j]) drives[*target] = {static_cast<Slot>(j)};
  }
  return drives;
}

std::vector<Drive> plan_drives(const Figure& from, const Figure& to,
                               std::span<const std::optional<size_t>> pairs) {
  std::vector<Drive> drives = plain_drives(pairs, to.skeleton.size());
  const Humanoid& source = from.body;
  const Humanoid& target = to.body;
  if (!source.whole() || !target.whole()) return drives;

  drives[target.hips] = {source.hips};
  drive_chain(source.spine, source.hips, target.spine, target.hips, drives);
  drive_chain(source.neck, source.chest(), target.neck, target.chest(), drives);
  if (target.head != absent)
    drives[target.head] = {.from = source.head,
                           .holder = target.neck.empty() ? target.chest() : target.neck.back()};
  for (size_t s = 0; s < 2; ++s) drive_side(source.sides[s], target.sides[s], target, drives);
  return drives;
}

std::vector<JointTracks> transfer(const Take& take, Figure from, const Figure& to,
                                  std::span<const Drive> drives) {
  return Transfer(take, std::move(from), to, drives).run();
}

}  // namespace sinew::retarget
