#include "scene/components/cameras.hpp"

#include "scene/baker.hpp"
#include "scene/components/crowds.hpp"
#include "scene/painter.hpp"
#include "sinew/runtime/skinning.hpp"

namespace sinew::detail {
namespace {

/// Returns the centre and the radius of what is in the frame, floors aside.
Vec4 measure_ball(const Painter& painter) {
  const Frame& frame = painter.frame;
  Bounds bounds = Crowds::of(painter.scene).bounds(painter);
  for (const Frame::Drawing& drawing : frame.drawings) {
    for (const Mesh& mesh : drawing.model->meshes) {
      SkinnedMesh posed{mesh.positions, mesh.normals};
      skin(mesh, {std::span(frame.matrices).subspan(drawing.first_matrix),
                  {},
                  posed.positions,
                  posed.normals});
      Bounds own;
      for (const Vec3 position : posed.positions) own.add(position);
      if (own.extent().y > 1e-4F * own.diagonal() || frame.drawings.size() == 1) bounds.add(own);
    }
  }
  return {bounds.centre(), bounds.diagonal() > 0 ? bounds.diagonal() / 2 : 1};
}

/// A scene is seen from +Z, unless the file of its first character faces another way.
float find_front(const ViewMemory& memory) {
  if (memory.subjects.empty() || memory.subjects[0].character->forward == z_axis) return 0;
  const Subject& first = memory.subjects[0];
  return angle_about(y_axis, z_axis, first.placement.vector(first.character->forward));
}

Camera default_camera(Painter& painter) {
  ViewMemory& memory = painter.memory;
  if (!memory.ball) {
    memory.ball = measure_ball(painter);
    memory.front = find_front(memory);
  }
  Orbit orbit;
  orbit.azimuth += memory.front;
  return orbit.frame(Vec3{*memory.ball}, memory.ball->w, memory.ball->w, painter.aspect);
}

}  // namespace

bool Cameras::is_possible(const SceneData& scene, const CameraChoice& choice) {
  return !choice.node || (*choice.node < scene.nodes.size() && part_of(scene.nodes[*choice.node]));
}

void Cameras::read(Reader& reader, const NodeSource& source) {
  const Field table = source.part("camera", {"fov", "near", "far"});
  if (!table) return;
  if (!first_) first_ = source.node;
  NumberReader& numbers = reader.numbers;
  add(reader, source.node,
      {source.node, numbers.number(table["fov"], 40), numbers.number(table["near"], 0.1),
       numbers.number(table["far"], 1000)});
}

void Cameras::finish(Reader& reader) {
  if (const Field name = reader.root["world"]["camera"]) first_ = parts[named(reader, name)].node;
}

void Cameras::read_actions(Reader& reader, const Field& table, Actions& out) const {
  if (!table["cut"]) return;
  out.deeds.emplace_back([node = parts[named(reader, table["cut"])].node](
                             Tick& tick, const Happening*) { state(tick.world).node = node; });
}

Camera Cameras::evaluate(const Instant& instant, Index node, const Affine& matrix) const {
  const CameraData& lens = parts[instant.scene.nodes[node].parts[index]];
  const Transform world = to_transform(matrix);
  const float near = std::max(instant.real(lens.near), 1e-4F);
  return {world.translation, world.rotation,
          radians(std::clamp(instant.real(lens.fov), 0.1F, 179.0F)), near,
          std::max(instant.real(lens.far), 2 * near)};
}

void Cameras::show_in_view(Painter& painter) const {
  const std::optional<Index> node = state(painter.world).node;
  painter.frame.camera =
      node ? evaluate(painter, *node, painter.matrix(*node)) : default_camera(painter);
  if (painter.view.adjust_camera) painter.view.adjust_camera(painter.frame.camera);
}

void Cameras::bake(Baker& baker) const {
  const std::optional<Index> node = state(baker.world).node;
  if (!node) return;
  const Camera camera = evaluate(baker, *node, baker.world.nodes[*node].world.relative_to());
  const bool cut = std::exchange(baker.kept.get<CameraChoice>(index).node, node) != node;
  const auto joint =
      static_cast<size_t>(baker.put("view", no_parent, {camera.position, camera.rotation}, cut));
  if (baker.is_first())
    baker.contents.cameras.push_back(
        {joint, camera.field_of_view, camera.near_plane, camera.far_plane});
}

template std::unique_ptr<Component> make_component<Cameras>();

}  // namespace sinew::detail
