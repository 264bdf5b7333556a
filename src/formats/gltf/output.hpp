#pragma once

#include <map>
#include <span>

#include <nlohmann/json.hpp>

#include "formats/gltf/write.hpp"

namespace sinew::gltf {

using Json = nlohmann::json;

/// A glTF file as it is put together: its JSON and its one buffer.
class Output {
 public:
  Json root{{"asset", {{"version", "2.0"}, {"generator", "Sinew"}}}};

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

  size_t add_material(const Material& material);

  std::string to_glb();

 private:
  size_t add_texture(const Texture& texture);

  std::string buffer_;
  std::map<const Image*, size_t> images_;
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

}  // namespace sinew::gltf
