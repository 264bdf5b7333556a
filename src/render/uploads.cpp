#include "render/uploads.hpp"

#include <algorithm>
#include <cstddef>

#include <fmt/format.h>

#include "runtime/influences.hpp"
#include "sinew/result.hpp"

namespace sinew::gl {
namespace {

/// As model.vert has them.
constexpr size_t table_width = 2048;
constexpr size_t table_height = 512;

struct Vertex {
  Vec3 position;
  Vec3 normal;
  Vec2 uv;
  Vec4 color;
  Vec4 entries;
  Vec4 weights;
  std::array<int32_t, 3> extras;
};

struct Mapping {
  Vec4 tangent{0};
  std::array<Vec2, max_uv_sets> more_uvs{};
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

std::vector<std::pair<size_t, Vec4>> weigh_corners(const Mesh& mesh, const MeshPart& part) {
  std::vector<glm::dvec4> sums;
  for (const uint32_t v : std::span(mesh.indices).subspan(part.first_index, part.index_count)) {
    detail::for_each_influence(mesh, v, [&](uint16_t entry, float weight) {
      if (entry >= sums.size()) sums.resize(entry + 1, glm::dvec4{0});
      sums[entry] += weight * Vec4{mesh.positions[v], 1};
    });
  }
  std::vector<std::pair<size_t, Vec4>> means;
  for (size_t entry = 0; entry < sums.size(); ++entry) {
    if (sums[entry].w > 0)
      means.emplace_back(entry, sums[entry] / static_cast<double>(part.index_count));
  }
  return means;
}

Image halve(const Image& image) {
  Image half{(image.width + 1) / 2, (image.height + 1) / 2};
  half.pixels.reserve(size_t{4} * half.width * half.height);
  const auto at = [&](int x, int y, size_t channel) {
    return image.pixels[4 * (static_cast<size_t>(std::min(y, image.height - 1)) * image.width +
                             std::min(x, image.width - 1)) +
                        channel];
  };
  for (int y = 0; y < image.height; y += 2) {
    for (int x = 0; x < image.width; x += 2) {
      for (size_t c = 0; c < 4; ++c)
        half.pixels.push_back(static_cast<uint8_t>(
            (at(x, y, c) + at(x + 1, y, c) + at(x, y + 1, c) + at(x + 1, y + 1, c) + 2) / 4));
    }
  }
  return half;
}

}  // namespace

void Table::upload(Unit unit, std::vector<Vec4>& values) const {
  const size_t rows = std::min(values.size() / table_width + 1, table_height);
  const size_t layers = values.size() / (table_width * table_height) + 1;
  // Every GPU has this many layers, which hold 4 GB.
  if (layers > 256)
    throw Error("the scene's palettes or morphs take over 4 GB, which is too much to draw");
  values.resize(layers * rows * table_width);
  bind(unit, texture_, GL_TEXTURE_2D_ARRAY);
  glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_RGBA32F, table_width, static_cast<GLsizei>(rows),
               static_cast<GLsizei>(layers), 0, GL_RGBA, GL_FLOAT, values.data());
}

UploadedMesh::UploadedMesh(const Mesh& mesh)
    : morphed_(!mesh.targets.empty()),
      dual_(mesh.skinning == Skinning::dual_quaternion),
      has_tangents_(!mesh.tangents.empty()),
      uv_sets_(static_cast<uint32_t>(std::min<size_t>(1 + mesh.more_uvs.size(), max_uv_sets))) {
  for (const MeshPart& part : mesh.parts) centres_.push_back(weigh_corners(mesh, part));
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
  if (has_tangents_ || uv_sets_ > 1) upload_mapping(mesh);
}

void UploadedMesh::upload_mapping(const Mesh& mesh) const {
  std::vector<Mapping> vertices(mesh.positions.size());
  for (size_t v = 0; v < vertices.size(); ++v) {
    if (has_tangents_) vertices[v].tangent = mesh.tangents.at(v);
    for (size_t set = 1; set < uv_sets_; ++set)
      vertices[v].more_uvs[set - 1] = mesh.more_uvs[set - 1].at(v);
  }
  upload<Mapping>(GL_ARRAY_BUFFER, mapping_, vertices, GL_STATIC_DRAW);
  for (GLuint column = 0; column < sizeof(Mapping) / sizeof(Vec4); ++column) {
    glVertexAttribPointer(9 + column, 4, GL_FLOAT, GL_FALSE, sizeof(Mapping),
                          offset(column * sizeof(Vec4)));
    glEnableVertexAttribArray(9 + column);
  }
}

Vec3 UploadedMesh::centre(size_t part, std::span<const Affine> palette) const {
  Vec3 sum{0};
  for (const auto& [entry, mean] : centres_[part])
    sum += palette[entry].vector(Vec3{mean}) + mean.w * palette[entry].translation();
  return sum;
}

void UploadedMesh::draw(const MeshPart& part, GLuint instances, size_t first, size_t count) const {
  bind(mesh_table_unit, extras_.texture(), GL_TEXTURE_2D_ARRAY);
  glBindVertexArray(array_);
  glBindBuffer(GL_ARRAY_BUFFER, instances);
  const size_t start = first * sizeof(Instance);
  glVertexAttribIPointer(7, 2, GL_INT, sizeof(Instance), offset(start));
  glVertexAttribPointer(8, 4, GL_FLOAT, GL_FALSE, sizeof(Instance),
                        offset(start + offsetof(Instance, tint)));
  glDrawElementsInstanced(GL_TRIANGLES, static_cast<GLsizei>(part.index_count), GL_UNSIGNED_INT,
                          offset(part.first_index * sizeof(uint32_t)), static_cast<GLsizei>(count));
}

UploadedImage::UploadedImage(const Image& image, bool srgb) {
  Image smaller;
  const Image* fitting = &image;
  for (const GLint side = limit(GL_MAX_TEXTURE_SIZE);
       side > 0 && std::max(fitting->width, fitting->height) > side; fitting = &smaller) {
    smaller = halve(*fitting);
    warning =
        fmt::format("a texture of {}x{} pixels is drawn at {}x{}, since the GPU's limit is {}",
                    image.width, image.height, smaller.width, smaller.height, side);
  }
  bind(color_unit, texture);
  glTexImage2D(GL_TEXTURE_2D, 0, srgb ? GL_SRGB8_ALPHA8 : GL_RGBA8, fitting->width, fitting->height,
               0, GL_RGBA, GL_UNSIGNED_BYTE, fitting->pixels.data());
  glGenerateMipmap(GL_TEXTURE_2D);
}

}  // namespace sinew::gl
