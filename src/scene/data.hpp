#pragma once

#include <optional>
#include <string>
#include <vector>

#include "scene/formulas.hpp"
#include "sinew/runtime/character.hpp"
#include "sinew/scene/primitives.hpp"
#include "sinew/scene/scene.hpp"

/// A scene as it is run: every name is an index, and every number a formula. Colours are sRGB.
namespace sinew::detail {

using Index = uint32_t;
inline constexpr Number3 ones{one, one, one};

struct Placement {
  Number3 translate{};
  Rotation rotate;
  Number3 scale = ones;
};

/// A point in the world, or at an offset from a node.
struct Target {
  std::optional<Index> node;
  Number3 offset{};
};

struct OrbitRule {
  Number3 centre{};
  Number radius, angle, height;
};

struct FollowRule {
  Target target;
  Number half_life;
};

struct NodeData {
  std::string name;
  int parent = no_parent;
  Placement placement;
  /// The placement, if it never changes.
  std::optional<Transform> fixed;
  Number visible = one;
  /// Indices into the scene's lists of these.
  std::optional<Index> orbit, follow, look_at, body, actor, camera;
};

struct MaterialData {
  /// All but what the numbers give.
  Material base;
  Number3 color = ones;
  Number opacity = one;
  Number3 specular{};
  Number shininess;
  Number3 emissive{};
};

struct ShapeData {
  Index node = 0;
  Shape shape = Shape::box;
  /// Its scale is the shape's size.
  Placement placement;
  std::optional<Index> material;
  Number3 color = ones;
  Number opacity = one;
  bool casts_shadow = true;
};

struct ActorData {
  Index node = 0;
  std::shared_ptr<const Character> character;
  std::optional<ClipId> clip;
  Number speed = one;
  bool travels = true;
  std::optional<Index> material;
  Number3 color = ones;
};

struct LightData {
  Index node = 0;
  Light::Kind kind = Light::Kind::directional;
  Number3 direction{};
  Number3 color = ones;
  Number intensity = one;
  Number range;
  /// The radius around the node in which things cast shadows.
  Number shadows;
};

struct CameraData {
  Number fov, near, far;
};

struct BodyData {
  Index node = 0;
  Number3 velocity{};
  Number3 spin{};
  Number restitution, friction, radius;
  Number gravity = one;
  bool starts = true;
};

struct TextData {
  Index node = 0;
  /// Words, each followed by a number unless it is the last.
  struct Piece {
    std::string words;
    std::optional<Number> number;
    int decimals = 0;
  };
  std::vector<Piece> pieces;
  std::array<Number, 2> position{};
  float align = 0.5F;
  Number size;
  Number3 color = ones;
  Number opacity = one;
};

/// What a cue or a key does, in this order.
struct Actions {
  struct Assignment {
    Index slot;
    Number value;
  };
  struct Play {
    Index actor;
    ClipId clip;
    Number fade;
  };
  struct Impulse {
    Index body;
    Number3 velocity, spin;
  };
  std::vector<Assignment> set;
  /// Slots.
  std::vector<Index> toggle;
  /// Nodes.
  std::optional<Index> cut;
  std::vector<Index> show, hide;
  std::vector<Play> play;
  /// Bodies.
  std::vector<Index> stop, start;
  std::vector<Impulse> impulses;
  std::vector<std::string> events;
};

struct Cue {
  uint64_t tick = 0;
  Actions actions;
};

struct KeyData {
  Actions actions;
  /// A slot that is 1 while the key is down.
  std::optional<Index> hold;
};

/// A slot that tells expressions about a node.
struct Reading {
  enum class Kind { x, y, z, vx, vy, vz, bounces, since_bounce };
  Index slot;
  Index node;
  Kind kind;
};

struct ValueData {
  Index slot;
  Number number;
  /// A constant is only a start, which actions can change.
  bool constant;
};

struct SceneData {
  std::string name;
  double duration = 0;
  double tick_rate = 60;
  Formulas formulas;

  Index slot_count = seed_slot + 1;
  /// Each after those that it reads.
  std::vector<ValueData> values;
  /// These have the slots that follow the seed's.
  std::vector<std::string> value_names;
  std::vector<Reading> readings;

  Number3 gravity{};
  Number ground;
  Number3 horizon{}, zenith{}, ambient{}, ambient_below{};
  std::array<Number, 2> fog{};
  std::optional<Index> first_camera;

  std::vector<NodeData> nodes;
  /// Each node after its parent, and after those that it looks at or follows.
  std::vector<Index> order;
  std::vector<OrbitRule> orbits;
  std::vector<FollowRule> follows;
  std::vector<Target> look_ats;
  std::vector<BodyData> bodies;
  std::vector<ActorData> actors;
  std::vector<CameraData> cameras;
  std::vector<ShapeData> shapes;
  std::vector<LightData> lights;
  std::vector<TextData> texts;
  std::vector<MaterialData> materials;
  std::vector<std::shared_ptr<const Shader>> shaders;

  /// In order of time.
  std::vector<Cue> cues;
  std::vector<KeyBinding> bindings;
  /// One for each binding.
  std::vector<KeyData> keys;
  std::vector<std::string> warnings;

  /// The first tick that is not before `time`.
  uint64_t tick_at(double time) const {
    return static_cast<uint64_t>(std::ceil(std::max(time * tick_rate - 1e-6, 0.0)));
  }

  Transform evaluate(const Placement& placement, const Moment& moment) const {
    return {formulas.evaluate(placement.translate, moment),
            formulas.evaluate(placement.rotate, moment),
            formulas.evaluate(placement.scale, moment)};
  }
};

}  // namespace sinew::detail
