#pragma once

#include <algorithm>

#include "sinew/actor/actor.hpp"
#include "sinew/frame/primitives.hpp"

namespace sinew {

struct StageView {
  Orbit orbit;
  /// The picture's width over its height.
  float aspect = 1;
  /// Draws the bones over the meshes. A character with no skin always shows them.
  bool skeleton = false;
};

/// A place to show one character: a lit floor with a grid, and a camera that frames the character
/// and follows it wherever its clips go.
class Stage {
 public:
  /// Leaves room for `clips` or, with none, for the rest pose. The character must outlive the
  /// stage.
  Stage(const Character& character, std::span<const ClipId> clips);

  /// The width over the height of a picture that the character just fills.
  float natural_aspect() const { return std::clamp(radius_ / half_height_, 0.3F, 3.0F); }

  /// Takes the pose and the place of an actor of the character, `seconds` after the last time. It
  /// allocates nothing.
  void update(const Actor& actor, float seconds);
  /// Makes the camera jump to the next update, rather than trail toward it.
  void cut() { started_ = false; }

  /// Replaces what is in `frame`.
  void show(const StageView& view, Frame& frame);
  const Subject& subject() const { return subject_; }

 private:
  struct Room;
  void measure(std::span<const ClipId> clips);
  Room measure_clip(std::optional<ClipId> clip, std::shared_ptr<const Model> outermost);
  Vec3 body_centre() const;

  const Character& character_;
  Subject subject_;
  Vec3 travelled_{0};
  /// From `travelled_` to where the camera looks. It trails the body, so that sway does not shake
  /// it.
  Vec3 focus_{0};
  /// Radians about Y. The camera comes round to where the character faced as its clip began, so
  /// that a clip that turns does not leave the later ones seen from behind.
  float heading_ = 0;
  float clip_heading_ = 0;
  bool started_ = false;
  /// What the camera keeps in view, around the focus.
  Vec3 middle_{0};
  float radius_ = 0;
  float half_height_ = 0;
  float floor_height_ = 0;
  Primitives primitives_;
  /// Whether its meshes show nothing of its body, so that its bones are drawn.
  bool bare_;
  Material floor_;
};

}  // namespace sinew
