#include "sinew/runtime/character.hpp"

#include <charconv>

namespace sinew {

Result<ClipId> Character::clip_id(std::string_view wanted) const {
  ClipId index = 0;
  const char* const end = wanted.data() + wanted.size();
  const auto [stop, fault] = std::from_chars(wanted.data(), end, index);
  if (fault == std::errc{} && stop == end && index < clips.size()) return index;

  for (const auto field : {&ClipInfo::name, &ClipInfo::take}) {
    for (ClipId id = 0; id < clip_info.size(); ++id) {
      if (clip_info[id].*field == wanted) return id;
    }
  }

  std::string message = name + ": no clip \"" + std::string(wanted) + "\"; there ";
  message += clips.empty() ? "are none" : clips.size() == 1 ? "is" : "are";
  for (ClipId id = 0; id < clip_info.size(); ++id) {
    message += (id == 0 ? " " : ", ") + std::to_string(id) + " \"" + clip_info[id].name + '"';
  }
  return Error(message);
}

}  // namespace sinew
