#pragma once

#include <memory>
#include <span>

#include "timing.hpp"

namespace sinew::bench {

/// The search of orangeduck/Motion-Matching, with its boxes. It returns the row that it finds for a
/// query, starting from the row that plays, or from none with -1.
using PeerSearch = std::function<size_t(std::span<const float> query, int playing)>;
/// Returns nothing if the benchmark was built without the peer.
PeerSearch make_peer_search(std::span<const float> rows, size_t dimensions);

/// These play ybot with motion/takes of the corpus, and give no figures if that is not there.
/// Nanoseconds for one search, of queries that are recorded from play.
Figures time_matching_search(const std::filesystem::path& corpus, int repetitions);
/// Nanoseconds for each of 1,000 walkers, with matching and with gaits.
Figures time_matching_crowd(const std::filesystem::path& corpus, int repetitions);
/// What it takes to make the description, and to make it of ten times the takes.
Figures time_matching_build(const std::filesystem::path& corpus);

}  // namespace sinew::bench
