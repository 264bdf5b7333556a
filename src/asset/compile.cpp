#include "sinew/asset/compile.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "asset/assemble.hpp"
#include "asset/binder.hpp"
#include "asset/find_body.hpp"
#include "asset/fit_clip.hpp"
#include "asset/joint_map.hpp"
#include "math/float_mode.hpp"
#include "motion/clip_keys.hpp"
#include "runtime/measure.hpp"
#include "runtime/reach.hpp"
#include "runtime/require.hpp"
#include "runtime/text.hpp"
#include "runtime/utf8.hpp"
#include "sinew/asset/bind.hpp"

namespace sinew {
namespace {

/// Fills in how the clip's ends relate.
void compare_ends(const Character& character, const Clip& clip, const SkinGauge& gauge,
                  ClipInfo& info) {
  const auto [first, last, travel] = detail::find_ends(character, clip);
  info.travel = travel;
  info.loops = gauge.distance(first, last) < detail::loop_tolerance * character.size;
}

/// Returns a clip that was fitted to a resampled take, with a key wherever the take has one.
Clip with_keys_of(const Take& take, const Skeleton& skeleton, const Clip& clip) {
  std::vector<float> times{0, take.duration};
  const auto consider = [&](const auto& track) {
    if (track.times.size() > times.size()) times = track.times;
  };
  for (const JointTracks& tracks : take.joints) {
    consider(tracks.translation);
    consider(tracks.rotation);
    consider(tracks.scale);
  }
  for (const MorphTrack& track : take.morphs) consider(track.weight);
  if (take.duration == 0) times.assign(1, 0);
  std::vector<KeyPose> keys;
  keys.reserve(times.size());
  for (const float time : times) keys.push_back({time, detail::local_at(skeleton, clip, time)});
  return detail::from_keys(skeleton, keys, clip);
}

/// Compiles clips and adds them. They are left without their takes.
void add_compiled(Character& character, std::span<LibraryClip> clips, const Character* cooked,
                  const CompileOptions& options) {
  if (clips.empty()) return;
  const SkinGauge gauge(character.skeleton, *character.model);
  const float tolerance = options.tolerance * character.size;
  std::vector<std::optional<Clip>> compiled(clips.size());
  const auto where = [&](size_t c) {
    return one_line(fmt::format("{}: clip \"{}\"", clips[c].info.file, clips[c].info.take));
  };
  const std::vector<std::string> faults =
      run_jobs(options.parallel_for, clips.size(), where, [&](size_t c) {
        auto& [info, take, own, resampled, take_index] = clips[c];
        if (cooked != nullptr && own) {
          compiled[c] = cooked->clips.at(*own);
          return;
        }
        try {
          const FittedClip fitted =
              fit_clip(character.skeleton, take, gauge, tolerance, options.layout);
          require(stays_in_range(character.skeleton, fitted.clip),
                  "it moves a joint or a morph out of range");
          info.error = fitted.error;
          info.frame_rate = frame_rate_of(take);
          compare_ends(
              character,
              compiled[c].emplace(resampled ? with_keys_of(take, character.skeleton, fitted.clip)
                                            : fitted.clip),
              gauge, info);
          take = {};
        } catch (const Error& error) {
          throw Error(where(c) + " " + error.what());
        } catch (const std::invalid_argument& error) {
          throw Error(where(c) + ": " + error.what());
        }
      });
  for (size_t c = 0; c < clips.size(); ++c) {
    if (!faults[c].empty()) throw Error(faults[c]);
    const ClipInfo& info = character.clip_info.emplace_back(clips[c].info);
    character.clips.push_back(compiled[c].value());
    if (info.error > tolerance && (cooked == nullptr || !clips[c].own)) {
      character.warnings.push_back(fmt::format("{} strays {:.2g} mm, past the bound of {:.2g} mm",
                                               where(c), info.error * 1000, tolerance * 1000));
    }
  }
}

void set_skinning(Character& character, const CompileOptions& options) {
  require(options.tolerance > 0, "the tolerance must be positive");
  if (!options.skinning) return;
  Model model = *character.model;
  for (Mesh& mesh : model.meshes) mesh.skinning = *options.skinning;
  character.model = std::make_shared<Model>(std::move(model));
}

}  // namespace

Character without_clips(const Asset& asset, Model model) {
  constexpr size_t max_joints = 65535;
  if (asset.skeleton.size() > max_joints)
    throw Error(fmt::format("{}: is over the limit of {} joints", asset.name, max_joints));
  const SkinGauge gauge(asset.skeleton, model);
  if (!std::isfinite(gauge.size()) || !stays_in_range(asset.skeleton))
    throw Error(asset.name + ": its coordinates are out of range");
  Character character{.name = asset.name,
                      .skeleton = asset.skeleton,
                      .model = std::make_shared<Model>(std::move(model)),
                      .size = gauge.size(),
                      .format = asset.format,
                      .file_unit = asset.file_unit,
                      .warnings = asset.warnings,
                      .avatar = asset.avatar};
  find_body(character, asset.humanoid, asset.takes);
  return character;
}

std::vector<LibraryClip> name_takes(const std::string& file, std::vector<Take> takes) {
  std::vector<LibraryClip> clips;
  for (Take& take : takes) {
    ClipInfo info{takes.size() == 1 ? utf8(to_path(file).stem()) : take.name, take.name, file};
    clips.push_back({.info = std::move(info), .take = std::move(take), .take_index = clips.size()});
  }
  return clips;
}

void name_apart(std::span<ClipInfo*> clips, std::vector<std::string>& warnings) {
  std::set<std::string> names;
  for (const ClipInfo* clip : clips) names.insert(clip->name);
  std::map<std::string, int> uses;
  for (ClipInfo* clip : clips) {
    const std::string name = clip->name;
    if (++uses[name] == 1) continue;
    while (!names.insert(clip->name = fmt::format("{} {}", name, uses[name])).second) ++uses[name];
    warnings.push_back(one_line(fmt::format(
        R"({}: there is a clip "{}" already, so this one is "{}")", clip->file, name, clip->name)));
  }
}

void add_warnings(std::span<const std::string> more, std::vector<std::string>& warnings) {
  for (const std::string& warning : more) {
    if (std::find(warnings.begin(), warnings.end(), warning) == warnings.end())
      warnings.push_back(warning);
  }
}

Result<Character> compile(Library library, const CompileOptions& options) try {
  const detail::StandardFloats floats;
  Character character = std::move(library.character);
  const Character cooked{.clips = std::exchange(character.clips, {})};
  character.clip_info.clear();
  set_skinning(character, options);
  add_compiled(character, library.clips, cooked.clips.empty() ? nullptr : &cooked, options);
  return character;
} catch (const Error& error) {
  return error;
}

Result<Character> compile(Asset asset, std::span<const Asset> clip_files,
                          const CompileOptions& options) try {
  const detail::StandardFloats floats;
  Library own{without_clips(asset, std::move(asset.model)),
              name_takes(asset.name, std::move(asset.takes))};
  return add_clips(compile(std::move(own), options).value(), clip_files, options);
} catch (const Error& error) {
  return error;
}

Result<Character> add_clips(Character character, std::span<const Asset> clip_files,
                            const CompileOptions& options) try {
  const detail::StandardFloats floats;
  set_skinning(character, options);
  check_map(options.map, clip_files);
  if (!clip_files.empty()) {
    const Binder binder(character);
    std::vector<LibraryClip> clips;
    for (const Asset& file : clip_files) {
      BoundTakes bound = binder.bind(file, options.map);
      add_warnings(file.warnings, character.warnings);
      add_warnings(bound.warnings, character.warnings);
      for (LibraryClip& clip : name_takes(file.name, std::move(bound.takes)))
        clips.push_back(std::move(clip));
      character.bindings.push_back(std::move(bound.binding));
    }
    add_compiled(character, clips, nullptr, options);
  }
  std::vector<ClipInfo*> infos;
  infos.reserve(character.clip_info.size());
  for (ClipInfo& info : character.clip_info) infos.push_back(&info);
  name_apart(infos, character.warnings);
  return character;
} catch (const Error& error) {
  return Error(one_line(error.what()));
}

}  // namespace sinew
