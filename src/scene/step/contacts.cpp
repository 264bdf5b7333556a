// Sweeps the volumes over the tick, and raises their events in the order in which they touch.

#include <algorithm>

#include "scene/stepper.hpp"

namespace sinew::detail {

void Stepper::move_volumes() {
  for (size_t v = 0; v < scene_.volumes.size(); ++v) {
    const VolumeData& data = scene_.volumes[v];
    WorldState::Volume& volume = state_.volumes[v];
    const WorldState::Node& node = state_.nodes[data.node];
    const Vec3 start = node.world.translation();
    const Capsule now{start, data.end ? locate(*data.end) : start,
                      std::max(real(data.radius), 0.0F) * node.world.largest_scale()};
    volume.sweep = {node.jumped ? now : volume.sweep.to, now};
    volume.active =
        data.during.empty() ||
        std::any_of(data.during.begin(), data.during.end(), [&](VolumeData::During during) {
          return state_.actors[during.actor].animator.within(
              during.move, scene_.actors[during.actor].active[during.move]);
        });
    if (node.jumped || !volume.active || !node.shown) volume.touching = 0;
  }
}

/// Finds the first new contact of a volume. Those with a tag that it touched already are not new.
void Stepper::seek(Index volume) {
  const VolumeData& data = scene_.volumes[volume];
  WorldState::Volume& own = state_.volumes[volume];
  const auto counts = [&](Index v) {
    return state_.volumes[v].active && state_.nodes[scene_.volumes[v].node].shown;
  };
  own.contact.reset();
  if (!counts(volume)) return;
  for (size_t m = 0; m < data.meets.size(); ++m) {
    if ((own.touching >> m & 1U) != 0) continue;
    for (const Index other : data.meets[m].volumes) {
      if (!counts(other)) continue;
      const std::optional<Contact> contact = first_contact(own.sweep, state_.volumes[other].sweep);
      if (!contact || (own.contact && own.contact->fraction <= contact->fraction)) continue;
      own.contact = {contact->fraction, contact->point, other};
      own.meeting = static_cast<Index>(m);
    }
  }
}

bool Stepper::find_contacts() {
  bool acted = false;
  for (const Index v : scene_.seekers) seek(v);
  while (true) {
    std::optional<std::pair<Index, Contact>> first;
    for (const Index v : scene_.seekers) {
      const std::optional<Contact>& contact = state_.volumes[v].contact;
      if (contact && (!first || contact->fraction < first->second.fraction)) first = {v, *contact};
    }
    if (!first) break;
    const auto [v, contact] = *first;
    WorldState::Volume& volume = state_.volumes[v];
    const VolumeData& data = scene_.volumes[v];
    volume.touching |= 1U << volume.meeting;
    raise({data.meets[volume.meeting].event, data.node, scene_.volumes[contact.target].node,
           contact.point});
    // What the rules destroy or hide meets nothing later in the tick.
    const bool answered = run_rules();
    acted = acted || answered;
    for (const Index item : scene_.order) {
      if (answered && item < scene_.nodes.size()) show(item);
    }
    for (const Index other : scene_.seekers) {
      if (state_.volumes[other].contact) seek(other);
    }
  }

  for (const Index v : scene_.seekers) {
    WorldState::Volume& volume = state_.volumes[v];
    const auto touches = [&](Index other) {
      const Capsule& end = state_.volumes[other].sweep.to;
      return state_.volumes[other].active && state_.nodes[scene_.volumes[other].node].shown &&
             first_contact({volume.sweep.to, volume.sweep.to}, Sweep{end, end});
    };
    for (size_t m = 0; volume.touching >> m != 0; ++m) {
      const std::vector<Index>& others = scene_.volumes[v].meets[m].volumes;
      if (std::none_of(others.begin(), others.end(), touches)) volume.touching &= ~(1U << m);
    }
  }
  return acted;
}

}  // namespace sinew::detail
