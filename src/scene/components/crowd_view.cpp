#include "scene/components/crowd_view.hpp"

#include <algorithm>
#include <cmath>

#include "asset/simplify.hpp"
#include "runtime/archive.hpp"
#include "runtime/runs.hpp"
#include "sinew/math/rotation.hpp"

namespace sinew::detail {
namespace {

/// It is for those whose diagonal is at least so much of the picture's height. It has this share of
/// the triangles, and no joint that moves less than this share of the diagonal.
struct Detail {
  float height, triangles, min_reach;
};
constexpr std::array<Detail, 4> details{
    {{0.4F, 1, 0}, {0.17F, 0.2F, 0.055F}, {0.07F, 0.06F, 0.055F}, {0, 0.025F, 0.11F}}};

/// Only the parts whose material is `wanted`.
template <class Wanted>
std::shared_ptr<const Model> piece_of(Model model, bool whiten, Wanted wanted) {
  for (Mesh& mesh : model.meshes)
    std::erase_if(mesh.parts, [&](const MeshPart& part) {
      return part.index_count == 0 || !wanted(part.material);
    });
  std::erase_if(model.meshes, [](const Mesh& mesh) { return mesh.parts.empty(); });
  for (Material& material : model.materials)
    material.color = whiten ? Vec4{1, 1, 1, material.color.a} : material.color;
  return std::make_shared<Model>(std::move(model));
}

}  // namespace

CrowdView::CrowdView(const CrowdData& data) : data_(&data), sightings_(data.count) {
  const Character& character = *data.model.character;
  for (const Detail& detail : details) {
    Level& level = levels_.emplace_back(
        Level{{data.model.repertoire, *character.model, detail.min_reach * character.size}});
    const Model model = simplify(level.rig.model, detail.triangles);
    for (const auto& color : data.colors)
      level.pieces.push_back(
          piece_of(model, true, [&](uint32_t material) { return material == color.first; }));
    level.pieces.push_back(piece_of(model, false, [&](uint32_t material) {
      return std::none_of(data.colors.begin(), data.colors.end(),
                          [&](const auto& color) { return color.first == material; });
    }));
  }
}

void CrowdView::look_for(const Painter& painter, const CrowdState& state, size_t member) {
  const Crowd& crowd = state.crowd;
  const Camera& camera = painter.frame.camera;
  Sighting& sighting = sightings_[member];
  Transform placement = in_floats(data_->placement(painter, state, member));
  placement.translation -= crowd.velocity(member) * painter.lag();
  sighting.placement = painter.matrix(data_->model.node) * to_affine(placement);

  // A ball of its whole diagonal about its feet has room for its shadow too.
  const float size = data_->model.character->size * sighting.placement.largest_scale();
  const Vec3 seen =
      glm::conjugate(camera.rotation) * (sighting.placement.translation() - camera.position);
  const Vec2 slopes = std::tan(camera.field_of_view / 2) * Vec2{painter.aspect, 1};
  const Vec2 outside = (glm::abs(Vec2{seen}) + slopes * seen.z) / glm::sqrt(1.0F + slopes * slopes);
  sighting.level.reset();
  sighting.stale = false;
  if (!(std::max({outside.x, outside.y, -seen.z - camera.far_plane}) < size)) return;
  uint8_t level = 0;
  while (size < details[level].height * 2 * slopes.y * glm::length(seen)) ++level;
  sighting.level = level;
  std::array<ClipSample, 2 * max_blend_points> room;
  const uint64_t key = digest_of(crowd.layers(member, room, painter.lag()), level + 1);
  sighting.stale = std::exchange(sighting.key, key) != key;
}

void CrowdView::fill(Painter& painter, const CrowdState& state, size_t member) const {
  Frame& frame = painter.frame;
  const Sighting& sighting = sightings_[member];
  const CrowdData::Own numbers = data_->own(state, member);
  const Instant own = painter.with(numbers);
  const std::span<Frame::Drawing> drawings =
      std::span(frame.drawings).subspan(sighting.first_drawing, data_->colors.size() + 1);
  const Vec3 whole = own.color(data_->model.color);
  for (size_t p = 0; p < drawings.size(); ++p)
    drawings[p].look.tint = {
        p < data_->colors.size() ? whole * own.color(data_->colors[p].second) : whole, 1};
  for (size_t e = 0; e < sighting.palette.size(); ++e)
    frame.matrices[drawings[0].first_matrix + e] = sighting.placement * sighting.palette[e];
}

void CrowdView::add(Painter& painter, const CrowdData& data, const CrowdState& state) {
  data_ = &data;
  Frame& frame = painter.frame;
  const ParallelFor& parallel_for = painter.view.parallel_for;
  const auto for_each_member = [&](const auto& work) {
    for_each_run(parallel_for, sightings_.size(), 128, [&](size_t begin, size_t end) {
      for (size_t m = begin; m < end; ++m) work(m);
    });
  };
  for_each_member([&](size_t m) { look_for(painter, state, m); });

  const auto first_weight = static_cast<uint32_t>(frame.morph_weights.size());
  for (const Morph& morph : levels_[0].rig.skeleton.morphs())
    frame.morph_weights.push_back(morph.rest_weight);
  size_t matrices = frame.matrices.size();
  for (uint32_t m = 0; m < sightings_.size(); ++m) {
    Sighting& sighting = sightings_[m];
    if (!sighting.level) continue;
    Level& level = levels_[*sighting.level];
    if (sighting.stale) level.stale.push_back(m);
    sighting.first_drawing = frame.drawings.size();
    const bool shadowed = glm::distance(sighting.placement.translation(), frame.shadow_centre) <
                          1.5F * frame.shadow_radius;
    for (const auto& piece : level.pieces)
      frame.drawings.push_back(
          {piece,
           {.material = painter.material(data_->model.material), .casts_shadow = shadowed},
           static_cast<uint32_t>(matrices),
           first_weight});
    matrices += level.rig.model.skin.size();
  }
  frame.matrices.resize(matrices);

  for (Level& level : levels_) {
    const size_t entries = level.rig.model.skin.size();
    palettes_.resize(std::max(palettes_.size(), level.stale.size() * entries));
    state.crowd.pose(level.rig, level.stale,
                     std::span(palettes_).first(level.stale.size() * entries), parallel_for,
                     painter.lag());
    for (size_t s = 0; s < level.stale.size(); ++s)
      sightings_[level.stale[s]].palette.assign(palettes_.data() + s * entries,
                                                palettes_.data() + (s + 1) * entries);
    level.stale.clear();
  }
  for_each_member([&](size_t m) {
    if (sightings_[m].level) fill(painter, state, m);
  });
}

}  // namespace sinew::detail
