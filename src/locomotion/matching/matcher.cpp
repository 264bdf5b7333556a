// Plays the frame that best goes on from the present pose along the wanted path. The body follows
// the take's own root, at an offset from the capsule, and is drawn toward where that will be.

#include "locomotion/playback.hpp"
#include "runtime/archive.hpp"

namespace sinew::detail {
namespace {

using Mode = Playback::Mode;

// Lengths are in legs.
/// It searches once in these seconds, and at once when the wanted velocity or facing has changed by
/// this much.
constexpr float search_interval = 0.1F, new_velocity = 0.35F, new_facing = radians(25);
/// A frame is played for at least the first of these, or the second if the input is new.
constexpr float min_age = 0.3F, min_answered_age = 0.1F;
/// A passage is left when it has this long to go.
constexpr float min_seconds_left = 0.05F;
/// Another frame must cost less than this share of playing on, by this much.
constexpr float switch_share = 0.7F, switch_cost = 0.3F;
/// The query makes up for this much of the body's offset at once, and this much after a second. All
/// of it would ask for a jog to catch up.
constexpr float offset_share_now = 0.4F, offset_share_later = 0.75F;
/// Playing on is not blamed for a path that is this share too long or short, or so far to one side.
constexpr float free_stretch = 0.1F, free_bend = 0.04F;
/// It does not go back by less than the first of these seconds, which would loop a few frames, nor
/// skip less than the second.
constexpr float min_rewind = 1.5F, min_skip = 0.3F;
/// In a transition the body gives way by this share of the gap to its planted feet. A foot in the
/// air that is this far from the new frame's needs all of the transition to land.
constexpr float giving_share = 0.6F, landing_gap = 0.1F;
/// Unless it must, it makes no transition that moves a foot further than this. One that does takes
/// long enough for the foot to go at this mean speed.
constexpr float max_foot_gap = 0.5F, foot_gap_speed = 1.3F;
/// While a tag is preferred, a frame that lacks it costs this much more.
constexpr float untagged_cost = 3;
/// Gaits take over on ground that is steeper than this, since they fit their steps to it. They then
/// play for at least so many seconds.
constexpr float max_take_grade = 0.2F, min_gait_seconds = 0.35F;
/// The take is warped so as to be where the capsule is after these seconds.
constexpr float warp_seconds = 0.5F, correction_half_life = 0.1F;
/// Its rate stays within these, and its stride and its turning within this share of their own. It
/// may also turn by so many radians for each leg that it goes.
constexpr float min_take_rate = 0.87F, max_take_rate = 1.2F, max_stretch = 0.25F,
                max_curvature = 0.7F;
/// The body is held back ever more between these distances from the capsule, and likewise in yaw.
constexpr float easy_offset = 0.22F, max_offset = 0.4F, easy_yaw = radians(70),
                max_yaw = radians(130);
/// A stop is played until it has stood this long, or its take is about to go on. One that finds no
/// stand ends after the second.
constexpr float settle_seconds = 0.6F, max_stop_seconds = 1.5F;
/// The idle takes over in these seconds.
constexpr float idle_change_seconds = 0.6F;
/// With all of its snap, the spine leads a turn by this share of what is left, up to a limit.
constexpr float snap_lead_share = 0.4F, max_snap_lead = radians(35);

/// Returns where the steering will have the capsule, in the space of the body's root.
RootMotion wanted_after(const Steering& steering, const Playback& playback, Quat back,
                        float seconds) {
  const Forecast then = forecast(steering, seconds);
  return {turned_about_y(
              back, then.position - offset_of(playback) *
                                        glm::mix(offset_share_now, offset_share_later, seconds)),
          then.heading - steering.heading.value - playback.warp.value};
}

/// Returns the features of the pose that plays, with the wanted path in place of its own.
Features query_for(const Steering& steering, const Playback& playback, Features own) {
  const Quat back = yaw_by(-steering.heading.value - playback.warp.value);
  for (size_t moment = 0; moment < Features::path_seconds.size(); ++moment)
    own.set_path(moment, wanted_after(steering, playback, back, Features::path_seconds[moment]));
  return own;
}

/// Returns features with their path stretched and bent toward another, as far as warping can
/// unseen.
Features warped_toward(Features own, const Features& wanted) {
  const Vec2 end = own.places.back();
  if (!(glm::dot(end, end) > 0)) return own;
  const Vec2 goal = wanted.places.back();
  const Vec2 change =
      Vec2{glm::dot(goal, end), goal.y * end.x - goal.x * end.y} / glm::dot(end, end);
  const float stretch = std::clamp(change.x, 1 - free_stretch, 1 + free_stretch);
  const float bend = std::clamp(change.y, -free_bend, free_bend);
  for (size_t moment = 0; moment < own.places.size(); ++moment) {
    const float share = Features::path_seconds[moment];
    const Vec2 place = own.places[moment];
    own.places[moment] = place * stretch + Vec2{-place.y, place.x} * (bend * share);
    const Vec2 gap = wanted.facings[moment] - own.facings[moment];
    const float turn = 2 * free_bend * share;
    own.facings[moment] += gap * (turn / std::max(glm::length(gap), turn));
  }
  return own;
}

/// Scales the part of a change that takes a value further from zero, once that is past `easy`.
template <class T>
T held_back(T value, T change, float easy, float max) {
  const float size = glm::length(value);
  if (!(size > easy)) return change;
  const float outward = std::max(glm::dot(value, change) / size, 0.0F);
  return change -
         value * (std::max(outward * smoothstep(easy, max, size), outward + size - max) / size);
}

class Matcher {
 public:
  explicit Matcher(const Playing& playing)
      : playing_(playing),
        data_(playing.data),
        database_(*data_.database),
        steering_(playing.steering),
        playback_(playing.playback),
        match_(playing.match),
        leg_(data_.body.leg),
        seconds_(playing.seconds),
        wants_(steering_.wanted != Vec3{0}) {}

  bool run() {
    match_.age = playback_.resumes && playback_.mode == Mode::gaits ? 0 : match_.age + seconds_;
    due_ = (match_.until_search -= seconds_) <= 0;
    if (due_)
      match_.until_search = search_interval + std::fmod(match_.until_search, search_interval);
    if (!(playback_.mode == Mode::matching ? goes_on() : begins())) return false;
    warp_toward_capsule();
    advance();
    plan_feet();
    return true;
  }

 private:
  const Passage& passage() const { return database_.passages[match_.passage]; }
  /// No take has the steps of an action or of a stagger.
  bool is_held() const { return playing_.busy || steering_.stagger > 0; }
  float left_to_turn() const { return steering_.to_turn - playback_.warp.value; }
  bool turns_on_the_spot() const {
    return std::abs(left_to_turn()) > min_turn && database_.coverages[0].turns_on_the_spot();
  }
  bool is_covered(int slack) const {
    const float direction = steering_.faces_ahead ? 0
                                                  : yaw_of(steering_.wanted) -
                                                        steering_.heading.value - steering_.to_turn;
    const auto covers = [&](size_t index) {
      return database_.coverages[index].has(glm::length(steering_.wanted), direction, slack);
    };
    return std::abs(steering_.grade.value) < max_take_grade * static_cast<float>(slack + 1) / 3 &&
           (covers(0) || covers(match_.index));
  }

  bool begins() {
    if (playback_.mode != Mode::gaits || is_held() || !(seconds_ > 0)) return false;
    const bool is_ready = playback_.standing || (due_ && match_.age > min_gait_seconds);
    if (!(wants_ ? is_ready && is_covered(1) : playback_.standing && turns_on_the_spot()))
      return false;
    match_.time = std::fmod(std::abs(match_.time), passage().lap > 0 ? passage().lap : HUGE_VALF);
    match_.rate = 1;
    match_.stopping = match_.stood = 0;
    return search(true);
  }

  bool goes_on() {
    const bool is_new =
        glm::distance(steering_.wanted, match_.wanted) > new_velocity * leg_ ||
        std::abs(wrapped(steering_.heading.value + steering_.to_turn - match_.facing)) > new_facing;
    if (is_held() || (wants_ && (due_ || is_new) && !is_covered(2))) return leave();
    const bool stops = !wants_ && steering_.velocity == Vec3{0} && !turns_on_the_spot();
    const auto stands = [&](float later) {
      return is_standing(*passage().track, frames_in(match_.time + later), leg_);
    };
    const bool ends = passage().lap == 0 && passage().window.to - match_.time <
                                                min_seconds_left + max_take_rate * seconds_;
    match_.stopping = stops ? match_.stopping + seconds_ : 0;
    match_.stood = stops && stands(0) ? match_.stood + seconds_ : 0;
    if (match_.stood > 0)
      return (match_.stood < settle_seconds && !ends && stands(settle_seconds / 3)) ||
             leave(idle_change_seconds);
    if (match_.stopping > max_stop_seconds) return leave(idle_change_seconds);
    if (ends) return search(true) || leave();
    if (is_new ? match_.age > min_answered_age : due_ && match_.age > min_age) search(false);
    return true;
  }

  /// Hands over to the gaits, and returns false.
  bool leave(float seconds = 0) {
    playing_.change_to(Mode::gaits);
    playing_.animator.inertialize(seconds);
    match_.age = 0;
    return false;
  }

  /// Returns whether it went to another frame. Unless it is forced to, that must be a better one.
  bool search(bool forced) {
    match_.wanted = steering_.wanted;
    match_.facing = steering_.heading.value + steering_.to_turn;
    const Passage& own = passage();
    const Features pose = own.features(match_.time);
    const Features wanted = query_for(steering_, playback_, pose);
    const FeatureRow query = database_.weighed(wanted);
    const auto cost_of = [&](uint32_t index) { return index == match_.index ? 0 : untagged_cost; };
    float limit = HUGE_VALF;
    if (!forced && (own.index == 0 || own.index == match_.index)) {
      const FeatureRow row = database_.weighed(warped_toward(pose, wanted));
      float distance = 0;
      for (size_t f = 0; f < row.size(); ++f) distance += (row[f] - query[f]) * (row[f] - query[f]);
      limit =
          switch_share * distance - switch_cost + penalty_at(own, match_.time) + cost_of(own.index);
    }
    std::optional<std::pair<uint32_t, size_t>> best;
    for (uint32_t index = match_.index;; index = 0) {
      FeatureSearch options{limit - cost_of(index)};
      if (index == own.index && playback_.mode == Mode::matching) {
        options.skip_begin = own.row_at(match_.time - min_rewind);
        options.skip_end = own.row_at(match_.time + (own.lap > 0 ? own.lap : min_skip));
      }
      if (const auto found = database_.report.indices[index].nearest(query, options)) {
        limit = found->cost + cost_of(index);
        best = {index, found->row};
      }
      if (index == 0) break;
    }
    if (!best) return false;
    const auto [next, time] = database_.locate(best->first, best->second);
    const Features to = database_.passages[next].features(time);
    const float gap = std::max(glm::distance(pose.ankles[0], to.ankles[0]),
                               glm::distance(pose.ankles[1], to.ankles[1]));
    // A later search will find the feet nearer to where that frame has them.
    if (!forced && gap > max_foot_gap * leg_) return false;
    match_.passage = next;
    match_.time = time;
    match_.transition.seconds =
        std::clamp(gap / (foot_gap_speed * leg_), change_seconds, idle_change_seconds);
    begin_transition(pose, to);
    return true;
  }

  void begin_transition(const Features& from, const Features& to) {
    match_.age = 0;
    find_contacts();
    stay_over_feet(from, to);
    playing_.change_to(Mode::matching);
    playing_.animator.inertialize(match_.transition.seconds);
    // The root's velocity is carried across, as the joints' are.
    const RootMotion step = step_over(seconds_of(1));
    const Vec3 velocity =
        seconds_ > 0 && !playback_.standing
            ? Vec3{playback_.offset[0].rate, playback_.warp.rate, playback_.offset[1].rate} +
                  (playing_.travel + y_axis * playing_.turned) / seconds_
            : Vec3{0};
    match_.correction = velocity - (step.translation + y_axis * step.turn) * track_rate;
  }

  /// Where the new frame has a planted foot elsewhere, the body gives way and not the foot.
  void stay_over_feet(const Features& from, const Features& to) {
    const float seconds = match_.transition.seconds;
    Vec3 sum{0};
    float count = 0;
    for (const size_t leg : {0U, 1U}) {
      const std::vector<Stance>& all = passage().contacts(leg);
      const Vec3 gap = from.ankles[leg] - to.ankles[leg];
      const bool stays_down = (playback_.standing || playback_.stances[leg].from <= 0) &&
                              match_.contacts[leg] < all.size() &&
                              all[match_.contacts[leg]].from <= match_.time;
      match_.transition.landings[leg] =
          stays_down ? 0 : seconds * saturate(glm::length(gap) / (landing_gap * leg_));
      if (!stays_down) continue;
      const float weight = saturate((all[match_.contacts[leg]].to - match_.time) / seconds);
      sum += horizontal(gap) * weight;
      count += weight;
    }
    match_.transition.owed =
        yaw_by(steering_.heading.value - playing_.turned + playback_.warp.value) * sum *
        (giving_share / std::max(count, 1.0F));
  }

  void find_contacts() {
    for (const size_t leg : {0U, 1U})
      match_.contacts[leg] = static_cast<uint32_t>(passage().contact_at(leg, match_.time));
  }

  /// Returns the yaw from take space to ground space, as it was before this step.
  float take_yaw(const RootMotion& root) const {
    return steering_.heading.value - playing_.turned + playback_.warp.value - root.turn;
  }

  /// Returns how the take's root goes on over so many seconds of play, in ground space.
  RootMotion step_over(float seconds) const {
    const RootMotion from = passage().root(match_.time);
    const RootMotion to = passage().root(match_.time + seconds * match_.rate);
    return {turned_about_y(yaw_by(take_yaw(from)), to.translation - from.translation),
            to.turn - from.turn};
  }

  /// Sets the rate and the correction that take the body to where the capsule will be.
  void warp_toward_capsule() {
    const RootMotion own = step_over(warp_seconds);
    const Forecast then = forecast(steering_, warp_seconds);
    const Vec3 wanted = playing_.travel + then.position - offset_of(playback_);
    const float length = glm::length(own.translation);
    const float ratio = (glm::length(wanted) + leg_ / 4) / (length / match_.rate + leg_ / 4);
    const float left = damp(1.0F, 0.0F, correction_half_life, seconds_);
    match_.rate =
        glm::mix(std::clamp(std::sqrt(ratio), min_take_rate, max_take_rate), match_.rate, left);

    // Only a body that is moving can be warped unseen.
    const Vec3 now = passage().track->velocity(frames_in(match_.time));
    const float speed = glm::length(horizontal(now));
    const float stretch = max_stretch * (1 + steering_.settings.snap);
    const float max_turn = 2 * stretch * std::abs(now.y) + max_curvature * speed / leg_;
    const float turn = wrapped(then.heading - steering_.heading.value + playing_.turned -
                               playback_.warp.value - own.turn);
    const Vec3 goal = clamp_length((wanted - own.translation) / warp_seconds,
                                   stretch * (speed + leg_ * std::abs(now.y) / 4)) +
                      y_axis * std::clamp(turn / warp_seconds, -max_turn, max_turn);
    match_.correction = glm::mix(goal, match_.correction, left);
  }

  void advance() {
    RootMotion own = step_over(seconds_);
    own.translation +=
        match_.transition.owed * (smoothstep(0, match_.transition.seconds, match_.age + seconds_) -
                                  smoothstep(0, match_.transition.seconds, match_.age));
    const Vec3 shift =
        held_back(offset_of(playback_),
                  own.translation + horizontal(match_.correction) * seconds_ - playing_.travel,
                  easy_offset * leg_, max_offset * leg_);
    const float yaw =
        held_back(playback_.warp.value, own.turn + match_.correction.y * seconds_ - playing_.turned,
                  easy_yaw, max_yaw);
    if (seconds_ > 0) {
      playback_.offset = {{{playback_.offset[0].value + shift.x, shift.x / seconds_},
                           {playback_.offset[1].value + shift.z, shift.z / seconds_}}};
      playback_.warp = {playback_.warp.value + yaw, yaw / seconds_};
      match_.slip = (shift + playing_.travel - own.translation +
                     y_axis * (yaw + playing_.turned - own.turn)) /
                    seconds_;
    }
    const float played = seconds_ * match_.rate;
    match_.time = std::min(match_.time + played, passage().window.to);
    if (passage().lap > 0 && match_.time >= passage().lap) {
      match_.time = std::fmod(match_.time, passage().lap);
      find_contacts();
    }
    playing_.animator.set_direct(data_.matching_slot,
                                 {match_.time - played, match_.rate, 1, passage().alternative});
    playback_.standing = false;
    playback_.moving = {1, 0};
    playback_.floor.follow(data_.floor_of(passage().track->floor), correction_half_life, seconds_);
    playback_.calm.follow(0, correction_half_life, seconds_);
    playback_.twist.follow(
        std::clamp(snap_lead_share * left_to_turn(), -max_snap_lead, max_snap_lead) *
            steering_.settings.snap,
        correction_half_life, seconds_);
  }

  /// Says when and where each foot is next planted. Its home is from where the root is now.
  void plan_feet() {
    const RootMotion root = passage().root(match_.time);
    const Quat back = yaw_by(-root.turn);
    for (const size_t leg : {0U, 1U}) {
      const std::vector<Stance>& all = passage().contacts(leg);
      uint32_t& next = match_.contacts[leg];
      while (next < all.size() && all[next].to <= match_.time) ++next;
      Stance& stance = playback_.stances[leg];
      if (next >= all.size()) {
        // The take ends with this foot in the air, and another will say where it lands.
        stance = data_.idle_stances[leg];
        stance.from = stance.to = last_step_seconds;
        stance.home += turned_about_y(
            back, passage().root(match_.time + last_step_seconds).translation - root.translation);
        continue;
      }
      stance = {(all[next].from - match_.time) / match_.rate,
                (all[next].to - match_.time) / match_.rate,
                turned_about_y(back, passage().seen(all[next].home) - root.translation), Vec3{0},
                turned_about_y(back, passage().seen(all[next].ahead))};
      if (const float soonest = match_.transition.landings[leg] - match_.age - seconds_;
          soonest > 0)
        stance.from = std::max(stance.from, std::min(soonest, stance.to));
    }
  }

  const Playing& playing_;
  const LocomotionData& data_;
  const MotionDatabase& database_;
  const Steering& steering_;
  Playback& playback_;
  Match& match_;
  float leg_;
  float seconds_;
  bool wants_;
  bool due_ = false;
};

}  // namespace

Match first_match(const WorldPoint& position) {
  // Characters in different places search in different steps.
  constexpr uint64_t turns = 64;
  return {.until_search =
              search_interval * static_cast<float>(Archive::checksum(position) % turns) / turns};
}

bool play_matching(const Playing& playing) {
  return playing.data.database && Matcher(playing).run();
}

MatchedFrame matched_frame(const LocomotionData& data, const LocomotionState& state) {
  const Match& match = state.match;
  const Passage& passage = data.database->passages[match.passage];
  MatchedFrame frame{passage.clip, match.time, passage.mirrored};
  const Features own = passage.features(match.time);
  const Features query = query_for(state.steering, state.playback, own);
  frame.query = data.database->weighed(query);
  const Quat facing = yaw_by(state.steering.heading.value + state.playback.warp.value);
  const auto in_world = [&](Vec2 place) {
    return state.capsule.position +
           WorldPoint{(offset_of(state.playback) + facing * Vec3{place.x, 0, place.y}) *
                      state.scale};
  };
  frame.wanted[0] = state.capsule.position;
  frame.matched[0] = in_world(Vec2{0});
  for (size_t moment = 0; moment < own.places.size(); ++moment) {
    frame.wanted[moment + 1] = in_world(query.places[moment]);
    frame.matched[moment + 1] = in_world(own.places[moment]);
  }
  if (const size_t row = passage.row_at(match.time);
      frames_in(match.time) >= passage.first_frame && row < passage.row_at(passage.window.to))
    frame.row = row + (passage.mirrored ? 1 : 0);
  return frame;
}

}  // namespace sinew::detail
