#include "scene/components/models.hpp"

#include "actor/actor_run.hpp"
#include "runtime/prefetch.hpp"
#include "scene/baker.hpp"
#include "scene/painter.hpp"
#include "sinew/runtime/hierarchy.hpp"
#include "sinew/runtime/sample.hpp"

namespace sinew::detail {
namespace {

/// Scenery that scrolls by this must keep pace with the feet.
template <size_t Axis>
double read_travel(const Tick& tick, Index node) {
  const std::optional<Index> part = Models::part_of(tick.scene.nodes[node]);
  return part ? Models::state(tick.world)[*part].travelled[Axis] : 0;
}

Transition or_cut(float fade, Transition usual) { return fade > 0 ? usual : Transition::cut; }

}  // namespace

void raise_clip_events(Tick& tick, const ModelSetup& model, std::span<const FiredEvent> events,
                       Happening happening) {
  constexpr uint32_t max_repeats = 16;
  for (const FiredEvent& event : events) {
    happening.event = model.events[event.index];
    for (uint32_t i = 0; i < std::min(event.count, max_repeats); ++i) tick.raise(happening);
  }
}

const Actor* Models::actor_of(const SceneData& scene, const WorldState& world, size_t node) {
  const std::optional<Index> part = part_of(scene.nodes.at(node));
  return part ? &state(world)[*part].actor : nullptr;
}

Vector<ModelState> Models::first_state() const {
  Vector<ModelState> models;
  models.reserve(parts.size());
  for (const ActorDescription& description : descriptions) models.push_back({Actor(description)});
  return models;
}

std::vector<NodeProperty> Models::properties() const {
  return {{"travel_x", "model", read_travel<0>, true}, {"travel_z", "model", read_travel<1>, true}};
}

void Models::declare(Reader& reader, Index node, const Field& table) {
  if (!table["model"] || table["crowd"]) return;
  ModelData model{read_model_setup(reader, node, table["model"])};
  for (const Field& weight : table["model"]["expressions"].entries()) {
    const Result<size_t> expression = model.character->expression_id(weight.key());
    if (!expression) weight.fail(expression.error().what());
    model.expressions.emplace_back(expression.value(), reader.numbers.number(weight, 0));
  }
  reader.scene.max_events += 2 * model.events.size();
  add(reader, node, std::move(model));
}

void Models::link(Reader& reader) {
  for (ModelData& model : parts) {
    Result<ActorDescription> made =
        ActorDescription::make(model.character, model.repertoire, std::exchange(model.options, {}));
    if (!made) reader.outline.nodes[model.node].table.fail(made.error().what());
    descriptions.push_back(std::move(made).value());
  }
}

void Models::read_actions(Reader& reader, const Field& table, Actions& out) const {
  NumberReader& numbers = reader.numbers;
  const auto model_of = [&](const Field& entry, const Names& entry_keys) {
    return named(reader, entry.only(entry_keys).required("node"));
  };
  const auto direct = [&](Index model, auto order) {
    out.deeds.emplace_back([model, order](Tick& tick, const Happening*) {
      order(tick, state(tick.world)[model].actor.animator());
    });
  };
  for (const Field& entry : table["cancel"].items()) {
    const Index model = model_of(entry, {"node", "layer", "fade"});
    const size_t layer = parts[model].read_layer(entry["layer"]);
    const Number fade = numbers.number(entry["fade"], 0.25);
    direct(model, [=](const Tick& tick, Animator& animator) {
      animator.cancel(layer, tick.real(fade), or_cut(tick.real(fade), Transition::cross_fade));
    });
  }
  for (const Field& entry : table["play"].items()) {
    const Index model = model_of(entry, {"node", "clip", "fade", "transition", "time"});
    if (parts[model].locomotion)
      entry.fail("locomotion picks this model's base; queue an action instead");
    const MoveId move = parts[model].read_move(entry.required("clip"));
    const Number fade = numbers.number(entry["fade"], 0.25);
    const Transition usual = read_transition(entry["transition"]);
    const auto time =
        entry["time"] ? std::optional(numbers.number(entry["time"], 0)) : std::nullopt;
    direct(model, [=](const Tick& tick, Animator& animator) {
      const float seconds = tick.real(fade);
      time ? animator.play_at(move, tick.real(*time), seconds, or_cut(seconds, usual))
           : animator.play(move, seconds, or_cut(seconds, usual));
    });
  }
  for (const Field& entry : table["queue"].items()) {
    const Index model = model_of(entry, {"node", "clip", "time"});
    const MoveId move = parts[model].read_move(entry.required("clip"));
    const Number time = numbers.number(entry["time"], 0);
    direct(model,
           [=](const Tick& tick, Animator& animator) { animator.queue_at(move, tick.real(time)); });
  }
}

/// Plays the model's clips, and moves its node by as much as they travel.
void Models::place(Tick& tick, Index part, Placing& placing) const {
  const ModelData& data = parts[part];
  Vector<ModelState>& all = state(tick.world);
  // Models are mostly placed in their order.
  if (part + size_t{2} < all.size()) {
    prefetch(&all[part + 2]);
    prefetch(&parts[part + 2]);
    ActorRun::prefetch_state(all[part + 1].actor);
  }
  ModelState& own = all[part];
  Animator& animator = own.actor.animator();
  for (size_t v = 0; v < data.values.size(); ++v) animator.set_value(v, tick.real(data.values[v]));
  for (const auto& [expression, weight] : data.expressions)
    own.actor.set_expression(expression, tick.real(weight));
  own.actor.set_speed(tick.real(data.speed));
  if (data.locomotion) return;
  own.actor.animate(tick.seconds);
  raise_clip_events(tick, data, animator.events(), {.node = data.node});

  const RootMotion motion = animator.root_motion();
  const Vec3 forward = data.character->forward;
  own.travelled[0] += glm::dot(motion.translation, glm::cross(y_axis, forward));
  own.travelled[1] += glm::dot(motion.translation, forward);
  if (!data.travels) return;
  WorldTransform& local = placing.local;
  own.carried += WorldPoint{local.rotation * axis_angle(y_axis, own.heading) *
                            (local.scale * motion.translation)};
  own.heading = std::remainder(own.heading + motion.turn, 2 * pi);
  local.translation += own.carried;
  local.rotation = local.rotation * axis_angle(y_axis, own.heading);
}

void Models::after_nodes(Tick& tick) const {
  for (size_t m = 0; m < parts.size(); ++m) {
    if (m + 4 < parts.size()) ActorRun::prefetch_placement(state(tick.world)[m + 4].actor);
    Actor& actor = state(tick.world)[m].actor;
    actor.place_matrix(tick.world.nodes[parts[m].node].world);
    actor.finish();
  }
}

void Models::relocate(WorldState& world, Index part, const WorldPoint& /*position*/) const {
  state(world)[part].carried = WorldPoint{0};
  state(world)[part].heading = 0;
}

void Models::show(Painter& painter) const {
  auto& local = painter.memory.kept.get<LocalPose>(index);
  painter.memory.subjects.resize(parts.size());
  for (size_t m = 0; m < parts.size(); ++m) {
    const ModelData& data = parts[m];
    const Character& character = *data.character;
    Subject& subject = painter.memory.subjects[m];
    subject.name = painter.scene.nodes[data.node].name;
    subject.character = &character;
    subject.placement = painter.matrix(data.node);
    subject.drawing.reset();
    if (!painter.shown(data.node)) continue;
    subject.drawing = painter.frame.drawings.size();
    const Actor& actor = state(painter.world)[m].actor;
    const std::array<WeightedPose, 2> ticks{
        {{actor.previous_pose(), 1 - painter.fraction}, {actor.local_pose(), painter.fraction}}};
    blend(character.skeleton, ticks, local, Flavour::fast);
    to_model(character.skeleton, local, subject.pose, Flavour::fast);
    painter.frame.add(character.model, subject.pose, subject.placement,
                      {painter.material(data.material), painter.tint(data.color)});
  }
}

void Models::bake(Baker& baker) const {
  for (size_t m = 0; m < parts.size(); ++m) {
    const ModelData& data = parts[m];
    const std::string& name = baker.scene.nodes[data.node].name;
    const bool shown = baker.world.nodes[data.node].shown;
    const int top = baker.put(name + " (model)", baker.joint_of(data.node),
                              {.scale = Vec3{shown ? 1.0F : 0.0F}});
    baker.put_instance(*data.character->model, data.material, baker.tint(data.color), shown);
    baker.put_pose(name, top, data.character->skeleton, state(baker.world)[m].actor.local_pose());
  }
}

template std::unique_ptr<Component> make_component<Models>();

}  // namespace sinew::detail
