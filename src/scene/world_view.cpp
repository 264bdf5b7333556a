#include "sinew/scene/world_view.hpp"

#include <fmt/core.h>

#include "scene/crowd_view.hpp"
#include "scene/looks.hpp"
#include "scene/strip.hpp"
#include "sinew/math/rotation.hpp"
#include "sinew/runtime/hierarchy.hpp"
#include "sinew/runtime/sample.hpp"
#include "sinew/runtime/skinning.hpp"

namespace sinew {

using detail::Number;
using detail::Number3;

/// Fills one frame.
class WorldView::Painter {
 public:
  Painter(WorldView& view, const World& world, float fraction, Frame& frame)
      : view_(view),
        scene_(world.scene().data()),
        state_(world.state()),
        fraction_(fraction),
        frame_(frame) {
    view_.slots_.resize(state_.slots.size());
    for (size_t s = 0; s < state_.slots.size(); ++s) {
      view_.slots_[s] =
          state_.slots[s] + (state_.previous_slots[s] - state_.slots[s]) * (1 - fraction);
    }
    now_ = {std::max(world.time() - (1 - fraction) / scene_.tick_rate, 0.0), view_.slots_};
  }

  void paint(float aspect) {
    frame_.clear();
    frame_.time = static_cast<float>(now_.time);
    frame_.atmosphere = {color(scene_.horizon),       color(scene_.zenith), color(scene_.ambient),
                         color(scene_.ambient_below), real(scene_.fog[0]),  real(scene_.fog[1]),
                         !scene_.ambient_stated};
    place_nodes();
    set_materials();
    for (const detail::ShapeData& shape : scene_.shapes) add_shape(shape);
    view_.subjects_.resize(scene_.actors.size());
    for (size_t a = 0; a < scene_.actors.size(); ++a)
      add_actor(scene_.actors[a], state_.actors[a], view_.subjects_[a]);
    for (const detail::RopeData& rope : scene_.ropes) add_rope(rope);
    for (size_t v = 0; v < scene_.volumes.size(); ++v)
      add_volume(scene_.volumes[v], state_.volumes[v]);
    set_camera(aspect);
    if (view_.adjust_camera) view_.adjust_camera(frame_.camera);
    add_lights();
    for (size_t c = 0; c < scene_.crowds.size(); ++c) add_crowd(c, aspect);
    for (const detail::TextData& text : scene_.texts) add_text(text);
    for (const detail::PanelData& panel : scene_.panels) add_panel(panel);
    for (const auto& [node, actor, layer, position, size] : scene_.strips) {
      if (shown(node))
        detail::add_strip(state_.actors[actor].animator, layer, pair(position), real(size), aspect,
                          frame_);
    }
  }

 private:
  float real(Number number) const {
    return static_cast<float>(scene_.formulas.evaluate(number, now_));
  }
  Vec2 pair(const std::array<Number, 2>& numbers) const {
    return {real(numbers[0]), real(numbers[1])};
  }
  float share(Number number) const { return std::clamp(real(number), 0.0F, 1.0F); }
  Vec3 color(const Number3& srgb) const {
    return from_srgb(glm::max(scene_.formulas.evaluate(srgb, now_), 0.0F));
  }
  bool shown(detail::Index node) const { return state_.nodes[node].shown; }
  const Material* material(std::optional<detail::Index> index) const {
    return index ? &view_.materials_[*index] : nullptr;
  }

  void place_nodes() {
    view_.matrices_.resize(scene_.nodes.size());
    for (const detail::Index n : scene_.order) {
      if (n >= scene_.nodes.size()) continue;
      const Transform& from = state_.nodes[n].previous;
      const Transform& to = state_.nodes[n].local;
      const Affine local = to_affine({glm::mix(from.translation, to.translation, fraction_),
                                      slerp(from.rotation, to.rotation, fraction_),
                                      glm::mix(from.scale, to.scale, fraction_)});
      const int parent = scene_.nodes[n].parent;
      view_.matrices_[n] =
          parent == no_parent ? local : view_.matrices_[static_cast<size_t>(parent)] * local;
    }
  }

  void set_materials() {
    view_.materials_.resize(scene_.materials.size());
    for (size_t m = 0; m < scene_.materials.size(); ++m)
      detail::evaluate_material(scene_, scene_.materials[m], now_, view_.materials_[m]);
  }

  void add_shape(const detail::ShapeData& shape) {
    if (!shown(shape.node)) return;
    const Transform own = scene_.evaluate(shape.placement, now_);
    const Affine& node = view_.matrices_[shape.node];
    const Look look{.material = material(shape.material),
                    .tint = {color(shape.color), share(shape.opacity)},
                    .casts_shadow = shape.casts_shadow,
                    .one_sided = is_seen_from_outside(shape.shape, node * to_affine(own))};
    view_.primitives_.add(frame_, shape.shape, own.scale,
                          node * to_affine({own.translation, own.rotation}), look);
  }

  /// Whether only the front faces of a shape can show. `box` goes from the unit cube to the
  /// shape's.
  bool is_seen_from_outside(Shape shape, const Affine& box) const {
    if (shape == Shape::plane || shape == Shape::tube || shape == Shape::funnel ||
        !(box.determinant() > 0))
      return false;
    if (state_.camera < 0) return true;
    const Vec3 eye = glm::abs(
        inverse(box).point(view_.matrices_[static_cast<size_t>(state_.camera)].translation()));
    return std::max({eye.x, eye.y, eye.z}) > 0.5F;
  }

  void add_actor(const detail::ActorData& data, const detail::WorldState::Actor& actor,
                 Subject& subject) {
    const Character& character = *data.character;
    subject.name = scene_.nodes[data.node].name;
    subject.character = &character;
    subject.placement = view_.matrices_[data.node];
    subject.drawing = shown(data.node) ? std::optional(frame_.drawings.size()) : std::nullopt;
    if (!subject.drawing) return;
    const std::array<WeightedPose, 2> ticks{
        {{actor.previous, 1 - fraction_}, {actor.local, fraction_}}};
    blend(character.skeleton, ticks, view_.local_, Flavour::fast);
    to_model(character.skeleton, view_.local_, subject.pose, Flavour::fast);
    frame_.add(character.model, subject.pose, subject.placement,
               {material(data.material), {color(data.color), 1}});
  }

  void add_crowd(size_t index, float aspect) {
    const detail::CrowdData& data = scene_.crowds[index];
    if (index == view_.crowds_.size())
      view_.crowds_.push_back(std::make_shared<detail::CrowdView>(data));
    if (!shown(data.model.node)) return;
    const auto lag = static_cast<float>((1 - fraction_) / scene_.tick_rate);
    view_.crowds_[index]->add({scene_, state_.crowds[index], view_.matrices_[data.model.node], now_,
                               lag, aspect, material(data.model.material)},
                              view_.parallel_for, frame_);
  }

  /// From `a` to `b`, and `extra` longer than that.
  void add_between(Shape shape, Vec3 a, Vec3 b, float width, float extra, const Look& look) {
    const Transform own = detail::between(a, b, width, extra);
    view_.primitives_.add(frame_, shape, own.scale, to_affine({own.translation, own.rotation}),
                          look);
  }

  void add_rope(const detail::RopeData& rope) {
    const auto point = [&](size_t i) {
      return glm::mix(state_.previous_rope_points[i], state_.rope_points[i].position, fraction_);
    };
    const float radius = real(rope.radius);
    for (size_t i = rope.first + 1; shown(rope.node) && i < rope.first + rope.count; ++i)
      add_between(Shape::tube, point(i - 1), point(i), 2 * radius, radius,
                  {.tint = {color(rope.color), 1}});
  }

  void add_volume(const detail::VolumeData& data, const detail::WorldState::Volume& volume) {
    if (!data.drawn || !volume.active || !shown(data.node)) return;
    const auto& [from, to] = volume.sweep;
    const float width = 2 * glm::mix(from.radius, to.radius, fraction_);
    add_between(data.end ? Shape::capsule : Shape::sphere, glm::mix(from.a, to.a, fraction_),
                glm::mix(from.b, to.b, fraction_), width, width,
                {.tint = {color(data.color), share(data.opacity)},
                 .casts_shadow = false,
                 .one_sided = true});
  }

  void add_panel(const detail::PanelData& panel) {
    const Vec2 half = pair(panel.size) / 2.0F;
    if (shown(panel.node))
      frame_.panels.push_back({pair(panel.position) - half,
                               pair(panel.position) + half,
                               {color(panel.color), share(panel.opacity)}});
  }

  /// Of what is in the frame, floors aside.
  Vec4 measure_ball() const {
    Bounds bounds;
    for (const Frame::Drawing& drawing : frame_.drawings) {
      for (const Mesh& mesh : drawing.model->meshes) {
        SkinnedMesh posed{mesh.positions, mesh.normals};
        skin(mesh, {std::span(frame_.matrices).subspan(drawing.first_matrix),
                    {},
                    posed.positions,
                    posed.normals});
        Bounds own;
        for (const Vec3 position : posed.positions) own.add(position);
        if (own.extent().y > 1e-4F * own.diagonal() || frame_.drawings.size() == 1) bounds.add(own);
      }
    }
    for (size_t c = 0; c < scene_.crowds.size(); ++c) {
      const detail::ActorData& model = scene_.crowds[c].model;
      for (size_t m = 0; m < state_.crowds[c].crowd.size(); ++m) {
        for (const Vec3 corner : {Vec3{-0.4F, 0, -0.4F}, Vec3{0.4F, 0.8F, 0.4F}})
          bounds.add(view_.matrices_[model.node].point(state_.crowds[c].crowd.stand(m).position +
                                                       corner * model.character->size));
      }
    }
    return {bounds.centre(), bounds.diagonal() > 0 ? bounds.diagonal() / 2 : 1};
  }

  /// A scene is seen from +Z, unless the file of its first character faces another way.
  float find_front() const {
    if (scene_.actors.empty() || scene_.actors[0].character->forward == z_axis) return 0;
    const detail::ActorData& first = scene_.actors[0];
    return angle_about(y_axis, z_axis,
                       view_.matrices_[first.node].vector(first.character->forward));
  }

  void set_camera(float aspect) {
    if (state_.camera < 0) {
      if (!view_.ball_) {
        view_.ball_ = measure_ball();
        view_.front_ = find_front();
      }
      Orbit orbit;
      orbit.azimuth += view_.front_;
      frame_.camera = orbit.frame(Vec3{*view_.ball_}, view_.ball_->w, view_.ball_->w, aspect);
      return;
    }
    const auto node = static_cast<detail::Index>(state_.camera);
    frame_.camera = detail::evaluate_camera(scene_, node, view_.matrices_[node], now_);
  }

  void add_lights() {
    if (scene_.lights.empty()) {
      frame_.lights.push_back(
          {.vector = axis_angle(y_axis, view_.front_) * Vec3{0.4F, 0.85F, 0.55F},
           .color = Vec3{0.75F},
           .shadows = true});
      frame_.shadow_centre = view_.ball_ ? Vec3{*view_.ball_} : Vec3{0};
      frame_.shadow_radius = view_.ball_ ? 2 * view_.ball_->w : 10;
    }
    bool shadowed = false;
    for (const detail::LightData& data : scene_.lights) {
      const Vec3 brightness = color(data.color) * std::max(real(data.intensity), 0.0F);
      if (!shown(data.node) || brightness == Vec3{0}) continue;
      const Affine& matrix = view_.matrices_[data.node];
      const bool point = data.kind == Light::Kind::point;
      const Vec3 toward =
          normalize_or(-matrix.vector(scene_.formulas.evaluate(data.direction, now_)), y_axis);
      const bool shadows = !point && !shadowed && real(data.shadows) > 0;
      frame_.lights.push_back({data.kind, point ? matrix.translation() : toward, brightness,
                               real(data.range), shadows});
      if (!shadows) continue;
      shadowed = true;
      frame_.shadow_centre = matrix.translation();
      frame_.shadow_radius = real(data.shadows);
    }
  }

  void add_text(const detail::TextData& text) {
    if (!shown(text.node) || share(text.opacity) == 0) return;
    std::string whole;
    for (const auto& [words, number, decimals] : text.pieces) {
      whole += words;
      // A counter jumps from one tick to the next; it is never in between.
      if (number)
        whole += fmt::format(
            "{:.{}f}", scene_.formulas.evaluate(*number, {now_.time, state_.slots}), decimals);
    }
    Label label{.position = pair(text.position),
                .anchor = {text.align, 0.5F},
                .size = real(text.size),
                .color = {color(text.color), share(text.opacity)}};
    for (size_t start = 0; start <= whole.size();) {
      const size_t end = std::min(whole.find('\n', start), whole.size());
      label.text = whole.substr(start, end - start);
      frame_.labels.push_back(label);
      label.position.y += label.size;
      start = end + 1;
    }
  }

  WorldView& view_;
  const detail::SceneData& scene_;
  const detail::WorldState& state_;
  float fraction_;
  Frame& frame_;
  detail::Moment now_;
};

void WorldView::show(const World& world, float fraction, float aspect, Frame& frame) {
  Painter(*this, world, fraction >= 0 ? std::min(fraction, 1.0F) : 0, frame).paint(aspect);
}

}  // namespace sinew
