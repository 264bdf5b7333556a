#include "sinew/frame/primitives.hpp"

#include <algorithm>
#include <cmath>

#include "sinew/math/rotation.hpp"

namespace sinew {
namespace {

/// Adds a flat, convex face whose corners go counter-clockwise from its bottom left.
void add_face(Mesh& mesh, std::initializer_list<Vec3> corners) {
  const std::array<Vec2, 4> uvs{{{0, 1}, {1, 1}, {1, 0}, {0, 0}}};
  const auto first = static_cast<uint32_t>(mesh.positions.size());
  const Vec3* const c = corners.begin();
  for (uint32_t i = 0; i < corners.size(); ++i) {
    mesh.positions.push_back(c[i]);
    mesh.normals.push_back(glm::normalize(glm::cross(c[1] - c[0], c[2] - c[0])));
    mesh.uvs.push_back(uvs[i]);
    if (i >= 2) mesh.indices.insert(mesh.indices.end(), {first, first + i - 1, first + i});
  }
}

/// A point of an outline: x is the distance from the Y axis.
struct Rim {
  Vec2 position;
  Vec2 normal;
  float v;
};

constexpr uint32_t segments = 28;

/// Sweeps an outline, given from the top down, around the Y axis. U starts and ends at the back.
void add_sweep(Mesh& mesh, const std::vector<Rim>& outline) {
  for (size_t row = 0; row < outline.size(); ++row) {
    const auto& [position, normal, v] = outline[row];
    for (uint32_t s = 0; s <= segments; ++s) {
      const float u = static_cast<float>(s) / segments;
      const Quat turn =
          axis_angle(y_axis, 2 * pi * static_cast<float>(s % segments) / segments + pi);
      const auto at = static_cast<uint32_t>(mesh.positions.size());
      mesh.positions.push_back(turn * Vec3{0, position.y, position.x});
      mesh.normals.push_back(glm::normalize(turn * Vec3{0, normal.y, normal.x}));
      mesh.uvs.emplace_back(u, v);
      const uint32_t above = at - segments - 1;
      if (row > 0 && s > 0)
        mesh.indices.insert(mesh.indices.end(), {at, above, above - 1, at, above - 1, at - 1});
    }
  }
}

/// A lid of diameter 1, at the top (`side` 1) or the bottom (-1), that shows a texture flat.
void add_lid(Mesh& mesh, float side) {
  const size_t first = mesh.positions.size();
  const Rim centre{{0, side / 2}, {0, side}, 0};
  const Rim edge{{0.5, side / 2}, {0, side}, 0};
  add_sweep(mesh, side > 0 ? std::vector{centre, edge} : std::vector{edge, centre});
  for (size_t v = first; v < mesh.uvs.size(); ++v)
    mesh.uvs[v] = 0.5F + Vec2{mesh.positions[v].x, side * mesh.positions[v].z};
}

/// An arc of a circle of diameter 1, between two angles from the top, with V over a range.
std::vector<Rim> arc(Vec2 angles, Vec2 vs, int steps) {
  std::vector<Rim> outline;
  for (int i = 0; i <= steps; ++i) {
    const float along = static_cast<float>(i) / static_cast<float>(steps);
    const Vec2 out{axis_angle(z_axis, -glm::mix(angles.x, angles.y, along)) * y_axis};
    outline.push_back({out / 2.0F, out, glm::mix(vs.x, vs.y, along)});
  }
  return outline;
}

/// In rows, because a texture is sheared across a triangle that runs all the way to a cone's tip.
std::vector<Rim> wall(float top_radius, int steps) {
  std::vector<Rim> outline;
  for (int i = 0; i <= steps; ++i) {
    const float v = static_cast<float>(i) / static_cast<float>(steps);
    outline.push_back({{glm::mix(top_radius, 0.5F, v), 0.5F - v}, {1, 0.5F - top_radius}, v});
  }
  return outline;
}

void add_box(Mesh& mesh) {
  for (const Vec3 out : {z_axis, x_axis, -z_axis, -x_axis, y_axis, -y_axis}) {
    const Vec3 up = out.y == 0 ? y_axis : -out.y * z_axis;
    const Vec3 right = glm::cross(up, out);
    add_face(mesh, {(out - right - up) / 2.0F, (out + right - up) / 2.0F, (out + right + up) / 2.0F,
                    (out - right + up) / 2.0F});
  }
}

void add_bone(Mesh& mesh) {
  const std::array<Vec3, 4> waist{
      {{0.5, -0.3, 0}, {0, -0.3, -0.5}, {-0.5, -0.3, 0}, {0, -0.3, 0.5}}};
  for (size_t i = 0; i < 4; ++i) {
    add_face(mesh, {waist[i], waist[(i + 1) % 4], y_axis / 2.0F});
    add_face(mesh, {waist[(i + 1) % 4], waist[i], -y_axis / 2.0F});
  }
}

/// Two halves of a ball, each on a joint of its own, which stretch a tube between them.
std::vector<Influence> add_capsule(Mesh& mesh) {
  std::vector<Rim> outline = arc({0, pi / 2}, {0, 0.25}, 6);
  for (const Rim& rim : arc({pi / 2, pi}, {0.75, 1}, 6)) outline.push_back(rim);
  add_sweep(mesh, outline);
  std::vector<Influence> lower_half;
  const auto count = static_cast<uint32_t>(mesh.positions.size());
  for (uint32_t v = count / 2; v < count; ++v) lower_half.push_back({v, 1, 1});
  return lower_half;
}

/// A ring of diameter 1 and no thickness. A morph's weight is the diameter of its tube.
void add_torus(Mesh& mesh) {
  std::vector<Rim> outline = arc({-pi / 2, 1.5F * pi}, {0, 1}, 14);
  for (Rim& rim : outline) rim.position = {0.5, 0};
  add_sweep(mesh, outline);
  MorphTarget& tube = mesh.targets.emplace_back();
  for (uint32_t v = 0; v < mesh.positions.size(); ++v) {
    tube.vertices.push_back(v);
    tube.positions.push_back(mesh.normals[v] / 2.0F - mesh.positions[v]);
    tube.normals.emplace_back(0);
  }
}

std::shared_ptr<const Model> make_model(Shape shape) {
  Model model{.skin = {{.joint = 0}}, .materials = {{.color = Vec4{1}}}};
  Mesh& mesh = model.meshes.emplace_back();
  std::vector<Influence> influences;
  switch (shape) {
    case Shape::box: add_box(mesh); break;
    case Shape::sphere: add_sweep(mesh, arc({0, pi}, {0, 1}, 14)); break;
    case Shape::cylinder:
      add_lid(mesh, 1);
      add_lid(mesh, -1);
      [[fallthrough]];
    case Shape::tube: add_sweep(mesh, wall(0.5, 1)); break;
    case Shape::cone: add_lid(mesh, -1); [[fallthrough]];
    case Shape::funnel: add_sweep(mesh, wall(0, 8)); break;
    case Shape::capsule:
      influences = add_capsule(mesh);
      model.skin.push_back({.joint = 1});
      break;
    case Shape::plane:
      add_face(mesh, {{-0.5, 0, 0.5}, {0.5, 0, 0.5}, {0.5, 0, -0.5}, {-0.5, 0, -0.5}});
      break;
    case Shape::torus: add_torus(mesh); break;
    case Shape::bone: add_bone(mesh); break;
  }
  mesh.file_vertex_count = mesh.positions.size();
  mesh.parts = {{.index_count = static_cast<uint32_t>(mesh.indices.size())}};
  set_influences(mesh, influences, 0);
  return std::make_shared<Model>(std::move(model));
}

}  // namespace

Transform shape_between(Vec3 a, Vec3 b, float width, float extra) {
  // Shapes are alike at both ends, and a rope mostly hangs: this keeps clear of half a turn.
  return {(a + b) / 2.0F,
          rotation_between(-y_axis, normalize_or(b - a, -y_axis)),
          {width, glm::distance(a, b) + extra, width}};
}

Primitives::Primitives() : pose_{std::vector<Affine>(2), {0}} {
  for (size_t shape = 0; shape < models_.size(); ++shape)
    models_[shape] = make_model(static_cast<Shape>(shape));
}

Primitives::Posed Primitives::pose(Shape shape, Vec3 size) const {
  Posed posed{models_[static_cast<size_t>(shape)], {{{.scale = size}}}};
  const float width = std::min(std::abs(size.x), std::abs(size.z));
  const float height = std::abs(size.y);
  if (shape == Shape::capsule) {
    const Vec3 ball{size.x, std::min(width, height), size.z};
    posed.joints = {{{y_axis * (height - ball.y) / 2.0F, no_rotation, ball},
                     {y_axis * (ball.y - height) / 2.0F, no_rotation, ball}}};
  } else if (shape == Shape::torus) {
    posed.morph = width > 0 ? std::clamp(height / width, 1e-6F, 0.5F) : 0.5F;
    posed.joints[0].scale.y = height / posed.morph;
  } else if (shape == Shape::plane) {
    // A plane has no height, but with none its matrix would have no normal either.
    posed.joints[0].scale.y = 1;
  }
  return posed;
}

void Primitives::add(Frame& frame, Shape shape, Vec3 size, const Affine& placement,
                     const Look& look) {
  const auto [model, joints, morph] = pose(shape, size);
  if (shape != Shape::capsule && shape != Shape::torus)
    return frame.add(model, placement * to_affine(joints[0]), look);
  for (size_t j = 0; j < joints.size(); ++j) pose_.joints[j] = to_affine(joints[j]);
  pose_.morph_weights[0] = morph;
  frame.add(model, pose_, placement, look);
}

}  // namespace sinew
