// The commands that write model files: convert and bake.

#include <algorithm>

#include <fmt/format.h>

#include "apps/inputs.hpp"
#include "apps/interrupt.hpp"
#include "formats/files.hpp"
#include "formats/outputs.hpp"
#include "formats/writers.hpp"
#include "runtime/text.hpp"
#include "runtime/utf8.hpp"
#include "sinew/formats/save.hpp"
#include "sinew/scene/bake.hpp"

namespace sinew::app {
namespace {

namespace fs = std::filesystem;

void commit(Outputs& outputs) {
  check_interrupt();
  for (const fs::path& file : outputs.commit()) fmt::print("{}\n", utf8(file));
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

ClipEdit edit_of(const ConvertOptions& options) {
  ClipEdit edit{.loop = options.loop ? Looping::whole : Looping::none,
                .frame_rate = options.inputs.fps,
                .clean = options.inputs.clean};
  if (!options.trim.empty()) edit.trim = parse_trim(options.trim);
  if (options.in_place || options.root_motion == "none") edit.root_motion = RootMotionMode::none;
  if (options.root_motion == "hips") edit.root_motion = RootMotionMode::hips;
  if (options.root_motion == "root") edit.root_motion = RootMotionMode::root;
  return edit;
}

/// With `--split`, the output's name is a folder's, which has a file for each clip.
fs::path split_folder(const fs::path& output) { return output.parent_path() / output.stem(); }

/// The names are valid on Windows too, and differ in more than letter case.
std::vector<fs::path> split_files(const fs::path& output, const Library& library) {
  if (library.clips.empty())
    throw Error(library.character.name + ": has no clips for --split to write");
  std::vector<fs::path> files;
  std::vector<std::string> taken;
  for (const LibraryClip& clip : library.clips) {
    std::string name = one_line(clip.info.name);
    std::replace_if(
        name.begin(), name.end(),
        [](char c) { return std::string_view("/\\:*?\"<>|").find(c) != std::string_view::npos; },
        '_');
    if (name.empty() || name[0] == '.') name.insert(0, "_");
    taken.push_back(free_name(lower_case(name), taken));
    files.push_back(split_folder(output) /
                    to_path(name + taken.back().substr(name.size()) + utf8(output.extension())));
  }
  return files;
}

/// Throws at once what writing would throw after all the work, and leaves nothing behind.
void check_writable(const ConvertOptions& options) {
  const fs::path output = to_path(options.output);
  NewFolders folders;
  if (options.split) folders.make(split_folder(output));
  const OutputFile trial(options.split ? split_folder(output) / output.filename() : output);
}

}  // namespace

void convert(const ConvertOptions& options) {
  const fs::path output = to_path(options.output);
  if (!can_export(output))
    throw UsageError(
        "-o " + options.output +
        ": expected a .glb, .gltf, .vrm, .fbx, .bvh, .sinew, .npy, .npz or .json file");
  const ClipEdit edit = edit_of(options);
  check_writable(options);
  std::vector<fs::path> read;
  LoadOptions loading = load_options(options.inputs, &read);
  loading.only = options.clips;
  loading.edit = edit;
  const Library library = load_for_export(options.inputs, loading);

  const std::vector<fs::path> files =
      options.split ? split_files(output, library) : std::vector<fs::path>{output};
  Outputs outputs(read, options.split ? split_folder(output) : fs::path());
  std::vector<std::string> warnings;
  ExportOptions exporting{.mesh = !options.no_mesh, .compile = loading.compile};
  if (!options.write_layout.empty()) exporting.layout = find_layout(options.write_layout).value();
  defer_interrupts();
  for (size_t f = 0; f < files.size(); ++f) {
    if (options.split) exporting.clip = f;
    const std::vector<std::string> more = outputs.add_export(library, files[f], exporting);
    warnings.insert(warnings.end(), more.begin(), more.end());
    check_interrupt();
  }
  print_warnings(warnings);
  commit(outputs);
}

void bake(const BakeOptions& options) {
  const fs::path output = to_path(options.output);
  if (extension_of(output) != ".glb")
    throw UsageError("-o " + options.output + ": expected a .glb file");
  std::vector<fs::path> read;
  const auto [world, recording] =
      start_run(open_scene(options.scene, options.run, &read), options.run, &read);
  protect(read, output);
  const std::string baked =
      sinew::bake(world, recording, options.seconds.value_or(duration_of(world.scene())));
  defer_interrupts();
  Outputs outputs(read);
  outputs.add_named(output, baked);
  commit(outputs);
}

}  // namespace sinew::app
