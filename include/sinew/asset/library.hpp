#pragma once

#include <optional>
#include <vector>

#include "sinew/asset/compile.hpp"

namespace sinew {

struct LibraryClip {
  /// Its name, and the take and the file that it came from. The rest is filled in by `compile`.
  ClipInfo info;
  /// On the character's skeleton, at full precision.
  Take take;
  /// Its index among the takes of the character's own file, if it is one of those and is unedited.
  std::optional<size_t> own;
  /// Whether it was resampled on request, so that `compile` keeps a key at each frame and no other.
  bool resampled = false;
};

/// A character and its clips, retargeted and edited but not compiled. From here they go either to
/// playback, through `compile`, or to a file, through `export_library`.
struct Library {
  /// Its skeleton, model, roles, bindings and warnings. It has no compiled clips, other than those
  /// of a cooked file.
  Character character;
  std::vector<LibraryClip> clips;
  /// As in `Asset`.
  std::shared_ptr<const detail::SourceFile> source;
};

/// Makes a playable character of a library.
Result<Character> compile(Library library, const CompileOptions& options = {});

}  // namespace sinew
