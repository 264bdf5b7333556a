#include "formats/gltf/accessors.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

namespace sinew::gltf {
namespace {

constexpr size_t max_elements = size_t{1} << 25;

/// Where numbers lie in a buffer view.
struct Layout {
  int view;
  size_t offset;
  size_t count;
  size_t width;
  int component_type;
  bool normalized;
};

template <class Component, class T>
std::vector<T> unpack(const tinygltf::Model& file, const Layout& layout) {
  const std::string_view bytes = view_bytes(file, layout.view);
  const size_t size = layout.width * sizeof(Component);
  const size_t stride = std::max(file.bufferViews[layout.view].byteStride, size);
  if (layout.count > 0 && (layout.offset > bytes.size() || size > bytes.size() - layout.offset ||
                           layout.count - 1 > (bytes.size() - layout.offset - size) / stride)) {
    throw Error(fmt::format("reaches past the end of buffer view {}", layout.view));
  }
  std::vector<T> out;
  out.reserve(layout.count * layout.width);
  for (size_t i = 0; i < layout.count * layout.width; ++i) {
    Component raw;
    const size_t at = layout.offset + i / layout.width * stride + i % layout.width * sizeof raw;
    std::memcpy(&raw, bytes.data() + at, sizeof raw);
    if constexpr (std::is_floating_point_v<Component>) {
      if (!std::is_floating_point_v<T>) throw Error("must hold whole numbers");
      if (!std::isfinite(raw)) throw Error("holds a number that is not finite");
      out.push_back(static_cast<T>(raw));
    } else if (std::is_floating_point_v<T> && layout.normalized) {
      const auto largest = static_cast<float>(std::numeric_limits<Component>::max());
      out.push_back(static_cast<T>(std::max(static_cast<float>(raw) / largest, -1.0F)));
    } else {
      out.push_back(static_cast<T>(raw));
    }
  }
  return out;
}

template <class T>
std::vector<T> read_dense(const tinygltf::Model& file, const Layout& layout) {
  switch (layout.component_type) {
    case TINYGLTF_COMPONENT_TYPE_BYTE: return unpack<int8_t, T>(file, layout);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE: return unpack<uint8_t, T>(file, layout);
    case TINYGLTF_COMPONENT_TYPE_SHORT: return unpack<int16_t, T>(file, layout);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT: return unpack<uint16_t, T>(file, layout);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT: return unpack<uint32_t, T>(file, layout);
    case TINYGLTF_COMPONENT_TYPE_FLOAT: return unpack<float, T>(file, layout);
    default: throw Error(fmt::format("has the unknown component type {}", layout.component_type));
  }
}

template <class T>
std::vector<T> read(const tinygltf::Model& file, int index, size_t width) {
  const tinygltf::Accessor& accessor = element(file.accessors, index, "accessor");
  try {
    const int actual = tinygltf::GetNumComponentsInType(static_cast<uint32_t>(accessor.type));
    if (actual != static_cast<int>(width)) {
      throw Error(fmt::format("has {} numbers an element where {} are needed", actual, width));
    }
    if (accessor.count > max_elements) {
      throw Error(fmt::format("is over the limit of {} elements", max_elements));
    }
    // Nothing else bounds the count of one that has no buffer view.
    size_t stored = size_t{1} << 16;
    for (const tinygltf::Buffer& buffer : file.buffers) stored += buffer.data.size();
    if (accessor.bufferView < 0 && accessor.count > 16 * stored)
      throw Error("its count is impossible");
    Layout layout{accessor.bufferView,    accessor.byteOffset, accessor.count, width,
                  accessor.componentType, accessor.normalized};
    std::vector<T> values = accessor.bufferView < 0 ? std::vector<T>(accessor.count * width)
                                                    : read_dense<T>(file, layout);
    if (!accessor.sparse.isSparse) return values;

    const auto& sparse = accessor.sparse;
    layout.view = sparse.values.bufferView;
    layout.offset = static_cast<size_t>(sparse.values.byteOffset);
    layout.count = static_cast<size_t>(sparse.count);
    const std::vector<T> changes = read_dense<T>(file, layout);
    const auto places = read_dense<uint32_t>(
        file, {sparse.indices.bufferView, static_cast<size_t>(sparse.indices.byteOffset),
               layout.count, 1, sparse.indices.componentType, false});
    for (size_t i = 0; i < places.size(); ++i) {
      if (places[i] >= accessor.count) throw Error("has a sparse index past its end");
      std::copy_n(&changes[i * width], width, &values[places[i] * width]);
    }
    return values;
  } catch (const Error& error) {
    throw Error(fmt::format("accessor {}: {}", index, error.what()));
  }
}

}  // namespace

std::string_view view_bytes(const tinygltf::Model& file, int view) {
  const tinygltf::BufferView& range = element(file.bufferViews, view, "buffer view");
  const std::vector<unsigned char>& data = element(file.buffers, range.buffer, "buffer").data;
  if (range.byteOffset > data.size() || range.byteLength > data.size() - range.byteOffset) {
    throw Error(fmt::format("buffer view {} reaches past the end of its buffer", view));
  }
  return {reinterpret_cast<const char*>(data.data()) + range.byteOffset, range.byteLength};
}

std::vector<float> read_floats(const tinygltf::Model& file, int accessor, size_t width) {
  return read<float>(file, accessor, width);
}

std::vector<uint32_t> read_integers(const tinygltf::Model& file, int accessor, size_t width) {
  return read<uint32_t>(file, accessor, width);
}

}  // namespace sinew::gltf
