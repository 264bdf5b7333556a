# The parts that Sinew is built and installed in, and those that each one needs. The installed package
# reads this file too.
set(sinew_all_parts runtime renderer cooked formats scene render commands apps)
set(sinew_renderer_needs runtime)
set(sinew_cooked_needs runtime)
set(sinew_formats_needs cooked)
set(sinew_scene_needs formats)
set(sinew_render_needs renderer scene)
set(sinew_commands_needs scene)
set(sinew_apps_needs commands render)

# The targets of other packages that each library part links.
set(sinew_runtime_links glm::glm hwy::hwy)
set(sinew_renderer_links fmt::fmt PkgConfig::epoxy PkgConfig::stb sinew_utf8cpp)
set(sinew_cooked_links PkgConfig::stb PkgConfig::webp)
set(sinew_formats_links fmt::fmt meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json
  TinyGLTF::TinyGLTF tinyobjloader::tinyobjloader tomlplusplus::tomlplusplus PkgConfig::deflate
  PkgConfig::zip PkgConfig::utf8proc FastFloat::fast_float sinew_utf8cpp)

# Sets OUT to the parts that follow it, with all that they need, in the order above.
function(sinew_with_needs out)
  set(wanted ${ARGN})
  set(parts "")
  list(REVERSE sinew_all_parts)
  foreach(part IN LISTS sinew_all_parts)
    if(part IN_LIST wanted)
      list(PREPEND parts ${part})
      list(APPEND wanted ${sinew_${part}_needs})
    endif()
  endforeach()
  set(${out} ${parts} PARENT_SCOPE)
endfunction()

# Debian compiles stb into a library. Elsewhere there are only its headers, which Sinew then compiles.
macro(sinew_find_stb need)
  pkg_check_modules(stb QUIET IMPORTED_TARGET stb)
  if(NOT TARGET PkgConfig::stb)
    find_path(SINEW_STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb)
    if(SINEW_STB_INCLUDE_DIR)
      add_library(PkgConfig::stb INTERFACE IMPORTED)
      target_include_directories(PkgConfig::stb INTERFACE ${SINEW_STB_INCLUDE_DIR})
    elseif("${need}" STREQUAL "REQUIRED")
      message(FATAL_ERROR "stb was not found")
    endif()
  endif()
endmacro()

# utfcpp's target has had three names, so Sinew makes its own.
macro(sinew_find_utf8cpp)
  find_path(SINEW_UTF8_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp)
  if(SINEW_UTF8_INCLUDE_DIR AND NOT TARGET sinew_utf8cpp)
    add_library(sinew_utf8cpp INTERFACE IMPORTED)
    target_include_directories(sinew_utf8cpp INTERFACE ${SINEW_UTF8_INCLUDE_DIR})
  endif()
endmacro()

# All come from the system; tools/install-packages lists them by their Debian names. NEED is
# REQUIRED or QUIET.
macro(sinew_find_dependencies part need)
  if("${part}" STREQUAL "runtime")
    find_package(glm ${need})
    find_package(hwy ${need})
  elseif("${part}" STREQUAL "renderer")
    find_package(fmt ${need})
    find_package(PkgConfig ${need})
    pkg_check_modules(epoxy ${need} IMPORTED_TARGET epoxy)
    # For hosts that call OpenGL ES themselves.
    pkg_check_modules(gles QUIET IMPORTED_TARGET egl glesv2)
    sinew_find_stb(${need})
    sinew_find_utf8cpp()
  elseif("${part}" STREQUAL "cooked")
    find_package(PkgConfig ${need})
    sinew_find_stb(${need})
    pkg_check_modules(webp ${need} IMPORTED_TARGET libwebp)
  elseif("${part}" STREQUAL "formats")
    find_package(fmt ${need})
    find_package(meshoptimizer ${need})
    find_package(nlohmann_json ${need})
    find_package(TinyGLTF QUIET)
    if(TARGET tinygltf::tinygltf AND NOT TARGET TinyGLTF::TinyGLTF)
      # This is its name in later versions.
      add_library(TinyGLTF::TinyGLTF INTERFACE IMPORTED)
      target_link_libraries(TinyGLTF::TinyGLTF INTERFACE tinygltf::tinygltf)
    elseif(NOT TARGET TinyGLTF::TinyGLTF)
      # vcpkg has only its header.
      find_path(SINEW_TINYGLTF_INCLUDE_DIR tiny_gltf.h)
      if(SINEW_TINYGLTF_INCLUDE_DIR)
        add_library(TinyGLTF::TinyGLTF INTERFACE IMPORTED)
        target_include_directories(TinyGLTF::TinyGLTF INTERFACE ${SINEW_TINYGLTF_INCLUDE_DIR})
      endif()
    endif()
    find_package(tinyobjloader ${need})
    find_package(tomlplusplus ${need})
    pkg_check_modules(deflate ${need} IMPORTED_TARGET libdeflate)
    pkg_check_modules(zip ${need} IMPORTED_TARGET libzip)
    pkg_check_modules(utf8proc ${need} IMPORTED_TARGET libutf8proc)
    find_package(FastFloat ${need})
    sinew_find_utf8cpp()
    # Without Draco, a file that needs it is refused. Its own package files have wrong paths in some
    # distributions.
    find_library(SINEW_DRACO_LIBRARY draco)
    find_path(SINEW_DRACO_INCLUDE_DIR draco/compression/decode.h)
    if(SINEW_DRACO_LIBRARY AND SINEW_DRACO_INCLUDE_DIR AND stb_FOUND AND TinyGLTF_FOUND AND NOT TARGET sinew_draco)
      add_library(sinew_draco UNKNOWN IMPORTED)
      set_target_properties(sinew_draco PROPERTIES IMPORTED_LOCATION ${SINEW_DRACO_LIBRARY}
        INTERFACE_INCLUDE_DIRECTORIES ${SINEW_DRACO_INCLUDE_DIR})
      # Draco exports an older stb and tinygltf of its own, which must come after the real ones.
      # CMake keeps such an order only between targets.
      add_library(sinew_stb UNKNOWN IMPORTED)
      set_target_properties(sinew_stb PROPERTIES IMPORTED_LOCATION ${pkgcfg_lib_stb_stb})
      set_property(TARGET PkgConfig::stb PROPERTY INTERFACE_LINK_LIBRARIES sinew_stb)
      set_property(TARGET sinew_stb TinyGLTF::TinyGLTF APPEND PROPERTY INTERFACE_LINK_LIBRARIES sinew_draco)
    endif()
  elseif("${part}" STREQUAL "commands")
    find_package(CLI11 ${need})
    find_package(TBB ${need})
  elseif("${part}" STREQUAL "apps")
    find_package(glfw3 ${need})
    pkg_check_modules(imgui QUIET IMPORTED_TARGET imgui)
    if(NOT TARGET PkgConfig::imgui)
      # conda-forge has only a CMake package, which asks for the headers of every backend.
      find_library(SINEW_IMGUI_LIBRARY imgui REQUIRED)
      find_path(SINEW_IMGUI_INCLUDE_DIR imgui.h PATH_SUFFIXES imgui REQUIRED)
      add_library(PkgConfig::imgui UNKNOWN IMPORTED)
      set_target_properties(PkgConfig::imgui PROPERTIES IMPORTED_LOCATION ${SINEW_IMGUI_LIBRARY}
        INTERFACE_INCLUDE_DIRECTORIES ${SINEW_IMGUI_INCLUDE_DIR})
    endif()
  endif()
endmacro()
