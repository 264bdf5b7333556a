// Brings the right hand to a door handle, with the elbow down.

#include <cstdio>

#include "sinew/sinew.hpp"

int main() try {
  const sinew::Character hero = sinew::load_character("mannequin").value();
  const auto joint = [&](const char* name) { return hero.joint_id(name).value(); };
  const sinew::Vec3 handle{-0.2F, 1.1F, 0.3F};

  sinew::LocalPose local = hero.skeleton.rest_pose();
  sinew::ModelPose model = sinew::to_model(hero.skeleton, local);
  sinew::Poser poser(hero.skeleton, local, model);
  solve(poser,
        sinew::TwoBoneIk{.joints = {joint("RightArm"), joint("RightForeArm"), joint("RightHand")},
                         .target = handle,
                         .pole = sinew::Vec3{-0.4F, 0, 0}});

  std::printf("The hand is %.1f mm from the handle.\n",
              1000 * glm::distance(poser.position(joint("RightHand")), handle));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
