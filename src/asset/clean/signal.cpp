#include "asset/clean/signal.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/quantile.hpp"
#include "sinew/math/curve.hpp"

namespace sinew::cleaning {
namespace {

/// Noise under the first is the clip's own detail, and over the second it is all jitter.
constexpr float min_jitter = 0.0015F;
constexpr float sure_jitter = 0.003F;
/// Samples with no noise may still give this much to the other wishes, such as a planted foot.
constexpr float min_slack = 0.004F;
/// The jerk of quiet motion, and that which is allowed before any is known, in m/s³.
constexpr float quiet_jerk = 40;
constexpr float first_jerk = 600;
/// Smoothing takes the peaks off, so the jerk allowed is this many times that of the estimate,
/// taken over so long either way.
constexpr float jerk_headroom = 1.3F;
constexpr float jerk_seconds = 0.04F;
/// The weights are those for this rate, and are scaled to any other.
constexpr float reference_rate = 30;
constexpr int reweightings = 4;
/// In a gap, motion goes on for about this long and then comes to rest.
constexpr float coasting_seconds = 0.2F;
/// A spike is at least so far from its neighbours' line, and lasts at most so many frames.
constexpr float min_spike = 0.03F;
constexpr float min_spike_deviations = 6;
constexpr size_t max_spike_frames = 3;
/// Tracking that is lost for longer than this cannot be told from a held pose.
constexpr float max_freeze_seconds = 0.3F;
/// A quaternion changes by half of the angle, so this is for a bone of 25 cm.
constexpr float rotation_scale = 0.5F;

/// Eighth differences take nearly all real motion out, and multiply white noise by the root of
/// 12,870.
float measure_noise(const Signal& signal) {
  constexpr std::array<float, 9> factors{1, -8, 28, -56, 70, -56, 28, -8, 1};
  constexpr float median_of_three_coordinates = 1.54F;
  std::vector<float> sizes;
  for (size_t f = 0; f + factors.size() <= signal.samples.size(); ++f) {
    Vec4 difference{0};
    float doubt = 0;
    for (size_t k = 0; k < factors.size(); ++k) {
      difference += (signal.samples[f + k] - signal.samples[f]) * factors[k];
      doubt += signal.doubts[f + k];
    }
    if (doubt < unknown) sizes.push_back(glm::length(difference));
  }
  if (sizes.size() < 5) return 0;
  return detail::quantile(std::move(sizes), 0.5F) /
         (median_of_three_coordinates * std::sqrt(12870.0F));
}

/// Whether the samples between `from` and `to` are off a path that is smooth without them. A strike
/// is not, since the motion before and after it leads to it.
bool is_spike(const Signal& signal, size_t from, size_t to) {
  const std::span x = signal.samples;
  const Vec4 step = (x[to] - x[from]) / static_cast<float>(to - from);
  const float bend = (from > 0 ? glm::distance(x[from] - x[from - 1], step) : 0) +
                     (to + 1 < x.size() ? glm::distance(x[to + 1] - x[to], step) : 0);
  const float min_height = std::max({min_spike, min_spike_deviations * signal.noise,
                                     0.7F * static_cast<float>(to - from) * bend});
  for (size_t f = from + 1; f < to; ++f) {
    if (glm::distance(x[f], x[from] + step * static_cast<float>(f - from)) < min_height)
      return false;
  }
  return true;
}

/// Returns the sample at which a moving signal that stopped dead at `from` catches up, or else 0.
size_t end_of_freeze(const Signal& signal, size_t from) {
  const std::span x = signal.samples;
  const float step = from > 0 ? glm::distance(x[from], x[from - 1]) : 0;
  size_t to = from + 1;
  while (to + 1 < x.size() && glm::distance(x[to], x[to - 1]) < 0.05F * step &&
         static_cast<float>(to - from) * signal.seconds < max_freeze_seconds)
    ++to;
  if (to == from + 1 || to + 1 >= x.size()) return 0;
  const float jump = glm::distance(x[to], x[to - 1]);
  return jump > std::max(min_spike / 3, 1.7F * glm::distance(x[to + 1], x[to])) ? to : 0;
}

Vec4 jerk_at(std::span<const Vec4> x, size_t f) {
  return x[f + 3] - x[f] - (x[f + 2] - x[f + 1]) * 3.0F;
}

/// The part of the samples' jerk that is to stay.
Vec4 kept_jerk(const Signal& signal, size_t f) {
  const std::span doubts = std::span(signal.doubts).subspan(f, 4);
  const bool sure = *std::max_element(doubts.begin(), doubts.end()) == 0;
  return sure ? jerk_at(signal.samples, f) * (1 - signal.jitter) : Vec4{0};
}

}  // namespace

Signal::Signal(std::vector<Vec4> values, float step_seconds)
    : samples(std::move(values)), seconds(step_seconds), doubts(samples.size()) {
  const auto is_known = [](Vec4 sample) { return std::isfinite(glm::dot(sample, sample)); };
  const auto first = std::find_if(samples.begin(), samples.end(), is_known);
  Vec4 last = first != samples.end() ? *first : Vec4{0};
  for (size_t f = 0; f < samples.size(); ++f) {
    if (!is_known(samples[f])) doubts[f] = unknown;
    last = samples[f] = doubts[f] == 0 ? samples[f] : last;
  }
  noise = measure_noise(*this);
}

bool Signal::is_sound() const {
  return jitter == 0 && std::all_of(doubts.begin(), doubts.end(), [](float d) { return d == 0; });
}

float jitter_share(float noise) { return smoothstep(min_jitter, sure_jitter, noise); }

size_t distrust_glitches(Signal& signal) {
  size_t count = 0;
  for (size_t from = 0; from + 2 < signal.samples.size(); ++from) {
    size_t to = end_of_freeze(signal, from);
    for (size_t frames = 1; to == 0 && frames <= max_spike_frames; ++frames) {
      if (from + frames + 1 < signal.samples.size() && is_spike(signal, from, from + frames + 1))
        to = from + frames + 1;
    }
    for (; from + 1 < to; ++count) signal.doubts[++from] = unknown;
  }
  return count;
}

double slack_of(const Signal& signal, size_t frame) {
  return std::max(signal.noise * signal.jitter, min_slack) + signal.doubts[frame];
}

void add_smoothness(BandedLeastSquares& problem, Column column, const Signal& signal,
                    std::span<const Vec4> estimate) {
  const size_t count = signal.samples.size();
  const double step = signal.seconds;
  const double cube = step * step * step;
  const double per_frame = 1 / std::sqrt(step * reference_rate);
  // The sums of the estimate's squared jerk, up to each frame.
  std::vector<double> sums{0};
  for (size_t f = 0; f + 3 < estimate.size(); ++f) {
    const Vec4 jerk = jerk_at(estimate, f) - kept_jerk(signal, f);
    sums.push_back(sums.back() + glm::dot(jerk, jerk) / (cube * cube));
  }
  const auto reach = static_cast<size_t>(std::lround(jerk_seconds / step));
  for (size_t f = 0; f + 3 < count; ++f) {
    double jerk = first_jerk;
    if (!estimate.empty()) {
      const size_t from = f - std::min(f, reach);
      const size_t to = std::min(f + reach + 1, count - 3);
      jerk = quiet_jerk + jerk_headroom * std::sqrt((sums[to] - sums[from]) /
                                                    static_cast<double>(3 * (to - from)));
    }
    problem.add({{column[f], -1}, {column[f + 1], 3}, {column[f + 2], -3}, {column[f + 3], 1}},
                kept_jerk(signal, f), jerk * cube * per_frame);
  }
  for (size_t f = 0; f + 1 < count; ++f) {
    if (signal.doubts[f] + signal.doubts[f + 1] > 0)
      problem.add({{column[f], -1}, {column[f + 1], 1}}, Vec4{0},
                  first_jerk * coasting_seconds * coasting_seconds * step * per_frame);
  }
}

std::vector<Vec4> smooth(const Signal& signal) {
  if (signal.is_sound()) return signal.samples;
  std::vector<Vec4> estimate;
  for (int pass = 0; pass < reweightings; ++pass) {
    BandedLeastSquares problem(signal.samples.size(), 3);
    for (size_t f = 0; f < signal.samples.size(); ++f)
      problem.add({{f}}, signal.samples[f], slack_of(signal, f));
    add_smoothness(problem, {}, signal, estimate);
    estimate = std::move(problem).solve();
  }
  return estimate;
}

std::vector<Vec4> fill_gaps(Signal signal) {
  // A sample with less doubt than the first is kept, and one with more than the second replaced.
  constexpr float min_doubt = 0.01F;
  constexpr float max_doubt = 0.03F;
  if (signal.is_sound()) return std::move(signal.samples);
  signal.jitter = jitter_share(signal.noise);
  std::vector<Vec4> filled = smooth(signal);
  for (size_t f = 0; f < filled.size(); ++f)
    filled[f] =
        glm::mix(signal.samples[f], filled[f], smoothstep(min_doubt, max_doubt, signal.doubts[f]));
  return filled;
}

std::vector<Vec4> to_samples(std::span<const Quat> rotations) {
  std::vector<Vec4> samples;
  Vec4 recent{0, 0, 0, 1};
  for (const Quat rotation : rotations) {
    Vec4 sample = Vec4{rotation.x, rotation.y, rotation.z, rotation.w} * rotation_scale;
    if (glm::dot(sample, recent) < 0) sample = -sample;
    // The sign goes by several frames, so that one wild frame does not flip all after it.
    if (std::isfinite(glm::dot(sample, sample))) recent = glm::mix(recent, sample, 0.4F);
    samples.push_back(sample);
  }
  return samples;
}

Quat to_rotation(Vec4 sample) {
  return glm::normalize(Quat{sample.w, sample.x, sample.y, sample.z});
}

}  // namespace sinew::cleaning
