#pragma once

#include "scene/component_of.hpp"
#include "scene/file/model_setup.hpp"
#include "sinew/math/bounds.hpp"
#include "sinew/motion/crowd.hpp"

namespace sinew::detail {

struct CrowdState {
  Crowd crowd;
  /// The `values` of each member in turn, which are worked out at tick 0.
  Vector<double> constants;
};

/// All its numbers, and those of its model, may read what each member has of its own.
struct CrowdData {
  ModelSetup model;
  Index count = 0;
  std::vector<Number> values;
  Number3 place{};
  std::optional<Number> heading;
  Number half_life, phase, scale;
  /// Materials of the model, and what takes the place of their colours.
  std::vector<std::pair<uint32_t, Number3>> colors;

  /// A member's number, its x and z, and its values.
  static constexpr size_t first_value = 3;
  static constexpr size_t max_values = 16;
  using Own = std::array<double, first_value + max_values>;
  Own own(const CrowdState& state, size_t member) const;

  /// Returns where a member is, in the space of the crowd's node.
  WorldTransform placement(const Instant& instant, const CrowdState& state, size_t member) const;
};

/// `crowd`: a node whose model is a `Crowd`.
class Crowds final : public ComponentOf<Crowds, CrowdData, Vector<CrowdState>> {
 public:
  Vector<CrowdState> first_state() const;
  /// Returns a rough box around all members, in the world.
  Bounds bounds(const Painter& painter) const;

 private:
  Names keys() const override { return {"crowd"}; }
  void declare(Reader& reader, Index node, const Field& table) override;
  void late_step(Tick& tick) const override;
  void show_in_view(Painter& painter) const override;
  void bake(Baker& baker) const override;

  static void gather(const Tick& tick, const CrowdData& data, CrowdState& own);
  static void steer(const Tick& tick, const CrowdData& data, CrowdState& own);
};

}  // namespace sinew::detail
