#include "scene/components/models.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "actor/actor_group.hpp"
#include "actor/stages.hpp"
#include "motion/travel.hpp"
#include "runtime/inside.hpp"
#include "runtime/runs.hpp"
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

/// Returns a text that is the same for models whose descriptions would be.
std::string likeness_of(const ModelData& model) {
  std::string text =
      fmt::format("{} {} {}", fmt::ptr(model.character.get()), fmt::ptr(&data_of(model.repertoire)),
                  fmt::join(model.tables, " "));
  for (const Attachment& attachment : model.options.attachments)
    text += fmt::format("\n{} {} {}:{}", attachment.before_constraints, attachment.exact,
                        attachment.joint.size(), attachment.joint);
  return text;
}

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
  return part ? &state(world)[*part].actor() : nullptr;
}

void Models::find_curves(SceneData& scene) {
  for (auto& [slot, node, property, curve] : scene.readings) {
    if (property.read != nullptr) continue;
    const Repertoire& repertoire = of(scene).parts[part_of(scene.nodes[node]).value()].repertoire;
    // The name is the file's, which does not outlast the loading.
    curve = repertoire.curve_id(std::exchange(property.name, {})).value();
  }
}

Vector<ModelState> Models::first_state() const {
  Vector<ModelState> models;
  models.reserve(parts.size());
  for (size_t m = 0; m < parts.size(); ++m) {
    if (m > 0 && &data_of(descriptions[m - 1]) == &data_of(descriptions[m])) {
      models.push_back(models.back());
    } else if (const std::optional<LocomotionDescription>& walking = parts[m].locomotion) {
      models.push_back({{Locomotion(*walking)}});
    } else {
      models.push_back({{Actor(descriptions[m])}});
    }
  }
  return models;
}

std::vector<NodeProperty> Models::properties() const {
  return {{"travel_x", "model", read_travel<0>, true}, {"travel_z", "model", read_travel<1>, true}};
}

void Models::declare(Reader& reader, Index node, const Field& table) {
  if (!table["model"] || table["crowd"]) return;
  ModelData model{read_model_setup(reader, node, table["model"])};
  ModelPlay play{.node = node,
                 .speed = model.speed,
                 .first_input = static_cast<Index>(inputs_.size()),
                 .forward = model.character->forward,
                 .walks = model.locomotion.has_value(),
                 .travels = model.travels};
  for (Index v = 0; v < model.values.size(); ++v) inputs_.emplace_back(v, model.values[v]);
  play.first_expression = static_cast<Index>(inputs_.size());
  for (const Field& weight : table["model"]["expressions"].entries()) {
    const Result<size_t> expression = model.character->expression_id(weight.key());
    if (!expression) weight.fail(expression.error().what());
    inputs_.emplace_back(expression.value(), reader.numbers.number(weight, 0));
  }
  play.inputs_end = static_cast<Index>(inputs_.size());
  plays.push_back(play);
  reader.scene.max_events += 2 * model.events.size();
  add(reader, node, std::move(model));
}

void Models::link(Reader& reader) {
  std::map<std::string, size_t> firsts;
  for (size_t m = 0; m < parts.size(); ++m) {
    ModelData& model = parts[m];
    const size_t first = firsts.try_emplace(likeness_of(model), m).first->second;
    plays[m].has_constraints = !model.options.constraints.empty();
    ActorOptions options = std::exchange(model.options, {});
    const auto checked = [&](auto made) {
      if (!made) reader.outline.nodes[model.node].table.fail(made.error().what());
      return std::move(made).value();
    };
    if (model.locomotion) {
      options.animator = std::move(model.animator);
      model.locomotion =
          first < m ? parts[first].locomotion.value() : checked(model.locomotion->with(options));
      descriptions.push_back(model.locomotion->actor());
    } else {
      descriptions.push_back(
          first < m ? descriptions[first]
                    : checked(ActorDescription::make(model.character, model.repertoire, options)));
    }
  }
}

void Models::read_actions(Reader& reader, const Field& table, Actions& out) const {
  NumberReader& numbers = reader.numbers;
  const auto model_of = [&](const Field& entry, const Names& entry_keys) {
    return named(reader, entry.only(entry_keys).required("node"));
  };
  const auto direct = [&](Index model, auto order) {
    out.deeds.emplace_back([model, order](Tick& tick, const Happening*) {
      order(tick, state(tick.world)[model].actor().animator());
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

/// Plays each model's clips, which depend on no node. Locomotion plays its own.
void Models::before_nodes(Tick& tick) const {
  Vector<ModelState>& all = state(tick.world);
  for_each_run(
      tick.parallel_for, all.size(), run_length_for(tick.parallel_for, all.size()),
      [&](size_t begin, size_t end) {
        Grouper grouper({.animated_frames = true});
        for (size_t m = begin; m < end; ++m) {
          if (m + 4 < end) prefetch_state(state_of(all[m + 4].actor()));
          if (m + 2 < end) prefetch_lists(state_of(all[m + 2].actor()));
          const ModelPlay& play = plays[m];
          ActorState& actor = state_of(all[m].actor());
          for (Index i = play.first_input; i < play.inputs_end; ++i) {
            const auto [input, number] = inputs_[i];
            i < play.first_expression ? actor.animator.set_value(input, tick.real(number))
                                      : all[m].actor().set_expression(input, tick.real(number));
          }
          actor.speed = tick.real(play.speed);
          if (play.walks) continue;
          animate(actor, tick.seconds);
          all[m].step.value = {actor.animator.root_motion(), !actor.animator.events().empty()};
          // With constraints, its attachments are found as those are solved.
          const ActorData& data = actor.data();
          if (!actor.pose.is_held() &&
              (!data.early_joints.empty() || (!data.late_joints.empty() && !play.has_constraints)))
            grouper.add({&actor}, {});
        }
        grouper.flush();
      });
}

/// Moves the node by as much as its clips have travelled.
void Models::place(Tick& tick, Index part, Placing& placing) const {
  const ModelPlay& play = plays[part];
  if (play.walks) return;
  ModelState& own = state(tick.world)[part];
  const auto& [motion, has_events] = own.step.value;
  if (has_events)
    raise_clip_events(tick, parts[part], own.actor().animator().events(), {.node = play.node});
  own.travelled[0] += glm::dot(motion.translation, glm::cross(y_axis, play.forward));
  own.travelled[1] += glm::dot(motion.translation, play.forward);
  WorldTransform& local = placing.local;
  if (play.travels)
    own.carried += WorldPoint{local.rotation *
                              travel(own.heading, {local.scale * motion.translation, motion.turn})};
  local.translation += own.carried;
  if (own.heading != 0) local.rotation = local.rotation * axis_angle(y_axis, own.heading);
}

void Models::after_nodes(Tick& tick) const {
  Vector<ModelState>& all = state(tick.world);
  for (size_t m = 0; m < all.size(); ++m) {
    if (m + 8 < all.size()) prefetch(&state_of(all[m + 8].actor()).placement);
    all[m].actor().place_matrix(tick.world.nodes[plays[m].node].world);
    // A scene's hit volumes are its own, so the actor has none to sweep.
    finish_placement(state_of(all[m].actor()));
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
    const Actor& actor = state(painter.world)[m].actor();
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
    baker.put_pose(name, top, data.character->skeleton, state(baker.world)[m].actor().local_pose());
  }
}

template std::unique_ptr<Component> make_component<Models>();

}  // namespace sinew::detail
