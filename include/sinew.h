/* Sinew's C API, in libsinew. Metres, seconds and radians; Y is up, and characters face +Z.
 *
 * No exception leaves it. A call that can fail returns a status, leaves its results untouched
 * unless that is SINEW_OK, and keeps the cause for sinew_last_error. A call that returns something
 * else gives 0 or null for a null handle or an index out of range. Text is UTF-8, and lives as long
 * as its handle. Handles may be freed in any order, and freeing null does nothing. A character and
 * a point may be shared between threads; any other handle is for one thread at a time.
 *
 * A struct that starts with `size` can grow in later versions. Fill it with zeros, and set `size`
 * to its sizeof. In an options struct, zero or null asks for each field's default, and a null
 * pointer to the struct asks for them all. Write SINEW_ZERO for a float that is to be 0 where its
 * default is not. */
#ifndef SINEW_H
#define SINEW_H

#include "sinew/c/actor.h"
#include "sinew/c/animator.h"
#include "sinew/c/base.h"
#include "sinew/c/character.h"
#include "sinew/c/crowd.h"
#include "sinew/c/description.h"
#include "sinew/c/hero.h"
#include "sinew/c/library.h"
#include "sinew/c/locomotion.h"
#include "sinew/c/matching.h"
#include "sinew/c/picture.h"
#include "sinew/c/ragdoll.h"
#include "sinew/c/world.h"

#endif
