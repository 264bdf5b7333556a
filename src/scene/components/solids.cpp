#include "scene/components/solids.hpp"

#include <fmt/format.h>

#include "physics/casts.hpp"
#include "scene/components/models.hpp"
#include "sinew/runtime/hierarchy.hpp"
#include "sinew/runtime/skinning.hpp"

namespace sinew::detail {
namespace {

/// Tells the solids that stand still from those that move.
class MotionFinder {
 public:
  explicit MotionFinder(Reader& reader) : reader_(reader), scene_(reader.scene) {
    const Field& root = reader.root;
    for (const std::vector<Field>& tables :
         {root["timeline"].items(), root["keys"].entries(), root["rules"].items()}) {
      for (const Field& table : tables) note_changes(table);
    }
    // Each value comes after those that it reads.
    for (const ValueData& value : scene_.values) {
      if (changes(value.number)) changed_.push_back(value.slot);
    }
  }

  /// Throws `Error` for a solid that can neither stand still nor move as one body.
  bool moves(const SolidData& solid) {
    solid_ = solid.node;
    bool any = has_motion(solid.placement, solid.node);
    for (auto n = static_cast<int>(solid.node); n != no_parent; n = scene_.nodes[n].parent) {
      const auto node = static_cast<Index>(n);
      const Field& table = reader_.outline.nodes[node].table;
      for (const char* key :
           {"body", "crowd", "fly", "locomotion", "ragdoll", "rod", "spawn", "third_person"}) {
        if (table[key]) refuse(node, fmt::format("has {}", key));
      }
      if (table["model"]["play"] && node == solid.node) refuse(node, "plays a clip");
      for (const char* key : {"follow", "held", "look_at", "orbit", "spring"})
        any = any || table[key];
      any = has_motion(scene_.nodes[node].placement, node) || any || table["model"]["play"] ||
            table["moves"].flag(false) ||
            scene_.nodes[node].part(ComponentTable::index_of<class Parents>());
    }
    return any;
  }

 private:
  [[noreturn]] void refuse(Index culprit, std::string_view how) const {
    reader_.outline.nodes[solid_].table.fail(
        fmt::format("\"{}\" cannot be solid, since {} {}", scene_.nodes[solid_].name,
                    culprit == solid_ ? "it" : '"' + scene_.nodes[culprit].name + '"', how));
  }

  void note_changes(const Field& table) {
    const auto& slots = reader_.outline.scopes.front().values;
    const auto note = [&](std::string_view name) {
      if (const auto found = slots.find(name); found != slots.end())
        changed_.push_back(found->second);
    };
    for (const char* key : {"set", "count"}) {
      for (const Field& entry : table[key].entries()) note(entry.key());
    }
    for (const char* key : {"toggle", "hold"}) {
      for (const Field& name : table[key].items()) note(name.text());
    }
  }

  bool changes(Number number) const {
    std::vector<Index> slots;
    scene_.formulas.find_slots(number, slots);
    return !scene_.constant_start(number) ||
           std::find_first_of(slots.begin(), slots.end(), changed_.begin(), changed_.end()) !=
               slots.end();
  }

  bool has_motion(const Placement& placement, Index node) const {
    const auto any_changes = [&](const Number3& numbers) {
      return changes(numbers[0]) || changes(numbers[1]) || changes(numbers[2]);
    };
    if (any_changes(placement.scale))
      refuse(node, "has a size that changes with the time, the seed or the input");
    return placement.rotate.keys || any_changes(placement.translate) ||
           any_changes(placement.rotate.degrees);
  }

  Reader& reader_;
  const SceneData& scene_;
  /// The slots of the values that can change.
  std::vector<Index> changed_;
  Index solid_ = 0;
};

/// Turns a scene's solid shapes and models into colliders.
class ColliderMaker {
 public:
  explicit ColliderMaker(Reader& reader) : reader_(reader), scene_(reader.scene) {}

  /// One that moves is made in its own space, with only its scale.
  void add(const SolidData& solid, bool moves) {
    moves_ = moves;
    const WorldMatrix node = matrix_of(solid.node);
    if (!solid.shape) {
      const Character& character =
          *Models::of(reader_).parts[*Models::part_of(scene_.nodes[solid.node])].character;
      return add_model(*character.model,
                       to_model(character.skeleton, character.skeleton.rest_pose()), node);
    }
    const auto [translation, rotation, size] = at_start(solid.placement);
    const WorldMatrix frame = node * to_matrix(WorldTransform{translation, rotation});
    if (add_round(*solid.shape, size, frame)) return;
    const auto [model, joints, morph] = primitives_.pose(*solid.shape, size);
    add_model(*model, {{to_affine(joints[0]), to_affine(joints[1])}, {morph}}, frame);
  }

  ColliderList list;
  /// Whether any that stands still has a level face that looks up, at or under height 0.
  bool has_floor = false;

 private:
  /// Keeps the host from changing the values that a number is made of.
  void freeze(Number number) {
    std::vector<Index> slots;
    scene_.formulas.find_slots(number, slots);
    if (slots.empty()) return;
    for (ValueData& value : scene_.values) {
      if (std::count(slots.begin(), slots.end(), value.slot) > 0 &&
          !std::exchange(value.frozen, true))
        freeze(value.number);
    }
  }

  WorldTransform at_start(const Placement& stated) {
    const Placement placement = moves_ ? Placement{.scale = stated.scale} : stated;
    for (const Number3& numbers :
         {placement.translate, placement.rotate.degrees, placement.scale}) {
      for (const Number number : numbers) freeze(number);
    }
    return Instant{scene_, {0, scene_.starts}}.transform(placement);
  }

  WorldMatrix matrix_of(Index node) {
    const NodeData& data = scene_.nodes[node];
    const WorldMatrix own = to_matrix(at_start(data.placement));
    return data.parent == no_parent ? own : matrix_of(static_cast<Index>(data.parent)) * own;
  }

  /// A sphere or a capsule that is not squashed is exact, and not made of triangles.
  bool add_round(Shape shape, Vec3 size, const WorldMatrix& frame) {
    const Vec3 sides{glm::length(frame.vector(x_axis * size.x)),
                     glm::length(frame.vector(y_axis * size.y)),
                     glm::length(frame.vector(z_axis * size.z))};
    const float longer = sides.y - sides.x;
    const float tolerance = 1e-3F * sides.x;
    if (!(std::abs(sides.z - sides.x) < tolerance && longer > -tolerance &&
          (shape == Shape::capsule || (shape == Shape::sphere && longer < tolerance))))
      return false;
    const WorldPoint half{glm::normalize(frame.vector(y_axis)) * (longer / 2)};
    list.add_capsule({frame.origin - half, frame.origin + half, sides.x / 2});
    return true;
  }

  void add_model(const Model& model, const ModelPose& pose, const WorldMatrix& placement) {
    const std::vector<SkinnedMesh> posed = skin(model, pose);
    for (size_t m = 0; m < posed.size(); ++m) {
      const Mesh& mesh = model.meshes[m];
      if (mesh.hidden) continue;
      list.add_mesh(posed[m].positions, mesh.indices, placement);
      for (size_t i = 0; !has_floor && !moves_ && i < mesh.indices.size(); i += 3) {
        const auto corner = [&](size_t c) {
          return placement.point(posed[m].positions[mesh.indices[i + c]]);
        };
        const WorldPoint normal = glm::cross(corner(1) - corner(0), corner(2) - corner(0));
        has_floor = normal.y > 0.95 * glm::length(normal) &&
                    std::max({corner(0).y, corner(1).y, corner(2).y}) < 1e-3;
      }
    }
  }

  Reader& reader_;
  SceneData& scene_;
  Primitives primitives_;
  bool moves_ = false;
};

}  // namespace

void Solids::read(Reader& reader, const NodeSource& source) {
  const Field whole = source.table["solid"];
  const Field model = source.table["model"];
  if (whole && !model && !source.table["shape"]) whole.fail("solid is for a shape or a model");
  if (model && model["solid"].flag(whole.flag(false)))
    add(reader, source.node, {.node = source.node, .material = reader.material(model["material"])});
}

void Solids::link(Reader& reader) {
  if (parts.empty()) return;
  MotionFinder finder(reader);
  Needs needs;
  for (Index part = 0; part < parts.size(); ++part) {
    if (!finder.moves(parts[part])) continue;
    moving.push_back(part);
    needs.nodes.push_back(parts[part].node);
  }
  if (!moving.empty())
    task = reader.add_task({index}, "the solids that move",
                           reader.outline.nodes[parts[moving[0]].node].table, std::move(needs));
}

void Solids::finish(Reader& reader) {
  if (parts.empty()) return;
  ColliderMaker fixed(reader);
  for (Index part = 0; part < parts.size(); ++part) {
    const bool moves = std::binary_search(moving.begin(), moving.end(), part);
    std::optional<ColliderMaker> own;
    ColliderMaker& maker = moves ? own.emplace(reader) : fixed;
    maker.list.surface = part + 1;
    try {
      maker.add(parts[part], moves);
    } catch (const std::invalid_argument& error) {
      reader.outline.nodes[parts[part].node].table.fail(error.what());
    }
    if (moves) bodies_.push_back({Colliders(std::move(maker.list))});
  }
  has_ground = !fixed.has_floor || reader.root["world"]["ground"];
  colliders = Colliders(std::move(fixed.list));
}

void Solids::run_tasks(Tick& tick, Index /*wave*/) const {
  for (size_t b = 0; b < moving.size(); ++b) {
    const SolidData& solid = parts[moving[b]];
    const auto [translation, rotation, size] = tick.transform(solid.placement);
    const WorldMatrix& node = tick.world.nodes[solid.node].world;
    state(tick.world).bodies[b].placement = {node.point(translation), node.rotation() * rotation};
  }
}

SolidWorld::SolidWorld(const Tick& tick)
    : colliders_(Solids::of(tick.scene).colliders, Solids::state(tick.world).bodies) {
  if (Solids::of(tick.scene).has_ground) ground_ = {{0, tick.number(tick.scene.ground), 0}, y_axis};
}

std::optional<WorldHit> SolidWorld::ray(const WorldPoint& from, Vec3 offset) const {
  return sweep({from, from, 0}, offset);
}

std::optional<WorldHit> SolidWorld::sweep(const WorldCapsule& capsule, Vec3 offset) const {
  const std::optional<WorldHit> solid = colliders_.sweep(capsule, offset);
  const std::optional<WorldHit> ground = ground_ ? cast(capsule, offset, *ground_) : std::nullopt;
  return ground && (!solid || ground->fraction < solid->fraction) ? ground : solid;
}

double SolidWorld::top_within(const WorldPoint& min, const WorldPoint& max) const {
  const double top = colliders_.top_within(min, max);
  return ground_ ? std::max(top, ground_->point.y) : top;
}

bool SolidWorld::contains(const WorldPoint& point) const {
  return colliders_.contains(point) || (ground_ && point.y < ground_->point.y);
}

template std::unique_ptr<Component> make_component<Solids>();

}  // namespace sinew::detail
