// Rewrites an FBX 6 document in the shape of FBX 7. In 6, objects are known by name and not by
// number, a mesh and its shapes are part of their node, and takes are trees of channels.

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "formats/fbx/curve.hpp"
#include "formats/fbx/read.hpp"

namespace sinew::fbx {
namespace {

using namespace std::string_view_literals;

/// Binary files hold a letter as its code, and ASCII files as a word.
char letter(const Record& record, size_t index) {
  const std::string_view word = record.text(index);
  return word.empty() ? static_cast<char>(record.integer(index)) : word[0];
}

Record* find_child(Record& parent, std::string_view name) {
  const auto found = std::find_if(parent.children.begin(), parent.children.end(),
                                  [&](const Record& child) { return child.name == name; });
  return found == parent.children.end() ? nullptr : &*found;
}

void upgrade_properties(Record& object) {
  Record* const list = find_child(object, "Properties60");
  if (list == nullptr) return;
  list->name = "Properties70";
  for (Record& property : list->children) {
    if (property.values.size() >= 2) property.values.insert(property.values.begin() + 2, ""sv);
  }
}

Record make_property(std::string_view name, double value) {
  return {"Properties70", {}, {{"P", {name, ""sv, ""sv, ""sv, value}}}};
}

/// Goes through a `Key` record: for each key a time, a value, and letters with the numbers that
/// they call for.
class KeyReader {
 public:
  KeyReader(const Record& keys, int64_t version) : keys_(keys), version_(version) {}

  std::vector<Record> read() {
    std::vector<Record> out{{"KeyTime"},
                            {"KeyValueFloat"},
                            {"KeyAttrFlags"},
                            {"KeyAttrDataFloat"},
                            {"KeyAttrRefCount"}};
    while (at_ < keys_.values.size()) {
      out[0].values.emplace_back(keys_.integer(at_++));
      out[1].values.emplace_back(number());
      slopes_ = {};
      weights_ = {1.0 / 3, 1.0 / 3};
      out[2].values.emplace_back(int64_t{read_shape()});
      const auto packed = [](double weight) {
        return std::llround(std::clamp(weight, 0.0, 1.0) * 1e4);
      };
      out[3].values.insert(
          out[3].values.end(),
          {slopes_[0], slopes_[1], int64_t{packed(weights_[0]) | packed(weights_[1]) << 16}, 0.0});
      out[4].values.emplace_back(int64_t{1});
    }
    return out;
  }

 private:
  double number() {
    if (at_ >= keys_.values.size()) keys_.fail("ends in the middle of a key");
    return keys_.number(at_++);
  }
  char mode() { return letter(keys_, at_++); }

  uint32_t read_shape() {
    switch (mode()) {
      case 'L': return 0;
      case 'C': return constant_key | (version_ >= 4004 && mode() == 'n' ? constant_next : 0);
      case 'U': return cubic_key | read_tangents();
      default: keys_.fail("has a key of no known kind");
    }
  }

  uint32_t read_tangents() {
    const char kind = mode();
    const bool stated = kind == 's' || kind == 'b';
    uint32_t flags =
        stated ? tangent_user : tangent_auto | tangent_time_independent | tangent_no_overshoot;
    int weight_sets = 1;
    if (stated || kind == 'p' || kind == 'q') slopes_ = {number(), number()};
    if (kind == 'p' || kind == 'q') {
      weight_sets = version_ > 4004 ? 2 : 1;
    } else if (kind == 't' || kind == 'd') {
      at_ += kind == 't' ? 3 : 1;
      weight_sets = kind == 't' ? 0 : 1;
    } else if (kind == 'a' || stated) {
      weight_sets = (stated ? version_ == 4003 : version_ <= 4004) ? 0 : 1;
    } else {
      keys_.fail("has a tangent of no known kind");
    }
    for (; weight_sets > 0; --weight_sets) flags |= read_weights();
    return flags;
  }

  uint32_t read_weights() {
    const char sides = mode();
    const bool out = sides == 'a' || sides == 'r';
    const bool in = sides == 'a' || sides == 'l';
    if (out) weights_[0] = number();
    if (in) weights_[1] = number();
    return (out ? weighted_out : 0) | (in ? weighted_next_in : 0);
  }

  const Record& keys_;
  int64_t version_;
  size_t at_ = 0;
  std::array<double, 2> slopes_{};
  std::array<double, 2> weights_{};
};

class Upgrader {
 public:
  explicit Upgrader(Document& document) : document_(document) {}

  void run() {
    Record* const objects = find_child(document_.root, "Objects");
    if (objects == nullptr) return;
    Record settings{"GlobalSettings"};
    for (Record& object : objects->children) {
      upgrade_properties(object);
      if (object.name == "GlobalSettings") {
        settings = std::move(object);
      } else {
        add_object(std::move(object));
      }
    }
    for (const Record& connection : document_.root["Connections"].children)
      add_connection(connection);
    for (const auto& [model, geometry] : geometries_) move_textures(model, geometry);
    for (const Record& take : document_.root["Takes"].children) {
      if (take.name == "Take") add_take(take);
    }
    std::erase_if(document_.root.children,
                  [](const Record& r) { return r.name == "Objects" || r.name == "Connections"; });
    document_.root.children.push_back(std::move(settings));
    document_.root.children.push_back({"Objects", {}, std::move(objects_)});
    document_.root.children.push_back({"Connections", {}, std::move(connections_)});
  }

 private:
  /// Its number is its place in the list, from 1.
  int64_t add(std::string_view kind, std::string_view name, std::string_view subkind,
              const Record& origin, std::vector<Record> children = {}) {
    const auto id = static_cast<int64_t>(objects_.size() + 1);
    objects_.push_back(
        {kind, {id, name, subkind}, std::move(children), origin.place, origin.ascii});
    return id;
  }
  const Record& object(int64_t id) const { return objects_[static_cast<size_t>(id - 1)]; }
  int64_t id_of(std::string_view name) const {
    const auto found = ids_.find(name);
    return found == ids_.end() ? 0 : found->second;
  }
  void connect(int64_t part, int64_t owner, std::string_view property = {}) {
    connections_.push_back({"C", {property.empty() ? "OO"sv : "OP"sv, part, owner, property}});
  }

  void add_object(Record record) {
    const auto in_mesh = std::stable_partition(
        record.children.begin(), record.children.end(), [&](const Record& child) {
          return record.name != "Model" ||
                 !(child.name == "Vertices" || child.name == "PolygonVertexIndex" ||
                   child.name == "Shape" || child.name.starts_with("LayerElement"));
        });
    Record mesh{.children = {std::make_move_iterator(in_mesh),
                             std::make_move_iterator(record.children.end())}};
    record.children.erase(in_mesh, record.children.end());
    const int64_t id =
        add(record.name, record.text(), record.text(1), record, std::move(record.children));
    ids_.emplace(record.text(), id);
    if (!mesh["Vertices"].exists()) return;

    const int64_t geometry = geometries_[id] = add("Geometry", record.text(), "Mesh", record);
    connect(geometry, id);
    for (Record& shape : mesh.children) {
      if (shape.name != "Shape") continue;
      const double percent = Properties{&object(id)["Properties70"]}.number(shape.text());
      const int64_t deformer = add("Deformer", "", "BlendShape", shape);
      const int64_t channel = channels_[{id, shape.text()}] =
          add("Deformer", shape.text(), "BlendShapeChannel", shape,
              {make_property("DeformPercent", percent)});
      connect(deformer, geometry);
      connect(channel, deformer);
      connect(add("Geometry", shape.text(), "Shape", shape, std::move(shape.children)), channel);
    }
    objects_[static_cast<size_t>(geometry - 1)].children = std::move(mesh.children);
  }

  void add_connection(const Record& connection) {
    const int64_t part = id_of(connection.text(1));
    const int64_t owner = id_of(connection.text(2));
    if (part == 0 || owner == 0 || (connection.text() != "OO" && connection.text() != "OP")) return;
    const bool on_mesh = geometries_.contains(owner);
    if (on_mesh) parts_[{owner, object(part).name}].push_back(part);
    connect(part, on_mesh && object(part).name == "Deformer" ? geometries_[owner] : owner,
            connection.text(3));
  }

  /// Polygons have textures of their own. Each material takes that of its first polygon.
  void move_textures(int64_t model, int64_t geometry) {
    const std::vector<int64_t>& materials = parts_[{model, "Material"}];
    const std::vector<int64_t>& textures = parts_[{model, "Texture"}];
    const std::vector<int64_t> material_of =
        object(geometry)["LayerElementMaterial"]["Materials"].integers();
    const std::vector<int64_t> texture_of =
        object(geometry)["LayerElementTexture"]["TextureId"].integers();
    for (size_t m = 0; m < materials.size() && !texture_of.empty(); ++m) {
      const auto polygon = static_cast<size_t>(
          std::find(material_of.begin(), material_of.end(), static_cast<int64_t>(m)) -
          material_of.begin());
      const auto texture =
          static_cast<size_t>(texture_of[std::min(polygon, texture_of.size() - 1)]);
      if (texture < textures.size()) connect(textures[texture], materials[m], "DiffuseColor");
    }
  }

  /// `channels` are a property's components, each named by its own first value.
  void add_property(int64_t layer, int64_t target, std::string_view property,
                    std::span<const Record> channels) {
    const int64_t node = add("AnimationCurveNode", "", "", channels[0], {{"Properties70"}});
    connect(node, layer);
    connect(node, target, property);
    for (const Record& channel : channels) {
      if (channel.name != "Channel") continue;
      const std::string_view axis = channel.text();
      const std::string_view slot = property == "DeformPercent" || axis == "X" ? "d|X"
                                    : axis == "Y"                              ? "d|Y"
                                                                               : "d|Z";
      if (channel["Default"].exists()) {
        objects_[static_cast<size_t>(node - 1)].children[0].children.push_back(
            make_property(slot, channel["Default"].number()).children[0]);
      }
      if (!channel["Key"].exists()) continue;
      std::vector<Record> curve =
          KeyReader(channel["Key"], channel["KeyVer"].integer(0, 4005)).read();
      curve.insert(curve.end(), {channel["Pre-Extrapolation"], channel["Post-Extrapolation"]});
      connect(add("AnimationCurve", "", "", channel, std::move(curve)), node, slot);
    }
  }

  void add_channel(int64_t layer, int64_t model, const Record& channel) {
    static const std::map<std::string_view, std::string_view> links{
        {"T", "Lcl Translation"}, {"R", "Lcl Rotation"}, {"S", "Lcl Scaling"}};
    const std::string_view name = channel.text();
    if (channel.name != "Channel" || channel.children.empty()) return;
    if (name == "Transform") {
      for (const Record& link : channel.children) add_channel(layer, model, link);
    } else if (const auto shape = channels_.find({model, name}); shape != channels_.end()) {
      add_property(layer, shape->second, "DeformPercent", {&channel, 1});
    } else if (!channel["Channel"].exists()) {
      // What one number drives here, such as visibility, is not read; but its keys make the take a
      // clip.
      add_property(layer, model, name, {&channel, 1});
    } else {
      add_property(layer, model, links.contains(name) ? links.at(name) : name, channel.children);
    }
  }

  void add_take(const Record& take) {
    const int64_t layer = add("AnimationLayer", "", "", take);
    connect(layer, add("AnimationStack", take.text(), "", {.place = take.place}));
    for (const Record& model : take.children) {
      const int64_t id = id_of(model.text());
      if (id == 0) continue;
      for (const Record& channel : model.children) add_channel(layer, id, channel);
    }
  }

  Document& document_;
  std::vector<Record> objects_;
  std::vector<Record> connections_;
  std::map<std::string_view, int64_t> ids_;
  /// All by the model's number.
  std::map<int64_t, int64_t> geometries_;
  std::map<std::pair<int64_t, std::string_view>, int64_t> channels_;
  std::map<std::pair<int64_t, std::string_view>, std::vector<int64_t>> parts_;
};

}  // namespace

void upgrade_from_6(Document& document) { Upgrader(document).run(); }

}  // namespace sinew::fbx
