#include "runtime/archive.hpp"

#include <array>
#include <bit>

#include "sinew/runtime/version.hpp"

namespace sinew::detail {
namespace {

constexpr uint64_t snapshot_magic = 0x504e5357454e4953;  // "SINEWSNP"

uint64_t this_version() {
  static const uint64_t stamp = digest_of(version(), sizeof(size_t));
  return stamp;
}

}  // namespace

/// Fletcher's two sums, of words in eight lanes so that it runs at the speed of the cache.
uint64_t digest(std::span<const std::byte> bytes, uint64_t seed) {
  using Lanes = uint64_t __attribute__((vector_size(16)));
  std::array<Lanes, 4> sums{};
  std::array<Lanes, 4> moments{};
  const auto add = [&](const std::byte* block) {
    for (size_t i = 0; i < sums.size(); ++i) {
      Lanes words;
      std::memcpy(&words, block + i * sizeof words, sizeof words);
      moments[i] += sums[i] += words;
    }
  };
  const size_t whole = bytes.size() / sizeof sums * sizeof sums;
  for (size_t at = 0; at < whole; at += sizeof sums) add(bytes.data() + at);
  std::array<std::byte, sizeof sums> last{};
  std::copy(bytes.begin() + static_cast<ptrdiff_t>(whole), bytes.end(), last.begin());
  add(last.data());
  uint64_t result = seed ^ bytes.size();
  for (size_t i = 0; i < sums.size(); ++i) {
    for (const uint64_t word : {sums[i][0], sums[i][1], moments[i][0], moments[i][1]})
      result = std::rotl((result ^ word) * 0x9e3779b97f4a7c15, 29);
  }
  return result;
}

void Archive::seal(uint64_t identity) {
  out_->resize(at_);
  const Header header{snapshot_magic, this_version(), identity,
                      digest(std::span(*out_).subspan(sizeof(Header)))};
  std::memcpy(out_->data(), &header, sizeof header);
}

const char* Archive::inspect(uint64_t identity, std::span<const std::byte> snapshot) {
  Header header{};
  if (snapshot.size() >= sizeof header) std::memcpy(&header, snapshot.data(), sizeof header);
  if (header.magic != snapshot_magic) return "that is not a snapshot";
  if (header.version != this_version()) return "the snapshot is of another version of Sinew";
  if (header.identity != identity) return "the snapshot is of another scene or character";
  return header.checksum == digest(snapshot.subspan(sizeof header))
             ? nullptr
             : "the snapshot is damaged: its checksum is wrong";
}

}  // namespace sinew::detail
