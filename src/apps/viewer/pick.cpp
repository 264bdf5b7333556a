#include "apps/viewer/pick.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "formats/toml/field.hpp"
#include "runtime/influences.hpp"
#include "sinew/runtime/skinning.hpp"

namespace sinew::app {
namespace {

struct Hit {
  /// In lengths of the ray's direction.
  float distance = INFINITY;
  size_t subject = 0;
  size_t mesh = 0;
  size_t triangle = 0;
  Vec3 weights{0};
};

/// Möller and Trumbore's test, on either side of each triangle.
void cast(Vec3 origin, Vec3 way, std::span<const Vec3> positions, std::span<const uint32_t> indices,
          Hit candidate, Hit& nearest) {
  for (size_t i = 0; i < indices.size(); i += 3) {
    const Vec3 corner = positions[indices[i]];
    const Vec3 first = positions[indices[i + 1]] - corner;
    const Vec3 second = positions[indices[i + 2]] - corner;
    const Vec3 p = glm::cross(way, second);
    const Vec3 q = glm::cross(origin - corner, first);
    const Vec3 found = Vec3{glm::dot(origin - corner, p), glm::dot(way, q), glm::dot(second, q)} /
                       glm::dot(first, p);
    if (!(found.x >= 0 && found.y >= 0 && found.x + found.y <= 1 && found.z > 0 &&
          found.z < nearest.distance))
      continue;
    nearest = {found.z,
               candidate.subject,
               candidate.mesh,
               i / 3,
               {1 - found.x - found.y, found.x, found.y}};
  }
}

}  // namespace

std::optional<Pick> pick(std::span<const Subject> subjects, const Camera& camera, float aspect,
                         Vec2 place, bool in_scene) {
  const Vec2 slope = (2.0F * place - 1.0F) * Vec2{aspect, -1} * std::tan(camera.field_of_view / 2);
  const Vec3 way = camera.rotation * Vec3{slope, -1};
  Hit hit;
  for (size_t s = 0; s < subjects.size(); ++s) {
    if (!subjects[s].drawing) continue;
    const Model& model = *subjects[s].character->model;
    const Affine to_model_space = inverse(subjects[s].placement);
    const std::vector<SkinnedMesh> meshes = skin(model, subjects[s].pose);
    for (size_t m = 0; m < meshes.size(); ++m) {
      if (model.meshes[m].hidden) continue;
      cast(to_model_space.point(camera.position), to_model_space.vector(way), meshes[m].positions,
           model.meshes[m].indices, {0, s, m}, hit);
    }
  }
  if (std::isinf(hit.distance)) return std::nullopt;

  const Character& character = *subjects[hit.subject].character;
  const Mesh& mesh = character.model->meshes[hit.mesh];
  const Vec3 w = hit.weights;
  const size_t corner = w.x >= std::max(w.y, w.z) ? 0 : w.y >= w.z ? 1 : 2;
  const uint16_t entry = detail::heaviest_entry(mesh, mesh.indices[3 * hit.triangle + corner]);
  const std::string name =
      detail::toml_string(std::string(in_scene ? subjects[hit.subject].name : "hero"));
  Pick found{
      {hit.subject, character.model->skin[entry].joint},
      fmt::format(
          "surface = {{ of = {}, mesh = {}, triangle = {}, weights = [{:.3f}, {:.3f}, {:.3f}] }}",
          name, hit.mesh, hit.triangle, std::max(w.x, 0.0F), w.y, w.z)};
  found.selection.point =
      SurfacePoint::in_triangle(character, hit.triangle, glm::max(w, 0.0F), hit.mesh).value();
  return found;
}

}  // namespace sinew::app
