#include "sinew/actor/prop.hpp"

#include "math/float_mode.hpp"
#include "motion/channel.hpp"
#include "sinew/math/rotation.hpp"

namespace sinew {

void Prop::reparent(float fade_seconds) {
  if (fade.placed)
    fade = {true, detail::sane_step(fade_seconds), 0, placement.translation, velocity};
}

void Prop::follow(const WorldTransform& parent, float seconds) {
  const detail::StandardFloats floats;
  seconds = detail::sane_step(seconds);
  WorldTransform next = parent;
  if (fade.elapsed == 0) fade.turn = glm::conjugate(parent.rotation) * placement.rotation;
  fade.elapsed = std::min(fade.elapsed + seconds, std::max(fade.seconds, seconds));
  if (fade.elapsed < fade.seconds) {
    const float share = smoothstep(0, fade.seconds, fade.elapsed);
    next.translation = glm::mix(fade.position + WorldPoint{fade.velocity * fade.elapsed},
                                parent.translation, double{share});
    next.rotation = parent.rotation * slerp(fade.turn, no_rotation, share);
  }
  if (std::exchange(fade.placed, true) && seconds > 0)
    velocity = Vec3{next.translation - placement.translation} / seconds;
  placement = next;
}

void Prop::follow(const WorldMatrix& parent, float seconds) {
  const Transform own = to_transform(parent.relative_to(parent.origin));
  follow(WorldTransform{parent.origin, own.rotation, own.scale}, seconds);
}

}  // namespace sinew
