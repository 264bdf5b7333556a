add_executable(sinew-checksums main.cpp)
sinew_configure(sinew-checksums)
target_link_libraries(sinew-checksums PRIVATE sinew::scene)
set_target_properties(sinew-checksums PROPERTIES UNITY_BUILD OFF RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
