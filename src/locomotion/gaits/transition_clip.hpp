#pragma once

#include "locomotion/roles/clip_study.hpp"

namespace sinew::detail {

/// A character is under way over this many legs a second.
inline constexpr float transition_speed = 0.7F;
/// A turn on the spot is at least this wide.
inline constexpr float min_turn = radians(40);
/// A start goes on for one more step, of this long, once it has its speed.
inline constexpr float last_step_seconds = 0.3F;

/// A clip that starts, stops, reverses or turns on the spot.
struct TransitionClip {
  enum class Kind { start, stop, pivot, turn };
  Kind kind = Kind::start;
  size_t slot = 0;
  /// The seconds of it that play.
  Window window;
  /// At even times through the clip: how far it is along its way past its *mark*, where it is
  /// still, and how far it has turned.
  std::vector<Vec2> curve;
  float duration = 0;
  /// Its speed where it is under way, the direction of that in body space, and its whole turn.
  float speed = 0;
  float direction = 0;
  float turn = 0;
  float floor = 0;
  /// For each foot, its contacts in order.
  std::vector<std::vector<Stance>> stances;
};

/// Returns nothing unless a clip starts, stops, reverses or turns on the spot.
std::optional<TransitionClip> measure_transition(const ClipStudy& study, const Body& body);

}  // namespace sinew::detail
