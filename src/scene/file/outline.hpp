#pragma once

#include <deque>
#include <functional>
#include <map>
#include <string>
#include <unordered_map>

#include "formats/toml/field.hpp"
#include "scene/data.hpp"

namespace sinew::detail {

/// What names mean in one place: at the top of the file, in one use of a group, or in one copy.
struct Scope {
  /// Where to look for a value that this does not have.
  const Scope* outer = nullptr;
  /// In front of the names of the nodes here, such as "hero/arm/".
  std::string prefix;
  /// Their slots.
  std::map<std::string_view, Index> values;
  /// The `i` of a repeated node.
  std::optional<double> copy;
  /// Material names that stand for others.
  std::map<std::string, std::string> materials;
};

/// Every node and value of a scene, with groups and repeats written out, before any of their
/// numbers is read: so that anything can name anything, wherever it stands in the file.
struct Outline {
  /// Also writes out each of `spare_groups` once, under a name of its own.
  explicit Outline(const Field& root, const Names& spare_groups = {});

  struct Node {
    std::string name;
    /// Absent for the node that only holds the copies of a repeated one.
    Field table;
    Field parent;
    /// The parent when it names none.
    int holder = no_parent;
    const Scope* scope = nullptr;
  };
  struct Value {
    std::string name;
    Field definition;
    const Scope* scope = nullptr;
  };

  std::deque<Scope> scopes;
  std::vector<Node> nodes;
  /// Value v has the slot `seed_slot + 1 + v`. Those of `[values]` come first.
  std::vector<Value> values;
  std::unordered_map<std::string, Index> node_index;
  Names unused_groups;

  /// A name of the scope's own, or else a whole name.
  std::optional<Index> find_node(std::string_view name, const Scope& scope) const;
  /// The names that `find_node` knows there.
  Names node_names(const Scope& scope) const;
  /// The node that a field names. Throws `Error` if there is none.
  Index node(const Field& name, const Scope& scope) const;
};

}  // namespace sinew::detail
