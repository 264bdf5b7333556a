// Nodes and takes.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "formats/fbx/output.hpp"

namespace sinew {
namespace fbx {
namespace {

int64_t to_ticks(double seconds) { return std::llround(seconds * ticks_per_second); }

void add_user_property(const std::string& name, const detail::Property& value, Entry& list) {
  if (const auto* flag = std::get_if<bool>(&value)) {
    list.property(name, "Bool", "", "A+U", *flag ? 1 : 0);
  } else if (const auto* whole = std::get_if<int64_t>(&value)) {
    list.property(name, "int", "Integer", "A+U", static_cast<int32_t>(*whole));
  } else if (const auto* number = std::get_if<double>(&value)) {
    list.property(name, "Number", "", "A+U", *number);
  } else if (const auto* text = std::get_if<std::string>(&value)) {
    list.property(name, "KString", "", "U", *text);
  } else {
    std::vector<double> parts = std::get<std::vector<double>>(value);
    parts.resize(3);
    list.property(name, "Vector", "", "A+U", parts[0], parts[1], parts[2]);
  }
}

std::vector<int64_t> write_nodes(const Shipment& shipment,
                                 std::span<const std::optional<size_t>> holders, Output& out) {
  std::vector<int64_t> models;
  const std::span<const Joint> joints = shipment.character.skeleton.joints();
  // Bones come first, so that it is a mesh or a helper of the same name that gets a number.
  std::vector<std::string> names(joints.size());
  for (const bool bones : {true, false}) {
    for (size_t j = 0; j < joints.size(); ++j) {
      if (joints[j].bone != bones) continue;
      names[j] = out.node_name(joints[j].name);
      if (names[j] != joints[j].name)
        shipment.left_out.emplace_back(
            "nodes' names that are empty or repeated, which are changed");
    }
  }
  for (size_t j = 0; j < joints.size(); ++j) {
    const Joint& joint = joints[j];
    const bool holds = std::find(holders.begin(), holders.end(), j) != holders.end();
    const char* const subkind = holds ? "Mesh" : joint.bone ? "LimbNode" : "Null";
    Transform rest = joint.rest;
    if (j == shipment.character.humanoid.joint(Role::hips) && root_under_hips(shipment.character))
      rest.translation.x += hips_aside;
    models.push_back(add_model(out, names[j], subkind, rest,
                               j < shipment.source.nodes.size()
                                   ? shipment.source.nodes[j].properties
                                   : detail::Properties{})
                         .id);
    out.connect(models[j], joint.parent == no_parent ? 0 : models[joint.parent]);
    if (holds) continue;
    const Output::Made attribute = out.add("NodeAttribute", names[j], "NodeAttribute", subkind);
    attribute.entry.add("TypeFlags", joint.bone ? "Skeleton" : "Null");
    out.connect(attribute.id, models[j]);
  }
  return models;
}

/// A file states one rate, and all keys must be on its frames. Returns the lowest that has the
/// frames of every clip or, if that is too high, the highest of theirs.
float common_frame_rate(const Shipment& shipment) {
  constexpr long max_common = 120;
  float highest = shipment.clips.empty() ? 30 : 0;
  long common = 1;
  for (const LibraryClip* clip : shipment.clips) {
    const float rate = frame_rate_of(clip->take);
    highest = std::max(highest, rate);
    const bool whole =
        rate > 0.5F && rate < max_common + 1 && std::abs(rate - std::round(rate)) < 0.01F;
    common = whole && common <= max_common ? std::lcm(common, std::lround(rate)) : max_common + 1;
  }
  return common <= max_common && !shipment.clips.empty() ? static_cast<float>(common) : highest;
}

/// Rotations are Euler angles, which turn otherwise between keys than quaternions do, so every
/// curve has a key at every frame.
class TakeWriter {
 public:
  TakeWriter(const Shipment& shipment, const LibraryClip& clip, double step, Output& out)
      : skeleton_(shipment.character.skeleton),
        take_(clip.take),
        out_(out),
        times_(frame_times(clip, step, shipment.warnings)) {
    for (size_t f = 0; f < times_.size(); ++f)
      ticks_.push_back(to_ticks(step * static_cast<double>(f)));
    const Output::Made stack = out.add("AnimationStack", clip.info.name, "AnimStack");
    Entry& properties = stack.entry.add("Properties70");
    for (const char* name : {"LocalStart", "ReferenceStart"})
      properties.property(name, "KTime", "Time", "", int64_t{0});
    for (const char* name : {"LocalStop", "ReferenceStop"})
      properties.property(name, "KTime", "Time", "", ticks_.back());
    layer_ = out.add("AnimationLayer", "Base Layer", "AnimLayer").id;
    out.connect(layer_, stack.id);
    out.list_take(clip.info.name, ticks_.back());
  }

  void write(const Written& written) {
    for (const JointTracks& tracks : take_.joints) {
      const int64_t model = written.models[tracks.joint];
      Vec3 angles = to_euler_degrees(skeleton_.joints()[tracks.joint].rest.rotation, Vec3{0});
      add_vectors(tracks.translation, "T", model, "Lcl Translation",
                  [](Vec3 value) { return centimetres * value; });
      add_vectors(tracks.rotation, "R", model, "Lcl Rotation",
                  [&](Quat value) { return angles = to_euler_degrees(value, angles); });
      add_vectors(tracks.scale, "S", model, "Lcl Scaling", [](Vec3 value) { return value; });
    }
    for (const auto& [morph, weight] : take_.morphs) {
      if (weight.empty()) continue;
      std::vector<float> percents;
      percents.reserve(times_.size());
      for (const float time : times_) percents.push_back(100 * weight.at(time));
      const auto [first, last] = written.channels.equal_range(morph);
      for (auto channel = first; channel != last; ++channel)
        add_curves("DeformPercent", channel->second, "DeformPercent",
                   {{"d|DeformPercent", percents}});
    }
  }

 private:
  using Curves = std::vector<std::pair<const char*, std::vector<float>>>;

  template <class T, class Convert>
  void add_vectors(const Track<T>& track, const char* name, int64_t model, const char* property,
                   Convert convert) {
    if (track.empty()) return;
    Curves curves{{"d|X", {}}, {"d|Y", {}}, {"d|Z", {}}};
    for (const float time : times_) {
      const Vec3 value = convert(track.at(time));
      for (int c = 0; c < 3; ++c) curves[c].second.push_back(value[c]);
    }
    add_curves(name, model, property, curves);
  }

  void add_curves(const char* name, int64_t target, const char* property, const Curves& curves) {
    const Output::Made node = out_.add("AnimationCurveNode", name, "AnimCurveNode");
    Entry& defaults = node.entry.add("Properties70");
    out_.connect(node.id, layer_);
    out_.connect(node.id, target, property);
    for (const auto& [channel, values] : curves) {
      const float first = values[0];
      defaults.property(channel, "Number", "", "A", double{first});
      const bool constant =
          values.size() > 2 &&
          std::all_of(values.begin(), values.end(), [&](float value) { return value == first; });
      const Output::Made curve = out_.add("AnimationCurve", "", "AnimCurve");
      curve.entry.add("Default", double{first});
      curve.entry.add("KeyVer", 4008);
      curve.entry.add("KeyTime", constant ? std::vector<int64_t>{0, ticks_.back()} : ticks_);
      curve.entry.add("KeyValueFloat", constant ? std::vector{first, first} : values);
      constexpr int32_t linear = 4;
      curve.entry.add("KeyAttrFlags", std::vector{linear});
      curve.entry.add("KeyAttrDataFloat", std::vector<float>(4));
      curve.entry.add("KeyAttrRefCount",
                      std::vector{constant ? 2 : static_cast<int32_t>(values.size())});
      out_.connect(curve.id, node.id, channel);
    }
  }

  const Skeleton& skeleton_;
  const Take& take_;
  Output& out_;
  std::vector<float> times_;
  std::vector<int64_t> ticks_;
  int64_t layer_ = 0;
};

}  // namespace

std::optional<size_t> root_under_hips(const Character& character) {
  const std::optional<size_t> hips = character.humanoid.joint(Role::hips);
  if (!hips) return std::nullopt;
  const Joint& joint = character.skeleton.joints()[*hips];
  const bool above = std::hypot(joint.rest.translation.x, joint.rest.translation.z) < hips_aside;
  if (!above || joint.parent == no_parent || !character.skeleton.joints()[joint.parent].bone)
    return std::nullopt;
  return joint.parent;
}

Output::Made add_model(Output& out, const std::string& name, const char* subkind,
                       const Transform& rest, const detail::Properties& properties, bool hidden) {
  const Output::Made model = out.add("Model", name, "Model", subkind);
  model.entry.add("Version", 232);
  Entry& list = model.entry.add("Properties70");
  // A child takes its parent's whole matrix, as in glTF.
  list.property("InheritType", "enum", "", "", 1);
  list.property("DefaultAttributeIndex", "int", "Integer", "", 0);
  list.vector_property("Lcl Translation", "Lcl Translation", centimetres * rest.translation);
  list.vector_property("Lcl Rotation", "Lcl Rotation", to_euler_degrees(rest.rotation, Vec3{0}));
  list.vector_property("Lcl Scaling", "Lcl Scaling", rest.scale);
  if (hidden) list.property("Visibility", "Visibility", "", "A", 0.0);
  for (const auto& [key, value] : properties) add_user_property(key, value, list);
  model.entry.add("Shading", true);
  model.entry.add("Culling", "CullingOff");
  return model;
}

}  // namespace fbx

std::string write_fbx(const Shipment& shipment) {
  const float frame_rate = fbx::common_frame_rate(shipment);
  fbx::Output out(frame_rate);
  const std::vector<std::optional<size_t>> holders = fbx::find_holders(shipment);
  fbx::Written written{fbx::write_nodes(shipment, holders, out)};
  fbx::write_meshes(shipment, holders, out, written);
  for (const LibraryClip* clip : shipment.clips) {
    fbx::TakeWriter(shipment, *clip, 1.0 / frame_rate, out).write(written);
    if (!shipment.mesh && !clip->take.morphs.empty())
      shipment.left_out.emplace_back("the animation of morphs, which needs a mesh");
  }
  return out.finish();
}

}  // namespace sinew
