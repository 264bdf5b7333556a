// `constraints`: those of a node's actor. Each waits for its target, which may be a node that
// another constraint moves. Those of one wave are solved in groups, on the scene's threads.

#include <set>

#include "actor/actor_group.hpp"
#include "actor/stages.hpp"
#include "actor/world_ground.hpp"
#include "constraints/needs.hpp"
#include "runtime/inside.hpp"
#include "runtime/runs.hpp"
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

/// The constraints that one model has in one wave.
struct ModelTurn {
  Index model = 0;
  /// Its range of the wave's `parts`.
  Index begin = 0;
  Index end = 0;
  /// Their indices in the actor, in their order. Turns that have the same share one list.
  const std::vector<uint32_t>* constraints = nullptr;
};

struct ConstraintWave {
  std::vector<ModelTurn> turns;
  std::vector<Index> parts;
  /// Whether a target is a joint, which must be read before any thread changes a pose.
  bool reads_joints = false;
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
      const Field curve = table["curve"];
      if (const auto found = model.repertoire.curve_id(curve ? curve.text() : ""); curve && !found)
        curve.fail(found.error().what());
      model.tables.push_back(table.identity());
      add(reader, source.node,
          {*part,
           append(model.options.constraints, Constraint{.name = name,
                                                        .kind = std::move(reading.kind),
                                                        .curve = curve ? curve.text() : ""}),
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
    std::vector<std::vector<uint32_t>> among;
    for (size_t m = 0; m < actors.size(); ++m) {
      if (m == 0 || &data_of(actors[m]) != &data_of(actors[m - 1]))
        among = constraint_needs(actors[m].character().skeleton, actors[m].constraints());
      for (size_t c = 0; c < among.size(); ++c) {
        for (const Index other : among[c])
          reader.needs[items[m][c]].alongside.push_back(items[m][other]);
      }
    }
  }

  void finish(Reader& reader) override {
    const SceneData& scene = reader.scene;
    waves_.resize(scene.waves.size());
    // A model's parts are in a row, in the order of its actor's constraints.
    for (Index first = 0; first < parts.size();) {
      const Index model = parts[first].model;
      const std::span<const uint32_t> order =
          Models::of(scene).descriptions[model].constraint_order();
      std::map<Index, std::vector<uint32_t>> by_wave;
      for (const uint32_t own : order)
        by_wave[scene.tasks[parts[first + own].item - scene.nodes.size()].wave].push_back(own);
      for (const auto& [w, constraints] : by_wave) {
        ConstraintWave& wave = waves_[w];
        const auto begin = static_cast<Index>(wave.parts.size());
        for (const uint32_t own : constraints) {
          const SceneConstraint& data = parts[wave.parts.emplace_back(first + own)];
          wave.reads_joints = wave.reads_joints || (data.target && data.target->joint) ||
                              (data.pole && data.pole->joint);
        }
        wave.turns.push_back({model, begin, static_cast<Index>(wave.parts.size()),
                              &*lists_.insert(constraints).first});
      }
      first += static_cast<Index>(order.size());
    }
  }

  /// Gives an actor the scene's numbers for its constraints of one wave.
  void tell(const Tick& tick, const ConstraintWave& wave, const ModelTurn& turn) const {
    Actor& actor = Models::state(tick.world)[turn.model].actor();
    actor.place_matrix(tick.world.nodes[Models::of(tick.scene).plays[turn.model].node].world);
    if (!actor.posed()) return;
    for (Index p = turn.begin; p < turn.end; ++p) {
      const SceneConstraint& data = parts[wave.parts[p]];
      const float weight = tick.real(data.weight);
      actor.set_weight(data.own, weight);
      if (!(weight > 0)) continue;
      if (data.target) actor.set_target_frame(data.own, tick.matrix_of(*data.target));
      if (data.pole) actor.set_pole(data.own, tick.locate(*data.pole));
      if (data.tune) data.tune(tick, actor, data.own);
    }
  }

  void run_tasks(Tick& tick, Index wave_index) const override {
    const ConstraintWave& wave = waves_[wave_index];
    Vector<ModelState>& models = Models::state(tick.world);
    const auto in_runs = [&](const auto& work) {
      for_each_run(tick.parallel_for, wave.turns.size(),
                   run_length_for(tick.parallel_for, wave.turns.size()), work);
    };
    const auto actor_at = [&](size_t t) -> ActorState& {
      return state_of(models[wave.turns[t].model].actor());
    };
    if (wave.reads_joints) {
      in_runs([&](size_t begin, size_t end) {
        for (size_t t = begin; t < end; ++t) tell(tick, wave, wave.turns[t]);
      });
    }
    const SolidWorld solids(tick);
    const GroundBatchQuery ground = [&](std::span<GroundProbe> probes) {
      for (GroundProbe& probe : probes)
        probe.ground = GroundOf(solids, models[probe.actor].actor())(probe.point);
    };
    const Grounds grounds{.many = Solids::of(tick.scene).parts.empty() ? nullptr : &ground,
                          .after_target = true};
    in_runs([&](size_t begin, size_t end) {
      Grouper grouper({.grounds = grounds});
      for (size_t t = begin; t < end; ++t) {
        if (t + 4 < end) prefetch_state(actor_at(t + 4));
        if (t + 2 < end) prefetch_constraints(actor_at(t + 2));
        const ModelTurn& turn = wave.turns[t];
        if (!wave.reads_joints) tell(tick, wave, turn);
        ActorState& actor = actor_at(t);
        if (actor.pose.is_held()) continue;
        // With no constraint to solve, it may yet have attachments to find.
        if (prepare_constraints(actor, *turn.constraints) ||
            (!actor.data().late_joints.empty() && actor.pose.attachments().empty()))
          grouper.add({&actor, turn.model}, *turn.constraints);
      }
      grouper.flush();
    });
  }

  std::vector<ConstraintWave> waves_;
  std::set<std::vector<uint32_t>> lists_;
};

template std::unique_ptr<Component> make_component<Constraints>();

}  // namespace sinew::detail
