#pragma once

#include "scene/components/crowds.hpp"
#include "scene/painter.hpp"

namespace sinew::detail {

/// Draws one crowd: only those in view, each with as many joints and triangles as its size calls
/// for. It keeps the palettes of those that have not been updated, which never changes the picture.
class CrowdView {
 public:
  explicit CrowdView(const CrowdData& data);

  /// Adds the members that the frame's camera sees.
  /// Its data may be that of a later scene, which only looks different.
  void add(Painter& painter, const CrowdData& data, const CrowdState& state);

 private:
  struct Level {
    CrowdRig rig;
    /// One for each material that the crowd colours, and then one with the rest.
    std::vector<std::shared_ptr<const Model>> pieces;
    /// Those in view whose palettes are out of date.
    std::vector<uint32_t> stale;
  };
  struct Sighting {
    /// None if it is out of view.
    std::optional<uint8_t> level;
    bool stale = false;
    Affine placement;
    /// Of the level and the layers that `palette` is of.
    uint64_t key = 0;
    std::vector<Affine> palette;
    size_t first_drawing = 0;
  };

  void look_for(const Painter& painter, const CrowdState& state, size_t member);
  void fill(Painter& painter, const CrowdState& state, size_t member) const;

  /// That of the latest `add`.
  const CrowdData* data_;
  std::vector<Level> levels_;
  std::vector<Sighting> sightings_;
  std::vector<Affine> palettes_;
};

}  // namespace sinew::detail
