#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sinew/locomotion/description.hpp"
#include "sinew/result.hpp"
#include "sinew/runtime/material.hpp"

namespace sinew::detail {
struct SceneCache;
struct SceneData;
}  // namespace sinew::detail

namespace SINEW_EXPORT sinew {
class ActorDescription;
class Repertoire;
struct Character;

/// Identifies a node of a scene, a joint of a node's model, or a member of its crowd.
struct Place {
  static constexpr size_t no_joint = SIZE_MAX;
  /// Its full name, such as "hero" or "hero/Head".
  std::string name;
  size_t node = 0;
  /// The index of the joint, or of the crowd's member.
  size_t joint = no_joint;
};

/// A key that a scene responds to.
struct KeyBinding {
  /// Its name, such as "j", "space", "key_w", "mouse_left" or "pad_a". docs/input.md lists them.
  std::string key;
  /// Tells a player what the key does. It may be empty.
  std::string label;
};

/// Describes one node of a scene. What it points to lives as long as the scene.
struct NodeInfo {
  std::string_view name;
  /// The index of its parent node, or -1.
  int parent = -1;
  /// Its model, or null if it has none or is a crowd.
  const ActorDescription* actor = nullptr;
  /// The moves of its model or of its crowd, or null.
  const Repertoire* repertoire = nullptr;
  size_t crowd_size = 0;
};

/// A loaded scene file, which a `World` runs. It is immutable, and copies share their data.
class Scene {
 public:
  explicit Scene(std::shared_ptr<const detail::SceneData> data) : data_(std::move(data)) {}

  /// Returns the name of its file, as messages give it.
  const std::string& name() const;
  /// Returns its length in seconds, or 0 if it has no end.
  double duration() const;
  /// Returns how many ticks it takes a second.
  double tick_rate() const;
  /// Returns the first tick that is not before a time in seconds.
  uint64_t tick_at(double time) const;

  /// Returns the node or joint of that name or, for "NAME/*", all joints and nodes whose names
  /// start with "NAME/". It searches, so call it once and not every tick.
  Result<std::vector<Place>> find(std::string_view name) const;

  /// List the nodes, with groups and repeats written out.
  size_t node_count() const;
  NodeInfo node(size_t index) const;
  /// Returns the names of a node's components, such as "model", "body" and "light".
  std::vector<std::string_view> components(size_t node) const;
  /// Returns the nodes that have a model and are not crowds.
  std::vector<Place> actors() const;
  /// Returns the name of every event that the scene can raise.
  std::span<const std::string> event_names() const;

  /// Returns the names in `[values]`, in the file's order.
  std::span<const std::string> value_names() const;
  /// Returns what a value starts as, if it is a constant. Only those can be set as the scene runs.
  std::optional<double> value_start(size_t index) const;
  std::span<const KeyBinding> keys() const;
  /// Returns the names of the sticks, triggers and mouse movements that it responds to.
  std::span<const std::string> axes() const;
  /// Returns whether the scene puts its keys' labels on the screen itself.
  bool shows_keys() const;
  /// Returns its materials' shaders, so that a renderer can compile them before the first frame.
  std::span<const std::shared_ptr<const Shader>> shaders() const;
  /// Returns what loading its models guessed, doubted or dropped.
  std::span<const std::string> warnings() const;

 private:
  friend struct detail::Inside;
  std::shared_ptr<const detail::SceneData> data_;
};

/// A cache of loaded models. The key is what a scene's file says of each: its file, its clips and
/// its options.
using SceneModels = std::map<std::string, std::shared_ptr<const Character>>;

/// The options for `load_scene`.
struct SceneOptions {
  /// Each is "path=value", such as "nodes.ball.translate.1=5", and changes the file as it is read.
  std::vector<std::string> overrides;
  /// If this is not null, it gets every file that loading tried to read, even when it fails. Those
  /// are the files to watch for a reload.
  std::vector<std::filesystem::path>* files_read = nullptr;
  /// If this is not null, the models that it has are not read again, and the others are added to
  /// it.
  SceneModels* models = nullptr;
  /// For Sinew's own use, in reloading.
  detail::SceneCache* cache = nullptr;
  /// The threads on which takes are measured for motion matching, and who is told of the progress.
  LocomotionWork work;
};

/// Returns whether `input` is a .toml file, a folder with a scene.toml, or a built-in scene's name.
bool is_scene(const std::filesystem::path& input);

/// Loads anything that `is_scene` accepts. docs/scenes.md describes the file.
Result<Scene> load_scene(const std::filesystem::path& input, const SceneOptions& options = {});

}  // namespace sinew
