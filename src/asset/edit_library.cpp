#include "sinew/asset/edit_library.hpp"

#include <fmt/format.h>

#include "asset/assemble.hpp"
#include "asset/joint_map.hpp"
#include "runtime/require.hpp"
#include "runtime/text.hpp"
#include "sinew/asset/clean.hpp"

namespace sinew {
namespace {

Library with_root_bone(Library library) {
  Asset asset = to_asset(library);
  add_root_bone(asset);
  std::vector<Binding> bindings = std::move(library.character.bindings);
  library.character = without_clips(asset, asset.model);
  library.character.bindings = std::move(bindings);
  library.source = asset.source;
  library.gaze_joint = asset.gaze_joint;
  for (size_t c = 0; c < library.clips.size(); ++c)
    library.clips[c].take = std::move(asset.takes[c]);
  return library;
}

}  // namespace

void cut_clip(LibraryClip& clip, const Skeleton& skeleton, const ClipEdit& edit,
              std::vector<std::string>& warnings) {
  Take& take = clip.take;
  if ((edit.trim || edit.loop != Looping::none || edit.reverse || edit.speed != 1) &&
      !std::exchange(clip.info.ranges, {}).empty())
    warnings.push_back(
        one_line(fmt::format("{}: clip \"{}\" loses its ranges, since its times change",
                             clip.info.file, clip.info.name)));
  // A clip that is trimmed to nothing is refused only if it is kept.
  if (edit.trim) take = trim_take(take, *edit.trim);
  if (edit.loop != Looping::cycle && (edit.loop != Looping::automatic || edit.trim)) return;
  const std::optional<Cycle> cycle = find_cycle(skeleton, take);
  const std::string where = fmt::format("{}: take \"{}\"", clip.info.file, clip.info.take);
  if (edit.loop == Looping::cycle && !cycle)
    throw Error(where + " has no cycle: it is too short, or holds still");
  if (!cycle ||
      (edit.loop == Looping::automatic &&
       (cycle->mismatch > 0.25F || take.duration < 1.9F * (cycle->window.to - cycle->window.from))))
    return;
  const float start = edit.trim ? edit.trim->from : 0;
  if (edit.loop == Looping::automatic || cycle->mismatch > 0.25F) {
    warnings.push_back(one_line(fmt::format(
        "{}: looped from {:.2f} to {:.2f} s, its best cycle{}", where, start + cycle->window.from,
        start + cycle->window.to, cycle->mismatch > 0.25F ? ", whose ends are unlike" : "")));
  }
  take = trim_take(take, cycle->window);
}

void finish_clip(LibraryClip& clip, const Character& character, const ClipEdit& edit,
                 std::vector<std::string>& warnings) {
  Take& take = clip.take;
  if (edit.clean) {
    std::optional<CleanedTake> cleaned = clean_take(character, take);
    warnings.push_back(one_line(fmt::format(
        "{}: cleaning \"{}\" {}", clip.info.file, clip.info.name,
        cleaned ? cleaned->report.describe() : "did nothing, since the character is no humanoid")));
    if (cleaned) take = std::move(cleaned->take);
  }
  if (edit.loop != Looping::none) take = loop_take(character, take);
  if (edit.mirror) take = mirror_take(character, take);
  if (edit.reverse || edit.speed != 1)
    take = retime_take(std::move(take), edit.reverse ? -edit.speed : edit.speed);
  if (edit.root_motion) take = move_root_motion(character, take, *edit.root_motion);
  if (edit.frame_rate) take = resample_take(take, *edit.frame_rate);
}

Result<Library> make_library(Asset asset) try {
  Library library{
      without_clips(asset, std::move(asset.model)), {}, asset.source, {}, asset.gaze_joint};
  for (Take& take : asset.takes) {
    add_take(library, std::move(take));
    library.clips.back().own = library.clips.size() - 1;
  }
  return library;
} catch (const Error& error) {
  return error;
}

Asset to_asset(const Library& library) {
  const Character& character = library.character;
  Asset asset{character.name,     character.format,   character.file_unit,
              character.skeleton, *character.model,   {},
              character.warnings, character.humanoid, library.source,
              character.avatar};
  asset.gaze_joint = library.gaze_joint;
  for (const LibraryClip& clip : library.clips)
    asset.takes.emplace_back(clip.take).name = clip.info.name;
  return asset;
}

void add_clip(Library& library, LibraryClip clip) {
  library.clips.push_back(std::move(clip));
  std::vector<ClipInfo*> infos;
  infos.reserve(library.clips.size());
  for (LibraryClip& each : library.clips) infos.push_back(&each.info);
  name_apart(infos, library.character.warnings);
}

void add_take(Library& library, Take take) {
  add_clip(library, {{take.name, take.name, library.character.name}, std::move(take)});
}

Result<void> add_takes(Library& library, const Asset& clips, std::span<const JointPair> map) try {
  check_map(map, {&clips, 1});
  BoundTakes bound = bind_takes(clips, library.character, map).value();
  add_warnings(clips.warnings, library.character.warnings);
  add_warnings(bound.warnings, library.character.warnings);
  library.character.bindings.push_back(std::move(bound.binding));
  for (Take& take : bound.takes)
    add_clip(library, {{take.name, take.name, clips.name}, std::move(take)});
  return {};
} catch (const Error& error) {
  return Error(one_line(error.what()));
}

Result<void> edit_clip(Library& library, size_t clip, const ClipEdit& edit) try {
  require(clip < library.clips.size(), "the library has no such clip");
  require(edit.speed > 1e-3F && edit.speed < 1e3F && edit.frame_rate.value_or(1) > 0 &&
              edit.frame_rate.value_or(1) < 1e5F,
          "the speed or the frame rate of the edit is out of range");
  std::optional<Library> rooted;
  if (edit.root_motion == RootMotionMode::root && !find_root_bone(library.character))
    rooted = with_root_bone(library);
  Library& target = rooted ? *rooted : library;
  LibraryClip edited = target.clips[clip];
  if (edit.trim &&
      !(edit.trim->from >= 0 && edit.trim->from < std::min(edit.trim->to, edited.take.duration))) {
    throw Error(fmt::format(
        "{}: clip \"{}\" is {:.3f} s long, so a trim from {:g} to {:g} s leaves nothing of it",
        library.character.name, edited.info.name, edited.take.duration, edit.trim->from,
        edit.trim->to));
  }
  cut_clip(edited, target.character.skeleton, edit, target.character.warnings);
  finish_clip(edited, target.character, edit, target.character.warnings);
  if (edit.changes_anything()) edited.own.reset();
  edited.resampled = edit.frame_rate.has_value();
  target.clips[clip] = std::move(edited);
  if (rooted) library = std::move(*rooted);
  return {};
} catch (const Error& error) {
  return Error(one_line(error.what()));
}

}  // namespace sinew
