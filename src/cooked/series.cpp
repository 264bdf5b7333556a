#include "cooked/series.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#include "runtime/polyfills.hpp"
#include "sinew/result.hpp"

namespace sinew::cooked {
namespace {

constexpr unsigned max_run = 16;
constexpr unsigned escaped_bits = 48;
constexpr int exponent_bias = 256;

/// Follows the size of the latest numbers, to say how many low bits the next one keeps.
struct Rice {
  uint64_t mean = 0;
  unsigned low_bits() const {
    return std::min<unsigned>(64 - std::countl_zero(mean >> 4), escaped_bits);
  }
  void learn(uint64_t number) { mean += std::min(number, 4 * mean + 256) - (mean >> 3); }
};

uint64_t fold(int64_t value) {
  return value < 0 ? 2 * static_cast<uint64_t>(-value) - 1 : 2 * static_cast<uint64_t>(value);
}

/// Predicts the next number from the last three, each weighted by so many quarters.
class Predictor {
 public:
  static constexpr unsigned kind_bits = 3;

  explicit Predictor(uint64_t kind) : weights_(kinds[kind]) {}
  /// Unsigned, so that a damaged file wraps around.
  uint64_t next() const {
    uint64_t sum = 2;
    for (size_t i = 0; i < last_.size(); ++i) sum += static_cast<uint64_t>(weights_[i]) * last_[i];
    return static_cast<uint64_t>(static_cast<int64_t>(sum) >> 2);
  }
  void learn(uint64_t value) { last_ = {value, last_[0], last_[1]}; }

 private:
  using Weights = std::array<int64_t, 3>;
  static constexpr std::array<Weights, 1 << kind_bits> kinds{{{0, 0, 0},
                                                              {4, 0, 0},
                                                              {7, -3, 0},
                                                              {8, -4, 0},
                                                              {9, -7, 2},
                                                              {10, -8, 2},
                                                              {10, -9, 3},
                                                              {12, -12, 4}}};

  Weights weights_;
  std::array<uint64_t, 3> last_{};
};

/// Calls `put(bits, count)` with the code of each number.
template <class Put>
void encode(const std::vector<int64_t>& values, unsigned kind, Put put) {
  put(kind, Predictor::kind_bits);
  Predictor predictor(kind);
  Rice rice;
  for (const int64_t value : values) {
    const uint64_t number = fold(value - static_cast<int64_t>(predictor.next()));
    const unsigned low = rice.low_bits();
    const auto run = static_cast<unsigned>(std::min<uint64_t>(number >> low, max_run));
    put(0, run);
    if (run < max_run) put(1, 1);
    put(number, run < max_run ? low : escaped_bits);
    rice.learn(number);
    predictor.learn(static_cast<uint64_t>(value));
  }
}

/// The fewest bits, and the kind of predictor that gives them.
std::pair<int64_t, unsigned> shortest(const std::vector<int64_t>& values) {
  std::pair<int64_t, unsigned> best{INT64_MAX, 0};
  for (unsigned kind = 0; kind < 1 << Predictor::kind_bits; ++kind) {
    int64_t bits = 0;
    encode(values, kind, [&](uint64_t /*value*/, unsigned count) { bits += count; });
    best = std::min(best, {bits, kind});
  }
  return best;
}

}  // namespace

int64_t series_bits(const std::vector<int64_t>& values) { return shortest(values).first; }

void SeriesWriter::put(uint64_t value, unsigned count) {
  for (unsigned bit = 0; bit < count; ++bit, ++bits_) {
    if (bits_ % 8 == 0) bytes_ += '\0';
    bytes_.back() = static_cast<char>(bytes_.back() | (value >> bit & 1) << bits_ % 8);
  }
}

void SeriesWriter::add(const std::vector<int64_t>& values) {
  encode(values, shortest(values).second,
         [&](uint64_t value, unsigned count) { put(value, count); });
}

void SeriesWriter::add(const std::vector<float>& values) {
  // The largest power of two that all are multiples of.
  int exponent = 127;
  float largest = 0;
  bool negative_zero = false;
  for (const float value : values) {
    while (std::remainder(double{value}, std::ldexp(1.0, exponent)) != 0) --exponent;
    largest = std::max(largest, std::abs(value));
    negative_zero = negative_zero || (value == 0 && std::signbit(value));
  }
  const bool whole = !negative_zero && largest < std::ldexp(1.0, exponent + 30);
  std::vector<int64_t> numbers;
  numbers.reserve(values.size());
  for (const float value : values)
    numbers.push_back(whole ? static_cast<int64_t>(std::ldexp(double{value}, -exponent))
                            : bit_cast<int32_t>(value));
  put(whole ? exponent + exponent_bias : 0, 9);
  add(numbers);
}

uint64_t SeriesReader::peek() const {
  const auto byte = static_cast<size_t>(at_ / 8);
  uint64_t word = 0;
  if (byte + sizeof word <= bytes_.size()) {
    std::memcpy(&word, &bytes_[byte], sizeof word);
  } else if (byte < bytes_.size()) {
    std::memcpy(&word, &bytes_[byte], bytes_.size() - byte);
  }
  return word >> at_ % 8;
}

uint64_t SeriesReader::take(unsigned count) {
  const uint64_t value = peek() & ((uint64_t{1} << count) - 1);
  at_ += count;
  return value;
}

std::vector<int64_t> SeriesReader::integers(size_t length) {
  Predictor predictor(take(Predictor::kind_bits));
  std::vector<int64_t> values(length);
  Rice rice;
  for (int64_t& value : values) {
    const unsigned run = std::min<unsigned>(std::countr_zero(peek()), max_run);
    const unsigned low = rice.low_bits();
    at_ += run < max_run ? run + 1 : run;
    const uint64_t number = run < max_run ? uint64_t{run} << low | take(low) : take(escaped_bits);
    rice.learn(number);
    const uint64_t sum = predictor.next() + (number % 2 == 1 ? ~(number / 2) : number / 2);
    predictor.learn(sum);
    value = static_cast<int64_t>(sum);
  }
  if (at_ > 8 * uint64_t{bytes_.size()}) throw Error("is damaged: a clip runs past its end");
  return values;
}

std::vector<float> SeriesReader::floats(size_t length) {
  const auto code = static_cast<int>(take(9));
  std::vector<float> values;
  for (const int64_t number : integers(length)) {
    const double scaled =
        std::clamp(std::ldexp(static_cast<double>(number), code - exponent_bias), -3e38, 3e38);
    values.push_back(code == 0 ? bit_cast<float>(static_cast<int32_t>(number))
                               : static_cast<float>(scaled));
  }
  return values;
}

}  // namespace sinew::cooked
