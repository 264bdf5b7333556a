#pragma once

/// Marks a block of the namespace as public. The shared library exports what those blocks declare,
/// and no more. On Windows it exports only the C API, and the C++ libraries are static.
#if defined(_WIN32)
#define SINEW_EXPORT
#else
#define SINEW_EXPORT [[gnu::visibility("default")]]
#endif
