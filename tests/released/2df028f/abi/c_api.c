/* Calls every function of the C API. */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sinew.h"

static void check(int holds, int line) {
  if (holds) return;
  fprintf(stderr, "c_api.c:%d: %s\n", line, sinew_last_error());
  exit(1);
}
#define CHECK(condition) check((condition), __LINE__)
#define OK(call) CHECK((call) == SINEW_OK)

static void check_skin(const SinewCharacter* hero, const SinewAnimator* animator) {
  SinewMesh mesh;
  SinewMatrix palette[128];
  CHECK(sinew_character_mesh_count(hero) == 1 && sinew_character_palette_size(hero) <= 128);
  OK(sinew_character_mesh(hero, 0, &mesh));
  OK(sinew_animator_palette(animator, palette, 128));
  CHECK(mesh.index_count % 3 == 0 && mesh.indices[0] < mesh.vertex_count);
  CHECK(fabsf(mesh.normals[0].y) <= 1);
  float height = 0;
  for (uint32_t g = mesh.first_influences[0]; g < mesh.first_influences[1]; ++g) {
    for (int k = 0; k < 4; ++k) {
      const float* row = palette[mesh.influences[g].entries[k]].rows[1];
      const SinewVec3 at = mesh.positions[0];
      height +=
          mesh.influences[g].weights[k] * (row[0] * at.x + row[1] * at.y + row[2] * at.z + row[3]);
    }
  }
  SinewVec3* skinned = malloc(2 * mesh.vertex_count * sizeof(SinewVec3));
  OK(sinew_animator_skin(animator, 0, skinned, skinned + mesh.vertex_count, mesh.vertex_count));
  CHECK(fabsf(skinned[0].y - height) < 1e-4F);

  SinewSurfacePoint* point = NULL;
  SinewSurfaceFrame frame;
  OK(sinew_surface_point_at_vertex(hero, 0, 0, &point));
  OK(sinew_surface_point_evaluate(point, animator, &frame));
  CHECK(fabsf(frame.position.y - height) < 1e-4F);
  sinew_surface_point_free(point);
  OK(sinew_surface_point_nearest(hero, mesh.positions[0], &point));
  sinew_surface_point_free(point);
  free(skinned);
}

static void check_character(void) {
  SinewCharacter* hero = NULL;
  const char* clips[] = {"mannequin"};
  size_t head = 0;
  size_t walk = 0;
  CHECK(sinew_character_load("absent.fbx", NULL, 0, &hero) == SINEW_BAD_INPUT);
  OK(sinew_character_load("mannequin", clips, 1, &hero));
  OK(sinew_character_find_joint(hero, "Head", &head));
  OK(sinew_character_find_clip(hero, "walk", &walk));
  CHECK(sinew_character_warning(hero, 99) == NULL && sinew_character_joint_count(hero) == 65);
  CHECK(
      !strcmp(sinew_character_joint_name(hero, sinew_character_joint_parent(hero, head)), "Neck"));
  CHECK(!strcmp(sinew_character_clip_name(hero, walk), "walk"));
  CHECK(sinew_character_clip_count(hero) >= 18 && sinew_character_clip_duration(hero, walk) > 0.5F);

  SinewAnimator* animator = NULL;
  SinewQueued queued = SINEW_REFUSED;
  SinewTransform place = {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
  SinewTransform locals[65];
  SinewMatrix joints[65];
  const void* bytes = NULL;
  size_t size = 0;
  OK(sinew_animator_create(hero, "idle", &animator));
  OK(sinew_animator_queue(animator, walk, &queued));
  OK(sinew_animator_cancel(animator, 0));
  OK(sinew_animator_play(animator, walk, 0));
  OK(sinew_animator_advance(animator, 1));
  OK(sinew_animator_move(animator, &place));
  OK(sinew_animator_save(animator, &bytes, &size));
  OK(sinew_animator_restore(animator, bytes, size));
  OK(sinew_animator_local_pose(animator, locals, 65));
  OK(sinew_animator_model_pose(animator, joints, 65));
  CHECK(sinew_animator_model_pose(animator, joints, 1) == SINEW_BAD_ARGUMENT);
  CHECK(queued == SINEW_STARTED && place.translation.z > 0.5F && joints[head].rows[1][3] > 1.4F);
  CHECK(locals[head].scale.x == 1 && fabsf(locals[head].rotation[3]) > 0.9F);
  check_skin(hero, animator);
  sinew_animator_free(animator);
  sinew_character_free(hero);
}

static void check_world(void) {
  SinewWorld* world = NULL;
  SinewMatrix matrix;
  SinewEvent event;
  size_t place = 0;
  size_t health = 0;
  const void* bytes = NULL;
  size_t size = 0;
  OK(sinew_world_load("arena", 0, &world));
  OK(sinew_world_find_place(world, "player/Head", &place));
  OK(sinew_world_find_value(world, "health", &health));
  OK(sinew_world_set_value(world, health, 2));
  CHECK(sinew_world_warning(world, 0) == NULL && sinew_world_value(world, health) == 2);
  OK(sinew_world_save(world, &bytes, &size));
  const uint64_t checksum = sinew_world_checksum(world);
  OK(sinew_world_key(world, "s", 1));
  do {
    OK(sinew_world_step(world));
  } while (sinew_world_event_count(world) == 0 && sinew_world_tick(world) < 1000);
  OK(sinew_world_event(world, 0, &event));
  OK(sinew_world_matrix(world, place, &matrix));
  CHECK(event.name[0] != 0 && event.node != NULL && event.other != NULL && matrix.rows[1][3] > 1);
  OK(sinew_world_restore(world, bytes, size));
  CHECK(sinew_world_checksum(world) == checksum && sinew_world_tick_rate(world) == 60);
  sinew_world_free(world);
}

int main(void) {
  check_character();
  check_world();
  printf("The C API of %s works.\n", sinew_version());
  return 0;
}
