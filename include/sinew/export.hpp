#pragma once

/// Marks a block of the namespace as public. Built with GCC, the shared library exports what those
/// blocks declare and no more. Built with Clang, it exports the internals too. A Windows DLL
/// exports only the C API, so link the static libraries for C++.
#if defined(_WIN32)
#define SINEW_EXPORT
#else
#define SINEW_EXPORT [[gnu::visibility("default")]]
#endif

namespace sinew::detail {
struct Inside;
}
