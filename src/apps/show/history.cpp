#include "apps/show/history.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "apps/threads.hpp"
#include "runtime/inside.hpp"
#include "scene/controls.hpp"

namespace sinew::app {
namespace {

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
  if (!rewinds) return;
  Snapshot snapshot;
  world_.save(snapshot);
  max_copies_ = std::clamp<size_t>(max_bytes / snapshot.size(), 1, 32);
}

void History::press(KeyEvent event) {
  if (reached_ > world_.tick()) return waiting_.keys.push_back(event);
  std::vector<KeyEvent>& next = inputs_[world_.tick() + 1].keys;
  std::vector<KeyEvent>& later = inputs_[world_.tick() + 2].keys;
  const auto is_same = [&](const KeyEvent& other) { return other.key == event.key; };
  std::erase_if(later, is_same);
  // A tap between two ticks is held for one, or the value that it holds would never show it.
  const bool taps = !event.down && std::any_of(next.begin(), next.end(), is_same);
  (taps ? later : next).push_back(event);
}

void History::move_axis(AxisEvent event) {
  if (reached_ > world_.tick()) return waiting_.axes.push_back(event);
  inputs_[world_.tick() + 1].axes.push_back(event);
}

void History::set_value(size_t index, double number) {
  world_.set_value(index, number);
  forget_future();
  inputs_[world_.tick() + 1].values[index] = number;
}

void History::seek(uint64_t tick) {
  if (tick > world_.tick() && !(waiting_.keys.empty() && waiting_.axes.empty())) forget_future();
  waiting_ = {};
  const World& copy = copies_[std::min<uint64_t>(tick / stride_, copies_.size() - 1)];
  if (reach_ && tick < world_.tick()) reach_ = StrikeReach{};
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
  std::map<size_t, float> pushed;
  for (const auto& entry : inputs_) {
    for (const KeyEvent& event : entry.second.keys) down[event.key] = event.down;
    for (const AxisEvent& event : entry.second.axes) pushed[event.axis] = event.value;
  }
  for (const auto& [axis, value] : pushed) {
    if (value != 0 && !detail::is_movement(world_.scene().axes()[axis]))
      inputs_[reached_ + 1].axes.push_back({axis, 0});
  }
  for (const auto& [key, held] : down) {
    if (held) inputs_[reached_ + 1].keys.push_back({key, false});
  }
  const Input waiting = std::exchange(waiting_, {});
  for (const KeyEvent& event : waiting.keys) press(event);
  for (const AxisEvent& event : waiting.axes) move_axis(event);
}

void History::restyle(const Scene& scene) {
  // The marks' names are held by the scene that goes.
  for (Timeline::Mark& mark : marks_) mark.name = *names_.emplace(mark.name).first;
  detail::Inside::restyle(world_, scene);
  for (World& copy : copies_) detail::Inside::restyle(copy, scene);
}

void History::follow(const History& other) {
  const Scene& old = other.world_.scene();
  const std::map<uint64_t, Input>& inputs = other.inputs_;
  inputs_.clear();
  mark_count_ = other.mark_count_;
  const std::span<const KeyBinding> keys = world_.scene().keys();
  const std::span<const std::string> axes = world_.scene().axes();
  const std::span<const std::string> values = world_.scene().value_names();
  for (const auto& [tick, input] : inputs) {
    for (const KeyEvent& event : input.keys) {
      for (size_t k = 0; k < keys.size(); ++k) {
        if (keys[k].key == old.keys()[event.key].key) inputs_[tick].keys.push_back({k, event.down});
      }
    }
    for (const AxisEvent& event : input.axes) {
      for (size_t a = 0; a < axes.size(); ++a) {
        if (axes[a] == old.axes()[event.axis]) inputs_[tick].axes.push_back({a, event.value});
      }
    }
    // A value that the new file starts elsewhere is as the file says.
    for (const auto& [value, number] : input.values) {
      for (size_t v = 0; v < values.size(); ++v) {
        if (values[v] == old.value_names()[value] &&
            world_.scene().value_start(v) == old.value_start(value))
          inputs_[tick].values[v] = number;
      }
    }
  }
}

History::Input History::input_at(uint64_t tick) const {
  const auto own = inputs_.find(tick);
  Input input = own != inputs_.end() ? own->second : Input{};
  input.keys.insert(input.keys.begin(), recorded_.at(tick).begin(), recorded_.at(tick).end());
  input.axes.insert(input.axes.begin(), recorded_.axes_at(tick).begin(),
                    recorded_.axes_at(tick).end());
  // The last line for a value counts, unless the person has set it too.
  const std::span<const ValueEvent> values = recorded_.values_at(tick);
  for (size_t v = values.size(); v-- > 0;)
    input.values.try_emplace(values[v].value, values[v].number);
  return input;
}

std::string History::recording() const {
  std::string text;
  for (uint64_t tick = 1; tick <= world_.tick(); ++tick) {
    // Half way to its tick, where rounding cannot move it to another.
    const double time = (static_cast<double>(tick) - 0.5) / world_.scene().tick_rate();
    const Input input = input_at(tick);
    for (const auto& [value, number] : input.values)
      text += fmt::format("{:.5f} set {} {}\n", time, world_.scene().value_names()[value], number);
    for (const auto& [axis, value] : input.axes)
      text += fmt::format("{:.5f} {} {}\n", time, world_.scene().axes()[axis], value);
    for (const auto& [key, down] : input.keys)
      text +=
          fmt::format("{:.5f} {} {}\n", time, world_.scene().keys()[key].key, down ? "down" : "up");
  }
  return text;
}

void History::step() {
  const uint64_t tick = world_.tick() + 1;
  const Input input = input_at(tick);
  for (const auto& [index, number] : input.values) world_.set_value(index, number);
  for (const AxisEvent& event : input.axes) world_.move_axis(event);
  world_.step(input.keys, threads());
  print_warnings(world_.take_warnings());
  if (reach_) reach_->watch(world_);
  if (tick <= reached_) return;
  reached_ = tick;
  if (rewinds_) remember();
}

void History::remember() {
  if (reached_ % stride_ == 0 && copies_.size() == max_copies_) {
    stride_ *= 2;
    std::erase_if(copies_, [&](const World& copy) { return copy.tick() % stride_ != 0; });
  }
  if (reached_ % stride_ == 0) copies_.push_back(world_);
  for (const Event& event : world_.events()) marks_.push_back({world_.time(), event.name});
  mark_count_ += world_.events().size();
  keep_latest(marks_);
  if (!first_actor_) return;
  const auto now = static_cast<float>(world_.time());
  const auto before =
      static_cast<float>(static_cast<double>(reached_ - 1) / world_.scene().tick_rate());
  for (size_t foot = 0; foot < contacts_.size(); ++foot) {
    if (!world_.planted(*first_actor_)[foot]) continue;
    std::vector<Window>& planted = contacts_[foot];
    if (planted.empty() || planted.back().to < before) planted.push_back({before, now});
    planted.back().to = now;
    keep_latest(planted);
  }
}

}  // namespace sinew::app
