#include "runtime/archive.hpp"

#include <algorithm>

// Only its header is needed, so a build for another machine has it too.
#define XXH_INLINE_ALL
// With WebAssembly, it would look for an emulation of NEON that Debian leaves out of Emscripten.
#define XXH_HAS_INCLUDE(header) 0
#include <xxhash.h>

#include "sinew/runtime/version.hpp"

namespace sinew::detail {
namespace {

constexpr uint64_t snapshot_magic = 0x504e5357454e4953;  // "SINEWSNP"

uint64_t this_version() {
  static const uint64_t stamp = digest_of(version(), 0);
  return stamp;
}

}  // namespace

uint64_t digest(std::span<const std::byte> bytes, uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

void Archive::make_room(size_t size) {
  if (mode_ == Mode::save) {
    const size_t used = begin_ == nullptr ? sizeof(Header) : static_cast<size_t>(at_ - begin_);
    if (out_->size() < used + size) out_->resize(used + window_size);
    begin_ = out_->data();
    at_ = begin_ + used;
    end_ = begin_ + out_->size();
    return;
  }
  // Only whole blocks are hashed, so the result does not depend on when the window fills.
  const std::byte* block = begin_;
  for (; static_cast<size_t>(at_ - block) >= block_size; block += block_size)
    sum_ = digest({block, block_size}, sum_);
  const auto left = static_cast<size_t>(at_ - block);
  std::memmove(begin_, block, left);
  at_ = begin_ + left;
}

uint64_t Archive::finish_checksum() {
  make_room(0);
  return digest({begin_, at_}, sum_);
}

void Archive::numbers(std::span<std::byte> bytes) {
  if (restoring()) {
    if (!demand(bytes.size() <= static_cast<size_t>(in_.end - in_.at))) return;
    std::copy_n(in_.at, bytes.size(), bytes.begin());
    in_.at += bytes.size();
    return;
  }
  while (!bytes.empty()) {
    const size_t size = std::min(bytes.size(), window_size / 2);
    if (static_cast<size_t>(end_ - at_) < size) make_room(size);
    at_ = std::copy_n(bytes.begin(), size, at_);
    bytes = bytes.subspan(size);
  }
}

void Archive::seal(uint64_t identity) {
  make_room(0);
  out_->resize(static_cast<size_t>(at_ - begin_));
  out_->reserve(out_->size() + spare_ + window_size);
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
