#include "sinew/runtime/character.hpp"

#include <charconv>

#include "runtime/find_clip.hpp"
#include "runtime/suggest.hpp"
#include "runtime/text.hpp"

namespace sinew {
namespace {

/// "Hips" from "mixamorig1:Hips" or "mixamorigHips".
std::string_view without_prefix(std::string_view name) {
  constexpr std::string_view mixamo = "mixamorig";
  name.remove_prefix(name.find_last_of(":|") + 1);
  if (name.starts_with(mixamo)) name.remove_prefix(mixamo.size());
  if (name.starts_with('_')) name.remove_prefix(1);
  return name;
}

}  // namespace

std::optional<size_t> detail::as_index(std::string_view digits) {
  size_t index = 0;
  const char* const end = digits.data() + digits.size();
  const auto [stop, fault] = std::from_chars(digits.data(), end, index);
  return fault == std::errc{} && stop == end ? std::optional(index) : std::nullopt;
}

Result<ClipId> detail::find_clip(const std::string& name, size_t count,
                                 std::span<const ClipInfo> clip_info, std::string_view wanted) {
  for (ClipId id = 0; id < clip_info.size(); ++id) {
    if (clip_info[id].name == wanted) return id;
  }
  if (const std::optional<size_t> index = as_index(wanted); index && *index < count)
    return static_cast<ClipId>(*index);
  for (ClipId id = 0; id < clip_info.size(); ++id) {
    if (clip_info[id].take == wanted) return id;
  }

  std::string message = name + ": no clip \"" + std::string(wanted) + "\"; there ";
  message += count == 0 ? "are none" : count == 1 ? "is" : "are";
  for (ClipId id = 0; id < clip_info.size(); ++id) {
    message += (id == 0 ? " " : ", ") + std::to_string(id) + " \"" + clip_info[id].name + '"';
  }
  return Error(message);
}

Result<ClipId> Character::clip_id(std::string_view wanted) const {
  return detail::find_clip(name, clips.size(), clip_info, wanted);
}

Result<size_t> Character::expression_id(std::string_view wanted) const {
  if (const std::optional<size_t> found = avatar.find_expression(wanted)) return *found;
  std::vector<std::string_view> names;
  names.reserve(avatar.expressions.size());
  for (const Expression& expression : avatar.expressions) names.push_back(expression.name);
  return Error("no expression \"" + std::string(wanted) + "\" in " + name +
               (names.empty() ? ", which has none" : detail::suggest(wanted, names)));
}

Result<size_t> Character::joint_id(std::string_view wanted) const {
  if (const std::optional<size_t> exact = skeleton.find(wanted)) return *exact;
  std::vector<std::string_view> names;
  for (const Joint& joint : skeleton.joints()) {
    if (names.emplace_back(without_prefix(joint.name)) == wanted) return names.size() - 1;
  }
  if (const std::optional<Role> role = find_role(wanted)) {
    if (const std::optional<size_t> joint = humanoid.joint(*role)) return *joint;
    if (!humanoid.empty())
      return Error(one_line("no joint \"" + std::string(wanted) + "\" in " + name +
                            ": no joint of its body has that role"));
  }
  for (size_t r = 0; r < role_count; ++r) {
    if (humanoid.joint(static_cast<Role>(r))) names.push_back(role_name(static_cast<Role>(r)));
  }
  return Error(one_line("no joint \"" + std::string(wanted) + "\" in " + name +
                        detail::suggest(wanted, names)));
}

}  // namespace sinew
