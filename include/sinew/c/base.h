/* Statuses, maths and threads, which all of the C API uses. sinew.h gives its rules. */
#ifndef SINEW_C_BASE_H
#define SINEW_C_BASE_H

/* NOLINTBEGIN(modernize-*): this is C */
#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(SINEW_BUILDING_DLL)
#define SINEW_API __declspec(dllexport)
#elif defined(_WIN32)
#define SINEW_API __declspec(dllimport)
#else
#define SINEW_API __attribute__((visibility("default")))
#endif

/** Stands for 0 in a float of an options struct, where a plain 0 asks for the default. */
#define SINEW_ZERO 1e-30F

#ifdef __cplusplus
extern "C" {
#endif

/** The outcome of a call that can fail. */
typedef enum SinewStatus {
  SINEW_OK = 0,
  /** A faulty file or snapshot, or a name that is not there. */
  SINEW_BAD_INPUT = 1,
  /** A null pointer, an index out of range, or too small an array. */
  SINEW_BAD_ARGUMENT = 2,
  SINEW_NO_MEMORY = 3,
  /** A fault of Sinew's own. */
  SINEW_FAILED = 4,
  /** One of the host's callbacks said that it had failed. */
  SINEW_CALLBACK_FAILED = 5
} SinewStatus;

/** Returns one line that describes this thread's last failure. It lives until the next failure. */
SINEW_API const char* sinew_last_error(void);
/** Returns the library's version, such as "0.1.0". */
SINEW_API const char* sinew_version(void);
/** Takes warnings, one on each line, and returns at most eight lines that say each thing once, or
 * null if memory runs out. The text lasts until this thread's next call. */
SINEW_API const char* sinew_summarize_warnings(const char* warnings);

typedef struct SinewVec3 {
  float x, y, z;
} SinewVec3;

/** A transform that scales, then rotates, then translates. */
typedef struct SinewTransform {
  SinewVec3 translation;
  /** A quaternion: x, y, z, w. */
  float rotation[4];
  SinewVec3 scale;
} SinewTransform;

/** The top three rows of a matrix that acts on columns: `rows[i][3]` is the translation. */
typedef struct SinewMatrix {
  float rows[3][4];
} SinewMatrix;

/** A position in the world, which stays precise far from the origin. */
typedef struct SinewPoint {
  double x, y, z;
} SinewPoint;

/** Where a character is in the world. A rotation or a scale that is all zeros counts as none. */
typedef struct SinewPlacement {
  SinewPoint position;
  float rotation[4];
  SinewVec3 scale;
} SinewPlacement;

/** An option that is on, off, or left to Sinew. */
typedef enum SinewSwitch { SINEW_DEFAULT = 0, SINEW_ON = 1, SINEW_OFF = 2 } SinewSwitch;

/** A stretch of a clip, in seconds. */
typedef struct SinewWindow {
  float from, to;
} SinewWindow;

typedef void (*SinewWork)(void* job, size_t index);
/** The host's threads. It must call `work(job, i)` once for each i below `count`, on any threads,
 * and return when all are done. */
typedef void (*SinewParallelFor)(void* user, size_t count, SinewWork work, void* job);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*) */

#endif
