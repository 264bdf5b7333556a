#pragma once

#include <optional>
#include <span>

#include "sinew/asset/bind.hpp"
#include "sinew/result.hpp"
#include "sinew/runtime/character.hpp"
#include "sinew/runtime/parallel.hpp"

namespace SINEW_EXPORT sinew {

/// Controls how takes are retargeted and compressed into clips.
struct CompileOptions {
  /// How far the skin may stray from where the file's curves put it, as a fraction of the
  /// character's size. The default is 0.4 mm on a human. A clip that cannot meet it gets a warning.
  float tolerance = 2e-4F;
  /// The skinning method for every mesh, in place of what its file says.
  std::optional<Skinning> skinning;
  /// Pairs of joints that override retargeting's guess. Each must name a joint of some file of
  /// clips.
  std::vector<JointPair> map;
  /// The threads that work on clips. The result is the same on any number of them.
  ParallelFor parallel_for;
  /// A compact clip keeps to the tolerance at its file's frames, and goes straight between them. A
  /// fast one follows the file's curves between frames too.
  ClipLayout layout = ClipLayout::fast;
};

/// Makes a playable character out of an asset, with its own takes as the first clips. The takes of
/// `clip_files` follow, bound to it as `bind_takes` describes. A clip whose name is taken gets a
/// number after it, and a warning.
Result<Character> compile(Asset asset, std::span<const Asset> clip_files = {},
                          const CompileOptions& options = {});

/// Retargets and compiles the takes of `clip_files`, and adds them to a character that is compiled
/// already.
Result<Character> add_clips(Character character, std::span<const Asset> clip_files,
                            const CompileOptions& options = {});

/// Turns a compiled clip back into a take. It has the clip's keys, and as many more as linear
/// interpolation needs to match playback. Tracks that stay at rest are left out.
Take to_take(const Character& character, ClipId clip);

}  // namespace sinew
