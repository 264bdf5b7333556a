#pragma once

#include "scene/file/reader.hpp"
#include "sinew/motion/repertoire.hpp"

namespace sinew::detail {

/// What a node's `model` says, whether it is of one actor or of a whole crowd.
struct ModelSetup {
  Index node = 0;
  std::shared_ptr<const Character> character;
  Repertoire repertoire;
  /// If the node has `locomotion`: how it walks, and the options of the animator on top of that.
  std::optional<LocomotionDescription> locomotion;
  AnimatorOptions animator;
  /// One for each value of the repertoire.
  std::vector<Number> values;
  /// For each event of the repertoire, the scene's.
  std::vector<Index> events;
  /// By move, when the volumes that name it are active, if not all through.
  std::map<MoveId, Window> active;
  Number speed = one;
  bool travels = true;
  std::optional<Index> material;
  Number3 color = ones;

  MoveId read_move(const Field& name) const;
  /// Returns 0, the whole body, for an absent field.
  size_t read_layer(const Field& name) const;
};

ModelSetup read_model_setup(Reader& reader, Index node, const Field& table);

struct AnimatorSetup {
  AnimatorOptions options;
  /// One for each of the options' values.
  std::vector<Number> values;
};

AnimatorSetup read_animator_setup(Reader& reader, const Character& character, const Field& table);

/// Returns a plain number from `low` to `high`, or `fallback` for an absent field.
float read_float(const Field& field, float fallback, double low = 0, double high = 1e6);
/// `others` are more names to suggest.
ClipId read_clip(const Character& character, const Field& name, Names others = {});
size_t read_joint(const Character& character, const Field& name);
std::optional<Window> read_window(const Field& field);
Transition read_transition(const Field& field);

}  // namespace sinew::detail
