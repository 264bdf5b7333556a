#include "runtime/pose_group.hpp"

#include <algorithm>

#include "runtime/clip_data.hpp"
#include "runtime/inside.hpp"
#include "runtime/kernels/kernels.hpp"

namespace sinew::detail {

size_t group_width(size_t count) {
  // A group of four costs about as much as three of one.
  constexpr size_t min_count = 3;
  size_t width = 1;
  for (size_t lanes = 4; count >= min_count && width < count && lanes <= widest_group();
       lanes *= 2) {
    if (group_kernels(lanes) != nullptr) width = lanes;
  }
  return width;
}

void GroupMemory::resize(size_t joints, size_t morphs, size_t skin_length) {
  const size_t stride = PoseLayout::padded(joints);
  sampled.resize(4 * stride * max_lanes);
  local.resize((PoseLayout::planes * stride + PoseLayout::padded(morphs)) * max_lanes);
  model.resize(joints * affine_floats * max_lanes);
  spare_palette.resize(skin_length);
  stale.resize(joints);
  chain.resize(joints);
}

PoseGroup::PoseGroup(const Skeleton& skeleton, LocalPose& local, ModelPose& model,
                     bool model_is_fresh)
    : skeleton_(skeleton),
      stride_(PoseLayout::padded(skeleton.size())),
      local_(PoseLayout::channels(local).data()),
      model_(reinterpret_cast<float*>(model.joints.data())),
      in_place_(&model),
      stale_end_(model_is_fresh ? 0 : skeleton.size()) {}

PoseGroup::PoseGroup(const Skeleton& skeleton, GroupMemory& memory, size_t width)
    : skeleton_(skeleton),
      width_(width),
      stride_(PoseLayout::padded(skeleton.size())),
      local_(memory.local.data()),
      model_(memory.model.data()),
      memory_(&memory),
      kernels_(group_kernels(width)),
      translated_end_(stride_),
      scaled_(true) {}

void PoseGroup::put_to_rest(size_t first, size_t count) {
  const float* const rest = PoseLayout::channels(skeleton_.rest_pose()).data() + first;
  if (width_ == 1) {
    std::copy_n(rest, count, channel(first));
  } else {
    kernels_->splat(rest, count, channel(first));
  }
}

void PoseGroup::begin() {
  for (size_t axis = 0; axis < 3; ++axis)
    put_to_rest((PoseLayout::translation + axis) * stride_, translated_end_);
  if (scaled_) put_to_rest(PoseLayout::scale * stride_, 3 * stride_);
  if (!skeleton_.morphs().empty())
    put_to_rest(PoseLayout::planes * stride_, skeleton_.morphs().size());
  translated_end_ = 0;
  scaled_ = false;
}

void PoseGroup::sample(size_t lane, std::span<const Clip> clips, const Blend& blend,
                       Flavour flavour) {
  ahead.fetch<16>();
  for (const ClipSample& sample : blend.samples) {
    if (!(sample.weight > 0)) continue;
    const ClipData& clip = data_of(clips[sample.clip]);
    translated_end_ = std::max<size_t>(translated_end_, clip.translated_end);
    scaled_ = scaled_ || clip.scales;
  }
  kernels(flavour).sample(skeleton_, clips, blend, {loaded_rotations(lane), local_ + lane, width_});
}

void PoseGroup::take(size_t lane, const LocalPose& pose) {
  ahead.fetch<16>();
  const std::span<const float> values = PoseLayout::channels(pose);
  if (width_ == 1) {
    std::copy(values.begin(), values.end(), local_);
    translated_end_ = stride_;
    scaled_ = true;
    return;
  }
  const Departures from_rest =
      kernels_->take(skeleton_, pose, loaded_rotations(lane), local_ + lane);
  translated_end_ = std::max(translated_end_, from_rest.translated_end);
  scaled_ = scaled_ || from_rest.scaled;
}

void PoseGroup::gather() {
  stale_begin_ = 0;
  stale_end_ = skeleton_.size();
  if (width_ == 1) return;
  kernels_->gather(skeleton_.size(), memory_->sampled.data(), local_);
  std::fill_n(memory_->stale.begin(), skeleton_.size(), 1);
}

void PoseGroup::turned(size_t joint) {
  const size_t end = skeleton_.branch_end(joint);
  if (width_ > 1) {
    std::fill(&memory_->stale[joint], memory_->stale.data() + end, 1);
  } else if (stale_begin_ < stale_end_ && joint <= stale_end_ && end >= stale_begin_) {
    stale_begin_ = std::min(stale_begin_, joint);
    stale_end_ = std::max(stale_end_, end);
  } else {
    // One range over both would take in all the joints between them.
    update_range(stale_end_);
    stale_begin_ = joint;
    stale_end_ = end;
  }
}

void PoseGroup::update_range(size_t end, Flavour flavour) {
  if (stale_begin_ >= end) return;
  kernels(flavour).to_model(skeleton_, local_, stale_begin_, end,
                            reinterpret_cast<Affine*>(model_));
  stale_begin_ = end;
}

void PoseGroup::update(size_t joint) {
  // The rest of a short range costs less now than in a call of its own.
  constexpr size_t few_joints = 8;
  if (width_ == 1) return update_range(stale_end_ - joint <= few_joints ? stale_end_ : joint + 1);
  const std::span<const int> parents = skeleton_.parents();
  uint32_t* const end = memory_->chain.data() + memory_->chain.size();
  uint32_t* first = end;
  for (auto j = static_cast<int>(joint); j != no_parent && memory_->stale[j] != 0; j = parents[j]) {
    memory_->stale[j] = 0;
    *--first = static_cast<uint32_t>(j);
  }
  kernels_->to_model(skeleton_, {first, end}, local_, model_);
}

Affine PoseGroup::matrix(size_t joint, size_t lane) {
  const float* const lanes = matrix(joint) + lane;
  const auto row = [&](size_t r) {
    return Vec4{lanes[4 * r * width_], lanes[(4 * r + 1) * width_], lanes[(4 * r + 2) * width_],
                lanes[(4 * r + 3) * width_]};
  };
  return {{row(0), row(1), row(2)}};
}

void PoseGroup::finish() {
  update_range(stale_end_);
  std::copy_n(morph(0), in_place_->morph_weights.size(), in_place_->morph_weights.begin());
}

void PoseGroup::write_palettes(const SkinPlan& plan, std::span<Affine* const> palettes,
                               Flavour flavour) {
  if (width_ == 1) {
    update_range(stale_end_, flavour);
    return kernels(flavour).to_palette(plan.skin(), reinterpret_cast<const Affine*>(model_),
                                       palettes[0]);
  }
  std::array<Affine*, max_lanes> outputs;
  std::fill(std::copy(palettes.begin(), palettes.end(), outputs.begin()), outputs.end(),
            memory_->spare_palette.data());
  kernels_->to_palettes[static_cast<size_t>(flavour)](
      {plan, local_, plane_size(), scaled_, model_, outputs.data()}, ahead);
}

}  // namespace sinew::detail
