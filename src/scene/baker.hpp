#pragma once

#include "formats/gltf/write.hpp"
#include "scene/instant.hpp"
#include "sinew/scene/world_view.hpp"

namespace sinew::detail {

/// Records a world as one glTF animation. Components put the same things in the same order at each
/// tick, and the first tick makes their joints.
class Baker : public Instant {
 public:
  explicit Baker(const World& source);

  /// Records the world as it now is, `time` seconds into the animation.
  void take_tick(float time);
  /// Returns the bytes of the GLB file.
  std::string finish() &&;

  bool is_first() const { return first_; }
  int joint_of(Index node) const { return joint_of_[node]; }

  /// Puts a joint, and returns its index. One that `jumps` is not interpolated from its last place.
  int put(const std::string& name, int parent, const Transform& local, bool jumps = false,
          bool bone = false);
  /// Puts a model. Its joints and morphs must come next.
  void put_instance(const Model& model, std::optional<Index> material, Vec4 color, bool shown);
  /// Puts all the joints and morphs of a skeleton, under the joint `top`.
  void put_pose(const std::string& name, int top, const Skeleton& skeleton, const LocalPose& pose);
  /// Puts a shape of a node, whose size is the scale of `own`.
  void put_shape(Index node, int parent, Shape shape, const Transform& own,
                 std::optional<Index> material, Vec4 color, bool active = true);

  const WorldState& world;
  gltf::Contents contents;
  KeptByComponents kept;

 private:
  void put_morph(const std::string& name, float weight);

  Primitives primitives_;
  std::vector<Joint> joints_;
  std::vector<Morph> morphs_;
  Take take_{.name = "scene"};
  std::vector<int> joint_of_;
  /// For each instance, whether it has shown yet.
  std::vector<bool> seen_;
  bool first_ = true;

  float time_ = 0;
  size_t next_joint_ = 0;
  size_t next_morph_ = 0;
  size_t next_instance_ = 0;
};

}  // namespace sinew::detail
