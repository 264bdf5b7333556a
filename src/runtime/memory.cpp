#include "sinew/runtime/memory.hpp"

#include <algorithm>
#include <cstring>
#include <new>

#include "runtime/require.hpp"
#include "runtime/scratch.hpp"

namespace sinew {
namespace {

constexpr Allocator default_allocator{
    [](size_t size, size_t alignment, void* /*user*/) {
      return ::operator new(size, std::align_val_t{alignment});
    },
    [](void* block, size_t /*size*/, size_t alignment, void* /*user*/) {
      ::operator delete(block, std::align_val_t{alignment});
    }};

Allocator current_allocator = default_allocator;

/// How many `DefaultAllocation`s are alive.
thread_local int default_scopes = 0;

/// Follows each block, so that it can go back to where it came from.
struct Owner {
  decltype(Allocator::deallocate) deallocate;
  void* user;
};

}  // namespace

void set_allocator(const Allocator& allocator) {
  require((allocator.allocate == nullptr) == (allocator.deallocate == nullptr),
          "an allocator needs both of its functions");
  current_allocator = allocator.allocate != nullptr ? allocator : default_allocator;
}

detail::DefaultAllocation::DefaultAllocation() { ++default_scopes; }

detail::DefaultAllocation::~DefaultAllocation() { --default_scopes; }

void* detail::allocate(size_t size, size_t alignment) {
  const Allocator& allocator = default_scopes > 0 ? default_allocator : current_allocator;
  void* const block = allocator.allocate(size + sizeof(Owner), alignment, allocator.user);
  if (block == nullptr) throw std::bad_alloc();
  const Owner owner{allocator.deallocate, allocator.user};
  std::memcpy(static_cast<std::byte*>(block) + size, &owner, sizeof owner);
  return block;
}

void detail::deallocate(void* block, size_t size, size_t alignment) noexcept {
  Owner owner{};
  std::memcpy(&owner, static_cast<std::byte*>(block) + size, sizeof owner);
  owner.deallocate(block, size + sizeof owner, alignment, owner.user);
}

}  // namespace sinew
