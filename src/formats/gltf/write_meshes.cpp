// Sinew binds every mesh to one palette. In glTF a lone character's meshes share a skin, a
// scene's have one each, and a rigid mesh is on its node.

#include <algorithm>
#include <numeric>

#include "formats/bind_pose.hpp"
#include "formats/gltf/output.hpp"
#include "runtime/dual_quaternion.hpp"
#include "runtime/influences.hpp"

namespace sinew::gltf {
namespace {

using Target = Output::Target;

/// What instances of a mesh share.
struct Geometry {  // NOLINT(bugprone-exception-escape): a null Json throws nothing
  /// The palette entries that it uses. With only one it is rigid, and in that joint's space.
  std::vector<uint16_t> entries;
  /// Whether it has the character's one skin instead.
  bool shares_skin = false;
  Json attributes;
  Json targets;
  /// For each part that has triangles: its indices and its material.
  std::vector<std::pair<size_t, uint32_t>> parts;
  size_t binds = 0;
};

/// Each vertex's influences by place in `entries`, heaviest first, since many readers keep only
/// four.
std::vector<std::vector<std::pair<float, uint16_t>>> gather_influences(
    const Mesh& mesh, std::vector<uint16_t>& entries) {
  std::map<uint16_t, uint16_t> places;
  std::vector<std::vector<std::pair<float, uint16_t>>> vertices(mesh.positions.size());
  for (size_t v = 0; v < vertices.size(); ++v) {
    std::map<uint16_t, float> weights;
    detail::for_each_influence(mesh, v,
                               [&](uint16_t entry, float weight) { weights[entry] += weight; });
    for (const auto& [entry, weight] : weights) {
      if (places.emplace(entry, entries.size()).second) entries.push_back(entry);
      vertices[v].emplace_back(weight, places[entry]);
    }
    std::sort(vertices[v].rbegin(), vertices[v].rend());
  }
  return vertices;
}

/// Empty unless every vertex has one.
std::vector<Vec4> place_tangents(const Mesh& mesh, const Affine& space) {
  std::vector<Vec4> tangents;
  for (const Vec4 tangent : mesh.tangents) {
    const Vec3 way = normalize_or(space.vector(Vec3{tangent}), Vec3{0});
    if (way == Vec3{0}) return {};
    tangents.emplace_back(way, tangent.w * space.determinant() < 0 ? -1 : 1);
  }
  return tangents;
}

class MeshWriter {
 public:
  MeshWriter(const Contents& contents, Output& out)
      : contents_(contents), skeleton_(contents.skeleton), out_(out) {}

  MorphedNodes write() && {
    if (contents_.source != nullptr) add_shared_skin(*contents_.instances[0].model);
    for (const Contents::Instance& instance : contents_.instances) {
      for (const Mesh& mesh : instance.model->meshes) {
        if (contents_.meshes && !mesh.indices.empty()) add(instance, mesh);
      }
    }
    return std::move(morphed_);
  }

 private:
  void add_shared_skin(const Model& model) {
    bind_ = find_bind_pose(skeleton_, model);
    // Even if no mesh uses it, it says which nodes are bones.
    if (bind_.joints.empty()) return;
    std::vector<Affine> binds;
    binds.reserve(bind_.joints.size());
    for (const size_t joint : bind_.joints) binds.push_back(bind_.inverse_binds[joint]);
    out_.add("skins",
             {{"joints", bind_.joints}, {"inverseBindMatrices", out_.add_matrices(binds)}});
  }

  /// Renumbers influences from places in `entries` to places in the shared skin.
  void share_skin(const Model& model, std::span<const uint16_t> entries,
                  std::vector<std::vector<std::pair<float, uint16_t>>>& vertices) const {
    for (auto& vertex : vertices) {
      for (auto& [weight, place] : vertex)
        place = static_cast<uint16_t>(std::lower_bound(bind_.joints.begin(), bind_.joints.end(),
                                                       model.skin[entries[place]].joint) -
                                      bind_.joints.begin());
    }
  }

  void add_influences(const std::vector<std::vector<std::pair<float, uint16_t>>>& vertices,
                      Json& attributes) {
    size_t max_influences = 0;
    for (const auto& vertex : vertices) max_influences = std::max(max_influences, vertex.size());
    for (size_t first = 0; first < max_influences; first += 4) {
      std::vector<uint16_t> joints(4 * vertices.size());
      std::vector<float> weights(4 * vertices.size());
      for (size_t v = 0; v < vertices.size(); ++v) {
        for (size_t k = first; k < std::min(first + 4, vertices[v].size()); ++k)
          std::tie(weights[4 * v + k - first], joints[4 * v + k - first]) = vertices[v][k];
      }
      attributes["JOINTS_" + std::to_string(first / 4)] = out_.add_joints(joints);
      attributes["WEIGHTS_" + std::to_string(first / 4)] =
          out_.add_floats(weights, 4, Target::vertices);
    }
  }

  Json add_target(const MorphTarget& target, const Affine& space, size_t count) {
    std::map<uint32_t, std::pair<Vec3, Vec3>> moves;
    for (size_t i = 0; i < target.vertices.size(); ++i) {
      auto& [position, normal] =
          moves.try_emplace(target.vertices[i], Vec3{0}, Vec3{0}).first->second;
      position += space.vector(target.positions[i]);
      normal += detail::turn_normal(space, target.normals[i]) * glm::length(target.normals[i]);
    }
    std::vector<uint32_t> vertices;
    std::array<std::vector<Vec3>, 2> values;
    for (const auto& [vertex, move] : moves) {
      vertices.push_back(vertex);
      values[0].push_back(move.first);
      values[1].push_back(move.second);
    }
    return {{"POSITION", out_.add_sparse(vertices, values[0], count)},
            {"NORMAL", out_.add_sparse(vertices, values[1], count)}};
  }

  Geometry add_geometry(const Model& model, const Mesh& mesh) {
    Geometry geometry;
    auto influences = gather_influences(mesh, geometry.entries);
    geometry.shares_skin = bind_.spaces.contains(&mesh);
    if (geometry.shares_skin) share_skin(model, geometry.entries, influences);
    const Affine space = geometry.shares_skin ? bind_.spaces[&mesh]
                         : geometry.entries.size() == 1
                             ? model.skin[geometry.entries[0]].inverse_bind
                             : Affine{};
    std::vector<Vec3> positions = mesh.positions;
    std::vector<Vec3> normals = mesh.normals;
    for (Vec3& position : positions) position = space.point(position);
    for (Vec3& normal : normals) normal = normalize_or(detail::turn_normal(space, normal), y_axis);
    std::vector<Vec4> colors = mesh.colors;
    for (Vec4& color : colors) color = glm::clamp(color, 0.0F, 1.0F);
    geometry.attributes = {
        {"POSITION", out_.add_floats(flatten(positions), 3, Target::vertices, true)},
        {"NORMAL", out_.add_floats(flatten(normals), 3, Target::vertices)}};
    if (!mesh.uvs.empty())
      geometry.attributes["TEXCOORD_0"] = out_.add_floats(flatten(mesh.uvs), 2, Target::vertices);
    for (size_t set = 0; set < mesh.more_uvs.size(); ++set)
      geometry.attributes["TEXCOORD_" + std::to_string(set + 1)] =
          out_.add_floats(flatten(mesh.more_uvs[set]), 2, Target::vertices);
    if (const std::vector<Vec4> tangents = place_tangents(mesh, space); !tangents.empty())
      geometry.attributes["TANGENT"] = out_.add_floats(flatten(tangents), 4, Target::vertices);
    if (!colors.empty())
      geometry.attributes["COLOR_0"] = out_.add_floats(flatten(colors), 4, Target::vertices);
    for (const MorphTarget& target : mesh.targets)
      geometry.targets.push_back(add_target(target, space, positions.size()));

    std::vector<uint32_t> indices = mesh.indices;
    for (size_t i = 0; space.determinant() < 0 && i < indices.size(); i += 3)
      std::swap(indices[i], indices[i + 1]);
    for (const MeshPart& part : mesh.parts) {
      if (part.index_count > 0)
        geometry.parts.emplace_back(
            out_.add_indices(std::span(indices).subspan(part.first_index, part.index_count)),
            part.material);
    }
    if (geometry.entries.size() == 1 && !geometry.shares_skin) return geometry;

    add_influences(influences, geometry.attributes);
    std::vector<Affine> binds;
    binds.reserve(geometry.entries.size());
    for (const uint16_t entry : geometry.entries) binds.push_back(model.skin[entry].inverse_bind);
    if (!geometry.shares_skin) geometry.binds = out_.add_matrices(binds);
    return geometry;
  }

  size_t add_material(const Contents::Instance& instance, const Mesh& mesh, uint32_t index) {
    Material material = instance.material.value_or(instance.model->materials[index]);
    material.color *= instance.tint;
    if (instance.tint.a < 1) material.alpha = AlphaMode::blend;
    const auto fit = [&](Texture& texture) {
      if (mesh.uvs.empty()) texture = {};
      if (texture.uv_set > mesh.more_uvs.size()) texture.uv_set = 0;
    };
    fit(material.texture);
    for (Texture& map : material.maps) fit(map);
    return write_material(material, out_);
  }

  size_t add_mesh(const Contents::Instance& instance, const Mesh& mesh, const Geometry& geometry) {
    Json json{{"name", mesh.name}};
    for (const auto& [indices, index] : geometry.parts) {
      Json primitive{{"attributes", geometry.attributes},
                     {"indices", indices},
                     {"material", add_material(instance, mesh, index)}};
      if (!mesh.targets.empty()) primitive["targets"] = geometry.targets;
      json["primitives"].push_back(std::move(primitive));
    }
    for (const MorphTarget& target : mesh.targets) {
      const Morph& morph = skeleton_.morphs()[instance.first_morph + target.morph];
      json["weights"].push_back(morph.rest_weight);
      json["extras"]["targetNames"].push_back(morph.name);
    }
    return out_.add_once("meshes", std::move(json));
  }

  Json& node(size_t index) { return out_.root["nodes"][index]; }

  size_t add_child(size_t parent, const std::string& name) {
    const size_t child = out_.add("nodes", {{"name", name}});
    node(parent)["children"].push_back(child);
    return child;
  }

  size_t add_skin(const Contents::Instance& instance, const Geometry& geometry) {
    std::vector<size_t> joints;
    for (const uint16_t entry : geometry.entries) {
      const size_t joint = instance.first_joint + instance.model->skin[entry].joint;
      // A skin may not name a node twice.
      const bool again = std::find(joints.begin(), joints.end(), joint) != joints.end();
      joints.push_back(again ? add_child(joint, skeleton_.joints()[joint].name + " (again)")
                             : joint);
    }
    return out_.add("skins", {{"joints", joints}, {"inverseBindMatrices", geometry.binds}});
  }

  /// Where a skinned mesh's node is does not matter, so it is the one that the mesh came on, if
  /// that holds nothing else.
  size_t holder_of(const Contents::Instance& instance, const Mesh& mesh) {
    for (size_t j = instance.first_joint; j < skeleton_.size() && contents_.instances.size() == 1;
         ++j) {
      const Joint& joint = skeleton_.joints()[j];
      const auto skins = [&](const SkinEntry& entry) {
        return instance.first_joint + entry.joint == j;
      };
      if (joint.name == mesh.name && !joint.bone && !node(j).contains("mesh") &&
          std::none_of(instance.model->skin.begin(), instance.model->skin.end(), skins))
        return j;
    }
    const size_t holder = out_.add("nodes", {{"name", mesh.name + " (mesh)"}});
    out_.root["scenes"][0]["nodes"].push_back(holder);
    return holder;
  }

  void add(const Contents::Instance& instance, const Mesh& mesh) {
    if (!geometries_.contains(&mesh)) geometries_[&mesh] = add_geometry(*instance.model, mesh);
    const Geometry& geometry = geometries_[&mesh];
    size_t holder = instance.first_joint + instance.model->skin[geometry.entries[0]].joint;
    if (geometry.shares_skin || geometry.entries.size() > 1) {
      const size_t skin = geometry.shares_skin ? 0 : add_skin(instance, geometry);
      holder = holder_of(instance, mesh);
      node(holder)["skin"] = skin;
    } else if (node(holder).contains("mesh") || skeleton_.joints()[holder].bone) {
      holder = add_child(holder, mesh.name + " (mesh)");
    }
    if (mesh.hidden) {
      // The extension hides a node's children too.
      if (node(holder).contains("children") && !node(holder).contains("skin"))
        holder = add_child(holder, mesh.name + " (mesh)");
      out_.use_extension("KHR_node_visibility");
      node(holder)["extensions"]["KHR_node_visibility"]["visible"] = false;
    }
    const size_t index = add_mesh(instance, mesh, geometry);
    node(holder)["mesh"] = index;
    if (mesh.targets.empty()) return;
    morphed_.emplace_back(holder, std::vector<size_t>{});
    for (const MorphTarget& target : mesh.targets)
      morphed_.back().second.push_back(instance.first_morph + target.morph);
  }

  const Contents& contents_;
  const Skeleton& skeleton_;
  Output& out_;
  BindPose bind_;
  std::map<const Mesh*, Geometry> geometries_;
  MorphedNodes morphed_;
};

}  // namespace

MorphedNodes write_meshes(const Contents& contents, Output& out) {
  return MeshWriter(contents, out).write();
}

}  // namespace sinew::gltf
