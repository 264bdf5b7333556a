#pragma once

#include <mutex>

#include "c/boundary.hpp"
#include "sinew/asset/arrays.hpp"
#include "sinew/asset/edit_library.hpp"

namespace sinew::c {

/// Compiles a library again and again, and each clip only when it has changed.
class Recompiler {
 public:
  Character compile(const Library& library, const CompileOptions& options);

  /// The library's owner says what it has done. Clips that are added at the end need no word.
  void changed(size_t clip);
  void removed(size_t clip);
  void changed_all() { clips_.clear(); }

 private:
  std::mutex mutex_;
  std::tuple<float, ClipLayout, std::optional<Skinning>> options_;
  std::vector<std::optional<std::pair<Clip, ClipInfo>>> clips_;
  /// What compiling has warned of so far.
  std::vector<std::string> warnings_;
};

std::vector<JointPair> from_c(const SinewJointPair* pairs, size_t count);
std::optional<UpAxis> from_c(const SinewUp& up);
ClipEdit read_edit(const SinewEdit* pointer);
CompileOptions read_compile_options(const SinewCompileOptions* pointer);
/// Null names none.
std::optional<ArrayLayout> layout_named(const char* name);

}  // namespace sinew::c

struct SinewLibrary {
  sinew::Library library;
  mutable sinew::c::Recompiler compiler;
};
