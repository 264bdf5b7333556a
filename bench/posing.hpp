#pragma once

#include "sinew/runtime/character.hpp"
#include "timing.hpp"
#include "workload.hpp"

namespace sinew::bench {

/// A workload's clips, compiled as loosely as they can be with no more error than ozz's. With no
/// ozz, at the usual bound.
struct Matched {
  explicit Matched(const Workload& workload);

  Character character;
  /// Both libraries' errors, and the bytes of their clips.
  Figures figures;
};

/// Nanoseconds for each character, from two blended clips to its palette. With `random`, every call
/// is at new times.
Figures time_posing(const Workload& workload, const Matched& matched, size_t characters,
                    bool random, int repetitions);

/// Nanoseconds for each of 20,000 vertices of four influences, with their normals.
Figures time_skinning(const Workload& workload, int repetitions);

}  // namespace sinew::bench
