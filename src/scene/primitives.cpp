#include "sinew/scene/primitives.hpp"

namespace sinew {
namespace {

/// Adds a flat, convex face whose corners go counter-clockwise from its bottom left.
void add_face(Mesh& mesh, std::initializer_list<Vec3> corners) {
  const std::array<Vec2, 4> uvs{{{0, 1}, {1, 1}, {1, 0}, {0, 0}}};
  const auto first = static_cast<uint32_t>(mesh.positions.size());
  const Vec3* const c = corners.begin();
  for (uint32_t i = 0; i < corners.size(); ++i) {
    mesh.positions.push_back(c[i]);
    mesh.normals.push_back(glm::normalize(glm::cross(c[1] - c[0], c[2] - c[0])));
    mesh.uvs.push_back(uvs[i]);
    if (i >= 2) mesh.indices.insert(mesh.indices.end(), {first, first + i - 1, first + i});
  }
}

std::shared_ptr<const Model> finish(Mesh mesh) {
  mesh.file_vertex_count = mesh.positions.size();
  mesh.parts = {{.index_count = static_cast<uint32_t>(mesh.indices.size())}};
  set_influences(mesh, {}, 0);
  return std::make_shared<Model>(
      Model{{SkinEntry{}}, {std::move(mesh)}, {Material{.color = Vec4{1}}}});
}

}  // namespace

std::shared_ptr<const Model> make_plane() {
  Mesh mesh{.name = "plane"};
  add_face(mesh, {{-0.5, 0, 0.5}, {0.5, 0, 0.5}, {0.5, 0, -0.5}, {-0.5, 0, -0.5}});
  return finish(std::move(mesh));
}

std::shared_ptr<const Model> make_bone() {
  Mesh mesh{.name = "bone"};
  const std::array<Vec3, 4> waist{{{0.5, 0.2, 0}, {0, 0.2, -0.5}, {-0.5, 0.2, 0}, {0, 0.2, 0.5}}};
  for (size_t i = 0; i < 4; ++i) {
    add_face(mesh, {waist[i], waist[(i + 1) % 4], y_axis});
    add_face(mesh, {waist[(i + 1) % 4], waist[i], Vec3{0}});
  }
  return finish(std::move(mesh));
}

}  // namespace sinew
