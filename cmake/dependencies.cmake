# All come from the system; tools/install-packages lists them by their Debian names.
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(glfw3 REQUIRED)
find_package(glm REQUIRED)
find_package(hwy REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(TinyGLTF REQUIRED)
find_package(tomlplusplus REQUIRED)
pkg_check_modules(gles REQUIRED IMPORTED_TARGET egl glesv2)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
find_file(SINEW_FONT OpenSans-Semibold.ttf PATHS /usr/share/fonts/truetype/open-sans REQUIRED
  DOC "The TrueType font that is built in for on-screen text")
