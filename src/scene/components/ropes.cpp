// `rope`: a light line that hangs from a node.

#include "scene/baker.hpp"
#include "scene/component_of.hpp"
#include "scene/painter.hpp"
#include "sinew/physics/spring.hpp"

namespace sinew::detail {

struct RopeData {
  Index node = 0;
  std::optional<Target> end;
  Number length, drag, radius;
  Number3 color = ones;
  size_t segments = 0;
};

/// Places are relative to `origin`.
struct RopeState {
  FloatingOrigin origin;
  Vector<Particle> points;
  /// A tick ago, for drawing between ticks.
  Vector<Vec3> previous;

  Vec3 in_world(size_t point, float fraction) const {
    return Vec3{origin.to_world(glm::mix(previous[point], points[point].position, fraction))};
  }
};

class Ropes final : public ComponentOf<Ropes, RopeData, Vector<RopeState>> {
 public:
  Vector<RopeState> first_state() const {
    Vector<RopeState> ropes;
    for (const RopeData& data : parts)
      ropes.push_back({{}, Vector<Particle>(data.segments + 1), Vector<Vec3>(data.segments + 1)});
    return ropes;
  }

 private:
  Names keys() const override { return {"rope"}; }

  void read(Reader& reader, const NodeSource& source) override {
    const Field table =
        source.part("rope", {"to", "length", "segments", "drag", "radius", "color"});
    if (!table) return;
    NumberReader& numbers = reader.numbers;
    // Ropes move after all nodes, so they need none of them first.
    Needs ignored;
    add(reader, source.node,
        {source.node,
         table["to"] ? std::optional(ignored.target(reader, table["to"])) : std::nullopt,
         numbers.positive(table.required("length"), 1), numbers.number(table["drag"], 1),
         numbers.number(table["radius"], 0.005), numbers.color(table["color"], Vec3{1}),
         table["segments"] ? static_cast<size_t>(table["segments"].number(1, 256)) : 16});
  }

  void after_nodes(Tick& tick) const override {
    for (size_t r = 0; r < parts.size(); ++r) {
      const RopeData& data = parts[r];
      auto& [origin, points, previous] = state(tick.world)[r];
      const NodeState& node = tick.world.nodes[data.node];
      const Rope rope{std::max(tick.real(data.length), 0.0F), tick.real(data.drag),
                      tick.vector(tick.scene.gravity)};
      const Vec3 shift = origin.follow(node.world.origin);
      const Vec3 start = origin.to_local(node.world.origin);
      const Vec3 end = data.end ? origin.to_local(tick.locate(*data.end))
                                : start + normalize_or(rope.gravity, -y_axis) * rope.length;
      for (size_t i = 0; i < points.size(); ++i) {
        points[i].position += shift;
        if (node.jumped)
          points[i] = {
              glm::mix(start, end, static_cast<float>(i) / static_cast<float>(data.segments))};
        previous[i] = points[i].position;
      }
      const Anchor far{points.back().position, end};
      step(points, rope, {points.front().position, start}, data.end ? &far : nullptr, tick.seconds);
    }
  }

  void show(Painter& painter) const override {
    for (size_t r = 0; r < parts.size(); ++r) {
      for (size_t i = 0; painter.shown(parts[r].node) && i < parts[r].segments; ++i)
        painter.add(Shape::tube, segment(painter, painter.world, r, i, painter.fraction),
                    {.tint = painter.tint(parts[r].color)});
    }
  }

  void bake(Baker& baker) const override {
    for (size_t r = 0; r < parts.size(); ++r) {
      for (size_t i = 0; i < parts[r].segments; ++i)
        baker.put_shape(parts[r].node, no_parent, Shape::tube, segment(baker, baker.world, r, i, 1),
                        {}, baker.tint(parts[r].color));
    }
  }

  Transform segment(const Instant& instant, const WorldState& world, size_t rope, size_t i,
                    float fraction) const {
    const RopeState& own = state(world)[rope];
    const float radius = instant.real(parts[rope].radius);
    return shape_between(own.in_world(i, fraction), own.in_world(i + 1, fraction), 2 * radius,
                         radius);
  }
};

template std::unique_ptr<Component> make_component<Ropes>();

}  // namespace sinew::detail
