#pragma once

#include <bit>

/// What the browser's standard library lacks.
namespace sinew {

#ifdef __cpp_lib_bit_cast
using std::bit_cast;
#else
template <class To, class From>
constexpr To bit_cast(const From& from) {
  return __builtin_bit_cast(To, from);
}
#endif

}  // namespace sinew
