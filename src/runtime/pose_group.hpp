#pragma once

#include "runtime/blend.hpp"
#include "runtime/pose_layout.hpp"
#include "runtime/prefetch.hpp"
#include "runtime/skin_plan.hpp"

namespace sinew::detail {

struct GroupKernels;

/// The lanes of the widest instruction set.
inline constexpr size_t max_lanes = 16;
inline constexpr size_t affine_floats = sizeof(Affine) / sizeof(float);

/// Returns the width of the narrowest group that holds so many poses, or else of the widest that
/// the instruction set in use has. For very few it is 1, since they are quicker one at a time.
size_t group_width(size_t count);

/// A list with room for an item for each lane. Unlike an array's, the room costs nothing to make.
template <class T, size_t Capacity = max_lanes>
class LaneList {
  static_assert(std::is_trivially_destructible_v<T>);

 public:
  LaneList() {}  // NOLINT(modernize-use-equals-default): that would make the items too
  void push_back(const T& item) { new (static_cast<void*>(&items_[size_++])) T(item); }
  /// Has an item made in its place. A copy of one that has just been written would stall the CPU.
  template <class Make>
  void push_made(Make make) {
    new (&items_[size_++]) T(make());
  }
  void clear() { size_ = 0; }
  size_t size() const { return size_; }
  std::span<T> all() { return {items_, size_}; }
  std::span<const T> all() const { return {items_, size_}; }

 private:
  union {
    T items_[Capacity];  // NOLINT(modernize-avoid-c-arrays): no array object is ever made
  };
  size_t size_ = 0;
};

/// What the groups of one thread work in.
struct GroupMemory {
  void resize(size_t joints, size_t morphs, size_t skin_length);

  AlignedFloats sampled, local, model;
  /// The lanes that have no palette to write share this one.
  Vector<Affine> spare_palette;
  Vector<uint8_t> stale;
  Vector<uint32_t> chain;
};

/// The poses of up to `width` characters of one skeleton, with one character in each lane.
///
/// Its floats are in the order of a `LocalPose`'s channels and of a `ModelPose`'s matrices, with
/// `width` of each side by side. So a group of one is those two poses themselves. The model pose
/// is a function of the local one: a matrix is worked out when it is asked for, with the same bits
/// at every width.
class PoseGroup {
 public:
  /// Makes a group of one that works in place. `finish` brings `model` up to date.
  PoseGroup(const Skeleton& skeleton, LocalPose& local, ModelPose& model, bool model_is_fresh);
  /// Makes a group that works in `memory`, which must have room. `width` is from `group_width`.
  PoseGroup(const Skeleton& skeleton, GroupMemory& memory, size_t width);

  const Skeleton& skeleton() const { return skeleton_; }
  size_t width() const { return width_; }

  // ---- Loading new poses: `begin`, then `sample` or `take` for each lane in use, then `gather`.

  void begin();
  void sample(size_t lane, std::span<const Clip> clips, const Blend& blend, Flavour flavour);
  void take(size_t lane, const LocalPose& pose);
  void gather();
  /// Until then, a lane's rotations are here: four planes, with a joint in each lane.
  float* loaded_rotations(size_t lane) const {
    return width_ == 1 ? local_ : &memory_->sampled[lane * 4 * stride_];
  }

  // ---- The local pose.

  /// Returns the lanes of a channel, which is an index into the floats of a `LocalPose`.
  float* channel(size_t index) const { return local_ + index * width_; }
  /// Returns the lanes of one component of a joint. The next component is `plane_size` floats on.
  float* component(size_t plane, size_t joint) const { return channel(plane * stride_ + joint); }
  float* morph(size_t index) const { return component(PoseLayout::planes, index); }
  size_t plane_size() const { return stride_ * width_; }

  /// Say that a joint's rotation has been written, or its translation too.
  void turned(size_t joint);
  void shifted(size_t joint) {
    translated_end_ = std::max(translated_end_, joint + 1);
    turned(joint);
  }

  // ---- The model pose.

  /// Returns the lanes of a joint's matrix.
  const float* matrix(size_t joint) {
    if (width_ == 1 ? joint >= stale_begin_ && joint < stale_end_ : memory_->stale[joint] != 0)
      update(joint);
    return model_ + joint * affine_floats * width_;
  }
  Affine matrix(size_t joint, size_t lane);
  /// Brings all of an in-place group's model pose up to date.
  void finish();

  /// Writes a palette for each of the first lanes. It is the last use of these poses.
  void write_palettes(const SkinPlan& plan, std::span<Affine* const> palettes, Flavour flavour);

  /// Memory that is fetched into the cache little by little as the group works. Palettes are
  /// written at many places at once, which the CPU does not predict, so this is for the next ones.
  Lookahead ahead;

 private:
  void update(size_t joint);
  void update_range(size_t end, Flavour flavour = Flavour::exact);
  void put_to_rest(size_t first, size_t count);

  const Skeleton& skeleton_;
  size_t width_ = 1;
  size_t stride_;
  float* local_;
  float* model_;
  /// Null for a group that works in place.
  GroupMemory* memory_ = nullptr;
  ModelPose* in_place_ = nullptr;
  /// Null for a group of one.
  const GroupKernels* kernels_ = nullptr;
  /// Few joints ever leave the translation and the scale of the rest pose, so only those are put
  /// back for the next poses.
  size_t translated_end_ = 0;
  bool scaled_ = false;
  /// The joints whose matrices are out of date, in a group of one. A wider one has a flag for each.
  size_t stale_begin_ = 0;
  size_t stale_end_ = 0;
};

/// Writes the palettes of `count` characters, group by group. `load(group, lane, character)` puts
/// each one's pose in its lane.
template <class Load>
void pose_in_groups(const Skeleton& skeleton, const SkinPlan& plan, GroupMemory& memory,
                    std::span<Affine> palettes, Flavour flavour, Load load) {
  const size_t entries = plan.skin().size();
  const size_t count = palettes.size() / entries;
  for (size_t first = 0; first < count;) {
    PoseGroup group(skeleton, memory, group_width(count - first));
    do {
      const size_t lanes = std::min(group.width(), count - first);
      const std::span later = palettes.subspan((first + lanes) * entries);
      group.ahead = Lookahead(later.first(std::min(later.size(), lanes * entries)));
      std::array<Affine*, max_lanes> outputs;
      group.begin();
      for (size_t lane = 0; lane < lanes; ++lane, ++first) {
        load(group, lane, first);
        outputs[lane] = &palettes[first * entries];
      }
      group.gather();
      group.write_palettes(plan, {outputs.data(), lanes}, flavour);
    } while (count - first >= group.width());
  }
}

}  // namespace sinew::detail
