// Two players share an arena, and each hears of the other's keys a tenth of a second late. Each
// goes on as if none came, and then rolls back and replays. They end with the same bits.

#include <array>
#include <iostream>

#include "sinew/scene/world.hpp"

namespace {

constexpr uint64_t delay = 6;
constexpr uint64_t ticks = 1200;

class Peer {
 public:
  explicit Peer(const sinew::Scene& scene) : world_(scene, 7), keys_(ticks) {}

  /// Of a key for the step that leaves `tick`. Each player has a place, so all have the same order.
  void hear(uint64_t tick, size_t player, size_t key) {
    keys_[tick][player] = key;
    const uint64_t now = world_.tick();
    if (tick >= now) return;
    world_.restore(past_[tick % past_.size()]).value();
    while (world_.tick() < now) step();
    ++rollbacks_;
  }

  void step() {
    world_.save(past_[world_.tick() % past_.size()]);
    std::vector<sinew::KeyEvent> input;
    for (const std::optional<size_t> key : keys_[world_.tick()]) {
      if (key) input.insert(input.end(), {{*key, true}, {*key, false}});
    }
    world_.step(input);
  }

  uint64_t checksum() const { return world_.checksum(); }
  int rollbacks() const { return rollbacks_; }

 private:
  sinew::World world_;
  std::vector<std::array<std::optional<size_t>, 2>> keys_;
  std::array<sinew::Snapshot, delay + 1> past_;
  int rollbacks_ = 0;
};

/// What a player presses, as an index into the scene's keys: one starts the game and jabs, and the
/// other kicks.
std::optional<size_t> pressed(size_t player, uint64_t tick) {
  if (player == 0 && tick % 47 == 0) return tick == 0 ? 3 : 0;
  if (player == 1 && tick % 113 == 0) return 2;
  return std::nullopt;
}

}  // namespace

int main() try {
  const sinew::Scene arena = sinew::load_scene("arena").value();
  std::array peers{Peer(arena), Peer(arena)};
  for (uint64_t tick = 0; tick < ticks; ++tick) {
    for (const size_t player : {0, 1}) {
      if (const auto key = pressed(player, tick)) peers[player].hear(tick, player, *key);
      if (tick < delay) continue;
      if (const auto key = pressed(player, tick - delay))
        peers[1 - player].hear(tick - delay, player, *key);
    }
    for (Peer& peer : peers) peer.step();
  }

  for (const Peer& peer : peers)
    std::cout << std::dec << peer.rollbacks() << " rollbacks, checksum " << std::hex
              << peer.checksum() << '\n';
  return peers[0].checksum() == peers[1].checksum() ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
