#pragma once

#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "sinew/runtime/batch.hpp"
#include "sinew/runtime/mix.hpp"
#include "sinew/runtime/sample.hpp"
#include "sinew/runtime/skinning.hpp"

namespace sinew::detail {

/// The characters that a batch works on at once, on the widest instruction set.
inline constexpr size_t max_batch_lanes = 16;

struct BatchPlan {
  std::span<const BatchStep> steps;
  std::span<const uint32_t> entries;
};

/// The kernels of one instruction set in one flavour. They trust their arguments: the public
/// functions check them.
struct Kernels {
  void (*sample)(const Skeleton&, std::span<const Clip>, std::span<const ClipSample>, LocalPose&);
  void (*blend)(const Skeleton&, std::span<const WeightedPose>, LocalPose&);
  void (*to_model)(const Skeleton&, const LocalPose&, Affine*);
  void (*to_palette)(std::span<const SkinEntry>, const Affine* model, Affine* palette);
  /// The input vertices may be the job's output.
  void (*skin)(const Mesh&, const Vec3* positions, const Vec3* normals, const SkinningJob&);
  void (*batch)(const BatchJob&, const BatchPlan&, float* scratch);
  /// These are exact in either flavour.
  /// Works out again the model matrices of the joints from `begin` up to `end`.
  void (*update_model)(const Skeleton&, const LocalPose&, size_t begin, size_t end, Affine*);
  void (*overlay)(LocalPose&, const LocalPose& over, const JointMask&, float weight);
  void (*add)(LocalPose&, const LocalPose& difference, const LocalPose& rest, const JointMask&,
              float weight);
  /// Each joint goes the way round that is nearer to `last`, or with none the short way. That way
  /// is written to `next`, if there is one.
  void (*cross_fade)(LocalPose&, const LocalPose& to, float weight, const int8_t* last,
                     int8_t* next);
  void (*measure_switch)(const Inertia::Switch&, float* differences, uint16_t* rates);
  void (*add_difference)(LocalPose&, const float* differences, const uint16_t* rates,
                         Inertia::Remainder);
};

/// The floats of scratch that `Kernels::batch` needs.
size_t batch_scratch_size(const Skeleton& skeleton);

struct InstructionSet {
  std::string_view name;
  /// Indexed by `Flavour`.
  std::array<Kernels, 2> flavours;
};

/// Those that were compiled in and that this CPU runs, best first.
std::vector<InstructionSet> runnable_instruction_sets();

/// The kernels in use.
const Kernels& kernels(Flavour flavour);

}  // namespace sinew::detail
