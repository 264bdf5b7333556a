#include "apps/show/clip_list.hpp"

#include <algorithm>

#include "runtime/find_clip.hpp"
#include "runtime/utf8.hpp"

namespace sinew::app {

Recipe list_clips(std::span<const std::string> inputs, const LoadOptions& options) {
  const std::filesystem::path first = to_path(inputs[0]);
  Recipe given = is_recipe(first) ? read_recipe(first).value() : Recipe{first};
  for (const std::string& input : inputs.subspan(1)) given.add.push_back(to_path(input));
  for (ClipRecipe& table : given.clips) table.edit.clean |= options.edit.clean;
  return list_clips(std::move(given), options);
}

Recipe list_clips(Recipe given, const LoadOptions& options) {
  Recipe list{.root_motion = std::exchange(given.root_motion, {}), .own_clips = false};
  LoadOptions unedited = options;
  unedited.edit = {};
  const Library library = load_library(given, unedited).value();
  list.character = to_path(library.character.name);
  list.texture_folders = given.texture_folders;
  list.texture_folders.insert(list.texture_folders.end(), options.texture_folders.begin(),
                              options.texture_folders.end());
  for (const LibraryClip& clip : library.clips) {
    const auto table =
        std::find_if(given.clips.begin(), given.clips.end(),
                     [&](const ClipRecipe& other) { return other.name == clip.info.name; });
    if (table != given.clips.end()) {
      list.clips.push_back(*table);
      continue;
    }
    list.clips.push_back({.name = clip.info.name,
                          .file = clip.own ? "" : to_path(clip.info.file),
                          .edit = {.clean = options.edit.clean},
                          .take_index = clip.take_index});
    if (clip.own) continue;
    ClipRecipe& added = list.clips.back();
    added.unit = options.unit;
    added.fps = options.fps;
    added.up = options.up;
    added.layout = options.layout;
  }
  // A clip that is renamed must still find its take, and a message has no line to name.
  for (ClipRecipe& clip : list.clips) {
    if (clip.take.empty() || detail::as_index(clip.take))
      clip.take_index = library.clips[&clip - list.clips.data()].take_index;
    clip.place = clip.take_place = clip.trim_place = "";
  }
  return list;
}

}  // namespace sinew::app
