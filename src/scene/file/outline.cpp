#include "scene/file/outline.hpp"

#include <map>

#include <fmt/format.h>

#include "runtime/suggest.hpp"
#include "scene/file/expression.hpp"

namespace sinew::detail {
namespace {

constexpr size_t max_nodes = 2'000'000;
constexpr size_t max_group_depth = 64;

Names keys_of(const Field& table) {
  Names names;
  for (const Field& entry : table.entries()) names.push_back(entry.key());
  return names;
}

Names node_keys() {
  Names keys{"translate", "rotate", "scale", "visible", "repeat", "use", "values", "materials"};
  for (const auto& component : make_components()) {
    const Names own = component->keys();
    keys.insert(keys.end(), own.begin(), own.end());
  }
  return keys;
}

void check_size(glm::dvec2 nodes_and_values, const Field& place) {
  if (std::max(nodes_and_values.x, nodes_and_values.y) <= max_nodes) return;
  place.fail(fmt::format("the scene is over the limit of {} {}", max_nodes,
                         nodes_and_values.x > max_nodes ? "nodes" : "values"));
}

/// Counts what groups and repeats would be written out as, so that too much is refused at once.
/// What is faulty counts as nothing, and is left to the expander.
class Census {
 public:
  explicit Census(const Field& groups) : groups_(groups) {}

  /// `table` is the file or a group.
  glm::dvec2 nodes_and_values(const Field& table, size_t depth = 0) {
    glm::dvec2 sum{0, table["values"].entries().size()};
    for (const Field& node : table["nodes"].entries()) {
      const Field use = node["use"];
      const glm::dvec2 each =
          glm::dvec2{1, 0} + (use ? of_group(use.text(), depth + 1) : glm::dvec2{0});
      sum += node["repeat"] ? glm::dvec2{1, 0} + each * node["repeat"].number(0, max_nodes) : each;
      check_size(sum, node);
    }
    return sum;
  }

  glm::dvec2 of_group(const std::string& name, size_t depth) {
    const auto [known, is_new] = known_.try_emplace(name, 0);
    if (is_new && depth <= max_group_depth) known->second = nodes_and_values(groups_[name], depth);
    return known->second;
  }

 private:
  Field groups_;
  std::map<std::string, glm::dvec2> known_;
};

class Expander {
 public:
  Expander(const Field& root, Outline& outline)
      : groups_(root["groups"]), materials_(root["materials"]), outline_(outline) {
    outline.unused_groups = keys_of(groups_);
    Scope& top = outline.scopes.emplace_back();
    for (const Field& value : root["values"].entries()) add_value(top, value, value, top);
    for (const Field& node : root["nodes"].entries()) add_node(node, no_parent, top);
  }

  void add_spare(std::string_view group) {
    const Field table = groups_[group];
    const Index holder =
        declare({.name = fmt::format("groups/{}", group), .scope = &outline_.scopes.front()});
    add_group(table, {}, holder, outline_.scopes.front());
  }

 private:
  void add_value(Scope& owner, const Field& named, const Field& definition, const Scope& read_in) {
    const std::string_view name = named.key();
    if (!is_identifier(name))
      named.fail(fmt::format("\"{}\" cannot name a value: use letters, digits and _", name));
    if (name == "t" || name == "pi" || name == "i")
      named.fail(fmt::format("\"{}\" cannot name a value: expressions already have it", name));
    owner.values[name] = static_cast<Index>(seed_slot + 1 + outline_.values.size());
    outline_.values.push_back({owner.prefix + std::string(name), definition, &read_in});
  }

  Index declare(Outline::Node node) {
    const auto index = static_cast<Index>(outline_.nodes.size());
    outline_.node_index.emplace(node.name, index);
    outline_.nodes.push_back(std::move(node));
    return index;
  }

  void add_node(const Field& table, int holder, const Scope& scope) {
    static const Names keys = node_keys();
    table.only(keys);
    if (table.key().empty() || table.key().find_first_of("/*,") != std::string_view::npos) {
      table.fail(fmt::format(
          "\"{}\" cannot name a node: a name is not empty, and has no / * or comma", table.key()));
    }
    const std::string name = scope.prefix + std::string(table.key());
    if (!table["repeat"]) return add_instance({name, table, table["parent"], holder, &scope});

    const double count = table["repeat"].number(0, max_nodes);
    if (count != std::floor(count)) table["repeat"].expected("a whole number");
    const auto all = static_cast<int>(declare({name, {}, table["parent"], holder, &scope}));
    for (int i = 0; i < count; ++i) {
      const Scope& copy = outline_.scopes.emplace_back(
          Scope{.outer = &scope, .prefix = scope.prefix, .copy = i, .materials = scope.materials});
      add_instance({fmt::format("{}/{}", name, i), table, {}, all, &copy});
    }
  }

  void add_instance(const Outline::Node& node) {
    const Index index = declare(node);
    const Field use = node.table["use"];
    if (!use) {
      for (const char* key : {"values", "materials"}) {
        if (node.table[key])
          node.table[key].fail(fmt::format("{} is for a node that has \"use\"", key));
      }
      return;
    }
    const std::string name = use.text();
    for (const Field& group : within_) {
      if (group.key() == name)
        use.fail(fmt::format("a cycle: group \"{}\" is used inside itself", name));
    }
    if (within_.size() >= max_group_depth)
      use.fail(fmt::format("groups are nested past the limit of {}", max_group_depth));
    const Field group = groups_[name];
    if (!group) use.fail(fmt::format("no group \"{}\"{}", name, suggest(name, keys_of(groups_))));
    std::erase(outline_.unused_groups, name);
    add_group(group, node.table, index, *node.scope);
  }

  /// `user` is the node that uses the group, and is read in `outside`.
  void add_group(const Field& group, const Field& user, Index holder, const Scope& outside) {
    group.only({"values", "nodes"});
    Scope& scope = outline_.scopes.emplace_back(Scope{.outer = &outline_.scopes.front(),
                                                      .prefix = outline_.nodes[holder].name + '/',
                                                      .materials = outside.materials});
    if (user["values"]) user["values"].only(keys_of(group["values"]));
    for (const Field& value : group["values"].entries()) {
      const Field given = user["values"][value.key()];
      add_value(scope, value, given ? given : value, given ? outside : scope);
    }
    if (user["materials"]) user["materials"].only(keys_of(materials_));
    for (const Field& swap : user["materials"].entries()) {
      const std::string name = swap.text();
      if (!materials_[name])
        swap.fail(fmt::format("no material \"{}\"{}", name, suggest(name, keys_of(materials_))));
      const auto outer_swap = outside.materials.find(name);
      scope.materials[std::string(swap.key())] =
          outer_swap == outside.materials.end() ? name : outer_swap->second;
    }
    within_.push_back(group);
    for (const Field& node : group["nodes"].entries())
      add_node(node, static_cast<int>(holder), scope);
    within_.pop_back();
  }

  Field groups_;
  Field materials_;
  Outline& outline_;
  std::vector<Field> within_;
};

}  // namespace

Outline::Outline(const Field& root, const Names& spare_groups) {
  Census census(root["groups"]);
  glm::dvec2 size = census.nodes_and_values(root);
  for (const std::string_view group : spare_groups)
    size += glm::dvec2{1, 0} + census.of_group(std::string(group), 1);
  check_size(size, root);

  Expander expander(root, *this);
  for (const std::string_view group : spare_groups) expander.add_spare(group);
}

std::optional<Index> Outline::find_node(std::string_view name, const Scope& scope) const {
  auto found = node_index.find(scope.prefix + std::string(name));
  if (found == node_index.end()) found = node_index.find(std::string(name));
  return found == node_index.end() ? std::nullopt : std::optional(found->second);
}

Names Outline::node_names(const Scope& scope) const {
  Names names;
  for (const Node& candidate : nodes) {
    names.push_back(
        std::string_view(candidate.name)
            .substr(candidate.name.starts_with(scope.prefix) ? scope.prefix.size() : 0));
  }
  return names;
}

Index Outline::node(const Field& name, const Scope& scope) const {
  const std::string text = name.text();
  if (const std::optional<Index> index = find_node(text, scope)) return *index;
  name.fail(fmt::format("no node \"{}\"{}", text, suggest(text, node_names(scope))));
}

}  // namespace sinew::detail
