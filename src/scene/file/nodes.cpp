// Nodes, their components, and materials.

#include <fmt/core.h>

#include "scene/file/reader.hpp"
#include "scene/suggest.hpp"

namespace sinew::detail {
namespace {

template <class T>
Index append(std::vector<T>& list, T item) {
  list.push_back(std::move(item));
  return static_cast<Index>(list.size() - 1);
}

class NodeReader {
 public:
  NodeReader(Reader& reader, Index index)
      : reader_(reader),
        numbers_(reader.numbers),
        scene_(reader.scene),
        index_(index),
        node_(scene_.nodes[index]) {}

  /// Gives the nodes that must be placed before this one.
  std::vector<Index> read() && {
    const Outline::Node& source = reader_.outline.nodes[index_];
    const Field& table = source.table;
    numbers_.enter(*source.scope);
    node_.name = source.name;
    node_.parent = source.parent ? static_cast<int>(reader_.node(source.parent)) : source.holder;
    if (node_.parent != no_parent) needs_.push_back(static_cast<Index>(node_.parent));
    read_placement(table);
    if (table["orbit"]) node_.orbit = append(scene_.orbits, read_orbit(table["orbit"]));
    if (table["follow"]) node_.follow = append(scene_.follows, read_follow(table["follow"]));
    if (table["look_at"]) node_.look_at = append(scene_.look_ats, read_look_at(table["look_at"]));
    if (table["body"]) node_.body = append(scene_.bodies, read_body(table["body"]));
    if (table["model"]) node_.actor = append(scene_.actors, read_model(table["model"]));
    if (table["camera"]) node_.camera = append(scene_.cameras, read_camera(table["camera"]));
    if (table["light"]) scene_.lights.push_back(read_light(table["light"]));
    if (table["text"]) scene_.texts.push_back(read_text(table["text"]));
    for (const Field& shape : table["shape"].items()) scene_.shapes.push_back(read_shape(shape));
    return std::move(needs_);
  }

 private:
  void read_placement(const Field& table) {
    const Placement placement{numbers_.vector(table["translate"], Vec3{0}),
                              numbers_.rotation(table["rotate"]),
                              numbers_.size(table["scale"], Vec3{1})};
    const Formulas& formulas = scene_.formulas;
    node_.placement = placement;
    if (!placement.rotate.keys && formulas.is_constant(placement.rotate.degrees) &&
        formulas.is_constant(placement.translate) && formulas.is_constant(placement.scale)) {
      node_.fixed = scene_.evaluate(placement, {});
    }
    const Field visible = table["visible"];
    node_.visible =
        visible.is_flag() ? (visible.flag(true) ? one : zero) : numbers_.number(visible, 1);
    for (const char* other : {"translate", "orbit", "body"}) {
      if (table["follow"] && table[other])
        table[other].fail(fmt::format("a node cannot have both follow and {}", other));
    }
    if (table["orbit"] && table["body"])
      table["body"].fail("a node cannot have both orbit and body");
  }

  Target read_target(const Field& node, const Field& offset) {
    return {needs_.emplace_back(reader_.node(node)), numbers_.vector(offset, Vec3{0})};
  }

  OrbitRule read_orbit(const Field& table) {
    table.only({"radius", "angle", "height", "centre"});
    return {numbers_.vector(table["centre"], Vec3{0}), numbers_.number(table.required("radius"), 0),
            numbers_.number(table["angle"], 0), numbers_.number(table["height"], 0)};
  }

  FollowRule read_follow(const Field& table) {
    table.only({"node", "offset", "half_life"});
    return {read_target(table.required("node"), table["offset"]),
            numbers_.number(table["half_life"], 0)};
  }

  Target read_look_at(const Field& field) {
    if (field.is_text()) return read_target(field, {});
    if (!field.is_table() || field["keys"]) return {.offset = numbers_.vector(field, Vec3{0})};
    field.only({"node", "offset"});
    return read_target(field.required("node"), field["offset"]);
  }

  BodyData read_body(const Field& table) {
    table.only({"velocity", "spin", "restitution", "friction", "radius", "gravity", "start"});
    return {index_,
            numbers_.vector(table["velocity"], Vec3{0}),
            numbers_.vector(table["spin"], Vec3{0}),
            numbers_.number(table["restitution"], 0.5),
            numbers_.number(table["friction"], 0.5),
            numbers_.number(table["radius"], 0),
            numbers_.number(table["gravity"], 1),
            table["start"].flag(true)};
  }

  std::optional<Index> read_material(const Field& field) const {
    if (!field) return std::nullopt;
    const std::string name = field.text();
    const auto& swaps = numbers_.scope().materials;
    const auto found = reader_.materials.find(swaps.contains(name) ? swaps.at(name) : name);
    if (found != reader_.materials.end()) return found->second;
    Names names;
    for (const auto& entry : reader_.materials) names.push_back(entry.first);
    field.fail(fmt::format("no material \"{}\"{}", name, suggest(name, names)));
  }

  ActorData read_model(const Field& table) {
    table.only({"file", "clips", "play", "speed", "travel", "material", "color"});
    ActorData actor{
        .node = index_,
        .character = reader_.resources.character(table.required("file"), table["clips"].items()),
        .speed = numbers_.number(table["speed"], 1),
        .travels = table["travel"].flag(true),
        .material = read_material(table["material"]),
        .color = numbers_.color(table["color"], Vec3{1})};
    if (table["play"]) actor.clip = read_clip(*actor.character, table["play"]);
    return actor;
  }

  CameraData read_camera(const Field& table) {
    table.only({"fov", "near", "far"});
    if (!scene_.first_camera) scene_.first_camera = index_;
    return {numbers_.number(table["fov"], 40), numbers_.number(table["near"], 0.1),
            numbers_.number(table["far"], 1000)};
  }

  LightData read_light(const Field& table) {
    table.only({"type", "color", "intensity", "range", "direction", "shadows"});
    const auto kind =
        static_cast<Light::Kind>(table.required("type").choice({"directional", "point"}));
    for (const std::string_view key :
         kind == Light::Kind::point ? Names{"direction", "shadows"} : Names{"range"}) {
      if (table[key])
        table[key].fail(fmt::format("a {} light has no {}", table["type"].text(), key));
    }
    if (scene_.lights.size() == Frame::most_lights)
      table.fail(fmt::format("the scene is over the limit of {} lights", Frame::most_lights));
    return {index_,
            kind,
            numbers_.vector(table["direction"], -y_axis),
            numbers_.color(table["color"], Vec3{1}),
            numbers_.number(table["intensity"], 1),
            numbers_.number(table["range"], 0),
            numbers_.number(table["shadows"], 0)};
  }

  ShapeData read_shape(const Field& table) {
    static const Names keys{"type",     "size",  "translate", "rotate",
                            "material", "color", "opacity",   "shadow"};
    static const Names types{"box",   "sphere", "cylinder", "cone",  "capsule",
                             "plane", "torus",  "tube",     "funnel"};
    const auto shape = static_cast<Shape>(table.only(keys).required("type").choice(types));
    const Vec3 usual = shape == Shape::capsule ? Vec3{0.5F, 1, 0.5F}
                                               : Vec3{1, shape == Shape::torus ? 0.25F : 1, 1};
    return {index_,
            shape,
            {numbers_.vector(table["translate"], Vec3{0}), numbers_.rotation(table["rotate"]),
             numbers_.size(table["size"], usual)},
            read_material(table["material"]),
            numbers_.color(table["color"], Vec3{1}),
            numbers_.number(table["opacity"], 1),
            table["shadow"].flag(true)};
  }

  /// "{expression}" and "{expression:decimals}" show numbers; "{{" and "}}" are braces.
  std::vector<TextData::Piece> read_content(const Field& field) {
    const std::string text = field.text();
    std::vector<TextData::Piece> pieces(1);
    for (size_t at = 0; at < text.size(); ++at) {
      const bool doubled = (text[at] == '{' || text[at] == '}') && text[at + 1] == text[at];
      if (text[at] != '{' || doubled) {
        pieces.back().words += text[doubled ? at++ : at];
        continue;
      }
      const size_t end = text.find('}', at);
      if (end == std::string::npos) field.fail("a { is not closed; write {{ to show one");
      std::string_view inner = std::string_view(text).substr(at + 1, end - at - 1);
      if (inner.size() > 2 && inner[inner.size() - 2] == ':' && inner.back() >= '0' &&
          inner.back() <= '9') {
        pieces.back().decimals = inner.back() - '0';
        inner.remove_suffix(2);
      }
      pieces.back().number = numbers_.expression(inner, field);
      pieces.emplace_back();
      at = end;
    }
    return pieces;
  }

  TextData read_text(const Field& table) {
    table.only({"content", "position", "size", "align", "color", "opacity"});
    const size_t align = table["align"] ? table["align"].choice({"left", "centre", "right"}) : 1;
    return {index_,
            read_content(table.required("content")),
            numbers_.pair(table["position"], {0.5F, 0.5F}),
            static_cast<float>(align) / 2,
            numbers_.number(table["size"], 0.06),
            numbers_.color(table["color"], Vec3{1}),
            numbers_.number(table["opacity"], 1)};
  }

  Reader& reader_;
  NumberReader& numbers_;
  SceneData& scene_;
  Index index_;
  NodeData& node_;
  std::vector<Index> needs_;
};

}  // namespace

void read_materials(Reader& reader, const Field& table) {
  NumberReader& numbers = reader.numbers;
  for (const Field& entry : table.entries()) {
    entry.only({"color", "opacity", "specular", "shininess", "emissive", "texture", "shader",
                "unlit", "alpha"});
    Material base{.name = std::string(entry.key()), .unlit = entry["unlit"].flag(false)};
    if (entry["texture"]) base.texture.image = reader.resources.image(entry["texture"]);
    if (entry["shader"]) base.shader = reader.resources.shader(entry["shader"]);
    if (entry["alpha"])
      base.alpha = static_cast<AlphaMode>(entry["alpha"].choice({"opaque", "mask", "blend"}));
    reader.materials[base.name] =
        append(reader.scene.materials,
               {base, numbers.color(entry["color"], Vec3{1}), numbers.number(entry["opacity"], 1),
                numbers.color(entry["specular"], Vec3{0.3F}),
                numbers.number(entry["shininess"], 30), numbers.color(entry["emissive"], Vec3{0})});
  }
}

void read_nodes(Reader& reader) {
  const std::vector<Outline::Node>& sources = reader.outline.nodes;
  reader.scene.nodes.resize(sources.size());
  std::vector<std::vector<Index>> needs;
  for (Index n = 0; n < sources.size(); ++n) needs.push_back(NodeReader(reader, n).read());
  reader.scene.order = order_by_needs(needs, [&](const std::vector<Index>& members) {
    // At least one of them names another; the rest may only be held by one.
    const Outline::Node& culprit =
        sources[*std::find_if(members.begin(), members.end(), [&](Index n) {
          return sources[n].parent || sources[n].table["follow"] || sources[n].table["look_at"];
        })];
    (culprit.parent ? culprit.parent : culprit.table)
        .fail("a cycle of parent, follow or look_at: " +
              describe_cycle(members, [&](Index n) { return sources[n].name; }));
  });
}

}  // namespace sinew::detail
