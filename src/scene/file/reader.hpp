#pragma once

#include <deque>

#include "scene/file/numbers.hpp"
#include "scene/file/resources.hpp"

/// What the steps of loading a scene, and the components, read a file with.
namespace sinew::detail {

template <class T>
Index append(std::vector<T>& list, T item) {
  list.push_back(std::move(item));
  return static_cast<Index>(list.size() - 1);
}

/// A node, or a joint of its model.
struct Site {
  Index node = 0;
  std::optional<size_t> joint;
  /// The joint as the file names it.
  std::string joint_name;
};

/// What a node or a task has to wait for in each tick.
struct Needs {
  std::vector<Index> nodes;
  /// It reads these joints of these nodes' models, once constraints have moved them.
  std::vector<std::pair<Index, std::vector<size_t>>> joints;
  /// What those come to, counting on from the last node.
  std::vector<Index> tasks;
  /// Of a task: other tasks of its component that may share its wave, since the component runs them
  /// first.
  std::vector<Index> alongside;

  /// Read a node, NODE/JOINT, `{ node, offset }` or a point, and wait for it.
  Target target(Reader& reader, const Field& field);
  Target target(Reader& reader, const Field& name, const Field& offset);
};

/// A node that components are reading.
struct NodeSource {
  Index node;
  const Field& table;
  Needs& needs;

  /// Returns the table under `key`, which may be absent. It refuses keys other than `allowed`
  /// there, and a node that also has any of `rivals`, which could then have no effect.
  Field part(std::string_view key, std::initializer_list<std::string_view> allowed,
             std::initializer_list<std::string_view> rivals = {}) const;
};

/// Reads what a node's `locomotion` says of its clips and its handling.
const Walking& read_walking(Reader& reader, const std::shared_ptr<const Character>& model,
                            const Field& table);

struct Reader {
  const Field& root;
  const Outline& outline;
  Resources& resources;
  SceneData& scene;
  NumberReader numbers{outline, scene};
  std::map<std::string, Index, std::less<>> materials;
  /// By the model's table.
  std::map<const void*, Repertoire> repertoires;
  /// By the table of `locomotion`.
  std::map<const void*, Walking> walkings;
  /// What components would have keys do, if the file leaves those keys free.
  std::vector<std::pair<KeyBinding, Actions>> offered_keys;
  /// Of each node, and then of each task.
  std::deque<Needs> needs;
  /// What hit volumes depend on, which no level of detail may change.
  std::vector<Needs> exact;
  /// The name of each task, and where the file has it.
  std::vector<std::pair<std::string, Field>> task_sources;

  /// Makes names mean what they do in that node from now on. Returns its table.
  const Field& enter(Index node);

  Index node(const Field& name) const { return outline.node(name, numbers.scope()); }
  /// Reads NODE or NODE/JOINT.
  Site site(const Field& name) const;
  /// Returns a component's part of the node that a field names. `what` is what an error calls it.
  Index part(const Field& name, size_t component, std::string_view what = {}) const;
  /// Says that the named node has no `what`, and suggests one that `has` it.
  [[noreturn]] void fail_lacking(const Field& name, std::string_view what,
                                 const std::function<bool(Index)>& has) const;
  /// Returns none for an absent field.
  std::optional<Index> material(const Field& name) const;
  /// Notes that something raises an event of that name, and returns its index.
  Index event(std::string_view name);
  /// Gives a task a turn in each tick, after what it `waits_for`. Returns its index in `needs`.
  Index add_task(Task task, std::string name, const Field& place, Needs waits_for);
};

/// Reads three numbers that cannot be animated.
Vec3 plain_vector(const Field& field, Vec3 fallback);

void read_materials(Reader& reader, const Field& table);

/// Needs the materials and the values.
void read_nodes(Reader& reader);

/// These need the nodes, and the rules need the other two.
void read_timeline(Reader& reader, const Field& list);
void read_key_bindings(Reader& reader, const Field& table);
void read_rules(Reader& reader, const Field& list);

}  // namespace sinew::detail
