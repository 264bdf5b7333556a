#pragma once

#include <cstring>
#include <optional>
#include <span>
#include <string_view>

#include "runtime/pose_layout.hpp"
#include "sinew/result.hpp"
#include "sinew/runtime/snapshot.hpp"

namespace sinew::detail {

/// For telling things apart, not for secrets.
uint64_t digest(std::span<const std::byte> bytes, uint64_t seed = 0);
template <class List>
uint64_t digest_of(const List& list, uint64_t seed) {
  return digest(std::as_bytes(std::span(list.data(), list.size())), seed);
}

/// Whether restored bytes make a `bool`, which is undefined to read unless they do.
inline bool is_flag(const bool& flag) { return *reinterpret_cast<const uint8_t*>(&flag) <= 1; }
/// Every standard library keeps the flag after the value.
template <class T>
bool is_flag(const std::optional<T>& maybe) {
  return reinterpret_cast<const uint8_t*>(&maybe)[sizeof(T)] <= 1;
}
template <class... Flags>
bool are_flags(const Flags&... flags) {
  return (is_flag(flags) && ...);
}

/// Copies state into a snapshot or out of one, so that one function lists what there is. Lists keep
/// their lengths. `identity` is of what the state belongs to.
class Archive {
 public:
  template <class Transfer>
  static void save(uint64_t identity, Snapshot& snapshot, Transfer transfer) {
    Archive archive(&snapshot, {});
    transfer(archive);
    archive.seal(identity);
  }

  /// Nothing is touched unless its header and checksum are right. If `transfer` then finds fault,
  /// which takes a forgery, `reset` is called.
  template <class Transfer, class Reset>
  static Result<void> restore(uint64_t identity, std::span<const std::byte> snapshot,
                              Transfer transfer, Reset reset) {
    if (const char* fault = inspect(identity, snapshot)) return Error(fault);
    Archive archive(nullptr, snapshot);
    transfer(archive);
    if (archive.sound_ && archive.at_ == snapshot.size()) return {};
    reset();
    return Error("the snapshot holds an impossible state");
  }

  template <class... Parts>
  void operator()(Parts&... parts) {
    (part(parts), ...);
  }

  bool restoring() const { return out_ == nullptr; }
  /// Of what was just restored. It gives whether all has held so far.
  bool demand(bool holds) { return sound_ = sound_ && holds; }

 private:
  struct Header {
    uint64_t magic, version, identity, checksum;
  };

  Archive(Snapshot* out, std::span<const std::byte> in) : out_(out), in_(in) {}
  void seal(uint64_t identity);
  static const char* inspect(uint64_t identity, std::span<const std::byte> snapshot);

  template <class T>
  void part(T& value) {
    if constexpr (requires { value.transfer(*this); }) {
      value.transfer(*this);
    } else if constexpr (std::is_same_v<T, bool>) {
      uint8_t byte = value ? 1 : 0;
      bytes(&byte, 1);
      if (restoring()) value = byte != 0;
    } else if constexpr (std::is_same_v<T, LocalPose>) {
      const std::span<float> channels = PoseLayout::channels(value);
      bytes(channels.data(), channels.size_bytes());
    } else if constexpr (requires { value.data(); }) {
      static_assert(std::is_trivially_copyable_v<std::remove_pointer_t<decltype(value.data())>>);
      bytes(value.data(), value.size() * sizeof *value.data());
    } else {
      static_assert(std::is_trivially_copyable_v<T>);
      bytes(&value, sizeof value);
    }
  }

  void bytes(void* data, size_t size) {
    if (size == 0) return;
    if (out_ != nullptr) {
      if (out_->size() < at_ + size) out_->resize(at_ + size);
      std::memcpy(out_->data() + at_, data, size);
    } else if (demand(size <= in_.size() - at_)) {
      std::memcpy(data, in_.data() + at_, size);
    } else {
      return;
    }
    at_ += size;
  }

  Snapshot* out_;
  std::span<const std::byte> in_;
  size_t at_ = sizeof(Header);
  bool sound_ = true;
};

}  // namespace sinew::detail
