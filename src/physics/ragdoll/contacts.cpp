#include "physics/ragdoll/contacts.hpp"

#include <algorithm>
#include <utility>

namespace sinew::detail {
namespace {

// Lengths are metres for a human.
/// A contact is kept while its body is within this of it, so that a bounce need not find it again.
constexpr float contact_reach = 0.06F;
/// A sweep for new contacts is thinner by this, so that it passes over those that are known.
constexpr float sweep_inset = 0.003F;
/// It goes on beyond the step by this share of its way.
constexpr float look_ahead = 1.5F;
/// If it meets a known one all the same, it is tried again with this share of the radius.
constexpr float thin_sweep = 0.6F;
/// A plane is found again when its body has moved by this share of its radius.
constexpr float max_stale_share = 0.15F;
/// A plane that is found this far from where it was has moved.
constexpr float min_plane_shift = 0.002F;
/// Two planes are one if the cosine between their normals is over this.
constexpr float same_plane_cosine = 0.95F;
/// A capsule whose half length is over this many radii is swept for edges between its ends.
constexpr float min_edge_span = 0.5F;

}  // namespace

RagdollContacts::Probe RagdollContacts::probe_of(size_t body, size_t slot) {
  const float half = rig_.links[body].half_length;
  const std::span<RagdollContact> all = limbs_[body].contacts;
  const size_t end = slot / contacts_per_end;
  if (end == 2) return {body, -half, half, all.last(1)};
  const float along = end == 0 ? -half : half;
  return {body, along, along, all.subspan(end * contacts_per_end, contacts_per_end)};
}

template <class Visit>
void RagdollContacts::for_each_probe(size_t body, Visit visit) {
  const Link& link = rig_.links[body];
  const size_t count = link.half_length > min_edge_span * link.radius ? 3
                       : link.half_length > 0                         ? 2
                                                                      : 1;
  for (size_t p = 0; p < count; ++p) visit(probe_of(body, p * contacts_per_end));
}

float RagdollContacts::gap_of(size_t body, const RagdollContact& contact, const Axis& at) const {
  return glm::dot(contact.normal, at.at(contact.along)) - contact.offset - rig_.links[body].radius;
}

/// Sweeps a probe from `back` behind where it is to `on` beyond that.
std::optional<RagdollContact> RagdollContacts::sweep(const Probe& probe, const Axis& at, Vec3 back,
                                                     Vec3 on, float radius) const {
  const Vec3 axis = at.way;
  const Vec3 start = at.centre - back;
  const std::optional<WorldHit> hit =
      world_.sweep({state_.in_world(start + axis * probe.from),
                    state_.in_world(start + axis * probe.to), radius * state_.scale},
                   (back + on) * state_.scale);
  if (!hit) return std::nullopt;
  const Vec3 point = state_.from_world(hit->point);
  const float along =
      std::clamp(glm::dot(point - start - (back + on) * hit->fraction, axis), probe.from, probe.to);
  const float offset = glm::dot(hit->normal, point);
  // The ends have their own contacts. A host's answer is not trusted to be a number.
  if ((probe.from < probe.to && !(std::abs(along) < 0.95F * probe.to)) || !std::isfinite(offset))
    return std::nullopt;
  return RagdollContact{true,     hit->normal, offset, Vec3{0}, along, at.centre + axis * along,
                        hit->body};
}

/// Returns false if it had that plane already.
bool RagdollContacts::add(const Probe& probe, const RagdollContact& found, const Axis& at) {
  const auto is_like = [&](const RagdollContact& own) {
    return own.active && glm::dot(own.normal, found.normal) > same_plane_cosine;
  };
  const auto worth = [&](const RagdollContact& own) {
    return is_like(own) ? -HUGE_VALF : own.active ? -gap_of(probe.body, own, at) : -1e30F;
  };
  RagdollContact& slot = *std::min_element(
      probe.slots.begin(), probe.slots.end(),
      [&](const RagdollContact& a, const RagdollContact& b) { return worth(a) < worth(b); });
  if (is_like(slot) &&
      gap_of(probe.body, slot, at) < gap_of(probe.body, found, at) + min_plane_shift * rig_.size)
    return false;
  slot = found;
  auto& carriers = state_.carriers;
  auto* own = std::find_if(carriers.begin(), carriers.end(), [&](const Carrier& carrier) {
    return carrier.placement && carrier.body == found.body;
  });
  if (own == carriers.end()) *--own = {found.body, world_.placement(found.body)};
  // The one that was met longest ago is the first to go.
  std::rotate(carriers.begin(), own, own + 1);
  return true;
}

std::optional<SolidMotion> RagdollContacts::follow_solids(float seconds) {
  std::optional<SolidMotion> first;
  for (Carrier& carrier : state_.carriers) {
    if (!carrier.placement) continue;
    const WorldTransform before = *std::exchange(carrier.placement, world_.placement(carrier.body));
    const WorldTransform now = carrier.placement.value_or(before);
    if (now.translation == before.translation && now.rotation == before.rotation) continue;
    const Vec3 pivot = limbs_[0].motion.position;
    const Quat turn = glm::normalize(now.rotation * glm::conjugate(before.rotation));
    const Vec3 arm{state_.in_world(pivot) - before.translation};
    const SolidMotion motion{
        carrier.body, turn, pivot,
        pivot + (Vec3{now.translation - before.translation} + (turn * arm - arm)) / state_.scale};
    for (RagdollLimb& limb : limbs_) {
      for (RagdollContact& contact : limb.contacts) {
        if (!contact.active || contact.body != carrier.body ||
            !std::isfinite(glm::length(motion.to)))
          continue;
        const Vec3 point =
            contact.seen_at +
            contact.normal * (contact.offset - glm::dot(contact.normal, contact.seen_at));
        contact.normal = glm::normalize(turn * contact.normal);
        contact.offset = glm::dot(contact.normal, motion.carry(point));
        contact.velocity = (motion.carry(point) - point) / seconds;
        contact.seen_at = motion.carry(contact.seen_at);
        if (!first) first = motion;
      }
    }
  }
  return first;
}

float RagdollContacts::look_again(size_t body, size_t slot, float seconds) {
  RagdollContact& contact = limbs_[body].contacts[slot];
  Axis at = axis_of(rig_.links[body], limbs_[body].motion);
  at.centre += contact.velocity * seconds;
  const float radius = rig_.links[body].radius;
  const float gap = gap_of(body, contact, at);
  if (!state_.unsteady && slot < 2 * contacts_per_end && gap < contact_reach * rig_.size) {
    // Over a flat face, a ray tells as much as a sweep.
    const Vec3 point = at.at(contact.along);
    const std::optional<WorldHit> hit = world_.ray(
        state_.in_world(point), contact.normal * (-(gap + 1.2F * radius) * state_.scale));
    if (hit && hit->body == contact.body && glm::dot(hit->normal, contact.normal) > 0.9999F &&
        std::abs(glm::dot(state_.from_world(hit->point), contact.normal) - contact.offset) <
            min_plane_shift * rig_.size / 4) {
      contact.seen_at = point;
      return 0;
    }
  }
  const float closing =
      std::max(-glm::dot(limbs_[body].motion.velocity, contact.normal), 0.0F) * seconds;
  const float margin = (state_.unsteady ? 1 : 0.3F) * radius;
  const std::optional<RagdollContact> found =
      gap < contact_reach * rig_.size + 2 * closing
          ? sweep(probe_of(body, slot), at, contact.normal * (std::min(gap, 0.0F) - margin),
                  contact.normal * -(std::max(gap, 0.0F) + margin), radius)
          : std::nullopt;
  const Vec3 velocity = found && found->body == contact.body ? contact.velocity : Vec3{0};
  contact = found.value_or(RagdollContact{});
  contact.velocity = velocity;
  return found ? std::abs(gap_of(body, contact, at) - gap) : gap < margin / 2 ? HUGE_VALF : 0;
}

float RagdollContacts::look_by_turn(float seconds) {
  const size_t count = limbs_.size() * contacts_per_body;
  for (size_t tried = 0; tried < count; ++tried) {
    state_.turn = static_cast<uint32_t>((state_.turn + 1U) % count);
    const size_t body = state_.turn / contacts_per_body;
    if (limbs_[body].contacts[state_.turn % contacts_per_body].active)
      return look_again(body, state_.turn % contacts_per_body, seconds);
  }
  return 0;
}

float RagdollContacts::meet_intruders(bool adds) {
  const WorldPoint centre = state_.in_world(limbs_[0].motion.position);
  if (world_.push_out({centre, centre, 2 * rig_.size * state_.scale}) == Vec3{0}) return 0;
  float deepest = 0;
  for (size_t b = 0; b < limbs_.size(); ++b) {
    const Link& link = rig_.links[b];
    const Axis at = axis_of(rig_.links[b], limbs_[b].motion);
    const Vec3 out =
        world_.push_out({state_.in_world(at.at(-link.half_length)),
                         state_.in_world(at.at(link.half_length)), link.radius * state_.scale}) /
        state_.scale;
    const float depth = glm::length(out);
    if (!(depth > sweep_inset * rig_.size)) continue;
    deepest = std::max(deepest, depth);
    const Vec3 clear = out * (1 + 0.3F * link.radius / depth);
    for_each_probe(b, [&](const Probe& probe) {
      if (const auto found = adds ? sweep(probe, at, -clear, -clear, link.radius) : std::nullopt)
        add(probe, *found, at);
    });
  }
  return deepest;
}

/// An animation may have a hand in a wall, which no sweep from there would find.
void RagdollContacts::meet_first_solids() {
  for (size_t b = 1; b < limbs_.size(); ++b) {
    const Axis at = axis_of(rig_.links[b], limbs_[b].motion);
    for_each_probe(b, [&](const Probe& probe) {
      if (probe.from < probe.to) return;
      const Vec3 back = at.at(probe.from) - limbs_[0].motion.position;
      const auto found = sweep(probe, at, back, Vec3{0}, rig_.links[b].radius / 4);
      if (found && world_.contains(state_.in_world(found->seen_at))) add(probe, *found, at);
    });
  }
}

void RagdollContacts::refresh(float seconds) {
  if (std::exchange(state_.fresh, false)) meet_first_solids();
  bool shifted = false;
  for (size_t b = 0; b < limbs_.size(); ++b) {
    const Link& link = rig_.links[b];
    RagdollLimb& limb = limbs_[b];
    const Axis at = axis_of(link, limb.motion);
    for (size_t c = 0; c < contacts_per_body; ++c) {
      const RagdollContact& contact = limb.contacts[c];
      if (!contact.active) continue;
      const Vec3 point = at.at(contact.along) + contact.velocity * seconds;
      if (state_.unsteady || glm::distance(point, contact.seen_at) > max_stale_share * link.radius)
        shifted = look_again(b, c, seconds) > min_plane_shift * rig_.size || shifted;
    }
  }
  state_.unsteady = state_.unsteady ? shifted : look_by_turn(seconds) > min_plane_shift * rig_.size;
  meet_intruders(true);
}

/// Returns a height that nothing is over, round where the bodies are and where they go.
float RagdollContacts::top_round(std::span<const RigidMotion> result) const {
  Vec3 min{HUGE_VALF};
  Vec3 max{-HUGE_VALF};
  for (size_t b = 0; b < result.size(); ++b) {
    const Vec3 from = limbs_[b].motion.position;
    const Vec3 to = result[b].position + (result[b].position - from) * look_ahead;
    const float reach = rig_.links[b].half_length + rig_.links[b].radius;
    min = glm::min(min, glm::min(from, to) - reach);
    max = glm::max(max, glm::max(from, to) + reach);
  }
  return static_cast<float>(world_.top_within(state_.in_world(min), state_.in_world(max)) -
                            state_.origin.y) /
         state_.scale;
}

/// Returns whether the probe has gone into something new.
bool RagdollContacts::follow_path(const Probe& probe, const Axis& at, Vec3 way) {
  const float radius = rig_.links[probe.body].radius;
  const float inset = sweep_inset * rig_.size;
  // What it finds further on saves taking the next step twice.
  Vec3 ahead = way * look_ahead;
  for (const float thin : {std::max(radius - inset, 0.8F * radius), thin_sweep * radius}) {
    const std::optional<RagdollContact> found =
        sweep(probe, at, way, std::exchange(ahead, Vec3{0}), thin);
    if (!found) return false;
    const bool is_inside = gap_of(probe.body, *found, at) < -inset;
    if (add(probe, *found, at)) return is_inside;
    if (!is_inside) return false;
  }
  return false;
}

bool RagdollContacts::add_missed(std::span<const RigidMotion> result, float seconds) {
  const float top = top_round(result);
  bool missed = false;
  for (size_t b = 0; b < result.size(); ++b) {
    const Link& link = rig_.links[b];
    const Axis at = axis_of(link, result[b]);
    const Axis start = axis_of(link, limbs_[b].motion);
    for_each_probe(b, [&](const Probe& probe) {
      for (const RagdollContact& own : probe.slots) {
        // From inside a solid, it would find the way out barred.
        if (own.active && gap_of(b, own, start) < -link.radius) return;
      }
      const float middle = (probe.from + probe.to) / 2;
      const Vec3 way = at.at(middle) - start.at(middle) - probe.slots[0].velocity * seconds;
      const float lowest =
          std::min(at.at(probe.from).y, at.at(probe.to).y) - link.radius + sweep_inset * rig_.size;
      // One that has a contact needs no warning of the floor.
      const float lead = probe.slots[0].active || probe.from < probe.to ? 0 : look_ahead;
      if (!(lowest + std::min(way.y * lead, -way.y) > top))
        missed = follow_path(probe, at, way) || missed;
    });
  }
  return missed;
}

bool RagdollContacts::is_disturbed() {
  return look_by_turn(0) > min_plane_shift * rig_.size ||
         meet_intruders(false) > 3 * sweep_inset * rig_.size;
}

std::optional<Vec3> ground_velocity(std::span<const RagdollLimb> limbs) {
  for (const RagdollLimb& limb : limbs) {
    for (const RagdollContact& contact : limb.contacts) {
      if (contact.active) return contact.velocity;
    }
  }
  return std::nullopt;
}

}  // namespace sinew::detail
