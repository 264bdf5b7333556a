#pragma once

#include <filesystem>
#include <map>

#include "formats/toml/field.hpp"
#include "runtime/utf8.hpp"
#include "scene/data.hpp"
#include "scene/file/scene_cache.hpp"
#include "sinew/formats/load.hpp"

namespace sinew::detail {

/// The files of one scene, on the disk or built in, each read once. Paths are relative to the scene
/// file. A fault is reported at the field that names the file.
class Resources {
 public:
  Resources(const std::filesystem::path& input, const SceneOptions& options);

  /// What messages call the scene file.
  std::string name() const { return utf8(file_); }
  std::string scene_text();

  std::shared_ptr<const Image> image(const Field& path);
  std::shared_ptr<const Shader> shader(const Field& path);
  std::shared_ptr<const Character> character(const Field& path, const std::vector<Field>& clips,
                                             const Field& map, LoadOptions options);

  SceneCache& cache() { return cache_; }
  const LocomotionWork& work() const { return work_; }

  /// Hands over the shaders and the models' warnings.
  void finish(SceneData& scene) const;

 private:
  std::filesystem::path locate(const Field& path) const;
  void note(const std::filesystem::path& file) const;
  std::string read(const std::filesystem::path& file, bool text);

  std::filesystem::path file_;
  bool built_in_ = false;
  std::vector<std::filesystem::path>* files_read_;
  std::map<std::filesystem::path, std::shared_ptr<const Shader>> shaders_;
  SceneModels characters_;
  SceneModels* known_;
  SceneCache own_cache_;
  SceneCache& cache_;
  LocomotionWork work_;
};

}  // namespace sinew::detail
