#pragma once

#include <array>
#include <cmath>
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
  /// From each character's layers to its palette. This is what is timed.
  virtual void animate(std::span<const ClipSample> layers) = 0;
  virtual Affine palette(size_t character, size_t joint) const = 0;
  virtual size_t clip_bytes() const = 0;
};

/// Two-bone IK on both legs, and a look-at of two joints.
struct IkRig {
  /// The hip, the knee and the ankle of each leg.
  std::array<std::array<size_t, 3>, 2> legs{};
  /// The axis about which each knee straightens, in its own space.
  std::array<Vec3, 2> hinges{};
  size_t neck = 0;
  size_t head = 0;
  /// The way that the head looks, in its own space.
  Vec3 forward{0};
  /// For each character, where its ankles go and what it looks at, in model space.
  std::vector<std::array<Vec3, 3>> targets;
};

struct OzzOptions {
  /// How many layers each character has, at most four. Those of no weight are not sampled.
  size_t layers = 2;
  /// The seconds between the frames that ozz can seek to, or 0 for none.
  float iframe_interval = 0;
  const IkRig* ik = nullptr;
  /// With one, each character has two more layers. The first covers this joint's branch, and the
  /// second is additive.
  std::optional<size_t> masked;
};

/// Null unless the build was given ozz-animation.
std::unique_ptr<Contender> make_ozz(const Workload& workload, size_t characters,
                                    const OzzOptions& options = {});

/// The larger of two errors. Unlike `std::max`, it never forgets a NaN.
inline float worse(float a, float b) { return std::isnan(a) || a > b ? a : b; }

/// The farthest apart, in millimetres, that two sets of palettes put a point 3 cm from a joint.
/// Each of `a` and `b` gives the matrix of a character and a joint.
template <class A, class B>
double farthest_apart(std::span<const SkinEntry> skin, size_t characters, A a, B b) {
  float farthest = 0;
  for (size_t j = 0; j < skin.size(); ++j) {
    const Vec3 joint = inverse(skin[j].inverse_bind).translation();
    for (size_t c = 0; c < characters; ++c) {
      for (const Vec3 axis : {x_axis, y_axis, z_axis}) {
        const Vec3 point = joint + 0.03F * axis;
        farthest = worse(farthest, glm::distance(a(c, j).point(point), b(c, j).point(point)));
      }
    }
  }
  return farthest * 1000;
}

/// Likewise empty. It skins the mesh into `positions`, and normals of its own.
std::function<void()> make_ozz_skinning(const Mesh& mesh, std::span<const Affine> palette,
                                        std::span<Vec3> positions);

}  // namespace sinew::bench
