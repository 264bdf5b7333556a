#pragma once

#include "scene/component_of.hpp"
#include "sinew/physics/body.hpp"

namespace sinew::detail {

struct BodyData {
  Index node = 0;
  Number3 velocity{};
  Number3 spin{};
  Number restitution, friction, radius;
  Number gravity = one;
  bool starts = true;
};

struct BodyState {
  Body body;
  bool active = false;
  uint32_t bounces = 0;
  uint64_t last_bounce = 0;
};

/// `body`: a node that falls and bounces.
class Bodies final : public ComponentOf<Bodies, BodyData, Vector<BodyState>> {
 public:
  /// With no position, it starts from where its node's own `translate` puts it.
  void start(Tick& tick, Index part, const std::optional<WorldPoint>& position = {}) const;

 private:
  Names keys() const override { return {"body"}; }
  Names action_keys() const override { return {"stop", "start", "impulse"}; }
  std::vector<NodeProperty> properties() const override;
  void read(Reader& reader, const NodeSource& source) override;
  void finish(Reader& reader) override;
  void read_actions(Reader& reader, const Field& table, Actions& out) const override;
  void begin(Tick& tick) const override;
  void before_cues(Tick& tick) const override;
  void place(Tick& tick, Index part, Placing& placing) const override;
  void relocate(WorldState& world, Index part, const WorldPoint& position) const override;

  Index bounce_ = 0;
};

}  // namespace sinew::detail
