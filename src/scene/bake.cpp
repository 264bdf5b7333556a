#include "sinew/scene/bake.hpp"

#include <fmt/format.h>

#include "runtime/inside.hpp"
#include "scene/baker.hpp"

namespace sinew {
namespace detail {
namespace {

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

}  // namespace

Baker::Baker(const World& source)
    : Instant{data_of(source.scene()), {}},
      world(state_of(source)),
      joint_of_(scene.nodes.size()) {}

void Baker::take_tick(float time) {
  time_ = time;
  now = {static_cast<double>(world.tick) / scene.tick_rate, world.slots, {}, world.nans.get()};
  next_joint_ = next_morph_ = next_instance_ = 0;
  for (const Index n : scene.order) {
    const int parent = scene.nodes[n].parent;
    joint_of_[n] = put(scene.nodes[n].name, parent == no_parent ? parent : joint_of_[parent],
                       in_floats(world.nodes[n].local), world.nodes[n].jumped);
  }
  for (const auto& component : scene.components) component->bake(*this);
  first_ = false;
}

std::string Baker::finish() && {
  take_.duration = time_;
  for (JointTracks& tracks : take_.joints) {
    drop_if_still(tracks.translation);
    drop_if_still(tracks.rotation);
    drop_if_still(tracks.scale);
  }
  for (MorphTrack& track : take_.morphs) drop_if_still(track.weight);
  std::erase_if(take_.morphs, [](const MorphTrack& track) { return track.weight.empty(); });
  contents.skeleton = Skeleton(std::move(joints_), std::move(morphs_));
  contents.takes.push_back(std::move(take_));
  return gltf::write_glb(contents);
}

int Baker::put(const std::string& name, int parent, const Transform& local, bool jumps, bool bone) {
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

void Baker::put_morph(const std::string& name, float weight) {
  if (first_) {
    take_.morphs.push_back({morphs_.size()});
    morphs_.push_back({name, weight});
  }
  record(take_.morphs[next_morph_++].weight, time_, weight, false);
}

void Baker::put_instance(const Model& model, std::optional<Index> material, Vec4 color,
                         bool shown) {
  if (first_) {
    contents.instances.push_back({&model, next_joint_, next_morph_});
    seen_.push_back(false);
  }
  gltf::Contents::Instance& instance = contents.instances[next_instance_];
  if (!seen_[next_instance_]) {
    instance.tint = color;
    if (material) evaluate(scene.materials[*material], instance.material.emplace());
  }
  if (shown && color.a > 0) seen_[next_instance_] = true;
  ++next_instance_;
}

void Baker::put_pose(const std::string& name, int top, const Skeleton& skeleton,
                     const LocalPose& pose) {
  for (size_t j = 0; j < skeleton.size(); ++j) {
    const Joint& joint = skeleton.joints()[j];
    put(first_ ? name + '/' + joint.name : "", top + 1 + joint.parent, pose.joint(j), false,
        joint.bone);
  }
  for (size_t m = 0; m < skeleton.morphs().size(); ++m)
    put_morph(skeleton.morphs()[m].name, pose.morph_weights()[m]);
}

void Baker::put_shape(Index node, int parent, Shape shape, const Transform& own,
                      std::optional<Index> material, Vec4 color, bool active) {
  const bool shown = active && world.nodes[node].shown && color.a > 0;
  const Primitives::Posed posed = primitives_.pose(shape, own.scale);
  put_instance(*posed.model, material, color, shown);
  for (size_t j = 0; j < posed.model->skin.size(); ++j) {
    const std::string name =
        first_ ? fmt::format("{} (shape {})", scene.nodes[node].name, next_joint_) : "";
    put(name, parent,
        {own.translation + own.rotation * posed.joints[j].translation, own.rotation,
         shown ? posed.joints[j].scale : Vec3{0}},
        world.nodes[node].jumped);
  }
  if (!posed.model->meshes[0].targets.empty()) put_morph("thickness", posed.morph);
}

}  // namespace detail

std::string bake(World world, const Recording& input, double seconds) {
  const double rate = world.scene().tick_rate();
  detail::Baker baker(world);
  baker.take_tick(0);
  for (int64_t tick = 1; tick <= std::llround(seconds * rate); ++tick) {
    world.replay(input);
    baker.take_tick(static_cast<float>(static_cast<double>(tick) / rate));
  }
  return std::move(baker).finish();
}

}  // namespace sinew
