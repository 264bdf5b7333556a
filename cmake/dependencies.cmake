# All come from the system; tools/install-packages lists them by their Debian names.
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(glfw3 REQUIRED)
find_package(glm REQUIRED)
find_package(hwy REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(TinyGLTF REQUIRED)
find_package(tinyobjloader REQUIRED)
find_package(tomlplusplus REQUIRED)
pkg_check_modules(deflate REQUIRED IMPORTED_TARGET libdeflate)
# Without it, a file that needs it is refused.
pkg_check_modules(draco IMPORTED_TARGET draco)
pkg_check_modules(gles REQUIRED IMPORTED_TARGET egl glesv2)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
if(draco_FOUND)
  # Draco exports an older stb of its own, which must not be the first that the linker finds.
  target_link_libraries(PkgConfig::stb INTERFACE PkgConfig::draco)
endif()
find_file(SINEW_FONT OpenSans-Semibold.ttf PATHS /usr/share/fonts/truetype/open-sans REQUIRED
  DOC "The TrueType font that is built in for on-screen text")
