#include "motion/marks.hpp"

namespace sinew::detail {
namespace {

/// What the moves that play say of one curve.
class CurveReading {
 public:
  CurveReading(const RepertoireData& repertoire, size_t curve)
      : repertoire_(repertoire), curve_(curve) {}

  void add(const Voice& voice, float weight) {
    if (!voice.move) return;
    const BlendSample& lead = repertoire_.moves[*voice.move].lead();
    const double time = voice.times[repertoire_.moves[*voice.move].leader];
    add(*voice.move,
        static_cast<float>(voice.loops ? lead.wrap(time) : std::min<double>(time, lead.duration)),
        weight, voice.heard);
  }

  void add(MoveId move, float time, float weight, bool heard) {
    for (const auto& [id, is_window, keys] : repertoire_.moves[move].curves) {
      if (id != curve_) continue;
      if (is_window) {
        is_open = is_open || (heard && time >= keys[0].x && time <= keys[0].y);
        continue;
      }
      const auto next =
          std::partition_point(keys.begin(), keys.end(), [&](Vec2 key) { return key.x <= time; });
      const Vec2 before = next == keys.begin() ? keys[0] : next[-1];
      const bool between = next != keys.begin() && next != keys.end();
      sum +=
          weight * (between ? glm::mix(before.y, next->y, (time - before.x) / (next->x - before.x))
                            : before.y);
      cover += weight;
    }
  }

  /// The weighted values, and the weights of the moves that have the curve.
  float sum = 0;
  float cover = 0;
  bool is_open = false;

 private:
  const RepertoireData& repertoire_;
  size_t curve_;
};

size_t heaviest(std::span<const DirectPlay> direct) {
  return static_cast<size_t>(std::max_element(direct.begin(), direct.end(),
                                              [](const DirectPlay& a, const DirectPlay& b) {
                                                return a.weight < b.weight;
                                              }) -
                             direct.begin());
}

void add_direct_blend(const RepertoireData& repertoire, const AnimatorState& state,
                      CurveReading& reading) {
  const ChannelState& body = state.channels[0];
  const float incoming = incoming_weight(body);
  const float share = (body.in.move ? 0 : incoming) + (body.out.move ? 0 : 1 - incoming);
  float total = 0;
  for (const DirectPlay& play : state.direct) total += std::max(play.weight, 0.0F);
  const size_t leader = heaviest(state.direct);
  for (size_t d = 0; d < state.direct.size(); ++d) {
    const auto [time, rate, weight, alternative] = state.direct[d];
    if (weight > 0)
      reading.add(repertoire.direct[d].moves[alternative], repertoire.direct[d].within(time),
                  share * weight / total, d == leader && !body.in.move);
  }
}

}  // namespace

float read_curve(const RepertoireData& repertoire, const AnimatorState& state, size_t curve) {
  float value = 0;
  for (size_t l = 0; l < state.channels.size(); ++l) {
    const ChannelState& layer = state.channels[l];
    const float shown =
        l == 0 ? 1 : layer.weight.value * uncancelled_share(repertoire, state.channels[0]);
    if (!(shown > 0)) continue;
    CurveReading reading(repertoire, curve);
    const float incoming = incoming_weight(layer);
    reading.add(layer.in, shown * incoming);
    if (incoming < 1) reading.add(layer.out, shown * (1 - incoming));
    if (l == 0) add_direct_blend(repertoire, state, reading);
    if (reading.is_open) return 1;
    value = value * (1 - reading.cover) + reading.sum;
  }
  return value;
}

void fire_direct_events(const RepertoireData& repertoire, std::span<const DirectPlay> direct,
                        float seconds, const EventLog& events) {
  const size_t leader = heaviest(direct);
  const RepertoireData::Direct& clip = repertoire.direct[leader];
  const DirectPlay& play = direct[leader];
  if (!(play.weight > 0)) return;
  for (const MoveData::Mark mark : repertoire.moves[clip.moves[play.alternative]].marks) {
    // Counts how often the mark comes before a time, from any start.
    const auto passed = [&](float time) {
      return clip.loops && clip.sample.duration > 0
                 ? std::ceil((time - mark.time) / clip.sample.duration)
                 : static_cast<float>(mark.time < time);
    };
    if (const float passes = std::abs(passed(play.time + play.rate * seconds) - passed(play.time));
        passes >= 1)
      events.add(mark.event, static_cast<uint32_t>(std::min(passes, 1e9F)));
  }
}

}  // namespace sinew::detail
