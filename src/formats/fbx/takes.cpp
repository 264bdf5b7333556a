// Bakes takes. A node's curves drive Euler angles and pivots, which playback knows nothing of, so
// the whole chain is evaluated at every key and every frame.

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "formats/fbx/layers.hpp"
#include "formats/fbx/read.hpp"
#include "runtime/limits.hpp"

namespace sinew::fbx {
namespace {

class Baker {
 public:
  Baker(const Scene& scene, const Object& stack, const Stack& animated)
      : scene_(scene), stack_(stack), animated_(animated) {}

  /// `listed` is the take's entry in the file's Takes section, if it has one.
  Take bake(const Record& listed, std::vector<std::string>& warnings) {
    start_ = stack_.properties.integer("LocalStart");
    stop_ = stack_.properties.integer("LocalStop");
    if (stop_ <= start_) {
      start_ = listed["LocalTime"].integer(0);
      stop_ = listed["LocalTime"].integer(1);
    }
    if (stop_ <= start_) {
      start_ = animated_.first_key;
      stop_ = animated_.last_key;
    }
    check_span(warnings);
    const size_t max_frames = max_keys(scene_.nodes.size());
    if (!is_usable_time(start_) || !is_usable_time(stop_) ||
        seconds(stop_) * scene_.frames_per_second > static_cast<double>(max_frames)) {
      stack_.fail(fmt::format("is over the limit of {} frames", max_frames));
    }

    Take take{.name = stack_.name,
              .duration = seconds(stop_),
              .frame_rate = static_cast<float>(scene_.frames_per_second)};
    for (const Node& node : scene_.nodes) bake_node(node, take);
    for (const ShapeChannel& channel : scene_.channels) bake_channel(channel, take);
    return take;
  }

 private:
  /// The stated span may be left over from another take, and then misses nearly all the curves. It
  /// may also be a part that the animator picked, which is kept.
  void check_span(std::vector<std::string>& warnings) {
    const auto& spans = animated_.spans;
    std::pair keyed{INT64_MAX, INT64_MIN};
    size_t inside = 0;
    size_t longer = 0;
    for (const auto& [first, last] : spans) {
      keyed = {std::min(keyed.first, first), std::max(keyed.second, last)};
      inside += first < stop_ && last > start_ ? 1 : 0;
      longer += static_cast<double>(last) - static_cast<double>(first) >
                        1.5 * (static_cast<double>(stop_) - static_cast<double>(start_))
                    ? 1
                    : 0;
    }
    if (10 * inside < spans.size() && keyed.first < keyed.second) {
      std::tie(start_, stop_) = keyed;
      warnings.push_back(fmt::format(
          "take \"{}\" states a span that misses its keys; used the keys' own", stack_.name));
    } else if (2 * longer > spans.size()) {
      warnings.push_back(fmt::format(
          "take \"{}\" has keys far outside the span that it states; left those out", stack_.name));
    }
  }

  float seconds(int64_t time) const {
    return static_cast<float>(static_cast<double>(time - start_) / scene_.ticks_per_second);
  }

  /// Every key of these curves, and every frame between. Between the frames of a baked take
  /// nothing was meant, and Euler curves can swing wildly there; hand-set keys, which are farther
  /// apart, are followed in quarter frames.
  std::vector<int64_t> sample_times(const std::vector<const Curve*>& curves) const {
    std::vector<int64_t> times{start_};
    if (!curves.empty()) times.push_back(stop_);
    for (size_t c = 0; c < curves.size(); ++c) {
      // The curves of a baked take all have the same times.
      if (c == 0 || !curves[c]->same_times(*curves[0])) curves[c]->add_times(start_, stop_, times);
    }
    std::sort(times.begin(), times.end());
    times.erase(std::unique(times.begin(), times.end()), times.end());

    const double frame = scene_.ticks_per_second / scene_.frames_per_second;
    std::vector<int64_t> filled{start_};
    for (size_t k = 1; k < times.size(); ++k) {
      const auto from = static_cast<double>(times[k - 1] - start_);
      const auto to = static_cast<double>(times[k] - start_);
      const double step = to - from > 1.5 * frame ? frame / 4 : frame;
      for (auto n = static_cast<int64_t>(from / step + 1.01);
           static_cast<double>(n) < to / step - 0.01; ++n) {
        filled.push_back(start_ + std::llround(static_cast<double>(n) * step));
      }
      filled.push_back(times[k]);
    }
    return filled;
  }

  /// Calls `add` with what `values_at` gives at each sample time: twice where that jumps.
  template <class ValuesAt, class Add>
  void sample(std::span<const Animated* const> properties, ValuesAt values_at, Add add) const {
    std::vector<const Curve*> curves;
    for (const Animated* property : properties) {
      if (property != nullptr) property->find_curves(curves);
    }
    const bool jumps =
        std::any_of(curves.begin(), curves.end(), [](const Curve* c) { return c->can_jump(); });
    const std::vector<int64_t> times = sample_times(curves);
    check_key_limit(times.size(), scene_.nodes.size());
    for (const int64_t time : times) {
      const auto after = values_at(time, Side::after);
      if (jumps && time > start_) {
        if (const auto before = values_at(time, Side::before); before != after)
          add(seconds(time), before);
      }
      add(seconds(time), after);
    }
  }

  void bake_node(const Node& node, Take& take) const {
    // The node's chain, and then the scaling of those above it that it depends on.
    const std::vector<const Node*> scalers = scene_.scalers_of(node);
    std::vector<const Animated*> properties;
    properties.reserve(chain_properties.size() + scalers.size());
    for (const std::string_view link : chain_properties)
      properties.push_back(animated_.find(node.object, link));
    for (const Node* above : scalers)
      properties.push_back(animated_.find(above->object, chain_properties[scaling]));
    if (std::all_of(properties.begin(), properties.end(),
                    [](const Animated* p) { return p == nullptr; }))
      return;

    const auto values_at = [&](int64_t time, Side side) {
      std::pair values{node.rest, std::vector<Vec3>{}};
      for (const Node* above : scalers) values.second.push_back(above->rest[scaling]);
      for (size_t link = 0; link < properties.size(); ++link) {
        Vec3& value =
            link < node.rest.size() ? values.first[link] : values.second[link - node.rest.size()];
        using enum Animated::Kind;
        const Animated::Kind kind = link == Chain::rotation ? rotation
                                    : link >= scaling       ? scale
                                                            : plain;
        if (properties[link] != nullptr)
          value = properties[link]->at(time, side, value, kind, node.order);
      }
      return values;
    };
    std::array<JointTracks, 2> joints{{{node.joint}, {node.joint - 1}}};
    const std::span<JointTracks> used = std::span(joints).first(node.has_scale_joint ? 2 : 1);
    sample(properties, values_at, [&](float time, const auto& values) {
      const Local local = scene_.local_transform(node, values.first, [&](const Node& above) {
        return values.second[static_cast<size_t>(std::find(scalers.begin(), scalers.end(), &above) -
                                                 scalers.begin())];
      });
      for (JointTracks& tracks : used) {
        const Transform& part = tracks.joint == node.joint ? local.own : local.undo;
        tracks.translation.add(time, part.translation);
        tracks.rotation.add(time, part.rotation);
        tracks.scale.add(time, part.scale);
      }
    });
    for (JointTracks& tracks : used) {
      shorten_if_constant(tracks.translation);
      shorten_if_constant(tracks.rotation);
      shorten_if_constant(tracks.scale);
      take.joints.push_back(std::move(tracks));
    }
  }

  void bake_channel(const ShapeChannel& channel, Take& take) const {
    const Animated* const percent = animated_.find(channel.object, "DeformPercent");
    if (percent == nullptr) return;
    const Vec3 rest(channel.percent(), 0, 0);
    for (size_t shape = 0; shape < channel.shapes.size(); ++shape) {
      MorphTrack& track =
          take.morphs.emplace_back(MorphTrack{.morph = channel.first_morph + shape});
      sample(
          {&percent, 1}, [&](int64_t time, Side side) { return percent->at(time, side, rest).x; },
          [&](float time, float value) { track.weight.add(time, channel.weight(shape, value)); });
    }
  }

  template <class T>
  static void shorten_if_constant(Track<T>& track) {
    const T first = track.values.front();
    if (std::all_of(track.values.begin(), track.values.end(), [&](T v) { return v == first; })) {
      track = {.times = {0}, .values = {first}};
    }
  }

  const Scene& scene_;
  const Object& stack_;
  const Stack& animated_;
  int64_t start_ = 0;
  int64_t stop_ = 0;
};

bool switches_meshes(const Scene& scene, const Stack& animated) {
  std::vector<const Curve*> curves;
  for (const Node& node : scene.nodes) {
    const Animated* const visibility = animated.find(node.object, "Visibility");
    if (visibility != nullptr && node.object->subkind == "Mesh") visibility->find_curves(curves);
  }
  return !curves.empty();
}

const Record& find_listed(const Record& takes, std::string_view name) {
  for (const Record& take : takes.children) {
    if (take.name == "Take" && take.text() == name) return take;
  }
  return takes[""];
}

}  // namespace

std::vector<Take> read_takes(const Document& document, const std::vector<Object>& objects,
                             const Scene& scene, std::vector<std::string>& unplayed) {
  std::vector<Take> takes;
  for (const Object& stack : objects) {
    if (stack.kind != "AnimationStack") continue;
    const Stack animated(stack, scene.ticks_per_second);
    if (!animated.has_keys()) continue;
    const Take& take =
        takes.emplace_back(Baker(scene, stack, animated)
                               .bake(find_listed(document.root["Takes"], stack.name), unplayed));
    if (take.joints.empty() && take.morphs.empty()) {
      unplayed.push_back(fmt::format(
          "take \"{}\" animates only what Sinew cannot play: no node moves, and no blend shape",
          take.name));
    } else if (switches_meshes(scene, animated)) {
      unplayed.push_back(
          fmt::format("take \"{}\" shows and hides meshes, which Sinew cannot play", take.name));
    }
  }
  return takes;
}

}  // namespace sinew::fbx
