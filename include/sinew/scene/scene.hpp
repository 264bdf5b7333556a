#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sinew/result.hpp"
#include "sinew/runtime/material.hpp"

namespace sinew {
namespace detail {
struct SceneData;
}

/// A node of a scene, a joint of a node's model, or a member of its crowd.
struct Place {
  static constexpr size_t no_joint = SIZE_MAX;
  /// Such as "hero" or "hero/Head".
  std::string name;
  size_t node = 0;
  size_t joint = no_joint;
};

struct KeyBinding {
  /// A small letter, a digit, "up", "down", "left", "right" or "enter".
  std::string key;
  /// What it does, for a person. May be empty.
  std::string label;
};

/// A loaded scene file. Immutable; copies share their data. A `World` runs it.
class Scene {
 public:
  explicit Scene(std::shared_ptr<const detail::SceneData> data) : data_(std::move(data)) {}

  /// Its file, as messages name it.
  const std::string& name() const;
  /// Seconds; 0 for one that has no end.
  double duration() const;
  /// Ticks a second.
  double tick_rate() const;

  /// The node or joint of that name or, for "NAME/*", all joints and nodes whose names start with
  /// "NAME/". It searches: call it once, not every tick.
  Result<std::vector<Place>> find(std::string_view name) const;

  /// Those of `[values]`, in the file's order.
  std::span<const std::string> value_names() const;
  /// What one of those starts as, if it is a constant, which can be changed as the scene runs.
  std::optional<double> value_start(size_t index) const;
  std::span<const KeyBinding> keys() const;
  /// Whether it puts their labels on the screen itself.
  bool shows_keys() const;
  std::span<const std::shared_ptr<const Shader>> shaders() const;
  std::span<const std::string> warnings() const;

  const detail::SceneData& data() const { return *data_; }

 private:
  std::shared_ptr<const detail::SceneData> data_;
};

struct Character;
/// By what a scene's file says of each: its file, its clips and its options.
using SceneModels = std::map<std::string, std::shared_ptr<const Character>>;

struct SceneOptions {
  /// Each is "path=value", such as "nodes.ball.translate.1=5", and changes the file as it is read.
  std::vector<std::string> overrides;
  /// If not null, gets every file that loading tried to read, even when it fails: what to watch.
  std::vector<std::filesystem::path>* files_read = nullptr;
  /// If not null, the models that it has are not read again, and the others are added to it.
  SceneModels* models = nullptr;
};

/// Whether `input` is a .toml file, a folder with a scene.toml, or the name of a built-in scene.
bool is_scene(const std::filesystem::path& input);

/// Loads any of those. docs/scenes.md describes the file.
Result<Scene> load_scene(const std::filesystem::path& input, const SceneOptions& options = {});

}  // namespace sinew
