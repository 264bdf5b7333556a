// Fits a capsule to each body's share of the skin.

#include <algorithm>

#include "actor/ragdoll/fit.hpp"
#include "runtime/influences.hpp"
#include "sinew/constraints/surface.hpp"
#include "sinew/runtime/skinning.hpp"

namespace sinew::detail {
namespace {

/// This share of a body's skin may stick out at each side, as an ear or a buckle does.
constexpr float stray_skin = 0.03F;
/// A body fills this share of the elliptic cylinder round it, with flesh of these kilograms a cubic
/// metre.
constexpr float fullness = 0.85F, flesh_density = 1000;
/// With no mesh, a bone is this thick, and at least this, as shares of its length and of the
/// character's size.
constexpr float bare_thickness = 0.16F, min_bare_radius = 0.02F;
/// No radius is under this share of the character's size.
constexpr float min_radius_share = 0.008F;
/// A capsule grows to take in its joints, such as fingertips, that are within so many radii.
constexpr float max_joint_reach = 2.6F;
/// Those on a head, which may be hair, must be within these.
constexpr float max_head_reach = 1.2F;

std::vector<bool> swinging_joints(const Character& character) {
  std::vector<bool> swings(character.skeleton.size());
  for (const SpringJoint& spring : character.avatar.springs) swings[spring.joint] = true;
  for (size_t j = 0; j < swings.size(); ++j) {
    const int parent = character.skeleton.parents()[j];
    if (parent != no_parent && swings[parent]) swings[j] = true;
  }
  return swings;
}

/// Puts the corners of a box round each end of each bone.
std::vector<SkinPatch> bone_patches(const Character& character, const ModelPose& pose) {
  std::vector<SkinPatch> patches;
  for (size_t j = 0; j < character.skeleton.size(); ++j) {
    const int parent = character.skeleton.parents()[j];
    if (parent == no_parent || !character.skeleton.joints()[j].bone) continue;
    const std::array ends{pose.joints[parent].translation(), pose.joints[j].translation()};
    const float length = glm::distance(ends[0], ends[1]);
    const float radius = std::max(bare_thickness * length, min_bare_radius * character.size);
    for (const Vec3 way : {x_axis, y_axis, z_axis, -x_axis, -y_axis, -z_axis}) {
      for (const Vec3 end : ends)
        patches.push_back({end + way * radius, length * radius, static_cast<size_t>(parent)});
    }
  }
  return patches;
}

/// Returns the range that holds all but the strays, of pairs of a number and its weight.
Vec2 bulk_of(std::vector<std::pair<float, float>> values) {
  std::sort(values.begin(), values.end());
  float total = 0;
  for (const auto& [value, weight] : values) total += weight;
  Vec2 range{values.front().first};
  float passed = 0;
  for (const auto& [value, weight] : values) {
    if (passed <= stray_skin * total) range.x = value;
    if (passed <= (1 - stray_skin) * total) range.y = value;
    passed += weight;
  }
  return range;
}

/// Makes a capsule long enough, and then thick enough, to hold a point.
void take_in(Vec3 point, Vec3 axis, float max_radius, RagdollBody& body) {
  const float length = glm::distance(body.from, body.to);
  const float along = glm::dot(point - body.from, axis);
  const float aside = glm::length(point - body.from - axis * along);
  if (aside > max_radius || std::max(-along, along - length) > 1.5F * max_radius) return;
  body.radius = std::max(body.radius, aside);
  const float cap = std::sqrt(body.radius * body.radius - aside * aside);
  body.from += axis * std::min(along + cap, 0.0F);
  body.to += axis * std::max(along - cap - length, 0.0F);
}

}  // namespace

std::vector<SkinPatch> skin_patches(const Character& character, const ModelPose& pose) {
  const Model& model = *character.model;
  const std::vector<bool> swings = swinging_joints(character);
  const std::vector<SkinnedMesh> posed = skin(model, pose);
  const std::optional<size_t> head = character.humanoid.joint(Role::head);
  std::vector<SkinPatch> patches;
  for (size_t m = 0; m < posed.size(); ++m) {
    const Mesh& mesh = model.meshes[m];
    const std::vector<Vec3>& points = posed[m].positions;
    std::vector<float> areas(points.size());
    for (size_t i = 0; !mesh.hidden && i + 2 < mesh.indices.size(); i += 3) {
      const std::span corners = std::span(mesh.indices).subspan(i, 3);
      const float area = glm::length(glm::cross(points[corners[1]] - points[corners[0]],
                                                points[corners[2]] - points[corners[0]]));
      for (const uint32_t corner : corners) areas[corner] += area / 6;
    }
    for (uint32_t v = 0; v < areas.size(); ++v) {
      const size_t joint = model.skin[heaviest_entry(mesh, v)].joint;
      // A rigid mesh that a humanoid carries anywhere but on its head is a prop or a cape.
      const bool is_prop = head && !character.skeleton.joints()[joint].bone &&
                           !character.skeleton.carries(*head, joint) &&
                           model.skin.size() > model.meshes.size();
      if (areas[v] > 0 && std::isfinite(areas[v]) && !swings[joint] && !is_prop)
        patches.push_back({points[v], areas[v], joint});
    }
  }
  return patches.empty() ? bone_patches(character, pose) : patches;
}

void fit_capsule(const Character& character, const ModelPose& pose,
                 std::span<const SkinPatch> patches, size_t index, std::span<RagdollBody> bodies) {
  const Skeleton& skeleton = character.skeleton;
  RagdollBody& body = bodies[index];
  const Transform space = joint_frame(pose, body.joint);
  const Quat to_frame = glm::conjugate(space.rotation * body.frame);
  std::vector<bool> owned(skeleton.size());
  for (size_t j = 0; j < owned.size(); ++j)
    owned[j] = body_of_joint(skeleton, bodies, static_cast<int>(j)) == static_cast<int>(index);

  Vec3 middle{0};
  Vec3 half{min_radius_share * character.size};
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<std::pair<float, float>> values;
    for (const SkinPatch& patch : patches) {
      if (owned[patch.joint])
        values.emplace_back((to_frame * (patch.position - space.translation))[axis], patch.area);
    }
    if (values.empty()) break;
    const Vec2 range = bulk_of(std::move(values));
    middle[axis] = (range.x + range.y) / 2;
    half[axis] = std::max((range.y - range.x) / 2, half[axis]);
  }
  const int longest = half.x >= std::max(half.y, half.z) ? 0 : half.y >= half.z ? 1 : 2;
  const auto [thin, thick] = std::minmax({half[(longest + 1) % 3], half[(longest + 2) % 3]});
  Vec3 axis{0};
  axis[longest] = 1;
  axis = body.frame * axis;
  body.radius = glm::mix(thin, thick, 0.3F);
  body.from = body.frame * middle - axis * (half[longest] - body.radius);
  body.to = body.frame * middle + axis * (half[longest] - body.radius);
  body.mass = flesh_density * fullness * 2 * pi * half.x * half.y * half.z;

  const std::vector<bool> swings = swinging_joints(character);
  const std::optional<size_t> head = character.humanoid.joint(Role::head);
  const float max_radius = (head && owned[*head] ? max_head_reach : max_joint_reach) * body.radius;
  const bool is_end = std::none_of(bodies.begin(), bodies.end(), [&](const RagdollBody& other) {
    return other.parent == static_cast<int>(index);
  });
  for (size_t j = 0; j < owned.size(); ++j) {
    // The joints of a trunk are inside its neighbours, if not in its own capsule.
    if (owned[j] && skeleton.joints()[j].bone && !swings[j] &&
        (j == body.joint ? !is_end && longest == 0 : is_end))
      take_in(glm::conjugate(space.rotation) * (pose.joints[j].translation() - space.translation),
              axis, max_radius, body);
  }
}

}  // namespace sinew::detail
