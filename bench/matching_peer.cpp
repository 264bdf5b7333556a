#include <algorithm>
#include <cstdlib>
#include <cstring>

// The second needs the names of the bones from the first.
#include <character.h>
#include <database.h>

#include "matching.hpp"

namespace sinew::bench {

PeerSearch make_peer_search(std::span<const float> rows, size_t dimensions) {
  const auto count = static_cast<int>(rows.size() / dimensions);
  const auto data = std::make_shared<database>();
  // It counts its frames by their bones.
  data->bone_positions.resize(count, 1);
  data->features.resize(count, static_cast<int>(dimensions));
  std::copy(rows.begin(), rows.end(), data->features.data);
  data->range_starts.resize(1);
  data->range_stops.resize(1);
  data->range_starts(0) = 0;
  data->range_stops(0) = count;
  database_build_bounds(*data);
  return [data](std::span<const float> query, int playing) {
    float cost = FLT_MAX;
    motion_matching_search(playing, cost, data->range_starts, data->range_stops, data->features,
                           data->features_offset, data->features_scale, data->bound_sm_min,
                           data->bound_sm_max, data->bound_lr_min, data->bound_lr_max,
                           {static_cast<int>(query.size()), const_cast<float*>(query.data())}, 0, 0,
                           0);
    return static_cast<size_t>(playing);
  };
}

}  // namespace sinew::bench
