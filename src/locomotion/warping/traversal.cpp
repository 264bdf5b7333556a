// Finds a clip's own ledge, from where its hands and feet come to rest.

#include "locomotion/warping/traversal.hpp"

namespace sinew::detail {
namespace {

using Contact = Traversal::Contact;

// Lengths are in legs.
/// A traversal goes at least this far, and one that ends on top rises at least this much.
constexpr float min_crossing = 0.4F, min_rise = 0.25F;
/// The ground at either end is the lowest that a foot gets in this share of the clip.
constexpr float end_share = 0.15F;
/// A vault has both feet off the ground for at least this long.
constexpr float min_vault_flight = 0.25F;
/// A hand bears weight while it goes at under this speed, or this share of that of the hips, for at
/// least so long.
constexpr float max_bearing_speed = 0.3F, max_bearing_share = 0.3F, min_bearing_seconds = 0.07F;
/// Retargeting to other proportions can leave the hand sliding. In a clip that is called a vault,
/// it then bears while it is within this of its lowest.
constexpr float max_bearing_lift = 0.06F;
/// The hands of a climb are within this of the height at which it ends.
constexpr float max_grip_error = 0.15F;
/// The front of a ledge is this far before the first hand or heel on it.
constexpr float contact_inset = 0.09F;

/// Contacts are found from the heights in the pose.
void keep_rise_in_pose(BodyFrame& frame) {
  const float rise = std::exchange(frame.root.translation.y, 0);
  for (LegPose& leg : frame.legs) {
    for (Vec3* point : {&leg.ankle, &leg.middle, leg.sole.data(), &leg.sole[1], &leg.sole[2]})
      point->y += rise;
  }
  for (Vec3& point : frame.extremities) point.y += rise;
  frame.hips.y += rise;
  frame.clearance += rise;
}

class TraversalFinder {
 public:
  TraversalFinder(ClipStudy study, const Body& body) : study_(std::move(study)), body_(body) {
    own_.duration = study_.duration;
    own_.across = normalize_or(horizontal(study_.travel.translation), z_axis);
    for (BodyFrame& frame : study_.frames) {
      keep_rise_in_pose(frame);
      const Affine place = to_affine(frame.root.move({}));
      Traversal::Frame& points = own_.frames.emplace_back();
      points.hips = place.point(frame.hips);
      for (const size_t side : {0U, 1U}) {
        points.soles[side] = {place.point(frame.legs[side].sole[0]),
                              place.point(frame.legs[side].sole[2])};
        points.hands[side] = place.point(frame.extremities[1 + side]);
      }
    }
  }

  std::optional<Traversal> find() && {
    const int ends = static_cast<int>(end_share * static_cast<float>(study_.steps()));
    const float start = lowest_sole({0, 2 * ends});
    const float end = lowest_sole({study_.steps() - ends, study_.steps()});
    own_.ends_on_top = end - start > min_rise * body_.leg;
    find_feet(start, end);
    const StepRun flight = longest_flight();
    if (!own_.ends_on_top &&
        study_.time_of(static_cast<float>(flight.to - flight.from)) < min_vault_flight)
      return std::nullopt;
    for (const size_t side : {0U, 1U}) own_.hands[side] = find_hand(side, flight, start, end);
    if (!own_.ends_on_top && !own_.hands[0] && !own_.hands[1] && study_.says({"vault"}))
      guess_hand(flight);
    if (!order_contacts()) return std::nullopt;
    own_.height =
        own_.ends_on_top ? end - start : own_.touch.at.y - palm_thickness * body_.scale - start;
    own_.front = glm::dot(own_.touch.at, own_.across) - contact_inset * body_.leg -
                 (own_.touches_by_hand ? 0 : body_.soles[0].half_length);
    return std::move(own_);
  }

 private:
  float lowest_sole(StepRun frames) const {
    float lowest = HUGE_VALF;
    for (int i = frames.from; i <= frames.to; ++i)
      lowest = std::min(lowest, study_.frames[i].clearance);
    return lowest;
  }

  Window seconds_of(StepRun run) const {
    return {study_.time_of(static_cast<float>(run.from)),
            study_.time_of(static_cast<float>(run.to))};
  }

  /// A cartoon's feet may never keep pace with the ground. They are then down while they are low.
  void guess_feet() {
    for (const size_t side : {0U, 1U}) {
      runs_[side] = runs_where(study_.steps(), [&](int i) {
        return study_.frames[i].legs[side].middle.y <= study_.floor + max_bearing_lift * body_.leg;
      });
    }
  }

  void find_feet(float start, float end) {
    study_.floor = std::max(start, end);
    runs_ = study_.contacts(body_, false);
    if (!own_.ends_on_top && study_.says({"vault"}) && longest_flight().to == 0) guess_feet();
    for (const size_t side : {0U, 1U}) {
      for (const StepRun run : runs_[side]) {
        const BodyFrame& middle = study_.frames[(run.from + run.to) / 2];
        const Vec3 at = to_affine(middle.root.move({})).point(middle.legs[side].middle);
        own_.feet[side].push_back(
            {seconds_of(run), at, own_.ends_on_top && at.y > (start + end) / 2});
      }
    }
  }

  /// Returns the longest run of steps with no foot planted that starts and ends with one.
  StepRun longest_flight() const {
    const auto steps = static_cast<size_t>(study_.steps());
    const std::vector<bool> left = to_flags(runs_[0], steps);
    const std::vector<bool> right = to_flags(runs_[1], steps);
    StepRun longest;
    std::optional<int> last_down;
    for (int i = 0; i < study_.steps(); ++i) {
      if (!left[i] && !right[i]) continue;
      if (last_down && i - *last_down > longest.to - longest.from) longest = {*last_down, i};
      last_down = i + 1;
    }
    return longest;
  }

  Contact hand_contact(size_t side, StepRun run) const {
    return {seconds_of(run), own_.frames[(run.from + run.to) / 2].hands[side], true};
  }

  std::optional<Contact> find_hand(size_t side, StepRun flight, float start, float end) const {
    const auto bears = [&](int i) {
      const Traversal::Frame& now = own_.frames[i];
      const Traversal::Frame& next = own_.frames[i + 1];
      const float moved = glm::distance(now.hands[side], next.hands[side]);
      if (own_.ends_on_top)
        return moved < max_bearing_speed * body_.leg * study_.time_of(1) &&
               std::abs(now.hands[side].y - end) < max_grip_error * body_.leg;
      return moved < max_bearing_share * glm::distance(now.hips, next.hips) &&
             now.hands[side].y > start + min_rise * body_.leg &&
             (i < flight.from || now.hands[side].y < now.hips.y);
    };
    for (int from = 0, to = 0; from < flight.to; from = to + 1) {
      for (to = from; to < study_.steps() && bears(to);) ++to;
      if (to > flight.from && study_.time_of(static_cast<float>(to - from)) > min_bearing_seconds)
        return hand_contact(side, {from, to});
    }
    return std::nullopt;
  }

  void guess_hand(StepRun flight) {
    // A hand also swings low in the steps on either side.
    const int margin = (flight.to - flight.from) / 6;
    const auto height = [&](int i, size_t side) { return own_.frames[i].hands[side].y; };
    std::pair<int, size_t> lowest{flight.from + margin, 0};
    for (int i = lowest.first; i < flight.to - 2 * margin; ++i) {
      for (const size_t side : {0U, 1U}) {
        if (height(i, side) < height(lowest.first, lowest.second)) lowest = {i, side};
      }
    }
    const size_t side = lowest.second;
    const float limit = height(lowest.first, side) + max_bearing_lift * body_.leg;
    StepRun run{lowest.first, lowest.first + 1};
    while (run.from > flight.from + margin && height(run.from - 1, side) < limit) --run.from;
    while (run.to < flight.to - 2 * margin && height(run.to + 1, side) < limit) ++run.to;
    own_.hands[side] = hand_contact(side, run);
  }

  /// Finds the take-off, the touch and the landing. Returns whether it has all three.
  bool order_contacts() {
    std::optional<Contact> touch;
    const auto take_first = [](std::optional<Contact>& first, const Contact& contact) {
      if (!first || contact.seconds.from < first->seconds.from) first = contact;
    };
    for (const std::optional<Contact>& hand : own_.hands) {
      if (hand) take_first(touch, *hand);
    }
    own_.touches_by_hand = touch.has_value();
    std::optional<Contact> take_off;
    std::optional<Contact> landing;
    for (const std::vector<Contact>& contacts : own_.feet) {
      for (const Contact& contact : contacts) {
        if (own_.ends_on_top ? contact.on_top
                             : touch && glm::dot(contact.at - touch->at, own_.across) > 0) {
          take_first(landing, contact);
        } else if (!take_off || contact.seconds.to > take_off->seconds.to) {
          take_off = contact;
        }
      }
    }
    if (!take_off || !landing || !(touch || own_.ends_on_top)) return false;
    own_.take_off = *take_off;
    own_.touch = touch.value_or(*landing);
    own_.landing = *landing;
    return own_.touch.seconds.from > 0;
  }

  ClipStudy study_;
  const Body& body_;
  Traversal own_;
  std::vector<std::vector<StepRun>> runs_;
};

}  // namespace

std::optional<Traversal> measure_traversal(ClipStudy study, const Body& body) {
  if (body.is_creature() ||
      glm::length(horizontal(study.travel.translation)) < min_crossing * body.leg)
    return std::nullopt;
  return TraversalFinder(std::move(study), body).find();
}

}  // namespace sinew::detail
