#include "sinew/motion/crowd.hpp"

#include <algorithm>
#include <cmath>

#include "motion/channel.hpp"
#include "motion/travel.hpp"
#include "runtime/archive.hpp"
#include "runtime/inside.hpp"
#include "runtime/require.hpp"
#include "runtime/runs.hpp"

namespace sinew {
namespace {

using detail::Channel;

/// Members that one thread takes at a time.
constexpr size_t run_length = 64;

}  // namespace

Crowd::Crowd(Repertoire repertoire, size_t count)
    : repertoire_(std::move(repertoire)),
      members_(count),
      events_(count * 2 * repertoire_.event_names().size()) {
  for (size_t m = 0; m < count; ++m) {
    for (const NamedValue& value : data_of(repertoire_).values) values_.push_back(value.start);
  }
  for (size_t m = 0; m < count; ++m) start(m, 0);
}

detail::EventLog Crowd::log_of(size_t member) {
  const std::span<const std::string> names = data_of(repertoire_).event_names;
  return {names, std::span(events_).subspan(member * 2 * names.size(), 2 * names.size()),
          members_[member].events};
}

Channel Crowd::channel_of(size_t member) {
  const size_t each = data_of(repertoire_).values.size();
  return {data_of(repertoire_),
          0,
          detail::TransitionPolicy::finish_fades,
          std::span(values_).subspan(member * each, each),
          members_[member].channel,
          log_of(member)};
}

std::span<const FiredEvent> Crowd::events(size_t member) const {
  return {events_.data() + member * 2 * data_of(repertoire_).event_names.size(),
          members_.at(member).events.reported};
}

void Crowd::start(size_t member, float seconds) {
  members_.at(member).channel = {};
  Channel channel = channel_of(member);
  channel.play(data_of(repertoire_).layers[0].base, 0, Transition::cut);
  channel.play_on(detail::sane_step(seconds));
  members_[member].events = {};
}

Animator::Queued Crowd::queue(size_t member, MoveId action) {
  require(member < size() && action < repertoire_.move_count() && repertoire_.layer_of(action) == 0,
          "the crowd has no such member or move");
  return channel_of(member).queue(action, 0);
}

void Crowd::play(size_t member, MoveId base, float seconds) {
  require(member < size() && base < repertoire_.move_count() && repertoire_.layer_of(base) == 0,
          "the crowd has no such member or move");
  members_[member].next_base = base;
  members_[member].next_seconds = detail::sane_step(seconds);
}

void Crowd::set_value(size_t member, size_t value, float number) {
  const size_t each = data_of(repertoire_).values.size();
  require(member < size() && value < each, "the crowd has no such member or value");
  values_[member * each + value] = detail::sane_value(number);
}

Crowd::Stand Crowd::stand(size_t member) const {
  return {Vec3{position(member)}, members_[member].heading};
}

WorldPoint Crowd::position(size_t member) const {
  const Member& own = members_.at(member);
  return own.position + WorldPoint{own.velocity * own.behind};
}

void Crowd::place(size_t member, Stand stand) {
  place_at(member, WorldPoint{stand.position}, stand.heading);
}

void Crowd::place_at(size_t member, const WorldPoint& position, float heading) {
  Member& own = members_.at(member);
  own.position = position;
  own.heading = heading;
  own.velocity = Vec3{0};
}

void Crowd::update(size_t index, const Director& director) {
  Member& member = members_[index];
  if (director) member.order = director(index, member.behind);
  const float seconds = std::exchange(member.behind, 0);
  Channel channel = channel_of(index);
  if (detail::incoming_weight(member.channel) == 1) {
    member.next_base ? channel.play(std::exchange(member.next_base, std::nullopt),
                                    member.next_seconds, Transition::cross_fade)
                     : channel.change_state();
  }
  const RootMotion motion = channel.play_on(detail::sane_step(seconds * member.order.speed));
  const Vec3 step =
      detail::travel(member.heading, {motion.translation * detail::sane_value(member.order.stride),
                                      motion.turn + detail::sane_value(member.order.turn)});
  member.position += WorldPoint{step};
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
      if (members_[m].events.reported > 0) log_of(m).begin_step();
      if (period <= 1 || (steps_ + m) % period == 0) update(m, director);
      members_[m].events.reported = members_[m].events.fired;
    }
  });
}

void Crowd::transfer(detail::Archive& archive) {
  archive(members_, values_, steps_);
  for (size_t m = 0; m < size(); ++m) {
    log_of(m).transfer(archive);
    if (archive.restoring())
      archive.demand(detail::is_possible(data_of(repertoire_), members_[m].channel) &&
                     (!members_[m].next_base || *members_[m].next_base < repertoire_.move_count()));
  }
}

void Crowd::save(Snapshot& snapshot) const {
  detail::Archive::save(data_of(repertoire_).identity + size() + 1, *this, snapshot);
}

Result<void> Crowd::restore(std::span<const std::byte> snapshot) {
  return detail::Archive::restore(data_of(repertoire_).identity + size() + 1, *this, snapshot,
                                  [&] { *this = Crowd(repertoire_, size()); });
}

}  // namespace sinew
