#pragma once

#include <filesystem>
#include <memory>

#include "sinew/runtime/skeleton.hpp"
#include "timing.hpp"

namespace sinew::bench {

/// The bytes that ten clips of the corpus take in each layout, and the nanoseconds to sample them,
/// beside ACL's at no less error. With no corpus they are the mannequin's clips.
Figures time_clips(const std::filesystem::path& corpus, int repetitions);

/// A clip as ACL compresses it.
class AclClip {
 public:
  virtual ~AclClip() = default;
  virtual size_t bytes() const = 0;
  /// Decompresses every joint into ACL's own transforms. This is what is timed.
  virtual void sample(float time) = 0;
  /// Returns a joint of the last sample.
  virtual Transform joint(size_t index) const = 0;
};

/// Null unless the build was given ACL.
std::unique_ptr<AclClip> make_acl(const Skeleton& skeleton, std::span<const LocalPose> frames,
                                  float frame_rate);

}  // namespace sinew::bench
