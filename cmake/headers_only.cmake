# The dependencies of a build for another machine. Only headers can be had from this one, and its
# include folder would hide the compiler's own, so a folder of links holds just those that are wanted.
# meshoptimizer, libwebp, libzip, utf8proc and Draco are packaged only as native libraries, and are left out.
# The page brings its own meshoptimizer, and the browser decodes WebP.
set(links ${PROJECT_BINARY_DIR}/links)
file(MAKE_DIRECTORY ${links})
foreach(name CLI epoxy fast_float fmt glm hwy nlohmann stb tiny_gltf.h tiny_obj_loader.h toml++ utf8cpp xxhash.h)
  find_file(found ${name} PATHS /usr/include NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH NO_CACHE REQUIRED)
  file(CREATE_LINK ${found} ${links}/${name} SYMBOLIC)
  unset(found)
endforeach()
include_directories(SYSTEM ${links} ${links}/stb ${links}/utf8cpp)

foreach(target CLI11::CLI11 TBB::tbb fmt::fmt glm::glm hwy::hwy nlohmann_json::nlohmann_json PkgConfig::deflate
        PkgConfig::epoxy PkgConfig::stb TinyGLTF::TinyGLTF tinyobjloader::tinyobjloader
        tomlplusplus::tomlplusplus FastFloat::fast_float sinew_utf8cpp)
  add_library(${target} INTERFACE IMPORTED)
endforeach()

add_compile_definitions(FMT_HEADER_ONLY SINEW_HEADERS_ONLY)
