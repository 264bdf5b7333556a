/* retarget CHARACTER CLIPS: retargets the clips, prints where each ends, and writes merged.glb. */

#include <stdio.h>
#include <stdlib.h>

#include "sinew.h"

static void check(SinewStatus status) {
  if (status == SINEW_OK) return;
  fprintf(stderr, "%s\n", sinew_last_error());
  exit(1);
}

int main(int count, char** arguments) {
  const SinewFile files[] = {{count > 1 ? arguments[1] : "mannequin"},
                             {count > 2 ? arguments[2] : NULL}};
  const SinewLoadOptions options = {.size = sizeof options, .skip_bad = 1};
  SinewLibrary* library = NULL;
  SinewCharacter* hero = NULL;
  check(sinew_library_load(files, count > 2 ? 2 : 1, &options, &library));
  check(sinew_library_export(library, "merged.glb", NULL, NULL, NULL));
  check(sinew_library_compile(library, NULL, &hero));

  SinewVec3* positions = calloc(sinew_character_joint_count(hero), sizeof *positions);
  const int hips = sinew_character_role(hero, "hips");
  for (size_t clip = 0; hips >= 0 && clip < sinew_character_clip_count(hero); ++clip) {
    const float end = sinew_character_clip_duration(hero, clip);
    const SinewSamples samples = {.size = sizeof samples, .positions = positions};
    check(sinew_character_sample(hero, clip, &end, 1, &samples));
    printf("%s ends with the hips %.1f m up.\n", sinew_character_clip_name(hero, clip),
           positions[hips].y);
  }
  free(positions);
  sinew_character_free(hero);
  sinew_library_free(library);
  return 0;
}
