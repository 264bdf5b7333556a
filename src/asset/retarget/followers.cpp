#include "asset/retarget/followers.hpp"

#include <algorithm>
#include <cmath>

#include "sinew/math/curve.hpp"
#include "sinew/math/rotation.hpp"

namespace sinew::retarget {
namespace {

using Kind = Follower::Kind;

class FollowerFinder {
 public:
  explicit FollowerFinder(const Figure& figure)
      : figure_(figure),
        rig_(figure.rig),
        leg_(figure.leg_length()),
        anchors_(rig_.size(), absent) {}

  std::vector<Follower> find() && {
    for (Slot j = 0; j < rig_.size(); ++j) {
      const Slot anchor = rig_.parent(j) == absent ? absent : anchors_[rig_.parent(j)];
      anchors_[j] = figure_.in_body(j) ? j : anchor;
      if (figure_.in_body(j) || !rig_.is_bone(j)) continue;
      Follower follower = as_twist(j);
      if (follower.holder == absent) follower = {j, find_holder(j, anchor)};
      if (const Slot joint = rig_.label(j).halfway ? coinciding(j) : absent;
          joint != absent && joint != figure_.body.hips)
        follower = {j, joint, Kind::halfway, figure_.holders[joint]};
      if (follower.holder == absent || (follower.kind == Kind::rigid && follower.holder == anchor))
        continue;
      anchors_[j] = follower.holder;
      followers_.push_back(follower);
    }
    return std::move(followers_);
  }

 private:
  /// How far along the line from `start` to `end` a joint is, and how far from it, in its lengths.
  Vec2 locate(Slot joint, Slot start, Slot end) const {
    const Vec3 bone = figure_.at(end) - figure_.at(start);
    const Vec3 way = figure_.at(joint) - figure_.at(start);
    const float length = std::max(glm::length(bone), 1e-9F);
    const float along = std::clamp(glm::dot(way, bone) / (length * length), 0.0F, 1.0F);
    return {along, glm::distance(way, bone * along) / length};
  }

  /// The skin of a limb's bone should twist by more, the farther along it is. So a joint on a
  /// forearm takes its share of the hand's twist, and one on an upper arm gives back its share of
  /// that bone's own.
  Follower as_twist(Slot joint) {
    Follower best;
    float nearest = 0.3F;
    bool splits_upper_bone = false;
    for (size_t bone = 0; bone < 8; ++bone) {
      const bool lower = bone % 2 == 1;
      const Slot start = figure_.body.limb(bone / 2)[bone % 2];
      const Slot end = figure_.body.limb(bone / 2)[bone % 2 + 1];
      if (!figure_.is_real(start)) continue;
      const Vec2 at = locate(joint, start, end);
      const bool segment = figure_.is_real(end) && rig_.carries(start, joint) &&
                           rig_.carries(joint, end) && at.x > 0.05F && at.x < 0.95F;
      // One that is at an elbow or a knee belongs to the bone that starts there, unless it says
      // not.
      const bool named = rig_.label(joint).part == rig_.label(start).part;
      const float distance = at.y + (at.x > 0.9F ? 0.1F : 0) - (named ? 0.15F : 0);
      if (!(segment || rig_.label(joint).twist) || distance >= nearest) continue;
      nearest = distance;
      splits_upper_bone = segment && !lower;
      best = {joint,
              start,
              Kind::twist,
              lower ? end : figure_.holders[start],
              normalize_or(figure_.at(end) - figure_.at(start), y_axis),
              lower ? at.x : 1 - at.x};
    }
    const auto is_first_segment = [&](const Follower& f) { return f.joint == best.holder; };
    if (splits_upper_bone && std::none_of(followers_.begin(), followers_.end(), is_first_segment))
      followers_.push_back({best.holder, best.holder, Kind::twist, best.other, best.axis, 1});
    return best;
  }

  /// The joint of the body that is nearest to a place, of those that `fit`.
  template <class Fits>
  Slot nearest(Vec3 place, float within, Fits fits) const {
    Slot best = absent;
    for (const Slot joint : figure_.order) {
      if (!fits(joint) || glm::distance(figure_.at(joint), place) >= within) continue;
      best = joint;
      within = glm::distance(figure_.at(joint), place);
    }
    return best;
  }

  Slot coinciding(Slot joint) const {
    return nearest(figure_.at(joint), 0.04F * leg_, [](Slot) { return true; });
  }

  /// Whether a joint in the place of one of the body's is a second of its kind, as in a pair of
  /// legs that only deforms. Its name shows that, or the joint before or after it is a copy too.
  bool is_copy(Slot joint, Slot twin) const {
    const auto goes_on = [&](Slot child) {
      const Slot next = coinciding(child);
      return next != absent && figure_.holders[next] == twin && !rig_.carries(child, next) &&
             !rig_.carries(twin, joint);
    };
    const Part part = rig_.label(joint).part;
    const std::vector<Slot>& children = rig_.children(joint);
    const bool after_copy =
        std::any_of(followers_.begin(), followers_.end(), [&](const Follower& f) {
          return f.joint == rig_.parent(joint) && f.kind == Kind::rigid &&
                 f.holder == figure_.holders[twin] && !rig_.carries(f.joint, figure_.body.hips);
        });
    return figure_.is_real(twin) &&
           ((part != Part::none && part == rig_.label(twin).part) || after_copy ||
            std::any_of(children.begin(), children.end(), goes_on));
  }

  Slot find_holder(Slot joint, Slot anchor) const {
    const Label& label = rig_.label(joint);
    const Anatomy& body = figure_.body;
    if (rig_.carries(joint, body.hips)) {
      // A root on the ground stays there, unless part of the body's skin is on it.
      const bool near =
          glm::distance(figure_.at(joint), figure_.pelvis(figure_.places)) < 0.5F * leg_;
      return near || has_skin_on_trunk(joint) ? body.hips : absent;
    }
    if (const Slot twin = coinciding(joint); twin != absent && !label.tip) {
      if (label.control || is_copy(joint, twin) || anchor == absent) return twin;
    }
    const Slot carried = nearest(figure_.at(joint), 0.5F * leg_, [&](Slot j) {
      return figure_.is_real(j) && rig_.carries(joint, j);
    });
    if (carried != absent && anchor == absent) return figure_.holders[carried];
    return anchor == absent ? find_loose_holder(joint) : absent;
  }

  bool has_skin_on_trunk(Slot joint) const {
    const auto on_trunk = [&](const SkinPoint& point) {
      return point.joint == joint &&
             glm::dot(point.place, figure_.up()) > figure_.floor + 0.5F * leg_;
    };
    return rig_.own_share(joint) > 0 &&
           std::any_of(rig_.skin().begin(), rig_.skin().end(), on_trunk);
  }

  /// For a pole, a foot's roll control, or a part of the skin that hangs from the root.
  Slot find_loose_holder(Slot joint) const {
    const Label& label = rig_.label(joint);
    const auto any = [](Slot) { return true; };
    if (rig_.has_skin() && rig_.own_share(joint) > 0)
      return nearest(rig_.skin_centre(joint).value_or(figure_.at(joint)), leg_, any);
    for (const Anatomy::Side& side : figure_.found.sides) {
      if (!label.side || side.leg[0] == absent || rig_.label(side.leg[0]).side != label.side)
        continue;
      if (label.part == Part::foot || label.part == Part::toe || label.has({"heel"}))
        return side.leg[2];
      if (label.has({"hand"})) return side.arm[2];
      if (label.has({"arm", "elbow"})) return side.arm[0];
      if (label.has({"leg", "knee"}) || label.control) return side.leg[0];
    }
    return absent;
  }

  const Figure& figure_;
  const Rig& rig_;
  float leg_;
  /// For each joint, the joint of the body that it moves with.
  std::vector<Slot> anchors_;
  std::vector<Follower> followers_;
};

}  // namespace

float twist_between(Quat from, Quat to, Vec3 axis) {
  const Quat turn = glm::conjugate(from) * to;
  const float angle = twist_angle(turn, axis);
  // A bone that has swung right round has no twist to tell either.
  return angle * (1 - smoothstep(0.85F * pi, pi, std::abs(angle))) *
         smoothstep(-0.98F, -0.7F, glm::dot(turn * axis, axis));
}

std::vector<Follower> find_followers(const Figure& figure) {
  return figure.body.found() ? FollowerFinder(figure).find() : std::vector<Follower>{};
}

std::vector<Slot> find_skin_owners(const Figure& figure, std::span<const Follower> followers) {
  const Rig& rig = figure.rig;
  const Anatomy& body = figure.body;
  std::vector<Slot> owners(rig.size(), absent);
  for (const Follower& follower : followers) owners[follower.joint] = follower.holder;
  for (Slot j = 0; j < rig.size(); ++j) {
    const bool on_parent =
        rig.parent(j) != absent &&
        (!rig.is_bone(j) || rig.carries(j, body.head) || rig.carries(j, body.hips) ||
         rig.carries(figure.found.sides[0].leg[2], j) ||
         rig.carries(figure.found.sides[1].leg[2], j));
    owners[j] = figure.in_body(j)                  ? j
                : owners[j] == absent && on_parent ? owners[rig.parent(j)]
                                                   : owners[j];
  }
  return owners;
}

void move_followers(const Figure& figure, std::span<const Follower> followers, BodyPose& pose) {
  if (followers.empty()) return;
  // The first segment of a bone is a joint of the body, and a follower too.
  const std::vector<Quat> turns = pose.turns;
  for (const auto& [joint, holder, kind, other, axis, share] : followers) {
    Quat turn = turns[holder];
    if (kind == Kind::twist)
      turn *= axis_angle(axis, share * twist_between(turn, turns[other], axis));
    if (kind == Kind::halfway) turn = slerp(turn, turns[other], 0.5F);
    pose.turns[joint] = turn;
    pose.places[joint] = pose.places[holder] + turn * (figure.at(joint) - figure.at(holder));
  }
}

}  // namespace sinew::retarget
