// The formats are those of the extension's specification, in its appendices A and B.

#include "formats/gltf/khr_meshopt.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#include "sinew/result.hpp"

namespace sinew::gltf {
namespace {

using Bytes = std::vector<unsigned char>;

constexpr size_t group_size = 16;

size_t block_size_for(size_t stride) { return std::min<size_t>(8192 / stride / 16 * 16, 256); }
size_t groups_in(size_t count) { return (count + group_size - 1) / group_size; }

[[noreturn]] void fail_damaged() { throw Error("its compressed data is damaged"); }

class DeltaReader {
 public:
  explicit DeltaReader(std::span<const unsigned char> bytes) : rest_(bytes) {}

  bool at_end() const { return rest_.empty(); }

  /// Reads the deltas of one block, into their places in its elements.
  void read_block(std::span<unsigned char> block, size_t stride) {
    const size_t count = block.size() / stride;
    const std::span controls = take(stride / 4);
    for (size_t byte = 0; byte < stride; ++byte) {
      const Bytes deltas = read_plane(two_bits(controls, byte), count);
      for (size_t i = 0; i < count; ++i) block[i * stride + byte] = deltas[i];
    }
  }

 private:
  static unsigned two_bits(std::span<const unsigned char> bytes, size_t index) {
    return bytes[index / 4] >> (index % 4 * 2) & 3U;
  }

  std::span<const unsigned char> take(size_t count) {
    if (count > rest_.size()) fail_damaged();
    const std::span taken = rest_.first(count);
    rest_ = rest_.subspan(count);
    return taken;
  }

  /// The deltas of the same byte of each element.
  Bytes read_plane(unsigned control, size_t count) {
    constexpr unsigned all_zero = 2;
    constexpr unsigned literal = 3;
    constexpr std::array widths{0U, 1U, 2U, 4U, 8U};
    Bytes deltas(groups_in(count) * group_size);
    if (control == literal) std::copy_n(take(count).begin(), count, deltas.begin());
    if (control >= all_zero) return deltas;
    const std::span modes = take((groups_in(count) + 3) / 4);
    for (size_t group = 0; group < groups_in(count); ++group)
      read_group(widths[control + two_bits(modes, group)], &deltas[group * group_size]);
    return deltas;
  }

  void read_group(unsigned width, unsigned char* out) {
    const std::span bits = take(group_size * width / 8);
    const unsigned ones = (1U << width) - 1;
    for (size_t i = 0; width > 0 && i < group_size; ++i) {
      const size_t at = i * width % 8;
      const unsigned delta = bits[i * width / 8] >> (width == 1 ? at : 8 - width - at) & ones;
      out[i] = delta == ones && width < 8 ? take(1)[0] : static_cast<unsigned char>(delta);
    }
  }

  std::span<const unsigned char> rest_;
};

/// Returns four bytes of an element, from their deltas and the same bytes of the element before.
uint32_t add_delta(unsigned mode, uint32_t before, uint32_t deltas) {
  if ((mode & 15U) == 2) return before ^ std::rotr(deltas, static_cast<int>(mode >> 4U));
  if (mode > 1) fail_damaged();
  const unsigned width = mode == 0 ? 8 : 16;
  const uint32_t ones = (1U << width) - 1;
  uint32_t sums = 0;
  for (unsigned shift = 0; shift < 32; shift += width) {
    const uint32_t zigzag = deltas >> shift & ones;
    const uint32_t delta = (zigzag & 1U) != 0 ? ~(zigzag >> 1U) : zigzag >> 1U;
    sums |= (((before >> shift) + delta) & ones) << shift;
  }
  return sums;
}

Bytes decode_version_1(std::span<const unsigned char> bytes, size_t count, size_t stride) {
  const size_t tail_size = stride + stride / 4;
  const size_t padded = std::max<size_t>(tail_size, 24);
  if (bytes.size() < 1 + padded) fail_damaged();
  DeltaReader reader(bytes.subspan(1, bytes.size() - 1 - padded));
  Bytes out(count * stride);
  const size_t block = block_size_for(stride) * stride;
  for (size_t at = 0; at < out.size(); at += block)
    reader.read_block(std::span(out).subspan(at, std::min(block, out.size() - at)), stride);
  if (!reader.at_end()) fail_damaged();

  const std::span tail = bytes.last(tail_size);
  for (size_t at = 0; at < out.size(); at += 4) {
    std::array<uint32_t, 2> words{};
    std::memcpy(words.data(), at < stride ? &tail[at] : &out[at - stride], 4);
    std::memcpy(&words[1], &out[at], 4);
    const uint32_t word = add_delta(tail[stride + at % stride / 4], words[0], words[1]);
    std::memcpy(&out[at], &word, 4);
  }
  return out;
}

template <class Unsigned>
void from_ycocg(std::span<unsigned char> colors) {
  using Signed = std::make_signed_t<Unsigned>;
  std::array<Unsigned, 4> parts{};
  for (size_t at = 0; at < colors.size(); at += sizeof parts) {
    std::memcpy(parts.data(), &colors[at], sizeof parts);
    // The highest bit that is set in the alpha says how many bits each part has.
    int top = 1;
    while (top < parts[3]) top = 2 * top + 1;
    const int y = parts[0];
    const auto orange = static_cast<Signed>(parts[1]);
    const auto green = static_cast<Signed>(parts[2]);
    const int alpha = parts[3] & top / 2;
    const std::array rgba{y + orange - green, y + green, y - orange - green, 2 * alpha + alpha % 2};
    for (size_t c = 0; c < 4; ++c)
      parts[c] = static_cast<Unsigned>(std::lround(
          std::clamp(rgba[c], 0, top) * double{std::numeric_limits<Unsigned>::max()} / top));
    std::memcpy(&colors[at], parts.data(), sizeof parts);
  }
}

}  // namespace

bool is_version_1(const meshopt::Packed& packed) {
  return packed.mode == "ATTRIBUTES" && !packed.bytes.empty() && packed.bytes[0] == 0xa1;
}

std::vector<unsigned char> to_version_0(const meshopt::Packed& packed) {
  const size_t stride = packed.stride;
  const Bytes plain = decode_version_1(packed.bytes, packed.count, stride);
  Bytes stream{0xa0};
  for (size_t first = 0; first < packed.count; first += block_size_for(stride)) {
    const size_t groups = groups_in(std::min(block_size_for(stride), packed.count - first));
    for (size_t byte = 0; byte < stride; ++byte) {
      // Every group has whole bytes.
      stream.insert(stream.end(), (groups + 3) / 4, 0xff);
      for (size_t i = first; i < first + groups * group_size; ++i) {
        const size_t at = std::min(i, packed.count - 1) * stride + byte;
        const auto delta =
            static_cast<uint8_t>(plain[at] - (i == 0 ? 0 : plain[at - std::min(at, stride)]));
        stream.push_back(static_cast<uint8_t>(delta < 128 ? 2 * delta : 511 - 2 * delta));
      }
    }
  }
  // The tail, whose baseline is zero.
  stream.insert(stream.end(), std::max<size_t>(stride, 32), 0);
  return stream;
}

void apply_color_filter(std::span<unsigned char> colors, size_t stride) {
  stride == 4 ? from_ycocg<uint8_t>(colors) : from_ycocg<uint16_t>(colors);
}

}  // namespace sinew::gltf
