// `panel`: a plain rectangle over the picture.

#include "scene/component_of.hpp"
#include "scene/painter.hpp"

namespace sinew::detail {

struct PanelData {
  Index node = 0;
  std::array<Number, 2> position{}, size{};
  Number3 color = ones;
  Number opacity = one;
};

class Panels final : public ComponentOf<Panels, PanelData> {
  Names keys() const override { return {"panel"}; }

  void read(Reader& reader, const NodeSource& source) override {
    const Field table = source.part("panel", {"position", "size", "color", "opacity"});
    if (!table) return;
    NumberReader& numbers = reader.numbers;
    add(reader, source.node,
        {source.node, numbers.pair(table["position"], {0.5F, 0.5F}),
         numbers.pair(table["size"], {1, 1}), numbers.color(table["color"], Vec3{0}),
         numbers.number(table["opacity"], 1)});
  }

  void show(Painter& painter) const override {
    for (const PanelData& panel : parts) {
      const Vec2 centre = painter.pair(panel.position);
      const Vec2 half = painter.pair(panel.size) / 2.0F;
      if (painter.shown(panel.node))
        painter.frame.panels.push_back(
            {centre - half, centre + half, painter.tint(panel.color, panel.opacity)});
    }
  }
};

template std::unique_ptr<Component> make_component<Panels>();

}  // namespace sinew::detail
