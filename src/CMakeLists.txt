sinew_library(math
  SOURCES repeatable.cpp rotation.cpp transform.cpp
  PUBLIC glm::glm)

sinew_library(runtime
  SOURCES character.cpp clip.cpp kernels/kernels.cpp material.cpp mix.cpp model.cpp order.cpp
          pose.cpp posing.cpp simd.cpp skeleton.cpp skinning.cpp suggest.cpp
  USES math
  PRIVATE hwy::hwy)

sinew_library(motion
  SOURCES animator.cpp channel.cpp clip_keys.cpp contacts.cpp edit.cpp mirror.cpp player.cpp
          playlist.cpp repertoire.cpp root_motion.cpp
  USES runtime)

sinew_library(constraints
  SOURCES feet.cpp ik.cpp poser.cpp rod.cpp spring_bones.cpp surface.cpp
  USES runtime)

sinew_library(physics
  SOURCES body.cpp spring.cpp sweep.cpp
  USES math)

sinew_library(asset
  SOURCES bind.cpp compile.cpp copy_takes.cpp fit_clip.cpp match.cpp skin_gauge.cpp take.cpp
          to_take.cpp retarget/feet.cpp retarget/figure.cpp retarget/names.cpp retarget/shape.cpp
          retarget/transfer.cpp
  USES constraints
  PRIVATE fmt::fmt)

sinew_library(mannequin
  SOURCES body.cpp extract.cpp fight.cpp flesh.cpp gait.cpp mannequin.cpp posture.cpp remesh.cpp
          rig.cpp
  USES asset)

sinew_library(formats
  SOURCES files.cpp images.cpp inflate.cpp load.cpp rigging.cpp text_lines.cpp triangulate.cpp
          bvh/read.cpp cooked/check.cpp cooked/cooked.cpp course/frames.cpp course/skin.cpp obj/read.cpp
          fbx/ascii.cpp fbx/binary.cpp fbx/curve.cpp fbx/geometry.cpp fbx/layers.cpp
          fbx/materials.cpp fbx/meshes.cpp fbx/objects.cpp fbx/read.cpp fbx/record.cpp
          fbx/scene.cpp fbx/takes.cpp fbx/upgrade.cpp
          gltf/accessors.cpp gltf/compression.cpp gltf/materials.cpp gltf/meshes.cpp
          gltf/output.cpp gltf/read.cpp gltf/takes.cpp gltf/write.cpp gltf/write_meshes.cpp
  USES asset mannequin
  PRIVATE fmt::fmt PkgConfig::deflate PkgConfig::stb TinyGLTF::TinyGLTF tinyobjloader::tinyobjloader
          meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json)
if(draco_FOUND)
  target_link_libraries(sinew_formats PRIVATE PkgConfig::draco)
  set_source_files_properties(formats/gltf/compression.cpp PROPERTIES COMPILE_DEFINITIONS SINEW_DRACO)
endif()

sinew_library(scene
  SOURCES bake.cpp built_in.cpp camera.cpp formulas.cpp frame.cpp input.cpp primitives.cpp
          scene.cpp stage.cpp strip.cpp world.cpp world_view.cpp
          file/actions.cpp file/attachments.cpp file/constraints.cpp file/expression.cpp
          file/field.cpp file/game.cpp file/load.cpp file/models.cpp file/nodes.cpp
          file/numbers.cpp file/outline.cpp file/resources.cpp
          step/actions.cpp step/constraints.cpp step/contacts.cpp step/nodes.cpp step/tick.cpp
  USES constraints formats motion physics
  PRIVATE fmt::fmt tomlplusplus::tomlplusplus)
sinew_embed_text(sinew_scene scene/shaders/grid.glsl)
sinew_embed_folders(sinew_scene ${PROJECT_SOURCE_DIR}/scenes scenes.inc)
set_source_files_properties(scene/built_in.cpp PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)

sinew_library(render
  SOURCES headless.cpp labels.cpp program.cpp queue.cpp renderer.cpp targets.cpp uploads.cpp
          variants.cpp
  USES scene
  PRIVATE fmt::fmt PkgConfig::gles PkgConfig::stb)
sinew_embed_text(sinew_render
  render/shaders/label.frag render/shaders/model.frag render/shaders/model.vert
  render/shaders/prelude.glsl render/shaders/rectangle.vert render/shaders/shadow.frag
  render/shaders/sky.frag)
sinew_embed_bytes(sinew_render ${SINEW_FONT} font.inc)

add_executable(sinew
  apps/clip_show.cpp apps/info.cpp apps/inputs.cpp apps/interrupt.cpp apps/main.cpp
  apps/output_file.cpp apps/pose.cpp apps/progress.cpp apps/render.cpp apps/show.cpp apps/video.cpp
  apps/export.cpp apps/new.cpp apps/scene_show.cpp apps/simulate.cpp apps/view.cpp)
sinew_configure(sinew)
target_compile_definitions(sinew PRIVATE SINEW_VERSION="${PROJECT_VERSION}")
target_link_libraries(sinew PRIVATE
  sinew::render CLI11::CLI11 fmt::fmt glfw nlohmann_json::nlohmann_json)
set_target_properties(sinew PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
