#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "sinew/asset/compile.hpp"

namespace SINEW_EXPORT sinew {

/// One clip of a `Library`, with where it came from.
struct LibraryClip {
  /// The clip's name, and the take and the file that it came from. `compile` fills in the rest.
  ClipInfo info;
  /// The motion, on the character's skeleton and at full precision.
  Take take;
  /// Its index among the takes of the character's own file, if it is one of those and is unedited.
  std::optional<size_t> own;
  /// Whether it was resampled on request, so that `compile` keeps a key at each frame and no other.
  bool resampled = false;
  /// The index of its take among those of `info.file`, whose names may be alike, or be numbers.
  size_t take_index = 0;
};

/// A character and its clips, retargeted and edited but not compiled. From here they go either to
/// playback, through `compile`, or to a file, through `export_library`.
struct Library {
  /// The character's skeleton, model, roles, bindings and warnings. It has no compiled clips, other
  /// than those of a cooked file.
  Character character;
  std::vector<LibraryClip> clips;
  /// All that the character's file holds beyond what playback needs, for export. It may be null.
  std::shared_ptr<const detail::SourceFile> source;
  /// The files that it was loaded from, with whole paths. `save_library` replaces none of them.
  std::vector<std::filesystem::path> files_read;
  /// As in `Asset`, for when its clips go on to another character.
  std::optional<size_t> gaze_joint;
};

/// Makes a playable character of a library.
Result<Character> compile(Library library, const CompileOptions& options = {});

}  // namespace sinew
