#include "c/world.hpp"
#include "scene/stage.hpp"
#include "sinew/render/headless.hpp"
#include "sinew/render/renderer.hpp"
#include "sinew/runtime/sample.hpp"
#include "sinew/scene/world_view.hpp"

using namespace sinew;
using namespace sinew::c;

namespace {

/// Draws frames into the caller's pixels, one after another.
class Darkroom {
 public:
  Darkroom(const SinewPictureOptions* options, size_t count, uint8_t* pixels, size_t capacity)
      : options_(sized(given(options))), out_(room(pixels, capacity, count * picture_bytes())) {}

  StageView view() const {
    StageView view{
        .aspect = static_cast<float>(options_.width) / static_cast<float>(options_.height),
        .skeleton = options_.skeleton != 0};
    take(view.orbit.azimuth, options_.azimuth);
    take(view.orbit.elevation, options_.elevation);
    take(view.orbit.zoom, options_.zoom);
    require(view.orbit.zoom > 0, "the zoom must be positive");
    return view;
  }

  void draw_stage(Stage& stage, const Actor& actor) {
    stage.cut();
    stage.update(actor, 0);
    stage.show(view(), frame);
    draw();
  }

  void draw() {
    renderer_.draw(frame, {options_.width, options_.height});
    std::copy_n(renderer_.read().pixels.begin(), picture_bytes(), out_.begin());
    out_ = out_.subspan(picture_bytes());
  }

  Frame frame;

 private:
  size_t picture_bytes() const {
    require(std::min(options_.width, options_.height) >= 2 &&
                std::max(options_.width, options_.height) <= 8192,
            "a picture's sides must be from 2 to 8,192 pixels");
    return size_t{4} * options_.width * options_.height;
  }

  SinewPictureOptions options_;
  std::span<uint8_t> out_;
  HeadlessContext context_ = HeadlessContext::create().value();
  Renderer renderer_;
};

}  // namespace

SinewStatus sinew_draw_clip(const SinewCharacter* character, size_t clip, const float* times,
                            size_t time_count, const SinewPictureOptions* options, uint8_t* pixels,
                            size_t capacity) {
  return guard([&] {
    require(clip < sinew_character_clip_count(character), "the character has no such clip");
    const Character& hero = *character->character;
    const auto id = static_cast<ClipId>(clip);
    Actor actor(ActorDescription::make(hero, {.avatar_springs = false}).value());
    Stage stage(hero, {&id, 1});
    Darkroom darkroom(options, time_count, pixels, capacity);
    LocalPose pose;
    for (const float time : items(times, time_count)) {
      require(!std::isnan(time), "a time is not a number");
      sample(hero.skeleton, hero.clips[id], time, pose);
      actor.set_pose(pose);
      darkroom.draw_stage(stage, actor);
    }
  });
}

SinewStatus sinew_draw_actor(const SinewActor* actor, const SinewPictureOptions* options,
                             uint8_t* pixels, size_t capacity) {
  return guard([&] {
    Stage stage(own(actor).description().character(), {});
    Darkroom(options, 1, pixels, capacity).draw_stage(stage, own(actor));
  });
}

SinewStatus sinew_draw_world(const SinewWorld* world, const SinewPictureOptions* options,
                             uint8_t* pixels, size_t capacity) {
  return guard([&] {
    WorldView view;
    Darkroom darkroom(options, 1, pixels, capacity);
    view.show(given(world)->world, 1, darkroom.view().aspect, darkroom.frame);
    darkroom.draw();
  });
}
