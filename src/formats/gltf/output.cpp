#include "formats/gltf/output.hpp"

#include <algorithm>
#include <cmath>

#include "formats/images.hpp"
#include "sinew/math/bounds.hpp"
#include "sinew/result.hpp"

namespace sinew::gltf {
namespace {

enum Component { unsigned_short = 5123, unsigned_int = 5125, floating = 5126 };

template <class T>
std::string_view bytes_of(std::span<const T> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

void pad(std::string& bytes, char with) { bytes.resize((bytes.size() + 3) / 4 * 4, with); }

int to_gl(Wrap wrap) { return wrap == Wrap::repeat ? 10497 : wrap == Wrap::clamp ? 33071 : 33648; }

}  // namespace

size_t Output::add(const char* list, Json item) {
  root[list].push_back(std::move(item));
  return root[list].size() - 1;
}

size_t Output::add_once(const char* list, Json item) {
  const std::string key = list + item.dump(-1, ' ', false, Json::error_handler_t::replace);
  if (!known_.contains(key)) known_[key] = add(list, std::move(item));
  return known_[key];
}

void Output::use_extension(const char* name) { add_once("extensionsUsed", name); }

size_t Output::add_view(std::string_view bytes, Target target) {
  Json view{{"buffer", 0}, {"byteOffset", buffer_.size()}, {"byteLength", bytes.size()}};
  if (target != Target::none) view["target"] = static_cast<int>(target);
  pad(buffer_.append(bytes), 0);
  return add("bufferViews", std::move(view));
}

size_t Output::add_floats(std::span<const float> numbers, size_t width, Target target,
                          bool bounded) {
  if (!std::all_of(numbers.begin(), numbers.end(), [](float n) { return std::isfinite(n); }))
    throw Error("a number is too large to be written as glTF");
  Json accessor{{"bufferView", add_view(bytes_of(numbers), target)},
                {"componentType", floating},
                {"count", numbers.size() / width},
                {"type", width == 1    ? "SCALAR"
                         : width == 16 ? "MAT4"
                                       : "VEC" + std::to_string(width)}};
  for (size_t c = 0; bounded && c < width; ++c) {
    std::pair range{numbers[c], numbers[c]};
    for (size_t i = c; i < numbers.size(); i += width)
      range = {std::min(range.first, numbers[i]), std::max(range.second, numbers[i])};
    accessor["min"].push_back(range.first);
    accessor["max"].push_back(range.second);
  }
  return add("accessors", std::move(accessor));
}

size_t Output::add_joints(std::span<const uint16_t> joints) {
  return add("accessors", {{"bufferView", add_view(bytes_of(joints), Target::vertices)},
                           {"componentType", unsigned_short},
                           {"count", joints.size() / 4},
                           {"type", "VEC4"}});
}

size_t Output::add_indices(std::span<const uint32_t> indices) {
  const bool narrow = *std::max_element(indices.begin(), indices.end()) < UINT16_MAX;
  const std::vector<uint16_t> shorts(indices.begin(), narrow ? indices.end() : indices.begin());
  return add("accessors",
             {{"bufferView",
               add_view(narrow ? bytes_of(std::span(shorts)) : bytes_of(indices), Target::indices)},
              {"componentType", narrow ? unsigned_short : unsigned_int},
              {"count", indices.size()},
              {"type", "SCALAR"}});
}

size_t Output::add_sparse(std::span<const uint32_t> indices, std::span<const Vec3> values,
                          size_t count) {
  Bounds bounds;
  if (values.size() < count) bounds.add(Vec3{0});
  for (const Vec3 value : values) bounds.add(value);
  Json accessor{{"componentType", floating},
                {"count", count},
                {"type", "VEC3"},
                {"min", flatten<Vec3>({bounds.min})},
                {"max", flatten<Vec3>({bounds.max})}};
  if (!indices.empty()) {
    accessor["sparse"] = {
        {"count", indices.size()},
        {"indices", {{"bufferView", add_view(bytes_of(indices))}, {"componentType", unsigned_int}}},
        {"values", {{"bufferView", add_view(bytes_of(values))}}}};
  }
  return add("accessors", std::move(accessor));
}

size_t Output::add_texture(const Texture& texture) {
  const Image& image = *texture.image;
  if (!images_.contains(&image)) {
    const std::string file = image.file.empty() ? encode_png(image) : image.file;
    images_[&image] = add("images", {{"bufferView", add_view(file)},
                                     {"mimeType", file[0] == '\xFF' ? "image/jpeg" : "image/png"}});
  }
  const size_t sampler = add_once("samplers", {{"magFilter", texture.smooth ? 9729 : 9728},
                                               {"minFilter", 9987},
                                               {"wrapS", to_gl(texture.wrap_u)},
                                               {"wrapT", to_gl(texture.wrap_v)}});
  return add_once("textures", {{"source", images_[&image]}, {"sampler", sampler}});
}

size_t Output::add_material(const Material& material) {
  // The roughness whose lobe is about as wide as the Blinn-Phong one. With no highlight it is matt.
  const bool matt =
      std::max({material.specular.r, material.specular.g, material.specular.b}) <= 0.031F;
  const float roughness =
      matt ? 1 : std::sqrt(std::sqrt(2 / (std::max(material.shininess, 0.0F) + 2)));
  Json json{{"name", material.name},
            {"doubleSided", true},
            {"emissiveFactor", flatten<Vec3>({glm::clamp(material.emissive, 0.0F, 1.0F)})},
            {"pbrMetallicRoughness",
             {{"baseColorFactor", flatten<Vec4>({glm::clamp(material.color, 0.0F, 1.0F)})},
              {"metallicFactor", 0},
              {"roughnessFactor", roughness}}}};
  if (material.texture.image)
    json["pbrMetallicRoughness"]["baseColorTexture"]["index"] = add_texture(material.texture);
  if (material.alpha != AlphaMode::opaque)
    json["alphaMode"] = material.alpha == AlphaMode::mask ? "MASK" : "BLEND";
  if (material.alpha == AlphaMode::mask) json["alphaCutoff"] = material.alpha_cutoff;
  if (material.unlit) {
    json["extensions"]["KHR_materials_unlit"] = Json::object();
    use_extension("KHR_materials_unlit");
  }
  return add_once("materials", std::move(json));
}

std::string Output::to_glb() {
  if (!buffer_.empty()) root["buffers"] = Json::array({{{"byteLength", buffer_.size()}}});
  // Names from old files are not always UTF-8.
  std::string json = root.dump(-1, ' ', false, Json::error_handler_t::replace);
  pad(json, ' ');
  const size_t size = 20 + json.size() + (buffer_.empty() ? 0 : 8 + buffer_.size());
  if (size > UINT32_MAX) throw Error("it is over the 4 GB that a GLB file can hold");
  const auto word = [](size_t value) {
    const std::array number{static_cast<uint32_t>(value)};
    return std::string(bytes_of<uint32_t>(number));
  };
  std::string file = "glTF" + word(2) + word(size) + word(json.size()) + "JSON" + json;
  if (!buffer_.empty()) file.append(word(buffer_.size())).append("BIN\0", 4).append(buffer_);
  return file;
}

}  // namespace sinew::gltf
