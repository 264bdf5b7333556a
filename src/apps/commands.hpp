#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "sinew/formats/recipe.hpp"
#include "sinew/scene/scene.hpp"

/// The commands of the `sinew` program. They throw `Error` for bad input and `UsageError` for flags
/// that do not go together.
namespace sinew::app {

struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Inputs {
  /// The character first, then its clips.
  std::vector<std::string> files;
  /// In percent of the character's size.
  float tolerance = 0.02F;
  /// Whether clips get the compact layout.
  bool compact = false;
  std::optional<float> unit;
  std::optional<float> fps;
  /// "linear", "dual_quaternion", or empty for what the file says.
  std::string skinning;
  /// A file that pairs joints, or empty.
  std::string map;
  /// "y", "z", or empty for a guess.
  std::string up;
  /// The name of the layout of arrays, or empty for a guess.
  std::string layout;
  /// Whether every clip is cleaned.
  bool clean = false;
  /// As in `LoadOptions`.
  bool recursive = false;
  bool skip_bad = false;
  std::vector<std::string> texture_folders;
  /// The clips as the window has edited them. If it is there, it is loaded in place of `files`.
  std::optional<Recipe> edited;
  /// A character that the page has put together. If it is there, nothing is loaded.
  std::shared_ptr<const Character> ready;
};

/// How a scene is run.
struct SceneRun {
  /// Each is "path=value".
  std::vector<std::string> overrides;
  /// A file of key events, or empty.
  std::string input;
  std::optional<uint32_t> seed;
  /// As in `SceneOptions`.
  SceneModels* models = nullptr;
  detail::SceneCache* cache = nullptr;
};

inline constexpr const char* playground_name = "playground";

/// What `view`, `play` and `render` have in common.
struct ShowOptions {
  Inputs inputs;
  SceneRun scene;
  std::vector<std::string> clips;
  std::string size;
  std::string camera;
  float zoom = 1;
  bool skeleton = false;
  /// A scene to run with the character as its node "player", or empty.
  std::string level;
  /// If given, a character's files are added to it. A scene's are in `Show::files`.
  std::vector<std::filesystem::path>* files_read = nullptr;
};

struct RenderOptions {
  ShowOptions show;
  std::string output;
  double time = 0;
  std::optional<double> seconds;
  double frame_rate = 30;
  /// "FIRST:LAST", or empty.
  std::string frames;
  int sheet = 0;
};

struct PoseOptions {
  Inputs inputs;
  std::optional<std::string> clip;
  double time = 0;
  std::vector<size_t> vertices;
  bool json = false;
};

struct SimulateOptions {
  std::string scene;
  SceneRun run;
  std::optional<double> seconds;
  std::vector<std::string> trace;
  bool json = false;
};

struct ConvertOptions {
  Inputs inputs;
  std::string output;
  std::vector<std::string> clips;
  bool in_place = false;
  /// The name of the layout of an array that is written, or empty for the usual one.
  std::string write_layout;
  bool loop = false;
  /// "FROM:TO", or empty.
  std::string trim;
  /// "hips", "root", "none", or empty.
  std::string root_motion;
  bool no_mesh = false;
  bool split = false;
};

struct BakeOptions {
  std::string scene;
  SceneRun run;
  std::optional<double> seconds;
  std::string output;
};

/// `record` is a file for the keys that are pressed, or empty.
void view(const ShowOptions& options, const std::string& record);
void render(const RenderOptions& options);
/// Returns the OpenGL driver that `render` would draw with, or why there is none.
std::string describe_driver();
/// `map` is a file to write the pairs of joints to, or empty.
void info(const Inputs& inputs, bool json, const std::string& map);
void pose(const PoseOptions& options);
void simulate(const SimulateOptions& options);
void convert(const ConvertOptions& options);
void bake(const BakeOptions& options);
/// With no inputs, the gallery.
void write_site(const ShowOptions& options, const std::string& folder);
void make_new(const std::string& folder, const std::string& scene);
void make_recipe(const std::string& file, const Inputs& inputs);

}  // namespace sinew::app
