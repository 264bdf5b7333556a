// Writes the TOML form of a recipe.

#include <fmt/format.h>

#include "formats/toml/field.hpp"
#include "runtime/find_clip.hpp"
#include "runtime/utf8.hpp"
#include "sinew/formats/recipe.hpp"
#include "sinew/mannequin/mannequin.hpp"

namespace sinew {
namespace {

using detail::toml_string;

/// Returns, in quotes, the path by which a recipe that is saved as `file` finds a model.
std::string path_for(const std::filesystem::path& model, const std::filesystem::path& file) {
  const auto whole = [](const std::filesystem::path& path) {
    return std::filesystem::absolute(path).lexically_normal();
  };
  return toml_string(generic_utf8(
      utf8(model) == mannequin_name ? model
                                    : whole(model).lexically_proximate(whole(file).parent_path())));
}

std::string paths_line(std::string_view key, std::span<const std::filesystem::path> paths,
                       const std::filesystem::path& file) {
  std::string list;
  for (const std::filesystem::path& path : paths)
    list += (list.empty() ? "" : ", ") + path_for(path, file);
  return list.empty() ? "" : fmt::format("{} = [{}]\n", key, list);
}

std::string root_motion_line(std::optional<RootMotionMode> mode) {
  constexpr std::array names{"hips", "root", "none"};
  return mode ? fmt::format("root_motion = \"{}\"\n", names[static_cast<size_t>(*mode)]) : "";
}

std::string edit_lines(const ClipEdit& edit) {
  constexpr std::array loops{"false", "\"whole\"", "\"cycle\"", "true"};
  std::string text;
  if (edit.trim) text += fmt::format("trim = [{}, {}]\n", edit.trim->from, edit.trim->to);
  if (edit.loop != Looping::none)
    text += fmt::format("loop = {}\n", loops[static_cast<size_t>(edit.loop)]);
  if (edit.clean) text += "clean = true\n";
  if (edit.mirror) text += "mirror = true\n";
  if (edit.reverse) text += "reverse = true\n";
  if (edit.speed != 1) text += fmt::format("speed = {}\n", edit.speed);
  return text + root_motion_line(edit.root_motion);
}

std::string ranges_lines(std::span<const ClipRange> ranges) {
  std::string text;
  for (const auto& [from, to, leave_out, tag, favour] : ranges) {
    text += fmt::format("  {{ seconds = [{}, {}]{}{}{} }},\n", from, to,
                        leave_out ? ", leave_out = true" : "",
                        tag.empty() ? "" : ", tag = " + toml_string(tag),
                        favour != 0 ? fmt::format(", favour = {}", favour) : "");
  }
  return text.empty() ? "" : "ranges = [\n" + text + "]\n";
}

std::string clip_table(const ClipRecipe& clip, const std::filesystem::path& file) {
  const std::string table = "clips." + toml_string(clip.name);
  std::string text = fmt::format("\n[{}]\n", table);
  if (!clip.file.empty()) text += fmt::format("file = {}\n", path_for(clip.file, file));
  if (clip.take_index) {
    text += fmt::format("take = {}\n", *clip.take_index);
  } else if (!clip.take.empty()) {
    text += fmt::format("take = {}\n", toml_string(clip.take));
  }
  if (clip.unit) text += fmt::format("unit = {}\n", *clip.unit);
  if (clip.fps) text += fmt::format("fps = {}\n", *clip.fps);
  if (clip.up) text += fmt::format("up = \"{}\"\n", *clip.up == UpAxis::y ? 'y' : 'z');
  if (clip.layout)
    text += fmt::format("layout = \"{}\"\n", layout_names()[static_cast<size_t>(*clip.layout)]);
  text += edit_lines(clip.edit) + ranges_lines(clip.ranges);
  if (!clip.map.empty()) text += fmt::format("\n[{}.map]\n", table);
  for (const JointPair& pair : clip.map)
    text += fmt::format("{} = {}\n", toml_string(pair.from), toml_string(pair.to));
  return text;
}

/// Names a clip's take if that is enough to tell it from the others of its file, and otherwise
/// gives its index.
std::string take_line(const Library& library, const LibraryClip& clip) {
  bool alone = clip.take_index == 0;
  bool ambiguous = clip.info.take.empty() || detail::as_index(clip.info.take);
  for (const LibraryClip& other : library.clips) {
    if (other.info.file != clip.info.file || other.take_index == clip.take_index) continue;
    alone = false;
    ambiguous = ambiguous || other.info.take == clip.info.take;
  }
  if (alone && to_path(clip.info.file).stem() == to_path(clip.info.name)) return "";
  return ambiguous ? fmt::format("take = {}\n", clip.take_index)
                   : fmt::format("take = {}\n", toml_string(clip.info.take));
}

}  // namespace

std::string to_recipe(const Recipe& recipe, const std::filesystem::path& file) {
  std::string text = fmt::format("character = {}\n", path_for(recipe.character, file));
  if (!recipe.own_clips) text += "own_clips = false\n";
  text +=
      paths_line("add", recipe.add, file) + paths_line("textures", recipe.texture_folders, file);
  text += root_motion_line(recipe.root_motion);
  for (const ClipRecipe& clip : recipe.clips) text += clip_table(clip, file);
  return text;
}

std::string to_recipe(const Library& library, const std::filesystem::path& file,
                      std::span<const std::filesystem::path> texture_folders) {
  std::string text = fmt::format(
      "character = {}\n{}\n"
      "# A clip may also have:\n"
      "#   trim = [0.5, 2.0]       seconds of the take\n"
      "#   loop = true             finds a cycle in a longer take, and closes it\n"
      "#   clean = true            removes jitter, and keeps planted feet in place\n"
      "#   mirror = true\n"
      "#   reverse = true\n"
      "#   speed = 1.5\n"
      "#   root_motion = \"root\"    or \"hips\", or \"none\" to play in place\n",
      path_for(to_path(library.character.name), file),
      paths_line("textures", texture_folders, file));
  for (const LibraryClip& clip : library.clips) {
    if (clip.own) continue;
    text += fmt::format("\n[clips.{}]  # {:.2f} s\nfile = {}\n", toml_string(clip.info.name),
                        clip.take.duration, path_for(to_path(clip.info.file), file));
    text += take_line(library, clip);
  }
  return text;
}

}  // namespace sinew
