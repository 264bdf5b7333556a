// Decides which joint of one humanoid drives which of another.

#include <algorithm>

#include "asset/retarget/retarget.hpp"

namespace sinew::retarget {
namespace {

void drive_side(const Anatomy::Side& from, const Anatomy::Side& to, bool left, Drives& drives) {
  const auto drive = [&](Slot source, Slot target) {
    if (target != absent) drives[target] = {source};
  };
  drive(from.collar, to.collar);
  for (size_t i = 0; i < 3; ++i) {
    drive(from.arm[i], to.arm[i]);
    drive(from.leg[i], to.leg[i]);
  }
  drive(from.toe, to.toe);
  // Motion capture often has a finger and a thumb of one bone each, which hold nothing but noise.
  const auto has = [](const Finger& finger) { return finger[1] != absent; };
  const bool fingered = std::count_if(from.fingers.begin(), from.fingers.end(), has) >= 3 ||
                        std::any_of(from.fingers.begin() + 1, from.fingers.end(),
                                    [](const Finger& finger) { return finger[3] != absent; });
  for (size_t f = fingered ? 0 : 1; f < 5; ++f) {
    // A finger that the source lacks goes with its neighbour.
    size_t leader = f;
    while (leader > 1 && !has(from.fingers[leader])) --leader;
    while (leader > 0 && leader < 4 && !has(from.fingers[leader])) ++leader;
    for (size_t i = 0; i < 3 && to.fingers[f][i] != absent; ++i) {
      // A relaxed hand looks better than a flat one.
      const float curl =
          radians(static_cast<float>((i + 1) * (12 + 2 * f))) * (left ? -1.0F : 1.0F);
      drives[to.fingers[f][i]] =
          fingered ? Drive{from.fingers[leader][i]} : Drive{.from = from.arm[2], .curl = curl};
    }
  }
}

/// Whether a joint hangs on the body and has no part in it.
bool is_extra(const Performer& performer, Slot joint) {
  const Figure& figure = performer.figure;
  const auto carries = [&](Slot j) { return figure.rig.carries(joint, figure.carriers[j]); };
  const auto hangs_on = [&](Slot j) { return figure.rig.carries(figure.carriers[j], joint); };
  const auto follows = [&](const Follower& follower) { return follower.joint == joint; };
  const Anatomy& body = figure.body;
  return std::none_of(figure.order.begin(), figure.order.end(), carries) &&
         std::any_of(figure.order.begin(), figure.order.end(), hangs_on) &&
         std::none_of(performer.followers.begin(), performer.followers.end(), follows) &&
         joint != body.sides[0].palm && joint != body.sides[1].palm && !figure.rig.label(joint).tip;
}

}  // namespace

Drives plain_drives(const Matches& pairs, const Figure& to) {
  Drives drives(to.places.size());
  for (size_t j = 0; j < pairs.size(); ++j) {
    if (const std::optional<size_t> target = pairs[j]) drives[*target] = {static_cast<Slot>(j)};
  }
  return drives;
}

void drive_chain(const std::vector<Slot>& from, Slot from_base, const std::vector<Slot>& to,
                 Drives& drives) {
  const auto link = [&](size_t i) { return i == 0 ? from_base : from[i - 1]; };
  for (size_t i = 0; i < to.size(); ++i) {
    const size_t steps = (i + 1) * from.size();
    const size_t lower = steps / to.size();
    drives[to[i]] = {link(lower), link(std::min(lower + 1, from.size())),
                     static_cast<float>(steps % to.size()) / static_cast<float>(to.size())};
  }
}

Drives plan_humanoid(const Performer& from, const Performer& to, const Matches& namesakes) {
  Matches extras = namesakes;
  for (size_t j = 0; j < extras.size(); ++j) {
    const std::optional<size_t> pair = extras[j];
    if (pair && !(is_extra(from, static_cast<Slot>(j)) && is_extra(to, static_cast<Slot>(*pair))))
      extras[j].reset();
  }
  Drives drives = plain_drives(extras, to.figure);
  const Anatomy& source = from.figure.body;
  const Anatomy& target = to.figure.body;
  // A trunk in one piece leans about as the source's does from its hips to its shoulders.
  drives[target.hips] = {source.hips, source.chest(), target.spine.empty() ? 0.5F : 0};
  drive_chain(source.spine, source.hips, target.spine, drives);
  drive_chain(source.neck, source.chest(), target.neck, drives);
  if (target.head != absent) drives[target.head] = {source.head};
  for (size_t s = 0; s < 2; ++s) drive_side(source.sides[s], target.sides[s], s == 0, drives);
  return drives;
}

}  // namespace sinew::retarget
