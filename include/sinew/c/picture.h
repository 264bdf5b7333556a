/* Pictures, drawn with no window. Each call makes an OpenGL context of its own current on this
 * thread, and fails with `SINEW_BAD_INPUT` if there is no driver, or this build has no renderer. */
#ifndef SINEW_C_PICTURE_H
#define SINEW_C_PICTURE_H

/* NOLINTBEGIN(modernize-*): this is C */
#include "sinew/c/actor.h"
#include "sinew/c/world.h"

#ifdef __cplusplus
extern "C" {
#endif

/** The size of a picture and, for a character, where it is seen from. */
typedef struct SinewPictureOptions {
  size_t size;
  int width, height;
  /** Radians round from its front toward its left, and above it. They default to 35 and 10 degrees.
   */
  float azimuth, elevation;
  /** At the default of 1, the character just fills the picture. */
  float zoom;
  /** Draws the bones over the meshes. */
  int skeleton;
} SinewPictureOptions;

/** Each writes four bytes a pixel (sRGB and alpha), from the top row down. The first draws a
 * picture of the clip for each time, one after another. */
SINEW_API SinewStatus sinew_draw_clip(const SinewCharacter* character, size_t clip,
                                      const float* times, size_t time_count,
                                      const SinewPictureOptions* options, uint8_t* pixels,
                                      size_t capacity);
SINEW_API SinewStatus sinew_draw_actor(const SinewActor* actor, const SinewPictureOptions* options,
                                       uint8_t* pixels, size_t capacity);
SINEW_API SinewStatus sinew_draw_world(const SinewWorld* world, const SinewPictureOptions* options,
                                       uint8_t* pixels, size_t capacity);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*) */

#endif
