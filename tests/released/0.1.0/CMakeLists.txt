# Programs written against Sinew 0.1.0, which find an installed Sinew as a user's project would.
cmake_minimum_required(VERSION 3.25)
project(sinew_released C CXX)

find_package(sinew REQUIRED)
add_subdirectory(examples)

add_executable(cpp_api api/main.cpp api/assets.cpp api/constraints.cpp api/motion.cpp
  api/runtime.cpp api/scene.cpp)
target_link_libraries(cpp_api PRIVATE sinew::math sinew::runtime sinew::motion sinew::constraints
  sinew::physics sinew::asset sinew::mannequin sinew::formats sinew::scene sinew::render)
target_compile_options(cpp_api PRIVATE -ffp-contract=off)
set_target_properties(cpp_api PROPERTIES UNITY_BUILD ON)

# It includes the header of its own release, so it tests the library's binary interface.
add_executable(c_api api/c_api.c)
target_link_libraries(c_api PRIVATE sinew::c m)
