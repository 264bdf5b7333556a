// The public side of the pose kernels: checks the arguments, then dispatches.

#include "runtime/clip_data.hpp"
#include "runtime/kernels/kernels.hpp"
#include "runtime/require.hpp"
#include "runtime/scratch.hpp"
#include "sinew/runtime/hierarchy.hpp"

namespace sinew {
namespace {

using detail::kernels;
using detail::PoseLayout;

void check_layers(const Skeleton& skeleton, std::span<const Clip> clips,
                  std::span<const ClipSample> layers) {
  for (const ClipSample& layer : layers) {
    if (!(layer.weight > 0)) continue;
    require(layer.clip < clips.size(), "a layer names a clip that is not in the list");
    const detail::ClipData& clip = clips[layer.clip].data();
    require(clip.joint_count == skeleton.size() && clip.morph_count == skeleton.morphs().size(),
            "a clip is of another skeleton");
  }
}

void check_pose(const Skeleton& skeleton, const LocalPose& pose) {
  require(PoseLayout::alike(pose, skeleton.rest_pose()), "a pose is of another skeleton");
}

void check_skin(std::span<const SkinEntry> skin, size_t joint_count) {
  uint32_t needed = 0;
  for (const SkinEntry& entry : skin) needed = std::max(needed, entry.joint);
  require(skin.empty() || needed < joint_count, "the skin is of another skeleton");
}

void fit(const Skeleton& skeleton, LocalPose& pose) {
  if (!PoseLayout::alike(pose, skeleton.rest_pose())) pose = skeleton.rest_pose();
}

/// How many of a batch's inputs each character has.
size_t each_of(size_t inputs, size_t characters) {
  require(characters == 0 ? inputs == 0 : inputs % characters == 0,
          "a batch needs equally many inputs for each character");
  return characters == 0 ? 0 : inputs / characters;
}

}  // namespace

void sample(const Skeleton& skeleton, const Clip& clip, float time, LocalPose& out,
            Flavour flavour) {
  const ClipSample layer{.time = time};
  sample(skeleton, {&clip, 1}, {&layer, 1}, out, flavour);
}

void sample(const Skeleton& skeleton, std::span<const Clip> clips,
            std::span<const ClipSample> layers, LocalPose& out, Flavour flavour) {
  check_layers(skeleton, clips, layers);
  fit(skeleton, out);
  kernels(flavour).sample(skeleton, clips, layers, out);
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
  kernels(flavour).to_model(skeleton, local, out.joints.data());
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

void Batch::run(const BatchJob& job, Flavour flavour) { detail::run_batch(job, flavour, scratch_); }

void detail::run_batch(const BatchJob& job, Flavour flavour, AlignedFloats& scratch) {
  if (job.palettes.empty()) return;
  require(!job.skin.empty() && job.palettes.size() % job.skin.size() == 0,
          "a palette needs one matrix for each entry");
  each_of(job.layers.size(), job.palettes.size() / job.skin.size());
  check_layers(job.skeleton, job.clips, job.layers);
  check_skin(job.skin, job.skeleton.size());
  scratch.resize(std::max(scratch.size(), batch_scratch_size(job.skeleton)));
  kernels(flavour).batch(job, scratch.data());
}

}  // namespace sinew
