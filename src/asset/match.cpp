#include "asset/match.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <numeric>

#include "runtime/text.hpp"

namespace sinew {
namespace {

using Names = std::vector<std::string>;

bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
bool is_letter(char c) { return is_upper(c) || (c >= 'a' && c <= 'z'); }

std::string without_namespace(const std::string& name) {
  return name.substr(name.find_last_of(":|") + 1);
}

/// What a rig's names may have at their starts and their ends that says nothing.
struct Affixes {
  /// Exporters that lower the case leave nothing to tell where Mixamo's own prefix ends.
  Names prefixes{"", "mixamorig"};
  Names suffixes{""};
};

/// Those that more than half of the bones have, and that meet the rest of the name where a word
/// begins or ends. Of suffixes it is only the longest.
Affixes shared_affixes(const Skeleton& skeleton) {
  constexpr size_t max_length = 64;
  std::map<std::string, size_t> starts;
  std::map<std::string, size_t> ends;
  size_t bones = 0;
  for (const Joint& joint : skeleton.joints()) {
    if (!joint.bone) continue;
    ++bones;
    const std::string name = without_namespace(joint.name);
    for (size_t i = 1; i < name.size(); ++i) {
      const bool after_letters = is_letter(name[i - 1]);
      const bool begins_word =
          after_letters ? is_upper(name[i]) && !is_upper(name[i - 1]) : is_letter(name[i]);
      if (begins_word && i < max_length) ++starts[lower_case(name.substr(0, i))];
      const bool begins_end = begins_word || name[i] == '_' || name[i] == '.' || name[i] == ' ' ||
                              name[i] == '-' ||
                              (is_upper(name[i]) && i + 1 < name.size() && !is_upper(name[i + 1]));
      if (begins_end && name.size() - i < max_length) ++ends[lower_case(name.substr(i))];
    }
  }
  Affixes affixes;
  for (const auto& [prefix, count] : starts) {
    if (count > 1 && 2 * count > bones) affixes.prefixes.push_back(prefix);
  }
  std::string suffix;
  for (const auto& [end, count] : ends) {
    if (count > 1 && 2 * count > bones && end.size() > suffix.size()) suffix = end;
  }
  if (!suffix.empty()) affixes.suffixes.push_back(suffix);
  return affixes;
}

/// The rig's names in each way that they can be cut.
std::vector<Names> plain_names(const Skeleton& skeleton) {
  const Affixes affixes = shared_affixes(skeleton);
  std::vector<Names> ways;
  for (const std::string& suffix : affixes.suffixes) {
    for (const std::string& prefix : affixes.prefixes) {
      Names& names = ways.emplace_back();
      for (const Joint& joint : skeleton.joints()) {
        std::string& name = names.emplace_back(lower_case(without_namespace(joint.name)));
        if (name.starts_with(prefix)) name.erase(0, prefix.size());
        if (name.ends_with(suffix)) name.resize(name.size() - suffix.size());
      }
    }
  }
  return ways;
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
  // In the very same tree, even joints with no names have their pairs.
  if (std::equal(from.joints().begin(), from.joints().end(), to.joints().begin(), to.joints().end(),
                 [](const Joint& a, const Joint& b) {
                   return a.name == b.name && a.parent == b.parent;
                 })) {
    Matches same(from.size());
    std::iota(same.begin(), same.end(), size_t{0});
    return same;
  }
  const auto unmatched = [](const Matches& m) {
    return std::count(m.begin(), m.end(), std::nullopt);
  };
  const Matches exact = match_equal(full_names(from), full_names(to), Matches(from.size()));
  Matches best = exact;
  const std::vector<Names> to_ways = plain_names(to);
  for (const Names& from_names : plain_names(from)) {
    for (const Names& to_names : to_ways) {
      Matches matches = match_equal(from_names, to_names, exact);
      if (unmatched(matches) < unmatched(best)) best = std::move(matches);
    }
  }
  return best;
}

float paired_share(const Matches& matches, const Skeleton& from, const Skeleton& to) {
  const auto count_bones = [](const Skeleton& skeleton) {
    return std::count_if(skeleton.joints().begin(), skeleton.joints().end(),
                         [](const Joint& j) { return j.bone; });
  };
  const auto paired =
      std::count_if(matches.begin(), matches.end(),
                    [&](std::optional<size_t> match) { return match && to.joints()[*match].bone; });
  return static_cast<float>(paired) /
         static_cast<float>(std::max<ptrdiff_t>({count_bones(from), count_bones(to), 1}));
}

}  // namespace sinew
