#include "apps/show/clip_show.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <sstream>

#include <fmt/format.h>

#include "apps/inputs.hpp"
#include "motion/playlist.hpp"
#include "runtime/text.hpp"
#include "scene/stage.hpp"

namespace sinew::app {
namespace {

constexpr float max_elevation = radians(89);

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
        character_(load(options.inputs, options.files_read)),
        clips_(choose_clips(character_, options.clips)),
        playlist_(character_, clips_,
                  {.min_seconds = repeat_cycles || clips_.size() > 1 ? 2.5F : 0}),
        stage_(character_, clips_),
        actor_(ActorDescription::make(character_, {playlist_moves(character_)}).value()) {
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

  std::string caption() const override { return clips_.empty() ? "rest pose" : name(clip()); }

  float natural_aspect() const override { return stage_.natural_aspect(); }

  void key(std::string_view name, bool down) override {
    if (!down) return;
    if (name == "s") view_.skeleton = !view_.skeleton;
    if (name == "a") picked_.reset();
    if (clips_.empty()) return;
    const size_t index = playing().value_or(0);
    if (name == "right") play((index + 1) % clips_.size());
    if (name == "left") play((index + clips_.size() - 1) % clips_.size());
    if (name.size() == 1) play(number_keys.find(name));
  }

  void orbit(Vec2 turn, float zoom) override {
    view_.orbit.azimuth += turn.x;
    // Only --camera puts it under the floor.
    view_.orbit.elevation = std::clamp(view_.orbit.elevation + turn.y,
                                       std::min(view_.orbit.elevation, 0.0F), max_elevation);
    view_.orbit.zoom = std::clamp(view_.orbit.zoom * zoom, 0.05F, 20.0F);
  }

  double clock() const override { return time_; }

  Timeline timeline() override {
    if (clips_.empty()) return {};
    const ClipId clip = this->clip();
    const ClipInfo& info = character_.clip_info[clip];
    if (!contacts_.contains(clip))
      contacts_[clip] = find_contacts(character_, character_.clips[clip], false);
    return {.time = actor_.animator().status().time,
            .length = character_.clips[clip].duration(),
            .step = 1 / info.frame_rate,
            .contacts = {contacts_[clip][0].planted, contacts_[clip][1].planted}};
  }

  void seek(double time) override {
    if (clips_.empty()) return;
    const std::array<ClipId, 1> alone{clip()};
    picked_.emplace(character_, alone);
    actor_ = Actor(actor_.description());
    stage_.cut();
    // At its very end, it would start again.
    time_ =
        std::clamp<double>(time, 0, std::nextafter(character_.clips[alone[0]].duration(), 0.0F));
    step(static_cast<float>(time_));
  }

  std::span<const Subject> subjects() const override { return {&stage_.subject(), 1}; }

  std::vector<Blend> blends(size_t /*subject*/) const override {
    return blends_of(actor_.animator());
  }

  std::vector<KeyBinding> keys() const override {
    return {{"1 to 0", "a clip"},
            {"left, right", "other clips"},
            {"a", "all clips in turn"},
            {"s", "skeleton"}};
  }

  std::span<const ClipId> clips() const override { return clips_; }
  std::optional<size_t> playing() const override {
    if (clips_.empty()) return std::nullopt;
    return std::find(clips_.begin(), clips_.end(), clip()) - clips_.begin();
  }
  void play(size_t index) override {
    if (index >= clips_.size()) return;
    picked_.emplace(character_, std::span(clips_).subspan(index, 1));
    step(0);
  }

 private:
  static constexpr std::string_view number_keys = "1234567890";

  ClipId clip() const { return actor_.animator().status().playing.value_or(0); }
  std::string name(ClipId clip) const { return one_line(character_.clip_info[clip].name); }

  void step(float seconds) {
    (picked_ ? *picked_ : playlist_).advance(actor_.animator(), seconds, [this](float piece) {
      actor_.step(piece);
    });
    stage_.update(actor_, seconds);
  }

  StageView view_;
  Character character_;
  std::vector<ClipId> clips_;
  Playlist playlist_;
  Stage stage_;
  Actor actor_;
  std::map<ClipId, std::array<FootContacts, 2>> contacts_;
  /// The one clip that a key has put in place of the playlist.
  std::optional<Playlist> picked_;
  double time_ = 0;
};

}  // namespace

std::unique_ptr<Show> open_clip_show(const ShowOptions& options, bool repeat_cycles) {
  return std::make_unique<ClipShow>(options, repeat_cycles);
}

}  // namespace sinew::app
