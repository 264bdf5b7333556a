#include "locomotion/gaits/transition_clip.hpp"

namespace sinew::detail {
namespace {

using Kind = TransitionClip::Kind;

/// The hips' velocity is taken over this long either way, which evens out their sway.
constexpr float velocity_reach = 0.15F;
/// A clip is still under this many legs a second.
constexpr float still_speed = 0.25F;
/// A start is over once it has this share of its speed and of its turn.
constexpr float done_share = 0.85F;
/// At most so many seconds before its mark are played, and so many after a stop's.
constexpr float max_approach = 1, stop_seconds = 0.6F;
/// A turn on the spot is played from this share of its angle, until as much is left.
constexpr float min_turned_share = 0.02F;
/// It goes at most so many legs, and a start or a stop goes further. A pivot is this wide.
constexpr float max_turn_travel = 1, min_pivot = radians(120);

/// The way that a clip's hips go, frame by frame.
struct Way {
  const ClipStudy& study;
  float leg;
  int last = study.steps();
  int reach = std::max(static_cast<int>(velocity_reach / study.time_of(1)), 1);

  Vec3 place(int i) const {
    const BodyFrame& frame = study.frames[i];
    return horizontal(frame.root.translation + yaw_by(frame.root.turn) * frame.hips);
  }
  Vec3 velocity(int i) const {
    const int middle = std::clamp(i, reach, last - reach);
    return (place(middle + reach) - place(middle - reach)) / seconds(2 * reach);
  }
  /// Returns legs a second.
  float speed(int i) const { return glm::length(velocity(i)) / leg; }
  float seconds(int i) const { return study.time_of(static_cast<float>(i)); }
  template <class Holds>
  int first_where(int from, Holds holds) const {
    while (from < last && !holds(from)) ++from;
    return from;
  }

  std::optional<Kind> kind() const {
    const bool comes = speed(reach) > transition_speed;
    const bool goes = speed(last - reach) > transition_speed;
    if ((!comes && speed(0) > still_speed) || (!goes && speed(last) > still_speed))
      return std::nullopt;
    if (comes && goes) return Kind::pivot;
    if ((comes || goes) != (glm::distance(place(0), place(last)) > max_turn_travel * leg))
      return std::nullopt;
    return comes ? Kind::stop : goes ? Kind::start : Kind::turn;
  }

  /// Returns the frame at which it sets off, or comes to be still.
  int mark(Kind kind) const {
    if (kind == Kind::start || kind == Kind::turn)
      return first_where(0, [&](int i) { return speed(i) > still_speed; });
    const float limit = kind == Kind::pivot ? 0 : still_speed * leg / 2;
    return first_where(
        0, [&](int i) { return glm::dot(velocity(i), glm::normalize(velocity(0))) < limit; });
  }
};

/// Sets the seconds that play, and returns the mark. `quick` is the frame from which it has its
/// speed.
int fit_window(const Way& way, int quick, TransitionClip& clip) {
  const bool turns = std::abs(clip.turn) > min_turn;
  const auto turned = [&](float share) {
    return way.first_where(0,
                           [&](int i) { return !turns || clip.curve[i].y / clip.turn >= share; });
  };
  int mark = way.mark(clip.kind);
  if (clip.kind == Kind::start && turns) mark = std::min(mark, turned(1 - done_share));
  if (clip.kind == Kind::turn) mark = turned(min_turned_share);
  float end = way.seconds(std::max(quick, turned(done_share))) + last_step_seconds;
  if (clip.kind == Kind::stop) end = way.seconds(mark) + stop_seconds;
  if (clip.kind == Kind::turn)
    end = way.seconds(turned(1 - min_turned_share)) + last_step_seconds / 2;
  const bool approaches = clip.kind == Kind::stop || clip.kind == Kind::pivot;
  clip.window = {std::max(way.seconds(mark) - (approaches ? max_approach : 0), 0.0F),
                 std::min(end, clip.duration)};
  return mark;
}

/// Returns whether every foot has a contact.
bool add_stances(const Way& way, const Body& body, TransitionClip& clip) {
  // A foot that stays down is placed by how it lands.
  const int settling = 4 * way.reach;
  for (const std::vector<StepRun>& contacts : way.study.contacts(body, false)) {
    const size_t leg = clip.stances.size();
    std::vector<Stance>& stances = clip.stances.emplace_back();
    for (const auto [from, to] : contacts) {
      stances.push_back(way.study.stance(leg, {from, std::min(to, from + settling)}));
      stances.back().to = to < way.last ? way.seconds(to) : 2 * clip.duration;
    }
    if (stances.empty()) return false;
  }
  return true;
}

}  // namespace

std::optional<TransitionClip> measure_transition(const ClipStudy& study, const Body& body) {
  const Way way{study, body.leg};
  const int last = way.last;
  const std::optional<Kind> kind =
      last < 4 * way.reach || body.is_creature() ? std::nullopt : way.kind();
  if (!kind) return std::nullopt;
  TransitionClip clip{
      .kind = *kind, .curve = {Vec2{0}}, .duration = study.duration, .floor = study.floor};
  for (int i = 1; i <= last; ++i)
    clip.curve.emplace_back(
        clip.curve.back().x +
            glm::distance(study.frames[i].root.translation, study.frames[i - 1].root.translation),
        study.frames[i].root.turn);

  // What a take goes on to do once it is under way is no part of it.
  const float final_speed = way.speed(last - way.reach);
  const int quick = kind == Kind::stop || kind == Kind::turn
                        ? last
                        : way.first_where(way.mark(*kind), [&](int i) {
                            return way.speed(i) > done_share * final_speed;
                          });
  const int under_way = kind == Kind::stop || kind == Kind::pivot
                            ? 2 * way.reach
                            : std::min(quick + 4 * way.reach, last - way.reach);
  clip.turn = clip.curve[std::min(quick + 4 * way.reach, last)].y;
  clip.speed = way.speed(under_way) * body.leg;
  clip.direction = wrapped(yaw_of(way.velocity(under_way)) - clip.curve[under_way].y);
  if (kind == Kind::pivot
          ? std::abs(wrapped(yaw_of(way.velocity(0)) - yaw_of(way.velocity(quick)))) < min_pivot
          : kind != Kind::start && (std::abs(clip.turn) > min_turn) != (kind == Kind::turn))
    return std::nullopt;
  const float at_mark = clip.curve[fit_window(way, quick, clip)].x;
  for (Vec2& point : clip.curve) point.x -= at_mark;
  return add_stances(way, body, clip) ? std::optional(std::move(clip)) : std::nullopt;
}

}  // namespace sinew::detail
