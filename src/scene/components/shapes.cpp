// `shape`: boxes, spheres and the other primitives.

#include "scene/baker.hpp"
#include "scene/component_of.hpp"
#include "scene/components/cameras.hpp"
#include "scene/components/solids.hpp"
#include "scene/painter.hpp"

namespace sinew::detail {

struct ShapeData {
  Index node = 0;
  Shape shape = Shape::box;
  /// Its scale is the shape's size.
  Placement placement;
  std::optional<Index> material;
  Number3 color = ones;
  Number opacity = one;
  bool casts_shadow = true;
};

class Shapes final : public ComponentOf<Shapes, ShapeData> {
  Names keys() const override { return {"shape"}; }

  void read(Reader& reader, const NodeSource& source) override {
    static const Names own_keys{"type",  "size",    "translate", "rotate", "material",
                                "color", "opacity", "shadow",    "solid"};
    static const Names types{"box",   "sphere", "cylinder", "cone",  "capsule",
                             "plane", "torus",  "tube",     "funnel"};
    NumberReader& numbers = reader.numbers;
    for (const Field& table : source.table["shape"].items()) {
      const auto shape = static_cast<Shape>(table.only(own_keys).required("type").choice(types));
      const Vec3 usual = shape == Shape::capsule ? Vec3{0.5F, 1, 0.5F}
                                                 : Vec3{1, shape == Shape::torus ? 0.25F : 1, 1};
      add(reader, source.node,
          {source.node,
           shape,
           {numbers.vector(table["translate"], Vec3{0}), numbers.rotation(table["rotate"]),
            numbers.size(table["size"], usual)},
           reader.material(table["material"]),
           numbers.color(table["color"], Vec3{1}),
           numbers.number(table["opacity"], 1),
           table["shadow"].flag(true)});
      if (table["solid"].flag(source.table["solid"].flag(false)))
        Solids::of(reader).add_shape(
            reader, {source.node, shape, parts.back().placement, parts.back().material});
    }
  }

  void show(Painter& painter) const override {
    for (const ShapeData& data : parts) {
      if (!painter.shown(data.node)) continue;
      const Transform own = in_floats(painter.transform(data.placement));
      const Affine& node = painter.matrix(data.node);
      painter.add(data.shape, own,
                  {.material = painter.material(data.material),
                   .tint = painter.tint(data.color, data.opacity),
                   .casts_shadow = data.casts_shadow,
                   .one_sided = is_seen_from_outside(painter, data.shape, node * to_affine(own))},
                  node);
    }
  }

  void bake(Baker& baker) const override {
    for (const ShapeData& data : parts)
      baker.put_shape(data.node, baker.joint_of(data.node), data.shape,
                      in_floats(baker.transform(data.placement)), data.material,
                      baker.tint(data.color, data.opacity));
  }

  /// Whether only the front faces of a shape can show. `box` goes from the unit cube to the
  /// shape's.
  static bool is_seen_from_outside(const Painter& painter, Shape shape, const Affine& box) {
    if (shape == Shape::plane || shape == Shape::tube || shape == Shape::funnel ||
        !(box.determinant() > 0))
      return false;
    const std::optional<Index> camera = Cameras::state(painter.world).node;
    if (!camera) return true;
    const Vec3 eye = glm::abs(inverse(box).point(painter.matrix(*camera).translation()));
    return std::max({eye.x, eye.y, eye.z}) > 0.5F;
  }
};

template std::unique_ptr<Component> make_component<Shapes>();

}  // namespace sinew::detail
