#include "render/uploads.hpp"

#include <cstddef>

#include <fmt/core.h>

#include "sinew/result.hpp"

namespace sinew::gl {
namespace {

/// As model.vert has it.
constexpr size_t table_width = 2048;

struct Vertex {
  Vec3 position;
  Vec3 normal;
  Vec2 uv;
  Vec4 color;
  Vec4 entries;
  Vec4 weights;
  std::array<int32_t, 3> extras;
};

Vec4 to_vector(const auto& four) { return Vec4(four[0], four[1], four[2], four[3]); }

/// For each vertex, two vectors for each morph that moves it.
std::vector<std::vector<Vec4>> morphs_by_vertex(const Mesh& mesh) {
  std::vector<std::vector<Vec4>> morphs(mesh.positions.size());
  for (const MorphTarget& target : mesh.targets) {
    for (size_t i = 0; i < target.vertices.size(); ++i) {
      morphs[target.vertices[i]].emplace_back(target.positions[i], target.morph);
      morphs[target.vertices[i]].emplace_back(target.normals[i], 0);
    }
  }
  return morphs;
}

void check_side(size_t pixels, std::string_view what) {
  const auto most = static_cast<size_t>(limit(GL_MAX_TEXTURE_SIZE));
  if (pixels > most) {
    throw Error(fmt::format("{} needs a texture {} pixels long, and the GPU's limit is {}", what,
                            pixels, most));
  }
}

}  // namespace

void Table::upload(Unit unit, std::vector<Vec4>& values) const {
  const size_t rows = values.size() / table_width + 1;
  check_side(rows, "the scene");
  values.resize(rows * table_width);
  bind(unit, texture_);
  set_sampling(GL_NEAREST, GL_NEAREST);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, table_width, static_cast<GLsizei>(rows), 0, GL_RGBA,
               GL_FLOAT, values.data());
}

UploadedMesh::UploadedMesh(const Mesh& mesh)
    : morphed_(!mesh.targets.empty()), dual_(mesh.skinning == Skinning::dual_quaternion) {
  const std::vector<std::vector<Vec4>> morphs = morphs_by_vertex(mesh);
  std::vector<Vertex> vertices;
  std::vector<Vec4> extras;
  for (size_t v = 0; v < mesh.positions.size(); ++v) {
    const InfluenceGroup& group = mesh.groups[mesh.first_group[v]];
    Vertex vertex{mesh.positions[v],
                  mesh.normals[v],
                  mesh.uvs.empty() ? Vec2{0} : mesh.uvs[v],
                  mesh.colors.empty() ? Vec4{1} : mesh.colors[v],
                  to_vector(group.entries),
                  to_vector(group.weights)};
    if (group.weights[0] < 1) influences_ = mesh.groups.size() > mesh.positions.size() ? 5 : 4;
    vertex.extras[0] = static_cast<int32_t>(extras.size());
    for (uint32_t g = mesh.first_group[v] + 1; g < mesh.first_group[v + 1]; ++g) {
      extras.push_back(to_vector(mesh.groups[g].entries));
      extras.push_back(to_vector(mesh.groups[g].weights));
    }
    vertex.extras[1] = static_cast<int32_t>(extras.size());
    extras.insert(extras.end(), morphs[v].begin(), morphs[v].end());
    vertex.extras[2] = static_cast<int32_t>(extras.size());
    vertices.push_back(vertex);
  }
  extras_.upload(mesh_table_unit, extras);

  glBindVertexArray(array_);
  upload<uint32_t>(GL_ELEMENT_ARRAY_BUFFER, indices_, mesh.indices, GL_STATIC_DRAW);
  upload<Vertex>(GL_ARRAY_BUFFER, vertices_, vertices, GL_STATIC_DRAW);
  GLuint location = 0;
  size_t at = 0;
  for (const GLint floats : {3, 3, 2, 4, 4, 4}) {
    glVertexAttribPointer(location++, floats, GL_FLOAT, GL_FALSE, sizeof(Vertex), offset(at));
    at += static_cast<size_t>(floats) * sizeof(float);
  }
  glVertexAttribIPointer(6, 3, GL_INT, sizeof(Vertex), offset(offsetof(Vertex, extras)));
  glVertexAttribDivisor(7, 1);
  glVertexAttribDivisor(8, 1);
  for (location = 0; location <= 8; ++location) glEnableVertexAttribArray(location);
}

void UploadedMesh::draw(const MeshPart& part, GLuint instances, size_t first, size_t count) const {
  bind(mesh_table_unit, extras_.texture());
  glBindVertexArray(array_);
  glBindBuffer(GL_ARRAY_BUFFER, instances);
  const size_t start = first * sizeof(Instance);
  glVertexAttribIPointer(7, 2, GL_INT, sizeof(Instance), offset(start));
  glVertexAttribPointer(8, 4, GL_FLOAT, GL_FALSE, sizeof(Instance),
                        offset(start + offsetof(Instance, tint)));
  glDrawElementsInstanced(GL_TRIANGLES, static_cast<GLsizei>(part.index_count), GL_UNSIGNED_INT,
                          offset(part.first_index * sizeof(uint32_t)), static_cast<GLsizei>(count));
}

UploadedImage::UploadedImage(const Image& image) {
  check_side(static_cast<size_t>(std::max(image.width, image.height)), "an image");
  bind(color_unit, texture);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, image.width, image.height, 0, GL_RGBA,
               GL_UNSIGNED_BYTE, image.pixels.data());
  glGenerateMipmap(GL_TEXTURE_2D);
}

}  // namespace sinew::gl
