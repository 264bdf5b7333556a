add_library(sinew_test_folder STATIC ../support/folder.cpp)
sinew_configure(sinew_test_folder)
target_include_directories(sinew_test_folder PUBLIC ..)

add_library(sinew_samples STATIC
  ../formats/fbx_samples.cpp ../formats/gltf_samples.cpp ../formats/text_samples.cpp)
sinew_configure(sinew_samples)
target_compile_options(sinew_samples PRIVATE -O0)
target_link_libraries(sinew_samples PUBLIC sinew_test_folder sinew::formats fmt::fmt PkgConfig::stb)

add_library(sinew_fuzz_targets STATIC targets.cpp)
sinew_configure(sinew_fuzz_targets)
target_compile_definitions(sinew_fuzz_targets PUBLIC SINEW_SOURCE="${PROJECT_SOURCE_DIR}")
target_link_libraries(sinew_fuzz_targets PUBLIC sinew_samples sinew::scene)

if(SINEW_BUILD_FUZZER)
  add_executable(sinew-fuzz main.cpp)
  target_link_options(sinew-fuzz PRIVATE -fsanitize=fuzzer)
else()
  # Only so that the warnings and the linter see it.
  add_library(sinew-fuzz OBJECT main.cpp)
endif()
sinew_configure(sinew-fuzz)
target_link_libraries(sinew-fuzz PRIVATE sinew_fuzz_targets)
