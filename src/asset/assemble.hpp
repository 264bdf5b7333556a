#pragma once

#include <new>

#include "math/float_mode.hpp"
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
void finish_take(const Character& character, Take& take, const ClipEdit& edit);

/// Puts a number after each name that an earlier clip has, and warns of it.
void name_apart(std::span<ClipInfo*> clips, std::vector<std::string>& warnings);

/// Adds those that are not there yet: what is doubtful about the character is said once.
void add_warnings(std::span<const std::string> more, std::vector<std::string>& warnings);

/// Calls `work` for each number below `count`, on the caller's threads, and returns what each
/// failed with, or an empty text. `name` says what a job is about, for one that runs out of memory.
template <class Name, class Work>
std::vector<std::string> run_jobs(const ParallelFor& parallel_for, size_t count, Name name,
                                  Work work) {
  std::vector<std::string> faults(count);
  std::vector<std::exception_ptr> bugs(count);
  const auto job = [&](size_t i) {
    const detail::StandardFloats floats;
    try {
      work(i);
    } catch (const Error& error) {
      faults[i] = error.what();
    } catch (const std::bad_alloc&) {
      faults[i] = name(i) + ": needs more memory than there is";
    } catch (...) {
      bugs[i] = std::current_exception();
    }
  };
  if (parallel_for) {
    parallel_for(count, job);
  } else {
    for (size_t i = 0; i < count; ++i) job(i);
  }
  for (const std::exception_ptr& bug : bugs) {
    if (bug) std::rethrow_exception(bug);
  }
  return faults;
}

}  // namespace sinew
