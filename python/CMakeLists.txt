# The Python package: its sources, the C headers that it reads its declarations from, libsinew and
# the program. In a build folder they are links, and `pip` installs them into a wheel.
set(package ${PROJECT_BINARY_DIR}/python/sinew)
if(UNIX AND NOT SKBUILD)
  file(MAKE_DIRECTORY ${package}/native)
  file(GLOB sources CONFIGURE_DEPENDS sinew/*.py sinew/py.typed)
  foreach(source IN LISTS sources)
    cmake_path(GET source FILENAME name)
    file(CREATE_LINK ${source} ${package}/${name} SYMBOLIC)
  endforeach()
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include/sinew/c ${package}/native/c SYMBOLIC)
  foreach(name sinew libsinew${CMAKE_SHARED_LIBRARY_SUFFIX})
    file(CREATE_LINK ../../../${name} ${package}/native/${name} SYMBOLIC)
  endforeach()
endif()
if(NOT SKBUILD)
  return()
endif()

# A wheel can hold no links, so the library has one name.
set_property(TARGET sinew_c PROPERTY VERSION)
set_property(TARGET sinew_c PROPERTY SOVERSION)
if(sinew_on_linux)
  # Unlike a RUNPATH, an RPATH also finds what the bundled libraries need.
  set_target_properties(sinew sinew_c PROPERTIES INSTALL_RPATH $ORIGIN)
  target_link_options(sinew PRIVATE LINKER:--disable-new-dtags)
  target_link_options(sinew_c PRIVATE LINKER:--disable-new-dtags)
endif()
install(TARGETS sinew sinew_c RUNTIME_DEPENDENCY_SET bundled
  RUNTIME DESTINATION sinew/native LIBRARY DESTINATION sinew/native)
install(RUNTIME_DEPENDENCY_SET bundled DESTINATION sinew/native
  PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|pthread|rt|gcc_s|stdc[+][+])[.]so" "^(api|ext)-ms-"
  POST_EXCLUDE_REGEXES "[Ss]ystem32")
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/sinew/c DESTINATION sinew/native)
