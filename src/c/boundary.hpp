#pragma once

#include <cstring>
#include <map>
#include <mutex>

#include "runtime/polyfills.hpp"
#include "runtime/require.hpp"
#include "sinew.h"
#include "sinew/actor/actor.hpp"
#include "sinew/locomotion/locomotion.hpp"

/// What the C API's functions share: all that happens between C and C++.

struct SinewCharacter {
  std::shared_ptr<const sinew::Character> character;
  /// By the name of the base; each is made for the first animator that wants it.
  mutable std::map<std::string, sinew::ActorDescription> descriptions;
  mutable std::mutex descriptions_mutex;
};

struct SinewSurfacePoint {
  std::shared_ptr<const sinew::Character> character;
  sinew::SurfacePoint point;
};

struct SinewDescription {
  sinew::ActorDescription actor;
  std::optional<sinew::LocomotionDescription> walking;
};

struct SinewWalker {
  sinew::Locomotion locomotion;
};

namespace sinew::c {

/// Is thrown when one of the host's callbacks says that it failed.
struct CallbackFailed {};

/// Returns whether a callback's answer is yes.
inline bool answer(int code) {
  if (code < 0) throw CallbackFailed{};
  return code > 0;
}

/// Inside a `catch`: keeps the message of what was thrown, and gives its status.
SinewStatus caught() noexcept;

template <class Work>
SinewStatus guard(Work work) noexcept try {
  work();
  return SINEW_OK;
} catch (...) {
  return caught();
}

template <class T>
T* given(T* pointer) {
  require(pointer != nullptr, "a pointer is null");
  return pointer;
}

inline float checked(float number) {
  require(std::isfinite(number), "a number is not finite");
  return number;
}

/// The first `count` of a caller's array.
template <class T>
std::span<T> room(T* array, size_t capacity, size_t count) {
  require(capacity >= count, "the array is too small");
  return {count == 0 ? array : given(array), count};
}

inline std::span<const std::byte> bytes_of(const void* bytes, size_t size) {
  return room(static_cast<const std::byte*>(bytes), size, size);
}

inline const char* text_at(std::span<const std::string> texts, size_t index) {
  return index < texts.size() ? texts[index].c_str() : nullptr;
}

template <class T>
std::span<const T> items(const T* array, size_t count) {
  return room(array, count, count);
}

/// Reads a struct of any version. The fields that the caller's lacks are zero.
template <class Sized>
Sized sized(const Sized* theirs) {
  Sized ours{};
  if (theirs == nullptr) return ours;
  require(theirs->size >= sizeof(size_t), "a struct's size is not set");
  const std::span bytes(reinterpret_cast<const std::byte*>(theirs), theirs->size);
  const size_t known = std::min(bytes.size(), sizeof ours);
  require(std::all_of(bytes.begin() + static_cast<ptrdiff_t>(known), bytes.end(),
                      [](std::byte b) { return b == std::byte{}; }),
          "a struct has options that need a later version of Sinew");
  std::memcpy(&ours, theirs, known);
  return ours;
}

/// Reads an array of such structs, whose stride is the first one's size.
template <class Sized>
std::vector<Sized> sized_items(const Sized* first, size_t count) {
  std::vector<Sized> all(count);
  for (size_t i = 0; i < count; ++i)
    all[i] = sized(reinterpret_cast<const Sized*>(reinterpret_cast<const std::byte*>(first) +
                                                  i * given(first)->size));
  return all;
}

/// Writes as much of a struct as the caller's has room for.
template <class Sized>
void give(Sized ours, Sized* theirs) {
  ours.size = given(theirs)->size;
  require(ours.size >= sizeof(size_t), "a struct's size is not set");
  std::memcpy(theirs, &ours, std::min(ours.size, sizeof ours));
}

/// Reads a float of an options struct.
inline std::optional<float> stated(float number) {
  require(!std::isnan(number), "an option is not a number");
  return number == 0 ? std::nullopt : std::optional(number == SINEW_ZERO ? 0 : number);
}
inline std::optional<bool> stated(SinewSwitch option) {
  return option == SINEW_DEFAULT ? std::nullopt : std::optional(option == SINEW_ON);
}
inline std::optional<Window> stated(SinewWindow window) {
  const std::optional<float> from = stated(window.from);
  const std::optional<float> to = stated(window.to);
  return from || to ? std::optional(Window{from.value_or(0), to.value_or(forever)}) : std::nullopt;
}
/// Leaves a field at its default unless the option is stated.
template <class Field, class Option>
void take(Field& field, Option option) {
  // `Field` need not be an optional.
  // NOLINTNEXTLINE(bugprone-optional-value-conversion)
  if (const auto value = stated(option)) field = *value;
}

/// `last` is the highest value that there is.
template <class Ours, class Theirs>
Ours choice(Theirs value, Theirs last) {
  require(static_cast<unsigned>(value) <= static_cast<unsigned>(last), "an enum is out of range");
  return static_cast<Ours>(value);
}

inline std::string text(const char* theirs) { return theirs != nullptr ? theirs : ""; }
inline std::vector<std::string> texts(const char* const* theirs, size_t count) {
  std::vector<std::string> all(count);
  for (size_t i = 0; i < count; ++i) all[i] = given(given(theirs)[i]);
  return all;
}

/// No exception passes through the host's threads: the first is thrown again after them.
ParallelFor from_c(SinewParallelFor parallel_for, void* user);
ActorOptions from_c(const SinewActorOptions* theirs_or_null, const Character& character);
RagdollOptions from_c(const SinewRagdollOptions* theirs_or_null);
ConstraintKind from_c(const SinewConstraint& theirs, const Character& character);
/// Refuses numbers that are not finite.
WorldTransform from_c(const SinewPlacement& placement);
Quat rotation_from_c(const float* xyzw);

/// `SinewActor` is only another name for `Actor`.
inline Actor& own(SinewActor* actor) { return *reinterpret_cast<Actor*>(given(actor)); }
inline const Actor& own(const SinewActor* actor) {
  return *reinterpret_cast<const Actor*>(given(actor));
}

inline MoveId move_of(const Repertoire& repertoire, size_t move) {
  require(move < repertoire.move_count(), "the description has no such move");
  return static_cast<MoveId>(move);
}
inline MoveId move_of(const Actor& actor, size_t move) {
  return move_of(actor.description().repertoire(), move);
}

inline const LocomotionDescription& walking_of(const SinewDescription* description) {
  require(given(description)->walking.has_value(), "the description is not of a walking character");
  return description->walking.value();
}

/// Returns some settings with those numbers changed that are stated.
LocomotionSettings with_handling(LocomotionSettings settings, const SinewHandling& handling);

inline void give_queued(Animator::Queued result, SinewQueued* queued) {
  if (queued != nullptr) *queued = static_cast<SinewQueued>(result);
}

Snapshot& thread_snapshot();

/// Saves into memory of this thread's.
template <class Saved>
void give_snapshot(const Saved& saved, const void** bytes, size_t* size) {
  require(bytes != nullptr && size != nullptr, "a pointer is null");
  saved.save(thread_snapshot());
  *bytes = thread_snapshot().data();
  *size = thread_snapshot().size();
}

inline WorldPoint from_c(const SinewPoint& p) { return {p.x, p.y, p.z}; }
inline SinewPoint to_c(const WorldPoint& p) { return {p.x, p.y, p.z}; }
inline Vec3 from_c(SinewVec3 v) { return {v.x, v.y, v.z}; }
inline SinewVec3 to_c(Vec3 v) { return {v.x, v.y, v.z}; }
inline SinewMatrix to_c(const Affine& matrix) { return bit_cast<SinewMatrix>(matrix); }

inline Transform from_c(const SinewTransform& t) {
  return {from_c(t.translation),
          {t.rotation[3], t.rotation[0], t.rotation[1], t.rotation[2]},
          from_c(t.scale)};
}
inline SinewTransform to_c(const Transform& t) {
  return {
      to_c(t.translation), {t.rotation.x, t.rotation.y, t.rotation.z, t.rotation.w}, to_c(t.scale)};
}

inline void copy_out(std::span<const Affine> matrices, SinewMatrix* array, size_t capacity) {
  const std::span out = room(array, capacity, matrices.size());
  for (size_t m = 0; m < out.size(); ++m) out[m] = to_c(matrices[m]);
}
inline void copy_out(const LocalPose& pose, SinewTransform* array, size_t capacity) {
  const std::span out = room(array, capacity, pose.joint_count());
  for (size_t j = 0; j < out.size(); ++j) out[j] = to_c(pose.joint(j));
}

inline const Mesh& mesh_of(const Character& character, size_t mesh) {
  require(mesh < character.model->meshes.size(), "the character has no such mesh");
  return character.model->meshes[mesh];
}

}  // namespace sinew::c
