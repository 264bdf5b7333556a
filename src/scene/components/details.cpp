// `[detail]`: gives each model a level of detail, by its distance from a viewer or within a budget.

#include "actor/choose_levels.hpp"
#include "scene/components/models.hpp"

namespace sinew::detail {
namespace {

std::vector<DetailLevel> read_levels(const Field& list) {
  using Stages = DetailLevel::Stages;
  constexpr std::array stages{&Stages::layers, &Stages::feet,    &Stages::look,
                              &Stages::ik,     &Stages::springs, &Stages::expressions};
  std::vector<DetailLevel> levels;
  for (const Field& table : list.items()) {
    if (levels.size() == max_detail_levels)
      table.fail("there are more than " + std::to_string(max_detail_levels) + " levels");
    table.only({"distance", "period", "min_reach", "without"});
    DetailLevel level{static_cast<float>(table.required("distance").number(0, 1e9))};
    if (!(level.distance > (levels.empty() ? 0 : levels.back().distance)))
      table["distance"].expected("a distance beyond that of the level before");
    if (table["period"])
      level.period = static_cast<uint32_t>(table["period"].number(1, max_detail_period));
    if (table["min_reach"]) level.min_reach = static_cast<float>(table["min_reach"].number(0, 1e9));
    for (const Field& name : table["without"].items())
      level.without.*
          stages[name.choice({"layers", "feet", "look", "ik", "springs", "expressions"})] = true;
    levels.push_back(level);
  }
  return levels;
}

/// Has each model keep the joints and the attachments that hit volumes depend on, at every level.
void keep_exact(Reader& reader) {
  const size_t node_count = reader.scene.nodes.size();
  std::vector<std::vector<const Needs*>> tasks_of(node_count);
  for (size_t task = node_count; task < reader.needs.size(); ++task)
    tasks_of[reader.needs[task].nodes[0]].push_back(&reader.needs[task]);
  std::vector<ModelData>& models = Models::of(reader).parts;
  std::vector<bool> reached(node_count);
  std::vector<const Needs*> open;
  open.reserve(reader.exact.size());
  for (const Needs& needs : reader.exact) open.push_back(&needs);
  while (!open.empty()) {
    const Needs& needs = *open.back();
    open.pop_back();
    for (const auto& [node, joints] : needs.joints) {
      ModelData& model = models[reader.scene.nodes[node].parts[Models::index]];
      for (const size_t joint : joints)
        model.attach({.joint = model.character->skeleton.joints()[joint].name, .exact = true});
    }
    for (const Index node : needs.nodes) {
      if (reached[node]) continue;
      reached[node] = true;
      open.push_back(&reader.needs[node]);
      open.insert(open.end(), tasks_of[node].begin(), tasks_of[node].end());
    }
  }
  for (ModelData& model : models) {
    for (const auto& [node, attachment] : model.mounts)
      model.options.attachments[attachment].exact = reached[node];
  }
}

}  // namespace

struct DetailsState {
  /// For each model.
  Transient<Vector<float>> importance;
};

/// It has a part for each model, which is that model's `importance`.
class Details final : public ComponentOf<Details, Number, DetailsState> {
 public:
  DetailsState first_state() const { return {{Vector<float>(parts.size())}}; }

 private:
  Names keys() const override { return {"importance"}; }

  void read(Reader& reader, const NodeSource& source) override {
    const Field importance = source.table["importance"];
    const bool has_model = Models::part_of(reader.scene.nodes[source.node]).has_value();
    if (importance && !(has_model && reader.root["detail"]))
      importance.fail("importance is for a node that has a model, in a scene that has [detail]");
    if (has_model && reader.root["detail"]) parts.push_back(reader.numbers.number(importance, 1));
  }

  void link(Reader& reader) override {
    const Field table = reader.root["detail"];
    table.only({"viewer", "budget", "levels"});
    const bool by_default = table && !table["levels"];
    const std::vector<DetailLevel> levels = read_levels(table["levels"]);
    for (ModelData& model : Models::of(reader).parts)
      model.options.levels = by_default ? std::nullopt : std::optional(levels);
    if (!table) return;
    reader.numbers.enter(reader.outline.scopes.front());
    viewer_ = Needs{}.target(reader, table.required("viewer"));
    if (table["budget"]) budget_ = reader.numbers.number(table["budget"], 0);
    keep_exact(reader);
  }

  /// It goes by where things were a tick ago, so it waits for no node.
  void before_nodes(Tick& tick) const override {
    if (parts.empty() || tick.is_first()) return;
    Vector<float>& importance = state(tick.world).importance.value;
    const std::vector<ModelPlay>& plays = Models::of(tick.scene).plays;
    for (size_t m = 0; m < parts.size(); ++m)
      importance[m] = tick.world.nodes[plays[m].node].shown ? tick.real(parts[m]) : 0;
    Vector<ModelState>& models = Models::state(tick.world);
    choose_levels(
        models.size(), [&](size_t m) -> Actor& { return models[m].actor(); },
        {tick.locate(viewer_),
         budget_ ? std::optional(std::max(tick.real(*budget_), 0.0F)) : std::nullopt, importance});
  }

  Target viewer_;
  std::optional<Number> budget_;
};

template std::unique_ptr<Component> make_component<Details>();

}  // namespace sinew::detail
