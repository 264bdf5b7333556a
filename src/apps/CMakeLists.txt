# What the command line, the window and the web page share.
add_library(sinew_show STATIC
  inputs.cpp progress.cpp threads.cpp show/blend.cpp show/clip_show.cpp show/history.cpp show/scene_show.cpp
  show/show.cpp)
sinew_configure(sinew_show)
target_link_libraries(sinew_show PUBLIC sinew::render fmt::fmt nlohmann_json::nlohmann_json)

if(EMSCRIPTEN)
  add_executable(engine web/engine.cpp)
  sinew_configure(engine)
  set_target_properties(engine PROPERTIES UNITY_BUILD OFF)
  target_link_libraries(engine PRIVATE sinew_show)
  target_link_options(engine PRIVATE
    -sMAX_WEBGL_VERSION=2 -sMIN_WEBGL_VERSION=2 -sFORCE_FILESYSTEM
    -sEXPORTED_FUNCTIONS=_sinew_request,_malloc,_free
    -sEXPORTED_RUNTIME_METHODS=FS,GL,UTF8ToString,allocateUTF8)
  return()
endif()

target_link_libraries(sinew_show PRIVATE TBB::tbb)

if(SINEW_BUILD_TESTS)
  # Only so that the warnings and the linter see it.
  add_library(sinew_engine OBJECT web/engine.cpp)
  sinew_configure(sinew_engine)
  target_link_libraries(sinew_engine PRIVATE sinew_show)
endif()

add_executable(sinew
  export.cpp info.cpp interrupt.cpp locomotion_roles.cpp main.cpp new.cpp output_file.cpp pose.cpp
  render.cpp simulate.cpp site.cpp video.cpp
  viewer/devices.cpp viewer/overlays.cpp viewer/pick.cpp viewer/sidebar.cpp viewer/timeline.cpp
  viewer/tree.cpp viewer/viewer.cpp viewer/window.cpp)
sinew_configure(sinew)
sinew_embed_text(sinew viewer/panel.frag viewer/panel.vert)
target_link_libraries(sinew PRIVATE sinew_show CLI11::CLI11 glfw PkgConfig::gles PkgConfig::imgui)
set_target_properties(sinew PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
