#include "apps/show/show.hpp"
#include "runtime/text.hpp"

namespace sinew::app {
namespace {

Blend blend_of(const Animator& animator, size_t layer) {
  const Animator::Status status = animator.status(layer);
  const auto name = [&](std::optional<MoveId> move) {
    return move ? one_line(animator.repertoire().move_name(*move)) : "(nothing)";
  };
  Blend blend{.parts = {{name(status.playing), status.weight}}};
  if (layer == 0 && !status.playing && !animator.direct().empty()) {
    blend.parts[0].name = "locomotion";
    for (size_t c = 0; c < animator.direct().size(); ++c) {
      if (const float weight = animator.direct()[c].weight; weight > 0.005F)
        blend.parts.push_back(
            {"    " + one_line(animator.repertoire().direct_clip_name(c)), weight * status.weight});
    }
  }
  if (status.weight < 1)
    blend.parts.push_back(
        {name(status.outgoing) + (status.inertial ? " (inertial)" : ""), 1 - status.weight});
  if (status.playing) {
    const size_t clips = animator.repertoire().clip_count(*status.playing);
    for (size_t c = 0; c < clips && clips > 1; ++c)
      blend.parts.push_back({"    " + one_line(animator.repertoire().clip_name(*status.playing, c)),
                             status.clip_weights[c] * status.weight});
  }
  for (const Request& request : status.waiting) blend.waiting.push_back(name(request.move));
  return blend;
}

}  // namespace

std::vector<Blend> blends_of(const Animator& animator) {
  std::vector<Blend> all;
  for (size_t layer = 0; layer < animator.repertoire().layer_count(); ++layer) {
    all.push_back(blend_of(animator, layer));
    all.back().layer = one_line(animator.repertoire().layer_name(layer));
  }
  return all;
}

}  // namespace sinew::app
