// `rod`: a node that is held at one point, with its tip over another.

#include "runtime/require.hpp"
#include "scene/component_of.hpp"
#include "sinew/constraints/rod.hpp"

namespace sinew::detail {

struct RodData {
  Target handle, over;
  Number length;
};

class Rods final : public ComponentOf<Rods, RodData, Vector<Rod>> {
  Names keys() const override { return {"rod"}; }

  void read(Reader& reader, const NodeSource& source) override {
    const Field table = source.part("rod", {"handle", "over", "length"},
                                    {"translate", "orbit", "body", "spring", "spawn", "fly"});
    if (!table) return;
    add(reader, source.node,
        {source.needs.target(reader, table.required("handle")),
         source.needs.target(reader, table.required("over")),
         reader.numbers.positive(table.required("length"), 1)});
  }

  void place(Tick& tick, Index part, Placing& placing) const override {
    const RodData& data = parts[part];
    Rod& rod = state(tick.world)[part];
    if (tick.is_first()) rod = {};
    const WorldPoint handle = tick.locate(data.handle);
    placing.move_to(handle);
    placing.turn(rod.place(Vec3{0}, Vec3{tick.locate(data.over) - handle},
                           std::max(tick.real(data.length), 1e-6F), tick.seconds)
                     .rotation);
  }

  void relocate(WorldState& /*world*/, Index /*part*/,
                const WorldPoint& /*position*/) const override {
    require(false, "a rod cannot be placed: its handle decides where it is");
  }
};

template std::unique_ptr<Component> make_component<Rods>();

}  // namespace sinew::detail
