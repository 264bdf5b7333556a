#pragma once

#include <span>

#include "sinew/runtime/clip.hpp"
#include "sinew/runtime/model.hpp"
#include "sinew/runtime/simd.hpp"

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
/// It holds nothing itself. It works in memory that belongs to the calling thread, which is
/// allocated the first time that a skeleton needs it.
class Batch {
 public:
  /// Samples and blends each character's clips, and writes its palette.
  void run(const BatchJob& job, Flavour flavour = Flavour::fast);
  /// Allocates now what a job of this skeleton and length of skin will need on this thread.
  void reserve(const Skeleton& skeleton, size_t skin_length);
};

}  // namespace sinew
