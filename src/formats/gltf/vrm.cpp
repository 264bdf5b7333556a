// The humanoid tables, expressions and eyes of VRM 0.x, VRM 1.0 and VRM animations.

#include "formats/gltf/member.hpp"
#include "formats/gltf/read.hpp"
#include "runtime/expression_names.hpp"

namespace sinew::gltf {
namespace {

/// VRM 0.x names each bone of the thumb for the one after it.
std::string renamed_thumb(std::string name) {
  for (const auto& [old, now] :
       {std::pair<std::string, const char*>("ThumbProximal", "ThumbMetacarpal"),
        {"ThumbIntermediate", "ThumbProximal"}}) {
    if (name.ends_with(old)) return name.replace(name.size() - old.size(), old.size(), now);
  }
  return name;
}

/// Calls `visit` with the name and the value of each preset and custom expression.
template <class Visit>
void for_each_expression(const Member& extension, Visit visit) {
  for (const char* kind : {"preset", "custom"}) {
    const Member table = extension["expressions"][kind];
    for (const std::string& name : table.keys()) visit(name, table[name]);
  }
}

class ExpressionReader {
 public:
  ExpressionReader(const tinygltf::Model& file, std::span<const NodePlace> nodes, Remarks& remarks)
      : file_(file), nodes_(nodes), remarks_(remarks) {}

  Expression read_modern(const std::string& name, const Member& source) {
    const auto override_of = [&](const char* key) {
      const std::string text = source[key].text();
      using enum Expression::Override;
      return text == "block" ? block : text == "blend" ? blend : none;
    };
    Expression expression{name,
                          {},
                          source["isBinary"].flag(),
                          override_of("overrideBlink"),
                          override_of("overrideLookAt"),
                          override_of("overrideMouth")};
    for (const Member& bind : source["morphTargetBinds"].items())
      add_bind(expression, bind["node"].index(), bind["index"].index(), bind["weight"].fraction(0));
    note_material_binds(source["materialColorBinds"]);
    note_material_binds(source["textureTransformBinds"]);
    return expression;
  }

  Expression read_legacy(const Member& source) {
    const std::string preset = source["presetName"].text();
    Expression expression{preset.empty() || preset == "unknown"
                              ? source["name"].text()
                              : std::string(detail::modern_expression_name(preset)),
                          {},
                          source["isBinary"].flag()};
    for (const Member& bind : source["binds"].items()) {
      for (size_t n = 0; n < nodes_.size(); ++n) {
        if (file_.nodes[n].mesh >= 0 && file_.nodes[n].mesh == bind["mesh"].index())
          add_bind(expression, static_cast<int>(n), bind["index"].index(),
                   bind["weight"].number(0, 0, 100) / 100);
      }
    }
    note_material_binds(source["materialValues"]);
    return expression;
  }

 private:
  void add_bind(Expression& expression, int node, int target, float weight) {
    const NodePlace* const place = find_place(nodes_, node);
    if (place != nullptr && target >= 0 && static_cast<size_t>(target) < place->morph_count) {
      expression.binds.push_back({static_cast<uint32_t>(place->first_morph + target), weight});
    } else {
      remarks_.warnings.push_back(
          fmt::format("its expression \"{}\" names morph {} of node {}, which it lacks",
                      expression.name, target, node));
    }
  }

  void note_material_binds(const Member& binds) {
    if (!binds.items().empty()) remarks_.unplayed.emplace_back("what expressions do to materials");
  }

  const tinygltf::Model& file_;
  std::span<const NodePlace> nodes_;
  Remarks& remarks_;
};

Eyes read_eyes(const Member& modern, const Member& legacy) {
  Eyes eyes{.by_expressions = modern["type"].text() == "expression" ||
                              legacy["lookAtTypeName"].text() == "BlendShape",
            .offset = modern["offsetFromHeadBone"].vector(
                legacy["firstPersonBoneOffset"].vector(Vec3{0}) * Vec3{1, 1, -1})};
  const auto range = [&](const char* key, const char* legacy_key) {
    const float usual = eyes.by_expressions ? 1 : 10;
    const float scale = modern[key]["outputScale"].number(
        legacy[legacy_key]["yRange"].number(usual, 0, 180), 0, 180);
    return Eyes::Range{radians(modern[key]["inputMaxValue"].number(
                           legacy[legacy_key]["xRange"].number(90, 0, 180), 0, 180)),
                       eyes.by_expressions ? scale : radians(scale)};
  };
  eyes.inward = range("rangeMapHorizontalInner", "lookAtHorizontalInner");
  eyes.outward = range("rangeMapHorizontalOuter", "lookAtHorizontalOuter");
  eyes.down = range("rangeMapVerticalDown", "lookAtVerticalDown");
  eyes.up = range("rangeMapVerticalUp", "lookAtVerticalUp");
  return eyes;
}

Track<float> x_of(const Track<Vec3>& track) {
  Track<float> x{track.interpolation, track.times};
  for (const Vec3 value : track.values) x.values.push_back(value.x);
  for (const Vec3 slope : track.slopes_in) x.slopes_in.push_back(slope.x);
  for (const Vec3 slope : track.slopes_out) x.slopes_out.push_back(slope.x);
  return x;
}

}  // namespace

Humanoid read_humanoid(const tinygltf::Model& file, std::span<const NodePlace> nodes,
                       std::vector<std::string>& warnings) {
  Humanoid table;
  const auto add = [&](const std::string& name, const Member& bone) {
    const std::optional<Role> role = find_role(name);
    const int index = bone["node"].index();
    // Some exporters list the bones that they lack, with -1.
    if (!role || index < 0) return;
    if (const NodePlace* place = find_place(nodes, index)) {
      table.set(*role, place->joint);
    } else {
      warnings.push_back(fmt::format("its humanoid table gives {} to node {}, which it lacks",
                                     role_name(*role), index));
    }
  };
  for (const char* extension : {"VRMC_vrm", "VRMC_vrm_animation", "VRM"}) {
    if (!table.empty()) break;
    const Member bones = Member(file.extensions, extension)["humanoid"]["humanBones"];
    for (const std::string& name : bones.keys()) add(name, bones[name]);
    for (const Member& bone : bones.items()) add(renamed_thumb(bone["bone"].text()), bone);
  }
  return table;
}

Avatar read_avatar(const tinygltf::Model& file, std::span<const NodePlace> nodes,
                   const Skeleton& skeleton, Remarks& remarks) {
  const Member modern(file.extensions, "VRMC_vrm");
  const Member legacy = modern ? Member{} : Member(file.extensions, "VRM");
  Avatar avatar;
  if (modern || legacy) avatar.eyes = read_eyes(modern["lookAt"], legacy["firstPerson"]);
  ExpressionReader reader(file, nodes, remarks);
  for_each_expression(modern, [&](const std::string& name, const Member& source) {
    avatar.expressions.push_back(reader.read_modern(name, source));
  });
  for (const Member& source : legacy["blendShapeMaster"]["blendShapeGroups"].items())
    avatar.expressions.push_back(reader.read_legacy(source));
  read_springs(file, nodes, skeleton, avatar, remarks);
  for (const tinygltf::Node& node : file.nodes) {
    if (node.extensions.contains("VRMC_node_constraint"))
      remarks.unplayed.emplace_back("its node constraints");
  }
  return avatar;
}

void read_face_tracks(const tinygltf::Model& file, std::span<const NodePlace> nodes, Asset& asset) {
  const Member extension(file.extensions, "VRMC_vrm_animation");
  if (!extension) return;
  std::vector<Joint> joints(asset.skeleton.joints().begin(), asset.skeleton.joints().end());
  std::vector<Morph> morphs(asset.skeleton.morphs().begin(), asset.skeleton.morphs().end());
  for_each_expression(extension, [&](const std::string& name, const Member& source) {
    const NodePlace* const place = find_place(nodes, source["node"].index());
    if (place == nullptr) return;
    for (Take& take : asset.takes) {
      for (const JointTracks& tracks : take.joints) {
        if (tracks.joint == place->joint && !tracks.translation.empty())
          take.morphs.push_back({morphs.size(), x_of(tracks.translation)});
      }
    }
    joints[place->joint].bone = false;
    asset.avatar.expressions.push_back({name, {{static_cast<uint32_t>(morphs.size())}}});
    morphs.push_back({name});
  });
  if (const NodePlace* place = find_place(nodes, extension["lookAt"]["node"].index())) {
    asset.gaze_joint = place->joint;
    joints[place->joint].bone = false;
  }
  asset.skeleton = Skeleton(std::move(joints), std::move(morphs));
}

}  // namespace sinew::gltf
