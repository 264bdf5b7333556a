#include "sinew/scene/bake.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "formats/gltf/write.hpp"
#include "motion/repertoire_data.hpp"
#include "scene/data.hpp"
#include "scene/looks.hpp"
#include "sinew/runtime/sample.hpp"

namespace sinew {
namespace {

using detail::Index;

/// Adds a key. One that is only a step on the way between equal neighbours is dropped.
template <class T>
void record(Track<T>& track, float time, T value, bool jumps) {
  const size_t count = track.values.size();
  if (count > 0 && jumps && value != track.values.back()) track.add(time, track.values.back());
  if (track.values.size() == count && count > 1 && track.values[count - 1] == value &&
      track.values[count - 2] == value) {
    track.times.back() = time;
  } else {
    track.add(time, value);
  }
}

template <class T>
void drop_if_still(Track<T>& track) {
  if (std::all_of(track.values.begin(), track.values.end(),
                  [&](T v) { return v == track.values[0]; }))
    track = {};
}

/// Goes through a world's parts in the same order at each tick. The first time, it makes their
/// joints.
class Baker {
 public:
  explicit Baker(const World& world)
      : world_(world),
        scene_(world.scene().data()),
        state_(world.state()),
        joint_of_(scene_.nodes.size()) {}

  void take_tick(float time) {
    time_ = time;
    now_ = {world_.time(), state_.slots};
    next_joint_ = next_morph_ = next_instance_ = 0;
    for (const Index n : scene_.order) {
      if (n >= scene_.nodes.size()) continue;
      const int parent = scene_.nodes[n].parent;
      joint_of_[n] = put(scene_.nodes[n].name, parent == no_parent ? parent : joint_of_[parent],
                         state_.nodes[n].local, state_.nodes[n].jumped);
    }
    for (size_t a = 0; a < scene_.actors.size(); ++a) put_actor(scene_.actors[a], state_.actors[a]);
    for (size_t c = 0; c < scene_.crowds.size(); ++c) put_crowd(scene_.crowds[c], state_.crowds[c]);
    for (const detail::ShapeData& shape : scene_.shapes) {
      const Transform own = scene_.evaluate(shape.placement, now_);
      put_shape(shape.node, joint_of_[shape.node], shape.shape, own, shape.material,
                tint(shape.color, shape.opacity), true);
    }
    for (const detail::RopeData& rope : scene_.ropes) {
      const auto radius = static_cast<float>(scene_.formulas.evaluate(rope.radius, now_));
      for (Index i = rope.first + 1; i < rope.first + rope.count; ++i) {
        const Transform own = detail::between(state_.rope_points[i - 1].position,
                                              state_.rope_points[i].position, 2 * radius, radius);
        put_shape(rope.node, no_parent, Shape::tube, own, {}, tint(rope.color, detail::one), true);
      }
    }
    for (size_t v = 0; v < scene_.volumes.size(); ++v) {
      const detail::VolumeData& data = scene_.volumes[v];
      const auto& [a, b, radius] = state_.volumes[v].sweep.to;
      if (data.drawn) {
        put_shape(data.node, no_parent, data.end ? Shape::capsule : Shape::sphere,
                  detail::between(a, b, 2 * radius, 2 * radius), {}, tint(data.color, data.opacity),
                  state_.volumes[v].active);
      }
    }
    put_lights();
    put_camera();
    first_ = false;
  }

  std::string finish() && {
    take_.duration = time_;
    for (JointTracks& tracks : take_.joints) {
      drop_if_still(tracks.translation);
      drop_if_still(tracks.rotation);
      drop_if_still(tracks.scale);
    }
    for (MorphTrack& track : take_.morphs) drop_if_still(track.weight);
    std::erase_if(take_.morphs, [](const MorphTrack& track) { return track.weight.empty(); });
    contents_.skeleton = Skeleton(std::move(joints_), std::move(morphs_));
    contents_.takes.push_back(std::move(take_));
    return gltf::write_glb(contents_);
  }

 private:
  Vec4 tint(const detail::Number3& color, detail::Number opacity) const {
    return detail::evaluate_tint(scene_, color, opacity, now_);
  }

  int put(const std::string& name, int parent, const Transform& local, bool jumps = false,
          bool bone = false) {
    if (first_) {
      take_.joints.push_back({joints_.size()});
      joints_.push_back({name, parent, local, bone});
    }
    JointTracks& tracks = take_.joints[next_joint_];
    const bool vanishes =
        !first_ && (local.scale == Vec3{0} || tracks.scale.values.back() == Vec3{0});
    const bool backward = !first_ && glm::dot(local.rotation, tracks.rotation.values.back()) < 0;
    record(tracks.translation, time_, local.translation, jumps);
    record(tracks.rotation, time_, glm::normalize(backward ? -local.rotation : local.rotation),
           jumps);
    record(tracks.scale, time_, local.scale, jumps || vanishes);
    return static_cast<int>(next_joint_++);
  }

  void put_morph(const std::string& name, float weight) {
    if (first_) {
      take_.morphs.push_back({morphs_.size()});
      morphs_.push_back({name, weight});
    }
    record(take_.morphs[next_morph_++].weight, time_, weight, false);
  }

  /// Its joints and morphs come next.
  void put_instance(const Model& model, std::optional<Index> material, Vec4 color, bool shown) {
    if (first_) {
      contents_.instances.push_back({&model, next_joint_, next_morph_});
      seen_.push_back(false);
    }
    gltf::Contents::Instance& instance = contents_.instances[next_instance_];
    if (!seen_[next_instance_]) {
      instance.tint = color;
      if (material)
        detail::evaluate_material(scene_, scene_.materials[*material], now_,
                                  instance.material.emplace());
    }
    if (shown && color.a > 0) seen_[next_instance_] = true;
    ++next_instance_;
  }

  void put_actor(const detail::ActorData& data, const detail::WorldState::Actor& actor) {
    const std::string& name = scene_.nodes[data.node].name;
    const bool shown = state_.nodes[data.node].shown;
    const int top =
        put(name + " (model)", joint_of_[data.node], {.scale = Vec3{shown ? 1.0F : 0.0F}});
    put_instance(*data.character->model, data.material, tint(data.color, detail::one), shown);
    put_pose(name, top, data.character->skeleton, actor.local);
  }

  void put_crowd(const detail::CrowdData& data, const detail::WorldState::Throng& throng) {
    const std::string& name = scene_.nodes[data.model.node].name;
    if (data.count > 200)
      throw Error(fmt::format("{}: {} has {} members, over the limit of 200 that can be baked",
                              scene_.name, name, data.count));
    const bool shown = state_.nodes[data.model.node].shown;
    const detail::RepertoireData& repertoire = data.model.repertoire.data();
    std::array<Layer, 2 * most_blend_points> room;
    LocalPose pose;
    for (size_t m = 0; m < data.count; ++m) {
      const detail::CrowdData::Own own = data.own(throng.crowd, *throng.constants, m);
      const detail::Moment moment{now_.time, now_.slots, own};
      const auto [position, heading] = throng.crowd.stand(m);
      const std::string member = fmt::format("{}/{}", name, m);
      const int top =
          put(member, joint_of_[data.model.node],
              {position, axis_angle(y_axis, heading),
               Vec3(shown ? static_cast<float>(scene_.formulas.evaluate(data.scale, moment)) : 0)});
      put_instance(*data.model.character->model, data.model.material,
                   detail::evaluate_tint(scene_, data.model.color, detail::one, moment), shown);
      sample(repertoire.skeleton, repertoire.clips, throng.crowd.layers(m, room), pose);
      put_pose(member, top, repertoire.skeleton, pose);
    }
  }

  void put_pose(const std::string& name, int top, const Skeleton& skeleton, const LocalPose& pose) {
    for (size_t j = 0; j < skeleton.size(); ++j) {
      const Joint& joint = skeleton.joints()[j];
      put(first_ ? name + '/' + joint.name : "", top + 1 + joint.parent, pose.joint(j), false,
          joint.bone);
    }
    for (size_t m = 0; m < skeleton.morphs().size(); ++m)
      put_morph(skeleton.morphs()[m].name, pose.morph_weights()[m]);
  }

  /// `own.scale` is the shape's size.
  void put_shape(Index node, int parent, Shape shape, const Transform& own,
                 std::optional<Index> material, Vec4 color, bool active) {
    const bool shown = active && state_.nodes[node].shown && color.a > 0;
    const Primitives::Posed posed = primitives_.pose(shape, own.scale);
    put_instance(*posed.model, material, color, shown);
    for (size_t j = 0; j < posed.model->skin.size(); ++j) {
      const std::string name =
          first_ ? fmt::format("{} (shape {})", scene_.nodes[node].name, next_joint_) : "";
      put(name, parent,
          {own.translation + own.rotation * posed.joints[j].translation, own.rotation,
           shown ? posed.joints[j].scale : Vec3{0}},
          state_.nodes[node].jumped);
    }
    if (!posed.model->meshes[0].targets.empty()) put_morph("thickness", posed.morph);
  }

  void put_lights() {
    for (size_t l = 0; l < scene_.lights.size(); ++l) {
      const detail::LightData& data = scene_.lights[l];
      const Vec3 way = normalize_or(scene_.formulas.evaluate(data.direction, now_), -y_axis);
      const auto joint =
          static_cast<size_t>(put(scene_.nodes[data.node].name + " (light)", joint_of_[data.node],
                                  {.rotation = rotation_between(-z_axis, way)}));
      const auto number = [&](detail::Number n) {
        return std::max(static_cast<float>(scene_.formulas.evaluate(n, now_)), 0.0F);
      };
      const Vec3 color = state_.nodes[data.node].shown
                             ? Vec3{tint(data.color, detail::one)} * number(data.intensity)
                             : Vec3{0};
      if (first_) contents_.lights.push_back({joint, data.kind == Light::Kind::point, Vec3{0}, 0});
      if (gltf::Contents::Light& light = contents_.lights[l]; light.color == Vec3{0})
        light = {joint, light.point, color, number(data.range)};
    }
  }

  void put_camera() {
    if (state_.camera < 0) return;
    const auto node = static_cast<Index>(state_.camera);
    const Camera camera = detail::evaluate_camera(scene_, node, state_.nodes[node].world, now_);
    const bool cut = std::exchange(camera_, state_.camera) != state_.camera;
    const auto joint =
        static_cast<size_t>(put("view", no_parent, {camera.position, camera.rotation}, cut));
    if (first_)
      contents_.cameras.push_back(
          {joint, camera.field_of_view, camera.near_plane, camera.far_plane});
  }

  const World& world_;
  const detail::SceneData& scene_;
  const detail::WorldState& state_;
  Primitives primitives_;
  gltf::Contents contents_;
  std::vector<Joint> joints_;
  std::vector<Morph> morphs_;
  Take take_{.name = "scene"};
  std::vector<int> joint_of_;
  /// For each instance, whether it has shown yet.
  std::vector<bool> seen_;
  bool first_ = true;
  int camera_ = -1;

  float time_ = 0;
  detail::Moment now_;
  size_t next_joint_ = 0;
  size_t next_morph_ = 0;
  size_t next_instance_ = 0;
};

}  // namespace

std::string bake(World world, const Recording& input, double seconds) {
  const double rate = world.scene().tick_rate();
  Baker baker(world);
  baker.take_tick(0);
  for (int64_t tick = 1; tick <= std::llround(seconds * rate); ++tick) {
    world.step(input.at(world.tick() + 1));
    baker.take_tick(static_cast<float>(static_cast<double>(tick) / rate));
  }
  return std::move(baker).finish();
}

}  // namespace sinew
