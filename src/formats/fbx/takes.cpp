// Bakes takes. A node's curves drive Euler angles and pivots, which playback knows nothing of, so
// the whole chain is evaluated at every key and every frame.

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include <fmt/core.h>

#include "formats/fbx/curve.hpp"
#include "formats/fbx/read.hpp"

namespace sinew::fbx {
namespace {

constexpr double most_frames = 1e6;

/// One component of an animated property.
struct Driver {
  std::optional<Curve> curve;
  /// What the take says that it is when it has no curve.
  std::optional<double> fixed;

  double at(int64_t time, Side side, double rest) const {
    return curve ? curve->at(time, side) : fixed.value_or(rest);
  }
};

using Drivers = std::array<Driver, 3>;

class Baker {
 public:
  Baker(const Scene& scene, const Object& stack) : scene_(scene), stack_(stack) {}

  /// False if the layer has no keys. Of several layers, the first to drive a property keeps it.
  bool add_layer(const Object& layer) {
    bool keyed = false;
    for (const Object* curve_node : layer.all("AnimationCurveNode")) {
      for (const auto& [target, property] : curve_node->owners) {
        if (property.empty()) continue;
        Drivers drivers = read_drivers(*curve_node, property);
        for (const Driver& driver : drivers) {
          if (!driver.curve) continue;
          keyed = true;
          first_key_ = std::min(first_key_, driver.curve->times().front());
          last_key_ = std::max(last_key_, driver.curve->times().back());
        }
        drivers_.emplace(std::pair(target, property), std::move(drivers));
      }
    }
    return keyed;
  }

  /// `listed` is the take's entry in the file's Takes section, if it has one.
  Take bake(const Record& listed) {
    start_ = stack_.properties.integer("LocalStart");
    stop_ = stack_.properties.integer("LocalStop");
    if (stop_ <= start_) {
      start_ = listed["LocalTime"].integer(0);
      stop_ = listed["LocalTime"].integer(1);
    }
    if (stop_ <= start_) {
      start_ = first_key_;
      stop_ = last_key_;
    }
    if (!is_usable_time(start_) || !is_usable_time(stop_) ||
        seconds(stop_) * scene_.frames_per_second > most_frames) {
      stack_.fail(fmt::format("is over the limit of {} frames", most_frames));
    }

    Take take{.name = stack_.name,
              .duration = seconds(stop_),
              .frame_rate = static_cast<float>(scene_.frames_per_second)};
    for (size_t joint = 0; joint < scene_.nodes.size(); ++joint) bake_node(joint, take);
    for (const ShapeChannel& channel : scene_.channels) bake_channel(channel, take);
    return take;
  }

 private:
  Drivers read_drivers(const Object& curve_node, std::string_view property) const {
    Drivers drivers;
    const std::string own = fmt::format("d|{}", property);
    const std::array<std::string_view, 3> names{
        curve_node.properties.find(own) != nullptr ? std::string_view(own) : "d|X", "d|Y", "d|Z"};
    for (size_t c = 0; c < 3; ++c) {
      if (curve_node.properties.find(names[c]) != nullptr) {
        drivers[c].fixed = curve_node.properties.number(names[c]);
      }
      if (const Object* object = curve_node.first("AnimationCurve", names[c])) {
        Curve curve(*object, scene_.ticks_per_second);
        if (!curve.times().empty()) drivers[c].curve = std::move(curve);
      }
    }
    return drivers;
  }

  const Drivers* find(const Object* target, std::string_view property) const {
    const auto found = drivers_.find({target, property});
    return found == drivers_.end() ? nullptr : &found->second;
  }

  float seconds(int64_t time) const {
    return static_cast<float>(static_cast<double>(time - start_) / scene_.ticks_per_second);
  }

  /// Every key of these properties, and every frame between. Between the frames of a baked take
  /// nothing was meant, and Euler curves can swing wildly there; hand-set keys, which are farther
  /// apart, are followed in quarter frames.
  std::vector<int64_t> sample_times(std::span<const Drivers* const> properties) const {
    std::vector<int64_t> times{start_};
    for (const Drivers* drivers : properties) {
      for (size_t c = 0; drivers != nullptr && c < 3; ++c) {
        const std::optional<Curve>& curve = (*drivers)[c].curve;
        if (!curve || curve->constant()) continue;
        times.push_back(stop_);
        std::copy_if(curve->times().begin(), curve->times().end(), std::back_inserter(times),
                     [&](int64_t time) { return time > start_ && time < stop_; });
      }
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
  void sample(std::span<const Drivers* const> properties, ValuesAt values_at, Add add) const {
    for (const int64_t time : sample_times(properties)) {
      const auto after = values_at(time, Side::after);
      const auto before = values_at(time, Side::before);
      if (time > start_ && before != after) add(seconds(time), before);
      add(seconds(time), after);
    }
  }

  void bake_node(size_t joint, Take& take) const {
    const Node& node = scene_.nodes[joint];
    const Node* const parent = node.parent == no_parent ? nullptr : &scene_.nodes[node.parent];
    // The node's chain, and then its parent's scaling if it has to undo that.
    constexpr size_t links = chain_properties.size();
    std::array<const Drivers*, links + 1> properties{};
    for (size_t link = 0; link < links; ++link) {
      properties[link] = find(node.object, chain_properties[link]);
    }
    if (parent != nullptr && node.ignores_parent_scale) {
      properties[links] = find(parent->object, chain_properties[scaling]);
    }
    if (properties == decltype(properties){}) return;

    const auto values_at = [&](int64_t time, Side side) {
      std::pair values{node.rest, parent != nullptr ? parent->rest[scaling] : Vec3{1}};
      for (size_t link = 0; link <= links; ++link) {
        Vec3& value = link < links ? values.first[link] : values.second;
        for (int c = 0; properties[link] != nullptr && c < 3; ++c) {
          value[c] = to_float((*properties[link])[c].at(time, side, value[c]));
        }
      }
      return values;
    };
    JointTracks& tracks = take.joints.emplace_back(JointTracks{.joint = joint});
    sample(properties, values_at, [&](float time, const auto& values) {
      const Transform local = scene_.local_transform(node, values.first, values.second);
      tracks.translation.add(time, local.translation);
      tracks.rotation.add(time, local.rotation);
      tracks.scale.add(time, local.scale);
    });
    shorten_if_constant(tracks.translation);
    shorten_if_constant(tracks.rotation);
    shorten_if_constant(tracks.scale);
  }

  void bake_channel(const ShapeChannel& channel, Take& take) const {
    const Drivers* const drivers = find(channel.object, "DeformPercent");
    if (drivers == nullptr) return;
    const double rest = channel.object->properties.number("DeformPercent");
    for (size_t shape = 0; shape < channel.shapes.size(); ++shape) {
      MorphTrack& track =
          take.morphs.emplace_back(MorphTrack{.morph = channel.first_morph + shape});
      sample(
          {&drivers, 1},
          [&](int64_t time, Side side) { return (*drivers)[0].at(time, side, rest); },
          [&](float time, double percent) {
            track.weight.add(time, channel.weight(shape, percent));
          });
    }
  }

  static float to_float(double value) { return static_cast<float>(std::clamp(value, -1e38, 1e38)); }

  template <class T>
  static void shorten_if_constant(Track<T>& track) {
    const T first = track.values.front();
    if (std::all_of(track.values.begin(), track.values.end(), [&](T v) { return v == first; })) {
      track = {.times = {0}, .values = {first}};
    }
  }

  const Scene& scene_;
  const Object& stack_;
  std::map<std::pair<const Object*, std::string_view>, Drivers> drivers_;
  int64_t first_key_ = std::numeric_limits<int64_t>::max();
  int64_t last_key_ = std::numeric_limits<int64_t>::min();
  int64_t start_ = 0;
  int64_t stop_ = 0;
};

const Record& find_listed(const Record& takes, std::string_view name) {
  for (const Record& take : takes.children) {
    if (take.name == "Take" && take.text() == name) return take;
  }
  return takes[""];
}

}  // namespace

std::vector<Take> read_takes(const Document& document, const std::vector<Object>& objects,
                             const Scene& scene, std::vector<std::string>& warnings) {
  std::vector<Take> takes;
  for (const Object& stack : objects) {
    if (stack.kind != "AnimationStack") continue;
    Baker baker(scene, stack);
    int keyed_layers = 0;
    for (const Object* layer : stack.all("AnimationLayer")) {
      keyed_layers += baker.add_layer(*layer) ? 1 : 0;
    }
    if (keyed_layers == 0) continue;
    if (keyed_layers > 1) {
      warnings.push_back(fmt::format(
          "take \"{}\" has {} animation layers, which are not mixed: merge them before exporting",
          stack.name, keyed_layers));
    }
    takes.push_back(baker.bake(find_listed(document.root["Takes"], stack.name)));
  }
  return takes;
}

}  // namespace sinew::fbx
