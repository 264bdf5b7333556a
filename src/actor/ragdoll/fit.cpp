#include "actor/ragdoll/fit.hpp"

#include "math/float_mode.hpp"
#include "motion/clip_keys.hpp"
#include "runtime/text.hpp"
#include "sinew/constraints/surface.hpp"
#include "sinew/math/rotation.hpp"
#include "sinew/runtime/hierarchy.hpp"
#include "sinew/runtime/sample.hpp"

namespace sinew {
namespace detail {
namespace {

/// A clip is looked at so many times, and all of them at most about this often.
constexpr size_t max_looks_per_clip = 32, max_looks = 768;
/// A humanoid's own clips widen its limits by at most this, and a hinge's side swing and backward
/// bend by the second, since rigs differ in their axes.
constexpr float max_widening = radians(15), max_hinge_widening = radians(10);
/// A creature's joint turns this much further than in its clips. No joint turns further than the
/// second.
constexpr float creature_margin = radians(12), max_ragdoll_angle = radians(150);
/// No body has less than this share of the whole mass, or of that times the square of the size for
/// its inertia. Lighter ones would take many more substeps.
constexpr float min_mass_share = 0.012F, min_inertia_share = 4e-5F;
/// Nor has one over this share of the mass of all the others, as a cartoon's head would, or under
/// the second of the mass or the inertia of one that hangs from it.
constexpr float max_mass_share = 0.3F, min_parent_share = 0.5F;

using Bodies = std::vector<RagdollBody>;

Bodies::iterator find_body(Bodies& bodies, size_t joint) {
  return std::find_if(bodies.begin(), bodies.end(),
                      [&](const RagdollBody& body) { return body.joint == joint; });
}

/// Adds a body with no range. One that no body carries hangs from the nearest.
void add_free_body(const Skeleton& skeleton, size_t joint, Bodies& bodies) {
  const Transform& rest = skeleton.rest_in_model(joint);
  const auto distance = [&](const RagdollBody& body) {
    return glm::distance(skeleton.rest_in_model(body.joint).translation, rest.translation);
  };
  int parent = body_of_joint(skeleton, bodies, static_cast<int>(joint));
  if (parent < 0 && !bodies.empty())
    parent = static_cast<int>(
        std::min_element(bodies.begin(), bodies.end(),
                         [&](const auto& a, const auto& b) { return distance(a) < distance(b); }) -
        bodies.begin());
  const Transform& above =
      parent < 0 ? rest : skeleton.rest_in_model(bodies[static_cast<size_t>(parent)].joint);
  const Vec3 onward = skeleton.branch_end(joint) > joint + 1
                          ? skeleton.rest_in_model(joint + 1).translation - rest.translation
                          : rest.translation - above.translation;
  const Quat frame = rotation_between(x_axis, normalize_or(onward, x_axis));
  bodies.push_back({.joint = joint,
                    .parent = parent,
                    .frame = glm::conjugate(rest.rotation) * frame,
                    .parent_frame = glm::conjugate(above.rotation) * frame});
}

void leave_out(const Skeleton& skeleton, Bodies::iterator gone, Bodies& bodies) {
  const auto index = static_cast<int>(gone - bodies.begin());
  if (index == 0) throw Error("its first body cannot be left out");
  const Quat rest =
      glm::conjugate(
          skeleton.rest_in_model(bodies[static_cast<size_t>(gone->parent)].joint).rotation) *
      skeleton.rest_in_model(gone->joint).rotation;
  const int parent = gone->parent;
  bodies.erase(gone);
  for (RagdollBody& body : bodies) {
    if (body.parent == index) body.parent_frame = rest * body.parent_frame;
    body.parent = body.parent == index ? parent : body.parent - (body.parent > index ? 1 : 0);
  }
}

Bodies choose_bodies(const Character& character, const RagdollOptions& options) {
  const Skeleton& skeleton = character.skeleton;
  Bodies bodies = humanoid_bodies(character);
  if (bodies.empty()) {
    for (const size_t joint : creature_joints(
             character, skin_patches(character, to_model(skeleton, skeleton.rest_pose()))))
      add_free_body(skeleton, joint, bodies);
  }
  for (const RagdollBodyOptions& own : options.bodies) {
    const size_t joint = character.joint_id(own.joint).value();
    const auto found = find_body(bodies, joint);
    if (own.leave_out && found != bodies.end())
      leave_out(skeleton, found, bodies);
    else if (!own.leave_out && found == bodies.end())
      add_free_body(skeleton, joint, bodies);
  }
  if (bodies.empty()) throw Error("it has no bones to make bodies of");
  if (bodies.size() > max_ragdoll_bodies)
    throw Error("it can have at most " + std::to_string(max_ragdoll_bodies) + " bodies");
  return bodies;
}

void widen_limits(const Skeleton& skeleton, std::span<const LocalPose> poses, Bodies& bodies) {
  const Bodies given = bodies;
  for (const LocalPose& local : poses) {
    const ModelPose pose = to_model(skeleton, local);
    for (RagdollBody& body : std::span(bodies).subspan(1)) {
      const Vec3 angles = ragdoll_angles(
          body, joint_frame(pose, given[static_cast<size_t>(body.parent)].joint).rotation,
          joint_frame(pose, body.joint).rotation);
      body.min_angles = glm::min(body.min_angles, angles);
      body.max_angles = glm::max(body.max_angles, angles);
    }
  }
  for (size_t b = 1; b < bodies.size(); ++b) {
    RagdollBody& body = bodies[b];
    if (given[b].min_angles == given[b].max_angles) {
      body.min_angles = glm::max(body.min_angles - creature_margin, -0.6F * max_ragdoll_angle);
      body.max_angles = glm::min(body.max_angles + creature_margin, 0.6F * max_ragdoll_angle);
      continue;
    }
    const float tight =
        given[b].min_angles.y > body.straight - radians(1) ? max_hinge_widening : max_widening;
    body.min_angles =
        glm::max(body.min_angles, given[b].min_angles - Vec3{max_widening, tight, tight});
    body.max_angles =
        glm::min(body.max_angles, given[b].max_angles + Vec3{max_widening, max_widening, tight});
  }
}

LocalPose limp_pose(const Skeleton& skeleton, std::span<const LocalPose> poses,
                    const Bodies& bodies) {
  LocalPose limp = skeleton.rest_pose();
  for (size_t j = 0; j < skeleton.size() && !poses.empty(); ++j) {
    const int owner = body_of_joint(skeleton, bodies, static_cast<int>(j));
    if (owner < 0 || bodies[static_cast<size_t>(owner)].joint == j) continue;
    Transform own = limp.joint(j);
    Quat sum{0, 0, 0, 0};
    for (const LocalPose& pose : poses) {
      const Quat rotation = pose.joint(j).rotation;
      sum += glm::dot(rotation, own.rotation) < 0 ? -rotation : rotation;
    }
    own.rotation = glm::normalize(sum);
    limp.set_joint(j, own);
  }
  return limp;
}

void override_body(const RagdollBodyOptions& own, RagdollBody& body) {
  body.from = own.from.value_or(body.from);
  body.to = own.to.value_or(body.to);
  body.radius = own.radius.value_or(body.radius);
  body.mass = own.mass.value_or(body.mass);
  if (!(body.radius > 0 && body.mass > 0 &&
        std::isfinite(body.radius + body.mass + glm::length(body.from) + glm::length(body.to))))
    throw Error("body \"" + own.joint +
                "\" needs a finite capsule, and a positive radius and mass");
  if (own.bend) {
    const float middle = (own.bend->x + own.bend->y) / 2;
    body.parent_frame *= axis_angle(y_axis, middle + std::exchange(body.straight, -middle));
  }
  int axis = 0;
  for (const std::optional<Vec2>& range : {own.twist, own.bend, own.side}) {
    if (range &&
        !(range->x <= range->y && range->x >= -max_ragdoll_angle && range->y <= max_ragdoll_angle))
      throw Error("a limit of body \"" + own.joint +
                  "\" must be a min and a max, within 150 degrees");
    const float zero = axis == 1 ? body.straight : 0;
    if (range) {
      body.min_angles[axis] = range->x + zero;
      body.max_angles[axis] = range->y + zero;
    }
    ++axis;
  }
}

float mass_of(const Bodies& bodies) {
  float sum = 0;
  for (const RagdollBody& body : bodies) sum += body.mass;
  return sum;
}

void even_out_masses(Bodies& bodies) {
  for (RagdollBody& body : bodies) {
    if (bodies.size() > 2)
      body.mass = std::min(body.mass, max_mass_share * (mass_of(bodies) - body.mass));
  }
  const float min_mass = min_mass_share * mass_of(bodies);
  if (!(min_mass > 0)) throw Error("it has no size");
  for (size_t b = bodies.size(); b-- > 0;) {
    bodies[b].mass = std::max(bodies[b].mass, min_mass);
    float& above = bodies[static_cast<size_t>(std::max(bodies[b].parent, 0))].mass;
    above = std::max(above, min_parent_share * bodies[b].mass);
  }
}

void add_inertias(float size, Bodies& bodies) {
  const float min_inertia = min_inertia_share * mass_of(bodies) * size * size;
  for (size_t b = bodies.size(); b-- > 0;) {
    RagdollBody& body = bodies[b];
    const float length = glm::distance(body.from, body.to) + body.radius;
    body.inertia = std::max({body.mass * (length * length / 12 + 0.32F * body.radius * body.radius),
                             min_inertia, body.inertia});
    float& above = bodies[static_cast<size_t>(std::max(body.parent, 0))].inertia;
    above = std::max(above, min_parent_share * body.inertia);
  }
}

}  // namespace

std::vector<LocalPose> survey_poses(const Character& character) {
  std::vector<LocalPose> poses;
  const size_t looks = std::clamp<size_t>(max_looks / std::max<size_t>(character.clips.size(), 1),
                                          1, max_looks_per_clip);
  for (const Clip& clip : character.clips) {
    for (size_t look = 0; look < looks && clip.duration() > 0; ++look)
      poses.push_back(local_at(
          character.skeleton, clip,
          clip.duration() * (static_cast<float>(look) + 0.5F) / static_cast<float>(looks)));
  }
  return poses;
}

int body_of_joint(const Skeleton& skeleton, std::span<const RagdollBody> bodies, int joint) {
  for (; joint != no_parent; joint = skeleton.parents()[joint]) {
    for (size_t b = 0; b < bodies.size(); ++b) {
      if (bodies[b].joint == static_cast<size_t>(joint)) return static_cast<int>(b);
    }
  }
  return -1;
}

FittedRagdoll fit_bodies(const Character& character, const RagdollOptions& options) try {
  if (options.mass && !(*options.mass > 0 && std::isfinite(*options.mass)))
    throw Error("its mass must be positive");
  const Skeleton& skeleton = character.skeleton;
  const std::vector<LocalPose> poses = survey_poses(character);
  Bodies bodies = choose_bodies(character, options);
  widen_limits(skeleton, poses, bodies);
  LocalPose limp = limp_pose(skeleton, poses, bodies);
  const ModelPose pose = to_model(skeleton, limp);
  const std::vector<SkinPatch> patches = skin_patches(character, pose);
  for (size_t b = 0; b < bodies.size(); ++b) {
    fit_capsule(character, pose, patches, b, bodies);
    const Transform above =
        joint_frame(pose, bodies[static_cast<size_t>(std::max(bodies[b].parent, 0))].joint);
    bodies[b].anchor = glm::conjugate(above.rotation) *
                       (pose.joints[bodies[b].joint].translation() - above.translation);
  }
  even_out_masses(bodies);
  const float factor = options.mass ? *options.mass / mass_of(bodies) : 1;
  for (RagdollBody& body : bodies) body.mass *= factor;
  for (const RagdollBodyOptions& own : options.bodies) {
    if (const auto found = find_body(bodies, character.joint_id(own.joint).value());
        found != bodies.end())
      override_body(own, *found);
  }
  add_inertias(character.size, bodies);
  return {std::move(bodies), std::move(limp)};
} catch (const Error& error) {
  throw Error(one_line(character.name + ": the ragdoll: " + error.what()));
}

}  // namespace detail

Result<std::vector<RagdollBody>> fit_ragdoll(const Character& character,
                                             const RagdollOptions& options) try {
  const detail::StandardFloats floats;
  return detail::fit_bodies(character, options).bodies;
} catch (const Error& error) {
  return error;
}

}  // namespace sinew
