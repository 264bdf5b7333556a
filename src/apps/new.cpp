#include <deque>

#include <fmt/core.h>

#include "apps/commands.hpp"
#include "apps/interrupt.hpp"
#include "apps/output_file.hpp"
#include "runtime/suggest.hpp"
#include "scene/built_in.hpp"
#include "sinew/scene/scene.hpp"

namespace sinew::app {

void make_new(const std::string& folder, const std::string& scene) {
  namespace fs = std::filesystem;
  std::vector<BuiltInFile> wanted;
  std::vector<std::string_view> scenes;
  std::error_code ignored;
  for (const BuiltInFile& file : built_in_files()) {
    scenes.push_back(file.scene);
    if (file.scene != scene) continue;
    const fs::path path = fs::path(folder) / file.path;
    if (fs::exists(path, ignored))
      throw Error(path.string() + ": is already there, and was left as it is");
    wanted.push_back(file);
  }
  if (wanted.empty())
    throw Error(fmt::format("no built-in scene \"{}\"{}", scene, detail::suggest(scene, scenes)));

  defer_interrupts();
  std::deque<OutputFile> outputs;
  for (const BuiltInFile& file : wanted) {
    const fs::path path = fs::path(folder) / file.path;
    // If this fails, so does the file, with the cause.
    fs::create_directories(path.parent_path(), ignored);
    outputs.emplace_back(path).write(file.bytes);
  }
  check_interrupt();
  for (OutputFile& output : outputs) output.commit();
  fmt::print("{}\n", (fs::path(folder) / "scene.toml").string());
}

}  // namespace sinew::app
