// BVH has no rest rotations and no scale, so each bone gets its turn away from the rest pose, in
// model space. Lengths are centimetres.

#include <algorithm>
#include <iterator>

#include <fmt/format.h>

#include "formats/writers.hpp"
#include "sinew/runtime/hierarchy.hpp"

namespace sinew {
namespace {

constexpr float centimetres = 100;
/// A joint that stays this near to its offset does not slide, in metres.
constexpr float still_distance = 5e-5F;

struct BvhJoint {
  std::string name;
  /// In the skeleton. None for a root that is added above several.
  std::optional<size_t> joint;
  size_t parent = 0;
  std::vector<size_t> children;
  Vec3 rest_position{0};
  Quat rest_rotation = no_rotation;
  Vec3 offset{0};
  /// Whether it ever leaves its offset, and so needs position channels.
  bool slides = false;
  /// The name of a joint that is added above it to hold its offset, if it needs one.
  std::string holder;
  Vec3 angles{0};
};

class BvhWriter {
 public:
  explicit BvhWriter(const Shipment& shipment)
      : shipment_(shipment), skeleton_(shipment.character.skeleton) {}

  std::string write() && {
    choose_joints();
    const LibraryClip still;
    const LibraryClip& clip = shipment_.clips.empty() ? still : *choose_clip();
    // The format takes any rate, so the take's own is bent to end on a frame.
    const double duration = clip.take.duration;
    const double step =
        duration > 0 ? duration / std::max(std::round(duration * frame_rate_of(clip.take)), 1.0)
                     : 1.0 / 30;
    const std::vector<float> times = frame_times(clip, step, shipment_.warnings);
    for (const float time : times) survey(clip.take, time);
    if (!clip.take.morphs.empty()) shipment_.left_out.emplace_back("the animation of morphs");
    if (shipment_.mesh && !shipment_.character.model->meshes.empty())
      shipment_.left_out.emplace_back("meshes and materials");

    clear_sliding_offsets();
    text_ = "HIERARCHY\n";
    write_joint(top_, 0);
    put("MOTION\nFrames: {}\nFrame Time: {:.10f}\n", times.size(), step);
    for (const float time : times) write_frame(clip.take, time);
    return std::move(text_);
  }

 private:
  template <class... Values>
  void put(fmt::format_string<Values...> format, Values&&... values) {
    fmt::format_to(std::back_inserter(text_), format, std::forward<Values>(values)...);
  }

  const LibraryClip* choose_clip() const {
    std::vector<const LibraryClip*> added;
    const std::vector<const LibraryClip*>& clips = shipment_.clips;
    if (clips.size() == 1) return clips[0];
    std::copy_if(
        clips.begin(), clips.end(), std::back_inserter(added),
        [&](const LibraryClip* clip) { return clip->info.file != shipment_.character.name; });
    if (added.size() != 1)
      throw Error(fmt::format(
          "BVH holds one clip, and there are {}: choose one with --clip, or use --split",
          clips.size()));
    shipment_.left_out.emplace_back("the character's own clips");
    return added[0];
  }

  /// Takes the bones, each under the nearest bone above it.
  void choose_joints() {
    const std::span<const Joint> all = skeleton_.joints();
    const bool has_bones =
        std::any_of(all.begin(), all.end(), [](const Joint& joint) { return joint.bone; });
    const ModelPose rest = to_model(skeleton_, skeleton_.rest_pose());
    std::vector<size_t> places;
    std::vector<std::string> names;
    joints_.emplace_back();
    for (size_t j = 0; j < all.size(); ++j) {
      const size_t parent = all[j].parent == no_parent ? 0 : places[all[j].parent];
      places.push_back(all[j].bone || !has_bones ? joints_.size() : parent);
      if (places[j] == parent) continue;
      std::string name = all[j].name.empty() ? "joint" : all[j].name;
      std::replace_if(
          name.begin(), name.end(),
          [](unsigned char c) { return c <= ' ' || c == '{' || c == '}'; }, '_');
      names.push_back(free_name(name, names, '_'));
      if (names.back() != all[j].name)
        shipment_.left_out.emplace_back(
            "joints' names that are empty, repeated or have spaces, which are changed");
      joints_[parent].children.push_back(joints_.size());
      const Vec3 position = rest.joints[j].translation();
      joints_.push_back({names.back(),
                         j,
                         parent,
                         {},
                         position,
                         to_transform(rest.joints[j]).rotation,
                         position - joints_[parent].rest_position});
    }
    joints_[0].name = free_name("root", names, '_');
    top_ = joints_[0].children.size() == 1 ? 1 : 0;
    joints_[top_].offset = Vec3{0};
    joints_[top_].slides = true;
  }

  /// Readers disagree on whether a joint's offset adds to its position channels, so a joint that
  /// has those has none. Unless it carries the whole body, a joint above it takes the offset, so
  /// that the zero pose keeps its shape.
  void clear_sliding_offsets() {
    for (size_t b = top_; joints_[b].children.size() == 1;) {
      b = joints_[b].children[0];
      if (joints_[b].slides) joints_[b].offset = Vec3{0};
    }
    std::vector<std::string> names;
    names.reserve(joints_.size());
    for (const BvhJoint& joint : joints_) names.push_back(joint.name);
    for (BvhJoint& joint : joints_) {
      if (joint.slides && glm::length(joint.offset) > still_distance)
        joint.holder = names.emplace_back(free_name(joint.name + "_offset", names, '_'));
    }
  }

  /// Returns each joint's position and rotation on its parent.
  std::vector<Transform> locals_at(const Take& take, float time) const {
    const ModelPose pose = to_model(skeleton_, evaluate(skeleton_, take, time));
    std::vector<Transform> placed(joints_.size());
    std::vector<Transform> locals(joints_.size());
    for (size_t b = 1; b < joints_.size(); ++b) {
      const Transform now = to_transform(pose.joints[joints_[b].joint.value_or(0)]);
      placed[b] = {now.translation, now.rotation * glm::conjugate(joints_[b].rest_rotation)};
      const Transform& parent = placed[joints_[b].parent];
      const Quat back = glm::conjugate(parent.rotation);
      locals[b] = {back * (now.translation - parent.translation), back * placed[b].rotation};
    }
    return locals;
  }

  void survey(const Take& take, float time) {
    const std::vector<Transform> locals = locals_at(take, time);
    for (size_t b = 0; b < joints_.size(); ++b)
      joints_[b].slides = joints_[b].slides ||
                          glm::distance(locals[b].translation, joints_[b].offset) > still_distance;
    for (const JointTracks& tracks : take.joints) {
      const Vec3 rest = skeleton_.joints()[tracks.joint].rest.scale;
      if (!scaled_ && !tracks.scale.empty() &&
          glm::distance(tracks.scale.at(time), rest) > 1e-3F * glm::length(rest)) {
        scaled_ = true;
        shipment_.left_out.emplace_back("the animation of scale");
      }
    }
  }

  void open_joint(const std::string& name, Vec3 offset, bool slides, size_t depth) {
    put("{0}{1} {2}\n{0}{{\n{0}\tOFFSET {3:.5f} {4:.5f} {5:.5f}\n{0}\tCHANNELS {6} Zrotation "
        "Yrotation Xrotation\n",
        std::string(depth, '\t'), depth == 0 ? "ROOT" : "JOINT", name, offset.x, offset.y, offset.z,
        slides ? "6 Xposition Yposition Zposition" : "3");
  }

  void write_joint(size_t index, size_t depth) {
    if (depth > 500) throw Error("the skeleton is too deep for BVH");
    const BvhJoint& joint = joints_[index];
    const Vec3 offset = centimetres * joint.offset;
    if (!joint.holder.empty()) open_joint(joint.holder, offset, false, depth++);
    const std::string indent(depth, '\t');
    open_joint(joint.name, joint.slides ? Vec3{0} : offset, joint.slides, depth);
    order_.push_back(index);
    for (const size_t child : joint.children) write_joint(child, depth + 1);
    if (joint.children.empty()) {
      // The skeleton does not say where its last bones end, so they go on a little.
      const Vec3 end = glm::length(offset) > 0.1F ? offset / 2.0F : y_axis;
      put("{0}\tEnd Site\n{0}\t{{\n{0}\t\tOFFSET {1:.5f} {2:.5f} {3:.5f}\n{0}\t}}\n", indent, end.x,
          end.y, end.z);
    }
    put("{}}}\n", indent);
    if (!joint.holder.empty()) put("{}}}\n", indent.substr(1));
  }

  void write_frame(const Take& take, float time) {
    const std::vector<Transform> locals = locals_at(take, time);
    for (const size_t b : order_) {
      BvhJoint& joint = joints_[b];
      const Vec3 position = centimetres * (locals[b].translation - joint.offset);
      if (!joint.holder.empty()) put("0 0 0 ");
      if (joint.slides) put("{:.4f} {:.4f} {:.4f} ", position.x, position.y, position.z);
      joint.angles = to_euler_degrees(locals[b].rotation, joint.angles);
      put("{:.4f} {:.4f} {:.4f} ", joint.angles.z, joint.angles.y, joint.angles.x);
    }
    text_.back() = '\n';
  }

  const Shipment& shipment_;
  const Skeleton& skeleton_;
  /// The first is above all others, and is written only if they have no one root.
  std::vector<BvhJoint> joints_;
  size_t top_ = 0;
  /// The joints as their channels come in a frame.
  std::vector<size_t> order_;
  bool scaled_ = false;
  std::string text_;
};

}  // namespace

std::string write_bvh(const Shipment& shipment) { return BvhWriter(shipment).write(); }

}  // namespace sinew
