#pragma once

#include "scene/data.hpp"
#include "sinew/scene/world.hpp"

namespace sinew::detail {

/// One tick of a world. Its parts are in the files of `step/`.
class Stepper {
 public:
  Stepper(const SceneData& scene, WorldState& state)
      : scene_(scene),
        state_(state),
        now_{static_cast<double>(state.tick) / scene.tick_rate, state.slots},
        seconds_(state.tick == 0 ? 0 : static_cast<float>(1 / scene.tick_rate)) {}

  /// Tick 0.
  void begin();
  void step(std::span<const KeyEvent> input, const ParallelFor& parallel_for);

 private:
  using Happening = WorldState::Happening;

  template <class T>
  auto of(const T& formula) const -> decltype(Formulas{}.evaluate(formula, Moment{})) {
    return scene_.formulas.evaluate(formula, now_);
  }
  float real(Number number) const { return static_cast<float>(of(number)); }

  // tick.cpp
  void move_bodies();
  void settle();
  void update_values(float seconds);
  double read(const Reading& reading) const;

  // actions.cpp
  void run_cues();
  void run(const Actions& actions, const Happening* cause = nullptr);
  void direct(const Actions& actions);
  void push(const Actions& actions);
  void start(Index body, std::optional<Vec3> position = std::nullopt);
  void raise(const Happening& happening);
  /// Lets the rules answer the events that they have not seen. True if any acted.
  bool run_rules();
  void run_spawners();
  void spawn(const SpawnerData& spawner, std::optional<Vec3> origin);
  void destroy(Index life);

  // nodes.cpp
  void place(Index node);
  void show(Index node);
  Affine parent_matrix(const NodeData& node) const;
  Transform mount_frame(const MountData& mount) const;
  Affine matrix_of(const Target& target) const;
  Vec3 locate(const Target& target) const { return matrix_of(target).translation(); }
  using ExpressionWeights = std::array<ExpressionWeight, ActorData::max_expressions>;
  std::span<const ExpressionWeight> expressions_of(const ActorData& data,
                                                   ExpressionWeights& room) const;
  void act(Index actor, Transform& local);
  std::optional<Vec3> live(Index life, Vec3 own);
  Transform hang(Index spring);
  void place_in_world(const NodeData& data, const Affine& parent, Transform& local);
  void move_ropes();

  // constraints.cpp
  void constrain(const ConstraintData& constraint);

  // crowds.cpp
  void gather_crowds();
  void move_crowds(const ParallelFor& parallel_for);

  // contacts.cpp
  void move_volumes();
  /// True if any rule acted.
  bool find_contacts();
  void seek(Index volume);

  const SceneData& scene_;
  WorldState& state_;
  Moment now_;
  float seconds_;
};

}  // namespace sinew::detail
