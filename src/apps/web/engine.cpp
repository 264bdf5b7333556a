// The engine's side of a web page. web/src/core.ts is the other: it puts files in place, makes
// the WebGL context current, and sends requests as JSON.

#include <fstream>

#include "apps/inputs.hpp"
#include "apps/json.hpp"
#include "apps/show/history.hpp"
#include "apps/show/transport.hpp"
#include "apps/web/live_library.hpp"
#include "apps/web/workshop.hpp"
#include "runtime/text.hpp"
#include "runtime/utf8.hpp"
#include "scene/built_in.hpp"
#include "sinew/formats/load.hpp"
#include "sinew/formats/save.hpp"

namespace sinew::app {
namespace {

namespace fs = std::filesystem;

class Engine {
 public:
  Json answer(const Json& request) {
    const std::string what = request.at("do");
    if (what == "built_in") return unpack_scenes();
    if (what == "library") return work_on_library(request);
    if (what == "models") add_models(request.at("models"));
    if (what == "forget_models") models_.clear();
    if (what == "context") set_context(request.at("live"));
    if (what == "open") open(request);
    if (what == "drop") drop(request.at("files"), request.at("models"), request.at("alone"));
    if (what == "walk" && show_ && has_character())
      open({{"files", options_.inputs.files}, {"play", request.at("on")}}, options_.inputs.ready);
    if (what == "assemble")
      open({{"files", Json::array({"your character"})}, {"play", request.at("walk")}},
           shelf_.assemble(request));
    if (!show_) return Json::object();
    Show& show = *show_;
    if (what == "reload") show.reload(renderer_.get());
    if (what == "frame")
      return frame(request.at("seconds"), {request.at("width"), request.at("height")});
    if (what == "key")
      transport_.pick(show,
                      [&] { show.key(request.at("key").get<std::string>(), request.at("down")); });
    if (what == "axis") show.axis(request.at("axis").get<std::string>(), request.at("value"));
    if (what == "orbit")
      show.orbit({request.at("x").get<float>(), request.at("y").get<float>()}, request.at("zoom"));
    if (what == "pause") transport_.pause(show, request.at("paused"));
    if (what == "speed") transport_.speed = request.at("speed");
    if (what == "seek") seek(request.at("time"));
    if (what == "play") transport_.pick(show, [&] { show.play(request.at("index")); });
    if (what == "set") set_value(request.at("name"), request.at("value"));
    if (what == "glb")
      std::ofstream(request.at("file").get<std::string>(), std::ios::binary) << merged();
    return what == "describe" ? describe() : what == "checksum" ? checksum() : state();
  }

  /// What the last `open` tried to read and did not find.
  Json missing() const {
    Json files = Json::array();
    for (const fs::path& file : tried_) {
      if (file.is_absolute() && !fs::exists(file)) files.push_back(utf8(file.lexically_normal()));
    }
    return files;
  }

 private:
  /// As files, so that they can be edited. Their `pictures` are not in the engine, and are for the
  /// page to fetch.
  static Json unpack_scenes() {
    Json names = Json::array();
    Json pictures = Json::array();
    for (const auto& [scene, path, bytes] : built_in_files()) {
      const fs::path file = fs::path("/built-in") / scene / path;
      fs::create_directories(file.parent_path());
      if (file.extension() != ".jpg") std::ofstream(file, std::ios::binary) << bytes;
      if (!fs::exists(file)) pictures.push_back(utf8(file));
      if (path == "scene.toml") names.push_back(scene);
    }
    return {{"scenes", names}, {"pictures", pictures}};
  }

  /// Each has the `key` by which scenes know it, and a cooked `file`.
  void add_models(const Json& models) {
    for (const Json& model : models) {
      const std::string file = model.at("file");
      models_[model.at("key")] = std::make_shared<Character>(load_character(file).value());
      fs::remove(file);
    }
  }

  void set_context(bool live) {
    renderer_.reset();
    if (live) renderer_ = std::make_unique<Renderer>();
  }

  void open(const Json& request, std::shared_ptr<const Character> ready = nullptr) {
    ShowOptions options{
        {request.at("files")},
        {request.value("overrides", std::vector<std::string>{}), request.value("input", "")}};
    if (request.contains("seed")) options.scene.seed = request["seed"];
    options.inputs.ready = std::move(ready);
    options.scene.models = &models_;
    if (request.value("play", false)) options.level = std::string("/built-in/") + playground_name;
    tried_.clear();
    if (options.inputs.files.size() == 1 && is_scene(options.inputs.files[0]))
      load_scene(options.inputs.files[0], {options.scene.overrides, &tried_, &models_}).value();
    std::unique_ptr<Show> show = open_show(options, Purpose::window);
    if (renderer_) show->prepare(*renderer_);
    show_ = std::move(show);
    options_ = options;
    told_ = 0;
    show_->fill(frame_, 1);
  }

  /// A file that is to be opened `alone` is not first read to see what it is.
  void drop(const std::vector<std::string>& dropped, const Json& models, bool alone) {
    const std::vector<std::string> before =
        options_.inputs.ready ? std::vector<std::string>{} : options_.inputs.files;
    const std::vector<std::string> files = alone ? dropped : after_drop(before, dropped);
    const size_t had = !before.empty() && files[0] == before[0] ? show_->clips().size() : 0;
    if (is_scene(files[0])) models_.clear();
    add_models(models);
    open({{"files", files}, {"play", !is_scene(files[0]) && !level_of(options_).empty()}});
    if (files[0] == "mannequin" && had == 0) return show_->play(show_->clips().size() - 1);
    if (had > 0) show_->play(had);
  }

  bool has_character() const { return !is_scene(options_.inputs.files[0]); }

  void seek(double time) {
    const Timeline line = show_->timeline();
    constexpr double a_day = 86400;
    show_->seek(std::clamp(time, 0.0, line.ends ? line.length : a_day));
  }

  void set_value(const std::string& name, double number) {
    History* const history = show_->history();
    const std::span<const std::string> names = history != nullptr
                                                   ? history->world().scene().value_names()
                                                   : std::span<const std::string>{};
    const auto found = std::find(names.begin(), names.end(), name);
    if (history == nullptr || found == names.end()) throw Error("no value \"" + name + '"');
    history->set_value(static_cast<size_t>(found - names.begin()), number);
  }

  std::string merged() const {
    if (show_->subjects().empty()) throw Error("there is no character to save");
    // A character that walks has borrowed clips, which are not its own to save.
    const Character character =
        options_.level.empty() ? *show_->subjects()[0].character : load(options_.inputs);
    print_warnings(std::array<std::string, 1>{
        "the GLB has only what playback uses: its clips are compressed, and cameras, user "
        "properties and extensions are left out. sinew convert keeps them"});
    return to_glb(character);
  }

  Json frame(double seconds, PictureSize size) {
    transport_.run(*show_, seconds);
    if (!renderer_ && show_->catching_up()) show_->fill(frame_, 1);
    if (renderer_ && size.width > 0 && size.height > 0) {
      show_->fill(frame_, static_cast<float>(size.width) / static_cast<float>(size.height));
      draw_frame(*renderer_, frame_, size);
      renderer_->present();
    }
    Json json = state();
    json["events"] = Json::array();
    if (const History* history = show_->history()) {
      const uint64_t fresh = history->mark_count() - std::exchange(told_, history->mark_count());
      for (const auto& [time, name] :
           history->marks().last(std::min<uint64_t>(fresh, history->marks().size())))
        json["events"].push_back({{"name", name}, {"time", time}});
    }
    return json;
  }

  Json state() {
    const Timeline line = show_->timeline();
    Json json{{"time", line.time},
              {"length", line.length},
              {"step", line.step},
              {"paused", transport_.paused},
              {"behind", show_->catching_up()},
              {"clip", show_->playing() ? Json(*show_->playing()) : Json()},
              {"values", Json::object()}};
    if (const History* history = show_->history()) {
      const std::span<const std::string> names = history->world().scene().value_names();
      for (size_t v = 0; v < names.size(); ++v)
        json["values"][names[v]] = history->world().value(v);
    }
    return json;
  }

  Json checksum() const {
    const History* const history = show_->history();
    return {{"checksum",
             history != nullptr ? fmt::format("{:016x}", history->world().checksum()) : ""}};
  }

  Json describe() const {
    const bool scene = show_->history() != nullptr;
    Json json{{"scene", scene ? Json(show_->history()->world().scene().name()) : Json()},
              {"files", options_.inputs.files},
              {"character", has_character()},
              {"axes", std::vector(show_->axes().begin(), show_->axes().end())},
              {"keys", Json::array()},
              {"clips", Json::array()}};
    for (const auto& [key, label] : scene ? show_->keys() : std::vector<KeyBinding>{})
      json["keys"].push_back({{"key", key}, {"label", label}});
    for (const ClipId clip : show_->clips())
      json["clips"].push_back(show_->subjects()[0].character->clip_info[clip].name);
    return json;
  }

  SceneModels models_;
  PieceShelf shelf_;
  ShowOptions options_;
  std::vector<fs::path> tried_;
  std::unique_ptr<Show> show_;
  std::unique_ptr<Renderer> renderer_;
  Transport transport_;
  Frame frame_;
  /// How many events the page has been told of.
  uint64_t told_ = 0;
};

}  // namespace
}  // namespace sinew::app

/// The answer lasts until the next call. A fault comes back as `{"error": …, "missing": […]}`.
extern "C" const char* sinew_request(const char* request) {
  using namespace sinew::app;
  static Engine engine;
  static std::string answer;
  try {
    answer = to_text(engine.answer(Json::parse(request)));
  } catch (const std::exception& error) {
    answer = to_text(Json{{"error", error.what()}, {"missing", engine.missing()}});
  }
  return answer.c_str();
}
