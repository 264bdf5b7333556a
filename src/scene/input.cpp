#include "sinew/scene/input.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <sstream>

#include <fmt/format.h>

#include "formats/files.hpp"
#include "runtime/inside.hpp"
#include "runtime/suggest.hpp"
#include "runtime/text.hpp"
#include "runtime/utf8.hpp"
#include "scene/controls.hpp"
#include "scene/data.hpp"

namespace sinew {
namespace {

struct Line {
  enum class Kind { key, axis, value };
  Kind kind = Kind::key;
  double time = 0;
  std::string name;
  /// What a key does, or the text of the number.
  std::string action;
  double number = 0;
};

template <class Item>
std::span<const Item> items_at(uint64_t tick, const std::vector<uint64_t>& ticks,
                               const std::vector<Item>& items) {
  const auto [first, end] = std::equal_range(ticks.begin(), ticks.end(), tick);
  return std::span(items).subspan(static_cast<size_t>(first - ticks.begin()),
                                  static_cast<size_t>(end - first));
}

template <class Item>
void unzip(const std::multimap<uint64_t, Item>& sorted, std::vector<uint64_t>& ticks,
           std::vector<Item>& items) {
  for (const auto& [tick, item] : sorted) {
    ticks.push_back(tick);
    items.push_back(item);
  }
}

template <class Number>
Number parse_number(const Line& line, Number max) {
  std::istringstream stream(line.action);
  stream.imbue(std::locale::classic());
  Number number = 0;
  if (!(stream >> number) || !stream.eof() || !(std::abs(number) <= max))
    throw Error(fmt::format("{0} takes a number from -{1} to {1}, not \"{2}\"", line.name, max,
                            line.action));
  return number;
}

/// Returns nothing for a blank line.
std::optional<Line> parse_line(const std::string& text) {
  std::istringstream stream(text.substr(0, text.find('#')));
  stream.imbue(std::locale::classic());
  if ((stream >> std::ws).eof()) return std::nullopt;
  Line line;
  const bool timed = stream >> line.time && std::isspace(stream.peek()) != 0;
  const std::vector<std::string> words(std::istream_iterator<std::string>(stream), {});
  const bool sets = words.size() == 3 && lower_case(words[0]) == "set";
  if (!timed || (words.size() != 2 && !sets))
    throw Error(
        "expected TIME KEY down|up|press, such as \"1.5 j press\", or TIME AXIS NUMBER, or TIME "
        "set VALUE NUMBER");
  if (line.time < 0 || line.time > 1e9) throw Error("the time must be from 0 to 1e9 seconds");
  line.name = sets ? words[1] : lower_case(words[0]);
  line.action = lower_case(words.back());
  if (sets) {
    line.kind = Line::Kind::value;
    line.number = parse_number(line, 1e300);
    return line;
  }
  if (std::count(detail::axis_names().begin(), detail::axis_names().end(), line.name) > 0) {
    line.kind = Line::Kind::axis;
    line.number = parse_number(line, detail::is_movement(line.name) ? 1e6F : 1);
    return line;
  }
  const std::vector<std::string_view> actions{"down", "up", "press"};
  if (std::find(actions.begin(), actions.end(), line.action) == actions.end()) {
    if (line.action.find_first_not_of("+-.0123456789") == std::string::npos)
      throw Error(fmt::format("no axis \"{}\"{}", line.name,
                              detail::suggest(line.name, detail::axis_names())));
    throw Error(
        fmt::format("no action \"{}\"{}", line.action, detail::suggest(line.action, actions)));
  }
  return line;
}

}  // namespace

Result<Recording> Recording::load(const std::filesystem::path& file, const Scene& scene) {
  std::string place = utf8(file);
  try {
    std::istringstream lines(read_text(file));
    // What each kind of line may name. A value that cannot be set has no name here.
    constexpr std::array kinds{"key", "axis", "constant value"};
    std::array<std::vector<std::string_view>, kinds.size()> known;
    for (const KeyBinding& binding : scene.keys()) known[0].push_back(binding.key);
    known[1].assign(scene.axes().begin(), scene.axes().end());
    for (const std::string& name : scene.value_names())
      known[2].push_back(scene.value_start(known[2].size()) ? name : std::string_view{});
    Recording recording;
    std::multimap<uint64_t, KeyEvent> events;
    std::multimap<uint64_t, AxisEvent> axis_events;
    std::multimap<uint64_t, ValueEvent> value_events;
    std::set<std::string> unused;
    std::string text;
    for (size_t number = 1; std::getline(lines, text); ++number) {
      place = fmt::format("{}:{}", utf8(file), number);
      const std::optional<Line> line = parse_line(text);
      if (!line) continue;
      const std::vector<std::string_view>& names = known[static_cast<size_t>(line->kind)];
      const auto index =
          static_cast<size_t>(std::find(names.begin(), names.end(), line->name) - names.begin());
      const uint64_t tick = std::max<uint64_t>(data_of(scene).tick_at(line->time), 1);
      if (index == names.size()) {
        if (!unused.insert(line->name).second) continue;
        recording.warnings_.push_back(one_line(fmt::format(
            "{}: the scene has no {} \"{}\"{}", place, kinds[static_cast<size_t>(line->kind)],
            line->name, detail::suggest(line->name, names))));
      } else if (line->kind == Line::Kind::value) {
        value_events.emplace(tick, ValueEvent{index, line->number});
      } else if (line->kind == Line::Kind::axis) {
        axis_events.emplace(tick, AxisEvent{index, static_cast<float>(line->number)});
      } else {
        events.emplace(tick, KeyEvent{index, line->action != "up"});
        if (line->action == "press") events.emplace(tick + 1, KeyEvent{index, false});
      }
    }
    unzip(events, recording.ticks_, recording.events_);
    unzip(axis_events, recording.axis_ticks_, recording.axis_events_);
    unzip(value_events, recording.value_ticks_, recording.value_events_);
    return recording;
  } catch (const Error& error) {
    return Error(one_line(place + ": " + error.what()));
  }
}

std::span<const KeyEvent> Recording::at(uint64_t tick) const {
  return items_at(tick, ticks_, events_);
}

std::span<const AxisEvent> Recording::axes_at(uint64_t tick) const {
  return items_at(tick, axis_ticks_, axis_events_);
}

std::span<const ValueEvent> Recording::values_at(uint64_t tick) const {
  return items_at(tick, value_ticks_, value_events_);
}

}  // namespace sinew
