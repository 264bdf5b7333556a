#include "scene/file/resources.hpp"

#include <fmt/format.h>

#include "formats/files.hpp"
#include "formats/images.hpp"
#include "runtime/suggest.hpp"
#include "runtime/text.hpp"
#include "runtime/utf8.hpp"
#include "scene/built_in.hpp"
#include "sinew/formats/recipe.hpp"
#include "sinew/mannequin/mannequin.hpp"

namespace sinew {

namespace fs = std::filesystem;

namespace {

constexpr std::u8string_view main_file = u8"scene.toml";

bool holds_scene(const fs::path& folder) {
  std::error_code fault;
  return fs::is_regular_file(folder / main_file, fault);
}

/// A file or a scene's folder of the same name comes first.
bool is_built_in(const fs::path& input) {
  std::error_code fault;
  return !fs::is_regular_file(input, fault) && !holds_scene(input) &&
         std::any_of(built_in_files().begin(), built_in_files().end(),
                     [&](const BuiltInFile& file) { return utf8(input) == file.scene; });
}

}  // namespace

bool is_scene(const fs::path& input) {
  return (extension_of(input) == ".toml" && !is_recipe(input)) || holds_scene(input) ||
         is_built_in(input);
}

namespace detail {

Resources::Resources(const fs::path& input, const SceneOptions& options)
    : file_(input),
      built_in_(is_built_in(input)),
      files_read_(options.files_read),
      known_(options.models),
      cache_(options.cache != nullptr ? *options.cache : own_cache_),
      work_(options.work) {
  if (built_in_ || holds_scene(input)) file_ /= main_file;
}

void Resources::note(const fs::path& file) const {
  if (files_read_ != nullptr && !built_in_) files_read_->push_back(file);
}

std::string Resources::read(const fs::path& file, bool text) {
  note(file);
  if (!built_in_) return text ? read_text(file) : read_file(file);
  for (const BuiltInFile& candidate : built_in_files()) {
    if (to_path(candidate.scene) / to_path(candidate.path) == file.lexically_normal())
      return std::string(candidate.bytes);
  }
  throw Error("no such file in a built-in scene; \"sinew new\" makes a copy that can have more");
}

std::string Resources::scene_text() try { return read(file_, true); } catch (const Error& error) {
  Names scenes;
  for (const BuiltInFile& file : built_in_files()) scenes.push_back(file.scene);
  throw Error(fmt::format("{}: {}{}", name(), error.what(),
                          file_.has_extension() ? "" : suggest(name(), scenes)));
}

fs::path Resources::locate(const Field& path) const {
  return file_.parent_path() / to_path(path.path());
}

std::shared_ptr<const Image> Resources::image(const Field& path) {
  const fs::path file = locate(path);
  std::shared_ptr<const Image>& image = cache_.images[file];
  try {
    if (!image) image = std::make_shared<Image>(decode_image(read(file, false)));
  } catch (const Error& error) {
    path.fail(fmt::format("{}: {}", utf8(file), error.what()));
  }
  return image;
}

std::shared_ptr<const Shader> Resources::shader(const Field& path) {
  const fs::path file = locate(path);
  try {
    if (!shaders_[file])
      shaders_[file] = std::make_shared<Shader>(Shader{utf8(file), read(file, true)});
    // So that no other kind of file finds its way into a site.
    if (shaders_[file]->source.find("surface") == std::string::npos)
      throw Error("is not a shader: it defines no surface()");
  } catch (const Error& error) {
    path.fail(fmt::format("{}: {}", utf8(file), error.what()));
  }
  return shaders_[file];
}

std::shared_ptr<const Character> Resources::character(const Field& path,
                                                      const std::vector<Field>& clips,
                                                      const Field& map, LoadOptions options) {
  const auto model = [&](const Field& name) {
    if (name.text() == mannequin_name) return to_path(mannequin_name);
    // A built-in scene has no folder, so a model that is set in it is found as a command's would
    // be.
    return built_in_ ? to_path(name.path()) : locate(name);
  };
  std::vector<fs::path> files{model(path)};
  for (const Field& clip : clips) files.push_back(model(clip));
  const fs::path map_file = map ? model(map) : "";
  std::string key = path.text();
  for (const Field& clip : clips) key += '\n' + clip.text();
  if (map || options.unit || options.fps || options.compile.skinning) {
    key += fmt::format("\n{} {} {} {}", options.unit.value_or(0), options.fps.value_or(0),
                       options.compile.skinning ? static_cast<int>(*options.compile.skinning) : -1,
                       map ? map.text() : "");
  }
  if (options.up) key += *options.up == UpAxis::y ? "\nY up" : "\nZ up";
  for (fs::path& folder : options.texture_folders) {
    key += "\ntextures " + generic_utf8(folder);
    if (!built_in_) folder = file_.parent_path() / folder;
  }
  std::shared_ptr<const Character>& character = characters_[key];
  if (known_ != nullptr && known_->contains(key)) character = known_->at(key);
  if (character) return character;
  const size_t read_before = files_read_ != nullptr ? files_read_->size() : 0;
  for (const fs::path& file : files) note(file);
  options.files_read = built_in_ ? nullptr : files_read_;
  if (map) {
    note(map_file);
    Result<std::vector<JointPair>> pairs = read_joint_map(map_file);
    if (!pairs) map.fail(pairs.error().what());
    options.compile.map = std::move(pairs).value();
  }
  Result<Character> loaded = load_character(files[0], {files.begin() + 1, files.end()}, options);
  if (!loaded) path.fail(loaded.error().what());
  character = std::make_shared<Character>(std::move(loaded).value());
  if (known_ != nullptr) (*known_)[key] = character;
  if (files_read_ != nullptr)
    cache_.model_files[key].assign(files_read_->begin() + static_cast<ptrdiff_t>(read_before),
                                   files_read_->end());
  return character;
}

void Resources::finish(SceneData& scene) const {
  for (const auto& entry : shaders_) scene.shaders.push_back(entry.second);
  for (const auto& entry : characters_) {
    scene.warnings.insert(scene.warnings.end(), entry.second->warnings.begin(),
                          entry.second->warnings.end());
  }
}

}  // namespace detail
}  // namespace sinew
