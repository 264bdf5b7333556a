#include "apps/show/history.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "apps/threads.hpp"

namespace sinew::app {
namespace {

constexpr size_t max_copies = 32;
constexpr size_t max_marks = 8192;

template <class T>
void keep_latest(std::vector<T>& list) {
  if (list.size() > max_marks) list.erase(list.begin(), list.begin() + max_marks / 4);
}

}  // namespace

History::History(Run run, bool rewinds)
    : world_(std::move(run.world)),
      recorded_(std::move(run.recording)),
      rewinds_(rewinds),
      copies_{world_} {
  if (const std::vector<Place> actors = world_.scene().actors(); !actors.empty())
    first_actor_ = actors[0];
}

void History::press(KeyEvent event) {
  forget_future();
  inputs_[world_.tick() + 1].keys.push_back(event);
}

void History::set_value(size_t index, double number) {
  world_.set_value(index, number);
  forget_future();
  inputs_[world_.tick() + 1].values[index] = number;
}

void History::seek(uint64_t tick) {
  const World& copy = copies_[std::min<uint64_t>(tick / stride_, copies_.size() - 1)];
  if (tick < world_.tick() || copy.tick() > world_.tick()) world_ = copy;
  while (world_.tick() < tick) step();
}

void History::go_on(uint64_t tick) {
  if (tick > world_.tick()) forget_future();
  while (world_.tick() < tick) step();
}

void History::forget_future() {
  if (reached_ == world_.tick()) return;
  reached_ = world_.tick();
  inputs_.erase(inputs_.upper_bound(reached_), inputs_.end());
  while (copies_.back().tick() > reached_) copies_.pop_back();
  const double now = world_.time();
  std::erase_if(marks_, [&](const Timeline::Mark& mark) { return mark.time > now; });
  for (std::vector<Window>& planted : contacts_) {
    std::erase_if(planted, [&](const Window& window) { return window.from > now; });
    if (!planted.empty()) planted.back().to = std::min(planted.back().to, static_cast<float>(now));
  }
  // A key that was down at this tick has been let go since.
  std::map<size_t, bool> down;
  for (const auto& entry : inputs_) {
    for (const KeyEvent& event : entry.second.keys) down[event.key] = event.down;
  }
  for (const auto& [key, held] : down) {
    if (held) inputs_[reached_ + 1].keys.push_back({key, false});
  }
}

void History::replace(Run run) {
  const Scene old = world_.scene();
  const std::map<uint64_t, Input> inputs = std::move(inputs_);
  const uint64_t count = mark_count_;
  *this = History(std::move(run), rewinds_);
  mark_count_ = count;
  const std::span<const KeyBinding> keys = world_.scene().keys();
  for (const auto& [tick, input] : inputs) {
    for (const KeyEvent& event : input.keys) {
      for (size_t k = 0; k < keys.size(); ++k) {
        if (keys[k].key == old.keys()[event.key].key) inputs_[tick].keys.push_back({k, event.down});
      }
    }
  }
}

std::vector<KeyEvent> History::keys_at(uint64_t tick) const {
  std::vector<KeyEvent> keys(recorded_.at(tick).begin(), recorded_.at(tick).end());
  if (const auto input = inputs_.find(tick); input != inputs_.end())
    keys.insert(keys.end(), input->second.keys.begin(), input->second.keys.end());
  return keys;
}

std::string History::recording() const {
  std::string text;
  for (uint64_t tick = 1; tick <= world_.tick(); ++tick) {
    // Half way to its tick, where rounding cannot move it to another.
    const double time = (static_cast<double>(tick) - 0.5) / world_.scene().tick_rate();
    for (const auto& [key, down] : keys_at(tick))
      text +=
          fmt::format("{:.5f} {} {}\n", time, world_.scene().keys()[key].key, down ? "down" : "up");
  }
  return text;
}

void History::step() {
  const uint64_t tick = world_.tick() + 1;
  if (const auto input = inputs_.find(tick); input != inputs_.end()) {
    for (const auto& [index, number] : input->second.values) world_.set_value(index, number);
  }
  world_.step(keys_at(tick), threads());
  if (tick <= reached_) return;
  reached_ = tick;
  if (rewinds_) remember();
}

void History::remember() {
  if (reached_ % stride_ == 0) copies_.push_back(world_);
  if (copies_.size() > max_copies) {
    stride_ *= 2;
    std::erase_if(copies_, [&](const World& copy) { return copy.tick() % stride_ != 0; });
  }
  for (const Event& event : world_.events()) marks_.push_back({world_.time(), event.name});
  mark_count_ += world_.events().size();
  keep_latest(marks_);
  if (!first_actor_) return;
  const auto now = static_cast<float>(world_.time());
  const auto before =
      static_cast<float>(static_cast<double>(reached_ - 1) / world_.scene().tick_rate());
  for (size_t foot = 0; foot < contacts_.size(); ++foot) {
    if (!world_.animator(*first_actor_)->status().planted[foot]) continue;
    std::vector<Window>& planted = contacts_[foot];
    if (planted.empty() || planted.back().to < before) planted.push_back({before, now});
    planted.back().to = now;
    keep_latest(planted);
  }
}

}  // namespace sinew::app
