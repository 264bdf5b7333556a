// Puts each geometry on its nodes, with their materials, skins and blend shapes.

#include <algorithm>

#include "formats/fbx/geometry.hpp"
#include "formats/fbx/read.hpp"
#include "formats/rigging.hpp"
#include "runtime/limits.hpp"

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

/// Maya's Visibility passes down the tree, and the Show of 3ds Max does not.
bool is_hidden(const Object& model, const Scene& scene) {
  if (model.properties.integer("Show", 1) == 0) return true;
  const auto own = std::partition_point(
      scene.nodes.begin(), scene.nodes.end(),
      [&](const Node& node) { return node.joint < scene.joint_of.at(&model); });
  for (const Node* node = &*own;; node = &scene.nodes[static_cast<size_t>(node->parent)]) {
    const Properties& properties = node->object->properties;
    if (properties.number("Visibility", 1) == 0) return true;
    if (node->parent == no_parent || properties.integer("Visibility Inheritance", 1) == 0)
      return false;
  }
}

/// Gives a material the numbers of a mesh's UV sets. One that meshes number differently is copied.
class Painter {
 public:
  Painter(const Materials& materials, Model& model) : materials_(materials), model_(model) {
    for (uint32_t m = 0; m < materials.list.size(); ++m)
      model.materials.push_back(with_sets(m, sets_of(m, {})));
  }

  uint32_t material_on(const Mesh& mesh, uint32_t material) {
    const Sets sets = sets_of(material, mesh.uv_names);
    std::map<Sets, uint32_t>& copies = copies_[material];
    if (!copies.contains(sets)) {
      const uint32_t index =
          copies.empty() ? material : static_cast<uint32_t>(model_.materials.size());
      model_.materials.resize(std::max<size_t>(model_.materials.size(), index + 1));
      model_.materials[index] = with_sets(material, sets);
      copies[sets] = index;
    }
    return copies[sets];
  }

 private:
  /// For each map, and then for the colour.
  using Sets = std::array<uint32_t, map_kind_count + 1>;

  Sets sets_of(uint32_t index, const std::vector<std::string>& names) const {
    const Material& material = materials_.list[index];
    Sets sets{};
    for (size_t t = 0; t < sets.size(); ++t) {
      const Texture& texture = t < map_kind_count ? material.maps[t] : material.texture;
      const auto found = std::find(names.begin(), names.end(), materials_.uv_names[texture.uv_set]);
      if (texture.uv_set > 0 && found != names.end())
        sets[t] = static_cast<uint32_t>(found - names.begin());
    }
    return sets;
  }

  Material with_sets(uint32_t index, const Sets& sets) const {
    Material material = materials_.list[index];
    for (size_t t = 0; t < map_kind_count; ++t) material.maps[t].uv_set = sets[t];
    material.texture.uv_set = sets.back();
    return material;
  }

  const Materials& materials_;
  Model& model_;
  std::map<uint32_t, std::map<Sets, uint32_t>> copies_;
};

}  // namespace

Model read_model(const std::vector<Object>& objects, const Scene& scene,
                 const Materials& materials) {
  std::map<const Object*, uint32_t> material_of;
  for (const Object& object : objects) {
    if (object.kind == "Material") material_of.emplace(&object, material_of.size());
  }
  const auto plain = static_cast<uint32_t>(material_of.size());

  check_size(objects);
  Model model;
  Painter painter(materials, model);
  SkinBuilder skin(model.skin);
  for (const Object& object : objects) {
    if (!is_mesh(object)) continue;
    Geometry geometry = read_geometry(object, scene.unit);
    if (geometry.mesh.positions.empty()) continue;
    add_targets(object, scene, geometry);
    for (const auto& [node, property] : object.owners) {
      if (node->kind != "Model") continue;
      Mesh& mesh = model.meshes.emplace_back(geometry.mesh);
      mesh.name = node->name;
      const std::vector<const Object*> own = node->all("Material");
      for (MeshPart& part : mesh.parts)
        part.material = painter.material_on(
            mesh, part.material < own.size() ? material_of.at(own[part.material]) : plain);
      bind_mesh(object, geometry, *node, scene, skin, mesh);
      mesh.hidden = is_hidden(*node, scene);
    }
  }
  return model;
}

}  // namespace sinew::fbx
