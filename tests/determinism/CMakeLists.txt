add_executable(sinew-checksums main.cpp)
sinew_configure(sinew-checksums)
target_link_libraries(sinew-checksums PRIVATE sinew::scene)

# The same, as the most careless host would build it.
add_executable(sinew-checksums-fast-math main.cpp careless_host.cpp)
target_compile_options(sinew-checksums-fast-math PRIVATE -O2 -fno-inline -ffast-math -ffp-contract=fast)
target_link_options(sinew-checksums-fast-math PRIVATE -ffast-math)
target_link_libraries(sinew-checksums-fast-math PRIVATE sinew::scene)

set_target_properties(sinew-checksums sinew-checksums-fast-math PROPERTIES
  UNITY_BUILD OFF RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
