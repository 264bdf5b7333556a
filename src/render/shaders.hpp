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
inline constexpr std::string_view copy_fragment =
#include "render/shaders/copy.frag.inc"
    ;
inline constexpr std::string_view maps =
#include "render/shaders/maps.glsl.inc"
    ;
inline constexpr std::string_view coverage =
#include "render/shaders/coverage.glsl.inc"
    ;
inline constexpr std::string_view lights =
#include "render/shaders/lights.glsl.inc"
    ;
inline constexpr std::string_view blinn_phong =
#include "render/shaders/blinn_phong.glsl.inc"
    ;
inline constexpr std::string_view metallic_roughness =
#include "render/shaders/metallic_roughness.glsl.inc"
    ;
inline constexpr std::string_view toon =
#include "render/shaders/toon.glsl.inc"
    ;

}  // namespace sinew::shaders
