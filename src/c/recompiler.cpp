#include "asset/assemble.hpp"
#include "c/library.hpp"

namespace sinew::c {

Character Recompiler::compile(const Library& library, const CompileOptions& options) {
  const std::lock_guard lock(mutex_);
  const std::tuple wanted{options.tolerance, options.layout, options.skinning};
  if (std::exchange(options_, wanted) != wanted) {
    clips_.clear();
    warnings_.clear();
  }
  clips_.resize(library.clips.size());
  Library fresh{library.character};
  for (size_t c = 0; c < clips_.size(); ++c) {
    if (!clips_[c]) fresh.clips.push_back(library.clips[c]);
  }
  Character character = sinew::compile(std::move(fresh), options).value();
  add_warnings(std::span(character.warnings).subspan(library.character.warnings.size()), warnings_);
  add_warnings(warnings_, character.warnings);

  const std::vector<Clip> made = std::exchange(character.clips, {});
  const std::vector<ClipInfo> infos = std::exchange(character.clip_info, {});
  for (size_t c = 0, next = 0; c < clips_.size(); ++c) {
    std::optional<std::pair<Clip, ClipInfo>>& known = clips_[c];
    if (!known) {
      known = {made[next], infos[next]};
      ++next;
    }
    character.clips.push_back(known->first);
    // It may have been renamed since.
    ClipInfo& info = character.clip_info.emplace_back(known->second);
    info.name = library.clips[c].info.name;
    info.take = library.clips[c].info.take;
  }
  return character;
}

void Recompiler::changed(size_t clip) {
  if (clip < clips_.size()) clips_[clip].reset();
}

void Recompiler::removed(size_t clip) {
  if (clip < clips_.size()) clips_.erase(clips_.begin() + static_cast<ptrdiff_t>(clip));
}

}  // namespace sinew::c
