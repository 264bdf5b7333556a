// The offsets of a warped action's hips, feet and hands from its root.

#include "locomotion/warping/warp.hpp"
#include "sinew/constraints/ik.hpp"

namespace sinew::detail {
namespace {

// Lengths are in legs.
/// A sole clears a ledge by the first of these, and the hip joints by the second.
constexpr float sole_clearance = 0.035F, hips_clearance = 0.12F;
/// A foot that is held back from a ledge is let go over the last of its rise, which is this high.
constexpr float front_release = 0.12F;
/// What is lifted over a ledge starts to rise these seconds before.
constexpr float clearing_seconds = 0.16F;
/// A foot that leaves or meets the ground takes these seconds to do the like.
constexpr float peeling_seconds = 0.05F;
/// A planted foot stays put until it is this far from where the root would have it.
constexpr float max_pinned_offset = 0.25F;
/// The offset of a foot or a hand comes and goes in these seconds.
constexpr float foot_fade_seconds = 0.25F, hand_fade_seconds = 0.15F;
/// IK straightens a limb to no more than this share of its length, unless the clip does.
constexpr float max_straightening = 0.985F;

/// An action as it crosses a ledge, in clip space.
class Crossing {
 public:
  Crossing(const Walker& walker, const Action& action)
      : path_(walker, action),
        warp_(action.warp.value()),
        obstacle_(warp_.obstacle.value()),
        own_(*walker.kind.traversal(action.move)),
        began_(action.began),
        floor_(walker.data.idle_floor),
        leg_(walker.data.body.leg) {}

  /// Once its clip is cut off, the body is upright, and all of it has to go over.
  float hips_lift(float time, float cut_off) const {
    return lift_for(time, hips_clearance, [&](size_t frame) {
      const float then = own_.time_of(frame);
      const Vec3 feet = path_.at(then).translation + y_axis * (hips_clearance * leg_);
      const Vec3 hips =
          glm::mix(own_.frames[frame].hips, feet, cut_off) + path_.offset(then).translation;
      return std::array{hips, hips};
    });
  }

  /// Returns how far a foot is from where the root would have it.
  Vec3 foot_offset(size_t side, float time) const {
    float airborne = 1;
    for (const Traversal::Contact& contact : own_.feet[side])
      airborne *= smoothstep(0, peeling_seconds,
                             std::max(contact.seconds.from - time, time - contact.seconds.to));
    const float lift = lift_for(time, sole_clearance, [&](size_t frame) {
      const float then = own_.time_of(frame);
      const Vec3 offset = path_.offset(then).translation + pinned(side, then) - y_axis * floor_;
      return std::array{own_.frames[frame].soles[side][0] + offset,
                        own_.frames[frame].soles[side][1] + offset};
    });
    return pinned(side, time) + y_axis * (lift * airborne);
  }

 private:
  /// Returns the offset that holds a foot still at a moment of one of its contacts.
  Vec3 held(const Traversal::Contact& contact, float time) const {
    const float anchor = contact.seconds.from <= began_ ? began_
                         : contact.on_top               ? contact.seconds.from
                                          : (contact.seconds.from + contact.seconds.to) / 2;
    const float height = contact.on_top ? obstacle_.top + floor_ - contact.at.y
                         : contact.seconds.from < own_.landing.seconds.from ? -warp_.risen
                                                                            : warp_.free_height;
    const Vec3 root = path_.offset(time).translation;
    return clamp_length(horizontal(path_.offset(anchor).translation - root),
                        max_pinned_offset * leg_) +
           y_axis * (height - root.y);
  }

  /// Returns that offset in a contact, and between two a fade from the one to the other.
  Vec3 pinned(size_t side, float time) const {
    const Traversal::Contact* before = nullptr;
    const Traversal::Contact* after = nullptr;
    for (const Traversal::Contact& contact : own_.feet[side]) {
      if (contact.seconds.to < time) before = &contact;
      if (contact.seconds.to >= time && after == nullptr) after = &contact;
    }
    if (after != nullptr && after->seconds.from <= time) return held(*after, time);
    const float fade = before != nullptr && after != nullptr
                           ? std::min(after->seconds.from - before->seconds.to, foot_fade_seconds)
                           : foot_fade_seconds;
    Vec3 sum{0};
    if (before != nullptr && before->seconds.to > began_)
      sum += held(*before, before->seconds.to) * smoothstep(fade, 0, time - before->seconds.to);
    if (after != nullptr)
      sum += held(*after, after->seconds.from) * smoothstep(fade, 0, after->seconds.from - time);
    return sum;
  }

  /// Returns a smooth lift that keeps a part over the ledge. `ends_at` gives both of its ends in a
  /// frame.
  template <class EndsAt>
  float lift_for(float time, float clearance, EndsAt ends_at) const {
    const auto frame_at = [&](float at) {
      return static_cast<size_t>(saturate(at / own_.duration) *
                                 static_cast<float>(own_.frames.size() - 1));
    };
    const float margin = clearance * leg_;
    float lift = 0;
    const size_t first = frame_at(time - clearing_seconds);
    std::array<Vec3, 2> before = ends_at(first);
    for (size_t frame = first + 1; frame <= frame_at(time + clearing_seconds + own_.time_of(1));
         ++frame) {
      const std::array<Vec3, 2> now = ends_at(frame);
      const auto along = [&](Vec3 point) { return glm::dot(point, obstacle_.across); };
      const auto [near, far] =
          std::minmax({along(before[0]), along(before[1]), along(now[0]), along(now[1])});
      const float lack =
          obstacle_.top + margin - std::min({before[0].y, before[1].y, now[0].y, now[1].y});
      const float wait = std::max(own_.time_of(frame - 1) - time, time - own_.time_of(frame));
      if (far > obstacle_.front - margin && near < obstacle_.back + margin)
        lift = std::max(lift, lack * smoothstep(clearing_seconds, 0, wait));
      before = now;
    }
    return lift;
  }

  ActionPath path_;
  const Warp& warp_;
  const Obstacle& obstacle_;
  const Traversal& own_;
  float began_;
  float floor_;
  float leg_;
};

/// Returns the offset that keeps a foot out of the front of a ledge, until it has risen over it. A
/// character that starts close to one has less room than its clip had.
Vec3 held_back(const Obstacle& obstacle, const LegPose& pose, float leg) {
  const auto& [heel, ball, tip] = pose.sole;
  const auto past_front = [&](Vec3 point) {
    return glm::dot(point, obstacle.across) - obstacle.front;
  };
  if (past_front(pose.hip) > 0) return Vec3{0};
  const float depth = std::max({past_front(heel), past_front(ball), past_front(tip), 0.0F});
  return -obstacle.across * depth *
         smoothstep(0, front_release * leg, obstacle.top - std::min(ball.y, tip.y));
}

/// Brings the end of a limb toward a point, and leaves it turned as it is.
void move_end(Poser& poser, const std::array<size_t, 3>& joints, Vec3 goal, float straightening) {
  const auto [top, middle, end] = joints;
  const Vec3 root = poser.position(top);
  const float length = glm::distance(root, poser.position(middle)) +
                       glm::distance(poser.position(middle), poser.position(end));
  const float reach = std::max(straightening * length, glm::distance(root, poser.position(end)));
  const Quat rotation = poser.rotation(end);
  solve(poser, TwoBoneIk{joints, root + clamp_length(goal - root, reach)});
  poser.turn(std::span(joints).last(1), rotation * glm::conjugate(poser.rotation(end)));
}

}  // namespace

RootMotion warped_root(const Walker& walker, const Action& action, float time) {
  RootMotion root = ActionPath(walker, action).bent(time);
  if (action.warp.value().obstacle)
    root.translation.y +=
        Crossing(walker, action).hips_lift(time, smoothstep(0, 1, action.warp.value().cut_off));
  return root;
}

bool places_limbs(const LocomotionState& state) {
  const std::optional<Action>& action = state.action.present;
  return state.acting.leads && action && action->warp &&
         (action->warp->obstacle || action->warp->hands[0] || action->warp->hands[1]);
}

void place_limbs(const Walker& walker) {
  const auto& [data, state, actor, kind] = walker;
  const Action& action = state.action.present.value();
  const Warp& warp = action.warp.value();
  const ActionPath path(walker, action);
  const Quat to_model = data.body.front * yaw_by(warp.yaw - state.steering.heading.value);
  const float weight = action.is_playing ? 1 : state.acting.weight;
  const Vec3 origin{actor.placement().to_local(warp.origin)};
  Poser poser = actor.poser();
  for (size_t side = 0; side < 2; ++side) {
    const GroundedLeg& leg = data.body.rig.legs[side];
    if (warp.obstacle && leg.has_foot() && state.acting.ungrounded > 0) {
      const float entering = action.is_playing ? state.acting.weight : 1;
      Vec3 offset = Crossing(walker, action).foot_offset(side, action.time) *
                        (weight * smoothstep(0, 1, state.acting.ungrounded)) +
                    y_axis * (warp.first_steps[side] * 4 * entering * (1 - entering));
      const Affine to_clip =
          to_affine({offset - glm::conjugate(to_model) * origin, glm::conjugate(to_model)});
      offset += held_back(
          *warp.obstacle,
          data.body.read(side, to_clip, [&](size_t joint) { return poser.matrix(joint); }),
          data.body.leg);
      move_end(poser, leg.joints, poser.position(leg.joints[2]) + to_model * offset,
               max_straightening);
    }
    const std::optional<HandHold>& hold = warp.hands[side];
    const std::optional<std::array<size_t, 3>>& arm = data.body.arms[side];
    if (!hold || !arm) continue;
    const float nearest = std::clamp(action.time, hold->seconds.from, hold->seconds.to);
    const float share = weight * smoothstep(hand_fade_seconds, 0, std::abs(action.time - nearest));
    if (!(share > 0)) continue;
    // Before and after it is held, the hand goes as the clip has it, to and from that place.
    const auto own = [&](float time) {
      const RootMotion root = warped_root(walker, action, time);
      return root.translation +
             yaw_by(root.turn) * joint_in_place(walker, path.move, (*arm)[2], time);
    };
    const Vec3 place =
        hold->at + (nearest != action.time ? own(action.time) - own(nearest) : Vec3{0});
    const Vec3 goal = origin + to_model * place;
    move_end(poser, *arm, glm::mix(poser.position((*arm)[2]), goal, share), 1);
  }
}

}  // namespace sinew::detail
