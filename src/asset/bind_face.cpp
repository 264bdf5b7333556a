#include "asset/bind_face.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "runtime/limits.hpp"
#include "runtime/text.hpp"
#include "sinew/constraints/gaze.hpp"
#include "sinew/runtime/hierarchy.hpp"

namespace sinew {
namespace {

/// The tracks of a take that a character's face can follow.
struct Face {
  std::vector<std::pair<size_t, const Track<float>*>> expressions;
  const Track<Quat>* gaze = nullptr;
  std::vector<std::string> missing;

  Face(const Asset& clips, const Take& take, const Character& character, const Take& moved) {
    for (const Expression& expression : clips.avatar.expressions) {
      for (const MorphTrack& track : take.morphs) {
        // An avatar's own clips move its morphs directly.
        if (!clips.model.meshes.empty() || expression.binds.size() != 1 ||
            track.morph != expression.binds[0].morph ||
            clips.skeleton.morphs()[track.morph].name != expression.name || track.weight.empty())
          continue;
        const auto is_namesake = [&](const MorphTrack& other) {
          return lower_case(character.skeleton.morphs()[other.morph].name) ==
                 lower_case(expression.name);
        };
        if (const std::optional<size_t> own = character.avatar.find_expression(expression.name)) {
          expressions.emplace_back(*own, &track.weight);
        } else if (std::none_of(moved.morphs.begin(), moved.morphs.end(), is_namesake)) {
          missing.push_back(fmt::format("the expression \"{}\"", expression.name));
        }
      }
    }
    for (const JointTracks& tracks : take.joints) {
      if (tracks.joint != clips.gaze_joint || tracks.rotation.empty()) continue;
      can_gaze(character) ? void(gaze = &tracks.rotation) : void(missing.emplace_back("the gaze"));
    }
  }

  /// Every key, and 60 moments a second between them, since expressions do not simply add up.
  std::vector<float> times(float duration) const {
    check_key_limit(static_cast<size_t>(std::min(60.0 * duration, 4e9)), expressions.size() + 2);
    std::vector<float> all = gaze != nullptr ? gaze->times : std::vector<float>{};
    for (const auto& [index, track] : expressions)
      all.insert(all.end(), track->times.begin(), track->times.end());
    for (int frame = 0; static_cast<float>(frame) < 60 * duration; ++frame)
      all.push_back(static_cast<float>(frame) / 60);
    std::sort(all.begin(), all.end());
    all.erase(std::unique(all.begin(), all.end()), all.end());
    return all;
  }

  LocalPose pose(const Character& character, ModelPose& model, float time, Side side) const {
    LocalPose local = character.skeleton.rest_pose();
    std::vector<ExpressionWeight> weights;
    weights.reserve(expressions.size());
    for (const auto& [index, track] : expressions)
      weights.push_back({index, track->at(time, side)});
    add_expressions(character.avatar, weights, local.morph_weights());
    if (gaze == nullptr) return local;
    to_model(character.skeleton, local, model);
    Poser poser(character.skeleton, local, model);
    // A VRM animation faces +Z, whichever way the character does.
    const Vec3 way = gaze->at(time, side) * z_axis;
    const Vec3 eyes = poser.matrix(character.humanoid.joint(Role::head).value_or(0))
                          .point(character.avatar.eyes.offset);
    solve(poser, Gaze{character,
                      eyes + way.x * glm::cross(y_axis, character.forward) + way.y * y_axis +
                          way.z * character.forward,
                      look_allowed(character.avatar, weights)});
    return local;
  }
};

/// Adds a key, or two where the value jumps.
template <class T>
void add_key(Track<T>& track, float time, T before, T after) {
  if (before != after) track.add(time, before);
  track.add(time, after);
}

}  // namespace

void bind_face(const Asset& clips, const Take& take, const Character& character, Take& moved,
               std::vector<std::string>& warnings) {
  const Face face(clips, take, character, moved);
  if (!face.missing.empty())
    warnings.push_back(one_line(fmt::format("{}: left out what {} cannot show: {}", clips.name,
                                            character.name, fmt::join(face.missing, ", "))));
  if (face.expressions.empty() && face.gaze == nullptr) return;

  std::vector<Track<float>> morphs(character.skeleton.morphs().size());
  std::map<size_t, Track<Quat>> eyes;
  for (const Role role : {Role::left_eye, Role::right_eye}) {
    const std::optional<size_t> eye = character.humanoid.joint(role);
    if (eye && face.gaze != nullptr && !character.avatar.eyes.by_expressions) eyes[*eye] = {};
  }
  ModelPose model;
  for (const float time : face.times(take.duration)) {
    const LocalPose before = face.pose(character, model, time, Side::before);
    const LocalPose after = face.pose(character, model, time, Side::after);
    for (size_t m = 0; m < morphs.size(); ++m)
      add_key(morphs[m], time, before.morph_weights()[m], after.morph_weights()[m]);
    for (auto& [joint, track] : eyes)
      add_key(track, time, before.joint(joint).rotation, after.joint(joint).rotation);
  }

  // A morph that only shares its name with one of the character's expressions follows no track of
  // its own.
  std::erase_if(moved.morphs, [&](const MorphTrack& track) {
    return character.avatar.find_expression(character.skeleton.morphs()[track.morph].name)
        .has_value();
  });
  for (size_t m = 0; m < morphs.size(); ++m) {
    const float rest = character.skeleton.morphs()[m].rest_weight;
    if (std::all_of(morphs[m].values.begin(), morphs[m].values.end(),
                    [&](float weight) { return weight == rest; }))
      continue;
    std::erase_if(moved.morphs, [&](const MorphTrack& track) { return track.morph == m; });
    moved.morphs.push_back({m, std::move(morphs[m])});
  }
  for (auto& eye : eyes) {
    std::erase_if(moved.joints,
                  [&](const JointTracks& tracks) { return tracks.joint == eye.first; });
    moved.joints.push_back({.joint = eye.first, .rotation = std::move(eye.second)});
  }
}

}  // namespace sinew
