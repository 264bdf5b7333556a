// Each actor can go down from level to level, and each such move has an urge: the square of how
// many times farther away the actor is than that level's distance. By distance, the moves with an
// urge of 1 or more are made. With a budget, moves are made in order of urge until the work fits.

#include "actor/choose_levels.hpp"

#include <cstring>

#include "actor/actor_data.hpp"
#include "runtime/inside.hpp"
#include "runtime/require.hpp"

namespace sinew {
namespace detail {
namespace {

/// An actor goes back up a level only when it is a tenth nearer, so that it does not waver.
constexpr float hysteresis = 1.1F * 1.1F;

/// Urges are sorted into bins by their leading bits, 16 to each doubling. The middle bin starts
/// at 1.
constexpr int bin_count = 1024;

int bin_of(float urge) {
  int32_t bits = 0;
  std::memcpy(&bits, &urge, sizeof bits);
  return urge >= 0 ? std::clamp((bits >> 19) - (127 << 4) + bin_count / 2, 0, bin_count - 1)
                   : bin_count - 1;
}

class Urges {
 public:
  Urges(const ActorState& actor, const LevelChoice& choice, size_t index)
      : levels(actor.data().levels), present_(actor.detail.level) {
    const WorldMatrix& placement = actor.placement.now;
    const Vec3 way{placement.origin - choice.viewer};
    const float importance =
        choice.importance.empty() ? 1 : std::max(choice.importance[index], 0.0F);
    squared_distance_ = glm::dot(way, way) /
                        (glm::dot(placement.axes[1], placement.axes[1]) * importance * importance);
  }

  /// Returns the bin of the move down to a level, and the work that it saves.
  int bin(size_t level) const {
    return bin_of(squared_distance_ * (level <= present_ ? hysteresis : 1) /
                  (levels[level].distance * levels[level].distance));
  }
  double saving(size_t level) const { return levels[level - 1].work - levels[level].work; }

  std::span<const LevelData> levels;

 private:
  size_t present_;
  float squared_distance_;
};

}  // namespace

void choose_levels(size_t count, const std::function<Actor&(size_t index)>& actor_at,
                   const LevelChoice& choice) {
  require(choice.importance.empty() || choice.importance.size() == count,
          "each actor needs an importance");
  require(!choice.budget || *choice.budget >= 0, "a budget must not be negative");
  const auto for_each = [&](auto visit) {
    constexpr size_t ahead = 8;
    for (size_t a = 0; a < count; ++a) {
      if (a + ahead < count)
        prefetch(reinterpret_cast<const std::byte*>(&state_of(actor_at(a + ahead))),
                 offsetof(ActorPlacement, origin) + 32);
      Actor& actor = actor_at(a);
      visit(actor, Urges(state_of(actor), choice, a));
    }
  };
  // All moves above the last bin are made, and those in it until there is no excess.
  int last_bin = bin_count / 2 - 1;
  double excess = 0;
  if (choice.budget && count > 0) {
    std::array<double, bin_count> savings{};
    for_each([&](const Actor& /*actor*/, const Urges& urges) {
      excess += urges.levels[0].work;
      for (size_t l = 1; l < urges.levels.size(); ++l) savings[urges.bin(l)] += urges.saving(l);
    });
    excess *= 1 - std::min(*choice.budget / static_cast<double>(count), 1.0);
    for (last_bin = bin_count - 1; last_bin > 0 && savings[last_bin] < excess; --last_bin)
      excess -= savings[last_bin];
  }
  for_each([&](Actor& actor, const Urges& urges) {
    size_t level = 0;
    for (; level + 1 < urges.levels.size(); ++level) {
      const int bin = urges.bin(level + 1);
      if (bin < last_bin || (bin == last_bin && excess <= 0)) break;
      if (bin == last_bin) excess -= urges.saving(level + 1);
    }
    actor.set_level(level);
  });
}

}  // namespace detail

void choose_levels(std::span<Actor> actors, const LevelChoice& choice) {
  detail::choose_levels(actors.size(), [&](size_t a) -> Actor& { return actors[a]; }, choice);
}

}  // namespace sinew
