#include "formats/fbx/scene.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "formats/rigging.hpp"
#include "sinew/result.hpp"

namespace sinew::fbx {
namespace {

Transform read_axes(const Properties& settings) {
  Affine matrix;
  const std::array<std::string, 3> names{"CoordAxis", "UpAxis", "FrontAxis"};
  for (size_t row = 0; row < 3; ++row) {
    const int64_t axis = settings.integer(names[row], static_cast<int64_t>(row));
    matrix.rows[row] = Vec4{0};
    if (axis < 0 || axis > 2) return {};
    matrix.rows[row][static_cast<int>(axis)] =
        settings.integer(names[row] + "Sign", 1) < 0 ? -1 : 1;
  }
  if (matrix.determinant() == 0) return {};
  // Left-handed axes need a mirror. The one through the origin commutes with every rotation.
  const float handedness = matrix.determinant();
  for (Vec4& row : matrix.rows) row *= handedness;
  return {.rotation = to_transform(matrix).rotation, .scale = Vec3{handedness}};
}

double read_frame_rate(const Properties& settings) {
  constexpr double ntsc = 1000.0 / 1001;
  // By TimeMode. 0 is the default, and 14 says to use CustomFrameRate.
  constexpr std::array<double, 19> rates{
      30, 120, 100,  60,        50, 48, 30, 30,        30 * ntsc, 30 * ntsc,
      25, 24,  1000, 24 * ntsc, 0,  96, 72, 60 * ntsc, 120 * ntsc};
  const auto mode = static_cast<size_t>(settings.integer("TimeMode"));
  const double rate =
      mode < rates.size() && rates[mode] > 0 ? rates[mode] : settings.number("CustomFrameRate");
  return rate >= 1 ? std::min(rate, 240.0) : 30;
}

double read_tick_rate(const Document& document) {
  constexpr int64_t classic_definition = 127;
  const Record& header = document.root["FBXHeaderExtension"];
  const bool classic =
      header["FBXHeaderVersion"].integer(0, 1004) < 1004 ||
      header["OtherFlags"]["TCDefinition"].integer(0, classic_definition) == classic_definition;
  return classic ? 46186158000.0 : 141120000.0;
}

Node read_node(const Object& model) {
  const Properties& properties = model.properties;
  Node node{.object = &model, .rotation_active = properties.integer("RotationActive", 1) != 0};
  const int64_t inherit = properties.integer("InheritType", 1);
  if (inherit == 0 || inherit == 2) node.inherit = static_cast<Inherit>(inherit);
  for (size_t link = 0; link < chain_properties.size(); ++link) {
    node.rest[link] =
        properties.vector(chain_properties[link], Vec3{link == scaling ? 1.0F : 0.0F});
  }
  const int64_t order = properties.integer("RotationOrder");
  if (node.rotation_active && order > 0 && order < 6) node.order = static_cast<EulerOrder>(order);
  return node;
}

std::vector<Node> read_nodes(const std::vector<Object>& objects) {
  std::vector<const Object*> models;
  std::map<const Object*, int> index_of;
  for (const Object& object : objects) {
    if (object.kind != "Model") continue;
    index_of[&object] = static_cast<int>(models.size());
    models.push_back(&object);
  }
  std::vector<int> parents;
  for (const Object* model : models) {
    const auto owner = std::find_if(
        model->owners.begin(), model->owners.end(),
        [](const Link& link) { return link.object->kind == "Model" && link.property.empty(); });
    parents.push_back(owner == model->owners.end() ? no_parent : index_of.at(owner->object));
  }
  std::vector<Node> nodes;
  std::vector<int> joint_of(models.size());
  for (const size_t index : parents_first(parents)) {
    joint_of[index] = static_cast<int>(nodes.size());
    nodes.push_back(read_node(*models[index]));
    if (parents[index] != no_parent) nodes.back().parent = joint_of[parents[index]];
  }
  return nodes;
}

std::vector<ShapeChannel> read_channels(const std::vector<Object>& objects) {
  std::vector<ShapeChannel> channels;
  size_t morphs = 0;
  for (const Object& object : objects) {
    if (object.subkind != "BlendShapeChannel") continue;
    ShapeChannel channel{&object, object.all("Geometry"), object["FullWeights"].numbers(), morphs};
    const size_t count = channel.shapes.size();
    // Blender uses FullWeights for something else: one number for each vertex.
    if (channel.full_at.size() != count ||
        !std::is_sorted(channel.full_at.begin(), channel.full_at.end())) {
      channel.full_at.clear();
      for (size_t i = 1; i <= count; ++i) {
        channel.full_at.push_back(100.0 * static_cast<double>(i) / static_cast<double>(count));
      }
    }
    morphs += count;
    channels.push_back(std::move(channel));
  }
  return channels;
}

}  // namespace

Quat from_degrees(Vec3 degrees, EulerOrder order) {
  // Curves wind up to thousands of degrees, where a float of radians is too coarse.
  for (int c = 0; c < 3; ++c)
    degrees[c] =
        radians(std::abs(degrees[c]) > 180 ? std::remainder(degrees[c], 360.0F) : degrees[c]);
  return from_euler(degrees, order);
}

double ShapeChannel::percent() const {
  // Blender writes it only as a record.
  return Properties{object->properties.own}.number("DeformPercent",
                                                   (*object)["DeformPercent"].number());
}

float ShapeChannel::weight(size_t shape, double percent) const {
  // The shapes, and the bare mesh at 0, are stops on a line. The two around `percent` share the
  // weight, and past either end the last two go on.
  std::vector<double> stops = full_at;
  const auto bare = stops.insert(std::lower_bound(stops.begin(), stops.end(), 0.0), 0.0);
  const size_t own = shape < static_cast<size_t>(bare - stops.begin()) ? shape : shape + 1;
  const auto high = static_cast<size_t>(
      std::upper_bound(stops.begin() + 1, stops.end() - 1, percent) - stops.begin());
  const double gap = stops[high] - stops[high - 1];
  const double u = gap > 1e-6 ? std::clamp((percent - stops[high - 1]) / gap, -1e6, 1e6) : 0;
  return static_cast<float>(own == high ? u : own + 1 == high ? 1 - u : 0);
}

Scene::Scene(const Document& document, const std::vector<Object>& objects)
    : ticks_per_second(read_tick_rate(document)),
      nodes(read_nodes(objects)),
      channels(read_channels(objects)) {
  const Record& global = document.root["GlobalSettings"];
  const Properties settings{&global["Properties70"]};
  unit = static_cast<float>(settings.number("UnitScaleFactor", 1) / 100);
  if (!(unit > 0)) global.fail("UnitScaleFactor must be positive");
  axes = read_axes(settings);
  frames_per_second = read_frame_rate(settings);

  for (size_t j = 0; j < nodes.size(); ++j) joint_of[nodes[j].object] = nodes[j].joint = j;
}

bool Scene::add_scale_joints(std::span<const Take> takes) {
  const auto is_uneven = [](Vec3 scale) {
    return glm::distance(scale, Vec3{scale.x}) > 1e-4F * std::abs(scale.x);
  };
  std::vector<bool> uneven;
  uneven.reserve(nodes.size());
  for (const Node& node : nodes) uneven.push_back(is_uneven(node.rest[scaling]));
  for (const Take& take : takes) {
    for (const JointTracks& tracks : take.joints) {
      const std::vector<Vec3>& scales = tracks.scale.values;
      if (std::any_of(scales.begin(), scales.end(), is_uneven)) uneven[tracks.joint] = true;
    }
  }
  size_t joints = 0;
  for (size_t n = 0; n < nodes.size(); ++n) {
    Node& node = nodes[n];
    node.has_scale_joint =
        node.inherit != Inherit::product && node.parent != no_parent && uneven[node.parent];
    if (node.has_scale_joint) uneven[n] = true;
    joints += node.has_scale_joint ? 2 : 1;
    joint_of[node.object] = node.joint = joints - 1;
  }
  return joints > nodes.size();
}

std::vector<const Node*> Scene::scalers_of(const Node& node) const {
  std::vector<const Node*> scalers;
  if (!node.has_scale_joint && node.inherit != Inherit::none) return scalers;
  for (const Node* below = &node;
       below->parent != no_parent && below->inherit != Inherit::product;) {
    below = scalers.emplace_back(&nodes[below->parent]);
    if (!node.has_scale_joint) break;
  }
  return scalers;
}

Local Scene::local_transform(const Node& node, const ChainValues& values,
                             const Scalings& scalings) const {
  // T * Roff * Rp * Rpre * R * Rpost^-1 * Rp^-1 * Soff * Sp * S * Sp^-1, gathered into one
  // translation, rotation and scale.
  Transform local{.rotation = from_degrees(values[rotation], node.order), .scale = values[scaling]};
  if (node.rotation_active) {
    local.rotation = glm::normalize(from_degrees(values[pre_rotation]) * local.rotation *
                                    glm::conjugate(from_degrees(values[post_rotation])));
  }
  const Vec3 before_rotation = values[scaling_offset] - values[rotation_pivot] +
                               values[scaling_pivot] * (1.0F - values[scaling]);
  local.translation = unit * (values[translation] + values[rotation_offset] +
                              values[rotation_pivot] + local.rotation * before_rotation);
  if (node.parent == no_parent) {
    return {.own = {axes.rotation * local.translation * axes.scale, axes.rotation * local.rotation,
                    local.scale * axes.scale}};
  }
  // From the top down: the scale along each node's axes, and the part of that which it inherited.
  Vec3 whole{1};
  Vec3 inherited{1};
  const std::vector<const Node*> scalers = scalers_of(node);
  for (auto above = scalers.rbegin(); above != scalers.rend(); ++above) {
    if ((*above)->inherit == Inherit::by_axis) inherited = whole;
    whole = inherited * scalings(**above);
  }
  Vec3 undo{1};
  for (int c = 0; c < 3; ++c) undo[c] = std::abs(whole[c]) > 1e-6F ? 1 / whole[c] : 1;
  local.scale *= node.inherit == Inherit::by_axis ? whole : inherited;
  if (!node.has_scale_joint)
    return {.own = {local.translation, local.rotation, local.scale * undo}};
  return {{local.translation, no_rotation, undo}, {Vec3{0}, local.rotation, local.scale}};
}

Affine Scene::geometric_transform(const Object& model) const {
  return to_affine({model.properties.vector("GeometricTranslation") * unit,
                    from_degrees(model.properties.vector("GeometricRotation")),
                    model.properties.vector("GeometricScaling", Vec3{1})});
}

Skeleton Scene::skeleton() const {
  std::vector<Joint> joints;
  for (const Node& node : nodes) {
    const Object& model = *node.object;
    const bool skins = std::any_of(model.owners.begin(), model.owners.end(), [](const Link& link) {
      return link.object->subkind == "Cluster";
    });
    const Local rest =
        local_transform(node, node.rest, [](const Node& above) { return above.rest[scaling]; });
    const bool bone = skins || model.subkind.starts_with("Limb") || model.subkind == "Root";
    int parent = node.parent == no_parent ? no_parent : static_cast<int>(nodes[node.parent].joint);
    if (node.has_scale_joint) {
      joints.push_back({model.name + " (scale)", parent, rest.undo, bone});
      parent = static_cast<int>(node.joint) - 1;
    }
    joints.push_back({model.name, parent, rest.own, bone});
  }
  std::vector<Morph> morphs;
  for (const ShapeChannel& channel : channels) {
    const std::string& name = channel.object->name;
    const double percent = channel.percent();
    for (size_t s = 0; s < channel.shapes.size(); ++s) {
      const bool final = s + 1 == channel.shapes.size();
      morphs.push_back({final ? name : fmt::format("{} at {}%", name, channel.full_at[s]),
                        channel.weight(s, percent)});
    }
  }
  return Skeleton(std::move(joints), std::move(morphs));
}

}  // namespace sinew::fbx
