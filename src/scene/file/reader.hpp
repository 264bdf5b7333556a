#pragma once

#include "scene/file/numbers.hpp"
#include "scene/file/resources.hpp"

/// The steps that loading a scene is made of.
namespace sinew::detail {

/// What they all work with.
struct Reader {
  const Outline& outline;
  Resources& resources;
  SceneData& scene;
  NumberReader numbers{outline, scene};
  std::map<std::string, Index, std::less<>> materials;

  Index node(const Field& name) const { return outline.node(name, numbers.scope()); }

  /// The component of the node that a field names. `what` is the component's key in the file.
  Index component(const Field& name, std::optional<Index> NodeData::*kind,
                  std::string_view what) const;
};

void read_materials(Reader& reader, const Field& table);

/// Needs the materials.
void read_nodes(Reader& reader);

/// These need the values and the nodes.
void read_timeline(Reader& reader, const Field& list);
void read_key_bindings(Reader& reader, const Field& table);

/// The clip of a character that a field names.
ClipId read_clip(const Character& character, const Field& name);

/// "a -> b -> a", from each member's name.
std::string describe_cycle(const std::vector<Index>& members,
                           const std::function<std::string(Index)>& name);

}  // namespace sinew::detail
