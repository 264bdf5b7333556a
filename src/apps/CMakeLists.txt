# What all the commands and the web page share.
add_library(sinew_inputs STATIC inputs.cpp platform.cpp progress.cpp threads.cpp)
sinew_configure(sinew_inputs)
target_link_libraries(sinew_inputs PUBLIC sinew::scene fmt::fmt nlohmann_json::nlohmann_json PRIVATE TBB::tbb)
set_source_files_properties(platform.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

if(TARGET sinew_renderer)
  # What `render`, the window and the web page share.
  add_library(sinew_show STATIC
    show/blend.cpp show/clip_list.cpp show/clip_show.cpp show/comparison.cpp
    show/history.cpp show/reload_cache.cpp show/scene_show.cpp show/show.cpp)
  sinew_configure(sinew_show)
  target_link_libraries(sinew_show PUBLIC sinew_inputs sinew::renderer)
endif()

if(EMSCRIPTEN OR SINEW_BUILD_TESTS)
  add_subdirectory(web)
endif()
if(EMSCRIPTEN)
  return()
endif()

add_executable(sinew
  export.cpp info.cpp interrupt.cpp locomotion_roles.cpp main.cpp new.cpp pose.cpp
  simulate.cpp site.cpp)
sinew_configure(sinew)
target_link_libraries(sinew PRIVATE sinew_inputs CLI11::CLI11)
set_target_properties(sinew PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(NOT MSVC)
  # The time goes in the libraries, and the rest compiles twice as fast.
  target_compile_options(sinew PRIVATE $<$<CONFIG:Release>:-O1>)
endif()

if(MSVC)
  target_sources(sinew PRIVATE utf8.manifest)
endif()

# `render` needs EGL for its context, and POSIX to start ffmpeg.
if(TARGET sinew_renderer AND sinew_on_linux)
  target_sources(sinew PRIVATE render.cpp video.cpp)
  target_link_libraries(sinew PRIVATE sinew_show)
else()
  target_sources(sinew PRIVATE no_renderer.cpp)
endif()

if(apps IN_LIST sinew_parts)
  target_sources(sinew PRIVATE
    viewer/clip_editor.cpp viewer/devices.cpp viewer/document.cpp viewer/overlays.cpp viewer/pairing.cpp
    viewer/pick.cpp viewer/sidebar.cpp viewer/timeline.cpp viewer/tree.cpp viewer/viewer.cpp viewer/window.cpp)
  sinew_embed_text(sinew viewer/panel.frag viewer/panel.vert)
  target_link_libraries(sinew PRIVATE sinew_show glfw PkgConfig::epoxy PkgConfig::imgui)
else()
  target_sources(sinew PRIVATE no_window.cpp)
endif()
