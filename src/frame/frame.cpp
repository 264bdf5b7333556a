#include "sinew/frame/frame.hpp"

#include <algorithm>

#include "sinew/runtime/hierarchy.hpp"

namespace sinew {
namespace {

/// Starts a drawing, and gives the room for its palette.
std::span<Affine> begin_drawing(Frame& frame, const std::shared_ptr<const Model>& model,
                                const Look& look) {
  const size_t first = frame.matrices.size();
  frame.drawings.push_back({model, look, static_cast<uint32_t>(first),
                            static_cast<uint32_t>(frame.morph_weights.size())});
  frame.matrices.resize(first + model->skin.size());
  return std::span(frame.matrices).subspan(first);
}

}  // namespace

void Frame::clear() {
  lights.clear();
  drawings.clear();
  matrices.clear();
  morph_weights.clear();
  panels.clear();
  labels.clear();
}

void Frame::add(const std::shared_ptr<const Model>& model, const ModelPose& pose,
                const Affine& placement, const Look& look) {
  const std::span<Affine> palette = begin_drawing(*this, model, look);
  to_palette(model->skin, pose, palette, Flavour::fast);
  for (Affine& matrix : palette) matrix = placement * matrix;
  morph_weights.insert(morph_weights.end(), pose.morph_weights.begin(), pose.morph_weights.end());
}

void Frame::add(const std::shared_ptr<const Model>& model, const Affine& placement,
                const Look& look) {
  const std::span<Affine> palette = begin_drawing(*this, model, look);
  std::fill(palette.begin(), palette.end(), placement);
  size_t morphs = 0;
  for (const Mesh& mesh : model->meshes) {
    for (const MorphTarget& target : mesh.targets)
      morphs = std::max<size_t>(morphs, target.morph + 1);
  }
  morph_weights.resize(morph_weights.size() + morphs);
}

}  // namespace sinew
