# Draws a Frame, and needs nothing of scenes or of file formats.
set(part renderer)
sinew_library(renderer FOLDER render
  SOURCES font.cpp labels.cpp materials.cpp program.cpp queue.cpp renderer.cpp targets.cpp
          uploads.cpp variants.cpp
  USES frame
  PRIVATE fmt::fmt PkgConfig::epoxy PkgConfig::stb sinew_utf8cpp)
if(sinew_on_linux)
  target_sources(sinew_renderer PRIVATE render/headless.cpp)
endif()
sinew_embed_text(sinew_renderer
  render/shaders/label.frag render/shaders/model.frag render/shaders/model.vert
  render/shaders/prelude.glsl render/shaders/rectangle.vert render/shaders/shadow.frag
  render/shaders/sky.frag render/shaders/copy.frag render/shaders/maps.glsl
  render/shaders/coverage.glsl render/shaders/lights.glsl render/shaders/blinn_phong.glsl
  render/shaders/metallic_roughness.glsl render/shaders/toon.glsl)
find_file(SINEW_FONT NAMES OpenSans-Semibold.ttf OpenSans-SemiBold.ttf seguisb.ttf "Arial Bold.ttf" REQUIRED
  PATHS /usr/share/fonts/truetype/open-sans /usr/share/fonts/open-sans $ENV{WINDIR}/Fonts
        /System/Library/Fonts/Supplemental
  NO_CMAKE_FIND_ROOT_PATH DOC "The TrueType font that is built in for on-screen text")
set(font ${SINEW_FONT})
if(EMSCRIPTEN)
  # The page's copy has every glyph, but no hints and no kerning, which are two thirds of its download.
  set(font ${CMAKE_CURRENT_BINARY_DIR}/font.ttf)
  execute_process(COMMAND hb-subset ${SINEW_FONT} --unicodes=* --no-hinting --notdef-outline -o ${font}
    COMMAND_ERROR_IS_FATAL ANY)
endif()
sinew_embed_bytes(sinew_renderer ${font} font.inc)
if(NOT stb_FOUND)
  target_sources(sinew_renderer PRIVATE render/libraries.cpp)
  set_source_files_properties(render/libraries.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()
