#pragma once

#include <vector>

#include "render/uploads.hpp"
#include "sinew/frame/frame.hpp"

namespace sinew::gl {

/// A frame's drawings, gathered into as few draw calls as their order allows.
class Queue {
 public:
  /// Instances of one model in one look; `drawing` is the first of them.
  struct Run {
    const Frame::Drawing* drawing;
    size_t first;
    size_t count;
    /// Whether a mirror turns the winding of some of its triangles around.
    bool mirrored;
  };
  /// One part of a mesh, for the instances of a run.
  struct Call {
    Run run;
    const UploadedMesh* mesh;
    const MeshPart* part;
    const Material* material;
    /// From the camera. It is known only for what blends.
    float distance = 0;
  };

  /// Sorts and uploads. The frame must outlive the use of the calls.
  void fill(const Frame& frame);

  /// All of them, with the solid drawings first.
  std::span<const Call> calls() const { return calls_; }
  /// Those that blend, from far to near.
  std::span<const Call> blended() const { return blended_; }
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

  void sort_drawings(const Frame& frame);
  void add_calls(const Frame& frame, const Run& run);
  void add_blended(const Frame& frame, const Call& call, size_t part);

  Cache<Model, UploadedModel> models_;
  std::vector<Entry> entries_;
  std::vector<Run> runs_;
  std::vector<Call> calls_;
  std::vector<Call> blended_;
  std::vector<Instance> instances_;
  std::vector<Vec4> table_values_;
  Buffer instance_buffer_;
  Table table_;
};

inline bool blends(const Material& material, const Look& look) {
  return material.alpha == AlphaMode::blend || look.tint.a < 1;
}

}  // namespace sinew::gl
