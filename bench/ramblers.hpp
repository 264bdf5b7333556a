#pragma once

#include "sinew/math/random.hpp"
#include "sinew/sinew.hpp"

namespace sinew::bench {

/// Where walkers go, and how.
struct Ramble {
  double triangles = 1e3;
  /// The metres by which the hills rise and fall.
  float relief = 2;
  float min_speed = 0;
  float max_speed = 5;
  /// The share of the changes of velocity that come with a jump.
  float jumps = 0.1F;
};

/// Walkers on hills, each of which changes its velocity about once a second.
class Ramblers {
 public:
  static constexpr size_t count = 1000;

  Ramblers(const LocomotionDescription& description, const Ramble& ramble);
  /// Steps them all to their palettes.
  void tick();
  std::span<const Locomotion> walkers() const { return walkers_; }

 private:
  float number(float max) { return static_cast<float>(random_.next()) * max; }

  Ramble ramble_;
  Colliders hills_;
  Random random_;
  std::vector<Locomotion> walkers_;
  std::vector<LocomotionInput> inputs_;
  std::vector<Affine> palettes_;
};

}  // namespace sinew::bench
