#pragma once

#include "scene/components/models.hpp"

/// How each type of constraint is written in a scene file.
namespace sinew::detail {

/// Copies the scene's numbers into an actor's settings of one constraint, before it is solved.
using ConstraintTuner = std::function<void(const Tick& tick, Actor& actor, size_t constraint)>;

struct ConstraintReading {
  ConstraintKind kind;
  /// For the feet, the ground.
  std::optional<Target> target;
  std::optional<Target> pole;
  ConstraintTuner tune;
};

/// Reads all of a constraint but its weight. It may add attachments to the model.
ConstraintReading read_constraint(Reader& reader, ModelData& model, const Field& table,
                                  Needs& needs);

}  // namespace sinew::detail
