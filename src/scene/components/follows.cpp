// `follow`: a node that trails another.

#include "scene/component_of.hpp"

namespace sinew::detail {

struct FollowData {
  Target target;
  Number half_life;
};

/// The state of each part is where it has got to.
class Follows final : public ComponentOf<Follows, FollowData, Vector<WorldPoint>> {
  Names keys() const override { return {"follow"}; }

  void read(Reader& reader, const NodeSource& source) override {
    const Field table =
        source.part("follow", {"node", "offset", "half_life"},
                    {"translate", "orbit", "body", "rod", "spring", "spawn", "fly"});
    if (!table) return;
    add(reader, source.node,
        {source.needs.target(reader, table.required("node"), table["offset"]),
         reader.numbers.number(table["half_life"], 0)});
  }

  void place(Tick& tick, Index part, Placing& placing) const override {
    WorldPoint& position = state(tick.world)[part];
    const WorldPoint goal = tick.locate(parts[part].target);
    const float half_life = tick.is_first() ? 0 : tick.real(parts[part].half_life);
    position = goal + WorldPoint{damp(Vec3{position - goal}, Vec3{0}, half_life, tick.seconds)};
    placing.move_to(position);
  }

  void relocate(WorldState& world, Index part, const WorldPoint& position) const override {
    state(world)[part] = position;
  }
};

template std::unique_ptr<Component> make_component<Follows>();

}  // namespace sinew::detail
