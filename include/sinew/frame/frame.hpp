#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sinew/frame/camera.hpp"
#include "sinew/runtime/character.hpp"
#include "sinew/runtime/pose.hpp"

namespace SINEW_EXPORT sinew {

/// A directional light or a point light, in world space.
struct Light {
  enum class Kind { directional, point };
  Kind kind = Kind::directional;
  /// The direction toward a directional light, or where a point light is.
  Vec3 vector{0, 1, 0};
  /// The light's colour times its intensity. Like all colours in a frame, it is linear.
  Vec3 color{1};
  /// A point light fades to nothing at this distance. With 0 it does not fade.
  float range = 0;
  /// Only the first directional light that asks for shadows gets them.
  bool shadows = false;
};

/// The background, the ambient light and the fog of a frame.
struct Atmosphere {
  /// The background's colour at and below the horizon, and overhead.
  Vec3 horizon{0.72F, 0.76F, 0.82F};
  Vec3 zenith{0.30F, 0.42F, 0.64F};
  /// The ambient light on what faces up, and on what faces down.
  Vec3 ambient_above{0.36F, 0.39F, 0.45F};
  Vec3 ambient_below{0.24F, 0.22F, 0.20F};
  /// Lit things fade into the horizon's colour between these distances from the camera.
  /// With an end of 0 there is no fog.
  float fog_start = 0;
  float fog_end = 0;
  /// Whether the ambient light on all but Blinn-Phong materials takes the hue of the background.
  bool ambient_hue_from_sky = false;
};

/// How a model is drawn.
struct Look {
  /// If set, it replaces all of the model's materials. It must outlive the drawing of the frame.
  const Material* material = nullptr;
  /// Multiplies the colour and alpha.
  Vec4 tint{1};
  bool casts_shadow = true;
  /// Draws the model over everything that is not on top, as for skeletons and other guides.
  bool on_top = false;
  /// Skips faces that are turned away, which halves the work for a closed surface seen from
  /// outside.
  bool one_sided = false;
};

/// A line of text over the picture.
struct Label {
  /// The text, in UTF-8.
  std::string text;
  /// Where the text goes, in fractions of the picture from its top left corner.
  Vec2 position{0};
  /// The point of the text that lies at `position`, in fractions of the text: (0.5, 0.5) centres
  /// it.
  Vec2 anchor{0};
  /// The height of a line, as a fraction of the picture's.
  float size = 0.04F;
  Vec4 color{1};
};

/// A plain rectangle over the picture, and under its labels.
struct Panel {
  /// Two opposite corners, in fractions of the picture from its top left.
  Vec2 from{0};
  Vec2 to{0};
  Vec4 color{1};
};

/// A character as a frame shows it, for tools that draw over it or point at it.
struct Subject {
  std::string_view name;
  const Character* character = nullptr;
  ModelPose pose;
  /// The matrix from the character's model space to the world.
  Affine placement;
  /// The character's index among the frame's drawings, or none while it is hidden.
  std::optional<size_t> drawing;
};

/// Everything that one picture shows, in world space. It knows nothing of how it is drawn. Keep one
/// and `clear` it, and filling it again allocates nothing.
struct Frame {
  static constexpr size_t max_lights = 8;

  /// One model to draw.
  struct Drawing {
    std::shared_ptr<const Model> model;
    Look look;
    /// Where its palette and its weights start in the lists below.
    uint32_t first_matrix = 0;
    uint32_t first_weight = 0;
  };

  /// The time in seconds that shaders see.
  float time = 0;
  Camera camera;
  Atmosphere atmosphere;
  std::vector<Light> lights;
  /// Shadows are cast by what is in this sphere. The smaller it is, the sharper they are.
  Vec3 shadow_centre{0};
  float shadow_radius = 5;
  std::vector<Drawing> drawings;
  std::vector<Affine> matrices;
  std::vector<float> morph_weights;
  std::vector<Panel> panels;
  std::vector<Label> labels;

  /// Empties the lists.
  void clear();

  /// Adds a posed model. `placement` goes from its model space to the world.
  void add(const std::shared_ptr<const Model>& model, const ModelPose& pose,
           const Affine& placement, const Look& look = {});
  /// Adds a model as its vertices stand, with no pose. Those that share a model and a material are
  /// drawn in one call.
  void add(const std::shared_ptr<const Model>& model, const Affine& placement,
           const Look& look = {});
};

}  // namespace sinew
