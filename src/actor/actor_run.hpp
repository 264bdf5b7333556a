#pragma once

#include "runtime/scratch.hpp"
#include "sinew/actor/actor.hpp"

namespace sinew::detail {

/// Some actors that one thread steps, with their palettes.
class ActorRun {
 public:
  static constexpr size_t max_length = 256;

  ActorRun(std::span<Actor> actors, std::span<Affine> palettes)
      : actors_(actors), palettes_(palettes), entries_(palettes.size() / actors.size()) {}

  void step(float seconds, const GroundQuery& ground);

  /// Asks the cache for the memory that an actor's step reads. The actor says where that is, so it
  /// should have been fetched itself a turn earlier.
  static void prefetch_state(const Actor& actor);
  /// Ask for the memory of the next local pose, and of the model pose.
  static void prefetch_next_pose(const Actor& actor) { actor.state_.pose.prefetch_next_pose(); }
  static void prefetch_model(const Actor& actor) { actor.state_.pose.prefetch_model(); }
  /// Asks for what placing an actor and finishing its step read.
  static void prefetch_placement(const Actor& actor);

 private:
  std::span<Affine> palettes(size_t first, size_t count) const {
    return palettes_.subspan(first * entries_, count * entries_);
  }
  void step_to_palette(size_t a, float seconds, const GroundQuery& ground);
  void write_palettes(const ActorData& data, size_t begin, size_t end);

  std::span<Actor> actors_;
  std::span<Affine> palettes_;
  size_t entries_;
  Scratch& scratch_ = Scratch::of_this_thread();
};

}  // namespace sinew::detail
