#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "runtime/suggest.hpp"
#include "runtime/text.hpp"
#include "sinew/result.hpp"

/// Searches lists of things that have a `name`.
namespace sinew::detail {

template <class Named>
std::optional<size_t> find_named(const std::vector<Named>& list, std::string_view name) {
  const auto found =
      std::find_if(list.begin(), list.end(), [&](const Named& item) { return item.name == name; });
  if (found == list.end()) return std::nullopt;
  return static_cast<size_t>(found - list.begin());
}

/// The error says that `owner` has no such `what`, and suggests the nearest name.
template <class Named>
Result<size_t> index_of(const std::vector<Named>& list, std::string_view name,
                        const std::string& what, const std::string& owner) {
  if (const std::optional<size_t> index = find_named(list, name)) return *index;
  std::vector<std::string_view> names;
  names.reserve(list.size());
  for (const Named& item : list) names.push_back(item.name);
  return Error(
      one_line("no " + what + " \"" + std::string(name) + "\" in " + owner + suggest(name, names)));
}

}  // namespace sinew::detail
