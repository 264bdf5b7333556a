#pragma once

#include "scene/component_of.hpp"
#include "scene/file/model_setup.hpp"
#include "sinew/locomotion/locomotion.hpp"

namespace sinew::detail {

struct ModelData : ModelSetup {
  /// Adds an attachment, and returns its index. `surface` is the table of its surface point.
  Index attach(Attachment attachment, const Field& surface = {}) {
    if (surface) tables.push_back(surface.identity());
    return append(options.attachments, std::move(attachment));
  }

  /// Other components add to these as they are read. The node does the actor's moving.
  ActorOptions options{.apply_root_motion = false, .avatar_springs = false};
  /// The tables that its constraints and surface points were read from. The copies of a repeated
  /// node have the same ones.
  std::vector<const void*> tables;
  /// The nodes that sit on it, each with its attachment.
  std::vector<std::pair<Index, Index>> mounts;
};

/// What each tick needs of a model. It is kept small, since there may be thousands.
struct ModelPlay {
  Index node = 0;
  Number speed;
  /// Its range of `Models::inputs_`: its animator's values, and then its expressions.
  Index first_input = 0;
  Index first_expression = 0;
  Index inputs_end = 0;
  Vec3 forward = z_axis;
  bool walks = false;
  bool travels = true;
  bool has_constraints = false;
};

/// What a model's animator did in this tick.
struct ModelStep {
  RootMotion motion;
  bool has_events = false;
};

/// A model's actor, which its locomotion owns if it has that.
struct Performer {
  std::variant<Actor, Locomotion> own;

  void transfer(Archive& archive) {
    std::visit([&](auto& performer) { archive(performer); }, own);
  }
};

struct ModelState {
  Actor& actor() {
    auto* const plain = std::get_if<Actor>(&performer.own);
    return plain != nullptr ? *plain : walker().actor();
  }
  const Actor& actor() const { return const_cast<ModelState*>(this)->actor(); }
  Locomotion& walker() { return std::get<Locomotion>(performer.own); }
  const Locomotion& walker() const { return std::get<Locomotion>(performer.own); }

  Performer performer;
  /// How far its clips and its ragdoll have carried the node in its parent's space, and turned it.
  WorldPoint carried{0};
  float heading = 0;
  /// The sums of its steps to its left and forward, whether or not they carry it.
  std::array<double, 2> travelled{};
  Transient<ModelStep> step;
};

/// `model`: a node that is an `Actor`.
class Models final : public ComponentOf<Models, ModelData, Vector<ModelState>> {
 public:
  /// Returns null for a node with no model.
  static const Actor* actor_of(const SceneData& scene, const WorldState& world, size_t node);
  Vector<ModelState> first_state() const;
  /// Finds the curves that expressions read, once all of those are known.
  static void find_curves(SceneData& scene);

  /// One for each part. The descriptions are there from `link` on, and like ones share their data.
  std::vector<ModelPlay> plays;
  std::vector<ActorDescription> descriptions;

 private:
  Names keys() const override { return {"model"}; }
  Names action_keys() const override { return {"cancel", "play", "queue"}; }
  std::vector<NodeProperty> properties() const override;
  void declare(Reader& reader, Index node, const Field& table) override;
  void link(Reader& reader) override;
  void read_actions(Reader& reader, const Field& table, Actions& out) const override;
  void before_nodes(Tick& tick) const override;
  void place(Tick& tick, Index part, Placing& placing) const override;
  void after_nodes(Tick& tick) const override;
  void relocate(WorldState& world, Index part, const WorldPoint& position) const override;
  void show(Painter& painter) const override;
  void bake(Baker& baker) const override;

  /// The index of a value or an expression, and the number that it follows.
  std::vector<std::pair<Index, Number>> inputs_;
};

/// Raises the scene's event for each one of a model's clips. `happening` says whose they are.
void raise_clip_events(Tick& tick, const ModelSetup& model, std::span<const FiredEvent> events,
                       Happening happening);

}  // namespace sinew::detail
