/* Kicks during a walk, follows the foot and a point of the skin, and takes it all back. */

#include <stdio.h>
#include <stdlib.h>

#include "sinew.h"

static void check(SinewStatus status) {
  if (status == SINEW_OK) return;
  fprintf(stderr, "%s\n", sinew_last_error());
  exit(1);
}

int main(void) {
  SinewCharacter* hero = NULL;
  SinewAnimator* animator = NULL;
  size_t kick = 0;
  check(sinew_character_load("mannequin", NULL, 0, &hero));
  check(sinew_character_find_clip(hero, "kick", &kick));
  check(sinew_animator_create(hero, "walk", &animator));
  check(sinew_animator_queue(animator, kick, NULL));

  const void* snapshot = NULL;
  size_t size = 0;
  check(sinew_animator_save(animator, &snapshot, &size));

  size_t foot = 0;
  SinewSurfacePoint* chest = NULL;
  check(sinew_character_find_joint(hero, "RightFoot", &foot));
  check(sinew_surface_point_nearest(hero, (SinewVec3){0, 1.35F, 0.3F}, &chest));

  for (int round = 0; round < 2; ++round) {
    SinewMatrix joints[128];
    SinewSurfaceFrame frame;
    for (int tick = 0; tick < 30; ++tick) check(sinew_animator_advance(animator, 1.0F / 60));
    check(sinew_animator_model_pose(animator, joints, 128));
    check(sinew_surface_point_evaluate(chest, animator, &frame));
    printf("The foot is %.3f m up, and the chest %.3f m.\n", joints[foot].rows[1][3],
           frame.position.y);
    check(sinew_animator_restore(animator, snapshot, size));
  }

  sinew_surface_point_free(chest);
  sinew_animator_free(animator);
  sinew_character_free(hero);
  return 0;
}
