find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

add_library(sinew_test_support STATIC
  support/allocations.cpp support/property.cpp support/rigs.cpp support/scalar.cpp)
sinew_configure(sinew_test_support)
target_compile_options(sinew_test_support PRIVATE -O1)
# Inlined into their callers, its new and delete look to GCC like a mismatch.
set_source_files_properties(support/allocations.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(sinew_test_support
  PUBLIC sinew_test_folder sinew::runtime fmt::fmt GTest::gtest_main PRIVATE rapidcheck)

add_library(sinew_test_remodel STATIC support/remodel.cpp)
sinew_configure(sinew_test_remodel)
target_compile_options(sinew_test_remodel PRIVATE -O1)
target_link_libraries(sinew_test_remodel PUBLIC sinew_test_support sinew::mannequin)

add_library(sinew_test_walking STATIC support/walking.cpp)
sinew_configure(sinew_test_walking)
target_link_libraries(sinew_test_walking PUBLIC sinew_test_support sinew::actor)

# One program for each folder of src, linked with no more than that folder may use.
function(sinew_tests folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
  list(TRANSFORM arg_SOURCES PREPEND ${folder}/)
  add_executable(${folder}_tests ${arg_SOURCES})
  sinew_configure(${folder}_tests)
  # The time goes in the libraries, and optimizing the tests would take longer than running them.
  target_compile_options(${folder}_tests PRIVATE -O0)
  target_link_libraries(${folder}_tests PRIVATE sinew_test_support ${arg_LINK})
  add_test(NAME ${folder} COMMAND ${folder}_tests --gtest_brief=1)
endfunction()

sinew_tests(math SOURCES math_test.cpp)
sinew_tests(runtime SOURCES archive_test.cpp clip_test.cpp kernels_test.cpp warnings_test.cpp)
sinew_tests(motion
  SOURCES animator_test.cpp contacts_test.cpp control_test.cpp crowd_test.cpp editing_test.cpp
          player_test.cpp
  LINK sinew::mannequin sinew::motion)
sinew_tests(constraints SOURCES constraints_test.cpp plain_test.cpp springs_test.cpp LINK sinew::constraints)
sinew_tests(physics SOURCES body_test.cpp colliders_test.cpp hanging_test.cpp LINK sinew::physics)
sinew_tests(actor
  SOURCES actor_test.cpp batch_test.cpp levels_test.cpp pipeline_test.cpp
  LINK sinew::mannequin)
sinew_tests(locomotion
  SOURCES actions_test.cpp aiming_test.cpp creature_test.cpp feature_index_test.cpp gaits_test.cpp
          grounding_test.cpp hero_soak_test.cpp locomotion_test.cpp matching_test.cpp moving_ground_test.cpp
          others_test.cpp real_test.cpp stances_test.cpp takes_test.cpp
  LINK sinew::formats sinew_test_walking)
target_compile_definitions(locomotion_tests PRIVATE SINEW_SOURCE="${PROJECT_SOURCE_DIR}")
sinew_tests(ragdoll SOURCES falls_test.cpp ragdoll_test.cpp solver_test.cpp LINK sinew::formats sinew_test_walking)
target_compile_definitions(ragdoll_tests PRIVATE SINEW_SOURCE="${PROJECT_SOURCE_DIR}")
# It measures every joint of thousands of falls.
set_source_files_properties(ragdoll/falls_test.cpp PROPERTIES COMPILE_OPTIONS -O1 SKIP_UNITY_BUILD_INCLUSION ON)
sinew_tests(asset
  SOURCES bind_test.cpp compile_test.cpp creature_test.cpp disguise_test.cpp edit_test.cpp
          retarget_test.cpp rigs_test.cpp
  LINK sinew_test_remodel)
sinew_tests(mannequin SOURCES mannequin_test.cpp LINK sinew::mannequin)
sinew_tests(formats
  SOURCES avatar_test.cpp fbx_looks_test.cpp fbx_test.cpp gltf_looks_test.cpp gltf_test.cpp load_test.cpp
          memory_test.cpp mocap_test.cpp round_trip_test.cpp save_test.cpp series_test.cpp text_test.cpp
  LINK sinew_samples sinew_test_remodel)
target_compile_definitions(formats_tests PRIVATE SINEW_SOURCE="${PROJECT_SOURCE_DIR}")
sinew_tests(scene
  SOURCES arm_test.cpp crowd_test.cpp file_test.cpp film_test.cpp games_test.cpp hero_test.cpp
          host_test.cpp models_test.cpp playground_test.cpp snapshot_test.cpp soak_test.cpp stage_test.cpp world_test.cpp
  LINK sinew::scene)
target_compile_definitions(scene_tests PRIVATE SINEW_SOURCE="${PROJECT_SOURCE_DIR}")
sinew_tests(c SOURCES c_test.cpp phases_test.cpp LINK sinew::c)
sinew_tests(fuzz SOURCES fuzz_test.cpp LINK sinew_fuzz_targets)
sinew_tests(render SOURCES materials_test.cpp renderer_test.cpp LINK sinew::render)
sinew_tests(apps
  SOURCES commands_test.cpp export_test.cpp library_test.cpp limits_test.cpp matching_test.cpp
          outputs_test.cpp program.cpp rigs_test.cpp scenes_test.cpp show_test.cpp
  LINK sinew_show sinew_samples sinew_test_remodel nlohmann_json::nlohmann_json)
target_compile_definitions(apps_tests PRIVATE SINEW_PROGRAM="$<TARGET_FILE:sinew>" SINEW_SOURCE="${PROJECT_SOURCE_DIR}")
add_dependencies(apps_tests sinew)

foreach(path export/export export/documents export/leaks export/strict formats/corpus
        formats/meshopt formats/zips web/looks web/three web/three_in_node web/bundlers web/web web/work web/document web/keeping web/packs)
  cmake_path(GET path FILENAME name)
  add_test(NAME ${name} COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/${path}.test.js)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT SINEW=$<TARGET_FILE:sinew>)
endforeach()
foreach(name manual options package programs tools)
  add_test(NAME ${name} COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/outside/${name}_test.py)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT SINEW=$<TARGET_FILE:sinew>)
endforeach()
# Debian's Python has numpy.
foreach(name python objects hero cleaning datasets touch wheel)
  add_test(NAME ${name} COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/python/${name}_test.py)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT SINEW=$<TARGET_FILE:sinew> TIMEOUT 3600)
endforeach()
add_test(NAME released COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/released/released_test.py)
set_tests_properties(released PROPERTIES ENVIRONMENT SINEW=$<TARGET_FILE:sinew>)
# These load the shared library into a program of another build.
set_tests_properties(python objects hero cleaning datasets touch released PROPERTIES LABELS hosted)
# These need the browser build. The longest start first.
set_tests_properties(web work keeping packs manual package PROPERTIES LABELS outside COST 100)
set_tests_properties(bundlers document three three_in_node wheel PROPERTIES LABELS outside)
set_tests_properties(tools PROPERTIES LABELS outside RUN_SERIAL ON TIMEOUT 14400)

find_package(X11 REQUIRED)
add_executable(drop-files apps/drop_files.cpp)
sinew_configure(drop-files)
target_link_libraries(drop-files PRIVATE X11::X11)
add_test(NAME window
  COMMAND ${PROJECT_SOURCE_DIR}/tools/with-display
          ${CMAKE_CURRENT_SOURCE_DIR}/apps/window_test.sh $<TARGET_FILE:sinew>
          $<TARGET_FILE:drop-files>)
# Mesa's GLX driver leaks as it is unloaded.
set_tests_properties(window PROPERTIES TIMEOUT 300 ENVIRONMENT LSAN_OPTIONS=detect_leaks=0)
