#include "apps/show.hpp"

#include <algorithm>
#include <sstream>

#include <fmt/core.h>

#include "apps/clip_show.hpp"

namespace sinew::app {

std::unique_ptr<Show> open_show(const ShowOptions& options, bool repeat_cycles) {
  return open_clip_show(options, repeat_cycles);
}

PictureSize parse_size(const std::string& text, PictureSize fallback) {
  if (text.empty()) return fallback;
  constexpr int largest = 8192;
  std::istringstream stream(text);
  PictureSize size;
  char times = 0;
  stream >> size.width >> times >> size.height;
  if (stream.fail() || !stream.eof() || (times != 'x' && times != 'X') ||
      std::min(size.width, size.height) < 2 || std::max(size.width, size.height) > largest) {
    throw UsageError(fmt::format(
        "--size {}: expected WxH, such as 1280x720, with sides from 2 to {}", text, largest));
  }
  return size;
}

}  // namespace sinew::app
