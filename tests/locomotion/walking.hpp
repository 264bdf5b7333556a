#pragma once

#include <gtest/gtest.h>

#include "sinew/asset/compile.hpp"
#include "sinew/mannequin/mannequin.hpp"
#include "sinew/mannequin/playable.hpp"
#include "sinew/math/rotation.hpp"
#include "support/folder.hpp"
#include "support/walking.hpp"

namespace sinew::test {

class Walking : public testing::Test {
 protected:
  static const Character& hero() {
    static const Character character = compile(make_mannequin()).value();
    return character;
  }
  static const LocomotionDescription& playable() {
    static const LocomotionDescription description = make_playable(hero()).value();
    return description;
  }
  static Course with_box(Vec3 size, const WorldPoint& centre) {
    ColliderList list;
    list.add_plane(WorldPoint{0});
    list.add_box(size, {.origin = centre});
    return {Colliders(list), level_course().depth};
  }
  WorldPoint at(std::string_view joint) const {
    return walker.actor().joint(hero().joint_id(joint).value()).origin;
  }
  Vec3 facing() const { return walker.actor().placement().vector(z_axis); }

  Locomotion walker{playable()};
  Course level = level_course();
};

}  // namespace sinew::test
