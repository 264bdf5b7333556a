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
  Vec3 centre{0}, moment{0}, spread{0};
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

}  // namespace

void ground(const Body& body, const Terrain& terrain, const Carriage& carriage,
            std::span<const FootCue> cues, PoseGroup& poses, size_t lane, GroundingState& state,
            GroundedPose& out) {
  const size_t legs = body.leg_count();
  const float yaw = carriage.heading + carriage.warp;
  const Quat facing = yaw_by(yaw);
  const Quat to_ground = facing * glm::conjugate(body.front);
  const Quat to_model = body.front * yaw_by(-carriage.heading);
  const Affine level =
      Affine::from_columns(turned_about_y(to_ground, x_axis), y_axis,
                           turned_about_y(to_ground, z_axis), -y_axis * carriage.floor);
  std::array<LegPose, max_legs> animated;
  std::array<Vec3, max_legs> pivots;
  Vec3 hips = y_axis * body.hip_height;
  out.places_feet = carriage.share > 0;
  for (size_t l = 0; out.places_feet && l < legs; ++l) {
    animated[l] = body.read(l, level, [&](size_t joint) { return poses.matrix(joint, lane); });
    pivots[l] = body.is_creature() ? facing * body.supports[l] : Vec3{0};
    hips += (animated[l].hip - y_axis * body.hip_height) / static_cast<float>(legs);
  }

  const bool fresh = !state.started || !(carriage.seconds > 0 && carriage.seconds <= max_interval);
  const float seconds = fresh ? max_interval : carriage.seconds;
  const Vec3 moved = fresh ? Vec3{0} : Vec3{terrain.origin - state.origin} / terrain.scale;
  const float turned = fresh ? 0 : wrapped(yaw - state.yaw);
  if (fresh) state = {.flight = carriage.flight, .bob = {hips.y}, .feet = std::move(state.feet)};
  state.started = out.places_feet;
  state.origin = terrain.origin;
  state.yaw = yaw;
  change_medium(body, carriage, moved, hips.y, seconds, state);

  std::array<PlacedFoot, max_legs> placed;
  if (out.places_feet) {
    size_t stepping = 0;
    for (size_t l = 0; l < legs; ++l) {
      if (fresh) state.feet[l] = start_foot(terrain, body.soles[l], animated[l], cues[l]);
      stepping += state.feet[l].planted ? 0 : 1;
    }
    if (state.flight) follow_feet(body, terrain, {pivots.data(), legs}, seconds, fresh, state);
    const FootStep step{terrain, seconds, moved, turned,
                        state.rise.value - state.leap - state.drop.value};
    for (size_t l = 0; l < legs; ++l) {
      const bool was_planted = state.feet[l].planted;
      placed[l] = step_foot(step, body.soles[l], animated[l], cues[l], 2 * (stepping + 1) <= legs,
                            pivots[l], state.feet[l]);
      stepping += was_planted && !state.feet[l].planted ? 1 : 0;
    }
    if (!state.flight) follow_feet(body, terrain, {pivots.data(), legs}, seconds, fresh, state);
  }

  // On even ground, a foot that the animation has in the floor is no reason to raise the body.
  const auto sunk = [&](size_t l) {
    return state.feet[l].swing.rough ? 0 : std::max(-animated[l].middle.y, 0.0F);
  };
  // A hip that came down onto its ankle would flip the knee over, so there the body stops dead.
  for (size_t l = 0; out.places_feet && l < legs; ++l) {
    const Vec3 way =
        animated[l].hip - placed[l].ankle +
        y_axis * (state.rise.value - state.leap - state.drop.value + placed[l].slack + sunk(l));
    const float lack =
        std::min(min_gap * body.leg, min_fold * glm::distance(animated[l].hip, animated[l].ankle)) -
        glm::length(horizontal(way)) / 2 - way.y;
    if (lack > 0 && animated[l].hip.y > animated[l].ankle.y)
      state.rise = {state.rise.value + lack, std::max(state.rise.rate, 0.0F)};
  }

  // The body tilts about its hips, or a creature's about the ground under them.
  const Vec3 slope = facing * Vec3{state.slope[0].value, 0, state.slope[1].value} * carriage.share;
  const Quat tilt = tilt_of(glm::normalize(y_axis + carriage.lean - slope));
  const Vec3 pivot = body.is_creature() ? horizontal(hips)
                                        : glm::mix(y_axis * body.hip_height, hips, carriage.share);
  const float height =
      glm::mix(carriage.glide, state.rise.value - state.leap - state.drop.value, carriage.share);
  const auto carry = [&](Vec3 point) { return pivot + tilt * (point - pivot) + y_axis * height; };
  const auto in_model = [&](Vec3 point) {
    return turned_about_y(to_model, point - y_axis * carriage.height);
  };
  out.turn = to_model * tilt * to_ground;
  out.shift = in_model(carry(level.translation()));
  out.twist = carriage.twist;
  if (!out.places_feet) return;

  float needed = 0;
  float room = max_drop * body.leg;
  for (size_t l = 0; l < legs; ++l) {
    Quat toe_turn = no_rotation;
    const Vec3 hip = carry(animated[l].hip);
    const float wanted_height =
        placed[l].ankle.y - sunk(l) - (state.feet[l].swing.rough ? 0 : placed[l].slack);
    const float excess = reach_for(animated[l], body.soles[l], hip,
                                   state.flight ? nullptr : &terrain, placed[l], toe_turn);
    // A foot in the middle of its swing can wait.
    const Footing& foot = state.feet[l];
    const float urgency = foot.planted ? 1 : foot.swing.progress * foot.swing.progress;
    const float lower = std::max(state.rise.value - foot.hold.at.y, 0.0F);
    if (excess > 0 && !state.flight)
      needed =
          std::max(needed, urgency * std::min(state.drop.value + excess - max_shortfall * body.leg,
                                              lower + max_level_drop * body.leg));
    const float own_room = std::min(min_headroom * body.leg * body.shortness,
                                    min_fold * (animated[l].hip.y - animated[l].ankle.y));
    if (!state.flight) room = std::min(room, hip.y + state.drop.value - wanted_height - own_room);
    const auto faded = [&](Quat none, Quat all) {
      return carriage.share < 1 ? glm::normalize(none + (all - none) * carriage.share) : all;
    };
    out.feet[l] = {
        in_model(carriage.share < 1
                     ? glm::mix(carry(animated[l].ankle), placed[l].ankle, carriage.share)
                     : placed[l].ankle),
        to_model * faded(tilt, placed[l].turn) * to_ground,
        toe_turn.w < 1 ? to_model * faded(no_rotation, toe_turn) * glm::conjugate(to_model)
                       : no_rotation};
  }
  const float recovery = (drop_recovery * body.leg +
                          std::abs(state.needed_drop) * (state.flight ? 1 / drop_half_life : 1)) *
                         seconds;
  const float eased = state.needed_drop - std::clamp(state.needed_drop, -recovery, recovery);
  const float change = drop_speed * body.leg * body.shortness * seconds;
  state.needed_drop = std::clamp(std::min(needed > 0 ? std::max(needed, eased) : eased, room),
                                 state.needed_drop - change * body.shortness * body.shortness,
                                 state.needed_drop + change);
  if (state.needed_drop != 0 || std::abs(state.drop.value) > 1e-6F * body.leg)
    state.drop.follow(state.needed_drop, drop_half_life / body.shortness, seconds);
}

}  // namespace sinew::detail
