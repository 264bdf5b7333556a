#pragma once

#include <span>

#include "sinew/runtime/model.hpp"
#include "sinew/runtime/skeleton.hpp"

namespace sinew::detail {

/// A skin, with the walk down the tree that makes its palette in lanes. The walk leaves out joints
/// that no entry depends on. It gives a matrix's slot to another once its last child is made, so
/// that the few in use stay in the nearest cache.
class SkinPlan {
 public:
  /// It makes one joint's matrix, and the palette's entries that use it.
  struct Step {
    static constexpr uint32_t none = ~0U;
    uint32_t joint;
    /// Where its parent's matrix is kept, or `none`, and where its own goes, which may be the same.
    uint32_t parent_slot;
    uint32_t slot;
    /// In `entries`, its own go from the last step's `entries_end` up to this.
    uint32_t entries_end;
    /// Whether the joint has a scale other than 1 at rest.
    bool scaled;
  };

  /// It allocates only for a larger skeleton or skin than it has had room for.
  void plan(const Skeleton& skeleton, std::span<const SkinEntry> skin);
  void reserve(size_t joints, size_t skin_length);

  std::span<const SkinEntry> skin() const { return skin_; }
  std::span<const Step> steps() const { return steps_; }
  /// Returns the indices of the skin's entries, in the order of their joints.
  std::span<const uint32_t> entries() const { return entries_; }

 private:
  Vector<SkinEntry> skin_;
  Vector<Step> steps_;
  Vector<uint32_t> entries_;
  /// Working memory, with four words for each joint.
  Vector<uint32_t> words_;
};

}  // namespace sinew::detail
