# The dependencies of the browser build. Only headers can be had from the system, and its include
# folder would hide Emscripten's own, so a folder of links holds just the ones that are wanted.
# meshoptimizer and Draco are packaged only as native libraries, and are left out.
set(links ${PROJECT_BINARY_DIR}/links)
file(MAKE_DIRECTORY ${links})
foreach(name fmt glm hwy nlohmann stb tiny_gltf.h tiny_obj_loader.h toml++)
  find_file(found ${name} PATHS /usr/include NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH NO_CACHE REQUIRED)
  file(CREATE_LINK ${found} ${links}/${name} SYMBOLIC)
  unset(found)
endforeach()
include_directories(SYSTEM ${links} ${links}/stb)

foreach(target fmt::fmt glm::glm hwy::hwy nlohmann_json::nlohmann_json PkgConfig::deflate
        PkgConfig::gles PkgConfig::stb TinyGLTF::TinyGLTF tinyobjloader::tinyobjloader
        tomlplusplus::tomlplusplus)
  add_library(${target} INTERFACE IMPORTED)
endforeach()

add_compile_definitions(FMT_HEADER_ONLY)
# Clang 14's own vectorizing gives wrong results on WebAssembly. The kernels do not need it.
add_compile_options(-msimd128 -fwasm-exceptions -fno-vectorize -fno-slp-vectorize)
add_link_options(-msimd128 -fwasm-exceptions --no-entry
  -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web -sALLOW_MEMORY_GROWTH -sABORTING_MALLOC=0)
# Only Debian's own Node.js looks there for what Debian's Emscripten needs.
set(CMAKE_CXX_LINKER_LAUNCHER ${CMAKE_COMMAND} -E env NODE_PATH=/usr/share/nodejs)
