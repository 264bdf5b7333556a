#include <fstream>

#include "check.hpp"
#include "sinew/render/headless.hpp"
#include "sinew/render/renderer.hpp"
#include "sinew/scene/bake.hpp"
#include "sinew/scene/camera.hpp"
#include "sinew/scene/frame.hpp"
#include "sinew/scene/input.hpp"
#include "sinew/scene/primitives.hpp"
#include "sinew/scene/scene.hpp"
#include "sinew/scene/world.hpp"
#include "sinew/scene/world_view.hpp"

namespace released {
using namespace sinew;

void check_scene() {
  std::ofstream("small.toml") << R"(duration = 2
values = { height = 1 }
nodes.hero = { translate = [0, "height", 0], model = { file = "mannequin", play = "idle" } }
keys.k = { label = "shout", event = "shout" })";
  std::ofstream("keys.txt") << "0.01 k press\n";
  std::vector<std::filesystem::path> read;
  SceneModels models;
  const Scene scene = load_scene("small.toml", {{"height=3"}, &read, &models}).value();
  CHECK(is_scene("small.toml") && is_scene("arena") && !read.empty() && models.size() == 1);
  CHECK(scene.name() == "small.toml" && scene.duration() == 2 && scene.tick_rate() == 60);
  CHECK(scene.value_names()[0] == "height" && scene.value_start(0) == 3.0);
  const KeyBinding key = scene.keys()[0];
  CHECK(key.key == "k" && key.label == "shout" && !scene.shows_keys());
  CHECK(scene.shaders().empty() && scene.warnings().empty());
  const Place hero = scene.find("hero").value()[0];
  CHECK(hero.name == "hero" && hero.joint == Place::no_joint);
  CHECK(scene.find("hero/Head").value()[0].node == hero.node);

  const Recording input = Recording::load("keys.txt", scene).value();
  const KeyEvent press = input.at(1)[0];
  CHECK(input.warnings().empty() && press.key == 0 && press.down);
  World world(scene, 7);
  const World start = world;
  Snapshot snapshot;
  world.save(snapshot);
  world.set_value(0, 5);
  world.step(input.at(1), {});
  const Event event = world.events()[0];
  CHECK(event.name == "shout" && event.node.empty() && event.other.empty());
  CHECK(world.tick() == 1 && near(world.time(), 1 / world.scene().tick_rate()));
  CHECK(world.value(0) == 5 && near(world.matrix(hero).translation().y, 5));
  CHECK(world.animator(hero)->status().playing && world.checksum() != start.checksum());
  world.restore(snapshot).value();
  CHECK(world.checksum() == start.checksum() && bake(world, input, 0.1).starts_with("glTF"));

  WorldView view;
  view.adjust_camera = [](Camera& camera) { camera.far_plane = 77; };
  view.parallel_for = {};
  Frame frame;
  view.show(world, 1, 1.5F, frame);
  const Subject& subject = view.subjects()[0];
  CHECK(frame.camera.far_plane == 77 && subject.name == "hero" && subject.drawing);
  CHECK(subject.pose.joints.size() == subject.character->skeleton.size());
  CHECK(near(subject.placement.translation().y, 3));
}

void check_drawing(const Character& hero) {
  const auto red = std::make_shared<Shader>(Shader{
      "red.glsl", "vec4 surface(vec4 c, vec2 uv, vec3 p) { return vec4(1.0, 0.0, 0.0, 1.0); }"});
  const Material paint{.unlit = true, .shader = red};
  Frame frame;
  frame.time = 1;
  frame.camera = Camera{{0, 0, 5}, look_at({0, 0, 5}, Vec3{0}), radians(35), 0.1F, 100};
  CHECK(Orbit{0, 0, 1}.frame(Vec3{0}, 1, 1, 1).position.z > 1);
  frame.atmosphere = Atmosphere{Vec3{0}, Vec3{0}, Vec3{0.3F}, Vec3{0.3F}, 0, 0};
  frame.lights.push_back(Light{Light::Kind::point, y_axis, Vec3{1}, 5, false});
  frame.shadow_centre = Vec3{0};
  frame.shadow_radius = 3;
  frame.panels.push_back(Panel{{0, 0}, {0.2F, 0.2F}, {0, 1, 0, 1}});
  frame.labels.push_back(Label{"text", {0.5F, 0.9F}, {0.5F, 0.5F}, 0.1F, Vec4{1}});
  Primitives primitives;
  primitives.add(frame, Shape::box, Vec3{1}, Affine{}, Look{&paint, Vec4{1}, true, false, true});
  const Primitives::Posed ball = primitives.pose(Shape::sphere, Vec3{1});
  frame.add(ball.model, to_affine({{0, 0, -3}}) * to_affine(ball.joints[0]));
  frame.add(hero.model, to_model(hero.skeleton, hero.skeleton.rest_pose()), to_affine({{1, 0, 0}}));
  const Frame::Drawing last = frame.drawings.back();
  CHECK(last.model == hero.model && last.look.casts_shadow && ball.morph == 0);
  CHECK(last.first_matrix < frame.matrices.size() &&
        last.first_weight <= frame.morph_weights.size());

  const HeadlessContext context = HeadlessContext::create().value();
  Renderer renderer;
  renderer.prepare(red);
  renderer.draw(frame, PictureSize{64, 64});
  const Image picture = renderer.read();
  const size_t middle = size_t{4} * (32 * 64 + 32);
  CHECK(picture.width == 64 && picture.pixels[middle] == 255 && picture.pixels[middle + 1] == 0);
  CHECK(picture.pixels[1] == 255 && renderer.draw_calls() >= 3 && Frame::most_lights >= 8);
  // It needs a window, so it is only compiled.
  [[maybe_unused]] const auto present = [&] { renderer.present(0); };
  frame.clear();
  CHECK(frame.drawings.empty());
}

}  // namespace released
