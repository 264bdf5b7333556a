// `look_at`: a node that faces a target.

#include "scene/component_of.hpp"
#include "scene/components/cameras.hpp"
#include "sinew/frame/camera.hpp"

namespace sinew::detail {

class LookAts final : public ComponentOf<LookAts, Target> {
  Names keys() const override { return {"look_at"}; }

  void read(Reader& reader, const NodeSource& source) override {
    if (const Field target = source.table["look_at"])
      add(reader, source.node, source.needs.target(reader, target));
  }

  void place(Tick& tick, Index part, Placing& placing) const override {
    const Vec3 way{tick.locate(parts[part]) - placing.position()};
    // A camera looks along its -Z, and anything else faces +Z.
    placing.turn(look_at(Vec3{0}, Cameras::part_of(tick.scene.nodes[placing.node]) ? way : -way));
  }
};

template std::unique_ptr<Component> make_component<LookAts>();

}  // namespace sinew::detail
