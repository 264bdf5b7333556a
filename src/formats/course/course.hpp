#pragma once

#include <filesystem>

#include "sinew/formats/load.hpp"

/// The text formats of graphics courses: an OBJ, its weights, and frames of a skeleton. These throw
/// `LocatedError`.
namespace sinew::course {

enum class Kind {
  /// Not one of these files.
  other,
  /// `input.txt`, which names the rest.
  list,
  weights,
  frames,
  /// The hierarchy and the like, which are found from the frames' name.
  companion,
};

/// By the start of its text and, where that leaves a doubt, by its name.
Kind kind_of(const std::filesystem::path& file, std::string_view text);

/// The skeleton, in its bind pose, and one take.
Asset read_frames(const std::filesystem::path& file, const ReadOptions& options);

/// Adds an OBJ to an asset from `read_frames`, bound by a file of dense or sparse weights.
void add_skin(Asset& asset, const std::filesystem::path& obj, const std::filesystem::path& weights,
              const ReadOptions& options);

Asset read_list(const std::filesystem::path& file, const ReadOptions& options);

}  // namespace sinew::course
