// `held`: a prop that goes from one holder to another.

#include "scene/component_of.hpp"
#include "sinew/actor/prop.hpp"

namespace sinew::detail {

struct PropData {
  std::vector<Target> holders;
  /// 0 is the node's own place, and the holders count from 1.
  Number which;
  Number fade;
};

struct PropState {
  Prop prop;
  uint32_t holder = 0;
};

class Props final : public ComponentOf<Props, PropData, Vector<PropState>> {
  Names keys() const override { return {"held"}; }

  void read(Reader& reader, const NodeSource& source) override {
    const Field table =
        source.part("held", {"by", "which", "fade"},
                    {"body", "follow", "rod", "spring", "spawn", "fly", "locomotion"});
    if (!table) return;
    PropData data{.which = reader.numbers.number(table.required("which"), 0),
                  .fade = reader.numbers.number(table["fade"], 0.25)};
    for (const Field& holder : table.required("by").items())
      data.holders.push_back(source.needs.target(reader, holder, {}));
    add(reader, source.node, std::move(data));
  }

  void place(Tick& tick, Index part, Placing& placing) const override {
    const PropData& data = parts[part];
    auto& [prop, holder] = state(tick.world)[part];
    const auto wanted = static_cast<uint32_t>(std::clamp(std::round(tick.number(data.which)), 0.0,
                                                         static_cast<double>(data.holders.size())));
    if (tick.is_first()) prop = {};
    if (std::exchange(holder, wanted) != wanted) prop.reparent(tick.real(data.fade));
    prop.follow(wanted > 0 ? tick.matrix_of(data.holders[wanted - 1])
                           : placing.parent * to_matrix(placing.local),
                tick.seconds);
    placing.move_to(prop.placement.translation);
    placing.local.rotation = glm::conjugate(placing.parent.rotation()) * prop.placement.rotation;
  }
};

template std::unique_ptr<Component> make_component<Props>();

}  // namespace sinew::detail
