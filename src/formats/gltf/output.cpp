#include "formats/gltf/output.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "formats/outputs.hpp"
#include "runtime/utf8.hpp"
#include "sinew/math/bounds.hpp"
#include "sinew/result.hpp"

namespace sinew::gltf {
namespace {

enum Component { unsigned_short = 5123, unsigned_int = 5125, floating = 5126 };

void pad(std::string& bytes, char with) { bytes.resize((bytes.size() + 3) / 4 * 4, with); }

std::string encode_uri(const std::string& name) {
  std::string uri;
  for (const unsigned char c : name)
    uri += std::isalnum(c) != 0 || c == '.' || c == '-' || c == '_'
               ? std::string(1, static_cast<char>(c))
               : fmt::format("%{:02X}", c);
  return uri;
}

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

void Output::use_extension(const char* name) {
  Json& used = root["extensionsUsed"];
  if (std::find(used.begin(), used.end(), name) == used.end()) used.push_back(name);
}

size_t Output::append(std::string_view bytes) {
  const size_t offset = buffer_.size();
  pad(buffer_.append(bytes), 0);
  return offset;
}

size_t Output::add_view(std::string_view bytes, Target target) {
  Json view{{"buffer", 0}, {"byteOffset", append(bytes)}, {"byteLength", bytes.size()}};
  if (target != Target::none) view["target"] = static_cast<int>(target);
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

size_t Output::add_matrices(std::span<const Affine> matrices) {
  std::vector<Vec4> columns;
  for (const Affine& matrix : matrices) {
    for (int c = 0; c < 4; ++c) columns.emplace_back(matrix.column(c), c == 3 ? 1 : 0);
  }
  return add_floats(flatten(columns), 16);
}

std::string Output::finish_json(int indent) {
  if (!buffer_.empty()) root["buffers"][0]["byteLength"] = buffer_.size();
  if (buffer_.empty()) root.erase("buffers");
  // The format forbids an empty list.
  for (const char* list :
       {"accessors", "bufferViews", "scenes", "extensionsUsed", "extensionsRequired"}) {
    if (root[list].empty()) root.erase(list);
  }
  // Names from old files are not always UTF-8.
  return root.dump(indent, ' ', false, Json::error_handler_t::replace);
}

std::vector<Exported::File> Output::to_files(const std::filesystem::path& file,
                                             const std::string& buffer_name) && {
  if (buffer_.empty()) return {{file, finish_json(1) + '\n'}};
  buffer_ = sealed(std::move(buffer_));
  root["buffers"][0]["uri"] = encode_uri(buffer_name);
  std::vector<Exported::File> files{{file, finish_json(1) + '\n'}};
  files.push_back({file.parent_path() / to_path(buffer_name), std::move(buffer_)});
  return files;
}

std::string Output::to_glb() && {
  std::string json = finish_json(-1);
  pad(json, ' ');
  const size_t size = 20 + json.size() + (buffer_.empty() ? 0 : 8 + buffer_.size());
  if (size > UINT32_MAX) throw Error("it is over the 4 GB that a GLB file can hold");
  const auto word = [](size_t value) {
    const std::array number{static_cast<uint32_t>(value)};
    return std::string(bytes_of<uint32_t>(number));
  };
  std::string head = "glTF" + word(2) + word(size) + word(json.size()) + "JSON" + json;
  if (!buffer_.empty()) head.append(word(buffer_.size())).append("BIN\0", 4);
  return std::move(buffer_.insert(0, head));
}

}  // namespace sinew::gltf
