#include <fmt/format.h>

#include "apps/inputs.hpp"
#include "apps/interrupt.hpp"
#include "formats/outputs.hpp"
#include "runtime/suggest.hpp"
#include "runtime/text.hpp"
#include "runtime/utf8.hpp"
#include "scene/built_in.hpp"
#include "sinew/formats/recipe.hpp"

namespace sinew::app {

void make_new(const std::string& folder, const std::string& scene) {
  namespace fs = std::filesystem;
  std::vector<BuiltInFile> wanted;
  std::vector<std::string_view> scenes;
  std::error_code ignored;
  for (const BuiltInFile& file : built_in_files()) {
    scenes.push_back(file.scene);
    if (file.scene != scene) continue;
    const fs::path path = to_path(folder) / to_path(file.path);
    if (fs::exists(path, ignored))
      throw Error(utf8(path) + ": is already there, and was left as it is");
    wanted.push_back(file);
  }
  if (wanted.empty())
    throw Error(fmt::format("no built-in scene \"{}\"{}", scene, detail::suggest(scene, scenes)));

  defer_interrupts();
  NewFolders folders;
  Outputs outputs({});
  for (const BuiltInFile& file : wanted) {
    const fs::path path = to_path(folder) / to_path(file.path);
    folders.make(path.parent_path());
    outputs.add(path, file.bytes);
  }
  check_interrupt();
  outputs.commit();
  fmt::print("{}\n", utf8(to_path(folder) / "scene.toml"));
}

void make_recipe(const std::string& file, const Inputs& inputs) {
  if (!lower_case(file).ends_with(".toml"))
    throw UsageError(file + ": a recipe's name must end in .toml");
  if (is_recipe(to_path(inputs.files[0]))) throw Error(inputs.files[0] + ": is a recipe already");
  std::error_code ignored;
  if (std::filesystem::exists(to_path(file), ignored))
    throw Error(file + ": is already there, and was left as it is");
  const LoadOptions options = load_options(inputs, nullptr);
  const std::string text =
      to_recipe(load_for_export(inputs, options), to_path(file), options.texture_folders);
  defer_interrupts();
  OutputFile output(to_path(file));
  output.write(text);
  check_interrupt();
  output.commit();
  fmt::print("{}\n", file);
}

}  // namespace sinew::app
