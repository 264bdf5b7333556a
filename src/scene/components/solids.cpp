#include "scene/components/solids.hpp"

#include <fmt/format.h>

#include "physics/casts.hpp"
#include "scene/components/models.hpp"
#include "sinew/runtime/hierarchy.hpp"
#include "sinew/runtime/skinning.hpp"

namespace sinew::detail {
namespace {

/// Turns a scene's solid shapes and models into colliders.
class ColliderMaker {
 public:
  explicit ColliderMaker(Reader& reader) : reader_(reader), scene_(reader.scene) {}

  void add(const SolidData& solid) {
    solid_ = solid.node;
    const WorldMatrix node = matrix_of(solid.node);
    if (!solid.shape) {
      const Character& character =
          *Models::of(reader_).parts[*Models::part_of(scene_.nodes[solid.node])].character;
      return add_model(*character.model,
                       to_model(character.skeleton, character.skeleton.rest_pose()), node);
    }
    const auto [translation, rotation, size] = at_start(solid.placement, solid.node);
    const WorldMatrix frame = node * to_matrix(WorldTransform{translation, rotation});
    if (add_round(*solid.shape, size, frame)) return;
    const auto [model, joints, morph] = primitives_.pose(*solid.shape, size);
    add_model(*model, {{to_affine(joints[0]), to_affine(joints[1])}, {morph}}, frame);
  }

  ColliderList list;
  /// Whether any has a level face that looks up, at or under height 0.
  bool has_floor = false;

 private:
  [[noreturn]] void refuse(Index mover, std::string_view how) const {
    reader_.outline.nodes[solid_].table.fail(
        fmt::format("\"{}\" is solid, so it must stand still, but {} {}", scene_.nodes[solid_].name,
                    mover == solid_ ? "it" : '"' + scene_.nodes[mover].name + '"', how));
  }

  /// Keeps actions and the host from changing the values that a number is made of.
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

  WorldTransform at_start(const Placement& placement, Index node) {
    for (const Number3& numbers :
         {placement.translate, placement.rotate.degrees, placement.scale}) {
      for (const Number number : numbers) {
        if (placement.rotate.keys || !scene_.constant_start(number))
          refuse(node, "is placed by numbers that change with the time, the seed or the input");
        freeze(number);
      }
    }
    return Instant{scene_, {0, scene_.starts}}.transform(placement);
  }

  WorldMatrix matrix_of(Index node) {
    const Field& table = reader_.outline.nodes[node].table;
    for (const char* key : {"body", "crowd", "fly", "follow", "locomotion", "look_at", "orbit",
                            "rod", "spawn", "spring", "surface", "third_person"}) {
      if (table[key]) refuse(node, fmt::format("has {}", key));
    }
    if (table["model"]["play"]) refuse(node, "plays a clip");
    const NodeData& data = scene_.nodes[node];
    if (data.part(ComponentTable::index_of<class Parents>())) refuse(node, "is on a joint");
    const WorldMatrix own = to_matrix(at_start(data.placement, node));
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
      for (size_t i = 0; !has_floor && i < mesh.indices.size(); i += 3) {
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
  Index solid_ = 0;
};

}  // namespace

void Solids::read(Reader& reader, const NodeSource& source) {
  const Field whole = source.table["solid"];
  const Field model = source.table["model"];
  if (whole && !model && !source.table["shape"]) whole.fail("solid is for a shape or a model");
  if (model && model["solid"].flag(whole.flag(false))) add(reader, source.node, {source.node});
}

void Solids::finish(Reader& reader) {
  if (parts.empty()) return;
  ColliderMaker maker(reader);
  for (const SolidData& solid : parts) {
    try {
      maker.add(solid);
    } catch (const std::invalid_argument& error) {
      reader.outline.nodes[solid.node].table.fail(error.what());
    }
  }
  has_ground = !maker.has_floor || reader.root["world"]["ground"];
  colliders = Colliders(std::move(maker.list));
}

SolidWorld::SolidWorld(const Instant& instant) : colliders_(Solids::of(instant.scene).colliders) {
  if (Solids::of(instant.scene).has_ground)
    ground_ = {{0, instant.number(instant.scene.ground), 0}, y_axis};
}

std::optional<WorldHit> SolidWorld::ray(const WorldPoint& from, Vec3 offset) const {
  return sweep({from, from, 0}, offset);
}

std::optional<WorldHit> SolidWorld::sweep(const WorldCapsule& capsule, Vec3 offset) const {
  const std::optional<WorldHit> solid = colliders_.sweep(capsule, offset);
  const std::optional<WorldHit> ground = ground_ ? cast(capsule, offset, *ground_) : std::nullopt;
  return ground && (!solid || ground->fraction < solid->fraction) ? ground : solid;
}

bool SolidWorld::contains(const WorldPoint& point) const {
  return colliders_.contains(point) || (ground_ && point.y < ground_->point.y);
}

template std::unique_ptr<Component> make_component<Solids>();

}  // namespace sinew::detail
