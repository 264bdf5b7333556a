#include "cooked/analysis.hpp"

#include <algorithm>
#include <cmath>

#include "cooked/io.hpp"
#include "motion/prepared_clip.hpp"
#include "runtime/require.hpp"

namespace sinew::cooked {
namespace {

struct StoredAnalysis {
  uint32_t clip = 0;
  std::vector<RootMotion> places;
  std::vector<size_t> carriers;
  std::array<FootContacts, 2> contacts;
};

template <class Io>
void transfer(Io& io, std::vector<StoredAnalysis>& clips) {
  io.each(clips, [&](StoredAnalysis& stored) {
    io(stored.clip, stored.places);
    io.each(stored.carriers, [&](size_t& joint) { io.count(joint); });
    for (FootContacts& foot : stored.contacts) {
      io.count(foot.joint);
      io(foot.planted, foot.heel, foot.toe);
    }
  });
}

bool is_sound(const StoredAnalysis& stored, const Character& character) {
  if (stored.clip >= character.clips.size()) return false;
  const float duration = character.clips[stored.clip].duration();
  const auto is_joint = [&](size_t joint) { return joint < character.skeleton.size(); };
  const auto is_place = [](const RootMotion& place) {
    return glm::length(place.translation) < 1e15F && std::abs(place.turn) < 1e9F;
  };
  const auto is_window = [&](Window window) {
    return window.from >= 0 && window.from <= window.to && window.to <= 3 * duration + 1;
  };
  const auto is_foot = [&](const FootContacts& foot) {
    const auto are_windows = [&](const std::vector<Window>& windows) {
      return std::all_of(windows.begin(), windows.end(), is_window);
    };
    return is_joint(foot.joint) && are_windows(foot.planted) && are_windows(foot.heel) &&
           are_windows(foot.toe);
  };
  return (stored.places.empty() || (stored.places.size() > 1 && duration > 0)) &&
         std::all_of(stored.places.begin(), stored.places.end(), is_place) &&
         std::all_of(stored.carriers.begin(), stored.carriers.end(), is_joint) &&
         is_foot(stored.contacts[0]) && is_foot(stored.contacts[1]);
}

}  // namespace

std::string write_analysis(const Character& character) {
  const detail::ClipPreparer preparer(character);
  std::vector<StoredAnalysis> clips;
  for (ClipId clip = 0; clip < character.clips.size(); ++clip) {
    const auto [root, contacts] = preparer.analyse(clip);
    const std::span<const RootMotion> places = root.path.places();
    clips.push_back({clip, {places.begin(), places.end()}, root.carriers, contacts});
    // A clip with vast numbers is left for the animator to refuse.
    if (!is_sound(clips.back(), character)) clips.pop_back();
  }
  Writer writer;
  transfer(writer, clips);
  return std::move(writer.bytes);
}

void read_analysis(std::string_view bytes, const Character& character) {
  std::vector<StoredAnalysis> clips;
  Reader reader(bytes);
  transfer(reader, clips);
  const detail::ClipPreparer preparer(character);
  for (StoredAnalysis& stored : clips) {
    require(is_sound(stored, character), "a clip's root motion or foot contacts are out of range");
    const RootPath path = stored.places.empty() ? RootPath()
                                                : RootPath(std::move(stored.places),
                                                           character.clips[stored.clip].duration());
    preparer.adopt(stored.clip, {{path, std::move(stored.carriers)}, std::move(stored.contacts)});
  }
}

}  // namespace sinew::cooked
