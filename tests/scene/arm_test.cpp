#include "../examples/arm.hpp"
#include "scene/scenes.hpp"

namespace sinew::test {
namespace {

TEST(MatrixStack, MultipliesOnTheRightAndPopsAtTheEndOfAScope) {
  MatrixStack stack;
  stack.translate({1, 0, 0});
  {
    const auto scope = stack.push();
    stack.rotate({0, 0, 5}, pi / 2);
    stack.scale({2, 1, 1});
    demand_near(stack.top().point(x_axis), {1, 2, 0}, 1e-6);
  }
  EXPECT_EQ(stack.top().point(x_axis), Vec3(2, 0, 0));
}

TEST_F(Scenes, TheMatrixStacksArmIsTheSceneFilesArm) {
  World world(load_scene(SINEW_SOURCE "/examples/arm.toml").value());
  Primitives primitives;
  for (const double time : {0.0, 0.3, 1.25}) {
    show(run_to(world, time));
    Frame built;
    add_arm(time, primitives, built);
    ASSERT_EQ(built.drawings.size(), frame.drawings.size());
    for (size_t d = 0; d < built.drawings.size(); ++d) {
      EXPECT_EQ(built.drawings[d].model->meshes[0].positions,
                frame.drawings[d].model->meshes[0].positions);
      demand_near(built.matrices.at(d), frame.matrices.at(d), 1e-6);
    }
  }
}

}  // namespace
}  // namespace sinew::test
