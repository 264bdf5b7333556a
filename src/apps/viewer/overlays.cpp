#include "apps/viewer/overlays.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "apps/show/history.hpp"
#include "runtime/influences.hpp"
#include "runtime/text.hpp"
#include "scene/bones.hpp"
#include "sinew/runtime/hierarchy.hpp"
#include "sinew/runtime/skinning.hpp"

namespace sinew::app {
namespace {

float size_of(const Subject& subject) {
  return subject.character->size * subject.placement.largest_scale();
}

/// Blue for none, through green and yellow, to red for all.
Vec4 heat(float weight) {
  if (weight <= 0) return {0.02F, 0.04F, 0.45F, 1};
  return {std::clamp(3 * weight - 1, 0.0F, 1.0F),
          std::clamp(std::min(0.25F + 3 * weight, 3 - 3 * weight), 0.0F, 0.9F),
          std::max(0.8F - 3 * weight, 0.0F), 1};
}

/// The hips, and the five bones that are farthest from them and from one another at rest.
std::vector<size_t> extremities(const Skeleton& skeleton) {
  const ModelPose rest = to_model(skeleton, skeleton.rest_pose());
  std::vector<size_t> bones;
  for (size_t j = 0; j < skeleton.size(); ++j) {
    if (skeleton.joints()[j].bone) bones.push_back(j);
  }
  std::vector<size_t> chosen(bones.begin(), bones.begin() + (bones.empty() ? 0 : 1));
  const auto remoteness = [&](size_t joint) {
    float min_distance = INFINITY;
    for (const size_t other : chosen)
      min_distance = std::min(min_distance, glm::distance(rest.joints[joint].translation(),
                                                          rest.joints[other].translation()));
    return min_distance;
  };
  while (chosen.size() < std::min<size_t>(6, bones.size()))
    chosen.push_back(*std::max_element(bones.begin(), bones.end(), [&](size_t a, size_t b) {
      return remoteness(a) < remoteness(b);
    }));
  return chosen;
}

}  // namespace

void Overlays::remember(Show& show, const Selection& selection) {
  if (History* history = show.history();
      history != nullptr && history->reach().has_value() != on[reach])
    history->reach() = on[reach] ? std::optional(StrikeReach{}) : std::nullopt;
  if (!remembers() || selection.subject >= show.subjects().size()) return forget();
  const Subject& subject = show.subjects()[selection.subject];
  const auto number = static_cast<int64_t>(show.clock() * rate + 1e-3);
  std::erase_if(past_, [&](const Moment& moment) {
    return moment.number > number || static_cast<double>(number - moment.number) > memory * rate;
  });
  if (subject.drawing && (past_.empty() || past_.back().number < number))
    past_.push_back({number, subject.pose, subject.placement});
}

void Overlays::draw(Show& show, const Selection& selection, Frame& frame) {
  for (const Subject& subject : show.subjects()) {
    if (subject.drawing && on[skeleton]) add_bones(subject, true, primitives_, frame);
  }
  if (History* history = show.history()) {
    if (on[volumes]) add_volumes(history->world(), frame);
    if (on[matching]) add_matching(history->world(), frame);
    if (on[ragdolls]) add_ragdolls(history->world(), frame);
    if (const auto& watched = history->reach()) add_reach(*watched, frame);
    if (selection.node) {
      const Affine matrix = history->world().matrix({.node = *selection.node});
      add_axes(matrix, 0.06F * glm::distance(matrix.translation(), frame.camera.position), frame);
    }
  }
  if (selection.subject >= show.subjects().size()) return;
  const Subject& subject = show.subjects()[selection.subject];
  if (!subject.drawing) return;
  for (size_t j = 0; j < subject.pose.joints.size(); ++j) {
    if (j == selection.joint || (on[axes] && subject.character->skeleton.joints()[j].bone))
      add_axes(subject.placement * subject.pose.joints[j],
               size_of(subject) * (j == selection.joint ? 0.08F : 0.025F), frame);
  }
  if (selection.point)
    add_axes(subject.placement * to_affine(evaluate(*selection.point, subject.pose).transform()),
             0.05F * size_of(subject), frame);
  if (on[normals]) add_normals(subject, frame);
  if (on[trails]) add_trails(subject, selection.joint, show.clock(), frame);
  if (on[onion_skins]) add_ghosts(subject, show.clock(), frame);
  if (on[weights]) paint_weights(selection.joint, frame.drawings[*subject.drawing]);
}

void Overlays::add_line(Vec3 from, Vec3 to, float width, Vec4 color, bool on_top, Frame& frame) {
  const Transform own = shape_between(from, to, width, 0);
  primitives_.add(frame, Shape::box, own.scale, to_affine({own.translation, own.rotation}),
                  {.material = &ink_,
                   .tint = color,
                   .casts_shadow = false,
                   .on_top = on_top,
                   .one_sided = true});
}

void Overlays::add_axes(const Affine& matrix, float length, Frame& frame) {
  const std::array<Vec4, 3> colors{
      {{1, 0.03F, 0.03F, 1}, {0.03F, 0.8F, 0.03F, 1}, {0.03F, 0.15F, 1, 1}}};
  for (int axis = 0; axis < 3; ++axis) {
    add_line(matrix.translation(),
             matrix.translation() + length * normalize_or(matrix.column(axis), Vec3{0}),
             length / 16, colors[axis], true, frame);
  }
}

void Overlays::add_normals(const Subject& subject, Frame& frame) {
  const Model& model = *subject.character->model;
  std::vector<SkinnedMesh> meshes = skin(model, subject.pose);
  size_t count = 0;
  for (size_t m = 0; m < meshes.size(); ++m) {
    if (model.meshes[m].hidden) meshes[m] = {};
    count += meshes[m].positions.size();
  }
  // More would only be fur.
  const size_t stride = count / 3000 + 1;
  const float length = 0.014F * size_of(subject);
  for (const auto& [positions, directions] : meshes) {
    for (size_t v = 0; v < positions.size(); v += stride) {
      const Vec3 from = subject.placement.point(positions[v]);
      const Vec3 way = normalize_or(subject.placement.vector(directions[v]), y_axis);
      add_line(from, from + length * way, length / 12, {from_srgb(0.5F + way / 2.0F), 1}, false,
               frame);
    }
  }
}

void Overlays::add_capsule(const Capsule& capsule, Vec4 color, Frame& frame) {
  const auto& [a, b, radius] = capsule;
  const Transform own = shape_between(a, b, 2 * radius, 2 * radius);
  primitives_.add(
      frame, Shape::capsule, own.scale, to_affine({own.translation, own.rotation}),
      {.material = &ink_, .tint = color, .casts_shadow = false, .on_top = true, .one_sided = true});
}

void Overlays::add_volumes(const World& world, Frame& frame) {
  for (const VolumeInfo& volume : world.volumes()) {
    // One that is out of its window shows faintly.
    const Vec4 color =
        volume.active ? Vec4{1, volume.seeks ? 0.1F : 0.75F, 0.02F, 0.4F} : Vec4{1, 1, 1, 0.15F};
    add_capsule(volume.capsule, color, frame);
  }
}

void Overlays::add_matching(const World& world, Frame& frame) {
  bool is_first = true;
  for (size_t node = 0; node < world.scene().node_count(); ++node) {
    const Locomotion* const walker = world.walker({.node = node});
    if (walker == nullptr || walker->description().matching() == nullptr) continue;
    const std::optional<MatchedFrame> own = walker->matched();
    std::string text = "gaits";
    if (own) {
      const ClipInfo& info = walker->description().actor().character().clip_info[own->clip];
      text = fmt::format("{}{}, frame {:.0f} ({:.2f} s)", one_line(info.name),
                         own->mirrored ? ", mirrored" : "", own->time * info.frame_rate, own->time);
      const float width =
          0.02F * walker->description().scale() * glm::length(walker->actor().placement().axes[1]);
      for (size_t p = 1; p < own->wanted.size(); ++p) {
        add_line(own->wanted[p - 1], own->wanted[p], width, {0.03F, 0.3F, 1, 1}, true, frame);
        add_line(own->matched[p - 1], own->matched[p], width, {1, 0.4F, 0.02F, 1}, true, frame);
      }
    }
    if (std::exchange(is_first, false))
      frame.labels.push_back({text, {0.5F, 0.06F}, {0.5F, 0}, 0.035F, {1, 0.4F, 0.02F, 1}});
  }
}

/// Each capsule, and round each joint the outline of where its bone may point.
void Overlays::add_ragdolls(const World& world, Frame& frame) {
  for (size_t node = 0; node < world.scene().node_count(); ++node) {
    if (const Actor* const actor = world.actor({.node = node})) add_ragdoll(*actor, frame);
  }
}

void Overlays::add_ragdoll(const Actor& actor, Frame& frame) {
  constexpr int steps = 6;
  const std::span<const RagdollBody> bodies = actor.description().ragdoll();
  const float scale = glm::length(actor.placement().axes[1]);
  const float reach = 0.05F * actor.description().character().size;
  const auto space_of = [&](const RagdollBody& body) {
    const Transform own = joint_frame(actor.pose(), body.joint);
    return actor.placement().relative_to() * to_affine({own.translation, own.rotation});
  };
  const Vec4 color = actor.ragdoll_phase() == RagdollPhase::resting ? Vec4{0.5F, 0.5F, 0.5F, 0.3F}
                                                                    : Vec4{0.05F, 0.8F, 0.3F, 0.3F};
  for (const RagdollBody& body : bodies) {
    const Affine space = space_of(body);
    add_capsule({space.point(body.from), space.point(body.to), body.radius * scale}, color, frame);
    if (body.parent < 0) continue;
    const Affine above = space_of(bodies[static_cast<size_t>(body.parent)]);
    const Vec3 pivot = space.translation();
    const auto tip = [&](Vec3 angles) {
      return pivot + above.vector(ragdoll_rotation(body, angles) * body.frame * x_axis * reach);
    };
    const Vec3 low = body.min_angles;
    const Vec3 high = body.max_angles;
    const std::array<Vec3, 4> corners{
        {{0, low.y, low.z}, {0, high.y, low.z}, {0, high.y, high.z}, {0, low.y, high.z}}};
    for (size_t c = 0; c < corners.size(); ++c) {
      const auto along = [&](int step) {
        return tip(glm::mix(corners[c], corners[(c + 1) % 4], static_cast<float>(step) / steps));
      };
      for (int step = 0; step <= steps; ++step)
        add_line(step > 0 ? along(step - 1) : pivot, along(step), reach * scale / 40,
                 {1, 0.3F, 0.02F, 1}, true, frame);
    }
    add_line(pivot, space.point(body.frame * x_axis * (1.2F * reach)), reach * scale / 25,
             {0.03F, 0.15F, 1, 1}, true, frame);
  }
}

void Overlays::add_reach(const StrikeReach& watched, Frame& frame) {
  for (const StrikeReach::Strike& strike : watched.strikes()) {
    // From yellow at the start of a strike to red at its end.
    for (size_t p = 0; p < strike.places.size(); ++p) {
      const float late = static_cast<float>(p) / static_cast<float>(strike.places.size());
      add_capsule(strike.places[p], {1, 0.8F * (1 - late) * (1 - late), 0.02F, 0.2F}, frame);
    }
  }
}

void Overlays::add_trails(const Subject& subject, std::optional<size_t> joint, double now,
                          Frame& frame) {
  for (const size_t j : joint ? std::vector{*joint} : extremities(subject.character->skeleton)) {
    Vec3 later = subject.placement.point(subject.pose.joints[j].translation());
    for (auto moment = past_.rbegin(); moment != past_.rend(); ++moment) {
      const Vec3 earlier = moment->placement.point(moment->pose.joints[j].translation());
      const auto fresh =
          static_cast<float>(1 - (now - static_cast<double>(moment->number) / rate) / memory);
      add_line(earlier, later, size_of(subject) * glm::mix(0.001F, 0.005F, fresh),
               {1, 0.7F * fresh, 0.5F * (1 - fresh), 1}, true, frame);
      later = earlier;
    }
  }
}

void Overlays::add_ghosts(const Subject& subject, double now, Frame& frame) const {
  int64_t last = -1;
  for (const Moment& moment : past_) {
    const double age = now - static_cast<double>(moment.number) / rate;
    if (std::exchange(last, moment.number / 5) == moment.number / 5 || &moment == &past_.front() ||
        age < 0.05)
      continue;
    frame.add(subject.character->model, moment.pose, moment.placement,
              {.material = &clay_,
               .tint = {0.1F, 0.4F, 1, 0.45 * (1 - age / memory)},
               .casts_shadow = false,
               .one_sided = true});
  }
}

void Overlays::paint_weights(std::optional<size_t> joint, Frame::Drawing& drawing) {
  if (painted_for_ != std::pair(drawing.model, joint)) {
    painted_for_ = {drawing.model, joint};
    Model model = *drawing.model;
    for (Mesh& mesh : model.meshes) {
      mesh.colors.clear();
      for (size_t v = 0; v < mesh.positions.size(); ++v) {
        float weight = 0;
        detail::for_each_influence(mesh, v, [&](uint16_t entry, float share) {
          if (model.skin[entry].joint == joint) weight += share;
        });
        mesh.colors.push_back(heat(weight));
      }
    }
    painted_ = std::make_shared<Model>(std::move(model));
  }
  drawing.model = painted_;
  drawing.look = {.material = &clay_};
}

}  // namespace sinew::app
