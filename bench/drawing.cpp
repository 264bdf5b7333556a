#include "drawing.hpp"

#include <chrono>

#include <epoxy/gl.h>
#include <fmt/format.h>
#include <oneapi/tbb/parallel_for.h>

#include "sinew/render/headless.hpp"
#include "sinew/render/renderer.hpp"
#include "sinew/scene/world_view.hpp"

namespace sinew::bench {
namespace {

template <class Work>
double milliseconds(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

void time_frames(const std::string& name, const Scene& scene, int frames, Figures& figures) {
  const ParallelFor all_cores = [](size_t count, const std::function<void(size_t)>& work) {
    tbb::parallel_for(size_t{0}, count, work);
  };
  World world(scene);
  WorldView view;
  view.parallel_for = all_cores;
  Frame frame;
  Renderer renderer;
  const auto step = [&] { world.step({}, all_cores); };
  const auto pose = [&] { view.show(world, 1, 16.0F / 9, frame); };
  const auto draw = [&] {
    renderer.draw(frame, {1920, 1080});
    glFinish();
  };

  // Past any title. The first picture compiles the shaders and uploads the models.
  while (world.time() < scene.duration() / 3) step();
  pose();
  draw();
  double stepping = 0;
  double posing = 0;
  double drawing = 0;
  int done = 0;
  for (; done < frames && stepping + posing + drawing < 3000; ++done) {
    stepping += milliseconds(step);
    posing += milliseconds(pose);
    drawing += milliseconds(draw);
  }
  figures[name + "_step_ms"] = stepping / done;
  figures[name + "_pose_ms"] = posing / done;
  figures[name + "_draw_ms"] = drawing / done;
}

}  // namespace

Figures time_drawing(int frames) {
  const HeadlessContext context = HeadlessContext::create().value();
  Figures figures;
  for (const char* name : {"film", "fishing", "arena"})
    time_frames(name, load_scene(name).value(), frames, figures);
  for (const int count : {2'000, 20'000, 100'000}) {
    // From the top of the camera's climb.
    const SceneOptions options{.overrides = {fmt::format("count={}", count),
                                             "nodes.camera.orbit.radius=1.15 * edge + 4",
                                             "nodes.camera.orbit.height=0.5 * edge + 3"}};
    time_frames(fmt::format("crowd_{}", count), load_scene("crowd", options).value(), frames,
                figures);
  }
  return figures;
}

}  // namespace sinew::bench
