#pragma once

#include <deque>

#include "apps/show/show.hpp"
#include "apps/show/strike_reach.hpp"
#include "sinew/constraints/surface.hpp"
#include "sinew/frame/primitives.hpp"
#include "sinew/scene/world.hpp"

namespace sinew::app {

/// What is chosen in the tree or the picture.
struct Selection {
  size_t subject = 0;
  std::optional<size_t> joint;
  /// Of a scene.
  std::optional<size_t> node;
  /// On the subject's skin.
  std::optional<SurfacePoint> point;
};

/// Guides that are added to a frame.
class Overlays {
 public:
  enum Kind {
    skeleton,
    axes,
    weights,
    normals,
    volumes,
    trails,
    onion_skins,
    reach,
    matching,
    ragdolls
  };
  static constexpr std::array names{"skeleton",    "joint axes", "weights",     "normals",
                                    "hit volumes", "trails",     "onion skins", "strike reach",
                                    "matching",    "ragdolls"};
  std::array<bool, names.size()> on{};

  /// How far back trails and onion skins reach, in seconds, and how often they look.
  static constexpr double memory = 0.8;
  static constexpr double rate = 30;
  bool remembers() const { return on[trails] || on[onion_skins] || on[reach]; }
  /// Keeps the selected character's pose, as `fill` last showed it.
  void remember(Show& show, const Selection& selection);
  void forget() { past_.clear(); }

  void draw(Show& show, const Selection& selection, Frame& frame);

 private:
  void add_line(Vec3 from, Vec3 to, float width, Vec4 color, bool on_top, Frame& frame);
  void add_axes(const Affine& matrix, float length, Frame& frame);
  void add_normals(const Subject& subject, Frame& frame);
  void add_volumes(const World& world, Frame& frame);
  void add_matching(const World& world, Frame& frame);
  void add_ragdolls(const World& world, Frame& frame);
  void add_ragdoll(const Actor& actor, Frame& frame);
  void add_capsule(const Capsule& capsule, Vec4 color, Frame& frame);
  void add_reach(const StrikeReach& watched, Frame& frame);
  void add_trails(const Subject& subject, std::optional<size_t> joint, double now, Frame& frame);
  void add_ghosts(const Subject& subject, double now, Frame& frame) const;
  void paint_weights(std::optional<size_t> joint, Frame::Drawing& drawing);

  struct Moment {
    int64_t number;
    ModelPose pose;
    Affine placement;
  };
  std::deque<Moment> past_;
  Primitives primitives_;
  Material ink_{.color = Vec4{1}, .unlit = true};
  Material clay_{.color = Vec4{1}, .specular = Vec3{0}};
  /// The model that `painted_` is a copy of, and the joint that it shows.
  std::pair<std::shared_ptr<const Model>, std::optional<size_t>> painted_for_;
  std::shared_ptr<const Model> painted_;
};

}  // namespace sinew::app
