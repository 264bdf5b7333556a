// `sinew web`: the page and the engine, with what they are to play. Models go in cooked, so a site
// holds no source file of theirs.

#include "apps/inputs.hpp"
#include "apps/interrupt.hpp"
#include "apps/json.hpp"
#include "apps/platform.hpp"
#include "formats/files.hpp"
#include "formats/outputs.hpp"
#include "runtime/utf8.hpp"
#include "sinew/formats/save.hpp"
#include "sinew/mannequin/mannequin.hpp"
#include "sinew/mannequin/playable.hpp"

namespace sinew::app {
namespace {

namespace fs = std::filesystem;

/// In a build folder, or where it is installed.
fs::path find_page() {
  std::error_code fault;
  const fs::path folder = program_folder();
  for (const fs::path& page : {folder / "page", folder.parent_path() / "share/sinew/page"}) {
    if (fs::exists(page / "engine.wasm", fault)) return page;
  }
  throw Error("the browser build is missing: \"./run web\" makes it");
}

class Site {
 public:
  explicit Site(const ShowOptions& options) {
    const std::vector<std::string>& inputs = options.inputs.files;
    if (!options.level.empty() && (inputs.empty() || is_scene(to_path(inputs[0]))))
      throw UsageError("--play is for a character");
    if (inputs.size() == 1 && is_scene(to_path(inputs[0]))) {
      add_scene(inputs[0], options.scene);
    } else if (!options.scene.overrides.empty() || !options.scene.input.empty() ||
               options.scene.seed) {
      throw UsageError("--set, --input and --seed are for a scene");
    } else if (!inputs.empty()) {
      const Character character = load(options.inputs, &read_);
      index_["title"] = utf8(to_path(character.name).stem());
      index_["open"]["files"] = {add_file(
          "/site/" + utf8(to_path(character.name).stem()) + ".sinew", to_cooked(character, true))};
      if (!options.level.empty()) {
        // One that cannot walk is refused now, and not on the page.
        make_playable(character).value();
        index_["open"]["play"] = true;
      }
    }
    for (const fs::path& file : list_folder(find_page()))
      contents_[utf8(file.filename())] = read_file(file);
    contents_["site.json"] = to_text(index_) + '\n';
  }

  void write(const fs::path& folder) const {
    defer_interrupts();
    Outputs outputs(read_, folder);
    for (const auto& [name, bytes] : contents_) outputs.add(folder / to_path(name), bytes);
    check_interrupt();
    outputs.commit(Outputs::Earlier::remove);
    fmt::print("{}\n", utf8(folder / "index.html"));
  }

 private:
  /// `path` is where the engine is to find it. Its address is a number, which any server can serve.
  std::string add_file(const std::string& path, std::string bytes) {
    const std::string address = fmt::format("data/{}.bin", index_["files"].size());
    index_["files"].push_back({{"path", path}, {"url", address}, {"bytes", bytes.size()}});
    contents_[address] = std::move(bytes);
    return path;
  }

  void add_scene(const std::string& input, SceneRun run) {
    SceneModels models;
    run.models = &models;
    const fs::path file =
        to_path(start_run(open_scene(input, run, &read_), run, &read_).world.scene().name());
    for (const auto& [key, character] : models) {
      if (key != mannequin_name)
        index_["models"].push_back(
            {{"key", key},
             {"file", add_file(fmt::format("/models/{}", index_["models"].size()),
                               to_cooked(*character, true))}});
    }
    // With its models known, it reads only itself, its pictures and its shaders.
    std::vector<fs::path> own;
    load_scene(to_path(input), {run.overrides, &own, &models}).value();
    for (const fs::path& part : own) {
      const std::string folder = file.has_parent_path() ? utf8(file.parent_path()) + '/' : "";
      const std::string relative =
          utf8(part).substr(utf8(part).starts_with(folder) ? folder.size() : 0);
      add_file(utf8((fs::path("/site") / to_path(relative)).lexically_normal()), read_file(part));
    }
    index_["title"] =
        utf8((file.filename() == "scene.toml" ? fs::absolute(file).lexically_normal().parent_path()
                                              : file)
                 .stem());
    index_["open"] = {
        {"files", {utf8(own.empty() ? "/built-in" / file : "/site" / file.filename())}},
        {"overrides", run.overrides},
        {"seed", run.seed.value_or(0)}};
    if (!run.input.empty())
      index_["open"]["input"] = add_file("/input.txt", read_file(to_path(run.input)));
  }

  Json index_{{"files", Json::array()}, {"models", Json::array()}};
  std::map<std::string, std::string> contents_;
  std::vector<fs::path> read_;
};

}  // namespace

void write_site(const ShowOptions& options, const std::string& folder) {
  Site(options).write(to_path(folder));
}

}  // namespace sinew::app
