#include "sinew/scene/input.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <sstream>

#include <fmt/format.h>

#include "formats/files.hpp"
#include "runtime/suggest.hpp"
#include "runtime/text.hpp"
#include "scene/data.hpp"

namespace sinew {
namespace {

struct Line {
  double time = 0;
  std::string key;
  std::string action;
};

/// Nothing for a blank line.
std::optional<Line> parse_line(const std::string& text) {
  std::istringstream stream(lower_case(text.substr(0, text.find('#'))));
  stream.imbue(std::locale::classic());
  if ((stream >> std::ws).eof()) return std::nullopt;
  Line line;
  if (!(stream >> line.time) || std::isspace(stream.peek()) == 0 ||
      !(stream >> line.key >> line.action) || !(stream >> std::ws).eof()) {
    throw Error("expected TIME KEY down|up|press, such as \"1.5 j press\"");
  }
  if (line.time < 0 || line.time > 1e9) throw Error("the time must be from 0 to 1e9 seconds");
  const std::vector<std::string_view> actions{"down", "up", "press"};
  if (std::find(actions.begin(), actions.end(), line.action) == actions.end()) {
    throw Error(
        fmt::format("no action \"{}\"{}", line.action, detail::suggest(line.action, actions)));
  }
  return line;
}

}  // namespace

Result<Recording> Recording::load(const std::filesystem::path& file, const Scene& scene) {
  std::string place = file.string();
  try {
    std::istringstream lines(read_text(file));
    std::vector<std::string_view> keys;
    for (const KeyBinding& binding : scene.keys()) keys.push_back(binding.key);
    Recording recording;
    std::multimap<uint64_t, KeyEvent> events;
    std::set<std::string> unused;
    std::string text;
    for (size_t number = 1; std::getline(lines, text); ++number) {
      place = fmt::format("{}:{}", file.string(), number);
      const std::optional<Line> line = parse_line(text);
      if (!line) continue;
      const auto key =
          static_cast<size_t>(std::find(keys.begin(), keys.end(), line->key) - keys.begin());
      const uint64_t tick = std::max<uint64_t>(scene.data().tick_at(line->time), 1);
      if (key < keys.size()) {
        events.emplace(tick, KeyEvent{key, line->action != "up"});
        if (line->action == "press") events.emplace(tick + 1, KeyEvent{key, false});
      } else if (unused.insert(line->key).second) {
        recording.warnings_.push_back(
            one_line(fmt::format("{}: the scene has no key \"{}\"{}", place, line->key,
                                 detail::suggest(line->key, keys))));
      }
    }
    for (const auto& [tick, event] : events) {
      recording.ticks_.push_back(tick);
      recording.events_.push_back(event);
    }
    return recording;
  } catch (const Error& error) {
    return Error(one_line(place + ": " + error.what()));
  }
}

std::span<const KeyEvent> Recording::at(uint64_t tick) const {
  const auto [first, end] = std::equal_range(ticks_.begin(), ticks_.end(), tick);
  return std::span(events_).subspan(static_cast<size_t>(first - ticks_.begin()),
                                    static_cast<size_t>(end - first));
}

}  // namespace sinew
