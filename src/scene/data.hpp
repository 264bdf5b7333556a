#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "scene/parts.hpp"
#include "scene/state.hpp"
#include "sinew/scene/primitives.hpp"

/// A scene as it is run: every name is an index, and every number a formula. Colours are sRGB.
namespace sinew::detail {

struct Placement {
  Number3 translate{};
  Rotation rotate;
  Number3 scale = ones;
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
  std::optional<Index> orbit, follow, look_at, body, actor, camera, mount, rod, spring, life,
      spawner, crowd;
};

struct MaterialData {
  /// All but what the numbers give.
  Material base;
  Number3 color = ones;
  Number opacity = one;
  Number3 specular{};
  Number shininess;
  Number3 emissive{};
  Number metallic, roughness;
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

struct PanelData {
  Index node = 0;
  std::array<Number, 2> position{}, size{};
  Number3 color = ones;
  Number opacity = one;
};

struct StripData {
  Index node = 0;
  Index actor = 0;
  size_t layer = 0;
  std::array<Number, 2> position{};
  Number size;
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
  enum class Kind { x, y, z, vx, vy, vz, bounces, since_bounce, travel_x, travel_z, age };
  Index slot;
  Index node;
  Kind kind;
};

struct ValueData {
  Index slot;
  Number number;
  /// A constant is only a start, which actions can change.
  bool constant;
  /// With one, it trails its number on a spring.
  std::optional<Number> half_life;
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
  /// For each value's slot, what `constant_start` gives it, or NaN.
  std::vector<double> starts;
  std::vector<Reading> readings;

  Number3 gravity{};
  Number ground;
  Number3 horizon{}, zenith{}, ambient{}, ambient_below{};
  bool ambient_stated = false;
  std::array<Number, 2> fog{};
  std::optional<Index> first_camera;

  std::vector<NodeData> nodes;
  /// Each node and constraint after those that it needs. Constraints count on from the last node.
  std::vector<Index> order;
  std::vector<OrbitRule> orbits;
  std::vector<FollowRule> follows;
  std::vector<Target> look_ats;
  std::vector<BodyData> bodies;
  std::vector<ActorData> actors;
  std::vector<CrowdData> crowds;
  std::vector<MountData> mounts;
  std::vector<ConstraintData> constraints;
  std::vector<RodData> rods;
  std::vector<SpringData> springs;
  std::vector<RopeData> ropes;
  /// How many of each the world's state has.
  Index rope_points = 0;
  Index feet = 0;
  Index tips = 0;
  std::vector<SpawnerData> spawners;
  std::vector<LifeData> lives;
  std::vector<VolumeData> volumes;
  /// The volumes that meet others.
  std::vector<Index> seekers;
  std::vector<CameraData> cameras;
  std::vector<ShapeData> shapes;
  std::vector<LightData> lights;
  std::vector<TextData> texts;
  std::vector<PanelData> panels;
  std::vector<StripData> strips;
  std::vector<MaterialData> materials;
  std::vector<std::shared_ptr<const Shader>> shaders;

  /// In order of time.
  std::vector<Cue> cues;
  std::vector<KeyBinding> bindings;
  /// One for each binding.
  std::vector<KeyData> keys;
  /// A text of the scene lists the keys.
  bool shows_keys = false;
  std::vector<RuleData> rules;
  std::vector<std::string> event_names{"bounce"};
  static constexpr Index bounce = 0;
  /// Room for the events of one tick.
  size_t most_events = 0;
  std::vector<std::string> warnings;
  /// Of its text and its characters, to tell its snapshots from those of another.
  uint64_t identity = 0;

  Event describe(const WorldState::Happening& happening) const {
    const auto name_of = [&](std::optional<Index> node) {
      return node ? std::string_view(nodes[*node].name) : std::string_view{};
    };
    return {event_names[happening.event], name_of(happening.node), name_of(happening.other)};
  }

  /// Whether a node is `top`, or somewhere under it.
  bool is_under(Index node, Index top) const {
    auto above = static_cast<int>(node);
    while (above != no_parent && above != static_cast<int>(top)) above = nodes[above].parent;
    return above != no_parent;
  }

  /// What a number is at the start, if it is made of constants and of values that start as such.
  std::optional<double> constant_start(Number number) const {
    std::vector<Index> slots;
    formulas.find_slots(number, slots);
    const auto unknown = [&](Index slot) {
      return slot >= starts.size() || std::isnan(starts[slot]);
    };
    if (formulas.varies(number) || std::any_of(slots.begin(), slots.end(), unknown))
      return std::nullopt;
    return formulas.evaluate(number, {0, starts});
  }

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
