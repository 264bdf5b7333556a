// What a node sits on or hangs from: joints, the skin, rods, springs and ropes.

#include <fmt/core.h>

#include "scene/file/node_reader.hpp"

namespace sinew::detail {
namespace {

size_t read_index(const Field& field) {
  const double index = field ? field.number(0, 4e9) : 0;
  if (index != std::floor(index)) field.expected("a whole number");
  return static_cast<size_t>(index);
}

SurfacePoint read_point(const Character& character, const Field& table) {
  const Field which = table["vertex"]     ? table["vertex"]
                      : table["triangle"] ? table["triangle"]
                                          : table["nearest"];
  for (const char* key : {"vertex", "triangle", "nearest"}) {
    if (!which || (table[key] && which.key() != key))
      table.fail("a surface point needs one of vertex, triangle and nearest");
  }
  const size_t mesh = read_index(table["mesh"]);
  Result<SurfacePoint> point =
      table["vertex"]     ? SurfacePoint::at_vertex(character, read_index(which), mesh)
      : table["triangle"] ? SurfacePoint::in_triangle(character, read_index(which),
                                                      plain_vector(table["weights"], Vec3{1}), mesh)
                          : SurfacePoint::nearest(character, plain_vector(which, {}));
  if (!point) which.fail(point.error().what());
  SurfacePoint found = std::move(point).value();
  if (table["up"]) found.set_up(character.skeleton, plain_vector(table["up"], y_axis));
  return found;
}

void read_parent(Reader& reader, Index index, Needs& needs) {
  const Outline::Node& source = reader.outline.nodes[index];
  NodeData& node = reader.scene.nodes[index];
  const Field surface = source.table["surface"];
  if (surface && source.parent) source.parent.fail("a node cannot have both parent and surface");
  node.parent = source.holder;
  std::optional<MountData> mount;
  if (surface) {
    surface.only({"of", "vertex", "triangle", "weights", "nearest", "mesh", "up"});
    const Index actor = reader.component(surface.required("of"), &NodeData::actor, "model");
    node.parent = static_cast<int>(reader.scene.actors[actor].node);
    mount = {.actor = actor, .point = read_point(*reader.scene.actors[actor].character, surface)};
  } else if (source.parent) {
    const Site site = reader.site(source.parent);
    node.parent = static_cast<int>(site.node);
    if (site.joint) mount = {site.actor, *site.joint};
  }
  if (node.parent != no_parent) needs.nodes.push_back(static_cast<Index>(node.parent));
  if (!mount) {
    if (source.table["before_constraints"])
      source.table["before_constraints"].fail(
          "before_constraints is for a node on a joint or a surface");
    return;
  }
  mount->animated = source.table["before_constraints"].flag(false);
  if (!mount->animated)
    needs.joints.emplace_back(mount->actor,
                              mount->point ? mount->point->joints() : std::vector{mount->joint});
  node.mount = append(reader.scene.mounts, std::move(*mount));
}

SpringData read_spring(Reader& reader, const Field& table, Needs& needs) {
  table.only({"from", "length", "stiffness", "damping", "mass", "drag", "axis", "front", "facing",
              "half_life"});
  NumberReader& numbers = reader.numbers;
  return {
      needs.target(reader, table.required("from")),
      numbers.positive(table.required("length"), 1),
      numbers.positive(table["stiffness"], 100),
      numbers.number(table["damping"], 1),
      numbers.positive(table["mass"], 1),
      numbers.number(table["drag"], 0),
      numbers.vector(table["axis"], y_axis),
      numbers.vector(table["front"], z_axis),
      table["facing"] ? needs.target(reader, table["facing"]) : Target{.offset = {zero, zero, one}},
      numbers.number(table["half_life"], 0.3)};
}

RopeData read_rope(Reader& reader, Index node, const Field& table) {
  table.only({"to", "length", "segments", "drag", "radius", "color"});
  NumberReader& numbers = reader.numbers;
  // Ropes move after all nodes, so they need none of them first.
  Needs ignored;
  const RopeData rope{
      node,
      table["to"] ? std::optional(ignored.target(reader, table["to"])) : std::nullopt,
      numbers.positive(table.required("length"), 1),
      numbers.number(table["drag"], 1),
      numbers.number(table["radius"], 0.005),
      numbers.color(table["color"], Vec3{1}),
      reader.scene.rope_points,
      1 + (table["segments"] ? static_cast<Index>(table["segments"].number(1, 256)) : 16)};
  reader.scene.rope_points += rope.count;
  return rope;
}

}  // namespace

Vec3 plain_vector(const Field& field, Vec3 fallback) {
  if (!field) return fallback;
  const std::vector<Field> items = field.items();
  if (items.size() != 3) field.expected("a list of 3 plain numbers");
  return {items[0].number(), items[1].number(), items[2].number()};
}

Target Needs::target(Reader& reader, const Field& name, const Field& offset) {
  const Site site = reader.site(name);
  nodes.push_back(site.node);
  if (site.joint) joints.emplace_back(site.actor, std::vector{*site.joint});
  return {site.node, site.joint, reader.numbers.vector(offset, Vec3{0})};
}

Target Needs::target(Reader& reader, const Field& field) {
  if (field.is_text()) return target(reader, field, {});
  if (!field.is_table() || field["keys"]) return {.offset = reader.numbers.vector(field, Vec3{0})};
  field.only({"node", "offset"});
  return target(reader, field.required("node"), field["offset"]);
}

void read_attachments(Reader& reader, Index node, Needs& needs) {
  SceneData& scene = reader.scene;
  const Field& table = reader.outline.nodes[node].table;
  read_parent(reader, node, needs);
  if (const Field rod = table["rod"]) {
    rod.only({"handle", "over", "length"});
    scene.nodes[node].rod =
        append(scene.rods, {needs.target(reader, rod.required("handle")),
                            needs.target(reader, rod.required("over")),
                            reader.numbers.positive(rod.required("length"), 1)});
  }
  if (table["spring"])
    scene.nodes[node].spring = append(scene.springs, read_spring(reader, table["spring"], needs));
  if (table["rope"]) scene.ropes.push_back(read_rope(reader, node, table["rope"]));
}

}  // namespace sinew::detail
