#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <optional>
#include <variant>

#include "runtime/fields.hpp"
#include "sinew/math/vector.hpp"

/// Writes and reads plain state, one number at a time.
namespace sinew::detail {

struct PlainWriter {
  static constexpr bool reads = false;
  std::byte* at = nullptr;

  template <class Number>
  void number(const Number& value) {
    std::memcpy(at, &value, sizeof value);
    at += sizeof value;
  }
};

struct PlainReader {
  static constexpr bool reads = true;
  const std::byte* at = nullptr;
  const std::byte* end = nullptr;
  /// False once it has run out of bytes, or met a value that cannot be.
  bool sound = true;

  template <class Number>
  void number(Number& value) {
    if (static_cast<size_t>(end - at) < sizeof value) {
      sound = false;
      return;
    }
    std::memcpy(&value, at, sizeof value);
    at += sizeof value;
  }
};

/// Goes through a value that is stored as another type.
template <class Stored, class Io, class T>
void walk_as(Io& io, T& value) {
  auto stored = static_cast<Stored>(value);
  io.number(stored);
  if constexpr (Io::reads) {
    value = static_cast<T>(stored);
    io.sound = io.sound && static_cast<Stored>(value) == stored;
  }
}

template <class Io, class T>
inline void walk(Io& io, T& value) {
  if constexpr (std::is_same_v<T, bool>) {
    walk_as<uint8_t>(io, value);
  } else if constexpr (std::is_same_v<T, size_t>) {
    walk_as<uint64_t>(io, value);
  } else if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
    io.number(value);
  } else if constexpr (std::is_same_v<T, Quat>) {
    for (float* component : {&value.x, &value.y, &value.z, &value.w}) io.number(*component);
  } else if constexpr (requires { T::length(); }) {
    static_assert(sizeof(T) == T::length() * sizeof value.x, "a vector must have no padding");
    io.number(value);
  } else if constexpr (requires { value.fill(value[0]); }) {
    for (auto& item : value) walk(io, item);
  } else if constexpr (requires { value.has_value(); }) {
    bool present = value.has_value();
    walk(io, present);
    if constexpr (Io::reads) value = present ? T{typename T::value_type{}} : T{};
    if (value) walk(io, *value);
  } else if constexpr (requires { value.valueless_by_exception(); }) {
    std::visit([&](auto& alternative) { walk(io, alternative); }, value);
  } else {
    visit_fields(value, [&](auto&... fields) { (walk(io, fields), ...); });
  }
}

}  // namespace sinew::detail
