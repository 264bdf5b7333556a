# The two WebAssembly modules: all of the engine for the page, and what three.js users need of it.
function(sinew_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
  if(EMSCRIPTEN)
    add_executable(${name} ${arg_SOURCES})
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    target_compile_options(${name} PRIVATE ${sinew_small_code})
    # Inlining a long function into its only caller makes the module compress worse.
    target_link_options(${name} PRIVATE
      -sBINARYEN_EXTRA_PASSES=--one-caller-inline-max-function-size=30,--merge-similar-functions)
    # With names, functions that are alike end up side by side, where they compress better.
    target_link_options(${name} PRIVATE --profiling-funcs)
    add_custom_command(TARGET ${name} POST_BUILD COMMAND ${CMAKE_STRIP} ${PROJECT_BINARY_DIR}/${name}.wasm)
    target_link_options(${name} PRIVATE -Oz -sFORCE_FILESYSTEM -sEXPORTED_FUNCTIONS=_sinew_request,_malloc,_free)
  else()
    # Only so that the warnings and the linter see it.
    add_library(${name} OBJECT ${arg_SOURCES})
    target_compile_options(${name} PRIVATE -O0)
  endif()
  sinew_configure(${name})
  set_target_properties(${name} PROPERTIES UNITY_BUILD OFF)
  target_link_libraries(${name} PRIVATE ${arg_LINK})
endfunction()

if(EMSCRIPTEN)
  target_compile_options(sinew_inputs PRIVATE ${sinew_small_code})
  target_compile_options(sinew_show PRIVATE ${sinew_small_code})
endif()
sinew_module(engine SOURCES engine.cpp live_library.cpp workshop.cpp LINK sinew_show)
target_link_options(engine PRIVATE
  -sMAX_WEBGL_VERSION=2 -sMIN_WEBGL_VERSION=2 -sEXPORTED_RUNTIME_METHODS=FS,GL,UTF8ToString,allocateUTF8)
sinew_module(rigs SOURCES rigs.cpp LINK sinew::formats fmt::fmt nlohmann_json::nlohmann_json)
target_link_options(rigs PRIVATE -sEXPORTED_RUNTIME_METHODS=FS,UTF8ToString,allocateUTF8)
