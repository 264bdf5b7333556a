#include "runtime/suggest.hpp"

#include <algorithm>

#include "runtime/text.hpp"

namespace sinew::detail {
namespace {

/// How many letters must be added, dropped, changed or swapped with a neighbour. Case is free.
size_t edit_distance(std::string_view from, std::string_view to) {
  constexpr size_t max_length = 64;
  const std::string a = lower_case(std::string(from.substr(0, max_length)));
  const std::string b = lower_case(std::string(to.substr(0, max_length)));
  std::vector<size_t> costs((a.size() + 1) * (b.size() + 1));
  const auto cost = [&](size_t i, size_t j) -> size_t& { return costs[i * (b.size() + 1) + j]; };
  for (size_t i = 0; i <= a.size(); ++i) {
    for (size_t j = 0; j <= b.size(); ++j) {
      cost(i, j) = i + j;
      if (i == 0 || j == 0) continue;
      cost(i, j) = std::min({cost(i - 1, j) + 1, cost(i, j - 1) + 1,
                             cost(i - 1, j - 1) + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        cost(i, j) = std::min(cost(i, j), cost(i - 2, j - 2) + 1);
    }
  }
  return costs.back();
}

}  // namespace

std::string suggest(std::string_view wrong, const std::vector<std::string_view>& valid) {
  if (valid.empty()) return "; there are none";
  std::vector<std::pair<size_t, std::string_view>> ranked;
  ranked.reserve(valid.size());
  for (const std::string_view name : valid) ranked.emplace_back(edit_distance(wrong, name), name);
  std::sort(ranked.begin(), ranked.end());
  ranked.erase(std::unique(ranked.begin(), ranked.end()), ranked.end());
  if (ranked[0].first <= 1 + wrong.size() / 3)
    return "; did you mean \"" + std::string(ranked[0].second) + "\"?";

  constexpr size_t max_shown = 16;
  std::string list = ranked.size() > max_shown ? "; the nearest are " : "; expected one of ";
  for (size_t i = 0; i < std::min(ranked.size(), max_shown); ++i)
    list += (i == 0 ? "\"" : ", \"") + std::string(ranked[i].second) + '"';
  return list;
}

}  // namespace sinew::detail
