cmake_minimum_required(VERSION 3.25)
project(sinew VERSION 0.1.0 LANGUAGES CXX DESCRIPTION "Real-time character animation")

option(SINEW_BUILD_TESTS "Build the tests, the examples and the benchmark" OFF)
set(SINEW_OZZ_ROOT "" CACHE PATH "An installed ozz-animation 0.16, for the benchmark to run too")

set(CMAKE_CXX_EXTENSIONS OFF)
include(cmake/dependencies.cmake)
include(cmake/targets.cmake)

add_subdirectory(src)
if(SINEW_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(examples)
  add_subdirectory(bench)
  add_subdirectory(tools/painter)
endif()
