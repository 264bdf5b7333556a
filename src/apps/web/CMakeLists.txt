# The two WebAssembly modules: all of the engine for the page, and the C API for three.js.
set(engine_sources engine.cpp live_library.cpp workshop.cpp)
if(NOT EMSCRIPTEN)
  # Only so that the warnings and the linter see it.
  add_library(engine OBJECT ${engine_sources})
  sinew_configure(engine)
  set_target_properties(engine PROPERTIES UNITY_BUILD OFF)
  target_compile_options(engine PRIVATE -O0)
  target_link_libraries(engine PRIVATE sinew_show)
  return()
endif()

function(sinew_module name)
  add_executable(${name} ${ARGN})
  sinew_configure(${name})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} UNITY_BUILD OFF)
  target_compile_options(${name} PRIVATE ${sinew_small_code})
  # Inlining a long function into its only caller makes the module compress worse.
  target_link_options(${name} PRIVATE
    -Oz -sBINARYEN_EXTRA_PASSES=--one-caller-inline-max-function-size=30,--merge-similar-functions)
  # With names, functions that are alike end up side by side, where they compress better.
  target_link_options(${name} PRIVATE --profiling-funcs)
  add_custom_command(TARGET ${name} POST_BUILD COMMAND ${CMAKE_STRIP} ${PROJECT_BINARY_DIR}/${name}.wasm)
endfunction()

target_compile_options(sinew_inputs PRIVATE ${sinew_small_code})
target_compile_options(sinew_show PRIVATE ${sinew_small_code})
sinew_module(engine ${engine_sources})
target_link_libraries(engine PRIVATE sinew_show)
target_link_options(engine PRIVATE
  -sFORCE_FILESYSTEM -sEXPORTED_FUNCTIONS=_sinew_request,_malloc,_free
  -sMAX_WEBGL_VERSION=2 -sMIN_WEBGL_VERSION=2
  -sEXPORTED_RUNTIME_METHODS=FS,GL,UTF8ToString,stringToUTF8,lengthBytesUTF8)

# It exports the functions that web/src/three names, which leaves out such as the writers of files.
file(GLOB scripts CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/web/src/three/*.ts)
file(GLOB headers ${PROJECT_SOURCE_DIR}/include/sinew/c/*.h)
list(FILTER scripts EXCLUDE REGEX c_api)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${scripts})
foreach(kind scripts headers)
  foreach(path IN LISTS ${kind})
    file(READ ${path} text)
    string(APPEND ${kind}_text "${text}")
  endforeach()
endforeach()
string(REGEX MATCHALL "sinew_[a-z_]+[(]" declared "${headers_text}")
list(TRANSFORM declared REPLACE "sinew_(.*)[(]" "\\1")
set(exports _malloc,_free)
foreach(name IN LISTS declared)
  if(scripts_text MATCHES "\"${name}\"|_sinew_${name}[(]" OR (name MATCHES _free$ AND NOT name MATCHES ^world))
    string(APPEND exports ,_sinew_${name})
  endif()
endforeach()
sinew_module(module $<TARGET_OBJECTS:sinew_c>)
target_link_libraries(module PRIVATE sinew::formats)
# Its script is given the WebAssembly, and must name no file that a bundler would look for.
target_link_options(module PRIVATE
  -sEXPORTED_FUNCTIONS=${exports} -sEXPORTED_RUNTIME_METHODS=UTF8ToString,addFunction
  -sALLOW_TABLE_GROWTH -sWASM_BIGINT -sFILESYSTEM=0 -sUSE_ES6_IMPORT_META=0)
