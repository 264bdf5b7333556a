#include "asset/retarget/rig.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/influences.hpp"
#include "runtime/measure.hpp"
#include "sinew/math/repeatable.hpp"
#include "sinew/math/rotation.hpp"
#include "sinew/runtime/hierarchy.hpp"
#include "sinew/runtime/skinning.hpp"

namespace sinew::retarget {
namespace {

/// Each bone's inverse bind matrix in the largest mesh. Other meshes may have been bound in other
/// spaces, so a bone that only they name counts if its own bone comes out right.
std::vector<const Affine*> find_binds(const Skeleton& skeleton, const Model& model) {
  std::vector<const Affine*> binds(skeleton.size());
  const auto largest = std::max_element(
      model.meshes.begin(), model.meshes.end(),
      [](const Mesh& a, const Mesh& b) { return a.positions.size() < b.positions.size(); });
  if (largest == model.meshes.end()) return binds;
  std::vector<const Affine*> others = binds;
  for (const SkinEntry& entry : model.skin) {
    if (skeleton.joints()[entry.joint].bone && others[entry.joint] == nullptr)
      others[entry.joint] = &entry.inverse_bind;
  }
  for (const InfluenceGroup& group : largest->groups) {
    for (size_t k = 0; k < group.entries.size(); ++k) {
      const SkinEntry& entry = model.skin[group.entries[k]];
      if (group.weights[k] > 0 && skeleton.joints()[entry.joint].bone)
        binds[entry.joint] = &entry.inverse_bind;
    }
  }
  const auto spread = [&](size_t joint) {
    const int parent = skeleton.parents()[joint];
    if (parent == no_parent || (binds[joint] == nullptr) == (binds[parent] == nullptr)) return;
    const Affine* const own = binds[joint] != nullptr ? binds[joint] : others[joint];
    const Affine* const above = binds[parent] != nullptr ? binds[parent] : others[parent];
    if (own == nullptr || above == nullptr) return;
    const Vec3 bone = skeleton.joints()[joint].rest.translation;
    if (glm::distance((*above * inverse(*own)).translation(), bone) >= 0.05F * glm::length(bone))
      return;
    binds[joint] = own;
    binds[parent] = above;
  };
  for (size_t j = skeleton.size(); j-- > 0;) spread(j);
  for (size_t j = 0; j < skeleton.size(); ++j) spread(j);
  return binds;
}

/// The rest pose, with each joint turned on its parent as it was bound.
LocalPose bind_pose(const Skeleton& skeleton, const ModelPose& rest,
                    const std::vector<const Affine*>& binds) {
  LocalPose pose = skeleton.rest_pose();
  std::vector<bool> under_bound(skeleton.size());
  for (size_t j = 0; j < skeleton.size(); ++j) {
    const int parent = skeleton.parents()[j];
    const bool on_bound = parent != no_parent && binds[parent] != nullptr;
    under_bound[j] = on_bound || (parent != no_parent && under_bound[parent]);
    if (binds[j] == nullptr || (under_bound[j] && !on_bound)) continue;
    Transform local = pose.joint(j);
    if (on_bound) {
      local.rotation = to_transform(*binds[parent] * inverse(*binds[j]), local.scale).rotation;
    } else {
      // A mesh is modelled square to its axes, so any turn of it other than a right angle is the
      // rest pose's.
      const Quat turned = to_transform(rest.joints[j] * *binds[j]).rotation;
      const bool in_stance = angle_between(turned, no_rotation) < radians(70);
      const Quat back = (in_stance ? no_rotation : snap(turned, no_rotation, radians(30))) *
                        glm::conjugate(turned);
      if (angle_between(back, no_rotation) < radians(0.5F)) continue;
      const Affine above = parent == no_parent ? Affine{} : rest.joints[parent];
      local.rotation =
          to_transform(inverse(above) * to_affine({.rotation = back}) * rest.joints[j], local.scale)
              .rotation;
    }
    pose.set_joint(j, local);
  }
  return pose;
}

std::vector<ModelPose> sample_motion(const Skeleton& skeleton, std::span<const Take> takes) {
  constexpr size_t count = 24;
  std::vector<ModelPose> poses;
  for (size_t i = 0; i < count && !takes.empty(); ++i) {
    const Take& take = takes[i * takes.size() / count];
    // Steps of the golden ratio spread evenly over each take, and fall in step with no cycle.
    const float fraction = glm::fract(0.618034F * static_cast<float>(i));
    if (!take.joints.empty())
      poses.push_back(to_model(skeleton, evaluate(skeleton, take, fraction * take.duration)));
  }
  return poses;
}

}  // namespace

float angle_of(Vec3 a, Vec3 b) {
  return repeatable::atan2(glm::length(glm::cross(a, b)), glm::dot(a, b));
}

Quat from_up_and_left(Vec3 up, Vec3 left) {
  const Vec3 y = normalize_or(up, y_axis);
  const Vec3 z = normalize_or(glm::cross(left, y), rotation_between(y_axis, y) * z_axis);
  return from_axes(glm::cross(y, z), y, z);
}

Quat snap(Quat frame, Quat grid, float max_angle) {
  const auto nearest = [&](Vec3 axis) {
    const Vec3 v = glm::conjugate(grid) * frame * axis;
    const Vec3 size = glm::abs(v);
    const int c = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    Vec3 unit{0};
    unit[c] = std::copysign(1.0F, v[c]);
    return unit;
  };
  const Quat snapped = grid * from_up_and_left(nearest(y_axis), nearest(x_axis));
  return angle_between(snapped, frame) < max_angle ? snapped : frame;
}

Rig::Rig(const Skeleton& skeleton, const Model& model, std::span<const Take> takes)
    : skeleton_(skeleton),
      model_(model),
      labels_(read_labels(skeleton)),
      children_(skeleton.size()),
      ranks_(skeleton.size()),
      counts_(skeleton.size(), 1),
      binds_(find_binds(skeleton, model)),
      rest_(to_model(skeleton, skeleton.rest_pose())),
      motion_(sample_motion(skeleton, takes)),
      skin_counts_(detail::skin_shows_body(skeleton, model)) {
  for (Slot j = size(); j-- > 0;) {
    if (parent(j) != absent) counts_[parent(j)] += counts_[j];
    has_bones_ = has_bones_ || skeleton.joints()[j].bone;
  }
  std::vector<int> next(skeleton.size() + 1);
  for (Slot j = 0; j < size(); ++j) {
    if (parent(j) != absent) children_[parent(j)].push_back(j);
    ranks_[j] = next[parent(j) + 1];
    next[parent(j) + 1] += counts_[j];
    next[j + 1] = ranks_[j] + 1;
  }
  set_reference(bind_pose(skeleton, rest_, binds_));
}

void Rig::set_reference(LocalPose pose) {
  local_ = std::move(pose);
  reference_ = to_model(skeleton_, local_);
  measure_skin();
  // Where all nodes count as bones, some may be cameras far away.
  Bounds bones;
  for (Slot j = 0; j < size(); ++j) {
    if (is_bone(j) && (has_bones_ || moves_skin(j))) bones.add(at(j));
  }
  extent_ = bones.diagonal();
}

Affine Rig::bound_relation(Slot joint, Slot to) const {
  return binds_[joint] != nullptr && binds_[to] != nullptr
             ? *binds_[to] * inverse(*binds_[joint])
             : inverse(rest_.joints[to]) * rest_.joints[joint];
}

Vec3 Rig::place_on(Slot joint, Slot to) const {
  if (carries(to, joint)) return at(joint);
  return reference_.joints[to].point(bound_relation(joint, to).translation());
}

void Rig::attach(Slot joint, Slot to) {
  const Affine above = parent(joint) == absent ? Affine{} : reference_.joints[parent(joint)];
  LocalPose pose = local_;
  pose.set_joint(joint,
                 to_transform(inverse(above) * reference_.joints[to] * bound_relation(joint, to),
                              pose.joint(joint).scale));
  set_reference(std::move(pose));
}

void Rig::measure_skin() {
  skin_.clear();
  own_shares_.assign(skeleton_.size(), 0);
  moments_.assign(skeleton_.size(), Vec4{0});
  const std::vector<SkinnedMesh> posed =
      skin_counts_ ? sinew::skin(model_, reference_) : std::vector<SkinnedMesh>{};
  for (size_t m = 0; m < posed.size(); ++m) {
    const Mesh& mesh = model_.meshes[m];
    const std::vector<Vec3>& places = posed[m].positions;
    std::vector<float> areas(places.size());
    for (size_t i = 0; i + 2 < mesh.indices.size(); i += 3) {
      const auto corner = [&](size_t c) { return places[mesh.indices[i + c]]; };
      const float area = glm::length(glm::cross(corner(1) - corner(0), corner(2) - corner(0))) / 6;
      for (size_t c = 0; c < 3 && std::isfinite(area); ++c) areas[mesh.indices[i + c]] += area;
    }
    for (size_t v = 0; v < places.size(); ++v) {
      if (areas[v] == 0) continue;
      const auto joint = static_cast<Slot>(model_.skin[detail::heaviest_entry(mesh, v)].joint);
      const SkinPoint& point = skin_.emplace_back(SkinPoint{places[v], joint, areas[v]});
      detail::for_each_influence(mesh, v, [&](uint16_t entry, float weight) {
        own_shares_[model_.skin[entry].joint] += weight * areas[v];
      });
      moments_[point.joint] += Vec4{point.place, 1} * point.area;
    }
  }
  float total = 0;
  for (Slot j = 0; j < size(); ++j) {
    if (!has_skin() && is_bone(j)) own_shares_[j] = 1;
    total += own_shares_[j];
  }
  for (float& share : own_shares_) share /= total;
  branch_shares_ = own_shares_;
  for (Slot j = size(); j-- > 0;) {
    if (parent(j) == absent) continue;
    branch_shares_[parent(j)] += branch_shares_[j];
    moments_[parent(j)] += moments_[j];
  }
}

bool Rig::is_mesh_node(Slot joint) const {
  return !skeleton_.joints()[joint].bone && children_[joint].empty() && has_skin() &&
         own_shares_[joint] > 0 &&
         (has_bones_ || parent(joint) == absent || own_shares_[parent(joint)] == 0);
}

Slot Rig::fork(Slot a, Slot b) const {
  while (a != absent && !carries(a, b)) a = parent(a);
  return a;
}

Slot Rig::centre_above(Slot joint) const {
  while (joint != absent && label(joint).side) joint = parent(joint);
  return joint;
}

std::optional<Vec3> Rig::skin_centre(Slot joint) const {
  if (!(moments_[joint].w > 0)) return std::nullopt;
  return Vec3{moments_[joint]} / moments_[joint].w;
}

Vec3 Rig::far_end(Slot joint, Slot before) const {
  Vec4 knuckles{0};
  for (const Slot child : children(joint)) {
    if (distance(child, joint) < 0.02F * extent_) continue;
    if (label(child).tip) return at(child);
    if (is_bone(child) && label(child).plain()) knuckles += Vec4{at(child), 1};
  }
  if (knuckles.w > 1) return Vec3{knuckles} / knuckles.w;

  Vec3 bone = -y_axis * (0.25F * extent_);
  if (before != absent) {
    bone = reference_.joints[joint].vector(
        inverse(reference_.joints[before]).vector(at(joint) - at(before)));
    // Where joints' axes do not follow their bones, this one is taken to go straight on.
    const Quat axes = to_transform(reference_.joints[before]).rotation;
    const Vec3 own = glm::abs(glm::conjugate(axes) * normalize_or(at(joint) - at(before), y_axis));
    if (std::max({own.x, own.y, own.z}) < 0.999F || glm::dot(bone, at(joint) - at(before)) < 0)
      bone = at(joint) - at(before);
  }
  const std::optional<Vec3> centre = skin_centre(joint);
  if (!centre) return at(joint) + bone;
  // The axes are the more exact, if the skin bears them out.
  const Vec3 way = normalize_or(
      angle_of(bone, *centre - at(joint)) < radians(20) ? bone : *centre - at(joint), -y_axis);
  float length = 0.02F * extent_;
  for (const SkinPoint& point : skin_) {
    if (carries(joint, point.joint))
      length = std::max(length, glm::dot(point.place - at(joint), way));
  }
  return at(joint) + way * length;
}

}  // namespace sinew::retarget
