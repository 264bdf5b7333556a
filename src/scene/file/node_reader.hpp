#pragma once

#include "scene/file/reader.hpp"

namespace sinew::detail {

template <class T>
Index append(std::vector<T>& list, T item) {
  list.push_back(std::move(item));
  return static_cast<Index>(list.size() - 1);
}

/// What a node or a constraint has to wait for in each tick.
struct Needs {
  std::vector<Index> nodes;
  /// It reads these joints of an actor once its constraints have moved them.
  std::vector<std::pair<Index, std::vector<size_t>>> joints;

  /// A node, NODE/JOINT, `{ node, offset }` or a point.
  Target target(Reader& reader, const Field& field);
  Target target(Reader& reader, const Field& name, const Field& offset);
};

/// The model of a node, with its animator. These come before all else of any node.
ActorData read_model(Reader& reader, Index node, const Field& table);

/// In place of that, for a node with `crowd`. `table` is the node's.
CrowdData read_crowd(Reader& reader, Index node, const Field& table);
/// Adds the node's constraints to the scene, and to `needs` and `places`, which has the nodes'
/// first.
void read_constraints(Reader& reader, Index node, std::vector<Needs>& needs,
                      std::vector<Field>& places);

/// `parent`, `surface`, `rod`, `spring` and `rope`.
void read_attachments(Reader& reader, Index node, Needs& needs);

/// `spawn` and `fly`.
void read_life(Reader& reader, Index node, Needs& needs);

/// Of all nodes, which must have their parents by now.
void read_volumes(Reader& reader);

}  // namespace sinew::detail
