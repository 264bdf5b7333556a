// The body follows the legs, and the legs are kept within their reach.

#include "locomotion/grounding/grounding.hpp"

#include "sinew/math/rotation.hpp"

namespace sinew::detail {
namespace {

/// After a longer step than this, the feet have moved too far to be followed, and start afresh.
constexpr float max_interval = 0.125F;
/// The half-life in which the body takes the height at which its feet bear it. The spring trails by
/// the second of these, which is made up for with a rate that is smoothed over the third.
constexpr float rise_half_life = 0.135F, rise_lag = 1.19F * rise_half_life, climb_seconds = 0.28F;
/// A landing takes the body down at no more than this many legs a second, so that it sinks by at
/// most a fifth of a leg.
constexpr float max_impact = 7;
/// The body is lowered for a foot to reach, by so many legs at most and at so many a second. Each
/// second it comes up by its drop and this many legs, which is too slow to bob between steps.
constexpr float drop_half_life = 0.13F, drop_recovery = 0.04F, max_drop = 0.35F, drop_speed = 0.7F;
/// For a foot that is no lower, it drops by at most this many legs. Beyond that the foot leaves the
/// ground early.
constexpr float max_level_drop = 0.06F;
/// It stays this many legs over each ankle that is on the ground, even if that leaves another
/// short, and never comes nearer than the second.
constexpr float min_headroom = 0.45F, min_gap = 0.27F;
/// A lifted foot is kept the first share of the animation's distance from the hip, which counts up
/// to the second share of the leg.
constexpr float min_fold = 0.85F, max_fold = 0.55F;
/// It is not lowered for a foot that is short of its place by less than this many legs.
constexpr float max_shortfall = 0.012F;
/// The half-lives of the mean height of the hips, and of the slope of a creature.
constexpr float bob_half_life = 0.4F;
constexpr float slope_half_life = 0.1F;
/// A leg is straightened freely up to the first of these shares of its length, and ever less up to
/// the second, so that the knee does not snap. Neither applies to what the animation itself does.
constexpr float easy_reach = 0.975F, max_reach = 0.998F;
/// A heel is lifted by at most this before the body is lowered.
constexpr float max_heel_lift = radians(35);

/// Follows the capsule into the air and back, with no jump in the body's height or velocity.
/// `hips` is how high the animation has them.
void change_medium(const Body& body, const Carriage& carriage, Vec3 moved, float hips,
                   float seconds, GroundingState& state) {
  const bool changes = carriage.flight.has_value() != state.flight.has_value();
  if (changes) {
    state.rise.rate =
        std::max(state.rise.rate + state.flight.value_or(0) - carriage.flight.value_or(0),
                 -max_impact * body.leg);
    state.borne = {moved.y, 0};
    state.bob = {hips};
  }
  state.flight = carriage.flight;
  if (!state.flight) {
    state.rise.value -= moved.y;
    state.borne.value -= moved.y;
  }
  // The capsule does the jumping.
  state.bob.follow(hips, bob_half_life, seconds);
  const float before =
      std::exchange(state.leap, state.flight ? std::max(hips - body.hip_height, 0.0F)
                                             : (hips - state.bob.value) * carriage.calm);
  if (changes) state.rise.value += state.leap - before;
}

/// Raises the body to the height at which its feet bear it, and slopes a creature's along them.
void follow_feet(const Body& body, const Terrain& terrain, std::span<const Vec3> pivots,
                 float seconds, bool fresh, GroundingState& state) {
  const auto count = static_cast<float>(pivots.size());
  float mean = 0;
  Vec3 centre{0};
  Vec3 moment{0};
  Vec3 spread{0};
  for (size_t l = 0; l < pivots.size(); ++l) {
    const float height = state.feet[l].hold.height_at(pivots[l]) + state.feet[l].support;
    mean += height / count;
    if (!body.is_creature()) continue;
    centre += body.supports[l] / count;
    moment += body.supports[l] * (height / count);
    spread += body.supports[l] * body.supports[l] / count;
  }
  if (body.is_creature()) {
    // It is a least-squares plane. Legs that are close together take up a slope themselves.
    const Vec3 slope =
        (moment - centre * mean) / (spread - centre * centre + body.leg * body.leg / 25);
    state.slope[0].follow(slope.x, fresh ? 0 : slope_half_life, seconds);
    state.slope[1].follow(slope.z, fresh ? 0 : slope_half_life, seconds);
  }
  // Legs that straddle a narrow way do not take the body down into it.
  mean = std::max(mean, -terrain.step_height * (body.is_creature() ? 0.5F : 1.5F));
  if (fresh) state.rise = state.borne = {mean, 0};
  if (state.flight) return state.rise.follow(0, rise_half_life, seconds);
  state.borne = {mean, state.borne.rate + (mean - state.borne.value - state.borne.rate * seconds) /
                                              (climb_seconds + seconds)};
  state.rise.follow(mean + rise_lag * state.borne.rate, rise_half_life, seconds);
  state.rise.value = std::clamp(state.rise.value, mean - body.leg / 2, mean + body.leg / 2);
}

/// Brings a foot within reach of its hip, first by lifting the heel. Returns how far the hip would
/// have to sink for it to be within easy reach. In the air there is no terrain.
float reach_for(const LegPose& pose, const Sole& sole, Vec3 hip, const Terrain* terrain,
                PlacedFoot& foot, Quat& toe_turn) {
  const float length = glm::distance(pose.hip, pose.knee) + glm::distance(pose.knee, pose.ankle);
  const float easy = std::max(easy_reach * length, glm::distance(pose.hip, pose.ankle));
  // A foot that came too near its hip would flip the knee over, so its lift gives way.
  const float fold = min_fold * std::min(glm::distance(pose.hip, pose.ankle), max_fold * length);
  if (const Vec3 way = foot.ankle - hip;
      glm::dot(way, way) < fold * fold || (way.y > 0 && pose.ankle.y < pose.hip.y)) {
    const float over =
        way.y + std::sqrt(std::max(fold * fold - way.x * way.x - way.z * way.z, 0.0F));
    foot.ankle.y -= std::min(over, foot.slack);
  }
  float excess = glm::distance(hip, foot.ankle) - easy;
  if (!(excess > 0) || pose.hip == pose.knee) return 0;
  if (sole.half_length > 0) {
    const Vec3 side = foot.turn * glm::cross(y_axis, pose.ahead);
    const float gain = std::max(
        glm::dot(glm::cross(side, foot.ankle - foot.sole[1]), glm::normalize(hip - foot.ankle)),
        0.0F);
    // A foot that is out in front keeps its heel strike, unless it is reaching down.
    const float behind = saturate(0.5F + glm::dot(hip - foot.ankle, pose.ahead) / (length / 3));
    const float lower =
        terrain != nullptr
            ? saturate((hip.y - pose.hip.y - foot.ankle.y + pose.ankle.y) / (length / 10))
            : 0;
    const float wanted = std::max(behind, lower) * excess * gain /
                         (gain * gain + sole.half_length * sole.half_length / 10);
    const Quat lift = axis_angle(
        side, wanted * max_heel_lift / std::sqrt(wanted * wanted + max_heel_lift * max_heel_lift));
    foot.ankle = foot.sole[1] + lift * (foot.ankle - foot.sole[1]);
    foot.turn = lift * foot.turn;
    toe_turn = glm::conjugate(lift);
    excess = std::max(glm::distance(hip, foot.ankle) - easy, 0.0F);
  }
  const float band = std::max(max_reach * length - easy, 1e-6F * length);
  const auto way = lanes::one::within_reach(lanes::one::splat(foot.ankle - hip),
                                            easy + excess * band / (excess + band));
  const Vec3 pulled = hip + Vec3{way.x, way.y, way.z} - foot.ankle;
  foot.ankle += pulled;
  // One that is dragged after the body goes over what is in its way.
  float sunk = 0;
  for (size_t point = 0; terrain != nullptr && glm::length(horizontal(pulled)) > length / 1000 &&
                         point < foot.sole.size();
       point += 2) {
    if (const auto ground = terrain->near(foot.sole[point] + pulled, terrain->step_height))
      sunk = std::max(sunk, ground->at.y - foot.sole[point].y - pulled.y);
  }
  foot.ankle.y += sunk;
  return excess;
}

/// One step of grounding for one character. All is in ground space.
class Grounder {
 public:
  Grounder(const Body& body, const Terrain& terrain, const Carriage& carriage,
           GroundingState& state)
      : body_(body),
        terrain_(terrain),
        carriage_(carriage),
        state_(state),
        legs_(carriage.share > 0 ? body.leg_count() : 0),
        fresh_(!state.started || !(carriage.seconds > 0 && carriage.seconds <= max_interval)),
        seconds_(fresh_ ? max_interval : carriage.seconds),
        facing_(yaw_by(carriage.heading + carriage.warp)),
        to_ground_(facing_ * glm::conjugate(body.front)),
        to_model_(body.front * yaw_by(-carriage.heading)),
        level_(Affine::from_columns(turned_about_y(to_ground_, x_axis), y_axis,
                                    turned_about_y(to_ground_, z_axis),
                                    carriage.offset - y_axis * carriage.floor)),
        hips_(carriage.offset + y_axis * body.hip_height) {}

  void run(std::span<const FootCue> cues, PoseGroup& poses, size_t lane, GroundedPose& out) {
    read_legs(poses, lane);
    step_feet(cues);
    keep_hips_over_ankles();
    carry_body(out);
    if (legs_ > 0) follow_drop(reach_for_feet(out));
  }

 private:
  /// How far the feet need the body to be lowered, and how far they let it be.
  struct Drop {
    float needed;
    float room;
  };

  float body_height() const { return state_.rise.value - state_.leap - state_.drop.value; }
  Vec3 carry(Vec3 point) const { return pivot_ + tilt_ * (point - pivot_) + y_axis * height_; }
  Vec3 in_model(Vec3 point) const {
    return turned_about_y(to_model_, point - y_axis * carriage_.height);
  }
  /// On even ground, a foot that the animation has in the floor is no reason to raise the body.
  float sunk(size_t leg) const {
    return state_.feet[leg].swing.rough ? 0 : std::max(-animated_[leg].middle.y, 0.0F);
  }

  void read_legs(PoseGroup& poses, size_t lane) {
    const Vec3 at_rest = hips_;
    for (size_t l = 0; l < legs_; ++l) {
      animated_[l] = body_.read(l, level_, [&](size_t joint) { return poses.matrix(joint, lane); });
      pivots_[l] = body_.is_creature() ? facing_ * body_.supports[l] : carriage_.offset;
      hips_ += (animated_[l].hip - at_rest) / static_cast<float>(legs_);
    }
  }

  void step_feet(std::span<const FootCue> cues) {
    const float yaw = carriage_.heading + carriage_.warp;
    const Vec3 moved = fresh_ ? Vec3{0} : Vec3{terrain_.origin - state_.origin} / terrain_.scale;
    const float turned = fresh_ ? 0 : wrapped(yaw - state_.yaw);
    if (fresh_)
      state_ = {.flight = carriage_.flight, .bob = {hips_.y}, .feet = std::move(state_.feet)};
    state_.started = legs_ > 0;
    state_.origin = terrain_.origin;
    state_.yaw = yaw;
    change_medium(body_, carriage_, moved, hips_.y, seconds_, state_);
    if (legs_ == 0) return;

    size_t stepping = 0;
    for (size_t l = 0; l < legs_; ++l) {
      if (fresh_) state_.feet[l] = start_foot(terrain_, body_.soles[l], animated_[l], cues[l]);
      stepping += state_.feet[l].planted ? 0 : 1;
    }
    const std::span<const Vec3> pivots{pivots_.data(), legs_};
    if (state_.flight) follow_feet(body_, terrain_, pivots, seconds_, fresh_, state_);
    const FootStep step{terrain_, seconds_, moved, turned, body_height()};
    for (size_t l = 0; l < legs_; ++l) {
      const bool was_planted = state_.feet[l].planted;
      placed_[l] = step_foot(step, body_.soles[l], animated_[l], cues[l],
                             2 * (stepping + 1) <= legs_, pivots[l], state_.feet[l]);
      stepping += was_planted && !state_.feet[l].planted ? 1 : 0;
    }
    if (!state_.flight) follow_feet(body_, terrain_, pivots, seconds_, fresh_, state_);
  }

  /// A hip that came down onto its ankle would flip the knee over, so there the body stops dead.
  void keep_hips_over_ankles() {
    for (size_t l = 0; l < legs_; ++l) {
      const LegPose& leg = animated_[l];
      const Vec3 way =
          leg.hip - placed_[l].ankle + y_axis * (body_height() + placed_[l].slack + sunk(l));
      const float lack =
          std::min(min_gap * body_.leg, min_fold * glm::distance(leg.hip, leg.ankle)) -
          glm::length(horizontal(way)) / 2 - way.y;
      if (lack > 0 && leg.hip.y > leg.ankle.y)
        state_.rise = {state_.rise.value + lack, std::max(state_.rise.rate, 0.0F)};
    }
  }

  /// The body tilts about its hips, or a creature's about the ground under them.
  void carry_body(GroundedPose& out) {
    const Vec3 slope =
        facing_ * Vec3{state_.slope[0].value, 0, state_.slope[1].value} * carriage_.share;
    tilt_ = tilt_of(glm::normalize(y_axis + carriage_.lean - slope));
    pivot_ = body_.is_creature()
                 ? horizontal(hips_)
                 : glm::mix(carriage_.offset + y_axis * body_.hip_height, hips_, carriage_.share);
    height_ = glm::mix(carriage_.glide, body_height(), carriage_.share);
    out.turn = to_model_ * tilt_ * to_ground_;
    out.shift = in_model(carry(level_.translation()));
    out.twist = carriage_.twist;
    out.places_feet = legs_ > 0;
  }

  Drop reach_for_feet(GroundedPose& out) {
    const float share = carriage_.share;
    const auto faded = [&](Quat none, Quat all) {
      return share < 1 ? glm::normalize(none + (all - none) * share) : all;
    };
    Drop drop{0, max_drop * body_.leg};
    for (size_t l = 0; l < legs_; ++l) {
      const LegPose& leg = animated_[l];
      const Footing& foot = state_.feet[l];
      PlacedFoot& placed = placed_[l];
      Quat toe_turn = no_rotation;
      const Vec3 hip = carry(leg.hip);
      const float wanted_height = placed.ankle.y - sunk(l) - (foot.swing.rough ? 0 : placed.slack);
      const float excess = reach_for(leg, body_.soles[l], hip, state_.flight ? nullptr : &terrain_,
                                     placed, toe_turn);
      out.feet[l] = {
          in_model(share < 1 ? glm::mix(carry(leg.ankle), placed.ankle, share) : placed.ankle),
          to_model_ * faded(tilt_, placed.turn) * to_ground_,
          toe_turn.w < 1 ? to_model_ * faded(no_rotation, toe_turn) * glm::conjugate(to_model_)
                         : no_rotation};
      if (state_.flight) continue;
      // A foot in the middle of its swing can wait.
      const float urgency = foot.planted ? 1 : foot.swing.progress * foot.swing.progress;
      const float lower = std::max(state_.rise.value - foot.hold.at.y, 0.0F);
      if (excess > 0)
        drop.needed = std::max(
            drop.needed, urgency * std::min(state_.drop.value + excess - max_shortfall * body_.leg,
                                            lower + max_level_drop * body_.leg));
      const float own_room = std::min(min_headroom * body_.leg * body_.shortness,
                                      min_fold * (leg.hip.y - leg.ankle.y));
      drop.room = std::min(drop.room, hip.y + state_.drop.value - wanted_height - own_room);
    }
    return drop;
  }

  void follow_drop(Drop drop) {
    float& lately = state_.needed_drop;
    const float shortness = body_.shortness;
    const float recovery =
        (drop_recovery * body_.leg + std::abs(lately) * (state_.flight ? 1 / drop_half_life : 1)) *
        seconds_;
    const float eased = lately - std::clamp(lately, -recovery, recovery);
    const float change = drop_speed * body_.leg * shortness * seconds_;
    lately = std::clamp(std::min(drop.needed > 0 ? std::max(drop.needed, eased) : eased, drop.room),
                        lately - change * shortness * shortness, lately + change);
    if (lately != 0 || std::abs(state_.drop.value) > 1e-6F * body_.leg)
      state_.drop.follow(lately, drop_half_life / shortness, seconds_);
  }

  const Body& body_;
  const Terrain& terrain_;
  const Carriage& carriage_;
  GroundingState& state_;
  /// It is 0 where the feet are left out.
  size_t legs_;
  bool fresh_;
  float seconds_;
  Quat facing_, to_ground_, to_model_;
  /// Takes the pose onto level ground.
  Affine level_;
  Vec3 hips_;
  std::array<LegPose, max_legs> animated_;
  std::array<Vec3, max_legs> pivots_;
  std::array<PlacedFoot, max_legs> placed_;
  /// How the body is carried from there.
  Quat tilt_;
  Vec3 pivot_;
  float height_ = 0;
};

}  // namespace

void ground(const Body& body, const Terrain& terrain, const Carriage& carriage,
            std::span<const FootCue> cues, PoseGroup& poses, size_t lane, GroundingState& state,
            GroundedPose& out) {
  Grounder(body, terrain, carriage, state).run(cues, poses, lane, out);
}

}  // namespace sinew::detail
