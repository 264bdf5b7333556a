#pragma once

#include <filesystem>
#include <string>
#include <string_view>

/// All of Sinew's text is UTF-8, whatever the platform's own encoding of paths.
namespace sinew {

inline std::string utf8(const std::filesystem::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

/// Works as `utf8` does, but always writes forward slashes.
inline std::string generic_utf8(const std::filesystem::path& path) {
  const std::u8string text = path.generic_u8string();
  return {text.begin(), text.end()};
}

inline std::filesystem::path to_path(std::string_view text) {
  return std::u8string(text.begin(), text.end());
}

}  // namespace sinew
