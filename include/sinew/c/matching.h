/* Motion matching: what it has made of a character's takes, what it plays, and its search. */
#ifndef SINEW_C_MATCHING_H
#define SINEW_C_MATCHING_H

/* NOLINTBEGIN(modernize-*): this is C */
#include "sinew/c/locomotion.h"

#ifdef __cplusplus
extern "C" {
#endif

/** A stretch of a take, in seconds. `why` says why it is left out, and is empty if it is used. */
typedef struct SinewRange {
  const char* clip;
  float start, end;
  const char* why;
  const char* tag;
  float favour;
} SinewRange;

/** Returns 0 unless the description plays by motion matching. */
SINEW_API size_t sinew_description_range_count(const SinewDescription* description);
SINEW_API SinewStatus sinew_description_range(const SinewDescription* description, size_t index,
                                              SinewRange* range);
/** Returns one of the things that its takes have little or none of, or null after the last. */
SINEW_API const char* sinew_description_missing(const SinewDescription* description, size_t index);

/** Makes matching prefer the ranges that have a tag, or with null or "" those that have none. */
SINEW_API SinewStatus sinew_walker_prefer(SinewWalker* walker, const char* tag);

/** The frame that plays. `clip` is null while matching has not chosen that. */
typedef struct SinewMatchedFrame {
  const char* clip;
  float time;
  int mirrored;
} SinewMatchedFrame;

/** Unless `paths` is null, it gets eight points: where its steering wants it now and after each
 * third of the next second, and then where the take leads. */
SINEW_API SinewStatus sinew_walker_matched(const SinewWalker* walker, SinewPoint* paths,
                                           SinewMatchedFrame* frame);

/** Finds the nearest of many rows of your own features, exactly. The cost of a row is its squared
 * distance from the query, plus its penalty. */
typedef struct SinewIndex SinewIndex;

/** Copies `count` rows of `dimensions` numbers. `penalties` has one for each row, or is null. */
SINEW_API SinewStatus sinew_index_create(const float* rows, size_t count, size_t dimensions,
                                         const float* penalties, SinewIndex** index);
SINEW_API void sinew_index_free(SinewIndex* index);
/** Gives the row of lowest cost for each of `count` queries, or -1 if none costs under `max_cost`.
 * The rows from `skip_begin` up to `skip_end` are passed over. */
SINEW_API SinewStatus sinew_index_nearest(const SinewIndex* index, const float* queries,
                                          size_t count, float max_cost, size_t skip_begin,
                                          size_t skip_end, int64_t* rows, float* costs);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*) */

#endif
