#include "matching.hpp"

namespace sinew::bench {

PeerSearch make_peer_search(std::span<const float> /*rows*/, size_t /*dimensions*/) { return {}; }

}  // namespace sinew::bench
