#pragma once

#include "sinew/actor/description.hpp"
#include "sinew/locomotion/matching.hpp"
#include "sinew/physics/mover.hpp"
#include "sinew/runtime/parallel.hpp"

namespace sinew::detail {
struct WalkerKind;
}

/// What a kind of walking character is made of: which clip does what, and how it handles.
namespace SINEW_EXPORT sinew {

/// How a walking character decides what to play.
enum class LocomotionMethod {
  /// It matches if the clips hold enough takes for that, unless gaits are stated and takes are not.
  automatic,
  /// It blends cycles by velocity.
  gaits,
  /// It searches takes for the frame that best goes on along the wanted path. Gaits fill in.
  matching,
};

/// The clips that locomotion plays, each named as `Character::clip_id` takes it. An empty name is
/// a role that has no clip.
struct LocomotionClips {
  std::string idle;
  /// The cycles that walk or run, in any direction. Each one's velocity is measured.
  std::vector<std::string> gaits;
  /// These turn on the spot.
  std::string turn_left, turn_right;
  /// One clip of a whole jump may have all three roles.
  std::string take_off, fall, land;
  /// Starts, stops, pivots and further turns. Which of those each one is, is measured.
  std::vector<std::string> transitions;
  /// Raw capture, for matching. With either method, an idle and gaits are cut out of it if no clip
  /// is like them.
  std::vector<std::string> takes;
  LocomotionMethod method = LocomotionMethod::automatic;
  /// The idle and the gaits of the stance "crouch", in any order.
  std::vector<std::string> crouch;
  /// The clips that vault over a fence, or step or climb onto a ledge. Which they do is measured.
  std::vector<std::string> traversals;
};

/// How the measuring of takes is done. It takes about a second for each ten minutes of them.
struct LocomotionWork {
  ParallelFor parallel_for;
  /// It may be called from any of those threads, but from one at a time.
  std::function<void(size_t done, size_t total)> progress;
};

/// Returns the roles of `stated`, and gives each one that it leaves empty to the clip that suits it
/// best, if any does. Clips are judged by how their feet and hips move, and names are only hints.
/// It is an error if the character has no legs, or a stated clip cannot have its role.
Result<LocomotionClips> sort_clips(const Character& character, const LocomotionClips& stated = {});

/// How a walking character handles. Lengths are for a human, and are multiplied by
/// `LocomotionDescription::scale`.
struct LocomotionSettings {
  /// The seconds in which its velocity goes half of the way to the wanted one.
  float half_life = 0.1F;
  /// The max change of its velocity, in metres a second squared.
  float max_acceleration = 12;
  /// The max rate at which it turns, in radians a second.
  float turn_speed = radians(420);
  /// The metres that a jump rises.
  float jump_height = 0.75F;
  /// The share of its acceleration that it has in the air.
  float air_control = 0.3F;
  /// How far it leans into starts, stops and turns. 0 is upright, and 1 would balance the force.
  float lean = 0.4F;
  /// It slows on stairs and slopes, so as to rise or descend by at most these metres a second.
  float max_climb = forever;
  /// For matching: at 0 it steers as the performer does, with all of their weight. At 1 it steers
  /// by the half-life, the max acceleration and the turn speed above, as gaits do.
  float snap = 0.25F;
  /// It goes at no more than these metres a second, whatever is asked.
  float max_speed = forever;
  /// A landing is hard from these metres a second downward.
  float hard_landing_speed = 8;
  /// Kilograms, for `keep_apart`. With 0 it passes through other characters.
  float mass = 75;
};

/// Another way to stand and go, such as a crouch or a limp.
struct LocomotionStance {
  std::string name;
  /// Its idle, gaits and transitions, in any order: which is which is measured. With no idle or no
  /// gait it has the usual ones, or if it is named "crouch" those of `LocomotionClips::crouch`.
  std::vector<std::string> clips;
  /// Its capsule, in metres of model space. The height defaults to that of the head in its clips,
  /// and the radius to the usual one.
  std::optional<float> height, radius;
  /// They default to the usual ones. A crouch with no max speed gets twice that of its fastest
  /// gait.
  std::optional<LocomotionSettings> settings;
};

/// Describes a walking character.
struct LocomotionOptions {
  /// Roles that are left empty go to the clips that `sort_clips` picks.
  LocomotionClips clips;
  LocomotionSettings settings;
  /// The capsule, in metres of model space. By default it is fitted to the character.
  std::optional<CapsuleSettings> capsule;
  /// Its actions, layers, constraints, attachments and hit volumes. The animator must have no base
  /// and no direct blend, since locomotion is that.
  ActorOptions actor;
  LocomotionWork work;
  /// These are stances 1 and on. If none is named "crouch" and there are clips for one, it follows.
  std::vector<LocomotionStance> stances;
  /// The name of an action that a hard landing queues, such as a roll.
  std::string hard_landing;
};

/// A clip that locomotion plays, and what was measured of it.
struct LocomotionRole {
  /// "idle", "gait", "turn_left", "turn_right", "start", "stop", "pivot", "take_off", "fall",
  /// "land", "take", "vault" or "step_up". A crouch has "crouch_idle" and "crouch_gait", and other
  /// stances "stance_idle", "stance_gait" and "stance_transition".
  std::string_view role;
  ClipId clip = 0;
  /// Of a gait, a start, a stop or a pivot: its metres a second, and its direction in radians to
  /// the left of straight ahead.
  float speed = 0;
  float direction = 0;
};

/// A character with its sorted and measured clips, ready to make a `Locomotion` of. It is
/// immutable, and copies share their data.
class LocomotionDescription {
 public:
  /// It needs an idle and at least one gait. `add_locomotion_clips` supplies those that a character
  /// lacks. The error names what is missing or out of range.
  static Result<LocomotionDescription> make(const Character& character,
                                            const LocomotionOptions& options = {});

  /// Returns the same walking character with another actor, and measures nothing again.
  Result<LocomotionDescription> with(const ActorOptions& actor) const;

  const ActorDescription& actor() const { return actor_; }
  std::span<const LocomotionRole> roles() const;
  /// Returns the character's size as a multiple of a human's, which goes mostly by its legs.
  float scale() const;
  /// Returns the axis of model space that it faces along. A creature's is found from its clips.
  Vec3 forward() const;
  size_t leg_count() const;
  /// Return the metres a second at which to have it walk, and run: a human's times its scale, or as
  /// near to that as its own gaits stretch unnoticed. A creature's are those of its gaits.
  float walk_speed(size_t stance = 0) const;
  float run_speed(size_t stance = 0) const;
  const CapsuleSettings& capsule(size_t stance = 0) const;
  /// Stance 0 is the usual one, and is named "stand". The error of `stance_id` suggests a name.
  size_t stance_count() const;
  const std::string& stance_name(size_t stance) const;
  Result<size_t> stance_id(std::string_view name) const;
  /// Returns null unless it plays by motion matching.
  const MatchingReport* matching() const;
  /// Finds one of `MatchingReport::tags` by name. The error suggests the nearest.
  Result<size_t> tag_id(std::string_view tag) const;

 private:
  friend struct detail::Inside;
  LocomotionDescription(ActorDescription actor, std::shared_ptr<const detail::WalkerKind> data)
      : actor_(std::move(actor)), data_(std::move(data)) {}

  ActorDescription actor_;
  std::shared_ptr<const detail::WalkerKind> data_;
};

}  // namespace sinew
