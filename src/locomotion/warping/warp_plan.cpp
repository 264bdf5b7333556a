// Turns an action's targets, and the ledge in its way, into bends of its root.

#include "locomotion/moving_ground.hpp"
#include "locomotion/warping/ledge.hpp"
#include "locomotion/warping/warp.hpp"
#include "runtime/inside.hpp"
#include "runtime/scratch.hpp"
#include "sinew/runtime/sample.hpp"

namespace sinew::detail {
namespace {

/// A bend takes at least these seconds, if the clip has them.
constexpr float min_bend_seconds = 0.25F;
/// The body takes a ledge's height this long after a foot is on it, so that the knee gives first.
constexpr float body_lag = 0.2F;
/// A clip that is no traversal changes its height in this share of the time.
constexpr float climb_share = 0.6F;
/// A step up from too close makes its room in this share of the approach.
constexpr float backing_share = 0.55F;
/// A wrist goes at most this many legs behind the front of a ledge.
constexpr float max_hand_inset = 0.12F;
/// On its way into a clip, a foot is lifted by the first of these if it goes the second, in legs.
constexpr float first_step_lift = 0.06F, first_step_length = 0.3F;
/// The capsule is this many of its radii past a fence when it meets solids again.
constexpr float landing_gap_radii = 1.2F;

/// Which limb a joint is at the end of.
struct Limb {
  std::optional<size_t> hand, foot;
};

class WarpPlanner {
 public:
  WarpPlanner(const Walker& walker, const CollisionWorld& world, const WarpRequest& request,
              Action& action)
      : walker_(walker),
        world_(world),
        body_(walker.data.body),
        action_(action),
        warp_(action.warp.emplace()),
        path_(walker, action),
        traversal_(walker.kind.traversal(action.move)),
        targets_(request.targets.data(), request.target_count),
        from_(request.began_at.value_or(walker.state.capsule.position)) {}

  bool plan(Vec3 toward, bool may_skip) {
    if (traversal_ != nullptr) {
      const Vec3 way = horizontal(targets_.empty() ? toward : Vec3{targets_[0].position - from_});
      ledge_ = measure_ledge(walker_, world_, from_, normalize_or(way, z_axis),
                             targets_.empty() ? traversal_reach(walker_) : glm::length(way));
    }
    if (ledge_) {
      const std::optional<LedgeFit> fit = fit_to_ledge(walker_, *traversal_, *ledge_, from_, true);
      if (!fit) return false;
      if (may_skip) action_.began = std::max(action_.began, fit->entry);
      // The plan moves with the ledge.
      warp_.stands_apart = ledge_->body != walker_.state.base.body;
      stand_on(ledge_->body, world_, walker_.state.base);
    } else if (targets_.empty()) {
      return false;
    }
    reached_ = action_.began;
    place_clip();
    if (ledge_) cross_ledge(*traversal_, *ledge_);
    for (const WarpTarget& target : targets_) {
      if (!add_target(target, &target == &targets_.back())) return false;
    }
    return true;
  }

 private:
  float scale() const { return walker_.state.scale; }
  Vec3 in_clip(const WorldPoint& point) const {
    return yaw_by(-warp_.yaw) * Vec3{point - warp_.origin} / scale();
  }
  Limb limb_of(std::optional<size_t> joint) const {
    const Skeleton& skeleton = walker_.actor.description().character().skeleton;
    Limb limb;
    for (size_t side = 0; joint && side < 2 && !body_.is_creature(); ++side) {
      if (body_.arms[side] && skeleton.carries((*body_.arms[side])[2], *joint)) limb.hand = side;
      if (skeleton.carries(body_.rig.legs[side].joints[2], *joint)) limb.foot = side;
    }
    return limb;
  }

  /// Calls `visit` with the side and the seconds of each contact of a foot.
  template <class Visit>
  void for_each_footfall(Visit visit) const {
    for (const size_t side : {0U, 1U}) {
      if (traversal_ != nullptr) {
        for (const Traversal::Contact& contact : traversal_->feet[side])
          visit(side, contact.seconds);
      } else {
        for (const Window seconds : path_.move.lead().prepared->analysis.contacts[side].planted)
          visit(side, seconds);
      }
    }
  }

  /// Returns the seconds for which a target holds.
  Window moment_of(const WarpTarget& target, bool is_last) const {
    const Limb limb = limb_of(target.joint);
    if (const auto rest =
            traversal_ != nullptr && limb.hand ? traversal_->hands[*limb.hand] : std::nullopt;
        rest &&
        (!target.time || (*target.time >= rest->seconds.from && *target.time <= rest->seconds.to)))
      return rest->seconds;
    float time = path_.duration;
    if (!target.time && (limb.foot || (!target.joint && !is_last))) {
      const float after = ledge_ ? std::max(reached_, traversal_->take_off.seconds.to) : reached_;
      for_each_footfall([&](size_t side, Window seconds) {
        if (side == limb.foot.value_or(side) && seconds.from > after)
          time = std::min(time, seconds.from);
      });
    }
    time = std::max(std::min(target.time.value_or(time), path_.duration), reached_ + 1e-3F);
    return {time, time};
  }

  /// Returns the seconds from the last target to a time, less those at either end in which both
  /// feet stay planted.
  Window window_before(float time) const {
    Window moving{time, reached_};
    for_each_footfall([&](size_t /*side*/, Window seconds) {
      if (seconds.from <= reached_ && seconds.to > reached_)
        moving.from = std::min(moving.from, seconds.to);
      if (seconds.from < time && seconds.to >= time) moving.to = std::max(moving.to, seconds.from);
    });
    const auto both_planted = [&](float at) {
      int count = 0;
      for_each_footfall(
          [&](size_t /*side*/, Window own) { count += own.from <= at && at <= own.to ? 1 : 0; });
      return count > 1;
    };
    const Window window{both_planted(reached_) ? moving.from : reached_,
                        both_planted(time) ? moving.to : time};
    return window.to - window.from < min_bend_seconds ? Window{reached_, time} : window;
  }

  /// Turns the clip to face as it is first to, and starts it where the character is.
  void place_clip() {
    const float heading = walker_.state.steering.heading.value;
    const RootMotion start = path_.at(action_.began);
    warp_.yaw = heading - start.turn;
    if (ledge_) {
      warp_.yaw = yaw_of(-ledge_->normal) - yaw_of(traversal_->across);
    } else if (const std::optional<float> facing = facing_of(targets_[0])) {
      warp_.yaw = *facing - path_.at(moment_of(targets_[0], targets_.size() == 1).from).turn;
    }
    warp_.first_turn = wrapped(heading - warp_.yaw - start.turn);
    warp_.origin = from_ - WorldPoint{yaw_by(warp_.yaw) * start.translation * scale()};
  }

  static std::optional<float> facing_of(const WarpTarget& target) {
    const Vec3 way = horizontal(target.facing.value_or(Vec3{0}));
    return way != Vec3{0} ? std::optional(yaw_of(way)) : std::nullopt;
  }

  Bend& add_bend(const Bend& bend) { return warp_.bends[warp_.bend_count++] = bend; }

  /// Adds the bends onto the top and down from it. A first target that is for the hand or the foot
  /// that touches the top says where that goes.
  void cross_ledge(const Traversal& own, const Ledge& ledge) {
    const Vec3 edge = in_clip(ledge.edge);
    const float front = glm::dot(edge, own.across);
    const Obstacle obstacle{own.across, front, front + ledge.depth / scale(), edge.y, edge};
    warp_.obstacle = obstacle;
    const Window touch = own.touch.seconds;
    const Vec3 side = glm::cross(y_axis, own.across);
    const float inset = own.touches_by_hand
                            ? std::min(ledge.depth / scale() / 2, max_hand_inset * body_.leg)
                            : glm::dot(own.touch.at, own.across) - own.front;
    const float thickness =
        own.touches_by_hand ? palm_thickness * body_.scale : walker_.data.idle_floor;
    Vec3 by = own.across * (front + inset - glm::dot(own.touch.at, own.across)) +
              side * glm::dot(edge - path_.at(touch.from).translation, side) +
              y_axis * (edge.y + thickness - own.touch.at.y);
    const float lift_off = std::min((own.take_off.seconds.from + own.take_off.seconds.to) / 2,
                                    touch.from - min_bend_seconds);
    const bool backs_off = !own.touches_by_hand && glm::dot(by, own.across) < 0;
    Bend& onto = add_bend(
        {{action_.began, glm::mix(action_.began, touch.from, backs_off ? backing_share : 1)},
         {std::max(lift_off, action_.began), touch.from + (own.touches_by_hand ? 0 : body_lag)},
         by,
         -warp_.first_turn});
    if (!targets_.empty() && targets_[0].joint && moment_of(targets_[0], false).from <= touch.to) {
      const WarpTarget& first = std::exchange(targets_, targets_.subspan(1))[0];
      const float middle = (touch.from + touch.to) / 2;
      const RootMotion root = path_.at(middle);
      by = onto.by = in_clip(first.position) - root.translation -
                     yaw_by(root.turn) * joint_in_place(walker_, path_.move, *first.joint, middle);
      if (first.window) onto.across = onto.up = *first.window;
    }
    for (const size_t hand : {0U, 1U}) {
      if (const std::optional<Traversal::Contact>& rest = own.hands[hand]) {
        // Both hands go as far in, and as high, as the first.
        const Vec3 first = own.touch.at + by;
        warp_.hands[hand] = {rest->seconds, first + side * glm::dot(rest->at - own.touch.at, side)};
      }
    }
    reached_ = warp_.until =
        own.touches_by_hand ? std::min(touch.to, own.landing.seconds.from - 1e-3F) : touch.from;
    land(own, ledge, obstacle, by);
    plan_first_steps();
  }

  /// A foot that the blend takes far would be dragged there.
  void plan_first_steps() {
    const GroundingState& grounding = walker_.state.grounding;
    const float time = action_.began + path_.move.blend_in * path_.move.speed;
    const RootMotion root = path_.bent(time);
    for (size_t side = 0; side < 2 && grounding.started; ++side) {
      const Vec3 then = root.translation +
                        joint_in_place(walker_, path_.move, body_.rig.legs[side].joints[2], time);
      const Vec3 now = in_clip(from_) + yaw_by(-warp_.yaw) * grounding.feet[side].last_middle;
      warp_.first_steps[side] =
          first_step_lift * body_.leg *
          smoothstep(0, first_step_length * body_.leg, glm::length(horizontal(then - now)));
    }
  }

  void land(const Traversal& own, const Ledge& ledge, const Obstacle& obstacle, Vec3 so_far) {
    const float time = own.landing.seconds.from;
    const Window window{std::min(reached_, time - min_bend_seconds / 2), time};
    // Grounding should have the feet by then, or they would slide into the next pose.
    const float blends_out = path_.duration - path_.move.blend_out * path_.move.speed;
    warp_.grounded_from = own.ends_on_top ? std::max(blends_out - handover_seconds, time) : time;
    if (own.ends_on_top) {
      warp_.free_until = std::max(blends_out, time);
      warp_.free_height = obstacle.top;
      if (own.touches_by_hand)
        add_bend({window, window, y_axis * (obstacle.top - own.height - so_far.y)});
      return;
    }
    const Vec3 root = path_.at(time).translation + so_far;
    const float past = glm::dot(root, own.across) - obstacle.back;
    const float wanted = std::min(std::max(past, landing_gap_radii * walker_.data.capsule.radius),
                                  ledge.room_beyond / scale());
    const Vec3 there = horizontal(root) + own.across * (wanted - past);
    const float drop = ledge.drop.value_or(ledge.height) / scale();
    const Terrain terrain{world_, warp_.origin, scale(), body_.leg,
                          walker_.data.capsule.step_height};
    const std::optional<Foothold> ground = terrain.near(
        yaw_by(warp_.yaw) * there + y_axis * (obstacle.top - drop), terrain.step_height);
    warp_.free_until = time;
    warp_.free_height = ground ? ground->at.y : obstacle.top - drop;
    add_bend(
        {window, window, own.across * (wanted - past) + y_axis * (warp_.free_height - so_far.y)});
  }

  /// Returns false if it would climb to a place that is in a solid.
  bool add_target(const WarpTarget& target, bool is_last) {
    const Window moment = moment_of(target, is_last);
    const float time = (moment.from + moment.to) / 2;
    const Limb limb = limb_of(target.joint);
    const Window window = target.window.value_or(window_before(moment.from));
    Bend& bend = add_bend({window, window});
    const RootMotion root = path_.bent(time);
    if (const std::optional<float> facing = facing_of(target))
      bend.turn = wrapped(*facing - warp_.yaw - root.turn);
    const Quat turn = yaw_by(root.turn + bend.turn);
    const auto point_of = [&](size_t joint) {
      return turn * joint_in_place(walker_, path_.move, joint, time);
    };
    const Vec3 goal = in_clip(target.position);
    const Vec3 own = target.joint ? point_of(*target.joint) : Vec3{0};
    bend.by = goal - root.translation - own;
    if (limb.hand)
      warp_.hands[*limb.hand] = {moment, goal + point_of(body_.arms[*limb.hand].value()[2]) - own};
    // Otherwise the ground says how high it is.
    const bool climbs = !ledge_ && (!target.joint || limb.foot) &&
                        std::abs(goal.y - warp_.free_height) > walker_.data.capsule.step_height;
    if (climbs) {
      // It goes up before it is over the edge, and down after.
      (bend.by.y > 0 ? bend.up.to : bend.up.from) =
          glm::mix(window.from, window.to, bend.by.y > 0 ? climb_share : 1 - climb_share);
      warp_.free_until = warp_.grounded_from = time;
      warp_.free_height = target.joint ? root.translation.y + bend.by.y : goal.y;
    } else {
      bend.by.y = 0;
    }
    reached_ = warp_.until = moment.to;
    return !climbs || !world_.contains(target.position +
                                       WorldPoint{0, walker_.capsule_in_world().step_height, 0});
  }

  const Walker& walker_;
  const CollisionWorld& world_;
  const Body& body_;
  Action& action_;
  Warp& warp_;
  ActionPath path_;
  const Traversal* traversal_;
  std::span<const WarpTarget> targets_;
  WorldPoint from_;
  std::optional<Ledge> ledge_;
  /// The time of the last target so far.
  float reached_ = 0;
};

}  // namespace

Vec3 joint_in_place(const Walker& walker, const MoveData& move, size_t joint, float time) {
  const RepertoireData& repertoire = data_of(walker.actor.animator().repertoire());
  const Skeleton& skeleton = repertoire.skeleton;
  LocalPose& pose = Scratch::of_this_thread().pose(Scratch::Use::next, skeleton);
  sample(skeleton, repertoire.clips[move.lead().once], time, pose);
  Vec3 point{0};
  for (auto j = static_cast<int>(joint); j != no_parent; j = skeleton.parents()[j])
    point = to_affine(pose.joint(static_cast<size_t>(j))).point(point);
  return glm::conjugate(walker.data.body.front) * point - y_axis * walker.data.floor;
}

Animator::Queued queue_warped(const Walker& walker, const WarpRequest& request, float time) {
  const RepertoireData& repertoire = data_of(walker.actor.animator().repertoire());
  require(request.move < repertoire.moves.size() && repertoire.moves[request.move].layer == 0,
          "only an action on the whole body can be warped");
  for (const auto& [position, facing, seconds, joint, window] :
       std::span(request.targets).first(request.target_count)) {
    require(std::isfinite(glm::length(position) + glm::length(facing.value_or(Vec3{0})) +
                          seconds.value_or(0)),
            "the target of a warp is not finite");
    require(!joint || *joint < repertoire.skeleton.size(), "the skeleton has no such joint");
    require(!window || (std::isfinite(window->to - window->from) && window->from < window->to),
            "the window of a warp must end after it starts");
  }
  const Animator::Queued queued = walker.actor.animator().queue_at(request.move, time);
  if (queued == Animator::Queued::refused) return queued;
  walker.state.action.request = request;
  walker.state.acting.any = true;
  return queued;
}

bool plan_warp(const Walker& walker, const CollisionWorld& world, const WarpRequest& request,
               bool may_skip, Action& action) {
  if (request.began_at) action.began = request.began;
  return WarpPlanner(walker, world, request, action)
      .plan(request.toward, may_skip && !request.began_at);
}

}  // namespace sinew::detail
