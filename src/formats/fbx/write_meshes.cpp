// Geometry, skins and blend shapes. A mesh's vertices are in the space of its node.

#include <algorithm>
#include <numeric>

#include "formats/bind_pose.hpp"
#include "formats/fbx/output.hpp"
#include "runtime/dual_quaternion.hpp"
#include "runtime/influences.hpp"
#include "sinew/runtime/hierarchy.hpp"

namespace sinew::fbx {
namespace {

template <class T, class Convert>
std::vector<double> to_numbers(const std::vector<T>& values, Convert convert) {
  std::vector<double> numbers;
  for (const T& value : values) {
    const T converted = convert(value);
    for (int c = 0; c < T::length(); ++c) numbers.push_back(converted[c]);
  }
  return numbers;
}

std::vector<double> to_numbers(const Affine& matrix) {
  std::vector<double> numbers;
  for (int c = 0; c < 4; ++c) {
    const Vec3 column = matrix.column(c) * (c == 3 ? centimetres : 1);
    numbers.insert(numbers.end(), {column.x, column.y, column.z, c == 3 ? 1.0 : 0.0});
  }
  return numbers;
}

/// A geometry's elements, each of which is also listed in a layer.
class Layers {
 public:
  explicit Layers(Entry& geometry) : geometry_(geometry) {}

  Entry& add(const char* type, const std::string& name, const char* mapping,
             const char* reference) {
    const auto number = static_cast<int32_t>(types_.count(type));
    types_.emplace(type, number);
    Entry& element = geometry_.add(type, number);
    element.add("Version", 101);
    element.add("Name", name);
    element.add("MappingInformationType", mapping);
    element.add("ReferenceInformationType", reference);
    return element;
  }

  void finish() {
    std::map<int32_t, Entry*> layers;
    for (const auto& [type, number] : types_) {
      if (!layers.contains(number))
        (layers[number] = &geometry_.add("Layer", number))->add("Version", 100);
      Entry& element = layers[number]->add("LayerElement");
      element.add("Type", type);
      element.add("TypedIndex", number);
    }
  }

 private:
  Entry& geometry_;
  std::multimap<std::string, int32_t> types_;
};

class MeshWriter {
 public:
  MeshWriter(const Shipment& shipment, Output& out, Written& written)
      : shipment_(shipment),
        skeleton_(shipment.character.skeleton),
        model_(*shipment.character.model),
        out_(out),
        written_(written),
        rest_(to_model(skeleton_, skeleton_.rest_pose())),
        bind_(find_bind_pose(skeleton_, model_)) {
    if (const std::optional<size_t> root = root_under_hips(shipment.character))
      bind_.inverse_binds[*root].rows[0].w += hips_aside;
  }

  void write(std::span<const std::optional<size_t>> holders) {
    if (shipment_.mesh) materials_ = write_materials(shipment_, out_);
    for (size_t m = 0; m < holders.size(); ++m) {
      if (!model_.meshes[m].indices.empty()) add(m, holders[m]);
    }
    if (bind_.spaces.empty()) return;
    for (const size_t joint : bind_.joints)
      bound_.emplace(written_.models[joint], inverse(bind_.inverse_binds[joint]));
    // A bind pose must hold all that is above its nodes too.
    for (size_t j = skeleton_.size(); j-- > 0;) {
      const int parent = skeleton_.parents()[j];
      if (parent != no_parent && bound_.contains(written_.models[j]))
        bound_.emplace(written_.models[parent], rest_.joints[parent]);
    }
    Entry& pose = out_.add("Pose", "Bind pose", "Pose", "BindPose").entry;
    pose.add("Type", "BindPose");
    pose.add("Version", 100);
    pose.add("NbPoseNodes", static_cast<int32_t>(bound_.size()));
    for (const auto& [model, matrix] : bound_) {
      Entry& node = pose.add("PoseNode");
      node.add("Node", model);
      node.add("Matrix", to_numbers(matrix));
    }
  }

 private:
  void add(size_t index, std::optional<size_t> holder) {
    const Mesh& mesh = model_.meshes[index];
    const std::vector<uint16_t> entries = entries_of(mesh);
    const bool rigid = is_rigid(skeleton_, model_, entries);
    const SkinEntry& first = model_.skin[entries[0]];
    const int64_t node =
        holder ? written_.models[*holder]
               : add_model(out_, out_.node_name(mesh.name + " (mesh)"), "Mesh", {}, {}, mesh.hidden)
                     .id;
    if (!holder) out_.connect(node, rigid ? written_.models[first.joint] : 0);
    const Affine place = holder ? rest_.joints[*holder] : Affine{};
    const auto shared = bind_.spaces.find(&mesh);
    const Affine space =
        rigid ? first.inverse_bind
              : inverse(place) * (shared != bind_.spaces.end()
                                      ? shared->second
                                      : rest_.joints[first.joint] * first.inverse_bind);

    const int64_t geometry = add_geometry(mesh, space, node);
    if (!mesh.targets.empty()) add_shapes(mesh, space, geometry);
    if (rigid) return;
    add_skin(mesh, space, place, geometry);
    bound_.emplace(node, place);
  }

  int64_t add_geometry(const Mesh& mesh, const Affine& space, int64_t node) {
    std::vector<int32_t> corners;
    std::vector<int32_t> slots;
    std::map<uint32_t, int32_t> slot_of;
    for (const auto& [first, count, material] : mesh.parts) {
      if (slot_of.emplace(material, slot_of.size()).second)
        out_.connect(materials_.at(material), node);
      corners.insert(corners.end(), mesh.indices.begin() + first,
                     mesh.indices.begin() + first + count);
      slots.insert(slots.end(), count / 3, slot_of[material]);
    }
    for (size_t i = 0; space.determinant() < 0 && i < corners.size(); i += 3)
      std::swap(corners[i], corners[i + 1]);
    std::vector<int32_t> polygons = corners;
    for (size_t last = 2; last < polygons.size(); last += 3) polygons[last] = ~polygons[last];

    const Output::Made geometry = out_.add("Geometry", mesh.name, "Geometry", "Mesh");
    out_.connect(geometry.id, node);
    geometry.entry.add("GeometryVersion", 124);
    geometry.entry.add("Vertices", to_numbers(mesh.positions, [&](Vec3 p) {
                         return centimetres * space.point(p);
                       }));
    geometry.entry.add("PolygonVertexIndex", polygons);
    Layers layers(geometry.entry);
    layers.add("LayerElementNormal", "", "ByVertice", "Direct")
        .add("Normals",
             to_numbers(mesh.normals, [&](Vec3 n) { return detail::turn_normal(space, n); }));
    if (!mesh.colors.empty()) {
      Entry& element = layers.add("LayerElementColor", "Color", "ByPolygonVertex", "IndexToDirect");
      element.add("Colors", to_numbers(mesh.colors,
                                       [](Vec4 color) { return Vec4{to_srgb(color), color.a}; }));
      element.add("ColorIndex", corners);
    }
    const std::vector<std::string> uv_names = uv_names_of(mesh);
    for (size_t set = 0; set < uv_names.size(); ++set) {
      Entry& element =
          layers.add("LayerElementUV", uv_names[set], "ByPolygonVertex", "IndexToDirect");
      element.add("UV", to_numbers(set == 0 ? mesh.uvs : mesh.more_uvs[set - 1],
                                   [](Vec2 uv) { return Vec2{uv.x, 1 - uv.y}; }));
      element.add("UVIndex", corners);
    }
    layers.add("LayerElementMaterial", "", "ByPolygon", "IndexToDirect").add("Materials", slots);
    layers.finish();
    return geometry.id;
  }

  void add_skin(const Mesh& mesh, const Affine& space, const Affine& place, int64_t geometry) {
    struct Cluster {
      Affine from_mesh;
      std::map<int32_t, double> weights;
    };
    std::map<size_t, Cluster> clusters;
    // Readers take a bone's bind pose from its cluster, so even a bone with no weights has one.
    if (bind_.spaces.contains(&mesh)) {
      for (const size_t joint : bind_.joints) {
        if (skeleton_.joints()[joint].bone)
          clusters[joint].from_mesh = bind_.inverse_binds[joint] * place;
      }
    }
    for (const uint16_t entry : entries_of(mesh))
      clusters[model_.skin[entry].joint].from_mesh =
          model_.skin[entry].inverse_bind * inverse(space);
    for (size_t v = 0; v < mesh.positions.size(); ++v) {
      detail::for_each_influence(mesh, v, [&](uint16_t entry, float weight) {
        clusters[model_.skin[entry].joint].weights[static_cast<int32_t>(v)] += weight;
      });
    }

    const Output::Made skin = out_.add("Deformer", mesh.name, "Deformer", "Skin");
    skin.entry.add("Version", 101);
    skin.entry.add("SkinningType", mesh.skinning == Skinning::linear ? "Linear" : "DualQuaternion");
    out_.connect(skin.id, geometry);
    for (const auto& [joint, cluster] : clusters) {
      const Output::Made made =
          out_.add("Deformer", skeleton_.joints()[joint].name, "SubDeformer", "Cluster");
      made.entry.add("Version", 100);
      std::vector<int32_t> vertices;
      std::vector<double> weights;
      for (const auto& [vertex, weight] : cluster.weights) {
        vertices.push_back(vertex);
        weights.push_back(weight);
      }
      if (!vertices.empty()) {
        made.entry.add("Indexes", vertices);
        made.entry.add("Weights", weights);
      }
      made.entry.add("Transform", to_numbers(cluster.from_mesh));
      made.entry.add("TransformLink", to_numbers(place * inverse(cluster.from_mesh)));
      out_.connect(made.id, skin.id);
      out_.connect(written_.models[joint], made.id);
    }
  }

  void add_shapes(const Mesh& mesh, const Affine& space, int64_t geometry) {
    const Output::Made deformer = out_.add("Deformer", mesh.name, "Deformer", "BlendShape");
    deformer.entry.add("Version", 100);
    out_.connect(deformer.id, geometry);
    for (MorphTarget target : mesh.targets) {
      // Readers refuse a shape with no vertices.
      if (target.vertices.empty()) target = {target.morph, {0}, {Vec3{0}}, {Vec3{0}}};
      const Morph& morph = skeleton_.morphs()[target.morph];
      const Output::Made channel =
          out_.add("Deformer", morph.name, "SubDeformer", "BlendShapeChannel");
      channel.entry.add("Version", 100);
      channel.entry.add("Properties70")
          .property("DeformPercent", "Number", "", "A", 100.0 * morph.rest_weight);
      channel.entry.add("DeformPercent", 100.0 * morph.rest_weight);
      channel.entry.add("FullWeights", std::vector{100.0});
      const Output::Made shape = out_.add("Geometry", morph.name, "Geometry", "Shape");
      shape.entry.add("Version", 100);
      shape.entry.add("Indexes",
                      std::vector<int32_t>(target.vertices.begin(), target.vertices.end()));
      shape.entry.add("Vertices", to_numbers(target.positions, [&](Vec3 p) {
                        return centimetres * space.vector(p);
                      }));
      shape.entry.add("Normals", to_numbers(target.normals, [&](Vec3 n) {
                        return detail::turn_normal(space, n) * glm::length(n);
                      }));
      out_.connect(channel.id, deformer.id);
      out_.connect(shape.id, channel.id);
      written_.channels.emplace(target.morph, channel.id);
    }
  }

  const Shipment& shipment_;
  const Skeleton& skeleton_;
  const Model& model_;
  Output& out_;
  Written& written_;
  ModelPose rest_;
  BindPose bind_;
  std::map<uint32_t, int64_t> materials_;
  /// Where each node of the bind pose is.
  std::map<int64_t, Affine> bound_;
};

}  // namespace

std::vector<std::optional<size_t>> find_holders(const Shipment& shipment) {
  const Skeleton& skeleton = shipment.character.skeleton;
  const Model& model = *shipment.character.model;
  std::vector<std::optional<size_t>> holders;
  for (size_t m = 0; shipment.mesh && m < model.meshes.size(); ++m) {
    const Mesh& mesh = model.meshes[m];
    const std::vector<uint16_t> entries = entries_of(mesh);
    const bool rigid = is_rigid(skeleton, model, entries);
    // A hidden mesh gets a node of its own, since hiding a joint would hide all that is under it.
    std::optional<size_t> holder;
    for (size_t j = 0; j < skeleton.size() && !holder && !mesh.indices.empty() && !mesh.hidden;
         ++j) {
      const Joint& joint = skeleton.joints()[j];
      const bool follows = std::any_of(entries.begin(), entries.end(), [&](uint16_t entry) {
        return model.skin[entry].joint == j;
      });
      const bool suits = rigid ? follows : joint.name == mesh.name && !joint.bone && !follows;
      if (suits && std::find(holders.begin(), holders.end(), j) == holders.end()) holder = j;
    }
    holders.push_back(holder);
  }
  return holders;
}

void write_meshes(const Shipment& shipment, std::span<const std::optional<size_t>> holders,
                  Output& out, Written& written) {
  MeshWriter(shipment, out, written).write(holders);
}

}  // namespace sinew::fbx
