#include "formats/fbx/curve.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "runtime/polyfills.hpp"
#include "sinew/math/curve.hpp"

namespace sinew::fbx {
namespace {

double as_number(uint32_t bits) {
  const auto number = bit_cast<float>(bits);
  return std::isfinite(number) ? number : 0;
}

/// Two weights share a word, in ten-thousandths.
double as_weight(uint32_t half_word) { return std::min((half_word & 0xffff) / 1e4, 1.0); }

/// Where a Bézier curve in time, with handles of these lengths, reaches the fraction `x`.
double solve_time(double x, double weight_out, double weight_in) {
  double low = 0;
  double high = 1;
  for (int halving = 0; halving < 32; ++halving) {
    const double u = (low + high) / 2;
    (hermite(0.0, 3 * weight_out, 1.0, 3 * weight_in, u) < x ? low : high) = u;
  }
  return (low + high) / 2;
}

}  // namespace

Curve::Curve(const Object& object, double ticks_per_second)
    : ticks_per_second_(ticks_per_second),
      times_(object["KeyTime"].integers()),
      values_(object["KeyValueFloat"].numbers()),
      segments_(times_.size()),
      before_(object["Pre-Extrapolation"]),
      after_(object["Post-Extrapolation"]) {
  if (times_.size() != values_.size()) object.fail("has not as many values as times");
  if (!std::is_sorted(times_.begin(), times_.end())) object.fail("has keys out of order");
  if (!std::all_of(times_.begin(), times_.end(), is_usable_time))
    object.fail("has a time out of range");

  // Runs of keys share their attributes: flags and four words of data.
  const std::vector<int64_t> run_flags = object["KeyAttrFlags"].integers();
  const std::vector<uint32_t> run_data = object["KeyAttrDataFloat"].float_bits();
  const std::vector<int64_t> run_lengths = object["KeyAttrRefCount"].integers();
  if (run_lengths.size() != run_flags.size() || run_data.size() != 4 * run_flags.size()) {
    object.fail("has key attributes of unequal lengths");
  }
  size_t key = 0;
  for (size_t run = 0; run < run_flags.size(); ++run) {
    for (int64_t i = 0; i < run_lengths[run] && key < times_.size(); ++i) {
      set_segment(key++, static_cast<uint32_t>(run_flags[run]),
                  std::span(run_data).subspan(4 * run, 4));
    }
  }
}

void Curve::set_segment(size_t key, uint32_t flags, std::span<const uint32_t> data) {
  Segment& segment = segments_[key];
  if ((flags & constant_key) != 0) {
    segment.shape = (flags & constant_next) != 0 ? Shape::hold_next : Shape::hold;
  }
  if ((flags & cubic_key) == 0) return;
  segment = {
      .shape = Shape::cubic, .slope_out = as_number(data[0]), .slope_in = as_number(data[1])};
  if ((flags & tangent_spline) != 0) {
    return set_spline_slopes(key, as_number(data[0]), as_number(data[1]), as_number(data[2]));
  }
  if ((flags & weighted_out) != 0) segment.weight_out = as_weight(data[2]);
  if ((flags & weighted_next_in) != 0) segment.weight_in = as_weight(data[2] >> 16);
  if ((flags & tangent_auto) != 0 && (flags & tangent_user) == 0) {
    // Where the slopes would be, an automatic key has a bias for each side.
    const double bias_in = key > 0 ? -segments_[key - 1].slope_in : 0;
    const double bias_out = segment.slope_out;
    segment.slope_out = automatic_slope(key, flags, bias_out);
    if (key > 0)
      segments_[key - 1].slope_in =
          bias_in == bias_out ? segment.slope_out : automatic_slope(key, flags, bias_in);
  }
}

double Curve::seconds(size_t from_key, size_t to_key) const {
  return static_cast<double>(times_[to_key] - times_[from_key]) / ticks_per_second_;
}

double Curve::chord(size_t from_key, size_t to_key) const {
  const double length = seconds(from_key, to_key);
  return length > 0 ? (values_[to_key] - values_[from_key]) / length : 0;
}

/// `bias` is the percent by which it leans toward the next key or, if negative, the previous.
double Curve::automatic_slope(size_t key, uint32_t flags, double bias) const {
  const size_t previous = key > 0 ? key - 1 : key;
  const size_t next = key + 1 < times_.size() ? key + 1 : key;
  const double arriving = chord(previous, key);
  const double leaving = chord(key, next);
  const bool inner = previous != key && next != key && seconds(previous, next) > 0;
  double slope = chord(previous, next);
  if ((flags & tangent_time_independent) == 0) {
    const double share = std::abs(bias) / 100;
    double pull = 0;
    if (inner) {
      const double along = seconds(previous, key) / seconds(previous, next);
      slope = (slope + arriving * (1 - along) + leaving * along) / 2;
      pull = (bias > 0 ? leaving : arriving) - slope;
    }
    // Past 500 percent it also grows by itself, so that a level key can be tipped.
    const double excess = std::max(share - 5, 0.0);
    slope +=
        pull * share + std::copysign(40 * excess * excess, std::abs(pull) > 1e-5 ? pull : bias);
  }
  if (inner && (flags & tangent_clamped) != 0 && arriving * leaving == 0) return 0;
  if ((flags & tangent_no_overshoot) != 0) {
    if (!inner || !(arriving * slope > 0) || !(leaving * slope > 0)) return 0;
    // Neither handle may reach past the value of its neighbour.
    const double limit =
        std::min(std::abs(arriving) / std::max(segments_[previous].weight_in, 1e-4),
                 std::abs(leaving) / std::max(segments_[key].weight_out, 1e-4));
    slope = std::clamp(slope, -limit, limit);
  }
  return slope;
}

/// Kochanek and Bartels's spline.
void Curve::set_spline_slopes(size_t key, double tension, double continuity, double bias) {
  const bool first = key == 0;
  const bool last = key + 1 == times_.size();
  const double half = (1 - tension) / (first || last ? 1 : 2);
  const double arriving = first ? 0 : chord(key - 1, key) * (1 + bias) * half;
  const double leaving = last ? 0 : chord(key, key + 1) * (1 - bias) * half;
  segments_[key].slope_out = arriving * (1 + continuity) + leaving * (1 - continuity);
  segments_[key].slope_in = 0;
  if (!first)
    segments_[key - 1].slope_in = arriving * (1 - continuity) + leaving * (1 + continuity);
}

bool Curve::constant() const {
  const auto level = [](const Segment& s) { return s.slope_out == 0 && s.slope_in == 0; };
  return std::all_of(values_.begin(), values_.end(), [&](double v) { return v == values_[0]; }) &&
         std::all_of(segments_.begin(), segments_.end(), level);
}

bool Curve::can_jump() const {
  const auto holds = [](const Segment& s) {
    return s.shape == Shape::hold || s.shape == Shape::hold_next;
  };
  return before_.cycles() || after_.cycles() ||
         std::adjacent_find(times_.begin(), times_.end()) != times_.end() ||
         std::any_of(segments_.begin(), segments_.end(), holds);
}

Curve::Extrapolation::Extrapolation(const Record& record)
    : repeats(record["Repetition"].integer(0, -1)) {
  // Binary files hold the letter as its code.
  const std::string_view word = record["Type"].text();
  if (repeats != 0) mode = static_cast<Mode>(word.empty() ? record["Type"].integer() : word[0]);
}

double Curve::at(int64_t time, Side side) const {
  if (time < times_.front() || (time == times_.front() && side == Side::before))
    return extrapolate(time, side, false);
  return time > times_.back() ? extrapolate(time, side, true) : interpolate(time, side);
}

double Curve::extrapolate(int64_t time, Side side, bool after) const {
  const Extrapolation& rule = after ? after_ : before_;
  const int64_t period = times_.back() - times_.front();
  const double end = after ? values_.back() : values_.front();
  if (period == 0) return end;
  if (rule.mode == Extrapolation::Mode::slope) {
    const size_t key = after ? times_.size() - 2 : 0;
    const Segment& segment = segments_[key];
    const double slope = segment.shape == Shape::linear ? chord(key, key + 1)
                         : after                        ? segment.slope_in
                                                        : segment.slope_out;
    return end + slope * static_cast<double>(time - (after ? times_.back() : times_.front())) /
                     ticks_per_second_;
  }
  if (!rule.cycles()) return end;

  // Which time through it is, where the keys themselves are number 0.
  const int64_t since = time - times_.front() - (side == Side::before ? 1 : 0);
  int64_t lap = since / period - (since % period < 0 ? 1 : 0);
  if (rule.repeats > 0) lap = std::clamp(lap, -rule.repeats, rule.repeats);
  int64_t within = std::clamp<int64_t>(time - times_.front() - lap * period, 0, period);
  if (rule.mode == Extrapolation::Mode::mirror && lap % 2 != 0) within = period - within;
  const double gain =
      rule.mode == Extrapolation::Mode::offset ? values_.back() - values_.front() : 0;
  return interpolate(times_.front() + within, side) + gain * static_cast<double>(lap);
}

void Curve::add_times(int64_t from, int64_t to, std::vector<int64_t>& times) const {
  const auto add = [&](int64_t time) {
    if (time > from && time < to) times.push_back(time);
  };
  for (const int64_t time : times_) add(time);
  // Repeats that are closer together than frames are left to those.
  const int64_t period = times_.back() - times_.front();
  if (static_cast<double>(period) < ticks_per_second_ / 240 * static_cast<double>(times_.size()))
    return;
  if (!before_.cycles() && !after_.cycles()) return;
  for (int64_t lap = (from - times_.front()) / period - 1; times_.front() + lap * period < to;
       ++lap) {
    const Extrapolation& rule = lap < 0 ? before_ : after_;
    if (lap == 0 || !rule.cycles()) continue;
    const bool backward = rule.mode == Extrapolation::Mode::mirror && lap % 2 != 0;
    for (const int64_t time : times_)
      add(lap * period + (backward ? times_.front() + (times_.back() - time) : time));
  }
}

double Curve::interpolate(int64_t time, Side side) const {
  const auto after = side == Side::after ? std::upper_bound(times_.begin(), times_.end(), time)
                                         : std::lower_bound(times_.begin(), times_.end(), time);
  if (after == times_.begin()) return values_.front();
  if (after == times_.end()) return values_.back();
  const auto next = static_cast<size_t>(after - times_.begin());
  const size_t key = next - 1;
  const Segment& segment = segments_[key];
  if (segment.shape == Shape::hold_next) return values_[next];
  if (segment.shape == Shape::hold || time == times_[key]) return values_[key];
  if (time == times_[next]) return values_[next];

  double u =
      static_cast<double>(time - times_[key]) / static_cast<double>(times_[next] - times_[key]);
  if (segment.shape == Shape::linear) return values_[key] + (values_[next] - values_[key]) * u;
  if (segment.weight_out != 1.0 / 3 || segment.weight_in != 1.0 / 3) {
    u = solve_time(u, segment.weight_out, segment.weight_in);
  }
  const double reach = 3 * seconds(key, next);
  return hermite(values_[key], segment.slope_out * segment.weight_out * reach, values_[next],
                 segment.slope_in * segment.weight_in * reach, u);
}

}  // namespace sinew::fbx
