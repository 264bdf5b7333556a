// `spawn` and `fly`: nodes that appear, travel and are destroyed.

#include "scene/component_of.hpp"
#include "scene/components/bodies.hpp"
#include "sinew/math/random.hpp"

namespace sinew::detail {

/// A node that is spawned, or flies, or both.
struct LifeData {
  Index node = 0;
  bool spawned = false;
  Number3 region{};
  std::optional<Number> span;
  std::optional<Target> goal;
  Number speed;
};

struct SpawnerData {
  /// The parts that it can bring to life.
  std::vector<Index> pool;
  std::optional<Number> every;
  Number running = one;
  std::optional<Index> event;
};

struct Life {
  bool alive = false;
  /// Spawned, and not yet placed.
  bool fresh = false;
  uint64_t born = 0;
  WorldPoint position{0};
  Vec3 velocity{0};
};

struct LivesState {
  Vector<Life> lives;
  /// For each spawner, the seconds until it next spawns.
  Vector<double> waits;
  Random random;
};

class Lives final : public ComponentOf<Lives, LifeData, LivesState> {
 public:
  LivesState first_state() const {
    return {Vector<Life>(parts.size()), Vector<double>(spawners_.size())};
  }

 private:
  Names keys() const override { return {"spawn", "fly"}; }
  Names action_keys() const override { return {"destroy", "spawn"}; }
  std::vector<NodeProperty> properties() const override {
    return {{"age", "spawn", read_age, true}};
  }

  static double read_age(const Tick& tick, Index node) {
    const Life& life = state(tick.world).lives[tick.scene.nodes[node].parts[index]];
    return life.alive ? tick.seconds_since(life.born) : 0;
  }

  void read(Reader& reader, const NodeSource& source) override {
    if (!source.table["spawn"] && !source.table["fly"]) return;
    const Field spawn =
        source.part("spawn", {"every", "while", "region", "life", "event"}, {"orbit"});
    const Field fly = source.part("fly", {"to", "speed"}, {"orbit", "body"});
    NumberReader& numbers = reader.numbers;
    LifeData life{.node = source.node,
                  .spawned = static_cast<bool>(spawn),
                  .region = spawn["region"] ? numbers.size(spawn["region"], Vec3{1}) : Number3{},
                  .speed = numbers.number(fly["speed"], 1)};
    if (spawn["life"]) life.span = numbers.positive(spawn["life"], 1);
    if (fly) life.goal = source.needs.target(reader, fly.required("to"));
    const Index part = add(reader, source.node, life);
    if (spawn) spawner_of(reader, source).pool.push_back(part);
    ++reader.scene.max_events;
  }

  /// The copies of a repeated node are one spawner's, which is read with the first.
  SpawnerData& spawner_of(Reader& reader, const NodeSource& source) {
    const Index owner = source.table["repeat"]
                            ? static_cast<Index>(reader.outline.nodes[source.node].holder)
                            : source.node;
    const auto [entry, is_new] = spawner_by_node_.try_emplace(owner, spawners_.size());
    if (!is_new) return spawners_[entry->second];
    const Field table = source.table["spawn"];
    SpawnerData data{.running = reader.numbers.number(table["while"], 1)};
    if (table["every"]) data.every = reader.numbers.positive(table["every"], 1);
    const std::string event = table["event"] ? table["event"].text() : "spawn";
    if (!event.empty()) data.event = reader.event(event);
    return spawners_.emplace_back(std::move(data));
  }

  void read_actions(Reader& reader, const Field& table, Actions& out) const override {
    for (const Field& name : table["destroy"].items()) {
      if (!name.is_flag()) {
        const auto spawner = spawner_by_node_.find(reader.node(name));
        const std::vector<Index> doomed =
            spawner != spawner_by_node_.end()
                ? spawners_[spawner->second].pool
                : std::vector{reader.part(name, index, "spawn or fly")};
        out.deeds.emplace_back([this, doomed](Tick& tick, const Happening*) {
          for (const Index life : doomed) destroy(tick, life);
        });
      } else if (!table["on"]) {
        name.fail("destroy = true is for a rule's event; here it needs a node");
      } else if (name.flag(false)) {
        out.deeds.emplace_back(
            [this](Tick& tick, const Happening* cause) { destroy_subject(tick, *cause); });
      }
    }
    for (const Field& entry : table["spawn"].items()) {
      const bool plain = entry.is_text();
      const SpawnerData& spawner =
          named_spawner(reader, plain ? entry : entry.only({"node", "count"}).required("node"));
      const Number count = plain ? one : reader.numbers.number(entry["count"], 1);
      if (spawner.event) out.raises.push_back(*spawner.event);
      out.deeds.emplace_back([this, &spawner, count](Tick& tick, const Happening* cause) {
        const double wanted =
            std::clamp(tick.number(count), 0.0, static_cast<double>(spawner.pool.size()));
        size_t next = 0;
        for (auto left = static_cast<size_t>(wanted); left > 0; --left)
          spawn(tick, spawner, next, cause != nullptr ? cause->point : std::nullopt);
      });
    }
  }

  const SpawnerData& named_spawner(const Reader& reader, const Field& name) const {
    const auto found = spawner_by_node_.find(reader.node(name));
    if (found == spawner_by_node_.end())
      reader.fail_lacking(name, "spawn",
                          [&](Index node) { return spawner_by_node_.contains(node); });
    return spawners_[found->second];
  }

  void begin(Tick& tick) const override {
    state(tick.world).random.state = static_cast<uint64_t>(tick.world.slots[seed_slot]);
  }

  void after_cues(Tick& tick) const override {
    LivesState& own = state(tick.world);
    for (Index l = 0; l < parts.size(); ++l) {
      const std::optional<Number> span = parts[l].span;
      if (own.lives[l].alive && span && tick.seconds_since(own.lives[l].born) >= tick.number(*span))
        destroy(tick, l);
    }
    for (size_t s = 0; s < spawners_.size(); ++s) {
      const SpawnerData& spawner = spawners_[s];
      if (!spawner.every) continue;
      double& wait = own.waits[s];
      const bool running = tick.number(spawner.running) > 0;
      // While it is off, a whole wait is always ahead.
      if (tick.world.tick == 1 || !running) wait = tick.number(*spawner.every);
      if (!running) continue;
      wait -= 1 / tick.scene.tick_rate;
      for (size_t left = spawner.pool.size(), next = 0; wait < 1e-9 && left > 0; --left) {
        spawn(tick, spawner, next, std::nullopt);
        wait += tick.number(*spawner.every);
      }
      wait = std::max(wait, 0.0);
    }
  }

  /// Takes the first free copy of the pool from `next` on, and does nothing if there is none.
  void spawn(Tick& tick, const SpawnerData& spawner, size_t& next,
             const std::optional<WorldPoint>& origin) const {
    LivesState& own = state(tick.world);
    while (next < spawner.pool.size() && own.lives[spawner.pool[next]].alive) ++next;
    if (next == spawner.pool.size()) return;
    const LifeData& data = parts[spawner.pool[next]];
    Vec3 scatter = tick.vector(data.region);
    for (int c = 0; c < 3; ++c) scatter[c] *= static_cast<float>(own.random.next() - 0.5);
    const WorldMatrix& parent = parent_matrix(tick.scene, tick.world, data.node);
    const WorldPoint position =
        origin.value_or(parent.point(tick.own_placement(data.node).translation)) +
        WorldPoint{parent.vector(scatter)};
    own.lives[spawner.pool[next]] = {
        .alive = true, .fresh = true, .born = tick.world.tick, .position = position};
    if (const std::optional<Index> body = Bodies::part_of(tick.scene.nodes[data.node]))
      Bodies::of(tick.scene).start(tick, *body, position);
    if (spawner.event) tick.raise({*spawner.event, data.node, {}, position});
  }

  void destroy(Tick& tick, Index part) const {
    state(tick.world).lives[part].alive = false;
    tick.world.nodes[parts[part].node].absent = true;
    if (const std::optional<Index> body = Bodies::part_of(tick.scene.nodes[parts[part].node]))
      Bodies::state(tick.world)[*body].active = false;
  }

  /// Destroys the node that an event happened to, or the nearest above it that can be.
  void destroy_subject(Tick& tick, const Happening& cause) const {
    for (int n = cause.node ? static_cast<int>(*cause.node) : no_parent; n != no_parent;
         n = tick.scene.nodes[n].parent) {
      if (const std::optional<Index> part = part_of(tick.scene.nodes[n]))
        return destroy(tick, *part);
    }
  }

  void place(Tick& tick, Index part, Placing& placing) const override {
    const LifeData& data = parts[part];
    Life& life = state(tick.world).lives[part];
    if (!data.spawned && tick.is_first())
      life = {.alive = true, .fresh = true, .position = placing.position()};
    tick.world.nodes[data.node].absent = !life.alive;
    placing.jumped = placing.jumped || life.fresh;
    if (!life.alive) return;
    if (life.fresh && data.goal)
      life.velocity = normalize_or(Vec3{tick.locate(*data.goal) - life.position}, Vec3{0}) *
                      tick.real(data.speed);
    if (!life.fresh) life.position += WorldPoint{life.velocity * tick.seconds};
    life.fresh = false;
    placing.move_to(life.position);
  }

  void relocate(WorldState& world, Index part, const WorldPoint& position) const override {
    state(world).lives[part].position = position;
  }

  std::vector<SpawnerData> spawners_;
  /// By the node that actions name: the one that has the copies, or the only one.
  std::map<Index, size_t> spawner_by_node_;
};

template std::unique_ptr<Component> make_component<Lives>();

}  // namespace sinew::detail
