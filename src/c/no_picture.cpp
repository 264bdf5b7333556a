// Stands in for pictures, in a build that has no renderer.

#include "c/boundary.hpp"

namespace {

SinewStatus refuse_to_draw() {
  return sinew::c::guard([] { throw sinew::Error("this build of Sinew has no renderer"); });
}

}  // namespace

SinewStatus sinew_draw_clip(const SinewCharacter* /*character*/, size_t /*clip*/,
                            const float* /*times*/, size_t /*time_count*/,
                            const SinewPictureOptions* /*options*/, uint8_t* /*pixels*/,
                            size_t /*capacity*/) {
  return refuse_to_draw();
}

SinewStatus sinew_draw_actor(const SinewActor* /*actor*/, const SinewPictureOptions* /*options*/,
                             uint8_t* /*pixels*/, size_t /*capacity*/) {
  return refuse_to_draw();
}

SinewStatus sinew_draw_world(const SinewWorld* /*world*/, const SinewPictureOptions* /*options*/,
                             uint8_t* /*pixels*/, size_t /*capacity*/) {
  return refuse_to_draw();
}
