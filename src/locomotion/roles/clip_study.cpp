#include "locomotion/roles/clip_study.hpp"

#include "motion/clip_keys.hpp"
#include "runtime/quantile.hpp"
#include "runtime/text.hpp"
#include "sinew/runtime/hierarchy.hpp"

namespace sinew::detail {
namespace {

/// A clip is studied at this many frames a second, and in at most so many.
constexpr float study_rate = 60;
constexpr size_t max_frames = 2400;
/// A fighter stands side on, but a clip that faces further round than this is turned to the front.
constexpr float max_facing = radians(110);
/// A clip that ends less far round than this only sways, and that stays in its pose.
constexpr float max_sway = radians(25);
// These are in legs.
/// A point of a sole bears weight until it is this far over the lowest. The ball counts as lower by
/// the second, since the toes beyond it may curl.
constexpr float bearing_height = 0.008F, ball_bias = 0.025F;
/// A foot is firm while it slips by less than this a second, and this share of the pace.
constexpr float max_firm_slip = 0.15F, max_firm_slip_share = 0.12F;
/// It is flat while its ankle and its ball are within this of their usual lowest. One that then
/// goes at under this share of the pace is skidding, and not swinging.
constexpr float max_flat_height = 0.012F, max_skid_share = 0.5F;
/// A flight starts when the lowest sole is over the first of these, if it gets over the second.
constexpr float flight_start = 0.03F, min_flight_height = 0.08F;
constexpr float max_dip = 0.16F;
/// The soles are on the ground for at least this share of a clip, even in a sprint.
constexpr float ground_share = 0.15F;

/// "RunRoll_2" becomes " run roll 2".
std::string spaced_words(std::string_view name) {
  const auto is_small = [](char c) { return c >= 'a' && c <= 'z'; };
  const auto is_capital = [](char c) { return c >= 'A' && c <= 'Z'; };
  std::string words = " ";
  for (const char c : name) {
    if (is_capital(c) && is_small(words.back())) words += ' ';
    words += is_small(c) || is_capital(c) || (c >= '0' && c <= '9') ? c : ' ';
  }
  return lower_case(words);
}

float find_floor(std::span<const BodyFrame> frames, float leg) {
  std::vector<float> clearances;
  for (const BodyFrame& frame : frames) clearances.push_back(frame.clearance);
  const float floor = quantile(std::move(clearances), ground_share);
  // Toes and heels dip into the floor in many a clip whose flat feet are on it.
  return floor < 0 ? std::min(floor + max_dip * leg, 0.0F) : floor;
}

/// Returns how far apart two frames have their hands and heads, and their feet.
Vec2 apart(const BodyFrame& a, const BodyFrame& b) {
  Vec2 gaps{0};
  for (size_t e = 0; e < a.extremities.size(); ++e)
    gaps.x = std::max(gaps.x, glm::distance(a.extremities[e], b.extremities[e]));
  for (size_t l = 0; l < a.legs.size(); ++l)
    gaps.y = std::max(gaps.y, glm::distance(a.legs[l].middle, b.legs[l].middle));
  return gaps;
}

/// Judges in which steps of a clip a foot is firm enough to be locked.
class Firmness {
 public:
  Firmness(const ClipStudy& study, const Body& body, size_t leg, Vec3 ground_velocity, bool loops)
      : study_(study), body_(body), leg_(leg), ground_velocity_(ground_velocity), loops_(loops) {
    for (const int point : {0, 1}) {
      std::vector<float> own;
      own.reserve(study.frames.size());
      for (const BodyFrame& frame : study.frames) own.push_back(heights(frame)[point]);
      low_[point] = quantile(std::move(own), ground_share) + max_flat_height * body.leg;
    }
  }

  /// Moves each end of a detected contact by up to a third of it.
  StepRun refine(StepRun run) const {
    const int third = (run.to - run.from) / 3;
    StepRun firm{run.from + third, run.to - third};
    while (firm.from > run.from - third && holds(firm.from - 1, firm.from > run.from)) --firm.from;
    while (firm.to < run.to + third && holds(firm.to, firm.to < run.to)) ++firm.to;
    return firm;
  }

 private:
  /// Returns those of the ankle and the ball as grounding shows them, out of the floor.
  Vec2 heights(const BodyFrame& frame) const {
    const LegPose& pose = frame.legs[leg_];
    return Vec2{pose.ankle.y, pose.sole[1].y} - std::min(pose.middle.y - study_.floor, 0.0F);
  }
  bool is_flat(int frame) const {
    return glm::all(glm::lessThan(heights(study_.looped(frame)), low_));
  }
  float slip(int step) const {
    const BodyFrame* const frame = &study_.looped(step);
    const auto placed = [&](const BodyFrame& own) {
      std::array<Vec3, 3> sole = own.legs[leg_].sole;
      for (Vec3& point : sole) point = own.root.translation + yaw_by(own.root.turn) * point;
      return sole;
    };
    return glm::distance(
        contact_motion(placed(frame[0]), placed(frame[1]), body_.leg) / study_.time_of(1),
        ground_velocity_);
  }
  /// A flat foot that skids is held. How one comes down or peels off is the animator's work.
  bool holds(int step, bool detected_down) const {
    if (!loops_ && (step < 0 || step >= study_.steps())) return false;
    const auto place = [&](int i) {
      return horizontal(study_.frames[i].root.translation + study_.frames[i].hips);
    };
    const float pace = glm::distance(loops_ ? study_.travel.translation / study_.duration
                                            : (place(step + 1) - place(step)) / study_.time_of(1),
                                     ground_velocity_);
    if (body_.soles[leg_].half_length > 0 && is_flat(step) && is_flat(step + 1))
      return detected_down || slip(step) < max_skid_share * pace;
    return detected_down && slip(step) < max_firm_slip * body_.leg + max_firm_slip_share * pace;
  }

  const ClipStudy& study_;
  const Body& body_;
  size_t leg_;
  Vec3 ground_velocity_;
  bool loops_;
  Vec2 low_{0};
};

}  // namespace

BodyFrame read_frame(const Character& character, const Body& body, const LocalPose& local) {
  const ModelPose pose = to_model(character.skeleton, local);
  const Affine to_body = to_affine({.rotation = glm::conjugate(body.front)});
  BodyFrame frame{.clearance = HUGE_VALF};
  for (size_t l = 0; l < body.leg_count(); ++l) {
    const LegPose& leg = frame.legs.emplace_back(
        body.read(l, to_body, [&](size_t joint) { return pose.joints[joint]; }));
    frame.hips += leg.hip / static_cast<float>(body.leg_count());
    frame.clearance = std::min(frame.clearance, leg.middle.y);
  }
  for (const size_t joint : body.extremities)
    frame.extremities.push_back(to_body.point(pose.joints[joint].translation()));
  if (!body.is_creature())
    frame.facing = yaw_of(glm::cross(frame.legs[0].hip - frame.legs[1].hip, y_axis));
  return frame;
}

ClipStudy::ClipStudy(const Body& body, std::vector<BodyFrame> own_frames, float seconds)
    : duration(seconds), frames(std::move(own_frames)), floor(find_floor(frames, body.leg)) {}

ClipStudy::ClipStudy(const Character& character, const Body& body, ClipId id,
                     const std::optional<RootMotionOptions>& options)
    : clip(id),
      root_motion(options.value_or(RootMotionOptions{})),
      duration(character.clips[id].duration()),
      name(spaced_words(character.clip_info[id].name)) {
  const Skeleton& skeleton = character.skeleton;
  if (!options &&
      std::abs(read_frame(character, body, local_at(skeleton, character.clips[id], 0)).facing) >
          max_facing)
    root_motion.recentre = true;
  const ClipPreparer preparer(character);
  std::shared_ptr<const PreparedClip> prepared = preparer.prepare(id, {root_motion});
  if (const float turn = prepared->analysis.root.path.between(0, duration, false).turn;
      !options && turn != 0 && std::abs(turn) < max_sway) {
    root_motion.turn = false;
    prepared = preparer.prepare(id, {root_motion});
  }
  measure(character, body, prepared->in_place.value_or(character.clips[id]),
          prepared->analysis.root.path);
}

ClipStudy::ClipStudy(const Character& character, const Body& body, ClipId id, const Clip& in_place,
                     const RootPath& path)
    : clip(id), duration(in_place.duration()), name(spaced_words(character.clip_info[id].name)) {
  measure(character, body, in_place, path);
}

void ClipStudy::measure(const Character& character, const Body& body, const Clip& in_place,
                        const RootPath& path) {
  const Skeleton& skeleton = character.skeleton;
  const size_t count = std::clamp<size_t>(step_count(in_place, study_rate), 1, max_frames);
  for (size_t i = 0; i <= count; ++i) {
    const float time = duration * static_cast<float>(i) / static_cast<float>(count);
    BodyFrame& frame =
        frames.emplace_back(read_frame(character, body, local_at(skeleton, in_place, time)));
    frame.root = path.between(0, time, false);
    frame.root.translation = glm::conjugate(body.front) * frame.root.translation;
  }
  travel = frames.back().root;
  floor = find_floor(frames, body.leg);
  const BodyFrame rest = read_frame(character, body, skeleton.rest_pose());
  const auto farthest = [&](Vec2 gaps) { return std::max(gaps.x, gaps.y) / body.leg; };
  seam = farthest(apart(frames[0], frames.back()));
  for (size_t i = 0; i <= count; ++i) {
    upright = std::min(upright, (frames[i].extremities[0].y - std::min(frames[i].clearance, 0.0F)) /
                                    std::max(body.head_height, body.leg / 4));
    footwork = std::max(footwork, apart(frames[0], frames[i]).y / body.leg);
    from_rest = std::max(from_rest, farthest(apart(rest, frames[i])));
    if (i > 0 && duration > 0)
      agitation = std::max(agitation, apart(frames[i - 1], frames[i]).x / time_of(1) / body.leg);
  }
}

bool ClipStudy::says(std::initializer_list<std::string_view> words) const {
  return std::any_of(words.begin(), words.end(),
                     [&](std::string_view word) { return name.find(word) != std::string::npos; });
}

std::vector<std::vector<StepRun>> ClipStudy::contacts(const Body& body, bool loops) const {
  std::vector<FootPath> paths(body.leg_count());
  for (const BodyFrame& frame : frames) {
    const Affine place = to_affine(frame.root.move({}));
    for (size_t l = 0; l < paths.size(); ++l) {
      const auto [heel, ball, tip] = frame.legs[l].sole;
      // The ball stands for the toes, at the height of their lower end.
      paths[l].points[0].push_back(place.point({heel.x, std::max(heel.y, floor), heel.z}));
      paths[l].points[1].push_back(
          place.point({ball.x, std::max(std::min(ball.y, tip.y), floor), ball.z}));
    }
  }
  const DetectedContacts detected =
      detect_contacts(paths, {time_of(1), body.leg, loops, floor, z_axis});
  std::vector<std::vector<StepRun>> all;
  for (size_t l = 0; l < paths.size(); ++l) {
    const Firmness firmness(*this, body, l, detected.ground_velocity, loops);
    for (StepRun& run : all.emplace_back(detected.feet[l].planted)) run = firmness.refine(run);
  }
  return all;
}

Vec3 contact_motion(const std::array<Vec3, 3>& before, const std::array<Vec3, 3>& now, float leg) {
  const Vec3 heights =
      Vec3{before[0].y + now[0].y, before[1].y + now[1].y, before[2].y + now[2].y} / 2.0F -
      y_axis * (ball_bias * leg);
  const Vec3 weights =
      glm::max(std::min({heights.x, heights.y, heights.z}) + bearing_height * leg - heights,
               Vec3{1e-9F * leg});
  return horizontal((now[0] - before[0]) * weights.x + (now[1] - before[1]) * weights.y +
                    (now[2] - before[2]) * weights.z) /
         (weights.x + weights.y + weights.z);
}

Vec3 ClipStudy::slide(size_t leg, StepRun run) const {
  Vec3 sum{0};
  for (int i = run.from; i < run.to; ++i) {
    const BodyFrame* const frame = &looped(i);
    const LegPose& pose = frame->legs[leg];
    sum += contact_motion(pose.sole, frame[1].legs[leg].sole, glm::distance(pose.hip, pose.ankle));
  }
  return sum;
}

Stance ClipStudy::stance(size_t leg, StepRun run) const {
  const int middle = (run.from + run.to) / 2;
  const LegPose& pose = looped(middle).legs[leg];
  // With an odd number of frames, the middle is half of one later.
  const Vec3 more = slide(leg, {middle, run.from + run.to - middle}) / 2.0F;
  return {time_of(static_cast<float>(run.from)), time_of(static_cast<float>(run.to)),
          horizontal(pose.middle) + more, -slide(leg, {run.from, middle}) - more, pose.ahead};
}

std::optional<Window> ClipStudy::flight(const Body& body) const {
  std::optional<Window> longest;
  const auto clearance = [&](int frame) { return frames[frame].clearance / body.leg; };
  for (int first = 0, end = 0; first <= steps(); first = end + 1) {
    float highest = 0;
    for (end = first; end <= steps() && clearance(end) > flight_start; ++end)
      highest = std::max(highest, clearance(end));
    const Window window{time_of(static_cast<float>(std::max(first - 1, 0))),
                        end < steps() ? time_of(static_cast<float>(end)) : duration};
    if (highest > min_flight_height &&
        (!longest || window.to - window.from > longest->to - longest->from))
      longest = window;
  }
  return longest;
}

}  // namespace sinew::detail
