#include "apps/clip_show.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <sstream>

#include <fmt/core.h>

#include "apps/inputs.hpp"
#include "runtime/text.hpp"
#include "sinew/motion/playlist.hpp"
#include "sinew/scene/stage.hpp"

namespace sinew::app {
namespace {

constexpr float steepest = radians(89);

Orbit parse_orbit(const ShowOptions& options) {
  Orbit orbit{.zoom = options.zoom};
  if (options.camera.empty()) return orbit;
  for (const auto& [name, azimuth] :
       {std::pair("front", 0.0F), {"side", -90.0F}, {"back", 180.0F}}) {
    if (options.camera == name) return {radians(azimuth), radians(5), options.zoom};
  }
  std::istringstream stream(options.camera);
  char comma = 0;
  stream >> orbit.azimuth >> comma >> orbit.elevation;
  if (stream.fail() || !stream.eof() || comma != ',' || std::abs(orbit.elevation) > 90) {
    throw UsageError("--camera " + options.camera +
                     ": expected front, side, back, or degrees such as 35,10");
  }
  return {radians(orbit.azimuth), radians(orbit.elevation), options.zoom};
}

std::vector<ClipId> choose_clips(const Character& character,
                                 const std::vector<std::string>& wanted) {
  std::vector<ClipId> clips(wanted.empty() ? character.clips.size() : 0);
  std::iota(clips.begin(), clips.end(), 0);
  for (const std::string& name : wanted) clips.push_back(character.clip_id(name).value());
  return clips;
}

class ClipShow final : public Show {
 public:
  ClipShow(const ShowOptions& options, bool repeat_cycles)
      : view_{.orbit = parse_orbit(options), .skeleton = options.skeleton},
        character_(load(options.inputs)),
        clips_(choose_clips(character_, options.clips)),
        playlist_(character_, clips_,
                  {.least_seconds = repeat_cycles || clips_.size() > 1 ? 2.5F : 0}),
        stage_(character_, clips_) {
    step(0);
  }

  double duration() const override { return clips_.empty() ? 1 : playlist_.duration(); }

  void advance_to(double time) override {
    // Short steps keep the camera's path, and the travel in a fade, the same at any frame rate.
    const auto steps = static_cast<int>(std::ceil((time - time_) * 60 - 1e-6));
    for (int i = 0; i < steps; ++i) step(static_cast<float>((time - time_) / steps));
    time_ = time;
  }

  void fill(Frame& frame, float aspect) override {
    view_.aspect = aspect;
    stage_.show(view_, frame);
  }

  std::string caption() const override {
    return clips_.empty() ? "rest pose" : name(player_.layers().back().clip);
  }

  float natural_aspect() const override { return stage_.natural_aspect(); }

  void key(std::string_view name, bool down) override {
    if (!down) return;
    if (name == "s") view_.skeleton = !view_.skeleton;
    if (name == "a") picked_ = false;
    if (clips_.empty()) return;
    const auto playing = static_cast<size_t>(
        std::find(clips_.begin(), clips_.end(), player_.layers().back().clip) - clips_.begin());
    if (name == "right") pick((playing + 1) % clips_.size());
    if (name == "left") pick((playing + clips_.size() - 1) % clips_.size());
    if (name.size() == 1) pick(number_keys.find(name));
  }

  void orbit(Vec2 turn, float zoom) override {
    view_.orbit.azimuth += turn.x;
    view_.orbit.elevation = std::clamp(view_.orbit.elevation + turn.y, -steepest, steepest);
    view_.orbit.zoom = std::clamp(view_.orbit.zoom * zoom, 0.05F, 20.0F);
  }

  void add_hints(Frame& frame) const override {
    constexpr Vec4 ink{0.02F, 0.03F, 0.06F, 1};
    for (size_t i = 0; i < std::min(clips_.size(), number_keys.size()); ++i) {
      float weight = 0;
      for (const Layer& layer : player_.layers())
        weight += layer.clip == clips_[i] ? layer.weight : 0;
      frame.labels.push_back({.text = fmt::format("{}   {}", number_keys[i], name(clips_[i])),
                              .position = {0.02F, 0.03F + 0.042F * static_cast<float>(i)},
                              .color = glm::mix(ink, Vec4{0.75F, 0.09F, 0.02F, 1}, weight)});
    }
    frame.labels.push_back(
        {.text = "drag: orbit     wheel: zoom     left, right: other clips     a: all clips     "
                 "s: skeleton     space: pause     esc: quit",
         .position = {0.02F, 0.98F},
         .anchor = {0, 1},
         .size = 0.03F,
         .color = ink});
  }

 private:
  static constexpr std::string_view number_keys = "1234567890";

  std::string name(ClipId clip) const { return one_line(character_.clip_info[clip].name); }

  void pick(size_t index) {
    if (index >= clips_.size()) return;
    picked_ = true;
    player_.play(character_, clips_[index]);
  }

  void step(float seconds) {
    picked_ ? player_.advance(character_, seconds)
            : playlist_.advance(character_, player_, seconds);
    stage_.update(player_, seconds);
  }

  StageView view_;
  Character character_;
  std::vector<ClipId> clips_;
  Playlist playlist_;
  Stage stage_;
  Player player_;
  /// A key has taken over from the playlist.
  bool picked_ = false;
  double time_ = 0;
};

}  // namespace

std::unique_ptr<Show> open_clip_show(const ShowOptions& options, bool repeat_cycles) {
  return std::make_unique<ClipShow>(options, repeat_cycles);
}

}  // namespace sinew::app
