// Puts each geometry on its nodes, with their materials, skins and blend shapes.

#include <algorithm>

#include "formats/fbx/geometry.hpp"
#include "formats/fbx/read.hpp"
#include "formats/limits.hpp"
#include "formats/rigging.hpp"

namespace sinew::fbx {
namespace {

/// Calls `visit` with the position in `record`'s list and each mesh vertex that it stands for.
template <class Visit>
void for_each_listed(const Record& record, size_t value_count, const Geometry& geometry,
                     Visit visit) {
  const std::vector<int64_t> indices = record.integers();
  if (indices.size() > value_count) record.fail("lists more vertices than there are values for");
  for (size_t i = 0; i < indices.size(); ++i) {
    // Deleting vertices in a modeller leaves their weights behind.
    if (static_cast<size_t>(indices[i]) >= geometry.copies.size()) continue;
    for (const uint32_t vertex : geometry.copies[static_cast<size_t>(indices[i])]) visit(i, vertex);
  }
}

/// From the mesh's node, as it stood when it was bound, to the bone.
Affine read_bind(const Object& cluster, float unit) {
  const std::vector<double> numbers = cluster["Transform"].numbers();
  if (numbers.size() != 16) cluster.fail("has no bind matrix");
  Affine bind = from_column_major<double>(numbers);
  for (Vec4& row : bind.rows) row.w *= unit;
  return bind;
}

void bind_mesh(const Object& object, const Geometry& geometry, const Object& node,
               const Scene& scene, SkinBuilder& skin, Mesh& mesh) {
  const Affine geometric = scene.geometric_transform(node);
  std::vector<Influence> influences;
  std::vector<bool> bound(mesh.positions.size());
  const std::vector<const Object*> deformers = object.all("Deformer", "Skin");
  for (const Object* cluster : deformers.empty() ? deformers : deformers[0]->all("Deformer")) {
    const Object* const bone = cluster->first("Model");
    const std::vector<double> weights = (*cluster)["Weights"].numbers();
    if (bone == nullptr || weights.empty()) continue;
    const uint16_t entry =
        skin.entry(scene.joint_of.at(bone), read_bind(*cluster, scene.unit) * geometric);
    for_each_listed(
        (*cluster)["Indexes"], weights.size(), geometry, [&](size_t i, uint32_t vertex) {
          const Influence& added =
              influences.emplace_back(Influence{vertex, entry, static_cast<float>(weights[i])});
          if (added.weight > 0) bound[vertex] = true;
        });
  }
  if (!deformers.empty() && (*deformers[0])["SkinningType"].text() == "DualQuaternion")
    mesh.skinning = Skinning::dual_quaternion;
  // What no bone moves stays with the mesh's own node.
  const bool all_bound = std::find(bound.begin(), bound.end(), false) == bound.end();
  set_influences(mesh, influences,
                 all_bound ? influences[0].entry : skin.entry(scene.joint_of.at(&node), geometric));
}

void add_targets(const Object& object, const Scene& scene, Geometry& geometry) {
  for (const Object* deformer : object.all("Deformer", "BlendShape")) {
    const std::vector<const Object*> own = deformer->all("Deformer");
    for (const ShapeChannel& channel : scene.channels) {
      if (std::find(own.begin(), own.end(), channel.object) == own.end()) continue;
      for (size_t s = 0; s < channel.shapes.size(); ++s) {
        const Object& shape = *channel.shapes[s];
        const std::vector<Vec3> offsets = read_vectors(shape["Vertices"], scene.unit);
        std::vector<Vec3> normals = read_vectors(shape["Normals"]);
        normals.resize(offsets.size(), Vec3{0});
        MorphTarget target{.morph = static_cast<uint32_t>(channel.first_morph + s)};
        for_each_listed(shape["Indexes"], offsets.size(), geometry, [&](size_t i, uint32_t vertex) {
          target.vertices.push_back(vertex);
          target.positions.push_back(offsets[i]);
          target.normals.push_back(normals[i]);
        });
        geometry.mesh.targets.push_back(std::move(target));
      }
    }
  }
}

bool is_mesh(const Object& object) { return object.kind == "Geometry" && object.subkind == "Mesh"; }

void check_size(const std::vector<Object>& objects) {
  double coordinates = 0;
  double corners = 0;
  for (const Object& object : objects) {
    if (!is_mesh(object)) continue;
    const auto instances = static_cast<double>(std::max<size_t>(object.owners.size(), 1));
    coordinates += instances * static_cast<double>(object["Vertices"].length());
    corners += instances * static_cast<double>(object["PolygonVertexIndex"].length());
  }
  check_mesh_limits(coordinates / 3, corners / 3);
}

}  // namespace

void read_meshes(const std::vector<Object>& objects, const Scene& scene, Model& model,
                 detail::SourceFile* source) {
  std::map<const Object*, uint32_t> material_of;
  for (const Object& object : objects) {
    if (object.kind == "Material") material_of.emplace(&object, material_of.size());
  }
  const auto plain = static_cast<uint32_t>(material_of.size());

  check_size(objects);
  SkinBuilder skin(model.skin);
  for (const Object& object : objects) {
    if (!is_mesh(object)) continue;
    Geometry geometry = read_geometry(object, scene.unit, source != nullptr);
    if (geometry.mesh.positions.empty()) continue;
    add_targets(object, scene, geometry);
    for (const auto& [node, property] : object.owners) {
      if (node->kind != "Model") continue;
      Mesh& mesh = model.meshes.emplace_back(geometry.mesh);
      mesh.name = node->name;
      if (source != nullptr) source->meshes.push_back(geometry.layers);
      const std::vector<const Object*> materials = node->all("Material");
      for (MeshPart& part : mesh.parts) {
        part.material =
            part.material < materials.size() ? material_of.at(materials[part.material]) : plain;
      }
      bind_mesh(object, geometry, *node, scene, skin, mesh);
    }
  }
}

}  // namespace sinew::fbx
