#pragma once

#include <optional>
#include <vector>

#include "sinew/scene/primitives.hpp"
#include "sinew/scene/world.hpp"

namespace sinew {
namespace detail {
class CrowdView;
}

/// Turns a world into frames. It never changes the world, so drawing at any rate leaves a
/// simulation the same. Keep one for each scene: it holds the materials that its frames point to.
class WorldView {
 public:
  /// If set, it may move the camera before what is out of view is left out.
  std::function<void(Camera&)> adjust_camera;
  /// For crowds.
  ParallelFor parallel_for;

  /// Replaces what is in `frame` with the moment that is `fraction` of the way from the world's
  /// previous tick to its present one. `aspect` is the picture's width over its height.
  void show(const World& world, float fraction, float aspect, Frame& frame);

  /// One for each node that has a model, as `show` last showed it.
  std::span<const Subject> subjects() const { return subjects_; }

 private:
  class Painter;

  Primitives primitives_;
  std::vector<double> slots_;
  std::vector<Affine> matrices_;
  std::vector<Material> materials_;
  std::vector<std::shared_ptr<detail::CrowdView>> crowds_;
  LocalPose local_;
  std::vector<Subject> subjects_;
  /// The centre and the radius of what a scene with no camera first showed.
  std::optional<Vec4> ball_;
  /// Radians about Y from +Z to the front of the first character then.
  float front_ = 0;
};

}  // namespace sinew
