#include "fuzz/targets.hpp"

#include <cmath>
#include <cstring>

#include "cooked/cooked.hpp"
#include "formats/arrays/npy.hpp"
#include "formats/files.hpp"
#include "formats/samples.hpp"
#include "runtime/archive.hpp"
#include "scene/file/expression.hpp"
#include "sinew/formats/recipe.hpp"
#include "sinew/formats/save.hpp"
#include "sinew/mannequin/mannequin.hpp"
#include "sinew/runtime/skinning.hpp"
#include "sinew/scene/world_view.hpp"

namespace sinew::test {
namespace {

namespace fs = std::filesystem;
using Seeds = std::vector<std::string>;

/// Of the cooked file and of a snapshot. Both end with their checksum.
constexpr size_t header_size = 32;

const Folder& scratch() {
  static const Folder folder;
  return folder;
}

void insist(bool holds, const char* what) {
  if (!holds) throw std::logic_error(what);
}

bool play_model(const Result<Character>& loaded) {
  if (!loaded) return false;
  const Character& character = loaded.value();
  for (int clip = -1; clip < std::min<int>(3, static_cast<int>(character.clips.size())); ++clip) {
    const ModelPose pose = pose_of(character, clip, 0.4F);
    for (const Affine& joint : pose.joints)
      insist(std::isfinite(glm::dot(joint.point(Vec3{1}), Vec3{1e-3F})), "a joint is not finite");
    skin(*character.model, pose);
  }
  if (const auto repertoire = Repertoire::make(character); repertoire && !character.clips.empty()) {
    Animator animator(repertoire.value());
    animator.play(0);
    animator.advance(0.3F);
  }
  std::string file;
  try {
    file = to_cooked(character);
    sinew::to_glb(character);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): not every character fits each format
  }
  if (!file.empty()) cooked::read(file);
  return true;
}

bool run_model(std::string_view bytes) {
  scratch().write("data.bin", sample_gltf_buffer());
  return play_model(load_character(scratch().write("model", bytes)));
}

/// The first byte says which of the files the rest replaces.
bool run_course(std::string_view bytes) {
  if (bytes.empty()) return false;
  SampleFiles files = sample_course();
  files.merge(sample_course_tree());
  std::next(files.begin(), static_cast<uint8_t>(bytes[0]) % std::ssize(files))->second =
      bytes.substr(1);
  for (const auto& [name, text] : files) scratch().write(name, text);
  const fs::path& in = scratch().path();
  const bool listed = play_model(load_character(in / "input.txt"));
  return play_model(load_character(in / "m.obj", {in / "m_skel_local.txt"})) && listed;
}

Seeds course_seeds() {
  SampleFiles files = sample_course();
  files.merge(sample_course_tree());
  Seeds seeds;
  for (const auto& file : files) seeds.push_back(static_cast<char>(seeds.size()) + file.second);
  return seeds;
}

/// With a length and a checksum that fit, so that the checks behind them are reached.
bool run_cooked(std::string_view bytes) {
  std::string file(bytes);
  if (file.size() >= header_size) {
    const std::array<uint64_t, 2> fit{file.size() - header_size,
                                      cooked::checksum(bytes.substr(header_size))};
    std::memcpy(&file[header_size - sizeof fit], fit.data(), sizeof fit);
  }
  return run_model(file);
}

Seeds cooked_seeds() {
  Seeds seeds;
  for (const std::string& model :
       {sample_fbx(), sample_bvh(), to_glb(sample_gltf(), sample_gltf_buffer())})
    seeds.push_back(to_cooked(load_character(scratch().write("model", model)).value()));
  return seeds;
}

bool run_recipe(std::string_view bytes) {
  scratch().write("hero.fbx", sample_fbx());
  const fs::path file = scratch().write("recipe.toml", bytes);
  const Result<Recipe> recipe = read_recipe(file);
  if (!recipe) return false;
  const std::string text = to_recipe(recipe.value(), file);
  insist(static_cast<bool>(read_recipe(scratch().write("again.toml", text))),
         "it cannot be read back");
  return play_model(load_character(file));
}

Seeds recipe_seeds() {
  return {"character = 'hero.fbx'\nadd = ['hero.fbx']\nroot_motion = 'root'\n",
          "character = 'hero.fbx'\nown_clips = false\n[clips.a]\nfile = 'hero.fbx'\ntake = 0\n"
          "trim = [0.5, 1.5]\nloop = true\nreverse = true\nspeed = 2\nmap = { Root = 'Root' }\n"
          "ranges = [{ seconds = [0, 0.2], tag = 'a', favour = 1 }, { leave_out = true }]\n"};
}

bool run_zip(std::string_view bytes) {
  return play_model(load_character(scratch().write("pack.zip", bytes)));
}

bool run_array(std::string_view bytes) {
  LoadOptions options;
  options.edit.clean = true;
  return play_model(load_character(scratch().write("motion", bytes), {}, options));
}

/// A third of a second of the mannequin's walk, in these layouts.
Seeds array_seeds(const char* file, std::initializer_list<ArrayLayout> layouts) {
  LoadOptions options;
  options.edit.trim = {0, 0.35F};
  Library library = load_library(mannequin_name, {}, options).value();
  library.clips = {library.clips.at(1)};
  Seeds seeds;
  for (const ArrayLayout layout : layouts)
    seeds.push_back(export_library(library, file, {.layout = layout}).value().files.at(0).bytes);
  return seeds;
}

/// Input that is no archive is a list of names and arrays, which are packed here, so that the
/// checks behind the archive's checksums are reached.
bool run_npz(std::string_view bytes) {
  if (bytes.starts_with("PK")) return run_array(bytes);
  std::vector<std::pair<std::string, std::string>> arrays;
  for (size_t name_end = 0, end = 0;
       (end = bytes.find("~~~~")) != std::string_view::npos && (name_end = bytes.find(':')) < end;
       bytes.remove_prefix(end + 4))
    arrays.emplace_back(bytes.substr(0, name_end), bytes.substr(name_end + 1, end - name_end - 1));
  return run_array(npy::write_npz(arrays));
}

Seeds npz_seeds() {
  Seeds seeds = array_seeds("a.npz", {ArrayLayout::smpl, ArrayLayout::smplx, ArrayLayout::coco});
  for (const std::string& archive : Seeds(seeds)) {
    std::string& list = seeds.emplace_back();
    for (const auto& [name, entry] : npy::list_npz(archive))
      list += name + ":" + entry.unpack() + "~~~~";
  }
  return seeds;
}

Result<Scene> load_quickly(const fs::path& file, const std::vector<std::string>& overrides = {}) {
  static const auto mannequin =
      std::make_shared<const Character>(load_character(mannequin_name).value());
  SceneModels models{{std::string(mannequin_name), mannequin}};
  return load_scene(file, {.overrides = overrides, .models = &models});
}

void press_every_key(World& world) {
  std::vector<KeyEvent> keys;
  for (size_t key = 0; key < world.scene().keys().size(); ++key) keys.push_back({key, true});
  world.step(keys);
}

bool run_scene(std::string_view bytes) {
  const Result<Scene> scene = load_quickly(scratch().write("scene.toml", bytes));
  if (!scene) return false;
  World world(scene.value());
  for (int tick = 0; tick < 3; ++tick) press_every_key(world);
  Snapshot snapshot;
  world.save(snapshot);
  world.restore(snapshot).value();
  Frame frame;
  WorldView().show(world, 0.5F, 1, frame);
  return true;
}

/// The examples of the manual.
Seeds scene_seeds() {
  Seeds seeds;
  for (const fs::path& page : list_folder(SINEW_SOURCE "/docs")) {
    if (page.extension() != ".md") continue;
    const std::string text = read_file(page);
    constexpr std::string_view fence = "```toml\n";
    for (size_t at = 0; (at = text.find(fence, at)) != std::string::npos;) {
      at += fence.size();
      const std::string scene = text.substr(at, text.find("```", at) - at);
      if (scene.find(".glsl") == std::string::npos) seeds.push_back(scene);
    }
  }
  return seeds;
}

bool run_expression(std::string_view text) try {
  detail::Formulas formulas;
  const detail::Number number = parse_expression(text, formulas, [&](std::string_view name) {
    return name == "t" ? formulas.time() : throw Error("unknown");
  });
  const std::array slots{7.0};
  for (const double time : {0.0, 1.5, -1e12})
    insist(std::isfinite(formulas.evaluate(number, {time, slots})), "a number is not finite");
  return true;
} catch (const Error&) {
  return false;
}

Seeds expression_seeds() {
  return {"30*sin(4*t - 1) + cos(t)^2 % 0.5", "if(t >= 1e3, -noise(t), random(floor(t)) / tan(t))",
          "mix(clamp(t, 0, 1), smoothstep(0, 2, exp(-t)), atan2(sqrt(t), log(pow(t, 2)))) != "
          "step(1, fract(t))"};
}

bool run_input(std::string_view bytes) {
  static const Scene scene =
      load_quickly(scratch().write("keys.toml", "keys.j.event = 'a'\nkeys.up.event = 'b'")).value();
  const Result<Recording> recording = Recording::load(scratch().write("keys.txt", bytes), scene);
  if (!recording) return false;
  World world(scene);
  while (world.tick() < 30) world.replay(recording.value());
  return true;
}

/// Each just after its keys were pressed.
std::span<const World> running_worlds() {
  static const std::vector<World> worlds = [] {
    std::vector<World> all{World(load_quickly("arena").value()),
                           World(load_quickly("fishing").value()),
                           World(load_quickly("crowd", {"count=3"}).value())};
    for (World& world : all) {
      while (world.tick() < 200) world.tick() == 195 ? press_every_key(world) : world.step();
    }
    return all;
  }();
  return worlds;
}

Seeds snapshot_seeds() {
  Seeds seeds;
  for (const World& world : running_worlds()) {
    Snapshot snapshot;
    world.save(snapshot);
    seeds.emplace_back(reinterpret_cast<const char*>(snapshot.data()), snapshot.size());
  }
  return seeds;
}

/// With a checksum that fits, as a forger would make it.
bool run_snapshot(std::string_view bytes) {
  const auto raw = std::as_bytes(std::span(bytes));
  Snapshot snapshot(raw.begin(), raw.end());
  if (snapshot.size() >= header_size) {
    const uint64_t fit = detail::digest(raw.subspan(header_size));
    std::memcpy(&snapshot[header_size - sizeof fit], &fit, sizeof fit);
  }
  static std::vector<WorldView> views(running_worlds().size());
  for (size_t w = 0; w < views.size(); ++w) {
    World world = running_worlds()[w];
    if (!world.restore(snapshot)) continue;
    Frame frame;
    views[w].show(world, 0.5F, 1, frame);
    world.step();
    press_every_key(world);
    world.checksum();
    return true;
  }
  return false;
}

}  // namespace

std::span<const FuzzTarget> fuzz_targets() {
  static const std::vector<FuzzTarget> targets{
      {"fbx_ascii", [] { return Seeds{sample_fbx(), sample_fbx_6()}; }, run_model},
      {"fbx_binary",
       [] { return Seeds{to_binary_fbx(sample_fbx(), 7400), to_binary_fbx(sample_fbx(), 7500)}; },
       run_model},
      {"bvh", [] { return Seeds{sample_bvh()}; }, run_model},
      {"gltf", [] { return Seeds{sample_gltf(), to_glb(sample_gltf(), sample_gltf_buffer())}; },
       run_model},
      {"vrm", [] { return Seeds{sample_vrm(sample_vrm_0()), sample_vrm(sample_vrm_1())}; },
       run_model},
      {"zip", [] { return Seeds{read_file(SINEW_SOURCE "/tests/fuzz/pack.zip")}; }, run_zip},
      {"npy",
       [] {
         return array_seeds("a.npy",
                            {ArrayLayout::smpl22, ArrayLayout::h36m, ArrayLayout::humanml3d});
       },
       run_array},
      {"npz", npz_seeds, run_npz},
      {"landmarks",
       [] { return array_seeds("a.json", {ArrayLayout::mediapipe, ArrayLayout::coco}); },
       run_array},
      {"recipe", recipe_seeds, run_recipe},
      {"text_skin", course_seeds, run_course},
      {"cooked", cooked_seeds, run_cooked},
      {"scene", scene_seeds, run_scene},
      {"expression", expression_seeds, run_expression},
      {"input", [] { return Seeds{"# keys\n0.1 j press\n0.2 up down\r\n0.3 up up\n"}; }, run_input},
      {"snapshot", snapshot_seeds, run_snapshot}};
  return targets;
}

}  // namespace sinew::test
