// Loading files, and the options of loading.

#include "sinew/formats/load.hpp"
#include "asset/assemble.hpp"
#include "c/library.hpp"
#include "formats/host_files.hpp"
#include "formats/inputs.hpp"
#include "runtime/text.hpp"
#include "runtime/utf8.hpp"

using namespace sinew;
using namespace sinew::c;

std::vector<JointPair> sinew::c::from_c(const SinewJointPair* pairs, size_t count) {
  std::vector<JointPair> map;
  for (const auto& [from, to] : items(pairs, count))
    map.push_back({given(from), text(to), "the map"});
  return map;
}

std::optional<UpAxis> sinew::c::from_c(const SinewUp& up) {
  const int axis = choice<int>(up, SINEW_UP_Z);
  return axis != SINEW_UP_GUESS ? std::optional(static_cast<UpAxis>(axis - 1)) : std::nullopt;
}

std::optional<ArrayLayout> sinew::c::layout_named(const char* name) {
  return name != nullptr ? std::optional(find_layout(name).value()) : std::nullopt;
}

ClipEdit sinew::c::read_edit(const SinewEdit* pointer) {
  const SinewEdit theirs = sized(pointer);
  ClipEdit edit{stated(theirs.trim),
                choice<Looping>(theirs.loop, SINEW_LOOP_AUTOMATIC),
                theirs.mirror != 0,
                theirs.reverse != 0,
                stated(theirs.speed).value_or(1),
                {},
                stated(theirs.frame_rate),
                theirs.clean != 0};
  require(edit.speed > 0 && edit.frame_rate.value_or(1) > 0,
          "an edit's speed and frame rate must be positive");
  if (const int mode = choice<int>(theirs.root_motion, SINEW_ROOT_MOTION_NONE);
      mode != SINEW_ROOT_MOTION_KEEP)
    edit.root_motion = static_cast<RootMotionMode>(mode - 1);
  return edit;
}

CompileOptions sinew::c::read_compile_options(const SinewCompileOptions* pointer) {
  const SinewCompileOptions theirs = sized(pointer);
  CompileOptions options{.parallel_for = from_c(theirs.parallel_for, theirs.user),
                         .layout = theirs.compact != 0 ? ClipLayout::compact : ClipLayout::fast};
  take(options.tolerance, theirs.tolerance);
  if (const std::optional<bool> dual = stated(theirs.dual_quaternion))
    options.skinning = *dual ? Skinning::dual_quaternion : Skinning::linear;
  return options;
}

namespace {

/// What `sinew_library_load` and `sinew_character_load_with` are given.
struct Loading {
  Loading(const SinewFile* files, size_t count, const SinewLoadOptions* pointer) {
    require(count > 0, "there is no file to load");
    const SinewLoadOptions theirs = sized(pointer);
    options = {.compile = read_compile_options(theirs.compile),
               .unit = stated(theirs.unit),
               .fps = stated(theirs.fps),
               .recursive = theirs.recursive != 0,
               .skip_bad = theirs.skip_bad != 0,
               .only = texts(theirs.only, theirs.only_count),
               .edit = read_edit(theirs.edit)};
    options.compile.map = from_c(theirs.map, theirs.map_count);
    for (const char* folder : items(theirs.texture_folders, theirs.texture_folder_count))
      options.texture_folders.push_back(to_path(given(folder)));
    options.up = from_c(theirs.up);
    options.layout = layout_named(theirs.layout);
    if (theirs.progress != nullptr)
      options.progress = [theirs](size_t done, size_t total) {
        theirs.progress(theirs.user, done, total);
      };
    others = [theirs](const std::string& path) -> std::optional<std::string> {
      const void* bytes = nullptr;
      size_t size = 0;
      if (theirs.read_file == nullptr ||
          !answer(theirs.read_file(theirs.user, path.c_str(), &bytes, &size)))
        return std::nullopt;
      const std::span content = items(static_cast<const char*>(bytes), size);
      return std::string(content.begin(), content.end());
    };
    for (const auto& [name, bytes, size] : items(files, count)) {
      if (bytes != nullptr) {
        in_memory.push_back({given(name), {static_cast<const char*>(bytes), size}});
      } else {
        paths.push_back(to_path(given(name)));
      }
    }
    require(paths.empty() || in_memory.empty(), "either all the files must be in memory, or none");
  }

  Library library() const {
    return (paths.empty()
                ? load_library_from_memory(in_memory[0], {in_memory.begin() + 1, in_memory.end()},
                                           others, options)
                : load_library(paths[0], {paths.begin() + 1, paths.end()}, options))
        .value();
  }
  Character character() const {
    return (paths.empty()
                ? load_character_from_memory(in_memory[0], {in_memory.begin() + 1, in_memory.end()},
                                             others, options)
                : load_character(paths[0], {paths.begin() + 1, paths.end()}, options))
        .value();
  }

  /// Returns the first file's takes, under the names that loading gives them.
  Asset clips() const {
    HostFiles files(in_memory, others);
    const HostFiles::Use use(paths.empty() ? &files : nullptr);
    const std::filesystem::path file = paths.empty() ? to_path(in_memory[0].name) : paths[0];
    Asset asset = read_clips(
        file,
        {.unit = options.unit, .fps = options.fps, .up = options.up, .layout = options.layout});
    if (asset.takes.empty()) throw Error(one_line(asset.name + ": has no clips"));
    if (asset.takes.size() == 1) asset.takes[0].name = utf8(file.stem());
    return asset;
  }

  LoadOptions options;
  FileReader others;
  std::vector<MemoryFile> in_memory;
  std::vector<std::filesystem::path> paths;
};

}  // namespace

SinewStatus sinew_library_load(const SinewFile* files, size_t file_count,
                               const SinewLoadOptions* options, SinewLibrary** library) {
  return guard([&] {
    SinewLibrary*& result = *given(library);
    result = new SinewLibrary{Loading(files, file_count, options).library()};
  });
}

SinewStatus sinew_character_load_with(const SinewFile* files, size_t file_count,
                                      const SinewLoadOptions* options, SinewCharacter** character) {
  return guard([&] {
    SinewCharacter*& result = *given(character);
    result = new SinewCharacter{
        std::make_shared<Character>(Loading(files, file_count, options).character())};
  });
}

SinewStatus sinew_library_add_file(SinewLibrary* library, const SinewFile* file,
                                   const SinewLoadOptions* options) {
  return guard([&] {
    Library& whole = given(library)->library;
    const Loading loading(file, 1, options);
    // The library changes only once all has gone well.
    Library added{whole.character, {}, whole.source, {}, whole.gaze_joint};
    add_takes(added, loading.clips(), loading.options.compile.map).value();
    require(loading.options.edit.root_motion != RootMotionMode::root,
            "a root bone is added by editing a clip");
    for (size_t c = 0; loading.options.edit.changes_anything() && c < added.clips.size(); ++c)
      edit_clip(added, c, loading.options.edit).value();
    whole.character = std::move(added.character);
    for (LibraryClip& clip : added.clips) add_clip(whole, std::move(clip));
    whole.files_read.insert(whole.files_read.end(), loading.paths.begin(), loading.paths.end());
  });
}
