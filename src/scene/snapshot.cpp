// A world's snapshot and its checksum, which are both made from one walk of its state.

#include "runtime/archive.hpp"
#include "runtime/inside.hpp"
#include "scene/data.hpp"

namespace sinew {
namespace detail {
namespace {

struct WholeWorld {
  const SceneData& scene;
  WorldState& state;

  void transfer(Archive& archive) const {
    archive(static_cast<CoreState&>(state));
    for (const Vector<double>* slots : {&state.slots, &state.previous_slots})
      archive.demand((*slots)[seed_slot] >= 0 && (*slots)[seed_slot] <= UINT32_MAX);
    for (const AnyState& component : state.components) (*component).transfer(scene, archive);
    transfer_events(archive);
  }

  /// Only those that are in use count.
  void transfer_events(Archive& archive) const {
    auto& [happenings, described, count, answered] = state.events;
    archive(count, answered);
    archive.leave_room((happenings.size() - std::min(count, happenings.size())) * 2 *
                       sizeof(Happening));
    if (!archive.demand(answered <= count && count <= std::max<size_t>(happenings.size(), 1 << 20)))
      return;
    if (count > happenings.size()) {
      happenings.resize(count);
      described.resize(count);
    }
    for (size_t e = 0; e < count; ++e) {
      archive(happenings[e]);
      if (archive.restoring() && archive.demand(is_possible(happenings[e])))
        described[e] = scene.describe(happenings[e]);
    }
  }

  bool is_possible(const Happening& happening) const {
    const auto& [event, node, other, point, member, ground] = happening;
    const auto names = node ? scene.member_names.find(*node) : scene.member_names.end();
    return event < scene.event_names.size() && (!node || *node < scene.nodes.size()) &&
           (!other || *other < scene.nodes.size()) &&
           (!ground ||
            (point && (!ground->material || *ground->material < scene.materials.size()))) &&
           (!member || (names != scene.member_names.end() && *member < names->second.size()));
  }
};

}  // namespace
}  // namespace detail

void World::save(Snapshot& snapshot) const {
  detail::Archive::save(data_of(scene_).identity, detail::WholeWorld{data_of(scene_), *state_},
                        snapshot);
}

Result<void> World::restore(std::span<const std::byte> snapshot) {
  const auto seed = static_cast<uint32_t>(state_->slots[detail::seed_slot]);
  detail::WholeWorld whole{data_of(scene_), *state_};
  return detail::Archive::restore(data_of(scene_).identity, whole, snapshot,
                                  [&] { *this = World(scene_, seed); });
}

uint64_t World::checksum() const {
  return detail::Archive::checksum(detail::WholeWorld{data_of(scene_), *state_});
}

}  // namespace sinew
