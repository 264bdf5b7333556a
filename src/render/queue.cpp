#include "render/queue.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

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

}  // namespace

void Queue::fill(const Frame& frame) {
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

  runs_.clear();
  instances_.clear();
  const size_t first_weight = 3 * frame.matrices.size();
  for (const Entry& entry : entries_) {
    const Frame::Drawing& drawing = *entry.drawing;
    if (runs_.empty() || kind(*runs_.back().drawing) != kind(drawing))
      runs_.push_back({&drawing, instances_.size(), 0});
    ++runs_.back().count;
    instances_.push_back({static_cast<int32_t>(3 * drawing.first_matrix),
                          static_cast<int32_t>(first_weight + drawing.first_weight),
                          drawing.look.tint});
  }
  upload<Instance>(GL_ARRAY_BUFFER, instance_buffer_, instances_, GL_STREAM_DRAW);

  table_values_.clear();
  for (const Affine& matrix : frame.matrices) {
    table_values_.insert(table_values_.end(), matrix.rows.begin(), matrix.rows.end());
  }
  for (const float weight : frame.morph_weights) table_values_.emplace_back(weight);
  table_.upload(frame_table_unit, table_values_);
}

}  // namespace sinew::gl
