#pragma once

#include <atomic>
#include <mutex>
#include <utility>

#include "sinew/export.hpp"

namespace sinew::detail {

/// Returns the mutex that guards an object. Many objects share each, so never hold two.
SINEW_EXPORT std::mutex& mutex_for(const void* object);

/// A value that is worked out when it is first read. Several threads may read or copy it at once.
template <class T>
class Cached {
 public:
  Cached() = default;
  /// `room` is only memory to fill.
  explicit Cached(T room) : value_(std::move(room)) {}
  Cached(const Cached& other) { *this = other; }
  Cached(Cached&& other) noexcept : fresh_(other.fresh()), value_(std::move(other.value_)) {}
  ~Cached() = default;

  Cached& operator=(const Cached& other) {
    if (this == &other) return *this;
    const std::lock_guard lock(mutex_for(&other));
    value_ = other.value_;
    fresh_ = other.fresh();
    return *this;
  }
  Cached& operator=(Cached&& other) noexcept {
    value_ = std::move(other.value_);
    fresh_ = other.fresh();
    return *this;
  }

  bool fresh() const { return fresh_.load(std::memory_order_acquire); }
  void invalidate() { fresh_.store(false, std::memory_order_relaxed); }

  /// Returns the value, after calling `fill` on it if it is not fresh. `fill` must not read or copy
  /// another `Cached`.
  template <class Fill>
  const T& get(Fill fill) const {
    if (fresh()) return value_;
    const std::lock_guard lock(mutex_for(this));
    if (!fresh()) fill(value_);
    fresh_.store(true, std::memory_order_release);
    return value_;
  }

  /// Returns the value as it is, which is only good for finding where its memory lies.
  const T& stale() const { return value_; }

  /// Returns the value, for the caller to bring up to date.
  T& overwrite() {
    fresh_.store(true, std::memory_order_relaxed);
    return value_;
  }

 private:
  mutable std::atomic<bool> fresh_ = false;
  mutable T value_;
};

}  // namespace sinew::detail
