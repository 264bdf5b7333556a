#include "sinew/runtime/warnings.hpp"

#include <map>
#include <set>
#include <string_view>

namespace sinew {
namespace {

constexpr size_t max_warning_lines = 8;

/// Warnings that say one thing.
struct WarningGroup {
  std::string_view first;
  size_t count = 0;
  std::set<std::string_view> files;
  std::set<std::string_view> texts;
};

/// A warning is "FILE: TEXT", or only a text.
std::pair<std::string_view, std::string_view> file_and_text(std::string_view warning) {
  const size_t colon = warning.find(": ");
  if (colon == std::string_view::npos) return {{}, warning};
  return {warning.substr(0, colon), warning.substr(colon + 2)};
}

std::string without_particulars(std::string_view text) {
  std::string kept;
  bool quoted = false;
  for (const char c : text) {
    quoted = quoted != (c == '"');
    if (!quoted && std::string_view("0123456789.").find(c) == std::string_view::npos) kept += c;
  }
  return kept;
}

std::vector<WarningGroup> group_warnings(std::span<const std::string> warnings, bool loosely) {
  std::vector<WarningGroup> groups;
  std::map<std::string, size_t> places;
  for (const std::string& warning : warnings) {
    const auto [file, text] = file_and_text(warning);
    const size_t place =
        places.emplace(loosely ? without_particulars(text) : std::string(text), groups.size())
            .first->second;
    WarningGroup& group =
        place < groups.size() ? groups[place] : groups.emplace_back(WarningGroup{warning});
    ++group.count;
    group.files.insert(file);
    group.texts.insert(text);
  }
  return groups;
}

std::string to_line(const WarningGroup& group) {
  const std::string files = std::to_string(group.files.size()) + " files";
  std::string line(group.first);
  if (group.texts.size() > 1)
    return line + " (and " + std::to_string(group.count - 1) + " more like it" +
           (group.files.size() > 1 ? ", in " + files : "") + ")";
  return group.files.size() > 1 ? files + ", such as " + line : line;
}

}  // namespace

std::vector<std::string> summarize_warnings(std::span<const std::string> warnings) {
  std::vector<WarningGroup> groups = group_warnings(warnings, false);
  if (groups.size() > max_warning_lines) groups = group_warnings(warnings, true);
  const size_t shown = groups.size() > max_warning_lines ? max_warning_lines - 1 : groups.size();
  std::vector<std::string> lines;
  size_t left = warnings.size();
  for (const WarningGroup& group : std::span(groups).first(shown)) {
    lines.push_back(to_line(group));
    left -= group.count;
  }
  if (left > 0)
    lines.push_back(std::to_string(left) + " more warnings; \"sinew info --json\" lists each");
  return lines;
}

}  // namespace sinew
