find_package(benchmark REQUIRED)

add_executable(sinew-bench
  actors.cpp characters.cpp clips.cpp crowds.cpp drawing.cpp features.cpp files.cpp locomotion.cpp
  main.cpp matching.cpp posing.cpp ragdolls.cpp ramblers.cpp retargeting.cpp scenes.cpp timing.cpp
  workload.cpp)
sinew_configure(sinew-bench)
target_link_libraries(sinew-bench PRIVATE
  sinew::render benchmark::benchmark CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json
  PkgConfig::epoxy TBB::tbb)
set_target_properties(sinew-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

find_package(assimp QUIET)
if(assimp_FOUND)
  target_link_libraries(sinew-bench PRIVATE assimp::assimp)
  set_source_files_properties(files.cpp PROPERTIES COMPILE_DEFINITIONS SINEW_ASSIMP)
endif()

if(SINEW_OZZ_ROOT)
  # The root may be an install prefix, or a checkout with its build folder inside or beside it.
  set(roots ${SINEW_OZZ_ROOT} ${SINEW_OZZ_ROOT}/build ${SINEW_OZZ_ROOT}/..)
  find_path(ozz_include ozz/animation/runtime/animation.h
    PATHS ${roots} PATH_SUFFIXES include NO_DEFAULT_PATH NO_CACHE REQUIRED)
  foreach(part animation_offline animation geometry base)
    find_library(ozz_${part}_file NAMES ozz_${part}_r ozz_${part} PATHS ${roots}
      PATH_SUFFIXES lib src/animation/offline src/animation/runtime src/geometry/runtime src/base
      NO_DEFAULT_PATH NO_CACHE REQUIRED)
    target_link_libraries(sinew-bench PRIVATE ${ozz_${part}_file})
  endforeach()
  target_include_directories(sinew-bench SYSTEM PRIVATE ${ozz_include})
  target_sources(sinew-bench PRIVATE ozz.cpp)
  # ozz's matrix product is inline, so this file needs the instructions that ozz was built with.
  set_source_files_properties(ozz.cpp PROPERTIES COMPILE_OPTIONS "-mavx2;-mfma;-ffp-contract=fast;-Wno-ignored-attributes")
else()
  target_sources(sinew-bench PRIVATE no_ozz.cpp)
endif()

if(SINEW_ACL_ROOT)
  # The root may be a checkout of ACL, with RTM as its submodule or beside it, or an install prefix.
  set(roots ${SINEW_ACL_ROOT} ${SINEW_ACL_ROOT}/external/rtm ${SINEW_ACL_ROOT}/../rtm
    ${SINEW_ACL_ROOT}/acl ${SINEW_ACL_ROOT}/rtm)
  foreach(header acl/compression/compress.h rtm/qvvf.h)
    unset(folder)
    find_path(folder ${header} PATHS ${roots} PATH_SUFFIXES includes include
      NO_DEFAULT_PATH NO_CACHE REQUIRED)
    target_include_directories(sinew-bench SYSTEM PRIVATE ${folder})
  endforeach()
  target_sources(sinew-bench PRIVATE acl.cpp)
  set_source_files_properties(acl.cpp PROPERTIES COMPILE_OPTIONS "-mavx2;-mfma;-mbmi;-mpopcnt")
else()
  target_sources(sinew-bench PRIVATE no_acl.cpp)
endif()

if(SINEW_MATCHING_ROOT)
  # The root is a checkout of orangeduck/Motion-Matching, whose search is in a header.
  target_sources(sinew-bench PRIVATE matching_peer.cpp)
  set_source_files_properties(matching_peer.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
    COMPILE_OPTIONS "-isystem;${SINEW_MATCHING_ROOT};-O3;-march=native;-ffast-math;-ffp-contract=fast;-DNDEBUG")
else()
  target_sources(sinew-bench PRIVATE no_matching_peer.cpp)
endif()

find_package(Jolt QUIET HINTS ${PROJECT_SOURCE_DIR}/build/conda)
if(Jolt_FOUND)
  # A library of its own keeps Jolt's instruction set and definitions from the other cases.
  add_library(bench-jolt STATIC jolt.cpp)
  sinew_configure(bench-jolt)
  target_link_libraries(bench-jolt PRIVATE sinew::formats Jolt::Jolt)
  # Jolt is built with no RTTI, which UBSan would look for.
  target_compile_options(bench-jolt PRIVATE -fno-sanitize=vptr)
  # Its package asks for a profiler and a debug renderer that a Distribution build of it lacks.
  get_target_property(configurations Jolt::Jolt IMPORTED_CONFIGURATIONS)
  if(configurations STREQUAL DISTRIBUTION)
    target_compile_options(bench-jolt PRIVATE -DNDEBUG -UJPH_PROFILE_ENABLED -UJPH_DEBUG_RENDERER)
  endif()
  target_link_libraries(sinew-bench PRIVATE bench-jolt)
else()
  target_sources(sinew-bench PRIVATE no_jolt.cpp)
endif()

add_test(NAME bench_runs COMMAND sinew-bench single actor_ik ragdoll_100 crowd_1000 --repetitions 1 --json)
set_tests_properties(bench_runs PROPERTIES PASS_REGULAR_EXPRESSION "crowd_1000.*\"sinew_ns\": [0-9]")
