#pragma once

#include "scene/file/numbers.hpp"
#include "scene/file/resources.hpp"

/// The steps that loading a scene is made of.
namespace sinew::detail {

/// A node, or a joint of its model.
struct Site {
  Index node = 0;
  std::optional<size_t> joint;
  /// If it is a joint.
  Index actor = 0;
};

/// What they all work with.
struct Reader {
  const Field& root;
  const Outline& outline;
  Resources& resources;
  SceneData& scene;
  NumberReader numbers{outline, scene};
  std::map<std::string, Index, std::less<>> materials;
  /// By the model's table.
  std::map<const void*, Repertoire> repertoires;

  /// Names mean what they do in that node from now on. Gives its table.
  const Field& enter(Index node);

  Index node(const Field& name) const { return outline.node(name, numbers.scope()); }
  /// NODE or NODE/JOINT. It needs the models.
  Site site(const Field& name) const;
  /// The component of the node that a field names. `what` is the component's key in the file.
  Index component(const Field& name, std::optional<Index> NodeData::*kind,
                  std::string_view what) const;
  /// None for an absent field.
  std::optional<Index> material(const Field& name) const;
  /// Notes that something raises an event of that name.
  Index event(std::string_view name);
};

void read_materials(Reader& reader, const Field& table);

/// Needs the materials and the values.
void read_nodes(Reader& reader);

/// These need the nodes, and the rules need the other two.
void read_timeline(Reader& reader, const Field& list);
void read_key_bindings(Reader& reader, const Field& table);
void read_rules(Reader& reader, const Field& list);

/// What a field names. `others` are more names to suggest.
ClipId read_clip(const Character& character, const Field& name, Names others = {});
MoveId read_move(const ActorData& actor, const Field& name);
size_t read_joint(const Character& character, const Field& name);
/// 0, the whole body, for an absent field.
size_t read_layer(const ActorData& actor, const Field& name);
Transition read_transition(const Field& field);

/// Three numbers that cannot be animated.
Vec3 plain_vector(const Field& field, Vec3 fallback);

}  // namespace sinew::detail
