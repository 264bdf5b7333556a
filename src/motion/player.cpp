#include "sinew/motion/player.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/require.hpp"
#include "sinew/math/curve.hpp"

namespace sinew {
namespace {

Vec3 velocity(const Character& character, ClipId clip) {
  const float duration = character.clips[clip].duration();
  return duration > 0 ? character.clip_info[clip].travel / duration : Vec3{0};
}

}  // namespace

void Player::play(const Character& character, ClipId clip, float fade_seconds) {
  require(clip < character.clips.size(), "the character has no such clip");
  require(character.clip_info.size() == character.clips.size(),
          "the character needs an entry in clip_info for each clip");
  if (count_ == max_layers) {
    auto* const faintest =
        std::min_element(layers_.begin(), layers_.end(),
                         [](ClipSample a, ClipSample b) { return a.weight < b.weight; });
    std::copy(faintest + 1, layers_.end(), faintest);
    --count_;
  }
  float total = 0;
  for (const ClipSample& layer : layers()) total += layer.weight;
  for (size_t i = 0; i < count_; ++i) fading_from_[i] = layers_[i].weight / total;
  layers_[count_++] = {.clip = clip};
  fade_seconds_ = count_ > 1 ? fade_seconds : 0;
  fade_elapsed_ = 0;
  set_weights();
}

void Player::advance(const Character& character, float seconds) {
  if (count_ == 0 || !std::isfinite(seconds) || seconds <= 0) return;
  for (ClipSample& layer : std::span(layers_).first(count_)) {
    const float duration = character.clips[layer.clip].duration();
    const bool wraps = character.clip_info[layer.clip].loops && duration > 0;
    const float played = wraps ? seconds : std::min(seconds, duration - layer.time);
    travelled_ += velocity(character, layer.clip) * (played * layer.weight);
    layer.time =
        wraps ? std::fmod(layer.time + played, duration) : std::min(layer.time + seconds, duration);
  }
  fade_elapsed_ += seconds;
  set_weights();

  // Starting over waits for a whole step past the end, so that the last pose is seen.
  const ClipSample newest = layers_[count_ - 1];
  const float duration = character.clips[newest.clip].duration();
  if (!character.clip_info[newest.clip].loops &&
      fade_elapsed_ - seconds >= std::max(duration, fade_seconds_)) {
    play(character, newest.clip, std::min(0.25F, duration / 2));
  }
}

Vec3 Player::offset(const Character& character) const {
  Vec3 offset = travelled_;
  for (const ClipSample& layer : layers()) {
    offset -= velocity(character, layer.clip) * (layer.time * layer.weight);
  }
  return offset;
}

void Player::set_weights() {
  const float arrived =
      fade_elapsed_ < fade_seconds_ ? smoothstep(0, fade_seconds_, fade_elapsed_) : 1;
  for (size_t i = 0; i + 1 < count_; ++i) layers_[i].weight = fading_from_[i] * (1 - arrived);
  layers_[count_ - 1].weight = arrived;
  if (arrived < 1) return;
  layers_[0] = layers_[count_ - 1];
  count_ = 1;
}

}  // namespace sinew
