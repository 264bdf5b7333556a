#include "sinew/motion/crowd.hpp"

#include <numeric>

#include "c/boundary.hpp"
#include "sinew/math/rotation.hpp"

using namespace sinew;
using namespace sinew::c;

struct SinewCrowd {
  Crowd crowd;
  CrowdRig rig;
  /// The index of each member.
  std::vector<uint32_t> everyone;
};

namespace {

Crowd& with_member(SinewCrowd* crowd, size_t member) {
  require(member < given(crowd)->crowd.size(), "the crowd has no such member");
  return crowd->crowd;
}

}  // namespace

SinewStatus sinew_crowd_create(const SinewDescription* description, size_t count,
                               SinewCrowd** crowd) {
  return guard([&] {
    SinewCrowd*& result = *given(crowd);
    const ActorDescription& kind = given(description)->actor;
    // Palettes need no meshes.
    result = new SinewCrowd{Crowd(kind.repertoire(), count),
                            CrowdRig(kind.repertoire(), {.skin = kind.character().model->skin}),
                            std::vector<uint32_t>(count)};
    std::iota(result->everyone.begin(), result->everyone.end(), 0);
  });
}

void sinew_crowd_free(SinewCrowd* crowd) { delete crowd; }

SinewStatus sinew_crowd_queue(SinewCrowd* crowd, size_t member, size_t move, SinewQueued* queued) {
  return guard([&] {
    Crowd& all = with_member(crowd, member);
    give_queued(all.queue(member, move_of(all.repertoire(), move)), queued);
  });
}

SinewStatus sinew_crowd_play(SinewCrowd* crowd, size_t member, size_t move, float seconds) {
  return guard([&] {
    Crowd& all = with_member(crowd, member);
    all.play(member, move_of(all.repertoire(), move), checked(seconds));
  });
}

SinewStatus sinew_crowd_set_value(SinewCrowd* crowd, size_t member, size_t value, float number) {
  return guard([&] { with_member(crowd, member).set_value(member, value, checked(number)); });
}

SinewStatus sinew_crowd_place(SinewCrowd* crowd, size_t member, const SinewPoint* position,
                              float heading) {
  return guard([&] {
    with_member(crowd, member)
        .place_at(member, from_c(SinewPlacement{*given(position)}).translation, checked(heading));
  });
}

SinewStatus sinew_crowd_start(SinewCrowd* crowd, size_t member, float seconds) {
  return guard([&] { with_member(crowd, member).start(member, checked(seconds)); });
}

SinewStatus sinew_crowd_step(SinewCrowd* crowd, float seconds, const SinewCrowdStep* options) {
  return guard([&] {
    auto& [all, rig, everyone] = *given(crowd);
    const SinewCrowdStep theirs = sized(options);
    const std::span orders = items(theirs.orders, theirs.order_count);
    require(orders.empty() || orders.size() == all.size(), "each member needs an order, or none");
    for (const SinewCrowdOrder& order : orders)
      checked(order.speed + order.stride + order.turn_rate);
    const std::span palettes =
        room(reinterpret_cast<Affine*>(theirs.palettes), theirs.palette_capacity,
             theirs.palettes != nullptr ? all.size() * rig.model.skin.size() : 0);
    const ParallelFor threads = from_c(theirs.parallel_for, theirs.user);
    const auto direct = [&orders](size_t member, float behind) {
      const auto [speed, stride, turn_rate, period] = orders[member];
      return Crowd::Order{speed, stride, turn_rate * behind, std::max(period, 1U)};
    };
    all.advance(checked(seconds), orders.empty() ? Crowd::Director{} : direct, threads);
    if (!palettes.empty()) all.pose(rig, everyone, palettes, threads);
  });
}

SinewStatus sinew_crowd_placements(const SinewCrowd* crowd, SinewPlacement* placements,
                                   size_t capacity) {
  return guard([&] {
    const std::span out = room(placements, capacity, given(crowd)->crowd.size());
    for (size_t m = 0; m < out.size(); ++m) {
      const Quat turn = axis_angle(y_axis, crowd->crowd.stand(m).heading);
      out[m] = {to_c(crowd->crowd.position(m)), {turn.x, turn.y, turn.z, turn.w}, {1, 1, 1}};
    }
  });
}

const char* sinew_crowd_event(const SinewCrowd* crowd, size_t member, size_t index) {
  if (crowd == nullptr || member >= crowd->crowd.size()) return nullptr;
  const std::span events = crowd->crowd.events(member);
  return index < events.size()
             ? crowd->crowd.repertoire().event_names()[events[index].index].c_str()
             : nullptr;
}

SinewStatus sinew_crowd_save(const SinewCrowd* crowd, const void** bytes, size_t* size) {
  return guard([&] { give_snapshot(given(crowd)->crowd, bytes, size); });
}

SinewStatus sinew_crowd_restore(SinewCrowd* crowd, const void* bytes, size_t size) {
  return guard([&] { given(crowd)->crowd.restore(bytes_of(bytes, size)).value(); });
}
