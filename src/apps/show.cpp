#include "apps/show.hpp"

#include <algorithm>
#include <sstream>

#include <fmt/core.h>

#include "apps/clip_show.hpp"
#include "apps/scene_show.hpp"
#include "sinew/scene/scene.hpp"

namespace sinew::app {

std::unique_ptr<Show> open_show(const ShowOptions& options, bool repeat_cycles) {
  const std::vector<std::string>& files = options.inputs.files;
  if (files.size() == 1 && is_scene(files[0])) {
    if (!options.clips.empty() || !options.camera.empty() || options.zoom != 1 ||
        options.skeleton) {
      throw UsageError(
          "--clip, --camera, --zoom and --skeleton are for a character; change a scene with --set");
    }
    return open_scene_show(files[0], options.scene);
  }
  std::unique_ptr<Show> show = open_clip_show(options, repeat_cycles);
  if (!options.scene.overrides.empty() || !options.scene.input.empty() || options.scene.seed) {
    throw UsageError("--set, --input and --seed are for a scene");
  }
  return show;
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
