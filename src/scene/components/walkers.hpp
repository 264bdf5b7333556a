#pragma once

#include "actor/locomotion/state.hpp"
#include "scene/component_of.hpp"

namespace sinew::detail {

struct WalkerData {
  Index node = 0;
  Index model = 0;
  Number3 velocity{};
  /// A direction, unless there is a `yaw`, which is in degrees.
  Number3 facing{};
  std::optional<Number> yaw;
  Number jump;
};

struct WalkerState {
  LocomotionState locomotion;
  /// Whether it is yet to be put where its node's own numbers, or the host, say.
  bool unplaced = true;
};

/// `locomotion`: a model that walks where it is told to, on the scene's solids.
class Walkers final : public ComponentOf<Walkers, WalkerData, Vector<WalkerState>> {
 public:
  Vector<WalkerState> first_state() const;
  static bool is_possible(const SceneData& scene, const Vector<WalkerState>& restored);

 private:
  Names keys() const override { return {"locomotion"}; }
  Names action_keys() const override { return {"warp"}; }
  std::vector<NodeProperty> properties() const override;
  void read(Reader& reader, const NodeSource& source) override;
  void offer_keys(Reader& reader, Index model, const Field& keys) const;
  void read_actions(Reader& reader, const Field& table, Actions& out) const override;
  void place(Tick& tick, Index part, Placing& placing) const override;
  void relocate(WorldState& world, Index part, const WorldPoint& position) const override;

  /// One for each part.
  std::vector<std::shared_ptr<const LocomotionData>> data_;
  Index footstep_ = 0;
  Index landing_ = 0;
};

}  // namespace sinew::detail
