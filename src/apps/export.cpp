// The commands that write model files: convert and bake.

#include <algorithm>

#include <fmt/core.h>

#include "apps/inputs.hpp"
#include "apps/interrupt.hpp"
#include "apps/output_file.hpp"
#include "runtime/text.hpp"
#include "sinew/formats/save.hpp"
#include "sinew/motion/edit.hpp"
#include "sinew/motion/root_motion.hpp"
#include "sinew/scene/bake.hpp"

namespace sinew::app {
namespace {

namespace fs = std::filesystem;

std::string extension_of(const std::string& output) {
  return lower_case(fs::path(output).extension().string());
}

void save(const std::string& output, const std::string& bytes) {
  defer_interrupts();
  OutputFile file(output);
  file.write(bytes);
  check_interrupt();
  file.commit();
  fmt::print("{}\n", file.path().string());
}

/// "1.5:3", with either end left out.
Window parse_trim(const std::string& text) {
  const size_t colon = text.find(':');
  const auto number = [&](const std::string& part, float fallback) {
    if (part.empty()) return fallback;
    char* end = nullptr;
    const float value = std::strtof(part.c_str(), &end);
    return *end == 0 ? value : NAN;
  };
  const Window window = colon == std::string::npos ? Window{}
                                                   : Window{number(text.substr(0, colon), 0),
                                                            number(text.substr(colon + 1), 1e30F)};
  if (!(window.from >= 0 && window.from < window.to))
    throw UsageError("--trim " + text + ": expected FROM:TO in seconds, such as 0.5:2 or 1:");
  return window;
}

void edit(Character& character, ClipId id, const ConvertOptions& options, const Window* window) {
  const Skeleton& skeleton = character.skeleton;
  Clip& clip = character.clips[id];
  ClipInfo& info = character.clip_info[id];
  if (window != nullptr && window->from > clip.duration()) {
    throw Error(fmt::format("{}: clip \"{}\" is only {:.3f} s long, so --trim leaves nothing of it",
                            info.file, info.name, clip.duration()));
  }
  if (window != nullptr) clip = trim(skeleton, clip, window->from, window->to);
  SplitClip split = split_root_motion(character, clip);
  if (options.loop) split.in_place = close_loop(skeleton, split.in_place);
  if (options.loop || options.in_place)
    clip = options.in_place ? split.in_place : join_root_motion(skeleton, split);
  if (options.inputs.fps) {
    clip = resample(skeleton, clip, *options.inputs.fps);
    info.frame_rate = *options.inputs.fps;
  }
  info.travel =
      options.in_place ? Vec3{0} : split.path.between(0, clip.duration(), false).translation;
  info.loops = options.loop || (info.loops && window == nullptr);
}

/// Files of one name in several folders, and takes of one name in several files, get a number.
void name_apart(std::vector<ClipInfo>& clips) {
  for (auto clip = clips.begin(); clip != clips.end(); ++clip) {
    const std::string name = clip->name;
    const auto taken = [&](const ClipInfo& earlier) { return earlier.name == clip->name; };
    for (int number = 2; std::any_of(clips.begin(), clip, taken); ++number)
      clip->name = fmt::format("{} {}", name, number);
  }
}

}  // namespace

void convert(const ConvertOptions& options) {
  const std::string extension = extension_of(options.output);
  if (extension != ".glb" && extension != ".sinew")
    throw UsageError("-o " + options.output + ": expected a .glb or a .sinew file");
  const Window kept = parse_trim(options.trim.empty() ? ":" : options.trim);
  const Window* const window = options.trim.empty() ? nullptr : &kept;
  std::vector<fs::path> read;
  Character character = load(options.inputs, &read);
  protect(read, options.output);
  if (!options.clips.empty()) {
    const Character all = character;
    character.clips.clear();
    character.clip_info.clear();
    for (const std::string& name : options.clips) {
      character.clips.push_back(all.clips[all.clip_id(name).value()]);
      character.clip_info.push_back(all.clip_info[all.clip_id(name).value()]);
    }
  }
  const bool edited = window != nullptr || options.loop || options.in_place || options.inputs.fps;
  for (ClipId id = 0; edited && id < character.clips.size(); ++id)
    edit(character, id, options, window);
  name_apart(character.clip_info);
  const std::string bytes = extension == ".glb" ? to_glb(character) : to_cooked(character);
  save(options.output, bytes);
}

void bake(const BakeOptions& options) {
  if (extension_of(options.output) != ".glb")
    throw UsageError("-o " + options.output + ": expected a .glb file");
  std::vector<fs::path> read{options.run.input};
  const auto [world, recording] = start_run(options.scene, options.run, &read);
  protect(read, options.output);
  save(options.output,
       sinew::bake(world, recording, options.seconds.value_or(duration_of(world.scene()))));
}

}  // namespace sinew::app
