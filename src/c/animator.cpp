// Animators, and the points of the skin that they move.

#include "c/boundary.hpp"
#include "sinew/actor/actor.hpp"
#include "sinew/runtime/skinning.hpp"

using namespace sinew;
using namespace sinew::c;

struct SinewAnimator {
  std::shared_ptr<const Character> character;
  Actor actor;
  Snapshot snapshot;
  /// It is worked out when it is first wanted after a change.
  mutable bool has_palette = false;
  mutable std::vector<Affine> kept_palette;

  Actor& change() {
    has_palette = false;
    return actor;
  }

  std::span<const Affine> palette() const {
    kept_palette.resize(character->model->skin.size());
    if (!std::exchange(has_palette, true)) actor.write_palette(kept_palette);
    return kept_palette;
  }

  MoveId move(size_t clip) const {
    require(clip < character->clips.size(), "the character has no such clip");
    return static_cast<MoveId>(clip);
  }
};

namespace {

ActorDescription describe(const SinewCharacter& handle, const std::string& base) {
  const std::lock_guard lock(handle.descriptions_mutex);
  if (!handle.descriptions.contains(base))
    handle.descriptions.emplace(
        base, ActorDescription::make(handle.character,
                                     Repertoire::make(*handle.character, {.base = base}).value(),
                                     {.apply_root_motion = false})
                  .value());
  return handle.descriptions.at(base);
}

}  // namespace

SinewStatus sinew_animator_create(const SinewCharacter* character, const char* base,
                                  SinewAnimator** animator) {
  return guard([&] {
    SinewAnimator*& result = *given(animator);
    Actor actor(describe(*given(character), base != nullptr ? base : ""));
    result = new SinewAnimator{character->character, std::move(actor)};
  });
}

void sinew_animator_free(SinewAnimator* animator) { delete animator; }

SinewStatus sinew_animator_play(SinewAnimator* animator, size_t clip, float seconds) {
  return guard([&] { given(animator)->actor.animator().play(animator->move(clip), seconds); });
}

SinewStatus sinew_animator_queue(SinewAnimator* animator, size_t clip, SinewQueued* queued) {
  static_assert(static_cast<int>(Animator::Queued::waiting) == SINEW_WAITING &&
                static_cast<int>(Animator::Queued::refused) == SINEW_REFUSED);
  return guard(
      [&] { give_queued(given(animator)->actor.animator().queue(animator->move(clip)), queued); });
}

SinewStatus sinew_animator_cancel(SinewAnimator* animator, float seconds) {
  return guard([&] { given(animator)->actor.animator().cancel(0, seconds); });
}

SinewStatus sinew_animator_advance(SinewAnimator* animator, float seconds) {
  return guard([&] { given(animator)->change().step(seconds); });
}

SinewStatus sinew_animator_move(const SinewAnimator* animator, SinewTransform* placement) {
  return guard([&] {
    *placement =
        to_c(given(animator)->actor.animator().root_motion().move(from_c(*given(placement))));
  });
}

SinewStatus sinew_animator_local_pose(const SinewAnimator* animator, SinewTransform* joints,
                                      size_t capacity) {
  return guard([&] { copy_out(given(animator)->actor.local_pose(), joints, capacity); });
}

SinewStatus sinew_animator_model_pose(const SinewAnimator* animator, SinewMatrix* joints,
                                      size_t capacity) {
  return guard([&] { copy_out(given(animator)->actor.pose().joints, joints, capacity); });
}

SinewStatus sinew_animator_palette(const SinewAnimator* animator, SinewMatrix* palette,
                                   size_t capacity) {
  return guard([&] { copy_out(given(animator)->palette(), palette, capacity); });
}

SinewStatus sinew_animator_skin(const SinewAnimator* animator, size_t mesh, SinewVec3* positions,
                                SinewVec3* normals, size_t capacity) {
  return guard([&] {
    const std::vector<Mesh>& meshes = given(animator)->character->model->meshes;
    require(mesh < meshes.size(), "the character has no such mesh");
    const size_t count = meshes[mesh].positions.size();
    skin(meshes[mesh], {animator->palette(), animator->actor.pose().morph_weights,
                        room(reinterpret_cast<Vec3*>(positions), capacity, count),
                        room(reinterpret_cast<Vec3*>(normals), capacity, count)});
  });
}

SinewStatus sinew_animator_save(SinewAnimator* animator, const void** bytes, size_t* size) {
  return guard([&] {
    require(bytes != nullptr && size != nullptr, "a pointer is null");
    given(animator)->actor.save(animator->snapshot);
    *bytes = animator->snapshot.data();
    *size = animator->snapshot.size();
  });
}

SinewStatus sinew_animator_restore(SinewAnimator* animator, const void* bytes, size_t size) {
  return guard([&] { given(animator)->change().restore(bytes_of(bytes, size)).value(); });
}

SinewStatus sinew_surface_point_nearest(const SinewCharacter* character, SinewVec3 position,
                                        SinewSurfacePoint** point) {
  return guard([&] {
    SinewSurfacePoint*& result = *given(point);
    const auto& own = given(character)->character;
    result = new SinewSurfacePoint{own, SurfacePoint::nearest(*own, from_c(position)).value()};
  });
}

SinewStatus sinew_surface_point_at_vertex(const SinewCharacter* character, size_t mesh,
                                          size_t vertex, SinewSurfacePoint** point) {
  return guard([&] {
    SinewSurfacePoint*& result = *given(point);
    const auto& own = given(character)->character;
    result = new SinewSurfacePoint{own, SurfacePoint::at_vertex(*own, vertex, mesh).value()};
  });
}

void sinew_surface_point_free(SinewSurfacePoint* point) { delete point; }

SinewStatus sinew_surface_point_evaluate(const SinewSurfacePoint* point,
                                         const SinewAnimator* animator, SinewSurfaceFrame* frame) {
  return guard([&] {
    require(given(point)->character == given(animator)->character,
            "the point is of another character than the animator");
    const SurfaceFrame found = evaluate(point->point, animator->actor.pose());
    *given(frame) = {to_c(found.position), to_c(found.normal), to_c(found.tangent)};
  });
}
