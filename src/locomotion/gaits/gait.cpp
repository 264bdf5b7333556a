#include "locomotion/gaits/gait.hpp"

#include <algorithm>

namespace sinew::detail {
namespace {

// Lengths are in legs.
/// A clip goes at least this fast to be a gait, and this fast for its root motion to be believed.
constexpr float min_speed = 0.15F, min_travel_speed = 0.25F;
/// A foot that strides encloses at least this area, as seen from the side.
constexpr float min_stride_area = 0.003F;
/// Where no contact is detected, a foot that goes back is down in this share of its range of
/// height.
constexpr float low_share = 0.2F;
/// One step is at least this share of its cycle, even in a limp.
constexpr float min_step_share = 0.2F;
constexpr int min_frames = 8;

using Runs = std::vector<std::vector<StepRun>>;

/// Returns the area that a foot's path encloses from the side, along the way that it steps.
Vec3 stride_area(const ClipStudy& study, size_t leg) {
  Vec3 area{0};
  for (int i = 0; i < study.steps(); ++i) {
    const Vec3 from = study.looped(i).legs[leg].ankle;
    const Vec3 to = study.looped(i + 1).legs[leg].ankle;
    area += horizontal(to - from) * ((from.y + to.y) / 2);
  }
  return area;
}

/// The feet of a cartoon may never rest on the ground, nor keep pace with it.
Runs guess_contacts(const ClipStudy& study, Vec3 way) {
  Runs all(study.frames[0].legs.size());
  for (size_t l = 0; l < all.size(); ++l) {
    const auto at = [&](int frame) { return study.looped(frame).legs[l].ankle; };
    int highest = 0;
    float low = HUGE_VALF;
    for (int i = 0; i < study.steps(); ++i) {
      low = std::min(low, at(i).y);
      if (at(i).y > at(highest).y) highest = i;
    }
    std::vector<StepRun>& runs = all[l];
    for (int i = highest; i < highest + study.steps(); ++i) {
      if (glm::dot(at(i + 1) - at(i), way) >= 0 ||
          (at(i).y + at(i + 1).y) / 2 > glm::mix(low, at(highest).y, low_share))
        continue;
      // It is one contact unless the foot has gone forward in between.
      if (runs.empty() || glm::dot(at(i) - at(runs.back().to), way) >
                              glm::dot(at(runs.back().from) - at(runs.back().to), way) / 2)
        runs.push_back({i});
      runs.back().to = i + 1;
    }
  }
  return all;
}

/// Where a clip's foot slides, the lock's offset comes and goes. This places a contact so that the
/// offset is zero on average, over the contact and the swing after it, in the middle of which it is
/// zero.
void centre(const ClipStudy& study, size_t leg, StepRun run, Vec3 velocity, float duty,
            Stance& stance) {
  const auto count = static_cast<float>(run.to - run.from);
  Vec3 offset = velocity * study.time_of(count / 2) - stance.reach;
  Vec3 mean = offset * ((1 - duty) / 4);
  for (int i = run.from; i < run.to; ++i) {
    offset -= velocity * study.time_of(1) + study.slide(leg, {i, i + 1});
    mean += offset * (duty / count);
  }
  mean += offset * ((1 - duty) / 4);
  stance.home -= mean;
  stance.reach += mean;
}

std::optional<Gait> fit_gait(const ClipStudy& study, const Body& body, const Runs& contacts) {
  Gait gait{.floor = study.floor};
  std::vector<Vec3> velocities;
  Vec3 velocity{0};
  std::vector<float> duties;
  for (size_t l = 0; l < contacts.size(); ++l) {
    std::vector<Stance>& stances = gait.stances.emplace_back();
    Vec3 pushed{0};
    float seconds = 0;
    for (const StepRun run : contacts[l]) {
      const Stance& stance = stances.emplace_back(study.stance(l, run));
      pushed -= study.slide(l, run);
      seconds += stance.to - stance.from;
    }
    if (stances.empty() || stances.size() != contacts[0].size() || !(seconds < study.duration))
      return std::nullopt;
    velocity += velocities.emplace_back(pushed / seconds) / static_cast<float>(contacts.size());
    duties.push_back(seconds / study.duration);
  }

  std::vector<double>& times = gait.footfalls.times;
  const std::vector<Stance>& first = gait.stances[0];
  for (size_t s = 0; s < first.size(); ++s) {
    const float from = first[s].middle();
    const float cycle =
        (s + 1 < first.size() ? first[s + 1].middle() : first[0].middle() + study.duration) - from;
    float wait = body.is_creature() ? cycle / 2 : cycle;
    for (size_t other = 0; !body.is_creature() && other < first.size(); ++other)
      wait = std::min(wait, std::fmod(gait.stances[1][other].middle() - from + 2 * study.duration,
                                      study.duration));
    if (std::min(wait, cycle - wait) < min_step_share * cycle) return std::nullopt;
    times.insert(times.end(), {from, from + wait});
  }
  times.push_back(times[0] + study.duration);
  gait.step_seconds = study.duration / gait.lap();
  for (std::vector<Stance>& stances : gait.stances) {
    for (Stance& stance : stances) {
      for (float* moment : {&stance.from, &stance.to})
        *moment = static_cast<float>(gait.footfalls.phase_at(*moment));
    }
  }

  float unlike = 0;
  for (size_t l = 0; l < velocities.size(); ++l)
    unlike += (2 * glm::distance(velocities[l], velocity) / glm::length(velocity) +
               4 * std::abs(duties[l] - duties[0])) /
              static_cast<float>(velocities.size());
  gait.regularity = saturate(1 - unlike);
  const Vec3 travel = horizontal(study.travel.translation) / study.duration;
  if (glm::length(travel) > min_travel_speed * body.leg) velocity = travel;
  for (size_t l = 0; l < contacts.size(); ++l) {
    for (size_t s = 0; s < contacts[l].size(); ++s)
      centre(study, l, contacts[l][s], velocity, duties[l], gait.stances[l][s]);
  }
  gait.speed = glm::length(velocity);
  gait.direction = yaw_of(velocity);
  return gait.speed > min_speed * body.leg ? std::optional(gait) : std::nullopt;
}

}  // namespace

Stance Gait::stance_near(size_t leg, double phase, size_t later) const {
  const std::vector<Stance>& own = stances[leg];
  const auto within = static_cast<float>(phase);
  const auto shift_of = [&, laps = 1 / lap()](const Stance& stance) {
    return lap() * lanes::one::nearest_whole((within - stance.middle()) * laps) - within;
  };
  size_t nearest = 0;
  for (size_t s = 1; s < own.size(); ++s) {
    if (std::abs(own[s].middle() + shift_of(own[s])) <
        std::abs(own[nearest].middle() + shift_of(own[nearest])))
      nearest = s;
  }
  const bool wraps = nearest + later >= own.size();
  Stance stance = own[wraps ? 0 : nearest + later];
  const float shift = shift_of(own[nearest]) + (wraps ? lap() : 0);
  stance.from += shift;
  stance.to += shift;
  return stance;
}

Vec3 stepping_direction(const ClipStudy& study) {
  Vec3 area{0};
  for (size_t l = 0; l < study.frames[0].legs.size(); ++l) area += stride_area(study, l);
  return normalize_or(area, z_axis);
}

bool strides(const ClipStudy& study, const Body& body, size_t leg) {
  return glm::dot(stride_area(study, leg), stepping_direction(study)) >
         min_stride_area * body.leg * body.leg;
}

std::optional<Gait> measure_gait(const ClipStudy& study, const Body& body) {
  if (study.steps() < min_frames) return std::nullopt;
  std::optional<Gait> detected = fit_gait(study, body, study.contacts(body, true));
  for (size_t l = 0; l < body.leg_count(); ++l) {
    if (!strides(study, body, l)) return detected;
  }
  const bool travels = glm::length(horizontal(study.travel.translation)) >
                       min_travel_speed * body.leg * study.duration;
  const Vec3 way = travels ? study.travel.translation : stepping_direction(study);
  if (detected && glm::dot(direction_of(detected->direction), way) > 0) return detected;
  return fit_gait(study, body, guess_contacts(study, way));
}

ClipStudy reversed(ClipStudy study) {
  std::reverse(study.frames.begin(), study.frames.end());
  study.travel.translation = -study.travel.translation;
  return study;
}

}  // namespace sinew::detail
