#include "asset/retarget/holds.hpp"

#include <algorithm>
#include <cmath>

#include "sinew/math/curve.hpp"
#include "sinew/math/rotation.hpp"

namespace sinew::retarget {
namespace {

/// A hold counts wholly under the first number, and not at all over the second. Lengths are in
/// legs.
struct Fade {
  float whole;
  float none;
  float operator()(float x) const { return 1 - smoothstep(whole, none, x); }
};
/// The gap between a palm and the body, and between that and the floor.
constexpr Fade touches_body{0.04F, 0.075F};
constexpr Fade touches_floor{0.07F, 0.13F};
/// The distance between two palms that meet, and that may hold one thing.
constexpr Fade meet{0.13F, 0.3F};
constexpr Fade share_prop{0.55F, 0.65F};
/// In legs a second, against what is touched.
constexpr Fade is_still{0.25F, 0.5F};
constexpr float stillness_seconds = 0.07F;
/// Fists that are only held up look as if they shared a prop, but their distance wanders. This is
/// its range within `rigid_seconds` either way.
constexpr Fade is_rigid{0.008F, 0.02F};
constexpr float rigid_seconds = 0.4F;
/// A straight arm that is beside the body only hangs there.
constexpr Fade hangs{radians(35), radians(55)};
/// A hold comes and goes in this long.
constexpr float ease_seconds = 0.3F;

/// Makes a hold start early and end late, so that it is whole throughout and sets in gently.
template <class Item, class Get>
void ease(std::vector<Item>& items, float step, bool loops, Get get) {
  for (int round = 0; round < (loops ? 2 : 1); ++round) {
    if (loops)
      get(items.front()) = get(items.back()) = std::max(get(items.front()), get(items.back()));
    for (size_t f = 1; f < items.size(); ++f)
      get(items[f]) = std::max(get(items[f]), get(items[f - 1]) - step);
    for (size_t f = items.size() - 1; f-- > 0;)
      get(items[f]) = std::max(get(items[f]), get(items[f + 1]) - step);
  }
  for (Item& item : items) get(item) = smoothstep(0, 1, get(item));
}

float rests_on_body(const Performer& from, const BodyPose& source, size_t side,
                    const BodyPose& before, const BodyPose& after, float seconds) {
  const float leg = from.figure.leg_length();
  const Surface& surface = from.surface;
  const Surface::Spots spots = surface.locate_all(source, surface.palm(source, side));
  const auto& [shoulder, elbow, wrist] = from.figure.body.sides[side].arm;
  const float straight = hangs(angle_of(source.places[elbow] - source.places[shoulder],
                                        source.places[wrist] - source.places[elbow]));
  float rest = 0;
  for (size_t part = 0; part < spots.size(); ++part) {
    const Spot& spot = spots[part];
    const float near = touches_body((spot.gap - surface.palm_depth(side)) / leg);
    if (near == 0) continue;
    const float step = glm::distance(surface.to_part(before, part, surface.palm(before, side)),
                                     surface.to_part(after, part, surface.palm(after, side)));
    // A straight arm may still lean on a knee.
    const float leans = part >= Surface::left_thigh
                            ? smoothstep(0, 0.4F, -spot.along) * smoothstep(0, 0.5F, spot.way.z)
                            : 0;
    rest = std::max(rest, near * is_still(step / (leg * seconds)) * std::max(1 - straight, leans));
  }
  return rest;
}

}  // namespace

std::vector<Holds> find_holds(const Performer& from, const Frames& frames, float floor) {
  const float leg = from.figure.leg_length();
  const Surface& surface = from.surface;
  const float step = std::max(frames.seconds, 1e-6F);
  const size_t reach = std::max<size_t>(frames.within(stillness_seconds), 1);
  // The last frames that were read, so that each is read once.
  std::vector<BodyPose> window(2 * reach + 1);
  const auto pose_at = [&](size_t f) -> const BodyPose& { return window[f % window.size()]; };
  std::vector<Holds> holds(frames.count);
  std::vector<float> spans(frames.count);
  for (size_t f = 0, read = 0; f < frames.count; ++f) {
    const size_t first = f - std::min(f, reach);
    const size_t last = std::min(f + reach, frames.count - 1);
    for (; read <= last; ++read) window[read % window.size()] = frames.source(read);
    const float seconds = step * static_cast<float>(std::max<size_t>(last - first, 1));
    const auto palm = [&](size_t frame, size_t s) { return surface.palm(pose_at(frame), s) / leg; };
    for (size_t s = 0; s < 2; ++s) {
      holds[f].body[s] = rests_on_body(from, pose_at(f), s, pose_at(first), pose_at(last), seconds);
      holds[f].floor[s] = touches_floor(std::abs(palm(f, s).y - floor / leg)) *
                          is_still(glm::distance(palm(first, s), palm(last, s)) / seconds);
    }
    // Hands that hold one thing keep their distance, and have it in front of the body.
    const auto span = [&](size_t frame) { return glm::distance(palm(frame, 0), palm(frame, 1)); };
    const Vec3 between = (surface.palm(pose_at(f), 0) + surface.palm(pose_at(f), 1)) / 2.0F;
    float clearance = HUGE_VALF;
    for (const Spot& spot : surface.locate_all(pose_at(f), between))
      clearance = std::min(clearance, spot.gap / leg);
    spans[f] = span(f);
    holds[f].meeting = meet(span(f));
    holds[f].prop =
        share_prop(span(f)) * smoothstep(0.03F, 0.1F, clearance) *
        is_still(4 * (std::abs(span(first) - span(f)) + std::abs(span(last) - span(f))) / seconds);
  }
  const size_t rigid_frames = frames.within(rigid_seconds);
  for (size_t f = 0; f < frames.count; ++f) {
    const auto [low, high] =
        std::minmax_element(spans.data() + f - std::min(f, rigid_frames),
                            spans.data() + std::min(f + rigid_frames + 1, frames.count));
    holds[f].rigid_prop = holds[f].prop * is_rigid(*high - *low);
  }
  const float fall = step / ease_seconds;
  for (size_t s = 0; s < 2; ++s) {
    ease(holds, fall, frames.loops, [s](Holds& one) -> float& { return one.body[s]; });
    ease(holds, fall, frames.loops, [s](Holds& one) -> float& { return one.floor[s]; });
  }
  for (float Holds::* both : {&Holds::prop, &Holds::rigid_prop, &Holds::meeting})
    ease(holds, fall, frames.loops, [both](Holds& one) -> float& { return one.*both; });
  return holds;
}

}  // namespace sinew::retarget
