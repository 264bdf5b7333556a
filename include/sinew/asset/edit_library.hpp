#pragma once

#include "sinew/asset/bind.hpp"
#include "sinew/asset/edit.hpp"
#include "sinew/asset/library.hpp"

/// Builds up a `Library` one clip at a time. After an error, the library is as it was. Warnings are
/// added to those of its character.
namespace SINEW_EXPORT sinew {

/// Returns the library of an asset, whose takes become its clips.
Result<Library> make_library(Asset asset);

/// Returns a library's character as an asset, with its clips as the takes.
Asset to_asset(const Library& library);

/// Adds a take that is on the library's own skeleton. A name that is taken gets a number after it.
void add_take(Library& library, Take take);

/// Retargets the takes of another rig, as `bind_takes` does, and adds them under their own names.
Result<void> add_takes(Library& library, const Asset& clips, std::span<const JointPair> map = {});

/// Edits one clip in place. `RootMotionMode::root` gives the character a root bone if it has none,
/// which renumbers its joints.
Result<void> edit_clip(Library& library, size_t clip, const ClipEdit& edit);

}  // namespace sinew
