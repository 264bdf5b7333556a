#pragma once

#include "sinew/asset/frames.hpp"

/// The steps from joint positions, as they were given, to a take.
namespace sinew::arrays {

/// The `Asset::format` of a rig whose rest pose was made up from its motion.
inline constexpr std::string_view positions_format = "joint positions";

/// The joints of each frame in turn.
struct Positions {
  size_t joints = 1;
  std::vector<Vec3> places;
  float seconds = 0;

  size_t frames() const { return places.size() / joints; }
  Vec3 at(size_t frame, size_t joint) const { return places[frame * joints + joint]; }
  /// The median distance between two joints, over the frames that have both. With none it is 0.
  float usual_distance(size_t a, size_t b) const;
};

/// Checks the frames, and returns their positions with gaps and doubtful ones filled in.
Positions read_positions(std::span<const Joint> joints, const PositionFrames& frames,
                         std::vector<std::string>& warnings);

/// Whether the roles have both arms and both legs, down to the knees.
bool has_limbs(const Humanoid& roles);

/// Returns the turn that makes Y point up, and warns if that was a guess. A stated axis may still
/// point down, as a camera's does. Unless the positions may be `in_any_space`, they are turned only
/// if there is no doubt.
Quat find_upright(const Positions& positions, const Humanoid& roles, std::optional<UpAxis> stated,
                  bool in_any_space, std::vector<std::string>& warnings);

/// Whether the hips stay at one point throughout, while the feet move.
bool is_pinned(const Positions& positions, const Humanoid& roles);

/// Returns the height of the lowest joint in each frame. Roots above the hips do not count.
std::vector<float> lowest_heights(const Positions& positions, const Skeleton& skeleton,
                                  const Humanoid& roles);

/// Returns a rig with the positions as its take. `rig` has the names and the parents. If it has
/// roles, its rest pose is a T pose that is only to be fitted. Its warnings are kept.
Asset make_rig(Asset rig, const PositionFrames& frames);

/// Finds the rotations, as `make_take` does for positions that are whole and upright.
Take solve_rotations(const Character& character, const Positions& positions,
                     const std::string& name, float frame_rate);

}  // namespace sinew::arrays
