#include "files.hpp"

#include <fstream>

#include <fmt/format.h>
#ifdef SINEW_ASSIMP
#include <assimp/Importer.hpp>
#endif

#include "sinew/formats/load.hpp"
#include "sinew/formats/save.hpp"
#include "timing.hpp"

namespace sinew::bench {
namespace {

namespace fs = std::filesystem;

/// The mannequin, with its mesh so many times over and one clip of so many strides.
void write_glb(const fs::path& file, size_t meshes, int strides) {
  Asset asset = read_asset("mannequin").value();
  asset.model.meshes.resize(meshes, asset.model.meshes[0]);
  asset.takes = {asset.takes[1]};
  Take& take = asset.takes[0];
  const auto repeat = [&](auto& track) {
    const size_t keys = track.times.size();
    for (int stride = 1; stride < strides; ++stride) {
      for (size_t k = 1; k < keys; ++k)
        track.add(track.times[k] + static_cast<float>(stride) * take.duration, track.values[k]);
    }
  };
  for (JointTracks& joint : take.joints) {
    repeat(joint.rotation);
    joint.translation = {};
  }
  take.duration *= static_cast<float>(strides);
  std::ofstream(file, std::ios::binary) << to_glb(compile(asset).value());
}

double bytes_when_read(const fs::path& file) {
  const double before = heap_bytes();
  const Asset asset = read_asset(file).value();
  const Character character = compile(asset).value();
  return heap_bytes() - before;
}

/// Its first clip at 0.1 mm, beside ten floats for each joint and frame.
Figures measure_cooked(const fs::path& file) {
  const Asset asset = read_asset(file).value();
  const Character character =
      compile(asset, {}, {.tolerance = 1e-4F / compile(asset).value().size}).value();
  const Take& take = asset.takes.at(0);
  const double plain = 40.0 * static_cast<double>(asset.skeleton.size()) *
                       (std::round(take.duration * take.frame_rate) + 1);
  const auto bytes = static_cast<double>(cooked_size(character, 0));
  return {{"clip_cooked_bytes", bytes},
          {"clip_smaller_by", plain / bytes},
          {"clip_error_mm", 1000 * character.clip_info[0].error}};
}

}  // namespace

Figures time_files(const fs::path& fbx, int repetitions) {
  const ScratchFolder folder;
  Jobs jobs;
  if (fs::exists(fbx)) {
    std::ofstream(folder.path / "cooked", std::ios::binary)
        << to_cooked(load_character(fbx).value());
    jobs["read_ms"] = [&] { read_asset(fbx).value(); };
    jobs["read_and_compile_ms"] = [&] { load_character(fbx).value(); };
    jobs["cooked_ms"] = [&] { load_character(folder.path / "cooked").value(); };
#ifdef SINEW_ASSIMP
    jobs["assimp_ms"] = [&] {
      if (Assimp::Importer().ReadFile(fbx.string(), 0) == nullptr) throw Error("assimp failed");
    };
#endif
  }
  for (const int size : {10, 100}) {
    write_glb(folder.path / fmt::format("frames_{}", size), 0, size);
    write_glb(folder.path / fmt::format("vertices_{}", size), size, 1);
    for (const char* kind : {"frames", "vertices"}) {
      const std::string name = fmt::format("{}_{}", kind, size);
      jobs[name + "_ms"] = [file = folder.path / name] { load_character(file).value(); };
    }
  }
  Figures times = time_jobs(jobs, repetitions);
  for (auto& entry : times) entry.second /= 1e6;
  if (times.contains("cooked_ms"))
    times["cooked_ratio"] = times["read_and_compile_ms"] / times["cooked_ms"];
  if (fs::exists(fbx)) times.merge(measure_cooked(fbx));
  for (const std::string kind : {"frames", "vertices"}) {
    times[kind + "_time_ratio"] = times[kind + "_100_ms"] / times[kind + "_10_ms"];
    times[kind + "_memory_ratio"] = bytes_when_read(folder.path / (kind + "_100")) /
                                    bytes_when_read(folder.path / (kind + "_10"));
  }
  return times;
}

}  // namespace sinew::bench
