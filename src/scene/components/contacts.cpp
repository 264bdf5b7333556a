#include "scene/components/contacts.hpp"

#include "sinew/physics/sweep.hpp"

namespace sinew::detail {
namespace {

using Pending = ContactMemory::Pending;

WorldBox box_around(const PlacedVolume& from, const PlacedVolume& to) {
  // The margin covers the tolerance of `first_contact`, and its rounding to floats.
  const double reach = 1.001 * std::max(from.radius, to.radius) + 1e-3;
  const WorldPoint min = glm::min(glm::min(from.a, from.b), glm::min(to.a, to.b));
  const WorldPoint max = glm::max(glm::max(from.a, from.b), glm::max(to.a, to.b));
  const WorldPoint margin = reach + 1e-6 * (max - min);
  return {min - margin, max + margin};
}

Capsule relative_to(const PlacedVolume& capsule, const WorldPoint& centre) {
  return {Vec3{capsule.a - centre}, Vec3{capsule.b - centre}, capsule.radius};
}

class ContactSearch {
 public:
  ContactSearch(const Volumes& data, Tick& tick)
      : data_(data),
        tick_(tick),
        volumes_(Volumes::state(tick.world).volumes),
        memory_(Volumes::state(tick.world).memory.value) {}

  bool run() {
    plant_trees();
    const size_t count = data_.seekers.size();
    for (Index s = 0; s < count; ++s) {
      memory_.pending[s] = seek(s);
      memory_.bracket[count + s] = s;
      if (memory_.pending[s].watchful) memory_.watchful[watchful_count_++] = s;
    }
    for (size_t match = count - 1; match > 0; --match) play_off(match);
    while (memory_.pending[memory_.bracket[1]].fraction < forever) take(memory_.bracket[1]);
    for (const Index volume : data_.seekers) let_go(volume);
    return acted_;
  }

 private:
  /// A node that is absent now stays so until the next tick, whatever the rules do.
  void plant_trees() {
    for (size_t t = 0; t < data_.tags.size(); ++t) {
      BoxTree& tree = memory_.trees[t];
      tree.clear();
      for (const Index v : data_.tags[t]) {
        if (volumes_[v].active && !tick_.world.nodes[data_.parts[v].node].absent)
          tree.add(v, box_around(volumes_[v].from, volumes_[v].to));
      }
      tree.build();
    }
  }

  /// What the rules destroy or hide meets nothing later in the tick.
  bool is_shown(Index volume) const {
    const Index node = data_.parts[volume].node;
    return acted_ ? tick_.shows_now(node) : tick_.world.nodes[node].shown;
  }

  /// Returns a point near two volumes, which is the same whichever of them asks.
  WorldPoint centre_for(Index a, Index b) const {
    constexpr double grid = 128;
    return grid * glm::floor(volumes_[std::min(a, b)].to.a / grid + 0.5);
  }

  /// Finds the first new contact of a seeker. Those with a tag that it touched already are not new.
  Pending seek(Index seeker) const {
    const Index volume = data_.seekers[seeker];
    const VolumeState& own = volumes_[volume];
    Pending first;
    if (!own.active || !is_shown(volume)) return first;
    const std::vector<VolumeData::Meeting>& meets = data_.parts[volume].meets;
    for (Index m = 0; m < meets.size() && first.fraction > 0; ++m) {
      if ((own.touching >> m & 1U) != 0) continue;
      memory_.trees[meets[m].tag].search(box_around(own.from, own.to), [&](Index other) {
        if (other != volume) consider(volume, m, other, first);
        // Only a lower index can still come before a contact at the very start.
        return first.fraction > 0 ? BoxTree::any_index : first.other;
      });
    }
    return first;
  }

  void consider(Index volume, Index meeting, Index other, Pending& first) const {
    if (!is_shown(other)) {
      first.watchful = true;
      return;
    }
    const WorldPoint centre = centre_for(volume, other);
    const auto sweep = [&](Index v) {
      return Sweep{relative_to(volumes_[v].from, centre), relative_to(volumes_[v].to, centre)};
    };
    const std::optional<Contact> contact = first_contact(sweep(volume), sweep(other));
    if (contact && std::tie(contact->fraction, meeting, other) <
                       std::tie(first.fraction, first.meeting, first.other))
      first = {contact->fraction, meeting, other, centre + WorldPoint{contact->point},
               first.watchful};
  }

  void play_off(size_t match) {
    const Index a = memory_.bracket[2 * match];
    const Index b = memory_.bracket[2 * match + 1];
    memory_.bracket[match] =
        std::pair(memory_.pending[a].fraction, a) < std::pair(memory_.pending[b].fraction, b) ? a
                                                                                              : b;
  }

  void seek_again(Index seeker) {
    memory_.pending[seeker] = seek(seeker);
    for (size_t match = (data_.seekers.size() + seeker) / 2; match > 0; match /= 2) play_off(match);
  }

  /// Raises a seeker's contact, unless the rules have since taken one of the two away.
  void take(Index seeker) {
    const Index volume = data_.seekers[seeker];
    const Pending contact = memory_.pending[seeker];
    if (is_shown(volume) && is_shown(contact.other)) {
      const VolumeData& data = data_.parts[volume];
      volumes_[volume].touching |= 1U << contact.meeting;
      tick_.raise({data.meets[contact.meeting].event, data.node, data_.parts[contact.other].node,
                   contact.point});
      if (tick_.run_rules()) {
        acted_ = true;
        for (const Index other : std::span(memory_.watchful).first(watchful_count_)) {
          if (memory_.pending[other].fraction < forever) seek_again(other);
        }
      }
    }
    seek_again(seeker);
  }

  /// Forgets the tags that a volume no longer touches at the end of the tick.
  void let_go(Index volume) {
    VolumeState& own = volumes_[volume];
    for (size_t m = 0; own.touching >> m != 0; ++m) {
      if ((own.touching >> m & 1U) == 0) continue;
      bool touches = false;
      memory_.trees[data_.parts[volume].meets[m].tag].search(
          box_around(own.to, own.to), [&](Index other) {
            const WorldPoint centre = centre_for(volume, other);
            const Capsule a = relative_to(own.to, centre);
            const Capsule b = relative_to(volumes_[other].to, centre);
            touches = other != volume && is_shown(other) && first_contact({a, a}, Sweep{b, b});
            return touches ? 0 : BoxTree::any_index;
          });
      if (!touches) own.touching &= ~(1U << m);
    }
  }

  const Volumes& data_;
  Tick& tick_;
  Vector<VolumeState>& volumes_;
  ContactMemory& memory_;
  size_t watchful_count_ = 0;
  bool acted_ = false;
};

}  // namespace

bool raise_contacts(const Volumes& volumes, Tick& tick) {
  return ContactSearch(volumes, tick).run();
}

}  // namespace sinew::detail
