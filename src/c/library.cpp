// Editing, compiling and saving libraries.

#include "c/library.hpp"

#include "asset/assemble.hpp"
#include "runtime/find_clip.hpp"
#include "runtime/utf8.hpp"
#include "sinew/asset/clean.hpp"
#include "sinew/formats/save.hpp"

using namespace sinew;
using namespace sinew::c;

namespace {

LibraryClip& clip_of(SinewLibrary* library, size_t clip) {
  require(clip < sinew_library_clip_count(library), "the library has no such clip");
  return library->library.clips[clip];
}

void require_free_name(const Library& library, const std::string& name) {
  require(!name.empty(), "a clip's name cannot be empty");
  for (const LibraryClip& clip : library.clips) {
    if (clip.info.name == name)
      throw Error(library.character.name + ": there is a clip \"" + name + "\" already");
  }
}

}  // namespace

SinewStatus sinew_library_copy(const SinewLibrary* library, SinewLibrary** copy) {
  return guard([&] {
    SinewLibrary*& result = *given(copy);
    result = new SinewLibrary{given(library)->library};
  });
}

void sinew_library_free(SinewLibrary* library) { delete library; }

SinewStatus sinew_library_add_library(SinewLibrary* library, const SinewLibrary* other,
                                      const SinewJointPair* map, size_t map_count) {
  return guard([&] {
    add_takes(given(library)->library, to_asset(given(other)->library), from_c(map, map_count))
        .value();
    const std::vector<std::filesystem::path> read = other->library.files_read;
    library->library.files_read.insert(library->library.files_read.end(), read.begin(), read.end());
  });
}

size_t sinew_library_joint_count(const SinewLibrary* library) {
  return library != nullptr ? library->library.character.skeleton.size() : 0;
}

size_t sinew_library_clip_count(const SinewLibrary* library) {
  return library != nullptr ? library->library.clips.size() : 0;
}

const char* sinew_library_clip_name(const SinewLibrary* library, size_t clip) {
  return clip < sinew_library_clip_count(library) ? library->library.clips[clip].info.name.c_str()
                                                  : nullptr;
}

const char* sinew_library_warning(const SinewLibrary* library, size_t index) {
  return library != nullptr ? text_at(library->library.character.warnings, index) : nullptr;
}

SinewStatus sinew_library_edit_clip(SinewLibrary* library, size_t clip, const SinewEdit* edit) {
  return guard([&] {
    const Skeleton& skeleton = given(library)->library.character.skeleton;
    const size_t joints = skeleton.size();
    edit_clip(library->library, clip, read_edit(edit)).value();
    skeleton.size() == joints ? library->compiler.changed(clip) : library->compiler.changed_all();
  });
}

SinewStatus sinew_library_copy_clip(SinewLibrary* library, size_t clip, const char* name) {
  return guard([&] {
    Take copy = clip_of(library, clip).take;
    require_free_name(library->library, copy.name = given(name));
    add_take(library->library, std::move(copy));
  });
}

SinewStatus sinew_library_rename_clip(SinewLibrary* library, size_t clip, const char* name) {
  return guard([&] {
    LibraryClip& renamed = clip_of(library, clip);
    if (renamed.info.name != given(name)) require_free_name(library->library, name);
    renamed.info.name = renamed.info.take = renamed.take.name = name;
  });
}

SinewStatus sinew_library_remove_clip(SinewLibrary* library, size_t clip) {
  return guard([&] {
    clip_of(library, clip);
    library->library.clips.erase(library->library.clips.begin() + static_cast<ptrdiff_t>(clip));
    library->compiler.removed(clip);
  });
}

SinewStatus sinew_library_compile(const SinewLibrary* library, const SinewCompileOptions* options,
                                  SinewCharacter** character) {
  return guard([&] {
    SinewCharacter*& result = *given(character);
    result = new SinewCharacter{std::make_shared<Character>(
        given(library)->compiler.compile(library->library, read_compile_options(options)))};
  });
}

SinewStatus sinew_character_quality(const SinewCharacter* character, size_t clip,
                                    SinewQuality* quality) {
  return guard([&] {
    const Character& own = *given(character)->character;
    require(clip < own.clips.size(), "the character has no such clip");
    const std::optional<Quality> found = measure_quality(own, static_cast<ClipId>(clip));
    if (!found)
      throw Error(own.name + ": is no humanoid with feet, so its clips have no such figures");
    *given(quality) = {found->skating, found->floating, found->penetration, found->jitter};
  });
}

SinewStatus sinew_library_export(SinewLibrary* library, const char* path,
                                 const SinewExportOptions* options, SinewWriteFile write,
                                 void* user) {
  return guard([&] {
    Library& whole = given(library)->library;
    const SinewExportOptions theirs = sized(options);
    ExportOptions exporting{.mesh = theirs.no_mesh == 0,
                            .compile = read_compile_options(theirs.compile),
                            .layout = layout_named(theirs.layout),
                            .frame_rate = stated(theirs.frame_rate)};
    if (theirs.clip != nullptr) {
      std::vector<ClipInfo> infos(whole.clips.size());
      for (size_t c = 0; c < infos.size(); ++c) infos[c] = whole.clips[c].info;
      exporting.clip =
          detail::find_clip(whole.character.name, infos.size(), infos, theirs.clip).value();
    }
    const std::filesystem::path target = to_path(given(path));
    if (write == nullptr)
      return add_warnings(save_library(whole, target, exporting).value(), whole.character.warnings);
    const Exported exported = export_library(whole, target, exporting).value();
    for (const auto& [file, bytes] : exported.files)
      answer(write(user, utf8(file).c_str(), bytes.data(), bytes.size()));
    add_warnings(exported.warnings, whole.character.warnings);
  });
}
