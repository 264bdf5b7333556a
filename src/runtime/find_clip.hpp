#pragma once

#include "sinew/runtime/character.hpp"

namespace sinew::detail {

/// Returns the number that a text of digits alone stands for.
std::optional<size_t> as_index(std::string_view digits);

/// As `Character::clip_id`, for a character of this name with `count` clips.
Result<ClipId> find_clip(const std::string& name, size_t count, std::span<const ClipInfo> clip_info,
                         std::string_view wanted);

}  // namespace sinew::detail
