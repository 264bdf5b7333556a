#pragma once

#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "runtime/pose_group.hpp"
#include "sinew/runtime/mix.hpp"
#include "sinew/runtime/sample.hpp"
#include "sinew/runtime/skinning.hpp"

namespace sinew::detail {

/// Where a blend of clips is sampled to.
struct SampleOutput {
  /// Four planes, with a joint in each lane.
  float* rotations;
  /// The other channels are added to what is here, where they lie `spacing` floats apart. With null
  /// they are left out.
  float* channels;
  size_t spacing;
};

/// A layer's four planes of rotations, and those that it changes.
struct RotationLayer {
  float* under;
  const float* over;
  size_t joints;
  const JointMask& mask;
  float weight;
};

/// The numbers in a plane of a search's block, and the axes that it has.
inline constexpr size_t search_width = 16;
inline constexpr size_t search_axes = 16;

/// The kernels of one instruction set in one flavour. They trust their arguments: the public
/// functions check them.
struct Kernels {
  void (*sample)(const Skeleton&, std::span<const Clip>, const Blend&, const SampleOutput&);
  void (*blend)(const Skeleton&, std::span<const WeightedPose>, LocalPose&);
  /// Works out the matrices of the joints from `begin` up to `end`, from a local pose's channels.
  void (*to_model)(const Skeleton&, const float* local, size_t begin, size_t end, Affine*);
  void (*to_palette)(std::span<const SkinEntry>, const Affine* model, Affine* palette);
  void (*to_world)(const Affine& placement, std::span<const Affine> model, Affine* world);
  /// The input vertices may be the job's output.
  void (*skin)(const Mesh&, const Vec3* positions, const Vec3* normals, const SkinningJob&);
  /// The rest are exact in either flavour. These two lay rotations over others, or add them.
  void (*overlay_rotations)(const RotationLayer&, const float* guide);
  void (*add_rotations)(const RotationLayer&);
  /// Adds a masked share of `to - from` to all that is not a rotation. `from` may be the pose.
  void (*add_linear)(LocalPose&, const LocalPose& to, const LocalPose& from, const JointMask&,
                     float weight);
  /// Each joint goes the way round that is nearer to `last`, or with none the short way. That way
  /// is written to `next`, if there is one.
  void (*cross_fade)(LocalPose&, const LocalPose& to, float weight, const int8_t* last,
                     int8_t* next);
  void (*measure_switch)(const Inertia::Switch&, float* differences, uint16_t* rates);
  void (*add_difference)(LocalPose&, const float* differences, const uint16_t* rates,
                         Inertia::Remainder);
  /// These take a block of points or of boxes: a plane of penalties, and then for each axis a plane
  /// of places, or one of low sides and one of high. They write each one's penalty plus its squared
  /// distance from the query, and return a bit for each that is within the limit. Only the costs of
  /// those are whole. They round freely in either flavour.
  uint32_t (*bound_points)(const float* block, const float* query, float limit, float* costs);
  uint32_t (*bound_boxes)(const float* block, const float* query, float limit, float* costs);
};

/// How a pose differs from the rest pose, beside its rotations and morphs.
struct Departures {
  size_t translated_end = 0;
  bool scaled = false;
};

struct PaletteJob {
  const SkinPlan& plan;
  const float* local;
  size_t plane_size;
  /// Whether any joint's scale differs from that at rest.
  bool scaled;
  /// Room for the matrices of the plan's slots.
  float* slots;
  /// One for each lane.
  Affine* const* palettes;
};

/// The kernels of a `PoseGroup` of one width, with a character in each lane.
struct GroupKernels {
  size_t width;
  /// Puts each of some numbers in all lanes.
  void (*splat)(const float* numbers, size_t count, float* lanes);
  /// Copies a pose's rotations as they are, and its other channels into one lane, which is at rest.
  Departures (*take)(const Skeleton&, const LocalPose&, float* rotations, float* lane);
  /// Transposes each character's planes of rotations into its lane.
  void (*gather)(size_t joints, const float* rotations, float* local);
  /// Works out the matrices of some joints, in turn and in the exact flavour.
  void (*to_model)(const Skeleton&, std::span<const uint32_t> joints, const float* local,
                   float* model);
  /// Indexed by `Flavour`.
  std::array<void (*)(const PaletteJob&, Lookahead&), 2> to_palettes;
};

struct InstructionSet {
  std::string_view name;
  /// Indexed by `Flavour`.
  std::array<Kernels, 2> flavours;
  /// Plain C++ gains nothing from lanes, so there the width is 1 and the rest is null.
  GroupKernels group;
};

/// Those that were compiled in and that this CPU runs, best first.
std::vector<InstructionSet> runnable_instruction_sets();

/// The kernels in use.
const Kernels& kernels(Flavour flavour);
/// Returns the lanes of the instruction set in use.
size_t widest_group();
/// Returns null if this CPU has no instruction set of that width.
const GroupKernels* group_kernels(size_t width);

}  // namespace sinew::detail
