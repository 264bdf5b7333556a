#include "sinew/render/renderer.hpp"

#include <algorithm>
#include <cmath>

#include <glm/ext/matrix_clip_space.hpp>

#include "render/labels.hpp"
#include "render/materials.hpp"
#include "render/queue.hpp"
#include "render/shaders.hpp"
#include "render/targets.hpp"
#include "render/variants.hpp"

namespace sinew {
namespace {

/// A blended surface is drawn twice. Where it is solid it writes depth, so that hair and lashes
/// sort themselves; then its fringe is blended over everything.
enum class Pass { shadow, solid, fringe };

glm::mat4 view_matrix(Vec3 eye, Quat rotation) {
  const Affine view = inverse(to_affine({eye, rotation}));
  return {Vec4{view.column(0), 0}, Vec4{view.column(1), 0}, Vec4{view.column(2), 0},
          Vec4{view.column(3), 1}};
}

/// The alphas that a pass draws of a material.
Vec2 alpha_range(Pass pass, const Material& material, const Look& look) {
  constexpr float any = 1e30F;
  constexpr float solid = 0.98F;
  if (gl::blends(material, look)) {
    if (pass == Pass::fringe) return Vec2{0.004F, solid};
    return Vec2{pass == Pass::shadow ? 0.5F : solid, any};
  }
  return Vec2{material.alpha == AlphaMode::mask ? material.alpha_cutoff : -any, any};
}

/// Returns ambient light of the same brightness, in the hue of a part of the sky.
Vec3 in_hue_of(Vec3 sky, Vec3 ambient) {
  // What else surrounds a thing makes it paler, and a black sky has no hue.
  const Vec3 pale = sky + 0.1F + 0.5F * (sky.r + sky.g + sky.b) / 3;
  return ambient * pale / glm::dot(pale, Vec3{0.2126F, 0.7152F, 0.0722F});
}

}  // namespace

class Renderer::State {
 public:
  void draw(const Frame& frame, PictureSize size) {
    materials.drop_unused();
    variants.drop_unused();
    frame_ = &frame;
    draw_calls = 0;
    queue_.fill(frame);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    glDepthMask(GL_TRUE);
    glDisable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    draw_shadows();

    canvas.begin(size);
    gl::bind(gl::shadow_unit, shadow_map_.texture());
    const Camera& camera = frame.camera;
    const float aspect = static_cast<float>(size.width) / static_cast<float>(size.height);
    view_projection_ =
        glm::perspective(camera.field_of_view, aspect, camera.near_plane, camera.far_plane) *
        view_matrix(camera.position, camera.rotation);
    for (const bool on_top : {false, true}) {
      const auto wanted = [&](const gl::Queue::Call& call) {
        return call.run.drawing->look.on_top == on_top;
      };
      if (on_top && std::none_of(queue_.calls().begin(), queue_.calls().end(), wanted)) break;
      glClear(GL_DEPTH_BUFFER_BIT);
      draw_models(Pass::solid, on_top);
      glDepthMask(GL_FALSE);
      if (!on_top) draw_sky(aspect);
      glEnable(GL_BLEND);
      draw_models(Pass::fringe, on_top);
      glDisable(GL_BLEND);
      glDepthMask(GL_TRUE);
    }

    gl::Materials::release_units();
    canvas.resolve();
    glDisable(GL_DEPTH_TEST);
    glEnable(GL_BLEND);
    glBindVertexArray(no_vertices_);
    labels_.draw(frame.panels, frame.labels, size);
  }

  gl::Variants variants;
  gl::Materials materials;
  gl::Canvas canvas;
  size_t draw_calls = 0;

 private:
  std::span<const Light> lights() const {
    return std::span(frame_->lights).first(std::min(frame_->lights.size(), Frame::max_lights));
  }

  float shadow_texel() const { return 2 * frame_->shadow_radius / gl::ShadowMap::side; }

  void draw_shadows() {
    const auto light = std::find_if(lights().begin(), lights().end(), [](const Light& candidate) {
      return candidate.shadows && candidate.kind == Light::Kind::directional;
    });
    shadow_light_ = light == lights().end() ? -1 : static_cast<int>(light - lights().begin());
    if (shadow_light_ < 0) return;
    // The map moves in whole texels, or the edges of still shadows would crawl.
    const Quat rotation = look_at(light->vector, Vec3{0});
    const Vec3 texels =
        glm::round(glm::conjugate(rotation) * frame_->shadow_centre / shadow_texel());
    const float r = frame_->shadow_radius;
    to_shadow_ = glm::ortho(-r, r, -r, r, -2 * r, 2 * r) *
                 view_matrix(rotation * texels * shadow_texel(), rotation);
    shadow_map_.begin();
    draw_models(Pass::shadow, false);
  }

  void draw_sky(float aspect) const {
    const Camera& camera = frame_->camera;
    const float slope = std::tan(camera.field_of_view / 2);
    sky_.use();
    sky_.set("u_rectangle", Vec4{-1, -1, 1, 1});
    sky_.set("u_forward", camera.rotation * -z_axis);
    sky_.set("u_right", camera.rotation * x_axis * (slope * aspect));
    sky_.set("u_up", camera.rotation * y_axis * slope);
    sky_.set("u_horizon", frame_->atmosphere.horizon);
    sky_.set("u_zenith", frame_->atmosphere.zenith);
    glBindVertexArray(no_vertices_);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
  }

  void use(const gl::Program& program, const gl::Variant& variant) const {
    program.use();
    program.set("u_view_projection", variant.depth_only ? to_shadow_ : view_projection_);
    if (variant.depth_only) return;

    std::array<Vec4, Frame::max_lights> vectors{};
    std::array<Vec4, Frame::max_lights> colors{};
    for (size_t i = 0; i < lights().size(); ++i) {
      const Light& light = lights()[i];
      const bool point = light.kind == Light::Kind::point;
      vectors[i] = {light.vector, point ? 1 : 0};
      colors[i] = {light.color, point ? light.range : 0};
    }
    Atmosphere atmosphere = frame_->atmosphere;
    if (atmosphere.ambient_hue_from_sky && variant.shading != Shading::blinn_phong) {
      atmosphere.ambient_above =
          in_hue_of((atmosphere.horizon + atmosphere.zenith) / 2.0F, atmosphere.ambient_above);
      atmosphere.ambient_below = in_hue_of(atmosphere.horizon, atmosphere.ambient_below);
    }
    program.set("iTime", frame_->time);
    program.set("u_eye", frame_->camera.position);
    program.set("u_ambient_above", atmosphere.ambient_above);
    program.set("u_ambient_below", atmosphere.ambient_below);
    program.set("u_horizon", atmosphere.horizon);
    program.set("u_zenith", atmosphere.zenith);
    program.set("u_camera_up", frame_->camera.rotation * y_axis);
    // GLSL leaves a fade undefined unless it starts before it ends.
    program.set("u_fog", Vec2{std::min(atmosphere.fog_start, 0.9999F * atmosphere.fog_end),
                              atmosphere.fog_end});
    program.set("u_light_vectors", vectors);
    program.set("u_light_colors", colors);
    program.set("u_to_shadow", to_shadow_);
    program.set("u_shadow_texel", Vec2{1.0F / gl::ShadowMap::side, shadow_texel()});
  }

  /// An outline is the inside of a copy of the part that is a little larger.
  void draw_call(const gl::Queue::Call& call, Pass pass, Vec2 alphas, bool outline) {
    const Material& material = *call.material;
    const Look& look = call.run.drawing->look;
    const int side = outline ? -1 : material.double_sided ? 0 : 1;
    gl::Variant variant{.influences = call.mesh->influences(),
                        .morphed = call.mesh->morphed(),
                        .dual = call.mesh->dual(),
                        .depth_only = pass == Pass::shadow,
                        .cut_out = gl::blends(material, look) || material.alpha == AlphaMode::mask,
                        .only_side = call.run.mirrored ? side : 0,
                        .outline = outline};
    gl::describe_material(material, *call.mesh, variant);
    if (!variant.depth_only && !variant.unlit) {
      variant.lights = static_cast<int>(lights().size());
      variant.shadow_light = look.on_top ? -1 : shadow_light_;
    }
    const gl::Program& program =
        variants.get(variant, variant.depth_only ? nullptr : material.shader);
    if (std::exchange(in_use_, &program) != &program) use(program, variant);
    materials.apply(material, variant, program);
    program.set("u_alpha_range", alphas);
    if (outline) {
      const float slope = std::tan(frame_->camera.field_of_view / 2);
      program.set("u_outline_width",
                  material.toon.outline_width *
                      (material.toon.outline_on_screen ? Vec2{0, slope} : Vec2{1, 0}));
    }
    (side != 0 ? !call.run.mirrored : look.one_sided) ? glEnable(GL_CULL_FACE)
                                                      : glDisable(GL_CULL_FACE);
    glCullFace(outline ? GL_FRONT : GL_BACK);
    call.mesh->draw(*call.part, queue_.instances(), call.run.first, call.run.count);
    if (pass != Pass::shadow) ++draw_calls;
  }

  void draw_models(Pass pass, bool on_top) {
    in_use_ = nullptr;
    for (const gl::Queue::Call& call : pass == Pass::fringe ? queue_.blended() : queue_.calls()) {
      const Look& look = call.run.drawing->look;
      const Material& material = *call.material;
      if (look.on_top != on_top || (pass == Pass::shadow && !look.casts_shadow)) continue;
      const Vec2 alphas = alpha_range(pass, material, look);
      // A faded character would show its outline's whole inside.
      if (pass != Pass::shadow && material.shading == Shading::toon && !material.unlit &&
          material.toon.outline_width > 0 && (pass == Pass::solid || look.tint.a >= 1))
        draw_call(call, pass, alphas, true);
      draw_call(call, pass, alphas, false);
    }
    glDisable(GL_CULL_FACE);
  }

  gl::Program sky_{shaders::rectangle_vertex, shaders::sky_fragment};
  gl::VertexArray no_vertices_;
  gl::ShadowMap shadow_map_;
  gl::LabelPainter labels_;
  gl::Queue queue_;

  // Of the frame that is being drawn.
  const Frame* frame_ = nullptr;
  glm::mat4 view_projection_{1};
  glm::mat4 to_shadow_{1};
  int shadow_light_ = -1;
  const gl::Program* in_use_ = nullptr;
};

Renderer::Renderer() : state_(std::make_unique<State>()) {}

Renderer::~Renderer() = default;

void Renderer::draw(const Frame& frame, PictureSize size) { state_->draw(frame, size); }

void Renderer::prepare(const std::shared_ptr<const Shader>& shader) {
  state_->variants.drop_unused();
  state_->variants.get({}, shader);
}

Image Renderer::read() const { return state_->canvas.read(); }

void Renderer::present(int lift) const { state_->canvas.present(lift); }

std::span<const std::string> Renderer::warnings() const { return state_->materials.warnings; }

size_t Renderer::draw_calls() const { return state_->draw_calls; }

}  // namespace sinew
