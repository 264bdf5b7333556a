#pragma once

#include <gtest/gtest.h>

#include "sinew/scene/world_view.hpp"
#include "support/folder.hpp"
#include "support/property.hpp"

namespace sinew::test {

/// Runs scenes that are written in the test.
class Scenes : public testing::Test {
 protected:
  World start(const std::string& text, const std::vector<std::string>& overrides = {}) const {
    return World(load_scene(folder.write("a.toml", text), {overrides}).value());
  }

  /// The error, with the test's folder left out.
  std::string refuse(const std::string& text,
                     const std::vector<std::string>& overrides = {}) const {
    const Result<Scene> scene = load_scene(folder.write("a.toml", text), {overrides});
    std::string message = scene ? "(it loaded)" : scene.error().what();
    const std::string prefix = folder.path().string() + '/';
    while (message.find(prefix) != std::string::npos) message = replaced(message, prefix, "");
    return message;
  }

  static World& run_to(World& world, double time) {
    while (world.time() < time - 1e-9) world.step();
    return world;
  }
  /// Now and then a key goes down or up.
  static std::vector<KeyEvent> random_keys(const Scene& scene, std::mt19937& random) {
    if (scene.keys().empty() || random() % 12 != 0) return {};
    return {{random() % scene.keys().size(), random() % 3 != 0}};
  }
  /// With a small crowd.
  static Scene built_in(const std::string& name) {
    return load_scene(name, {std::vector<std::string>(name == "crowd" ? 1 : 0, "count=20")})
        .value();
  }

  static Affine matrix(const World& world, std::string_view name) {
    return world.matrix(world.scene().find(name).value().at(0));
  }
  static Vec3 where(const World& world, std::string_view name) {
    return matrix(world, name).translation();
  }

  const Frame& show(const World& world, float fraction = 1) {
    view.show(world, fraction, 1, frame);
    return frame;
  }

  Folder folder;
  WorldView view;
  Frame frame;
};

}  // namespace sinew::test
