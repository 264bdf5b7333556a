// Finds the rotations of joints from their positions.

#include <algorithm>

#include "asset/arrays/positions.hpp"
#include "asset/retarget/figure.hpp"
#include "runtime/sort.hpp"
#include "sinew/math/repeatable.hpp"
#include "sinew/math/rotation.hpp"

namespace sinew::arrays {
namespace {

/// The last frame's twist counts as much as a limb that is bent by 16 degrees.
constexpr float last_twist_weight = 0.08F;

/// What turns one joint.
struct Aim {
  /// The children whose distances stay as they are at rest. One alone is aimed at exactly.
  std::vector<size_t> children;
  /// Of the upper bone of a limb: the limb's end, and the way that the lower bone bends at rest.
  std::optional<size_t> end;
  Vec3 bends{0};
  /// Of a joint of the spine: the shoulders, and its share of the twist that is left up to them.
  std::array<size_t, 2> shoulders{};
  float twist_share = 0;
};

void share_spine_twist(const Character& character, std::span<Aim> aims) {
  if (!has_limbs(character.humanoid)) return;
  const Skeleton& skeleton = character.skeleton;
  const size_t hips = character.humanoid.joint(Role::hips).value();
  const std::array shoulders{character.humanoid.joint(Role::left_upper_arm).value(),
                             character.humanoid.joint(Role::right_upper_arm).value()};
  float joints_left = 0;
  for (size_t j = skeleton.size(); j-- > hips + 1;) {
    if (!skeleton.carries(j, shoulders[0]) || !skeleton.carries(j, shoulders[1])) continue;
    aims[j].shoulders = shoulders;
    aims[j].twist_share = 1 / ++joints_left;
  }
}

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
    detail::stable_sort(aim.children, [&](size_t a, size_t b) {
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
  share_spine_twist(character, aims);
  return aims;
}

/// Returns a joint's turn from the rest pose, in model space. `start` is what it is with no
/// evidence, and `last` what it was in the frame before.
Quat solve_turn(const Skeleton& skeleton, size_t joint, const Aim& aim, std::span<const Vec3> at,
                Quat start, const std::optional<Quat>& last) {
  if (aim.children.empty()) return start;
  const auto at_rest = [&](size_t child) {
    return skeleton.rest_in_model(child).translation - skeleton.rest_in_model(joint).translation;
  };
  const size_t first = aim.children[0];
  const Vec3 from = glm::normalize(start * at_rest(first));
  const Vec3 axis = normalize_or(at[first] - at[joint], from);
  const Quat swung = rotation_between(from, axis) * start;

  if (aim.twist_share > 0 && aim.children.size() == 1) {
    const auto [left, right] = aim.shoulders;
    const float twist =
        angle_about(axis, swung * (at_rest(left) - at_rest(right)), at[left] - at[right]);
    return glm::normalize(axis_angle(axis, aim.twist_share * twist) * swung);
  }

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
  // A limb that goes straight for a moment keeps the twist that it had.
  if (aim.end && last) {
    const Quat carried = retarget::aim(*last, glm::normalize(at_rest(first)), axis);
    const float angle = angle_about(axis, swung * aim.bends, carried * aim.bends);
    twist += Vec2{repeatable::cos(angle), repeatable::sin(angle)} * last_twist_weight;
  }
  const Quat turn = glm::normalize(axis_angle(axis, repeatable::atan2(twist.y, twist.x)) * swung);
  if (aim.end || aim.children.size() < 2) return turn;

  // A pelvis, a chest, a head or a hand is rigid, and all its points count alike.
  std::vector<retarget::PointPair> pairs(1);
  for (const size_t child : aim.children) pairs.push_back({at_rest(child), at[child] - at[joint]});
  return retarget::fit_rotation(pairs, turn);
}

}  // namespace

Take solve_rotations(const Character& character, const Positions& positions,
                     const std::string& name, float frame_rate) {
  const Skeleton& skeleton = character.skeleton;
  const size_t size = skeleton.size();
  const size_t count = positions.frames();
  const std::vector<Aim> aims = find_aims(character, positions.places);
  std::vector<Quat> rotations(count * size);
  std::vector<Vec3> translations(count * size);
  std::vector<Quat> turns(size, no_rotation);
  std::vector<Affine> models(size);
  for (size_t f = 0; f < count; ++f) {
    const std::span at = std::span(positions.places).subspan(f * size, size);
    for (size_t j = 0; j < size; ++j) {
      const int parent = skeleton.parents()[j];
      const Affine above = parent == no_parent ? Affine{} : models[parent];
      // The topmost joint that turns goes on from the last frame.
      const bool is_top = parent == no_parent || j == character.humanoid.joint(Role::hips);
      turns[j] = solve_turn(skeleton, j, aims[j], at, turns[is_top ? j : parent],
                            f > 0 ? std::optional(turns[j]) : std::nullopt);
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
  return make_take(skeleton, {name, frame_rate, count, rotations, translations}).value();
}

}  // namespace sinew::arrays
