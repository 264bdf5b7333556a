#pragma once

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
  Number traverse;
  /// It takes the first of these stances whose number is over 0.
  std::vector<std::pair<size_t, Number>> stances;
  /// The settings that are expressions: of which stance, and their place in the table.
  struct Setting {
    size_t stance;
    size_t index;
    Number number;
  };
  std::vector<Setting> settings;
  /// The first of these tags whose number is over 0 is preferred.
  std::vector<std::pair<size_t, Number>> tags;
};

struct WalkerState {
  /// Whether it is yet to be put where its node's own numbers, or the host, say.
  bool unplaced = true;
  /// Whether an action of the scene has directed it.
  bool has_orders = false;
};

/// `locomotion`: a model that walks where it is told to, on the scene's solids.
class Walkers final : public ComponentOf<Walkers, WalkerData, Vector<WalkerState>> {
 private:
  Names keys() const override { return {"locomotion"}; }
  Names action_keys() const override { return {"warp", "push", "correct", "stop_time", "stop_at"}; }
  std::vector<NodeProperty> properties() const override;
  void read(Reader& reader, const NodeSource& source) override;
  static void offer_keys(Reader& reader, Index model, const Field& keys);
  void read_actions(Reader& reader, const Field& table, Actions& out) const override;
  void link(Reader& reader) override;
  void before_nodes(Tick& tick) const override;
  void place(Tick& tick, Index part, Placing& placing) const override;
  void relocate(WorldState& world, Index part, const WorldPoint& position) const override;

  void raise_events(Tick& tick, const WalkerData& data, const Locomotion& walker) const;

  /// The scene's event for each kind of `LocomotionEvent`.
  std::array<Index, 4> events_{};
};

}  // namespace sinew::detail
