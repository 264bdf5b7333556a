#pragma once

#include <bit>
#include <map>
#include <mutex>

#include "runtime/require.hpp"
#include "sinew.h"
#include "sinew/actor/description.hpp"

/// What the C API's functions share: all that happens between C and C++.

struct SinewCharacter {
  std::shared_ptr<const sinew::Character> character;
  /// By the name of the base; each is made for the first animator that wants it.
  mutable std::map<std::string, sinew::ActorDescription> descriptions;
  mutable std::mutex descriptions_mutex;
};

namespace sinew::c {

/// Inside a `catch`: keeps the message of what was thrown, and gives its status.
SinewStatus caught() noexcept;

template <class Work>
SinewStatus guard(Work work) noexcept try {
  work();
  return SINEW_OK;
} catch (...) {
  return caught();
}

template <class T>
T* given(T* pointer) {
  require(pointer != nullptr, "a pointer is null");
  return pointer;
}

/// The first `count` of a caller's array.
template <class T>
std::span<T> room(T* array, size_t capacity, size_t count) {
  require(capacity >= count, "the array is too small");
  return {count == 0 ? array : given(array), count};
}

inline std::span<const std::byte> bytes_of(const void* bytes, size_t size) {
  return room(static_cast<const std::byte*>(bytes), size, size);
}

inline const char* text_at(std::span<const std::string> texts, size_t index) {
  return index < texts.size() ? texts[index].c_str() : nullptr;
}

inline Vec3 from_c(SinewVec3 v) { return {v.x, v.y, v.z}; }
inline SinewVec3 to_c(Vec3 v) { return {v.x, v.y, v.z}; }
inline SinewMatrix to_c(const Affine& matrix) { return std::bit_cast<SinewMatrix>(matrix); }

inline Transform from_c(const SinewTransform& t) {
  return {from_c(t.translation),
          {t.rotation[3], t.rotation[0], t.rotation[1], t.rotation[2]},
          from_c(t.scale)};
}
inline SinewTransform to_c(const Transform& t) {
  return {
      to_c(t.translation), {t.rotation.x, t.rotation.y, t.rotation.z, t.rotation.w}, to_c(t.scale)};
}

}  // namespace sinew::c
