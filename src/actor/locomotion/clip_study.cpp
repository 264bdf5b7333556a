#include "actor/locomotion/clip_study.hpp"

#include "motion/clip_keys.hpp"
#include "sinew/math/rotation.hpp"
#include "sinew/runtime/hierarchy.hpp"

namespace sinew::detail {
namespace {

BodyFrame read_frame(const Character& character, const Biped& biped, const ModelPose& pose) {
  const auto at = [&](size_t joint) { return pose.joints[joint].translation(); };
  const auto in_body = [&](size_t joint) { return glm::conjugate(biped.front) * at(joint); };
  BodyFrame frame{.head = in_body(biped.spine.empty() ? biped.hips : biped.spine.back())};
  for (const size_t side : both_sides) {
    const auto [hip, knee, ankle] = biped.legs[side].leg.joints;
    frame.feet[side] = biped.foot(pose.joints[ankle], side);
    frame.hips += in_body(hip) / 2.0F;
    frame.hinges[side] = glm::conjugate(to_transform(pose.joints[hip]).rotation) *
                         glm::cross(normalize_or(at(knee) - at(hip), Vec3{0}),
                                    normalize_or(at(ankle) - at(knee), Vec3{0}));
    const Humanoid& roles = character.humanoid;
    frame.hands[side] =
        in_body(roles.joint(side == 0 ? Role::left_hand : Role::right_hand)
                    .value_or(roles.joint(side == 0 ? Role::left_lower_arm : Role::right_lower_arm)
                                  .value_or(biped.hips)));
  }
  return frame;
}

float upper_body_apart(const BodyFrame& a, const BodyFrame& b) {
  return std::max({glm::distance(a.head, b.head), glm::distance(a.hands[0], b.hands[0]),
                   glm::distance(a.hands[1], b.hands[1])});
}

float feet_apart(const BodyFrame& a, const BodyFrame& b) {
  return std::max(glm::distance(a.feet[0].base, b.feet[0].base),
                  glm::distance(a.feet[1].base, b.feet[1].base));
}

}  // namespace

ClipStudy::ClipStudy(const Character& character, const Biped& biped, const ClipPreparer& preparer,
                     ClipId id)
    : clip(id), duration(character.clips[id].duration()) {
  const Skeleton& skeleton = character.skeleton;
  const std::shared_ptr<const PreparedClip> prepared = preparer.prepare(id);
  const Clip in_place = prepared->in_place.value_or(character.clips[id]);
  travel = prepared->analysis.root.path.between(0, duration, false);
  travel.translation = glm::conjugate(biped.front) * travel.translation;

  const size_t count = std::clamp<size_t>(step_count(in_place, 60), 1, 2400);
  for (size_t i = 0; i <= count; ++i) {
    const float time = duration * static_cast<float>(i) / static_cast<float>(count);
    frames.push_back(
        read_frame(character, biped, to_model(skeleton, local_at(skeleton, in_place, time))));
  }
  const auto frame_at = [&](float time) {
    return static_cast<int>(std::lround(time / time_of(1)));
  };
  for (const size_t side : both_sides) {
    for (const auto [from, to] : prepared->analysis.contacts[side].planted)
      stances[side].push_back({frame_at(from), std::max(frame_at(to), frame_at(from) + 1)});
  }
  const BodyFrame rest = read_frame(character, biped, to_model(skeleton, skeleton.rest_pose()));
  seam =
      std::max(upper_body_apart(frames[0], frames.back()), feet_apart(frames[0], frames.back())) /
      biped.leg;
  for (size_t i = 0; i <= count; ++i) {
    upright = std::min(upright, (frames[i].head.y - std::min(frames[i].clearance(), 0.0F)) /
                                    (rest.head.y - rest.clearance()));
    footwork = std::max(footwork, feet_apart(frames[0], frames[i]) / biped.leg);
    if (i > 0 && duration > 0)
      agitation =
          std::max(agitation, upper_body_apart(frames[i - 1], frames[i]) / time_of(1) / biped.leg);
  }
}

std::optional<Window> find_flight(const ClipStudy& study, const Biped& biped) {
  std::optional<Window> longest;
  const auto clearance = [&](int frame) { return study.frames[frame].clearance() / biped.leg; };
  for (int first = 0, end = 0; first <= study.steps(); first = end + 1) {
    float highest = 0;
    for (end = first; end <= study.steps() && clearance(end) > 0.03F; ++end)
      highest = std::max(highest, clearance(end));
    const Window window{study.time_of(std::max(first - 1, 0)),
                        study.time_of(std::min(end, study.steps()))};
    if (highest > 0.08F && (!longest || window.to - window.from > longest->to - longest->from))
      longest = window;
  }
  return longest;
}

}  // namespace sinew::detail
