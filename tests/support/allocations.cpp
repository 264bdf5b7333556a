#include "support/allocations.hpp"

#include <atomic>
#include <cstdlib>
#include <new>

namespace {

std::atomic<size_t> count = 0;

void* allocate(size_t size, size_t alignment) {
  ++count;
  void* const memory = std::aligned_alloc(alignment, (size / alignment + 1) * alignment);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

}  // namespace

size_t sinew::test::allocation_count() { return count; }

sinew::Allocator sinew::test::counting_allocator(size_t& held) {
  return {[](size_t size, size_t alignment, void* user) {
            *static_cast<size_t*>(user) += size;
            return allocate(size, alignment);
          },
          [](void* block, size_t size, size_t /*alignment*/, void* user) {
            *static_cast<size_t*>(user) -= size;
            std::free(block);
          },
          &held};
}

// The array forms call these.
void* operator new(size_t size) { return allocate(size, alignof(std::max_align_t)); }
void* operator new(size_t size, std::align_val_t alignment) {
  return allocate(size, static_cast<size_t>(alignment));
}
void* operator new(size_t size, const std::nothrow_t& /*tag*/) noexcept {
  ++count;
  return std::malloc(size + 1);
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, size_t /*size*/) noexcept { std::free(memory); }
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept { std::free(memory); }
void operator delete(void* memory, size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
  std::free(memory);
}
