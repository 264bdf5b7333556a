# Starts a part, or ends the file if it is not wanted.
macro(sinew_part name)
  if(NOT ${name} IN_LIST sinew_parts)
    return()
  endif()
  set(part ${name})
endmacro()

sinew_part(runtime)

sinew_library(math
  SOURCES curve.cpp float_mode.cpp repeatable.cpp rotation.cpp transform.cpp world_space.cpp
  PUBLIC glm::glm)

sinew_library(runtime
  SOURCES archive.cpp avatar.cpp batch.cpp bit_fields.cpp cached.cpp character.cpp check_character.cpp
          clip.cpp clip_data.cpp humanoid.cpp kernels/kernels.cpp make_character.cpp material.cpp
          measure.cpp memory.cpp mix.cpp model.cpp order.cpp pose.cpp pose_group.cpp posing.cpp quantize.cpp
          reach.cpp scratch.cpp simd.cpp skeleton.cpp skin_plan.cpp skinning.cpp sort.cpp suggest.cpp
          version.cpp warnings.cpp
  USES math
  PRIVATE hwy::hwy)
if(NOT EMSCRIPTEN AND NOT SINEW_HEADERS_ONLY)
  find_path(SINEW_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
  target_include_directories(sinew_runtime SYSTEM PRIVATE ${SINEW_XXHASH_INCLUDE_DIR})
endif()

set_source_files_properties(runtime/version.cpp PROPERTIES
  COMPILE_DEFINITIONS SINEW_VERSION="${PROJECT_VERSION}")
# Highway includes these files again for each instruction set.
set(highway_sources runtime/kernels/kernels.cpp constraints/vector_solvers.cpp actor/ragdoll/vector_solver.cpp)
set_source_files_properties(${highway_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64 AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # Highway asks for this with an attribute, which GCC does not give to implicit constructors. No such
  # instruction is used.
  set_source_files_properties(${highway_sources} PROPERTIES COMPILE_OPTIONS -march=armv8-a+crypto)
endif()

sinew_library(motion
  SOURCES animator.cpp channel.cpp clip_keys.cpp contact_detector.cpp contacts.cpp crowd.cpp
          crowd_pose.cpp crowd_rig.cpp edit.cpp guides.cpp marks.cpp mirror.cpp model_space.cpp player.cpp
          playlist.cpp pose_recipe.cpp prepared_clip.cpp repertoire.cpp root_motion.cpp small_joints.cpp
  USES runtime)

sinew_library(constraints
  SOURCES order.cpp poser.cpp rod.cpp surface.cpp vector_solvers.cpp
  USES runtime
  PRIVATE hwy::hwy)

sinew_library(physics
  SOURCES body.cpp box_tree.cpp cast_tree.cpp casts.cpp colliders.cpp collision.cpp mover.cpp
          moving_colliders.cpp spring.cpp sweep.cpp ragdoll/contacts.cpp ragdoll/rig.cpp ragdoll/step.cpp
  USES math)

sinew_library(pipeline FOLDER actor
  SOURCES actor.cpp actor_group.cpp actor_pose.cpp batch.cpp choose_levels.cpp description.cpp levels.cpp
          prop.cpp resolve_constraints.cpp solvers.cpp stages.cpp
          ragdoll/anatomy.cpp ragdoll/capsules.cpp ragdoll/data.cpp ragdoll/fall.cpp ragdoll/fit.cpp
          ragdoll/flinch.cpp ragdoll/get_up.cpp ragdoll/get_up_clips.cpp ragdoll/orders.cpp
          ragdoll/posing.cpp ragdoll/stage.cpp ragdoll/vector_solver.cpp
  USES constraints motion physics
  PRIVATE hwy::hwy)

sinew_library(locomotion
  SOURCES batch.cpp capsule.cpp description.cpp events.cpp fallen.cpp ground_walkers.cpp jump.cpp
          keep_apart.cpp kit.cpp locomotion.cpp moving_ground.cpp remote.cpp settings.cpp stance_change.cpp step.cpp
          gaits/blend.cpp gaits/gait.cpp gaits/transition_clip.cpp gaits/transitions.cpp
          grounding/foot.cpp grounding/grounding.cpp grounding/standalone.cpp grounding/terrain.cpp
          matching/coverage.cpp matching/cycles.cpp matching/database.cpp matching/feature_index.cpp
          matching/matcher.cpp matching/take_track.cpp matching/usable.cpp
          roles/body.cpp roles/clip_study.cpp roles/creature.cpp roles/roles.cpp roles/stances.cpp
          roles/takes.cpp steering/steering.cpp steering/stop_at.cpp
          warping/action.cpp warping/ledge.cpp warping/traversal.cpp warping/warp_plan.cpp warping/warp_pose.cpp
  USES pipeline)

# Actors, and those that walk.
add_library(sinew_actor INTERFACE)
add_library(sinew::actor ALIAS sinew_actor)
set_target_properties(sinew_actor PROPERTIES EXPORT_NAME actor)
target_link_libraries(sinew_actor INTERFACE sinew::locomotion)
set_property(GLOBAL APPEND PROPERTY sinew_runtime_targets sinew_actor)

sinew_library(frame
  SOURCES camera.cpp frame.cpp primitives.cpp
  USES runtime)

if(renderer IN_LIST sinew_parts)
  include(render/renderer.cmake)
endif()

sinew_part(cooked)

sinew_library(cooked
  SOURCES analysis.cpp cooked.cpp image_codec.cpp keys.cpp sections.cpp series.cpp takes.cpp webp.cpp
  USES locomotion
  PRIVATE PkgConfig::stb)
if(webp_FOUND)
  target_link_libraries(sinew_cooked PRIVATE PkgConfig::webp)
  target_compile_definitions(sinew_cooked PRIVATE SINEW_WEBP)
endif()
if(NOT stb_FOUND)
  target_sources(sinew_cooked PRIVATE cooked/libraries.cpp)
  set_source_files_properties(cooked/libraries.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()

sinew_part(formats)

sinew_library(asset
  SOURCES bind.cpp bind_doubts.cpp bind_face.cpp
          compile.cpp copy_takes.cpp edit_body.cpp edit_library.cpp edit_time.cpp find_body.cpp
          find_cycle.cpp fit_clip.cpp insert_joint.cpp joint_map.cpp least_squares.cpp make_asset.cpp match.cpp
          meshopt.cpp simplify.cpp skin_gauge.cpp take.cpp to_take.cpp
          arrays/frames.cpp arrays/from_array.cpp arrays/humanml3d.cpp arrays/identify.cpp arrays/layouts.cpp
          arrays/positions.cpp arrays/rest_from_positions.cpp arrays/solve_rotations.cpp arrays/to_array.cpp
          clean/clean.cpp clean/footing.cpp clean/quality.cpp clean/signal.cpp
          retarget/anatomy.cpp retarget/bodies.cpp retarget/digits.cpp retarget/labels.cpp
          retarget/limbs.cpp retarget/posture.cpp retarget/rig.cpp retarget/table.cpp
          retarget/trunk.cpp retarget/creature.cpp retarget/drives.cpp retarget/feet.cpp
          retarget/figure.cpp retarget/floor.cpp retarget/followers.cpp retarget/frames.cpp
          retarget/body_gauge.cpp retarget/leg.cpp retarget/measure.cpp retarget/tracks.cpp
          retarget/hands.cpp retarget/holds.cpp retarget/same_trunk.cpp retarget/surface.cpp
          retarget/transfer.cpp
  USES constraints motion
  PRIVATE fmt::fmt)

sinew_library(mannequin
  SOURCES agility.cpp body.cpp extract.cpp fight.cpp flesh.cpp gait.cpp get_up.cpp keyed_move.cpp
          mannequin.cpp playable.cpp posture.cpp remesh.cpp rig.cpp sculpt.cpp traversal.cpp
  USES asset locomotion)
# A build for another machine cannot run what it compiles, so there the surface is made on loading.
if(NOT CMAKE_CROSSCOMPILING)
  set(sculptor bake_surface.cpp extract.cpp flesh.cpp remesh.cpp rig.cpp sculpt.cpp)
  list(TRANSFORM sculptor PREPEND mannequin/)
  add_executable(sinew_bake_surface EXCLUDE_FROM_ALL ${sculptor})
  sinew_configure(sinew_bake_surface)
  target_link_libraries(sinew_bake_surface PRIVATE sinew::runtime)
  add_custom_command(OUTPUT baked_surface.inc COMMAND sinew_bake_surface baked_surface.inc
    DEPENDS sinew_bake_surface)
  target_sources(sinew_mannequin PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/baked_surface.inc)
  target_include_directories(sinew_mannequin PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endif()

sinew_library(formats
  SOURCES files.cpp host_files.cpp images.cpp inflate.cpp inputs.cpp joint_map.cpp load.cpp read.cpp
          recipe.cpp recipe_text.cpp rigging.cpp text_lines.cpp triangulate.cpp zip.cpp toml/field.cpp
          zip_archive.cpp loader.cpp output_file.cpp outputs.cpp
          bind_pose.cpp save.cpp writers.cpp bvh/read.cpp bvh/stance.cpp bvh/write.cpp
          arrays/arrays.cpp arrays/landmarks.cpp arrays/npy.cpp arrays/npz.cpp
          course/frames.cpp course/skin.cpp obj/materials.cpp obj/numbers.cpp obj/read.cpp
          fbx/ascii.cpp fbx/binary.cpp fbx/curve.cpp fbx/geometry.cpp fbx/layers.cpp
          fbx/materials.cpp fbx/meshes.cpp fbx/objects.cpp fbx/read.cpp fbx/record.cpp
          fbx/scene.cpp fbx/surplus.cpp fbx/takes.cpp fbx/textures.cpp fbx/upgrade.cpp
          fbx/output.cpp fbx/write.cpp fbx/write_materials.cpp fbx/write_meshes.cpp
          gltf/accessors.cpp gltf/compression.cpp gltf/draco.cpp gltf/khr_meshopt.cpp gltf/materials.cpp gltf/meshes.cpp
          gltf/parse.cpp gltf/read.cpp gltf/takes.cpp gltf/textures.cpp gltf/toon.cpp gltf/vrm.cpp gltf/vrm_springs.cpp
          gltf/document.cpp gltf/output.cpp gltf/unused_data.cpp gltf/write.cpp gltf/write_library.cpp
          gltf/write_materials.cpp gltf/write_meshes.cpp gltf/write_takes.cpp gltf/write_vrm.cpp
  USES asset cooked mannequin
  PRIVATE fmt::fmt PkgConfig::deflate PkgConfig::stb TinyGLTF::TinyGLTF tinyobjloader::tinyobjloader
          nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus FastFloat::fast_float sinew_utf8cpp)
# It is all that a user of sinew.hpp has to name.
target_link_libraries(sinew_formats INTERFACE sinew::actor)
if(meshoptimizer_FOUND)
  target_link_libraries(sinew_asset PRIVATE meshoptimizer::meshoptimizer)
  target_compile_definitions(sinew_asset PRIVATE SINEW_MESHOPT)
endif()
if(zip_FOUND)
  target_link_libraries(sinew_formats PRIVATE PkgConfig::zip)
  target_compile_definitions(sinew_formats PRIVATE SINEW_ZIP)
endif()
if(utf8proc_FOUND)
  target_link_libraries(sinew_formats PRIVATE PkgConfig::utf8proc)
  target_compile_definitions(sinew_formats PRIVATE SINEW_UTF8PROC)
endif()
if(NOT TinyGLTF_FOUND)
  target_sources(sinew_formats PRIVATE formats/libraries.cpp)
  set_source_files_properties(formats/libraries.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()
if(TARGET sinew_draco)
  target_link_libraries(sinew_formats PRIVATE sinew_draco)
  target_compile_definitions(sinew_formats PRIVATE SINEW_DRACO)
endif()

sinew_part(scene)

# components/table.hpp is the only list of the components.
file(GLOB components RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/scene CONFIGURE_DEPENDS scene/components/*.cpp)
# It must not see how a component is made, which only that component's module can do.
set_source_files_properties(scene/components/table.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
sinew_library(scene
  SOURCES bake.cpp bones.cpp built_in.cpp controls.cpp formulas.cpp input.cpp outermost.cpp scene.cpp
          snapshot.cpp stage.cpp tick.cpp world.cpp world_view.cpp
          file/actions.cpp file/animator_setup.cpp file/expression.cpp file/identity.cpp file/load.cpp
          file/locomotion_setup.cpp file/materials.cpp file/model_setup.cpp file/nodes.cpp file/numbers.cpp
          file/outline.cpp file/reader.cpp file/resources.cpp
          ${components}
  USES formats frame locomotion
  PRIVATE fmt::fmt tomlplusplus::tomlplusplus FastFloat::fast_float)
sinew_embed_text(sinew_scene scene/shaders/grid.glsl)
sinew_embed_folders(sinew_scene ${PROJECT_SOURCE_DIR}/scenes BuiltInFile scenes.inc)

add_subdirectory(c)
if(commands IN_LIST sinew_parts)
  add_subdirectory(apps)
endif()

sinew_part(render)

# The renderer and the scenes together.
add_library(sinew_render INTERFACE)
add_library(sinew::render ALIAS sinew_render)
set_target_properties(sinew_render PROPERTIES EXPORT_NAME render)
target_link_libraries(sinew_render INTERFACE sinew::renderer sinew::scene)
set_property(GLOBAL APPEND PROPERTY sinew_render_targets sinew_render)

if(EMSCRIPTEN)
  # The time goes in the kernels and the solvers, and these are most of the download.
  foreach(target asset formats scene renderer frame mannequin cooked locomotion motion physics pipeline)
    target_compile_options(sinew_${target} PRIVATE ${sinew_small_code})
  endforeach()
  target_compile_options(sinew_runtime PRIVATE ${sinew_quick_code})
  target_compile_options(sinew_constraints PRIVATE ${sinew_quick_code})
  set_source_files_properties(runtime/kernels/kernels.cpp PROPERTIES COMPILE_OPTIONS -O2)
endif()
