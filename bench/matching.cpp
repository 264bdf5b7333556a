#include "matching.hpp"

#include <chrono>

#include "ramblers.hpp"

namespace sinew::bench {
namespace {

/// The takes have these speeds, and the ground is gentle enough for them.
constexpr Ramble on_takes{.relief = 0.5F, .min_speed = 0.8F, .max_speed = 3.5F, .jumps = 0};

std::optional<Character> load_performer(const std::filesystem::path& corpus) {
  if (!std::filesystem::exists(corpus / "motion/takes")) return std::nullopt;
  return load_character(corpus / "mixamo/characters/ybot.glb", {corpus / "motion/takes"}).value();
}

double distance_between(std::span<const float> a, std::span<const float> b) {
  double sum = 0;
  for (size_t f = 0; f < a.size(); ++f) sum += (double{a[f]} - b[f]) * (double{a[f]} - b[f]);
  return sum;
}

struct Query {
  std::array<float, matching_features> features;
  std::optional<size_t> playing;
};

std::vector<Query> record_queries(const LocomotionDescription& description) {
  Ramblers ramblers(description, on_takes);
  std::vector<Query> queries;
  for (int tick = 0; tick < 90; ++tick) {
    ramblers.tick();
    for (const Locomotion& walker : ramblers.walkers()) {
      if (const auto frame = tick % 30 == 29 ? walker.matched() : std::nullopt)
        queries.push_back({frame->query, frame->row});
    }
  }
  return queries;
}

/// Returns seconds and bytes, for clips of which nothing has been measured yet.
std::pair<double, double> measure_build(const Character& performer, size_t takes, int copies) {
  Character character = performer;
  character.clips.clear();
  character.clip_info.clear();
  for (int copy = 0; copy < copies; ++copy) {
    for (size_t c = performer.clips.size() - takes; c < performer.clips.size(); ++c) {
      character.clips.push_back(mirror(performer.skeleton, performer.clips[c]));
      character.clip_info.emplace_back(performer.clip_info[c]).name += " " + std::to_string(copy);
    }
  }
  const double before = heap_bytes();
  const auto start = std::chrono::steady_clock::now();
  const LocomotionDescription description = make_playable(character).value();
  return {std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count(),
          heap_bytes() - before};
}

}  // namespace

Figures time_matching_search(const std::filesystem::path& corpus, int repetitions) {
  const std::optional<Character> performer = load_performer(corpus);
  if (!performer) return {};
  const LocomotionDescription description = make_playable(*performer).value();
  const FeatureIndex& played = description.matching()->indices[0];
  // The peer has no penalties. Its boxes need each take's frames in a row, and Sinew has them in
  // turn with their mirror images.
  std::vector<float> rows;
  for (const size_t side : {0U, 1U}) {
    for (size_t row = side; row < played.size(); row += 2)
      rows.insert(rows.end(), played.row(row).begin(), played.row(row).end());
  }
  std::vector<Query> queries = record_queries(description);
  for (Query& query : queries) {
    if (query.playing)
      query.playing = *query.playing / 2 + *query.playing % 2 * ((played.size() + 1) / 2);
  }
  const FeatureIndex index(rows, matching_features);
  const PeerSearch peer = make_peer_search(rows, matching_features);

  std::vector<size_t> ours(queries.size());
  std::vector<size_t> theirs(queries.size());
  const auto cost_of = [&](size_t q, size_t row) {
    return distance_between(queries[q].features, index.row(row));
  };
  Jobs jobs{{"sinew_ns", [&] {
               for (size_t q = 0; q < queries.size(); ++q) {
                 const auto& [features, playing] = queries[q];
                 const auto found = index.nearest(
                     features, {playing ? static_cast<float>(cost_of(q, *playing)) : forever});
                 ours[q] = found ? found->row : playing.value();
               }
             }}};
  if (peer)
    jobs["peer_ns"] = [&] {
      for (size_t q = 0; q < queries.size(); ++q)
        theirs[q] = peer(queries[q].features,
                         queries[q].playing ? static_cast<int>(*queries[q].playing) : -1);
    };
  Figures figures = time_jobs(jobs, repetitions);
  for (auto& entry : figures) entry.second /= static_cast<double>(queries.size());
  for (size_t q = 0; peer && q < queries.size(); ++q) {
    // Both add in floats, so either may break a tie the other way.
    if (cost_of(q, ours[q]) > cost_of(q, theirs[q]) * (1 + 1e-6))
      throw Error("matching_search: the peer found a better frame");
  }
  if (peer) figures["peer_over_sinew"] = figures["peer_ns"] / figures["sinew_ns"];
  figures["frames"] = static_cast<double>(index.size());
  figures["queries"] = static_cast<double>(queries.size());
  return figures;
}

Figures time_matching_crowd(const std::filesystem::path& corpus, int repetitions) {
  const std::optional<Character> performer = load_performer(corpus);
  if (!performer) return {};
  Ramblers matched(make_playable(*performer).value(), on_takes);
  Ramblers on_gaits(make_playable(*performer, {{.method = LocomotionMethod::gaits}}).value(),
                    on_takes);
  Figures figures =
      time_jobs({{"matching_ns", [&] { matched.tick(); }}, {"gaits_ns", [&] { on_gaits.tick(); }}},
                repetitions);
  for (auto& entry : figures) entry.second /= Ramblers::count;
  figures["over_gaits"] = figures["matching_ns"] / figures["gaits_ns"];
  for (const Locomotion& walker : matched.walkers())
    figures["matched_share"] += walker.matched() ? 1.0 / Ramblers::count : 0;
  return figures;
}

Figures time_matching_build(const std::filesystem::path& corpus) {
  const std::optional<Character> performer = load_performer(corpus);
  if (!performer) return {};
  const auto [seconds, bytes] = measure_build(*performer, performer->clips.size(), 1);
  constexpr size_t few = 4;
  const auto [short_seconds, short_bytes] = measure_build(*performer, few, 1);
  const auto [long_seconds, long_bytes] = measure_build(*performer, few, 10);
  return {{"seconds", seconds},
          {"megabytes", bytes / 1e6},
          {"tenfold_time_ratio", long_seconds / short_seconds},
          {"tenfold_memory_ratio", long_bytes / short_bytes}};
}

}  // namespace sinew::bench
