#include "sinew/scene/input.hpp"

#include <algorithm>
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
  double time = 0;
  std::string key;
  std::string action;
  /// Only of an axis.
  std::optional<float> value;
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

float parse_axis_value(const Line& line) {
  const float max = detail::is_movement(line.key) ? 1e6F : 1;
  std::istringstream stream(line.action);
  stream.imbue(std::locale::classic());
  float value = 0;
  if (!(stream >> value) || !stream.eof() || !(std::abs(value) <= max))
    throw Error(fmt::format("{0} takes a number from -{1} to {1}, not \"{2}\"", line.key, max,
                            line.action));
  return value;
}

/// Nothing for a blank line.
std::optional<Line> parse_line(const std::string& text) {
  std::istringstream stream(lower_case(text.substr(0, text.find('#'))));
  stream.imbue(std::locale::classic());
  if ((stream >> std::ws).eof()) return std::nullopt;
  Line line;
  if (!(stream >> line.time) || std::isspace(stream.peek()) == 0 ||
      !(stream >> line.key >> line.action) || !(stream >> std::ws).eof()) {
    throw Error("expected TIME KEY down|up|press, such as \"1.5 j press\", or TIME AXIS NUMBER");
  }
  if (line.time < 0 || line.time > 1e9) throw Error("the time must be from 0 to 1e9 seconds");
  if (std::count(detail::axis_names().begin(), detail::axis_names().end(), line.key) > 0) {
    line.value = parse_axis_value(line);
    return line;
  }
  const std::vector<std::string_view> actions{"down", "up", "press"};
  if (std::find(actions.begin(), actions.end(), line.action) == actions.end()) {
    if (line.action.find_first_not_of("+-.0123456789") == std::string::npos)
      throw Error(fmt::format("no axis \"{}\"{}", line.key,
                              detail::suggest(line.key, detail::axis_names())));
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
    std::vector<std::string_view> keys;
    for (const KeyBinding& binding : scene.keys()) keys.push_back(binding.key);
    const std::vector<std::string_view> axes(scene.axes().begin(), scene.axes().end());
    Recording recording;
    std::multimap<uint64_t, KeyEvent> events;
    std::multimap<uint64_t, AxisEvent> axis_events;
    std::set<std::string> unused;
    std::string text;
    for (size_t number = 1; std::getline(lines, text); ++number) {
      place = fmt::format("{}:{}", utf8(file), number);
      const std::optional<Line> line = parse_line(text);
      if (!line) continue;
      const std::vector<std::string_view>& names = line->value ? axes : keys;
      const auto index =
          static_cast<size_t>(std::find(names.begin(), names.end(), line->key) - names.begin());
      const uint64_t tick = std::max<uint64_t>(data_of(scene).tick_at(line->time), 1);
      if (index == names.size()) {
        if (!unused.insert(line->key).second) continue;
        recording.warnings_.push_back(one_line(
            fmt::format("{}: the scene has no {} \"{}\"{}", place, line->value ? "axis" : "key",
                        line->key, detail::suggest(line->key, names))));
      } else if (line->value) {
        axis_events.emplace(tick, AxisEvent{index, *line->value});
      } else {
        events.emplace(tick, KeyEvent{index, line->action != "up"});
        if (line->action == "press") events.emplace(tick + 1, KeyEvent{index, false});
      }
    }
    unzip(events, recording.ticks_, recording.events_);
    unzip(axis_events, recording.axis_ticks_, recording.axis_events_);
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

}  // namespace sinew
