add_executable(sinew-painter brush.cpp main.cpp subjects.cpp)
sinew_configure(sinew-painter)
target_link_libraries(sinew-painter PRIVATE sinew::math PkgConfig::stb)
set_target_properties(sinew-painter PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
