#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "math/float_mode.hpp"
#include "motion/repertoire_data.hpp"
#include "runtime/archive.hpp"
#include "runtime/check_character.hpp"
#include "runtime/clip_data.hpp"
#include "runtime/find_named.hpp"
#include "runtime/inside.hpp"
#include "runtime/sort.hpp"

namespace sinew {
namespace detail {
namespace {

void demand(bool holds, const std::string& complaint) {
  if (!holds) throw Error(complaint);
}

bool is_seconds(float value) { return value >= 0 && std::isfinite(value); }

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
    demand(options_.queue_length <= max_queue_length,
           "an animator's queue holds at most " + std::to_string(max_queue_length));
    demand(std::max(options_.layers.size(), options_.direct.size()) < UINT16_MAX,
           "an animator has too many layers or direct clips");
    for (NamedValue& value : data_.values)
      value.start = std::isfinite(value.start) ? value.start : 0;
    data_.layers.push_back({"", JointMask(skeleton_, 1)});
    for (const AnimatorLayer& layer : options_.layers) add_layer(layer);

    std::vector<Move> moves;
    moves.reserve(character_.clips.size());
    for (size_t c = 0; c < character_.clips.size(); ++c)
      moves.push_back({.name = character_.clip_info.at(c).name, .clips = {{std::to_string(c)}}});
    for (const Move& move : options_.moves) {
      const std::optional<size_t> known = find_named(moves, move.name);
      (known ? moves[*known] : moves.emplace_back()) = move;
    }
    for (const Move& move : moves) add_move(move);

    for (const DirectClip& clip : options_.direct) add_direct(clip);

    set_base(0, options_.base);
    for (size_t l = 0; l < options_.layers.size(); ++l) set_base(l + 1, options_.layers[l].base);
    for (const StateChange& change : options_.changes) add_change(change);
    add_guides();
    for (size_t l = 1; l < data_.layers.size(); ++l)
      data_.layers[l].turns_only = turns_only(data_.layers[l].mask);
    return std::move(data_);
  }

 private:
  void add_direct(const DirectClip& own) {
    demand(own.alternatives.empty() || !own.loop,
           "a direct clip that has alternatives cannot loop");
    const ClipId id = character_.clip_id(own.clip).value();
    RepertoireData::Direct direct{make_sample(id, {own.root_motion}), own.loop, own.cross_fade};
    if (!own.loop) direct.sample.looped = direct.sample.once;
    direct.clips = {direct.sample.looped};
    direct.moves = {id};
    for (const auto& [other, source] : own.alternatives) {
      demand(data_of(other).joint_count == skeleton_.size() &&
                 data_of(other).morph_count == skeleton_.morphs().size() &&
                 source < character_.clips.size(),
             "an alternative to \"" + own.clip + "\" was made for another character");
      direct.clips.push_back(keep(other));
      direct.moves.push_back(source);
    }
    for (const MoveId move : direct.moves)
      data_.direct_events = data_.direct_events || !data_.moves[move].marks.empty();
    data_.direct.push_back(std::move(direct));
  }

  bool turns_only(const JointMask& mask) const {
    const size_t stride = mask.joints().size();
    const auto is_covered = [&](const auto& moved) {
      return moved.channel < PoseLayout::planes * stride ? mask.joints()[moved.channel % stride] > 0
                                                         : mask.morphs() > 0;
    };
    const auto covers_any = [&](const auto& list) {
      return std::any_of(list.begin(), list.end(), is_covered);
    };
    return std::none_of(data_.clips.begin(), data_.clips.end(), [&](const Clip& clip) {
      const auto& [bytes, shorts, floats] = data_of(clip).offsets;
      return covers_any(data_of(clip).held) || covers_any(bytes.columns) ||
             covers_any(shorts.columns) || covers_any(floats.columns);
    });
  }

  void add_guides() {
    using Clips = std::vector<const std::vector<RotationCone>*>;
    data_.guides = Guides(skeleton_.size());
    std::vector<Clips> of_layer(data_.layers.size());
    for (MoveData& move : data_.moves) {
      Clips clips;
      for (const BlendSample& sample : move.samples) clips.push_back(&sample.prepared->cones);
      move.guide = data_.guides.add(clips);
      of_layer[move.layer].insert(of_layer[move.layer].end(), clips.begin(), clips.end());
    }
    std::array<Clips, 3> direct;
    for (const RepertoireData::Direct& clip : data_.direct) {
      direct[clip.cross_fades ? 1 : 0].push_back(&clip.sample.prepared->cones);
      direct[2].push_back(&clip.sample.prepared->cones);
    }
    for (size_t set = 0; set < direct.size(); ++set)
      data_.direct_guides[set] = data_.guides.add(direct[set]);

    Clips under = of_layer[0];
    std::vector<RotationCone> at_rest;
    for (const Joint& joint : skeleton_.joints()) at_rest.push_back({joint.rest.rotation});
    if (!data_.layers[0].base) under.push_back(&at_rest);
    for (size_t l = 1; l < data_.layers.size(); ++l) {
      if (data_.layers[l].additive) continue;
      under.insert(under.end(), of_layer[l].begin(), of_layer[l].end());
      data_.layers[l].guide = data_.guides.add(under);
    }
  }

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
    data_.layers.push_back({layer.name,
                            std::move(mask),
                            layer.additive,
                            {},
                            optional_value(layer.weight),
                            layer.half_life});
    demand(!layer.model_space || !layer.additive,
           "layer \"" + layer.name + "\" cannot be both additive and in model space");
    if (layer.model_space)
      data_.layers.back().model_space =
          find_model_space_joints(skeleton_, data_.layers.back().mask);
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

  BlendSample make_sample(ClipId id, const Preparation& how) {
    const Clip& clip = character_.clips[id];
    BlendSample sample{.name = character_.clip_info[id].name + (how.mirror ? ", mirrored" : ""),
                       .source = id,
                       .duration = clip.duration(),
                       .prepared = preparer_.prepare(id, how)};
    const auto [entry, is_new] = kept_.try_emplace(sample.prepared.get());
    if (is_new) {
      const ClipId once = keep(sample.prepared->in_place.value_or(clip));
      entry->second = {once, sample.prepared->looped ? keep(*sample.prepared->looped) : once};
    }
    std::tie(sample.once, sample.looped) = entry->second;
    return sample;
  }

  void add_samples(const Move& source, const std::vector<BlendPoint>& points, MoveData& move) {
    Preparation how{.root_motion = source.root_motion.value_or(options_.root_motion),
                    .close_loop = source.close_loop.value_or(options_.close_loops),
                    .additive = data_.layers[move.layer].additive};
    if (how.additive && !options_.layers[move.layer - 1].reference.empty())
      how.reference = character_.clip_id(options_.layers[move.layer - 1].reference).value();
    for (const BlendPoint& point : points) {
      const auto here = [&](const BlendSample& other) { return other.at == point.at; };
      demand(std::isfinite(glm::dot(point.at, point.at)) &&
                 std::none_of(move.samples.begin(), move.samples.end(), here),
             "each clip of move \"" + move.name + "\" needs a place of its own");
      how.mirror = point.mirror;
      move.samples.push_back(make_sample(character_.clip_id(point.clip).value(), how));
      move.samples.back().at = point.at;
      if (!move.lead().walks() && move.samples.back().walks())
        move.leader = move.samples.size() - 1;
    }
  }

  static void check(const Move& move) {
    const std::string about = "move \"" + move.name + "\": ";
    demand(move.clips.size() <= max_blend_points,
           about + "a blend space has at most " + std::to_string(max_blend_points) + " clips");
    demand(move.speed >= 1e-3F && move.speed <= 1e3F,
           about + "its speed must be from 0.001 to 1000");
    demand(is_seconds(move.half_life) && is_seconds(move.blend_in.value_or(0)) &&
               is_seconds(move.blend_out.value_or(0)) && move.expires >= 0,
           about + "its blends, half-life and expiry must not be negative");
    demand(!move.cancel || move.cancel->from <= move.cancel->to,
           about + "its cancel window ends before it starts");
    demand(move.steer >= 0, about + "its steer must not be negative");
    demand(
        move.layer.empty() || !(move.cancels_layers || move.keep_velocity || move.steer > 0),
        about + "only a move of the whole body can cancel layers, keep a velocity or be steered");
    for (const ClipEvent& event : move.events)
      demand(event.length >= 0, about + "event \"" + event.name + "\" has a negative length");
    for (const auto& [name, keys] : move.curves) {
      bool sound = !keys.empty();
      for (size_t k = 0; k < keys.size(); ++k)
        sound =
            sound && std::isfinite(keys[k].x + keys[k].y) && (k == 0 || keys[k - 1].x <= keys[k].x);
      demand(sound, std::string(about)
                        .append("curve \"")
                        .append(name)
                        .append("\" needs finite keys, in the order of their times"));
    }
  }

  size_t curve_id(const std::string& name) {
    if (!find_named(data_.curves, name)) data_.curves.push_back({name});
    return find_named(data_.curves, name).value();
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
                  .hold = move.hold,
                  .cancels_layers = move.cancels_layers,
                  .keep_velocity = move.keep_velocity,
                  .steer = move.steer};
    data_.cancels_layers = data_.cancels_layers || (move.cancels_layers && data_.layers.size() > 1);
    for (const auto& [name, keys] : move.curves)
      data.curves.push_back({curve_id(name), false, keys});
    if (!move.layer.empty())
      data.layer = 1 + index_of(options_.layers, move.layer, "layer", "the animator").value();
    const std::vector<BlendPoint> points =
        move.clips.empty() ? std::vector<BlendPoint>{{move.name}} : move.clips;
    add_samples(move, points, data);

    const float duration = data.lead().duration;
    const ClipInfo& info =
        character_.clip_info.at(character_.clip_id(points[data.leader].clip).value());
    const auto seconds = [&](std::optional<float> frames) {
      return std::min(frames.value_or(options_.blend_frames) / info.frame_rate, duration) /
             move.speed;
    };
    data.blend_in = seconds(move.blend_in);
    data.blend_out = seconds(move.blend_out);
    for (const auto& [name, time, length] : move.events) {
      demand(time >= 0 && time <= duration + 1e-3F, "move \"" + move.name + "\": event \"" + name +
                                                        "\" is not within its " +
                                                        std::to_string(duration) + " s");
      data.marks.push_back(
          {std::min(time, duration), static_cast<uint32_t>(data_.event_names.size())});
      data_.event_names.push_back(name);
      if (length > 0) data.curves.push_back({curve_id(name), true, {{time, time + length}}});
    }
    detail::stable_sort(data.marks,
                        [](MoveData::Mark a, MoveData::Mark b) { return a.time < b.time; });
    data_.moves.push_back(std::move(data));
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
  ClipPreparer preparer_{character_};
  /// Where each prepared clip is among the repertoire's: in place, and looped.
  std::map<const PreparedClip*, std::pair<ClipId, ClipId>> kept_;
};

/// Covers all that decides how a snapshot plays on.
uint64_t repertoire_identity(const RepertoireData& data) {
  uint64_t sum = identity_of(data.skeleton);
  const auto add = [&](const auto&... numbers) { sum = Archive::checksum(sum, numbers...); };
  add(data.settle_seconds, data.queue_length, data.values.size());
  for (const MoveData& move : data.moves) {
    sum = digest_of(move.marks, digest_of(move.name, sum));
    add(std::array{move.half_life, move.speed, move.blend_in, move.blend_out, move.expires},
        move.by, move.layer, move.loop, move.transition, move.priority, move.cancel, move.hold);
    add(move.cancels_layers, move.keep_velocity, move.steer, move.curves);
    for (const BlendSample& sample : move.samples) add(sample.at, sample.prepared->identity);
  }
  for (const RepertoireData::Direct& direct : data.direct)
    add(direct.loops, direct.cross_fades, direct.clips.size(), direct.sample.prepared->identity);
  for (const LayerData& layer : data.layers) {
    sum = digest_of(layer.mask.joints(), sum);
    add(layer.mask.morphs(), layer.additive, layer.base, layer.weight, layer.half_life,
        layer.changes, layer.model_space.size());
  }
  return sum;
}

}  // namespace

}  // namespace detail

Result<Repertoire> Repertoire::make(const Character& character,
                                    const AnimatorOptions& options) try {
  const detail::StandardFloats floats;
  try {
    detail::check_clips(character);
  } catch (const Error& error) {
    throw Error((character.name.empty() ? "the character" : character.name) + ": " + error.what());
  }
  auto data = std::make_shared<detail::RepertoireData>(detail::Builder(character, options).build());
  data->identity = detail::repertoire_identity(*data);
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

Result<size_t> Repertoire::curve_id(std::string_view name) const {
  return detail::index_of(data_->curves, name, "curve or window", "the animator");
}

size_t Repertoire::move_count() const { return data_->moves.size(); }
size_t Repertoire::queue_length() const { return data_->queue_length; }
const std::string& Repertoire::move_name(MoveId move) const { return data_->moves.at(move).name; }
size_t Repertoire::layer_of(MoveId move) const { return data_->moves.at(move).layer; }
size_t Repertoire::layer_count() const { return data_->layers.size(); }
const std::string& Repertoire::layer_name(size_t layer) const {
  return data_->layers.at(layer).name;
}
size_t Repertoire::clip_count(MoveId move) const { return data_->moves.at(move).samples.size(); }
const std::string& Repertoire::clip_name(MoveId move, size_t clip) const {
  return data_->moves.at(move).samples.at(clip).name;
}
const std::string& Repertoire::direct_clip_name(size_t clip) const {
  return data_->direct.at(clip).sample.name;
}
std::span<const std::string> Repertoire::event_names() const { return data_->event_names; }

}  // namespace sinew
