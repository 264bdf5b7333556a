// A clip in ACL, with its default settings. It is told the rest pose, so that it need not store
// that.

#include <acl/compression/compress.h>
#include <acl/compression/track_array.h>
#include <acl/compression/transform_error_metrics.h>
#include <acl/core/ansi_allocator.h>
#include <acl/decompression/decompress.h>

#include "clips.hpp"
#include "sinew/result.hpp"

namespace sinew::bench {
namespace {

rtm::qvvf convert(const Transform& transform) {
  const auto& [t, q, s] = transform;
  return rtm::qvv_set(rtm::quat_set(q.x, q.y, q.z, q.w), rtm::vector_set(t.x, t.y, t.z),
                      rtm::vector_set(s.x, s.y, s.z));
}

/// Writes a whole pose, as Sinew's `sample` does: what the clip leaves out comes from the rest
/// pose.
struct PoseWriter : acl::track_writer {
  using Mode = acl::default_sub_track_mode;
  const rtm::qvvf* rest;
  rtm::qvvf* pose;

  static constexpr Mode get_default_rotation_mode() { return Mode::variable; }
  static constexpr Mode get_default_translation_mode() { return Mode::variable; }
  static constexpr Mode get_default_scale_mode() { return Mode::variable; }
  rtm::quatf get_variable_default_rotation(uint32_t j) const { return rest[j].rotation; }
  rtm::vector4f get_variable_default_translation(uint32_t j) const { return rest[j].translation; }
  rtm::vector4f get_variable_default_scale(uint32_t j) const { return rest[j].scale; }
  void write_rotation(uint32_t j, rtm::quatf_arg0 value) const { pose[j].rotation = value; }
  void write_translation(uint32_t j, rtm::vector4f_arg0 value) const {
    pose[j].translation = value;
  }
  void write_scale(uint32_t j, rtm::vector4f_arg0 value) const { pose[j].scale = value; }
};

class Acl final : public AclClip {
 public:
  Acl(const Skeleton& skeleton, std::span<const LocalPose> frames, float frame_rate) {
    const auto count = static_cast<uint32_t>(frames.size());
    acl::track_array_qvvf tracks(allocator_, static_cast<uint32_t>(skeleton.size()));
    for (uint32_t j = 0; j < skeleton.size(); ++j) {
      const Joint& joint = skeleton.joints()[j];
      acl::track_desc_transformf description;
      description.output_index = j;
      description.parent_index = joint.parent == no_parent ? acl::k_invalid_track_index
                                                           : static_cast<uint32_t>(joint.parent);
      // Its defaults, which are in centimetres, in the joint's own units.
      const float metre = 1 / glm::length(skeleton.rest_in_model(j).scale / std::sqrt(3.0F));
      description.precision = 1e-4F;
      description.shell_distance = 0.03F * metre;
      description.default_value = rest_.emplace_back(convert(joint.rest));
      acl::track_qvvf track =
          acl::track_qvvf::make_reserve(description, allocator_, count, frame_rate);
      for (uint32_t f = 0; f < count; ++f) track[f] = convert(frames[f].joint(j));
      tracks[j] = std::move(track);
    }
    acl::qvvf_transform_error_metric metric;
    acl::compression_settings settings = acl::get_default_compression_settings();
    settings.error_metric = &metric;
    acl::output_stats stats;
    const acl::error_result result =
        acl::compress_track_list(allocator_, tracks, settings, compressed_, stats);
    if (result.any()) throw Error(std::string("ACL refused a clip: ") + result.c_str());
    if (!context_.initialize(*compressed_)) throw Error("ACL cannot play its clip");
    pose_ = rest_;
  }
  Acl(const Acl&) = delete;
  Acl& operator=(const Acl&) = delete;
  ~Acl() override { allocator_.deallocate(compressed_, compressed_->get_size()); }

  size_t bytes() const override { return compressed_->get_size(); }

  void sample(float time) override {
    PoseWriter writer{{}, rest_.data(), pose_.data()};
    context_.seek(time, acl::sample_rounding_policy::none);
    context_.decompress_tracks(writer);
  }

  Transform joint(size_t index) const override {
    Transform joint;
    Vec4 q;
    rtm::quat_store(pose_[index].rotation, &q.x);
    joint.rotation = {q.w, q.x, q.y, q.z};
    rtm::vector_store3(pose_[index].translation, &joint.translation.x);
    rtm::vector_store3(pose_[index].scale, &joint.scale.x);
    return joint;
  }

 private:
  acl::ansi_allocator allocator_;
  acl::compressed_tracks* compressed_ = nullptr;
  acl::decompression_context<acl::default_transform_decompression_settings> context_;
  std::vector<rtm::qvvf> rest_;
  std::vector<rtm::qvvf> pose_;
};

}  // namespace

std::unique_ptr<AclClip> make_acl(const Skeleton& skeleton, std::span<const LocalPose> frames,
                                  float frame_rate) {
  return std::make_unique<Acl>(skeleton, frames, frame_rate);
}

}  // namespace sinew::bench
