#include "sinew/asset/frames.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "asset/arrays/positions.hpp"
#include "asset/check_frames.hpp"
#include "asset/clean/signal.hpp"
#include "runtime/require.hpp"
#include "runtime/text.hpp"
#include "sinew/math/rotation.hpp"

namespace sinew {
namespace {

/// Fills a track with one item of each frame, unless they all stay at rest.
template <class T>
void fill_track(Track<T>& track, std::span<const T> values, size_t item, const LocalFrames& frames,
                T rest, float tolerance) {
  const size_t stride = values.size() / frames.count;
  bool moves = false;
  for (size_t f = 0; !values.empty() && f < frames.count; ++f) {
    const T value = values[f * stride + item];
    track.add(static_cast<float>(static_cast<double>(f) / frames.frame_rate), value);
    moves = moves || glm::length(value - rest) > tolerance;
  }
  if (!moves) track = {};
}

/// Fills in each joint's gaps. `in` and `out` convert to and from samples.
template <class T, class In, class Out>
void fill_gaps(std::vector<T>& values, const LocalFrames& frames, In in, Out out) {
  const size_t joints = values.size() / frames.count;
  std::vector<T> column(frames.count);
  for (size_t j = 0; j < joints; ++j) {
    for (size_t f = 0; f < frames.count; ++f) column[f] = values[f * joints + j];
    const std::vector<Vec4> filled = cleaning::fill_gaps({in(column), 1 / frames.frame_rate});
    for (size_t f = 0; f < frames.count; ++f) {
      if (std::isnan(glm::length(column[f]))) values[f * joints + j] = out(filled[f]);
    }
  }
}

/// The rotations and the translations of a skeleton's frames, checked, whole and with Y up.
struct WholeFrames {
  WholeFrames(const Skeleton& skeleton, const LocalFrames& frames, const FrameCheck& check)
      : rotations(frames.rotations.begin(), frames.rotations.end()),
        translations(frames.translations.begin(), frames.translations.end()) {
    require(rotations.empty() || frames.axis_angles.empty(),
            "frames have either rotations or axis-angles");
    check.count_gaps(frames.axis_angles, skeleton.joints(), "rotation");
    for (const Vec3 turn : frames.axis_angles) {
      const float angle = glm::length(turn);
      rotations.push_back(std::isnan(angle) ? Quat{angle, angle, angle, angle}
                                            : axis_angle(normalize_or(turn, x_axis), angle));
    }
    const size_t gaps = check.count_gaps<Quat>(rotations, skeleton.joints(), "rotation") +
                        check.count_gaps(frames.translations, skeleton.joints(), "translation");
    for (size_t r = 0; r < rotations.size(); ++r) {
      if (std::abs(glm::length(rotations[r]) - 1) > 0.1F)
        check.fail(r, skeleton.joints(), "rotation", "is not of unit length");
      if (!std::isnan(glm::length(rotations[r]))) rotations[r] = glm::normalize(rotations[r]);
    }
    if (gaps > 0) fill(frames, gaps);
    if (frames.up == UpAxis::z) turn_upright(skeleton, frames.count);
  }

  void fill(const LocalFrames& frames, size_t gaps) {
    fill_gaps(rotations, frames, cleaning::to_samples, cleaning::to_rotation);
    const auto to_samples = [](std::span<const Vec3> column) {
      std::vector<Vec4> samples;
      for (const Vec3 value : column) samples.emplace_back(value, 0);
      return samples;
    };
    fill_gaps(translations, frames, to_samples, [](Vec4 sample) { return Vec3{sample}; });
    if (frames.warnings != nullptr)
      frames.warnings->push_back(fmt::format("filled in {} values that are missing", gaps));
  }

  void turn_upright(const Skeleton& skeleton, size_t count) {
    const Quat turn = axis_angle(x_axis, -pi / 2);
    for (size_t v = 0; v < count * skeleton.size(); ++v) {
      if (skeleton.parents()[v % skeleton.size()] != no_parent) continue;
      if (!rotations.empty()) rotations[v] = turn * rotations[v];
      if (!translations.empty()) translations[v] = turn * translations[v];
    }
  }

  std::vector<Quat> rotations;
  std::vector<Vec3> translations;
};

}  // namespace

Result<Take> make_take(const Skeleton& skeleton, const LocalFrames& frames) try {
  const FrameCheck check(frames.name, frames.frame_rate, frames.count);
  check.finite(frames.scales, skeleton.joints(), "scale");
  check.finite(frames.morph_weights, skeleton.morphs(), "weight");
  const WholeFrames whole(skeleton, frames, check);

  Take take{frames.name,
            static_cast<float>(static_cast<double>(frames.count - 1) / frames.frame_rate),
            frames.frame_rate};
  for (size_t j = 0; j < skeleton.size(); ++j) {
    const Transform& rest = skeleton.joints()[j].rest;
    JointTracks tracks{j};
    fill_track<Vec3>(tracks.translation, whole.translations, j, frames, rest.translation,
                     1e-4F * glm::length(rest.translation));
    fill_track<Quat>(tracks.rotation, whole.rotations, j, frames, rest.rotation, 1e-6F);
    fill_track(tracks.scale, frames.scales, j, frames, rest.scale, 1e-6F * glm::length(rest.scale));
    if (!tracks.translation.empty() || !tracks.rotation.empty() || !tracks.scale.empty())
      take.joints.push_back(std::move(tracks));
  }
  for (size_t m = 0; m < skeleton.morphs().size(); ++m) {
    MorphTrack track{m};
    fill_track(track.weight, frames.morph_weights, m, frames, skeleton.morphs()[m].rest_weight, 0);
    if (!track.weight.empty()) take.morphs.push_back(std::move(track));
  }
  return take;
} catch (const Error& error) {
  return Error(one_line(error.what()));
}

Result<Take> make_take(const Character& character, const PositionFrames& frames) try {
  std::vector<std::string> unheard;
  std::vector<std::string>& warnings = frames.warnings != nullptr ? *frames.warnings : unheard;
  arrays::Positions positions =
      arrays::read_positions(character.skeleton.joints(), frames, warnings);
  const Quat upright =
      arrays::find_upright(positions, character.humanoid, frames.up, false, warnings);
  for (Vec3& place : positions.places) place = upright * place;
  return arrays::solve_rotations(character, positions, frames.name, frames.frame_rate);
} catch (const Error& error) {
  return Error(one_line(error.what()));
}

}  // namespace sinew
