#include "locomotion/roles/stances.hpp"
#include "runtime/sort.hpp"

namespace sinew::detail {
namespace {

// Lengths are in legs.
/// The feet of a stance's idle stay within this of where they start.
constexpr float max_stance_footwork = 0.2F;
/// In a crouch the hips are under the first of these shares of their height in a stand, and the
/// head is over the second of its own.
constexpr float max_crouch_hips = 0.85F, min_crouch_head = 0.35F;
/// A clip that is not called a crouch has its hips within this of being over its feet, unlike one
/// that sits. As an idle it is this calm, and its ends are this close.
constexpr float max_overhang = 0.3F, max_crouch_agitation = 0.4F, max_crouch_seam = 0.2F;
/// Gaits are alike within this angle and this factor of speed.
constexpr float like_crouch_angle = radians(25), like_crouch_speed = 1.4F;

bool crouches(const Candidate& clip, const Body& body) {
  const ClipStudy& study = clip.study;
  float highest = 0;
  Vec3 overhang{0};
  for (const BodyFrame& frame : study.frames) {
    highest = std::max(highest, frame.hips.y - study.floor);
    overhang += horizontal(frame.hips - (frame.legs[0].middle + frame.legs[1].middle) / 2.0F) /
                static_cast<float>(study.frames.size());
  }
  if (clip.says_other_action() || clip.says_jump() || study.upright < min_crouch_head) return false;
  if (study.says({"crouch", "sneak"}))
    return highest < body.hip_height && study.seam < max_gait_seam;
  return highest < max_crouch_hips * body.hip_height &&
         glm::length(overhang) < max_overhang * body.leg && study.seam < max_crouch_seam &&
         !study.says({" sit", "kneel", "driv"}) &&
         (clip.gait ? clip.gait->regularity > 0.5F : study.agitation < max_crouch_agitation);
}

}  // namespace

std::optional<StancePart> part_in_stance(const Candidate& clip) {
  if (clip.transition) return StancePart::transition;
  if (clip.study.footwork < max_stance_footwork) return StancePart::idle;
  return clip.gait ? std::optional(StancePart::gait) : std::nullopt;
}

LocomotionClips sort_stance_clips(const Character& character, const Body& body,
                                  std::span<const std::string> names) {
  LocomotionClips clips;
  for (const std::string& name : names) {
    const ClipId id = character.clip_id(name).value();
    const std::optional<StancePart> part = part_in_stance(Candidate(character, body, id));
    if (!part || (part == StancePart::idle && !clips.idle.empty()))
      throw Error(character.name + ": clip \"" + character.clip_info[id].name +
                  (part ? "\" would be a second idle of its stance"
                        : "\" cannot be in a stance: it does not stay on the spot, step in a "
                          "cycle, start, stop or turn"));
    (part == StancePart::idle   ? clips.idle
     : part == StancePart::gait ? clips.gaits.emplace_back()
                                : clips.transitions.emplace_back()) = name;
  }
  return clips;
}

std::vector<ClipId> pick_crouch(const Body& body, std::span<const Candidate* const> spare) {
  std::vector<const Candidate*> ranked;
  std::copy_if(spare.begin(), spare.end(), std::back_inserter(ranked),
               [&](const Candidate* clip) { return crouches(*clip, body); });
  stable_sort(ranked, [](const Candidate* a, const Candidate* b) {
    return a->hint({"crouch"}) > b->hint({"crouch"});
  });
  std::vector<const Candidate*> picked;
  for (const Candidate* const clip : ranked) {
    const std::optional<StancePart> part = part_in_stance(*clip);
    const auto is_like = [&](const Candidate* other) {
      if (part != part_in_stance(*other)) return false;
      if (part == StancePart::idle) return true;
      const float ratio = clip->gait->speed / other->gait->speed;
      return std::abs(wrapped(clip->gait->direction - other->gait->direction)) <
                 like_crouch_angle &&
             std::max(ratio, 1 / ratio) < like_crouch_speed;
    };
    if (part && part != StancePart::transition &&
        std::none_of(picked.begin(), picked.end(), is_like))
      picked.push_back(clip);
  }
  std::vector<ClipId> ids;
  ids.reserve(picked.size());
  for (const Candidate* const clip : picked) ids.push_back(clip->study.clip);
  return ids;
}

}  // namespace sinew::detail
