#pragma once

#include <cstddef>
#include <vector>

#include "sinew/export.hpp"

namespace SINEW_EXPORT sinew {

/// The host's memory functions. They may be called from any thread that calls Sinew.
struct Allocator {
  /// Returns `size` bytes at a multiple of `alignment`, which is a power of two up to 64. If it
  /// returns null, Sinew throws `std::bad_alloc`.
  void* (*allocate)(size_t size, size_t alignment, void* user) = nullptr;
  /// Takes back a block, with the size and the alignment that it was asked for with.
  void (*deallocate)(void* block, size_t size, size_t alignment, void* user) = nullptr;
  /// Is passed to both functions.
  void* user = nullptr;
};

/// From now on, the memory of playback comes from `allocator`: the keys of clips, local poses, and
/// the state of animators, actors, crowds and worlds. Standard containers that are part of the API,
/// such as a mesh's vertices, still use `operator new`, and so do the work of loading and each
/// thread's working memory.
///
/// Each block goes back to the allocator that it came from, which must outlive it. An `Allocator`
/// with no functions restores the default. Do not call this while another thread uses Sinew.
void set_allocator(const Allocator& allocator);

namespace detail {

void* allocate(size_t size, size_t alignment);
void deallocate(void* block, size_t size, size_t alignment) noexcept;

/// Lets a standard container use the host's allocator.
template <class T, size_t Alignment = alignof(std::max_align_t)>
struct HostAllocator {
  using value_type = T;
  template <class U>
  struct rebind {  // NOLINT(readability-identifier-naming): the standard's name
    using other = HostAllocator<U, Alignment>;
  };
  HostAllocator() = default;
  template <class U>
  HostAllocator(const HostAllocator<U, Alignment>& /*other*/) {}
  T* allocate(size_t count) {
    return static_cast<T*>(detail::allocate(count * sizeof(T), Alignment));
  }
  void deallocate(T* data, size_t count) { detail::deallocate(data, count * sizeof(T), Alignment); }
  bool operator==(const HostAllocator&) const = default;
};

template <class T>
using Vector = std::vector<T, HostAllocator<T>>;
/// Starts on a cache line, so that no vector load straddles two.
using AlignedFloats = std::vector<float, HostAllocator<float, 64>>;

/// Holds one value in the host's memory, so that a header need not show its type. Assigning a copy
/// allocates nothing.
template <class T>
class Boxed {
 public:
  /// It makes a copy, whose own lists then lie right after it.
  explicit Boxed(const T& value) : one_(1, value) {}
  T& operator*() { return one_.front(); }
  const T& operator*() const { return one_.front(); }
  T* operator->() { return one_.data(); }
  const T* operator->() const { return one_.data(); }

 private:
  Vector<T> one_;
};

}  // namespace detail
}  // namespace sinew
