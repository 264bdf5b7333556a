#pragma once

#include <optional>
#include <vector>

#include "sinew/frame/primitives.hpp"
#include "sinew/scene/world.hpp"

namespace SINEW_EXPORT sinew {
namespace detail {

/// What each of a scene's components keeps from one picture to the next. It is empty at first.
class KeptByComponents {
 public:
  template <class Kept>
  Kept& get(size_t component) {
    if (kept_.size() <= component) kept_.resize(component + 1);
    if (!kept_[component]) kept_[component] = std::make_shared<Kept>();
    return *static_cast<Kept*>(kept_[component].get());
  }

 private:
  std::vector<std::shared_ptr<void>> kept_;
};

/// What a `WorldView` keeps between frames. None of it is part of the API.
struct ViewMemory {
  Primitives primitives;
  std::vector<double> slots;
  std::vector<Affine> matrices;
  std::vector<Material> materials;
  std::vector<Subject> subjects;
  KeptByComponents kept;
  /// The centre and the radius of what a scene with no camera first showed.
  std::optional<Vec4> ball;
  /// Radians about Y from +Z to the front of the first character then.
  float front = 0;
};

}  // namespace detail

/// Turns a world into frames. It never changes the world, so drawing at any rate leaves a
/// simulation the same. Keep one for each scene: it holds the materials that its frames point to.
class WorldView {
 public:
  /// If this is set, it may move the frame's camera before crowds are culled.
  std::function<void(Camera&)> adjust_camera;
  /// The threads on which crowds are posed.
  ParallelFor parallel_for;

  /// Replaces what is in `frame` with the moment that is `fraction` of the way from the world's
  /// previous tick to its present one. `aspect` is the picture's width over its height.
  void show(const World& world, float fraction, float aspect, Frame& frame);

  /// Returns each of the scene's `actors()`, as `show` last showed it.
  std::span<const Subject> subjects() const { return memory_.subjects; }

 private:
  detail::ViewMemory memory_;
};

}  // namespace sinew
