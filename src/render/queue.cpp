#include "render/queue.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "runtime/sort.hpp"

namespace sinew::gl {
namespace {

bool may_be_seen_through(const Frame::Drawing& drawing) {
  const auto blended = [&](const Material& material) { return blends(material, drawing.look); };
  if (drawing.look.material != nullptr) return blended(*drawing.look.material);
  return std::any_of(drawing.model->materials.begin(), drawing.model->materials.end(), blended);
}

/// Drawings that agree in this can share a call.
auto kind(const Frame::Drawing& drawing) {
  const Look& look = drawing.look;
  return std::tuple(drawing.model.get(), look.material, look.casts_shadow, look.on_top,
                    look.one_sided, look.tint.a < 1);
}

std::span<const Affine> palette_of(const Frame& frame, const Frame::Drawing& drawing) {
  return std::span(frame.matrices).subspan(drawing.first_matrix, drawing.model->skin.size());
}

/// It matters only to materials that show one side.
bool is_mirrored(const Frame& frame, const Frame::Drawing& drawing) {
  const auto sided = [](const Material& material) {
    return !material.double_sided || material.toon.outline_width > 0;
  };
  const std::vector<Material>& own = drawing.model->materials;
  const std::span<const Affine> palette = palette_of(frame, drawing);
  return (drawing.look.material != nullptr ? sided(*drawing.look.material)
                                           : std::any_of(own.begin(), own.end(), sided)) &&
         std::any_of(palette.begin(), palette.end(),
                     [](const Affine& matrix) { return matrix.determinant() < 0; });
}

}  // namespace

void Queue::sort_drawings(const Frame& frame) {
  entries_.clear();
  // Small things go first: they hide parts of large ones, such as floors, which then are not
  // shaded. Kinds of one size go by first appearance, not by address, so that every run draws
  // alike.
  std::map<decltype(kind(frame.drawings[0])), Entry> firsts;
  for (const Frame::Drawing& drawing : frame.drawings) {
    if (drawing.model->meshes.empty() || !(drawing.look.tint.a > 0)) continue;
    const Affine& matrix = frame.matrices[drawing.first_matrix];
    const bool seen_through = may_be_seen_through(drawing);
    const float order = seen_through ? -glm::distance(matrix.translation(), frame.camera.position)
                                     : matrix.largest_scale();
    const Entry own{seen_through, std::isnan(order) ? 0 : order, &drawing, &drawing};
    entries_.push_back(seen_through ? own : firsts.try_emplace(kind(drawing), own).first->second);
    entries_.back().drawing = &drawing;
  }
  std::sort(entries_.begin(), entries_.end(), [](const Entry& a, const Entry& b) {
    return std::tie(a.seen_through, a.order, a.leader, a.drawing) <
           std::tie(b.seen_through, b.order, b.leader, b.drawing);
  });
}

void Queue::add_blended(const Frame& frame, const Call& call, size_t part) {
  const Frame::Drawing& leader = *call.run.drawing;
  // A shape is around its origin, and its instances are in order already. Past so many instances of
  // anything else, fewer calls are worth more than the exact order of their parts.
  constexpr size_t max_apart = 64;
  const bool shape = leader.model->meshes.size() == 1 &&
                     leader.model->meshes[0].parts.size() == 1 &&
                     (leader.look.material != nullptr || call.material->alpha != AlphaMode::blend);
  const size_t together = shape || call.run.count > max_apart ? call.run.count : 1;
  for (size_t first = call.run.first; first < call.run.first + call.run.count; first += together) {
    const std::span<const Affine> palette = palette_of(frame, *entries_[first].drawing);
    const float distance = glm::distance(
        frame.camera.position, shape ? palette[0].translation() : call.mesh->centre(part, palette));
    blended_.push_back({{&leader, first, together, call.run.mirrored},
                        call.mesh,
                        call.part,
                        call.material,
                        std::isnan(distance) ? 0 : distance});
  }
}

void Queue::add_calls(const Frame& frame, const Run& run) {
  const auto& [model, look, first_matrix, first_weight] = *run.drawing;
  const UploadedModel& uploaded = models_.get(model, *model);
  for (size_t m = 0; m < model->meshes.size(); ++m) {
    const Mesh& mesh = model->meshes[m];
    for (size_t p = 0; p < mesh.parts.size() && !mesh.hidden; ++p) {
      const Material& material =
          look.material != nullptr ? *look.material : model->materials[mesh.parts[p].material];
      calls_.push_back({run, &uploaded.meshes[m], &mesh.parts[p], &material});
      if (blends(material, look)) add_blended(frame, calls_.back(), p);
    }
  }
}

void Queue::fill(const Frame& frame) {
  models_.drop_unused();
  sort_drawings(frame);
  runs_.clear();
  instances_.clear();
  const size_t first_weight = 3 * frame.matrices.size();
  for (const Entry& entry : entries_) {
    const Frame::Drawing& drawing = *entry.drawing;
    if (runs_.empty() || kind(*runs_.back().drawing) != kind(drawing))
      runs_.push_back({&drawing, instances_.size(), 0, false});
    ++runs_.back().count;
    runs_.back().mirrored = runs_.back().mirrored || is_mirrored(frame, drawing);
    instances_.push_back({static_cast<int32_t>(3 * drawing.first_matrix),
                          static_cast<int32_t>(first_weight + drawing.first_weight),
                          drawing.look.tint});
  }
  upload<Instance>(GL_ARRAY_BUFFER, instance_buffer_, instances_, GL_STREAM_DRAW);

  calls_.clear();
  blended_.clear();
  for (const Run& run : runs_) add_calls(frame, run);
  detail::stable_sort(blended_, [](const Call& a, const Call& b) {
    return std::pair(a.material->blend_order, -a.distance) <
           std::pair(b.material->blend_order, -b.distance);
  });

  table_values_.clear();
  for (const Affine& matrix : frame.matrices) {
    table_values_.insert(table_values_.end(), matrix.rows.begin(), matrix.rows.end());
  }
  for (const float weight : frame.morph_weights) table_values_.emplace_back(weight);
  table_.upload(frame_table_unit, table_values_);
}

}  // namespace sinew::gl
