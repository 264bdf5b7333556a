// `spring`: a node that hangs on an elastic line.

#include "scene/component_of.hpp"
#include "sinew/physics/spring.hpp"

namespace sinew::detail {

struct SpringData {
  Target anchor;
  Number length, stiffness, damping, mass, drag;
  Number3 axis{}, front{};
  /// The +Z of its node, or else its offset.
  Target facing;
  Number half_life;
};

/// What hangs, with the spring's anchor and length at the last tick. Places are relative to
/// `origin`.
struct SpringState {
  FloatingOrigin origin;
  Particle mass;
  Quat rotation = no_rotation;
  Vec3 anchor{0};
  float length = 0;
};

class Springs final : public ComponentOf<Springs, SpringData, Vector<SpringState>> {
  Names keys() const override { return {"spring"}; }

  void read(Reader& reader, const NodeSource& source) override {
    const Field table = source.part("spring",
                                    {"from", "length", "stiffness", "damping", "mass", "drag",
                                     "axis", "front", "facing", "half_life"},
                                    {"translate", "orbit", "body", "spawn", "fly"});
    if (!table) return;
    NumberReader& numbers = reader.numbers;
    add(reader, source.node,
        {source.needs.target(reader, table.required("from")),
         numbers.positive(table.required("length"), 1), numbers.positive(table["stiffness"], 100),
         numbers.number(table["damping"], 1), numbers.positive(table["mass"], 1),
         numbers.number(table["drag"], 0), numbers.vector(table["axis"], y_axis),
         numbers.vector(table["front"], z_axis),
         table["facing"] ? source.needs.target(reader, table["facing"])
                         : Target{.offset = {zero, zero, one}},
         numbers.number(table["half_life"], 0.3)});
  }

  void place(Tick& tick, Index part, Placing& placing) const override {
    const SpringData& data = parts[part];
    SpringState& own = state(tick.world)[part];
    const WorldPoint from = tick.locate(data.anchor);
    const Vec3 shift = own.origin.follow(from);
    const Anchor anchor{own.anchor + shift, own.origin.to_local(from)};
    own.mass.position += shift;
    const Spring line{.length = std::max(tick.real(data.length), 0.0F),
                      .length_before = own.length,
                      .stiffness = tick.real(data.stiffness),
                      .damping = tick.real(data.damping),
                      .mass = std::max(tick.real(data.mass), 1e-9F),
                      .drag = tick.real(data.drag),
                      .gravity = tick.vector(tick.scene.gravity)};
    if (tick.is_first()) {
      const Vec3 stretch =
          line.stiffness > 0 ? line.gravity * (line.mass / line.stiffness) : Vec3{0};
      own.mass = {anchor.to + normalize_or(line.gravity, -y_axis) * line.length + stretch};
    }
    step(own.mass, line, anchor, tick.seconds);
    const Vec3 facing =
        data.facing.node ? tick.matrix_of(data.facing).axes[2] : tick.vector(data.facing.offset);
    own.rotation =
        hang(own.rotation,
             {tick.vector(data.axis), tick.vector(data.front), anchor.to - own.mass.position,
              facing, tick.is_first() ? 0 : tick.real(data.half_life)},
             tick.seconds);
    own.anchor = anchor.to;
    own.length = line.length;
    placing.move_to(own.origin.to_world(own.mass.position));
    placing.turn(own.rotation);
  }

  void relocate(WorldState& world, Index part, const WorldPoint& position) const override {
    SpringState& own = state(world)[part];
    own.mass = {own.origin.to_local(position)};
  }
};

template std::unique_ptr<Component> make_component<Springs>();

}  // namespace sinew::detail
