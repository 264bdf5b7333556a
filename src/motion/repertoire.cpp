#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "motion/clip_keys.hpp"
#include "motion/repertoire_data.hpp"
#include "runtime/archive.hpp"
#include "runtime/clip_data.hpp"
#include "runtime/suggest.hpp"
#include "runtime/text.hpp"
#include "sinew/math/rotation.hpp"
#include "sinew/motion/edit.hpp"
#include "sinew/runtime/hierarchy.hpp"

namespace sinew {
namespace detail {
namespace {

template <class Named>
std::optional<size_t> find_named(const std::vector<Named>& list, std::string_view name) {
  const auto found =
      std::find_if(list.begin(), list.end(), [&](const Named& item) { return item.name == name; });
  if (found == list.end()) return std::nullopt;
  return static_cast<size_t>(found - list.begin());
}

template <class Named>
Result<size_t> index_of(const std::vector<Named>& list, std::string_view name,
                        const std::string& what, const std::string& owner) {
  if (const std::optional<size_t> index = find_named(list, name)) return *index;
  std::vector<std::string_view> names;
  names.reserve(list.size());
  for (const Named& item : list) names.push_back(item.name);
  return Error(
      one_line("no " + what + " \"" + std::string(name) + "\" in " + owner + suggest(name, names)));
}

void demand(bool holds, const std::string& complaint) {
  if (!holds) throw Error(complaint);
}

bool is_seconds(float value) { return value >= 0 && std::isfinite(value); }

/// Nothing unless the feet land in turn.
std::vector<double> footfall_times(const std::array<FootContacts, 2>& feet, float duration) {
  const std::vector<Window>& left = feet[0].planted;
  const std::vector<Window>& right = feet[1].planted;
  const auto lifts = [&](const std::vector<Window>& planted) {
    return !planted.empty() && planted[0].to - planted[0].from < 0.9F * duration;
  };
  if (left.size() != right.size() || !lifts(left) || !lifts(right)) return {};
  const size_t skipped = right[0].from < left[0].from ? 1 : 0;
  std::vector<double> times;
  for (size_t i = 0; i < left.size(); ++i) {
    times.push_back(left[i].from);
    times.push_back(i + skipped < right.size() ? double{right[i + skipped].from}
                                               : double{right[0].from} + duration);
  }
  times.push_back(times[0] + duration);
  const auto too_close = [](double a, double b) { return b - a < 0.05; };
  if (std::adjacent_find(times.begin(), times.end(), too_close) != times.end()) times.clear();
  return times;
}

/// About the middle of the smallest cone around some rotations, by ever shorter steps toward the
/// farthest.
Quat find_centre(std::span<const Quat> rotations) {
  Quat centre = rotations[0];
  for (int step = 2; step < 18; ++step) {
    const Quat farthest =
        *std::min_element(rotations.begin(), rotations.end(), [&](Quat a, Quat b) {
          return std::abs(glm::dot(centre, a)) < std::abs(glm::dot(centre, b));
        });
    centre = slerp(centre, farthest, 1 / static_cast<float>(step));
  }
  return centre;
}

class Builder {
 public:
  Builder(const Character& character, const AnimatorOptions& options)
      : character_(character),
        skeleton_(character.skeleton),
        options_(options),
        data_{.name = character.name,
              .skeleton = character.skeleton,
              .values = options.values,
              .settle_seconds = options.settle_seconds,
              .queue_length = options.queue_length} {}

  RepertoireData build() && {
    demand(is_seconds(options_.blend_frames) && is_seconds(options_.settle_seconds),
           "an animator's blend and settling time must not be negative");
    demand(options_.queue_length <= longest_queue,
           "an animator's queue holds at most " + std::to_string(longest_queue));
    for (NamedValue& value : data_.values)
      value.start = std::isfinite(value.start) ? value.start : 0;
    data_.layers.push_back({JointMask(skeleton_, 1)});
    for (const AnimatorLayer& layer : options_.layers) add_layer(layer);

    std::vector<Move> moves;
    for (size_t c = 0; c < character_.clips.size(); ++c)
      moves.push_back({.name = character_.clip_info.at(c).name, .clips = {{std::to_string(c)}}});
    for (const Move& move : options_.moves) {
      const std::optional<size_t> known = find_named(moves, move.name);
      (known ? moves[*known] : moves.emplace_back()) = move;
    }
    for (const Move& move : moves) add_move(move);

    find_tame_moves();
    set_base(0, options_.base);
    for (size_t l = 0; l < options_.layers.size(); ++l) set_base(l + 1, options_.layers[l].base);
    for (const StateChange& change : options_.changes) add_change(change);
    return std::move(data_);
  }

 private:
  MoveId move_id(const std::string& name) const {
    return static_cast<MoveId>(index_of(data_.moves, name, "clip or move", data_.name).value());
  }
  size_t value_id(const std::string& name) const {
    return index_of(data_.values, name, "value", "the animator").value();
  }
  std::optional<size_t> optional_value(const std::string& name) const {
    return name.empty() ? std::nullopt : std::optional(value_id(name));
  }

  void add_layer(const AnimatorLayer& layer) {
    demand(is_seconds(layer.half_life), "layer \"" + layer.name + "\" has a negative half-life");
    JointMask mask(skeleton_, layer.mask.empty() ? 1 : 0);
    if (layer.morphs) mask.set_morphs(1);
    for (const auto& [joint, share] : layer.mask) {
      demand(share >= 0 && share <= 1, "the share of \"" + joint + "\" must be from 0 to 1");
      mask.set_branch(skeleton_, character_.joint_id(joint).value(), share);
    }
    data_.layers.push_back(
        {std::move(mask), layer.additive, {}, optional_value(layer.weight), layer.half_life});
  }

  void set_base(size_t layer, const std::string& name) {
    if (name.empty()) return;
    const MoveId move = move_id(name);
    demand(data_.moves[move].layer == layer,
           "the base \"" + name + "\" is a move of another layer");
    data_.layers[layer].base = move;
  }

  ClipId keep(const Clip& clip) {
    data_.clips.push_back(clip);
    return static_cast<ClipId>(data_.clips.size() - 1);
  }

  void find_footfalls(const Clip& clip, Strand& strand) const {
    const std::array<FootContacts, 2>& feet = strand.contacts =
        find_contacts(skeleton_, clip, true);
    if (skeleton_.size() == 0) return;
    const auto stance = [&](double time) {
      const ModelPose pose = to_model(
          skeleton_, local_at(skeleton_, data_.clips[strand.once], static_cast<float>(time)));
      return pose.joints[feet[0].joint].translation() - pose.joints[feet[1].joint].translation();
    };
    strand.footfalls.times = footfall_times(feet, clip.duration());
    for (const double time : strand.footfalls.times)
      strand.footfalls.stances.push_back(stance(std::fmod(time, clip.duration())));
    strand.last_stance = stance(clip.duration());
  }

  Strand make_strand(ClipId id, bool mirrored, const AnimatorLayer* additive) {
    const auto own = [&](ClipId clip) {
      return mirrored ? mirror(skeleton_, character_.clips[clip]) : character_.clips[clip];
    };
    const Clip clip = own(id);
    auto [once, path, carriers] = split_root_motion(character_, clip);
    if (additive != nullptr) {
      const Clip reference =
          additive->reference.empty()
              ? once
              : split_root_motion(character_, own(character_.clip_id(additive->reference).value()))
                    .in_place;
      once = make_additive(skeleton_, once, local_at(skeleton_, reference, 0));
    }
    Strand strand{.name = character_.clip_info[id].name + (mirrored ? ", mirrored" : ""),
                  .once = keep(once),
                  .looped = keep(close_loop(skeleton_, once)),
                  .duration = clip.duration(),
                  .path = std::move(path)};
    if (additive == nullptr) find_footfalls(clip, strand);
    return strand;
  }

  void add_strands(const std::vector<BlendPoint>& points, MoveData& move) {
    const AnimatorLayer* const additive =
        data_.layers[move.layer].additive ? &options_.layers[move.layer - 1] : nullptr;
    for (const BlendPoint& point : points) {
      const auto here = [&](const Strand& other) { return other.at == point.at; };
      demand(std::isfinite(glm::dot(point.at, point.at)) &&
                 std::none_of(move.strands.begin(), move.strands.end(), here),
             "each clip of move \"" + move.name + "\" needs a place of its own");
      const ClipId id = character_.clip_id(point.clip).value();
      const auto key = std::tuple(id, point.mirror, additive != nullptr ? move.layer : 0);
      if (!strands_.contains(key)) strands_[key] = make_strand(id, point.mirror, additive);
      move.strands.emplace_back(strands_[key]).at = point.at;
      if (!move.lead().walks() && move.strands.back().walks())
        move.leader = move.strands.size() - 1;
    }
  }

  static void check(const Move& move) {
    const std::string about = "move \"" + move.name + "\": ";
    demand(move.clips.size() <= most_blend_points,
           about + "a blend space has at most " + std::to_string(most_blend_points) + " clips");
    demand(move.speed >= 1e-3F && move.speed <= 1e3F,
           about + "its speed must be from 0.001 to 1000");
    demand(is_seconds(move.half_life) && is_seconds(move.blend_in.value_or(0)) &&
               is_seconds(move.blend_out.value_or(0)) && move.expires >= 0,
           about + "its blends, half-life and expiry must not be negative");
    demand(!move.cancel || move.cancel->from <= move.cancel->to,
           about + "its cancel window ends before it starts");
  }

  void add_move(const Move& move) {
    check(move);
    MoveData data{.name = move.name,
                  .by = {optional_value(move.by[0]), optional_value(move.by[1])},
                  .half_life = move.half_life,
                  .speed = move.speed,
                  .loop = move.loop,
                  .transition = move.transition,
                  .priority = move.priority,
                  .cancel = move.cancel,
                  .expires = move.expires,
                  .hold = move.hold};
    if (!move.layer.empty())
      data.layer = 1 + index_of(options_.layers, move.layer, "layer", "the animator").value();
    const std::vector<BlendPoint> points =
        move.clips.empty() ? std::vector<BlendPoint>{{move.name}} : move.clips;
    add_strands(points, data);

    const float duration = data.lead().duration;
    const ClipInfo& info =
        character_.clip_info.at(character_.clip_id(points[data.leader].clip).value());
    const auto seconds = [&](std::optional<float> frames) {
      return std::min(frames.value_or(options_.blend_frames) / info.frame_rate, duration) /
             move.speed;
    };
    data.blend_in = seconds(move.blend_in);
    data.blend_out = seconds(move.blend_out);
    for (const auto& [name, time] : move.events) {
      demand(time >= 0 && time <= duration + 1e-3F, "move \"" + move.name + "\": event \"" + name +
                                                        "\" is not within its " +
                                                        std::to_string(duration) + " s");
      data.marks.push_back(
          {std::min(time, duration), static_cast<uint32_t>(data_.event_names.size())});
      data_.event_names.push_back(name);
    }
    std::stable_sort(data.marks.begin(), data.marks.end(),
                     [](MoveData::Mark a, MoveData::Mark b) { return a.time < b.time; });
    data_.moves.push_back(std::move(data));
  }

  /// Rotations that are all within a quarter turn of one are within half a turn of each other.
  void find_tame_moves() {
    std::vector<std::vector<KeyPose>> keys;
    for (const Clip& clip : data_.clips) keys.push_back(keys_of(skeleton_, clip));
    std::vector<bool> tame(keys.size(), true);
    std::vector<Quat> rotations;
    for (size_t j = 0; j < skeleton_.size() && !keys.empty(); ++j) {
      rotations.clear();
      for (const std::vector<KeyPose>& clip : keys) {
        for (const KeyPose& key : clip) rotations.push_back(key.pose.joint(j).rotation);
      }
      const Quat centre = find_centre(rotations);
      auto next = rotations.begin();
      for (size_t c = 0; c < keys.size(); ++c) {
        const auto first = std::exchange(next, next + static_cast<ptrdiff_t>(keys[c].size()));
        if (std::any_of(first, next, [&](Quat q) { return std::abs(glm::dot(centre, q)) < 0.71F; }))
          tame[c] = false;
      }
    }
    for (MoveData& move : data_.moves) {
      move.tame = std::all_of(move.strands.begin(), move.strands.end(), [&](const Strand& strand) {
        return tame[strand.once] && tame[strand.looped];
      });
    }
  }

  void add_change(const StateChange& change) {
    const std::string about = "the change to \"" + change.to + "\" ";
    ChangeData data{.to = move_id(change.to),
                    .at_end = change.at_end,
                    .seconds = change.seconds,
                    .transition = change.transition};
    const size_t layer = data_.moves[data.to].layer;
    demand(is_seconds(change.seconds), about + "takes a negative time");
    if (!change.from.empty()) {
      const MoveId from = move_id(change.from);
      demand(data_.moves[from].layer == layer, about + "is from a move of another layer");
      data.from = from;
    }
    for (const Condition& condition : change.when)
      data.tests.push_back({value_id(condition.value), condition.test, condition.threshold});
    data_.layers[layer].changes.push_back(std::move(data));
  }

  const Character& character_;
  const Skeleton& skeleton_;
  const AnimatorOptions& options_;
  RepertoireData data_;
  /// By clip, mirroring and additive layer.
  std::map<std::tuple<ClipId, bool, size_t>, Strand> strands_;
};

}  // namespace

double Footfalls::phase_at(double time) const {
  const double duration = times.back() - times.front();
  const double lap = std::floor((time - times.front()) / duration);
  const double within = time - lap * duration;
  const auto next = std::upper_bound(times.begin() + 1, times.end() - 1, within);
  return lap * static_cast<double>(times.size() - 1) +
         static_cast<double>(next - times.begin() - 1) + (within - next[-1]) / (next[0] - next[-1]);
}

double Footfalls::time_at(double phase) const {
  const auto steps = static_cast<double>(times.size() - 1);
  const double lap = std::floor(phase / steps);
  const double within = phase - lap * steps;
  const size_t step = std::min(static_cast<size_t>(std::max(within, 0.0)), times.size() - 2);
  return lap * (times.back() - times.front()) + times[step] +
         (times[step + 1] - times[step]) * (within - static_cast<double>(step));
}

double Footfalls::step_at(double phase) const {
  return time_at(std::floor(phase) + 1) - time_at(std::floor(phase));
}

}  // namespace detail

Result<Repertoire> Repertoire::make(const Character& character,
                                    const AnimatorOptions& options) try {
  auto data = std::make_shared<detail::RepertoireData>(detail::Builder(character, options).build());
  uint64_t& sum = data->identity = detail::digest_of(data->skeleton.parents(), data->queue_length);
  for (const Clip& clip : data->clips)
    sum = detail::digest_of(clip.data().rotations, detail::digest_of(clip.data().middle, sum));
  for (const detail::MoveData& move : data->moves) {
    const std::array numbers{move.speed,   move.blend_in,        move.blend_out,
                             move.expires, move.lead().duration, data->settle_seconds};
    sum = detail::digest_of(
        move.marks,
        detail::digest_of(numbers,
                          detail::digest_of(move.name, sum + move.strands.size() + move.layer)));
  }
  for (const detail::LayerData& layer : data->layers)
    sum = detail::digest_of(
        layer.mask.joints(),
        (sum + layer.changes.size() + data->values.size()) * 65599 + layer.base.value_or(~0U));
  return Repertoire(std::move(data));
} catch (const Error& error) {
  return Error(one_line(error.what()));
} catch (const std::invalid_argument& error) {
  // Taking the root motion out of a clip with vast numbers can overflow.
  return Error(one_line(character.name + ": " + error.what()));
}

Result<MoveId> Repertoire::move_id(std::string_view name) const {
  const Result<size_t> index = detail::index_of(data_->moves, name, "clip or move", data_->name);
  if (!index) return index.error();
  return static_cast<MoveId>(index.value());
}

Result<size_t> Repertoire::value_id(std::string_view name) const {
  return detail::index_of(data_->values, name, "value", "the animator");
}

size_t Repertoire::move_count() const { return data_->moves.size(); }
size_t Repertoire::queue_length() const { return data_->queue_length; }
const std::string& Repertoire::move_name(MoveId move) const { return data_->moves.at(move).name; }
size_t Repertoire::layer_of(MoveId move) const { return data_->moves.at(move).layer; }
std::span<const std::string> Repertoire::event_names() const { return data_->event_names; }

}  // namespace sinew
