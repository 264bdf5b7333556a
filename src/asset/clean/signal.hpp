#pragma once

#include <span>
#include <vector>

#include "asset/least_squares.hpp"

/// One quantity through a clip, with how far it can be trusted. Lengths are in metres on a person
/// of ordinary size.
namespace sinew::cleaning {

/// The length of that person's leg, from the hip to the ankle.
inline constexpr float person_leg = 0.85F;
/// The doubt of a sample that says nothing.
inline constexpr float unknown = 1e3F;

struct Signal {
  /// Takes the samples as they are, and measures their noise. One that is not finite is a gap.
  Signal(std::vector<Vec4> values, float step_seconds);

  std::vector<Vec4> samples;
  float seconds = 0;
  /// For each sample, the standard deviation of its error beyond the noise.
  std::vector<float> doubts;
  /// The standard deviation of the white noise in each coordinate.
  float noise = 0;
  /// How much of its fine detail is taken for jitter, from 0 to 1. The rest is kept.
  float jitter = 0;

  bool is_sound() const;
};

/// Returns the `Signal::jitter` for that much noise. Under a few millimetres, noise cannot be told
/// from an animator's detail.
float jitter_share(float noise);

/// Makes gaps of spikes, and of frames that repeat while tracking was lost. Returns how many
/// samples those were.
size_t distrust_glitches(Signal& signal);

/// Where a signal's unknowns are in a problem: `first`, and then every `stride`th.
struct Column {
  size_t first = 0;
  size_t stride = 1;
  size_t operator[](size_t frame) const { return first + frame * stride; }
};

/// Returns how far the result may be from a sample.
double slack_of(const Signal& signal, size_t frame);

/// Asks for little jerk. Where the last `estimate` has much, as at a strike, it asks for less, so
/// solving again and again keeps what is sharp. The first estimate is empty.
void add_smoothness(BandedLeastSquares& problem, Column column, const Signal& signal,
                    std::span<const Vec4> estimate);

/// Returns the likeliest motion behind the samples.
std::vector<Vec4> smooth(const Signal& signal);

/// Returns the samples, with the likeliest motion in place of those that are in doubt.
std::vector<Vec4> fill_gaps(Signal signal);

/// Returns rotations as samples: a unit is then about a metre at the end of a bone.
std::vector<Vec4> to_samples(std::span<const Quat> rotations);
Quat to_rotation(Vec4 sample);

}  // namespace sinew::cleaning
