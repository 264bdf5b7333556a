#pragma once

#include <span>

#include "sinew/runtime/clip.hpp"
#include "sinew/runtime/model.hpp"
#include "sinew/runtime/simd.hpp"

namespace sinew::detail {

/// One step of a batch's walk down the tree: it makes a joint's matrix, and the palette's entries
/// that use it.
struct BatchStep {
  static constexpr uint32_t none = ~0U;
  uint32_t joint;
  /// Where its parent's matrix is kept, or `none`, and where its own goes, which may be the same.
  uint32_t parent_slot;
  uint32_t slot;
  /// In the list of entries by joint, its own go from the last step's `entries_end` up to this.
  uint32_t entries_end;
  /// False if its scale is 1 all through the job.
  bool scaled;
};

}  // namespace sinew::detail

namespace SINEW_EXPORT sinew {

/// The input and the output of one `Batch::run`, for any number of characters of one skeleton.
struct BatchJob {
  const Skeleton& skeleton;
  std::span<const Clip> clips;
  std::span<const SkinEntry> skin;
  /// The clips to blend: equally many for each character, character by character. Pad with samples
  /// of no weight.
  std::span<const ClipSample> layers;
  /// The result: for each character, one matrix for each entry of `skin`.
  std::span<Affine> palettes;
};

/// The quickest way to animate many characters of one skeleton: `sample`, `to_model` and
/// `to_palette` fused, with one character in each SIMD lane. In the exact flavour the bits are
/// those of the three calls.
///
/// It holds only scratch memory, allocated the first time that a skeleton needs it: keep one for
/// each thread.
class Batch {
 public:
  /// Samples and blends each character's clips, and writes its palette.
  void run(const BatchJob& job, Flavour flavour = Flavour::fast);
  /// Allocates now what a job of this skeleton and length of skin will need.
  void reserve(const Skeleton& skeleton, size_t skin_length);

 private:
  detail::AlignedFloats scratch_;
  detail::Vector<uint32_t> indices_;
  detail::Vector<detail::BatchStep> steps_;
};

}  // namespace sinew
