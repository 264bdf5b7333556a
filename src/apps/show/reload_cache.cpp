#include "apps/show/reload_cache.hpp"

#include <algorithm>

namespace sinew::app {

bool ReloadCache::drop_outdated() {
  bool more_than_images = false;
  std::erase_if(stamps_, [&](const auto& entry) {
    const std::filesystem::path& file = entry.first;
    if (entry.second == stamp_of(file)) return false;
    const size_t readers = std::erase_if(rest.model_files, [&](const auto& model) {
      const auto& [key, files] = model;
      return std::find(files.begin(), files.end(), file) != files.end() && models.erase(key) > 0;
    });
    const bool only_an_image = rest.images.erase(file) > 0 && readers == 0;
    more_than_images = more_than_images || !only_an_image;
    return true;
  });
  // Nothing else holds these, so no scene uses them any more.
  std::erase_if(rest.walkings,
                [](const auto& entry) { return entry.second.character.use_count() <= 1; });
  std::erase_if(rest.risers, [](const auto& entry) { return entry.first.use_count() <= 1; });
  return more_than_images;
}

void ReloadCache::depend_on(std::span<const std::filesystem::path> files) {
  for (const std::filesystem::path& file : files) {
    if (!is_scene(file) && file.extension() != ".glsl") stamps_.try_emplace(file, stamp_of(file));
  }
}

std::vector<std::filesystem::path> ReloadCache::files() const {
  std::vector<std::filesystem::path> files;
  files.reserve(stamps_.size());
  for (const auto& entry : stamps_) files.push_back(entry.first);
  return files;
}

}  // namespace sinew::app
