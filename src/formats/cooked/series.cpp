#include "formats/cooked/series.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <numeric>
#include <tuple>

#include "runtime/polyfills.hpp"
#include "sinew/result.hpp"

namespace sinew::cooked {
namespace {

constexpr unsigned longest_run = 16;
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

}  // namespace

void SeriesWriter::put(uint64_t value, unsigned count) {
  for (unsigned bit = 0; bit < count; ++bit, ++bits_) {
    if (bits_ % 8 == 0) bytes_ += '\0';
    bytes_.back() = static_cast<char>(bytes_.back() | (value >> bit & 1) << bits_ % 8);
  }
}

void SeriesWriter::add(std::vector<int64_t> values) {
  std::vector<int64_t> best;
  unsigned best_order = 0;
  uint64_t least = UINT64_MAX;
  for (unsigned order = 0; order < 4; ++order) {
    uint64_t cost = 0;
    for (const int64_t value : values) cost += 64 - std::countl_zero(fold(value));
    if (cost < least) std::tie(least, best_order, best) = std::tuple(cost, order, values);
    std::adjacent_difference(values.begin(), values.end(), values.begin());
  }
  put(best_order, 2);
  Rice rice;
  for (const int64_t value : best) {
    const uint64_t number = fold(value);
    const unsigned low = rice.low_bits();
    const auto run = static_cast<unsigned>(std::min<uint64_t>(number >> low, longest_run));
    put(0, run);
    if (run < longest_run) put(1, 1);
    put(number, run < longest_run ? low : escaped_bits);
    rice.learn(number);
  }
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
  add(std::move(numbers));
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

std::vector<int64_t> SeriesReader::integers() {
  const auto order = static_cast<size_t>(take(2));
  std::vector<int64_t> values(length_);
  // Unsigned, so that a damaged file wraps around.
  std::array<uint64_t, 3> sums{};
  Rice rice;
  for (int64_t& value : values) {
    const unsigned run = std::min<unsigned>(std::countr_zero(peek()), longest_run);
    const unsigned low = rice.low_bits();
    at_ += run < longest_run ? run + 1 : run;
    const uint64_t number =
        run < longest_run ? uint64_t{run} << low | take(low) : take(escaped_bits);
    rice.learn(number);
    uint64_t sum = number % 2 == 1 ? ~(number / 2) : number / 2;
    for (size_t level = 0; level < order; ++level) sum = sums[level] += sum;
    value = static_cast<int64_t>(sum);
  }
  if (at_ > 8 * uint64_t{bytes_.size()}) throw Error("is damaged: a clip runs past its end");
  return values;
}

std::vector<float> SeriesReader::floats() {
  const auto code = static_cast<int>(take(9));
  std::vector<float> values;
  for (const int64_t number : integers()) {
    const double scaled =
        std::clamp(std::ldexp(static_cast<double>(number), code - exponent_bias), -3e38, 3e38);
    values.push_back(code == 0 ? bit_cast<float>(static_cast<int32_t>(number))
                               : static_cast<float>(scaled));
  }
  return values;
}

}  // namespace sinew::cooked
