#include "scene/stage.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "motion/repertoire_data.hpp"
#include "runtime/archive.hpp"
#include "runtime/derived.hpp"
#include "runtime/inside.hpp"
#include "runtime/measure.hpp"
#include "scene/bones.hpp"
#include "scene/outermost.hpp"
#include "sinew/math/curve.hpp"
#include "sinew/math/rotation.hpp"
#include "sinew/runtime/hierarchy.hpp"
#include "sinew/runtime/sample.hpp"
#include "sinew/runtime/skinning.hpp"

namespace sinew {
namespace {

constexpr std::string_view grid_source =
#include "scene/shaders/grid.glsl.inc"
    ;

Material make_floor(float character_size) {
  const float cell = std::pow(10.0F, std::floor(std::log10(character_size)));
  return {.color = {0.46F, 0.48F, 0.52F, 1},
          .specular = Vec3{0},
          .shader = std::make_shared<Shader>(
              Shader{"grid", fmt::format("#define CELL {:e}\n{}", cell, grid_source)})};
}

}  // namespace

Stage::Stage(const Character& character, std::span<const ClipId> clips)
    : character_(character),
      subject_{character.name, &character, {}, {}, 0},
      bare_(!detail::skin_shows_body(character.skeleton, *character.model)),
      floor_(make_floor(character.size)) {
  measure(clips);
  to_model(character.skeleton, character.skeleton.rest_pose(), subject_.pose);
}

/// On the ground, under the middle of the bones. With none it is the origin, and the camera is
/// still.
Vec3 Stage::body_centre() const {
  Bounds bones;
  for (size_t j = 0; j < subject_.pose.joints.size(); ++j) {
    if (character_.skeleton.joints()[j].bone) bones.add(subject_.pose.joints[j].translation());
  }
  return horizontal(bones.centre());
}

/// The room that a clip takes around the body. It is kept with the clip, since an editor stages the
/// same clips again after each change.
struct Stage::Room {
  Bounds bounds;
  float low = HUGE_VALF;
  /// What it was measured on. Finding the outermost vertices costs as much as skinning dozens of
  /// poses, so clips share them.
  std::weak_ptr<const Model> model;
  std::shared_ptr<const Model> outermost;
};

Stage::Room Stage::measure_clip(std::optional<ClipId> clip,
                                std::shared_ptr<const Model> outermost) {
  Room room{.model = character_.model, .outermost = std::move(outermost)};
  LocalPose local = character_.skeleton.rest_pose();
  const float duration = clip ? character_.clips.at(*clip).duration() : 0;
  const int moments = clip ? std::clamp(static_cast<int>(duration * 8), 8, 48) : 0;
  const Vec3 travel =
      clip ? character_.clip_info[*clip].travel / static_cast<float>(moments) : Vec3{0};
  // The camera trails the body, so a sudden reach must fit around where the body just was, too.
  std::array<Vec3, 3> centres{};
  for (int m = 0; m <= moments; ++m) {
    if (clip)
      sample(character_.skeleton, character_.clips[*clip],
             duration * static_cast<float>(m) / static_cast<float>(moments), local);
    to_model(character_.skeleton, local, subject_.pose);
    centres = {body_centre(), m == 0 ? body_centre() : centres[0] + travel,
               m == 0 ? body_centre() : centres[1] + travel};
    Bounds bounds = skinned_bounds(*room.outermost, subject_.pose);
    for (size_t j = 0; j < subject_.pose.joints.size() && bare_; ++j) {
      if (character_.skeleton.joints()[j].bone) bounds.add(subject_.pose.joints[j].translation());
    }
    room.low = std::min(room.low, bounds.min.y);
    for (const Vec3 centre : centres)
      room.bounds.add(Bounds{bounds.min - centre, bounds.max - centre});
  }
  return room;
}

void Stage::measure(std::span<const ClipId> clips) {
  const uint64_t key = detail::digest_of(std::string_view("stage"), 0);
  std::vector<std::shared_ptr<const Room>> rooms;
  std::shared_ptr<const Model> outermost;
  for (const ClipId id : clips) {
    std::shared_ptr<const Room>& known =
        rooms.emplace_back(detail::derived<Room>(character_.clips.at(id), key));
    if (known && known->model.lock() != character_.model) known = nullptr;
    if (known) outermost = known->outermost;
  }
  for (size_t c = 0; c < clips.size(); ++c) {
    if (rooms[c]) continue;
    if (!outermost)
      outermost = std::make_shared<Model>(detail::outermost_vertices(*character_.model));
    rooms[c] = std::make_shared<Room>(measure_clip(clips[c], outermost));
    detail::forget_derived(character_.clips[clips[c]], key);
    detail::derived<Room>(character_.clips[clips[c]], key, rooms[c]);
  }
  if (clips.empty()) rooms.push_back(std::make_shared<Room>(measure_clip({}, character_.model)));
  Bounds room;
  // The lowest point in each clip.
  std::vector<float> lows;
  for (const std::shared_ptr<const Room>& one : rooms) {
    room.add(one->bounds);
    lows.push_back(one->low);
  }
  if (!(room.diagonal() > 0) || !std::isfinite(room.diagonal())) room = {Vec3{-0.5F}, Vec3{0.5F}};
  middle_ = room.centre();
  radius_ =
      std::max({0.84F * glm::length(horizontal(room.extent())), room.extent().x, room.extent().z}) /
      2;
  half_height_ = room.extent().y / 2;
  // Feet that dip a little into the ground do not move it, and nor do a few clips that go under it.
  std::sort(lows.begin(), lows.end());
  const float low = std::clamp(lows[(lows.size() - 1) / 2], room.min.y, room.max.y);
  floor_height_ = low < -0.03F * room.extent().y - 1e-6F || low > room.diagonal()
                      ? room.min.y - 0.002F * room.diagonal()
                      : std::min(0.0F, room.max.y - 0.01F * room.diagonal());
}

void Stage::update(const Actor& actor, float seconds) {
  subject_.pose = actor.pose();
  subject_.placement = actor.placement().relative_to();
  travelled_ = subject_.placement.translation();
  const Vec3 goal = subject_.placement.vector(body_centre() + horizontal(middle_));
  focus_ = started_ ? damp(focus_, goal, 0.25F, seconds) : goal;
  // The animator turns motion capture to face forward at its start. The camera takes that out, so
  // that a clip is seen as its file has it, and as `pose` and `convert` give it.
  const Animator::Status status = actor.animator().status();
  const detail::RepertoireData& moves = data_of(actor.animator().repertoire());
  const float turned =
      status.playing ? moves.moves[*status.playing].samples[0].path().at(0).turn : 0;
  if (!started_) heading_ = clip_heading_ = -turned;
  if (status.weight < 1)
    clip_heading_ = angle_about(y_axis, z_axis, subject_.placement.column(2)) - turned;
  heading_ += damp(0.0F, std::remainder(clip_heading_ - heading_, 2 * pi), 0.25F, seconds);
  started_ = true;
}

void Stage::show(const StageView& view, Frame& frame) {
  frame.clear();
  const Vec3 centre = travelled_ + focus_ + middle_.y * y_axis;
  const float size = glm::length(Vec2{radius_, half_height_});
  Orbit orbit = view.orbit;
  orbit.azimuth += angle_about(y_axis, z_axis, character_.forward) + heading_;
  frame.camera = orbit.frame(centre, radius_, half_height_, view.aspect);
  const float distance = glm::distance(frame.camera.position, centre);
  frame.atmosphere = {.fog_start = distance + size, .fog_end = distance + 16 * size};
  // The lights go round with the camera, so that no view is the dull one.
  const Quat around = axis_angle(y_axis, orbit.azimuth);
  frame.lights.push_back({.vector = around * Vec3{-0.5F, 0.85F, 0.62F},
                          .color = {0.82F, 0.76F, 0.66F},
                          .shadows = true});
  frame.lights.push_back(
      {.vector = around * Vec3{0.8F, 0.25F, -0.45F}, .color = {0.26F, 0.30F, 0.38F}});
  frame.shadow_centre = centre;
  frame.shadow_radius = 1.5F * size;

  frame.add(character_.model, subject_.pose, subject_.placement);
  if (bare_ || view.skeleton) add_bones(subject_, !bare_, primitives_, frame);
  if (frame.camera.position.y > floor_height_) {
    const Vec3 under{frame.camera.position.x, floor_height_, frame.camera.position.z};
    primitives_.add(frame, Shape::plane, Vec3{2 * frame.atmosphere.fog_end}, to_affine({under}),
                    {.material = &floor_, .casts_shadow = false});
  }
}

}  // namespace sinew
