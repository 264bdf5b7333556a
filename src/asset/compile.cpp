#include "sinew/asset/compile.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <utility>

#include <fmt/core.h>

#include "asset/binder.hpp"
#include "asset/find_body.hpp"
#include "asset/fit_clip.hpp"
#include "asset/joint_map.hpp"
#include "asset/reach.hpp"
#include "runtime/require.hpp"
#include "runtime/text.hpp"
#include "sinew/asset/bind.hpp"
#include "sinew/runtime/hierarchy.hpp"
#include "sinew/runtime/sample.hpp"

namespace sinew {
namespace {

ModelPose pose_at(const Skeleton& skeleton, const Clip& clip, float time) {
  LocalPose local;
  sample(skeleton, clip, time, local);
  return to_model(skeleton, local);
}

/// The first joint that is elsewhere at the end and carries most of the bones with it: the hips,
/// or a root above them.
std::optional<size_t> find_traveller(const Skeleton& skeleton, const ModelPose& first,
                                     const ModelPose& last) {
  std::vector<size_t> carried(skeleton.size());
  size_t bones = 0;
  for (size_t j = skeleton.size(); j-- > 0;) {
    const Joint& joint = skeleton.joints()[j];
    carried[j] += joint.bone ? 1 : 0;
    bones += joint.bone ? 1 : 0;
    if (joint.parent != no_parent) carried[static_cast<size_t>(joint.parent)] += carried[j];
  }
  for (size_t j = 0; j < skeleton.size(); ++j) {
    const float moved = glm::distance(first.joints[j].translation(), last.joints[j].translation());
    if (2 * carried[j] > bones && moved > 1e-5F) return j;
  }
  return std::nullopt;
}

/// Fills in how the clip's ends relate.
void compare_ends(const Character& character, const Clip& clip, const SkinGauge& gauge,
                  ClipInfo& info) {
  const ModelPose first = pose_at(character.skeleton, clip, 0);
  ModelPose last = pose_at(character.skeleton, clip, clip.duration());
  if (const std::optional<size_t> hips = find_traveller(character.skeleton, first, last)) {
    info.travel = last.joints[*hips].translation() - first.joints[*hips].translation();
    info.travel.y = 0;
  }
  for (size_t j = 0; j < last.joints.size(); ++j) {
    // A mesh's node or a camera beside the rig stays where it is.
    if (last.joints[j] == first.joints[j] && !character.skeleton.joints()[j].bone) continue;
    last.joints[j] = to_affine({.translation = -info.travel}) * last.joints[j];
  }
  info.loops = gauge.distance(first, last) < 0.02F * character.size;
}

/// From the closest keys of a take that was sampled frame by frame. Otherwise 30.
float guess_frame_rate(const Take& take) {
  size_t most_keys = 0;
  for (const JointTracks& tracks : take.joints)
    most_keys =
        std::max({most_keys, tracks.rotation.times.size(), tracks.translation.times.size()});
  const float rate = std::round((static_cast<float>(most_keys) - 1) / take.duration);
  return rate >= 20 && rate <= 1000 ? rate : 30;
}

void add_takes(Character& character, const std::string& file, std::span<const Take> takes,
               const SkinGauge& gauge, float tolerance) {
  for (const Take& take : takes) {
    const std::string where = one_line(fmt::format("{}: clip \"{}\"", file, take.name));
    ClipInfo info{
        .name = takes.size() == 1 ? std::filesystem::path(file).stem().string() : take.name,
        .take = take.name,
        .file = file,
        .frame_rate = take.frame_rate > 0 ? take.frame_rate : guess_frame_rate(take)};
    try {
      const FittedClip fitted = fit_clip(character.skeleton, take, gauge, tolerance);
      require(stays_in_range(character.skeleton, fitted.clip),
              "it moves a joint or a morph out of range");
      info.error = fitted.error;
      character.clips.push_back(fitted.clip);
    } catch (const Error& error) {
      throw Error(where + " " + error.what());
    } catch (const std::invalid_argument& error) {
      throw Error(where + ": " + error.what());
    }
    if (info.error > tolerance) {
      character.warnings.push_back(fmt::format("{} strays {:.2g} mm, past the bound of {:.2g} mm",
                                               where, info.error * 1000, tolerance * 1000));
    }
    compare_ends(character, character.clips.back(), gauge, info);
    character.clip_info.push_back(std::move(info));
  }
}

}  // namespace

Result<Character> compile(Asset asset, std::span<const Asset> clip_files,
                          const CompileOptions& options) try {
  require(options.tolerance > 0, "the tolerance must be positive");
  constexpr size_t most_joints = 65535;
  if (asset.skeleton.size() > most_joints)
    throw Error(fmt::format("{}: is over the limit of {} joints", asset.name, most_joints));
  const SkinGauge gauge(asset.skeleton, asset.model);
  if (!std::isfinite(gauge.size()) || !stays_in_range(asset.skeleton))
    throw Error(asset.name + ": its coordinates are out of range");
  Character character{.name = asset.name,
                      .skeleton = asset.skeleton,
                      .model = std::make_shared<Model>(std::move(asset.model)),
                      .size = gauge.size(),
                      .format = asset.format,
                      .file_unit = asset.file_unit,
                      .warnings = asset.warnings};
  find_body(character, asset.humanoid);
  add_takes(character, asset.name, asset.takes, gauge, options.tolerance * character.size);
  return add_clips(std::move(character), clip_files, options);
} catch (const Error& error) {
  return error;
}

Result<Character> add_clips(Character character, std::span<const Asset> clip_files,
                            const CompileOptions& options) try {
  require(options.tolerance > 0, "the tolerance must be positive");
  if (options.skinning) {
    Model model = *character.model;
    for (Mesh& mesh : model.meshes) mesh.skinning = *options.skinning;
    character.model = std::make_shared<Model>(std::move(model));
  }
  check_map(options.map, clip_files);
  if (clip_files.empty()) return character;
  const SkinGauge gauge(character.skeleton, *character.model);
  const Binder binder(character);
  std::vector<std::string>& warnings = character.warnings;
  for (const Asset& file : clip_files) {
    BoundTakes bound = binder.bind(file, options.map);
    warnings.insert(warnings.end(), file.warnings.begin(), file.warnings.end());
    // What is doubtful about the character is said once.
    for (const std::string& warning : bound.warnings) {
      if (std::find(warnings.begin(), warnings.end(), warning) == warnings.end())
        warnings.push_back(warning);
    }
    add_takes(character, file.name, bound.takes, gauge, options.tolerance * character.size);
    character.bindings.push_back(std::move(bound.binding));
  }
  return character;
} catch (const Error& error) {
  return Error(one_line(error.what()));
}

}  // namespace sinew
