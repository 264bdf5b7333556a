// The same work in ozz-animation, used as its manual advises: its own builder and default
// optimizer, and a sampling context kept for each clip of each character.

#include <array>

#include <ozz/animation/offline/additive_animation_builder.h>
#include <ozz/animation/offline/animation_builder.h>
#include <ozz/animation/offline/animation_optimizer.h>
#include <ozz/animation/offline/raw_animation.h>
#include <ozz/animation/offline/raw_skeleton.h>
#include <ozz/animation/offline/skeleton_builder.h>
#include <ozz/animation/runtime/animation.h>
#include <ozz/animation/runtime/blending_job.h>
#include <ozz/animation/runtime/ik_aim_job.h>
#include <ozz/animation/runtime/ik_two_bone_job.h>
#include <ozz/animation/runtime/local_to_model_job.h>
#include <ozz/animation/runtime/sampling_job.h>
#include <ozz/animation/runtime/skeleton.h>
#include <ozz/base/maths/simd_math.h>
#include <ozz/base/maths/simd_quaternion.h>
#include <ozz/base/maths/soa_transform.h>
#include <ozz/geometry/runtime/skinning_job.h>

#include "sinew/result.hpp"
#include "workload.hpp"

namespace sinew::bench {
namespace {

namespace runtime = ozz::animation;
namespace offline = ozz::animation::offline;

ozz::math::Float3 convert(Vec3 v) { return {v.x, v.y, v.z}; }
ozz::math::Quaternion convert(Quat q) { return {q.x, q.y, q.z, q.w}; }

ozz::math::Float4x4 convert(const Affine& matrix) {
  ozz::math::Float4x4 out{};
  for (int c = 0; c < 4; ++c) {
    const Vec3 column = matrix.column(c);
    out.cols[c] = ozz::math::simd_float4::Load(column.x, column.y, column.z, c == 3 ? 1 : 0);
  }
  return out;
}

ozz::math::SimdFloat4 to_simd(Vec3 v) { return ozz::math::simd_float4::Load(v.x, v.y, v.z, 0); }

void expect(bool done, const char* step) {
  if (!done) throw Error(std::string("ozz refused to ") + step);
}

/// ozz numbers joints depth first. `order` gets our number for each of its own.
void add_children(const Skeleton& skeleton, int parent, offline::RawSkeleton::Joint::Children& out,
                  std::vector<size_t>& order) {
  for (size_t j = 0; j < skeleton.size(); ++j) {
    const Joint& joint = skeleton.joints()[j];
    if (joint.parent != parent) continue;
    offline::RawSkeleton::Joint& raw = out.emplace_back();
    raw.name.assign(joint.name.begin(), joint.name.end());
    raw.transform = {convert(joint.rest.translation), convert(joint.rest.rotation),
                     convert(joint.rest.scale)};
    order.push_back(j);
    add_children(skeleton, static_cast<int>(j), raw.children, order);
  }
}

template <class T, class Keys>
void copy_keys(const Track<T>& track, T rest, Keys& keys) {
  if (track.empty()) keys.push_back({0, convert(rest)});
  for (size_t k = 0; k < track.times.size(); ++k) {
    if (k == 0 || track.times[k] > track.times[k - 1])
      keys.push_back({track.times[k], convert(track.values[k])});
  }
}

ozz::unique_ptr<runtime::Animation> build(const Skeleton& source, const Take& take,
                                          const runtime::Skeleton& skeleton,
                                          std::span<const size_t> order, float iframe_interval,
                                          bool additive = false) {
  offline::RawAnimation raw;
  raw.duration = take.duration;
  raw.tracks.resize(source.size());
  // ozz leaves a joint with no keys at the identity, not at rest.
  std::vector<JointTracks> joints(source.size());
  for (const JointTracks& tracks : take.joints) joints[tracks.joint] = tracks;
  for (size_t j = 0; j < order.size(); ++j) {
    const JointTracks& tracks = joints[order[j]];
    const Transform& rest = source.joints()[order[j]].rest;
    copy_keys(tracks.translation, rest.translation, raw.tracks[j].translations);
    copy_keys(tracks.rotation, rest.rotation, raw.tracks[j].rotations);
    copy_keys(tracks.scale, rest.scale, raw.tracks[j].scales);
  }
  if (additive)
    expect(offline::AdditiveAnimationBuilder()(offline::RawAnimation(raw), &raw),
           "make a clip additive");
  offline::RawAnimation optimized;
  expect(offline::AnimationOptimizer()(raw, skeleton, &optimized), "optimize a clip");
  offline::AnimationBuilder builder;
  builder.iframe_interval = iframe_interval;
  return builder(optimized);
}

class Ozz final : public Contender {
 public:
  Ozz(const Workload& workload, size_t characters, const OzzOptions& options)
      : options_(options),
        each_(options.layers + (options.masked ? 2 : 0)),
        contexts_(each_ * characters) {
    offline::RawSkeleton raw;
    std::vector<size_t> order;
    add_children(workload.asset.skeleton, no_parent, raw.roots, order);
    skeleton_ = offline::SkeletonBuilder()(raw);
    expect(skeleton_ != nullptr, "build the skeleton");
    for (const Take& take : workload.asset.takes) {
      clips_.push_back(
          build(workload.asset.skeleton, take, *skeleton_, order, options.iframe_interval));
      expect(clips_.back() != nullptr, "build a clip");
    }
    if (options.masked) {
      additive_ =
          build(workload.asset.skeleton, workload.asset.takes[0], *skeleton_, order, 0, true);
      std::vector<float> shares(4 * skeleton_->joint_rest_poses().size());
      for (size_t j = 0; j < order.size(); ++j)
        shares[j] = workload.asset.skeleton.carries(*options.masked, order[j]) ? 1 : 0;
      for (size_t j = 0; j < shares.size(); j += 4) {
        over_.push_back(ozz::math::simd_float4::LoadPtrU(&shares[j]));
        under_.push_back(ozz::math::simd_float4::one() - over_.back());
      }
    }
    for (auto& context : contexts_) context.Resize(skeleton_->num_joints());
    for (auto& pose : locals_) pose.resize(skeleton_->joint_rest_poses().size());
    numbers_.resize(order.size());
    for (const size_t joint : order) {
      numbers_[joint] = inverse_binds_.size();
      inverse_binds_.push_back(convert(workload.skin[joint].inverse_bind));
    }
    model_.resize(inverse_binds_.size());
    palettes_.resize(characters * inverse_binds_.size());
  }

  void animate(std::span<const ClipSample> layers) override {
    ozz::math::Float4x4* palette = palettes_.data();
    for (size_t c = 0; c * each_ < layers.size(); ++c) {
      sample_and_blend(layers.subspan(c * each_, each_), &contexts_[c * each_]);
      to_model();
      if (const IkRig* const rig = options_.ik) {
        for (size_t leg = 0; leg < 2; ++leg)
          reach(rig->legs[leg], rig->hinges[leg], rig->targets[c][leg]);
        look(*rig, rig->targets[c][2]);
      }
      for (size_t j = 0; j < model_.size(); ++j) *palette++ = model_[j] * inverse_binds_[j];
    }
  }

  Affine palette(size_t character, size_t joint) const override {
    std::array<Vec3, 4> columns{};
    for (size_t c = 0; c < 4; ++c) {
      ozz::math::Store3PtrU(palettes_[character * model_.size() + numbers_[joint]].cols[c],
                            &columns[c].x);
    }
    return Affine::from_columns(columns[0], columns[1], columns[2], columns[3]);
  }

  size_t clip_bytes() const override {
    size_t bytes = 0;
    for (const auto& clip : clips_) bytes += clip->size();
    return bytes;
  }

 private:
  static constexpr size_t max_layers = 6;

  void sample_and_blend(std::span<const ClipSample> layers,
                        runtime::SamplingJob::Context* contexts) {
    std::array<runtime::BlendingJob::Layer, max_layers> inputs;
    size_t count = 0;
    for (size_t i = 0; i < layers.size(); ++i) {
      if (!(layers[i].weight > 0)) continue;
      runtime::SamplingJob sampling;
      sampling.animation = i > options_.layers ? additive_.get() : clips_[layers[i].clip].get();
      sampling.context = &contexts[i];
      sampling.ratio = layers[i].time / sampling.animation->duration();
      sampling.output = ozz::make_span(locals_[count]);
      expect(sampling.Run(), "sample");
      inputs[count].weight = layers[i].weight;
      // One job blends them all, which is quicker than a job for each layer.
      if (additive_ && i <= options_.layers)
        inputs[count].joint_weights = ozz::make_span(i < options_.layers ? under_ : over_);
      inputs[count++].transform = sampling.output;
    }
    runtime::BlendingJob blending;
    if (additive_) blending.additive_layers = {&inputs[--count], 1};
    blending.layers = {inputs.data(), count};
    blending.rest_pose = skeleton_->joint_rest_poses();
    blending.output = ozz::make_span(locals_.back());
    expect(blending.Run(), "blend");
  }

  /// Brings the model matrices of a joint's branch up to date, or all of them.
  void to_model(int from = runtime::Skeleton::kNoParent) {
    runtime::LocalToModelJob hierarchy;
    hierarchy.skeleton = skeleton_.get();
    hierarchy.from = from;
    hierarchy.input = ozz::make_span(locals_.back());
    hierarchy.output = ozz::make_span(model_);
    expect(hierarchy.Run(), "go to model space");
  }

  /// Follows a joint's local rotation with a correction. `joint` is ozz's number.
  void correct(size_t joint, const ozz::math::SimdQuaternion& correction) {
    ozz::math::SoaQuaternion& four = locals_.back()[joint / 4].rotation;
    // NOLINTNEXTLINE(modernize-avoid-c-arrays): a template's argument would lose its alignment
    ozz::math::SimdFloat4 each[4];
    ozz::math::Transpose4x4(&four.x, each);
    each[joint % 4] = (ozz::math::SimdQuaternion{each[joint % 4]} * correction).xyzw;
    ozz::math::Transpose4x4(each, &four.x);
  }

  void reach(const std::array<size_t, 3>& leg, Vec3 hinge, Vec3 target) {
    const size_t hip = numbers_[leg[0]];
    const size_t knee = numbers_[leg[1]];
    ozz::math::SimdQuaternion at_hip;
    ozz::math::SimdQuaternion at_knee;
    runtime::IKTwoBoneJob job;
    job.target = to_simd(target);
    job.mid_axis = to_simd(hinge);
    job.pole_vector = ozz::math::simd_float4::z_axis();
    job.start_joint = &model_[hip];
    job.mid_joint = &model_[knee];
    job.end_joint = &model_[numbers_[leg[2]]];
    job.start_joint_correction = &at_hip;
    job.mid_joint_correction = &at_knee;
    expect(job.Run(), "solve a leg");
    correct(hip, at_hip);
    correct(knee, at_knee);
    to_model(static_cast<int>(hip));
  }

  /// The head takes half of the turn. The neck takes the rest, aiming the head's new line of sight,
  /// so that no model matrix is needed in between.
  void look(const IkRig& rig, Vec3 target) {
    const size_t head = numbers_[rig.head];
    const size_t neck = numbers_[rig.neck];
    ozz::math::SimdQuaternion turn;
    runtime::IKAimJob job;
    job.target = to_simd(target);
    job.forward = to_simd(rig.forward);
    job.joint = &model_[head];
    job.joint_correction = &turn;
    job.weight = 0.5F;
    expect(job.Run(), "aim the head");
    correct(head, turn);

    const ozz::math::Float4x4 to_neck = Invert(model_[neck]);
    const auto sight = TransformVector(model_[head], TransformVector(turn, job.forward));
    job.forward = ozz::math::Normalize3(TransformVector(to_neck, sight));
    job.offset = TransformPoint(to_neck, model_[head].cols[3]);
    job.joint = &model_[neck];
    job.weight = 1;
    expect(job.Run(), "aim the neck");
    correct(neck, turn);
    to_model(static_cast<int>(neck));
  }

  OzzOptions options_;
  size_t each_;
  ozz::unique_ptr<runtime::Skeleton> skeleton_;
  /// ozz's number for each of our joints.
  std::vector<size_t> numbers_;
  std::vector<ozz::unique_ptr<runtime::Animation>> clips_;
  ozz::unique_ptr<runtime::Animation> additive_;
  /// The joints' shares of the masked layer, and of those under it.
  ozz::vector<ozz::math::SimdFloat4> over_, under_;
  std::vector<runtime::SamplingJob::Context> contexts_;
  /// The samples and, last, their blend. All characters share them, so they stay in the cache.
  std::array<ozz::vector<ozz::math::SoaTransform>, max_layers + 1> locals_;
  ozz::vector<ozz::math::Float4x4> model_;
  ozz::vector<ozz::math::Float4x4> inverse_binds_;
  ozz::vector<ozz::math::Float4x4> palettes_;
};

}  // namespace

std::unique_ptr<Contender> make_ozz(const Workload& workload, size_t characters,
                                    const OzzOptions& options) {
  return std::make_unique<Ozz>(workload, characters, options);
}

std::function<void()> make_ozz_skinning(const Mesh& mesh, std::span<const Affine> palette,
                                        std::span<Vec3> positions) {
  ozz::vector<ozz::math::Float4x4> matrices;
  for (const Affine& matrix : palette) matrices.push_back(convert(matrix));
  std::vector<uint16_t> joints;
  // It works the last weight out from the others.
  std::vector<float> weights;
  for (const InfluenceGroup& group : mesh.groups) {
    joints.insert(joints.end(), group.entries.begin(), group.entries.end());
    weights.insert(weights.end(), group.weights.begin(), group.weights.end() - 1);
  }
  return [&mesh, positions, matrices, joints, weights, normals = mesh.normals]() mutable {
    const size_t floats = 3 * positions.size();
    ozz::geometry::SkinningJob job;
    job.vertex_count = static_cast<int>(positions.size());
    job.influences_count = 4;
    job.joint_matrices = ozz::make_span(matrices);
    job.joint_indices = {joints.data(), joints.size()};
    job.joint_indices_stride = 4 * sizeof(uint16_t);
    job.joint_weights = {weights.data(), weights.size()};
    job.in_positions = {&mesh.positions[0].x, floats};
    job.in_normals = {&mesh.normals[0].x, floats};
    job.out_positions = {&positions[0].x, floats};
    job.out_normals = {&normals[0].x, floats};
    job.joint_weights_stride = job.in_positions_stride = job.in_normals_stride =
        job.out_positions_stride = job.out_normals_stride = sizeof(Vec3);
    expect(job.Run(), "skin");
  };
}

}  // namespace sinew::bench
