#pragma once

#include <map>

#include "sinew/asset/asset.hpp"
#include "support/property.hpp"

namespace sinew::test {

/// The built-in character, made once.
const Asset& mannequin();
const Take& mannequin_take(std::string_view name);

/// Makes other people's rigs out of the mannequin. Joints are always given by the names that they
/// had on it, or that they were added with. In a name, "%" stands for both "Left" and "Right".
class Remodel {
 public:
  Remodel();

  /// A "%" in the new name becomes one of `sides`.
  void rename(const std::string& joint, const std::string& name,
              std::array<std::string, 2> sides = {"L", "R"});
  /// Gives every joint a name that says nothing.
  void number_joints();
  void reparent(const std::string& joint, const std::string& parent);
  /// Its skin and its children go to its parent.
  void remove(const std::string& joint);
  /// With all that is under it.
  void prune(const std::string& joint);
  /// A joint with no skin, `along` the way from one joint to another, that moves with the first.
  void add(const std::string& joint, const std::string& parent, const std::string& from,
           const std::string& to = "", float along = 0);
  /// A joint on the ground above all others.
  void add_root();
  /// A node that is no bone and stays where it is, such as a camera.
  void add_node(const std::string& name, Vec3 place);
  /// Moves a joint alone. `by` is for the left, and is mirrored for the right.
  void shift(const std::string& joint, Vec3 by);
  /// Gives a joint's skin to another.
  void reskin(const std::string& joint, const std::string& heir);
  /// Makes no joint a bone, and hangs each one's skin on a node of its own that stands at the
  /// origin.
  void make_rigid();
  /// Gives each joint axes of its own.
  void reorient(Dice& dice);
  /// Moves the joints and the skin. Takes are then no longer true to the rig.
  void reshape(const std::function<Vec3(Vec3)>& move);

  /// With these takes of the mannequin's, keyed so that each joint goes as it does there.
  Asset build(const std::vector<std::string>& takes = {}) const;

  bool has(const std::string& joint) const { return nodes_.contains(joint); }
  /// In the skeleton that `build` makes.
  size_t index(const std::string& joint) const;
  /// Where a joint of the mannequin would be in a pose of this rig, even if it has been removed.
  Vec3 place(const ModelPose& pose, const std::string& joint) const;

 private:
  struct Node {
    std::string name;
    std::string parent;
    /// In model space.
    Transform rest;
    /// The mannequin's joint that it moves with, or empty.
    std::string leader;
    bool bone = true;
  };
  std::vector<std::string> order() const;
  std::string heir(std::string joint) const;
  /// The joint that has the skin of one of the mannequin's.
  std::string skinner(std::string joint) const;
  Take bake(const Take& take, const Skeleton& skeleton) const;

  std::map<std::string, Node> nodes_;
  /// Each removed joint, as it was.
  std::map<std::string, Node> removed_;
  /// For each joint whose skin another has, that one.
  std::map<std::string, std::string> skinners_;
  Model model_;
};

ModelPose pose_in(const Skeleton& skeleton, const Take& take, float time);

}  // namespace sinew::test
