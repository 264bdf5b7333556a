#include "apps/show/scene_show.hpp"

#include <algorithm>
#include <chrono>

#include "apps/show/history.hpp"
#include "apps/show/reload_cache.hpp"
#include "apps/threads.hpp"
#include "sinew/math/rotation.hpp"
#include "sinew/scene/world_view.hpp"

namespace sinew::app {
namespace {

class SceneShow final : public Show {
 public:
  SceneShow(ShowOptions options, Purpose purpose)
      : options_(std::move(options)),
        history_(start(load()), purpose == Purpose::window),
        simulation_(simulation_of(world().scene())),
        in_window_(purpose == Purpose::window) {}

  double duration() const override { return duration_of(world().scene()); }

  void prepare(Renderer& renderer) override { compile_shaders(world().scene(), renderer); }

  void advance_to(double time) override { history_.go_on(tick_of(time_ = time)); }

  void fill(Frame& frame, float aspect) override {
    catch_up(std::chrono::milliseconds(20));
    const double ahead = (world().time() - time_) * world().scene().tick_rate();
    view_.parallel_for = threads();
    view_.adjust_camera = [this, aspect](Camera& camera) { adjust(camera, aspect); };
    view_.show(world(), static_cast<float>(1 - ahead), aspect, frame);
    drawn_ = world().scene();
  }

  std::string caption() const override { return options_.inputs.files[0]; }

  float natural_aspect() const override { return 16.0F / 9; }

  void key(std::string_view name, bool down) override {
    const std::span<const KeyBinding> bound = world().scene().keys();
    for (size_t k = 0; k < bound.size(); ++k) {
      if (bound[k].key == name) history_.press({k, down});
    }
  }

  void axis(std::string_view name, float value) override {
    const std::span<const std::string> bound = world().scene().axes();
    const auto found = std::find(bound.begin(), bound.end(), name);
    if (found != bound.end())
      history_.move_axis({static_cast<size_t>(found - bound.begin()), value});
  }

  std::span<const std::string> axes() const override { return newest().axes(); }

  void orbit(Vec2 turn, float zoom) override {
    turn_ = {turn_.x + turn.x, std::clamp(turn_.y + turn.y, -pi / 2, pi / 2)};
    zoom_ = std::clamp(zoom_ * zoom, 0.05F, 20.0F);
  }

  double clock() const override { return time_; }

  Timeline timeline() override {
    const Scene& scene = world().scene();
    const bool ends = scene.duration() > 0;
    const double reached = static_cast<double>(history_.reached()) / scene.tick_rate();
    return {time_,
            ends ? scene.duration() : reached,
            ends,
            1 / scene.tick_rate(),
            history_.marks(),
            {history_.contacts(0), history_.contacts(1)}};
  }

  void seek(double time) override {
    change_over();
    history_.seek(tick_of(time_ = std::max(time, 0.0)));
  }

  std::span<const Subject> subjects() const override { return view_.subjects(); }

  std::vector<Blend> blends(size_t subject) const override {
    return blends_of(*world().animator(world().scene().actors().at(subject)));
  }

  std::vector<KeyBinding> keys() const override {
    return {newest().keys().begin(), newest().keys().end()};
  }

  History* history() override { return &history_; }
  std::span<const std::filesystem::path> files() const override { return files_; }

  std::function<void(Renderer*)> read_again() override {
    const Scene scene = load();
    std::shared_ptr<History> fresh;
    if (stale_ || simulation_of(scene) != simulation_)
      fresh = std::make_shared<History>(start(scene), in_window_);
    return [this, scene, fresh](Renderer* renderer) {
      if (renderer != nullptr) compile_shaders(scene, *renderer);
      fresh ? take_over(std::move(*fresh)) : (next_ ? *next_ : history_).restyle(scene);
    };
  }

  bool catching_up() const override { return next_.has_value(); }

 private:
  void take_over(History fresh) {
    stale_ = false;
    simulation_ = simulation_of(fresh.world().scene());
    next_ = std::move(fresh);
    chased_ = world().tick();
    catch_up(std::chrono::milliseconds(50));
  }

  /// Runs the scene that was reloaded for about so long, and changes to it if it reaches the
  /// present.
  void catch_up(std::chrono::milliseconds allowed) {
    if (!next_) return;
    const auto end = std::chrono::steady_clock::now() + allowed;
    next_->follow(history_);
    // However slow it is, it gains on the present.
    const uint64_t min_tick =
        next_->world().tick() + 2 * (world().tick() - std::min(world().tick(), chased_));
    chased_ = world().tick();
    const uint64_t goal = next_->world().scene().tick_at(time_);
    while (next_->world().tick() < goal) {
      if (next_->world().tick() >= min_tick && std::chrono::steady_clock::now() > end) return;
      next_->seek(next_->world().tick() + 1);
    }
    change_over();
  }

  void change_over() {
    if (!next_) return;
    next_->follow(history_);
    history_ = std::move(*next_);
    next_.reset();
    view_ = {};
  }

  const Scene& newest() const { return next_ ? next_->world().scene() : world().scene(); }

  /// Returns what `read` does. The files that it tried are noted even if it throws.
  template <class Read>
  std::invoke_result_t<Read> noting_files(Read read) try {
    auto result = read();
    cache_.depend_on(files_);
    return result;
  } catch (const Error&) {
    cache_.depend_on(files_);
    throw;
  }

  Scene load() {
    stale_ = cache_.drop_outdated() || stale_;
    files_ = cache_.files();
    SceneRun run = options_.scene;
    if (run.models == nullptr || !options_.level.empty()) run.models = &cache_.models;
    run.cache = &cache_.rest;
    return noting_files([&] {
      return options_.level.empty() ? open_scene(options_.inputs.files[0], run, &files_)
                                    : open_level(options_.inputs, options_.level, run, files_);
    });
  }

  Run start(const Scene& scene) {
    return noting_files([&] { return start_run(scene, options_.scene, &files_); });
  }

  static void compile_shaders(const Scene& scene, Renderer& renderer) {
    for (const auto& shader : scene.shaders()) renderer.prepare(shader);
  }

  void adjust(Camera& camera, float aspect) {
    // A window with less width than a scene is framed for sees higher instead.
    if (in_window_ && aspect < natural_aspect() - 0.01F)
      camera.field_of_view =
          2 * std::atan(natural_aspect() / aspect * std::tan(camera.field_of_view / 2));
    if (turn_ == Vec2{0} && zoom_ == 1) return;
    // The mouse swings the camera around a point as far ahead of it as the origin is.
    const float reach = std::max(glm::length(camera.position), 1.0F);
    const Vec3 pivot = camera.position - camera.rotation * z_axis * reach;
    // It stays above the floor, unless the scene itself has put it lower.
    const auto elevation = [](float sine) { return std::asin(std::clamp(sine, -1.0F, 1.0F)); };
    const float lowest = std::min(camera.position.y, 0.02F * reach);
    turn_.y = std::max(turn_.y, elevation((lowest - pivot.y) * zoom_ / reach) -
                                    elevation((camera.position.y - pivot.y) / reach));
    camera.rotation = axis_angle(y_axis, turn_.x) * camera.rotation * axis_angle(x_axis, -turn_.y);
    camera.position = pivot + camera.rotation * z_axis * (reach / zoom_);
  }

  const World& world() const { return history_.world(); }
  uint64_t tick_of(double time) const { return world().scene().tick_at(time); }

  ShowOptions options_;
  std::vector<std::filesystem::path> files_;
  ReloadCache cache_;
  /// Whether a model or the input file is newer than the newest scene.
  bool stale_ = false;
  History history_;
  /// The scene that was reloaded, on its way to the present, and the present at its last turn.
  std::optional<History> next_;
  uint64_t chased_ = 0;
  /// That of the newest scene, for the thread that reads the next.
  uint64_t simulation_;
  bool in_window_;
  WorldView view_;
  /// The view outlasts a change of looks, and its subjects point into the scene that it last drew.
  std::optional<Scene> drawn_;
  double time_ = 0;
  Vec2 turn_{0};
  float zoom_ = 1;
};

}  // namespace

std::unique_ptr<Show> open_scene_show(const ShowOptions& options, Purpose purpose) {
  return std::make_unique<SceneShow>(options, purpose);
}

}  // namespace sinew::app
