#pragma once

#include <map>
#include <memory>
#include <vector>

#include "render/gl.hpp"
#include "sinew/runtime/model.hpp"

/// What the GPU keeps of models and images.
namespace sinew::gl {

/// An array of vectors that a vertex shader can index. OpenGL ES 3.0 has no buffer for that, so it
/// is a stack of textures, each within the smallest limits that the standard allows.
class Table {
 public:
  /// Pads `values` to whole rows and layers.
  void upload(Unit unit, std::vector<Vec4>& values) const;
  GLuint texture() const { return texture_; }

 private:
  Texture texture_;
};

/// What differs between the instances of one draw call.
struct Instance {
  /// Indices into the frame's table.
  int32_t first_row;
  int32_t first_weight;
  Vec4 tint;
};

class UploadedMesh {
 public:
  explicit UploadedMesh(const Mesh& mesh);

  /// The most that a vertex has: 1, 4, or 5 for any more.
  int influences() const { return influences_; }
  bool morphed() const { return morphed_; }
  bool dual() const { return dual_; }
  bool has_tangents() const { return has_tangents_; }
  uint32_t uv_sets() const { return uv_sets_; }

  /// Returns the mean of a part's corners, as a palette poses them.
  Vec3 centre(size_t part, std::span<const Affine> palette) const;

  /// Draws a part for `count` instances, from number `first` of those in `instances`.
  void draw(const MeshPart& part, GLuint instances, size_t first, size_t count) const;

 private:
  void upload_mapping(const Mesh& mesh) const;

  VertexArray array_;
  Buffer vertices_;
  /// Tangents and further UV sets, which most meshes lack.
  Buffer mapping_;
  Buffer indices_;
  Table extras_;
  int influences_ = 1;
  bool morphed_ = false;
  bool dual_;
  bool has_tangents_;
  uint32_t uv_sets_;
  /// For each part: palette entries, and the weighted mean of (position, 1) that each moves.
  std::vector<std::vector<std::pair<size_t, Vec4>>> centres_;
};

struct UploadedModel {
  explicit UploadedModel(const Model& model) : meshes(model.meshes.begin(), model.meshes.end()) {}
  std::vector<UploadedMesh> meshes;
};

/// An image that is larger than the GPU allows is halved until it fits.
struct UploadedImage {
  UploadedImage(const Image& image, bool srgb);
  Texture texture;
  /// Empty unless it was halved.
  std::string warning;
};

/// Keeps a `Copy` of each shared `Source` for as long as the source lives.
template <class Source, class Copy>
class Cache {
 public:
  /// The first time, the copy is made from `arguments`.
  template <class... Arguments>
  Copy& get(const std::shared_ptr<const Source>& source, const Arguments&... arguments) {
    const auto found = copies_.find(source.get());
    if (found != copies_.end()) return found->second.copy;
    return copies_.try_emplace(source.get(), source, arguments...).first->second.copy;
  }

  /// Call it before each frame, so that a new source is never taken for one that had its address.
  void drop_unused() {
    std::erase_if(copies_, [](const auto& entry) { return entry.second.source.expired(); });
  }

 private:
  struct Entry {
    template <class... Arguments>
    explicit Entry(const std::shared_ptr<const Source>& of, const Arguments&... arguments)
        : source(of), copy(arguments...) {}
    std::weak_ptr<const Source> source;
    Copy copy;
  };
  std::map<const Source*, Entry> copies_;
};

}  // namespace sinew::gl
