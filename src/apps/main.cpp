// The command line: flags, help and exit statuses.

#include <cmath>
#include <cstdio>
#include <iostream>

#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include "apps/commands.hpp"
#include "apps/interrupt.hpp"
#include "apps/platform.hpp"
#include "apps/threads.hpp"
#include "runtime/text.hpp"
#include "sinew/runtime/simd.hpp"
#include "sinew/runtime/version.hpp"

namespace sinew::app {
namespace {

enum Status { done = 0, bad_input = 1, bad_usage = 2 };

/// Unlike CLI11's own range, it refuses NaN.
CLI::Validator between(double low, double high) {
  return {[=](const std::string& text) {
            const double value = std::strtod(text.c_str(), nullptr);
            std::ostringstream complaint;
            if (!(value >= low && value <= high))
              complaint << "must be from " << low << " to " << high;
            return complaint.str();
          },
          ""};
}

constexpr double a_day = 86400;

void add_folder_flags(CLI::App& command, Inputs& inputs) {
  command.add_flag("--recursive", inputs.recursive, "Read the sub-folders of folders too");
  command.add_flag("--skip-bad", inputs.skip_bad,
                   "Go on without the files of clips that cannot be used");
  command
      .add_option("--textures", inputs.texture_folders,
                  "Another folder that textures may be read from; may be repeated")
      ->type_name("FOLDER")
      ->allow_extra_args(false);
}

void add_threads_flag(CLI::App& command) {
  command
      .add_option_function<size_t>("--threads", limit_threads,
                                   "The most that loading and crowds use (all cores)")
      ->check(between(1, 4096));
}

void add_layout_flag(CLI::App& command, const char* name, std::string& layout, const char* does) {
  const std::span names = layout_names();
  command.add_option(name, layout, does)
      ->transform(
          CLI::IsMember(std::vector<std::string>(names.begin(), names.end()), CLI::ignore_case));
}

CLI::App& add_command(CLI::App& app, const char* name, const char* does, const std::string& example,
                      Inputs& inputs) {
  CLI::App& command = *app.add_subcommand(name, does);
  command.footer("Example:\n  " + example);
  command
      .add_option("INPUT", inputs.files,
                  "A recipe or the character, then its clips: FBX, glTF, BVH or OBJ files, arrays, "
                  "folders, zips, or \"mannequin\"")
      ->required();
  command
      .add_option(
          "--tolerance", inputs.tolerance,
          "How far compiled clips may move the skin, in percent of the character's size (0.02)")
      ->check(between(1e-4, 10));
  command.add_flag("--compact", inputs.compact,
                   "Compile clips to take less memory, and more time to sample");
  command
      .add_option("--unit", inputs.unit, "Metres for a unit of length, in files that state none")
      ->check(between(1e-9, 1e9));
  command.add_option("--fps", inputs.fps, "Frames a second, in files that state none (30)")
      ->check(between(1e-3, 1e5));
  command
      .add_option("--up", inputs.up,
                  "The axis that is up in BVH files and arrays, where the guess is wrong")
      ->transform(CLI::IsMember({"y", "z"}, CLI::ignore_case));
  add_layout_flag(command, "--layout", inputs.layout,
                  "What an array holds, where that is in doubt");
  command.add_flag("--clean", inputs.clean,
                   "Remove jitter, level the floor and keep planted feet in place");
  command.add_option("--map", inputs.map,
                     "A file of lines CLIP_JOINT = CHARACTER_JOINT, where the guess is wrong");
  command.add_option("--skinning", inputs.skinning, "In place of what the file says")
      ->check(CLI::IsMember({"linear", "dual_quaternion"}));
  add_folder_flags(command, inputs);
  return command;
}

void add_scene_flags(CLI::App& command, SceneRun& run) {
  command
      .add_option("--set", run.overrides, "Change a scene's value, as PATH=VALUE; may be repeated")
      ->allow_extra_args(false);
  command.add_option("--input", run.input,
                     "A scene's input, in lines of TIME KEY down|up|press and TIME AXIS NUMBER");
  add_threads_flag(command);
  command.add_option("--seed", run.seed, "For a scene's random numbers (0)")
      ->check(between(0, UINT32_MAX));
}

void add_play_flag(CLI::App& command, ShowOptions& options) {
  command.add_flag_callback(
      "--play", [&options] { options.level = playground_name; },
      "Put the character in the playground, as \"sinew play\" does");
}

void add_show_flags(CLI::App& command, ShowOptions& options) {
  command.get_option("INPUT")->description(
      "A scene (a .toml file, its folder, \"film\", \"fishing\", \"arena\", \"crowd\" or "
      "\"playground\"); or a character and then its clips (FBX, glTF, BVH or OBJ files, folders, "
      "or \"mannequin\")");
  add_scene_flags(command, options.scene);
  command
      .add_option("--clip", options.clips, "Play only this clip, by index or name; may be repeated")
      ->allow_extra_args(false);
  command.add_option("--size", options.size, "Pixels, as WxH (1280x720)");
  command.add_option("--camera", options.camera,
                     "front, side, back, or AZIMUTH,ELEVATION in degrees");
  command.add_option("--zoom", options.zoom, "2 is twice as close (1)")->check(between(0.05, 20));
  command.add_flag("--skeleton", options.skeleton, "Draw the bones over the meshes");
}

void add_view(CLI::App& app) {
  const auto options = std::make_shared<ShowOptions>();
  CLI::App& command = add_command(app, "view", "Play in a window, which takes dropped files too",
                                  "sinew view hero.fbx walk.fbx run.fbx", options->inputs);
  add_show_flags(command, *options);
  command.get_option("INPUT")->required(false);
  const auto record = std::make_shared<std::string>();
  command.add_option("--record", *record, "Write a scene's input to this file, for --input");
  command.callback([options, record] {
    if (options->inputs.files.empty()) options->inputs.files = {"mannequin"};
    view(*options, *record);
  });
}

void add_play(CLI::App& app) {
  const auto options = std::make_shared<ShowOptions>(ShowOptions{.level = playground_name});
  CLI::App& command =
      add_command(app, "play", "Walk, run and jump round a small level with a character",
                  "sinew play hero.fbx clips/", options->inputs);
  command.get_option("INPUT")->required(false);
  add_scene_flags(command, options->scene);
  command.add_option("--level", options->level,
                     "A scene of your own, whose node \"player\" has locomotion");
  command.add_option("--size", options->size, "Pixels, as WxH (1280x720)");
  const auto record = std::make_shared<std::string>();
  command.add_option("--record", *record, "Write your input to this file, for --input");
  command.callback([options, record] {
    if (options->inputs.files.empty()) options->inputs.files = {"mannequin"};
    view(*options, *record);
  });
}

void add_web(CLI::App& app) {
  const auto options = std::make_shared<ShowOptions>();
  CLI::App& command =
      add_command(app, "web", "Write a static site that plays it; with no INPUT, the gallery",
                  "sinew web hero.fbx clips/ -o site", options->inputs);
  command.get_option("INPUT")->required(false)->description(
      "A scene, or a character and then its clips");
  add_scene_flags(command, options->scene);
  add_play_flag(command, *options);
  const auto folder = std::make_shared<std::string>();
  command.add_option("-o,--output", *folder, "The site's folder")->required();
  command.callback([options, folder] { write_site(*options, *folder); });
}

void add_render(CLI::App& app) {
  const auto options = std::make_shared<RenderOptions>();
  CLI::App& command =
      add_command(app, "render", "Draw a picture, a contact sheet or a video, with no display",
                  "sinew render hero.fbx clips/ -o reel.mp4\n"
                  "  sinew render mannequin --clip walk --camera side --sheet 8 -o walk.png",
                  options->show.inputs);
  command
      .add_option("-o,--output", options->output,
                  "A .png, .mp4, .webm or .gif, or numbered pictures such as frame%04d.png")
      ->required();
  add_show_flags(command, options->show);
  add_play_flag(command, options->show);
  command
      .add_option("--time", options->time,
                  "The moment of a picture, or the start of anything longer, in seconds (0)")
      ->check(between(0, a_day));
  command.add_option("--seconds", options->seconds, "How long to go on (to the end)")
      ->check(between(1e-3, a_day));
  command.add_option("--frame-rate", options->frame_rate, "Frames a second of video (30)")
      ->check(between(1, 240));
  command.add_option("--frames", options->frames,
                     "Only these frames of a video or sequence, as FIRST:LAST from 0");
  command.add_option("--sheet", options->sheet, "Tile this many moments in one .png")
      ->check(between(1, 400));
  command.callback([options] { render(*options); });
}

void add_info(CLI::App& app) {
  const auto inputs = std::make_shared<Inputs>();
  CLI::App& command = add_command(app, "info", "List joints, meshes, clips, units and warnings",
                                  "sinew info hero.fbx clips/ --json", *inputs);
  const auto json = std::make_shared<bool>();
  command.add_flag("--json", *json, "Print JSON");
  const auto map = std::make_shared<std::string>();
  command.add_option("--write-map", *map,
                     "Write which joint drives which to this file, to correct for --map");
  command.callback([inputs, json, map] { info(*inputs, *json, *map); });
}

void add_pose(CLI::App& app) {
  const auto options = std::make_shared<PoseOptions>();
  CLI::App& command = add_command(
      app, "pose", "Print where every node is at one moment",
      "sinew pose hero.fbx walk.fbx --clip walk --time 0.5 --vertex 12 --json", options->inputs);
  command.add_option("--clip", options->clip, "By index or name; without it, the rest pose");
  command.add_option("--time", options->time, "Seconds from the clip's start, clamped to it (0)")
      ->check(between(-HUGE_VAL, HUGE_VAL));
  command
      .add_option("--vertex", options->vertices,
                  "Also print this vertex of the first mesh; may be repeated")
      ->allow_extra_args(false)
      ->check(between(0, 4e9));
  command.add_flag("--json", options->json, "Print JSON");
  command.callback([options] { pose(*options); });
}

void add_run_flags(CLI::App& command, std::string& scene, std::optional<double>& seconds) {
  command
      .add_option(
          "SCENE", scene,
          R"(A .toml file, its folder, "film", "fishing", "arena", "crowd" or "playground")")
      ->required();
  command.add_option("--seconds", seconds, "How long to run (the scene's duration, or 10)")
      ->check(between(0, a_day));
}

void add_simulate(CLI::App& app) {
  const auto options = std::make_shared<SimulateOptions>();
  CLI::App& command =
      *app.add_subcommand("simulate", "Run a scene without drawing, and print a line a tick");
  command.footer("Example:\n  sinew simulate film --seconds 60 --trace camera,hero --json");
  add_run_flags(command, options->scene, options->seconds);
  command
      .add_option("--trace", options->trace,
                  "What to print the place of: NODE, NODE/JOINT or NODE/*, with commas between")
      ->delimiter(',')
      ->allow_extra_args(false);
  add_scene_flags(command, options->run);
  command.add_flag("--json", options->json, "Print JSON");
  command.callback([options] { simulate(*options); });
}

void add_convert(CLI::App& app) {
  const auto options = std::make_shared<ConvertOptions>();
  CLI::App& command =
      add_command(app, "convert", "Write one file with the character and all its clips",
                  "sinew convert hero.fbx clips/ -o hero.glb", options->inputs);
  command
      .add_option(
          "-o,--output", options->output,
          "A .glb, .gltf, .vrm, .fbx, .bvh or cooked .sinew, or an array: .npy, .npz or .json")
      ->required();
  add_layout_flag(command, "--write-layout", options->write_layout,
                  "The layout of an array that is written");
  command
      .add_option("--clip", options->clips,
                  "Keep only this clip, by index or name; may be repeated")
      ->allow_extra_args(false);
  CLI::Option* const in_place =
      command.add_flag("--in-place", options->in_place, "Take the travel out of each clip");
  command
      .add_option("--root-motion", options->root_motion,
                  "Keep travel and turning in the hips, on a root bone on the ground, or nowhere")
      ->check(CLI::IsMember({"hips", "root", "none"}))
      ->excludes(in_place);
  command.add_flag("--no-mesh", options->no_mesh,
                   "Write an animation library: the skeleton and the clips");
  command.add_flag("--split", options->split,
                   "Write a file for each clip: -o hero.glb gives hero/CLIP.glb");
  add_threads_flag(command);
  command.add_flag("--loop", options->loop, "Make each clip's end meet its start");
  command.add_option("--trim", options->trim, "Keep only these seconds of each clip, as FROM:TO");
  command.get_option("--fps")->description(
      "Write so many keys a second; also for files that state no rate");
  command.callback([options] { convert(*options); });
}

void add_bake(CLI::App& app) {
  const auto options = std::make_shared<BakeOptions>();
  CLI::App& command =
      *app.add_subcommand("bake", "Write a simulated scene as a plain glTF animation");
  command.footer("Example:\n  sinew bake fishing --seconds 20 --input keys.txt -o fishing.glb");
  add_run_flags(command, options->scene, options->seconds);
  add_scene_flags(command, options->run);
  command.add_option("-o,--output", options->output, "A .glb")->required();
  command.callback([options] { bake(*options); });
}

void add_new(CLI::App& app) {
  const auto folder = std::make_shared<std::string>();
  const auto scene = std::make_shared<std::string>("starter");
  CLI::App& command =
      *app.add_subcommand("new", "Make an editable copy of a built-in scene, or a recipe");
  command.footer(
      "Example:\n  sinew new my --from film && sinew view my\n  sinew new hero.toml hero.fbx "
      "clips/");
  command.add_option("DIR", *folder, "The folder to make, or the recipe's .toml file")->required();
  const auto inputs = std::make_shared<Inputs>();
  CLI::Option* const files =
      command.add_option("INPUT", inputs->files, "For a recipe: the character, then its clips");
  add_folder_flags(command, *inputs);
  command
      .add_option("--from", *scene,
                  "film, fishing, arena, crowd, playground, or starter (the default)")
      ->excludes(files);
  command.callback([folder, scene, inputs] {
    inputs->files.empty() ? make_new(*folder, *scene) : make_recipe(*folder, *inputs);
  });
}

Status fail(Status status, const std::string& message) {
  std::cerr << "sinew: " << one_line(message) << '\n';
  return status;
}

std::string describe_version() {
  return fmt::format("sinew {} ({})\nrender draws with: {}", version(), instruction_set(),
                     describe_driver());
}

Status run(const std::vector<std::string>& arguments) {
  CLI::App app("Sinew plays, blends and draws animated characters.", "sinew");
  app.set_version_flag("--version", describe_version);
  app.footer(
      "Each command has a --help of its own. To start:\n  sinew view mannequin\n  sinew view "
      "film\n  sinew play");
  // On Windows too, a word that starts with a slash is a path.
  app.allow_windows_style_options(false);
  app.require_subcommand(0, 1);
  add_view(app);
  add_play(app);
  add_render(app);
  add_info(app);
  add_pose(app);
  add_simulate(app);
  add_convert(app);
  add_bake(app);
  add_web(app);
  add_new(app);
  try {
    // CLI11 takes them in reverse, and without the program's name.
    app.parse(std::vector(arguments.rbegin(), arguments.rend() - 1));
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() != 0)
      return fail(bad_usage, std::string(error.what()) + " (see --help)");
    app.exit(error);
    return done;
  } catch (const UsageError& error) {
    return fail(bad_usage, error.what());
  }
  if (app.get_subcommands().empty()) {
    std::cerr << app.help();
    return bad_usage;
  }
  const bool written = std::fflush(stdout) == 0 && std::ferror(stdout) == 0;
  return written ? done : fail(bad_input, "cannot write to standard output");
}

}  // namespace
}  // namespace sinew::app

int main(int count, char** arguments) try {
  return sinew::app::run(sinew::app::start_console(count, arguments));
} catch (const sinew::app::Interrupted& interrupted) {
  return 128 + interrupted.signal;
} catch (const std::exception& error) {
  return sinew::app::fail(sinew::app::bad_input, error.what());
}
