#include "scene/components/crowds.hpp"

#include <fmt/format.h>
#include "runtime/suggest.hpp"
#include "scene/baker.hpp"
#include "scene/components/cameras.hpp"
#include "scene/components/crowd_view.hpp"
#include "scene/components/models.hpp"

namespace sinew::detail {

CrowdData::Own CrowdData::own(const CrowdState& state, size_t member) const {
  const WorldPoint position = state.crowd.position(member);
  Own numbers{static_cast<double>(member), position.x, position.z};
  std::copy_n(state.constants.data() + member * values.size(), values.size(),
              &numbers[first_value]);
  return numbers;
}

WorldTransform CrowdData::placement(const Instant& instant, const CrowdState& state,
                                    size_t member) const {
  const Own numbers = own(state, member);
  return {state.crowd.position(member), axis_angle(y_axis, state.crowd.stand(member).heading),
          Vec3{instant.with(numbers).real(scale)}};
}

Vector<CrowdState> Crowds::first_state() const {
  Vector<CrowdState> crowds;
  for (const CrowdData& data : parts)
    crowds.push_back({Crowd(data.model.repertoire, data.count),
                      Vector<double>(data.count * data.values.size())});
  return crowds;
}

void Crowds::declare(Reader& reader, Index node, const Field& table) {
  if (!table["crowd"]) return;
  constexpr double max_members = 1'000'000;
  const Field own = table["crowd"].only(
      {"count", "values", "place", "heading", "half_life", "phase", "scale", "colors"});
  NumberReader& numbers = reader.numbers;
  const std::optional<double> count =
      reader.scene.constant_start(numbers.number(own.required("count"), 0));
  if (!count || !(*count >= 0 && *count <= max_members))
    own["count"].expected("a constant from 0 to the limit of 1000000");
  for (const std::string key : {"layers", "expressions", "springs"}) {
    if (const Field field = table.required("model")[key]) field.fail("a crowd has no " + key);
  }

  numbers.own_names = {"i", "x", "z"};
  std::vector<Number> values;
  for (const Field& value : own["values"].entries()) {
    if (values.size() == CrowdData::max_values) value.fail("a crowd has at most 16 values");
    values.push_back(numbers.number(value, 0));
    numbers.own_names.emplace_back(value.key());
  }
  CrowdData crowd{
      .model = read_model_setup(reader, node, table["model"]),
      .count = static_cast<Index>(*count),
      .values = std::move(values),
      .place = numbers.vector(own["place"], Vec3{0}),
      .heading = own["heading"] ? std::optional(numbers.number(own["heading"], 0)) : std::nullopt,
      .half_life = numbers.number(own["half_life"], 0.3),
      .phase = numbers.number(own["phase"], 0),
      .scale = numbers.positive(own["scale"], 1)};
  const std::vector<Material>& materials = crowd.model.character->model->materials;
  Names names;
  for (const Material& material : materials) names.push_back(material.name);
  for (const Field& color : own["colors"].entries()) {
    const auto found = std::find(names.begin(), names.end(), color.key());
    if (found == names.end())
      color.fail(fmt::format("the model has no material \"{}\"{}", color.key(),
                             suggest(color.key(), names)));
    crowd.colors.emplace_back(found - names.begin(), numbers.color(color, Vec3{1}));
  }
  numbers.own_names.clear();
  for (Index m = 0; m < crowd.count && !crowd.model.events.empty(); ++m)
    reader.scene.member_names[node].push_back(
        fmt::format("{}/{}", reader.scene.nodes[node].name, m));
  reader.scene.max_events += crowd.count * crowd.model.events.size();
  add(reader, node, std::move(crowd));
}

void Crowds::late_step(Tick& tick) const {
  for (size_t c = 0; c < parts.size(); ++c) {
    const ModelSetup& model = parts[c].model;
    CrowdState& own = state(tick.world)[c];
    if (tick.is_first()) {
      gather(tick, parts[c], own);
      continue;
    }
    steer(tick, parts[c], own);
    for (Index m = 0; m < parts[c].count && !model.events.empty(); ++m) {
      if (own.crowd.events(m).empty()) continue;
      const WorldPoint point = tick.world.nodes[model.node].world.point(own.crowd.position(m));
      raise_clip_events(tick, model, own.crowd.events(m),
                        {.node = model.node, .point = point, .member = m});
    }
  }
}

/// Gives each member its constants, its place and its phase.
void Crowds::gather(const Tick& tick, const CrowdData& data, CrowdState& own) {
  for (Index m = 0; m < data.count; ++m) {
    CrowdData::Own numbers{static_cast<double>(m)};
    const Instant member = tick.with(numbers);
    for (size_t v = 0; v < data.values.size(); ++v)
      own.constants[m * data.values.size() + v] = numbers[CrowdData::first_value + v] =
          member.number(data.values[v]);
    const WorldPoint position = member.point(data.place);
    numbers[1] = position.x;
    numbers[2] = position.z;
    const double degrees = std::remainder(member.number(data.heading.value_or(zero)), 360);
    own.crowd.place_at(m, position, radians(static_cast<float>(degrees)));
    for (size_t v = 0; v < data.model.values.size(); ++v)
      own.crowd.set_value(m, v, member.real(data.model.values[v]));
    own.crowd.start(m, member.real(data.phase));
  }
}

void Crowds::steer(const Tick& tick, const CrowdData& data, CrowdState& own) {
  const std::optional<Index> camera = Cameras::state(tick.world).node;
  const WorldPoint eye =
      camera
          ? tick.world.nodes[data.model.node].world.to_local(tick.world.nodes[*camera].world.origin)
          : WorldPoint{0};
  const auto direct = [&](size_t m, float seconds) {
    const CrowdData::Own numbers = data.own(own, m);
    const Instant member = tick.with(numbers);
    for (size_t v = 0; v < data.model.values.size(); ++v)
      own.crowd.set_value(m, v, member.real(data.model.values[v]));
    const float scale = member.real(data.scale);
    // One update fewer for every twelve of its own lengths from the camera.
    const float far = camera ? glm::length(Vec3{own.crowd.position(m) - eye}) /
                                   (12 * data.model.character->size * std::abs(scale))
                             : 0;
    const double off =
        data.heading
            ? std::remainder(member.number(*data.heading) - own.crowd.stand(m).heading / radians(1),
                             360)
            : 0;
    return Crowd::Order{
        member.real(data.model.speed), data.model.travels ? scale : 0,
        damp(0.0F, radians(static_cast<float>(off)), member.real(data.half_life), seconds),
        far < 5 ? 1 + static_cast<uint32_t>(far) : 6};
  };
  own.crowd.advance(tick.seconds, std::cref(direct), tick.parallel_for);
}

Bounds Crowds::bounds(const Painter& painter) const {
  Bounds all;
  for (size_t c = 0; c < parts.size(); ++c) {
    const ModelSetup& model = parts[c].model;
    for (size_t m = 0; m < parts[c].count; ++m) {
      const Vec3 position = state(painter.world)[c].crowd.stand(m).position;
      for (const Vec3 corner : {Vec3{-0.4F, 0, -0.4F}, Vec3{0.4F, 0.8F, 0.4F}})
        all.add(painter.matrix(model.node).point(position + corner * model.character->size));
    }
  }
  return all;
}

void Crowds::show_in_view(Painter& painter) const {
  auto& views = painter.memory.kept.get<std::vector<CrowdView>>(index);
  for (size_t c = 0; c < parts.size(); ++c) {
    if (c == views.size()) views.emplace_back(parts[c]);
    if (painter.shown(parts[c].model.node))
      views[c].add(painter, parts[c], state(painter.world)[c]);
  }
}

void Crowds::bake(Baker& baker) const {
  auto& rigs = baker.kept.get<std::vector<CrowdRig>>(index);
  LocalPose pose;
  for (size_t c = 0; c < parts.size(); ++c) {
    const CrowdData& data = parts[c];
    const ModelSetup& model = data.model;
    const CrowdState& own = state(baker.world)[c];
    const std::string& name = baker.scene.nodes[model.node].name;
    if (data.count > 200)
      throw Error(fmt::format("{}: {} has {} members, over the limit of 200 that can be baked",
                              baker.scene.name, name, data.count));
    if (c == rigs.size()) rigs.emplace_back(model.repertoire, *model.character->model);
    const bool shown = baker.world.nodes[model.node].shown;
    for (size_t m = 0; m < data.count; ++m) {
      const CrowdData::Own numbers = data.own(own, m);
      Transform placement = in_floats(data.placement(baker, own, m));
      if (!shown) placement.scale = Vec3{0};
      const std::string member = fmt::format("{}/{}", name, m);
      const int top = baker.put(member, baker.joint_of(model.node), placement);
      baker.put_instance(*model.character->model, model.material,
                         baker.with(numbers).tint(model.color), shown);
      own.crowd.local_pose(rigs[c], m, pose);
      baker.put_pose(member, top, rigs[c].skeleton, pose);
    }
  }
}

template std::unique_ptr<Component> make_component<Crowds>();

}  // namespace sinew::detail
