#include "mannequin/rig.hpp"

#include <stdexcept>

namespace sinew::mannequin {
namespace {

std::string sided(std::string_view name, Hand hand) {
  return (hand == Hand::left ? "Left" : "Right") + std::string(name);
}

struct Finger {
  /// From the wrist. The palm faces down.
  Vec3 root;
  Vec3 direction;
  std::array<float, 3> lengths;
};

constexpr std::array<Finger, finger_names.size()> fingers{{
    {{0.024F, -0.008F, 0.020F}, {0.56F, -0.26F, 0.78F}, {0.040F, 0.030F, 0.024F}},
    {{0.094F, 0.002F, 0.034F}, {1, 0, 0.32F}, {0.038F, 0.024F, 0.018F}},
    {{0.098F, 0.003F, 0.010F}, {1, 0, 0.06F}, {0.041F, 0.027F, 0.019F}},
    {{0.094F, 0.002F, -0.014F}, {1, 0, -0.20F}, {0.038F, 0.025F, 0.018F}},
    {{0.084F, -0.001F, -0.035F}, {1, 0, -0.50F}, {0.031F, 0.019F, 0.016F}},
}};

}  // namespace

std::string finger_joint(size_t finger, int bone) {
  return "Hand" + std::string(finger_names[finger]) + std::to_string(bone);
}

Rig::Rig() {
  std::vector<Joint> joints;
  const auto add = [&](std::string name, int parent, Vec3 position) {
    const Vec3 origin = parent == no_parent ? Vec3{0} : positions_[static_cast<size_t>(parent)];
    joints.push_back({std::move(name), parent, {.translation = position - origin}});
    positions_.push_back(position);
    return static_cast<int>(joints.size()) - 1;
  };
  const int hips = add("Hips", no_parent, {0, 0.98F, 0});
  int chest = add("Spine", hips, {0, 1.07F, -0.01F});
  chest = add("Spine1", chest, {0, 1.18F, -0.015F});
  chest = add("Spine2", chest, {0, 1.30F, -0.015F});
  const int neck = add("Neck", chest, {0, 1.485F, -0.025F});
  add("HeadTop_End", add("Head", neck, {0, 1.565F, -0.01F}), {0, 1.80F, 0});

  for (const Hand hand : both_hands) {
    const auto limb = [&](std::string_view name, int parent, Vec3 position) {
      return add(sided(name, hand), parent, mirrored(hand, position));
    };
    constexpr Vec3 wrist{0.71F, 1.425F, -0.02F};
    int arm = limb("Shoulder", chest, {0.04F, 1.435F, -0.015F});
    arm = limb("Arm", arm, {0.18F, wrist.y, wrist.z});
    arm = limb("ForeArm", arm, {0.46F, wrist.y, wrist.z});
    arm = limb("Hand", arm, wrist);
    for (size_t f = 0; f < fingers.size(); ++f) {
      Vec3 position = wrist + fingers[f].root;
      int parent = limb(finger_joint(f, 1), arm, position);
      int bone = 1;
      for (const float length : fingers[f].lengths) {
        position += glm::normalize(fingers[f].direction) * length;
        parent = limb(finger_joint(f, ++bone), parent, position);
      }
    }
    int leg = limb("UpLeg", hips, {0.088F, 0.925F, 0});
    leg = limb("Leg", leg, {0.088F, 0.51F, 0.005F});
    leg = limb("Foot", leg, {0.088F, 0.085F, -0.015F});
    leg = limb("ToeBase", leg, {0.088F, 0.025F, 0.115F});
    limb("Toe_End", leg, {0.088F, 0.025F, 0.19F});
  }
  skeleton_ = Skeleton(std::move(joints));
}

size_t Rig::joint(std::string_view name, Hand hand) const {
  if (const auto central = skeleton_.find(name)) return *central;
  if (const auto limb = skeleton_.find(sided(name, hand))) return *limb;
  throw std::invalid_argument("the mannequin has no joint " + std::string(name));
}

}  // namespace sinew::mannequin
