#include "locomotion/matching/database.hpp"

#include "locomotion/data.hpp"
#include "runtime/archive.hpp"
#include "runtime/polyfills.hpp"

namespace sinew::detail {
namespace {

/// Each group of features is scaled so that its spread over the takes is its weight. These are in
/// the order of `Features`. More weight on the path answers sooner, with rougher transitions.
struct FeatureGroup {
  size_t size;
  float weight;
};
constexpr std::array<FeatureGroup, 7> feature_groups{
    {{6, 0.8F}, {6, 0.7F}, {3, 0.6F}, {6, 0.35F}, {2, 0.5F}, {6, 1.3F}, {6, 1.5F}}};
/// A favour of 1 takes this off the cost, which is about that of a good match.
constexpr float favour_cost = 0.5F;
/// A frame costs up to this much more within so many seconds of its passage's end, where another
/// transition will be forced.
constexpr float ending_cost = 0.5F, ending_seconds = 1.2F;
/// A cycle costs this much less than a take, since it forces no further transition. Otherwise a
/// long straight run would be pieced together from the few straight steps of a small stage.
constexpr float cycle_bonus = 0.25F;
/// A performer is lopsided if the mean places of the hands are further than this many legs from
/// being each other's mirror images. Such arms would swap at every other transition.
constexpr float max_lopsidedness = 0.12F;
/// A passage is not entered with less than this long to go, if it ends standing or at over so many
/// legs a second.
constexpr float min_entry_seconds = 0.4F, min_end_speed = 0.6F;
/// A stand is entered only this soon before a move, or after one.
constexpr int stand_lead = frames_in(0.6F), stand_trail = frames_in(0.3F);

bool is_lopsided(std::span<const SortedTake> takes, float leg) {
  glm::dvec3 sum{0};
  double count = 0;
  for_each_plain_part(takes, [&](const SortedTake& take, StepRun frames) {
    for (int i = frames.from; i < frames.to; i += 4) {
      const TakeFrame& frame = take.track->frames[i];
      sum += frame.local(frame.hands[0]) * Vec3{-1, 1, 1} - frame.local(frame.hands[1]);
      count += 1;
    }
  });
  return glm::length(sum) > count * max_lopsidedness * leg;
}

class Builder {
 public:
  Builder(const Character& character, const Body& body, MotionDatabase& database)
      : character_(character), body_(body), database_(database), report_(database.report) {
    add_index();
  }

  void add_cycle(const LoopedClip& cycle) {
    const bool searched = cycle.gait != nullptr && !cycle.gait->borrowed && !cycle.gait->reversed;
    const float lap = cycle.gait != nullptr ? cycle.looped.duration() : seconds_of(1);
    // Coverage takes a few seconds for a sign that a velocity is kept up.
    const float seconds = lap + (searched ? 4 : seconds_of(2));
    const TakeTrack& track = *database_.tracks.emplace_back(std::make_shared<TakeTrack>(
        track_of_cycle(character_, body_, cycle.looped, cycle.gait, seconds)));
    Passage passage{&track, false, {0, seconds_of(track.size() - 1)}, lap, cycle.clip};
    if (searched) {
      passage.alternative = keep({cycle.looped, cycle.clip});
      passage.frames = frames_in(lap);
      passage.penalty = -cycle_bonus;
    }
    add(passage);
    if (searched) database_.coverages[0].add(track, {0, track.size()}, false);
  }

  void add_take(const SortedTake& take, const TakeClips* clips) {
    for (const auto& [frames, why, marked] : take.parts)
      report_.ranges.push_back(
          {take.clip,
           {seconds_of(frames.from),
            std::min(seconds_of(frames.to), seconds_of(take.track->size() - 1))},
           std::string(why),
           marked != nullptr ? marked->tag : "",
           marked != nullptr ? marked->favour : 0});
    if (clips == nullptr) return;
    database_.tracks.push_back(take.track);
    const uint32_t alternative = keep({clips->in_place, take.clip});
    if (report_.mirrored) keep({clips->mirrored.value(), take.clip});
    for (const TakePart& part : take.parts) {
      if (!part.is_used()) continue;
      const uint32_t index = part.is_tagged() ? index_for(part.marked->tag) : 0;
      database_.coverages[index].add(*take.track, part.frames, report_.mirrored);
      for (const StepRun entries : entries_of(*take.track, part.frames)) {
        add({.track = take.track.get(),
             .window = {seconds_of(part.frames.from), seconds_of(part.frames.to - 1)},
             .clip = take.clip,
             .alternative = alternative,
             .index = index,
             .first_frame = entries.from,
             .frames = entries.to - entries.from,
             .sides = report_.mirrored ? 2 : 1,
             .penalty = part.marked != nullptr ? -favour_cost * part.marked->favour : 0});
      }
    }
  }

  void finish() {
    find_weights();
    for (size_t index = 0; index < rows_.size(); ++index) {
      std::vector<FeatureRow>& rows = rows_[index];
      for (FeatureRow& row : rows) row = database_.weighed(bit_cast<Features>(row));
      const std::span<const float> numbers(reinterpret_cast<const float*>(rows.data()),
                                           rows.size() * matching_features);
      report_.indices.emplace_back(numbers, matching_features, penalties_[index]);
      database_.identity = digest_of(penalties_[index], digest_of(numbers, database_.identity));
      rows = {};
    }
    database_.coverages[0].report(report_);
  }

 private:
  uint32_t keep(const DirectClip::Alternative& clip) {
    database_.clips.push_back(clip);
    return static_cast<uint32_t>(database_.clips.size());
  }

  void add_index() {
    database_.coverages.emplace_back(body_.leg);
    database_.listed.emplace_back();
    rows_.emplace_back();
    penalties_.emplace_back();
  }

  uint32_t index_for(const std::string& tag) {
    const auto place = static_cast<size_t>(
        std::find(report_.tags.begin(), report_.tags.end(), tag) - report_.tags.begin());
    if (place == report_.tags.size()) {
      report_.tags.push_back(tag);
      add_index();
    }
    return static_cast<uint32_t>(place + 1);
  }

  /// Returns the runs of frames at which a part may be entered.
  std::vector<StepRun> entries_of(const TakeTrack& track, StepRun part) const {
    // The path is taken to go straight on past the end. If it has slowed for a crouch or the like,
    // that would pass for a stop.
    const bool is_cut_short = track.speed(part.to - 1) < min_end_speed * body_.leg &&
                              !is_standing(track, part.to - 1, body_.leg);
    const int end = part.to - frames_in(is_cut_short ? ending_seconds : min_entry_seconds);
    std::vector<StepRun> runs;
    for (int i = part.from; i < part.to; ++i) {
      const StepRun near{std::max(i - stand_lead, part.from + 1), std::min(i + stand_trail, end)};
      if (near.from >= near.to || is_still(track, i, body_.leg)) continue;
      if (runs.empty() || runs.back().to < near.from) runs.push_back(near);
      runs.back().to = near.to;
    }
    return runs;
  }

  /// Adds a passage, with its mirror image if it has two sides.
  void add(Passage passage) {
    std::vector<FeatureRow>& rows = rows_[passage.index];
    std::vector<Passage>& all = database_.passages;
    const size_t first = all.size();
    if (passage.frames > 0) database_.listed[passage.index].push_back(static_cast<uint32_t>(first));
    passage.first_row = static_cast<uint32_t>(rows.size());
    for (int side = 0; side < passage.sides; ++side, ++passage.alternative)
      all.emplace_back(passage).mirrored = side > 0;
    for (int i = passage.first_frame; i < passage.first_frame + passage.frames; ++i) {
      for (const Passage& side : std::span(all).subspan(first)) {
        rows.push_back(bit_cast<FeatureRow>(side.features(seconds_of(i))));
        penalties_[passage.index].push_back(penalty_at(side, seconds_of(i)));
      }
    }
  }

  void find_weights() {
    std::array<double, matching_features> sums{};
    std::array<double, matching_features> squares{};
    double count = 0;
    for (const std::vector<FeatureRow>& rows : rows_) {
      count += static_cast<double>(rows.size());
      for (const FeatureRow& row : rows) {
        for (size_t f = 0; f < row.size(); ++f) {
          sums[f] += row[f];
          squares[f] += double{row[f]} * row[f];
        }
      }
    }
    size_t first = 0;
    for (const auto [size, weight] : feature_groups) {
      double variance = 0;
      for (size_t f = first; f < first + size; ++f)
        variance += (squares[f] - sums[f] * sums[f] / count) / count / static_cast<double>(size);
      // Takes that never turn must not make a turn count for everything. Facings have no unit.
      const double min_spread = first + size < matching_features ? 0.05 * body_.leg : 0.15;
      std::fill_n(
          database_.weights.begin() + static_cast<ptrdiff_t>(first), size,
          static_cast<float>(weight / std::sqrt(std::max(variance, min_spread * min_spread))));
      first += size;
    }
  }

  const Character& character_;
  const Body& body_;
  MotionDatabase& database_;
  MatchingReport& report_;
  std::vector<std::vector<FeatureRow>> rows_;
  std::vector<std::vector<float>> penalties_;
};

}  // namespace

MotionDatabase::MotionDatabase(const Character& character, const Body& body,
                               std::span<const SortedTake> takes,
                               std::span<const LoopedClip> cycles, const LocomotionWork& work) {
  std::vector<std::shared_ptr<const TakeClips>> played(takes.size());
  for_each_take(character, work, 1, takes.size(), [&](size_t t) {
    if (takes[t].is_used()) played[t] = clips_of(character, body, takes[t].clip);
  });
  report.mirrored = !is_lopsided(takes, body.leg) &&
                    std::all_of(played.begin(), played.end(),
                                [](const auto& own) { return !own || own->mirrored; });
  Builder builder(character, body, *this);
  for (const LoopedClip& cycle : cycles) builder.add_cycle(cycle);
  for (size_t t = 0; t < takes.size(); ++t) builder.add_take(takes[t], played[t].get());
  if (listed[0].empty())
    throw Error(character.name +
                ": matching needs takes that walk or run, with no tag, and there are none");
  builder.finish();
}

FeatureRow MotionDatabase::weighed(const Features& features) const {
  auto row = bit_cast<FeatureRow>(features);
  for (size_t f = 0; f < row.size(); ++f) row[f] *= weights[f];
  return row;
}

std::pair<uint32_t, float> MotionDatabase::locate(size_t index, size_t row) const {
  const uint32_t first = std::partition_point(
      listed[index].begin(), listed[index].end(),
      [&](uint32_t passage) { return passages[passage].first_row <= row; })[-1];
  const Passage& passage = passages[first];
  const auto offset = static_cast<int>(row - passage.first_row);
  return {first + offset % passage.sides, seconds_of(passage.first_frame + offset / passage.sides)};
}

float penalty_at(const Passage& passage, float time) {
  return passage.penalty + ending_cost * saturate(1 - (passage.window.to - time) / ending_seconds);
}

}  // namespace sinew::detail
