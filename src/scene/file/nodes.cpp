// Nodes, their components, and materials.

#include <fmt/core.h>

#include "constraints/needs.hpp"
#include "scene/file/node_reader.hpp"

namespace sinew::detail {
namespace {

class NodeReader {
 public:
  NodeReader(Reader& reader, Index index)
      : reader_(reader),
        numbers_(reader.numbers),
        scene_(reader.scene),
        index_(index),
        node_(scene_.nodes[index]) {}

  Needs read() && {
    const Field& table = reader_.enter(index_);
    read_attachments(reader_, index_, needs_);
    read_life(reader_, index_, needs_);
    read_placement(table);
    if (table["orbit"]) node_.orbit = append(scene_.orbits, read_orbit(table["orbit"]));
    if (table["follow"]) node_.follow = append(scene_.follows, read_follow(table["follow"]));
    if (table["look_at"])
      node_.look_at = append(scene_.look_ats, needs_.target(reader_, table["look_at"]));
    if (table["body"]) node_.body = append(scene_.bodies, read_body(table["body"]));
    if (table["camera"]) node_.camera = append(scene_.cameras, read_camera(table["camera"]));
    if (table["light"]) scene_.lights.push_back(read_light(table["light"]));
    if (table["text"]) scene_.texts.push_back(read_text(table["text"]));
    if (table["panel"]) scene_.panels.push_back(read_panel(table["panel"]));
    if (table["strip"]) scene_.strips.push_back(read_strip(table["strip"]));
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
    // The first of each list decides where the node is, whatever the rest say.
    static const std::array<Names, 6> rivals{
        {{"follow", "translate", "orbit", "body", "rod", "spring", "spawn", "fly"},
         {"rod", "translate", "orbit", "body", "spring", "spawn", "fly"},
         {"spring", "translate", "orbit", "body", "spawn", "fly"},
         {"orbit", "body"},
         {"spawn", "orbit"},
         {"fly", "orbit", "body"}}};
    for (const Names& keys : rivals) {
      for (size_t k = 1; table[keys[0]] && k < keys.size(); ++k) {
        if (table[keys[k]])
          table[keys[k]].fail(fmt::format("a node cannot have both {} and {}", keys[0], keys[k]));
      }
    }
  }

  OrbitRule read_orbit(const Field& table) {
    table.only({"radius", "angle", "height", "centre"});
    return {numbers_.vector(table["centre"], Vec3{0}), numbers_.number(table.required("radius"), 0),
            numbers_.number(table["angle"], 0), numbers_.number(table["height"], 0)};
  }

  FollowRule read_follow(const Field& table) {
    table.only({"node", "offset", "half_life"});
    return {needs_.target(reader_, table.required("node"), table["offset"]),
            numbers_.number(table["half_life"], 0)};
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
            reader_.material(table["material"]),
            numbers_.color(table["color"], Vec3{1}),
            numbers_.number(table["opacity"], 1),
            table["shadow"].flag(true)};
  }

  std::string list_keys() {
    scene_.shows_keys = true;
    std::string list;
    for (const Field& key : reader_.root["keys"].entries()) {
      if (key["label"])
        list +=
            fmt::format("{}{}: {}", list.empty() ? "" : "      ", key.key(), key["label"].text());
    }
    return list;
  }

  /// "{expression}" and "{expression:decimals}" show numbers, and "{keys}" the keys' labels;
  /// "{{" and "}}" are braces.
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
      at = end;
      if (inner == "keys") {
        pieces.back().words += list_keys();
        continue;
      }
      if (inner.size() > 2 && inner[inner.size() - 2] == ':' && inner.back() >= '0' &&
          inner.back() <= '9') {
        pieces.back().decimals = inner.back() - '0';
        inner.remove_suffix(2);
      }
      pieces.back().number = numbers_.expression(inner, field);
      pieces.emplace_back();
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

  PanelData read_panel(const Field& table) {
    table.only({"position", "size", "color", "opacity"});
    return {index_, numbers_.pair(table["position"], {0.5F, 0.5F}),
            numbers_.pair(table["size"], {1, 1}), numbers_.color(table["color"], Vec3{0}),
            numbers_.number(table["opacity"], 1)};
  }

  StripData read_strip(const Field& table) {
    table.only({"of", "layer", "position", "size"});
    const Index actor = reader_.component(table.required("of"), &NodeData::actor, "model");
    return {index_, actor, read_layer(scene_.actors[actor], table["layer"]),
            numbers_.pair(table["position"], {0.5F, 0.9F}), numbers_.number(table["size"], 0.05)};
  }

  Reader& reader_;
  NumberReader& numbers_;
  SceneData& scene_;
  Index index_;
  NodeData& node_;
  Needs needs_;
};

/// What spring bones hang from and collide with, other than what they move themselves.
std::vector<size_t> surroundings_of(const ConstraintData& springs, const Skeleton& skeleton) {
  std::vector<size_t> joints;
  joints.reserve(springs.colliders.size());
  for (const BoneCollider& collider : springs.colliders) joints.push_back(collider.joint);
  for (const size_t joint : springs.joints) {
    if (springs.kind == ConstraintData::Kind::avatar_springs &&
        skeleton.parents()[joint] != no_parent)
      joints.push_back(static_cast<size_t>(skeleton.parents()[joint]));
  }
  const Footprint own{.moves = springs.joints};
  std::erase_if(joints, [&](size_t joint) { return affects(skeleton, own, {&joint, 1}); });
  return joints;
}

/// For each node and then each constraint, the others that it waits for.
std::vector<std::vector<Index>> link(const SceneData& scene, const std::vector<Needs>& needs) {
  std::vector<std::vector<Index>> items(scene.actors.size());
  std::vector<std::vector<Footprint>> footprints(scene.actors.size());
  for (size_t c = 0; c < scene.constraints.size(); ++c) {
    const ConstraintData& constraint = scene.constraints[c];
    items[constraint.actor].push_back(static_cast<Index>(scene.nodes.size() + c));
    Footprint& footprint =
        footprints[constraint.actor].emplace_back(Footprint{.moves = constraint.joints});
    footprint.reads =
        surroundings_of(constraint, scene.actors[constraint.actor].character->skeleton);
    for (const Leg& leg : constraint.legs)
      footprint.moves.insert(footprint.moves.end(), leg.joints.begin(), leg.joints.end());
  }
  std::vector<std::vector<Index>> links;
  for (const Needs& own : needs) {
    links.push_back(own.nodes);
    for (const auto& [actor, joints] : own.joints) {
      for (size_t c = 0; c < items[actor].size(); ++c) {
        if (affects(scene.actors[actor].character->skeleton, footprints[actor][c], joints))
          links.back().push_back(items[actor][c]);
      }
    }
  }
  for (size_t a = 0; a < scene.actors.size(); ++a) {
    const auto among = constraint_needs(scene.actors[a].character->skeleton, footprints[a]);
    for (size_t c = 0; c < among.size(); ++c) {
      for (const Index other : among[c]) links[items[a][c]].push_back(items[a][other]);
    }
  }
  return links;
}

}  // namespace

void read_nodes(Reader& reader) {
  const std::vector<Outline::Node>& sources = reader.outline.nodes;
  SceneData& scene = reader.scene;
  scene.nodes.resize(sources.size());
  for (Index n = 0; n < sources.size(); ++n) {
    scene.nodes[n].name = sources[n].name;
    const Field& table = reader.enter(n);
    if (table["crowd"]) {
      scene.nodes[n].crowd = append(scene.crowds, read_crowd(reader, n, table));
    } else if (table["model"]) {
      scene.nodes[n].actor = append(scene.actors, read_model(reader, n, table["model"]));
    }
  }
  std::vector<Needs> needs;
  std::vector<Field> places;
  for (Index n = 0; n < sources.size(); ++n) {
    needs.push_back(NodeReader(reader, n).read());
    places.push_back(sources[n].parent ? sources[n].parent : sources[n].table);
  }
  for (Index n = 0; n < sources.size(); ++n) {
    reader.enter(n);
    read_constraints(reader, n, needs, places);
  }
  scene.order = order_by_needs(link(scene, needs), [&](const std::vector<Index>& members) {
    const auto name = [&](Index item) {
      return item < sources.size() ? sources[item].name
                                   : fmt::format("constraint {}", places[item].key());
    };
    // At least one of them names another; the rest may only be held by one.
    const Index culprit = *std::find_if(members.begin(), members.end(), [&](Index item) {
      return item >= sources.size() || sources[item].parent || sources[item].table["surface"] ||
             needs[item].nodes.size() > (sources[item].holder == no_parent ? 0U : 1U);
    });
    places[culprit].fail("a cycle, in which each needs the next: " + describe_cycle(members, name));
  });
  read_volumes(reader);
}

}  // namespace sinew::detail
