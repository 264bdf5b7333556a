#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <vector>

#include "sinew/asset/asset.hpp"
#include "sinew/runtime/clip.hpp"

namespace sinew::bench {

/// What both libraries are given: a skeleton, two takes at full precision, and a skin that has
/// every joint.
struct Workload {
  std::string description;
  Asset asset;
  std::vector<SkinEntry> skin;
};

/// walk.fbx and jog.fbx of `folder`, from Hips down or, if they are not there, the mannequin's walk
/// and run.
Workload load_workload(const std::filesystem::path& folder);

/// Two layers for each character, at times and weights of its own. Always the same.
std::vector<Layer> deal_layers(const Workload& workload, size_t characters);

/// Moves every layer on by a sixtieth of a second, and wraps it around.
void tick(const Workload& workload, std::span<Layer> layers);

/// One library, set up to animate a number of characters.
class Contender {
 public:
  virtual ~Contender() = default;
  /// From two layers a character to every character's palette. This is what is timed.
  virtual void animate(std::span<const Layer> layers) = 0;
  virtual Affine palette(size_t character, size_t joint) const = 0;
  virtual size_t clip_bytes() const = 0;
};

/// Null unless the build was given ozz-animation.
std::unique_ptr<Contender> make_ozz(const Workload& workload, size_t characters);

}  // namespace sinew::bench
