#pragma once

#include "runtime/clip_data.hpp"
#include "runtime/inside.hpp"
#include "sinew/runtime/cached.hpp"

/// What has been worked out from a clip, and is kept with it and its copies.
namespace sinew::detail {

/// Returns what a clip has under a key, or null. If it has nothing there, it takes `offer`.
template <class T>
std::shared_ptr<const T> derived(const Clip& clip, uint64_t key,
                                 std::shared_ptr<const T> offer = nullptr) {
  const std::lock_guard lock(mutex_for(&data_of(clip)));
  for (const auto& [known, value] : data_of(clip).derived) {
    if (known == key) return std::static_pointer_cast<const T>(value);
  }
  if (offer) data_of(clip).derived.emplace_back(key, offer);
  return offer;
}

inline void forget_derived(const Clip& clip, uint64_t key) {
  const std::lock_guard lock(mutex_for(&data_of(clip)));
  std::erase_if(data_of(clip).derived, [&](const auto& entry) { return entry.first == key; });
}

}  // namespace sinew::detail
