#include "sinew/motion/crowd.hpp"

#include <algorithm>
#include <cmath>

#include "motion/channel.hpp"
#include "runtime/archive.hpp"
#include "runtime/require.hpp"
#include "runtime/runs.hpp"
#include "sinew/math/rotation.hpp"
#include "sinew/runtime/batch.hpp"

namespace sinew {
namespace {

using detail::Channel;

/// Members that one thread takes at a time.
constexpr size_t run_length = 64;

float usable(float number) { return std::isfinite(number) ? std::clamp(number, -1e15F, 1e15F) : 0; }

RootMotion play_on(Channel channel, double seconds) {
  RootMotion motion;
  for (bool first = true; first || seconds > 0; first = false) {
    while (channel.until_handover() <= detail::instant) channel.hand_over();
    const double piece = std::min(seconds, std::max(channel.until_change(), detail::instant));
    motion = first ? channel.advance(piece) : motion.then(channel.advance(piece));
    seconds -= piece;
  }
  return motion;
}

}  // namespace

Crowd::Crowd(Repertoire repertoire, size_t count)
    : repertoire_(std::move(repertoire)), members_(count) {
  for (size_t m = 0; m < count; ++m) {
    for (const NamedValue& value : repertoire_.data().values) values_.push_back(value.start);
  }
  for (size_t m = 0; m < count; ++m) start(m, 0);
}

std::span<const float> Crowd::values_of(size_t member) const {
  const size_t each = repertoire_.data().values.size();
  return std::span(values_).subspan(member * each, each);
}

void Crowd::start(size_t member, float seconds) {
  detail::ChannelState& state = members_.at(member).channel = {.patient = true};
  Channel channel(repertoire_.data(), 0, values_of(member), state, nullptr);
  channel.play(repertoire_.data().layers[0].base, 0, Transition::cut);
  play_on(channel, detail::sane_step(seconds));
}

Animator::Queued Crowd::queue(size_t member, MoveId action) {
  require(member < size() && action < repertoire_.move_count() && repertoire_.layer_of(action) == 0,
          "the crowd has no such member or move");
  return Channel(repertoire_.data(), 0, values_of(member), members_[member].channel, nullptr)
      .queue(action);
}

void Crowd::play(size_t member, MoveId base, float seconds) {
  require(member < size() && base < repertoire_.move_count() && repertoire_.layer_of(base) == 0,
          "the crowd has no such member or move");
  members_[member].next_base = base;
  members_[member].next_seconds = detail::sane_step(seconds);
}

void Crowd::set_value(size_t member, size_t value, float number) {
  const size_t each = repertoire_.data().values.size();
  require(member < size() && value < each, "the crowd has no such member or value");
  values_[member * each + value] = usable(number);
}

Crowd::Stand Crowd::stand(size_t member) const {
  const Member& own = members_.at(member);
  return {own.stand.position + own.velocity * own.behind, own.stand.heading};
}

void Crowd::place(size_t member, Stand stand) {
  members_.at(member).stand = stand;
  members_[member].velocity = Vec3{0};
}

void Crowd::update(size_t index, const Director& director) {
  Member& member = members_[index];
  if (director) member.order = director(index, member.behind);
  const float seconds = std::exchange(member.behind, 0);
  Channel channel(repertoire_.data(), 0, values_of(index), member.channel, nullptr);
  if (detail::incoming_weight(member.channel) == 1) {
    member.next_base ? channel.play(std::exchange(member.next_base, std::nullopt),
                                    member.next_seconds, Transition::cross_fade)
                     : channel.change_state();
  }
  const RootMotion motion = play_on(channel, detail::sane_step(seconds * member.order.speed));
  const Vec3 step =
      axis_angle(y_axis, member.stand.heading) * motion.translation * usable(member.order.stride);
  member.stand = {
      member.stand.position + step,
      std::remainder(member.stand.heading + motion.turn + usable(member.order.turn), 2 * pi)};
  if (seconds > 1e-6F) member.velocity = step / seconds;
}

void Crowd::advance(float seconds, const Director& director, const ParallelFor& parallel_for) {
  seconds = detail::sane_step(seconds);
  ++steps_;
  for_each_run(parallel_for, size(), run_length, [&](size_t begin, size_t end) {
    for (size_t m = begin; m < end; ++m) {
      members_[m].behind += seconds;
      // Neighbours in the list take turns, so that every step has about as much to do.
      const uint32_t period = members_[m].order.period;
      if (period <= 1 || (steps_ + m) % period == 0) update(m, director);
    }
  });
}

std::span<Layer> Crowd::layers(size_t member, std::array<Layer, 2 * most_blend_points>& room,
                               float lag) const {
  const Member& own = members_.at(member);
  const float weight = detail::incoming_weight(own.channel);
  const float back = own.order.period <= 1 ? lag * own.order.speed : 0;
  Layer* end =
      detail::add_layers(repertoire_.data(), own.channel.out, 1 - weight, room.data(), back);
  end = detail::add_layers(repertoire_.data(), own.channel.in, weight, end, back);
  return {room.data(),
          std::remove_if(room.data(), end, [](const Layer& layer) { return !(layer.weight > 0); })};
}

void Crowd::pose(const CrowdRig& rig, std::span<const uint32_t> members, std::span<Affine> palettes,
                 const ParallelFor& parallel_for, float lag) const {
  const size_t entries = rig.model.skin.size();
  require(palettes.size() == members.size() * entries &&
              rig.clips.size() == repertoire_.data().clips.size(),
          "a crowd needs a rig of its own repertoire, and a palette for each member");
  for_each_run(parallel_for, members.size(), run_length, [&](size_t begin, size_t end) {
    thread_local Batch batch;
    std::array<std::array<Layer, 2 * most_blend_points>, run_length> rooms;
    std::array<size_t, run_length> counts{};
    for (size_t m = begin; m < end; ++m)
      counts[m - begin] = layers(members[m], rooms[m - begin], lag).size();
    const size_t each = *std::max_element(counts.begin(), counts.end());
    std::array<Layer, 2 * most_blend_points * run_length> packed;
    for (size_t m = 0; m < end - begin; ++m) {
      for (size_t l = 0; l < each; ++l)
        packed[m * each + l] = l < counts[m] ? rooms[m][l] : Layer{.weight = 0};
    }
    batch.run({rig.skeleton, rig.clips, rig.model.skin,
               std::span(packed).first((end - begin) * each),
               palettes.subspan(begin * entries, (end - begin) * entries)});
  });
}

void Crowd::transfer(detail::Archive& archive) {
  archive(members_, values_, steps_);
  for (size_t m = 0; archive.restoring() && m < size(); ++m) {
    const Member& member = members_[m];
    archive.demand(detail::is_possible(repertoire_.data(), member.channel) &&
                   member.channel.patient && detail::is_flag(member.next_base) &&
                   (!member.next_base || *member.next_base < repertoire_.move_count()));
  }
}

void Crowd::save(Snapshot& snapshot) const {
  detail::Archive::save(
      repertoire_.data().identity + size() + 1, snapshot,
      [&](detail::Archive& archive) { const_cast<Crowd*>(this)->transfer(archive); });
}

Result<void> Crowd::restore(std::span<const std::byte> snapshot) {
  return detail::Archive::restore(
      repertoire_.data().identity + size() + 1, snapshot,
      [&](detail::Archive& archive) { transfer(archive); },
      [&] { *this = Crowd(repertoire_, size()); });
}

}  // namespace sinew
