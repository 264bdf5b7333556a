#include <algorithm>
#include <numeric>

#include "formats/gltf/read.hpp"
#include "formats/rigging.hpp"
#include "runtime/limits.hpp"

namespace sinew::gltf {
namespace {

using Attributes = std::map<std::string, int>;

/// Empty if there is no such attribute.
template <class T>
std::vector<T> read_attribute(const tinygltf::Model& file, const Attributes& attributes,
                              const std::string& name, size_t count) {
  const auto found = attributes.find(name);
  if (found == attributes.end()) return {};
  std::vector<T> values = read_values<T>(file, found->second);
  if (values.size() != count) {
    throw Error(fmt::format("{} has {} values for {} vertices", name, values.size(), count));
  }
  return values;
}

std::vector<Vec4> read_colors(const tinygltf::Model& file, const Attributes& attributes,
                              size_t count) {
  const auto found = attributes.find("COLOR_0");
  if (found == attributes.end()) return {};
  if (element(file.accessors, found->second, "accessor").type == TINYGLTF_TYPE_VEC4) {
    return read_attribute<Vec4>(file, attributes, found->first, count);
  }
  std::vector<Vec4> colors;
  for (const Vec3 color : read_attribute<Vec3>(file, attributes, found->first, count)) {
    colors.emplace_back(color, 1);
  }
  return colors;
}

/// Points and lines give none.
std::vector<uint32_t> read_triangles(const tinygltf::Model& file,
                                     const tinygltf::Primitive& primitive, size_t count) {
  std::vector<uint32_t> listed(count);
  std::iota(listed.begin(), listed.end(), 0);
  if (primitive.indices >= 0) listed = read_integers(file, primitive.indices, 1);
  for (const uint32_t index : listed) {
    if (index >= count) throw Error(fmt::format("names vertex {}, but has only {}", index, count));
  }
  if (primitive.mode == TINYGLTF_MODE_TRIANGLES) {
    listed.resize(listed.size() / 3 * 3);
    return listed;
  }
  std::vector<uint32_t> triangles;
  for (size_t i = 2; i < listed.size(); ++i) {
    if (primitive.mode == TINYGLTF_MODE_TRIANGLE_FAN) {
      triangles.insert(triangles.end(), {listed[0], listed[i - 1], listed[i]});
    } else if (primitive.mode == TINYGLTF_MODE_TRIANGLE_STRIP) {
      triangles.insert(triangles.end(), {listed[i - 2 + i % 2], listed[i - 1 - i % 2], listed[i]});
    }
  }
  return triangles;
}

/// Puts `values` at `first`, where earlier primitives may have had none.
template <class T>
void place(std::vector<T>& list, size_t first, const std::vector<T>& values, T absent) {
  if (values.empty()) return;
  list.resize(first, absent);
  list.insert(list.end(), values.begin(), values.end());
}

/// Joins the primitives of one node's mesh into one `Mesh`.
class MeshReader {
 public:
  MeshReader(const tinygltf::Model& file, std::span<const NodePlace> nodes, size_t node,
             std::span<const ColorPlacement> placements, SkinBuilder& skin)
      : file_(file), place_(nodes[node]), placements_(placements), skin_(skin) {
    const int skin_index = file.nodes[node].skin;
    if (skin_index >= 0) read_skin(element(file.skins, skin_index, "skin"), nodes);
    mesh_.name = file.nodes[node].name;
    mesh_.hidden = place_.hidden;
    for (size_t m = 0; m < place_.morph_count; ++m) {
      mesh_.targets.push_back({.morph = static_cast<uint32_t>(place_.first_morph + m)});
    }
  }

  Mesh read(const tinygltf::Mesh& source) && {
    if (mesh_.name.empty()) mesh_.name = source.name;
    const tinygltf::Primitive* previous = nullptr;
    size_t first = 0;
    for (const tinygltf::Primitive& primitive : source.primitives) {
      if (!primitive.attributes.contains("POSITION")) continue;
      // Primitives often differ only in their indices and material.
      if (previous == nullptr || previous->attributes != primitive.attributes ||
          previous->targets != primitive.targets || mapping(*previous) != mapping(primitive)) {
        first = mesh_.positions.size();
        add_vertices(primitive);
      }
      add_part(primitive, first);
      previous = &primitive;
    }
    const size_t count = mesh_.file_vertex_count = mesh_.positions.size();
    if (!mesh_.uvs.empty() || !mesh_.more_uvs.empty()) mesh_.uvs.resize(count, Vec2{0});
    for (std::vector<Vec2>& set : mesh_.more_uvs) set.resize(count, Vec2{0});
    if (!mesh_.tangents.empty()) mesh_.tangents.resize(count, Vec4{0});
    if (!mesh_.colors.empty()) mesh_.colors.resize(count, Vec4{1});
    finish_normals();
    set_influences(mesh_, influences_, entries_.empty() ? own_entry() : entries_[0]);
    return std::move(mesh_);
  }

 private:
  uint16_t own_entry() { return skin_.entry(place_.joint, {}); }

  void read_skin(const tinygltf::Skin& skin, std::span<const NodePlace> nodes) {
    const bool has_binds = skin.inverseBindMatrices >= 0;
    const std::vector<float> binds =
        has_binds ? read_floats(file_, skin.inverseBindMatrices, 16) : std::vector<float>{};
    if (has_binds && binds.size() < 16 * skin.joints.size()) {
      throw Error("its skin has fewer bind matrices than joints");
    }
    for (size_t j = 0; j < skin.joints.size(); ++j) {
      const Affine bind =
          has_binds ? from_column_major(std::span(binds).subspan(16 * j, 16)) : Affine{};
      entries_.push_back(skin_.entry(nodes[static_cast<size_t>(skin.joints[j])].joint, bind));
    }
  }

  ColorPlacement mapping(const tinygltf::Primitive& primitive) const {
    if (primitive.material < 0) return {};
    element(file_.materials, primitive.material, "material");
    return placements_[static_cast<size_t>(primitive.material)];
  }

  void add_uvs(const tinygltf::Primitive& primitive, size_t first, size_t count) {
    const auto read_set = [&](uint32_t set) {
      return read_attribute<Vec2>(file_, primitive.attributes, fmt::format("TEXCOORD_{}", set),
                                  count);
    };
    const ColorPlacement placement = mapping(primitive);
    std::vector<Vec2> uvs = read_set(placement.uv_set);
    const auto [u, v] = placement.transform.rows();
    for (Vec2& uv : uvs) uv = {glm::dot(u, Vec3{uv, 1}), glm::dot(v, Vec3{uv, 1})};
    place(mesh_.uvs, first, uvs, Vec2{0});
    for (uint32_t more = 0; more + 1 < max_uv_sets; ++more) {
      uvs = read_set(placement == ColorPlacement{} ? more + 1 : more);
      if (uvs.empty()) break;
      if (more == mesh_.more_uvs.size()) mesh_.more_uvs.emplace_back();
      place(mesh_.more_uvs[more], first, uvs, Vec2{0});
    }
  }

  void add_vertices(const tinygltf::Primitive& primitive) {
    const Attributes& attributes = primitive.attributes;
    const size_t first = mesh_.positions.size();
    const std::vector<Vec3> positions = read_values<Vec3>(file_, attributes.at("POSITION"));
    const size_t count = positions.size();
    place(mesh_.positions, first, positions, Vec3{0});
    place(mesh_.normals, first, read_attribute<Vec3>(file_, attributes, "NORMAL", count), Vec3{0});
    place(mesh_.tangents, first, read_attribute<Vec4>(file_, attributes, "TANGENT", count),
          Vec4{0});
    add_uvs(primitive, first, count);
    place(mesh_.colors, first, read_colors(file_, attributes, count), Vec4{1});
    add_influences(attributes, static_cast<uint32_t>(first), static_cast<uint32_t>(count));

    for (size_t t = 0; t < primitive.targets.size(); ++t) {
      std::vector<Vec3> moves =
          read_attribute<Vec3>(file_, primitive.targets[t], "POSITION", count);
      std::vector<Vec3> turns = read_attribute<Vec3>(file_, primitive.targets[t], "NORMAL", count);
      moves.resize(count, Vec3{0});
      turns.resize(count, Vec3{0});
      MorphTarget& target = mesh_.targets[t];
      for (size_t v = 0; v < count; ++v) {
        if (moves[v] == Vec3{0} && turns[v] == Vec3{0}) continue;
        target.vertices.push_back(static_cast<uint32_t>(first + v));
        target.positions.push_back(moves[v]);
        target.normals.push_back(turns[v]);
      }
    }
  }

  void add_influences(const Attributes& attributes, uint32_t first, uint32_t count) {
    if (entries_.empty() || !attributes.contains("JOINTS_0")) {
      const uint16_t entry = own_entry();
      for (uint32_t v = 0; v < count; ++v) influences_.push_back({first + v, entry, 1});
      return;
    }
    for (int set = 0; attributes.contains(fmt::format("JOINTS_{}", set)); ++set) {
      const auto joints =
          read_attribute<Vec4>(file_, attributes, fmt::format("JOINTS_{}", set), count);
      const auto weights =
          read_attribute<Vec4>(file_, attributes, fmt::format("WEIGHTS_{}", set), count);
      for (uint32_t v = 0; v < weights.size(); ++v) {
        for (int i = 0; i < 4; ++i) {
          if (weights[v][i] <= 0) continue;
          const auto joint = static_cast<int>(std::clamp(joints[v][i], -1.0F, 1e9F));
          influences_.push_back({first + v, element(entries_, joint, "skin joint"), weights[v][i]});
        }
      }
    }
  }

  void add_part(const tinygltf::Primitive& primitive, size_t first) {
    const std::vector<uint32_t> triangles =
        read_triangles(file_, primitive, mesh_.positions.size() - first);
    const size_t material =
        primitive.material < 0 ? file_.materials.size() : static_cast<size_t>(primitive.material);
    mesh_.parts.push_back({static_cast<uint32_t>(mesh_.indices.size()),
                           static_cast<uint32_t>(triangles.size()),
                           static_cast<uint32_t>(material)});
    for (const uint32_t index : triangles)
      mesh_.indices.push_back(static_cast<uint32_t>(first) + index);
  }

  void finish_normals() {
    mesh_.normals.resize(mesh_.positions.size(), Vec3{0});
    const std::vector<Vec3> smooth = smooth_normals(mesh_.positions, mesh_.indices);
    for (size_t v = 0; v < smooth.size(); ++v)
      mesh_.normals[v] = normalize_or(mesh_.normals[v], smooth[v]);
  }

  const tinygltf::Model& file_;
  const NodePlace& place_;
  std::span<const ColorPlacement> placements_;
  SkinBuilder& skin_;
  /// For each joint of the node's skin.
  std::vector<uint16_t> entries_;
  std::vector<Influence> influences_;
  Mesh mesh_;
};

/// Its vertices and its triangles, by what the accessors say.
glm::dvec2 size_of(const tinygltf::Model& file, const tinygltf::Mesh& mesh) {
  const auto count = [&](int accessor) {
    return static_cast<double>(element(file.accessors, accessor, "accessor").count);
  };
  glm::dvec2 size{0};
  const Attributes* previous = nullptr;
  for (const tinygltf::Primitive& primitive : mesh.primitives) {
    if (!primitive.attributes.contains("POSITION")) continue;
    const int positions = primitive.attributes.at("POSITION");
    if (previous == nullptr || *previous != primitive.attributes) size.x += count(positions);
    size.y += count(primitive.indices >= 0 ? primitive.indices : positions) / 3;
    previous = &primitive.attributes;
  }
  return size;
}

}  // namespace

void read_meshes(const tinygltf::Model& file, std::span<const NodePlace> nodes,
                 std::span<const ColorPlacement> placements, Model& model) {
  std::multimap<int, size_t> nodes_by_mesh;
  for (size_t n = 0; n < nodes.size(); ++n) {
    if (nodes[n].shown && file.nodes[n].mesh >= 0) nodes_by_mesh.emplace(file.nodes[n].mesh, n);
  }
  glm::dvec2 size{0};
  for (size_t m = 0; m < file.meshes.size(); ++m) {
    if (const size_t instances = nodes_by_mesh.count(static_cast<int>(m)); instances > 0)
      size += static_cast<double>(instances) * size_of(file, file.meshes[m]);
  }
  check_mesh_limits(size.x, size.y);

  SkinBuilder skin(model.skin);
  for (const auto& [index, node] : nodes_by_mesh) {
    try {
      Mesh mesh = MeshReader(file, nodes, node, placements, skin)
                      .read(file.meshes[static_cast<size_t>(index)]);
      if (!mesh.positions.empty()) model.meshes.push_back(std::move(mesh));
    } catch (const Error& error) {
      throw Error(fmt::format("mesh {}: {}", index, error.what()));
    }
  }
}

}  // namespace sinew::gltf
