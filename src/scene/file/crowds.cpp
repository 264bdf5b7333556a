// A node whose model is a crowd.

#include <fmt/core.h>

#include "runtime/suggest.hpp"
#include "scene/file/node_reader.hpp"

namespace sinew::detail {

CrowdData read_crowd(Reader& reader, Index node, const Field& table) {
  constexpr double most_members = 1'000'000;
  const Field own = table["crowd"].only(
      {"count", "values", "place", "heading", "half_life", "phase", "scale", "colors"});
  NumberReader& numbers = reader.numbers;
  const std::optional<double> count =
      reader.scene.constant_start(numbers.number(own.required("count"), 0));
  if (!count || !(*count >= 0 && *count <= most_members))
    own["count"].expected("a constant from 0 to the limit of 1000000");
  for (const std::string key : {"layers", "expressions", "springs"}) {
    if (const Field field = table.required("model")[key]) field.fail("a crowd has no " + key);
  }

  numbers.own_names = {"i", "x", "z"};
  std::vector<Number> values;
  for (const Field& value : own["values"].entries()) {
    if (values.size() == CrowdData::most_values) value.fail("a crowd has at most 16 values");
    values.push_back(numbers.number(value, 0));
    numbers.own_names.emplace_back(value.key());
  }
  CrowdData crowd{
      .model = read_model(reader, node, table["model"]),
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
  return crowd;
}

}  // namespace sinew::detail
