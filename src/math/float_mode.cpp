#include "math/float_mode.hpp"

#if defined(__x86_64__) || defined(_M_X64)
#include <xmmintrin.h>
#endif

namespace sinew::detail {
namespace {

#if defined(__x86_64__) || defined(_M_X64)
/// Flush-to-zero, the rounding mode and denormals-are-zero.
constexpr uint32_t mode_bits = 0xe040;
uint32_t control() { return _mm_getcsr(); }
void set_control(uint32_t bits) { _mm_setcsr(bits); }
#elif defined(__aarch64__)
/// Flush-to-zero and the rounding mode.
constexpr uint32_t mode_bits = 0x1c00000;
uint32_t control() {
  uint64_t bits = 0;
  __asm__ volatile("mrs %0, fpcr" : "=r"(bits));
  return static_cast<uint32_t>(bits);
}
void set_control(uint32_t bits) { __asm__ volatile("msr fpcr, %0" : : "r"(uint64_t{bits})); }
#else
/// WebAssembly has only the standard mode.
constexpr uint32_t mode_bits = 0;
uint32_t control() { return 0; }
void set_control(uint32_t /*bits*/) {}
#endif

}  // namespace

uint32_t StandardFloats::take_over() {
  const uint32_t bits = control();
  if ((bits & mode_bits) != 0) set_control(bits & ~mode_bits);
  return bits & mode_bits;
}

void StandardFloats::give_back(uint32_t bits) { set_control(control() | bits); }

}  // namespace sinew::detail
