// Sinew's side of browser.js: characters that each blend the two clips of /crowd.glb.

#include <cmath>

#include "sinew/formats/load.hpp"
#include "sinew/runtime/batch.hpp"

namespace {

struct Crowd {
  sinew::Character character;
  std::vector<sinew::ClipSample> layers;
  std::vector<sinew::Affine> palettes;
  sinew::Batch batch;
};

Crowd& crowd() {
  static Crowd own{sinew::load_character("/crowd.glb").value()};
  return own;
}

}  // namespace

/// Adds a character.
extern "C" void crowd_add(float first_time, float second_time, float weight) {
  auto& [character, layers, palettes, batch] = crowd();
  layers.insert(layers.end(), {{0, first_time, weight}, {1, second_time, 1 - weight}});
  palettes.resize(palettes.size() + character.model->skin.size());
}

/// Moves on, and gives the palettes.
extern "C" const sinew::Affine* crowd_pose(float seconds) {
  auto& [character, layers, palettes, batch] = crowd();
  for (sinew::ClipSample& layer : layers)
    layer.time = std::fmod(layer.time + seconds, character.clips[layer.clip].duration());
  batch.run({character.skeleton, character.clips, character.model->skin, layers, palettes});
  return palettes.data();
}
