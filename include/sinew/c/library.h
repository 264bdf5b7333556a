/* Libraries: a character with its clips at full precision, to load, build, retarget, edit and save.
 */
#ifndef SINEW_C_LIBRARY_H
#define SINEW_C_LIBRARY_H

/* NOLINTBEGIN(modernize-*): this is C */
#include "sinew/c/character.h"

#ifdef __cplusplus
extern "C" {
#endif

/** A character and its clips before they are compiled for playback. */
typedef struct SinewLibrary SinewLibrary;

typedef enum SinewLooping {
  SINEW_LOOP_NONE = 0,
  SINEW_LOOP_WHOLE = 1,
  SINEW_LOOP_CYCLE = 2,
  SINEW_LOOP_AUTOMATIC = 3
} SinewLooping;
/** Where a clip's root motion goes: nowhere else, to the hips, to a root bone, or away. */
typedef enum SinewRootMotionMode {
  SINEW_ROOT_MOTION_KEEP = 0,
  SINEW_ROOT_MOTION_HIPS = 1,
  SINEW_ROOT_MOTION_ROOT = 2,
  SINEW_ROOT_MOTION_NONE = 3
} SinewRootMotionMode;

/** The edits to make to a clip. They are applied in the order of the fields. */
typedef struct SinewEdit {
  size_t size;
  /** The seconds to keep. By default all are. */
  SinewWindow trim;
  SinewLooping loop;
  int mirror;
  int reverse;
  /** Defaults to 1. */
  float speed;
  SinewRootMotionMode root_motion;
  /** Resamples the clip at this rate. */
  float frame_rate;
  /** Removes jitter and keeps planted feet in place, before the loop. A warning reports on it. */
  int clean;
} SinewEdit;

/** Says which joint of a clip drives which joint of the character. With no `to`, it drives none. */
typedef struct SinewJointPair {
  const char* from;
  const char* to;
} SinewJointPair;

/** Controls how clips are compressed for playback. */
typedef struct SinewCompileOptions {
  size_t size;
  /** How far the skin may stray, as a fraction of the character's size. Defaults to 0.0002. */
  float tolerance;
  /** Takes less than half of the memory, and more time to sample. */
  int compact;
  /** In place of what the file says. */
  SinewSwitch dual_quaternion;
  SinewParallelFor parallel_for;
  void* user;
} SinewCompileOptions;

/** A file by its path or, with `bytes`, one in memory. Messages use the name. */
typedef struct SinewFile {
  const char* name;
  const void* bytes;
  size_t byte_count;
} SinewFile;

/** Gives a file that one in memory refers to, such as a texture. It returns 1 with bytes that live
 * until its next call, 0 if there is no such file, or -1 if it failed. */
typedef int (*SinewReadFile)(void* user, const char* path, const void** bytes, size_t* size);
/** It may be called on any of the loading threads, but on one at a time. */
typedef void (*SinewProgress)(void* user, size_t done, size_t total);

typedef enum SinewUp { SINEW_UP_GUESS = 0, SINEW_UP_Y = 1, SINEW_UP_Z = 2 } SinewUp;

/** Controls how a character and its clips are read. */
typedef struct SinewLoadOptions {
  size_t size;
  /** Metres a unit and frames a second, for formats that state neither. */
  float unit;
  float fps;
  /** The axis that is up in BVH files and arrays. */
  SinewUp up;
  /** Reads the sub-folders of folders too. */
  int recursive;
  /** Makes a file of clips that cannot be used a warning. */
  int skip_bad;
  /** Keeps only these clips, in this order. */
  const char* const* only;
  size_t only_count;
  /** Pairs of joints that override retargeting's guess. */
  const SinewJointPair* map;
  size_t map_count;
  /** The edits to make to every clip. */
  const SinewEdit* edit;
  /** Loading uses its threads too. */
  const SinewCompileOptions* compile;
  SinewReadFile read_file;
  SinewProgress progress;
  void* user;
  /** More folders that textures may be read from, besides those at the model. */
  const char* const* texture_folders;
  size_t texture_folder_count;
  /** What arrays hold, such as "coco", where their shapes and numbers leave that open. */
  const char* layout;
} SinewLoadOptions;

/** Both load the character in `files[0]` and retarget the clips of the others onto it. A path may
 * be a folder, a zip archive, a recipe or "mannequin". Either all the files are in memory, or none
 * is. */
SINEW_API SinewStatus sinew_library_load(const SinewFile* files, size_t file_count,
                                         const SinewLoadOptions* options, SinewLibrary** library);
SINEW_API SinewStatus sinew_character_load_with(const SinewFile* files, size_t file_count,
                                                const SinewLoadOptions* options,
                                                SinewCharacter** character);
SINEW_API SinewStatus sinew_library_copy(const SinewLibrary* library, SinewLibrary** copy);
SINEW_API void sinew_library_free(SinewLibrary* library);

/** A triangle mesh with up to four weights on each vertex. */
typedef struct SinewMeshData {
  size_t size;
  const char* name;
  const SinewVec3* positions;
  size_t vertex_count;
  /** One for each vertex. */
  const SinewInfluences* influences;
  const uint32_t* indices;
  size_t index_count;
} SinewMeshData;

/** One morph that an expression drives, and its weight when the expression is full on. */
typedef struct SinewExpressionBind {
  uint32_t morph;
  float weight;
} SinewExpressionBind;

/** What an expression does to the presets that would clash with it. */
typedef enum SinewOverride {
  SINEW_OVERRIDE_NONE = 0,
  SINEW_OVERRIDE_BLOCK = 1,
  SINEW_OVERRIDE_BLEND = 2
} SinewOverride;

/** A named mix of morphs, as a VRM has. */
typedef struct SinewExpression {
  size_t size;
  const char* name;
  const SinewExpressionBind* binds;
  size_t bind_count;
  /** Makes it either on or off. */
  int binary;
  SinewOverride blink, look, mouth;
} SinewExpression;

/** The eye answers an angle to its target in proportion, up to these: radians, and either radians
 * of its joint or the weight of an expression. */
typedef struct SinewEyeRange {
  float max_angle, max_answer;
} SinewEyeRange;

/** How an avatar's eyes follow a target. */
typedef struct SinewEyes {
  size_t size;
  /** They use the expressions "lookLeft" and so on, and not their joints. */
  int by_expressions;
  /** The point between the eyes, in the head's space. */
  SinewVec3 offset;
  SinewEyeRange inward, outward, down, up;
} SinewEyes;

/** A host's own skeleton. Its meshes are optional, and help retargeting and foot placement. */
typedef struct SinewRig {
  size_t size;
  const char* name;
  const char* const* joint_names;
  size_t joint_count;
  /** Each is an earlier joint, or -1. */
  const int* parents;
  /** The rest pose, in the parents' spaces. Only a rig for frames of positions may have none. */
  const SinewTransform* rest;
  const char* const* morph_names;
  size_t morph_count;
  /** By default the palette has a matrix for each joint, and the rest pose is the bind pose. */
  const SinewSkinEntry* skin;
  size_t skin_count;
  const SinewMeshData* meshes;
  size_t mesh_count;
  /** For each joint, 0 if it only holds a mesh, a camera or a group. By default all are bones. */
  const uint8_t* bones;
  /** For each joint, its role, such as "leftHand", or null. By default the roles are found. */
  const char* const* roles;
  const SinewExpression* expressions;
  size_t expression_count;
  const SinewEyes* eyes;
} SinewRig;

/** Makes a library with no clips yet. */
SINEW_API SinewStatus sinew_library_create(const SinewRig* rig, SinewLibrary** library);

/** A clip as arrays, each with an item for each joint of each frame, frame by frame. A NaN in a
 * position, a rotation or a translation is a gap, which is filled in. */
typedef struct SinewFrames {
  size_t size;
  const char* name;
  size_t frame_count;
  /** Defaults to 30. */
  float frame_rate;
  /** The skeleton that the arrays are for, from which they are retargeted. By default it is the
   * library's. */
  const SinewRig* rig;
  const SinewJointPair* map;
  size_t map_count;
  /** In the parents' spaces. A rotation is four floats: x, y, z, w. Where one is null, that part
   * stays at rest. */
  const float* rotations;
  const SinewVec3* translations;
  const SinewVec3* scales;
  /** One for each morph, and not for each joint. */
  const float* morph_weights;
  /** Positions in model space, in place of all of those. The rotations are then worked out. */
  const SinewVec3* positions;
  /** In place of `rotations`: each is an axis times an angle in radians. */
  const SinewVec3* axis_angles;
  /** For each position, a score from 0 to 1. */
  const float* confidences;
  /** For positions it is guessed by default, and otherwise Y. */
  SinewUp up;
} SinewFrames;

/** A clip as a dataset lays it out. docs/datasets.md describes the layouts. */
typedef struct SinewArray {
  size_t size;
  const char* name;
  /** Such as "smpl22". By default it is found from the shape and the numbers. */
  const char* layout;
  /** Such as frames, joints and 3. */
  const size_t* shape;
  size_t shape_count;
  const float* values;
  size_t value_count;
  /** For positions, a score from 0 to 1 for each. */
  const float* confidences;
  size_t confidence_count;
  /** For axis-angles, SMPL's `trans` for each frame. */
  const SinewVec3* translations;
  size_t translation_count;
  /** Defaults to that of the layout's datasets. */
  float frame_rate;
  SinewUp up;
  const SinewJointPair* map;
  size_t map_count;
} SinewArray;

/** Returns the name of a layout's joint, or null after the last and for an unknown layout. */
SINEW_API const char* sinew_layout_joint_name(const char* layout, size_t index);

/** Each adds clips after those that are there: one from arrays, or all of another library's,
 * retargeted. */
SINEW_API SinewStatus sinew_library_add_frames(SinewLibrary* library, const SinewFrames* frames);
SINEW_API SinewStatus sinew_library_add_array(SinewLibrary* library, const SinewArray* array);
SINEW_API SinewStatus sinew_library_add_library(SinewLibrary* library, const SinewLibrary* other,
                                                const SinewJointPair* map, size_t map_count);

/** Retargets the clips of one file, as loading does. Of the options it takes `unit`, `fps`, `up`,
 * `layout`, `map`, `edit` and `read_file`. */
SINEW_API SinewStatus sinew_library_add_file(SinewLibrary* library, const SinewFile* file,
                                             const SinewLoadOptions* options);

SINEW_API size_t sinew_library_joint_count(const SinewLibrary* library);
SINEW_API size_t sinew_library_clip_count(const SinewLibrary* library);
/** These texts live until the library is changed. The list of warnings only grows, and ends with
 * null. */
SINEW_API const char* sinew_library_clip_name(const SinewLibrary* library, size_t clip);
SINEW_API const char* sinew_library_warning(const SinewLibrary* library, size_t index);

/** `SINEW_ROOT_MOTION_ROOT` gives the character a root bone if it has none, which renumbers its
 * joints. */
SINEW_API SinewStatus sinew_library_edit_clip(SinewLibrary* library, size_t clip,
                                              const SinewEdit* edit);
SINEW_API SinewStatus sinew_library_copy_clip(SinewLibrary* library, size_t clip, const char* name);
SINEW_API SinewStatus sinew_library_rename_clip(SinewLibrary* library, size_t clip,
                                                const char* name);
SINEW_API SinewStatus sinew_library_remove_clip(SinewLibrary* library, size_t clip);

/** Makes a playable character of the library as it is now. Only the clips that have changed since
 * the last call are compiled. */
SINEW_API SinewStatus sinew_library_compile(const SinewLibrary* library,
                                            const SinewCompileOptions* options,
                                            SinewCharacter** character);

/** The usual figures of a clip's quality, against a floor at 0. */
typedef struct SinewQuality {
  /** The mean speed of planted feet, in metres a second. */
  float skating;
  /** The mean height of the lowest point over the floor, and its mean depth under it, in metres. */
  float floating;
  float penetration;
  /** The joints' mean jerk, in metres a second cubed. */
  float jitter;
} SinewQuality;

/** It is an error for a character that is no humanoid with feet. */
SINEW_API SinewStatus sinew_character_quality(const SinewCharacter* character, size_t clip,
                                              SinewQuality* quality);

/** Controls what `sinew_library_export` writes. */
typedef struct SinewExportOptions {
  size_t size;
  /** Writes only the skeleton and the clips. */
  int no_mesh;
  /** The name of the one clip to write. By default all are. */
  const char* clip;
  /** For a cooked file. */
  const SinewCompileOptions* compile;
  /** For a .npy, a .npz or a .json, such as "h36m". */
  const char* layout;
  /** For those too. By default it is the clip's or, for a .npy, that of the layout's datasets. */
  float frame_rate;
} SinewExportOptions;

/** Takes one file of an export. It returns 0, or -1 if it failed. */
typedef int (*SinewWriteFile)(void* user, const char* path, const void* bytes, size_t size);

/** Converts the library to the format that `path` names: .glb, .gltf, .vrm, .fbx, .bvh, .sinew,
 * .npy, .npz or .json. It gives that file, and any that belong beside it, to `write`. With null for
 * that, it writes them to the disk, whole or not at all, and replaces no file that the library was
 * loaded from. What the format leaves out is added to the library's warnings. */
SINEW_API SinewStatus sinew_library_export(SinewLibrary* library, const char* path,
                                           const SinewExportOptions* options, SinewWriteFile write,
                                           void* user);

/** Both hand a whole library to another process that runs the same build of Sinew. `write` is
 * called once. The bytes are not for keeping, and not to be taken from strangers. */
SINEW_API SinewStatus sinew_library_pack(const SinewLibrary* library, SinewWriteFile write,
                                         void* user);
SINEW_API SinewStatus sinew_library_unpack(const void* bytes, size_t size, SinewLibrary** library);
/** Gives `write` a cooked file with all that sampling one clip needs: no other clip, and no
 * texture. */
SINEW_API SinewStatus sinew_character_pack_clip(const SinewCharacter* character, size_t clip,
                                                SinewWriteFile write, void* user);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*) */

#endif
