#include "apps/scene_show.hpp"

#include <algorithm>
#include <chrono>
#include <map>
#include <utility>

#include <fmt/core.h>

#include "apps/inputs.hpp"
#include "sinew/math/rotation.hpp"
#include "sinew/scene/world_view.hpp"

namespace sinew::app {
namespace {

namespace fs = std::filesystem;

/// Notices that files were saved.
class Watcher {
 public:
  void watch(const std::vector<fs::path>& files) {
    for (const fs::path& file : files) stamps_.try_emplace(file, stamp(file));
  }

  /// True once a change has stood for one look, so that a file is not read half written.
  bool saved() {
    const auto now = std::chrono::steady_clock::now();
    if (now < next_look_) return false;
    next_look_ = now + std::chrono::milliseconds(150);
    bool changed = false;
    for (auto& [file, known] : stamps_) {
      const Stamp present = stamp(file);
      changed = changed || present != known;
      known = present;
    }
    return std::exchange(changing_, changed) && !changed;
  }

 private:
  using Stamp = std::pair<fs::file_time_type, uintmax_t>;
  static Stamp stamp(const fs::path& file) {
    std::error_code missing;
    return {fs::last_write_time(file, missing), fs::file_size(file, missing)};
  }

  std::map<fs::path, Stamp> stamps_;
  std::chrono::steady_clock::time_point next_look_;
  bool changing_ = false;
};

class SceneShow final : public Show {
 public:
  SceneShow(std::string scene, SceneRun options)
      : scene_(std::move(scene)),
        options_(std::move(options)),
        run_(start_run(scene_, options_, &files_)) {
    watcher_.watch(files_);
  }

  double duration() const override { return duration_of(run_.world.scene()); }

  void prepare(Renderer& renderer) override { compile_shaders(run_, renderer); }

  void refresh(Renderer& renderer) override {
    if (watcher_.saved()) reload(renderer);
    const Scene scene = run_.world.scene();
    if (scene.duration() > 0 && time_ - started_ >= scene.duration()) {
      run_.world = World(scene, options_.seed.value_or(0));
      started_ = time_;
    }
  }

  void advance_to(double time) override {
    time_ = time;
    World& world = run_.world;
    while (world.time() < time_ - started_ - 1e-9) {
      const std::span<const KeyEvent> recorded = run_.recording.at(world.tick() + 1);
      pressed_.insert(pressed_.end(), recorded.begin(), recorded.end());
      world.step(pressed_);
      pressed_.clear();
    }
  }

  void fill(Frame& frame, float aspect) override {
    const World& world = run_.world;
    const double ahead = (world.time() - (time_ - started_)) * world.scene().tick_rate();
    view_.show(world, static_cast<float>(1 - ahead), aspect, frame);
    if (turn_ == Vec2{0} && zoom_ == 1) return;
    // The mouse swings the camera around a point as far ahead of it as the origin is.
    Camera& camera = frame.camera;
    const float reach = std::max(glm::length(camera.position), 1.0F);
    const Vec3 pivot = camera.position - camera.rotation * z_axis * reach;
    camera.rotation = axis_angle(y_axis, turn_.x) * camera.rotation * axis_angle(x_axis, -turn_.y);
    camera.position = pivot + camera.rotation * z_axis * (reach / zoom_);
  }

  std::string caption() const override { return scene_ + (error_.empty() ? "" : " (error)"); }

  float natural_aspect() const override { return 16.0F / 9; }

  void key(std::string_view name, bool down) override {
    const std::span<const KeyBinding> keys = run_.world.scene().keys();
    for (size_t k = 0; k < keys.size(); ++k) {
      if (keys[k].key == name) pressed_.push_back({k, down});
    }
  }

  void orbit(Vec2 turn, float zoom) override {
    turn_ = {turn_.x + turn.x, std::clamp(turn_.y + turn.y, -pi / 2, pi / 2)};
    zoom_ = std::clamp(zoom_ * zoom, 0.05F, 20.0F);
  }

  void add_hints(Frame& frame) const override {
    std::string keys;
    for (const auto& [key, label] : run_.world.scene().keys()) {
      if (!label.empty() && !run_.world.scene().shows_keys())
        keys += fmt::format("{}: {}     ", key, label);
    }
    frame.labels.push_back({keys + "space: pause     esc: quit", {0.02F, 0.98F}, {0, 1}, 0.03F});

    Label line{.position = {0.02F, 0.03F}, .size = 0.034F, .color = {1, 0.02F, 0.02F, 1}};
    for (std::string_view rest = error_; !rest.empty();) {
      constexpr size_t width = 100;
      const size_t end =
          rest.size() <= width ? rest.size() : std::min(rest.rfind(' ', width), width - 1) + 1;
      line.text = rest.substr(0, end);
      frame.labels.push_back(line);
      line.position.y += line.size;
      rest.remove_prefix(end);
    }
  }

 private:
  static void compile_shaders(const Run& run, Renderer& renderer) {
    for (const auto& shader : run.world.scene().shaders()) renderer.prepare(shader);
  }

  /// The next advance runs the new scene up to the present. After a fault the old one plays on.
  void reload(Renderer& renderer) {
    files_.clear();
    try {
      Run fresh = start_run(scene_, options_, &files_);
      compile_shaders(fresh, renderer);
      run_ = std::move(fresh);
      pressed_.clear();
      error_.clear();
      fmt::print(stderr, "sinew: reloaded {}\n", run_.world.scene().name());
    } catch (const Error& error) {
      error_ = error.what();
      fmt::print(stderr, "sinew: {}\n", error_);
    }
    watcher_.watch(files_);
  }

  std::string scene_;
  SceneRun options_;
  std::vector<fs::path> files_;
  Run run_;
  WorldView view_;
  Watcher watcher_;
  std::string error_;
  /// For the next tick.
  std::vector<KeyEvent> pressed_;
  double time_ = 0;
  /// When the world was at its tick 0.
  double started_ = 0;
  Vec2 turn_{0};
  float zoom_ = 1;
};

}  // namespace

std::unique_ptr<Show> open_scene_show(const std::string& scene, const SceneRun& options) {
  return std::make_unique<SceneShow>(scene, options);
}

}  // namespace sinew::app
