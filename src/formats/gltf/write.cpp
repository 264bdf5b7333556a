// Nodes, cameras, lights and animations.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "formats/gltf/output.hpp"
#include "sinew/asset/compile.hpp"
#include "sinew/formats/save.hpp"

namespace sinew {
namespace gltf {
namespace {

/// A skin's joints must have a node above them all.
bool needs_root(const Contents& contents) {
  const Skeleton& skeleton = contents.skeleton;
  std::vector<size_t> tops(skeleton.size());
  for (size_t j = 0; j < tops.size(); ++j)
    tops[j] = skeleton.parents()[j] == no_parent ? j : tops[skeleton.parents()[j]];
  for (const Contents::Instance& instance : contents.instances) {
    const auto top = [&](uint16_t entry) {
      return tops[instance.first_joint + instance.model->skin[entry].joint];
    };
    for (const Mesh& mesh : instance.model->meshes) {
      for (const InfluenceGroup& group : mesh.groups) {
        for (size_t k = 0; k < 4; ++k) {
          if (group.weights[k] > 0 && top(group.entries[k]) != top(mesh.groups[0].entries[0]))
            return true;
        }
      }
    }
  }
  return false;
}

void write_nodes(const Contents& contents, Output& out) {
  std::vector<size_t> tops;
  for (const Joint& joint : contents.skeleton.joints()) {
    Json node{{"name", joint.name}};
    if (joint.rest.translation != Vec3{0})
      node["translation"] = flatten<Vec3>({joint.rest.translation});
    if (joint.rest.rotation != no_rotation)
      node["rotation"] = flatten<Quat>({glm::normalize(joint.rest.rotation)});
    if (joint.rest.scale != Vec3{1}) node["scale"] = flatten<Vec3>({joint.rest.scale});
    const size_t index = out.add("nodes", std::move(node));
    joint.parent == no_parent ? tops.push_back(index)
                              : out.root["nodes"][joint.parent]["children"].push_back(index);
  }
  if (needs_root(contents)) tops = {out.add("nodes", {{"name", "(root)"}, {"children", tops}})};
  out.root["scene"] = out.add("scenes", tops.empty() ? Json::object() : Json{{"nodes", tops}});

  for (const auto& [joint, field_of_view, near, far] : contents.cameras) {
    const Json lens{{"yfov", field_of_view}, {"znear", near}, {"zfar", far}};
    const size_t camera = out.add("cameras", {{"type", "perspective"}, {"perspective", lens}});
    out.root["nodes"][joint]["camera"] = camera;
  }
  for (const auto& [joint, point, color, range] : contents.lights) {
    constexpr const char* extension = "KHR_lights_punctual";
    // A white surface that faces a light of 1 is white here. In glTF that takes pi lux.
    const float strength = std::max({color.r, color.g, color.b, 1e-9F});
    Json light{{"type", point ? "point" : "directional"},
               {"color", flatten<Vec3>({color / strength})},
               {"intensity", pi * strength}};
    if (point && range > 0) light["range"] = range;
    out.use_extension(extension);
    Json& lights = out.root["extensions"][extension]["lights"];
    out.root["nodes"][joint]["extensions"][extension]["light"] = lights.size();
    lights.push_back(std::move(light));
  }
}

class AnimationWriter {
 public:
  AnimationWriter(Output& out, const Take& take)
      : out_(out), take_(take), json_({{"name", take.name}}) {}

  void write(const Skeleton& skeleton, const MorphedNodes& morphed) && {
    for (const JointTracks& tracks : take_.joints) {
      add(tracks.joint, "translation", tracks.translation.times,
          flatten(tracks.translation.values));
      add(tracks.joint, "rotation", tracks.rotation.times, flatten(tracks.rotation.values));
      add(tracks.joint, "scale", tracks.scale.times, flatten(tracks.scale.values));
    }
    std::map<size_t, const Track<float>*> tracks;
    for (const MorphTrack& track : take_.morphs) tracks[track.morph] = &track.weight;
    for (const auto& [node, morphs] : morphed) add_weights(node, morphs, tracks, skeleton);
    // An animation needs a channel.
    if (!json_.contains("channels"))
      add(0, "translation", {0}, flatten<Vec3>({skeleton.joints()[0].rest.translation}));
    out_.add("animations", std::move(json_));
  }

 private:
  void add_weights(size_t node, const std::vector<size_t>& morphs,
                   const std::map<size_t, const Track<float>*>& tracks, const Skeleton& skeleton) {
    std::vector<float> times;
    for (const size_t morph : morphs) {
      if (!tracks.contains(morph)) continue;
      std::vector<float> merged;
      const std::vector<float>& own = tracks.at(morph)->times;
      std::set_union(times.begin(), times.end(), own.begin(), own.end(),
                     std::back_inserter(merged));
      times = std::move(merged);
    }
    std::vector<float> weights;
    for (size_t k = 0; k < times.size(); ++k) {
      const Side side =
          k + 1 < times.size() && times[k + 1] == times[k] ? Side::before : Side::after;
      for (const size_t morph : morphs)
        weights.push_back(tracks.contains(morph) ? tracks.at(morph)->at(times[k], side)
                                                 : skeleton.morphs()[morph].rest_weight);
    }
    add(node, "weights", times, weights);
  }

  void add(size_t node, const std::string& path, std::vector<float> times,
           std::vector<float> values) {
    if (times.empty()) return;
    const size_t width = values.size() / times.size();
    // Only its keys say how long an animation is.
    if (!json_.contains("channels") && times.back() < take_.duration) {
      times.push_back(take_.duration);
      for (size_t c = 0; c < width; ++c) values.push_back(values[values.size() - width]);
    }
    // Times must rise, so a jump becomes a very short slope.
    for (size_t k = times.size() - 1; k-- > 0;)
      times[k] = std::max(std::min(times[k], times[k + 1] * (1 - 1e-6F) - 1e-6F), 0.0F);
    for (size_t k = 1; k < times.size(); ++k)
      times[k] = std::max(times[k], times[k - 1] * (1 + 1e-6F) + 1e-9F);

    if (!inputs_.contains(times))
      inputs_[times] = out_.add_floats(times, 1, Output::Target::none, true);
    json_["channels"].push_back(
        {{"sampler", json_["samplers"].size()}, {"target", {{"node", node}, {"path", path}}}});
    json_["samplers"].push_back(
        {{"input", inputs_[times]},
         {"output", out_.add_floats(values, path == "weights" ? 1 : width)}});
  }

  Output& out_;
  const Take& take_;
  Json json_;
  std::map<std::vector<float>, size_t> inputs_;
};

}  // namespace

std::string write_glb(const Contents& contents) {
  Output out;
  write_nodes(contents, out);
  const MorphedNodes morphed = write_meshes(contents, out);
  for (const Take& take : contents.takes) {
    if (contents.skeleton.size() > 0) AnimationWriter(out, take).write(contents.skeleton, morphed);
  }
  return out.to_glb();
}

}  // namespace gltf

std::string to_glb(const Character& character) {
  gltf::Contents contents{character.skeleton, {{character.model.get()}}};
  for (ClipId clip = 0; clip < character.clips.size(); ++clip)
    contents.takes.push_back(to_take(character, clip));
  return gltf::write_glb(contents);
}

}  // namespace sinew
