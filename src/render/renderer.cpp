#include "sinew/render/renderer.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include <glm/ext/matrix_clip_space.hpp>

#include "render/labels.hpp"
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

/// The alphas that a pass draws of a material; none if it has nothing to draw.
std::optional<Vec2> alpha_range(Pass pass, const Material& material, const Look& look) {
  constexpr float any = 1e30F;
  constexpr float solid = 0.98F;
  if (gl::blends(material, look)) {
    if (pass == Pass::fringe) return Vec2{0.004F, solid};
    return Vec2{pass == Pass::shadow ? 0.5F : solid, any};
  }
  if (pass == Pass::fringe) return std::nullopt;
  return Vec2{material.alpha == AlphaMode::mask ? material.alpha_cutoff : -any, any};
}

GLint to_gl(Wrap wrap) {
  return wrap == Wrap::repeat  ? GL_REPEAT
         : wrap == Wrap::clamp ? GL_CLAMP_TO_EDGE
                               : GL_MIRRORED_REPEAT;
}

}  // namespace

class Renderer::State {
 public:
  void draw(const Frame& frame, PictureSize size) {
    models_.drop_unused();
    images_.drop_unused();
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
      const auto wanted = [&](const gl::Queue::Run& run) {
        return run.drawing->look.on_top == on_top;
      };
      if (on_top && std::none_of(queue_.runs().begin(), queue_.runs().end(), wanted)) break;
      glClear(GL_DEPTH_BUFFER_BIT);
      draw_models(Pass::solid, on_top);
      glDepthMask(GL_FALSE);
      if (!on_top) draw_sky(aspect);
      glEnable(GL_BLEND);
      draw_models(Pass::fringe, on_top);
      glDisable(GL_BLEND);
      glDepthMask(GL_TRUE);
    }

    canvas.resolve();
    glDisable(GL_DEPTH_TEST);
    glEnable(GL_BLEND);
    glBindVertexArray(no_vertices_);
    labels_.draw(frame.panels, frame.labels, size);
  }

  gl::Variants variants;
  gl::Canvas canvas;
  size_t draw_calls = 0;

 private:
  std::span<const Light> lights() const {
    return std::span(frame_->lights).first(std::min(frame_->lights.size(), Frame::most_lights));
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

  void use(const gl::Program& program, Pass pass) const {
    program.use();
    program.set("u_view_projection", pass == Pass::shadow ? to_shadow_ : view_projection_);
    if (pass == Pass::shadow) return;

    std::array<Vec4, Frame::most_lights> vectors{};
    std::array<Vec4, Frame::most_lights> colors{};
    for (size_t i = 0; i < lights().size(); ++i) {
      const Light& light = lights()[i];
      const bool point = light.kind == Light::Kind::point;
      vectors[i] = {light.vector, point ? 1 : 0};
      colors[i] = {light.color, point ? light.range : 0};
    }
    const Atmosphere& atmosphere = frame_->atmosphere;
    program.set("iTime", frame_->time);
    program.set("u_eye", frame_->camera.position);
    program.set("u_ambient_above", atmosphere.ambient_above);
    program.set("u_ambient_below", atmosphere.ambient_below);
    program.set("u_horizon", atmosphere.horizon);
    program.set("u_fog", Vec2{atmosphere.fog_start, atmosphere.fog_end});
    program.set("u_light_vectors", vectors);
    program.set("u_light_colors", colors);
    program.set("u_to_shadow", to_shadow_);
    program.set("u_shadow_texel", Vec2{1.0F / gl::ShadowMap::side, shadow_texel()});
  }

  const gl::Program& program_for(Pass pass, const gl::UploadedMesh& mesh, const Material& material,
                                 const Look& look) {
    gl::Variant variant{.influences = mesh.influences(),
                        .morphed = mesh.morphed(),
                        .dual = mesh.dual(),
                        .depth_only = pass == Pass::shadow,
                        .cut_out = gl::blends(material, look) || material.alpha == AlphaMode::mask};
    variant.textured = material.texture.image && (variant.cut_out || !variant.depth_only);
    if (variant.depth_only) return variants.get(variant, nullptr);
    variant.unlit = material.unlit;
    if (!variant.unlit) {
      variant.lights = static_cast<int>(lights().size());
      variant.shadow_light = look.on_top ? -1 : shadow_light_;
    }
    return variants.get(variant, material.shader);
  }

  void set_material(const gl::Program& program, const Material& material) {
    const Texture& texture = material.texture;
    if (texture.image) {
      gl::bind(gl::color_unit, images_.get(texture.image, *texture.image).texture);
      gl::set_sampling(GL_LINEAR_MIPMAP_LINEAR, texture.smooth ? GL_LINEAR : GL_NEAREST,
                       to_gl(texture.wrap_u), to_gl(texture.wrap_v));
    }
    program.set("u_color", material.color);
    program.set("u_specular", Vec4{material.specular, material.shininess});
    program.set("u_emissive", material.emissive);
  }

  void draw_models(Pass pass, bool on_top) {
    const gl::Program* in_use = nullptr;
    for (const auto& [drawing, first, count] : queue_.runs()) {
      const Look& look = drawing->look;
      if (look.on_top != on_top || (pass == Pass::shadow && !look.casts_shadow)) continue;
      look.one_sided ? glEnable(GL_CULL_FACE) : glDisable(GL_CULL_FACE);
      const gl::UploadedModel& uploaded = models_.get(drawing->model, *drawing->model);
      for (size_t m = 0; m < uploaded.meshes.size(); ++m) {
        for (const MeshPart& part : drawing->model->meshes[m].parts) {
          const Material& material = gl::material_of(*drawing, part);
          const std::optional<Vec2> alphas = alpha_range(pass, material, look);
          if (!alphas) continue;
          const gl::Program& program = program_for(pass, uploaded.meshes[m], material, look);
          if (std::exchange(in_use, &program) != &program) use(program, pass);
          set_material(program, material);
          program.set("u_alpha_range", *alphas);
          uploaded.meshes[m].draw(part, queue_.instances(), first, count);
          if (pass != Pass::shadow) ++draw_calls;
        }
      }
    }
    glDisable(GL_CULL_FACE);
  }

  gl::Program sky_{shaders::rectangle_vertex, shaders::sky_fragment};
  gl::Cache<Model, gl::UploadedModel> models_;
  gl::Cache<Image, gl::UploadedImage> images_;
  gl::VertexArray no_vertices_;
  gl::ShadowMap shadow_map_;
  gl::LabelPainter labels_;
  gl::Queue queue_;

  // Of the frame that is being drawn.
  const Frame* frame_ = nullptr;
  glm::mat4 view_projection_{1};
  glm::mat4 to_shadow_{1};
  int shadow_light_ = -1;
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

size_t Renderer::draw_calls() const { return state_->draw_calls; }

}  // namespace sinew
