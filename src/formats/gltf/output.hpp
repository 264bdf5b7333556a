#pragma once

#include <map>
#include <span>

#include "formats/gltf/document.hpp"
#include "formats/gltf/write.hpp"
#include "formats/images.hpp"

namespace sinew::gltf {

/// A glTF file as it is put together: its JSON and its one buffer.
class Output {
 public:
  Json root{{"asset", {{"version", "2.0"}, {"generator", "Sinew"}}}};

  Output() = default;
  /// Starts from a file that was read. Its buffers and the images that it names become the one
  /// buffer.
  Output(const detail::GltfSource& source, std::vector<std::string>& warnings);
  /// With their materials and images. Skins stay.
  void remove_meshes();
  /// Removes the bytes that no view covers and, if meshes or animations were `left_out`, all of
  /// theirs. Accessors and views keep their numbers if an unknown extension may refer to them.
  void remove_unused_data(const detail::GltfSource& source, bool left_out);

  /// Appends to one of the top lists, and gives the index.
  size_t add(const char* list, Json item);
  /// The same, unless an equal one was added in this way.
  size_t add_once(const char* list, Json item);
  void use_extension(const char* name);

  enum class Target { none = 0, vertices = 34962, indices = 34963 };
  size_t add_view(std::string_view bytes, Target target = Target::none);
  /// `width` numbers to an element. `bounded` states their least and greatest.
  size_t add_floats(std::span<const float> numbers, size_t width, Target target = Target::none,
                    bool bounded = false);
  size_t add_joints(std::span<const uint16_t> joints);
  size_t add_indices(std::span<const uint32_t> indices);
  /// Vectors that are zero but for some, whose indices rise.
  size_t add_sparse(std::span<const uint32_t> indices, std::span<const Vec3> values, size_t count);

  size_t add_matrices(std::span<const Affine> matrices);
  size_t add_texture(const Texture& texture);
  /// Makes each image only once, since that is slow.
  std::shared_ptr<const Image> pack(const Channels& channels);

  std::string to_glb() &&;
  /// Returns the JSON, and a file of this name beside it for the buffer.
  std::vector<Exported::File> to_files(const std::filesystem::path& file,
                                       const std::string& buffer_name) &&;

 private:
  /// Returns where in the buffer they start.
  size_t append(std::string_view bytes);
  /// Cuts down each view that has lost some of the accessors that read it to what the rest read.
  void cut_shared_views(const std::map<size_t, size_t>& readers_before,
                        const detail::GltfSource& source);
  /// With an `indent` of -1 it is all on one line.
  std::string finish_json(int indent);

  std::string buffer_;
  std::map<std::shared_ptr<const Image>, size_t> images_;
  std::map<Channels, std::shared_ptr<const Image>> packed_;
  std::map<std::string, size_t> known_;
};

/// The floats of vectors or quaternions, in glTF's order.
template <class T>
std::vector<float> flatten(const std::vector<T>& values) {
  std::vector<float> numbers;
  numbers.reserve(values.size() * sizeof(T) / sizeof(float));
  for (const T& value : values) {
    if constexpr (std::is_same_v<T, Quat>) {
      numbers.insert(numbers.end(), {value.x, value.y, value.z, value.w});
    } else {
      for (int c = 0; c < T::length(); ++c) numbers.push_back(value[c]);
    }
  }
  return numbers;
}

/// A node that has a mesh with morphs, and which morph of the skeleton each of its targets follows.
using MorphedNodes = std::vector<std::pair<size_t, std::vector<size_t>>>;

/// The skeleton's nodes must be in `out` already.
MorphedNodes write_meshes(const Contents& contents, Output& out);

size_t write_material(const Material& material, Output& out);

void write_transform(const Transform& transform, Json& node);

/// What animations move.
struct Targets {
  Skeleton skeleton;
  /// The node of each joint.
  std::vector<size_t> nodes;
  MorphedNodes morphed;
};

/// Writes everything but the takes.
Targets write_scene(const Contents& contents, Output& out);
void write_take(const Take& take, const std::string& name, const Targets& targets, Output& out);
/// Throws `Error` for a character that is not the humanoid that VRM requires.
void add_vrm_table(const Shipment& shipment, const Targets& targets, Output& out);

}  // namespace sinew::gltf
