#pragma once

#include <filesystem>
#include <functional>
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

/// The same with at least twenty clips: those of the corpus's folders locomotion, mixamo/clips and
/// bvh, retargeted, and then slower copies.
Workload with_more_clips(Workload workload, const std::filesystem::path& corpus);

/// Two layers for each character, at times and weights of its own, and of any two clips. Always the
/// same.
std::vector<ClipSample> deal_layers(const Workload& workload, size_t characters);

/// Moves every layer on by a sixtieth of a second, and wraps it around.
void tick(const Workload& workload, std::span<ClipSample> layers);

/// Puts every layer at a new time.
void scatter(const Workload& workload, std::span<ClipSample> layers, uint32_t& state);

/// One library, set up to animate a number of characters.
class Contender {
 public:
  virtual ~Contender() = default;
  /// From two layers a character to every character's palette. This is what is timed.
  virtual void animate(std::span<const ClipSample> layers) = 0;
  virtual Affine palette(size_t character, size_t joint) const = 0;
  virtual size_t clip_bytes() const = 0;
};

/// Null unless the build was given ozz-animation.
std::unique_ptr<Contender> make_ozz(const Workload& workload, size_t characters);

/// Likewise empty. It skins the mesh into `positions`, and normals of its own.
std::function<void()> make_ozz_skinning(const Mesh& mesh, std::span<const Affine> palette,
                                        std::span<Vec3> positions);

}  // namespace sinew::bench
