#include "sinew/constraints/surface.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/dual_quaternion.hpp"
#include "runtime/influences.hpp"
#include "runtime/require.hpp"
#include "sinew/math/rotation.hpp"
#include "sinew/runtime/hierarchy.hpp"
#include "sinew/runtime/sample.hpp"
#include "sinew/runtime/skinning.hpp"

namespace sinew {
namespace {

std::optional<Error> check_index(const Character& character, const std::string& what, size_t index,
                                 size_t count) {
  if (index < count) return std::nullopt;
  return Error("no " + what + " " + std::to_string(index) + " in " + character.name +
               ", which has " + std::to_string(count));
}

/// The corners' weights at the point of a triangle that is nearest to `p`.
Vec3 nearest_in_triangle(const std::array<Vec3, 3>& corners, Vec3 p) {
  const Vec3 normal = glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
  Vec3 areas{0};
  for (int i = 0; i < 3; ++i)
    areas[i] = glm::dot(glm::cross(corners[(i + 1) % 3] - p, corners[(i + 2) % 3] - p), normal);
  const float total = areas.x + areas.y + areas.z;
  if (std::min({areas.x, areas.y, areas.z}) >= 0 && total > 0) return areas / total;

  Vec3 best{1, 0, 0};
  float min_distance = std::numeric_limits<float>::infinity();
  for (int i = 0; i < 3; ++i) {
    const Vec3 edge = corners[(i + 1) % 3] - corners[i];
    const float squared = glm::dot(edge, edge);
    const float along =
        squared > 0 ? std::clamp(glm::dot(p - corners[i], edge) / squared, 0.0F, 1.0F) : 0;
    const float distance = glm::distance(corners[i] + edge * along, p);
    if (!(distance < min_distance)) continue;
    min_distance = distance;
    best = Vec3{0};
    best[i] = 1 - along;
    best[(i + 1) % 3] = along;
  }
  return best;
}

/// Level, and to the right of someone who looks at the surface.
Vec3 level_tangent(Vec3 normal) {
  return std::abs(normal.y) < 0.999F ? glm::normalize(glm::cross(y_axis, normal))
                                     : glm::normalize(x_axis - normal * normal.x);
}

std::array<uint32_t, 3> corners_of(const Mesh& mesh, size_t triangle) {
  return {mesh.indices[3 * triangle], mesh.indices[3 * triangle + 1],
          mesh.indices[3 * triangle + 2]};
}

}  // namespace

Transform SurfaceFrame::transform() const {
  return {position, from_axes(tangent, glm::cross(normal, tangent), normal)};
}

SurfacePoint::SurfacePoint(const Character& character, const Mesh& mesh,
                           std::array<uint32_t, 3> vertices, Vec3 weights)
    : skinning_(mesh.skinning) {
  for (int i = 0; i < 3; ++i) {
    if (!(weights[i] > 0)) continue;
    const uint32_t v = vertices[i];
    Corner& corner = corners_.emplace_back(Corner{weights[i], mesh.positions[v], mesh.normals[v]});
    detail::for_each_influence(mesh, v, [&](uint16_t entry, float weight) {
      corner.bonds.push_back({character.model->skin[entry], weight});
    });
    for (const MorphTarget& target : mesh.targets) {
      for (size_t k = 0; k < target.vertices.size(); ++k) {
        if (target.vertices[k] == v)
          corner.shifts.push_back({target.morph, target.positions[k], target.normals[k]});
      }
    }
  }
  set_up(character.skeleton, y_axis);
}

void SurfacePoint::set_up(const Skeleton& skeleton, Vec3 up) {
  const ModelPose rest = to_model(skeleton, skeleton.rest_pose());
  Affine mean{{Vec4{0}, Vec4{0}, Vec4{0}}};
  for (const Corner& corner : corners_) {
    for (size_t r = 0; r < 3; ++r) mean.rows[r] += matrix(corner, rest).rows[r] * corner.weight;
  }
  const Vec3 normal = evaluate(*this, rest).normal;
  const Vec3 across = glm::cross(normalize_or(up, y_axis), normal);
  tangent_ = inverse(mean).vector(glm::length(across) > 0.05F ? across : level_tangent(normal));
}

Result<SurfacePoint> SurfacePoint::at_vertex(const Character& character, size_t vertex,
                                             size_t mesh) {
  const std::vector<Mesh>& meshes = character.model->meshes;
  if (auto fault = check_index(character, "mesh", mesh, meshes.size())) return *fault;
  const Mesh& own = meshes[mesh];
  const size_t count = own.file_vertex_count > 0 ? own.file_vertex_count : own.positions.size();
  if (auto fault = check_index(character, "vertex", vertex, count)) return *fault;
  return SurfacePoint(character, own, {static_cast<uint32_t>(vertex)}, {1, 0, 0});
}

Result<SurfacePoint> SurfacePoint::in_triangle(const Character& character, size_t triangle,
                                               Vec3 weights, size_t mesh) {
  const std::vector<Mesh>& meshes = character.model->meshes;
  if (auto fault = check_index(character, "mesh", mesh, meshes.size())) return *fault;
  const Mesh& own = meshes[mesh];
  if (auto fault = check_index(character, "triangle", triangle, own.indices.size() / 3))
    return *fault;
  const float total = weights.x + weights.y + weights.z;
  if (!(std::min({weights.x, weights.y, weights.z}) >= 0 && total > 0 && std::isfinite(total)))
    return Error("the weights of a triangle's corners must not be negative, or all 0");
  return SurfacePoint(character, own, corners_of(own, triangle), weights / total);
}

Result<SurfacePoint> SurfacePoint::nearest(const Character& character, Vec3 position) {
  const std::vector<SkinnedMesh> posed =
      skin(*character.model, to_model(character.skeleton, character.skeleton.rest_pose()));
  const Mesh* best = nullptr;
  std::array<uint32_t, 3> best_vertices{};
  Vec3 best_weights{0};
  float min_distance = std::numeric_limits<float>::infinity();
  for (size_t m = 0; m < posed.size(); ++m) {
    const Mesh& mesh = character.model->meshes[m];
    const std::vector<Vec3>& at = posed[m].positions;
    for (size_t triangle = 0; triangle < mesh.indices.size() / 3; ++triangle) {
      const auto [a, b, c] = corners_of(mesh, triangle);
      const Vec3 w = nearest_in_triangle({at[a], at[b], at[c]}, position);
      const float distance = glm::distance(at[a] * w.x + at[b] * w.y + at[c] * w.z, position);
      if (!(distance < min_distance)) continue;
      min_distance = distance;
      best = &mesh;
      best_vertices = {a, b, c};
      best_weights = w;
    }
  }
  if (best == nullptr) return Error(character.name + " has no surface near that point");
  return SurfacePoint(character, *best, best_vertices, best_weights);
}

std::vector<size_t> SurfacePoint::joints() const {
  std::vector<size_t> joints;
  for (const Corner& corner : corners_) {
    for (const Corner::Bond& bond : corner.bonds) joints.push_back(bond.entry.joint);
  }
  std::sort(joints.begin(), joints.end());
  joints.erase(std::unique(joints.begin(), joints.end()), joints.end());
  return joints;
}

Affine SurfacePoint::matrix(const Corner& corner, const ModelPose& pose) const {
  detail::DualMatrix dual;
  Affine linear{{Vec4{0}, Vec4{0}, Vec4{0}}};
  for (const auto& [entry, weight] : corner.bonds) {
    require(entry.joint < pose.joints.size(), "the pose is of another skeleton");
    const Affine own = pose.joints[entry.joint] * entry.inverse_bind;
    if (skinning_ == Skinning::dual_quaternion) dual.add(detail::DualMatrix(own), weight);
    for (size_t r = 0; r < 3; ++r) linear.rows[r] += own.rows[r] * weight;
  }
  return skinning_ == Skinning::dual_quaternion ? dual.matrix() : linear;
}

SurfaceFrame evaluate(const SurfacePoint& point, const ModelPose& pose) {
  SurfaceFrame sum{Vec3{0}, Vec3{0}, Vec3{0}};
  for (const SurfacePoint::Corner& corner : point.corners_) {
    Vec3 position = corner.position;
    Vec3 normal = corner.normal;
    for (const SurfacePoint::Corner::Shift& shift : corner.shifts) {
      const float weight =
          shift.morph < pose.morph_weights.size() ? pose.morph_weights[shift.morph] : 0;
      position += shift.position * weight;
      normal += shift.normal * weight;
    }
    const Affine matrix = point.matrix(corner, pose);
    sum.position += matrix.point(position) * corner.weight;
    sum.normal += detail::turn_normal(matrix, normal) * corner.weight;
    sum.tangent += matrix.vector(point.tangent_) * corner.weight;
  }
  const Vec3 normal = normalize_or(sum.normal, z_axis);
  return {sum.position, normal,
          normalize_or(glm::cross(glm::cross(normal, sum.tangent), normal), level_tangent(normal))};
}

SurfaceFrame evaluate(const SurfacePoint& point, const Skeleton& skeleton, const Clip& clip,
                      float time) {
  LocalPose local;
  sample(skeleton, clip, time, local);
  return evaluate(point, to_model(skeleton, local));
}

Transform joint_frame(const ModelPose& pose, size_t joint) {
  require(joint < pose.joints.size(), "the pose has no such joint");
  const Transform whole = to_transform(pose.joints[joint]);
  return {whole.translation, whole.rotation};
}

}  // namespace sinew
