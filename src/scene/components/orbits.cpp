// `orbit`: a node that goes round a vertical axis.

#include "scene/component_of.hpp"

namespace sinew::detail {

struct OrbitData {
  Number3 centre{};
  Number radius, angle, height;
};

class Orbits final : public ComponentOf<Orbits, OrbitData> {
  Names keys() const override { return {"orbit"}; }

  void read(Reader& reader, const NodeSource& source) override {
    const Field table = source.part("orbit", {"radius", "angle", "height", "centre"}, {"body"});
    if (!table) return;
    NumberReader& numbers = reader.numbers;
    add(reader, source.node,
        {numbers.vector(table["centre"], Vec3{0}), numbers.number(table.required("radius"), 0),
         numbers.number(table["angle"], 0), numbers.number(table["height"], 0)});
  }

  void place(Tick& tick, Index part, Placing& placing) const override {
    const OrbitData& orbit = parts[part];
    const double angle = tick.number(orbit.angle) * (std::numbers::pi / 180);
    const double radius = tick.number(orbit.radius);
    placing.local.translation +=
        tick.point(orbit.centre) + WorldPoint{radius * repeatable::sin(angle),
                                              tick.number(orbit.height),
                                              radius * repeatable::cos(angle)};
  }
};

template std::unique_ptr<Component> make_component<Orbits>();

}  // namespace sinew::detail
