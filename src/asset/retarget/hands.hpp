#pragma once

#include <deque>

#include "asset/retarget/holds.hpp"

namespace sinew::retarget {

/// Keeps what a clip's hands touch on a body of other proportions: each other, one prop, the body
/// or the floor. It also keeps the arms out of the body, as far as the clip's are.
class Hands {
 public:
  /// `to_target` turns and scales from the source's space, and `floor` is the height of the
  /// source's floor after that.
  Hands(const Performer& from, const Performer& to, const Drives& drives, const Affine& to_target,
        const Frames& frames, float floor);

  /// Takes the character's next pose. `take` gets each corrected pose once those that follow it
  /// closely are known, and all the rest with the last one.
  void add(BodyPose pose, const std::function<void(BodyPose)>& take);

 private:
  /// How far each elbow and each wrist should move, as the chest sees it.
  struct Wish {
    /// How far the shoulders should come down.
    float drop = 0;
    std::array<Vec3, 2> elbows{};
    std::array<Vec3, 2> wrists{};
    /// The rotation vector by which each whole arm should then turn.
    std::array<Vec3, 2> swings{};
  };
  using Spots = Surface::Spots;

  Vec3 grip(const Performer& of, const BodyPose& pose, size_t side) const;
  Vec3 on_body(const Spots& spots, size_t side, const BodyPose& pose) const;
  Vec3 floor_palm(const BodyPose& source, size_t side) const;
  float floor_shortfall(const Holds& holds, const BodyPose& source, const BodyPose& pose) const;
  void lower_shoulders(float drop, BodyPose& pose) const;
  Vec3 on_floor(const BodyPose& source, size_t side, Vec3 palm, float hold);
  Vec3 way_out(const Spots& spots, const BodyPose& pose, Vec3 point, float margin) const;
  Vec3 elbow_way_out(const BodyPose& source, size_t side, const BodyPose& pose) const;
  Vec3 swing_out(const BodyPose& source, size_t side, const Spots& palm_spots,
                 const BodyPose& pose) const;
  void swing_elbows(const Wish& wish, BodyPose& pose) const;
  Vec3 palm_span(const BodyPose& source) const;
  std::array<Vec3, 2> wrist_offsets(const Holds& holds, const BodyPose& source,
                                    const std::array<Spots, 2>& spots, const BodyPose& pose);
  Wish wish_for(size_t frame, BodyPose pose);
  void grant(size_t frame, size_t reach, BodyPose& pose) const;

  const Performer& from_;
  const Performer& to_;
  const Affine& to_target_;
  const Frames& frames_;
  float floor_;
  float leg_;
  float ratio_;
  /// Whether each arm is there on both bodies, and driven by its own.
  std::array<bool, 2> active_{};
  std::vector<Holds> holds_;
  std::vector<Wish> wishes_;
  /// The poses that wait for the wishes after them.
  std::deque<BodyPose> waiting_;
  /// For each hand on the floor, how far it is from where the source's is.
  std::array<Vec3, 2> floor_offsets_{};
};

}  // namespace sinew::retarget
