#pragma once

#include <array>
#include <span>

#include "runtime/plain_state.hpp"
#include "runtime/pose_layout.hpp"
#include "sinew/result.hpp"
#include "sinew/runtime/snapshot.hpp"

namespace sinew::detail {

/// The XXH3 hash of some bytes, for telling things apart. It is no use for secrets.
uint64_t digest(std::span<const std::byte> bytes, uint64_t seed = 0);
/// The digest of a list whose items have no padding.
template <class List>
uint64_t digest_of(const List& list, uint64_t seed) {
  return digest(std::as_bytes(std::span(list.data(), list.size())), seed);
}

/// Wraps a field that is not state, such as working memory, and so is in no snapshot or checksum.
template <class T>
struct Transient {
  T value;
  void transfer(Archive& /*archive*/) {}
};

/// Walks state field by field, to save it, restore it or take its checksum.
///
/// A struct is walked by its declaration, and a class by its function `transfer`. Lists keep their
/// lengths, and variants their alternatives. The bytes do not depend on padding or on the size of a
/// pointer, so checksums agree between builds.
class Archive {
 public:
  /// `identity` is a digest of what the state belongs to.
  template <class State>
  static void save(uint64_t identity, const State& state, Snapshot& snapshot) {
    Archive archive(Mode::save);
    archive.out_ = &snapshot;
    archive(const_cast<State&>(state));
    archive.seal(identity);
  }

  /// Nothing is touched unless the snapshot's header and checksum are right. If the state then
  /// finds fault, which takes a forgery, `reset` is called.
  template <class State, class Reset>
  static Result<void> restore(uint64_t identity, State& state, std::span<const std::byte> snapshot,
                              Reset reset) {
    if (const char* fault = inspect(identity, snapshot)) return Error(fault);
    Archive archive(Mode::restore);
    archive.in_ = {snapshot.data() + sizeof(Header), snapshot.data() + snapshot.size()};
    archive(state);
    if (archive.in_.sound && archive.in_.at == archive.in_.end) return {};
    reset();
    return Error("the snapshot holds an impossible state");
  }

  /// Hashes the very bytes that a snapshot would hold, and allocates nothing.
  template <class... State>
  static uint64_t checksum(const State&... state) {
    Archive archive(Mode::checksum);
    std::array<std::byte, window_size> window;
    archive.at_ = archive.begin_ = window.data();
    archive.end_ = window.data() + window.size();
    archive(const_cast<State&>(state)...);
    return archive.finish_checksum();
  }

  template <class... Parts>
  void operator()(Parts&... parts) {
    (part(parts), ...);
  }

  /// Walks the joints and the morphs of numbers that are laid out as a pose is, without the
  /// padding.
  template <class Number>
  void planes(std::span<Number> all, size_t plane_count, size_t joints, size_t morphs) {
    const size_t stride = PoseLayout::padded(joints);
    for (size_t plane = 0; plane < plane_count; ++plane)
      numbers(std::as_writable_bytes(all.subspan(plane * stride, joints)));
    numbers(std::as_writable_bytes(all.subspan(plane_count * stride, morphs)));
  }

  /// Walks some floats.
  void list(std::span<float> floats) { numbers(std::as_writable_bytes(floats)); }

  /// Walks the first `count` items of a list, and the count.
  template <class List>
  void first_of(List& items, uint32_t& count) {
    part(count);
    if (!demand(count <= items.size())) count = 0;
    for (size_t i = 0; i < count; ++i) part(items[i]);
    leave_room((items.size() - count) * 2 * sizeof items[0]);
  }

  /// Says that so many more bytes may be saved another time, so that the snapshot has room then.
  void leave_room(size_t bytes) { spare_ += bytes; }

  bool restoring() const { return mode_ == Mode::restore; }
  /// States a condition on what was just restored. Returns whether all have held so far.
  bool demand(bool holds) { return in_.sound = in_.sound && (holds || !restoring()); }

 private:
  enum class Mode { save, restore, checksum };
  struct Header {
    uint64_t magic, version, identity, checksum;
  };
  static constexpr size_t window_size = 4096;
  static constexpr size_t block_size = window_size / 2;

  explicit Archive(Mode mode) : mode_(mode) {}
  void seal(uint64_t identity);
  static const char* inspect(uint64_t identity, std::span<const std::byte> snapshot);
  uint64_t finish_checksum();
  /// Makes room to write so many bytes, which are at most half of the window.
  void make_room(size_t size);
  void numbers(std::span<std::byte> bytes);

  template <class T>
  void part(T& value) {
    if constexpr (requires { value.transfer(*this); }) {
      value.transfer(*this);
    } else if constexpr (std::is_same_v<T, LocalPose>) {
      planes(PoseLayout::channels(value), PoseLayout::planes, value.joint_count(),
             value.morph_weights().size());
    } else if constexpr (requires { typename T::allocator_type; }) {
      if constexpr (std::is_floating_point_v<typename T::value_type>) {
        numbers(std::as_writable_bytes(std::span(value.data(), value.size())));
      } else {
        for (auto& item : value) part(item);
      }
    } else if constexpr (!std::is_trivially_copyable_v<T>) {
      visit_fields(value, [this](auto&... fields) { (*this)(fields...); });
    } else if (restoring()) {
      PlainReader reader = in_;
      walk(reader, value);
      in_ = reader;
    } else {
      // No field takes more than twice its size.
      constexpr size_t bound = 2 * sizeof(T);
      static_assert(bound <= window_size / 2);
      if (static_cast<size_t>(end_ - at_) < bound) make_room(bound);
      PlainWriter writer{at_};
      walk(writer, value);
      spare_ += bound - static_cast<size_t>(writer.at - at_);
      at_ = writer.at;
    }
  }

  Mode mode_;
  PlainReader in_;
  Snapshot* out_ = nullptr;
  /// What is being written: the snapshot's bytes, or a window that is hashed whenever it fills.
  std::byte* begin_ = nullptr;
  std::byte* at_ = nullptr;
  std::byte* end_ = nullptr;
  size_t spare_ = 0;
  /// The digest of the blocks that have left the window.
  uint64_t sum_ = 0;
};

}  // namespace sinew::detail
