#pragma once

/// Marks a block of the namespace as public. Built with GCC, the shared library exports what those
/// blocks declare and no more. Built with Clang, it exports the internals too. A Windows DLL
/// exports only the C API, so link the static libraries for C++.
#if defined(_WIN32)
#define SINEW_EXPORT
#else
#define SINEW_EXPORT [[gnu::visibility("default")]]
#endif

/// Marks a function of a header that does arithmetic. It is always inlined, so the linker cannot
/// hand Sinew the copy that a host compiled with other floating-point flags.
#if defined(_MSC_VER)
#define SINEW_INLINE __forceinline
#else
#define SINEW_INLINE __attribute__((always_inline)) inline
#endif

namespace sinew::detail {
struct Inside;
}
