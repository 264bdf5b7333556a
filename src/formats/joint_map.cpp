// The text form of a map of joints.

#include <algorithm>
#include <filesystem>

#include <fmt/format.h>

#include "formats/text_lines.hpp"
#include "runtime/text.hpp"
#include "runtime/utf8.hpp"
#include "sinew/formats/load.hpp"
#include "sinew/formats/save.hpp"

namespace sinew {
namespace {

/// Whether a name would be read back as it is.
bool can_be_written(const std::string& name) {
  return !name.empty() && name == trimmed(one_line(name)) && name.find('=') == std::string::npos &&
         (' ' + name).find(" #") == std::string::npos;
}

std::string write_pairs(const Binding& binding) {
  std::string text = fmt::format("# {}: {}\n", one_line(binding.file), binding.method);
  for (const auto& [from, to] : binding.pairs)
    text += fmt::format("{}{} = {}\n", can_be_written(from) && can_be_written(to) ? "" : "# ",
                        one_line(from), one_line(to));
  if (!binding.left_out.empty()) text += "\n# These drive nothing.\n";
  for (const std::string& name : binding.left_out)
    text += fmt::format("{}{} =\n", can_be_written(name) ? "" : "# ", one_line(name));
  if (!binding.at_rest.empty()) text += "\n# Nothing drives these joints of the character:\n";
  for (const std::string& name : binding.at_rest) text += fmt::format("#   {}\n", one_line(name));
  return text;
}

}  // namespace

Result<std::vector<JointPair>> read_joint_map(const std::filesystem::path& file) try {
  std::vector<JointPair> map;
  std::string section;
  for (TextLines lines(file); lines.next();) {
    const std::string whole = trimmed(lines.rest(0));
    const std::string line =
        trimmed(whole.substr(0, std::min(whole.find(" #"), whole.find("\t#"))));
    const size_t equals = line.find('=');
    // A file's name may have a # in it.
    const std::string& heading = whole.ends_with(']') ? whole : line;
    if (heading.starts_with('[') && heading.ends_with(']') &&
        heading.find(" = ") == std::string::npos) {
      section = trimmed(heading.substr(1, heading.size() - 2));
      continue;
    }
    if (equals == std::string_view::npos || equals == 0)
      lines.fail("expected CLIP_JOINT = CHARACTER_JOINT, or [FILE]");
    map.push_back({trimmed(line.substr(0, equals)), trimmed(line.substr(equals + 1)),
                   utf8(file) + ':' + std::to_string(lines.line()), section});
  }
  return map;
} catch (const Error& error) {
  return error;
}

std::string to_joint_map(std::span<const Binding> bindings) {
  std::string text =
      "# Each line is a joint of the clips, and the joint of the character that it drives.\n\n";
  const auto like_first = [&](const Binding& b) {
    return b.pairs == bindings[0].pairs && b.left_out == bindings[0].left_out;
  };
  if (bindings.empty()) return text;
  if (std::all_of(bindings.begin(), bindings.end(), like_first))
    return text + write_pairs(bindings[0]);
  for (const Binding& binding : bindings) {
    const auto name_of = [](const Binding& b) { return utf8(to_path(b.file).filename()); };
    const auto namesakes = std::count_if(bindings.begin(), bindings.end(), [&](const Binding& b) {
      return name_of(b) == name_of(binding);
    });
    text += fmt::format("[{}]\n{}\n", one_line(namesakes > 1 ? binding.file : name_of(binding)),
                        write_pairs(binding));
  }
  return text;
}

}  // namespace sinew
