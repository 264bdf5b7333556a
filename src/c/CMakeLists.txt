set(sources
  actor.cpp animator.cpp boundary.cpp character.cpp crowd.cpp description.cpp hero.cpp library.cpp load.cpp
  locomotion.cpp looks.cpp matching.cpp ragdoll.cpp recompiler.cpp rig.cpp sample.cpp solids.cpp status.cpp)
if(EMSCRIPTEN)
  # What three.js stands on. It has no use for scenes or pictures.
  add_library(sinew_c OBJECT ${sources})
  sinew_configure(sinew_c)
  target_compile_options(sinew_c PRIVATE ${sinew_quick_code})
  target_link_libraries(sinew_c PUBLIC sinew::formats fmt::fmt)
  return()
endif()

# libsinew.so: the C API, and with it all of the C++ one.
add_library(sinew_c SHARED ${sources} library_state.cpp world.cpp)
add_library(sinew::c ALIAS sinew_c)
sinew_configure(sinew_c)
# A project in C alone can link it.
set_target_properties(sinew_c PROPERTIES INTERFACE_COMPILE_FEATURES ""
  EXPORT_NAME c OUTPUT_NAME sinew VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(MSVC)
  # The program's own files would have the same names.
  set_target_properties(sinew_c PROPERTIES OUTPUT_NAME libsinew)
endif()
if(NOT PROJECT_IS_TOP_LEVEL)
  set_target_properties(sinew_c PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
target_include_directories(sinew_c PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(sinew_c PRIVATE sinew::scene fmt::fmt)
target_compile_definitions(sinew_c PRIVATE SINEW_BUILDING_DLL)
if(TARGET sinew_renderer AND sinew_on_linux)
  target_sources(sinew_c PRIVATE picture.cpp)
  target_link_libraries(sinew_c PRIVATE sinew::renderer)
else()
  target_sources(sinew_c PRIVATE no_picture.cpp)
endif()

get_target_property(folders sinew_scene SINEW_FOLDERS)
list(TRANSFORM folders REPLACE ^actor$ pipeline)
list(TRANSFORM folders PREPEND sinew_)
list(JOIN folders "," folders)
set_target_properties(sinew_c PROPERTIES LINK_LIBRARY_OVERRIDE "WHOLE_ARCHIVE,${folders}")
if(sinew_on_linux)
  target_link_options(sinew_c PRIVATE
    LINKER:-Bsymbolic-functions LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/libsinew.map)
endif()
