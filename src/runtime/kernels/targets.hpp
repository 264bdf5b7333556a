#pragma once

// Chooses the instruction sets that Highway compiles for. Include it before any of Highway.

// The kernels need vectors of a known size, at least four floats wide. So the plain C++ target is
// the one that emulates 128 bits, which Highway avoids on GCC 12 for a fault in integer operations
// that are not used here; the tests compare it with the others bit for bit.
#define HWY_BROKEN_EMU128 0
// Only on x86 is there a choice to make as it runs, and that takes Highway's compiled library.
#if !(defined(__x86_64__) || defined(__i386__) || defined(_M_X64) || defined(_M_IX86)) || \
    defined(SINEW_HEADERS_ONLY)
#define HWY_COMPILE_ONLY_STATIC
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#else
#define HWY_COMPILE_ALL_ATTAINABLE
#define HWY_DISABLED_TARGETS (~(HWY_AVX3 | HWY_AVX2 | HWY_SSE4 | HWY_EMU128 | HWY_SCALAR))
#endif

#include <hwy/base.h>

// With a sanitizer's checks, a kernel that is inlined whole takes many minutes to compile.
#if HWY_IS_ASAN
#undef HWY_INLINE
#define HWY_INLINE inline
#endif
