#pragma once

#include <vector>

#include "render/uploads.hpp"
#include "sinew/scene/frame.hpp"

namespace sinew::gl {

/// A frame's drawings, gathered into as few draw calls as their order allows.
class Queue {
 public:
  /// Instances of one model in one look; `drawing` is the first of them.
  struct Run {
    const Frame::Drawing* drawing;
    size_t first;
    size_t count;
  };

  /// Sorts and uploads. The frame must outlive the use of `runs`.
  void fill(const Frame& frame);

  /// The solid ones first; then those that may be seen through, from far to near.
  std::span<const Run> runs() const { return runs_; }
  GLuint instances() const { return instance_buffer_; }

 private:
  struct Entry {
    bool seen_through;
    /// Minus the distance if it may be seen through, and otherwise the leader's size.
    float order;
    /// The first of those that it can share a call with.
    const Frame::Drawing* leader;
    const Frame::Drawing* drawing;
  };
  std::vector<Entry> entries_;
  std::vector<Run> runs_;
  std::vector<Instance> instances_;
  std::vector<Vec4> table_values_;
  Buffer instance_buffer_;
  Table table_;
};

inline bool blends(const Material& material, const Look& look) {
  return material.alpha == AlphaMode::blend || look.tint.a < 1;
}

/// The material that a part is drawn with.
inline const Material& material_of(const Frame::Drawing& drawing, const MeshPart& part) {
  return drawing.look.material != nullptr ? *drawing.look.material
                                          : drawing.model->materials[part.material];
}

}  // namespace sinew::gl
