#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include <fmt/format.h>
#include <tiny_gltf.h>

#include "sinew/math/vector.hpp"
#include "sinew/result.hpp"

/// Checked access to what tinygltf parsed: it trusts a file's indices and ranges, and we must not.
namespace sinew::gltf {

/// `list[index]`, or an error that calls the missing thing `kind`.
template <class T>
const T& element(const std::vector<T>& list, int index, std::string_view kind) {
  if (index < 0 || static_cast<size_t>(index) >= list.size()) {
    throw Error(fmt::format("refers to {} {}, but has only {}", kind, index, list.size()));
  }
  return list[static_cast<size_t>(index)];
}

std::string_view view_bytes(const tinygltf::Model& file, int view);

/// An accessor's elements of `width` numbers each, one after another: dense or sparse, of any
/// component type, normalized if it says so. All are finite.
std::vector<float> read_floats(const tinygltf::Model& file, int accessor, size_t width);
std::vector<uint32_t> read_integers(const tinygltf::Model& file, int accessor, size_t width);

/// The same, as `float`, `Vec2`, `Vec3`, `Vec4` or `Quat`.
template <class T>
std::vector<T> read_values(const tinygltf::Model& file, int accessor) {
  constexpr size_t width = sizeof(T) / sizeof(float);
  const std::vector<float> numbers = read_floats(file, accessor, width);
  std::vector<T> values;
  values.reserve(numbers.size() / width);
  for (size_t i = 0; i < numbers.size(); i += width) {
    const float* const n = &numbers[i];
    if constexpr (std::is_same_v<T, Quat>) {
      values.emplace_back(n[3], n[0], n[1], n[2]);
    } else if constexpr (width == 1) {
      values.push_back(*n);
    } else {
      T& value = values.emplace_back();
      for (int c = 0; c < T::length(); ++c) value[c] = n[c];
    }
  }
  return values;
}

}  // namespace sinew::gltf
