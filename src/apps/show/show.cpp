#include "apps/show/show.hpp"

#include <algorithm>
#include <sstream>

#include <fmt/format.h>

#include "apps/show/clip_show.hpp"
#include "apps/show/scene_show.hpp"
#include "formats/files.hpp"
#include "runtime/measure.hpp"
#include "runtime/utf8.hpp"
#include "sinew/formats/recipe.hpp"
#include "sinew/mannequin/mannequin.hpp"

namespace sinew::app {
namespace {

bool has_mesh(const std::string& input) {
  if (is_folder(input)) {
    const std::vector<std::filesystem::path> files = list_folder(input);
    return std::any_of(files.begin(), files.end(), [](const std::filesystem::path& file) {
      return is_model_file(file) && has_mesh(utf8(file));
    });
  }
  const Result<Asset> asset = read_asset(input);
  return asset && detail::skin_shows_body(asset.value().skeleton, asset.value().model);
}

}  // namespace

bool Show::takes(std::string_view name) const {
  const std::vector<KeyBinding> bound = keys();
  return std::count(axes().begin(), axes().end(), name) > 0 ||
         std::any_of(bound.begin(), bound.end(),
                     [&](const KeyBinding& key) { return key.key == name; });
}

void draw_frame(Renderer& renderer, const Frame& frame, PictureSize size) {
  const size_t known = renderer.warnings().size();
  renderer.draw(frame, size);
  print_warnings(renderer.warnings().subspan(known));
}

std::unique_ptr<Show> open_show(const ShowOptions& options, Purpose purpose) {
  const std::vector<std::string>& files = options.inputs.files;
  if (!options.level.empty() || (files.size() == 1 && is_scene(files[0]))) {
    if (!options.clips.empty() || !options.camera.empty() || options.zoom != 1 ||
        options.skeleton) {
      throw UsageError(
          "--clip, --camera, --zoom and --skeleton are for a character; change a scene with --set");
    }
    return open_scene_show(options, purpose);
  }
  std::unique_ptr<Show> show = open_clip_show(options, purpose != Purpose::stills);
  if (!options.scene.overrides.empty() || !options.scene.input.empty() || options.scene.seed) {
    throw UsageError("--set, --input and --seed are for a scene");
  }
  return show;
}

std::vector<std::string> after_drop(std::vector<std::string> open,
                                    std::vector<std::string> dropped) {
  std::sort(dropped.begin(), dropped.end());
  const auto scene = std::find_if(dropped.begin(), dropped.end(),
                                  [](const std::string& file) { return is_scene(file); });
  if (scene != dropped.end()) return {*scene};
  const auto recipe = std::find_if(dropped.begin(), dropped.end(),
                                   [](const std::string& file) { return is_recipe(file); });
  if (recipe != dropped.end()) return {*recipe};
  // Textures and the like come along with a model, which finds them by itself.
  std::vector<std::string> models;
  std::copy_if(dropped.begin(), dropped.end(), std::back_inserter(models),
               [](const std::string& file) { return is_folder(file) || is_model_file(file); });
  if (models.empty()) models = dropped;
  const auto character = std::find_if(models.begin(), models.end(), has_mesh);
  if (character != models.end()) {
    std::rotate(models.begin(), character, character + 1);
    return models;
  }
  if (open.empty() || is_scene(open[0])) open = {std::string(mannequin_name)};
  for (const std::string& file : models) {
    if (std::find(open.begin(), open.end(), file) == open.end()) open.push_back(file);
  }
  return open;
}

std::string level_of(const ShowOptions& open) {
  const std::vector<std::string>& files = open.inputs.files;
  const bool is_playground = files.size() == 1 && is_scene(files[0]) &&
                             std::filesystem::path(files[0]).filename() == playground_name;
  return is_playground ? files[0] : open.level;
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
