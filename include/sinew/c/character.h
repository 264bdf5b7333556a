/* Characters: their skeletons, meshes, materials and clips, and sampling a clip as it was authored.
 */
#ifndef SINEW_C_CHARACTER_H
#define SINEW_C_CHARACTER_H

/* NOLINTBEGIN(modernize-*): this is C */
#include "sinew/c/base.h"

#ifdef __cplusplus
extern "C" {
#endif

/** A skeleton with its meshes and clips. Playing never changes it. */
typedef struct SinewCharacter SinewCharacter;

/** Loads a character with its clips. `file` and each of `clips` is a model file, a folder of them,
 * or "mannequin". */
SINEW_API SinewStatus sinew_character_load(const char* file, const char* const* clips,
                                           size_t clip_count, SinewCharacter** character);
SINEW_API void sinew_character_free(SinewCharacter* character);
/** Returns the character's load warning at `index`, or null after the last. */
SINEW_API const char* sinew_character_warning(const SinewCharacter* character, size_t index);

SINEW_API size_t sinew_character_joint_count(const SinewCharacter* character);
SINEW_API const char* sinew_character_joint_name(const SinewCharacter* character, size_t joint);
/** Returns the index of a joint's parent, which is an earlier joint, or -1 if it has none. */
SINEW_API int sinew_character_joint_parent(const SinewCharacter* character, size_t joint);
/** Finds a joint by name. A namespace such as "mixamorig:" may be left out. */
SINEW_API SinewStatus sinew_character_find_joint(const SinewCharacter* character, const char* name,
                                                 size_t* joint);

SINEW_API size_t sinew_character_clip_count(const SinewCharacter* character);
SINEW_API const char* sinew_character_clip_name(const SinewCharacter* character, size_t clip);
SINEW_API float sinew_character_clip_duration(const SinewCharacter* character, size_t clip);
SINEW_API SinewStatus sinew_character_find_clip(const SinewCharacter* character, const char* name,
                                                size_t* clip);

/** Up to four skinning weights of one vertex. */
typedef struct SinewInfluences {
  /** Indices into the palette. Unused ones have no weight. */
  uint16_t entries[4];
  float weights[4];
} SinewInfluences;

/** A mesh before skinning. The arrays are the character's. */
typedef struct SinewMesh {
  size_t vertex_count;
  const SinewVec3* positions;
  const SinewVec3* normals;
  /** The texture coordinates, two floats for each vertex, or null. */
  const float* uvs;
  /** Vertex v has the `influences` from `first_influences[v]` up to `first_influences[v + 1]`. */
  const uint32_t* first_influences;
  const SinewInfluences* influences;
  /** The vertex indices, three for each triangle, counter-clockwise from the front. */
  size_t index_count;
  const uint32_t* indices;
} SinewMesh;

SINEW_API size_t sinew_character_mesh_count(const SinewCharacter* character);
SINEW_API SinewStatus sinew_character_mesh(const SinewCharacter* character, size_t index,
                                           SinewMesh* mesh);
/** Returns the number of matrices in the skinning palette, which all the meshes share. */
SINEW_API size_t sinew_character_palette_size(const SinewCharacter* character);

/** Finds the joint that has a humanoid role, such as "leftHand". It returns -1 if none does. */
SINEW_API int sinew_character_role(const SinewCharacter* character, const char* role);
/** Returns the horizontal axis that it faces along in model space. */
SINEW_API SinewVec3 sinew_character_forward(const SinewCharacter* character);

/** Each writes one for each joint: the rest pose in the parent's space, and in model space. */
SINEW_API SinewStatus sinew_character_rest_pose(const SinewCharacter* character,
                                                SinewTransform* joints, size_t capacity);
SINEW_API SinewStatus sinew_character_rest_model_pose(const SinewCharacter* character,
                                                      SinewMatrix* joints, size_t capacity);

/** What one matrix of the palette is: the joint's matrix in model space, times the inverse bind. */
typedef struct SinewSkinEntry {
  uint32_t joint;
  SinewMatrix inverse_bind;
} SinewSkinEntry;

/** Writes the bind pose, with one entry for each matrix of the palette. */
SINEW_API SinewStatus sinew_character_skin(const SinewCharacter* character, SinewSkinEntry* entries,
                                           size_t capacity);

SINEW_API size_t sinew_character_morph_count(const SinewCharacter* character);
SINEW_API const char* sinew_character_morph_name(const SinewCharacter* character, size_t morph);

/** A run of a mesh's indices that has one material. */
typedef struct SinewMeshPart {
  uint32_t first_index, index_count, material;
} SinewMeshPart;

/** What a mesh has beyond `SinewMesh`. The arrays are the character's. */
typedef struct SinewMeshDetails {
  size_t size;
  const char* name;
  const SinewMeshPart* parts;
  size_t part_count;
  /** Each has four floats for each vertex, or is null. */
  const float* colors;
  const float* tangents;
  size_t morph_target_count;
  /** Whether the file hides it, and whether it asks for dual quaternion skinning. */
  int hidden;
  int dual_quaternion;
} SinewMeshDetails;

SINEW_API SinewStatus sinew_character_mesh_details(const SinewCharacter* character, size_t mesh,
                                                   SinewMeshDetails* details);
/** Returns one of a mesh's UV sets, with two floats for each vertex, or null. */
SINEW_API const float* sinew_character_mesh_uvs(const SinewCharacter* character, size_t mesh,
                                                size_t set);

/** How far some vertices of a mesh move when a morph's weight is 1. */
typedef struct SinewMorphTarget {
  size_t morph;
  size_t vertex_count;
  const uint32_t* vertices;
  const SinewVec3* positions;
  const SinewVec3* normals;
} SinewMorphTarget;

SINEW_API SinewStatus sinew_character_morph_target(const SinewCharacter* character, size_t mesh,
                                                   size_t index, SinewMorphTarget* target);

typedef enum SinewAlpha { SINEW_OPAQUE = 0, SINEW_MASK = 1, SINEW_BLEND = 2 } SinewAlpha;
typedef enum SinewShading {
  SINEW_BLINN_PHONG = 0,
  SINEW_METALLIC_ROUGHNESS = 1,
  SINEW_TOON = 2
} SinewShading;

/** How a surface looks. Colours are in linear light. */
typedef struct SinewMaterial {
  size_t size;
  const char* name;
  SinewShading shading;
  float color[4];
  SinewVec3 emissive;
  float metallic, roughness;
  SinewVec3 specular;
  float shininess;
  SinewAlpha alpha;
  float alpha_cutoff;
  float normal_scale, occlusion_strength;
  int unlit;
  int double_sided;
} SinewMaterial;

SINEW_API size_t sinew_character_material_count(const SinewCharacter* character);
SINEW_API SinewStatus sinew_character_material(const SinewCharacter* character, size_t index,
                                               SinewMaterial* material);

typedef enum SinewWrap { SINEW_REPEAT = 0, SINEW_CLAMP = 1, SINEW_MIRROR = 2 } SinewWrap;

/** An image, and how it lies on a mesh. */
typedef struct SinewTexture {
  size_t size;
  /** Four bytes a pixel, from the top row down. It is null if the material has no such map. */
  const uint8_t* pixels;
  int width, height;
  SinewWrap wrap_u, wrap_v;
  uint32_t uv_set;
  /** The rows of a matrix that acts on (u, v, 1). */
  SinewVec3 uv_rows[2];
  /** For a map of one number: the channel that holds it, from 0 (red) to 3 (alpha). */
  uint32_t channel;
} SinewTexture;

/** `map` is "color", "normal", "metallic", "roughness", "occlusion", "emissive", or another name
 * that `sinew info` gives. */
SINEW_API SinewStatus sinew_character_texture(const SinewCharacter* character, size_t material,
                                              const char* map, SinewTexture* texture);

/** Returns the frames a second at which a clip's file was made. */
SINEW_API float sinew_character_clip_frame_rate(const SinewCharacter* character, size_t clip);

/** Where `sinew_character_sample` writes. Each array that is not null gets one item for each joint
 * at each time, time by time. */
typedef struct SinewSamples {
  size_t size;
  /** In the parent's space. */
  SinewTransform* local;
  /** In model space. A rotation is four floats: x, y, z, w. */
  SinewVec3* positions;
  float* rotations;
  SinewMatrix* matrices;
  /** One for each morph, and not for each joint. */
  float* morph_weights;
  /** Two for each time: whether the left foot is planted, and the right. */
  uint8_t* contacts;
  /** One for each vertex of that mesh, skinned and in model space. */
  size_t mesh;
  SinewVec3* vertices;
} SinewSamples;

/** Samples a clip exactly as it was authored: its root motion stays in the pose, and times are
 * clamped. */
SINEW_API SinewStatus sinew_character_sample(const SinewCharacter* character, size_t clip,
                                             const float* times, size_t time_count,
                                             const SinewSamples* samples);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*) */

#endif
