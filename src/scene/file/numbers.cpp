#include "scene/file/numbers.hpp"

#include <charconv>

#include <fmt/format.h>

#include "runtime/suggest.hpp"
#include "scene/controls.hpp"
#include "scene/file/expression.hpp"

namespace sinew::detail {
namespace {

Ease read_ease(const Field& field, Ease fallback) {
  return field
             ? static_cast<Ease>(field.choice({"step", "linear", "smooth", "in", "out", "spline"}))
             : fallback;
}

/// `{ keys = [[time, value], [time, value, ease], …], ease = …, loop = … }`
template <class Read>
auto read_keys(const Field& table, const Read& read) {
  table.only({"keys", "ease", "loop"});
  const Ease usual = read_ease(table["ease"], Ease::linear);
  Keys<decltype(read(table))> out{.loop = table["loop"].flag(false)};
  const Field list = table.required("keys");
  for (const Field& key : list.items()) {
    const std::vector<Field> parts = key.items();
    if (parts.size() < 2 || parts.size() > 3)
      key.expected("a list of [time, value] or [time, value, ease]");
    const double time = parts[0].number();
    if (!out.keys.empty() && time < out.keys.back().time) {
      key.fail(fmt::format("keys must be in order of time, but {} comes after {}", time,
                           out.keys.back().time));
    }
    out.keys.push_back(
        {time, read(parts[1]), read_ease(parts.size() == 3 ? parts[2] : Field{}, usual)});
  }
  if (out.keys.empty()) list.expected("at least one [time, value]");
  return out;
}

Vec3 parse_hex_color(const Field& field) {
  const std::string text = field.text();
  const size_t digits = text.size() - 1;
  uint32_t bits = 0;
  const char* const end = text.data() + text.size();
  if ((digits != 3 && digits != 6) || std::from_chars(text.data() + 1, end, bits, 16).ptr != end)
    field.expected("a colour such as \"#ff8000\"");
  const uint32_t levels = digits == 3 ? 16 : 256;
  return Vec3(bits / levels / levels, bits / levels % levels, bits % levels) /
         static_cast<float>(levels - 1);
}

}  // namespace

Number NumberReader::number(const Field& field, double fallback) {
  if (!field) return scene_.formulas.constant(fallback);
  if (field.is_number()) return scene_.formulas.constant(field.number());
  if (field.is_text()) return expression(field.text(), field);
  if (!field.is_table()) field.expected("a number, an expression in quotes or { keys = … }");
  return scene_.formulas.keyframes(
      read_keys(field, [&](const Field& value) { return number(value, 0); }));
}

Number NumberReader::positive(const Field& field, double fallback) {
  const Number read = number(field, fallback);
  if (const std::optional<double> start = scene_.constant_start(read); start && !(*start > 0))
    field.fail(fmt::format("{} must be more than 0, not {}", field.key(), *start));
  return read;
}

Number NumberReader::expression(std::string_view text, const Field& field) {
  try {
    const Number number = parse_expression(text, scene_.formulas,
                                           [&](std::string_view name) { return look_up(name); });
    if (scene_.formulas.is_constant(number) && !std::isfinite(scene_.formulas.compute(number, {})))
      throw Error("it has no finite value");
    if (scene_.formulas.is_constant(number)) return number;
    // The copies of a repeated node share their expressions' places.
    const auto [source, is_new] = sources_.try_emplace({field.identity(), std::string(text)});
    if (is_new)
      source->second =
          scene_.formulas.add_source(fmt::format("{}: \"{:.80}\"", field.place(), text));
    scene_.formulas.set_source(number, source->second);
    return number;
  } catch (const Error& error) {
    field.fail(fmt::format("in \"{:.80}\": {}", text, error.what()));
  }
}

Number3 NumberReader::constants(Vec3 values) {
  return {scene_.formulas.constant(values.x), scene_.formulas.constant(values.y),
          scene_.formulas.constant(values.z)};
}

Number3 NumberReader::times(const Number3& vector, Vec3 factors) {
  Number3 product = vector;
  for (int c = 0; c < 3; ++c) {
    if (factors[c] != 1)
      product[c] = scene_.formulas.call(*find_function("*"),
                                        {vector[c], scene_.formulas.constant(factors[c])});
  }
  return product;
}

Number3 NumberReader::listed(const Field& field, size_t count, std::string_view what) {
  const std::vector<Field> items = field.items();
  if (items.size() != count) field.expected(what);
  Number3 numbers{};
  for (size_t c = 0; c < count; ++c) numbers[c] = number(items[c], 0);
  return numbers;
}

Number3 NumberReader::animated(const Field& field, const ReadVector& read) {
  if (!field.is_table()) return read(field);
  const Keys<Number3> whole = read_keys(field, read);
  Number3 numbers{};
  for (size_t c = 0; c < 3; ++c) {
    Keys<Number> component{.loop = whole.loop};
    for (const auto& [time, value, ease] : whole.keys)
      component.keys.push_back({time, value[c], ease});
    numbers[c] = scene_.formulas.keyframes(std::move(component));
  }
  return numbers;
}

std::array<Number, 2> NumberReader::pair(const Field& field, Vec2 fallback) {
  const Number3 numbers =
      field ? animated(field,
                       [&](const Field& value) { return listed(value, 2, "a list of 2 numbers"); })
            : constants({fallback, 0});
  return {numbers[0], numbers[1]};
}

Number3 NumberReader::vector(const Field& field, Vec3 fallback) {
  if (!field) return constants(fallback);
  return animated(field,
                  [&](const Field& value) { return listed(value, 3, "a list of 3 numbers"); });
}

Number3 NumberReader::size(const Field& field, Vec3 fallback) {
  if (!field) return constants(fallback);
  return animated(field, [&](const Field& value) {
    if (value.is_list()) return listed(value, 3, "a number or a list of 3");
    const Number factor = number(value, 1);
    return times({factor, factor, factor}, fallback);
  });
}

Number3 NumberReader::color(const Field& field, Vec3 fallback) {
  if (!field) return constants(fallback);
  return animated(field, [&](const Field& value) {
    return value.is_text() && value.text().starts_with('#') ? constants(parse_hex_color(value))
                                                            : size(value, Vec3{1});
  });
}

Rotation NumberReader::rotation(const Field& field) {
  if (!field) return {};
  const auto degrees = [&](const Field& value) {
    return listed(value, 3, "a list of 3 angles in degrees");
  };
  return field.is_table() ? scene_.formulas.keyframes(read_keys(field, degrees))
                          : Rotation{degrees(field)};
}

Number NumberReader::look_up(std::string_view name) {
  if (const auto own = std::find(own_names.begin(), own_names.end(), name); own != own_names.end())
    return scene_.formulas.own(static_cast<uint32_t>(own - own_names.begin()));
  if (name == "t") return scene_.formulas.time();
  if (name == "pi") return scene_.formulas.constant(std::numbers::pi);
  if (const size_t dot = name.rfind('.'); dot != std::string_view::npos)
    return reading(name.substr(0, dot), name.substr(dot + 1));
  for (const Scope* scope = scope_; scope != nullptr; scope = scope->outer) {
    if (name == "i" && scope->copy) return scene_.formulas.constant(*scope->copy);
    if (const auto found = scope->values.find(name); found != scope->values.end())
      return scene_.formulas.slot(found->second);
  }
  if (name == "dt") return scene_.formulas.constant(1 / scene_.tick_rate);
  if (std::count(axis_names().begin(), axis_names().end(), name) > 0) return axis(name);
  for (int n = node_ && name == "age" ? static_cast<int>(*node_) : no_parent; n != no_parent;
       n = outline_.nodes[n].holder) {
    if (outline_.nodes[n].table["spawn"]) return reading(static_cast<Index>(n), name);
  }
  Names known{"t", "dt", "pi"};
  known.insert(known.end(), own_names.begin(), own_names.end());
  for (const Scope* scope = scope_; scope != nullptr; scope = scope->outer) {
    for (const auto& value : scope->values) known.push_back(value.first);
  }
  if (name.find('_') != std::string_view::npos)
    known.insert(known.end(), axis_names().begin(), axis_names().end());
  throw Error(fmt::format("no value \"{}\"{}", name, suggest(name, known)));
}

Number NumberReader::axis(std::string_view name) {
  std::vector<std::string>& names = scene_.axis_names;
  const auto index =
      static_cast<size_t>(std::find(names.begin(), names.end(), name) - names.begin());
  if (index == names.size()) {
    names.emplace_back(name);
    scene_.axis_slots.push_back(scene_.slot_count++);
  }
  return scene_.formulas.slot(scene_.axis_slots[index]);
}

Number NumberReader::reading(std::string_view node_name, std::string_view property) {
  // A slash would divide, so "hero.head.y" is about the node "hero/head".
  std::string name(node_name);
  std::replace(name.begin(), name.end(), '.', '/');
  const std::optional<Index> node = outline_.find_node(name, *scope_);
  if (!node)
    throw Error(fmt::format("no node \"{}\"{}", name, suggest(name, outline_.node_names(*scope_))));

  return reading(*node, property);
}

Number NumberReader::reading(Index node, std::string_view name) {
  if (const auto known = reading_slots_.find({node, name}); known != reading_slots_.end())
    return scene_.formulas.slot(known->second);
  const auto add = [&](const NodeProperty& property) {
    scene_.readings.push_back({scene_.slot_count, node, property});
    reading_slots_[{node, property.name}] = scene_.slot_count;
    return scene_.formulas.slot(scene_.slot_count++);
  };
  Names names;
  for (const auto& component : scene_.components) {
    for (const NodeProperty& property : component->properties()) {
      names.push_back(property.name);
      if (property.name != name) continue;
      if (!property.needs.empty() && !outline_.nodes[node].table[property.needs])
        throw Error(fmt::format(R"("{}" has no {}, and so no "{}")", outline_.nodes[node].name,
                                property.needs, name));
      return add(property);
    }
  }
  for (const Field& move : outline_.nodes[node].table["model"]["moves"].entries()) {
    for (const char* kind : {"curves", "windows"}) {
      for (const Field& curve : move[kind].entries()) {
        names.push_back(curve.key());
        if (curve.key() == name && !outline_.nodes[node].table["crowd"])
          return add({curve.key(), "model", nullptr, true});
      }
    }
  }
  throw Error(fmt::format("a node has no \"{}\"{}", name, suggest(name, names)));
}

}  // namespace sinew::detail
