// Times the way from two blended clips to the skinning palette, in Sinew and in ozz-animation.

#include <algorithm>
#include <array>

#include <fmt/core.h>
#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

#include "characters.hpp"
#include "files.hpp"
#include "scenes.hpp"
#include "sinew/asset/compile.hpp"
#include "sinew/runtime/batch.hpp"
#include "sinew/runtime/hierarchy.hpp"
#include "sinew/runtime/sample.hpp"
#include "timing.hpp"
#include "workload.hpp"

namespace sinew::bench {
namespace {

using Json = nlohmann::ordered_json;

class Sinew final : public Contender {
 public:
  Sinew(const Workload& workload, size_t characters, Flavour flavour)
      : character_(compile(workload.asset).value()),
        skin_(workload.skin),
        flavour_(flavour),
        palettes_(characters * skin_.size()) {}

  void animate(std::span<const Layer> layers) override {
    if (palettes_.size() > skin_.size()) {
      return batch_.run({character_.skeleton, character_.clips, skin_, layers, palettes_},
                        flavour_);
    }
    sample(character_.skeleton, character_.clips, layers, local_, flavour_);
    to_model(character_.skeleton, local_, model_, flavour_);
    to_palette(skin_, model_, palettes_, flavour_);
  }

  Affine palette(size_t character, size_t joint) const override {
    return palettes_[character * skin_.size() + joint];
  }

  size_t clip_bytes() const override {
    return character_.clips[0].bytes() + character_.clips[1].bytes();
  }

 private:
  Character character_;
  std::vector<SkinEntry> skin_;
  Flavour flavour_;
  Batch batch_;
  LocalPose local_;
  ModelPose model_;
  std::vector<Affine> palettes_;
};

/// The palettes that the takes give before either library has compressed them.
std::vector<Affine> true_palettes(const Workload& workload, std::span<const Layer> layers) {
  const Skeleton& skeleton = workload.asset.skeleton;
  std::vector<ModelPose> poses;
  for (size_t i = 0; i < layers.size(); i += 2) {
    LocalPose a = evaluate(skeleton, workload.asset.takes[layers[i].clip], layers[i].time);
    const LocalPose b =
        evaluate(skeleton, workload.asset.takes[layers[i + 1].clip], layers[i + 1].time);
    blend(skeleton, std::array<WeightedPose, 2>{{{a, layers[i].weight}, {b, layers[i + 1].weight}}},
          a);
    poses.push_back(to_model(skeleton, a));
  }
  std::vector<Affine> palettes(poses.size() * workload.skin.size());
  to_palette(workload.skin, poses, palettes);
  return palettes;
}

/// The farthest apart, in millimetres, that two sets of palettes put a point 3 cm from a joint.
template <class A, class B>
double farthest_apart(const Workload& workload, size_t characters, A a, B b) {
  float farthest = 0;
  for (size_t j = 0; j < workload.skin.size(); ++j) {
    const Vec3 joint = inverse(workload.skin[j].inverse_bind).translation();
    for (size_t c = 0; c < characters; ++c) {
      for (const Vec3 axis : {x_axis, y_axis, z_axis}) {
        const float gap =
            glm::distance(a(c, j).point(joint + 0.03F * axis), b(c, j).point(joint + 0.03F * axis));
        if (!(gap <= farthest)) farthest = gap;
      }
    }
  }
  return farthest * 1000;
}

Json run_case(const Workload& workload, size_t characters, int repetitions) {
  std::map<std::string, std::unique_ptr<Contender>> contenders;
  contenders["sinew"] = std::make_unique<Sinew>(workload, characters, Flavour::fast);
  contenders["sinew_exact"] = std::make_unique<Sinew>(workload, characters, Flavour::exact);
  if (auto ozz = make_ozz(workload, characters)) contenders["ozz"] = std::move(ozz);
  const auto palettes_of = [&](const std::string& name) {
    return
        [&contender = *contenders.at(name)](size_t c, size_t j) { return contender.palette(c, j); };
  };

  Json result;
  Jobs jobs;
  const std::vector<Layer> layers = deal_layers(workload, characters);
  const std::vector<Affine> truth = true_palettes(workload, layers);
  const auto true_palette = [&](size_t c, size_t j) { return truth[c * workload.skin.size() + j]; };
  for (const auto& [name, contender] : contenders) {
    contender->animate(layers);
    result[name + "_error_mm"] =
        farthest_apart(workload, characters, palettes_of(name), true_palette);
    result[name + "_clip_bytes"] = contender->clip_bytes();
    jobs[name] = [&workload, &timed = *contender, own = layers]() mutable {
      tick(workload, own);
      timed.animate(own);
    };
  }
  if (contenders.contains("ozz")) {
    // ozz's optimizer allows a millimetre at each joint of a chain.
    constexpr double same_pose_mm = 10;
    const double apart =
        farthest_apart(workload, characters, palettes_of("sinew"), palettes_of("ozz"));
    if (!(apart <= same_pose_mm))
      throw Error(fmt::format("Sinew's and ozz's poses are {:.1f} mm apart", apart));
    result["apart_mm"] = apart;
  }

  const std::map<std::string, double> times = time_jobs(jobs, repetitions);
  for (const auto& [name, time] : times)
    result[name + "_ns"] = time / static_cast<double>(characters);
  if (times.contains("ozz")) result["ratio"] = times.at("ozz") / times.at("sinew");
  if (!times.contains("ozz")) result["ozz_ns"] = nullptr;
  return result;
}

void print_table(const Json& report) {
  fmt::print("{}; {}\n", report["workload"].get<std::string>(),
             report["instruction_set"].get<std::string>());
  for (const auto& entry : report["cases"].items()) {
    fmt::print("\n{}\n", entry.key());
    for (const auto& field : entry.value().items()) {
      if (field.value().is_number())
        fmt::print("  {:24}{:12.2f}\n", field.key(), field.value().get<double>());
    }
  }
}

int run(int count, char** arguments) {
  // The corpus lies beside the checkout, and this program in the checkout's build folder.
  std::string folder =
      (std::filesystem::path(arguments[0]).parent_path() / "../../shared/corpus/locomotion")
          .string();
  bool json = false;
  int repetitions = 15;
  std::vector<std::string> wanted;
  const std::vector<std::pair<std::string, size_t>> cases{
      {"single", 1}, {"crowd_1000", 1000}, {"crowd_10000", 10000}};
  CLI::App app(
      "Times two blended clips through to the palette, in nanoseconds a character, and large "
      "scenes.",
      "sinew-bench");
  app.add_option(
      "CASE", wanted,
      "Only these, of single, crowd_1000, crowd_10000, animator, surface, scene and files");
  app.add_flag("--json", json, "Print JSON");
  app.add_option("--clips", folder,
                 "A folder with walk.fbx and jog.fbx; without one, the mannequin's clips")
      ->check(CLI::ExistingDirectory);
  app.add_option("--repetitions", repetitions, "How many timings each median is of (15)")
      ->check(CLI::PositiveNumber);
  CLI11_PARSE(app, count, arguments);

  const Workload workload = load_workload(folder);
  Json report{{"workload", workload.description},
              {"instruction_set", instruction_set()},
              {"cases", Json::object()}};
  const auto is_wanted = [&](const std::string& name) {
    return wanted.empty() || std::find(wanted.begin(), wanted.end(), name) != wanted.end();
  };
  for (const auto& [name, characters] : cases) {
    if (is_wanted(name)) report["cases"][name] = run_case(workload, characters, repetitions);
  }
  if (is_wanted("animator")) report["cases"]["animator"] = time_animator(repetitions);
  if (is_wanted("surface")) report["cases"]["surface"] = time_surface(repetitions);
  // A large scene takes a second to load.
  if (is_wanted("scene")) report["cases"]["scene"] = time_scenes((repetitions + 2) / 3);
  if (is_wanted("files"))
    report["cases"]["files"] =
        time_files(std::filesystem::path(folder) / "../mixamo/characters/Samba Dancing.fbx",
                   (repetitions + 2) / 3);
  if (report["cases"].empty()) throw Error("no such case");
  json ? fmt::print("{}\n", report.dump(2)) : print_table(report);
  return 0;
}

}  // namespace
}  // namespace sinew::bench

int main(int count, char** arguments) try {
  return sinew::bench::run(count, arguments);
} catch (const std::exception& error) {
  std::fprintf(stderr, "sinew-bench: %s\n", error.what());
  return 1;
}
