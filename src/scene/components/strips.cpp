// `strip`: a display of what a layer of an animator is doing.

#include "scene/components/models.hpp"
#include "scene/painter.hpp"

namespace sinew::detail {
namespace {

/// Draws what a layer of an animator is playing, its blend, and its queue, in a row of boxes.
/// `centre` is in fractions of the picture, and `height` in those of its height.
void add_strip(const Animator& animator, size_t layer, Vec2 centre, float height, float aspect,
               Frame& frame) {
  constexpr Vec4 dark{0.008F, 0.012F, 0.025F, 0.72F};
  constexpr Vec4 leaving{0.16F, 0.2F, 0.3F, 1};
  constexpr Vec4 base{0.03F, 0.3F, 0.42F, 1};
  constexpr Vec4 action{0.8F, 0.25F, 0.03F, 1};
  const Animator::Status status = animator.status(layer);
  const Repertoire& repertoire = animator.repertoire();
  const auto name = [&](std::optional<MoveId> move) {
    return move ? repertoire.move_name(*move) : "";
  };

  // Across, in heights: the blend, which is as wide as two boxes and a half, and then the queue.
  constexpr float blend_width = 6;
  constexpr float box = 2.4F;
  constexpr float gap = 0.2F;
  const float whole = blend_width + static_cast<float>(repertoire.queue_length()) * (box + gap);
  const auto at = [&](float x, float y) {
    return centre + Vec2{(x - whole / 2) / aspect, y - 0.5F} * height;
  };
  const auto fill = [&](float left, float right, float top, float bottom, Vec4 color) {
    frame.panels.push_back({at(left, top), at(right, bottom), color});
  };
  const auto write = [&](std::string text, float x, float y, float anchor, float size,
                         float alpha) {
    frame.labels.push_back(
        {std::move(text), at(x, y), {anchor, 0.5F}, size * height, {1, 1, 1, alpha}});
  };

  const float edge = blend_width * (1 - status.weight);
  fill(0, edge, 0, 1, leaving);
  fill(edge, blend_width, 0, 1, status.action ? action : base);
  fill(0, blend_width, 1.06F, 1.2F, dark);
  if (status.duration > 0)
    fill(0, blend_width * status.time / status.duration, 1.06F, 1.2F, Vec4{1});
  write(name(status.outgoing), 0.3F, 0.5F, 0, 0.7F, 1 - status.weight);
  write(name(status.playing), blend_width - 0.3F, 0.5F, 1, 0.7F, 1);
  write("blend " + std::to_string(std::lround(100 * status.weight)) + "%", 0, -0.35F, 0, 0.55F, 1);

  for (size_t i = 0; i < repertoire.queue_length(); ++i) {
    const float left = blend_width + gap + static_cast<float>(i) * (box + gap);
    const bool taken = i < status.waiting.size();
    fill(left, left + box, 0, 1, taken ? Vec4{Vec3{action} * 0.45F, 1} : dark);
    if (taken) write(name(status.waiting[i].move), left + box / 2, 0.5F, 0.5F, 0.7F, 1);
    if (i == 0) write("queue", left, -0.35F, 0, 0.55F, 1);
  }
}

}  // namespace

struct StripData {
  Index node = 0;
  Index model = 0;
  size_t layer = 0;
  std::array<Number, 2> position{};
  Number size;
};

class Strips final : public ComponentOf<Strips, StripData> {
  Names keys() const override { return {"strip"}; }

  void read(Reader& reader, const NodeSource& source) override {
    const Field table = source.part("strip", {"of", "layer", "position", "size"});
    if (!table) return;
    const Index model = Models::named(reader, table.required("of"));
    add(reader, source.node,
        {source.node, model, Models::of(reader).parts[model].read_layer(table["layer"]),
         reader.numbers.pair(table["position"], {0.5F, 0.9F}),
         reader.numbers.number(table["size"], 0.05)});
  }

  void show(Painter& painter) const override {
    for (const auto& [node, model, layer, position, size] : parts) {
      if (painter.shown(node))
        add_strip(Models::state(painter.world)[model].actor().animator(), layer,
                  painter.pair(position), painter.real(size), painter.aspect, painter.frame);
    }
  }
};

template std::unique_ptr<Component> make_component<Strips>();

}  // namespace sinew::detail
