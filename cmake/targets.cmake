# What every target of the project is compiled with.
function(sinew_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  if(WIN32)
    target_compile_definitions(${target} PRIVATE NOMINMAX _CRT_SECURE_NO_WARNINGS)
  endif()
  if(MSVC)
    # Since Visual Studio 2022, this floating-point model fuses no multiply with an add.
    target_compile_options(${target} PRIVATE /fp:precise /utf-8 /permissive- /Zc:preprocessor /bigobj)
    return()
  endif()
  # Without contraction, only the kernels' fast flavour fuses a multiply with an add.
  target_compile_options(${target} PRIVATE
    -ffp-contract=off -fno-math-errno -fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=
    -Wall -Wextra -Wpedantic -Wold-style-cast -Wno-missing-field-initializers -Wno-overlength-strings)
  # The linker may take an inline function from any file of a program, whatever flags compiled it.
  # So Sinew calls none that does arithmetic: tools/check-determinism holds it to that.
  if(NOT EMSCRIPTEN)
    target_compile_definitions(${target} PRIVATE GLM_FORCE_INLINE)
  endif()
  string(TOUPPER "CMAKE_CXX_FLAGS_${CMAKE_BUILD_TYPE}" type_flags)
  if(NOT CMAKE_CONFIGURATION_TYPES AND NOT "${CMAKE_CXX_FLAGS} ${${type_flags}}" MATCHES "-O|-fsyntax-only")
    target_compile_options(${target} PRIVATE -O1)
  endif()
  if(MINGW)
    # GCC does not align the stack for AVX on Windows.
    target_compile_options(${target} PRIVATE -Wa,-mbig-obj,-muse-unaligned-vector-move)
  endif()
  if(NOT CMAKE_UNITY_BUILD)
    target_compile_options(${target} PRIVATE -Wshadow)
  elseif(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # What one file of a unit declares is nothing to the next.
    target_compile_options(${target} PRIVATE -Wshadow=local)
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # Clang does not carry a namespace's visibility from a declaration to its definition, so there
    # this would hide the public API too.
    set_target_properties(${target} PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
    # Where GCC 12 pairs up scalars, it drops the rounding of a double to a float and back.
    target_compile_options(${target} PRIVATE -fno-tree-slp-vectorize)
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # GCC 12 finds overlaps that are not there in its own std::string.
    target_compile_options(${target} PRIVATE -Wno-restrict)
  endif()
endfunction()

# The library sinew::NAME of the present `part`, from the sources in src/NAME or src/FOLDER. USES lists
# the other libraries that it may include from; tools/check-layers holds it to that.
function(sinew_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "FOLDER" "SOURCES;USES;PUBLIC;PRIVATE")
  if(NOT arg_FOLDER)
    set(arg_FOLDER ${name})
  endif()
  list(TRANSFORM arg_SOURCES PREPEND ${arg_FOLDER}/)
  add_library(sinew_${name} STATIC ${arg_SOURCES})
  add_library(sinew::${name} ALIAS sinew_${name})
  sinew_configure(sinew_${name})
  target_include_directories(sinew_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  set_property(GLOBAL APPEND PROPERTY sinew_${part}_folders ${arg_FOLDER})
  set_property(GLOBAL APPEND PROPERTY sinew_${part}_targets sinew_${name})
  set_target_properties(sinew_${name} PROPERTIES EXPORT_NAME ${name})
  if(UNIX AND NOT EMSCRIPTEN)
    # For shared libraries, ours and the user's, and as quick as without.
    set_target_properties(sinew_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    target_compile_options(sinew_${name} PRIVATE -fno-semantic-interposition)
  endif()
  if(NOT PROJECT_IS_TOP_LEVEL)
    set_target_properties(sinew_${name} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()

  set(allowed ${arg_FOLDER})
  foreach(used IN LISTS arg_USES)
    target_link_libraries(sinew_${name} PUBLIC sinew::${used})
    get_target_property(inherited sinew_${used} SINEW_FOLDERS)
    list(APPEND allowed ${inherited})
  endforeach()
  list(REMOVE_DUPLICATES allowed)
  set_target_properties(sinew_${name} PROPERTIES SINEW_FOLDERS "${allowed}")
  list(JOIN allowed " " allowed)
  file(WRITE ${PROJECT_BINARY_DIR}/layers/${arg_FOLDER} "${allowed}\n")

  target_link_libraries(sinew_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()

# Lets TARGET's sources write `#include "FILE.inc"` for a string literal of each FILE's text.
function(sinew_embed_text target)
  foreach(file IN LISTS ARGN)
    file(READ ${file} text)
    file(CONFIGURE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/embedded/${file}.inc
      CONTENT "R\"embedded(@text@)embedded\"\n" @ONLY)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  endforeach()
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)
endfunction()

# Sets OUT to the bytes of FILE as a list of characters. MSVC refuses a string literal of over 64 kB.
function(sinew_read_bytes file out)
  file(READ ${file} hex HEX)
  string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${hex}")
  set(${out} "${bytes}" PARENT_SCOPE)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
endfunction()

function(sinew_embed target name content)
  file(CONFIGURE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/embedded/${name} CONTENT "@content@\n" @ONLY)
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)
endfunction()

# Lets TARGET's sources write `#include "NAME"` to define `embedded`, an array of FILE's bytes.
function(sinew_embed_bytes target file name)
  sinew_read_bytes(${file} bytes)
  sinew_embed(${target} ${name} "static const char embedded[]{${bytes}};  // NOLINT(modernize-avoid-c-arrays)\n")
endfunction()

# Lets TARGET's sources write `#include "NAME"` to define `embedded`, an array of TYPE with a
# `{"folder", "path", bytes}` for each file in each folder of ROOT.
function(sinew_embed_folders target root type name)
  file(GLOB_RECURSE files RELATIVE ${root} CONFIGURE_DEPENDS ${root}/*/*)
  foreach(file IN LISTS files)
    sinew_read_bytes(${root}/${file} bytes)
    if(EMSCRIPTEN AND file MATCHES "[.]jpg$")
      # A page fetches these when it needs them. One zero stands for each.
      set(bytes 0)
    endif()
    string(MAKE_C_IDENTIFIER ${file} array)
    string(APPEND arrays "static const char ${array}[]{${bytes}};  // NOLINT(modernize-avoid-c-arrays)\n")
    string(REGEX MATCH "^([^/]+)/(.*)" parts ${file})
    string(APPEND entries "{\"${CMAKE_MATCH_1}\", \"${CMAKE_MATCH_2}\", {${array}, sizeof ${array}}},\n")
  endforeach()
  sinew_embed(${target} ${name} "${arrays}static const ${type} embedded[]{  // NOLINT(modernize-avoid-c-arrays)\n${entries}};")
endfunction()
