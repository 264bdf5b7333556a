// `light`: a directional or a point light.

#include <fmt/format.h>
#include "scene/baker.hpp"
#include "scene/component_of.hpp"
#include "scene/painter.hpp"

namespace sinew::detail {

struct LightData {
  Index node = 0;
  Light::Kind kind = Light::Kind::directional;
  Number3 direction{};
  Number3 color = ones;
  Number intensity = one;
  Number range;
  /// The radius around the node in which things cast shadows.
  Number shadows;
};

class Lights final : public ComponentOf<Lights, LightData> {
  Names keys() const override { return {"light"}; }

  void read(Reader& reader, const NodeSource& source) override {
    const Field table =
        source.part("light", {"type", "color", "intensity", "range", "direction", "shadows"});
    if (!table) return;
    const auto kind =
        static_cast<Light::Kind>(table.required("type").choice({"directional", "point"}));
    for (const std::string_view key :
         kind == Light::Kind::point ? Names{"direction", "shadows"} : Names{"range"}) {
      if (table[key])
        table[key].fail(fmt::format("a {} light has no {}", table["type"].text(), key));
    }
    if (parts.size() == Frame::max_lights)
      table.fail(fmt::format("the scene is over the limit of {} lights", Frame::max_lights));
    NumberReader& numbers = reader.numbers;
    add(reader, source.node,
        {source.node, kind, numbers.vector(table["direction"], -y_axis),
         numbers.color(table["color"], Vec3{1}), numbers.number(table["intensity"], 1),
         numbers.number(table["range"], 0), numbers.number(table["shadows"], 0)});
  }

  static Vec3 brightness(const Instant& instant, const WorldState& world, const LightData& data) {
    return world.nodes[data.node].shown
               ? instant.color(data.color) * std::max(instant.real(data.intensity), 0.0F)
               : Vec3{0};
  }

  /// Returns the point on the camera's line of sight that is nearest to the first character, or to
  /// the origin if there is none.
  static Vec3 find_focus(const ViewMemory& memory, const Camera& camera) {
    const Vec3 target =
        memory.subjects.empty() ? Vec3{0} : memory.subjects[0].placement.translation();
    const Vec3 ahead = camera.rotation * -z_axis;
    return camera.position + ahead * std::max(glm::dot(target - camera.position, ahead), 0.0F);
  }

  static void add_default_light(const ViewMemory& memory, Frame& frame) {
    frame.lights.push_back({.vector = axis_angle(y_axis, memory.front) * Vec3{0.4F, 0.85F, 0.55F},
                            .color = Vec3{0.75F},
                            .shadows = true});
    frame.shadow_centre = memory.ball ? Vec3{*memory.ball} : find_focus(memory, frame.camera);
    frame.shadow_radius = memory.ball ? 2 * memory.ball->w : 10;
  }

  void show_in_view(Painter& painter) const override {
    Frame& frame = painter.frame;
    if (parts.empty()) add_default_light(painter.memory, frame);
    bool shadowed = false;
    for (const LightData& data : parts) {
      const Vec3 color = brightness(painter, painter.world, data);
      if (color == Vec3{0}) continue;
      const Affine& matrix = painter.matrix(data.node);
      const bool point = data.kind == Light::Kind::point;
      const Vec3 toward = normalize_or(-matrix.vector(painter.vector(data.direction)), y_axis);
      const bool shadows = !point && !shadowed && painter.real(data.shadows) > 0;
      frame.lights.push_back({data.kind, point ? matrix.translation() : toward, color,
                              painter.real(data.range), shadows});
      if (!shadows) continue;
      shadowed = true;
      frame.shadow_centre = matrix.translation();
      frame.shadow_radius = painter.real(data.shadows);
    }
  }

  /// An exported light cannot change, so it keeps the first colour that it shines with.
  void bake(Baker& baker) const override {
    for (size_t l = 0; l < parts.size(); ++l) {
      const LightData& data = parts[l];
      const Vec3 way = normalize_or(baker.vector(data.direction), -y_axis);
      const auto joint = static_cast<size_t>(
          baker.put(baker.scene.nodes[data.node].name + " (light)", baker.joint_of(data.node),
                    {.rotation = rotation_between(-z_axis, way)}));
      if (baker.is_first())
        baker.contents.lights.push_back({joint, data.kind == Light::Kind::point, Vec3{0}, 0});
      if (gltf::Contents::Light& light = baker.contents.lights[l]; light.color == Vec3{0})
        light = {joint, light.point, brightness(baker, baker.world, data),
                 std::max(baker.real(data.range), 0.0F)};
    }
  }
};

template std::unique_ptr<Component> make_component<Lights>();

}  // namespace sinew::detail
