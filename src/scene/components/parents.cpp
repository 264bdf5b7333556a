// `parent` and `surface`: what a node sits on, which may be a joint or the skin of a model.

#include "scene/components/models.hpp"

namespace sinew::detail {
namespace {

size_t read_index(const Field& field) {
  const double index = field ? field.number(0, 4e9) : 0;
  if (index != std::floor(index)) field.expected("a whole number");
  return static_cast<size_t>(index);
}

SurfacePoint read_surface_point(const Character& character, const Field& table) {
  const Field which = table["vertex"]     ? table["vertex"]
                      : table["triangle"] ? table["triangle"]
                                          : table["nearest"];
  for (const char* key : {"vertex", "triangle", "nearest"}) {
    if (!which || (table[key] && which.key() != key))
      table.fail("a surface point needs one of vertex, triangle and nearest");
  }
  const size_t mesh = read_index(table["mesh"]);
  Result<SurfacePoint> point =
      table["vertex"]     ? SurfacePoint::at_vertex(character, read_index(which), mesh)
      : table["triangle"] ? SurfacePoint::in_triangle(character, read_index(which),
                                                      plain_vector(table["weights"], Vec3{1}), mesh)
                          : SurfacePoint::nearest(character, plain_vector(which, {}));
  if (!point) which.fail(point.error().what());
  SurfacePoint found = std::move(point).value();
  if (table["up"]) found.set_up(character.skeleton, plain_vector(table["up"], y_axis));
  return found;
}

}  // namespace

/// A node on a model is at one of its actor's attachments.
struct MountData {
  Index model = 0;
  size_t attachment = 0;
};

class Parents final : public ComponentOf<Parents, MountData> {
  Names keys() const override { return {"parent", "surface", "before_constraints"}; }

  void read(Reader& reader, const NodeSource& source) override {
    const Outline::Node& outlined = reader.outline.nodes[source.node];
    const Field surface = source.table["surface"];
    const Field early = source.table["before_constraints"];
    if (surface && outlined.parent)
      outlined.parent.fail("a node cannot have both parent and surface");
    int& parent = reader.scene.nodes[source.node].parent;
    parent = outlined.holder;
    std::optional<Attachment> mount;
    std::vector<size_t> joints;
    if (surface) {
      surface.only({"of", "vertex", "triangle", "weights", "nearest", "mesh", "up"});
      const ModelData& model =
          Models::of(reader).parts[Models::named(reader, surface.required("of"))];
      parent = static_cast<int>(model.node);
      const SurfacePoint point = read_surface_point(*model.character, surface);
      mount = {.surface = point};
      joints = point.joints();
    } else if (outlined.parent) {
      const Site site = reader.site(outlined.parent);
      parent = static_cast<int>(site.node);
      if (site.joint) {
        mount = {.joint = site.joint_name};
        joints = {*site.joint};
      }
    }
    if (parent != no_parent) source.needs.nodes.push_back(static_cast<Index>(parent));
    if (!mount && early) early.fail("before_constraints is for a node on a joint or a surface");
    if (!mount) return;
    mount->before_constraints = early.flag(false);
    if (!mount->before_constraints) source.needs.joints.emplace_back(parent, std::move(joints));
    const Index model = reader.scene.nodes[parent].parts[Models::index];
    ModelData& data = Models::of(reader).parts[model];
    const Index attachment = data.attach(std::move(*mount), surface);
    data.mounts.emplace_back(source.node, attachment);
    add(reader, source.node, {model, attachment});
  }

  void place(Tick& tick, Index part, Placing& placing) const override {
    const Actor& actor = Models::state(tick.world)[parts[part].model].actor();
    const Transform frame = actor.attachment_in_model(parts[part].attachment);
    WorldTransform& local = placing.local;
    local.translation = frame.translation + frame.rotation * Vec3{local.translation};
    local.rotation = frame.rotation * local.rotation;
  }
};

template std::unique_ptr<Component> make_component<Parents>();

}  // namespace sinew::detail
