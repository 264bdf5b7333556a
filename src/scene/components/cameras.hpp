#pragma once

#include "scene/component_of.hpp"
#include "sinew/frame/camera.hpp"

namespace sinew::detail {

struct CameraData {
  Index node = 0;
  Number fov, near, far;
};

struct CameraChoice {
  /// The node that the scene is seen from. A scene with no camera is framed whole.
  std::optional<Index> node;
};

/// `camera`: a node that the scene can be seen from.
class Cameras final : public ComponentOf<Cameras, CameraData, CameraChoice> {
 public:
  CameraChoice first_state() const { return {first_}; }
  static bool is_possible(const SceneData& scene, const CameraChoice& choice);

 private:
  Names keys() const override { return {"camera"}; }
  Names action_keys() const override { return {"cut"}; }
  void read(Reader& reader, const NodeSource& source) override;
  void finish(Reader& reader) override;
  void read_actions(Reader& reader, const Field& table, Actions& out) const override;
  void show_in_view(Painter& painter) const override;
  void bake(Baker& baker) const override;

  Camera evaluate(const Instant& instant, Index node, const Affine& matrix) const;

  std::optional<Index> first_;
};

}  // namespace sinew::detail
