// `third_person`: a camera that circles a node as the player turns it, and stays out of solids.

#include "scene/components/solids.hpp"

namespace sinew::detail {

struct ThirdPersonData {
  Target target;
  Number distance, radius;
  /// In degrees at the start, and in degrees a second.
  Number yaw, pitch;
  std::array<Number, 2> turn{};
};

struct ThirdPersonState {
  /// In degrees: the heading that it looks along, and how far it looks down.
  float yaw = 0;
  float pitch = 0;
  /// The height that it looks at. It trails the target's, so that jumps do not shake the view.
  double height = 0;
  /// The share of its distance that the solids leave it.
  float room = 1;
};

class ThirdPersons final
    : public ComponentOf<ThirdPersons, ThirdPersonData, Vector<ThirdPersonState>> {
  Names keys() const override { return {"third_person"}; }

  std::vector<NodeProperty> properties() const override {
    return {{"yaw", "third_person", [](const Tick& tick, Index node) -> double {
               return state(tick.world)[tick.scene.nodes[node].parts[index]].yaw;
             }}};
  }

  void read(Reader& reader, const NodeSource& source) override {
    const Field table = source.part(
        "third_person", {"node", "offset", "distance", "radius", "yaw", "pitch", "turn"},
        {"translate", "follow", "look_at", "orbit", "body", "rod", "spring", "spawn", "fly",
         "locomotion"});
    if (!table) return;
    NumberReader& numbers = reader.numbers;
    add(reader, source.node,
        {source.needs.target(reader, table.required("node"), table["offset"]),
         numbers.positive(table["distance"], 4), numbers.positive(table["radius"], 0.2),
         numbers.number(table["yaw"], 0), numbers.number(table["pitch"], 15),
         numbers.pair(table["turn"], {0, 0})});
  }

  void place(Tick& tick, Index part, Placing& placing) const override {
    const ThirdPersonData& data = parts[part];
    ThirdPersonState& own = state(tick.world)[part];
    const WorldPoint target = tick.locate(data.target);
    if (tick.is_first()) own = {tick.real(data.yaw), tick.real(data.pitch), target.y};
    const Vec2 turn = tick.pair(data.turn) * tick.seconds;
    own.yaw = std::remainder(own.yaw - turn.x, 360.0F);
    own.pitch = std::clamp(own.pitch + turn.y, -40.0F, 80.0F);
    own.height =
        target.y + damp(static_cast<float>(own.height - target.y), 0.0F, 0.12F, tick.seconds);

    const SolidWorld world(tick);
    const auto clear_share = [&](const WorldPoint& from, Vec3 offset, float radius) {
      const std::optional<WorldHit> hit = world.sweep({from, from, radius}, offset);
      return hit ? hit->fraction : 1;
    };
    const float radius = std::max(tick.real(data.radius), 1e-3F);
    const Vec3 lag = y_axis * static_cast<float>(own.height - target.y);
    const WorldPoint focus = target + WorldPoint{lag * clear_share(target, lag, 1.05F * radius)};
    const Quat view =
        axis_angle(y_axis, radians(own.yaw + 180)) * axis_angle(x_axis, radians(-own.pitch));
    const Vec3 arm = view * z_axis * tick.real(data.distance);
    // It comes in at once, and backs out slowly.
    const float room = clear_share(focus, arm, radius);
    own.room = std::min(room, damp(own.room, room, 0.25F, tick.seconds));
    placing.move_to(focus + WorldPoint{arm * own.room});
    placing.turn(view);
  }
};

template std::unique_ptr<Component> make_component<ThirdPersons>();

}  // namespace sinew::detail
