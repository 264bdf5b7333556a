#pragma once

#include <algorithm>
#include <bit>
#include <cerrno>
#include <charconv>
#include <cstdlib>
#include <string>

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

/// `std::from_chars`, for floating point too.
template <class T>
std::from_chars_result parse_number(const char* first, const char* last, T& value) {
#ifndef __cpp_lib_to_chars
  if constexpr (std::is_floating_point_v<T>) {
    const std::string text(
        first, std::find_if(first, last, [](char c) { return c <= ' ' || c == 'x' || c == 'X'; }));
    char* end = nullptr;
    errno = 0;
    value = std::strtod(text.c_str(), &end);
    if (end == text.c_str() || text[0] == '+') return {first, std::errc::invalid_argument};
    return {first + (end - text.c_str()),
            errno == 0 ? std::errc{} : std::errc::result_out_of_range};
  } else
#endif
  {
    return std::from_chars(first, last, value);
  }
}

}  // namespace sinew
