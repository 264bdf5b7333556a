#pragma once

#include <string_view>

/// The text of the files in shaders/.
namespace sinew::shaders {

inline constexpr std::string_view model_vertex =
#include "render/shaders/model.vert.inc"
    ;
inline constexpr std::string_view model_fragment =
#include "render/shaders/model.frag.inc"
    ;
inline constexpr std::string_view shadow_fragment =
#include "render/shaders/shadow.frag.inc"
    ;
inline constexpr std::string_view rectangle_vertex =
#include "render/shaders/rectangle.vert.inc"
    ;
inline constexpr std::string_view sky_fragment =
#include "render/shaders/sky.frag.inc"
    ;
inline constexpr std::string_view label_fragment =
#include "render/shaders/label.frag.inc"
    ;

}  // namespace sinew::shaders
