#include "sinew/asset/frames.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "asset/check_frames.hpp"
#include "runtime/text.hpp"
#include "sinew/math/repeatable.hpp"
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

/// What turns one joint.
struct Aim {
  /// The children whose distances stay as they are at rest. The first is aimed at exactly.
  std::vector<size_t> children;
  /// Of the upper bone of a limb: the limb's end, and the way that the lower bone bends at rest.
  std::optional<size_t> end;
  Vec3 bends{0};
};

std::vector<Aim> find_aims(const Character& character, std::span<const Vec3> positions) {
  const Skeleton& skeleton = character.skeleton;
  const auto rest = [&](size_t joint) { return skeleton.rest_in_model(joint).translation; };
  const std::optional<size_t> hips = character.humanoid.joint(Role::hips);
  std::vector<Aim> aims(skeleton.size());
  for (size_t j = 0; j < skeleton.size(); ++j) {
    if (skeleton.parents()[j] == no_parent || (hips && skeleton.carries(j, *hips))) continue;
    const auto parent = static_cast<size_t>(skeleton.parents()[j]);
    const float length = glm::distance(rest(j), rest(parent));
    float stray = 0;
    for (size_t at = 0; at < positions.size(); at += skeleton.size())
      stray += std::abs(glm::distance(positions[at + j], positions[at + parent]) - length);
    if (length > 1e-4F * character.size && stray * static_cast<float>(skeleton.size()) <
                                               0.3F * length * static_cast<float>(positions.size()))
      aims[parent].children.push_back(j);
  }
  for (Aim& aim : aims) {
    std::stable_sort(aim.children.begin(), aim.children.end(), [&](size_t a, size_t b) {
      return skeleton.branch_end(a) - a > skeleton.branch_end(b) - b;
    });
  }
  for (const auto& [upper, end, way] : {std::tuple(Role::left_upper_arm, Role::left_hand, 1.0F),
                                        {Role::right_upper_arm, Role::right_hand, 1.0F},
                                        {Role::left_upper_leg, Role::left_foot, -1.0F},
                                        {Role::right_upper_leg, Role::right_foot, -1.0F}}) {
    if (const std::optional<size_t> joint = character.humanoid.joint(upper)) {
      aims[*joint].end = character.humanoid.joint(end);
      aims[*joint].bends = character.forward * way;
    }
  }
  return aims;
}

/// Returns a joint's turn from the rest pose, in model space. `start` is what it is with no
/// evidence.
Quat solve_turn(const Skeleton& skeleton, size_t joint, const Aim& aim, std::span<const Vec3> at,
                Quat start) {
  if (aim.children.empty()) return start;
  const auto at_rest = [&](size_t child) {
    return skeleton.rest_in_model(child).translation - skeleton.rest_in_model(joint).translation;
  };
  const size_t first = aim.children[0];
  const Vec3 from = glm::normalize(start * at_rest(first));
  const Vec3 axis = normalize_or(at[first] - at[joint], from);
  const Quat swung = rotation_between(from, axis) * start;

  // The twist about that bone is a least-squares fit. A nearly straight limb says little.
  Vec2 twist{0.01F, 0};
  const auto fit = [&](Vec3 rest_way, Vec3 way) {
    const Vec3 a = swung * glm::normalize(rest_way);
    const Vec3 b = normalize_or(way, Vec3{0});
    const Vec2 vote{glm::dot(a, b) - glm::dot(a, axis) * glm::dot(b, axis),
                    glm::dot(glm::cross(a, b), axis)};
    twist += vote * glm::dot(vote, vote) * 4.0F;
  };
  for (const size_t child : std::span(aim.children).subspan(1))
    fit(at_rest(child), at[child] - at[joint]);
  if (aim.end) fit(aim.bends, at[*aim.end] - at[first]);
  return glm::normalize(axis_angle(axis, repeatable::atan2(twist.y, twist.x)) * swung);
}

}  // namespace

Result<Take> make_take(const Skeleton& skeleton, const LocalFrames& frames) try {
  const FrameCheck check(frames.name, frames.frame_rate, frames.count);
  check.finite(frames.translations, skeleton.joints(), "translation");
  check.finite(frames.scales, skeleton.joints(), "scale");
  check.finite(frames.rotations, skeleton.joints(), "rotation");
  check.finite(frames.morph_weights, skeleton.morphs(), "weight");
  std::vector<Quat> rotations(frames.rotations.begin(), frames.rotations.end());
  for (size_t r = 0; r < rotations.size(); ++r) {
    if (std::abs(glm::length(rotations[r]) - 1) > 0.1F)
      check.fail(r, skeleton.joints(), "rotation", "is not of unit length");
    rotations[r] = glm::normalize(rotations[r]);
  }

  Take take{frames.name,
            static_cast<float>(static_cast<double>(frames.count - 1) / frames.frame_rate),
            frames.frame_rate};
  for (size_t j = 0; j < skeleton.size(); ++j) {
    const Transform& rest = skeleton.joints()[j].rest;
    JointTracks tracks{j};
    fill_track(tracks.translation, frames.translations, j, frames, rest.translation,
               1e-4F * glm::length(rest.translation));
    fill_track<Quat>(tracks.rotation, rotations, j, frames, rest.rotation, 1e-6F);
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
  const Skeleton& skeleton = character.skeleton;
  const size_t size = skeleton.size();
  const size_t count = frames.positions.size() / std::max<size_t>(size, 1);
  FrameCheck(frames.name, frames.frame_rate, count)
      .finite(frames.positions, skeleton.joints(), "position");
  const std::vector<Aim> aims = find_aims(character, frames.positions);
  std::vector<Quat> rotations(count * size);
  std::vector<Vec3> translations(count * size);
  std::vector<Quat> turns(size, no_rotation);
  std::vector<Affine> models(size);
  for (size_t f = 0; f < count; ++f) {
    const std::span at = frames.positions.subspan(f * size, size);
    for (size_t j = 0; j < size; ++j) {
      const int parent = skeleton.parents()[j];
      const Affine above = parent == no_parent ? Affine{} : models[parent];
      // The topmost joint that turns goes on from the last frame.
      const bool is_top = parent == no_parent || j == character.humanoid.joint(Role::hips);
      turns[j] = solve_turn(skeleton, j, aims[j], at, turns[is_top ? j : parent]);
      const Quat above_rotation = parent == no_parent
                                      ? no_rotation
                                      : turns[parent] * skeleton.rest_in_model(parent).rotation;
      const Transform local{inverse(above).point(at[j]),
                            glm::normalize(glm::conjugate(above_rotation) * turns[j] *
                                           skeleton.rest_in_model(j).rotation),
                            skeleton.joints()[j].rest.scale};
      models[j] = above * to_affine(local);
      translations[f * size + j] = local.translation;
      rotations[f * size + j] = local.rotation;
    }
  }
  return make_take(skeleton, {frames.name, frames.frame_rate, count, rotations, translations});
} catch (const Error& error) {
  return Error(one_line(error.what()));
}

}  // namespace sinew
