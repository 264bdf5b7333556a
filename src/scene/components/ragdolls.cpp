// `ragdoll`: a model that can be hit, collapse and get up.

#include "actor/actor_data.hpp"
#include "runtime/inside.hpp"
#include "scene/components/models.hpp"
#include "scene/components/solids.hpp"
#include "sinew/math/rotation.hpp"

namespace sinew::detail {

struct SceneRagdoll {
  Index model = 0;
  Number friction, fade, strength;
};

class Ragdolls final : public ComponentOf<Ragdolls, SceneRagdoll> {
  Names keys() const override { return {"ragdoll"}; }
  Names action_keys() const override { return {"hit", "collapse", "get_up"}; }

  std::vector<NodeProperty> properties() const override {
    return {{"down", "ragdoll", [](const Tick& tick, Index node) -> double {
               return Models::actor_of(tick.scene, tick.world, node)->ragdoll_phase() >
                              RagdollPhase::flinching
                          ? 1
                          : 0;
             }}};
  }

  static RagdollBodyOptions read_body(const Character& character, const Field& table) {
    RagdollBodyOptions body{std::string(table.key())};
    if (const Result<size_t> joint = character.joint_id(body.joint); !joint)
      table.fail(joint.error().what());
    body.leave_out = table.is_flag() && !table.flag(true);
    if (table.is_flag()) return body;
    table.only({"from", "to", "radius", "mass", "twist", "bend", "side"});
    const auto numbers = [&](const char* key, size_t count, double bound) {
      const std::vector<Field> items = table[key].items();
      if (items.size() != count)
        table[key].expected(count == 2 ? "[min, max], in degrees" : "[x, y, z]");
      Vec3 all{0};
      for (size_t i = 0; i < count; ++i)
        all[static_cast<int>(i)] = static_cast<float>(items[i].number(-bound, bound));
      return all;
    };
    for (const auto& [key, own] : {std::pair("from", &body.from), {"to", &body.to}}) {
      if (table[key]) *own = numbers(key, 3, 1e4);
    }
    for (const auto& [key, own] : {std::pair("radius", &body.radius), {"mass", &body.mass}}) {
      if (table[key]) *own = static_cast<float>(table[key].number(1e-4, 1e6));
    }
    for (const auto& [key, own] :
         {std::pair("twist", &body.twist), {"bend", &body.bend}, {"side", &body.side}}) {
      if (table[key]) *own = Vec2{numbers(key, 2, 150)} * radians(1);
    }
    return body;
  }

  void read(Reader& reader, const NodeSource& source) override {
    const Field table = source.part(
        "ragdoll", {"mass", "bodies", "get_up", "friction", "fade", "strength"},
        {"body", "crowd", "fly", "follow", "held", "look_at", "rod", "spawn", "spring"});
    if (!table) return;
    const std::optional<Index> part = Models::part_of(reader.scene.nodes[source.node]);
    if (!part) table.fail("a ragdoll is for a node that has a model");
    ModelData& model = Models::of(reader).parts[*part];
    RagdollOptions& options = model.options.ragdoll.emplace();
    if (table["mass"]) options.mass = static_cast<float>(table["mass"].number(1e-4, 1e7));
    for (const Field& body : table["bodies"].entries())
      options.bodies.push_back(read_body(*model.character, body));
    for (const Field& move : table["get_up"].items())
      options.get_up.push_back(model.repertoire.move_name(model.read_move(move)));
    model.tables.push_back(table.identity());
    NumberReader& numbers = reader.numbers;
    add(reader, source.node,
        {*part, numbers.number(table["friction"], options.settings.friction),
         numbers.number(table["fade"], options.settings.fade),
         numbers.number(table["strength"], 0)});
    events_ = {reader.event("came_to_rest"), reader.event("stood_up")};
    ++reader.scene.max_events;
  }

  void link(Reader& reader) override {
    const std::optional<Index> solids = Solids::of(reader).task;
    for (const SceneRagdoll& data : parts) {
      if (solids) reader.needs[Models::of(reader).parts[data.model].node].tasks.push_back(*solids);
    }
  }

  void read_actions(Reader& reader, const Field& table, Actions& out) const override {
    const auto direct = [&](const Field& entry, const Names& keys, auto order) {
      const Index part =
          named(reader, entry.is_table() ? entry.only(keys).required("node") : entry);
      const Number3 velocity =
          reader.numbers.vector(entry.is_table() ? entry["velocity"] : Field{}, Vec3{0});
      out.deeds.emplace_back(
          [model = parts[part].model, velocity, order](Tick& tick, const Happening* cause) {
            order(tick, cause, Models::state(tick.world)[model].actor(),
                  glm::clamp(tick.vector(velocity), -max_blow, max_blow));
          });
    };
    for (const Field& entry : table["hit"].items()) {
      entry.required("velocity");
      direct(entry, {"node", "at", "velocity"},
             [at = Needs{}.target(reader, entry.required("at"))](const Tick& tick, const Happening*,
                                                                 Actor& actor, Vec3 velocity) {
               actor.hit(glm::clamp(tick.locate(at), actor.placement().origin - 1e6,
                                    actor.placement().origin + 1e6),
                         velocity);
             });
    }
    for (const Field& entry : table["collapse"].items())
      direct(entry, {"node", "velocity"},
             [](const Tick&, const Happening*, Actor& actor, Vec3 velocity) {
               actor.collapse(velocity);
             });
    for (const Field& entry : table["get_up"].items())
      direct(entry, {"node"},
             [](const Tick&, const Happening*, Actor& actor, Vec3) { actor.get_up(); });
  }

  void before_nodes(Tick& tick) const override {
    for (const SceneRagdoll& data : parts)
      Models::state(tick.world)[data.model].actor().ragdoll_settings() = {
          -tick.vector(tick.scene.gravity).y, tick.real(data.friction), tick.real(data.fade),
          tick.real(data.strength)};
  }

  /// Steps the ragdoll of a model that does not walk, and moves its node with that.
  static void simulate(const Tick& tick, ModelState& model, Placing& placing) {
    Actor& actor = model.actor();
    const bool is_down = state_of(actor).ragdoll_status.is_down();
    if (!is_down) actor.place_matrix(placing.parent * to_matrix(placing.local));
    actor.simulate(SolidWorld(tick));
    if (!is_down) return;
    const WorldTransform before = placing.local;
    placing.move_to(actor.placement().origin);
    placing.local.rotation =
        glm::conjugate(placing.parent.rotation()) * actor.placement().rotation();
    model.carried += placing.local.translation - before.translation;
    model.heading += twist_angle(glm::conjugate(before.rotation) * placing.local.rotation, y_axis);
  }

  void place(Tick& tick, Index part, Placing& placing) const override {
    ModelState& model = Models::state(tick.world)[parts[part].model];
    const Actor& actor = model.actor();
    if (!Models::of(tick.scene).plays[parts[part].model].walks &&
        actor.ragdoll_phase() != RagdollPhase::off)
      simulate(tick, model, placing);
    placing.jumped = placing.jumped || state_of(actor).placement.jumped;
    if (actor.ragdoll_event() != RagdollEvent::none)
      tick.raise({events_[actor.ragdoll_event() == RagdollEvent::stood_up ? 1 : 0],
                  placing.node,
                  {},
                  actor.placement().origin});
  }

  void relocate(WorldState& world, Index part, const WorldPoint& position) const override {
    Actor& actor = Models::state(world)[parts[part].model].actor();
    if (actor.ragdoll_phase() != RagdollPhase::off)
      actor.teleport({position, actor.placement().rotation()});
  }

  /// No blow is faster than this along any axis.
  static constexpr float max_blow = 1000;
  std::array<Index, 2> events_{};
};

template std::unique_ptr<Component> make_component<Ragdolls>();

}  // namespace sinew::detail
