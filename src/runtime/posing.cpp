// The public side of the pose kernels: checks the arguments, then dispatches.

#include "runtime/check_arguments.hpp"
#include "runtime/kernels/kernels.hpp"
#include "runtime/require.hpp"
#include "sinew/runtime/hierarchy.hpp"

namespace sinew {
namespace {

using detail::check_layers;
using detail::check_skin;
using detail::each_of;
using detail::kernels;
using detail::PoseLayout;

void check_pose(const Skeleton& skeleton, const LocalPose& pose) {
  require(PoseLayout::alike(pose, skeleton.rest_pose()), "a pose is of another skeleton");
}

void fit(const Skeleton& skeleton, LocalPose& pose) {
  if (!PoseLayout::alike(pose, skeleton.rest_pose())) pose = skeleton.rest_pose();
}

}  // namespace

void detail::sample_blend(const Skeleton& skeleton, std::span<const Clip> clips, const Blend& blend,
                          LocalPose& out, Flavour flavour) {
  fit(skeleton, out);
  const std::span<const float> rest = PoseLayout::channels(skeleton.rest_pose());
  float* const channels = PoseLayout::channels(out).data();
  const size_t after_rotations = PoseLayout::translation * PoseLayout::padded(skeleton.size());
  std::copy(rest.data() + after_rotations, rest.data() + rest.size(), channels + after_rotations);
  kernels(flavour).sample(skeleton, clips, blend, {channels, channels, 1});
}

void sample(const Skeleton& skeleton, const Clip& clip, float time, LocalPose& out,
            Flavour flavour) {
  const ClipSample layer{.time = time};
  sample(skeleton, {&clip, 1}, {&layer, 1}, out, flavour);
}

void sample(const Skeleton& skeleton, std::span<const Clip> clips,
            std::span<const ClipSample> layers, LocalPose& out, Flavour flavour) {
  check_layers(skeleton, clips, layers);
  detail::sample_blend(skeleton, clips, {layers}, out, flavour);
}

void sample(const Skeleton& skeleton, std::span<const Clip> clips,
            std::span<const ClipSample> layers, std::span<LocalPose> out, Flavour flavour) {
  const size_t each = each_of(layers.size(), out.size());
  for (size_t i = 0; i < out.size(); ++i) {
    sample(skeleton, clips, layers.subspan(i * each, each), out[i], flavour);
  }
}

void blend(const Skeleton& skeleton, std::span<const WeightedPose> poses, LocalPose& out,
           Flavour flavour) {
  for (size_t i = 0; i < poses.size(); ++i) {
    check_pose(skeleton, poses[i].pose);
    require(i == 0 || &poses[i].pose != &out, "only the first input of a blend may be its output");
  }
  fit(skeleton, out);
  kernels(flavour).blend(skeleton, poses, out);
}

void blend(const Skeleton& skeleton, std::span<const WeightedPose> poses, std::span<LocalPose> out,
           Flavour flavour) {
  const size_t each = each_of(poses.size(), out.size());
  for (size_t i = 0; i < out.size(); ++i) {
    blend(skeleton, poses.subspan(i * each, each), out[i], flavour);
  }
}

void to_model(const Skeleton& skeleton, const LocalPose& local, ModelPose& out, Flavour flavour) {
  check_pose(skeleton, local);
  out.joints.resize(skeleton.size());
  out.morph_weights.assign(local.morph_weights().begin(), local.morph_weights().end());
  kernels(flavour).to_model(skeleton, PoseLayout::channels(local).data(), 0, skeleton.size(),
                            out.joints.data());
}

ModelPose to_model(const Skeleton& skeleton, const LocalPose& local) {
  ModelPose model;
  to_model(skeleton, local, model);
  return model;
}

void to_model(const Skeleton& skeleton, std::span<const LocalPose> locals, std::span<ModelPose> out,
              Flavour flavour) {
  require(locals.size() == out.size(), "a batch needs one model pose for each local pose");
  for (size_t i = 0; i < out.size(); ++i) to_model(skeleton, locals[i], out[i], flavour);
}

void to_palette(std::span<const SkinEntry> skin, const ModelPose& pose, std::span<Affine> out,
                Flavour flavour) {
  to_palette(skin, {&pose, 1}, out, flavour);
}

void to_palette(std::span<const SkinEntry> skin, std::span<const ModelPose> poses,
                std::span<Affine> out, Flavour flavour) {
  require(out.size() == poses.size() * skin.size(), "a palette needs one matrix for each entry");
  for (size_t i = 0; i < poses.size(); ++i) {
    check_skin(skin, poses[i].joints.size());
    kernels(flavour).to_palette(skin, poses[i].joints.data(), out.data() + i * skin.size());
  }
}

}  // namespace sinew
