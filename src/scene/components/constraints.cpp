// `constraints`: those of a node's actor. Each takes its turn among the nodes, since its target may
// be a node that another constraint moves.

#include "actor/world_ground.hpp"
#include "constraints/needs.hpp"
#include "scene/components/constraint_kinds.hpp"
#include "scene/components/solids.hpp"

namespace sinew::detail {

struct SceneConstraint {
  Index model = 0;
  /// Its index in the actor, and among the nodes and tasks.
  size_t own = 0;
  Index item = 0;
  Number weight = one;
  std::optional<Target> target, pole;
  ConstraintTuner tune;
};

class Constraints final : public ComponentOf<Constraints, SceneConstraint> {
  Names keys() const override { return {"constraints"}; }

  void read(Reader& reader, const NodeSource& source) override {
    const std::optional<Index> part = Models::part_of(reader.scene.nodes[source.node]);
    const std::vector<Field> tables = source.table["constraints"].entries();
    if (!part && !tables.empty()) tables[0].fail("constraints are for a node that has a model");
    if (!part) return;
    ModelData& model = Models::of(reader).parts[*part];
    const auto keep = [&](const Field& table, ConstraintReading reading, Number weight,
                          Needs needs) {
      const Task task{index, static_cast<Index>(parts.size())};
      const std::string name(table.key());
      add(reader, source.node,
          {*part, append(model.options.constraints, Constraint{name, std::move(reading.kind)}),
           reader.add_task(task, "constraint " + name, table, std::move(needs)), weight,
           reading.target, reading.pole, std::move(reading.tune)});
    };
    bool own_springs = false;
    for (const Field& table : tables) {
      Needs needs{{source.node}};
      ConstraintReading reading = read_constraint(reader, model, table, needs);
      own_springs = own_springs || std::holds_alternative<SpringBonesConstraint>(reading.kind);
      keep(table, std::move(reading), reader.numbers.number(table["weight"], 1), std::move(needs));
    }
    const Field table = source.table["model"];
    if (table["springs"].flag(!own_springs) && !model.character->avatar.springs.empty())
      keep(table, {AvatarSpringsConstraint{}}, one, {{source.node}});
  }

  /// Makes whatever reads a joint wait for the constraints that move it.
  void link(Reader& reader) override {
    const std::vector<ActorDescription>& actors = Models::of(reader).descriptions;
    std::vector<std::vector<Index>> items(actors.size());
    for (const SceneConstraint& constraint : parts)
      items[constraint.model].push_back(constraint.item);
    for (Needs& needs : reader.needs) {
      for (const auto& [node, joints] : needs.joints) {
        const Index model = reader.scene.nodes[node].parts[Models::index];
        for (size_t c = 0; c < items[model].size(); ++c) {
          if (affects(actors[model].character().skeleton, actors[model].constraints()[c], joints))
            needs.tasks.push_back(items[model][c]);
        }
      }
    }
    for (size_t m = 0; m < actors.size(); ++m) {
      const auto among = constraint_needs(actors[m].character().skeleton, actors[m].constraints());
      for (size_t c = 0; c < among.size(); ++c) {
        for (const Index other : among[c])
          reader.needs[items[m][c]].tasks.push_back(items[m][other]);
      }
    }
  }

  void run_task(Tick& tick, Index part) const override {
    const SceneConstraint& data = parts[part];
    Actor& actor = Models::state(tick.world)[data.model].actor;
    actor.place_matrix(tick.world.nodes[Models::of(tick.scene).parts[data.model].node].world);
    actor.set_weight(data.own, tick.real(data.weight));
    if (data.target) actor.set_target_frame(data.own, tick.matrix_of(*data.target));
    if (data.pole) actor.set_pole(data.own, tick.locate(*data.pole));
    if (data.tune) data.tune(tick, actor, data.own);
    if (data.target || Solids::of(tick.scene).parts.empty()) return actor.solve(data.own);
    const SolidWorld world(tick);
    const GroundOf ground(world, actor);
    actor.solve(data.own, std::cref(ground));
  }
};

template std::unique_ptr<Component> make_component<Constraints>();

}  // namespace sinew::detail
