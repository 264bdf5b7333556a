#pragma once

#include "runtime/jobs.hpp"
#include "sinew/asset/edit.hpp"
#include "sinew/asset/library.hpp"

/// The steps that compiling and loading a library share. They throw `Error`.
namespace sinew {

/// The character that an asset is, with this for its model and with no clips yet.
Character without_clips(const Asset& asset, Model model);

/// Each clip has its take's name or, if it is the file's only one, the file's.
std::vector<LibraryClip> name_takes(const std::string& file, std::vector<Take> takes);

/// The two halves of an edit. The first can be done before retargeting, so that what is cut away
/// costs nothing.
void cut_clip(LibraryClip& clip, const Skeleton& skeleton, const ClipEdit& edit,
              std::vector<std::string>& warnings);
void finish_clip(LibraryClip& clip, const Character& character, const ClipEdit& edit,
                 std::vector<std::string>& warnings);

/// Puts a number after each name that an earlier clip has, and warns of it.
void name_apart(std::span<ClipInfo*> clips, std::vector<std::string>& warnings);

/// Adds those that are not there yet: what is doubtful about the character is said once.
void add_warnings(std::span<const std::string> more, std::vector<std::string>& warnings);

/// Appends a clip, with a number after its name if that is taken.
void add_clip(Library& library, LibraryClip clip);

}  // namespace sinew
