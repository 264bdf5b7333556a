#include "asset/match.hpp"

#include <algorithm>
#include <deque>
#include <map>

#include "runtime/text.hpp"

namespace sinew {
namespace {

using Names = std::vector<std::string>;
using Matches = std::vector<std::optional<size_t>>;

bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
bool is_letter(char c) { return is_upper(c) || (c >= 'a' && c <= 'z'); }

std::string without_namespace(const std::string& name) {
  return name.substr(name.find_last_of(":|") + 1);
}

/// The empty prefix, and each that more than half of the bones start with and that ends where a
/// word begins.
Names shared_prefixes(const Skeleton& skeleton) {
  constexpr size_t longest = 64;
  std::map<std::string, size_t> uses;
  size_t bones = 0;
  for (const Joint& joint : skeleton.joints()) {
    if (!joint.bone) continue;
    ++bones;
    const std::string name = without_namespace(joint.name);
    for (size_t i = 1; i < std::min(name.size(), longest); ++i) {
      const bool after_letters = is_letter(name[i - 1]);
      if (after_letters ? is_upper(name[i]) && !is_upper(name[i - 1]) : is_letter(name[i])) {
        ++uses[lower_case(name.substr(0, i))];
      }
    }
  }
  // Exporters that lower the case leave nothing to tell where Mixamo's own prefix ends.
  Names prefixes{"", "mixamorig"};
  for (const auto& [prefix, count] : uses) {
    if (count > 1 && 2 * count > bones) prefixes.push_back(prefix);
  }
  return prefixes;
}

Names plain_names(const Skeleton& skeleton, const std::string& prefix) {
  Names names;
  for (const Joint& joint : skeleton.joints()) {
    const std::string name = lower_case(without_namespace(joint.name));
    names.push_back(name.starts_with(prefix) ? name.substr(prefix.size()) : name);
  }
  return names;
}

Names full_names(const Skeleton& skeleton) {
  Names names;
  for (const Joint& joint : skeleton.joints()) names.push_back(joint.name);
  return names;
}

/// Adds to `matches` the pairs of equal names that are still free. Namesakes pair up in order.
Matches match_equal(const Names& from, const Names& to, Matches matches) {
  std::vector<bool> taken(to.size());
  for (const auto& match : matches) {
    if (match) taken[*match] = true;
  }
  std::map<std::string_view, std::deque<size_t>> free;
  for (size_t j = 0; j < to.size(); ++j) {
    if (!taken[j] && !to[j].empty()) free[to[j]].push_back(j);
  }
  for (size_t j = 0; j < from.size(); ++j) {
    const auto found = free.find(from[j]);
    if (matches[j] || found == free.end() || found->second.empty()) continue;
    matches[j] = found->second.front();
    found->second.pop_front();
  }
  return matches;
}

}  // namespace

Matches match_joints(const Skeleton& from, const Skeleton& to) {
  const auto unmatched = [](const Matches& m) {
    return std::count(m.begin(), m.end(), std::nullopt);
  };
  const Matches exact = match_equal(full_names(from), full_names(to), Matches(from.size()));
  Matches best = exact;
  const Names to_prefixes = shared_prefixes(to);
  for (const std::string& from_prefix : shared_prefixes(from)) {
    const Names from_names = plain_names(from, from_prefix);
    for (const std::string& to_prefix : to_prefixes) {
      Matches matches = match_equal(from_names, plain_names(to, to_prefix), exact);
      if (unmatched(matches) < unmatched(best)) best = std::move(matches);
    }
  }
  return best;
}

}  // namespace sinew
